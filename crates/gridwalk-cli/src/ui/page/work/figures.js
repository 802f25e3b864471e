// Edits of figures. Each returns new figures, and leaves the old ones for undo.

import { fewestCorners, isMarker } from "./kinds.js";

/** @param {FigureKind} kind @param {Point[][]} rings @returns {Figure} */
export const newFigure = (kind, rings) => ({ id: crypto.randomUUID().slice(0, 8), kind, name: "", rings, heading: null, properties: {} });

/** With ids that they get again whenever their file is read. @param {Figure[]} figures @returns {Figure[]} */
export function asFromFile(figures) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return figures.map((figure) => {
    const stem = `file-${figure.kind}-${figure.rings[0][0].map((part) => Math.round(1e7 * part).toString(36)).join("-")}`;
    seen.set(stem, (seen.get(stem) ?? 0) + 1);
    return { ...figure, id: `${stem}-${seen.get(stem)}` };
  });
}

/** @param {Figure} figure */
export const isFromFile = ({ id }) => id.startsWith("file-");

/** @param {Figure[]} figures @param {FigureKind[]} kinds */
export const ofKind = (figures, ...kinds) => figures.filter(({ kind }) => kinds.includes(kind));

/** Adds it last. It takes the place of the AB line, or of a dock that no robot would be left for,
 * whose name it keeps.
 * @param {Figure[]} figures @param {Figure} figure */
export function withAdded(figures, figure) {
  // A dock that has been given its way out stays the same robot's.
  if (figures.some(({ id }) => id === figure.id)) return figures.map((other) => (other.id === figure.id ? figure : other));
  const alike = ofKind(figures, figure.kind);
  const isFull = figure.kind === "line" || (figure.kind === "dock" && alike.length >= ofKind(figures, "start").length);
  const kept = figures.filter((other) => !isFull || other !== alike.at(-1));
  const name = figure.name || (isFull && figure.kind === "dock" ? (alike.at(-1)?.name ?? "") : "");
  return [...kept, { ...figure, name, heading: alike[0]?.heading ?? null }];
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

/** A hole goes with its third last corner. An outline keeps three, a line two and a dock itself, and gives null.
 * @param {Figure} figure @param {Corner} corner @returns {Figure | null} */
export function withoutCorner(figure, corner) {
  if (figure.kind === "dock") return corner[1] > 0 ? spliced(figure, corner, 1) : null;
  if (figure.rings[corner[0]].length > fewestCorners(figure.kind)) return spliced(figure, corner, 1);
  return corner[0] === 0 ? null : { ...figure, rings: figure.rings.filter((_, ring) => ring !== corner[0]) };
}
