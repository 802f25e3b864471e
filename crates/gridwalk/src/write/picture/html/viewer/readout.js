// The position under the pointer, and the one that a tap has marked, shown on the map itself.

import { button, copyTextOf, make } from "./dom.js";
import { INK, toPixel } from "./shapes.js";
import { AXES, positionText } from "./words.js";

export class Readout {
  /** @type {Point | null} */
  #mark = null;
  #pointer = make("span", { id: "pointer" });
  #axes = make("span", { className: "faint" });
  #picked = make("output", { id: "picked" });
  #chip = make("div", { className: "chip", hidden: true }, this.#axes, this.#picked,
    button("Copy", () => copyTextOf(this.#picked)));

  /** @param {HTMLElement} holder */
  constructor(holder) {
    holder.append(make("div", { id: "readout" }, this.#chip, this.#pointer));
  }

  /** @param {Plane} plane @param {Point | null} point */
  hover(plane, point) {
    const position = point && plane.position(point);
    this.#pointer.textContent = position ? positionText(position, plane.units) : "";
  }

  /** A point off the map takes the mark away. @param {Plane} plane @param {Point | null} point */
  mark(plane, point) {
    const position = point && plane.position(point);
    this.#mark = position && point;
    this.#chip.hidden = !position;
    this.#axes.textContent = AXES[plane.units];
    this.#picked.textContent = position ? positionText(position, plane.units) : "";
  }

  /** @type {Drawer} */
  draw(pen, view) {
    if (this.#mark) drawCross(pen, toPixel(view, this.#mark));
  }
}

/** Four ticks that leave the pixel itself in sight. @param {CanvasRenderingContext2D} pen @param {Point} pixel */
export function drawCross(pen, [x, y]) {
  pen.beginPath();
  for (const [across, down] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) {
    pen.moveTo(x + 6 * across, y + 6 * down);
    pen.lineTo(x + 16 * across, y + 16 * down);
  }
  [pen.strokeStyle, pen.lineWidth] = ["white", 5];
  pen.stroke();
  [pen.strokeStyle, pen.lineWidth] = [INK, 2];
  pen.stroke();
}
