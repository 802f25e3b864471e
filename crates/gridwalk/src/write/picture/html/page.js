// Draws the scene that the page holds, and lets the reader pan, zoom, play and switch layers.

import { drawerOf, inScene, penOn } from "./shapes.js";

const INK = "#1f2937";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {Scene} */
const scene = JSON.parse(element("scene", HTMLScriptElement).text);
const map = element("map", HTMLCanvasElement);
const scrub = element("scrub", HTMLInputElement);
const play = element("play", HTMLButtonElement);

// Positions

/** The position at a point, as `--start` takes it. Quadratic in each direction, which follows a
 * field's projection to well under a millimetre.
 * @param {Point} point */
function positionText([x, y]) {
  /** @param {number} t */
  const weights = (t) => [(2 * t - 1) * (t - 1), 4 * t * (1 - t), t * (2 * t - 1)];
  const [across, down] = [weights(x / scene.size[0]), weights(y / scene.size[1])];
  const [a, b] = [0, 1].map((axis) =>
    scene.positions.reduce((sum, at, i) => sum + at[axis] * across[i % 3] * down[Math.floor(i / 3)], 0));
  if (scene.units === "cells") return `${Math.round(b)},${Math.round(a)}`;
  if (scene.units === "metres") return `${a.toFixed(2)},${b.toFixed(2)}`;
  return `${(a - 360 * Math.round(a / 360)).toFixed(8)},${b.toFixed(8)}`;
}

/** @param {CanvasRenderingContext2D} pen */
function drawScale(pen) {
  const least = Math.max(60 / view.zoom, scene.units === "cells" ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(least));
  const length = [1, 2, 5].map((digit) => digit * power).find((step) => step >= least) ?? 10 * power;
  const unit = scene.units !== "cells" ? "m" : length === 1 ? "cell" : "cells";
  const [long, y] = [length * view.zoom, map.clientHeight - 18];
  pen.fillStyle = "#ffffffd9";
  pen.fillRect(8, y - 22, long + 16, 32);
  pen.fillStyle = INK;
  pen.fillRect(16, y, long, 3);
  pen.fillText(`${Number(length.toPrecision(1))} ${unit}`, 16, y - 10);
}

// Playing

const lastCorner = (/** @type {Trip} */ trip) => trip.corners[trip.corners.length - 1];
const duration = scene.trips.reduce((most, trip) => Math.max(most, trip.begins + lastCorner(trip)[2]), 0);
const cornerCount = scene.trips.reduce((sum, trip) => sum + trip.corners.length, 0);
/** How long the whole plan plays at the normal pace. */
const playSeconds = Math.min(45, 5 + cornerCount / 10);
let progress = 1;
/** The time of the last frame played, while playing. @type {number | null} */
let playedAt = null;

/** The stretches that a trip drives between two times, by their state, and the pose where they end.
 * @param {Trip} trip @param {number} since @param {number} until */
function drivenBetween({ corners, begins }, since, until) {
  const paths = [new Path2D(), new Path2D(), new Path2D()];
  let [x, y] = corners[0];
  let [facing, lastState] = [0, -1];
  for (let next = 1; next < corners.length && begins + corners[next - 1][2] < until; next++) {
    const [from, to] = [corners[next - 1], corners[next]];
    const share = Math.min(1, (until - begins - from[2]) / (to[2] - from[2]));
    [x, y] = [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
    facing = Math.atan2(to[1] - from[1], to[0] - from[0]) + (to[3] === 2 ? Math.PI : 0);
    if (begins + to[2] <= since) continue;
    // One line for each run of a state, so that dashes carry on round an arc.
    if (to[3] !== lastState) paths[to[3]].moveTo(from[0], from[1]);
    paths[to[3]].lineTo(x, y);
    lastState = to[3];
  }
  const [off, on, back] = paths;
  return { off, on, back, x, y, facing };
}

/** Extends the trail to the present time, and returns the robots that stand at its ends. */
function extendTrail() {
  const [time, { pen }, view] = [progress * duration, trail, stillView];
  if (time < trail.time) pen.clearRect(0, 0, map.clientWidth, map.clientHeight);
  const since = time < trail.time ? 0 : trail.time;
  trail.time = time;
  const robots = [];
  for (const trip of scene.trips.filter((trip) => shown[trip.key] && (trip.first || trip.begins < time))) {
    const { off, on, back, x, y, facing } = drivenBetween(trip, since, time);
    if (trip.last || time <= trip.begins + lastCorner(trip)[2]) robots.push({ x, y, facing, colour: trip.colour });
    inScene(pen, view, () => {
      [pen.strokeStyle, pen.lineWidth] = [trip.colour, Math.min(2 / view.zoom, scene.toolWidth / 3)];
      pen.stroke(on);
      pen.setLineDash([4 / view.zoom, 4 / view.zoom]);
      pen.stroke(off);
      pen.setLineDash([]);
      pen.strokeStyle = scene.reversingColour;
      pen.stroke(back);
      pen.globalCompositeOperation = "destination-over";
      [pen.strokeStyle, pen.lineWidth] = [trip.tint, Math.max(scene.toolWidth, 1 / view.zoom)];
      pen.stroke(on);
    });
  }
  return robots;
}

/** A disc, with a line from its centre to its nose.
 * @param {CanvasRenderingContext2D} pen @param {{x: number, y: number, facing: number, colour: string}} robot */
function drawRobot(pen, { x, y, facing, colour }) {
  const [left, top] = [view.x + x * view.zoom, view.y + y * view.zoom];
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colour, INK, 2];
  pen.beginPath();
  pen.arc(left, top, Math.max(6, scene.bodyRadius * view.zoom), facing, facing + 2 * Math.PI);
  pen.fill();
  pen.lineTo(left, top);
  pen.stroke();
}

/** @param {number} time */
function clockText(time) {
  const whole = Math.round(time);
  if (scene.units === "cells") return String(whole);
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}`;
}

/** @param {number} share */
function seek(share) {
  const fadeChanges = (share < 1) !== (progress < 1);
  progress = Math.min(1, share);
  scrub.valueAsNumber = progress;
  const clock = `${clockText(progress * duration)} of ${clockText(duration)}`;
  element("clock", HTMLElement).textContent = scene.units === "cells" ? `cost ${clock}` : clock;
  if (fadeChanges) redraw(); else requestFrame();
}

/** @param {boolean} playing */
function setPlaying(playing) {
  playedAt = playing ? performance.now() : null;
  play.textContent = playing ? "Pause" : "Play";
  seek(playing && progress === 1 ? 0 : progress);
}

// Frames

const items = scene.items.map((item) => ({ ...item, draw: drawerOf(item.shape, redraw) }));
/** Whether the scene is too much to draw in every frame. */
const isHeavy = element("scene", HTMLScriptElement).text.length > 500_000;
const shown = scene.keys.map(() => true);
const view = { x: 0, y: 0, zoom: 1 };
/** The scene and the driven trail as last drawn, under `stillView`, so a frame draws only what is new. */
const still = document.createElement("canvas");
const trail = { pen: penOn(document.createElement("canvas"), [1, 1]), time: 0 };
let stillView = { ...view };
let [isStale, isRequested, isFitted] = [true, false, true];
let settling = 0;

function redraw() {
  isStale = true;
  requestFrame();
}

function requestFrame() {
  if (!isRequested) requestAnimationFrame(frame);
  isRequested = true;
}

function frame() {
  isRequested = false;
  if (playedAt !== null) {
    const [now, pace] = [performance.now(), Number(element("pace", HTMLSelectElement).value)];
    seek(progress + ((now - playedAt) / 1000 / playSeconds) * pace);
    playedAt = now;
    if (progress === 1) setPlaying(false);
  }
  /** @type {Point} */
  const size = [map.clientWidth, map.clientHeight];
  if (isStale) drawStill(size);
  const robots = progress < 1 ? extendTrail() : [];
  const pen = penOn(map, size);
  const change = view.zoom / stillView.zoom;
  inScene(pen, { x: view.x - stillView.x * change, y: view.y - stillView.y * change, zoom: change }, () => {
    pen.drawImage(still, 0, 0, ...size);
    pen.globalCompositeOperation = "multiply";
    if (progress < 1) pen.drawImage(trail.pen.canvas, 0, 0, ...size);
  });
  for (const robot of robots) drawRobot(pen, robot);
  drawScale(pen);
}

/** @param {Point} size */
function drawStill(size) {
  [stillView, isStale] = [{ ...view }, false];
  [trail.pen, trail.time] = [penOn(trail.pen.canvas, size), 0];
  const pen = penOn(still, size);
  pen.fillStyle = "white";
  inScene(pen, view, () => pen.fillRect(0, 0, ...scene.size));
  for (const item of items.filter((item) => item.keys.every((key) => shown[key]))) {
    pen.globalAlpha = item.driven && progress < 1 ? 0.18 : 1;
    item.draw(pen, view);
  }
}

// Panning and zooming

const fittingZoom = () => 0.94 * Math.min(map.clientWidth / scene.size[0], map.clientHeight / scene.size[1]) || 1;

function fit() {
  view.zoom = fittingZoom();
  view.x = (map.clientWidth - scene.size[0] * view.zoom) / 2;
  view.y = (map.clientHeight - scene.size[1] * view.zoom) / 2;
  isFitted = true;
  redraw();
}

/** @param {number} x @param {number} y */
function pan(x, y) {
  [view.x, view.y, isFitted] = [view.x + x, view.y + y, false];
  if (!isHeavy) return redraw();
  // The last drawing is moved and stretched until the view comes to rest.
  clearTimeout(settling);
  settling = setTimeout(redraw, 250);
  requestFrame();
}

/** @param {number} factor @param {Point} about */
function zoom(factor, [x, y] = [map.clientWidth / 2, map.clientHeight / 2]) {
  const closest = Math.max(fittingZoom() * 4, scene.units === "cells" ? 150 : 2000);
  const change = Math.min(Math.max(view.zoom * factor, fittingZoom() / 2), closest) / view.zoom;
  view.zoom *= change;
  pan((view.x - x) * (change - 1), (view.y - y) * (change - 1));
}

/** @param {MouseEvent} event @returns {Point} */
function pixelOf(event) {
  const box = map.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** @param {string} id @param {MouseEvent} event */
function showPosition(id, event) {
  const [x, y] = pixelOf(event);
  /** @type {Point} */
  const point = [(x - view.x) / view.zoom, (y - view.y) / view.zoom];
  const inside = point.every((value, axis) => value >= 0 && value < scene.size[axis]);
  element(id, HTMLElement).textContent = inside ? positionText(point) : "off the map";
}

/** The pointers that are down, and the pixels they have moved. @type {Map<number, Point>} */
const held = new Map();
let dragged = 0;

map.addEventListener("pointerdown", (event) => {
  map.setPointerCapture(event.pointerId);
  held.set(event.pointerId, pixelOf(event));
  dragged = 0;
});
map.addEventListener("pointermove", (event) => {
  const [from, to] = [held.get(event.pointerId), pixelOf(event)];
  if (from) {
    const other = [...held.values()].find((pixel) => pixel !== from);
    const distance = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (other) zoom(distance(to, other) / (distance(from, other) || 1), other);
    else pan(to[0] - from[0], to[1] - from[1]);
    dragged += distance(from, to);
    held.set(event.pointerId, to);
  }
  showPosition("pointer", event);
});
map.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
map.addEventListener("pointerup", (event) => {
  if (dragged < 4) showPosition("picked", event);
});
map.addEventListener("wheel", (event) => {
  event.preventDefault();
  const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
  zoom(Math.exp(-event.deltaY * (isInPixels ? 0.002 : 0.06)), pixelOf(event));
}, { passive: false });

/** @type {Partial<Record<string, () => void>>} */
const keyActions = {
  ArrowLeft: () => pan(60, 0),
  ArrowRight: () => pan(-60, 0),
  ArrowUp: () => pan(0, 60),
  ArrowDown: () => pan(0, -60),
  "+": () => zoom(1.5),
  "-": () => zoom(1 / 1.5),
};
map.addEventListener("keydown", (event) => {
  const action = keyActions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

// Controls

element("zoom-in", HTMLElement).addEventListener("click", () => zoom(1.5));
element("zoom-out", HTMLElement).addEventListener("click", () => zoom(1 / 1.5));
element("fit", HTMLElement).addEventListener("click", fit);
element("axes", HTMLElement).textContent = { cells: "ROW,COL", metres: "X,Y", degrees: "LON,LAT" }[scene.units];
element("player", HTMLElement).hidden = duration === 0;
play.addEventListener("click", () => setPlaying(playedAt === null));
scrub.addEventListener("input", () => {
  seek(scrub.valueAsNumber);
  setPlaying(false);
});

scene.keys.forEach((key, index) => {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  box.addEventListener("change", () => {
    shown[index] = box.checked;
    redraw();
  });
  const sample = document.createElement("canvas");
  sample.style.width = `${scene.sampleSize[0]}px`;
  const pen = penOn(sample, scene.sampleSize);
  for (const shape of key.sample) drawerOf(shape, redraw)(pen, { x: 0, y: 0, zoom: 1 });
  const label = document.createElement("label");
  label.append(box, sample, key.label);
  element("layers", HTMLElement).append(label);
});

seek(1);
fit();
addEventListener("resize", () => (isFitted ? fit() : redraw()));
