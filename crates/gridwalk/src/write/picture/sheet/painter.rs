//! Turns a scene's shapes into the four things that a back end can draw.

use geo::Coord;

use super::font;
use crate::write::picture::scene::{Colour, Image, Shape, palette, rectangle};

/// A dash and the gap after it, in widths of the line.
pub(in crate::write) const DASHES: [f64; 2] = [2.6, 2.6];

/// A back end, which starts as white paper. All lengths are pixels, from the top left.
pub(in crate::write) trait Canvas {
    /// Fills what lies inside an odd number of the rings.
    fn fill(&mut self, rings: &[Vec<Coord>], colour: Colour);
    /// Draws lines with round joins and ends.
    fn stroke(&mut self, lines: &[Vec<Coord>], stroke: Stroke);
    /// Draws an image, pixel for pixel.
    fn image(&mut self, image: &Image, corner: Coord);
    /// Writes from `start` on the baseline.
    fn text(&mut self, text: &str, start: Coord, size: f64, colour: Colour);
}

#[derive(Clone, Copy)]
pub(in crate::write) struct Stroke {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

/// Where a scene's corner lies, and its pixels to a unit.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub origin: Coord,
    pub zoom: f64,
}

impl View {
    fn pixel(self, point: Coord) -> Coord {
        self.origin + point * self.zoom
    }

    fn pixels(self, lines: &[Vec<Coord>]) -> Vec<Vec<Coord>> {
        lines.iter().map(|line| line.iter().map(|&point| self.pixel(point)).collect()).collect()
    }
}

pub(super) struct Painter<'a> {
    pub canvas: &'a mut dyn Canvas,
    /// The factor by which text, and whatever has a fixed size in pixels, grows.
    pub growth: f64,
}

impl Painter<'_> {
    pub fn shape(&mut self, shape: &Shape, view: View) {
        match shape {
            Shape::Area { rings, colour } => self.canvas.fill(&view.pixels(rings), *colour),
            Shape::Lines { lines, pen } => {
                let width = pen.width.at(view.zoom, self.growth);
                let stroke = Stroke { colour: pen.colour, width, dashed: pen.dashed };
                self.canvas.stroke(&view.pixels(lines), stroke);
            }
            Shape::Image { image, .. } => self.canvas.image(image, view.origin),
            Shape::Marks { symbol, places, colour, size } => {
                let (outline, radius) = (symbol.outline(), size.at(view.zoom, self.growth));
                let ring = |&(at, angle): &(Coord, f64)| -> Vec<Coord> {
                    let (sin, cos) = angle.sin_cos();
                    let turned =
                        |p: &Coord| Coord { x: p.x * cos - p.y * sin, y: p.x * sin + p.y * cos };
                    let closed = outline.iter().chain(&outline[..1]);
                    closed.map(|corner| view.pixel(at) + turned(corner) * radius).collect()
                };
                let rings: Vec<_> = places.iter().map(ring).collect();
                if symbol.has_rim() {
                    let rim = Stroke { colour: palette::PAPER, width: radius * 0.5, dashed: false };
                    self.canvas.stroke(&rings, rim);
                }
                // One by one, since marks that overlap would cancel in a single fill.
                rings.chunks(1).for_each(|ring| self.canvas.fill(ring, *colour));
            }
            Shape::Tag { text, at, colour } => {
                const SIZE: f64 = 12.0;
                let size = Coord { x: font::width(text, SIZE) + 8.0, y: SIZE + 6.0 } * self.growth;
                self.canvas.fill(&[rectangle(view.pixel(*at) - size / 2.0, size)], *colour);
                self.text(text, view.pixel(*at), 0.5, SIZE, palette::PAPER);
            }
        }
    }

    /// Writes with `at` halfway up the letters, and `align` of the way along them.
    pub fn text(&mut self, text: &str, at: Coord, align: f64, size: f64, colour: Colour) {
        let size = size * self.growth;
        let start = at + Coord { x: -align * font::width(text, size), y: 0.36 * size };
        self.canvas.text(text, start, size, colour);
    }
}
