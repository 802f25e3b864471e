// Figures to and from GeoJSON.

import { newFigure, ofKind } from "./figures.js";
import { KINDS, isArea } from "./kinds.js";

/** @param {Figure} figure */
function featureOf({ kind, name, rings, heading, properties }) {
  const geometry = isArea(kind) ? { type: "Polygon", coordinates: rings.map((ring) => [...ring, ring[0]]) }
    : kind === "line" ? { type: "LineString", coordinates: rings[0] }
      : { type: "Point", coordinates: rings[0][0] };
  const own = { ...(name && { name }), type: kind, ...(heading !== null && { heading }) };
  return { type: "Feature", properties: { ...properties, ...own }, geometry };
}

/** @param {Figure[]} figures */
export const collectionOf = (figures) => ({ type: "FeatureCollection", features: figures.map(featureOf) });

/** A map that gridwalk reads. Zones, the AB line, starts and docks would be taken for ground or warned
 * of, so they stand in a member of their own, which only this page reads.
 * @param {Figure[]} figures */
export function groundFile(figures) {
  const ground = [...ofKind(figures, "work", "navigation", "exclusion"), ...ofKind(figures, "dock").slice(0, 1)];
  const marks = ofKind(figures, "zone", "line", "start", "dock");
  return { ...collectionOf(ground), ...(marks.length > 0 && { gridwalk: marks.map(featureOf) }) };
}

/** @param {unknown} value @returns {value is Point} */
const isPosition = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

/** @param {unknown} value @param {number} least @returns {value is Point[]} */
const isLine = (value, least) => Array.isArray(value) && value.length >= least && value.every(isPosition);

/** The rings of each figure in a geometry, which may come from any file.
 * @param {FigureKind} kind @param {{type?: unknown, coordinates?: unknown}} geometry @returns {Point[][][]} */
function partsOf(kind, { type, coordinates }) {
  if (kind === "line") return isLine(coordinates, 2) ? [[coordinates.slice(0, 2)]] : [];
  if (!isArea(kind)) return isPosition(coordinates) ? [[[coordinates]]] : [];
  /** @param {unknown} rings @returns {rings is Point[][]} */
  const isPolygon = (rings) => Array.isArray(rings) && rings.length > 0 && rings.every((ring) => isLine(ring, 4));
  const polygons = type === "MultiPolygon" && Array.isArray(coordinates) ? coordinates : [coordinates];
  return polygons.filter(isPolygon).map((rings) => rings.map((ring) => ring.slice(0, -1)));
}

/** From features whose `type` is a kind of figure. @param {unknown} features @returns {Figure[]} */
export function figuresOf(features) {
  return (Array.isArray(features) ? features : []).flatMap((feature) => {
    const { type, name, heading, ...properties } = feature?.properties ?? {};
    if (!Object.hasOwn(KINDS, type)) return [];
    const own = { name: String(name ?? ""), heading: Number.isFinite(heading) ? heading : null, properties };
    return partsOf(type, feature.geometry ?? {}).map((rings) => ({ ...newFigure(type, rings), ...own }));
  });
}
