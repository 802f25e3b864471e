//! Iterated local search by exchanges of edges.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Stops;
use super::chain::{Chain, Edge, Loops};
use crate::Search;
use crate::cover::routing::{APART, Costs, Port, Trip};
use crate::search::Rng;

/// How many near ports are tried for each new edge of an exchange.
const BREADTH: [usize; 4] = [8, 5, 3, 2];
/// A split is mended only if it cuts off no more tasks than this.
const SMALL_LOOP: usize = 40;
/// Every other kick draws this number of random edges, and starts at the dearest. It takes many
/// exchanges to remove a long transit, since each moves only one of its ends.
const DRAWS: u32 = 24;
/// How many places of the tour can be rewritten in the time of a step.
const PLACES_A_STEP: u64 = 16;

pub(super) struct Improver<'a, C> {
    stops: &'a Stops<'a, C>,
    chain: Chain,
    /// The exchange being built.
    edges: Vec<Edge>,
    queue: VecDeque<Port>,
    queued: Vec<bool>,
    steps: u64,
}

impl<'a, C: Costs> Improver<'a, C> {
    pub fn new(stops: &'a Stops<'a, C>, chain: Chain) -> Self {
        let (queue, queued) = ((0..stops.first() + 2).collect(), vec![true; stops.near.len()]);
        Self { stops, chain, edges: Vec::new(), queue, queued, steps: 0 }
    }

    pub fn trip(&self) -> Trip {
        self.chain.trip()
    }

    pub fn run(&mut self, steps: u64, search: &Search<'_>) {
        let mut rng = search.rng();
        self.descend(search);
        self.chain.commit();
        let spent = |this: &Self| this.steps + this.chain.rewritten / PLACES_A_STEP;
        let before = spent(self);
        while search.advance((spent(self) - before + 1) as f64 / steps as f64) < 1.0 {
            for _ in 0..16 {
                if self.kick(&mut rng).is_some_and(|gain| gain + self.descend(search) < 0) {
                    self.chain.roll_back();
                }
                self.chain.commit();
            }
        }
    }

    /// Takes exchanges from the queued stops until none gains, and returns the gain.
    fn descend(&mut self, search: &Search<'_>) -> i64 {
        let (mut total, mut tried) = (0, 0u64);
        while let Some(first) = self.queue.pop_front() {
            self.queued[first as usize] = false;
            let (loose, cost) = self.chain.link(first);
            self.edges.clear();
            if let Some(gain) = self.extend(first, loose, cost) {
                total += gain;
                self.exchange();
            }
            tried += 1;
            if tried.is_multiple_of(1024) && search.is_over() {
                break;
            }
        }
        total
    }

    /// Completes `edges`, which have gained `gain` and leave `first` and `loose` without an edge,
    /// to an exchange that gains.
    fn extend(&mut self, first: Port, loose: Port, gain: i64) -> Option<i64> {
        let breadth = *BREADTH.get(self.edges.len())?;
        for &(to, cost) in self.stops.near[loose as usize].iter().take(breadth) {
            self.steps += 1;
            if cost >= gain {
                break;
            }
            if to == first || self.uses(to) {
                continue;
            }
            let (freed, saved) = self.chain.link(to);
            let gain = gain - cost + saved;
            self.edges.push(Edge { from: loose, to, cost });
            let found = self.close(first, freed, gain).or_else(|| self.extend(first, freed, gain));
            if found.is_some() {
                return found;
            }
            self.edges.pop();
        }
        None
    }

    fn close(&mut self, first: Port, loose: Port, gain: i64) -> Option<i64> {
        let last = self.edges.len();
        self.edges.push(Edge { from: loose, to: first, cost: 0 });
        let loops = self.chain.loops(&self.edges);
        let hopeful = loops.count == 1
            || (loops.count == 2 && last <= 2 && self.chain.smaller_loop(&loops).0 <= SMALL_LOOP);
        let cost = if hopeful { self.stops.cost_below(loose, first, gain) } else { None };
        let found = cost.and_then(|cost| {
            self.edges[last].cost = cost;
            if loops.count == 1 { Some(gain - cost) } else { self.mend(&loops, gain - cost) }
        });
        if found.is_none() {
            self.edges.pop();
        }
        found
    }

    /// Joins two loops by the best exchange of two more edges that leaves some of `gain`.
    fn mend(&mut self, loops: &Loops, gain: i64) -> Option<i64> {
        let (mut best, mut most, mut steps) = (None, 0, 0);
        let entries = self.chain.smaller_loop(loops).1.take(SMALL_LOOP);
        for from in entries.flat_map(|entry| [entry, entry ^ 1]).filter(|&stop| !self.uses(stop)) {
            let ((loose, saved), own) = (self.chain.link(from), self.chain.loop_of(loops, from));
            for &(to, cost) in self.stops.near[from as usize].iter().take(BREADTH[1]) {
                steps += 1;
                let (freed, also_saved) = self.chain.link(to);
                let left = gain + saved + also_saved - cost;
                if left - most <= cost || self.chain.loop_of(loops, to) == own || self.uses(to) {
                    continue;
                }
                if let Some(other) = self.stops.cost_below(loose, freed, left - most) {
                    most = left - other;
                    best = Some([
                        Edge { from, to, cost },
                        Edge { from: loose, to: freed, cost: other },
                    ]);
                }
            }
        }
        self.steps += steps;
        self.edges.extend(best?);
        Some(most)
    }

    /// Makes a random exchange among near stops, and returns its gain, which is mostly negative.
    fn kick(&mut self, rng: &mut Rng) -> Option<i64> {
        self.steps += 8;
        let draws = if rng.random() { DRAWS } else { 1 };
        let drawn = (0..draws).map(|_| rng.random_range(0..self.stops.first() + 2));
        let first = drawn.max_by_key(|&stop| self.chain.link(stop).1)?;
        let (mut loose, mut gain) = self.chain.link(first);
        let mut dearest = gain;
        self.edges.clear();
        for _ in 0..rng.random_range(1..=5) {
            let &(to, cost) = self.stops.near[loose as usize].choose(rng)?;
            if to == first || self.uses(to) {
                continue;
            }
            self.edges.push(Edge { from: loose, to, cost });
            let (freed, saved) = self.chain.link(to);
            (loose, gain, dearest) = (freed, gain - cost + saved, dearest.max(cost).max(saved));
        }
        if self.edges.is_empty() {
            return None;
        }
        let allowance = (3 * dearest).min(APART);
        let cost = self.stops.cost_below(loose, first, allowance)?;
        self.edges.push(Edge { from: loose, to: first, cost });
        let loops = self.chain.loops(&self.edges);
        let mending = match loops.count {
            1 => 0,
            2 => self.mend(&loops, allowance)? - allowance,
            _ => return None,
        };
        self.exchange();
        Some(gain - cost + mending)
    }

    /// Whether the exchange takes this stop's edge away.
    fn uses(&self, stop: Port) -> bool {
        let other = self.chain.link(stop).0;
        self.edges.iter().any(|edge| [stop, other].iter().any(|&s| s == edge.from || s == edge.to))
    }

    fn exchange(&mut self) {
        self.chain.exchange(&self.edges);
        for stop in self.edges.iter().flat_map(|edge| [edge.from, edge.to]) {
            if !std::mem::replace(&mut self.queued[stop as usize], true) {
                self.queue.push_back(stop);
            }
        }
    }
}
