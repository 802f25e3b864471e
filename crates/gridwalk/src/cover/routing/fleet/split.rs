//! Cuts a district's tour into arcs, one a robot, and each arc into trips.
//!
//! Robots fill their trips greedily up to a limit on their load, and bisection finds the least
//! limit that leaves nothing over. That is tried from several points of the tour, at O(tasks)
//! for each that does not beat the best.

use std::ops::Range;

use rand::RngExt;

use super::districts::District;
use super::{Fleet, Score};
use crate::Search;
use crate::cover::routing::{Costs, Port, Trip};

const NO_LIMIT: i64 = i64::MAX / 2;
/// The bisection ends at a relative error of one over this.
const PRECISION: i64 = 4096;

/// A task in its place in the tour.
#[derive(Clone, Copy)]
struct Stop {
    port: Port,
    /// From the stop before.
    transit: i64,
    service: i64,
    value: i64,
}

/// One robot's trips, as ranges of stops.
#[derive(Clone, Default)]
pub(super) struct Load {
    trips: Vec<Range<usize>>,
    cost: i64,
}

/// A robot's trips with no work, if it can get to its end at all.
pub(super) fn idle<C: Costs>(fleet: &Fleet<'_, C>, robot: usize) -> Option<Load> {
    fill(fleet, robot, &[], 0, NO_LIMIT, false)
}

/// The trips of each robot of the district. No robot may be stranded.
pub(super) fn best<C: Costs>(
    fleet: &Fleet<'_, C>,
    district: &District,
    attempts: usize,
    search: &Search<'_>,
) -> Vec<Vec<Trip>> {
    let District { robots, order } = district;
    let (count, mut rng) = (order.len(), search.rng());
    let stop = |at: usize| {
        let (port, before) = (order[at], order[(at + count - 1) % count]);
        let task = port as usize / 2;
        let transit = fleet.costs.transit(before ^ 1, port);
        Stop { port, transit, service: fleet.costs.service(task), value: fleet.values[task] }
    };
    let twice_round = (0..count).map(stop).collect::<Vec<_>>().repeat(2);
    let way_in = |&at: &usize| fleet.costs.transit(fleet.robots[robots[0]].start, order[at]);
    let nearest = (0..count).min_by_key(way_in).unwrap_or(0);

    let mut best: Option<(Score, Vec<Vec<Trip>>)> = None;
    for attempt in (0..attempts).take_while(|&attempt| attempt < 2 || !search.is_over()) {
        let offset = match attempt {
            0 => 0,
            1 => nearest,
            _ => rng.random_range(0..count.max(1)),
        };
        let stops = &twice_round[offset..offset + count];
        let turns = take_turns(fleet, robots, stops);
        let drivers: Vec<usize> = turns.iter().map(|&turn| robots[turn]).collect();
        let to_beat = best.as_ref().map(|(score, _)| score).filter(|score| score.left == 0);
        let limit = to_beat.filter(|_| robots.len() > 1).map_or(NO_LIMIT, |score| score.makespan);
        let (score, loads) = level(fleet, &drivers, stops, limit);
        if best.as_ref().is_none_or(|(best, _)| score < *best) {
            let mut trips = vec![Vec::new(); robots.len()];
            for (turn, load) in turns.into_iter().zip(loads) {
                let ports = |range: Range<usize>| stops[range].iter().map(|s| s.port).collect();
                trips[turn] = load.trips.into_iter().map(ports).collect();
            }
            best = Some((score, trips));
        }
    }
    best.expect("there is always an attempt").1
}

/// Which of `robots` takes each of as many equal arcs, so that none drives far to its own.
fn take_turns<C: Costs>(fleet: &Fleet<'_, C>, robots: &[usize], stops: &[Stop]) -> Vec<usize> {
    let count = robots.len();
    let mut turns: Vec<usize> = (0..count).collect();
    if stops.is_empty() || count == 1 {
        return turns;
    }
    let length = |stop: &Stop| (stop.transit + stop.service) as f64;
    let reached =
        stops.iter().scan(0.0, |sum, stop| Some(*sum + length(stop)).inspect(|s| *sum = *s));
    let reached: Vec<f64> = reached.collect();
    let cut = |arc: usize| {
        let due = reached[stops.len() - 1] * arc as f64 / count as f64;
        stops[reached.partition_point(|&sum| sum < due).min(stops.len() - 1)].port
    };
    let drive = |arc: usize, robot: usize| {
        let ports = fleet.robots[robot];
        let drive = fleet.way(ports.start, Some(cut(arc))) + fleet.way(cut(arc + 1), ports.finish);
        i128::from(drive).pow(2)
    };
    let drives: Vec<Vec<i128>> =
        (0..count).map(|arc| robots.iter().map(|&robot| drive(arc, robot)).collect()).collect();
    let mut swapped = true;
    while std::mem::take(&mut swapped) {
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (x, y) = (turns[a], turns[b]);
            if drives[a][y] + drives[b][x] < drives[a][x] + drives[b][y] {
                turns.swap(a, b);
                swapped = true;
            }
        }
    }
    turns
}

/// The loads under the least limit, up to `limit`, that leaves no stop over.
fn level<C: Costs>(
    fleet: &Fleet<'_, C>,
    robots: &[usize],
    stops: &[Stop],
    limit: i64,
) -> (Score, Vec<Load>) {
    let mut best = deal(fleet, robots, stops, limit);
    let (mut too_low, mut enough) = (-1, best.0.makespan);
    while best.0.left == 0 && enough - too_low > 1 + enough / PRECISION {
        let limit = too_low.midpoint(enough);
        let dealt = deal(fleet, robots, stops, limit);
        if dealt.0.left == 0 && dealt.0.makespan <= limit {
            enough = dealt.0.makespan;
            best = dealt;
        } else {
            too_low = limit;
        }
    }
    best
}

/// Each robot in turn takes all that it can.
fn deal<C: Costs>(
    fleet: &Fleet<'_, C>,
    robots: &[usize],
    stops: &[Stop],
    limit: i64,
) -> (Score, Vec<Load>) {
    let (mut next, mut loads) = (0, Vec::new());
    for (turn, &robot) in (1..).zip(robots) {
        let load = fill(fleet, robot, stops, next, limit, turn == robots.len());
        let load = load.or_else(|| idle(fleet, robot)).expect("no robot is stranded");
        next = load.trips.iter().map(|trip| trip.end).fold(next, usize::max);
        loads.push(load);
    }
    let worth = |stops: &[Stop]| stops.iter().map(|stop| stop.value).sum::<i64>();
    let trips = || loads.iter().flat_map(|load| &load.trips);
    let left = worth(stops) - trips().map(|trip| worth(&stops[trip.clone()])).sum::<i64>();
    let costs: Vec<i64> = loads.iter().map(|load| load.cost).collect();
    (Score::new(left, &costs, trips().count()), loads)
}

/// The trips that take a robot farthest from stop `next` within `limit`. A stop that fits no
/// trip ends them, unless the robot `skips` it.
fn fill<C: Costs>(
    fleet: &Fleet<'_, C>,
    robot: usize,
    stops: &[Stop],
    mut next: usize,
    limit: i64,
    skips: bool,
) -> Option<Load> {
    let ports = fleet.robots[robot];
    let mut docked = Load::default();
    let mut docked_stops = 0;
    // The stops done, the docked trips kept, the last trip and the cost of all.
    let mut best: Option<(usize, usize, Range<usize>, i64)> = None;
    loop {
        let number = docked.trips.len();
        let budget = fleet.budget(robot, number).min(limit - docked.cost);
        let mut here = if number == 0 { ports.start } else { ports.dock };
        let (mut end, mut cost, mut return_from) = (next, 0, None);
        while cost <= budget {
            let finished = cost + fleet.way(here, ports.finish);
            let done = docked_stops + end - next;
            if finished <= budget && best.as_ref().is_none_or(|best| done > best.0) {
                best = Some((done, number, next..end, docked.cost + finished));
            }
            if number + 1 < fleet.most_trips() {
                let returned = cost + fleet.way(here, Some(ports.dock));
                return_from = Some((end, returned)).filter(|_| returned <= budget).or(return_from);
            }
            let Some(stop) = stops.get(end) else { break };
            let transit = if end == next { fleet.way(here, Some(stop.port)) } else { stop.transit };
            (here, end, cost) = (stop.port ^ 1, end + 1, cost + transit + stop.service);
        }
        match return_from {
            Some((end, cost)) if end > next || number == 0 => {
                docked.trips.push(next..end);
                docked.cost += cost;
                docked_stops += end - next;
                next = end;
            }
            _ if skips && limit == NO_LIMIT && number > 0 && next < stops.len() => next += 1,
            _ => break,
        }
    }
    let (_, kept, last, cost) = best?;
    docked.trips.truncate(kept);
    docked.trips.push(last);
    Some(Load { trips: docked.trips, cost })
}
