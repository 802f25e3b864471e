// Where a robot is at a time. As in the plan's own clock, it waits, turns and then drives straight.

/** @type {Way} */
export const REVERSING = 4;
/** A turn before a trip that has no time of its own, as on cells, is shown over this much of the first step. */
const FIRST_TURN = 1.5;
/** A shorter time comes only from the rounding of the scene's numbers. */
const INSTANT = 0.02;
export const isWorking = (/** @type {Way} */ way) => way <= 1;
export const tripTime = (/** @type {Trip} */ { corners }) => corners[corners.length - 1][2];

/** The way that the body faces on the step to a corner. @param {Trip} trip @param {number} step */
function facingOn({ corners }, step) {
  const [from, to] = [corners[step - 1], corners[step]];
  return Math.atan2(to[1] - from[1], to[0] - from[0]) + (to[3] === REVERSING ? Math.PI : 0);
}

/** The trips, each with the way that its robot faces before it: as the job says, or as its last trip left it.
 * @param {Scene} scene @returns {Trip[]} */
export function facedTrips({ trips, facings }) {
  const latest = [...facings];
  return trips.map((trip) => {
    const facing = latest[trip.robot] ?? undefined;
    if (trip.corners.length > 1) latest[trip.robot] = facingOn(trip, trip.corners.length - 1);
    return { ...trip, facing };
  });
}

/** When the wait before a step is over, counted from the trip's start. @param {Trip} trip @param {number} step */
const waitEnds = ({ corners }, step) => corners[step - 1][2] + (corners[step][4] ?? 0);

/** The step that is driven at a time, as the index of the corner that it leads to.
 * @param {Trip} trip @param {number} time */
export function stepAt({ corners, begins }, time) {
  let [low, high] = [1, corners.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (begins + corners[middle][2] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What is done of a step by a time: the pose that it began in, the angle turned, and the pose reached.
 * @param {Trip} trip @param {number} step @param {number} time @param {number} speed
 * @returns {{from: Pose, turned: number, to: Pose}} */
export function doneOfStep(trip, step, time, speed) {
  const [[x, y], [nextX, nextY, arrives]] = [trip.corners[step - 1], trip.corners[step]];
  const left = waitEnds(trip, step);
  const setsOff = Math.max(left, arrives - Math.hypot(nextX - x, nextY - y) / speed);
  const now = time - trip.begins;
  /** @param {number} begin @param {number} end */
  const share = (begin, end) => (now >= end ? 1 : now <= begin ? 0 : (now - begin) / (end - begin));
  const facing = step > 1 ? facingOn(trip, step - 1) : (trip.facing ?? facingOn(trip, 1));
  const hasTurned = step > 1 || setsOff > left + INSTANT ? setsOff : Math.min(left + FIRST_TURN, arrives);
  const change = facingOn(trip, step) - facing;
  const turned = Math.atan2(Math.sin(change), Math.cos(change)) * share(left, hasTurned);
  const driven = share(setsOff, arrives);
  const to = { x: x + (nextX - x) * driven, y: y + (nextY - y) * driven, facing: facing + turned };
  return { from: { x, y, facing }, turned, to };
}

/** @param {Trip} trip @param {number} time @param {number} speed
 * @returns {{pose: Pose, isWorking: boolean, note?: string}} */
export function stateAt(trip, time, speed) {
  const [[x, y], next] = trip.corners;
  if (!next) return { pose: { x, y, facing: trip.facing ?? 0 }, isWorking: false };
  const step = stepAt(trip, time);
  const isUnderWay = time > trip.begins && time < trip.begins + tripTime(trip);
  // Through a wait the tool stays as the step before left it.
  const isWaiting = time < trip.begins + waitEnds(trip, step);
  const [, , , way] = trip.corners[isWaiting ? step - 1 : step];
  const note = isWaiting ? "waiting" : isUnderWay && way === REVERSING ? "reversing" : undefined;
  return { pose: doneOfStep(trip, step, time, speed).to, isWorking: isUnderWay && isWorking(way), note };
}

/** The stretches of time in which any of these trips is driven, in order.
 * @param {Trip[]} trips @returns {[begin: number, end: number][]} */
export function busySpans(trips) {
  /** @type {[number, number][]} */
  const spans = [];
  for (const trip of [...trips].sort((a, b) => a.begins - b.begins)) {
    const [last, end] = [spans.at(-1), trip.begins + tripTime(trip)];
    if (last && trip.begins <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([trip.begins, end]);
  }
  return spans;
}
