//! The map as the barrier searches see it: a byte of flags a cell, in a frame that no step leaves.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::plan::BarrierJob;
use crate::{Cell, Grid, Ground, Heading};

/// A path may enter the cell.
pub(super) const FREE: u8 = 1;
/// The cell belongs to the `from` side. So may a wall, to hold the side together.
pub(super) const FROM: u8 = 2;
/// The cell belongs to the `to` side.
pub(super) const TO: u8 = 4;
/// The outer ring of the frame. The inner ring is plain wall.
pub(super) const VOID: u8 = 8;
/// The spaced search may put a block here.
pub(super) const BLOCKABLE: u8 = 16;

const FRAME: usize = 2;

/// Cells are named by their index in `flags`.
#[derive(Clone)]
pub(super) struct Board {
    pub flags: Vec<u8>,
    pub stride: usize,
    pub monotone: bool,
    /// The free cells of `from` with a legal move out of it, in reading order.
    pub sources: Vec<usize>,
    /// The free cells of `to` with a legal move into it, in reading order.
    pub sinks: Vec<usize>,
}

impl Board {
    /// Refuses a side with no free cell, and sides with no room for a block between them.
    pub fn new(grid: &Grid, job: &BarrierJob) -> Result<Self> {
        let (rows, cols) = (grid.rows() as usize, grid.cols() as usize);
        let stride = cols + 2 * FRAME;
        let mut flags = vec![VOID; (rows + 2 * FRAME) * stride];
        for row in flags.chunks_mut(stride).skip(1).take(rows + 2) {
            row[1..stride - 1].fill(0);
        }
        let (sources, sinks) = (Vec::new(), Vec::new());
        let mut board = Self { flags, stride, monotone: job.monotone, sources, sinks };
        for (set, side, name) in [(&job.from, FROM, "from"), (&job.to, TO, "to")] {
            let rows = board.flags[FRAME * stride + FRAME..].chunks_mut(stride);
            for ((row, ground), inside) in
                rows.zip(grid.ground.chunks(cols)).zip(set.mask(grid).chunks(cols))
            {
                for ((flags, &ground), &inside) in row.iter_mut().zip(ground).zip(inside) {
                    *flags |=
                        (FREE * u8::from(ground != Ground::Forbidden)) | (side * u8::from(inside));
                }
            }
            if !board.flags.iter().any(|flags| flags & (FREE | side) == FREE | side) {
                let message = "this side has only walls, or lies off the map; give it a free cell";
                return Err(Error::bad_input(message).about(name));
            }
        }
        board.find_edges_of_sides()?;
        Ok(board)
    }

    fn find_edges_of_sides(&mut self) -> Result<()> {
        let inseparable = |why| Err(Error::impossible(format!("no barrier exists: {why}")));
        if let Some(at) = self.flags.iter().position(|&flags| flags == FREE | FROM | TO) {
            return inseparable(format!("the sides overlap at cell {}", self.cell(at)));
        }
        for at in 0..self.flags.len() {
            if self.flags[at] == FROM | TO {
                self.flags[at] = 0;
            } else if self.is_source(at) {
                if let Some(next) = self.ahead(at).find(|&next| self.is_sink(next)) {
                    let (from, to) = (self.cell(at), self.cell(next));
                    return inseparable(format!(
                        "the sides are one move apart, from {from} to {to}"
                    ));
                }
                if self.ahead(at).any(|next| self.is_between(next)) {
                    self.sources.push(at);
                }
            } else if self.is_sink(at) && self.behind(at).any(|last| self.is_between(last)) {
                self.sinks.push(at);
            }
        }
        Ok(())
    }

    pub fn cell(&self, at: usize) -> Cell {
        Cell::new((at / self.stride - FRAME) as u32, (at % self.stride - FRAME) as u32)
    }

    pub fn has(&self, at: usize, flag: u8) -> bool {
        self.flags[at] & flag != 0
    }

    pub fn is_source(&self, at: usize) -> bool {
        self.flags[at] == FREE | FROM
    }

    pub fn is_sink(&self, at: usize) -> bool {
        self.flags[at] == FREE | TO
    }

    /// Whether the cell is free and in neither side.
    pub fn is_between(&self, at: usize) -> bool {
        self.flags[at] & (FREE | FROM | TO) == FREE
    }

    pub fn step(&self, at: usize, heading: Heading) -> usize {
        at.wrapping_add([self.stride.wrapping_neg(), 1, self.stride, usize::MAX][heading as usize])
    }

    /// The heading from a cell to its neighbour.
    pub fn heading(&self, from: usize, to: usize) -> Heading {
        let heading = Heading::ALL.into_iter().find(|&heading| self.step(from, heading) == to);
        heading.expect("the cells are neighbours")
    }

    /// The cells one legal move after this one, free or not.
    pub fn ahead(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        [at + 1, at + self.stride, at - 1, at - self.stride].into_iter().take(self.move_count())
    }

    /// The cells one legal move before this one, free or not.
    pub fn behind(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        [at - 1, at - self.stride, at + 1, at + self.stride].into_iter().take(self.move_count())
    }

    fn move_count(&self) -> usize {
        if self.monotone { 2 } else { 4 }
    }

    /// The eight cells around one, clockwise from north.
    pub fn ring(&self, at: usize) -> [usize; 8] {
        let (above, below) = (at - self.stride, at + self.stride);
        [above, above + 1, at + 1, below + 1, below, below - 1, at - 1, above - 1]
    }

    /// Whether two cells are the same, or share a side or a corner.
    pub fn touch(&self, a: usize, b: usize) -> bool {
        let apart = a.abs_diff(b);
        apart <= 1 || apart.abs_diff(self.stride) <= 1
    }

    /// The first two of these distinct cells that touch.
    pub fn touching_pair(&self, cells: &[usize]) -> Option<[usize; 2]> {
        let mut earlier = HashSet::new();
        cells.iter().find_map(|&cell| {
            earlier.insert(cell);
            let other = self.ring(cell).into_iter().find(|other| earlier.contains(other))?;
            Some([other, cell])
        })
    }
}
