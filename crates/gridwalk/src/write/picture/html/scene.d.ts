// The scene as mod.rs stores it in the page. Lengths are cells or metres, with y down.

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

interface Trip {
  /** The layer that shows it. */
  key: number;
  colour: string;
  /** Of the ground that it has swept. */
  tint: string;
  /** When its robot sets out on it, and whether that is the robot's first and last trip. */
  begins: number;
  first: boolean;
  last: boolean;
  /** Each has the time since `begins`, and the state on the way there: tool off, tool on, or reversing. */
  corners: [...Point, time: number, state: 0 | 1 | 2][];
}

interface Scene {
  size: Point;
  units: "cells" | "metres" | "degrees";
  /** The positions at the corners, the middles of the sides and the centre, row by row. */
  positions: Point[];
  sampleSize: Point;
  keys: { label: string; sample: Shape[] }[];
  items: { shape: Shape; keys: number[]; driven: boolean }[];
  trips: Trip[];
  toolWidth: number;
  bodyRadius: number;
  reversingColour: string;
}

/** Where the scene's corner lies on a canvas, and the pixels to a unit. */
interface View {
  x: number;
  y: number;
  zoom: number;
}

/** Draws one shape under a view. */
type Drawer = (pen: CanvasRenderingContext2D, view: View) => void;
