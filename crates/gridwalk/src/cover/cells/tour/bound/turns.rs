//! A proved lower bound on the cost of a walk with turns, from its linear relaxation.
//!
//! Split the price of each edge between its two ends in any way. A pass through a cell then has a
//! price: its two shares, and its turns. If no pass is negative, a walk costs at least the cheapest
//! pass of each cell that it must visit. The best split is the dual of the relaxation; it is
//! approached in floating point by primal-dual steps, and then judged in whole numbers.

use crate::cover::cells::tour::board::{Board, Side, State, turns};
use crate::plan::MOVE;

const PASSES: [[Side; 2]; 10] =
    [[0, 2], [1, 3], [0, 1], [1, 2], [2, 3], [0, 3], [0, 0], [1, 1], [2, 2], [3, 3]];
const HALF: i64 = MOVE as i64 / 2;
/// The sizes of the primal and the dual step. Only a small product of the two converges.
const PRIMAL_STEP: f32 = 0.33;
const DUAL_STEP: f32 = 0.1;
/// How far the cost of a move with a turn shifts size from the primal step to the dual.
const BALANCE: f32 = 0.7;
/// Cells that step together, as one vector.
const LANES: usize = 8;
type Lanes = [f32; LANES];

/// In thousandths of a move, after at most `rounds` steps. O(cells) a step.
pub fn by_prices(
    board: &Board,
    ends: (usize, Option<usize>),
    turn_cost: u64,
    rounds: u64,
    go_on: impl Fn(u64) -> bool,
) -> u64 {
    let mut relaxation = Relaxation::new(board, turn_cost as f32 / MOVE as f32);
    for _ in (0..rounds).take_while(|&round| go_on(round)) {
        relaxation.step();
    }
    let whole = |shifts: &[f32]| shifts.iter().map(|shift| (shift * MOVE as f32) as i64).collect();
    let mut split = Split {
        board,
        turn_cost: turn_cost as i64,
        shifts: [whole(&relaxation.south), whole(&relaxation.east)],
    };
    split.make_sound();
    split.bound(ends).max(0) as u64
}

/// Minimises the price of fractional passes such that both ends of an edge agree, and every
/// required cell has a whole pass (the primal-dual method of Chambolle and Pock).
struct Relaxation {
    stride: usize,
    turn_cost: f32,
    groups: Vec<Group>,
    /// How much of the edge's price its north, or its west, end takes beyond half.
    south: Vec<f32>,
    east: Vec<f32>,
}

struct Group {
    first: usize,
    flows: [Lanes; 10],
    /// Added to a share: 0, or prohibitive at a wall.
    walls: [Lanes; 4],
    demand: Lanes,
    reward: Lanes,
    loads: [Lanes; 4],
}

impl Relaxation {
    fn new(board: &Board, turn_cost: f32) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        let state = |at: usize| board.cells.get(at).copied().unwrap_or(State::WALL);
        for first in (0..board.cells.len()).filter(|&at| board.neighbours(at).next().is_some()) {
            if groups.last().is_none_or(|last| first >= last.first + LANES) {
                let lanes =
                    |value: &dyn Fn(usize) -> f32| std::array::from_fn(|lane| value(first + lane));
                let walls = std::array::from_fn(|side| {
                    lanes(&|at| if state(at).is_open(side) { 0.5 } else { 1e9 })
                });
                let demand = lanes(&|at| f32::from(u8::from(state(at).is_active())));
                groups.push(Group {
                    first,
                    flows: [[0.0; LANES]; 10],
                    walls,
                    demand,
                    reward: demand,
                    loads: [[0.0; LANES]; 4],
                });
            }
        }
        let shifts = vec![0.0; board.cells.len() + LANES];
        Self { stride: board.stride, turn_cost, groups, south: shifts.clone(), east: shifts }
    }

    fn step(&mut self) {
        let balance = (1.0 + self.turn_cost) * BALANCE;
        let (primal, dual) = (PRIMAL_STEP / balance, DUAL_STEP * balance);
        let window = |values: &[f32], at: usize| -> Lanes {
            values[at..at + LANES].try_into().expect("the length fits")
        };
        let turn_prices = PASSES.map(|pass| turns(pass) as f32 * self.turn_cost);
        for Group { first, flows, walls, demand, reward, loads } in &mut self.groups {
            let shares = [
                each(walls[0], window(&self.south, *first - self.stride), |half, shift| {
                    half - shift
                }),
                each(walls[1], window(&self.east, *first), |half, shift| half + shift),
                each(walls[2], window(&self.south, *first), |half, shift| half + shift),
                each(walls[3], window(&self.east, *first - 1), |half, shift| half - shift),
            ];
            let mut total = [0.0; LANES];
            *loads = [total; 4];
            for ((flow, [a, b]), turns) in flows.iter_mut().zip(PASSES).zip(turn_prices) {
                let price = each(shares[a], shares[b], |a, b| a + b + turns);
                let excess = each(price, *reward, |price, reward| price - reward);
                let new = each(*flow, excess, |old, excess| positive(old - primal * excess));
                let ahead = each(new, *flow, |new, old| dual * (2.0 * new - old));
                *flow = new;
                loads[a] = each(loads[a], ahead, |sum, ahead| sum + ahead);
                loads[b] = each(loads[b], ahead, |sum, ahead| sum + ahead);
                total = each(total, ahead, |sum, ahead| sum + ahead);
            }
            let lack = each(*demand, total, |demand, total| dual * demand - total);
            *reward = each(*reward, lack, |reward, lack| positive(reward + lack));
        }
        let shift = |values: &mut [f32], at: usize, by: &Lanes, sign: f32| {
            values[at..at + LANES].iter_mut().zip(by).for_each(|(value, by)| *value += sign * by);
        };
        for Group { first, loads, .. } in &self.groups {
            shift(&mut self.south, first - self.stride, &loads[0], -1.0);
            shift(&mut self.east, *first, &loads[1], 1.0);
            shift(&mut self.south, *first, &loads[2], 1.0);
        }
        for Group { first, loads, .. } in &self.groups {
            shift(&mut self.east, first - 1, &loads[3], -1.0);
        }
    }
}

#[inline(always)]
fn each(mut a: Lanes, b: Lanes, op: impl Fn(f32, f32) -> f32) -> Lanes {
    for lane in 0..LANES {
        a[lane] = op(a[lane], b[lane]);
    }
    a
}

/// As `max(0.0)`, whose care for NaN is slow.
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// A split in whole thousandths.
struct Split<'a> {
    board: &'a Board,
    turn_cost: i64,
    /// For the edge to the south, and to the east, of each place.
    shifts: [Vec<i64>; 2],
}

/// The share of a side that is a wall, and the price of a cell with no pass.
const NEVER: i64 = 1 << 40;

impl Split<'_> {
    /// Where an edge's shift is kept, and its sign as seen from `at`.
    fn slot(&self, at: usize, side: Side) -> (usize, i64) {
        if matches!(side, 1 | 2) { (at, 1) } else { (self.board.next(at, side), -1) }
    }

    fn shares(&self, at: usize) -> [i64; 4] {
        let mut shares = [NEVER; 4];
        for (side, _) in self.board.neighbours(at) {
            let (place, sign) = self.slot(at, side);
            shares[side] = HALF + sign * self.shifts[side % 2][place];
        }
        shares
    }

    fn cheapest(&self, shares: [i64; 4]) -> i64 {
        PASSES
            .into_iter()
            .map(|[a, b]| shares[a] + shares[b] + self.turn_cost * i64::from(turns([a, b])))
            .fold(NEVER, i64::min)
    }

    /// Draws the edges of every cell with a negative pass towards the even split, which has none.
    fn make_sound(&mut self) {
        let mut doubtful: Vec<usize> = (0..self.board.cells.len()).collect();
        while let Some(at) = doubtful.pop() {
            let shares = self.shares(at);
            let lack = -self.cheapest(shares);
            if lack <= 0 {
                continue;
            }
            for (side, over) in self.board.neighbours(at).filter(|&(side, _)| shares[side] < HALF) {
                let (place, sign) = self.slot(at, side);
                self.shifts[side % 2][place] += sign * (HALF - shares[side]).min((lack + 1) / 2);
                doubtful.push(over);
            }
            doubtful.push(at);
        }
    }

    fn bound(&self, (start, end): (usize, Option<usize>)) -> i64 {
        let counted = |at: usize| {
            if self.board.cells[at].is_active() { self.cheapest(self.shares(at)) } else { 0 }
        };
        let stub = |at: usize| self.shares(at).into_iter().fold(NEVER, i64::min);
        // At an end of the walk, half a pass with no turn stands in for the cheapest pass.
        let ending = |at: usize| stub(at) - if at == start { 0 } else { counted(at) };
        let places = 0..self.board.cells.len();
        let last = end.map_or_else(|| places.clone().map(ending).fold(NEVER, i64::min), ending);
        places.map(counted).sum::<i64>() + stub(start) - counted(start) + last
    }
}
