//! A region as 2×2 blocks. A trip that holds a line of them goes out and comes back with no waste.

use std::collections::VecDeque;

use crate::{Cell, Grid, Ground, Heading};

/// The cells of a block, and so the moves that it takes to pass one on the way out and back.
pub(super) const CELLS: u8 = 4;

/// Blocks in reading order, with a border of empty ones.
pub(super) struct Blocks {
    stride: usize,
    /// The work cells of each.
    pub work: Vec<u8>,
    /// A bit for each side across which a move leads, in the order of [`Heading::ALL`].
    links: Vec<u8>,
    pub dock: usize,
}

impl Blocks {
    /// Of the region that holds `dock`.
    pub fn new(grid: &Grid, dock: Cell) -> Self {
        let stride = grid.cols().div_ceil(2) as usize + 2;
        let empty = vec![0; stride * (grid.rows().div_ceil(2) as usize + 2)];
        let mut blocks = Self { stride, work: empty.clone(), links: empty, dock: 0 };
        blocks.dock = blocks.holding(dock);
        let reachable = grid.reachable([dock]);
        for cell in (0..grid.len()).filter(|&index| reachable[index]).map(|index| grid.cell(index))
        {
            let block = blocks.holding(cell);
            blocks.work[block] += u8::from(grid.ground(cell) == Ground::Work);
            for (side, next) in Heading::ALL.map(|way| cell.step(way)).into_iter().enumerate() {
                let leaves = grid.is_free(next) && blocks.holding(next) != block;
                blocks.links[block] |= u8::from(leaves) << side;
            }
        }
        blocks
    }

    pub fn len(&self) -> usize {
        self.work.len()
    }

    pub fn holding(&self, cell: Cell) -> usize {
        (cell.row() as usize / 2 + 1) * self.stride + cell.col() as usize / 2 + 1
    }

    /// The top left cell of a block.
    pub fn corner(&self, block: usize) -> Cell {
        Cell::new(2 * (block / self.stride - 1) as u32, 2 * (block % self.stride - 1) as u32)
    }

    /// The share of a block that is work.
    pub fn fullness(&self, block: usize) -> f64 {
        f64::from(self.work[block]) / f64::from(CELLS)
    }

    pub fn is_whole(&self, block: usize) -> bool {
        self.work[block] == CELLS
    }

    /// The eight blocks round one, clockwise from the north.
    #[inline]
    pub fn ring(&self, block: usize) -> [usize; 8] {
        let (north, south) = (block - self.stride, block + self.stride);
        [north, north + 1, block + 1, south + 1, south, south - 1, block - 1, north - 1]
    }

    /// The sides that lead to another block, each with that block. `side ^ 2` leads back.
    pub fn neighbours(&self, block: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (links, ring) = (self.links[block], self.ring(block));
        (0..4).filter(move |side| links >> side & 1 == 1).map(move |side| (side, ring[2 * side]))
    }

    /// Each block that `sources` lead to over `open` ones, nearest first, with the block before it.
    /// A source comes after itself.
    pub fn spread(
        &self,
        sources: impl IntoIterator<Item = usize>,
        open: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (usize, usize)> {
        let mut seen = vec![false; self.len()];
        let sources =
            sources.into_iter().filter(|&block| !std::mem::replace(&mut seen[block], true));
        let mut queue: VecDeque<_> = sources.map(|block| (block, block)).collect();
        std::iter::from_fn(move || {
            let (block, before) = queue.pop_front()?;
            for (_, next) in self.neighbours(block) {
                if open(next) && !std::mem::replace(&mut seen[next], true) {
                    queue.push_back((next, block));
                }
            }
            Some((block, before))
        })
    }
}
