// Carries figures over to another reading of the same file.

import { isFromFile } from "./figures.js";
import { isArea } from "./kinds.js";
import { boundsOf } from "./sizes.js";

/** @typedef {{units: Units, settings: Values, shown: {rows: number | null}}} Reading */

/** Rounding must not move an edge into the next cell. */
const SLACK = 1e-6;

/** What was drawn stays, and so do edits of the file's figures that are still there.
 * @param {Figure[]} figures @param {Reading} from @param {Reading & {figures: Figure[]}} to */
export function carried(figures, from, to) {
  const isRaster = (/** @type {Reading} */ { units, settings }) => units === "cells" || Boolean(settings.resolution);
  if (isRaster(from) && isRaster(to)) {
    const fitting = figures.filter(({ kind }) => kind !== "line" || to.units !== "cells");
    return fitting.map((figure) => fromPixels(figure, inPixels(figure, from), to));
  }
  if (from.units !== to.units) return to.figures;
  const isIn = (/** @type {Figure[]} */ some, /** @type {Figure} */ { id }) => some.some((other) => other.id === id);
  const kept = figures.filter((figure) => !isFromFile(figure) || isIn(to.figures, figure));
  const hasDock = kept.some(({ kind }) => kind === "dock");
  return [...kept, ...to.figures.filter((figure) => !isIn(kept, figure) && !(hasDock && figure.kind === "dock"))];
}

/** From the bottom left of the file's image or grid. @param {Figure} figure @param {Reading} reading @returns {Point[]} */
function inPixels({ kind, rings: [ring] }, { units, settings, shown }) {
  if (units !== "cells") return ring.map(([x, y]) => [x / Number(settings.resolution), y / Number(settings.resolution)]);
  const [[left, top], [right, bottom]] = boundsOf(ring);
  const points = isArea(kind) ? [[left, top], [right + 1, top], [right + 1, bottom + 1], [left, bottom + 1]] : [[left + 0.5, top + 0.5]];
  const scale = Number(settings.scale || 1);
  return points.map(([x, y]) => [x / scale, (Number(shown.rows) - y) / scale]);
}

/** @param {Figure} figure @param {Point[]} pixels @param {Reading} reading @returns {Figure} */
function fromPixels(figure, pixels, { units, settings, shown }) {
  if (units !== "cells") {
    const metres = (/** @type {number} */ count) => Number((count * Number(settings.resolution)).toFixed(3));
    return { ...figure, rings: [pixels.map(([x, y]) => [metres(x), metres(y)])] };
  }
  const scale = Number(settings.scale || 1);
  const [least, most] = boundsOf(pixels.map(([x, y]) => [x * scale, Number(shown.rows) - y * scale]));
  /** @type {Point[]} */
  const corners = [[Math.floor(least[0] + SLACK), Math.floor(least[1] + SLACK)], [Math.ceil(most[0] - SLACK) - 1, Math.ceil(most[1] - SLACK) - 1]];
  return { ...figure, heading: null, rings: [corners.slice(0, isArea(figure.kind) ? 2 : 1)] };
}
