// What the planner page keeps, and what the server tells it. The viewer's types are in scene.d.ts.

type FigureKind = "work" | "exclusion" | "navigation" | "zone" | "line" | "start" | "dock";

/** Something drawn on the map. Figures are never changed, only replaced. */
interface Figure {
  kind: FigureKind;
  name: string;
  /** Positions: an outline and its holes, none closed; the two ends of a line; or one place.
   * On cells they are column and row, and an area is two opposite corners. */
  rings: Point[][];
  /** In degrees counter-clockwise from +x or east. */
  heading: number | null;
  /** Its other GeoJSON properties. */
  properties: Record<string, string>;
}

type Corner = [ring: number, index: number];

/** Files that the server holds. */
interface Upload {
  file: number;
  name: string;
}

/** Settings by name, as they were typed, ticked or chosen. */
type Values = Partial<Record<string, string | boolean | Upload[]>>;

/** All that undo takes back, and a reload restores. It is never changed, only replaced. */
interface Work {
  source: Upload | null;
  /** The settings that the source was opened with. */
  reading: Values;
  format: string | null;
  /** The position of the plane's point 0,0. */
  origin: Point;
  /** In degrees the figures are the ground. Otherwise they lie on the source's. */
  units: Units;
  figures: Figure[];
  /** The ground's figures as JSON, where the source alone says the same. */
  asOpened: string | null;
  /** The source's own AB lines. */
  abLines: { name: string | null; ends: Point[] }[];
  warnings: string[];
  /** The figure that is being drawn. */
  sketch: Figure | null;
  settings: Values;
}

interface Tiles {
  address: string;
  credit: string;
  /** The last level that the server has, where that is known. */
  deepest?: number;
}

/** A row of the library's table of settings. */
interface Setting {
  name: string;
  control: "switch" | "choice" | "file" | "text";
  choices: string[];
  placeholder: string;
  repeats: boolean;
  suits: "any" | "cells" | "sites" | "ros";
  heading: string;
  help: string;
  default: string;
  /** Whether it bears on how a map is shown. */
  shows: boolean;
}

interface Offer {
  settings: Setting[];
  machines: { name: string; settings: Values }[];
  map: Upload | null;
  tiles: string | null;
}

interface Fault {
  setting: string | null;
  message: string;
  /** Whether more effort might find a plan. */
  undecided?: boolean;
}

interface Parcel {
  number: number;
  name: string | null;
  work_m2: number;
}

interface ShownMap {
  format: string | null;
  dock: Point | null;
  ab_lines: Work["abLines"];
  marks: unknown;
  warnings: string[];
  /** A map has one of these. */
  features?: unknown[];
  scene?: Scene;
}

/** A stored plan's summary, on a site or on cells. */
type Summary = Partial<Record<string, number>>;

interface JobState {
  state: "running" | "done" | "failed";
  progress: number;
  plan: { summary: Summary } | null;
  warnings: string[];
  error: Fault | null;
}

/** A finished job. */
interface Result {
  id: string;
  figures: Summary;
  warnings: string[];
  scene: Scene;
  summary: string[];
  formats: { name: string; description: string }[];
  command: string;
  inputs: string[];
  repeatable: boolean;
}
