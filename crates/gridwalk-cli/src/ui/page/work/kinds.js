// The kinds of figure: their words, colours and icons.

/** @type {Record<FigureKind, {label: string, colour: string, icon: string, hint: string}>} */
export const KINDS = {
  work: {
    label: "Work area", colour: "#1b7a3d", icon: "M4 8l8-4 8 5-3 11H6z",
    hint: "Mark the corners of the ground to work.",
  },
  exclusion: {
    label: "Exclusion", colour: "#c22b45", icon: "M12 4a8 8 0 100 16 8 8 0 000-16zM6.5 6.5l11 11",
    hint: "Mark the corners of what to keep out of.",
  },
  navigation: {
    label: "Path", colour: "#8a6420", icon: "M4 20L9 4M20 20L15 4M12 6v2m0 4v2m0 4v2",
    hint: "Mark ground to drive over, overlapping what it joins.",
  },
  zone: {
    label: "Zone", colour: "#0f766e", icon: "M4 8V4h4m8 0h4v4m0 8v4h-4m-8 0H4v-4M11.5 4h1m-1 16h1M4 11.5v1m16-1v1",
    hint: "Mark a part to work. The rest is only crossed.",
  },
  line: {
    label: "AB line", colour: "#6d28d9", icon: "M7.5 16.5l9-9M6 16a2 2 0 100 4 2 2 0 000-4zM18 4a2 2 0 100 4 2 2 0 000-4z",
    hint: "Mark A and then B, or the points of a curve, for the lanes to follow.",
  },
  start: {
    label: "Start", colour: "#0b8a3e", icon: "M6 21V4h12l-3 4 3 4H6",
    hint: "Mark where a robot starts. Each start is one robot.",
  },
  dock: {
    label: "Dock", colour: "#1f2937", icon: "M4 11l8-7 8 7v9H4zM10 20v-6h4v6",
    hint: "Mark where the robot charges and ends.",
  },
};

/** The kinds that can be drawn on a map. Only a map in degrees has ground of its own drawn.
 * @param {Units} units @returns {FigureKind[]} */
export function kindsOn(units) {
  if (units === "degrees") return ["work", "exclusion", "navigation", "zone", "line", "start", "dock"];
  return units === "metres" ? ["exclusion", "zone", "line", "start", "dock"] : ["exclusion", "zone", "start", "dock"];
}

export const isMarker = (/** @type {FigureKind} */ kind) => kind === "start" || kind === "dock";
export const isArea = (/** @type {FigureKind} */ kind) => !isMarker(kind) && kind !== "line";

/** Whether it is a dock with a way out, which also gives its heading. @param {Figure} figure */
export const hasWay = ({ kind, rings }) => kind === "dock" && rings[0].length > 1;

/** The corners that a kind has, or null for any number from its fewest up.
 * @param {FigureKind} kind @param {Units} units */
export const cornerCount = (kind, units) => (isMarker(kind) ? 1 : units === "cells" ? 2 : null);

/** Of an outline, or of a line or a dock's way. @param {FigureKind} kind */
export const fewestCorners = (kind) => (isArea(kind) ? 3 : 2);

/** Whether corners can be added and deleted. @param {Figure} figure @param {Units} units */
export const grows = (figure, units) => hasWay(figure) || cornerCount(figure.kind, units) === null;

/** Its name, or its kind and its number among that kind. @param {Figure} figure @param {Figure[]} figures */
export function titleOf(figure, figures) {
  if (figure.name) return figure.name;
  const alike = figures.filter(({ kind }) => kind === figure.kind);
  const { label } = KINDS[figure.kind];
  if (alike.length < 2) return label;
  // Plans count robots from 0.
  return figure.kind === "start" ? `Start of robot ${alike.indexOf(figure)}` : `${label} ${alike.indexOf(figure) + 1}`;
}
