// The Ground tab's list of figures, and the saving of the ground.

import { save } from "../api.js";
import { iconOf } from "../map/toolbar.js";
import { button, element, make } from "../viewer/dom.js";
import { newFigure, ofKind } from "../work/figures.js";
import { collectionOf, groundFile } from "../work/geojson.js";
import { KINDS, titleOf } from "../work/kinds.js";
import { sizeText } from "../work/sizes.js";
import { sentence } from "./form.js";

const ADVICE = {
  degrees: "Pick a tool above the map to draw. Pick a figure to move, reshape or name it.",
  metres: "The walls come from the file. Draw exclusions and zones on them, and place a start.",
  cells: "The cells come from the file. Draw exclusions and zones as rectangles, and place a start.",
};

/** @param {import("../work/store.js").Store} store @param {import("../map/editor.js").Editor} editor
 * @param {import("../opening.js").Opening} opening */
export function mountGround(store, editor, opening) {
  const list = element("figures", HTMLElement);
  element("save", HTMLElement).onclick = () => filesOf(store.work).forEach(([name, content]) =>
    save(name, new Blob([JSON.stringify(content), "\n"], { type: "application/geo+json" })));
  element("reread", HTMLElement).onclick = () => opening.reopen();
  /** @type {Work | null} */
  let shown = null;
  store.listen(() => {
    const { work, plane } = store;
    element("save", HTMLButtonElement).disabled = filesOf(work).length === 0;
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
    if (work.origin !== shown?.origin) {
      element("advice", HTMLElement).textContent = ADVICE[work.units];
      element("reread", HTMLElement).hidden = !work.source;
      element("map-warnings", HTMLElement).replaceChildren(...work.warnings.map((text) => make("li", {}, ...sentence(text))));
      element("ab-lines", HTMLElement).replaceChildren(...work.abLines.map(({ name, ends }, index) =>
        button(`Use the AB line ${name ?? `#${index + 1}`}`, () => editor.add({ ...newFigure("line", [ends]), name: name ?? "" }))));
    }
    [...list.children].forEach((row, index) => (row.ariaPressed = String(index === store.selected)));
    shown = work;
  });
}

/** A field is one file. On a floor, what is drawn makes the files for `--keepout` and `--zone`.
 * @param {Work | null} work @returns {[name: string, content: object][]} */
function filesOf(work) {
  if (!work || work.units === "cells" || work.figures.length === 0) return [];
  if (work.units === "degrees") return [["ground.geojson", groundFile(work.figures)]];
  const parts = { "keepout.geojson": ofKind(work.figures, "exclusion"), "zone.geojson": ofKind(work.figures, "zone") };
  return Object.entries(parts).filter(([, some]) => some.length > 0).map(([name, some]) => [name, collectionOf(some)]);
}
