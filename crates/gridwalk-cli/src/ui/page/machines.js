// The example machines and the user's own. An own machine is kept by its name as it is edited.

import { Refusal, call, faultOf } from "./api.js";
import { parsePosition } from "./map/plane.js";
import { newFigure } from "./work/figures.js";
import { stemOf, textOf } from "./work/files.js";
import { areAlike, isGiven, placed, stored, suits, those, withValues } from "./work/values.js";

/** As the server cuts a name, less room for a number. */
const LONGEST_NAME = 44;
const BAD_REQUEST = 400;

/** As a machine file. @param {Setting[]} table @param {Values} values */
export const machineText = (table, values) =>
  Object.entries(stored(table, values)).map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`).join("");

/** The battery is on the Job tab, but goes with its machine. On cells it counts moves, and stays with the map.
 * @param {Setting} setting @param {Units} [units] */
const belongs = ({ place, name }, units) => place === "machine" || (name === "battery" && units !== "cells");

export class Machines {
  /** Why the latest change has not been kept. @type {Fault | null} */
  fault = null;
  #writing = Promise.resolve();
  #store;
  #table;

  /** @param {import("./work/store.js").Store} store @param {Offer} offer @param {NamedMachine[]} own The latest first. */
  constructor(store, { settings, machines }, own) {
    this.#store = store;
    this.#table = settings;
    this.examples = machines.map(({ name, settings }) => ({ name: name[0].toUpperCase() + name.slice(1), settings }));
    this.own = own;
    /** @type {Work | null} */
    let before = null;
    store.listen(() => {
      const [{ work }, earlier] = [store, before];
      before = work;
      const isEdit = work && earlier && work.shown === earlier.shown && work.machine === earlier.machine;
      if (isEdit && this.isOwn(earlier) && !this.isOwn(work)) this.#keep(work.machine, this.valuesOf(work));
    });
    // Another tab may have added one.
    addEventListener("focus", () => this.#write(async () => {
      const { machines } = /** @type {Kept} */ (await call("GET", "kept"));
      this.own = [...this.own, ...machines.filter(({ name }) => !this.own.some((known) => known.name === name))];
    }));
  }

  /** @param {{settings: Values, units?: Units}} work */
  valuesOf({ settings, units }) {
    return those(this.#table, settings, (setting) => belongs(setting, units));
  }

  /** @param {Work} work */
  isOwn(work) {
    return this.own.some((machine) => this.isIn(machine, work));
  }

  /** @param {NamedMachine} machine @param {Work} work */
  isIn(machine, work) {
    return machine.name === work.machine && areAlike(this.valuesOf(machine), this.valuesOf(work));
  }

  /** The machine for a map that is opened: an example only if the user has none of their own.
   * @param {string} example @param {Units} units @returns {NamedMachine} */
  forNewMap(example, units) {
    const { work } = this.#store;
    const suited = this.examples.find(({ name }) => name === example) ?? this.examples[0];
    if (work && this.examples.some((machine) => this.isIn(machine, work))) return suited;
    const isWhole = work && isGiven(work.settings["tool-width"]);
    const kept = work?.units === "cells" ? this.own.find(({ name }) => name === work.machine) : undefined;
    const { name, settings } = kept ?? (isWhole ? { name: work.machine, settings: this.valuesOf(work) } : (this.own.at(0) ?? suited));
    return { name, settings: this.valuesOf({ settings, units }) };
  }

  /** @param {NamedMachine} machine */
  take(machine) {
    this.keepPresent();
    const others = those(this.#table, this.#store.work?.settings ?? {}, (setting) => !belongs(setting));
    this.#store.change({ machine: machine.name, settings: { ...others, ...this.valuesOf(machine) } });
  }

  /** Call it before the machine is replaced. One that came with a project is not yet the user's own. */
  keepPresent() {
    const { work } = this.#store;
    if (!work?.machine || [...this.examples, ...this.own].some((machine) => this.isIn(machine, work))) return;
    this.#add(work.machine, this.valuesOf(work));
  }

  /** Sets all settings. A machine that is not the user's own becomes so by an edit.
   * @param {Values} settings @param {string | null} field */
  edit(settings, field) {
    const { work } = this.#store;
    if (!work) return;
    const values = this.valuesOf({ ...work, settings });
    const isNew = !this.isOwn(work) && !isGiven(settings.resume) && !areAlike(values, this.valuesOf(work));
    const isExample = this.examples.some(({ name }) => name === work.machine);
    const machine = isNew ? this.#add(isExample ? `My ${work.machine.toLowerCase()}` : work.machine, values) : work.machine;
    this.#store.change({ settings, machine }, field);
  }

  /** @param {string} name */
  rename(name) {
    const { work } = this.#store;
    if (!work || name === work.machine) return;
    if (this.isOwn(work)) this.#remove(work.machine);
    this.#store.change({ machine: this.#add(name, this.valuesOf(work)) });
  }

  /** The work keeps its settings, with no name. */
  forget() {
    this.#remove(this.#store.work?.machine ?? "");
    this.#store.change({ machine: "" });
  }

  /** @param {string} name */
  #remove(name) {
    this.own = this.own.filter((machine) => machine.name !== name);
    this.#write(() => call("DELETE", "kept/machines", { id: name }));
  }

  /** Takes a machine file. Returns the names of its settings that the page has no place for.
   * @param {Attachment} file */
  async load(file) {
    const table = this.#table;
    /** @type {Values} */
    const values = await call("POST", "machine", { text: textOf(file.files[0]) });
    const { work } = this.#store;
    if (!work) return [];
    const body = this.valuesOf({ ...work, settings: values });
    const rest = those(table, values, (it) => ["job", "export"].includes(it.place) && it.control !== "file" && suits(it, work));
    const hasBody = Object.keys(placed(table, values, "machine")).length > 0;
    if (hasBody) this.keepPresent();
    const kept = those(table, work.settings, (setting) => !hasBody || !belongs(setting, work.units));
    const markers = /** @type {const} */ (["start", "dock"]).flatMap((kind) => markersOf(kind, values, work.units));
    this.#store.change({
      machine: hasBody ? this.#add(stemOf(file.name), body) : work.machine,
      settings: withValues(table, kept, { ...body, ...rest }),
      figures: [...work.figures.filter(({ kind }) => !markers.some((marker) => marker.kind === kind)), ...markers],
    });
    const drawn = markers.flatMap(({ kind, heading }) => (heading === null ? [kind] : [kind, "heading"]));
    return Object.keys(values).filter((name) => !(name in body || name in rest || drawn.includes(name)));
  }

  /** Keeps it under this name, with a number if another machine has that. Returns the name.
   * @param {string} wish @param {Values} settings */
  #add(wish, settings) {
    const stem = [...wish.replace(/[^\p{L}\p{N} ()'+,-]/gu, "_").trim()].slice(0, LONGEST_NAME).join("").trim() || "My machine";
    const isTaken = (/** @type {string} */ name) => [...this.examples, ...this.own].some((other) =>
      other.name.toLowerCase() === name.toLowerCase() && !(other.name === name && this.own.includes(other) && areAlike(other.settings, settings)));
    let name = stem;
    for (let number = 2; isTaken(name); number++) name = `${stem} ${number}`;
    this.#keep(name, settings);
    return name;
  }

  /** @param {string} name @param {Values} settings */
  #keep(name, settings) {
    this.own = [{ name, settings }, ...this.own.filter((machine) => machine.name !== name)];
    this.#write(() => call("POST", "kept/machines", { name, text: machineText(this.#table, settings) }));
  }

  /** @param {() => Promise<unknown>} step */
  #write(step) {
    this.#writing = this.#writing.then(step).then(() => null, faultOf).then((fault) => {
      // A mistyped value is refused beside its field, and the last good one stays kept.
      this.fault = fault instanceof Refusal && fault.status === BAD_REQUEST ? null : fault;
      this.#store.tell();
    });
  }
}

/** The starts or the docks of a machine file. @param {"start" | "dock"} kind @param {Values} values @param {Units} units */
function markersOf(kind, values, units) {
  const each = (/** @type {string} */ name) => (values[name] ? String(values[name]).split(";") : []);
  const headings = units !== "cells" && (kind === "start" || !values.start) ? each("heading").map(Number) : [];
  return each(kind).flatMap((text, index) => {
    const position = parsePosition(text, units);
    return position ? [{ ...newFigure(kind, [[position]]), heading: headings[index] ?? headings[0] ?? null }] : [];
  });
}
