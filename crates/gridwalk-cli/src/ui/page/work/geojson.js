// Figures to and from GeoJSON.

import { asFromFile, newFigure, ofKind } from "./figures.js";
import { KINDS, isArea, kindsOn } from "./kinds.js";

/** The properties that the page edits. A file may spell them in any letter case. */
const EDITED = /^(name|type|angle|edge_laps)$/i;

/** @param {Figure} figure */
function featureOf({ kind, name, rings, heading, properties }) {
  const geometry = isArea(kind) ? { type: "Polygon", coordinates: rings.map((ring) => [...ring, ring[0]]) }
    : rings[0].length > 1 ? { type: "LineString", coordinates: rings[0] }
      : { type: "Point", coordinates: rings[0][0] };
  const own = { ...(name && { name }), type: kind, ...(heading !== null && { heading }) };
  return { type: "Feature", properties: { ...properties, ...own }, geometry };
}

/** A map that gridwalk reads. Zones, the AB line, starts and docks would be taken for ground or warned
 * of, so they stand in a member of their own, which only this page reads.
 * @param {Figure[]} figures */
export function groundFile(figures) {
  const ground = [...ofKind(figures, "work", "navigation", "exclusion"), ...ofKind(figures, "dock").slice(0, 1)];
  const marks = ofKind(figures, "zone", "line", "start", "dock");
  return { type: "FeatureCollection", features: ground.map(featureOf), ...(marks.length > 0 && { gridwalk: marks.map(featureOf) }) };
}

/** @param {unknown} value @returns {value is Point} */
const isPosition = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

/** @param {unknown} value @param {number} least @returns {value is Point[]} */
const isLine = (value, least) => Array.isArray(value) && value.length >= least && value.every(isPosition);

/** The rings of each figure in a geometry, which may come from any file.
 * @param {FigureKind} kind @param {{type?: unknown, coordinates?: unknown}} geometry @returns {Point[][][]} */
function partsOf(kind, { type, coordinates }) {
  if (kind === "line") return isLine(coordinates, 2) ? [[coordinates]] : [];
  if (kind === "dock" && isLine(coordinates, 2)) return [[coordinates]];
  if (!isArea(kind)) return isPosition(coordinates) ? [[[coordinates]]] : [];
  /** @param {unknown} rings @returns {rings is Point[][]} */
  const isPolygon = (rings) => Array.isArray(rings) && rings.length > 0 && rings.every((ring) => isLine(ring, 4));
  const polygons = type === "MultiPolygon" && Array.isArray(coordinates) ? coordinates : [coordinates];
  return polygons.filter(isPolygon).map((rings) => rings.map((ring) => ring.slice(0, -1)));
}

/** From features whose `type` is a kind of figure. @param {unknown} features @returns {Figure[]} */
function figuresOf(features) {
  return (Array.isArray(features) ? features : []).flatMap((feature) => {
    const entries = Object.entries(feature?.properties ?? {});
    const respelled = entries.filter(([key]) => EDITED.test(key)).map(([key, value]) => [key.toLowerCase(), value]);
    const { type, name, heading, ...others } = Object.fromEntries([
      ...respelled, ...entries.filter(([key]) => !EDITED.test(key) || key === key.toLowerCase())]);
    const properties = Object.fromEntries(Object.entries(others).map(([key, value]) => [key, String(value)]));
    if (!Object.hasOwn(KINDS, type)) return [];
    const own = { name: String(name ?? ""), heading: Number.isFinite(heading) ? heading : null, properties };
    return partsOf(type, feature.geometry ?? {}).map((rings) => ({ ...newFigure(type, rings), ...own }));
  });
}

/** From a GeoJSON file that the page has written. @param {any} file @param {Units} units */
export function figuresOfPage(file, units) {
  const marks = figuresOf(file?.gridwalk);
  const drawn = figuresOf(file?.features).filter(({ kind }) => kind !== "dock" || ofKind(marks, "dock").length === 0);
  const isOnMap = (/** @type {Point} */ [x, y]) => units !== "degrees" || (Math.abs(x) <= 180 && Math.abs(y) <= 90);
  return [...drawn, ...marks].filter(({ kind, rings }) => kindsOn(units).includes(kind) && rings.flat().every(isOnMap));
}

/** A field's ground and its dock, and the marks that the page may have saved beside them.
 * @param {ShownMap} shown @param {string[]} parcels Those that were chosen, as `#N`. @param {unknown} saved */
export function figuresOfMap({ features, dock }, parcels, saved) {
  if (!features) return [];
  // Parcels come in the file's order, and one with no name goes by its number there.
  const numbers = parcels.map((parcel) => Number(parcel.slice(1))).sort((a, b) => a - b);
  const named = features.map((feature) => {
    const number = feature.properties.type === "work" ? numbers.shift() : undefined;
    return number ? { ...feature, properties: { ...feature.properties, name: feature.properties.name || `Parcel ${number}` } } : feature;
  });
  const marks = figuresOfPage({ gridwalk: saved }, "degrees");
  const name = features.find(({ properties }) => properties.type === "dock")?.properties.name ?? "";
  const drawn = figuresOf(named);
  // A dock with a way comes as a figure. Any other has been moved onto the ground.
  const own = ofKind(drawn, "dock").at(0) ?? (dock && { ...newFigure("dock", [[dock]]), name });
  const docks = own && ofKind(marks, "dock").length === 0 ? [own] : [];
  return asFromFile([...drawn.filter(({ kind }) => kind !== "dock"), ...marks, ...docks]);
}
