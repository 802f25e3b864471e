// Fields for settings, made from the library's table.

import { chooseFiles, faultOf, upload } from "../api.js";
import { button, make } from "../viewer/dom.js";

/** The table's placeholders that stand for units.
 * @type {Partial<Record<string, string>>} */
const UNITS = { M: "m", S: "s", "M/S": "m/s", DEG: "°" };
/** The most letters of a default that stands in its empty field. A longer one goes in the help. */
const SHORT_DEFAULT = 14;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const labelOf = (name) => (name === "crs" ? "CRS" : capitalised(name.replaceAll("-", " ")));

/** One of the library's messages, with what it has in backquotes as code. @param {string} text */
export function sentence(text) {
  // A message may open with a file's name, which keeps its case.
  const parts = (/^\S*\./.test(text) ? text : capitalised(text)).split("`");
  return parts.map((part, index) => (index % 2 ? make("code", {}, part) : part)).filter(Boolean);
}

/** Leaves the caret where it is, if the field has this value already.
 * @param {HTMLInputElement | HTMLSelectElement} field @param {string} value */
export function fill(field, value) {
  if (field.value !== value) field.value = value;
}

/** @typedef {{row: HTMLElement, control: HTMLElement, note: HTMLElement, show(value: Values[string]): void}} Field */

export class Form {
  /** @type {Map<string, Field>} */
  fields = new Map();

  /** @param {Setting[]} settings @param {string} prefix Of the fields' ids.
   * @param {(name: string, value: Values[string], isTyped: boolean) => void} onChange */
  constructor(settings, prefix, onChange) {
    for (const setting of settings) {
      const id = `${prefix}-${setting.name}`;
      const note = make("p", { className: "fault", id: `${id}-fault` });
      const { control, beside, show } = controlFor(setting, note, (value, isTyped) => onChange(setting.name, value, isTyped));
      const several = setting.repeats && setting.control === "text" ? " Part several values with semicolons." : "";
      const otherwise = setting.default.length > SHORT_DEFAULT ? ` Default: ${setting.default}.` : "";
      const words = `${setting.help.replace(/\. Repeats$/, "")}.${several}${otherwise}`;
      const help = make("p", { className: "help", id: `${id}-help` }, ...sentence(words));
      control.id = id;
      control.setAttribute("aria-describedby", `${note.id} ${help.id}`);
      const label = make("label", { htmlFor: id }, labelOf(setting.name));
      const row = make("div", { className: "field" }, label, make("span", { className: "control" }, control, ...beside), note, help);
      this.fields.set(setting.name, { row, control, note, show });
    }
  }

  get rows() {
    return [...this.fields.values()].map(({ row }) => row);
  }

  /** @param {Values} values */
  show(values) {
    for (const [name, field] of this.fields) field.show(values[name]);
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

/** @param {Setting} setting @param {HTMLElement} note @param {(value: Values[string], isTyped: boolean) => void} onChange
 * @returns {{control: HTMLElement, beside: Node[], show(value: Values[string]): void}} */
function controlFor(setting, note, onChange) {
  const placeholder = setting.default.length > SHORT_DEFAULT ? "" : setting.default;
  const text = (/** @type {Values[string]} */ value) => (typeof value === "string" ? value : "");
  if (setting.control === "file") return fileControl(setting, note, onChange);
  if (setting.control === "switch") {
    const box = make("input", { type: "checkbox", onchange: () => onChange(box.checked, false) });
    return { control: box, beside: [], show: (value) => (box.checked = value === true) };
  }
  if (setting.control === "choice") {
    const options = [new Option(placeholder ? `default: ${placeholder}` : "default", ""), ...setting.choices.map((word) => new Option(word))];
    const list = make("select", { onchange: () => onChange(list.value, false) }, ...options);
    return { control: list, beside: [], show: (value) => fill(list, text(value)) };
  }
  const unit = UNITS[setting.placeholder];
  const form = /[,:]/.test(setting.placeholder) ? setting.placeholder : "";
  const input = make("input", { type: "text", spellcheck: false, placeholder: placeholder || form });
  input.addEventListener("input", () => onChange(input.value, true));
  return { control: input, beside: unit ? [make("span", { className: "unit" }, unit)] : [], show: (value) => fill(input, text(value)) };
}

/** @param {Setting} setting @param {HTMLElement} note @param {(value: Upload[], isTyped: boolean) => void} onChange */
function fileControl({ repeats }, note, onChange) {
  /** @type {Upload[]} */
  let files = [];
  const list = make("span", { className: "files" });
  const take = (/** @type {File[]} */ chosen) => upload(chosen).then(
    (file) => onChange([...(repeats ? files : []), file], false),
    (caught) => note.replaceChildren(...sentence(faultOf(caught).message)));
  /** @param {Values[string]} value */
  const show = (value) => {
    if (value === files) return;
    files = Array.isArray(value) ? value : [];
    list.replaceChildren(...files.map((file) =>
      button(`${file.name} ×`, () => onChange(files.filter((other) => other !== file), false), { ariaLabel: `Remove ${file.name}` })));
  };
  return { control: button("Choose a file…", () => chooseFiles(take)), beside: [list], show };
}
