// Draws what the robots have driven and swept between two times, and where they stop.

import { onPlane, toolEnds } from "./machine.js";
import { inScene, toPixel } from "./shapes.js";
import { REVERSING, doneOfStep, isWorking, stepAt } from "./timeline.js";

/** The step, in radians, in which a tool that swings during a turn is followed. */
const SWING_STEP = Math.PI / 18;
/** In pixels. Under a narrower tool, marks of reversals would hide the route. */
const MARKED_TOOL = 12;

/** A pause sign where a robot waits, and a diamond where it changes gear.
 * @param {CanvasRenderingContext2D} pen @param {View} view @param {Scene} scene
 * @param {(key: number | null) => boolean} isShown */
export function drawStops(pen, view, { trips, machine, wayKeys, reversingColour }, isShown) {
  const marksReversals = machine.toolWidth * view.zoom >= MARKED_TOOL && isShown(wayKeys[REVERSING]);
  for (const { corners, colour } of trips.filter((trip) => isShown(trip.key))) {
    for (let step = 1; step < corners.length; step++) {
      const [from, to] = [corners[step - 1], corners[step]];
      const isReversal = marksReversals && (from[3] === REVERSING) !== (to[3] === REVERSING);
      if (!to[4] && !isReversal) continue;
      const [x, y] = toPixel(view, [from[0], from[1]]);
      const mark = new Path2D(`M${x} ${y}${to[4] ? "m-7-7h14v14h-14zm3 3v8h3v-8zm5 0v8h3v-8z" : "m0-5l5 5l-5 5l-5-5z"}`);
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [to[4] ? colour : reversingColour, "white", 3];
      pen.stroke(mark);
      pen.fill(mark);
    }
  }
}

/** Lines go over what is on the canvas, and swept ground under it.
 * @param {CanvasRenderingContext2D} pen @param {View} view @param {Scene} scene
 * @param {(key: number | null) => boolean} isShown @param {number} since @param {number} until */
export function drawTrail(pen, view, scene, isShown, since, until) {
  const { toolWidth, toolShape } = scene.machine;
  for (const trip of scene.trips.filter((trip) => isShown(trip.key) && trip.begins < until)) {
    const { ways, swept } = drivenBetween(scene, trip, since, until);
    inScene(pen, view, () => {
      pen.lineWidth = Math.min(2 / view.zoom, toolWidth / 3);
      for (const [way, path] of ways) {
        pen.strokeStyle = way === REVERSING ? scene.reversingColour : trip.colour;
        pen.setLineDash(isWorking(way) || way === REVERSING ? [] : [4 / view.zoom, 4 / view.zoom]);
        if (isShown(scene.wayKeys[way])) pen.stroke(path);
      }
      if (!isShown(scene.sweptKey)) return;
      pen.setLineDash([]);
      pen.globalCompositeOperation = "destination-over";
      pen.strokeStyle = pen.fillStyle = trip.tint;
      pen.lineWidth = Math.max(toolShape === "bar" ? 0 : toolWidth, 1 / view.zoom);
      for (const part of swept) {
        if (toolShape === "bar") pen.fill(part);
        pen.stroke(part);
      }
    });
  }
}

/** @param {Scene} scene @param {Trip} trip @param {number} since @param {number} until */
function drivenBetween({ machine, speed }, trip, since, until) {
  const { corners, begins } = trip;
  /** @type {Map<Way, Path2D>} */
  const ways = new Map();
  /** The poses of each stretch with the tool on. @type {Pose[][]} */
  const runs = [];
  const first = stepAt(trip, since);
  for (let step = first; step < corners.length && begins + corners[step - 1][2] < until; step++) {
    if (begins + corners[step][2] < since) break;
    const [way, before] = [corners[step][3], step > first ? corners[step - 1][3] : REVERSING];
    const { from, turned, to } = doneOfStep(trip, step, until, speed);
    const path = ways.get(way) ?? new Path2D();
    ways.set(way, path);
    // One line for each run of a way, so that dashes carry on round an arc.
    if (step === first || way !== before) path.moveTo(from.x, from.y);
    path.lineTo(to.x, to.y);
    if (!isWorking(way)) continue;
    if (!isWorking(before)) runs.push([]);
    // A tool that was off comes on only once the turn is made.
    const parts = Math.ceil(Math.abs(turned) / SWING_STEP);
    for (let part = isWorking(corners[step - 1][3]) ? 0 : parts; part <= parts; part++) {
      runs[runs.length - 1].push({ ...from, facing: from.facing + (turned * part) / (parts || 1) });
    }
    runs[runs.length - 1].push(to);
  }
  return { ways, swept: runs.flatMap((poses) => sweptBy(machine, poses)) };
}

/** The line of a round tool's centre, or the patches that a bar passes over.
 * @param {Machine} machine @param {Pose[]} poses */
function sweptBy(machine, poses) {
  const through = (/** @type {Point[]} */ points) => {
    const path = new Path2D();
    for (const point of points) path.lineTo(...point);
    return path;
  };
  if (machine.toolShape === "round") return [through(poses.map((pose) => onPlane(pose, machine.toolOffset)))];
  const bars = poses.map((pose) => toolEnds(machine).map((end) => onPlane(pose, end)));
  return bars.slice(1).map(([left, right], index) => through([...bars[index], right, left]));
}
