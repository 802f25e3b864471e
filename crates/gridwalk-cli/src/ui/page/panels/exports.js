// Downloads of the plan and the ground, and the command that gives the plan.

import { call, download, faultOf, save } from "../api.js";
import { copyTextOf, element, make } from "../viewer/dom.js";
import { fileName } from "../work/files.js";
import { groundFile } from "../work/geojson.js";
import { placed, stored } from "../work/values.js";
import { capitalised, labelOf, sentence } from "./words.js";

/** @param {import("../work/store.js").Store} store @param {import("../planning.js").Planning} planning
 * @param {Setting[]} table @param {(fault: Fault | null) => void} showFault */
export function mountExports(store, planning, table, showFault) {
  const byId = (/** @type {string} */ id) => element(id, HTMLElement);
  const notes = byId("download-notes");
  byId("copy-command").onclick = () => copyTextOf(byId("command"));
  byId("save-ground").onclick = () =>
    save("ground.geojson", new Blob([JSON.stringify(groundFile(store.work?.figures ?? [])), "\n"], { type: "application/geo+json" }));
  const options = () => stored(table, placed(table, store.work?.settings ?? {}, "export"));

  /** @param {Result} result @param {{name: string, description: string}} format */
  const rowOf = ({ id }, { name, description }) => {
    const row = make("button", { type: "button" }, make("b", {}, name), make("span", {}, capitalised(description)));
    row.onclick = async () => {
      const said = await download(`jobs/${id}/exports/${name}`, options()).catch((caught) => [faultOf(caught).message]);
      notes.replaceChildren(...said.map((text) => make("li", {}, ...sentence(text))));
      row.after(notes);
    };
    return row;
  };

  let shown = "";
  const update = async () => {
    const [{ work }, result] = [store, planning.isOutdated ? null : planning.result];
    byId("save-ground").hidden = work?.units !== "degrees";
    const now = JSON.stringify([result?.id, options()]);
    if (now === shown) return;
    shown = now;
    if (!result || !work) return void ([byId("export-body").hidden, byId("no-export").hidden] = [true, false]);
    /** @type {{formats: {name: string, description: string}[]} | Fault} */
    const answer = await call("POST", `jobs/${result.id}/exports`, options()).catch(faultOf);
    if (now !== shown) return;
    const fault = "formats" in answer ? null : answer;
    showFault(fault);
    [byId("export-body").hidden, byId("no-export").hidden, byId("command-part").hidden] = [false, true, fault !== null];
    const lead = fault?.setting ? `${labelOf(fault.setting)}: ` : "";
    notes.replaceChildren(...(fault ? [make("li", {}, ...sentence(lead + fault.message))] : []));
    byId("formats").replaceChildren(...("formats" in answer ? answer.formats : []).map((format) => rowOf(result, format)), notes);
    const flags = [...(result.isFastOnly ? ["--effort fast"] : []), "-o route.json"];
    // A flag stays whole on its line.
    const parts = [`gridwalk cover ${fileName(work.name, "gridwalk")}`, ...flags].flatMap((part) => [" ", make("span", {}, part)]);
    byId("command").replaceChildren(...parts.slice(1));
    byId("cut-short").hidden = result.repeatable;
  };
  planning.listen(update);
  store.listen(update);
}
