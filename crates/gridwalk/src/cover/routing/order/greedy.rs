//! A first trip: the cheapest near transits that close no loop, then the pieces, nearest first.

use super::Stops;
use crate::cover::routing::{APART, Costs, Port, Trip};

pub(super) fn trip(stops: &Stops<'_, impl Costs>) -> Trip {
    let ports = stops.first();
    let mut pairs = Vec::new();
    for port in 0..ports {
        let near = stops.near[port as usize].iter().filter(|&&(other, _)| other < ports);
        pairs.extend(near.map(|&(other, cost)| (cost, port, other)));
    }
    pairs.sort_unstable();
    let mut joined = vec![None; ports as usize];
    // For a port at one end of a piece, the port at the other.
    let mut far: Vec<Port> = (0..ports).map(|port| port ^ 1).collect();
    for &(_, a, b) in &pairs {
        let (a_far, b_far) = (far[a as usize], far[b as usize]);
        if joined[a as usize].is_none() && joined[b as usize].is_none() && a_far != b {
            (joined[a as usize], joined[b as usize]) = (Some(b), Some(a));
            (far[a_far as usize], far[b_far as usize]) = (b_far, a_far);
        }
    }

    let usual = pairs.get(pairs.len() / 2).map_or(1, |&(cost, ..)| cost.max(1));
    let mut loose: Vec<Port> = (0..ports).filter(|&port| joined[port as usize].is_none()).collect();
    let (mut trip, mut here) = (Trip::new(), stops.first());
    while !loose.is_empty() {
        let entry = nearest(stops, here, &loose, usual);
        here = far[entry as usize];
        loose.retain(|&port| port != entry && port != here);
        trip.extend(std::iter::successors(Some(entry), |&port| joined[port as usize ^ 1]));
    }
    trip
}

/// Widens its limit by stages, since far transits are dear to price.
fn nearest(stops: &Stops<'_, impl Costs>, here: Port, loose: &[Port], usual: i64) -> Port {
    let wider = |&limit: &i64| (limit < APART).then_some(2 * limit);
    let within = |mut limit| {
        let cheaper = |&&port: &&Port| {
            stops.cost_below(here, port, limit).inspect(|&cost| limit = cost).is_some()
        };
        loose.iter().filter(cheaper).copied().reduce(|_, later| later)
    };
    std::iter::successors(Some(2 * usual), wider).find_map(within).unwrap_or(loose[0])
}
