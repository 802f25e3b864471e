//! Cuts walks into short pieces, the tasks that robots and trips share.
//!
//! Each work cell belongs to one visit of one walk. A piece begins and ends on cells that belong
//! to it, and where it can it ends at a corner, so that lanes stay whole. O(cells + moves).

use rand::RngExt;
use rand::seq::SliceRandom;

use super::paths::{Pose, backwards};
use crate::cover::routing::Port;
use crate::plan::MOVE;
use crate::search::Rng;
use crate::{CellRoute, Grid, Ground, Heading};

/// One end of a piece.
#[derive(Clone, Copy)]
pub(crate) struct PieceEnd {
    /// The robot's pose as it leaves the piece by this end.
    pub leaving: Pose,
    /// How many moves of the walk come before it.
    pub place: usize,
    /// The walk's heading here, and its cost so far.
    heading: Heading,
    cost: u64,
}

pub(crate) struct Piece {
    pub walk: usize,
    /// In the walk's order.
    pub ends: [PieceEnd; 2],
    /// The work cells that belong to it.
    pub work: i64,
}

pub(crate) struct Pieces<'a> {
    pub walks: Vec<&'a CellRoute>,
    /// In the order of the walks, and along each.
    pub all: Vec<Piece>,
    turn_cost: u64,
}

/// For each of `walks`, whether each cell on it belongs to that visit. Walks claim their cells in
/// the order given.
pub(crate) fn claims(grid: &Grid, walks: &[&CellRoute], order: &[usize]) -> Vec<Vec<bool>> {
    let mut taken = vec![false; grid.len()];
    let mut claims = vec![Vec::new(); walks.len()];
    for &walk in order {
        let cells = walks[walk].cells().map(|cell| grid.index(cell));
        let claim = |cell: usize| {
            grid.ground[cell] == Ground::Work && !std::mem::replace(&mut taken[cell], true)
        };
        claims[walk] = cells.map(claim).collect();
    }
    claims
}

/// The same, where the first `drawn` walks claim in random order, and the rest follow.
pub(super) fn claims_in_random_order(
    grid: &Grid,
    walks: &[&CellRoute],
    drawn: usize,
    rng: &mut Rng,
) -> Vec<Vec<bool>> {
    let mut order: Vec<usize> = (0..walks.len()).collect();
    order[..drawn].shuffle(rng);
    claims(grid, walks, &order)
}

impl<'a> Pieces<'a> {
    pub fn new(turn_cost: u64) -> Self {
        Self { walks: Vec::new(), all: Vec::new(), turn_cost }
    }

    /// Adds the pieces of a walk, of about `length` cells each; with a length of 1, of one cell.
    pub fn cut(
        &mut self,
        grid: &Grid,
        walk: &'a CellRoute,
        claimed: &[bool],
        length: usize,
        rng: &mut Rng,
    ) {
        let moves = &walk.moves;
        let arriving = |place: usize| moves.get(place.saturating_sub(1)).copied();
        let mut cells = walk.cells().map(|cell| grid.index(cell)).enumerate();
        let (mut passed, mut cost) = (0, 0);
        // Ends are asked for in order, so the walk is read once.
        let mut arrive = |place: usize| {
            let cell = cells.find(|&(at, _)| at == place).expect("the place is on the walk").1;
            for at in std::mem::replace(&mut passed, place)..place {
                cost += MOVE + self.turn(moves[at.saturating_sub(1)], moves[at]);
            }
            let heading = arriving(place).unwrap_or(Heading::East);
            PieceEnd { leaving: Pose::new(cell, heading), place, heading, cost }
        };
        let (mut pieces, mut next) = (Vec::new(), 0);
        while let Some(first) = (next..claimed.len()).find(|&place| claimed[place]) {
            let last = piece_end(moves, claimed, first, length, rng);
            let mut entry = arrive(first);
            let exit = if last > first { arrive(last) } else { entry };
            if last > first {
                entry.cost += self.turn(entry.heading, moves[first]);
                entry.heading = moves[first];
            }
            entry.leaving = Pose::new(entry.leaving.cell(), entry.heading.opposite());
            let work = claimed[first..=last].iter().filter(|&&claimed| claimed).count() as i64;
            pieces.push(Piece { walk: self.walks.len(), ends: [entry, exit], work });
            next = last + 1;
        }
        self.all.append(&mut pieces);
        self.walks.push(walk);
    }

    fn turn(&self, from: Heading, to: Heading) -> u64 {
        u64::from(from.turns_to(to)) * self.turn_cost
    }

    pub fn end_at(&self, port: Port) -> &PieceEnd {
        &self.all[port as usize / 2].ends[port as usize % 2]
    }

    pub fn service(&self, piece: usize) -> u64 {
        let [entry, exit] = &self.all[piece].ends;
        exit.cost - entry.cost
    }

    /// The cost of a transit that follows the walk, if both ports are on one.
    pub fn cost_along(&self, a: Port, b: Port) -> Option<u64> {
        let walk = |port: Port| self.all.get(port as usize / 2).map(|piece| piece.walk);
        (walk(a)? == walk(b)?).then(|| {
            let (from, to) = (self.end_at(a.min(b)), self.end_at(a.max(b)));
            let setting_out = self.turn(from.leaving.heading(), from.heading);
            let arriving = self.turn(to.heading, to.leaving.heading().opposite());
            to.cost - from.cost + setting_out + arriving
        })
    }

    /// The moves between two ports of one walk.
    pub fn moves_along(&self, from: Port, to: Port) -> Vec<Heading> {
        let moves = &self.walks[self.all[from as usize / 2].walk].moves;
        let (first, last) = (self.end_at(from).place, self.end_at(to).place);
        if first <= last {
            moves[first..last].to_vec()
        } else {
            backwards(&moves[last..first]).collect()
        }
    }
}

/// The place of the last cell of the piece that begins at `first`.
fn piece_end(
    moves: &[Heading],
    claimed: &[bool],
    first: usize,
    length: usize,
    rng: &mut Rng,
) -> usize {
    let least = rng.random_range(1..=length);
    let most = rng.random_range(length..=3 * length - 2);
    let mut last = first;
    for place in first..claimed.len().min(first + most) {
        if claimed[place] {
            last = place;
        } else if place - last > length / 2 {
            break;
        }
        let is_corner = place > 0 && moves.get(place) != Some(&moves[place - 1]);
        if is_corner && last + 1 - first >= least {
            break;
        }
    }
    last
}
