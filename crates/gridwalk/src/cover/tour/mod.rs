//! One walk over every work cell that its start can reach, and a bound on the best such walk.
//!
//! Tiny maps are solved exactly. On others, a cover by closed walks is built (`lanes`, `mend`),
//! joined into one (`join`), annealed (`strategy`) and traced (`trace`). Time and memory are
//! near-linear in the cells, and the result is never worse than spanning-tree coverage.

mod blocks;
mod board;
mod chains;
mod connectivity;
mod cooling;
mod crossover;
mod edit;
mod ends;
mod exact;
mod heat;
mod join;
mod lanes;
mod matching;
mod mend;
mod move_bound;
mod sets;
mod splice;
mod state;
mod strategy;
mod tiles;
mod trace;
mod turn_bound;
mod voronoi;

use self::board::Board;
use self::state::Role;
use self::strategy::{CHEAP_TURN, Strategy, guiding_prices};
use crate::plan::MOVE;
use crate::{Cell, Effort, Grid, Heading, Search};

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

/// The most cells that a matching may look at before it is given up.
const MATCHING_VISITS: u64 = 400_000_000;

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

/// A tour on its board. Nothing is driven yet; the start, and a fixed end, are marked.
struct Problem {
    blank: Board,
    start: usize,
    end: Option<usize>,
    turn_cost: i32,
}

impl Tour<'_> {
    /// A short walk. `share` scales the work that the search's effort allows for so many cells.
    pub fn solve(&self, search: &Search<'_>, share: f64) -> Vec<Heading> {
        let problem = Problem::new(self);
        if let Some((_, walk)) = problem.exact() {
            return walk;
        }
        let starts = problem.first_boards(&search.stage(0.0, 0.1));
        problem.anneal(starts, &search.stage(0.1, 1.0), share)
    }

    /// A walk that costs no more than `walk`, which must be valid for this tour already.
    pub fn improve(&self, walk: &[Heading], search: &Search<'_>, share: f64) -> Vec<Heading> {
        let problem = Problem::new(self);
        if let Some((_, walk)) = problem.exact() {
            return walk;
        }
        let better = problem.anneal(vec![problem.board_of(walk.to_vec())], search, share);
        if problem.rank(&better) <= problem.rank(walk) { better } else { walk.to_vec() }
    }

    /// In thousandths of a move. No valid walk costs less.
    pub fn lower_bound(&self, search: &Search<'_>) -> u64 {
        let problem = Problem::new(self);
        if let Some((cost, _)) = problem.exact() {
            return cost;
        }
        let Problem { blank, start, end, .. } = &problem;
        let mut moves = move_bound::by_colour(blank, *start, *end);
        if search.effort == Effort::Fast {
            return MOVE * moves;
        }
        let go_on = |visits| visits < MATCHING_VISITS && !search.is_over();
        moves = moves.max(move_bound::by_matching(blank, *start, *end, go_on).unwrap_or(0));
        if self.turn_cost == 0 {
            return MOVE * moves;
        }
        let cells = (blank.cells.len() - blank.count(Role::Wall)) as f64;
        let patience = if search.effort == Effort::Best { 8.0 } else { 1.0 };
        let rounds = patience * (4e6 / cells + 400.0).min(2e8 / cells).min(2000.0);
        let go_on = |round| search.advance(round as f64 / rounds) < 1.0;
        let priced =
            turn_bound::by_prices(blank, (*start, *end), self.turn_cost, rounds as u64, go_on);
        // Every cost is a sum of moves and turns, so it is a multiple of what divides both.
        let unit =
            (1..=MOVE).rfind(|unit| MOVE % unit == 0 && self.turn_cost % unit == 0).unwrap_or(1);
        priced.next_multiple_of(unit).max(MOVE * moves)
    }
}

impl Problem {
    fn new(tour: &Tour<'_>) -> Self {
        let mut blank = Board::new(tour);
        let (start, end) = (blank.place(tour.start), tour.end.map(|end| blank.place(end)));
        blank.mark_ends(start, end.unwrap_or(start), Role::End);
        Self { blank, start, end, turn_cost: tour.turn_cost as i32 }
    }

    fn exact(&self) -> Option<(u64, Vec<Heading>)> {
        exact::best_walk(&self.blank, self.start, self.end, self.turn_cost as u64)
    }

    fn rank(&self, walk: &[Heading]) -> (u64, u64) {
        let turns: u64 = walk.windows(2).map(|pair| u64::from(pair[0].turns_to(pair[1]))).sum();
        (MOVE * walk.len() as u64 + self.turn_cost as u64 * turns, turns)
    }

    /// Marks where a board's walk ends, and makes it one.
    fn joined(&self, mut board: Board, end: usize) -> Board {
        board.mark_ends(self.start, end, if self.end.is_some() { Role::End } else { Role::Loose });
        join::join(&mut board, &guiding_prices(self.turn_cost));
        board
    }

    fn board_of(&self, mut walk: Vec<Heading>) -> Board {
        if self.end.is_none() {
            ends::trim(&self.blank, self.start, &mut walk);
        }
        let mut board = self.blank.clone();
        let end = board.add_walk(self.start, walk);
        self.joined(board, end)
    }

    /// Valid boards to start from. The last has the most to gain from a hot run.
    fn first_boards(&self, search: &Search<'_>) -> Vec<Board> {
        let thorough =
            |visits| search.effort != Effort::Fast && visits < MATCHING_VISITS && !search.is_over();
        let mut lanes = self.blank.clone();
        lanes.set_role(self.end.unwrap_or(self.start), Role::Work);
        lanes.set_role(self.start, Role::Home);
        lanes::lay_lanes(&mut lanes, thorough);
        let mut lanes = self.joined(lanes, self.start);
        let (mut boards, mut end) = (Vec::new(), self.start);
        if self.end.is_none() {
            boards.push(self.board_of(trace::trace(&lanes, self.start)));
        }
        if self.end != Some(self.start) {
            let path;
            (path, end) = ends::opening_path(&lanes, self.start, self.end);
            lanes.add_walk(self.start, path);
            lanes = self.joined(lanes, end);
        }
        if self.turn_cost < CHEAP_TURN && thorough(0) {
            let mut blank = self.blank.clone();
            blank.mark_ends(self.start, end, Role::End);
            boards.extend(
                mend::matched_cover(&lanes, blank, self.start, end, thorough)
                    .map(|cover| self.joined(cover, end)),
            );
        }
        boards.push(lanes);
        boards
    }

    fn anneal(&self, boards: Vec<Board>, search: &Search<'_>, share: f64) -> Vec<Heading> {
        let fresh = boards.last().expect("there is a board to start from").clone();
        let best =
            boards.into_iter().min_by_key(|board| board.rank(self.turn_cost)).expect("as above");
        let strategy = Strategy {
            turn_cost: self.turn_cost,
            cells: self.blank.count(Role::Work),
            search: *search,
        };
        let mut walk = trace::trace(&strategy.anneal(best, fresh, share), self.start);
        if self.end.is_none() {
            ends::trim(&self.blank, self.start, &mut walk);
        }
        walk
    }
}
