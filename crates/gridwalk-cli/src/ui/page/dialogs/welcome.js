// Offers a file to open, the work that has been kept, and an empty field.

import { call, faultOf } from "../api.js";
import { parsePosition } from "../map/plane.js";
import { sentence } from "../panels/words.js";
import { button, element, make } from "../viewer/dom.js";
import { withPoints } from "../work/values.js";

/** @param {number} time */
export const dateText = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Welcome {
  #dialog = element("welcome", HTMLDialogElement);
  #store;
  #keeping;
  #goOn;

  /** @param {import("../work/store.js").Store} store @param {import("../keeping.js").Keeping} keeping
   * @param {{choose(): void, goOn(id: string): void, startAt(place: Point): void}} actions */
  constructor(store, keeping, { choose, goOn, startAt }) {
    this.#store = store;
    this.#keeping = keeping;
    this.#goOn = goOn;
    element("choose", HTMLElement).onclick = choose;
    element("open", HTMLElement).onclick = () => this.show("open");
    element("new", HTMLElement).onclick = () => this.show("new");
    element("welcome-close", HTMLElement).onclick = () => this.close();
    this.#dialog.onclose = () => store.work || this.#dialog.showModal();
    element("latitude", HTMLInputElement).addEventListener("paste", spreadPastedPlace);
    element("place", HTMLElement).onsubmit = (event) => {
      event.preventDefault();
      const place = parsePosition(["longitude", "latitude"].map((id) => withPoints(element(id, HTMLInputElement).value)).join(), "degrees");
      element("place-fault", HTMLElement).textContent =
        place ? "" : "Give decimal degrees: a latitude within ±90, and a longitude within ±180.";
      if (place) startAt(place);
    };
  }

  /** With no work open, it offers both. @param {"open" | "new"} what @param {Fault | null} fault */
  async show(what, fault = null) {
    const { work } = this.#store;
    await this.#listKept();
    const { fault: notKept } = this.#keeping;
    const present = element("present-work", HTMLElement);
    element("welcome-title", HTMLElement).textContent = !work ? "Plan a route" : what === "new" ? "New ground" : "Open";
    element("openers", HTMLElement).hidden = what === "new";
    element("place", HTMLElement).hidden = Boolean(work) && what === "open";
    element("welcome-close", HTMLElement).hidden = present.hidden = !work;
    present.className = notKept ? "fault" : "help";
    present.textContent = notKept ? `“${work?.name}” could not be kept. Save it first.`
      : `What you have done on “${work?.name}” is kept${what === "new" ? ", and Open offers it again" : ""}.`;
    element("welcome-fault", HTMLElement).replaceChildren(...sentence(fault?.message ?? ""));
    element("place-fault", HTMLElement).textContent = "";
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  close() {
    this.#dialog.close();
  }

  async #listKept() {
    const kept = await this.#keeping.others().catch((caught) => faultOf(caught) && []);
    element("recent", HTMLElement).hidden = kept.length === 0;
    element("recent-rows", HTMLElement).replaceChildren(...kept.map(({ id, name, time }) => {
      const open = button(name, () => this.#goOn(id));
      open.append(make("span", { className: "faint" }, dateText(time)));
      // It cannot be undone, so it takes a second press, on another button.
      const forget = button("Delete it", () => call("DELETE", "kept/work", { id }).then(() => this.#listKept(), faultOf), { hidden: true });
      const offer = button("×", () => (forget.hidden = !forget.hidden), { ariaLabel: `Forget ${name}` });
      return make("div", { className: "row" }, open, forget, offer);
    }));
  }
}

/** Maps on the web copy a place as `latitude, longitude`. @param {ClipboardEvent} event */
function spreadPastedPlace(event) {
  const place = event.clipboardData?.getData("text").match(/^\s*(-?\d+\.\d+)[,\s]+(-?\d+\.\d+)\s*$/);
  if (!place) return;
  event.preventDefault();
  [element("latitude", HTMLInputElement).value, element("longitude", HTMLInputElement).value] = [place[1], place[2]];
}
