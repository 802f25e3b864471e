use rand::{RngExt, SeedableRng};

use super::order;
use crate::Search;
use crate::cover::routing::{Costs, Port, Trip};
use crate::search::Rng;

/// Short strokes on a plane, and two terminals.
struct Strokes {
    places: Vec<(i64, i64)>,
    near: Vec<Vec<Port>>,
}

impl Strokes {
    fn random(tasks: usize, seed: u64) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        let mut places = Vec::new();
        for _ in 0..=tasks {
            let (x, y) = (rng.random_range(0..1000), rng.random_range(0..1000));
            places.extend([(x, y), (x + rng.random_range(0..300), y + rng.random_range(0..300))]);
        }
        Self::at(places)
    }

    fn at(places: Vec<(i64, i64)>) -> Self {
        let mut strokes = Self { places, near: Vec::new() };
        let ports = 2 * strokes.tasks() as Port;
        let near = |port: Port| {
            let mut others: Vec<_> = (0..ports).filter(|other| other / 2 != port / 2).collect();
            others.sort_by_key(|&other| strokes.transit(port, other));
            others.into_iter().take(10).collect()
        };
        strokes.near = (0..ports + 2).map(near).collect();
        strokes
    }

    /// Closed, with a fixed end, and open.
    fn ends(&self) -> [(Port, Option<Port>); 3] {
        let start = 2 * self.tasks() as Port;
        [Some(start), Some(start + 1), None].map(|end| (start, end))
    }

    fn cost(&self, (start, end): (Port, Option<Port>), trip: &[Port]) -> i64 {
        let mut tasks: Vec<_> = trip.iter().map(|&port| port as usize / 2).collect();
        tasks.sort_unstable();
        assert_eq!(tasks, Vec::from_iter(0..self.tasks()), "every task is driven once");
        let exits = std::iter::once(start).chain(trip.iter().map(|port| port ^ 1));
        exits.zip(trip.iter().copied().chain(end)).map(|(from, to)| self.transit(from, to)).sum()
    }

    /// By trying every order.
    fn least(&self, here: Port, end: Option<Port>, done: u32) -> i64 {
        let open = (0..2 * self.tasks() as Port).filter(|port| done >> (port / 2) & 1 == 0);
        open.map(|port| {
            self.transit(here, port) + self.least(port ^ 1, end, done | 1 << (port / 2))
        })
        .min()
        .unwrap_or_else(|| end.map_or(0, |end| self.transit(here, end)))
    }
}

impl Costs for Strokes {
    fn tasks(&self) -> usize {
        self.places.len() / 2 - 1
    }

    fn service(&self, _: usize) -> i64 {
        0
    }

    fn transit(&self, from: Port, to: Port) -> i64 {
        let (a, b) = (self.places[from as usize], self.places[to as usize]);
        (a.0 - b.0).abs() + (a.1 - b.1).abs()
    }

    fn near(&self, port: Port) -> &[Port] {
        &self.near[port as usize]
    }
}

#[test]
fn a_few_tasks_get_their_best_order_with_every_kind_of_end() {
    for seed in 0..70 {
        let strokes = Strokes::random(seed as usize % 7, seed);
        for ends in strokes.ends() {
            let trip = order(&strokes, ends, None, 20_000, &Search::new());
            assert_eq!(strokes.cost(ends, &trip), strokes.least(ends.0, ends.1, 0), "seed {seed}");
        }
    }
}

#[test]
fn more_steps_and_a_first_trip_never_do_harm() {
    let strokes = Strokes::random(300, 1);
    for ends in strokes.ends() {
        let quick = order(&strokes, ends, None, 0, &Search::new());
        let long = order(&strokes, ends, Some(quick.clone()), 300_000, &Search::new());
        assert!(strokes.cost(ends, &long) < strokes.cost(ends, &quick));
        let again = order(&strokes, ends, Some(long.clone()), 1000, &Search::new().seed(5));
        assert!(strokes.cost(ends, &again) <= strokes.cost(ends, &long));
    }
}

#[test]
fn shuffled_lanes_are_driven_back_and_forth() {
    let lanes = (0..101).map(|lane| lane * 37 % 101);
    let mut places: Vec<_> = lanes.flat_map(|x| [(10 * x, 0), (10 * x, 5000)]).collect();
    places.extend([(0, 0), (1000, 5000)]);
    let strokes = Strokes::at(places);
    let (ends, first) = (strokes.ends()[1], Trip::from_iter((0..101).map(|task| 2 * task)));
    let trip = order(&strokes, ends, Some(first), 200_000, &Search::new());
    assert_eq!(strokes.cost(ends, &trip), 1000);
}
