//! First walks: a cover by closed walks, joined into one.

mod ends;
mod join;
mod lanes;
mod mend;

pub use join::join;

use super::board::{Board, CHEAP_TURN, Role, trace};
use super::bound::by_colour;
use super::problem::Problem;
use crate::Search;
use crate::cover::cells::tuning::Tuning;
use crate::plan::MOVE;

/// The most cells for which lanes are also laid as spanning-tree coverage would, so as never to
/// lose to it.
const LARGEST_TWICE_LAID: usize = 300_000;
/// The most cells that get a rough matching, where there is no time for a maximum one.
const LARGEST_ROUGHLY_MATCHED: usize = 2_000_000;
/// The visits to cells after which a rough matching stops.
const ROUGH_VISITS: u64 = 400_000;
/// It takes as long as all else, so lanes within this share of the bound do without.
const NEAR_BOUND: f64 = 0.02;

/// Where the annealing starts.
pub struct FirstWalks {
    pub best: Board,
    /// A worse walk that has more to gain from a hot run.
    pub fresh: Option<Board>,
    /// About the lowest cost that any walk has, if that is known; else 0.
    pub floor: i64,
}

pub fn first_walks(problem: &Problem, search: &Search<'_>) -> FirstWalks {
    let (start, rank) = (problem.start, |board: &Board| board.rank(problem.turn_cost));
    let cells = problem.blank.cells.len() - problem.blank.count(Role::Wall);
    let has_time = cells <= Tuning::of(search.effort).largest_matched;
    let thorough = |visits| has_time && super::graph::may_match(visits, search);
    let mut lanes = closed_lanes(problem, thorough);
    let (mut others, mut end, mut floor) = (Vec::new(), start, 0);
    if problem.end.is_none() {
        others.push(problem.board_of(trace(&lanes, start)));
    }
    if problem.end != Some(start) {
        let path;
        (path, end) = ends::opening_path(&lanes, start, problem.end);
        lanes.add_walk(start, path);
        lanes = problem.joined(lanes, end);
    }
    let has_cheap_turns = problem.turn_cost < CHEAP_TURN;
    let is_rough = has_cheap_turns && !has_time && cells <= LARGEST_ROUGHLY_MATCHED;
    let may_gain = is_rough && !is_near_bound(problem, &lanes);
    let rough = |visits| may_gain && visits < ROUGH_VISITS && !search.is_over();
    let (go_on, care): (&dyn Fn(u64) -> bool, _) =
        if has_time { (&thorough, mend::THOROUGH) } else { (&rough, mend::ROUGH) };
    if has_cheap_turns && go_on(0) {
        let mut blank = problem.blank.clone();
        blank.mark_ends(start, end, Role::End);
        let (matched, moves) = mend::matched(&lanes, blank, start, end, go_on);
        if has_time {
            problem.matched.get_or_init(|| matched.clone());
        }
        others.push(problem.joined(mend::mended(matched, care), end));
        floor = moves.unwrap_or(0) * MOVE as i64;
    }
    match others.into_iter().min_by_key(rank).filter(|other| rank(other) < rank(&lanes)) {
        Some(best) => FirstWalks { best, fresh: Some(lanes), floor },
        None => FirstWalks { best: lanes, fresh: None, floor },
    }
}

fn is_near_bound(problem: &Problem, walk: &Board) -> bool {
    let least = MOVE * by_colour(&problem.blank, problem.start, problem.end);
    walk.rank(0).0 as f64 <= (1.0 + NEAR_BOUND) * least as f64
}

/// A closed walk along lanes that also passes a fixed end.
fn closed_lanes(problem: &Problem, thorough: impl Fn(u64) -> bool) -> Board {
    let mut blank = problem.blank.clone();
    blank.set_role(problem.end.unwrap_or(problem.start), Role::Work);
    blank.set_role(problem.start, Role::Home);
    let laid = |mut board: Board, shift| {
        lanes::lay_lanes(&mut board, shift, &thorough);
        problem.joined(board, problem.start)
    };
    let fullest = lanes::fullest_shift(&blank);
    if fullest == lanes::MAP_CORNER || blank.cells.len() > LARGEST_TWICE_LAID {
        return laid(blank, fullest);
    }
    let (one, other) = (laid(blank.clone(), fullest), laid(blank, lanes::MAP_CORNER));
    std::cmp::min_by_key(one, other, |board| board.rank(problem.turn_cost))
}
