// A canvas that pans and zooms. What is costly to draw is kept as a still picture between changes.

import { INK, inScene, penOn } from "./shapes.js";

/** A still that takes longer, in milliseconds, is only moved and stretched until the view rests. */
const SLOW_STILL = 24;
const REST = 200;
/** The share of the canvas that a fitted box takes. */
const FITTED = 0.94;

export class Stage {
  /** @type {View} */
  view = { x: 0, y: 0, zoom: 1 };
  /** The view that the still was drawn under. */
  stillView = { ...this.view };
  /** The least and the most pixels to a unit. */
  zoomRange = [0, Infinity];
  #still = document.createElement("canvas");
  #isStale = true;
  #isRequested = false;
  #isSlow = false;
  #resting = 0;
  /** The box that was fitted, until the view is moved. @type {Box | null} */
  #fitted = null;
  #drawers;

  /** @param {HTMLCanvasElement} canvas @param {{still: Drawer, frame: Drawer}} drawers */
  constructor(canvas, drawers) {
    this.canvas = canvas;
    this.#drawers = drawers;
    new ResizeObserver(() => (this.#fitted ? this.fit(this.#fitted) : this.redraw())).observe(canvas);
  }

  /** @returns {Point} */
  get size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** @returns {Point} */
  get middle() {
    return [this.size[0] / 2, this.size[1] / 2];
  }

  /** Draws the still afresh in the next frame. */
  redraw() {
    this.#isStale = true;
    this.requestFrame();
  }

  requestFrame() {
    if (!this.#isRequested) requestAnimationFrame(() => this.#frame());
    this.#isRequested = true;
  }

  /** @param {Box} box */
  fittingZoom([least, most]) {
    return FITTED * Math.min(...this.size.map((pixels, axis) => pixels / (most[axis] - least[axis]))) || 1;
  }

  /** @param {Box} box */
  fit(box) {
    const zoom = this.fittingZoom(box);
    const [x, y] = this.middle.map((pixel, axis) => pixel - ((box[0][axis] + box[1][axis]) / 2) * zoom);
    [this.view, this.#fitted] = [{ x, y, zoom }, box];
    this.redraw();
  }

  /** @param {number} x @param {number} y */
  pan(x, y) {
    this.view = { x: this.view.x + x, y: this.view.y + y, zoom: this.view.zoom };
    this.#fitted = null;
    if (!this.#isSlow) return this.redraw();
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.redraw(), REST);
    this.requestFrame();
  }

  /** @param {number} factor @param {Point} about */
  zoom(factor, [x, y] = this.middle) {
    const { zoom } = this.view;
    const [least, most] = [Math.min(zoom, this.zoomRange[0]), Math.max(zoom, this.zoomRange[1])];
    const change = Math.min(Math.max(zoom * factor, least), most) / zoom;
    this.view = { ...this.view, zoom: zoom * change };
    this.pan((this.view.x - x) * (change - 1), (this.view.y - y) * (change - 1));
  }

  /** Draws the still, or another picture that was made under its view, where it now belongs.
   * @param {CanvasRenderingContext2D} pen @param {HTMLCanvasElement} picture */
  paste(pen, picture = this.#still) {
    const [now, then] = [this.view, this.stillView];
    const zoom = now.zoom / then.zoom;
    const moved = { x: now.x - then.x * zoom, y: now.y - then.y * zoom, zoom };
    inScene(pen, moved, () => pen.drawImage(picture, 0, 0, ...this.size));
  }

  /** @param {CanvasRenderingContext2D} pen @param {Units} units */
  drawScale(pen, units) {
    const least = Math.max(60 / this.view.zoom, units === "cells" ? 1 : 0);
    const power = 10 ** Math.floor(Math.log10(least));
    const length = [1, 2, 5].map((digit) => digit * power).find((step) => step >= least) ?? 10 * power;
    const [size, unit] = units === "cells" ? [1, length === 1 ? "cell" : "cells"] : length >= 1000 ? [1000, "km"] : [1, "m"];
    const [long, y] = [length * this.view.zoom, this.size[1] - 15];
    pen.fillStyle = "#ffffffd9";
    pen.beginPath();
    pen.roundRect(8, y - 20, long + 16, 28, 5);
    pen.fill();
    pen.fillStyle = INK;
    pen.fillRect(16, y, long, 2);
    pen.fillText(`${Number((length / size).toPrecision(1))} ${unit}`, 16, y - 9);
  }

  #frame() {
    this.#isRequested = false;
    if (this.#isStale) {
      const began = performance.now();
      [this.stillView, this.#isStale] = [this.view, false];
      this.#drawers.still(penOn(this.#still, this.size), this.view);
      // A canvas may put its work off until it is shown, so the clock runs to the next frame.
      requestAnimationFrame(() => (this.#isSlow = performance.now() - began > SLOW_STILL));
    }
    this.#drawers.frame(penOn(this.canvas, this.size), this.view);
  }
}
