// Starts the planner page, and joins its parts.

import { call, faultOf, save } from "./api.js";
import { dateText } from "./dialogs/welcome.js";
import { Keeping } from "./keeping.js";
import { Machines } from "./machines.js";
import { MapCanvas } from "./map/canvas.js";
import { mountToolbar } from "./map/toolbar.js";
import { Opening } from "./opening.js";
import { mountBackground, trustTiles } from "./panels/background.js";
import { mountDrive } from "./panels/drive.js";
import { mountExports } from "./panels/exports.js";
import { mountGround } from "./panels/ground.js";
import { mountInspector } from "./panels/inspector.js";
import { mountMachine } from "./panels/machine.js";
import { notify } from "./panels/notice.js";
import { mountOrder } from "./panels/order.js";
import { mountResults } from "./panels/results.js";
import { SettingFields } from "./panels/settings.js";
import { mountTabs } from "./panels/tabs.js";
import { sentence, settingNames } from "./panels/words.js";
import { Planning } from "./planning.js";
import { Reporting } from "./reporting.js";
import { button, element, make } from "./viewer/dom.js";
import { fileName, stemOf } from "./work/files.js";
import { projectOf } from "./work/project.js";
import { Store } from "./work/store.js";

/** @param {[Offer, Kept]} answers */
function start([offer, kept]) {
  const table = offer.settings;
  for (const { name } of table) settingNames.add(name);
  const store = new Store();
  const keeping = new Keeping(store, table);
  const machines = new Machines(store, offer, kept.machines);
  const canvas = new MapCanvas(store);
  const planning = new Planning(store, table);
  const reporting = new Reporting(store, table);
  const opening = new Opening(store, offer, keeping, machines, reporting);
  const fields = new SettingFields(store, machines, table);
  mountTabs();
  mountHeader(store, keeping, table);
  mountToolbar(store, canvas.editor);
  mountGround(store, canvas.editor, opening);
  mountInspector(store, canvas.editor);
  mountBackground(store);
  mountMachine(store, machines, table);
  mountOrder(store);
  mountExports(store, planning, table, (fault) => fields.showFault(fault ?? planning.fault));
  mountResults(store, planning, fields, () => canvas.panToCallout());
  mountDrive(store, reporting, table);
  canvas.follow(planning, reporting);
  opening.try(() => openFirst(opening, offer, kept));
}

/** What this tab had before a reload, or else the map on the command line, with an offer of the last work.
 * @param {Opening} opening @param {Offer} offer @param {Kept} kept */
async function openFirst(opening, { map }, kept) {
  const { id, project, tiles, isGiven } = Keeping.inTab();
  if (tiles) trustTiles(tiles);
  if (project) return opening.openProject(project, { id, isGiven });
  if (id) return opening.openKept(id);
  if (!map) return;
  await opening.openGiven();
  const last = kept.work.find(({ name }) => name === stemOf(map)) ?? kept.work.at(0);
  if (!last) return;
  notify(`Your last work: ${last.name}, ${dateText(last.time)}`,
    button("Go on with it", () => opening.try(() => opening.openKept(last.id)), { className: "primary" }));
}

/** @param {Store} store @param {Keeping} keeping @param {Setting[]} table */
function mountHeader(store, keeping, table) {
  const [undo, redo] = [element("undo", HTMLButtonElement), element("redo", HTMLButtonElement)];
  const name = element("map-name", HTMLInputElement);
  undo.onclick = () => store.undo();
  redo.onclick = () => store.redo();
  name.onchange = () => store.change({ name: name.value.trim() || store.work?.name });
  // It needs no server, so the work can be saved even after that has ended.
  element("save", HTMLElement).onclick = element("save-project", HTMLElement).onclick = () => store.work
    && save(fileName(store.work.name, "gridwalk"), new Blob([JSON.stringify(projectOf(store.work, table)), "\n"]));
  store.listen(() => {
    const { work } = store;
    [undo.disabled, redo.disabled] = [store.past.length === 0, store.future.length === 0];
    if (name !== document.activeElement) name.value = work?.name ?? "";
    const fault = keeping.fault && `Save your work, as it is not being kept: ${keeping.fault.message}.`;
    element("not-kept", HTMLElement).replaceChildren(...sentence(fault ?? ""));
    document.title = work ? `${work.name} · gridwalk` : "gridwalk";
  });
}

// A new token in the address is another server's page.
addEventListener("hashchange", () => location.reload());
/** @type {Promise<[Offer, Kept]>} */
const answers = Promise.all([call("GET", "planner"), call("GET", "kept")]);
answers.then(start, (caught) =>
  document.body.replaceChildren(make("p", { className: "refused" }, ...sentence(faultOf(caught).message))));
