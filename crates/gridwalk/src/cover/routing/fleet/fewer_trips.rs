//! Saves a robot a recharge by emptying its shortest trip into the others.
//!
//! The main search keeps every task in some trip, so it can drain a trip only by steps that all
//! fit. This one takes the trip away first and lets tasks wait outside, which allows exchanges
//! between trips that are nearly full.

use super::{Fleet, Shares, anneal, split};
use crate::Search;
use crate::cover::routing::{Costs, Port, Trip};

/// A trip is worth the search if its work takes at most this share of a battery.
const SHORT: f64 = 0.25;
/// The search goes on while each round leaves out less than this share of what the last did.
const PROGRESS: f64 = 0.5;
const MOST_ROUNDS: u64 = 4;

/// All the work of `shares` in one trip fewer, if a few rounds of `steps` steps find a way. A fleet
/// gets `None`, since its makespan counts before its trips.
pub(super) fn search<C: Costs>(
    fleet: &Fleet<'_, C>,
    shares: &Shares,
    search: &Search<'_>,
    steps: u64,
) -> Option<Shares> {
    let [trips] = &shares.trips[..] else { return None };
    let battery = fleet.battery.filter(|_| shares.left.is_empty() && trips.len() > 1)?;
    let service = |task: usize| fleet.costs.service(task);
    let work = |trip: &Trip| trip.iter().map(|&port| service(port as usize / 2)).sum::<i64>();
    let mut others = trips.clone();
    let mut left = work(&others.remove((0..trips.len()).min_by_key(|&trip| work(&trips[trip]))?));
    let room = |trip| fleet.budget(0, trip) - fleet.cost_of_trip(0, &others, trip);
    if left as f64 > SHORT * battery as f64 || (0..others.len()).map(room).sum::<i64>() < left {
        return None;
    }

    // A task that is left out counts by the room that it needs.
    let values: Vec<i64> = (0..fleet.costs.tasks()).map(|task| service(task) + 1).collect();
    let capped = Fleet { trips: Some(others.len() as u32), values: &values, ..*fleet };
    split::idle(&capped, 0)?;
    let order: Vec<Port> = (0..values.len() as Port).map(|task| 2 * task).collect();
    let mut trips = vec![others];
    for round in (0..MOST_ROUNDS).take_while(|_| !search.is_over()) {
        let search = search.part(round);
        let (score, shares) =
            anneal::run(capped.completed(&trips, &order, &search), &search, steps);
        if score.left == 0 {
            return Some(shares);
        }
        if score.left as f64 >= PROGRESS * left as f64 {
            break;
        }
        (trips, left) = (shares.trips, score.left);
    }
    None
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cover::routing::fleet::RobotPorts;

    /// Tasks that all lie at the dock, so that sharing them out is bin packing.
    struct Sizes {
        sizes: Vec<i64>,
        near: Vec<Vec<Port>>,
    }

    impl Costs for Sizes {
        fn tasks(&self) -> usize {
            self.sizes.len()
        }

        fn service(&self, task: usize) -> i64 {
            self.sizes[task]
        }

        fn transit(&self, _: Port, _: Port) -> i64 {
            0
        }

        fn near(&self, port: Port) -> &[Port] {
            &self.near[port as usize / 2]
        }
    }

    fn load(sizes: &[i64], trip: &Trip) -> i64 {
        trip.iter().map(|&port| sizes[port as usize / 2]).sum()
    }

    fn first_fit(sizes: &[i64], battery: i64) -> Vec<Trip> {
        let mut trips: Vec<Trip> = Vec::new();
        for (port, size) in (0..).step_by(2).zip(sizes) {
            match trips.iter_mut().find(|trip| load(sizes, trip) + size <= battery) {
                Some(trip) => trip.push(port),
                None => trips.push(vec![port]),
            }
        }
        trips
    }

    #[test]
    fn a_task_that_fits_no_single_gap_finds_room_by_exchanges() {
        const TASKS: Port = 18;
        let (mut rng, mut tried, mut saved) = (Search::new().rng(), 0, 0);
        for _ in 0..40 {
            let sizes: Vec<i64> = (0..TASKS).map(|_| rng.random_range(80..220)).collect();
            let battery = sizes.iter().sum::<i64>() / 3 + 10;
            let trips = first_fit(&sizes, battery);
            if trips.len() == 3 {
                continue;
            }
            let near = |task| (1..TASKS).map(|ahead| (task + ahead) % TASKS * 2).collect();
            let costs = Sizes { sizes, near: (0..TASKS).map(near).collect() };
            let (dock, values) = (2 * TASKS, &costs.sizes);
            let robots =
                &[RobotPorts { start: dock, dock, finish: Some(dock), battery_left: None }];
            let fleet =
                Fleet { costs: &costs, robots, battery: Some(battery), trips: None, values };
            tried += 1;
            let shares = Shares { trips: vec![trips], left: Vec::new() };
            let Some(fewer) = search(&fleet, &shares, &Search::new(), 1000) else { continue };
            let loads: Vec<i64> = fewer.trips[0].iter().map(|trip| load(values, trip)).collect();
            assert!(loads.len() == 3 && loads.iter().all(|&load| load <= battery), "{loads:?}");
            assert_eq!(loads.iter().sum::<i64>(), values.iter().sum::<i64>());
            saved += 1;
        }
        assert!(tried >= 20 && 10 * saved >= 9 * tried, "{saved} of {tried}");
    }
}
