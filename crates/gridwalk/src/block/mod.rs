//! The `block` job: the fewest blocks that part two sides.
//!
//! Guarantee: without the spacing rule, a minimum, proved by as many disjoint paths. With it, a
//! minimum if the effort suffices, and else the best barrier found beside a proved bound.

mod board;
mod flow;
mod lattice;
mod paths;
mod pieces;
mod spaced;
#[cfg(test)]
mod tests;

use board::Board;

use crate::check::{View, certify};
use crate::error::{Error, Result};
use crate::plan::{BarrierJob, BarrierPlan, Body, Kind, ProofPath};
use crate::units::Units;
use crate::{BarrierSummary, Cell, CellSet, Grid, Ground, Plan, Search, contest};

/// The fewest blocked cells that leave no path from one side to the other.
///
/// Work and transit cells are both free, and may both be blocked; the sides' cells may not.
///
/// ```
/// use gridwalk::{Block, Cell, CellSet, Grid, Search};
///
/// let hall = Grid::board(3, 8)?;
/// let west_end = CellSet::rectangle(Cell::new(0, 0), Cell::new(2, 1));
/// let plan = Block::new().from(&west_end).to(&Cell::new(1, 6).into()).run(&hall, &Search::new())?;
/// assert_eq!(plan.blocked().len(), 3);
/// # Ok::<(), gridwalk::Error>(())
/// ```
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
        let grid = map.scaled(self.job.scale)?;
        let corners = [Cell::new(0, 0), Cell::new(grid.rows() - 1, grid.cols() - 1)];
        let mut job = BarrierJob { map: Some(map.hash()), ..self.job.clone() };
        for (side, corner, name) in
            [(&mut job.from, corners[0], "from"), (&mut job.to, corners[1], "to")]
        {
            if side.is_empty() {
                if !grid.is_free(corner) {
                    let message =
                        format!("the default side, corner {corner}, is a wall; name a free cell");
                    return Err(Error::bad_input(message).about(name));
                }
                *side = corner.into();
            }
        }
        let is_turtle = job.monotone
            && job.spaced
            && [job.from.clone(), job.to.clone()] == corners.map(CellSet::from)
            && !grid.ground.contains(&Ground::Forbidden);
        let Barrier { mut blocked, paths, lower_bound } = if is_turtle {
            Barrier::against_turtle(&grid)?
        } else {
            search.on_threads(|| Barrier::search(&grid, &job, search))?
        };
        search.advance(1.0);
        blocked.sort_unstable();
        let summary = BarrierSummary { lower_bound: lower_bound as u64, ..Default::default() };
        certify(View::Cells(map), Body::Barrier(BarrierPlan { job, blocked, paths, summary }))
    }
}

struct Barrier {
    blocked: Vec<Cell>,
    paths: Vec<ProofPath>,
    lower_bound: usize,
}

impl Barrier {
    fn against_turtle(board: &Grid) -> Result<Self> {
        let (rows, cols) = (board.rows(), board.cols());
        let blocked = contest::turtle(rows, cols)?.ok_or_else(|| {
            Error::impossible(format!(
                "no spaced barrier exists: on an empty board one side must be more than twice the other, and this board is {rows}×{cols}"
            ))
        })?;
        Ok(Self { lower_bound: blocked.len(), blocked, paths: Vec::new() })
    }

    fn search(grid: &Grid, job: &BarrierJob, search: &Search<'_>) -> Result<Self> {
        let mut board = Board::new(grid, job)?;
        pieces::join_through_walls(&mut board);
        let flow::MaximumFlow { mut cut, paths } = flow::maximum(&board);
        let paths = paths::for_proof(&board, paths);
        let mut lower_bound = cut.len();
        if job.spaced && board.touching_pair(&cut).is_some() {
            (cut, lower_bound) = spaced::fewest(&mut board, lower_bound, search)?;
        }
        Ok(Self { blocked: cut.into_iter().map(|at| board.cell(at)).collect(), paths, lower_bound })
    }
}
