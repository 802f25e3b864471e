//! Ruin and recreate under simulated annealing, after Christiaens and Vanden Berghe's string
//! removals: take out a few strings of tasks that lie together, and put each task back where it
//! costs least.
//!
//! The energy is smooth where the score is not. A soft maximum stands for the makespan, and a
//! reward for uneven trips drains the shortest one until it can go.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::routes::{Node, Routes};
use super::{Score, Shares};
use crate::Search;
use crate::cover::routing::{APART, Costs, Port};
use crate::search::Rng;

const LONGEST_STRING: usize = 8;
/// How many near ports a task is tried beside.
const NEIGHBOURS: usize = 8;
/// One place in so many is overlooked, so that the same ruin can end in other ways.
const BLINK: u32 = 32;
/// The weight of the total cost, where the makespan has 1 for each robot.
const TOTAL_WEIGHT: f64 = 0.3;
/// The most that is taken off a trip's cost for being full.
const FULLNESS_REWARD: f64 = 0.2;
/// What the work left out weighs, in multiples of the cost of as much work that is done.
const PRIZE: f64 = 3.0;

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

/// Adds each task of `order` that no trip holds, if there is room for it.
pub(super) fn place_the_rest<C: Costs>(routes: &mut Routes<'_, C>, order: &[Port], rng: Rng) {
    let mut step = Step::new(routes, rng);
    for task in order.iter().map(|&port| port as usize / 2) {
        if routes.slot(2 * task as Node).is_none() {
            step.ceiling = routes.score().makespan;
            // With few trips, the ends of each are worth a look.
            step.touched.clear();
            step.touched.extend((0..routes.slots.len()).filter(|_| routes.slots.len() <= 256));
            if step.place(routes, task) && routes.fleet.battery.is_some() {
                step.find_spares(routes);
            }
        }
    }
    routes.commit();
}

/// The best shares that so many steps meet.
pub(super) fn run<C: Costs>(
    mut routes: Routes<'_, C>,
    search: &Search<'_>,
    steps: u64,
) -> (Score, Shares) {
    let tasks = routes.fleet.costs.tasks();
    let (mut best, mut saved) = (routes.score(), Vec::new());
    routes.save(&mut saved);
    let mut step = Step::new(&routes, search.rng());
    // A search with few steps for each task could not mend what heat breaks.
    let hottest = knob("HOT", 1.0)
        * typical_transit(&routes)
        * (steps as f64 / (knob("PER", 300.0) * tasks as f64)).min(1.0);
    let coldest = hottest.min(knob("COLD", 0.05) * typical_transit(&routes));
    let batch = (tasks as u64 / 16 + 64).min(steps);
    let mut done = if batch == 0 || tasks == 0 { 1.0 } else { search.advance(0.0) };
    while done < 1.0 {
        let heat = hottest * (coldest / hottest).powf(done);
        let energy = Energy::new(&routes, best, heat, done);
        let mut present = energy.of(&routes);
        step.survey(&routes);
        for _ in 0..batch {
            let fits = step.take(&mut routes, energy.softness);
            let proposed = energy.of(&routes);
            let allowed = present - heat * step.rng.random::<f64>().ln();
            let record = fits && routes.score() < best;
            if record {
                best = routes.score();
                routes.save(&mut saved);
            }
            if fits && proposed < allowed || record && routes.left < step.left_before {
                present = proposed;
                routes.commit();
            } else {
                routes.revert();
            }
        }
        done = search.advance(done + batch as f64 / steps as f64);
    }
    (best, routes.shares(&saved))
}

/// The mean cost of the way to one of a port's nearer neighbours, which sets the scale of heat.
fn typical_transit<C: Costs>(routes: &Routes<'_, C>) -> f64 {
    let costs = routes.fleet.costs;
    let ways = (0..2 * costs.tasks() as Port).filter_map(|port| {
        costs.near(port).iter().take(3).next_back().map(|&near| costs.transit(port, near))
    });
    let (sum, count) = ways.filter(|&way| way < APART).fold((1, 1), |(s, n), w| (s + w, n + 1));
    sum as f64 / f64::from(count)
}

/// The weights of what the search minimises, for one batch of steps.
struct Energy {
    /// How far below the makespan a robot's load still matters.
    softness: f64,
    per_value_left: f64,
    per_trip: f64,
    per_square: f64,
}

impl Energy {
    fn new<C: Costs>(routes: &Routes<'_, C>, best: Score, heat: f64, done: f64) -> Self {
        let (fleet, score) = (routes.fleet, routes.score());
        let value_done = fleet.values.iter().sum::<i64>() - score.left;
        let choosing = fleet.trips.is_some() && best.left > 0;
        let battery = fleet.battery.filter(|_| !choosing).map(|battery| battery.max(1) as f64);
        let fading = (3.0 * (0.9 - done)).clamp(0.0, 1.0);
        let alone = fleet.robots.len() == 1;
        Self {
            softness: knob("SOFT", 4.0) * heat,
            per_value_left: if choosing {
                knob("PRIZE", PRIZE) * (score.total + 1) as f64 / (value_done + 1) as f64
            } else {
                APART as f64
            },
            per_trip: battery.map_or(0.0, |battery| if alone { battery } else { 4.0 * heat }),
            per_square: battery
                .map_or(0.0, |battery| -knob("FULL", FULLNESS_REWARD) * fading / battery),
        }
    }

    fn of<C: Costs>(&self, routes: &Routes<'_, C>) -> f64 {
        let Score { left, makespan, trips, total } = routes.score();
        let driving = if makespan == 0 || self.per_value_left < APART as f64 {
            total as f64
        } else {
            let lags = routes.loads.iter().map(|load| (load - makespan) as f64 / self.softness);
            let ties: f64 = lags.filter(|&lag| lag > -12.0).map(f64::exp).sum();
            let soft_makespan = makespan as f64 + self.softness * ties.ln();
            TOTAL_WEIGHT * total as f64 + routes.loads.len() as f64 * soft_makespan
        };
        driving
            + self.per_value_left * left as f64
            + self.per_trip * trips as f64
            + self.per_square * routes.squares
    }
}

/// The buffers of one ruin and recreation.
struct Step {
    rng: Rng,
    /// Tasks that trips held, and did not hold, at the last survey.
    placed: Vec<usize>,
    unplaced: Vec<usize>,
    /// For each robot, a trip that was empty when last seen.
    spares: Vec<Option<usize>>,
    /// The tasks that wait for a place.
    waiting: Vec<usize>,
    /// Links that the ruin made.
    gaps: Vec<Node>,
    touched: Vec<usize>,
    /// Loads above this are priced higher.
    ceiling: i64,
    left_before: i64,
}

/// Where a task could go: `port` next to `node`.
#[derive(Clone, Copy)]
struct Place {
    price: i64,
    port: Port,
    node: Node,
}

impl Step {
    fn new<C: Costs>(routes: &Routes<'_, C>, rng: Rng) -> Self {
        let mut step = Self {
            rng,
            placed: Vec::new(),
            unplaced: Vec::new(),
            spares: vec![None; routes.loads.len()],
            waiting: Vec::new(),
            gaps: Vec::new(),
            touched: Vec::new(),
            ceiling: 0,
            left_before: 0,
        };
        step.find_spares(routes);
        step
    }

    fn survey<C: Costs>(&mut self, routes: &Routes<'_, C>) {
        (self.placed, self.unplaced) = (0..routes.fleet.costs.tasks())
            .partition(|&task| routes.slot(2 * task as Node).is_some());
        self.find_spares(routes);
    }

    fn find_spares<C: Costs>(&mut self, routes: &Routes<'_, C>) {
        let is_empty = |&slot: &usize| routes.slots[slot].tasks == 0;
        for (robot, spare) in self.spares.iter_mut().enumerate() {
            if !spare.is_some_and(|slot| is_empty(&slot) && routes.slots[slot].optional) {
                let first = routes.slots.partition_point(|slot| slot.robot < robot);
                let own = first..routes.slots.partition_point(|slot| slot.robot <= robot);
                *spare = own
                    .filter(is_empty)
                    .max_by_key(|&slot| routes.slots[slot].budget - routes.slots[slot].cost);
            }
        }
    }

    /// Ruins and recreates, and returns whether every trip keeps its budget.
    fn take<C: Costs>(&mut self, routes: &mut Routes<'_, C>, softness: f64) -> bool {
        self.left_before = routes.left;
        self.ceiling =
            routes.score().makespan + (softness * self.rng.random_range(-2.0..4.0)) as i64;
        self.waiting.clear();
        self.gaps.clear();
        self.touched.clear();
        if let Some(seed) = self.seed(routes) {
            self.ruin(routes, seed);
        }
        let removed = self.waiting.len();
        if self.left_before > 0 {
            self.invite(routes);
        }
        match self.rng.random_range(0..4) {
            0 => self.waiting.reverse(),
            1 => self.waiting.sort_by_key(|&task| -routes.fleet.values[task]),
            _ => self.waiting.shuffle(&mut self.rng),
        }
        if self.rng.random_ratio(1, 4) {
            self.touched.push(self.rng.random_range(0..routes.slots.len()));
        }
        let mut next = 0;
        while let Some(&task) = self.waiting.get(next) {
            next += 1;
            if routes.slot(2 * task as Node).is_some() {
                continue;
            }
            let placed = self.place(routes, task);
            if !placed && self.left_before == 0 {
                return false;
            }
            if placed && self.left_before > 0 && self.waiting.len() < 2 * removed + 16 {
                self.invite_near(routes, task);
            }
        }
        self.touched.iter().all(|&slot| routes.slots[slot].cost <= routes.slots[slot].budget)
    }

    /// A task to ruin around. Those at the border of a trip are the more likely.
    fn seed<C: Costs>(&mut self, routes: &Routes<'_, C>) -> Option<Port> {
        let mut port = 0;
        for _ in 0..4 {
            port = 2 * *self.placed.choose(&mut self.rng)? as Port + self.rng.random_range(0..2);
            let near = routes.fleet.costs.near(port);
            if near.iter().take(NEIGHBOURS).any(|&near| routes.slot(near) != routes.slot(port)) {
                break;
            }
        }
        Some(port)
    }

    fn ruin<C: Costs>(&mut self, routes: &mut Routes<'_, C>, seed: Port) {
        let mut strings = self.rng.random_range(1..=3);
        let longest = self.rng.random_range(1..=LONGEST_STRING);
        for &port in [seed].iter().chain(routes.fleet.costs.near(seed)) {
            let Some(slot) = routes.slot(port) else { continue };
            // A second string of the same trip is taken less readily.
            if self.touched.contains(&slot) && self.rng.random_ratio(1, 2) {
                continue;
            }
            let length = self.rng.random_range(1..=longest);
            let mut gap = port;
            for _ in 0..length {
                let side = if self.rng.random() && routes.slot(gap).is_some() && gap != port {
                    routes.link(gap).to
                } else {
                    gap
                };
                if routes.is_anchor(side) {
                    continue;
                }
                self.waiting.push(side as usize / 2);
                gap = routes.remove(side as usize / 2);
            }
            self.gaps.push(gap);
            if !self.touched.contains(&slot) {
                self.touched.push(slot);
            }
            strings -= 1;
            if strings == 0 {
                break;
            }
        }
    }

    /// Lets tasks that were left out compete for the room: near the ruin, or somewhere else.
    fn invite<C: Costs>(&mut self, routes: &Routes<'_, C>) {
        let hosts = if self.rng.random() { &self.waiting } else { &self.placed };
        if let Some(&host) = hosts.choose(&mut self.rng) {
            self.invite_near(routes, host);
        }
        self.waiting.extend(self.unplaced.choose(&mut self.rng));
    }

    fn invite_near<C: Costs>(&mut self, routes: &Routes<'_, C>, task: usize) {
        for port in [2 * task as Port, 2 * task as Port + 1] {
            for &near in routes.fleet.costs.near(port).iter().take(NEIGHBOURS / 2) {
                if routes.slot(near).is_none() && !self.waiting.contains(&(near as usize / 2)) {
                    self.waiting.push(near as usize / 2);
                }
            }
        }
    }

    /// Adds a task where it costs least, and returns whether there was room for it.
    fn place<C: Costs>(&mut self, routes: &mut Routes<'_, C>, task: usize) -> bool {
        let costs = routes.fleet.costs;
        let (service, ports) = (costs.service(task), [2 * task as Port, 2 * task as Port + 1]);
        let mut best = Place { price: i64::MAX, port: 0, node: 0 };
        let ceiling = if routes.loads.len() > 1 { self.ceiling } else { i64::MAX / 2 };
        let consider = |best: &mut Place, port: Port, node: Node| {
            let Some(slot) = routes.slot(node).map(|slot| &routes.slots[slot]) else { return };
            let (link, room) = (routes.link(node), slot.budget - slot.cost);
            let allowed = best.price.min(room + 1) + link.cost - service;
            let Some(inward) = routes.transit_below(node, port, allowed) else { return };
            let Some(outward) = routes.transit_below(port ^ 1, link.to, allowed - inward) else {
                return;
            };
            let extra = inward + service + outward - link.cost;
            let excess = (routes.loads[slot.robot] + extra - ceiling).min(extra).max(0);
            if extra + excess < best.price {
                *best = Place { price: extra + excess, port, node };
            }
        };
        for port in ports {
            for &near in costs.near(port).iter().take(NEIGHBOURS) {
                if !self.rng.random_ratio(1, BLINK) {
                    consider(&mut best, port, near);
                }
            }
        }
        let mut either_way = |node: Node| ports.map(|port| consider(&mut best, port, node));
        for &gap in &self.gaps {
            either_way(gap);
        }
        for anchor in self.touched.iter().flat_map(|&slot| routes.anchors(slot)) {
            either_way(anchor);
        }
        if best.price == i64::MAX || self.rng.random_ratio(1, BLINK) {
            for (&spare, port) in self.spares.iter().flatten().flat_map(|s| ports.map(|p| (s, p))) {
                consider(&mut best, port, routes.anchors(spare)[0]);
            }
        }
        if best.price < i64::MAX {
            routes.add(best.port, best.node);
        }
        best.price < i64::MAX
    }
}
