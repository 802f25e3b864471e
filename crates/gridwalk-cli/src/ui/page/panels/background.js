// The choice of a background map. Nothing is fetched until one is chosen.

import { element } from "../viewer/dom.js";
import { fill } from "./form.js";

/** @type {Record<string, Tiles>} */
const OFFERED = {
  "OpenStreetMap": {
    address: "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
    credit: "© OpenStreetMap contributors",
    deepest: 19,
  },
  "Esri World Imagery": {
    address: "https://server.arcgisonline.com/ArcGIS/rest/services/World_Imagery/MapServer/tile/{z}/{y}/{x}?blankTile=false",
    credit: "Powered by Esri · Source: Esri, Maxar, Earthstar Geographics, and the GIS User Community",
    deepest: 19,
  },
};
const OWN = "own";
/** A project may come from anyone, so an address in it is called only once the user has agreed. */
const trusted = new Set(Object.values(OFFERED).map(({ address }) => address));

/** Null for what is no XYZ address. With no credit given, the server's name stands for it.
 * @param {string} address @param {string} credit @returns {Tiles | null} */
function tilesAt(address, credit = "") {
  const host = address.match(/^https?:\/\/(?:[^/@]*@)?([^/?]+)/)?.[1];
  if (!host || !["{z}", "{x}", "{y}"].every((field) => address.includes(field))) return null;
  return Object.values(OFFERED).find((tiles) => tiles.address === address) ?? { address, credit: credit || `Tiles from ${host}` };
}

/** An address that the user has given, as the work keeps it. @param {string | null} address */
export function trustTiles(address, credit = "") {
  const tiles = tilesAt(address ?? "", credit);
  if (tiles) trusted.add(tiles.address);
  return tiles && { address: tiles.address, credit: tiles.credit };
}

/** @param {Work} work */
export const shownTiles = ({ background }) =>
  (background && trusted.has(background.address) ? tilesAt(background.address, background.credit) : null);

/** @param {import("../work/store.js").Store} store */
export function mountBackground(store) {
  const choice = element("tiles", HTMLSelectElement);
  const [address, credit] = [element("tiles-address", HTMLInputElement), element("tiles-credit", HTMLInputElement)];
  choice.append(new Option("None", ""), ...Object.keys(OFFERED).map((name) => new Option(name)), new Option("Another address", OWN));
  /** @type {Work["background"] | undefined} */
  let shown;
  element("background", HTMLElement).addEventListener("change", () => {
    const isOwn = choice.value === OWN;
    shown = trustTiles(isOwn ? address.value.trim() : (OFFERED[choice.value]?.address ?? null), credit.value.trim());
    const isBad = isOwn && !shown && address.value !== "";
    address.ariaInvalid = String(isBad);
    element("tiles-fault", HTMLElement).textContent = isBad ? "Give an http or https address with {z}, {x} and {y} in it." : "";
    store.change({ background: shown });
  });
  element("tiles-trust", HTMLElement).onclick = () => {
    trustTiles(store.work?.background?.address ?? null);
    store.tell();
  };
  store.listen(() => {
    const { work } = store;
    const tiles = work?.background ?? null;
    if (tiles !== shown) {
      choice.value = Object.keys(OFFERED).find((name) => OFFERED[name].address === tiles?.address) ?? (tiles ? OWN : "");
      fill(address, choice.value === OWN ? (tiles?.address ?? "") : "");
      fill(credit, choice.value === OWN ? (tiles?.credit ?? "") : "");
    }
    shown = tiles;
    element("background", HTMLElement).hidden = work?.units !== "degrees";
    element("own-tiles", HTMLElement).hidden = choice.value !== OWN;
    element("tiles-trust", HTMLElement).hidden = !work || !tiles || shownTiles(work) !== null;
  });
}
