// The rooms, lawns, parcels or zones that can be chosen, and their order.

import { ofKind } from "./figures.js";

/** Where there are zones, only they are worked. @param {Work} work @returns {Figure[]} */
export function areasOf({ units, figures, shown }) {
  const zones = ofKind(figures, "zone");
  return units === "cells" ? [] : zones.length > 0 ? zones : units === "degrees" ? ofKind(figures, "work") : shown.rooms;
}

/** In their order. With none, all are worked in the order that the planner likes. @param {Work} work */
export function chosenOf(work) {
  const areas = areasOf(work);
  return work.order.flatMap((id) => areas.find((area) => area.id === id) ?? []);
}

/** Those that are not worked. Room by room, the others follow the chosen ones. @param {Work} work */
export function leftOutOf(work) {
  const chosen = chosenOf(work);
  return chosen.length === 0 || work.settings.rooms === true ? [] : areasOf(work).filter((area) => !chosen.includes(area));
}

/** The rooms to draw. Those that were found are a guess, so they show only while they count.
 * @param {Work} work @param {boolean} isChoosing */
export function drawnRooms({ shown, settings, order }, isChoosing) {
  const count = isChoosing || settings.rooms === true || shown.rooms.some(({ id }) => order.includes(id));
  return shown.names_rooms || count ? shown.rooms : [];
}

/** @param {Figure[]} areas */
export const idsOf = (areas) => areas.map(({ id }) => id);

/** @param {string[]} ids @param {string} id */
export const toggled = (ids, id) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);

/** @param {string[]} ids @param {string} id @param {number} index */
export function movedTo(ids, id, index) {
  const others = ids.filter((other) => other !== id);
  const at = Math.max(0, index);
  return [...others.slice(0, at), id, ...others.slice(at)];
}
