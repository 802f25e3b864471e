// The plane that the page draws on, and the map's positions on it.
// A field lies on the plane that touches the WGS 84 ellipsoid at its origin, in true metres.

import { positionText } from "../viewer/words.js";
import { isArea } from "../work/kinds.js";
import { boundsOf } from "../work/sizes.js";

const EQUATOR_RADIUS = 6_378_137;
const ECCENTRICITY_SQUARED = 6.694_379_990_14e-3;
export const RADIANS = Math.PI / 180;
/** Enough steps of Newton's method to be exact to a micrometre, within 100 km of the origin. */
const NEWTON_STEPS = 6;

/** From the Earth's centre, with x through the meridian that the longitude is counted from.
 * @param {number} longitude @param {number} latitude */
function inSpace(longitude, latitude) {
  const [sin, cos] = [Math.sin(latitude * RADIANS), Math.cos(latitude * RADIANS)];
  const radius = EQUATOR_RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sin * sin);
  const turn = longitude * RADIANS;
  return [radius * cos * Math.cos(turn), radius * cos * Math.sin(turn), radius * (1 - ECCENTRICITY_SQUARED) * sin];
}

/** The position that a text gives, written as `--start` takes it.
 * @param {string} text @param {Units} units @returns {Point | null} */
export function parsePosition(text, units) {
  const numbers = text.split(",").map((part) => (part.trim() === "" ? NaN : Number(part)));
  const [a, b] = numbers;
  if (numbers.length !== 2 || !numbers.every(Number.isFinite)) return null;
  if (units === "cells") return numbers.every(Number.isInteger) ? [b, a] : null;
  return units === "metres" || (Math.abs(a) <= 180 && Math.abs(b) < 90) ? [a, b] : null;
}

/** @implements {Plane} */
export class MapPlane {
  /** @type {WeakMap<Figure, Point[][]>} */
  #outlines = new WeakMap();
  /** @type {WeakMap<Figure, Box>} */
  #bounds = new WeakMap();

  /** @param {Units} units @param {Point} origin */
  constructor(units, origin) {
    this.units = units;
    this.origin = origin;
  }

  /** @param {Point} position @returns {Point} */
  point([x, y]) {
    const [originX, originY] = this.origin;
    if (this.units === "cells") return [x + 0.5, y + 0.5];
    if (this.units === "metres") return [x - originX, originY - y];
    const [here, there] = [inSpace(0, originY), inSpace(x - originX, y)];
    return [there[1], Math.sin(originY * RADIANS) * (there[0] - here[0]) - Math.cos(originY * RADIANS) * (there[2] - here[2])];
  }

  /** @param {Point} point @returns {Point} */
  position([x, y]) {
    if (this.units === "cells") return [x - 0.5, y - 0.5];
    if (this.units === "metres") return [this.origin[0] + x, this.origin[1] - y];
    let [longitude, latitude] = this.origin;
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const [nearX, nearY] = this.point([longitude, latitude]);
      longitude += (x - nearX) / (EQUATOR_RADIUS * RADIANS * Math.cos(latitude * RADIANS));
      latitude -= (y - nearY) / (EQUATOR_RADIUS * RADIANS);
    }
    return [longitude, latitude];
  }

  /** The position with no more digits than a user would type. @param {Point} point @returns {Point} */
  rounded(point) {
    return parsePosition(positionText(this.position(point), this.units), this.units) ?? this.origin;
  }

  /** @param {Scene} scene @returns {Pose} */
  place({ positions }) {
    const [[x, y], [rightX, rightY]] = [this.point(positions[0]), this.point(positions[2])];
    return { x, y, facing: Math.atan2(rightY - y, rightX - x) };
  }

  /** @param {Figure} figure */
  bounds(figure) {
    const bounds = this.#bounds.get(figure) ?? boundsOf(this.outline(figure).flat());
    this.#bounds.set(figure, bounds);
    return bounds;
  }

  /** A figure's rings on the plane. On cells, an area goes round the outside of its corner cells.
   * @param {Figure} figure @returns {Point[][]} */
  outline(figure) {
    let rings = this.#outlines.get(figure);
    if (rings) return rings;
    rings = figure.rings.map((ring) => ring.map((position) => this.point(position)));
    if (this.units === "cells" && isArea(figure.kind)) {
      const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
        const values = figure.rings[0].map((cell) => cell[axis]);
        return [Math.min(...values), Math.max(...values) + 1];
      });
      rings = [[[left, top], [right, top], [right, bottom], [left, bottom]]];
    }
    this.#outlines.set(figure, rings);
    return rings;
  }
}
