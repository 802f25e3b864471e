//! Shares of strokes in the plane, judged by a recount and against exhaustive search.

use rand::RngExt;

use super::{Fleet, RobotPorts, Score, Shares, Stranded};
use crate::Search;
use crate::cover::routing::{APART, Costs, Port, Trip};
use crate::search::Rng;

/// Ports are points under the taxicab metric. Nothing crosses the line x = 0.
struct Plane {
    tasks: usize,
    points: Vec<[i64; 2]>,
    near: Vec<Vec<Port>>,
}

impl Costs for Plane {
    fn tasks(&self) -> usize {
        self.tasks
    }

    fn service(&self, task: usize) -> i64 {
        self.transit(2 * task as Port, 2 * task as Port + 1)
    }

    fn transit(&self, from: Port, to: Port) -> i64 {
        let ([x, y], [u, v]) = (self.points[from as usize], self.points[to as usize]);
        if (x > 0) == (u > 0) { (x - u).abs() + (y - v).abs() } else { APART }
    }

    fn near(&self, port: Port) -> &[Port] {
        &self.near[port as usize]
    }
}

/// Each robot has three terminals. With `sides`, tasks and robots alternate between two regions.
fn plane(rng: &mut Rng, tasks: usize, robots: usize, sides: bool) -> (Plane, Vec<RobotPorts>) {
    let owners = (0..2 * tasks).map(|port| port / 2).chain((0..3 * robots).map(|port| port / 3));
    let point = |owner: usize| {
        let side = if sides && owner % 2 == 1 { -1 } else { 1 };
        [side * rng.random_range(1..100), rng.random_range(0..100)]
    };
    let mut plane = Plane { tasks, points: owners.map(point).collect(), near: Vec::new() };
    let ports = 0..2 * tasks as Port;
    let near = |port: Port| {
        let mut near: Vec<Port> = ports.clone().filter(|other| other / 2 != port / 2).collect();
        near.sort_by_key(|&other| plane.transit(port, other));
        near
    };
    plane.near = ports.clone().map(near).collect();
    let of_robot = |robot: usize| {
        let start = (2 * tasks + 3 * robot) as Port;
        let dock = start + rng.random_range(0..2);
        let finish = [Some(dock), Some(dock), None, Some(start + 2)][rng.random_range(0..4)];
        RobotPorts { start, dock, finish, battery_left: None }
    };
    (plane, (0..robots).map(of_robot).collect())
}

/// The score of these trips, unless one breaks a limit.
fn recount(fleet: &Fleet<'_, Plane>, trips: &[Vec<Trip>]) -> Option<Score> {
    let mut loads = vec![0; trips.len()];
    for (robot, (own, ports)) in trips.iter().zip(fleet.robots).enumerate() {
        for (number, trip) in own.iter().enumerate() {
            let from = if number == 0 { ports.start } else { ports.dock };
            let to = if number + 1 == own.len() { ports.finish } else { Some(ports.dock) };
            let cost = fleet.trip_cost(from, trip, to);
            if cost > fleet.budget(robot, number) || own.len() > fleet.most_trips() {
                return None;
            }
            loads[robot] += cost;
        }
    }
    let done = trips.iter().flatten().flatten().map(|&port| fleet.values[port as usize / 2]);
    let left = fleet.values.iter().sum::<i64>() - done.sum::<i64>();
    Some(Score::new(left, &loads, trips.iter().map(Vec::len).sum()))
}

fn share(fleet: &Fleet<'_, Plane>, steps: u64) -> Result<Shares, Stranded> {
    let order: Vec<Port> = (0..fleet.costs.tasks as Port).map(|task| 2 * task).collect();
    fleet.share(&order, &Search::new(), steps)
}

#[test]
fn every_trip_keeps_its_limits_and_every_task_is_counted_once() {
    let mut rng = Search::new().rng();
    for case in 0..300 {
        let (tasks, robots) = (rng.random_range(0..30), rng.random_range(1..5));
        let (costs, mut robots) = plane(&mut rng, tasks, robots, robots > 1 && case % 3 == 0);
        let battery = rng.random_bool(0.7).then(|| rng.random_range(150..900));
        robots[0].battery_left = battery.filter(|_| case % 2 == 0).map(|battery| battery / 3);
        let trips = battery.filter(|_| case % 5 < 2).map(|_| rng.random_range(1..4));
        let values = vec![1; tasks];
        let fleet = Fleet { costs: &costs, robots: &robots, battery, trips, values: &values };
        let Ok(shares) = share(&fleet, 300) else {
            assert!(battery.is_some_and(|battery| battery < 600), "case {case}");
            continue;
        };
        assert!(recount(&fleet, &shares.trips).is_some(), "case {case}: {shares:?}");
        let done = shares.trips.iter().flatten().flatten().map(|&port| port as usize / 2);
        let mut counted: Vec<usize> = done.chain(shares.left.iter().copied()).collect();
        counted.sort_unstable();
        assert_eq!(counted, (0..tasks).collect::<Vec<_>>(), "case {case}");
        let ample = trips.is_none() && battery.is_none_or(|battery| battery >= 600);
        assert!(!ample || shares.left.is_empty(), "case {case}: {shares:?}");
    }
}

/// The best score over every way to put the tasks from `task` on into `trips`, or leave them out.
fn exhaustive(fleet: &Fleet<'_, Plane>, trips: &mut Vec<Vec<Trip>>, task: usize) -> Option<Score> {
    if task == fleet.costs.tasks {
        return recount(fleet, trips);
    }
    let mut scores = vec![exhaustive(fleet, trips, task + 1)];
    for robot in 0..trips.len() {
        for at in 0..=trips[robot][0].len() {
            for port in [2 * task as Port, 2 * task as Port + 1] {
                trips[robot][0].insert(at, port);
                scores.push(exhaustive(fleet, trips, task + 1));
                trips[robot][0].remove(at);
            }
        }
    }
    scores.into_iter().flatten().min()
}

#[test]
fn tiny_fleets_nearly_always_match_exhaustive_search() {
    let mut rng = Search::new().rng();
    let mut misses = 0;
    for case in 0..60 {
        let (costs, robots) = plane(&mut rng, 4, 2, false);
        let (battery, values) = ((case % 2 == 0).then_some(300), [1, 2, 3, 4]);
        let trips = battery.map(|_| 1);
        let fleet = Fleet { costs: &costs, robots: &robots, battery, trips, values: &values };
        let found = recount(&fleet, &share(&fleet, 2000).unwrap().trips).unwrap();
        let best = exhaustive(&fleet, &mut vec![vec![Trip::new()]; 2], 0).unwrap();
        assert!(best <= found, "case {case}");
        misses += usize::from(best < found);
    }
    assert!(misses <= 3, "{misses} of 60 are not optimal");
}
