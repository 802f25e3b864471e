// Turns the work into the body of a request.

import { ofKind } from "./figures.js";
import { collectionOf } from "./geojson.js";

/** The settings that only figures give. */
export const ONLY_DRAWN = ["start", "heading", "dock", "along"];
/** The kinds of figure that a setting's error may be about. @type {Partial<Record<string, FigureKind[]>>} */
export const DRAWN_AS = {
  start: ["start", "dock"], heading: ["start", "dock"], dock: ["dock"], along: ["line"], keepout: ["exclusion"], zone: ["zone"],
};

/** Whether it is asked for when a map is opened, since it changes what a position means or what is there.
 * @param {Setting} setting */
export const isForReading = ({ shows, repeats }) => shows && !repeats;

/** @param {Setting} setting @param {Work} work */
export const suits = ({ suits }, { units, format }) =>
  ({ any: true, cells: units === "cells", sites: units !== "cells", ros: format === "ROS map" })[suits];

/** What a map's own file can hold, for telling whether it has been edited. @param {Figure[]} figures */
export const groundText = (figures) => JSON.stringify(ofKind(figures, "work", "navigation", "exclusion", "dock"));

/** Values as the server takes them. Where a setting repeats, semicolons part its values.
 * @param {Setting[]} table @param {Values} values @returns {Record<string, unknown>} */
export function bodyOf(table, values) {
  return Object.fromEntries(table.flatMap(({ name, repeats }) => {
    const value = values[name] ?? false;
    const all = typeof value === "string" ? (repeats ? value.split(";") : [value]).map((text) => text.trim()) : [value].flat();
    const given = all.filter(Boolean);
    return given.length > 0 ? [[name, repeats ? given : given[0]]] : [];
  }));
}

/** Null while there is no ground to work. @param {Work} work @param {Setting[]} table */
export function jobOf(work, table) {
  const { figures, units } = work;
  const isDrawn = units === "degrees";
  if (isDrawn && ofKind(figures, "work").length === 0) return null;
  const usesSource = !isDrawn || groundText(figures) === work.asOpened;
  const map = usesSource ? work.source : collectionOf(ofKind(figures, "work", "navigation", "exclusion"));
  const suited = table.filter((setting) => suits(setting, work));
  const body = { ...bodyOf(table, usesSource ? work.reading : {}), ...bodyOf(suited, work.settings) };

  /** @param {Figure} figure */
  const places = ({ rings }) => rings[0].map(([x, y]) => (units === "cells" ? [y, x] : [x, y]));
  /** @param {string} name @param {unknown[]} values */
  const add = (name, values) => {
    if (values.length > 0) body[name] = [...values, ...[body[name] ?? []].flat()];
  };
  /** @param {Figure[]} some */
  const areas = (some) => (units === "cells" ? some.map(places) : some.length > 0 ? [collectionOf(some)] : []);
  const [starts, docks] = [ofKind(figures, "start"), ofKind(figures, "dock")];
  // With no start, robots start at their docks.
  const robots = starts.length > 0 ? starts : docks;
  add("start", (robots.length > 1 ? robots : starts).flatMap(places));
  add("heading", robots.flatMap(({ heading }) => heading ?? []));
  add("dock", docks.flatMap(places));
  add("keepout", isDrawn ? [] : areas(ofKind(figures, "exclusion")));
  add("zone", areas(ofKind(figures, "zone")));
  for (const line of ofKind(figures, "line")) body.along = places(line);
  return { ...body, map };
}
