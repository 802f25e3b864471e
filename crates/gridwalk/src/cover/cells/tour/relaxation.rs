//! The linear relaxation of a walk with turns: fractional passes through each cell.
//!
//! Its dual splits the price of each edge between its two ends. That split proves a bound, and
//! guides the annealing. It is approached in floating point, at O(cells) a step.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::board::{Board, Role, Side, State, turns};
use crate::cover::cells::tuning::Tuning;
use crate::plan::MOVE;
use crate::simd::{Baseline, baseline};
use crate::{Effort, Search};

/// The sides by which a walk can enter and leave a cell.
pub const PASSES: [[Side; 2]; 10] =
    [[0, 2], [1, 3], [0, 1], [1, 2], [2, 3], [0, 3], [0, 0], [1, 1], [2, 2], [3, 3]];
/// The steps that the relaxation takes on any map.
const USUAL_STEPS: f64 = 350.0;
/// A small map gets more: as many as pass over this number of cells in all.
const SPARE_CELLS: f64 = 3e6;
/// It never takes more steps than this, or passes over more cells.
const MOST_STEPS: f64 = 2000.0;
const MOST_CELLS: f64 = 1.5e8;
/// Fewer steps say no more than the bound on moves does.
const LEAST_STEPS: f64 = 30.0;
/// The sizes of the primal and the dual step. Only a small product of the two converges.
const PRIMAL_STEP: f32 = 0.33;
const DUAL_STEP: f32 = 0.1;
/// How far the cost of a move with a turn shifts size from the primal step to the dual.
const BALANCE: f32 = 0.7;
/// Cells that step together, as one vector.
const LANES: usize = 8;
type Lanes = f32x8<Baseline>;

/// For each place, how many moves it pays beyond half for the edge to its south, and to its east.
pub struct Shifts {
    pub south: Vec<f32>,
    pub east: Vec<f32>,
    stride: usize,
}

impl Shifts {
    /// The steps that the effort allows, and the cells of each. `None` if the steps are too few.
    fn size(board: &Board, effort: Effort) -> Option<(f64, f64)> {
        let cells = (board.cells.len() - board.count(Role::Wall)) as f64;
        let steps = Tuning::of(effort).relaxation?
            * (SPARE_CELLS / cells + USUAL_STEPS).min(MOST_CELLS / cells).min(MOST_STEPS);
        (steps >= LEAST_STEPS).then_some((steps, cells))
    }

    /// How many cells [`find`](Self::find) passes over in all.
    pub fn work(board: &Board, effort: Effort) -> Option<f64> {
        Self::size(board, effort).map(|(steps, cells)| steps * cells)
    }

    /// `None` if the effort allows too few steps on so large a board.
    pub fn find(board: &Board, turn_cost: i32, search: &Search<'_>) -> Option<Self> {
        let (steps, _) = Self::size(board, search.effort)?;
        let mut relaxation = Relaxation::new(board, turn_cost as f32 / MOVE as f32);
        for _ in (0..steps as u64).take_while(|&step| search.advance(step as f64 / steps) < 1.0) {
            relaxation.step();
        }
        let Relaxation { south, east, stride, .. } = relaxation;
        Some(Self { south, east, stride })
    }

    /// What a place pays beyond half at each of its sides.
    pub fn around(&self, at: usize) -> [f32; 4] {
        at.checked_sub(self.stride).map_or([0.0; 4], |north| {
            [-self.south[north], self.east[at], self.south[at], -self.east[at - 1]]
        })
    }
}

/// Minimises the price of fractional passes such that both ends of an edge agree, and every
/// required cell has a whole pass (the primal-dual method of Chambolle and Pock).
struct Relaxation {
    stride: usize,
    turn_cost: f32,
    groups: Vec<Group>,
    /// What each group passes over each side. They stand apart, as a step reads them again.
    loads: Vec<(usize, [Lanes; 4])>,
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
}

impl Relaxation {
    fn new(board: &Board, turn_cost: f32) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        let state = |at: usize| board.cells.get(at).copied().unwrap_or(State::WALL);
        for first in (0..board.cells.len()).filter(|&at| board.neighbours(at).next().is_some()) {
            if groups.last().is_none_or(|last| first >= last.first + LANES) {
                let lanes = |value: &dyn Fn(usize) -> f32| {
                    Lanes::load_array(baseline(), std::array::from_fn(|lane| value(first + lane)))
                };
                let walls = std::array::from_fn(|side| {
                    lanes(&|at| if state(at).is_open(side) { 0.5 } else { 1e9 })
                });
                let demand = lanes(&|at| f32::from(u8::from(state(at).is_active())));
                groups.push(Group { first, flows: [zero(); 10], walls, demand, reward: demand });
            }
        }
        let shifts = vec![0.0; board.cells.len() + LANES];
        let loads = groups.iter().map(|group| (group.first, [zero(); 4])).collect();
        Self { stride: board.stride, turn_cost, groups, loads, south: shifts.clone(), east: shifts }
    }

    fn step(&mut self) {
        let balance = (1.0 + self.turn_cost) * BALANCE;
        let (primal, dual) = (PRIMAL_STEP / balance, DUAL_STEP * balance);
        let (south, east, stride) = (&mut self.south[..], &mut self.east[..], self.stride);
        let turn_prices =
            PASSES.map(|pass| Lanes::splat(baseline(), turns(pass) as f32 * self.turn_cost));
        for (group, (_, loads)) in self.groups.iter_mut().zip(&mut self.loads) {
            let Group { first, flows, walls, demand, reward } = group;
            let shares = [
                walls[0] - window(south, *first - stride),
                walls[1] + window(east, *first),
                walls[2] + window(south, *first),
                walls[3] - window(east, *first - 1),
            ];
            let mut ahead = [zero(); 10];
            for (pass, [a, b]) in PASSES.into_iter().enumerate() {
                let (old, price) = (flows[pass], shares[a] + shares[b] + turn_prices[pass]);
                flows[pass] = (old - (price - *reward) * primal).max(0.0);
                ahead[pass] = (flows[pass] + flows[pass] - old) * dual;
            }
            let [ns, ew, ne, es, sw, nw, nn, ee, ss, ww] = ahead;
            *loads = [
                ns + ne + nw + nn + nn,
                ew + ne + es + ee + ee,
                ns + es + sw + ss + ss,
                ew + sw + nw + ww + ww,
            ];
            let total = (loads[0] + loads[1] + loads[2] + loads[3]) * 0.5;
            *reward = (*reward + *demand * dual - total).max(0.0);
        }
        for (first, loads) in &self.loads {
            add(south, first - stride, -loads[0]);
            add(east, *first, loads[1]);
            add(south, *first, loads[2]);
        }
        for (first, loads) in &self.loads {
            add(east, first - 1, -loads[3]);
        }
    }
}

#[inline]
fn zero() -> Lanes {
    Lanes::splat(baseline(), 0.0)
}

#[inline]
fn window(values: &[f32], at: usize) -> Lanes {
    Lanes::load_array(baseline(), values[at..at + LANES].try_into().expect("the length fits"))
}

#[inline]
fn add(values: &mut [f32], at: usize, more: Lanes) {
    let sum = window(values, at) + more;
    values[at..at + LANES].copy_from_slice(sum.as_array());
}
