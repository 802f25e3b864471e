//! The local changes that connect two pieces of a walk.

use super::Board;
use super::state::{ILLEGAL, Prices, Role, Side, State};

/// New states for two to four cells (a junction repeats its one cell), and what they add to the price.
#[derive(Clone, Copy)]
pub struct Splice {
    pub extra: i32,
    cells: [(usize, State); 4],
}

impl Splice {
    pub fn cells(&self) -> [(usize, State); 4] {
        self.cells
    }

    /// Turns the crossing at `at` into a junction.
    pub fn junction(board: &Board, prices: &Prices, at: usize) -> Self {
        Self { extra: 2 * prices.turn, cells: [(at, board.cells[at].joined()); 4] }
    }

    /// The cheapest way across the unused edge from `at` by `side`: driving it there and back, or
    /// flipping a unit square beside it. A flip needs two parallel edges in different pieces:
    /// `apart` says whether they are, given one end of each and their axis.
    pub fn across(
        board: &Board,
        prices: &Prices,
        at: usize,
        side: Side,
        mut apart: impl FnMut(usize, usize, usize) -> bool,
    ) -> Option<Self> {
        let over = board.next(at, side);
        let (here, there) = (board.cells[at], board.cells[over]);
        if there.role() == Role::Frozen || here.role() == Role::Frozen {
            return None;
        }
        // Work that is not driven yet has no legal price, and has cost nothing so far.
        let old = |state: State| prices.of(state) % ILLEGAL;
        let (near, far) =
            ((at, here.plus(side, 2).joined()), (over, there.plus(side ^ 2, 2).joined()));
        let extra = prices.of(near.1) + prices.of(far.1) - old(here) - old(there);
        let mut best = Self { extra, cells: [near, far, near, far] };
        for along in [side ^ 1, side ^ 3] {
            if here.uses(along) == 0 || there.uses(along) == 0 {
                continue;
            }
            let beside = [at, over].map(|place| board.next(place, along));
            let frozen = beside.iter().any(|&place| board.cells[place].role() == Role::Frozen);
            if frozen || board.cells[beside[0]].uses(side) != 0 || !apart(at, over, along % 2) {
                continue;
            }
            // Each parallel edge loses a pass or, where that saves turns, gains one.
            let half = |first: usize, second: usize, cross: Side| {
                let (a, b) = (board.cells[first], board.cells[second]);
                let changed = |change: i32| {
                    let new = [a.plus(along, change), b.plus(along ^ 2, change)]
                        .map(|s| s.plus(cross, 1).joined());
                    (
                        prices.of(new[0]) + prices.of(new[1]) - old(a) - old(b),
                        [(first, new[0]), (second, new[1])],
                    )
                };
                let fewer = changed(-1);
                let more =
                    (a.uses(along) == 1 && 2 * prices.turn > prices.step).then(|| changed(1));
                more.filter(|more| more.0 < fewer.0).unwrap_or(fewer)
            };
            let (near, far) = (half(at, beside[0], side), half(over, beside[1], side ^ 2));
            if near.0 + far.0 < best.extra {
                best = Self {
                    extra: near.0 + far.0,
                    cells: [near.1[0], near.1[1], far.1[0], far.1[1]],
                };
            }
        }
        Some(best)
    }
}
