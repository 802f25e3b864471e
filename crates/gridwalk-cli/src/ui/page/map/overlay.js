// Draws figures, their handles and their sizes on the map.

import { INK, distance, drawTag, toPixel, toPoint } from "../viewer/shapes.js";
import { chosenOf, idsOf } from "../work/areas.js";
import { ofKind } from "../work/figures.js";
import { KINDS, isArea, isMarker } from "../work/kinds.js";
import { lengthText, sidesOf, signedArea } from "../work/sizes.js";
import { handlesOf, middleOf, midway } from "./places.js";
import { RADIANS } from "./plane.js";

const SELECTED = "#1d5fc2";
/** @type {Partial<Record<FigureKind, string>>} */
const FILLS = { work: "#ffffff", navigation: "#e9e0cc", exclusion: "#f1c3cb" };
/** In pixels: a marker's radius, the shortest side that is given its length, and the least gap in the grid. */
const MARKER = 10;
const SHORTEST_MEASURED = 90;
const GRID_GAP = 24;

export class Overlay {
  /** @param {CanvasRenderingContext2D} pen @param {View} view @param {import("./plane.js").MapPlane} plane */
  constructor(pen, view, plane) {
    this.pen = pen;
    this.view = view;
    this.plane = plane;
  }

  /** Squares of a round size, to draw by where there is no background map. @param {Point} size */
  grid(size) {
    const { pen, view } = this;
    const power = 10 ** Math.floor(Math.log10(GRID_GAP / view.zoom));
    const gap = view.zoom * power * ([2, 5].find((digit) => digit * power * view.zoom >= GRID_GAP) ?? 10);
    pen.fillStyle = "#dfe3e9";
    for (let x = view.x % gap; x < size[0]; x += gap) pen.fillRect(Math.round(x), 0, 1, size[1]);
    for (let y = view.y % gap; y < size[1]; y += gap) pen.fillRect(0, Math.round(y), size[0], 1);
  }

  /** What goes under a route. Work beats paths. @param {Figure[]} figures @param {number} opacity */
  ground(figures, opacity) {
    this.pen.globalAlpha = opacity;
    for (const figure of [...ofKind(figures, "navigation"), ...ofKind(figures, "work")]) this.#fill(figure);
    this.pen.globalAlpha = 1;
  }

  /** What goes over a route. Over a picture, lines need a white rim.
   * @param {Figure[]} figures @param {boolean} hasRims */
  outlines(figures, hasRims) {
    for (const figure of ofKind(figures, "exclusion")) this.#fill(figure);
    for (const figure of figures.filter(({ kind }) => !isMarker(kind))) {
      if (hasRims) this.#stroke(figure, "white", 5);
      this.#stroke(figure, KINDS[figure.kind].colour, 1.5);
    }
  }

  /** The map's own rooms, and a veil over the areas that are not chosen. @param {Figure[]} rooms @param {Figure[]} leftOut */
  areas(rooms, leftOut) {
    for (const area of leftOut) this.#fill(area, "#9aa4b266");
    for (const room of rooms) this.#stroke(room, KINDS.zone.colour, 1.5);
  }

  /** Names and markers, which keep their size while the view moves.
   * @param {Figure[]} figures Those that are drawn. @param {Figure[]} rooms @param {Work} work @param {Figure | null} selected */
  labels(figures, rooms, work, selected) {
    const chosen = idsOf(chosenOf(work));
    for (const figure of [...rooms, ...figures.filter(({ kind }) => isArea(kind))]) {
      const number = chosen.indexOf(figure.id) + 1;
      const [least, most] = this.plane.bounds(figure);
      const fits = figure.name && (most[0] - least[0]) * this.view.zoom >= this.pen.measureText(figure.name).width + 14;
      const text = [number || [], fits ? figure.name : []].flat().join(" · ");
      if (!text || figure === selected) continue;
      drawTag(this.pen, text, toPixel(this.view, middleOf(figure, work.figures, this.plane)), number ? SELECTED : KINDS[figure.kind].colour);
    }
    for (const figure of ofKind(figures, "line")) this.#letter(figure);
    for (const figure of [...ofKind(figures, "dock"), ...ofKind(figures, "start")]) this.#marker(figure);
  }

  /** @param {Figure} figure @param {Figure[]} figures @param {Corner | null} corner */
  selection(figure, figures, corner) {
    const handles = handlesOf(figure, figures, this.plane, this.view);
    if (isMarker(figure.kind)) {
      const [[at]] = this.#pixels(figure);
      this.#trace([[at, ...handles.filter(({ role }) => role === "turn").map(({ pixel }) => pixel)]], false);
      [this.pen.strokeStyle, this.pen.lineWidth] = [SELECTED, 1.5];
      this.pen.stroke();
      this.#disc(at, MARKER + 5, "#1d5fc233", SELECTED);
      this.#marker(figure);
    } else {
      this.#stroke(figure, "white", 5);
      this.#stroke(figure, SELECTED, 2.5);
      this.#measure(figure, isArea(figure.kind));
    }
    for (const handle of handles) {
      if (handle.role === "move") this.#moveHandle(handle.pixel);
      else if (handle.role === "side") this.#disc(handle.pixel, 3.5, SELECTED, "white");
      else this.#disc(handle.pixel, 5.5, "white", SELECTED);
    }
    if (corner) this.#disc(toPixel(this.view, this.plane.point(figure.rings[corner[0]][corner[1]])), 7, "#fbbf24", SELECTED);
  }

  /** @param {Figure} sketch @param {Point | null} aim The pixel where the next corner would go. */
  sketch(sketch, aim) {
    const { pen, plane } = this;
    const [placed] = sketch.rings;
    if (placed.length === 0) return;
    const figure = { ...sketch, rings: [aim ? [...placed, plane.rounded(toPoint(this.view, aim))] : placed] };
    const { colour } = KINDS[sketch.kind];
    this.#trace(this.#pixels(figure), plane.units === "cells");
    pen.fillStyle = `${colour}33`;
    if (isArea(sketch.kind)) pen.fill();
    for (const [style, width] of /** @type {const} */ ([["white", 5], [colour, 2.5]])) {
      [pen.strokeStyle, pen.lineWidth] = [style, width];
      pen.stroke();
    }
    this.#measure(figure, false);
    placed.forEach((position, index) => this.#disc(toPixel(this.view, plane.point(position)), index ? 4.5 : 7, "white", colour));
  }

  /** @param {Figure} figure */
  #pixels(figure) {
    return this.plane.outline(figure).map((ring) => ring.map((point) => toPixel(this.view, point)));
  }

  /** @param {Point[][]} rings @param {boolean} isClosed */
  #trace(rings, isClosed) {
    this.pen.beginPath();
    for (const ring of rings) {
      this.pen.moveTo(...ring[0]);
      for (const pixel of ring) this.pen.lineTo(...pixel);
      if (isClosed) this.pen.closePath();
    }
  }

  /** @param {Figure} figure */
  #fill(figure, colour = FILLS[figure.kind] ?? "transparent") {
    this.#trace(this.#pixels(figure), true);
    this.pen.fillStyle = colour;
    this.pen.fill("evenodd");
  }

  /** @param {Figure} figure @param {string} colour @param {number} width */
  #stroke(figure, colour, width) {
    const { pen } = this;
    this.#trace(this.#pixels(figure), isArea(figure.kind));
    [pen.strokeStyle, pen.lineWidth] = [colour, figure.kind === "line" ? width + 1 : width];
    pen.stroke();
  }

  /** Puts its length outside each side that has the room.
   * @param {Figure} figure @param {boolean} isClosed */
  #measure(figure, isClosed) {
    if (this.plane.units === "cells") return;
    const [outline] = this.#pixels(figure);
    const outwards = signedArea(outline) < 0 ? -1 : 1;
    for (const [from, to] of sidesOf(outline).slice(0, isClosed ? undefined : -1)) {
      const [pixels, [x, y]] = [distance(from, to), midway(from, to)];
      if (pixels < SHORTEST_MEASURED) continue;
      const [across, down] = [to[1] - from[1], from[0] - to[0]].map((part) => (outwards * part) / pixels);
      drawTag(this.pen, lengthText(pixels / this.view.zoom), [x + 32 * across, y + 17 * down], `${INK}cc`);
    }
  }

  /** @param {Figure} line */
  #letter(line) {
    const [points] = this.#pixels(line);
    [points[0], points[points.length - 1]].forEach(([x, y], end) => drawTag(this.pen, "AB"[end], [x, y - 18], KINDS.line.colour));
  }

  /** A disc with its kind's icon, and a point on the side that it faces. @param {Figure} figure */
  #marker(figure) {
    const { pen } = this;
    const [[x, y], { colour, icon }] = [this.#pixels(figure)[0][0], KINDS[figure.kind]];
    // A dock's further corners are its way out.
    this.#stroke(figure, colour, 2);
    pen.save();
    pen.translate(x, y);
    if (figure.heading !== null) {
      pen.rotate(-figure.heading * RADIANS);
      this.#trace([[[2.2 * MARKER, 0], [MARKER / 2, 0.8 * MARKER], [MARKER / 2, -0.8 * MARKER]]], true);
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colour, "white", 3];
      pen.stroke();
      pen.fill();
      pen.rotate(figure.heading * RADIANS);
    }
    this.#disc([0, 0], MARKER, colour, "white");
    pen.transform(0.55, 0, 0, 0.55, -6.6, -6.8);
    pen.lineWidth = 2.6;
    pen.stroke(new Path2D(icon));
    pen.restore();
  }

  /** @param {Point} pixel */
  #moveHandle([x, y]) {
    const { pen } = this;
    this.#disc([x, y], 11, "white", SELECTED);
    pen.save();
    pen.translate(x, y);
    pen.lineWidth = 1.3;
    pen.stroke(new Path2D("M-7 0H7M0-7V7M-5-2l-2 2 2 2M5-2l2 2-2 2M-2-5l2-2 2 2M-2 5l2 2 2-2"));
    pen.restore();
  }

  /** @param {Point} pixel @param {number} radius @param {string} fill @param {string} rim */
  #disc(pixel, radius, fill, rim) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(...pixel, radius, 0, 2 * Math.PI);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [fill, rim, 2];
    pen.fill();
    pen.stroke();
  }
}
