// The list of areas on the Job tab: which are worked, and in what order.

import { button, element, make } from "../viewer/dom.js";
import { ARROWS } from "../viewer/gestures.js";
import { areasOf, chosenOf, idsOf, leftOutOf, movedTo, toggled } from "../work/areas.js";
import { titleOf } from "../work/kinds.js";
import { sizeText } from "../work/sizes.js";

/** @param {import("../work/store.js").Store} store */
export function mountOrder(store) {
  const list = element("order-rows", HTMLElement);
  const [pick, all] = [element("order-pick", HTMLElement), element("order-all", HTMLButtonElement)];
  pick.onclick = () => store.takeTool(store.tool === "order" ? null : "order");
  all.onclick = () => store.change({ order: [] });
  /** @type {unknown[]} */
  let shown = [];
  store.listen(() => {
    const { work, plane } = store;
    pick.ariaPressed = String(store.tool === "order");
    const now = [work?.figures, work?.order, work?.shown, work?.settings.rooms];
    if (!work || now.every((part, index) => part === shown[index])) return;
    shown = now;
    const [areas, chosen, leftOut] = [areasOf(work), chosenOf(work), leftOutOf(work)];
    const rows = [...chosen, ...areas.filter((area) => !chosen.includes(area))];
    const worked = idsOf(rows.filter((area) => !leftOut.includes(area)));
    element("order", HTMLElement).hidden = areas.length < 2 && chosen.length === 0;
    element("order-note", HTMLElement).textContent = chosen.length > 0 ? "Each is finished before the next."
      : "All are worked. Drag them to set an order.";
    // Room by room would work a room that has been unticked.
    const withoutRest = () => ({ ...store.work?.settings, ...(work.settings.rooms && { rooms: false }) });
    all.disabled = chosen.length === 0;
    const focused = list.contains(document.activeElement) ? document.activeElement?.id : null;
    list.replaceChildren(...rows.map((area, index) => {
      const [title, isWorked] = [titleOf(area, work.figures), worked.includes(area.id)];
      const moveTo = (/** @type {number} */ place) => store.change({ order: movedTo(worked, area.id, place) });
      const box = make("input", { type: "checkbox", id: `work-${area.id}`, checked: isWorked, disabled: isWorked && worked.length === 1 });
      box.onchange = () => store.change({ order: toggled(worked, area.id), settings: withoutRest() });
      const grip = button("⠿", () => undefined, { id: `grip-${area.id}`, className: "grip", ariaLabel: `Move ${title}; the arrow keys do too` });
      grip.onkeydown = (event) => {
        const step = ARROWS[event.key]?.[1];
        if (!step) return;
        event.preventDefault();
        event.stopPropagation();
        moveTo(index + step);
      };
      const row = make("div", { className: "row" },
        make("b", {}, index < chosen.length ? String(index + 1) : ""),
        make("label", {}, box, title), make("span", { className: "faint" }, sizeText(area, plane)), grip);
      listenToDrags(grip, row, (steps) => moveTo(index + steps));
      return row;
    }));
    if (focused) document.getElementById(focused)?.focus();
  });
}

/** The browser's own drag and drop does not work with a finger.
 * @param {HTMLElement} grip @param {HTMLElement} row @param {(rows: number) => void} drop */
function listenToDrags(grip, row, drop) {
  grip.onpointerdown = ({ pointerId, clientY: from }) => {
    grip.setPointerCapture(pointerId);
    row.classList.add("dragged");
    grip.onpointermove = ({ clientY }) => (row.style.translate = `0 ${clientY - from}px`);
    grip.onpointerup = ({ clientY }) => {
      const rows = Math.round((clientY - from) / row.offsetHeight);
      if (rows !== 0) drop(rows);
    };
    grip.onlostpointercapture = () => {
      [grip.onpointermove, grip.onpointerup, row.style.translate] = [null, null, ""];
      row.classList.remove("dragged");
    };
  };
}
