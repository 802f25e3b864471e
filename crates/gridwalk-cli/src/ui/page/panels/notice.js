// A message over the map, until it is closed or another map is opened.

import { button, element, make } from "../viewer/dom.js";

/** @param {string | null} text @param {HTMLElement[]} actions */
export function notify(text, ...actions) {
  const notice = element("notice", HTMLElement);
  notice.hidden = !text;
  notice.replaceChildren(make("span", {}, text ?? ""), ...actions, button("×", () => notify(null), { ariaLabel: "Close the message" }));
}
