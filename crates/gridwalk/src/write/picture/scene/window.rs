//! The part of a cell map that a picture shows, and its cells as shapes.

use geo::Coord;

use super::{Colour, Coordinates, Image, Scene, Shape, rectangle};
use crate::Cell;
use crate::write::cells::board::{Board, Tile};

/// Up to this many cells a side, cells and routes are drawn one by one.
const DETAILED_SIDE: u32 = 1024;
/// The most pixels on a side of an image of cells.
const IMAGE_SIDE: u32 = 2048;

/// The cells that are not wall, with a rim of one cell.
#[derive(Clone, Copy)]
pub(super) struct Window {
    top: u32,
    left: u32,
    rows: u32,
    cols: u32,
}

impl Window {
    pub fn of(board: &Board) -> Self {
        let known = |tile: &Tile| *tile != Tile::Wall;
        let spans = (0_u32..).zip(board.lines()).filter_map(|(row, line)| {
            let (first, last) = (line.iter().position(known)?, line.iter().rposition(known)?);
            Some([row, first as u32, row, last as u32])
        });
        let [top, left, bottom, right] = spans
            .reduce(|a, b| [a[0], a[1].min(b[1]), b[2], a[3].max(b[3])])
            .unwrap_or([0, 0, board.rows, board.cols]);
        let (top, left) = (top.saturating_sub(1), left.saturating_sub(1));
        let (rows, cols) = ((bottom + 2).min(board.rows) - top, (right + 2).min(board.cols) - left);
        Self { top, left, rows, cols }
    }

    /// An empty scene of this window. Where it is detailed, a cell is a whole number of pixels.
    pub fn scene(self) -> Scene {
        let zoom = match self.side() {
            side @ ..=300 => f64::from((1000 / side).clamp(7, 48)),
            301..=560 => 5.0,
            561..=DETAILED_SIDE => 3.0,
            _ => 1.0 / f64::from(self.cells_to_a_pixel()),
        };
        let size = Coord { x: self.cols.into(), y: self.rows.into() };
        Scene::new(size, zoom, Coordinates::Cells { corner: self.corner() })
    }

    /// The column and row at its top left.
    pub fn corner(self) -> Coord {
        Coord { x: self.left.into(), y: self.top.into() }
    }

    pub fn is_detailed(self) -> bool {
        self.side() <= DETAILED_SIDE
    }

    /// The cells of one kind: rectangles or, on a large map, an image.
    pub fn cells(self, board: &Board, wanted: Tile, colour: Colour) -> Shape {
        let lines = board.lines().skip(self.top as usize).take(self.rows as usize);
        let lines = lines.map(|line| &line[self.left as usize..][..self.cols as usize]);
        if self.is_detailed() || !board.tiles.contains(&wanted) {
            let mut rings = Vec::new();
            for (row, line) in lines.enumerate().filter(|(_, line)| line.contains(&wanted)) {
                let mut corner = Coord { x: 0.0, y: row as f64 };
                for run in line.chunk_by(|a, b| a == b) {
                    if run[0] == wanted {
                        rings.push(rectangle(corner, Coord { x: run.len() as f64, y: 1.0 }));
                    }
                    corner.x += run.len() as f64;
                }
            }
            return Shape::Area { rings, colour };
        }
        let mut image = self.blank_image();
        let mut counts = vec![0_u32; image.pixels.len()];
        for (row, line) in (self.top..).zip(lines) {
            let cells = (self.left..).zip(line).filter(|&(_, &tile)| tile == wanted);
            cells
                .filter_map(|(col, _)| self.pixel(Cell::new(row, col)))
                .for_each(|at| counts[at] += 1);
        }
        let step = self.cells_to_a_pixel();
        let full = step.min(self.rows) * step.min(self.cols);
        let [red, green, blue] = colour.0;
        for (pixel, count) in image.pixels.iter_mut().zip(counts) {
            *pixel = [red, green, blue, (count * 255).div_ceil(full) as u8];
        }
        Shape::Image { image, colour }
    }

    pub fn blank_image(self) -> Image {
        let [width, height] =
            [self.cols, self.rows].map(|side| side.div_ceil(self.cells_to_a_pixel()));
        Image { width, height, pixels: vec![[0; 4]; width as usize * height as usize] }
    }

    /// The place of a cell in an image of this window.
    pub fn pixel(self, cell: Cell) -> Option<usize> {
        let (row, col) = (cell.row().wrapping_sub(self.top), cell.col().wrapping_sub(self.left));
        let step = self.cells_to_a_pixel();
        (row < self.rows && col < self.cols)
            .then(|| (row / step * self.cols.div_ceil(step) + col / step) as usize)
    }

    fn side(self) -> u32 {
        self.rows.max(self.cols)
    }

    fn cells_to_a_pixel(self) -> u32 {
        self.side().div_ceil(IMAGE_SIDE)
    }
}
