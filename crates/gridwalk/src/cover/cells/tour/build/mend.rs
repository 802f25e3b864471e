//! A cover with nearly the fewest moves, from a maximum 2-matching.
//!
//! The matching is cycles and paths. Each end of a path is paired with another by a chain that
//! adds and removes edges in turn, and adds two in a row as seldom as it can.

use crate::cover::cells::tour::board::{Board, Role, State, Step, side_and_change};
use crate::cover::cells::tour::graph::Blocks;

/// A 2-matching of the same cells as `lanes`, for a walk that ends at `end`. Also about the fewest
/// moves that it allows, unless `go_on` cut it short.
pub fn matched(
    lanes: &Board,
    blank: Board,
    start: usize,
    end: usize,
    go_on: impl Fn(u64) -> bool,
) -> (Board, Option<i64>) {
    let mut board = blank;
    let blocks = Blocks::of(&board, start);
    let mut one_way = vec![false; blocks.heads.len()];
    let mut ends = Vec::new();
    for (block, exit) in blocks.path_from(end) {
        one_way[block] = true;
        ends.extend([blocks.vertex(blocks.heads[block] as usize, block), exit]);
    }
    let (matched, is_maximum) = blocks.two_matching(lanes, &ends, go_on);
    for (at, side) in matched {
        let (at, side) = (at as usize, side as usize);
        let block = blocks.between(at, board.next(at, side));
        board.drive(at, side, if blocks.sizes[block].0 == 2 && !one_way[block] { 2 } else { 1 });
    }
    let lacking = |state: &State| if state.is_active() { (2 - state.degree()).max(0) } else { 0 };
    let half_moves: i64 =
        board.cells.iter().map(|state| i64::from(state.degree() + 2 * lacking(state))).sum();
    (board, is_maximum.then_some(half_moves / 2))
}

/// Closed walks over the cells of a matching, not joined yet.
pub fn mended(mut board: Board, Care { detour, limits }: Care) -> Board {
    let mut chains = Chains {
        came: vec![UNSEEN; 2 * board.cells.len()],
        seen: Vec::new(),
        buckets: vec![Vec::new(); BUCKETS],
        detour,
    };
    // Ends that can be paired nearby go first, so that a far search does not take their partners.
    for &limit in limits {
        for at in 0..board.cells.len() {
            if is_odd(board.cells[at]) {
                chains.pair(&mut board, at, limit);
            }
        }
    }
    board
}

fn is_odd(state: State) -> bool {
    (state.degree() % 2 == 1) != matches!(state.role(), Role::End | Role::Loose)
}

/// How hard the ends are paired.
pub struct Care {
    /// How many edges longer a chain may be to save one move: under 42.
    detour: usize,
    /// How far the search for a partner goes, in each pass over the ends.
    limits: &'static [usize],
}

pub const THOROUGH: Care = Care { detour: 40, limits: &[30, 200, 2000, usize::MAX] };
pub const ROUGH: Care = Care { detour: 2, limits: &[200, usize::MAX] };

/// More than the dearest step of a chain.
const BUCKETS: usize = 128;

const UNSEEN: u8 = u8::MAX;

/// A node is `2 * place`, plus 1 if the chain came there by removing an edge.
struct Chains {
    /// For each node, the step that came to it, plus 8 if the node before was entered by removing.
    came: Vec<u8>,
    seen: Vec<u32>,
    /// Dial's queue: nodes, and how they were come to, by their distance round a circle.
    buckets: Vec<Vec<(u32, u8)>>,
    detour: usize,
}

impl Chains {
    /// Looks through at most `limit` nodes for the cheapest chain from `first` to an odd cell.
    fn pair(&mut self, board: &mut Board, first: usize, limit: usize) {
        // An odd cell is as a cell that has just lost an edge, or gained one if it has enough.
        let origin = 2 * first + usize::from(board.cells[first].degree() < 2);
        self.buckets[0].push((origin as u32, 0));
        let (mut distance, mut farthest) = (0, 0);
        while self.seen.len() < limit && distance <= farthest {
            let Some((node, came)) = self.buckets[distance % BUCKETS].pop() else {
                distance += 1;
                continue;
            };
            let (at, removed) = (node as usize / 2, node % 2 == 1);
            if self.came[node as usize] != UNSEEN {
                continue;
            }
            self.came[node as usize] = came;
            self.seen.push(node);
            let state = board.cells[at];
            if at != first && is_odd(state) && (!removed || state.degree() > 2) {
                self.apply(board, node as usize, origin);
                break;
            }
            for (side, over) in board.neighbours(at) {
                let mut offer = |step: Step, extra_moves: usize| {
                    let node = 2 * over + step / 4;
                    if self.came[node] == UNSEEN {
                        let came = step as u8 + 8 * u8::from(removed);
                        let distance = distance + 1 + self.detour * extra_moves;
                        farthest = farthest.max(distance);
                        self.buckets[distance % BUCKETS].push((node as u32, came));
                    }
                };
                // A second pass over an edge tends to close a tiny piece, which is dear to join.
                offer(side, usize::from(!removed) + 2 * state.uses(side).min(1) as usize);
                if state.uses(side) == 1 && !removed {
                    offer(side + 4, 0);
                }
            }
        }
        (distance..=farthest).for_each(|distance| self.buckets[distance % BUCKETS].clear());
        self.seen.drain(..).for_each(|node| self.came[node as usize] = UNSEEN);
    }

    fn apply(&self, board: &mut Board, mut node: usize, origin: usize) {
        while node != origin {
            let (side, change) = side_and_change(self.came[node] as Step & 7);
            let change =
                if board.cells[node / 2].allows(side ^ 2, change) { change } else { -change };
            node = 2 * board.drive(node / 2, side ^ 2, change) + usize::from(self.came[node] / 8);
        }
    }
}
