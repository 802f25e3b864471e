// Finds and makes elements. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  // After Back, browsers would put old values into controls.
  if (tag === "input" || tag === "select") made.setAttribute("autocomplete", "off");
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} properties */
export const button = (text, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, text);

/** Whether the key means something to the element that it is pressed on. @param {KeyboardEvent} event */
export function takesKey({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog")) return true;
  return target.matches("[type=range]") ? key.startsWith("Arrow") : target.matches("input:not([type=checkbox]), select, textarea");
}

/** Puts text on the clipboard, or selects it where the browser refuses. @param {HTMLElement} holder */
export async function copyTextOf(holder) {
  getSelection()?.selectAllChildren(holder);
  await navigator.clipboard?.writeText(holder.textContent ?? "").catch(() => undefined);
}
