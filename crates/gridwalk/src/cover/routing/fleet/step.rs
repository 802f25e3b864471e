//! One step of ruin and recreation, after Christiaens and Vanden Berghe's string removals: take
//! out a few strings of tasks that lie together, and put each task back where it costs least.
//!
//! Now and then a whole branch of a trip is handed to the others instead. Short strings cannot do
//! that, since a trip gains nothing until it gives up both the way there and the way back.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::routes::{Node, Routes};
use crate::cover::routing::{Costs, Port};
use crate::search::Rng;

const LONGEST_STRING: usize = 8;
const LONGEST_BRANCH: usize = 48;
/// A step hands over a branch with a chance of one over this.
const BRANCH_ODDS: u32 = 16;
/// How many near ports a task is tried beside.
const NEIGHBOURS: usize = 6;
/// A place is overlooked with a chance of one over this, so that the same ruin can end in other
/// ways.
const BLINK: u32 = 32;
/// The most trips for which a task that is left over is tried at the ends of every one.
const FEW_TRIPS: usize = 256;
/// How far from the makespan a step begins to price loads higher, in multiples of the softness.
const CEILING_SLACK: Range<f64> = -2.0..4.0;

pub(super) struct Step {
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
    /// The trips whose ends are tried, which include those that were ruined.
    touched: Vec<usize>,
    /// The trip that hands over a branch, and may not take it back.
    giver: Option<usize>,
    /// Loads above this are priced higher.
    ceiling: i64,
}

/// Where a task could go: `port` next to `node`.
#[derive(Clone, Copy)]
struct Place {
    price: i64,
    port: Port,
    node: Node,
}

impl Step {
    pub fn new<C: Costs>(routes: &Routes<'_, C>, rng: Rng) -> Self {
        let mut step = Self {
            rng,
            placed: Vec::new(),
            unplaced: Vec::new(),
            spares: vec![None; routes.loads.len()],
            waiting: Vec::new(),
            gaps: Vec::new(),
            touched: Vec::new(),
            giver: None,
            ceiling: 0,
        };
        step.find_spares(routes);
        step
    }

    /// Adds each task of `order` that no trip holds, if there is room for it.
    pub fn place_the_rest<C: Costs>(mut self, routes: &mut Routes<'_, C>, order: &[Port]) {
        self.touched.extend((0..routes.slots.len()).filter(|_| routes.slots.len() <= FEW_TRIPS));
        for &port in order {
            self.ceiling = routes.score().makespan;
            if routes.slot(port).is_none() && self.place(routes, port as usize / 2) {
                self.find_spares(routes);
            }
        }
        routes.commit();
    }

    pub fn survey<C: Costs>(&mut self, routes: &Routes<'_, C>) {
        (self.placed, self.unplaced) = (0..routes.fleet.costs.tasks())
            .partition(|&task| routes.slot(2 * task as Node).is_some());
        self.find_spares(routes);
    }

    fn find_spares<C: Costs>(&mut self, routes: &Routes<'_, C>) {
        let slots = &routes.slots;
        let is_empty = |&slot: &usize| slots[slot].tasks == 0;
        for (robot, spare) in self.spares.iter_mut().enumerate() {
            if !spare.is_some_and(|slot| is_empty(&slot) && slots[slot].optional) {
                let first = slots.partition_point(|slot| slot.robot < robot);
                let own = first..slots.partition_point(|slot| slot.robot <= robot);
                // Of equals the earliest, since a last trip may be needed for far work.
                *spare =
                    own.filter(is_empty).min_by_key(|&slot| slots[slot].cost - slots[slot].budget);
            }
        }
    }

    /// Ruins and recreates, and returns whether the result is worth a look.
    pub fn take<C: Costs>(&mut self, routes: &mut Routes<'_, C>, softness: f64) -> bool {
        let is_complete = routes.left == 0;
        let slack = softness * self.rng.random_range(CEILING_SLACK);
        self.ceiling = routes.score().makespan + slack as i64;
        self.waiting.clear();
        self.gaps.clear();
        self.touched.clear();
        self.giver = None;
        match self.seed(routes) {
            Some(seed) if routes.slots.len() > 1 && self.rng.random_ratio(1, BRANCH_ODDS) => {
                self.give_up_branch(routes, seed)
            }
            Some(seed) => self.ruin(routes, seed),
            None => {}
        }
        let most = 2 * self.waiting.len() + 16;
        if !is_complete {
            self.recall_unplaced(routes);
        }
        match self.rng.random_range(0..4) {
            _ if self.giver.is_some() => {}
            0 => self.waiting.reverse(),
            1 => self.waiting.sort_by_key(|&task| -routes.fleet.values[task]),
            _ => self.waiting.shuffle(&mut self.rng),
        }
        if self.giver.is_some() || self.rng.random_ratio(1, 4) {
            self.touched.push(self.rng.random_range(0..routes.slots.len()));
        }
        let mut next = 0;
        while let Some(&task) = self.waiting.get(next) {
            next += 1;
            if routes.slot(2 * task as Node).is_some() {
                continue;
            }
            match (self.place(routes, task), is_complete) {
                (false, true) => return false,
                (true, false) if self.waiting.len() < most => self.recall_near(routes, task),
                _ => {}
            }
        }
        // Where a transit is an estimate, taking a task out can make a trip dearer.
        self.touched.iter().all(|&slot| routes.slots[slot].cost <= routes.slots[slot].budget)
    }

    /// A port to ruin around. Those at the border of a trip are the more likely.
    fn seed<C: Costs>(&mut self, routes: &Routes<'_, C>) -> Option<Port> {
        let mut port = 0;
        for _ in 0..4 {
            port = 2 * *self.placed.choose(&mut self.rng)? as Port + self.rng.random_range(0..2);
            let near = routes.fleet.costs.near(port);
            if near.iter().take(NEIGHBOURS).any(|&near| routes.slot(near) != routes.slot(port)) {
                break;
            }
        }
        Some(port).filter(|&port| routes.slot(port).is_some())
    }

    fn ruin<C: Costs>(&mut self, routes: &mut Routes<'_, C>, seed: Port) {
        let mut strings = self.rng.random_range(1..=3);
        let longest = self.rng.random_range(1..=LONGEST_STRING);
        for &port in [seed].iter().chain(routes.fleet.costs.near(seed)) {
            let Some(slot) = routes.slot(port) else { continue };
            if !self.touched.contains(&slot) {
                self.touched.push(slot);
            } else if self.rng.random() {
                continue;
            }
            let mut gap = self.take_out(routes, port);
            for _ in 0..self.rng.random_range(0..longest) {
                let side = if self.rng.random() { routes.link(gap).to } else { gap };
                if !routes.is_anchor(side) {
                    gap = self.take_out(routes, side);
                }
            }
            self.gaps.push(gap);
            strings -= 1;
            if strings == 0 {
                break;
            }
        }
    }

    /// Takes out the tasks from `seed` on, as far as one that comes back close to it.
    fn give_up_branch<C: Costs>(&mut self, routes: &mut Routes<'_, C>, seed: Port) {
        let near = routes.fleet.costs.near(seed);
        let near = &near[..near.len().min(2 * NEIGHBOURS)];
        let onward =
            |&port: &Port| Some(routes.link(port ^ 1).to).filter(|&next| !routes.is_anchor(next));
        let ahead: Vec<Port> =
            std::iter::successors(Some(seed), onward).take(LONGEST_BRANCH).collect();
        let last = ahead.iter().rposition(|port| near.contains(&(port ^ 1))).unwrap_or(0);
        self.giver = routes.slot(seed);
        self.touched.extend(self.giver);
        for &port in &ahead[..=last] {
            self.take_out(routes, port);
        }
    }

    fn take_out<C: Costs>(&mut self, routes: &mut Routes<'_, C>, port: Port) -> Node {
        self.waiting.push(port as usize / 2);
        routes.remove(port as usize / 2)
    }

    /// Adds some tasks that no trip holds to those that wait: near the ruin, or somewhere else.
    fn recall_unplaced<C: Costs>(&mut self, routes: &Routes<'_, C>) {
        let hosts = if self.rng.random() { &self.waiting } else { &self.placed };
        if let Some(&host) = hosts.choose(&mut self.rng) {
            self.recall_near(routes, host);
        }
        self.waiting.extend(self.unplaced.choose(&mut self.rng));
    }

    fn recall_near<C: Costs>(&mut self, routes: &Routes<'_, C>, task: usize) {
        for port in [2 * task as Port, 2 * task as Port + 1] {
            for &near in routes.fleet.costs.near(port).iter().take(NEIGHBOURS / 2 + 1) {
                if routes.slot(near).is_none() && !self.waiting.contains(&(near as usize / 2)) {
                    self.waiting.push(near as usize / 2);
                }
            }
        }
    }

    /// Adds a task where it costs least, and returns whether there was room for it.
    fn place<C: Costs>(&mut self, routes: &mut Routes<'_, C>, task: usize) -> bool {
        let (costs, ports) = (routes.fleet.costs, [2 * task as Port, 2 * task as Port + 1]);
        let service = costs.service(task);
        let mut best = Place { price: i64::MAX / 2, port: 0, node: Node::MAX };
        for port in ports {
            let mut blinks: u64 = self.rng.random();
            for &near in costs.near(port).iter().take(NEIGHBOURS) {
                if !blinks.is_multiple_of(BLINK.into()) {
                    self.consider(routes, &mut best, service, port, near);
                }
                blinks /= u64::from(BLINK);
            }
            for &gap in &self.gaps {
                self.consider(routes, &mut best, service, port, gap);
            }
        }
        let looks_far = best.node == Node::MAX || self.rng.random_ratio(1, 4);
        for anchor in
            self.touched.iter().filter(|_| looks_far).flat_map(|&slot| routes.anchors(slot))
        {
            for port in ports {
                self.consider(routes, &mut best, service, port, anchor);
            }
        }
        if best.node == Node::MAX || self.rng.random_ratio(1, BLINK) {
            for &spare in self.spares.iter().flatten() {
                for port in ports {
                    self.consider(routes, &mut best, service, port, routes.anchors(spare)[0]);
                }
            }
        }
        if best.node != Node::MAX {
            routes.add(best.port, best.node);
        }
        best.node != Node::MAX
    }

    fn consider<C: Costs>(
        &self,
        routes: &Routes<'_, C>,
        best: &mut Place,
        service: i64,
        port: Port,
        node: Node,
    ) {
        let slot = match routes.slot(node) {
            Some(slot) if self.giver != Some(slot) => &routes.slots[slot],
            _ => return,
        };
        let link = routes.link(node);
        let allowed = best.price.min(slot.budget - slot.cost + 1) + link.cost - service;
        let Some(inward) = routes.transit_below(node, port, allowed) else { return };
        let Some(outward) = routes.transit_below(port ^ 1, link.to, allowed - inward) else {
            return;
        };
        let extra = inward + service + outward - link.cost;
        let excess = (routes.loads[slot.robot] + extra - self.ceiling).min(extra).max(0);
        let price = extra + if routes.loads.len() > 1 { excess } else { 0 };
        if price < best.price {
            *best = Place { price, port, node };
        }
    }
}
