// Draws, selects, moves, reshapes and deletes figures, by pointer or by key.

import { takesKey } from "../viewer/dom.js";
import { ARROWS } from "../viewer/gestures.js";
import { distance, toPixel, toPoint } from "../viewer/shapes.js";
import { areasOf, chosenOf, idsOf, toggled } from "../work/areas.js";
import { spliced, withAdded, withoutCorner } from "../work/figures.js";
import { cornerCount, fewestCorners, isArea, isMarker } from "../work/kinds.js";
import { figureAt, handleAt, handlesOf } from "./places.js";
import { RADIANS } from "./plane.js";

/** In pixels: how far Shift and an arrow move the selection, and how near the cross has to come to a thing. */
const NUDGE = 4;
const KEY_REACH = 3;
/** In pixels. A finger reaches further, but the corners of a small bed lie that close. */
const CLOSING_REACH = 9;

export class Editor {
  /** The selected figure as a drag has it so far. @type {Figure | null} */
  dragged = null;
  /** @type {Point | null} */
  #hovered = null;
  /** Whether the keys are in use, so that the cross in the map's middle stands for the pointer. */
  isKeyed = false;
  #store;
  #stage;

  /** @param {import("../work/store.js").Store} store @param {import("../viewer/stage.js").Stage} stage */
  constructor(store, stage) {
    this.#store = store;
    this.#stage = stage;
    // On the document, to come before the viewer's keys.
    document.addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
  }

  /** The pixel where the next corner would go. */
  get aim() {
    return this.isKeyed ? this.#stage.middle : this.#hovered;
  }

  get canFinish() {
    const sketch = this.#store.work?.sketch;
    return sketch ? sketch.rings[0].length >= fewestCorners(sketch.kind) : false;
  }

  finish() {
    const sketch = this.#store.work?.sketch;
    if (sketch && this.canFinish) this.add(sketch);
  }

  /** @param {Figure} figure */
  add(figure) {
    const { work } = this.#store;
    if (!work) return;
    const figures = withAdded(work.figures, figure);
    // Nobody draws an area to leave it out, and an AB line takes the place of an angle.
    const joinsOrder = chosenOf({ ...work, figures }).length > 0 && areasOf({ ...work, figures }).some(({ id }) => id === figure.id);
    const settings = figure.kind === "line" ? { ...work.settings, angle: "", along: "" } : work.settings;
    this.#store.finish({ figures, settings, order: joinsOrder ? [...work.order, figure.id] : work.order });
    this.#store.select(figures.findIndex(({ id }) => id === figure.id));
  }

  /** Starts a new way out of the selected dock. */
  drawWay() {
    const { figure } = this.#store;
    if (!figure) return;
    this.#store.change({ sketch: { ...figure, rings: [[figure.rings[0][0]]], heading: null, properties: { ...figure.properties, way: "path" } } });
    this.#store.select(null);
  }

  deleteFigure() {
    const { work, figure } = this.#store;
    if (work && figure) this.#store.change({ figures: work.figures.filter((other) => other !== figure) });
  }

  /** The selected figure less its selected corner, if it can do without. */
  get lessCorner() {
    const { figure, corner } = this.#store;
    return figure && corner && withoutCorner(figure, corner);
  }

  deleteCorner() {
    const less = this.lessCorner;
    if (!less) return;
    this.#store.select(this.#store.selected);
    this.#store.changeFigure(less);
  }

  /** @param {Point | null} pixel */
  hover(pixel) {
    this.#hovered = pixel;
    const wasKeyed = this.isKeyed;
    if (pixel) this.isKeyed = false;
    const isSketching = Boolean(this.#store.sketch);
    if (isSketching || wasKeyed) this.#stage.requestFrame();
    const isOnHandle = pixel && this.#handleAt(pixel, 2 * NUDGE);
    this.#stage.canvas.style.cursor = isSketching ? "crosshair" : isOnHandle ? "move" : "default";
  }

  /** Returns whether the tap has done anything. @param {Point} pixel @param {number} reach */
  tap(pixel, reach) {
    const store = this.#store;
    const { sketch, figure } = store;
    if (sketch) {
      this.#extend(sketch, pixel, Math.min(reach, CLOSING_REACH));
      return true;
    }
    if (store.tool === "order") return this.#choose(pixel);
    const handle = this.#handleAt(pixel, reach);
    if (figure && handle && "corner" in handle) {
      if (handle.role === "side") store.changeFigure(spliced(figure, handle.corner, 0, this.#positionAt(handle.pixel)));
      store.select(store.selected, handle.corner);
      return true;
    }
    const [before, index] = [store.selected, handle ? store.selected : this.#figureAt(pixel, reach)];
    store.select(index);
    // A room cannot be edited, so a tap on it needs no tool.
    return index !== before || handle !== null || (index === null && store.rooms.length > 0 && this.#choose(pixel));
  }

  /** @param {Point} pixel @param {number} reach @returns {Drag | null} */
  grab(pixel, reach) {
    this.isKeyed = false;
    const store = this.#store;
    if (!store.work || store.tool) return null;
    const handle = this.#handleAt(pixel, reach);
    const index = handle ? store.selected : this.#figureAt(pixel, reach);
    if (index === null) return null;
    const figure = store.work.figures[index];
    // A work area may fill the view, so a drag within it pans.
    if (!handle && !isMarker(figure.kind) && (index !== store.selected || figure.kind === "work")) return null;
    const corner = handle && "corner" in handle ? handle.corner : null;
    const grown = handle?.role === "side" ? spliced(figure, handle.corner, 0, this.#positionAt(handle.pixel)) : figure;
    const letGo = () => {
      this.dragged = null;
      this.#stage.requestFrame();
    };
    return {
      move: (to) => {
        if (!this.dragged) store.select(index, handle?.role === "corner" ? corner : null);
        this.dragged = handle?.role === "turn" ? this.#turned(figure, to)
          : this.#moved(grown, corner, [to[0] - pixel[0], to[1] - pixel[1]]);
        this.#stage.requestFrame();
      },
      end: () => {
        if (this.dragged) store.changeFigure(this.dragged);
        letGo();
      },
      cancel: letGo,
    };
  }

  /** Puts the area there last in the order, or takes it out. Returns whether there is one. @param {Point} pixel */
  #choose(pixel) {
    const { work, plane, tool } = this.#store;
    const areas = work ? areasOf(work) : [];
    const index = figureAt(areas, plane, this.#stage.view, pixel, 0);
    if (!work || index === null || (areas.length < 2 && !tool)) return false;
    this.#store.change({ order: toggled(idsOf(chosenOf(work)), areas[index].id) });
    return true;
  }

  /** A second tap on the last corner ends the figure, and so does one on the first of an outline.
   * @param {Figure} sketch @param {Point} pixel @param {number} reach */
  #extend(sketch, pixel, reach) {
    const { plane } = this.#store;
    const [corners] = sketch.rings;
    /** @param {Point | undefined} corner */
    const isAt = (corner) => corner && distance(toPixel(this.#stage.view, plane.point(corner)), pixel) <= reach;
    if (this.canFinish && ((isArea(sketch.kind) && isAt(corners.at(0))) || isAt(corners.at(-1)))) return this.finish();
    if (plane.units !== "cells" && String(corners.at(-1)) === String(this.#positionAt(pixel))) return;
    const longer = spliced(sketch, [0, corners.length], 0, this.#positionAt(pixel));
    if (corners.length + 1 === cornerCount(sketch.kind, plane.units)) this.add(longer);
    else this.#store.change({ sketch: longer });
  }

  /** With one corner, or all of them, moved by `pixels`.
   * @param {Figure} figure @param {Corner | null} corner @param {Point} pixels @returns {Figure} */
  #moved(figure, corner, pixels) {
    const [{ plane }, { zoom }] = [this.#store, this.#stage.view];
    /** @param {Point} position */
    const moved = (position) => {
      const [x, y] = plane.point(position);
      return plane.rounded([x + pixels[0] / zoom, y + pixels[1] / zoom]);
    };
    if (corner) return spliced(figure, corner, 1, moved(figure.rings[corner[0]][corner[1]]));
    return { ...figure, rings: figure.rings.map((ring) => ring.map(moved)) };
  }

  /** @param {Figure} marker @param {Point} towards @returns {Figure} */
  #turned(marker, towards) {
    const [x, y] = toPixel(this.#stage.view, this.#store.plane.outline(marker)[0][0]);
    return { ...marker, heading: Math.round(Math.atan2(y - towards[1], towards[0] - x) / RADIANS + 360) % 360 };
  }

  /** @param {Point} pixel */
  #positionAt(pixel) {
    return this.#store.plane.rounded(toPoint(this.#stage.view, pixel));
  }

  /** @param {Point} pixel @param {number} reach */
  #handleAt(pixel, reach) {
    const { work, figure, plane } = this.#store;
    return figure && handleAt(handlesOf(figure, work?.figures ?? [], plane, this.#stage.view), pixel, reach);
  }

  /** @param {Point} pixel @param {number} reach */
  #figureAt(pixel, reach) {
    return figureAt(this.#store.work?.figures ?? [], this.#store.plane, this.#stage.view, pixel, reach);
  }

  /** Returns whether the key has been used. @param {KeyboardEvent} event */
  #press(event) {
    const { key, target, shiftKey, ctrlKey, metaKey } = event;
    const store = this.#store;
    const { work, figure, corner } = store;
    const [arrow, isOnMap] = [ARROWS[key], target === this.#stage.canvas];
    if (!work || takesKey(event)) return false;
    if (ctrlKey || metaKey) {
      if (!["z", "y"].includes(key.toLowerCase())) return false;
      if (shiftKey || key === "y") store.redo();
      else store.undo();
    } else if (arrow && shiftKey && figure) {
      const step = Math.max(NUDGE, (work.units === "cells" ? 1 : 0.01) * this.#stage.view.zoom);
      store.changeFigure(this.#moved(figure, corner, [arrow[0] * step, arrow[1] * step]), "nudge");
    } else if (arrow) {
      this.isKeyed = isOnMap;
      return false;
    } else if (key === "Enter" && isOnMap) {
      if (this.isKeyed) this.tap(this.#stage.middle, store.sketch ? KEY_REACH : 3 * KEY_REACH);
      else this.finish();
    } else if (key === "Escape") store.takeTool(null);
    else if (key !== "Delete" && key !== "Backspace") return false;
    else if (!isOnMap && !(key === "Delete" && target instanceof Element && target.closest("#figures"))) return false;
    else if (work.sketch) store.change({ sketch: work.sketch.rings[0].length > 1 ? spliced(work.sketch, [0, work.sketch.rings[0].length - 1], 1) : null });
    else if (corner) this.deleteCorner();
    else this.deleteFigure();
    return true;
  }
}
