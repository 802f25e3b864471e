// The selected figure's name, kind, heading and corners, as fields.

import { midway } from "../map/places.js";
import { parsePosition } from "../map/plane.js";
import { element } from "../viewer/dom.js";
import { AXES, positionText } from "../viewer/words.js";
import { ofKind, spliced } from "../work/figures.js";
import { KINDS, grows, hasWay, isArea, isMarker, kindsOn } from "../work/kinds.js";
import { withPoints } from "../work/values.js";
import { fill } from "./form.js";
import { showTabOf } from "./tabs.js";

/** The attributes by which a file gives a feature its role. They would contradict a new kind. */
const ROLE_KEYS = /^(role|kind|category|class)$/i;

const faultOfAngle = (/** @type {string} */ text) => (Math.abs(Number(text)) <= 360 ? "" : "Not used. Give degrees from −360 to 360.");
const faultOfLaps = (/** @type {string} */ text) => (/^(\d\d?|100)?$/.test(text) ? "" : "Not used. Give a whole number from 0 to 100.");

/** @param {import("../work/store.js").Store} store @param {import("../map/editor.js").Editor} editor */
export function mountInspector(store, editor) {
  const box = element("inspector", HTMLElement);
  const kind = element("figure-kind", HTMLSelectElement);
  const cornerNumber = element("figure-corner", HTMLInputElement);
  /** The corner whose position is shown. @returns {Corner} */
  const corner = () => store.corner ?? [0, 0];
  /** @param {Figure} figure @returns {Corner[]} */
  const cornersOf = ({ rings }) => rings.flatMap((ring, number) => ring.map((_, index) => /** @type {Corner} */ ([number, index])));

  /** @param {string} key @param {(text: string) => string} faultOf @returns {Binding} */
  const property = (key, faultOf) => ({
    applies: ({ kind }) => (kind === "work" || kind === "zone") && store.plane.units !== "cells",
    text: (figure) => figure.properties[key] ?? "",
    faultOf,
    edited: (figure, text) => {
      const others = Object.entries(figure.properties).filter(([other]) => other !== key);
      return { ...figure, properties: Object.fromEntries(text ? [...others, [key, String(Number(text))]] : others) };
    },
  });
  /** A number with a fault counts as none, so that its first digits are not planned with.
   * @typedef {{applies(figure: Figure): boolean, text(figure: Figure): string, faultOf?(text: string): string,
   *   edited(figure: Figure, text: string): Figure | null}} Binding */
  /** @type {Record<string, Binding>} */
  const bindings = {
    name: { applies: () => true, text: (figure) => figure.name, edited: (figure, name) => ({ ...figure, name }) },
    position: {
      applies: () => true,
      text: (figure) => positionText(figure.rings[corner()[0]][corner()[1]], store.plane.units),
      edited: (figure, text) => {
        const position = parsePosition(text, store.plane.units);
        if (!position || !hasWay(figure) || corner()[1] > 0) return position && spliced(figure, corner(), 1, position);
        const [[x, y], ...way] = figure.rings[0];
        return { ...figure, rings: [[position, ...way.map((at) => /** @type {Point} */ ([at[0] + position[0] - x, at[1] + position[1] - y]))]] };
      },
    },
    heading: {
      applies: (figure) => isMarker(figure.kind) && !hasWay(figure) && store.plane.units !== "cells",
      text: (figure) => String(figure.heading ?? ""),
      faultOf: faultOfAngle,
      edited: (figure, text) => ({ ...figure, heading: text ? Number(text) : null }),
    },
    angle: property("angle", faultOfAngle),
    laps: property("edge_laps", faultOfLaps),
  };
  const inputOf = (/** @type {string} */ name) => element(`figure-${name}`, HTMLInputElement);
  /** @param {HTMLElement} control @param {boolean} isShown */
  const reveal = (control, isShown) => control.closest(".field")?.toggleAttribute("hidden", !isShown);

  /** @param {string} name @param {string} fault */
  const showFault = (name, fault) => {
    inputOf(name).ariaInvalid = String(fault !== "");
    element(`figure-${name}-fault`, HTMLElement).textContent = fault;
  };

  for (const [name, { edited, faultOf }] of Object.entries(bindings)) {
    const input = inputOf(name);
    // Half a position is another place, so it counts only once it is entered.
    input.addEventListener(name === "position" ? "change" : "input", () => {
      const text = faultOf ? withPoints(input.value).trim() : input.value;
      const fault = faultOf?.(text) ?? "";
      const figure = store.figure && edited(store.figure, fault ? "" : text);
      if (figure) store.changeFigure(figure, `figure ${name}`);
      showFault(name, figure ? fault : "Give two numbers with a comma between them.");
    });
  }
  kind.addEventListener("change", () => {
    const [{ figure, plane }, chosen] = [store, kind.value];
    const properties = Object.fromEntries(Object.entries(figure?.properties ?? {}).filter(([key]) => !ROLE_KEYS.test(key)));
    const changed = kindsOn(plane.units).find((other) => other === chosen);
    if (figure && changed) store.changeFigure({ ...figure, kind: changed, properties });
  });
  cornerNumber.addEventListener("input", () => {
    const chosen = store.figure && cornersOf(store.figure)[cornerNumber.valueAsNumber - 1];
    if (chosen) store.select(store.selected, chosen);
  });
  element("add-corner", HTMLElement).onclick = () => {
    const [{ figure, plane }, [ring, index]] = [store, corner()];
    if (!figure) return;
    const points = plane.outline(figure)[ring];
    // No side follows the end of a line.
    const from = isArea(figure.kind) ? index : Math.min(index, points.length - 2);
    store.changeFigure(spliced(figure, [ring, from + 1], 0, plane.rounded(midway(points[from], points[(from + 1) % points.length]))));
    store.select(store.selected, [ring, from + 1]);
  };
  element("draw-way", HTMLElement).onclick = () => {
    editor.drawWay();
    element("map", HTMLElement).focus({ preventScroll: true });
  };
  element("delete-figure", HTMLElement).onclick = () => editor.deleteFigure();

  /** @type {number | null} */
  let shown = null;
  store.listen(() => {
    const { figure, plane, selected, work } = store;
    const isNew = selected !== shown;
    [box.hidden, shown] = [!figure, selected];
    if (!figure) return;
    if (isNew) {
      showTabOf(box);
      kind.replaceChildren(...kindsOn(plane.units).filter(isArea).map((area) => new Option(KINDS[area].label, area)));
    }
    for (const [name, { applies, text, faultOf }] of Object.entries(bindings)) {
      const input = inputOf(name);
      reveal(input, applies(figure) && !(name === "angle" && work?.settings.pattern === "rings"));
      if (!isNew && input === document.activeElement && (store.isTyping || name !== "position")) continue;
      fill(input, text(figure));
      showFault(name, faultOf?.(input.value) ?? "");
    }
    const corners = cornersOf(figure);
    fill(kind, figure.kind);
    fill(cornerNumber, String(corners.findIndex((other) => String(other) === String(corner())) + 1));
    cornerNumber.max = String(corners.length);
    reveal(kind, isArea(figure.kind));
    reveal(cornerNumber, corners.length > 1);
    element("inspector-title", HTMLElement).textContent = KINDS[figure.kind].label;
    element("figure-axes", HTMLElement).textContent = AXES[plane.units];
    element("add-corner", HTMLElement).hidden = !grows(figure, plane.units);
    // Only the ground's own dock has a station, and any other map has that in its file.
    element("draw-way", HTMLElement).hidden = plane.units !== "degrees" || figure !== ofKind(work?.figures ?? [], "dock")[0];
    element("dock-note", HTMLElement).hidden = figure.kind !== "dock" || ofKind(work?.figures ?? [], "start").length === 0;
  });
}
