// Lays the settings out on the tabs, under the table's own headings.

import { element, make } from "../viewer/dom.js";
import { ONLY_DRAWN, isForReading, suits } from "../work/job.js";
import { Form } from "./form.js";
import { showTabOf } from "./tabs.js";

/** Where a heading's settings go, by its first word. Any other heading goes on the Job tab.
 * @type {Partial<Record<string, string>>} */
const HOLDERS = { Machine: "machine-settings", Output: "export-settings", Missions: "export-settings" };
/** The sections that are open at first, in the order in which they come before the rest. */
const FOREMOST = ["Pattern", "Cells", "Robots"];

/** `The machine, on a site` gives `Machine`. @param {Setting} setting */
export const sectionOf = ({ heading }) => heading.replace(/^The (.)/, (_, letter) => letter.toUpperCase()).split(/[ ,]/)[0];

/** @param {import("../work/store.js").Store} store @param {import("../planning.js").Planning} planning
 * @param {Setting[]} table @returns {(name: string) => boolean} Goes to a setting's field, if it has one. */
export function mountSettings(store, planning, table) {
  // The Machine tab loads a machine's file into the other fields.
  const settings = table.filter((setting) => !isForReading(setting) && ![...ONLY_DRAWN, "machine"].includes(setting.name));
  const form = new Form(settings, "set", (name, value, isTyped) =>
    store.change({ settings: { ...store.work?.settings, [name]: value } }, isTyped ? name : null));
  const rowOf = (/** @type {Setting} */ { name }) => form.fields.get(name)?.row ?? make("div");

  const titles = new Set([...FOREMOST, ...settings.map(sectionOf)]);
  const sections = [...titles].map((title) => {
    const own = settings.filter((setting) => sectionOf(setting) === title);
    const section = title === "Machine" ? make("div")
      : make("details", { open: FOREMOST.includes(title) }, make("summary", {}, title));
    section.append(...own.map(rowOf));
    element(HOLDERS[title] ?? "job-settings", HTMLElement).append(section);
    return { section, own };
  });

  store.listen(() => {
    const { work } = store;
    form.show(work?.settings ?? {});
    for (const setting of settings) rowOf(setting).hidden = !work || !suits(setting, work);
    for (const { section, own } of sections) section.hidden = own.every((setting) => rowOf(setting).hidden);
  });
  /** @type {Fault | null} */
  let shown = null;
  planning.listen(() => {
    if (planning.fault !== shown) form.showFault(planning.fault);
    shown = planning.fault;
  });
  return (name) => {
    const control = form.fields.get(name)?.control;
    if (control) showTabOf(control);
    control?.focus();
    return control !== undefined;
  };
}
