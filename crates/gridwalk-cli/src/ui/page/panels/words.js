// The settings and the library's messages, in an owner's words. A setting that is not here keeps the
// words of the library's table.

import { make } from "../viewer/dom.js";

/** `empty` says what holds without a value, and `slider` gives the least, the most and the step of one.
 * An amount is typed with its unit.
 * @type {Partial<Record<string, {label: string, help?: string, empty?: string, unit?: string, slider?: number[], isAmount?: boolean}>>} */
export const WORDS = {
  "tool-width": { label: "Tool width", help: "How wide it cuts, sweeps or sprays." },
  "robot-radius": { label: "Radius", help: "From its middle to its rim." },
  "footprint": { label: "Corners", help: "Each is [ahead, left], in metres from the middle of the driven axle." },
  "speed": { label: "Speed", help: "" },
  "turn-radius": { label: "Turning radius", help: "Its tightest circle. At 0 it turns on the spot." },
  "clearance": { label: "Distance from edges", help: "Room for errors in its position." },
  "tool-offset": { label: "Tool position", help: "Metres ahead of the middle of the driven axle, a comma, and metres to the left." },
  "overlap": { label: "Overlap", help: "How much of the tool goes over the last lane again.", unit: "%" },
  "turn-time": { label: "Time to turn", help: "For a quarter turn on the spot." },
  "overhang": { label: "Tool overhang", help: "How far the tool may reach over an edge, as a side brush may." },
  "dock-radius": { label: "Radius of the dock", help: "Routes go round it, but for the way in and out." },
  "acceleration": { label: "Acceleration", help: "It sets the time that each stop costs." },
  "reverse": { label: "It may reverse", help: "With the tool off." },
  "pattern": { label: "Pattern", empty: "Auto", help: "Auto is Stripes outdoors and Fastest indoors." },
  "angle": { label: "Angle of the lanes", empty: "auto", slider: [0, 179, 1], help: "0° runs left to right. To cross them, type 0; 90" },
  "edge-laps": { label: "Laps of the edge", empty: "auto", slider: [0, 8, 1], help: "It drives more if it needs them to turn." },
  "corners": { label: "Corners of laps", empty: "Auto", help: "Square lifts the tool and turns, and leaves nothing. Round is quicker, and leaves a crescent." },
  "vary": { label: "Mowing number", empty: "always the same", help: "Count up each time, and the wheels take other tracks." },
  "tank": { label: "One load covers", empty: "no limit", isAmount: true, help: "Such as 14ha or 900m2. The dock refills it." },
  "terrain": { label: "Heights of the ground", help: "A GeoTIFF, or an ASCII grid with its .prj." },
  "max-slope": { label: "Steepest slope", empty: "any", help: "Steeper ground is left out." },
  "camera": { label: "Camera's view", help: "Degrees across the way, a comma, and degrees along it." },
  "front-overlap": { label: "Overlap of photos", unit: "%", help: "Along each line." },
  "battery": { label: "Battery", empty: "no limit", unit: "min", slider: [5, 240, 5], help: "How long one charge lasts." },
  "battery-left": { label: "Charge left", empty: "full", unit: "min", help: "For the first trip." },
  "trips": { label: "Most trips", empty: "no limit", help: "It does what it can in so many charges." },
  "end": { label: "End at", empty: "the dock", help: "Tap the map to read a position." },
  "open": { label: "End anywhere", help: "It need not go back to the dock." },
  "reserve": { label: "Reserve", unit: "%", help: "The share of each charge that is held back." },
  "untimed": { label: "Routes may cross", help: "For robots that avoid each other themselves. Else they wait, so that no two touch." },
  "apart": { label: "Keep robots apart", help: "They wait, or go another way, so that no two touch." },
  "turn-cost": { label: "Cost of a turn", slider: [0, 10, 0.5], help: "What a quarter turn costs, in moves." },
  "sweep": { label: "Share to sweep", unit: "%", empty: "at least 99", help: "Of the ground within reach, from 90 to 100." },
  "laps": { label: "Laps come", empty: "Auto", help: "Driven last, they hide the marks of the turns." },
  "edge-side": { label: "Side to the edge", help: "The side of the machine that faces the edge on a lap." },
  "transit-clearance": { label: "Room on the way", help: "With the tool off, it keeps this much further from edges." },
  "keepout": { label: "Keep-outs from files", help: "A mask, GeoJSON or KML." },
  "zone": { label: "Zones from files", help: "Only they are worked." },
  "done": { label: "Work that is done", help: "An earlier plan, or a driven track as CSV or GPX. Only the rest is planned." },
  "resume": { label: "Go on with a plan", help: "Plans what it has left, with its own machine, settings and keep-outs." },
  "altitude": { label: "Flying height", empty: "it drives", help: "Above home. It may then leave the map's ground." },
  "effort": { label: "Effort", help: "A longer search finds a shorter route." },
  "seed": { label: "Variant", help: "Another number gives another route." },
  "time-limit": { label: "Longest search", empty: "no limit", unit: "s", help: "" },
  "datum": { label: "Origin on the globe", help: "The longitude and latitude of x = y = 0. A floor then gives missions, and a field Nav2 paths." },
  "work-radius": { label: "Tightest turn at work", empty: "as it can", help: "For a squeegee or a plough. It is lifted for any tighter turn." },
  "rooms": { label: "Room by room", help: "Finishes each room before the next. Those that you choose come first." },
  "tool-relay": { label: "Tool relay", empty: "none", help: "The number of the relay that a mission switches with the tool." },
  "tool-servo": { label: "Tool servo", empty: "none", help: "The servo output that a mission switches the tool with." },
  "servo-off": { label: "Servo, tool off", unit: "µs", help: "" },
  "servo-on": { label: "Servo, tool on", unit: "µs", help: "" },
  "mission-items": { label: "Items that the autopilot holds", help: "A longer mission comes in parts." },
  "mission-hold": { label: "Pause at corners", help: "Whole seconds at each sharp corner, so that it is not cut." },
  "photo-every": { label: "A photo every", empty: "none", help: "While the tool is on." },
  "crs": { label: "Coordinate system", help: "Its EPSG code, such as EPSG:25832." },
  "resolution": { label: "Size of a pixel", empty: "cells", help: "Without it, each pixel is a cell." },
  "min-wall": { label: "Thinnest wall", help: "Thinner dark marks, such as labels, are floor." },
  "scale": { label: "Cells to a letter", help: "Along each side." },
  "unknown": { label: "Unexplored ground", help: "" },
  "area": { label: "Order of work" },
  "along": { label: "Lanes follow", empty: "Auto", help: "Contour runs across the slope, Fall down it." },
};

/** Where a message speaks of the command line or of files, what it says on the page. @type {[RegExp, string][]} */
const REPHRASED = [
  [/^the (ground|zones|exclusions): (line \d+: )?/, ""],
  [/: ROW,COL or X,Y or LON,LAT/, ""],
  [/^.* is a site, which needs the tool's width.*/, "give the width of the tool, or pick a machine"],
  [/choose them with `area`/, "put them in order on the Job tab"],
  [/give it the type or the name `exclusion`/, "set its kind to Exclusion"],
  [/the type or the name `exclusion` or `navigation` changes that/, "its Kind on the Ground tab changes that"],
  [/the file holds \d+ parcels, so choose among them.*/, "the work areas lie too far apart for one job; delete some"],
  [/give ROW,COL.*counted from 0/, "move it onto the map"],
  [/^`dock` \(also the start\): /, ""],
];

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const labelOf = (name) => WORDS[name]?.label ?? capitalised(name.replaceAll("-", " "));

/** The names of the library's settings, which its messages put in backquotes. @type {Set<string>} */
export const settingNames = new Set();

/** One of the library's messages. Settings go by their labels, and anything else in backquotes is code.
 * @param {string} message */
export function sentence(message) {
  const text = REPHRASED.reduce((text, [words, better]) => text.replace(words, better), message)
    .replace(/`([a-z-]+)`/g, (whole, name) => (settingNames.has(name) ? `“${labelOf(name)}”` : whole));
  // A message may open with a file's name, which keeps its case.
  const parts = (/^\S*\./.test(text) ? text : capitalised(text)).split("`");
  return parts.map((part, index) => (index % 2 ? make("code", {}, part) : part)).filter(Boolean);
}

/** @param {string} file @param {string[]} names */
export const leftOutText = (file, names) => `Left out of ${file}, as they do not fit here: ${names.map(labelOf).join(", ")}.`;
