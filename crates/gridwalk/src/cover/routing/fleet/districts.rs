//! Divides the tasks between groups of robots, before each group's order is cut into trips.
//!
//! Docks that lie apart get a power diagram: a task goes to the group with the least squared
//! distance plus price, and prices move until the loads are level. O(tasks × groups) a round.

use super::Fleet;
use crate::cover::routing::{APART, Costs, Port};

const PRICE_ROUNDS: usize = 60;
/// A price's first step, in mean squared distances, and the factors on its later ones.
const FIRST_STEP: f64 = 0.25;
const STEP_GROWTH: f64 = 1.2;
const STEP_SHRINKAGE: f64 = 0.5;
/// Docks count as one place if the mean way to the work is this multiple of the way between them.
const SAME_PLACE: i64 = 16;
/// However far a task lies, a trip to it is taken to spend this share of its battery on work.
const LEAST_WORKING: f64 = 0.02;

/// Some robots, and the tasks that fall to them in the order of the tour.
pub(super) struct District {
    pub robots: Vec<usize>,
    pub order: Vec<Port>,
}

/// The divisions that are worth a try: by region and, where that differs, by dock.
pub(super) fn divisions<C: Costs>(fleet: &Fleet<'_, C>, order: &[Port]) -> Vec<Vec<District>> {
    let docks = |a: usize, b: usize| fleet.way(fleet.robots[a].dock, Some(fleet.robots[b].dock));
    let regions = groups(fleet.robots.len(), |a, b| docks(a, b) < APART);
    let reach = |robot: usize| {
        let ways = order.iter().map(|&port| fleet.costs.transit(fleet.robots[robot].dock, port));
        let (sum, count) = ways.filter(|&way| way < APART).fold((0, 1), |(s, n), w| (s + w, n + 1));
        sum / count / SAME_PLACE
    };
    let reach: Vec<i64> = (0..fleet.robots.len()).map(reach).collect();
    let depots = groups(fleet.robots.len(), |a, b| docks(a, b) <= reach[a]);
    let mut choices = vec![regions, depots];
    choices.dedup();
    choices.into_iter().map(|groups| divide(fleet, order, groups)).collect()
}

fn groups(robots: usize, together: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for robot in 0..robots {
        match groups.iter_mut().find(|group| together(group[0], robot)) {
            Some(group) => group.push(robot),
            None => groups.push(vec![robot]),
        }
    }
    groups
}

/// What a task means to a group that can reach it.
struct Bid {
    group: usize,
    squared_distance: f64,
    /// Its service, with its share of the drives to and from the dock, for each robot.
    load: f64,
}

fn divide<C: Costs>(
    fleet: &Fleet<'_, C>,
    order: &[Port],
    groups: Vec<Vec<usize>>,
) -> Vec<District> {
    let bids: Vec<Vec<Bid>> = order.iter().map(|&port| bids(fleet, &groups, port)).collect();
    let prices = level_prices(&bids, groups.len());
    let mut districts: Vec<District> =
        groups.into_iter().map(|robots| District { robots, order: Vec::new() }).collect();
    for (&port, bids) in order.iter().zip(&bids) {
        if let Some(bid) = winner(bids, &prices) {
            districts[bid.group].order.push(port);
        }
    }
    districts
}

/// The bids of the groups whose battery reaches the task; failing those, of all in its region.
fn bids<C: Costs>(fleet: &Fleet<'_, C>, groups: &[Vec<usize>], port: Port) -> Vec<Bid> {
    let service = fleet.costs.service(port as usize / 2);
    let (mut within, mut beyond) = (Vec::new(), Vec::new());
    for (group, robots) in groups.iter().enumerate() {
        let dock = fleet.robots[robots[0]].dock;
        let drive = fleet.trip_cost(dock, &[port], Some(dock)) - service;
        let working = fleet.battery.map_or(1.0, |battery| 1.0 - drive as f64 / battery as f64);
        let load = (service + 1) as f64 / working.max(LEAST_WORKING) / robots.len() as f64;
        let bid = Bid { group, squared_distance: (drive as f64).powi(2), load };
        if drive + service <= fleet.budget(robots[0], 1) {
            within.push(bid);
        } else if drive < APART {
            beyond.push(bid);
        }
    }
    if within.is_empty() { beyond } else { within }
}

fn winner<'a>(bids: &'a [Bid], prices: &[f64]) -> Option<&'a Bid> {
    let offer = |bid: &Bid| bid.squared_distance + prices[bid.group];
    bids.iter().min_by(|a, b| offer(a).total_cmp(&offer(b)))
}

/// Each price moves by a step of its own, which grows while its sign holds and shrinks otherwise.
fn level_prices(bids: &[Vec<Bid>], groups: usize) -> Vec<f64> {
    let mut prices = vec![0.0; groups];
    if bids.iter().all(|bids| bids.len() < 2) {
        return prices;
    }
    let nearest = bids.iter().filter_map(|bids| winner(bids, &prices));
    let scale = nearest.map(|bid| bid.squared_distance).sum::<f64>() / bids.len() as f64;
    let mut steps = vec![FIRST_STEP * scale; groups];
    let mut best = (f64::INFINITY, prices.clone());
    for _ in 0..PRICE_ROUNDS {
        let mut loads = vec![0.0; groups];
        for bid in bids.iter().filter_map(|bids| winner(bids, &prices)) {
            loads[bid.group] += bid.load;
        }
        let spread = loads.iter().map(|load| load * load * load).sum::<f64>();
        if spread < best.0 {
            best = (spread, prices.clone());
        }
        let mean = loads.iter().sum::<f64>() / groups as f64;
        for ((price, step), load) in prices.iter_mut().zip(&mut steps).zip(loads) {
            *step *= if (load > mean) == (*step > 0.0) { STEP_GROWTH } else { -STEP_SHRINKAGE };
            *price += *step;
        }
    }
    best.1
}
