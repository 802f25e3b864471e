// The boxes that hide layers, robots and trips. What is hidden stays so from one scene to the next.

import { make } from "./dom.js";
import { drawerOf, penOn } from "./shapes.js";
import { tripTime } from "./timeline.js";
import { clockText } from "./words.js";

export class Layers {
  /** The name of each layer of the scene. @type {string[]} */
  #names = [];
  /** @type {Set<string>} */
  #hidden = new Set();
  /** @type {{box: HTMLInputElement, keys: number[]}[]} */
  #rows = [];
  #holder;
  #onChange;

  /** @param {HTMLElement} holder @param {() => void} onChange */
  constructor(holder, onChange) {
    this.#holder = holder;
    this.#onChange = onChange;
  }

  /** What has no layer is always shown. @param {number | null} key */
  isShown = (key) => key === null || !this.#hidden.has(this.#names[key]);

  /** @param {Scene | null} scene @param {Scene["items"]} items Those of the scene that are drawn. */
  load(scene, items) {
    this.#rows = [];
    this.#holder.replaceChildren();
    if (!scene) return;
    this.#names = [...scene.keys.map((key) => key.label), ...scene.trips.map((trip) => trip.name)];
    const used = new Set(items.flatMap((item) => item.keys));
    scene.keys.forEach(({ label, sample }, key) => {
      if (used.has(key)) this.#addRow([key], sampleOf(sample, scene.sampleSize), label);
    });
    if (scene.trips.length > 1) this.#addTrips(scene);
    this.#tickBoxes();
  }

  /** @param {Scene} scene */
  #addTrips({ trips, units }) {
    /** @param {Trip[]} some @param {string} name */
    const add = (some, name) => {
      const swatch = make("span", { className: "swatch" });
      swatch.style.background = some[0].colour;
      const time = clockText(some.reduce((sum, trip) => sum + tripTime(trip), 0), units);
      const keys = some.map((trip) => trip.key);
      return this.#addRow(keys, swatch, name, make("span", { className: "time" }, units === "cells" ? `cost ${time}` : time));
    };
    const robots = new Set(trips.map((trip) => trip.robot));
    for (const robot of robots) {
      const own = trips.filter((trip) => trip.robot === robot);
      if (own.length > 1) add(own, robots.size > 1 ? `robot ${robot}` : "all trips");
      for (const trip of own) add([trip], trip.name).classList.toggle("nested", own.length > 1);
    }
  }

  /** @param {number[]} keys @param {(Node | string)[]} content */
  #addRow(keys, ...content) {
    const box = make("input", { type: "checkbox" });
    box.addEventListener("change", () => {
      for (const key of keys) this.#hidden[box.checked ? "delete" : "add"](this.#names[key]);
      this.#tickBoxes();
      this.#onChange();
    });
    this.#rows.push({ box, keys });
    return this.#holder.appendChild(make("label", {}, box, ...content));
  }

  #tickBoxes() {
    for (const { box, keys } of this.#rows) {
      box.checked = keys.every(this.isShown);
      box.indeterminate = !box.checked && keys.some(this.isShown);
    }
  }
}

/** @param {Shape[]} shapes @param {Point} size */
function sampleOf(shapes, size) {
  const sample = make("canvas");
  sample.style.width = `${size[0]}px`;
  const pen = penOn(sample, size);
  for (const shape of shapes) drawerOf(shape, () => undefined)(pen, { x: 0, y: 0, zoom: 1 });
  return sample;
}
