// Times and positions as text.

/** Such as `1:05:02`, or a cost on cells. @param {number} time @param {Units} units */
export function clockText(time, units) {
  const whole = Math.round(time);
  if (units === "cells") return String(whole);
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}`;
}

/** What the two numbers of a position are. */
export const AXES = { cells: "ROW,COL", metres: "X,Y", degrees: "LON,LAT" };

/** A position as `--start` takes it. On cells it is given as column and row.
 * @param {Point} position @param {Units} units */
export function positionText([x, y], units) {
  if (units === "cells") return `${Math.round(y)},${Math.round(x)}`;
  if (units === "metres") return `${x.toFixed(2)},${y.toFixed(2)}`;
  return `${(x - 360 * Math.round(x / 360)).toFixed(8)},${y.toFixed(8)}`;
}
