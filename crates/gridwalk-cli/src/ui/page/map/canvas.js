// Puts the background, the figures, the editor and the plan together on the viewer.

import { shownTiles } from "../panels/background.js";
import { element } from "../viewer/dom.js";
import { drawCross } from "../viewer/readout.js";
import { toPixel } from "../viewer/shapes.js";
import { Viewer } from "../viewer/viewer.js";
import { leftOutOf } from "../work/areas.js";
import { boundsOf } from "../work/sizes.js";
import { Callout } from "./callout.js";
import { Editor } from "./editor.js";
import { Overlay } from "./overlay.js";
import { TileLayer } from "./tiles.js";

/** The metres from the middle of an empty field to the edge of the first view, and the least of any view. */
const EMPTY_VIEW = 25;
const LEAST_VIEW = 2;
/** The widest view of a field, in metres: enough to find a place on the background. */
const WIDEST_VIEW = 30_000;
/** Of the figures and the route over a background map. */
const OVER_TILES = 0.72;

export class MapCanvas {
  /** @type {Scene | null} */
  #planned = null;
  #tiles = new TileLayer(() => this.viewer.stage.requestFrame());
  /** @type {Viewer} */
  viewer;
  /** @type {Editor} */
  editor;
  #store;

  /** @param {import("../work/store.js").Store} store */
  constructor(store) {
    this.#store = store;
    const overlay = (/** @type {CanvasRenderingContext2D} */ pen, /** @type {View} */ view) => new Overlay(pen, view, store.plane);
    this.viewer = new Viewer(store.plane, {
      background: (pen, view) => this.#drawBackground(overlay(pen, view)),
      underScene: (pen, view) => overlay(pen, view).ground(store.work?.figures ?? [], this.#background ? 0.3 : 1),
      overScene: (pen, view) => this.#drawOverScene(overlay(pen, view)),
      foreground: (pen, view) => this.#drawForeground(overlay(pen, view)),
      bounds: () => this.#bounds(),
      grab: (pixel, reach) => this.editor.grab(pixel, reach),
      tap: (pixel, reach) => this.editor.tap(pixel, reach),
      hover: (pixel) => this.editor.hover(pixel),
    });
    this.editor = new Editor(store, this.viewer.stage);
    this.callout = new Callout(store);
    /** @type {unknown[]} */
    let drawn = [];
    store.listen(() => {
      if (store.plane !== drawn[0]) this.#changeMap();
      const now = [store.plane, store.work?.figures, store.work?.order, store.work?.settings.rooms, store.tool === "order", this.#background?.address];
      this.viewer.opacity = this.#background ? OVER_TILES : 1;
      if (now.some((part, index) => part !== drawn[index])) this.viewer.stage.redraw();
      else this.viewer.stage.requestFrame();
      drawn = now;
    });
  }

  /** Shows the plans and their faults, or else the report on a drive.
   * @param {import("../planning.js").Planning} planning @param {import("../reporting.js").Reporting} reporting */
  follow(planning, reporting) {
    /** @type {Fault | null} */
    let shown = null;
    const update = () => {
      const { result, isOutdated, fault } = reporting.tracks.length > 0 ? { ...reporting, result: reporting.report, fault: null } : planning;
      if ((result?.scene ?? null) !== this.#planned) this.#showPlan(result?.scene ?? null);
      if (isOutdated) this.viewer.outdate();
      if (fault === shown) return;
      shown = fault;
      this.callout.show(fault);
      this.viewer.stage.requestFrame();
    };
    planning.listen(update);
    reporting.listen(update);
  }

  /** @param {Scene | null} scene */
  #showPlan(scene) {
    this.#planned = scene;
    const shown = scene ?? this.#store.work?.shown.scene;
    // The page draws the areas itself.
    const items = shown?.items.filter(({ keys }) => !keys.some((key) => shown.keys[key]?.label === "area")) ?? [];
    this.viewer.show(shown ? { ...shown, items } : null, this.#store.plane.units !== "degrees");
  }

  /** Brings the place at fault to the middle. */
  panToCallout() {
    const { stage } = this.viewer;
    if (!this.callout.point) return;
    const [x, y] = toPixel(stage.view, this.callout.point);
    stage.pan(stage.middle[0] - x, stage.middle[1] - y);
  }

  get #background() {
    return this.#store.work?.units === "degrees" ? shownTiles(this.#store.work) : null;
  }

  #changeMap() {
    const { plane } = this.#store;
    this.viewer.plane = plane;
    this.viewer.leastZoom = plane.units === "degrees" ? this.viewer.stage.size[0] / WIDEST_VIEW : Infinity;
    this.viewer.mark(null);
    this.#showPlan(null);
    this.viewer.fit();
  }

  /** @returns {Box | null} */
  #bounds() {
    const { work, plane } = this.#store;
    if (work && work.units !== "degrees") return null;
    const points = work?.figures.flatMap((figure) => plane.bounds(figure)) ?? [];
    const [least, most] = boundsOf(points.length > 0 ? points : [[0, 0]]);
    const extent = Math.max(most[0] - least[0], most[1] - least[1]);
    const rim = extent === 0 ? EMPTY_VIEW : Math.max(0.05 * extent, LEAST_VIEW - extent);
    return [[least[0] - rim, least[1] - rim], [most[0] + rim, most[1] + rim]];
  }

  /** @param {Overlay} overlay */
  #drawBackground(overlay) {
    const [tiles, { size }, credit] = [this.#background, this.viewer.stage, element("credit", HTMLElement)];
    if (this.#store.work?.units === "degrees") overlay.grid(size);
    const isAlive = tiles && this.#tiles.draw(overlay.pen, overlay.view, size, overlay.plane, tiles);
    const text = !tiles ? "" : isAlive ? tiles.credit : "The background map does not load; check its address and the network";
    if (credit.textContent !== text) credit.textContent = text;
  }

  /** @param {Overlay} overlay */
  #drawOverScene(overlay) {
    const { work } = this.#store;
    if (!work) return;
    overlay.areas(this.#store.rooms, leftOutOf(work));
    overlay.outlines(work.figures, this.#background !== null);
  }

  /** @param {Overlay} overlay */
  #drawForeground(overlay) {
    const [{ work, figure, corner, sketch }, { editor }, { stage }] = [this.#store, this, this.viewer];
    if (!work) return;
    const selected = editor.dragged ?? figure;
    overlay.labels(work.figures.map((other) => (other === figure && selected) || other), this.#store.rooms, work, selected);
    if (selected) overlay.selection(selected, work.figures, corner);
    if (sketch) overlay.sketch(sketch, editor.aim);
    if (editor.isKeyed) drawCross(overlay.pen, stage.middle);
    this.callout.draw(overlay.pen, overlay.view, stage.size);
  }
}
