//! What each cell of a map is under a plan. Pictures and the terminal both draw from it.
//!
//! O(cells + moves). Cells of a plan that lie off the map are passed over.

use crate::error::Result;
use crate::plan::{BarrierPlan, CellPlan};
use crate::write::trips;
use crate::{Cell, Grid, Ground, Heading};

/// The one thing that is shown of a cell.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(in crate::write) enum Tile {
    Work,
    Wall,
    Transit,
    Keepout,
    OutsideZone,
    Done,
    Twice,
    LeftOut,
    Unreachable,
    From,
    To,
    /// Joined to `From` once the blocks stand.
    NearSide,
    /// Joined to `To` once the blocks stand.
    FarSide,
    Block,
}

pub(in crate::write) struct Board {
    pub rows: u32,
    pub cols: u32,
    /// In reading order.
    pub tiles: Vec<Tile>,
}

impl Board {
    pub fn of_map(grid: &Grid) -> Self {
        let tile = |ground: &Ground| match ground {
            Ground::Work => Tile::Work,
            Ground::Transit => Tile::Transit,
            Ground::Forbidden => Tile::Wall,
        };
        Self { rows: grid.rows(), cols: grid.cols(), tiles: grid.ground.iter().map(tile).collect() }
    }

    pub fn of_routes(map: &Grid, plan: &CellPlan) -> Result<Self> {
        let job = &plan.job;
        let mut board = Self::of_map(&map.scaled(job.scale)?);
        let grid = job.ground(map)?;
        let done = job.done.mask(&grid);
        let reachable = grid.reachable(job.robots.iter().map(|robot| robot.start));
        let entries = entries(&grid, plan);
        for (at, tile) in board.tiles.iter_mut().enumerate() {
            *tile = match (*tile, grid.ground[at]) {
                (Tile::Wall, _) => Tile::Wall,
                (_, Ground::Forbidden) => Tile::Keepout,
                (Tile::Transit, _) => Tile::Transit,
                (_, Ground::Transit) if done[at] => Tile::Done,
                (_, Ground::Transit) => Tile::OutsideZone,
                _ if entries[at] > 1 => Tile::Twice,
                _ if entries[at] == 1 => Tile::Work,
                _ if reachable[at] => Tile::LeftOut,
                _ => Tile::Unreachable,
            };
        }
        Ok(board)
    }

    pub fn of_barrier(map: &Grid, plan: &BarrierPlan) -> Result<Self> {
        let mut grid = map.scaled(plan.job.scale)?;
        let mut board = Self::of_map(&grid);
        for &block in &plan.blocked {
            if grid.is_free(block) {
                let at = grid.index(block);
                (grid.ground[at], board.tiles[at]) = (Ground::Forbidden, Tile::Block);
            }
        }
        let sides =
            [(&plan.job.from, Tile::From, Tile::NearSide), (&plan.job.to, Tile::To, Tile::FarSide)];
        for (cells, own, joined) in sides {
            let mask = cells.mask(&grid);
            let reachable = if plan.job.monotone {
                monotone_reach(&grid, &mask, own == Tile::To)
            } else {
                grid.reachable((0..grid.len()).filter(|&at| mask[at]).map(|at| grid.cell(at)))
            };
            for (at, tile) in board.tiles.iter_mut().enumerate() {
                if mask[at] && grid.ground[at] != Ground::Forbidden {
                    *tile = own;
                } else if reachable[at] && *tile == Tile::Work {
                    *tile = joined;
                }
            }
        }
        Ok(board)
    }

    /// The place of a cell in `tiles`.
    pub fn index(&self, cell: Cell) -> Option<usize> {
        (cell.row() < self.rows && cell.col() < self.cols)
            .then(|| cell.row() as usize * self.cols as usize + cell.col() as usize)
    }

    pub fn lines(&self) -> impl Iterator<Item = &[Tile]> {
        self.tiles.chunks(self.cols as usize)
    }
}

/// The free cells that `side` reaches going right and down or, if `backwards`, left and up.
fn monotone_reach(grid: &Grid, side: &[bool], backwards: bool) -> Vec<bool> {
    let behind =
        if backwards { [Heading::South, Heading::East] } else { [Heading::North, Heading::West] };
    let mut reached = vec![false; grid.len()];
    for step in 0..grid.len() {
        let at = if backwards { grid.len() - 1 - step } else { step };
        let cell = grid.cell(at);
        let leads_here = |from: Cell| grid.is_free(from) && reached[grid.index(from)];
        reached[at] = grid.is_free(cell)
            && (side[at] || behind.iter().any(|&heading| leads_here(cell.step(heading))));
    }
    reached
}

/// How often each cell is entered. Coming home, and setting out again, are not entries.
fn entries(grid: &Grid, plan: &CellPlan) -> Vec<u8> {
    let mut entries = vec![0_u8; grid.len()];
    for (trip, route) in trips::of_cells(plan) {
        for (driven, cell) in route.cells().enumerate().filter(|&(_, cell)| grid.is_free(cell)) {
            let comes_home = driven > 0 && driven == route.moves.len() && cell == route.start;
            let sets_out_again = driven == 0 && trip.number > 1;
            if !comes_home && !sets_out_again {
                let count = &mut entries[grid.index(cell)];
                *count = count.saturating_add(1);
            }
        }
    }
    entries
}
