//! One walk over every work cell that its start can reach.

use crate::{Cell, Grid, Heading, Search};

/// One robot, one trip.
#[derive(Clone, Copy)]
pub(crate) struct Tour<'a> {
    pub grid: &'a Grid,
    /// A free cell.
    pub start: Cell,
    /// A cell that `start` can reach, or `None` for anywhere.
    pub end: Option<Cell>,
    /// In thousandths of a move.
    pub turn_cost: u64,
}

impl Tour<'_> {
    /// A short walk. `share` scales the work that the search's effort allows for so many cells.
    pub fn solve(&self, _search: &Search<'_>, _share: f64) -> Vec<Heading> {
        // Depth first, there and back.
        let mut seen = vec![false; self.grid.len()];
        let (mut moves, mut trail, mut here) = (Vec::new(), Vec::<Heading>::new(), self.start);
        let mut to_end = Vec::new();
        loop {
            seen[self.grid.index(here)] = true;
            if Some(here) == self.end {
                to_end.clone_from(&trail);
            }
            let fresh = |&h: &Heading| {
                self.grid.is_free(here.step(h)) && !seen[self.grid.index(here.step(h))]
            };
            let heading = match Heading::ALL.into_iter().find(fresh) {
                Some(heading) => *trail.push_mut(heading),
                None => match trail.pop() {
                    Some(heading) => heading.opposite(),
                    None => return [moves, to_end].concat(),
                },
            };
            moves.push(heading);
            here = here.step(heading);
        }
    }

    /// A walk that costs no more than `walk`, which must be valid for this tour already.
    pub fn improve(&self, walk: &[Heading], _search: &Search<'_>, _share: f64) -> Vec<Heading> {
        walk.to_vec()
    }

    /// In thousandths of a move. No valid walk costs less.
    pub fn lower_bound(&self, _search: &Search<'_>) -> u64 {
        0
    }
}
