// Downloads of the plan, and the command that gives it.

import { download, faultOf } from "../api.js";
import { button, copyTextOf, element, make } from "../viewer/dom.js";
import { capitalised, sentence } from "./form.js";

/** @param {import("../planning.js").Planning} planning */
export function mountExports(planning) {
  const byId = (/** @type {string} */ id) => element(id, HTMLElement);
  byId("copy-command").onclick = () => copyTextOf(byId("command"));
  /** @param {string} route @param {HTMLElement} after The outcome is shown there. */
  const fetchFile = async (route, after) => {
    const notes = byId("download-notes");
    const said = await download(route).then(({ warnings }) => warnings, (caught) => [faultOf(caught).message]);
    notes.replaceChildren(...said.map((text) => make("li", {}, ...sentence(text))));
    after.after(notes);
  };
  /** @type {Result | null | undefined} */
  let shown;
  planning.listen(() => {
    // While a change is being planned, the plan on the map is not the work's.
    const result = planning.phase === "planning" ? null : planning.result;
    if (result === shown) return;
    shown = result;
    byId("export-body").hidden = !result;
    byId("no-export").hidden = Boolean(result);
    if (!result) return;
    const notes = byId("download-notes");
    notes.replaceChildren();
    const formats = result.formats.map(({ name, description }) => {
      const row = make("button", { type: "button" }, make("b", {}, name), make("span", {}, capitalised(description)));
      row.onclick = () => fetchFile(`jobs/${result.id}/exports/${name}`, row);
      return row;
    });
    byId("formats").replaceChildren(...formats, notes);
    // A flag stays whole on its line.
    byId("command").replaceChildren(...result.command.split(/( )(?=-[-o])/).map((part) => make("span", {}, part)));
    byId("inputs").replaceChildren(...result.inputs.map((name) =>
      button(`Download ${name}`, () => fetchFile(`jobs/${result.id}/inputs/${name}`, byId("inputs")))));
    byId("inputs-note").hidden = result.inputs.length === 0;
    byId("cut-short").hidden = result.repeatable;
  });
}
