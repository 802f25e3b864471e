// Draws a machine's body and its tool, at their true size and heading.

import { INK, toPixel } from "./shapes.js";

/** In pixels. A smaller machine gets a ring round it, so that it can be found. */
const SMALLEST_MACHINE = 7;
/** A fill and a rim each. */
const TOOL_ON = ["#fde68af2", "#e0a400"];
const TOOL_OFF = ["#e5e7ebcc", "#6b7280"];
/** In bodies. A round tool that is wider shows all round the body. */
const WIDE_TOOL = 1.2;

/** A point of the machine's own frame, on the plane. @param {Pose} pose @param {Point} own @returns {Point} */
export function onPlane({ x, y, facing }, [ahead, left]) {
  const [cos, sin] = [Math.cos(facing), Math.sin(facing)];
  return [x + ahead * cos + left * sin, y + ahead * sin - left * cos];
}

/** The left and right ends of the tool, in the machine's frame. @param {Machine} machine @returns {Point[]} */
export const toolEnds = ({ toolOffset: [x, y], toolWidth }) => [[x, y + toolWidth / 2], [x, y - toolWidth / 2]];

/** @param {CanvasRenderingContext2D} pen @param {View} view @param {Machine} machine @param {Pose} pose
 * @param {{colour: string, isWorking?: boolean, hasBody?: boolean, hasTool?: boolean}} look */
export function drawMachine(pen, view, machine, pose, { colour, isWorking = true, hasBody = true, hasTool = true }) {
  const pixel = (/** @type {Point} */ own) => toPixel(view, onPlane(pose, own));
  const trace = (/** @type {Point[]} */ corners) => corners.forEach((corner) => pen.lineTo(...pixel(corner)));
  /** @param {Point} centre @param {number} radius */
  const circle = (centre, radius) => pen.arc(...pixel(centre), radius * view.zoom, 0, 2 * Math.PI);
  const { footprint, radius } = machine;
  const size = footprint ? Math.max(...footprint.map((corner) => Math.hypot(...corner))) : radius;
  pen.save();
  if (size * view.zoom < SMALLEST_MACHINE) {
    pen.beginPath();
    circle([0, 0], (1.6 * SMALLEST_MACHINE) / view.zoom);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [isWorking && hasTool ? TOOL_ON[0] : "#ffffffb3", colour, 2];
    pen.fill();
    pen.stroke();
  }

  const traceBody = () => {
    pen.beginPath();
    if (!hasBody) return;
    if (footprint) trace(footprint);
    else circle([0, 0], radius);
    pen.closePath();
  };
  const isBar = machine.toolShape === "bar";
  const drawTool = () => {
    if (!hasTool) return;
    pen.beginPath();
    if (isBar) trace(toolEnds(machine));
    else circle(machine.toolOffset, machine.toolWidth / 2);
    [pen.fillStyle, pen.strokeStyle] = isWorking ? TOOL_ON : TOOL_OFF;
    [pen.lineWidth, pen.lineCap] = [isBar ? 5 : 2.5, "butt"];
    pen.fill();
    pen.stroke();
  };
  const isToolUnder = !isBar && machine.toolWidth / 2 >= WIDE_TOOL * size;
  if (isToolUnder) drawTool();
  traceBody();
  pen.fillStyle = `${colour}cc`;
  pen.fill();
  if (!isToolUnder) drawTool();
  traceBody();
  // The tool may hide all of the body but its rim.
  [pen.strokeStyle, pen.lineWidth] = [colour, 4];
  pen.stroke();
  [pen.strokeStyle, pen.lineWidth] = [INK, 1.5];
  pen.stroke();

  // An arrowhead on the point that follows the route shows the way that it faces.
  const nose = Math.min(Math.max(0.4 * size * view.zoom, 5), 12) / view.zoom;
  pen.beginPath();
  trace([[nose, 0], [-0.7 * nose, 0.7 * nose], [-0.3 * nose, 0], [-0.7 * nose, -0.7 * nose]]);
  pen.fillStyle = INK;
  pen.fill();
  pen.restore();
}
