// Shows the scene that the page holds.

import { element } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";

/** @type {Scene} */
const scene = JSON.parse(element("scene", HTMLScriptElement).text);

/** Quadratic in each direction, which follows a field's projection to well under a millimetre.
 * @type {Plane["position"]} */
function position(point) {
  if (point.some((value, axis) => value < 0 || value >= scene.size[axis])) return null;
  /** @param {number} t */
  const weights = (t) => [(2 * t - 1) * (t - 1), 4 * t * (1 - t), t * (2 * t - 1)];
  const [across, down] = point.map((value, axis) => weights(value / scene.size[axis]));
  const along = (/** @type {number} */ axis) =>
    scene.positions.reduce((sum, at, i) => sum + at[axis] * across[i % 3] * down[Math.floor(i / 3)], 0);
  return [along(0), along(1)];
}

const viewer = new Viewer({ units: scene.units, position, place: () => ({ x: 0, y: 0, facing: 0 }) });
element("player", HTMLElement).hidden = scene.trips.length === 0;
viewer.show(scene);
viewer.fit();
