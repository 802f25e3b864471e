// The drawing tools, and the bar under them that says what to do next.

import { button, element } from "../viewer/dom.js";
import { areasOf } from "../work/areas.js";
import { KINDS, cornerCount, grows, isArea, isMarker, kindsOn, titleOf } from "../work/kinds.js";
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
    const tool = button(look.label, () => store.takeTool(kind));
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
  element("cancel", HTMLElement).onclick = () => store.takeTool(null);
  element("remove", HTMLElement).onclick = () => editor.deleteFigure();
  element("remove-corner", HTMLElement).onclick = () => editor.deleteCorner();
  store.listen(() => {
    for (const { kind, tool } of tools) {
      tool.hidden = kind !== null && !kindsOn(store.work?.units ?? "degrees").includes(kind);
      tool.ariaPressed = String(kind === store.tool);
    }
    showHint(store, editor);
  });
}

/** @param {import("../work/store.js").Store} store @param {import("./editor.js").Editor} editor */
function showHint({ work, figure, plane, sketch, tool, rooms }, editor) {
  // No button takes the place of another, so a double tap does no harm.
  const [finish, removeCorner] = [element("finish", HTMLButtonElement), element("remove-corner", HTMLButtonElement)];
  [finish.hidden, finish.disabled] = [!sketch || !(isWay(sketch) || grows(sketch, plane.units)), !editor.canFinish];
  [removeCorner.hidden, removeCorner.disabled] = [!figure || !grows(figure, plane.units), !editor.lessCorner];
  element("remove", HTMLElement).hidden = !figure;
  Object.assign(element("cancel", HTMLElement), { hidden: !tool, textContent: sketch ? "Cancel" : "Done" });
  element("hint-text", HTMLElement).textContent = !work ? "" : sketch ? sketchHint(sketch, plane.units, editor)
    : figure ? `${titleOf(figure, work.figures)} · ${sizeText(figure, plane)}`
      : tool || (rooms.length > 0 && areasOf(work).length > 1) ? `Tap the areas to work${work.settings.rooms ? " first" : ""}, in their order.`
        : "Pick a tool to draw, or tap a figure to change it.";
}

/** A dock is placed with one tap, so only its way is ever half drawn. @param {Figure} sketch */
const isWay = ({ kind, rings }) => kind === "dock" && rings[0].length > 0;

/** @param {Figure} sketch @param {Units} units @param {import("./editor.js").Editor} editor */
function sketchHint(sketch, units, { isKeyed, canFinish }) {
  const { kind, rings } = sketch;
  if (isKeyed) return `Arrow keys move the map; Enter marks the cross.${canFinish ? " Enter again finishes." : ""}`;
  if (units === "cells" && !isMarker(kind)) return "Mark two opposite corners.";
  if (isWay(sketch)) return "Mark the way from the dock onto the ground.";
  if (canFinish) return isArea(kind) ? "Go on, or close the outline." : "Finish, or go on for a curve.";
  if (kind === "line" && rings[0].length > 0) return "Mark B, or the curve's next point.";
  return rings[0].length > 0 && cornerCount(kind, units) === null ? "Mark the next corner." : KINDS[kind].hint;
}
