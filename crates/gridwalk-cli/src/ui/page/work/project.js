// The work as a project: the document that is saved, kept and planned.

import { sizeOf } from "./files.js";
import { placed, stored } from "./values.js";

const FORMAT = 1;
/** In bytes. A field's figures are its ground, so a larger file is not worth a copy. */
const LARGEST_FIELD_COPY = 8 << 20;

/** @param {Work} work @param {Setting[]} table @returns {Project} */
export function projectOf(work, table) {
  const { name, units, map, parcels, figures, sketch, machine, background } = work;
  return {
    "gridwalk-project": FORMAT, name, units, parcels, machine, background, figures, sketch,
    place: units === "degrees" ? work.origin : null,
    order: work.order.filter((id) => [...figures, ...work.shown.rooms].some((area) => area.id === id)),
    settings: stored(table, work.settings),
    map: map && units === "degrees" && sizeOf(map) > LARGEST_FIELD_COPY ? null : map,
  };
}

/** The same without what leaves the plan as it is. Null while there is no ground to work.
 * @param {Work} work @param {Setting[]} table */
export function plannedPart(work, table) {
  const isField = work.units === "degrees";
  if (isField && !work.figures.some(({ kind }) => kind === "work")) return null;
  const settings = placed(table, work.settings, "reading", "machine", "job");
  return projectOf({ ...work, settings, machine: "", sketch: null, background: null, map: isField ? null : work.map }, table);
}

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
let count = 0;

/** The same text for the same project. Files count by identity, as they may be large. @param {Project | null} project */
export const fingerprint = (project) => JSON.stringify(project, (key, value) => {
  if (key !== "files" || !Array.isArray(value)) return value;
  if (!numbers.has(value)) numbers.set(value, ++count);
  return numbers.get(value);
});

/** The bytes of all the files that it carries. @param {Work} work */
export const carriedBytes = ({ map, settings }) =>
  [map ?? [], ...Object.values(settings).filter((value) => Array.isArray(value))].flat().reduce((sum, file) => sum + sizeOf(file), 0);
