// Holds the work, its undo history and what is selected, and keeps the work over a reload.

import { MapPlane } from "../map/plane.js";
import { withReplaced } from "./figures.js";

const UNDO_STEPS = 200;
const STORAGE_KEY = "gridwalk";

export class Store {
  /** @type {Work | null} */
  work = null;
  /** @type {Tiles | null} */
  tiles = null;
  plane = new MapPlane("metres", [0, 0]);
  /** The index of the selected figure. @type {number | null} */
  selected = null;
  /** @type {Corner | null} */
  corner = null;
  /** Whether the last change was typed, so that more may follow at once. */
  isTyping = false;
  /** Whether a reload would restore the work. */
  isKept = true;
  /** @type {Work[]} */
  past = [];
  /** @type {Work[]} */
  future = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {string | null} */
  #typedIn = null;
  #token;

  /** Work is restored only for the server that it was done with, which holds its files.
   * @param {string} token */
  constructor(token) {
    this.#token = token;
    try {
      const kept = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}");
      this.isRestored = kept.token === token;
      if (this.isRestored) this.tiles = kept.tiles;
      if (this.isRestored && kept.work) this.#show(kept.work);
    } catch {
      this.isKept = false;
    }
  }

  get figure() {
    return this.selected === null ? null : (this.work?.figures[this.selected] ?? null);
  }

  /** Calls it now, and after every change. @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** One step for undo. Changes that are typed in the same field, one after the other, are one step.
   * @param {Work} work @param {string | null} field */
  replace(work, field = null) {
    if (this.work?.sketch && !work.sketch) this.#forgetSketch(work);
    else if (this.work && (field === null || field !== this.#typedIn)) this.past = [...this.past.slice(1 - UNDO_STEPS), this.work];
    [this.future, this.#typedIn] = [[], field];
    this.#show(work);
  }

  /** @param {Partial<Work>} changes @param {string | null} field */
  change(changes, field = null) {
    if (this.work) this.replace({ ...this.work, ...changes }, field);
  }

  /** Puts it in place of the selected one. @param {Figure} figure @param {string | null} field */
  changeFigure(figure, field = null) {
    if (!this.work || this.selected === null) return;
    this.change({ figures: withReplaced(this.work.figures, this.selected, figure) }, field);
  }

  /** @param {number | null} index @param {Corner | null} corner */
  select(index, corner = null) {
    [this.selected, this.corner, this.#typedIn] = [index, corner, null];
    this.#tell();
  }

  /** @param {Tiles | null} tiles */
  setTiles(tiles) {
    this.tiles = tiles;
    this.#keep();
    this.#tell();
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  /** A figure that is finished is one step, and one that is given up is none. @param {Work} next */
  #forgetSketch(next) {
    this.past = this.past.filter(({ sketch }) => !sketch);
    const before = this.past.at(-1);
    if (before?.figures === next.figures && before.settings === next.settings) this.past.pop();
  }

  /** @param {Work[]} from @param {Work[]} to */
  #step(from, to) {
    const work = from.pop();
    if (!work || !this.work) return;
    to.push(this.work);
    [this.corner, this.#typedIn] = [null, null];
    this.#show(work);
  }

  /** @param {Work} work */
  #show(work) {
    const isOtherMap = work.origin !== this.work?.origin;
    if (isOtherMap) this.plane = new MapPlane(work.units, work.origin);
    if (isOtherMap || work.figures.length !== this.work?.figures.length) [this.selected, this.corner] = [null, null];
    [this.work, this.isTyping] = [work, this.#typedIn !== null];
    this.#keep();
    this.#tell();
  }

  #keep() {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ token: this.#token, work: this.work, tiles: this.tiles }));
      this.isKept = true;
    } catch {
      // The storage is full, or switched off.
      this.isKept = false;
    }
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}
