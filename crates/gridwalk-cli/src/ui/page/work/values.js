// Settings by name, as they are typed, ticked or chosen.

import { jsonOf } from "./files.js";

/** @param {Values[string]} value */
export const isGiven = (value) => (Array.isArray(value) ? value.length > 0 : typeof value === "string" ? value.trim() !== "" : value === true);

/** @param {Setting} setting @param {Pick<Work, "units" | "shown">} work */
export const suits = ({ suits }, { units, shown }) =>
  ({ any: true, cells: units === "cells", sites: units !== "cells", ros: shown.format === "ROS map" })[suits];

/** @param {Setting[]} table @param {Values} values @param {(setting: Setting) => boolean} isWanted @returns {Values} */
export const those = (table, values, isWanted) =>
  Object.fromEntries(table.filter((setting) => setting.name in values && isWanted(setting)).map(({ name }) => [name, values[name]]));

/** @param {Setting[]} table @param {Values} values @param {SettingPlace[]} places */
export const placed = (table, values, ...places) => those(table, values, ({ place }) => places.includes(place));

/** With `changes`, and without what cannot stand beside them.
 * @param {Setting[]} table @param {Values} values @param {Values} changes @returns {Values} */
export function withValues(table, values, changes) {
  const given = table.filter(({ name }) => isGiven(changes[name]));
  /** @param {Setting} setting */
  const clashes = ({ name, excludes }) => given.some((other) => other.excludes.includes(name) || excludes.includes(other.name))
    || (["angle", "along"].includes(name) && changes.pattern === "rings");
  return { ...those(table, values, (setting) => !clashes(setting)), ...changes };
}

/** As a project holds them. Where a setting repeats, semicolons part its values.
 * @param {Setting[]} table @param {Values} values @returns {Record<string, unknown>} */
export function stored(table, values) {
  return Object.fromEntries(table.flatMap(({ name, repeats }) => {
    const value = values[name] ?? [];
    const all = typeof value === "string" ? (repeats ? value.split(";") : [value]).map((text) => text.trim()) : [value].flat();
    // Only a resumed plan makes a switch that is off worth saying.
    const given = all.filter((one) => one !== "" && (one !== false || isGiven(values.resume)));
    return given.length > 0 ? [[name, repeats ? given : given[0]]] : [];
  }));
}

/** The reverse of `stored`. @param {Setting[]} table @param {Record<string, unknown>} settings @returns {Values} */
export function typed(table, settings) {
  return Object.fromEntries(table.filter(({ name }) => name in settings).map(({ name, control }) => {
    const all = [settings[name]].flat();
    return [name, control === "file" ? /** @type {Attachment[]} */ (all) : control === "switch" ? all[0] === true : all.join("; ")];
  }));
}

/** The settings that a resumed plan brings, and that hold where no other is given.
 * @param {Setting[]} table @param {Values} values @returns {Values} */
export function inherited(table, { resume }) {
  /** @type {Record<string, unknown>} */
  const job = { ...(Array.isArray(resume) && resume.length > 0 ? jsonOf(resume[0])?.job : null) };
  if (job.footprint) [job.footprint, job.robot_radius] = [JSON.stringify(job.footprint), undefined];
  if (job.angle !== undefined) job.angle = [job.angle, job.angles ?? []].flat().join("; ");
  return Object.fromEntries(table.flatMap(({ name, control, place }) => {
    const value = job[name.replaceAll("-", "_")];
    const isBrought = value !== undefined && control !== "file" && !["trips", "along"].includes(name) && (place === "machine" || place === "job");
    return isBrought ? [[name, control === "switch" ? value === true : String(value)]] : [];
  }));
}

/** All that is in force. @param {Setting[]} table @param {Values} values */
export const inForce = (table, values) =>
  withValues(table, inherited(table, values), those(table, values, ({ name }) => values[name] !== ""));

/** An outline whose field has been emptied is still the choice. @param {Work} work @param {Values} values Those in force. */
export const hasOutline = (work, values) => "footprint" in values || "footprint" in work.settings;

/** Whether two sets say the same, however their numbers are spelled. @param {Values} one @param {Values} other */
export function areAlike(one, other) {
  const spelled = (/** @type {Values[string]} */ value) =>
    String(value || "").replace(/\s/g, "").replace(/\d*\.?\d+/g, (number) => String(Number(number)));
  return Object.keys({ ...one, ...other }).every((name) => spelled(one[name]) === spelled(other[name]));
}

/** A comma between digits is a decimal point, as much of the world writes it. @param {string} text */
export const withPoints = (text) => text.replace(/(^|;)(\s*-?\d+),(?=\d*\s*(?:[a-z%]*|m[2²])\s*(?:;|$))/g, "$1$2.");
