// Lays the settings out on the tabs: the few that matter first, and the rest behind "More".

import { element, make } from "../viewer/dom.js";
import { ofKind } from "../work/figures.js";
import { carriedBytes } from "../work/project.js";
import { hasOutline, inForce, inherited, isGiven, placed, suits, withValues } from "../work/values.js";
import { Form } from "./form.js";
import { showTabOf } from "./tabs.js";

/** The settings that stand outside "More", and where. */
const FOREMOST = {
  "machine-tool": ["tool-width"],
  "machine-settings": ["robot-radius", "footprint", "turn-radius", "speed", "clearance"],
  "job-settings": ["pattern", "angle", "along", "edge-laps", "rooms", "turn-cost", "battery"],
};
/** The titles under "More" on the Job tab, by the first word of the table's heading.
 * @type {Partial<Record<string, string>>} */
const TITLES = { Robots: "Trips", Ground: "Files", Missions: "Autopilot" };

/** Whether a setting could change the result. @param {Setting} setting @param {Work} work @param {Values} values */
export function hasEffect(setting, work, values) {
  const has = (/** @type {string} */ name) => isGiven(values[name]);
  const count = (/** @type {FigureKind} */ kind) => ofKind(work.figures, kind).length;
  const isOnGlobe = work.units === "degrees" || has("datum");
  if (!suits(setting, work) || (setting.needs.length > 0 && !setting.needs.some(has))) return false;
  switch (setting.name) {
    case "robot-radius": return !hasOutline(work, values);
    case "footprint": return hasOutline(work, values);
    case "angle": return values.pattern !== "rings" && count("line") === 0;
    case "along": return has("terrain") && values.pattern !== "rings" && count("line") === 0;
    case "terrain": return work.units === "degrees";
    // A fleet keeps apart unless it is told not to, or goes on with a plan that did not.
    case "apart": return has("resume");
    case "untimed": return !has("resume") && (Math.max(count("start"), count("dock")) > 1 || has("done"));
    case "reserve": return has("battery");
    case "dock-radius": return work.units === "degrees" ? count("dock") > 0 : work.shown.dock !== null;
    case "laps": case "edge-side": return values["edge-laps"] !== "0" || values.pattern === "rings";
    case "rooms": return work.units === "metres";
    case "mission-speed": return false;
    case "photo-every": return has("altitude");
    case "altitude": return isOnGlobe;
    default: return setting.heading !== "Missions" || isOnGlobe;
  }
}

/** A resumed plan brings its machine and its settings, which stay when it is taken away again.
 * @param {Setting[]} table @param {Values} values @param {Values[string]} resume @returns {Values} */
export function withResumed(table, values, resume) {
  if (!isGiven(resume)) return { ...inForce(table, values), resume };
  const search = table.filter(({ heading, control }) => heading === "Search" || control === "file").map(({ name }) => name);
  const kept = Object.entries(values).filter(([name]) => search.includes(name));
  return { ...placed(table, values, "reading", "export"), ...Object.fromEntries(kept), resume };
}

export class SettingFields {
  #form;

  /** @param {import("../work/store.js").Store} store @param {import("../machines.js").Machines} machines @param {Setting[]} table */
  constructor(store, machines, table) {
    const settings = table.filter(({ place }) => ["machine", "job", "export"].includes(place));
    const form = new Form(settings, "set", (name, value, isTyped) => {
      const values = store.work?.settings ?? {};
      if (name !== "resume") return machines.edit(withValues(table, values, { [name]: value }), isTyped ? name : null);
      if (!isGiven(value)) return machines.edit(withResumed(table, values, value), null);
      machines.keepPresent();
      store.change({ machine: "", settings: withResumed(table, values, value) });
    }, () => (store.work ? carriedBytes(store.work) : 0));
    this.#form = form;
    const rowOf = (/** @type {string} */ name) => form.fields.get(name)?.row ?? make("div");
    for (const [id, names] of Object.entries(FOREMOST)) element(id, HTMLElement).append(...names.map(rowOf));

    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    for (const { name, place, heading } of settings.filter(({ name }) => !rowOf(name).isConnected)) {
      const word = heading.replace(/^The (.)/, (_, letter) => letter.toUpperCase()).split(/[ ,]/)[0];
      const key = place === "job" ? word : place;
      const group = groups.get(key) ?? make("div", {}, ...(place === "job" ? [make("h3", {}, TITLES[word] ?? word)] : []));
      groups.set(key, group);
      element(`${place}-more`, HTMLElement).append(group);
      group.append(rowOf(name));
    }

    store.listen(() => {
      const { work } = store;
      if (!work) return;
      const [values, brought] = [inForce(table, work.settings), inherited(table, work.settings)];
      form.show(work.settings, brought, work.units);
      for (const setting of settings) {
        const row = rowOf(setting.name);
        // A value is never hidden while it is in force, nor while it is being cleared.
        const isInUse = isGiven(values[setting.name]) || (store.isTyping && row.contains(document.activeElement));
        row.hidden = !isInUse && !hasEffect(setting, work, values);
      }
      for (const group of groups.values()) group.hidden = !group.querySelector(".field:not([hidden])");
      for (const place of ["machine", "job", "export"]) {
        const more = element(`${place}-more`, HTMLElement);
        const changed = settings.filter(({ name }) => more.contains(rowOf(name)) && isGiven(work.settings[name])).length;
        more.hidden = !more.querySelector(".field:not([hidden])");
        element(`${place}-changed`, HTMLElement).textContent = changed > 0 ? `${changed} set` : "";
      }
    });
  }

  /** @param {Fault | null} fault */
  showFault(fault) {
    this.#form.showFault(fault);
  }

  /** Returns whether the setting has a field. @param {string} name */
  goTo(name) {
    const field = this.#form.fields.get(name);
    if (!field || field.row.hidden) return false;
    showTabOf(field.control);
    field.control.focus();
    return true;
  }
}
