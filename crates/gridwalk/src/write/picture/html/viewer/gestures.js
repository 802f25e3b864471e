// Turns a mouse, fingers and keys into pans, zooms, taps and drags.

import { takesKey } from "./dom.js";
import { distance } from "./shapes.js";

export const ZOOM_STEP = 1.5;
/** In pixels: how far a tap may wobble, and how near it has to come to a thing. */
const MOUSE = { wobble: 5, reach: 9 };
const FINGER = { wobble: 12, reach: 20 };
/** The pixels that an arrow key pans by, and with Alt held. */
const KEY_PAN = 60;
const FINE_KEY_PAN = 4;
const PRESSED_BY_SPACE = "button, summary, [type=checkbox]";

/** @type {Partial<Record<string, Point>>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {import("./stage.js").Stage} stage
 * @param {Required<Pick<Additions, "grab" | "hover">> & {tap(pixel: Point, reach: number): void}} actions */
export function listenToPointers(stage, actions) {
  const { canvas } = stage;
  /** The pointers that are down, each at the pixel that was last acted on. @type {Map<number, Point>} */
  const held = new Map();
  /** @type {Drag | null} */
  let drag = null;
  let isTap = false;

  /** @param {MouseEvent} event @returns {Point} */
  const pixelOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const precisionOf = (/** @type {PointerEvent} */ event) => (event.pointerType === "mouse" ? MOUSE : FINGER);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pixelOf(event));
    drag?.cancel();
    isTap = held.size === 1;
    drag = isTap ? actions.grab(pixelOf(event), precisionOf(event).reach) : null;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [held.get(event.pointerId), pixelOf(event)];
    if (!from) return actions.hover(to);
    isTap &&= distance(from, to) <= precisionOf(event).wobble;
    if (isTap) return;
    const other = [...held.values()].find((pixel) => pixel !== from);
    if (other) stage.zoom(distance(to, other) / (distance(from, other) || 1), other);
    else if (drag) drag.move(to);
    else stage.pan(to[0] - from[0], to[1] - from[1]);
    held.set(event.pointerId, to);
  });
  canvas.addEventListener("pointerup", (event) => {
    const pixel = held.get(event.pointerId);
    if (!pixel) return;
    if (isTap) actions.tap(pixel, precisionOf(event).reach);
    else drag?.end();
    drag = null;
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    held.delete(event.pointerId);
    drag?.cancel();
    drag = null;
  });
  canvas.addEventListener("pointerleave", () => actions.hover(null));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    stage.zoom(Math.exp(-event.deltaY * (isInPixels ? 0.002 : 0.06)), pixelOf(event));
  }, { passive: false });
}

/** The keys work wherever the focus is, unless it is on something that needs them.
 * @param {import("./stage.js").Stage} stage @param {{fit(): void, play(): void}} actions */
export function listenToKeys(stage, actions) {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || takesKey(event)) return;
    const arrow = ARROWS[event.key];
    const isOnMap = event.target === stage.canvas;
    // Elsewhere Alt and an arrow go back a page.
    if (event.altKey && !(arrow && isOnMap)) return;
    const step = event.altKey ? FINE_KEY_PAN : KEY_PAN;
    if (arrow) stage.pan(-arrow[0] * step, -arrow[1] * step);
    else if (event.key === "+" || event.key === "=") stage.zoom(ZOOM_STEP);
    else if (event.key === "-") stage.zoom(1 / ZOOM_STEP);
    else if (event.key === "0") actions.fit();
    else if (event.key === " " && !(event.target instanceof Element && event.target.matches(PRESSED_BY_SPACE))) actions.play();
    else return;
    event.preventDefault();
  });
}
