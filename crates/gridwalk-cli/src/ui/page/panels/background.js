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
    address: "https://server.arcgisonline.com/ArcGIS/rest/services/World_Imagery/MapServer/tile/{z}/{y}/{x}",
    credit: "Source: Esri, Maxar, Earthstar Geographics, and the GIS User Community",
    deepest: 19,
  },
};
const OWN = "own";

/** Null for what is no XYZ address. With no credit given, the server's name stands for it.
 * @param {string} address @param {string} credit @returns {Tiles | null} */
export function tilesAt(address, credit = "") {
  const host = address.match(/^https?:\/\/(?:[^/@]*@)?([^/?]+)/)?.[1];
  if (!host || !["{z}", "{x}", "{y}"].every((field) => address.includes(field))) return null;
  return Object.values(OFFERED).find((tiles) => tiles.address === address) ?? { address, credit: credit || `Tiles from ${host}` };
}

/** @param {import("../work/store.js").Store} store */
export function mountBackground(store) {
  const choice = element("tiles", HTMLSelectElement);
  const [address, credit] = [element("tiles-address", HTMLInputElement), element("tiles-credit", HTMLInputElement)];
  choice.append(new Option("None", ""), ...Object.keys(OFFERED).map((name) => new Option(name)), new Option("Another address", OWN));
  const { tiles } = store;
  choice.value = Object.keys(OFFERED).find((name) => OFFERED[name].address === tiles?.address) ?? (tiles ? OWN : "");
  if (tiles && choice.value === OWN) {
    fill(address, tiles.address);
    fill(credit, tiles.credit);
  }
  element("background", HTMLElement).addEventListener("change", () => {
    const chosen = choice.value === OWN ? tilesAt(address.value.trim(), credit.value.trim()) : (OFFERED[choice.value] ?? null);
    const isBad = choice.value === OWN && !chosen && address.value !== "";
    address.ariaInvalid = String(isBad);
    element("tiles-fault", HTMLElement).textContent = isBad ? "Give an http or https address with {z}, {x} and {y} in it." : "";
    store.setTiles(chosen);
  });
  store.listen(() => {
    element("background", HTMLElement).hidden = store.work?.units !== "degrees";
    element("own-tiles", HTMLElement).hidden = choice.value !== OWN;
  });
}
