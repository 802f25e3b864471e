// Lets the user choose among the parcels of a file, on a map and in a list.

import { encloses } from "../map/places.js";
import { MapPlane } from "../map/plane.js";
import { element, make } from "../viewer/dom.js";
import { listenToPointers } from "../viewer/gestures.js";
import { distance, drawTag, toPixel, toPoint } from "../viewer/shapes.js";
import { Stage } from "../viewer/stage.js";
import { matching, tellingKeys } from "../work/parcels.js";
import { areaText, boundsOf, sidesOf } from "../work/sizes.js";
import { ask } from "./dialog.js";

/** The most parcels that the list shows. The rest are found by a search, or on the map. */
const LISTED = 200;
/** In pixels. A smaller parcel is a dot, which a tap zooms in on; a larger one has room for its number. */
const SMALLEST = 10;
const NUMBERED = 34;
/** The metres round a parcel that is brought into view. */
const SURROUNDINGS = 120;

/** @typedef {Parcel & {middle: Point, rings: Point[][]}} Placed */

export class ParcelPicker {
  /** @type {Placed[]} */
  #parcels = [];
  /** @type {Placed[]} */
  #found = [];
  /** @type {Set<Placed>} */
  #chosen = new Set();
  /** @type {string[]} */
  #keys = [];
  #search = element("parcel-search", HTMLInputElement);
  #stage = new Stage(element("parcel-map", HTMLCanvasElement), {
    still: (pen, view) => this.#draw(pen, view),
    frame: (pen) => {
      this.#stage.paste(pen);
      this.#stage.drawScale(pen, "metres");
    },
  });

  constructor() {
    listenToPointers(this.#stage, { grab: () => null, hover: () => undefined, tap: (pixel, reach) => this.#tap(pixel, reach) });
    element("parcel-fit", HTMLElement).onclick = () => this.#bringIntoView(this.#found);
    this.#search.oninput = () => {
      this.#list();
      this.#bringIntoView(this.#found);
    };
  }

  /** @param {string} name @param {Parcel[]} parcels @param {string[]} chosen As `#N`.
   * @param {(chosen: string[]) => Promise<void>} take */
  ask(name, parcels, chosen, take) {
    const plane = new MapPlane("degrees", parcels[0].position);
    this.#parcels = parcels.map((parcel) =>
      ({ ...parcel, middle: plane.point(parcel.position), rings: parcel.outlines.map((ring) => ring.map((at) => plane.point(at))) }));
    this.#chosen = new Set(this.#parcels.filter(({ number }) => chosen.includes(`#${number}`)));
    [this.#keys, this.#search.value] = [tellingKeys(parcels), ""];
    element("parcels-title", HTMLElement).textContent = `Choose among the ${parcels.length} parcels of ${name}`;
    this.#list();
    const answer = ask(element("parcels", HTMLDialogElement), () => take([...this.#chosen].map(({ number }) => `#${number}`)));
    this.#bringIntoView(chosen.length > 0 ? [...this.#chosen] : this.#parcels);
    return answer;
  }

  /** @param {Placed[]} some */
  #bringIntoView(some) {
    if (some.length === 0) return;
    const [least, most] = boundsOf(some.flatMap(({ rings }) => rings.flat()));
    this.#stage.fit([[least[0] - SURROUNDINGS, least[1] - SURROUNDINGS], [most[0] + SURROUNDINGS, most[1] + SURROUNDINGS]]);
  }

  /** What is chosen stays in the list, whatever is searched for. */
  #list() {
    this.#found = /** @type {Placed[]} */ (matching(this.#parcels, this.#search.value));
    const first = this.#found.slice(0, LISTED);
    const rows = [...[...this.#chosen].filter((parcel) => !first.includes(parcel)), ...first].map((parcel) => {
      const box = make("input", { type: "checkbox", checked: this.#chosen.has(parcel) });
      box.onchange = () => {
        this.#toggle(parcel);
        if (box.checked) this.#bringIntoView([...this.#chosen]);
      };
      const facts = this.#keys.flatMap((key) => parcel.attributes.find(([own]) => own === key)?.[1] ?? []);
      const title = [parcel.name ?? [], facts].flat().join(" · ");
      return make("label", { title }, box, make("b", {}, `#${parcel.number}`), make("span", {}, title),
        make("span", { className: "faint" }, areaText(parcel.work_m2)));
    });
    const more = this.#found.length - first.length;
    const note = first.length === 0 ? "No parcel has those words. Try fewer." : more > 0 ? `Search, or tap the map, for ${more} more.` : "";
    element("parcel-rows", HTMLElement).replaceChildren(...rows, make("p", { className: "help" }, note));
    this.#count();
  }

  /** @param {Placed} parcel */
  #toggle(parcel) {
    if (!this.#chosen.delete(parcel)) this.#chosen.add(parcel);
    this.#count();
  }

  #count() {
    const [open, { size }] = [element("parcels-open", HTMLButtonElement), this.#chosen];
    const area = [...this.#chosen].reduce((sum, { work_m2 }) => sum + work_m2, 0);
    open.disabled = size === 0;
    open.textContent = size === 0 ? "Open" : `Open ${size} parcel${size > 1 ? "s" : ""}, ${areaText(area)}`;
    this.#stage.redraw();
  }

  /** @param {Point} pixel @param {number} reach */
  #tap(pixel, reach) {
    const { view } = this.#stage;
    const point = toPoint(view, pixel);
    const hit = this.#parcels.find(({ rings, work_m2 }) => Math.sqrt(work_m2) * view.zoom >= SMALLEST && encloses(rings.flatMap(sidesOf), point));
    if (!hit) return this.#bringIntoView(this.#parcels.filter(({ middle }) => distance(middle, point) * view.zoom <= reach));
    this.#toggle(hit);
    this.#list();
  }

  /** @type {Drawer} */
  #draw(pen, view) {
    const [found, [width, height]] = [new Set(this.#found), this.#stage.size];
    /** @type {[Placed, Point][]} */
    const numbered = [];
    for (const parcel of [...this.#parcels.filter((other) => !this.#chosen.has(other)), ...this.#chosen]) {
      const [[x, y], size] = [toPixel(view, parcel.middle), Math.sqrt(parcel.work_m2) * view.zoom];
      if (Math.max(-x, -y, x - width, y - height) > 5 * size) continue;
      pen.beginPath();
      if (size < SMALLEST / 2) pen.arc(x, y, 3, 0, 2 * Math.PI);
      for (const ring of size < SMALLEST / 2 ? [] : parcel.rings) {
        pen.moveTo(...toPixel(view, ring[0]));
        for (const corner of ring) pen.lineTo(...toPixel(view, corner));
        pen.closePath();
      }
      [pen.fillStyle, pen.strokeStyle] = this.#chosen.has(parcel) ? ["#8db4ea", "#1d5fc2"] : found.has(parcel) ? ["#dcefe1", "#1b7a3d"] : ["#f6f8fb", "#b4bcc8"];
      pen.fill();
      pen.stroke();
      if (size >= NUMBERED || this.#chosen.has(parcel)) numbered.push([parcel, [x, y]]);
    }
    for (const [parcel, pixel] of numbered) drawTag(pen, `#${parcel.number}`, pixel, this.#chosen.has(parcel) ? "#1d5fc2" : "#1b7a3d");
  }
}
