// Fields for settings, made from the library's table.

import { attach, chooseFiles, faultOf } from "../api.js";
import { button, make } from "../viewer/dom.js";
import { dataSets } from "../work/files.js";
import { withPoints } from "../work/values.js";
import { WORDS, capitalised, labelOf, sentence } from "./words.js";

/** The table's placeholders that stand for units.
 * @type {Partial<Record<string, string>>} */
const UNITS = { M: "m", S: "s", "M/S": "m/s", "M/S²": "m/s²", DEG: "°" };
/** The most letters of a default that stands in its empty field. A longer one goes in the help. */
const SHORT_DEFAULT = 16;
const BARE_NUMBER = /^\s*-?[\d.]+\s*$/;

/** Leaves the caret where it is, if the field has this value already.
 * @param {HTMLInputElement | HTMLSelectElement} field @param {string} value */
export function fill(field, value) {
  if (field.value !== value) field.value = value;
}

/** What the typed text means to the library, whose bare numbers are seconds and shares.
 * @param {string} text @param {string} unit */
export const valueOf = (text, unit) =>
  text.split(";").map((part) => (BARE_NUMBER.test(part) && ["min", "%"].includes(unit) ? part.trim() + unit : part)).join(";");

/** The reverse of `valueOf`. @param {string} value @param {string} unit */
export function textOf(value, unit) {
  const factor = { min: 1 / 60, "%": 100 }[unit];
  /** @param {string} part */
  const one = (part) => (BARE_NUMBER.test(part) ? String(Number((Number(part) * Number(factor)).toPrecision(6)))
    : part.endsWith(unit) && BARE_NUMBER.test(part.slice(0, -unit.length)) ? part.slice(0, -unit.length) : part);
  return factor ? value.split(";").map(one).join(";") : value;
}

/** @typedef {(value: Values[string], inherited: Values[string], units: Units) => void} Show */
/** @typedef {(value: Values[string], isTyped: boolean) => void} Change */
/** @typedef {{control: HTMLElement, beside?: Node[], below?: Node[], show: Show}} Control */

export class Form {
  /** @type {Map<string, {row: HTMLElement, control: HTMLElement, note: HTMLElement, show: Show}>} */
  fields = new Map();

  /** @param {Setting[]} settings @param {string} prefix Of the fields' ids.
   * @param {(name: string, value: Values[string], isTyped: boolean) => void} onChange
   * @param {() => number} carried The bytes of the files that have been chosen so far. */
  constructor(settings, prefix, onChange, carried = () => 0) {
    for (const setting of settings) {
      const id = `${prefix}-${setting.name}`;
      const note = make("p", { className: "fault", id: `${id}-fault` });
      /** @type {Change} */
      const change = (value, isTyped) => onChange(setting.name, value, isTyped);
      const { control, beside = [], below = [], show } = setting.control === "file" ? fileControl(setting, change, note, carried)
        : setting.control === "switch" ? switchControl(change)
          : setting.control === "choice" ? choiceControl(setting, change) : textControl(setting, change);
      const help = make("p", { className: "help", id: `${id}-help` }, ...sentence(helpOf(setting)));
      const label = make("label", { htmlFor: id, id: `${id}-label` }, labelOf(setting.name));
      control.id = id;
      control.setAttribute("aria-labelledby", label.id);
      control.setAttribute("aria-describedby", `${note.id} ${help.id}`);
      const holder = make("span", { className: "control" }, control, ...beside);
      this.fields.set(setting.name, { row: make("div", { className: "field" }, label, holder, ...below, note, help), control, note, show });
    }
  }

  get rows() {
    return [...this.fields.values()].map(({ row }) => row);
  }

  /** @param {Values} values @param {Values} inherited What holds where a field is empty. @param {Units} units */
  show(values, inherited, units) {
    for (const [name, field] of this.fields) field.show(values[name], inherited[name], units);
  }

  /** @param {Fault | null} fault */
  showFault(fault) {
    for (const [name, { row, control, note }] of this.fields) {
      const isAtFault = fault !== null && fault.setting === name;
      control.ariaInvalid = String(isAtFault);
      note.replaceChildren(...sentence(isAtFault ? fault.message : ""));
      if (isAtFault) row.closest("details")?.setAttribute("open", "");
    }
  }
}

/** @param {Setting} setting */
const emptyOf = (setting) => WORDS[setting.name]?.empty ?? (setting.default.length > SHORT_DEFAULT ? "" : setting.default);

/** @param {Setting} setting */
function helpOf(setting) {
  const several = setting.repeats && setting.control !== "file" ? " Part several values with semicolons." : "";
  const otherwise = setting.default && !emptyOf(setting) ? ` Without it: ${setting.default}.` : "";
  return (WORDS[setting.name]?.help ?? `${setting.help.replace(/\. Repeats$/, "")}.${several}`) + otherwise;
}

/** @param {Change} change @returns {Control} */
function switchControl(change) {
  const box = make("input", { type: "checkbox", onchange: () => change(box.checked, false) });
  return { control: box, show: (value, inherited) => (box.checked = (value ?? inherited) === true) };
}

/** One button for each choice, and one for none unless that is a choice too.
 * @param {Setting} setting @param {Change} change @returns {Control} */
function choiceControl(setting, change) {
  const usual = setting.choices.includes(setting.default) ? setting.default : "";
  const words = usual ? setting.choices : ["", ...setting.choices];
  const buttons = words.map((word) => button(capitalised(word || emptyOf(setting) || "auto"), () => change(word, false)));
  // A file may give a value that is not on offer.
  const other = button("", () => undefined, { ariaPressed: "true" });
  /** @type {Show} */
  const show = (value, inherited) => {
    const chosen = String(value || inherited || usual);
    words.forEach((word, index) => {
      buttons[index].ariaPressed = String(word === chosen);
      buttons[index].hidden = word === "" && Boolean(inherited);
    });
    if (words.includes(chosen)) other.remove();
    else control.append(Object.assign(other, { textContent: chosen }));
  };
  const control = make("span", { className: "choices", role: "group", tabIndex: -1 }, ...buttons);
  return { control, show };
}

/** @param {Setting} setting @param {Change} change @returns {Control} */
function textControl(setting, change) {
  const words = WORDS[setting.name];
  const siteUnit = words?.unit ?? UNITS[setting.placeholder] ?? "";
  let unit = siteUnit;
  const input = make("input", { type: "text", spellcheck: false });
  const unitText = make("span", { className: "unit" });
  const meant = () => valueOf(setting.control === "number" || siteUnit || words?.isAmount ? withPoints(input.value) : input.value, unit);
  input.oninput = () => change(meant(), true);
  const [min, max, step] = words?.slider?.map(String) ?? [];
  const slider = make("input", { type: "range", min, max, step, ariaLabel: `${labelOf(setting.name)}, as a slider` });
  slider.oninput = () => change(valueOf(slider.value, unit), true);
  /** @type {Show} */
  const show = (value = "", inherited, units) => {
    // On cells a battery holds moves.
    const isMoves = units === "cells" && siteUnit === "min";
    unit = unitText.textContent = isMoves ? "moves" : siteUnit;
    if (meant() !== value) input.value = textOf(String(value), unit);
    const form = /[,:]/.test(setting.placeholder) ? setting.placeholder : "";
    input.placeholder = textOf(String(inherited ?? emptyOf(setting)), unit) || form;
    const number = parseFloat(input.value || input.placeholder);
    slider.value = Number.isFinite(number) ? String(number) : min;
    slider.className = input.value ? "" : "unset";
    slider.hidden = isMoves;
  };
  return { control: input, beside: [unitText], below: step ? [slider] : [], show };
}

/** @param {Setting} setting @param {Change} change @param {HTMLElement} note @param {() => number} carried @returns {Control} */
function fileControl({ repeats }, change, note, carried) {
  /** @type {Attachment[]} */
  let files = [];
  const list = make("span", { className: "files" });
  const take = (/** @type {File[]} */ chosen) => attach(chosen, carried()).then(
    (attached) => {
      const sets = dataSets(attached);
      if (repeats || sets.length === 1) change([...(repeats ? files : []), ...sets], false);
      else note.replaceChildren("Choose one file, with only those that it needs.");
    },
    (caught) => note.replaceChildren(...sentence(faultOf(caught).message)));
  /** @type {Show} */
  const show = (value) => {
    if (value === files) return;
    files = Array.isArray(value) ? value : [];
    list.replaceChildren(...files.map((file) =>
      button(`${file.name} ×`, () => change(files.filter((other) => other !== file), false), { ariaLabel: `Remove ${file.name}` })));
  };
  return { control: button("Choose a file…", () => chooseFiles(take)), beside: [list], show };
}
