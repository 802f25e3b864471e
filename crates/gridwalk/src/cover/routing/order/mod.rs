//! Orders and orients the tasks of one trip, with closed, open or fixed ends.
//!
//! Every port has one free edge, the transit to the next task, so an exchange of k edges follows
//! from k − 1 choices among near ports. The search takes such exchanges up to k = 5, mends those
//! that split the tour in two, and kicks itself out of local optima. The result is heuristic, and
//! never worse than the order that it starts from.
//!
//! Beyond the first descent, time is in proportion to the steps allowed; memory to the tasks.

mod chain;
mod greedy;
mod improve;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::chain::Chain;
use self::improve::Improver;
use super::{Costs, Port, Trip};
use crate::Search;

/// A good trip through every task from `start` to `end`, or to anywhere. It starts from `first`
/// if that is given. A step looks at one near port.
pub(crate) fn order(
    costs: &impl Costs,
    (start, end): (Port, Option<Port>),
    first: Option<Trip>,
    steps: u64,
    search: &Search<'_>,
) -> Trip {
    if costs.tasks() == 0 {
        return Trip::new();
    }
    let stops = Stops::new(costs, start, end);
    let first = first.unwrap_or_else(|| greedy::trip(&stops));
    let mut improver = Improver::new(&stops, Chain::new(&stops, &first));
    improver.run(steps, search);
    improver.trip()
}

/// The tasks' ports, and the trip's two ends as the ports of one more task, which closes the tour.
struct Stops<'a, C> {
    costs: &'a C,
    start: Port,
    end: Option<Port>,
    /// For each stop, others with the cost of the transit, cheapest first.
    near: Vec<Vec<(Port, i64)>>,
}

impl<'a, C: Costs> Stops<'a, C> {
    fn new(costs: &'a C, start: Port, end: Option<Port>) -> Self {
        let mut stops = Self { costs, start, end, near: Vec::new() };
        let (first, last) = (stops.first(), stops.first() ^ 1);
        let priced = |stop| {
            let near = stops.port(stop).map_or(&[][..], |port| costs.near(port));
            near.iter().map(|&other| (other, stops.cost(stop, other))).collect()
        };
        let mut near: Vec<Vec<_>> = (0..=last).into_par_iter().map(priced).collect();
        for terminal in [first, last] {
            let anywhere = stops.port(terminal).is_none();
            let others = match anywhere {
                true => (0..first).map(|stop| (stop, 0)).collect(),
                false => near[terminal as usize].clone(),
            };
            for (stop, cost) in others {
                let list = &mut near[stop as usize];
                list.insert(list.partition_point(|&(_, other)| other <= cost), (terminal, cost));
            }
        }
        stops.near = near;
        stops
    }

    /// The stop at which the trip starts. It ends at the next.
    fn first(&self) -> Port {
        2 * self.costs.tasks() as Port
    }

    fn port(&self, stop: Port) -> Option<Port> {
        match stop.checked_sub(self.first()) {
            None => Some(stop),
            Some(0) => Some(self.start),
            Some(_) => self.end,
        }
    }

    fn cost(&self, from: Port, to: Port) -> i64 {
        self.port(from).zip(self.port(to)).map_or(0, |(from, to)| self.costs.transit(from, to))
    }

    fn cost_below(&self, from: Port, to: Port, limit: i64) -> Option<i64> {
        match self.port(from).zip(self.port(to)) {
            _ if limit <= 0 || from == to ^ 1 => None,
            Some((from, to)) => self.costs.transit_below(from, to, limit),
            None => Some(0),
        }
    }
}
