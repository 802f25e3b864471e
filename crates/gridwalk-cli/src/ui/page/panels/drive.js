// The report on logged drives: its figures under the map, and its lines and downloads on the Plan tab.

import { attach, chooseFiles, faultOf } from "../api.js";
import { button, element, make } from "../viewer/dom.js";
import { dataSets } from "../work/files.js";
import { plannedPart } from "../work/project.js";
import { areaText, lengthText } from "../work/sizes.js";
import { sentence } from "./words.js";

/** @type {[label: string, key: string, text: (value: number) => string][]} */
const COLUMNS = [
  ["Swept", "swept_m2", areaText],
  ["Distance", "length_m", lengthText],
  ["Missed", "missed_m2", areaText],
  ["Swept twice", "twice_m2", areaText],
];
const DOWNLOADS = { html: "The page that plays it", png: "A picture", geojson: "The missed ground", json: "The figures" };

/** @param {import("../work/store.js").Store} store @param {import("../reporting.js").Reporting} reporting @param {Setting[]} table */
export function mountDrive(store, reporting, table) {
  const byId = (/** @type {string} */ id) => element(id, HTMLElement);
  const note = (/** @type {string[]} */ texts) => byId("drive-notes").replaceChildren(...texts.map((text) => make("li", {}, ...sentence(text))));
  const noteFault = (/** @type {unknown} */ caught) => note([faultOf(caught).message]);
  byId("open-drive").onclick = () => chooseFiles((files) => attach(files).then((attached) => reporting.show(dataSets(attached)), noteFault));
  byId("close-drive").onclick = () => reporting.show([]);
  byId("drive-formats").append(...Object.entries(DOWNLOADS).map(([format, label]) =>
    button(label, () => reporting.download(format).catch(noteFault))));
  store.listen(() => {
    byId("drive").hidden = !store.work || store.work.units === "cells" || !plannedPart(store.work, table);
  });
  reporting.listen(() => {
    const { tracks, report, fault, isOutdated } = reporting;
    const isShown = tracks.length > 0;
    [byId("drive-results").hidden, byId("results").hidden, byId("planned").hidden] = [!isShown, isShown, isShown];
    [byId("drive-help").hidden, byId("drive-downloads").hidden] = [isShown, !report];
    byId("drive-results").dataset.phase = isOutdated ? "planning" : "done";
    byId("drive-totals").replaceChildren(...COLUMNS.map(([label, key, text]) =>
      make("div", {}, make("dt", {}, label), make("dd", {}, report ? text(report.figures[key] ?? 0) : "–"), make("dd", { className: "before" }))));
    const names = tracks.map(({ name }) => name).join(", ");
    byId("drive-status").classList.toggle("fault", fault !== null);
    byId("drive-status").replaceChildren(...(fault ? sentence(fault.message) : [isOutdated ? "Measuring…" : `As driven in ${names}.`]));
    byId("drive-summary").replaceChildren(...(report?.summary ?? []).map((line) => make("li", {}, line)));
    note(report?.warnings ?? []);
  });
}
