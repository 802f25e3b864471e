// The scene as data.rs writes it. Lengths are cells or metres, with y down.

type Point = [x: number, y: number];

/** A length on the ground that is drawn within a range of pixels. */
interface Size {
  ground: number;
  least: number;
  most: number | null;
}

type Shape =
  | { kind: "area"; path: string; colour: string }
  | { kind: "lines"; path: string; colour: string; width: Size; dashes: number[] }
  | { kind: "image"; address: string; pixel: number }
  | { kind: "marks"; outline: Point[]; rim: boolean; places: [...Point, angle: number][]; colour: string; size: Size }
  | { kind: "tag"; text: string; at: Point; colour: string };

type Units = "cells" | "metres" | "degrees";

/** How a corner is reached: by a lap, a lane, a transit, a dock leg, or in reverse. */
type Way = 0 | 1 | 2 | 3 | 4;

interface Trip {
  /** The layer that shows it. */
  key: number;
  name: string;
  robot: number;
  colour: string;
  /** Of the ground that it has swept. */
  tint: string;
  /** When its robot sets out on it. */
  begins: number;
  /** The way that its robot faces before it, which the viewer works out. */
  facing?: number;
  /** Each has the time of arrival, counted from `begins`, and any wait before the step that leads to it. */
  corners: [...Point, time: number, way: Way, wait?: number][];
}

/** In its own frame: x ahead and y to the left of the point that follows the route. */
interface Machine {
  /** Of a round body, where there is no footprint. */
  radius: number;
  footprint: Point[] | null;
  toolWidth: number;
  toolOffset: Point;
  toolShape: "round" | "bar";
}

/** `facing` is in radians from +x, clockwise on the screen. */
interface Pose {
  x: number;
  y: number;
  facing: number;
}

interface Scene {
  size: Point;
  units: Units;
  /** The positions at the corners, the middles of the sides and the centre, row by row. */
  positions: Point[];
  sampleSize: Point;
  /** The legend. Layers are numbered as these, and then as the trips. */
  keys: { label: string; sample: Shape[] }[];
  /** `driven` ones belong to a route, and `ground` ones to the map itself. */
  items: { shape: Shape; keys: number[]; driven: boolean; ground: boolean }[];
  /** Robot by robot, in driving order. */
  trips: Trip[];
  /** Where several trips are one image: the index of each pixel's trip, as its colour. */
  tripOfPixel: string | null;
  /** The layer of each `Way`, of the body and the tool, and of the swept ground, where there is one. */
  wayKeys: (number | null)[];
  partKeys: (number | null)[];
  sweptKey: number | null;
  reversingColour: string;
  /** Between turns. */
  speed: number;
  /** The way that each robot faces at its start, where its job says. */
  facings: (number | null)[];
  machine: Machine;
}

/** Two opposite corners: the least x and y, and the most. */
type Box = [Point, Point];

/** The plane that is panned over, in cells or metres with y down. It may outlast many scenes. */
interface Plane {
  units: Units;
  /** Column and row, x and y, or longitude and latitude. Null off the map. */
  position(point: Point): Point | null;
  /** Where a scene's top left corner lies, and the way that its top edge runs. */
  place(scene: Scene): Pose;
}

/** Takes over one pointer's drag from panning. */
interface Drag {
  move(pixel: Point): void;
  end(): void;
  cancel(): void;
}

/** What a page adds to the viewer. Each drawer gets the plane's view. */
interface Additions {
  /** Drawn in every frame, under all else. */
  background?: Drawer;
  /** Drawn with the scene, only when something has changed. */
  underScene?: Drawer;
  overScene?: Drawer;
  /** Drawn in every frame, over all else. */
  foreground?: Drawer;
  /** What Fit shows, in place of the scene. */
  bounds?(): Box | null;
  /** `reach` is how near to a thing this kind of pointer has to come, in pixels. */
  grab?(pixel: Point, reach: number): Drag | null;
  /** Returns whether it has used the tap. */
  tap?(pixel: Point, reach: number): boolean;
  hover?(pixel: Point | null): void;
}

/** Where the point 0,0 lies on a canvas, and the pixels to a unit. */
interface View {
  x: number;
  y: number;
  zoom: number;
}

/** Draws one shape under a view. */
type Drawer = (pen: CanvasRenderingContext2D, view: View) => void;
