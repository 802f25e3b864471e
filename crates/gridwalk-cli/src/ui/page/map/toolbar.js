// The drawing tools, and the bar on the map that says what to do next.

import { button, element } from "../viewer/dom.js";
import { KINDS, cornerCount, isMarker, kindsOn, titleOf } from "../work/kinds.js";
import { sizeText } from "../work/sizes.js";

const SVG = "http://www.w3.org/2000/svg";
const SELECT = { label: "Select", colour: "#1f2937", icon: "M6 3v16l4.5-4 3 6 2.5-1.2-3-5.8h6z" };

/** @param {{icon: string, colour: string}} look */
export function iconOf({ icon, colour }) {
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", icon);
  svg.append(path);
  [svg.style.color, svg.ariaHidden] = [colour, "true"];
  return svg;
}

/** @param {import("../work/store.js").Store} store @param {import("./editor.js").Editor} editor */
export function mountToolbar(store, editor) {
  const tools = [null, ...kindsOn("degrees")].map((kind) => {
    const look = kind ? KINDS[kind] : SELECT;
    const tool = button(look.label, () => editor.begin(kind));
    tool.addEventListener("click", (event) => {
      // A click that a key made has no count.
      editor.isKeyed = event.detail === 0;
      element("map", HTMLElement).focus({ preventScroll: true });
      showHint(store, editor);
    });
    tool.prepend(iconOf(look));
    return { kind, tool };
  });
  element("tools", HTMLElement).append(...tools.map(({ tool }) => tool));
  element("finish", HTMLElement).onclick = () => editor.finish();
  element("cancel", HTMLElement).onclick = () => editor.begin(null);
  element("remove", HTMLElement).onclick = () => (editor.lessCorner ? editor.deleteCorner() : editor.deleteFigure());
  store.listen(() => {
    for (const { kind, tool } of tools) {
      tool.hidden = kind !== null && !kindsOn(store.work?.units ?? "degrees").includes(kind);
      tool.ariaPressed = String(kind === (store.work?.sketch?.kind ?? null));
    }
    showHint(store, editor);
  });
}

/** @param {import("../work/store.js").Store} store @param {import("./editor.js").Editor} editor */
function showHint({ work, figure, plane }, editor) {
  const sketch = work?.sketch;
  const remove = element("remove", HTMLElement);
  element("hint", HTMLElement).hidden = !sketch && !figure;
  element("finish", HTMLElement).hidden = !editor.canFinish;
  element("cancel", HTMLElement).hidden = !sketch;
  [remove.hidden, remove.textContent] = [!figure, editor.lessCorner ? "Delete corner" : "Delete"];
  element("hint-text", HTMLElement).textContent = sketch ? sketchHint(sketch, plane.units, editor)
    : figure && work ? `${titleOf(figure, work.figures)} · ${sizeText(figure, plane)}` : "";
}

/** @param {Figure} sketch @param {Units} units @param {import("./editor.js").Editor} editor */
function sketchHint({ kind, rings }, units, { isKeyed, canFinish }) {
  if (isKeyed) return `Arrow keys move the map; Enter marks the cross.${canFinish ? " Enter again finishes." : ""}`;
  if (units === "cells" && !isMarker(kind)) return "Mark two opposite corners.";
  if (canFinish) return "Go on, or close the outline.";
  return rings[0].length > 0 && cornerCount(kind, units) === null ? "Mark the next corner." : KINDS[kind].hint;
}
