// Draws a background map from XYZ tiles, which are squares of the Web Mercator projection.

import { toPixel, toPoint } from "../viewer/shapes.js";
import { boundsOf } from "../work/sizes.js";
import { RADIANS } from "./plane.js";

const TILE_PIXELS = 256;
const EQUATOR = 40_075_016.686;
/** Few servers go further. Where a tile is missing, the one above it is stretched. */
const DEEPEST = 20;
/** In milliseconds, after which a tile that failed is asked for again when the view next needs it. */
const RETRY = 10_000;
/** The most tiles that are kept, and that one view may need. */
const KEPT_TILES = 600;
const MOST_IN_VIEW = 250;

/** In tiles from the top left of the world. @param {Point} position @param {number} level @returns {Point} */
const tileAt = ([longitude, latitude], level) =>
  [(longitude / 360 + 0.5) * 2 ** level, (0.5 - Math.asinh(Math.tan(latitude * RADIANS)) / (2 * Math.PI)) * 2 ** level];

/** @param {number} x @param {number} y @param {number} level @returns {Point} */
const cornerOfTile = (x, y, level) =>
  [(x / 2 ** level - 0.5) * 360, Math.atan(Math.sinh((0.5 - y / 2 ** level) * 2 * Math.PI)) / RADIANS];

export class TileLayer {
  /** By address, the last used last. @type {Map<string, HTMLImageElement>} */
  #images = new Map();
  #isRetrying = false;
  #onLoad;

  /** @param {() => void} onLoad Called when a tile has come, or failed to. */
  constructor(onLoad) {
    this.#onLoad = onLoad;
    addEventListener("online", () => {
      this.#forgetFailed();
      onLoad();
    });
  }

  /** Returns false if every tile in view has failed.
   * @param {CanvasRenderingContext2D} pen @param {View} view @param {Point} size
   * @param {import("./plane.js").MapPlane} plane @param {Tiles} tiles */
  draw(pen, view, [width, height], plane, { address, deepest = DEEPEST }) {
    const worldPixels = EQUATOR * Math.cos(plane.origin[1] * RADIANS) * view.zoom;
    const level = Math.max(0, Math.min(deepest, Math.round(Math.log2(worldPixels / TILE_PIXELS))));
    /** @type {Point[]} */
    const corners = [[0, 0], [width, 0], [0, height], [width, height]];
    const [least, most] = boundsOf(corners.map((pixel) => tileAt(plane.position(toPoint(view, pixel)), level)));
    if (!((most[0] - least[0]) * (most[1] - least[1]) <= MOST_IN_VIEW)) return true;
    let isAlive = false;
    for (let y = Math.max(0, Math.floor(least[1])); y < Math.min(most[1], 2 ** level); y++) {
      for (let x = Math.floor(least[0]); x < most[0]; x++) {
        const pixel = (/** @type {number} */ right, /** @type {number} */ down) =>
          toPixel(view, plane.point(cornerOfTile(x + right, y + down, level)));
        const [corner, right, below] = [pixel(0, 0), pixel(1, 0), pixel(0, 1)];
        pen.save();
        pen.transform(right[0] - corner[0], right[1] - corner[1], below[0] - corner[0], below[1] - corner[1], ...corner);
        isAlive = this.#drawTile(pen, address, x, y, level) || isAlive;
        pen.restore();
      }
    }
    return isAlive;
  }

  /** Into the unit square. Returns false if it and all those above it have failed.
   * @param {CanvasRenderingContext2D} pen @param {string} address
   * @param {number} x @param {number} y @param {number} level */
  #drawTile(pen, address, x, y, level) {
    const column = ((x % 2 ** level) + 2 ** level) % 2 ** level;
    let isAwaited = false;
    for (let up = 0; up <= level; up++) {
      const fields = { z: level - up, x: column >> up, y: y >> up };
      const src = Object.entries(fields).reduce((text, [key, value]) => text.replaceAll(`{${key}}`, String(value)), address);
      // While a tile is on its way, one that is here already stands in, and no more are asked for.
      /** @type {HTMLImageElement | undefined} */
      const image = isAwaited ? this.#images.get(src) : this.#fetch(src);
      if (image?.complete && image.naturalWidth > 0) {
        const side = image.naturalWidth / 2 ** up;
        // A little over, so that no seam shows.
        pen.drawImage(image, (column % 2 ** up) * side, (y % 2 ** up) * side, side, side, 0, 0, 1.004, 1.004);
        return true;
      }
      isAwaited ||= !image?.complete;
    }
    return isAwaited;
  }

  #forgetFailed() {
    for (const [src, image] of this.#images) if (image.complete && image.naturalWidth === 0) this.#images.delete(src);
    this.#isRetrying = false;
  }

  /** @param {string} src */
  #fetch(src) {
    const onerror = () => {
      if (!this.#isRetrying) setTimeout(() => this.#forgetFailed(), RETRY);
      this.#isRetrying = true;
      this.#onLoad();
    };
    const image = this.#images.get(src) ?? Object.assign(new Image(), { onload: this.#onLoad, onerror, src });
    this.#images.delete(src);
    this.#images.set(src, image);
    const [oldest] = this.#images.keys();
    if (this.#images.size > KEPT_TILES) this.#images.delete(oldest);
    return image;
  }
}
