// What lies at a pixel: a figure, or a handle of the selected one.

import { distance, toPixel, toPoint } from "../viewer/shapes.js";
import { grows, hasWay, isArea, isMarker } from "../work/kinds.js";
import { areaOf, boundsOf, sidesOf } from "../work/sizes.js";
import { RADIANS } from "./plane.js";

/** @typedef {import("./plane.js").MapPlane} MapPlane */
/** @typedef {{role: "corner" | "side", pixel: Point, corner: Corner} | {role: "move" | "turn", pixel: Point}} Handle */

/** In pixels: from a marker to the handle that turns it, and the shortest side with a handle. */
const TURN_HANDLE = 42;
const SHORTEST_SIDE = 44;
/** Of corners that lie closer, only some get a handle until the view is closer too. */
const CORNER_GAP = 10;
/** A figure that is smaller has no room for a handle in its middle, and is dragged by its inside. */
const SMALLEST_WITH_MIDDLE = 70;
/** In the search for an area's middle: the points tried along each side of its box, and the most corners
 * of a ring and the most other figures that are looked at. */
const TRIED = 11;
const JUDGED_CORNERS = 60;
const JUDGED_FIGURES = 40;

/** @param {Point} a @param {Point} b @returns {Point} */
export const midway = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** @type {WeakMap<Figure[], WeakMap<Figure, Point>>} */
const middles = new WeakMap();

/** The roomiest point within an area that no smaller one covers, for its name and its handle.
 * @param {Figure} figure @param {Figure[]} figures @param {MapPlane} plane */
export function middleOf(figure, figures, plane) {
  const known = middles.get(figures) ?? new WeakMap();
  middles.set(figures, known);
  const middle = known.get(figure) ?? roomiest(figure, figures, plane);
  known.set(figure, middle);
  return middle;
}

/** @param {Figure} figure @param {Figure[]} figures @param {MapPlane} plane */
function roomiest(figure, figures, plane) {
  const [least, most] = plane.bounds(figure);
  const [centre, size] = [midway(least, most), distance(least, most)];
  /** @param {Figure} other */
  const sidesIn = (other) => plane.outline(other).flatMap((ring) =>
    sidesOf(ring.filter((_, index) => index % Math.ceil(ring.length / JUDGED_CORNERS) === 0)));
  const smaller = figures.filter((other) => {
    const [from, to] = plane.bounds(other);
    return other.id !== figure.id && other.kind !== "line" && distance(from, to) < size
      && [0, 1].every((axis) => from[axis] <= most[axis] && to[axis] >= least[axis]);
  }).slice(0, JUDGED_FIGURES).map(sidesIn);
  const own = sidesIn(figure);
  const all = [own, ...smaller].flat();
  let best = { point: centre, room: -Infinity };
  for (let cell = 0; cell < TRIED * TRIED; cell++) {
    const [across, down] = [cell % TRIED, Math.floor(cell / TRIED)].map((step) => (step + 0.5) / TRIED);
    /** @type {Point} */
    const point = [least[0] + across * (most[0] - least[0]), least[1] + down * (most[1] - least[1])];
    if (!encloses(own, point) || smaller.some((sides) => encloses(sides, point))) continue;
    // Of points with like room, the one nearest the centre wins.
    const room = all.reduce((room, side) => Math.min(room, distanceTo(side, point)), Infinity) - distance(point, centre) / 20;
    if (room > best.room) best = { point, room };
  }
  return best.point;
}

/** A `side` handle adds the corner that it names.
 * @param {Figure} figure @param {Figure[]} figures @param {MapPlane} plane @param {View} view @returns {Handle[]} */
export function handlesOf(figure, figures, plane, view) {
  const corners = plane.units === "cells" ? [figure.rings[0].map((cell) => plane.point(cell))] : plane.outline(figure);
  const rings = corners.map((ring) => ring.map((point) => toPixel(view, point)));
  if (isMarker(figure.kind) && !hasWay(figure)) {
    const [[x, y], angle] = [rings[0][0], (figure.heading ?? 0) * RADIANS];
    if (plane.units === "cells") return [];
    return [{ role: "turn", pixel: [x + TURN_HANDLE * Math.cos(angle), y - TURN_HANDLE * Math.sin(angle)] }];
  }
  /** @type {Handle[]} */
  const handles = [];
  if (isArea(figure.kind) && distance(...boundsOf(rings[0])) >= SMALLEST_WITH_MIDDLE) handles.push({ role: "move", pixel: toPixel(view, middleOf(figure, figures, plane)) });
  const growing = grows(figure, plane.units);
  for (const [ring, pixels] of rings.entries()) {
    /** @type {Point} */
    let last = [Infinity, Infinity];
    for (const [index, [from, to]] of sidesOf(pixels).entries()) {
      const isEnd = !isArea(figure.kind) && index === pixels.length - 1;
      if (distance(from, last) >= CORNER_GAP || !growing || isEnd) handles.push({ role: "corner", pixel: (last = from), corner: [ring, index] });
      if (distance(from, to) >= SHORTEST_SIDE && growing && !isEnd) handles.push({ role: "side", pixel: midway(from, to), corner: [ring, index + 1] });
    }
  }
  // A dock is dragged as a whole, with its way.
  return hasWay(figure) ? handles.slice(1) : handles;
}

/** The nearest that is within reach. @param {Handle[]} handles @param {Point} pixel @param {number} reach */
export function handleAt(handles, pixel, reach) {
  const near = handles.filter((handle) => distance(handle.pixel, pixel) <= reach);
  return near.sort((a, b) => distance(a.pixel, pixel) - distance(b.pixel, pixel)).at(0) ?? null;
}

/** The index of the smallest figure there, so that what lies within another can be picked.
 * @param {Figure[]} figures @param {MapPlane} plane @param {View} view @param {Point} pixel @param {number} reach */
export function figureAt(figures, plane, view, pixel, reach) {
  const point = toPoint(view, pixel);
  const hits = figures.flatMap((figure, index) => {
    const rings = plane.outline(figure);
    const sides = isArea(figure.kind) || rings[0].length === 1 ? rings.flatMap(sidesOf) : sidesOf(rings[0]).slice(0, -1);
    const range = (isMarker(figure.kind) ? reach + 4 : reach / 2) / view.zoom;
    const isHit = sides.some((side) => distanceTo(side, point) <= range) || (isArea(figure.kind) && encloses(sides, point));
    return isHit ? [{ index, size: isMarker(figure.kind) ? -1 : isArea(figure.kind) ? areaOf(rings) : 0 }] : [];
  });
  return hits.reverse().sort((a, b) => a.size - b.size).at(0)?.index ?? null;
}

/** @param {[Point, Point]} side @param {Point} point */
function distanceTo([a, b], point) {
  const [x, y] = [b[0] - a[0], b[1] - a[1]];
  const share = Math.min(1, Math.max(0, ((point[0] - a[0]) * x + (point[1] - a[1]) * y) / (x * x + y * y) || 0));
  return distance([a[0] + share * x, a[1] + share * y], point);
}

/** By the even-odd rule. @param {[Point, Point][]} sides @param {Point} point */
export function encloses(sides, [x, y]) {
  const crossed = sides.filter(([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]));
  return crossed.length % 2 === 1;
}
