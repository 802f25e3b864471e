// Measures figures, and puts sizes into words.

import { distance } from "../viewer/shapes.js";
import { positionText } from "../viewer/words.js";
import { hasWay, isArea, isMarker } from "./kinds.js";

/** @typedef {import("../map/plane.js").MapPlane} MapPlane */

/** @param {number} value @param {number} decimals */
export const numberText = (value, decimals = 0) =>
  value.toLocaleString("en", { maximumFractionDigits: decimals }).replaceAll(",", "\u202f");

/** @param {number} metres */
export const lengthText = (metres) =>
  metres >= 10_000 ? `${numberText(metres / 1000, 1)} km` : `${numberText(metres, metres < 10 ? 2 : metres < 100 ? 1 : 0)} m`;

/** @param {number} area In square metres. */
export const areaText = (area) =>
  area >= 10_000 ? `${numberText(area / 10_000, 2)} ha` : `${numberText(area, area < 10 ? 2 : area < 100 ? 1 : 0)} m²`;

/** @param {number} seconds */
export function durationText(seconds) {
  const [whole, minutes] = [Math.round(seconds), Math.round(seconds / 60)];
  if (whole >= 3600) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return whole >= 60 ? `${Math.floor(whole / 60)} min ${whole % 60} s` : `${whole} s`;
}

/** Each side of a closed ring. @param {Point[]} ring @returns {[Point, Point][]} */
export const sidesOf = (ring) => ring.map((corner, index) => [corner, ring[(index + 1) % ring.length]]);

/** Positive where the ring runs clockwise on the screen. @param {Point[]} ring */
export const signedArea = (ring) => sidesOf(ring).reduce((sum, [a, b]) => sum + a[0] * b[1] - a[1] * b[0], 0) / 2;

/** Within the first ring, less the others. @param {Point[][]} rings */
export const areaOf = (rings) => rings.reduce((sum, ring, index) => sum + (index ? -1 : 1) * Math.abs(signedArea(ring)), 0);

/** @param {Point[]} points @returns {Box} */
export function boundsOf(points) {
  /** @param {(a: number, b: number) => number} pick @returns {Point} */
  const extreme = (pick) => points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])]);
  return [extreme(Math.min), extreme(Math.max)];
}

/** An area, a length, or where a marker is or faces. @param {Figure} figure @param {MapPlane} plane */
export function sizeText(figure, plane) {
  const rings = plane.outline(figure);
  if (isArea(figure.kind)) return plane.units === "cells" ? `${numberText(areaOf(rings))} cells` : areaText(figure.size ?? areaOf(rings));
  if (!isMarker(figure.kind)) return lengthText(sidesOf(rings[0]).slice(0, -1).reduce((sum, side) => sum + distance(...side), 0));
  if (plane.units === "cells") return positionText(figure.rings[0][0], "cells");
  if (hasWay(figure)) return "with its way out";
  return figure.heading === null ? "any heading" : `heading ${numberText(figure.heading, 1)}°`;
}
