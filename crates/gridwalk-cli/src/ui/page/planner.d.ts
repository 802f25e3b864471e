// What the planner page keeps, and what the server tells it. The viewer's types are in scene.d.ts.

type FigureKind = "work" | "exclusion" | "navigation" | "zone" | "line" | "start" | "dock";

/** Something drawn on the map. Figures are never changed, only replaced. */
interface Figure {
  /** Unique in its work. One of the map's own rooms has `#N`. */
  id: string;
  kind: FigureKind;
  name: string;
  /** Positions: an outline and its holes, none closed; the points of a line; or one place, which for
   * a dock its way out may follow. On cells they are column and row, and an area is two opposite corners. */
  rings: Point[][];
  /** In degrees counter-clockwise from +x or east. */
  heading: number | null;
  /** Its other GeoJSON properties. */
  properties: Record<string, string>;
  /** The square metres of a room, whose rings may be those of several parts. */
  size?: number;
}

type Corner = [ring: number, index: number];

interface AttachedFile {
  name: string;
  base64: string;
}

/** A file, and after it those that it needs. A map that is too large to copy has none. */
interface Attachment {
  name: string;
  files: AttachedFile[];
}

type FileUse = "map" | "keepout" | "zone" | "machine" | "terrain" | "drive" | "none";

/** Settings by name, as they were typed, ticked or chosen. */
type Values = Partial<Record<string, string | boolean | Attachment[]>>;

/** The document that is saved. `docs/internals/project-format.md` describes it. */
interface Project {
  "gridwalk-project": number;
  name: string;
  /** In degrees the figures are the ground. Otherwise they lie on the map's. */
  units: Units;
  map: Attachment | null;
  parcels: string[];
  figures: Figure[];
  sketch: Figure | null;
  order: string[];
  machine: string;
  settings: Record<string, unknown>;
  place: Point | null;
  background: { address: string; credit: string } | null;
}

/** A project as it is being edited, and all that undo takes back. It is never changed, only replaced. */
interface Work extends Omit<Project, "gridwalk-project" | "settings" | "place"> {
  settings: Values;
  /** The position of the plane's point 0,0. */
  origin: Point;
  /** What reading the map gave. All the states of one opened map share this object. */
  shown: ShownMap;
}

type OpenedMap = Omit<Work, "machine" | "order" | "sketch" | "background">;

interface Tiles {
  address: string;
  credit: string;
  /** The last level that the server has, where that is known. */
  deepest?: number;
}

type SettingPlace = "reading" | "machine" | "job" | "export" | "implied";

/** A row of the library's table of settings. */
interface Setting {
  name: string;
  control: "switch" | "choice" | "file" | "number" | "text";
  choices: string[];
  placeholder: string;
  repeats: boolean;
  suits: "any" | "cells" | "sites" | "ros";
  heading: string;
  help: string;
  default: string;
  place: SettingPlace;
  /** It has a meaning only beside one of these, if there are any. */
  needs: string[];
  excludes: string[];
}

interface Offer {
  settings: Setting[];
  machines: NamedMachine[];
  /** The name of the map on the command line. */
  map: string | null;
  tiles: string | null;
}

interface NamedMachine {
  name: string;
  settings: Values;
}

/** What the server keeps between its runs, the latest first. */
interface Kept {
  work: { id: string; name: string; time: number }[];
  machines: NamedMachine[];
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
  attributes: [key: string, value: string][];
  position: Point;
  outlines: Point[][];
}

interface Room {
  number: number;
  name: string | null;
  work_m2: number;
  rings: Point[][];
}

interface ShownMap {
  format: string | null;
  dock: Point | null;
  ab_lines: { name: string | null; points: Point[]; is_edge: boolean }[];
  rooms: Figure[];
  /** Whether the rooms are the map's own, and were not found. */
  names_rooms: boolean;
  /** Of a map of cells. */
  rows: number | null;
  warnings: string[];
  /** A map has one of these. */
  features?: { properties: Record<string, string> }[];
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

/** What a job has planned, or logged drives have swept. */
interface Outcome {
  figures: Summary;
  warnings: string[];
  scene: Scene;
  summary: string[];
}

/** A finished job. */
interface Result extends Outcome {
  id: string;
  /** Whether it was found at a lower effort than the project asks for. */
  isFastOnly?: boolean;
  repeatable: boolean;
}
