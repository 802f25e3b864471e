// Edits of figures. Each returns new figures, and leaves the old ones for undo.

import { isMarker } from "./kinds.js";

/** @param {FigureKind} kind @param {Point[][]} rings @returns {Figure} */
export const newFigure = (kind, rings) => ({ kind, name: "", rings, heading: null, properties: {} });

/** @param {Figure[]} figures @param {FigureKind[]} kinds */
export const ofKind = (figures, ...kinds) => figures.filter(({ kind }) => kinds.includes(kind));

/** Adds it last. It takes the place of the AB line, or of a dock that no robot would be left for.
 * @param {Figure[]} figures @param {Figure} figure */
export function withAdded(figures, figure) {
  const alike = ofKind(figures, figure.kind);
  const isFull = figure.kind === "line" || (figure.kind === "dock" && alike.length >= ofKind(figures, "start").length);
  const kept = figures.filter((other) => !isFull || other !== alike.at(-1));
  return [...kept, { ...figure, heading: alike[0]?.heading ?? null }];
}

/** A job takes a heading for every robot or for none, so the others of its kind follow suit.
 * @param {Figure[]} figures @param {number} index @param {Figure} figure */
export function withReplaced(figures, index, figure) {
  const lags = (/** @type {Figure} */ other) =>
    isMarker(other.kind) && other.kind === figure.kind && (other.heading === null) !== (figure.heading === null);
  return figures.map((other, at) => (at === index ? figure : lags(other) ? { ...other, heading: figure.heading } : other));
}

/** Takes out `count` corners from `corner` on, and puts `positions` there.
 * @param {Figure} figure @param {Corner} corner @param {number} count @param {Point[]} positions @returns {Figure} */
export function spliced(figure, [ring, index], count, ...positions) {
  const corners = figure.rings[ring];
  const changed = [...corners.slice(0, index), ...positions, ...corners.slice(index + count)];
  return { ...figure, rings: figure.rings.map((other, at) => (at === ring ? changed : other)) };
}

/** A hole goes with its third last corner. An outline keeps three, and gives null.
 * @param {Figure} figure @param {Corner} corner @returns {Figure | null} */
export function withoutCorner(figure, corner) {
  if (figure.rings[corner[0]].length > 3) return spliced(figure, corner, 1);
  return corner[0] === 0 ? null : { ...figure, rings: figure.rings.filter((_, ring) => ring !== corner[0]) };
}
