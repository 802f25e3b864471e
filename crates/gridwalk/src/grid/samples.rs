//! Grids for the unit tests.

use rand::RngExt;

use super::{Cell, Grid, Ground};
use crate::search::Rng;

impl Grid {
    /// From rows of `.`, `~` and `#`, parted by white space.
    pub(crate) fn sketch(picture: &str) -> Self {
        let rows: Vec<&[u8]> = picture.split_whitespace().map(str::as_bytes).collect();
        let ground = |cell: Cell| match rows[cell.row() as usize][cell.col() as usize] {
            b'.' => Ground::Work,
            b'~' => Ground::Transit,
            _ => Ground::Forbidden,
        };
        Self::from_fn(rows.len() as u32, rows[0].len() as u32, ground).unwrap()
    }

    /// One region of at most `side` × `side` cells, with these shares of walls and transit.
    pub(crate) fn random(rng: &mut Rng, side: u32, walls: f64, transit: f64) -> Self {
        let (rows, cols) = (rng.random_range(1..=side), rng.random_range(1..=side));
        let mut grid = Self::from_fn(rows, cols, |cell| match cell {
            _ if cell == Cell::new(0, 0) => Ground::Work,
            _ if rng.random_bool(walls) => Ground::Forbidden,
            _ if rng.random_bool(transit) => Ground::Transit,
            _ => Ground::Work,
        })
        .unwrap();
        let kept = grid.reachable([grid.largest_region().unwrap().first]);
        for (ground, _) in grid.ground.iter_mut().zip(kept).filter(|&(_, kept)| !kept) {
            *ground = Ground::Forbidden;
        }
        grid
    }

    pub(crate) fn random_free_cell(&self, rng: &mut Rng) -> Cell {
        let free: Vec<_> =
            (0..self.len()).map(|i| self.cell(i)).filter(|&c| self.is_free(c)).collect();
        free[rng.random_range(0..free.len())]
    }
}
