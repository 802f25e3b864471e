// Shows an error beside the place that it is about.

import { sentence } from "../panels/words.js";
import { element } from "../viewer/dom.js";
import { distance, toPixel } from "../viewer/shapes.js";
import { isMarker } from "../work/kinds.js";
import { parsePosition } from "./plane.js";

/** The kinds of figure that a setting's error may be about. @type {Partial<Record<string, FigureKind[]>>} */
const DRAWN_AS = {
  start: ["start", "dock"], heading: ["start", "dock"], dock: ["dock"], along: ["line"], keepout: ["exclusion"], zone: ["zone"],
};
const POSITION = String.raw`(-?\d+(?:\.\d+)?,-?\d+(?:\.\d+)?)`;
/** How the library's messages name the place at fault, and a better one. */
const AT_FAULT = new RegExp(String.raw`\b(?:at|start|dock|end|from|near) ${POSITION}`);
const OFFERED = new RegExp(String.raw`nearest [a-z ]+ is ${POSITION}`);
/** In metres or cells. A marker nearer than this to a named place is the one that is meant. */
const SAME_PLACE = 0.01;
/** In pixels, from the place and from the map's edges. */
const GAP = 22;
const MARGIN = 6;

export class Callout {
  /** @type {Point | null} */
  point = null;
  #box = element("callout", HTMLElement);
  #store;

  /** @param {import("../work/store.js").Store} store */
  constructor(store) {
    this.#store = store;
  }

  /** @param {Fault | null} fault */
  show(fault) {
    const store = this.#store;
    const { plane } = store;
    const figures = store.work?.figures ?? [];
    const [named, offered] = [AT_FAULT, OFFERED].map((words) => parsePosition(fault?.message.match(words)?.[1] ?? "", plane.units));
    const pointOf = (/** @type {Figure} */ figure) => plane.outline(figure)[0][0];
    const suspects = (DRAWN_AS[fault?.setting ?? ""] ?? []).flatMap((kind) => figures.filter((figure) => figure.kind === kind).reverse());
    const figure = named
      ? [...suspects, ...figures].find((it) => isMarker(it.kind) && distance(pointOf(it), plane.point(named)) < SAME_PLACE)
      : suspects.at(0);
    this.point = named ? plane.point(named) : figure ? pointOf(figure) : null;
    this.#box.hidden = !this.point;
    const mend = element("mend", HTMLElement);
    mend.hidden = !figure || !offered;
    mend.onclick = () => {
      if (!figure || !offered) return;
      store.change({ figures: store.work?.figures.map((other) => (other === figure ? { ...figure, rings: [[offered]] } : other)) });
    };
    element("callout-text", HTMLElement).replaceChildren(...sentence(fault?.message ?? ""));
  }

  /** Rings the place, and keeps the box beside it and on the map.
   * @param {CanvasRenderingContext2D} pen @param {View} view @param {Point} size */
  draw(pen, view, [width, height]) {
    if (!this.point) return;
    const [x, y] = toPixel(view, this.point);
    pen.beginPath();
    pen.arc(x, y, GAP - 4, 0, 2 * Math.PI);
    [pen.strokeStyle, pen.lineWidth] = ["#c81e1e", 3];
    pen.stroke();
    const { offsetWidth, offsetHeight, style } = this.#box;
    const within = (/** @type {number} */ at, /** @type {number} */ most) => `${Math.max(MARGIN, Math.min(at, most - MARGIN))}px`;
    style.left = within(x - offsetWidth / 2, width - offsetWidth);
    style.top = within(y < height / 2 ? y + GAP : y - GAP - offsetHeight, height - offsetHeight);
  }
}
