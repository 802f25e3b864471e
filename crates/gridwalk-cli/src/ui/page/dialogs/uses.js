// Asks what each of several files is for.

import { Refusal } from "../api.js";
import { element, make } from "../viewer/dom.js";
import { ask } from "./dialog.js";

/** @type {Record<FileUse, string>} */
const USES = {
  map: "The map", keepout: "Ground to keep out of", zone: "A zone to work", machine: "The machine",
  terrain: "Heights of the ground", drive: "A logged drive", none: "Leave it out",
};

/** @param {Attachment[]} sets @param {FileUse[]} likely @returns {Promise<string[] | null>} */
export function askForUses(sets, likely) {
  const lists = likely.map((use, index) => make("select", { id: `use-${index}` },
    ...Object.entries(USES).map(([value, text]) => new Option(text, value, false, value === use))));
  element("uses-fields", HTMLElement).replaceChildren(...sets.map(({ name }, index) => make("div", { className: "field" },
    make("label", { htmlFor: lists[index].id }, name), make("span", { className: "control" }, lists[index]))));
  return ask(element("uses", HTMLDialogElement), () => {
    const uses = lists.map(({ value }) => value);
    if (uses.filter((use) => use === "map").length <= 1) return uses;
    throw new Refusal({ setting: null, message: "only one of them can be the map" });
  });
}
