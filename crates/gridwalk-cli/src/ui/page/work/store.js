// Holds the work, its undo history, the tool in hand and what is selected.

import { MapPlane } from "../map/plane.js";
import { drawnRooms } from "./areas.js";
import { newFigure, withReplaced } from "./figures.js";

const UNDO_STEPS = 200;

export class Store {
  /** @type {Work | null} */
  work = null;
  plane = new MapPlane("metres", [0, 0]);
  /** What a tap on the map draws, or `order` where it chooses areas. It is no step for undo.
   * @type {FigureKind | "order" | null} */
  tool = null;
  /** The index of the selected figure. @type {number | null} */
  selected = null;
  /** @type {Corner | null} */
  corner = null;
  /** Whether the last change was typed, so that more may follow at once. */
  isTyping = false;
  /** @type {Work[]} */
  past = [];
  /** @type {Work[]} */
  future = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {string | null} */
  #typedIn = null;

  get figure() {
    return this.selected === null ? null : (this.work?.figures[this.selected] ?? null);
  }

  /** The rooms that are drawn on the map. */
  get rooms() {
    return this.work ? drawnRooms(this.work, this.tool === "order") : [];
  }

  /** The figure that is being drawn. The work has it only from its first corner on. */
  get sketch() {
    return this.work?.sketch ?? (this.tool && this.tool !== "order" ? newFigure(this.tool, [[]]) : null);
  }

  /** Calls it now, and after every change. @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** One step for undo. Changes that are typed in the same field, one after the other, are one step.
   * @param {Work} work @param {string | null} field */
  replace(work, field = null) {
    if (this.work && (field === null || field !== this.#typedIn)) this.past = [...this.past.slice(1 - UNDO_STEPS), this.work];
    [this.future, this.#typedIn] = [[], field];
    this.#show(work);
  }

  /** @param {Partial<Work>} changes @param {string | null} field */
  change(changes, field = null) {
    if (this.work) this.replace({ ...this.work, ...changes }, field);
  }

  /** Ends the drawing. All the corners of a finished figure are one step. @param {Partial<Work>} changes */
  finish(changes) {
    const id = this.work?.sketch?.id;
    this.tool = null;
    this.change({ ...changes, sketch: null });
    if (id) this.past = this.past.filter(({ sketch }) => sketch?.id !== id);
  }

  /** Undo brings back an outline that is given up. @param {Store["tool"]} tool */
  takeTool(tool) {
    if (this.work?.sketch && this.work.sketch.kind !== tool) this.change({ sketch: null });
    this.tool = tool;
    this.select(null);
  }

  /** Puts it in place of the selected one. @param {Figure} figure @param {string | null} field */
  changeFigure(figure, field = null) {
    if (!this.work || this.selected === null) return;
    this.change({ figures: withReplaced(this.work.figures, this.selected, figure) }, field);
  }

  /** @param {number | null} index @param {Corner | null} corner */
  select(index, corner = null) {
    [this.selected, this.corner, this.#typedIn] = [index, corner, null];
    this.tell();
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  tell() {
    for (const listener of this.#listeners) listener();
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
    const isOtherMap = work.shown !== this.work?.shown;
    if (isOtherMap) [this.plane, this.tool] = [new MapPlane(work.units, work.origin), null];
    if (isOtherMap || work.figures.length !== this.work?.figures.length) [this.selected, this.corner] = [null, null];
    [this.work, this.isTyping, this.tool] = [work, this.#typedIn !== null, work.sketch?.kind ?? this.tool];
    this.tell();
  }
}
