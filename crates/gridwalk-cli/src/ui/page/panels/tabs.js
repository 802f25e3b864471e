// The tabs of the side panel.

import { element } from "../viewer/dom.js";
import { ARROWS } from "../viewer/gestures.js";

const tabs = [...element("tabs", HTMLElement).querySelectorAll("button")];
const panelOf = (/** @type {HTMLElement} */ tab) => element(tab.getAttribute("aria-controls") ?? "", HTMLElement);

/** Shows the tab that holds an element. @param {Element} inner */
export function showTabOf(inner) {
  for (const tab of tabs) {
    const isShown = panelOf(tab).contains(inner);
    [tab.ariaSelected, tab.tabIndex, panelOf(tab).hidden] = [String(isShown), isShown ? 0 : -1, !isShown];
  }
}

export function mountTabs() {
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => showTabOf(panelOf(tab)));
    tab.addEventListener("keydown", (event) => {
      const step = ARROWS[event.key]?.[0];
      const next = step && !event.altKey ? tabs.at((index + step) % tabs.length) : null;
      if (!next) return;
      event.preventDefault();
      next.click();
      next.focus();
    });
  });
  tabs[0].click();
}
