//! Lower bounds on the moves of a visit, each with its reason in words. O(cells).

use super::problem::Problem;
use crate::{Cell, Ground, Heading};

/// No walk has fewer moves.
pub(super) struct Bound {
    pub moves: u64,
    /// Ends the sentence "N cells take at least M moves: ".
    pub reason: String,
}

/// The best of the bounds; of equals, the simplest. `depths` are the moves from the start.
pub(super) fn fewest_moves(problem: &Problem<'_>, depths: &[u32]) -> Bound {
    let count = problem.count as u64;
    if count == 1 {
        return Bound { moves: 0, reason: "the start is one".into() };
    }
    let layers = layers(problem, depths);
    let plain = Bound {
        moves: count - 1 + u64::from(problem.returning),
        reason: if problem.returning {
            "a move enters at most one new cell, and the last enters the start"
        } else {
            "a move enters at most one new cell"
        }
        .into(),
    };
    let bounds = [
        by_dead_ends(problem, depths),
        by_distance(problem, &layers),
        by_colours(problem, &layers),
        plain,
    ];
    let mut best = bounds.into_iter().max_by_key(|bound| bound.moves).expect("there are four");
    if problem.returning && best.moves % 2 == 1 {
        best.moves += 1;
        best.reason += ", and a walk that returns has an even number of moves";
    }
    best
}

/// The work cells at each distance from the start.
pub(super) fn layers(problem: &Problem<'_>, depths: &[u32]) -> Vec<u64> {
    let mut layers = Vec::new();
    for (&depth, &ground) in depths.iter().zip(&problem.grid.ground) {
        if depth < u32::MAX && ground == Ground::Work {
            layers.resize(layers.len().max(depth as usize + 1), 0);
            layers[depth as usize] += 1;
        }
    }
    layers
}

fn by_colours(problem: &Problem<'_>, layers: &[u64]) -> Bound {
    let [own, other] = [0, 1].map(|colour| layers.iter().skip(colour).step_by(2).sum::<u64>());
    let count = problem.count as u64;
    // The cells of the other colour are entered by the odd moves, and the start's by the even.
    let for_other = (2 * count.saturating_sub(own)).saturating_sub(1);
    let for_own = 2 * count.saturating_sub(other + u64::from(!problem.returning));
    let reason = format!(
        "each move changes colour as on a chessboard, and only {own} cells in reach have the \
         start's colour and {other} the other"
    );
    Bound { moves: for_other.max(for_own), reason }
}

/// The cells that do not lie within some distance have to be fetched from beyond it.
fn by_distance(problem: &Problem<'_>, layers: &[u64]) -> Bound {
    let (count, ways) = (problem.count as u64, 1 + u64::from(problem.returning));
    let (mut nearer, mut best) = (0, (0, 0, 0));
    for (distance, &cells) in (0..).zip(layers) {
        if nearer < count {
            best = best.max((ways * distance + count - nearer - 1, distance, nearer));
        }
        nearer += cells;
    }
    let (moves, distance, nearer) = best;
    Bound {
        moves,
        reason: format!("only {nearer} of them lie less than {distance} moves from the start"),
    }
}

/// Each cell of a dead end is left the way that it was entered, unless the walk ends beyond it.
fn by_dead_ends(problem: &Problem<'_>, depths: &[u32]) -> Bound {
    let grid = problem.grid;
    let neighbours =
        |cell: Cell| Heading::ALL.map(|h| cell.step(h)).into_iter().filter(|&n| grid.is_free(n));
    let reachable = || (0..grid.len()).filter(|&index| depths[index] < u32::MAX);
    let mut exits = vec![0_u8; grid.len()];
    reachable().for_each(|index| exits[index] = neighbours(grid.cell(index)).count() as u8);
    let is_tip = |exits: &[u8], cell: Cell| exits[grid.index(cell)] == 1 && cell != problem.start;
    let mut tips: Vec<Cell> =
        reachable().map(|i| grid.cell(i)).filter(|&c| is_tip(&exits, c)).collect();
    let mut outside = reachable().filter(|&index| problem.counts(grid.cell(index))).count() as u64;
    let mut longest = 0;
    while !tips.is_empty() {
        longest += 1;
        for tip in std::mem::take(&mut tips) {
            exits[grid.index(tip)] = 0;
            outside -= u64::from(problem.counts(tip));
            if let Some(stem) = neighbours(tip).find(|&cell| exits[grid.index(cell)] > 0) {
                exits[grid.index(stem)] -= 1;
                tips.extend(Some(stem).filter(|&stem| is_tip(&exits, stem)));
            }
        }
    }
    let count = problem.count as u64;
    let inside = count.saturating_sub(outside);
    let twice = inside.saturating_sub(if problem.returning { 0 } else { longest });
    let reason =
        format!("{inside} of them lie in dead ends, and the walk has to come back out of {twice}");
    Bound { moves: count - 1 + twice, reason }
}
