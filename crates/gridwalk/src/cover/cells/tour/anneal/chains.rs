//! Annealing of one board by closed chains.
//!
//! A chain adds a pass to one edge or takes one away, and its head then wanders, mending each cell
//! that it enters at the expense of the next, until it meets its tail. Every closed chain leaves a
//! cover of the work by closed walks. It is kept if that is still one walk, or can be spliced into
//! one cheaply enough.

use rand::{Rng as _, RngExt};

use super::edit::{Editor, RepairLimits};
use super::guide::Guide;
use super::heat::{Heat, Odds};
use crate::cover::cells::tour::board::{Board, Role, State, Step, side_and_change};
use crate::search::Rng;

/// What each step adds to a cell's state.
const CHANGES: [i16; 8] = [1, 4, 16, 64, -1, -4, -16, -64];
/// The steps for each cell after which the places where chains start are listed afresh.
const STEPS_A_LIST: u64 = 200;
/// What starting a chain costs, in steps.
const STEPS_TO_START: u64 = 6;
/// On an open walk, this share of the chains are closed ones. The rest move its end.
const SHARE_CLOSED: f32 = 0.97;
/// The reach of a chain that moves that end.
const LOOSE_END_REACH: f32 = 2.0;

/// Where chains start and how far they go.
#[derive(Clone, Copy)]
pub struct ChainSettings {
    /// The steps that every chain may take. One chain in k may take k times as many.
    pub reach: f32,
    pub longest: usize,
    /// With `None`, the walk may fall apart.
    pub repair: Option<RepairLimits>,
    /// The share of chains that start near a cell that is entered twice.
    pub focus: f32,
}

/// Chains that start anywhere, may run far, and are repaired at almost any price.
pub const THOROUGH: ChainSettings = ChainSettings {
    reach: 20.0,
    longest: 1 << 14,
    repair: Some(RepairLimits { cells: 5000, repairs: 200 }),
    focus: 0.0,
};

/// Whether a chain that starts here is likely to close: straight lanes have nothing to give.
pub fn is_promising(state: State) -> bool {
    match state.role() {
        Role::Work => !matches!(state.used_sides(), 0b0101 | 0b1010) || state.degree() > 2,
        Role::Transit | Role::Home | Role::End | Role::Loose => state.used_sides() != 0,
        Role::Frozen | Role::Rim | Role::Wall => false,
    }
}

pub struct Annealer {
    editor: Editor,
    settings: ChainSettings,
    rng: Rng,
    trail: Vec<u32>,
}

/// How a chain ended.
enum Outcome {
    Closed,
    /// It crossed its first edge the wrong way.
    Tangled,
    /// It ran out of steps as it was about to enter this place; the step would undo that.
    Open(usize, Step),
}

impl Annealer {
    pub fn new(board: Board, settings: ChainSettings, rng: Rng) -> Self {
        Self { editor: Editor::new(board, settings.repair), settings, rng, trail: Vec::new() }
    }

    pub fn into_board(self) -> Board {
        self.editor.board
    }

    /// Anneals for `steps` steps, guided by any `shifts` at the sides of each place.
    pub fn run(&mut self, heat: &Heat, shifts: Option<impl Iterator<Item = [f32; 4]>>, steps: u64) {
        match shifts.map(|shifts| Guide::new(heat, shifts, &mut self.rng)) {
            Some(guide) => self.run_by(heat, &guide, steps),
            None => self.run_by(heat, heat, steps),
        }
    }

    fn run_by(&mut self, heat: &Heat, odds: &impl Odds, steps: u64) {
        let until = self.editor.work + steps;
        while self.editor.work < until {
            let cells = &self.editor.board.cells;
            let starts: Vec<usize> =
                (0..cells.len()).filter(|&at| is_promising(cells[at])).collect();
            let wasteful =
                |&at: &usize| cells[at].degree() > 2 || cells[at].role() == Role::Transit;
            let waste: Vec<usize> = starts.iter().copied().filter(wasteful).collect();
            let mut loose = starts.iter().copied().find(|&at| cells[at].role() == Role::Loose);
            // The lists go stale as the walk changes.
            let refresh = until.min(self.editor.work + STEPS_A_LIST * cells.len() as u64);
            self.editor.work += cells.len() as u64 / 2;
            while self.editor.work < refresh && !starts.is_empty() {
                self.editor.work += STEPS_TO_START;
                let choice: f32 = self.rng.random();
                if let Some(end) = loose.as_mut().filter(|_| choice > SHARE_CLOSED) {
                    *end = self.move_end(heat, odds, *end);
                    continue;
                }
                let first = if choice < self.settings.focus && !waste.is_empty() {
                    self.near(&waste)
                } else {
                    self.any(&starts)
                };
                self.try_chain(heat, odds, first);
            }
        }
    }

    fn any(&mut self, places: &[usize]) -> usize {
        places[self.rng.random_range(0..places.len() as u32) as usize]
    }

    /// A few random steps from one of `places`.
    fn near(&mut self, places: &[usize]) -> usize {
        let (first, bits) = (self.any(places), self.rng.next_u32() as usize);
        let board = &self.editor.board;
        (0..bits >> 29).fold(first, |at, step| {
            let next = board.next(at, bits >> (2 * step));
            if board.cells[next].role() == Role::Work { next } else { at }
        })
    }

    /// A random step that the edge allows, from a cell that may change to one that may.
    fn first_step(&mut self, at: usize) -> Option<Step> {
        let step = self.rng.next_u32() as Step & 7;
        let ((side, change), board) = (side_and_change(step), &self.editor.board);
        (board.cells[at].allows(side, change)
            && board.cells[board.next(at, side)].role() != Role::Frozen)
            .then_some(step)
    }

    /// What a change that the chain's own odds did not choose may add to the price.
    fn allowance(&mut self, heat: &Heat) -> i64 {
        (-heat.temperature * (1.0 - self.rng.random::<f32>()).ln()) as i64
    }

    fn try_chain(&mut self, heat: &Heat, odds: &impl Odds, first: usize) {
        let Some(step) = self.first_step(first) else { return };
        let tail = self.editor.board.next(first, step);
        if let Outcome::Closed = self.wander(odds, first, step ^ 4, Some(tail)) {
            self.note_trail();
            if self.editor.has_changed() {
                let allowance = self.allowance(heat);
                self.editor.settle(&heat.prices, allowance);
            }
        } else {
            for &at in &self.trail {
                self.editor.board.cells[at as usize] = self.editor.before[at as usize];
            }
        }
    }

    /// Lets the loose end wander as the head of a chain with no tail. Returns where it is then.
    fn move_end(&mut self, heat: &Heat, odds: &impl Odds, end: usize) -> usize {
        let Some(step) = self.first_step(end) else { return end };
        let enter = |state: State, step: Step| {
            State(state.without_junction().0.wrapping_add_signed(CHANGES[step]))
        };
        self.editor.board.cells[end] =
            enter(self.editor.board.cells[end].with_role(Role::Work), step);
        let Outcome::Open(head, undo) =
            self.wander(odds, self.editor.board.next(end, step), step ^ 6, None)
        else {
            unreachable!("a chain with no tail stays open")
        };
        let role = self.editor.board.cells[head].role();
        self.editor.board.cells[head] =
            enter(self.editor.board.cells[head].with_role(Role::Loose), undo ^ 4);
        self.trail.extend([end as u32, head as u32]);
        self.note_trail();
        let allowance = self.allowance(heat);
        if role == Role::Work
            && self.editor.has_changed()
            && self.editor.extra(&heat.prices) <= allowance
        {
            self.editor.settle(&heat.prices, allowance);
        } else {
            self.editor.undo();
        }
        if self.editor.board.cells[end].role() == Role::Loose { end } else { head }
    }

    /// Enters `first` by the reverse of `first_undo`, and wanders on. The edge to `tail` has then
    /// changed at one end only.
    fn wander(
        &mut self,
        odds: &impl Odds,
        first: usize,
        first_undo: Step,
        tail: Option<usize>,
    ) -> Outcome {
        let reach = if tail.is_some() { self.settings.reach } else { LOOSE_END_REACH };
        let longest = ((reach / self.rng.random::<f32>()) as usize).min(self.settings.longest);
        let (offsets, cells) = (self.editor.board.offsets(), &mut self.editor.board.cells[..]);
        let (mut at, mut undo, mut rng) = (first, first_undo, self.rng.clone());
        let (first_edge, tail) = (tail.map_or(0, |tail| first + tail), tail.unwrap_or(0));
        let closing = first_undo ^ 6;
        self.trail.clear();
        let outcome = loop {
            if self.trail.len() == longest {
                break Outcome::Open(at, undo);
            }
            self.trail.push(at as u32);
            let entered =
                State(cells[at].without_junction().0.wrapping_add_signed(CHANGES[(undo ^ 4) & 7]));
            let mut step = odds.draw(at, entered, undo, rng.next_u64() as u16);
            if at == tail && odds.is_no_dearer(at, entered, closing, step) {
                step = closing;
            }
            cells[at] = State(entered.0.wrapping_add_signed(CHANGES[step & 7]));
            let next = at.wrapping_add(offsets[step & 3]);
            if at + next == first_edge {
                break if step == if at == first { first_undo } else { closing } {
                    Outcome::Closed
                } else {
                    Outcome::Tangled
                };
            }
            (at, undo) = (next, step ^ 6);
        };
        self.rng = rng;
        self.editor.work += self.trail.len() as u64;
        outcome
    }

    /// Most of a trail is driven there and back, which changes nothing.
    fn note_trail(&mut self) {
        let editor = &mut self.editor;
        for at in self.trail.iter().map(|&at| at as usize) {
            if editor.board.cells[at].without_junction() == editor.before[at].without_junction() {
                editor.board.cells[at] = editor.before[at];
            } else {
                editor.note(at);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::cover::cells::tour::board::{ILLEGAL, Prices};
    use crate::cover::cells::tour::{Problem, Tour, build, first_walks};
    use crate::{Grid, Search};

    /// `join` counts the pieces of the whole board, and changes nothing if there is one.
    #[test]
    fn the_local_test_of_connectivity_never_lets_the_walk_split() {
        let mut rng = Rng::seed_from_u64(1);
        let mut changes = 0;
        for case in 0..60 {
            let grid = Grid::random(&mut rng, 12, 0.15, [0.0, 0.6][case % 2]);
            let start = grid.random_free_cell(&mut rng);
            if grid.largest_region().unwrap().work < 2 {
                continue;
            }
            let tour =
                Tour { grid: &grid, start, end: (case % 3 > 0).then_some(start), turn_cost: 500 };
            let (heat, first) = (
                Heat::new(Prices::with_turn(500), 1500.0),
                first_walks(&Problem::new(&tour), &Search::new()).best,
            );
            let mut annealer =
                Annealer::new(first, ChainSettings { focus: 0.3, ..THOROUGH }, rng.clone());
            for _ in 0..300 {
                let before = annealer.editor.board.cells.clone();
                annealer.run_by(&heat, &heat, 200);
                let mut joined = annealer.editor.board.clone();
                assert!(
                    joined.cells.iter().all(|&state| heat.prices.of(state) < ILLEGAL),
                    "case {case} on\n{grid}"
                );
                build::join(&mut joined, &heat.prices);
                assert!(
                    joined.cells == annealer.editor.board.cells,
                    "case {case} split on\n{grid}"
                );
                changes += usize::from(joined.cells != before);
            }
        }
        assert!(changes > 2000, "only {changes} changes were tried");
    }
}
