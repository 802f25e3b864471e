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
