// Starts the planner page, and joins its parts.

import { call, faultOf, token } from "./api.js";
import { MapCanvas } from "./map/canvas.js";
import { mountToolbar } from "./map/toolbar.js";
import { Opening } from "./opening.js";
import { mountBackground, tilesAt } from "./panels/background.js";
import { mountExports } from "./panels/exports.js";
import { sentence } from "./panels/form.js";
import { mountGround } from "./panels/ground.js";
import { mountInspector } from "./panels/inspector.js";
import { mountMachine } from "./panels/machine.js";
import { mountResults } from "./panels/results.js";
import { mountSettings } from "./panels/settings.js";
import { mountTabs } from "./panels/tabs.js";
import { Planning } from "./planning.js";
import { element, make } from "./viewer/dom.js";
import { Store } from "./work/store.js";

/** @param {Offer} offer */
function start(offer) {
  const store = new Store(token);
  if (offer.tiles && !store.isRestored) store.setTiles(tilesAt(offer.tiles));
  const canvas = new MapCanvas(store, offer.settings);
  const planning = new Planning(store, offer.settings);
  const opening = new Opening(store, offer);
  mountTabs();
  mountHeader(store);
  mountToolbar(store, canvas.editor);
  mountGround(store, canvas.editor, opening);
  mountInspector(store, canvas.editor);
  mountBackground(store);
  mountMachine(store, offer);
  mountExports(planning);
  const goToSetting = mountSettings(store, planning, offer.settings);
  mountResults(store, planning, ({ setting }) => goToSetting(setting ?? "") || canvas.panToCallout());
  canvas.follow(planning);
  if (!store.work && offer.map) opening.open(offer.map);
  else if (!store.work) opening.welcome();
}

/** @param {Store} store */
function mountHeader(store) {
  const [undo, redo] = [element("undo", HTMLButtonElement), element("redo", HTMLButtonElement)];
  undo.onclick = () => store.undo();
  redo.onclick = () => store.redo();
  addEventListener("beforeunload", (event) => store.work && !store.isKept && event.preventDefault());
  store.listen(() => {
    const name = store.work ? (store.work.source?.name ?? "New ground") : "";
    [undo.disabled, redo.disabled] = [store.past.length === 0, store.future.length === 0];
    element("map-name", HTMLElement).textContent = name;
    element("not-kept", HTMLElement).hidden = store.isKept;
    document.title = name ? `${name} · gridwalk` : "gridwalk";
  });
}

// A new token in the address is another server's page.
addEventListener("hashchange", () => location.reload());
call("GET", "planner").then(start, (caught) =>
  document.body.replaceChildren(make("p", { className: "refused" }, ...sentence(faultOf(caught).message))));
