// The Ground tab's list of figures.

import { iconOf } from "../map/toolbar.js";
import { button, element, make } from "../viewer/dom.js";
import { newFigure } from "../work/figures.js";
import { KINDS, titleOf } from "../work/kinds.js";
import { sizeText } from "../work/sizes.js";
import { sentence } from "./words.js";

const ADVICE = {
  degrees: "Pick a figure to move, reshape or name it.",
  metres: "The walls come from the file. Draw exclusions and zones on them, and place a start.",
  cells: "The cells come from the file. Draw exclusions and zones as rectangles, and place a start.",
};

/** @param {import("../work/store.js").Store} store @param {import("../map/editor.js").Editor} editor
 * @param {import("../opening.js").Opening} opening */
export function mountGround(store, editor, opening) {
  const list = element("figures", HTMLElement);
  element("reread", HTMLElement).onclick = () => opening.try(() => opening.reopen("reading"));
  element("rechoose", HTMLElement).onclick = () => opening.try(() => opening.reopen("parcels"));
  /** @type {Work | null} */
  let shown = null;
  store.listen(() => {
    const { work, plane } = store;
    if (!work) return;
    if (work.figures !== shown?.figures) {
      const hadFocus = list.contains(document.activeElement);
      list.replaceChildren(...work.figures.map((figure, index) => make("button",
        { type: "button", onclick: () => store.select(index === store.selected ? null : index) },
        iconOf(KINDS[figure.kind]),
        make("span", {}, titleOf(figure, work.figures)),
        make("span", { className: "faint" }, sizeText(figure, plane)))));
      if (hadFocus) list.querySelectorAll("button")[store.selected ?? 0]?.focus();
    }
    if (work.shown !== shown?.shown) {
      element("advice", HTMLElement).textContent = ADVICE[work.units];
      element("reread", HTMLElement).hidden = !work.map;
      element("rechoose", HTMLElement).hidden = !work.map || work.parcels.length === 0;
      element("map-warnings", HTMLElement).replaceChildren(...work.shown.warnings.map((text) => make("li", {}, ...sentence(text))));
      element("ab-lines", HTMLElement).replaceChildren(...work.shown.ab_lines.map(({ name, points, is_edge }, index) =>
        button(`Use the ${points.length > 2 ? "curve" : "AB line"} ${name ?? `#${index + 1}`}`, () =>
          editor.add({ ...newFigure("line", [points]), name: name ?? "", properties: is_edge ? { marks: "edge" } : {} }))));
    }
    [...list.children].forEach((row, index) => (row.ariaPressed = String(index === store.selected)));
    shown = work;
  });
}
