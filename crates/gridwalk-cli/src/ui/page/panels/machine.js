// The choice of a machine, and a drawing of the one that the settings describe.

import { attach, chooseFiles, faultOf, save } from "../api.js";
import { machineText } from "../machines.js";
import { button, element } from "../viewer/dom.js";
import { drawMachine, onPlane, toolEnds } from "../viewer/machine.js";
import { INK, penOn, toPixel } from "../viewer/shapes.js";
import { fileName } from "../work/files.js";
import { boundsOf, lengthText } from "../work/sizes.js";
import { hasOutline, inForce, isGiven, withValues } from "../work/values.js";
import { notify } from "./notice.js";
import { leftOutText, sentence } from "./words.js";

/** It faces up the drawing. @type {Pose} */
const UPRIGHT = { x: 0, y: 0, facing: -Math.PI / 2 };
/** The pixels round the machine, for its measures. */
const RIM = 30;

/** @param {import("../work/store.js").Store} store @param {import("../machines.js").Machines} machines @param {Setting[]} table */
export function mountMachine(store, machines, table) {
  const byId = (/** @type {string} */ id) => element(id, HTMLElement);
  const [canvas, name] = [element("machine-drawing", HTMLCanvasElement), element("machine-name", HTMLInputElement)];
  const values = () => inForce(table, store.work?.settings ?? {});
  const say = (/** @type {Fault | null} */ fault) => byId("machine-fault").replaceChildren(...sentence(fault?.message ?? ""));
  name.onchange = () => machines.rename(name.value);
  byId("load-machine").onclick = () => chooseFiles((files) => attach(files)
    .then((attached) => machines.load({ name: files[0].name, files: attached }))
    .then((leftOut) => leftOut.length > 0 && notify(leftOutText(files[0].name, leftOut)), (caught) => say(faultOf(caught))), false);
  byId("save-machine").onclick = () =>
    save(fileName(name.value || "machine", "toml"), new Blob([machineText(table, machines.valuesOf({ settings: values() }))]));
  byId("forget-machine").onclick = () => machines.forget();
  for (const isRound of [true, false]) {
    byId(isRound ? "body-round" : "body-outline").onclick = () => {
      if (store.work && hasOutline(store.work, values()) === isRound) machines.edit(withBody(table, store.work.settings, isRound), null);
    };
  }

  const draw = () => canvas.clientWidth > 0 && drawDiagram(canvas, values());
  new ResizeObserver(draw).observe(canvas);
  let [listed, fault] = ["", machines.fault];
  store.listen(() => {
    const { work } = store;
    if (!work) return;
    byId("machine-body").hidden = work.units === "cells";
    byId("no-machine").hidden = work.units !== "cells";
    byId("resumed-machine").hidden = !isGiven(work.settings.resume);
    byId("forget-machine").hidden = !machines.isOwn(work);
    const isOutline = hasOutline(work, values());
    [byId("body-round").ariaPressed, byId("body-outline").ariaPressed] = [String(!isOutline), String(isOutline)];
    if (name !== document.activeElement) name.value = work.machine;
    if (machines.fault !== fault) say(fault = machines.fault);
    const all = () => [...machines.examples, ...[...machines.own].sort((a, b) => a.name.localeCompare(b.name))];
    const names = all().map(({ name }) => name);
    if (names.join("\n") !== listed) byId("machines").replaceChildren(...names.map((text, index) => button(text, () => machines.take(all()[index]))));
    listed = names.join("\n");
    all().forEach((machine, index) => (byId("machines").children[index].ariaPressed = String(machines.isIn(machine, work))));
    draw();
  });
}

/** The new body holds the old one. @param {Setting[]} table @param {Values} settings @param {boolean} isRound */
function withBody(table, settings, isRound) {
  const { radius = 0.2, footprint } = machineOf(inForce(table, settings)) ?? {};
  const reach = Math.ceil(1000 * Math.max(...(footprint ?? [[radius, 0]]).map((corner) => Math.hypot(...corner)))) / 1000;
  const square = [[reach, reach], [reach, -reach], [-reach, -reach], [-reach, reach]];
  return withValues(table, settings, isRound ? { "robot-radius": String(reach) } : { footprint: JSON.stringify(square) });
}

/** The numbers in a value, however they are bracketed. @param {Values[string]} value */
const numbersIn = (value) => (String(value ?? "").match(/-?\d*\.?\d+(?:e-?\d+)?/gi) ?? []).map(Number);

/** As far as the values can be read. The server is their judge. @param {Values} values @returns {Machine | null} */
function machineOf(values) {
  const [[toolWidth], [radius], [ahead = 0, left = 0], corners] =
    ["tool-width", "robot-radius", "tool-offset", "footprint"].map((name) => numbersIn(values[name]));
  if (!(toolWidth > 0)) return null;
  /** @type {Point[]} */
  const footprint = corners.flatMap((y, index) => (index % 2 ? [[corners[index - 1], y]] : []));
  return {
    toolWidth,
    radius: radius > 0 ? radius : toolWidth / 2,
    footprint: footprint.length >= 3 ? footprint : null,
    toolOffset: [ahead, left],
    toolShape: values["tool-shape"] === "bar" ? "bar" : "round",
  };
}

/** @param {HTMLCanvasElement} canvas @param {Values} values */
function drawDiagram(canvas, values) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [pen, machine] = [penOn(canvas, [width, height]), machineOf(values)];
  [pen.textAlign, pen.fillStyle] = ["center", INK];
  if (!machine) return pen.fillText("Choose a machine, or give the tool's width.", width / 2, height / 2);
  const { radius, toolWidth, toolOffset, toolShape } = machine;
  const upright = (/** @type {Point[]} */ points) => boundsOf(points.map((point) => onPlane(UPRIGHT, point)));
  const body = upright(machine.footprint ?? [[-radius, -radius], [radius, radius]]);
  const depth = toolShape === "round" ? toolWidth / 2 : 0;
  const tool = upright([...toolEnds(machine), [toolOffset[0] - depth, toolOffset[1]], [toolOffset[0] + depth, toolOffset[1]]]);
  const [least, most] = boundsOf([...body, ...tool, [0, 0]]);
  const zoom = Math.min((width - 6 * RIM) / (most[0] - least[0]), (height - 2 * RIM) / (most[1] - least[1]));
  const view = { x: (width - (least[0] + most[0]) * zoom) / 2, y: (height - (least[1] + most[1]) * zoom) / 2, zoom };

  const [turnRadius = 0] = numbersIn(values["turn-radius"]);
  [pen.strokeStyle, pen.lineWidth] = ["#9aa4b2", 1];
  pen.setLineDash([4, 4]);
  for (const side of turnRadius > 0 ? [-1, 1] : []) {
    pen.beginPath();
    pen.arc(...toPixel(view, [side * turnRadius, 0]), turnRadius * zoom, 0, 2 * Math.PI);
    pen.stroke();
  }
  pen.setLineDash([]);
  drawMachine(pen, view, machine, UPRIGHT, { colour: "#8db4ea" });

  const gap = 8 / zoom;
  /** @param {Point} from @param {Point} to @param {string} text @param {Point} shift Of the text, in pixels. */
  const measure = (from, to, text, shift) => {
    const [[x, y], [endX, endY]] = [toPixel(view, from), toPixel(view, to)];
    const tick = y === endY ? "m0 -3v6m0 -3" : "m-3 0h6m-3 0";
    pen.strokeStyle = "#5b6472";
    pen.stroke(new Path2D(`M${x} ${y}${tick}L${endX} ${endY}${tick}`));
    pen.textAlign = shift[0] ? "left" : "center";
    pen.fillText(text, (x + endX) / 2 + shift[0], (y + endY) / 2 + shift[1]);
  };
  const [top, bottom, right] = [least[1] - gap, most[1] + gap, most[0] + gap];
  measure([body[0][0], top], [body[1][0], top], `body ${lengthText(body[1][0] - body[0][0])}`, [0, -10]);
  measure([tool[0][0], bottom], [tool[1][0], bottom], `tool ${lengthText(toolWidth)}`, [0, 12]);
  measure([right, body[0][1]], [right, body[1][1]], lengthText(body[1][1] - body[0][1]), [7, 0]);
}
