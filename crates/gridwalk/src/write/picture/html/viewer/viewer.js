// Shows a scene: pans, zooms, plays its trips and switches its layers.
// The page gives it the elements #stage, #map, #player and #layers.

import { button, element, make } from "./dom.js";
import { ZOOM_STEP, listenToKeys, listenToPointers } from "./gestures.js";
import { Layers } from "./layers.js";
import { drawMachine, onPlane } from "./machine.js";
import { Player } from "./player.js";
import { Readout } from "./readout.js";
import { drawTag, drawerOf, inScene, penOn, toPixel, toPoint, tripsImageDrawer } from "./shapes.js";
import { Stage } from "./stage.js";
import { facedTrips, stateAt, tripTime } from "./timeline.js";
import { drawStops, drawTrail } from "./trail.js";

/** The opacity of the routes while they are played over, or out of date. */
const FADED = 0.18;
/** The most pixels to a unit. */
const CLOSEST = { cells: 150, metres: 2000, degrees: 2000 };
/** The share of the view's size that a followed robot may stray from its middle. */
const STRAY = 0.3;

export class Viewer {
  /** Of all but the page's background and foreground. */
  opacity = 1;
  /** The view can be zoomed out to this, or to half of the fitted zoom if that is less. */
  leastZoom = Infinity;
  /** @type {Scene | null} */
  #scene = null;
  /** @type {(Scene["items"][number] & {draw: Drawer})[]} */
  #items = [];
  /** @type {Pose} */
  #place = { x: 0, y: 0, facing: 0 };
  #hasGround = true;
  #isOutdated = false;
  /** Whether the still has its routes faded for playing. */
  #isMidway = false;
  /** What has been driven so far, under the still's view, so that a frame draws only what is new. */
  #trail = { pen: penOn(make("canvas"), [1, 1]), time: 0 };
  #readout = new Readout(element("stage", HTMLElement));
  #follow = button("◎", () => {
    this.#follow.ariaPressed = String(this.#follow.ariaPressed !== "true");
    this.#followRobot(0);
  }, { id: "follow", ariaLabel: "Follow the robot", title: "Follow the robot", ariaPressed: "false", hidden: true });
  #player = new Player(element("player", HTMLElement), () => {
    this.#follow.hidden = this.#player.share === 1;
    this.#followRobot(STRAY);
    if (this.#isMidway === this.#player.share < 1) this.stage.requestFrame();
    else this.stage.redraw();
  });
  #layers = new Layers(element("layers", HTMLElement), () => {
    this.#player.keepTo(this.#shownTrips());
    this.stage.redraw();
  });
  stage = new Stage(element("map", HTMLCanvasElement), {
    still: (pen, view) => this.#drawStill(pen, view),
    frame: (pen, view) => this.#drawFrame(pen, view),
  });
  #additions;

  /** @param {Plane} plane @param {Additions} additions */
  constructor(plane, additions = {}) {
    this.plane = plane;
    this.#additions = additions;
    const { stage } = this;
    element("stage", HTMLElement).append(make("div", { id: "zoom" },
      button("+", () => stage.zoom(ZOOM_STEP), { id: "zoom-in", ariaLabel: "Zoom in" }),
      button("−", () => stage.zoom(1 / ZOOM_STEP), { id: "zoom-out", ariaLabel: "Zoom out" }),
      button("Fit", () => this.fit(), { id: "fit" }),
      this.#follow));
    listenToKeys(stage, { fit: () => this.fit(), play: () => this.#player.toggle() });
    listenToPointers(stage, {
      grab: (pixel, reach) => additions.grab?.(pixel, reach) ?? null,
      tap: (pixel, reach) => this.mark(additions.tap?.(pixel, reach) ? null : toPoint(stage.view, pixel)),
      hover: (pixel) => {
        this.#readout.hover(this.plane, pixel && toPoint(stage.view, pixel));
        additions.hover?.(pixel);
      },
    });
  }

  /** @param {Scene | null} scene @param {boolean} hasGround False where the page draws the map itself. */
  show(scene, hasGround = true) {
    const redraw = () => this.stage.redraw();
    /** @param {Scene["items"][number]} item */
    const drawer = ({ shape, driven }) => shape.kind === "image" && driven && scene?.tripOfPixel
      ? tripsImageDrawer(shape, scene.tripOfPixel, () => scene.trips.map((trip) => this.#layers.isShown(trip.key)), redraw)
      : drawerOf(shape, redraw);
    const items = scene?.items.filter((item) => hasGround || !item.ground) ?? [];
    [this.#scene, this.#hasGround, this.#isOutdated] = [scene && { ...scene, trips: facedTrips(scene) }, hasGround, false];
    this.#items = items.map((item) => ({ ...item, draw: drawer(item) }));
    if (scene) this.#place = this.plane.place(scene);
    this.#layers.load(scene, items);
    this.#player.load(scene);
    this.#player.keepTo(this.#shownTrips());
    redraw();
  }

  /** Fades the routes until the next scene is shown. */
  outdate() {
    if (!this.#isOutdated) this.stage.redraw();
    this.#isOutdated = true;
  }

  /** @param {Point | null} point */
  mark(point) {
    this.#readout.mark(this.plane, point);
    this.stage.requestFrame();
  }

  fit() {
    const [width, height] = this.#scene?.size ?? [1, 1];
    /** @type {Box} */
    const box = this.#additions.bounds?.() ?? [onPlane(this.#place, [0, 0]), onPlane(this.#place, [width, -height])];
    const fitted = this.stage.fittingZoom(box);
    this.stage.zoomRange = [Math.min(fitted / 2, this.leastZoom), Math.max(4 * fitted, CLOSEST[this.plane.units])];
    this.stage.fit(box);
  }

  #shownTrips() {
    return this.#scene?.trips.filter((trip) => this.#layers.isShown(trip.key)) ?? [];
  }

  /** Runs `draw` under the scene's own view.
   * @param {CanvasRenderingContext2D} pen @param {View} view @param {(own: View, scene: Scene) => void} draw */
  #inPlace(pen, view, draw) {
    if (!this.#scene) return;
    pen.save();
    pen.translate(...toPixel(view, [this.#place.x, this.#place.y]));
    pen.rotate(this.#place.facing);
    draw({ x: 0, y: 0, zoom: view.zoom }, this.#scene);
    pen.restore();
  }

  /** @type {Drawer} */
  #drawStill(pen, view) {
    this.#isMidway = this.#player.share < 1;
    this.#trail = { pen: penOn(this.#trail.pen.canvas, this.#isMidway ? this.stage.size : [1, 1]), time: 0 };
    this.#additions.underScene?.(pen, view);
    this.#inPlace(pen, view, (own, scene) => {
      pen.fillStyle = "white";
      if (this.#hasGround) inScene(pen, own, () => pen.fillRect(0, 0, ...scene.size));
      for (const item of this.#items.filter((item) => item.keys.every(this.#layers.isShown))) {
        pen.globalAlpha = (item.driven && this.#isMidway) || (!item.ground && this.#isOutdated) ? FADED : 1;
        item.draw(pen, own);
      }
      pen.globalAlpha = this.#isOutdated ? FADED : 1;
      drawStops(pen, own, scene, this.#layers.isShown);
    });
    this.#additions.overScene?.(pen, view);
  }

  /** @type {Drawer} */
  #drawFrame(pen, view) {
    this.#player.tick();
    this.#additions.background?.(pen, view);
    pen.globalAlpha = this.opacity;
    this.stage.paste(pen);
    if (this.#isMidway) {
      this.#extendTrail();
      // The map shows through the trail, but a background picture would only darken it.
      if (this.opacity === 1) pen.globalCompositeOperation = "multiply";
      this.stage.paste(pen, this.#trail.pen.canvas);
      pen.globalCompositeOperation = "source-over";
    }
    pen.globalAlpha = 1;
    this.#additions.foreground?.(pen, view);
    if (this.#isMidway) this.#inPlace(pen, view, (own, scene) => this.#drawRobots(pen, own, scene));
    this.#readout.draw(pen, view);
    this.stage.drawScale(pen, this.plane.units);
  }

  #extendTrail() {
    const [trail, { time }] = [this.#trail, this.#player];
    if (time === trail.time) return;
    if (time < trail.time) trail.pen.clearRect(0, 0, ...this.stage.size);
    const since = time < trail.time ? 0 : trail.time;
    this.#inPlace(trail.pen, this.stage.stillView, (own, scene) =>
      drawTrail(trail.pen, own, scene, this.#layers.isShown, since, time));
    trail.time = time;
  }

  /** A robot is on the trip that it is driving, or at the end of its last. @param {Scene} scene */
  #robots({ trips, speed }) {
    const { time } = this.#player;
    const present = trips.filter((trip, index) => this.#layers.isShown(trip.key) && time >= trip.begins
      && (trips[index + 1]?.robot !== trip.robot || time < trip.begins + tripTime(trip)));
    return present.map((trip) => ({ ...stateAt(trip, time, speed), colour: trip.colour }));
  }

  /** Brings the first shown robot to the middle, once it has strayed by this share of the view. @param {number} share */
  #followRobot(share) {
    if (!this.#scene || this.#follow.hidden || this.#follow.ariaPressed !== "true") return;
    const [{ stage }, robot] = [this, this.#robots(this.#scene).at(0)];
    if (!robot) return;
    const pixel = toPixel(stage.view, onPlane(this.#place, [robot.pose.x, -robot.pose.y]));
    const [x, y] = stage.middle.map((middle, axis) => middle - pixel[axis]);
    if (Math.abs(x) <= share * stage.size[0] && Math.abs(y) <= share * stage.size[1]) return;
    stage.pan(x, y);
    stage.redraw();
  }

  /** @param {CanvasRenderingContext2D} pen @param {View} view @param {Scene} scene */
  #drawRobots(pen, view, scene) {
    const [hasBody, hasTool] = scene.partKeys.map(this.#layers.isShown);
    for (const { pose, isWorking, note, colour } of this.#robots(scene)) {
      drawMachine(pen, view, scene.machine, pose, { colour, isWorking, hasBody, hasTool });
      const [x, y] = toPixel(view, [pose.x, pose.y]);
      if (note) drawTag(pen, note, [x, y - scene.machine.radius * view.zoom - 22], colour);
    }
  }
}
