// How the search is going, and the plan's figures beside those of the plan before.

import { objectiveOf } from "../planning.js";
import { element, make } from "../viewer/dom.js";
import { areaText, durationText, lengthText, numberText } from "../work/sizes.js";
import { showTabOf } from "./tabs.js";
import { labelOf, sentence } from "./words.js";

/** @typedef {[label: string, value: (summary: Summary) => number | undefined, text: (value: number) => string][]} Columns */

/** @type {Columns} */
const ON_SITES = [
  ["Time", objectiveOf, durationText],
  ["Distance", (summary) => summary.length_m, lengthText],
  ["Swept", (summary) => summary.swept_m2, areaText],
  ["Missed", (summary) => summary.missed_m2, areaText],
  ["Out of reach", (summary) => summary.unreachable_m2, areaText],
];
/** @type {Columns} */
const ON_CELLS = [
  ["Cost", objectiveOf, (cost) => numberText(cost, 1)],
  ["Turns", (summary) => summary.turns, numberText],
  ["Covered", (summary) => summary.covered, numberText],
  ["Missed", (summary) => summary.missed, numberText],
  ["Out of reach", (summary) => summary.unreachable, numberText],
];
const STATUS = {
  idle: "Draw a work area, and its route appears.",
  planning: "Planning…",
  improving: "A fast plan. Looking for a better one…",
  stopping: "Stopping at the next checked plan…",
  done: "Planned and checked.",
  stopped: "Stopped.",
  failed: "No plan.",
};

/** @param {import("../work/store.js").Store} store @param {import("../planning.js").Planning} planning
 * @param {import("./settings.js").SettingFields} fields @param {() => void} goToPlace */
export function mountResults(store, planning, fields, goToPlace) {
  const byId = (/** @type {string} */ id) => element(id, HTMLElement);
  byId("stop").onclick = () => planning.stop();
  byId("again").onclick = () => planning.plan();
  byId("go-to-fault").onclick = () => fields.goTo(planning.fault?.setting ?? "") || goToPlace();
  byId("go-to-warnings").onclick = () => {
    showTabOf(byId("warnings"));
    byId("warnings").scrollIntoView({ block: "nearest" });
  };
  /** @type {unknown[]} */
  let shown = [];
  planning.listen(() => {
    const { phase, result, previous, fault } = planning;
    const isSearching = ["planning", "improving", "stopping"].includes(phase);
    element("progress", HTMLProgressElement).value = isSearching ? planning.progress : 0;
    const now = [phase, result, previous, fault];
    if (now.every((part, index) => part === shown[index])) return;
    if (fault !== shown[3]) fields.showFault(fault);
    shown = now;

    const warnings = result?.warnings ?? [];
    const label = fault?.setting && fault.setting !== "map" ? labelOf(fault.setting) : "";
    const lead = label && !fault?.message.startsWith(`the ${label.toLowerCase()}`) ? `${label}: ` : "";
    byId("results").dataset.phase = phase;
    byId("status").classList.toggle("fault", fault !== null);
    byId("status").replaceChildren(...sentence(fault ? lead + fault.message : STATUS[phase]));
    Object.assign(byId("stop"), { hidden: !isSearching, textContent: phase === "stopping" ? "Give up" : "Stop" });
    byId("again").hidden = phase !== "stopped";
    byId("go-to-fault").hidden = !label;
    byId("go-to-warnings").hidden = warnings.length === 0 || isSearching;
    byId("go-to-warnings").textContent = `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`;
    byId("warnings").replaceChildren(...warnings.map((text) => make("li", {}, ...sentence(text))));
    byId("summary").replaceChildren(...(result?.summary ?? ["There is no plan yet."]).map((line) => make("li", {}, line)));
    byId("layers-title").hidden = !result;
    byId("totals").replaceChildren(...(store.plane.units === "cells" ? ON_CELLS : ON_SITES).map(([label, value, text]) =>
      make("div", {},
        make("dt", {}, label),
        make("dd", {}, result ? text(value(result.figures) ?? 0) : "–"),
        make("dd", { className: "before" }, previous ? `was ${text(value(previous) ?? 0)}` : ""))));
  });
}
