//! The `block` job: the fewest blocks that part two sides.

use crate::error::Result;
use crate::plan::{BarrierJob, Kind, Units};
use crate::{CellSet, Grid, Plan, Search};

/// The fewest blocked cells that leave no path from one side to the other.
#[derive(Clone, Debug)]
pub struct Block {
    job: BarrierJob,
}

impl Default for Block {
    fn default() -> Self {
        let (from, to) = (CellSet::default(), CellSet::default());
        Self {
            job: BarrierJob {
                kind: Kind::Block,
                units: Units::Cells,
                map: None,
                scale: 1,
                from,
                to,
                monotone: false,
                spaced: false,
            },
        }
    }
}

impl Block {
    /// A barrier between the top-left and the bottom-right cell.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds free cells that paths start from. The default is the top-left cell.
    #[must_use]
    pub fn from(mut self, side: &CellSet) -> Self {
        self.job.from.add(side);
        self
    }

    /// Adds free cells that paths end on. The default is the bottom-right cell.
    #[must_use]
    pub fn to(mut self, side: &CellSet) -> Self {
        self.job.to.add(side);
        self
    }

    /// Paths go only right and down.
    #[must_use]
    pub fn monotone(mut self) -> Self {
        self.job.monotone = true;
        self
    }

    /// No two new blocks share a side or a corner. They may touch walls.
    #[must_use]
    pub fn spaced(mut self) -> Self {
        self.job.spaced = true;
        self
    }

    /// Splits each cell of the map into `scale` × `scale` cells, which every position then counts.
    /// The default is 1.
    #[must_use]
    pub fn scale(mut self, scale: u32) -> Self {
        self.job.scale = scale;
        self
    }

    /// Finds the barrier and checks it.
    ///
    /// # Errors
    /// Bad settings, a job that is proved impossible, or one that the search could not decide.
    pub fn run(&self, map: &Grid, search: &Search<'_>) -> Result<Plan> {
        todo!()
    }
}
