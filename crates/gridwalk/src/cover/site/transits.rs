//! What it costs to drive strips and to get from one to another, in milliseconds.
//!
//! Transits are found when first asked for, and remembered. An answer depends on the question
//! alone, never on what was asked before, so threads may ask in any order.

use std::sync::{Mutex, OnceLock, PoisonError};

use geo::{Coord, Line};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::berths::Berth;
use super::geometry::{Vector, reverse};
use super::path::{Path, Role};
use super::roadmap::{Hop, Roadmap};
use super::ways::{Gate, Tree, turn_from};
use crate::cover::routing::{APART, Costs, Port};

/// Of so many ports that lie nearest, so many that are quickest to reach count as near.
const NEAR: (usize, usize) = (28, 10);
/// The transits remembered, over all ports.
const MEMORY: usize = 8_000_000;

pub(super) fn milliseconds(seconds: f64) -> i64 {
    ((seconds * 1e3).ceil() as i64).min(APART)
}

#[derive(Clone, Copy)]
enum Known {
    Exactly(i64),
    AtLeast(i64),
}

struct End {
    at: Coord,
    heading: Option<f64>,
    is_lap: bool,
    /// Of the leg between a terminal and `at`.
    seconds: f64,
    ramps: OnceLock<Vec<Hop>>,
    near: OnceLock<Vec<Port>>,
    /// The transits to higher ports, in their order.
    known: Mutex<Vec<(Port, Known)>>,
}

pub(super) struct Transits<'a> {
    roadmap: &'a Roadmap<'a>,
    strips: &'a [Path],
    berths: &'a [Berth],
    services: Vec<i64>,
    ends: Vec<End>,
    places: RTree<GeomWithData<[f64; 2], Port>>,
    trees: Vec<OnceLock<Tree>>,
    /// The seconds added to a transit for each metre between its ends, and for each lap that it leaves.
    tolls: (f64, f64),
}

impl<'a> Transits<'a> {
    pub fn new(roadmap: &'a Roadmap<'a>, strips: &'a [Path], berths: &'a [Berth]) -> Self {
        let pace = roadmap.terrain.pace;
        let end = |at: Coord, behind: Option<Coord>, role, seconds| End {
            is_lap: role == Role::Lap,
            at,
            heading: behind.map(|behind| (at - behind).heading()),
            seconds,
            ramps: OnceLock::new(),
            near: OnceLock::new(),
            known: Mutex::default(),
        };
        let mut ends = Vec::new();
        for Path { points, roles } in strips {
            ends.push(end(points[0], Some(points[1]), roles[0], 0.0));
            ends.push(end(
                points[roles.len()],
                Some(points[roles.len() - 1]),
                roles[roles.len() - 1],
                0.0,
            ));
        }
        let places = (0..).zip(&ends).map(|(port, end)| GeomWithData::new(end.at.into(), port));
        let places = RTree::bulk_load(places.collect());
        ends.extend(berths.iter().map(|&Berth { at, door, .. }| {
            end(
                door,
                Some(at).filter(|&at| at != door),
                Role::Dock,
                (door - at).norm() * pace.per_metre,
            )
        }));
        let services =
            strips.iter().map(|strip| milliseconds(pace.seconds(&strip.points))).collect();
        let trees = berths.iter().map(|_| OnceLock::new()).collect();
        Self { roadmap, strips, berths, services, ends, places, trees, tolls: (0.0, 0.0) }
    }

    /// Makes long transits dearer than they are, and each loose end of a lap by `loose_end`
    /// seconds. They look untidy, which a second saved does not make up for.
    pub fn tidy(self, loose_end: f64) -> Self {
        Self { tolls: (self.roadmap.terrain.pace.per_metre / 2.0, loose_end), ..self }
    }

    pub fn terminal(&self, berth: usize) -> Port {
        (2 * self.strips.len() + berth) as Port
    }

    /// The whole of a trip from one berth to another, or to anywhere. `None` if a transit is lacking.
    pub fn drive(&self, from: usize, trip: &[Port], to: Option<usize>) -> Option<Path> {
        let mut path = Path::at(self.berths[from].at);
        if trip.is_empty() && to.is_none_or(|to| to == from) {
            return Some(path);
        }
        path.push(self.berths[from].door, Role::Dock);
        let mut here = self.terminal(from);
        for &port in trip {
            self.follow(&mut path, here, port)?;
            let stretches = self.strips[port as usize / 2].stretches();
            match port % 2 {
                0 => stretches.for_each(|(line, role)| path.push(line.end, role)),
                _ => stretches.rev().for_each(|(line, role)| path.push(line.start, role)),
            }
            here = port ^ 1;
        }
        if let Some(to) = to {
            self.follow(&mut path, here, self.terminal(to))?;
            path.push(self.berths[to].at, Role::Dock);
        }
        Some(path)
    }

    fn follow(&self, path: &mut Path, from: Port, to: Port) -> Option<()> {
        let (low, high) = (from.min(to), from.max(to));
        let mut corners = Vec::new();
        self.find(low, high, f64::INFINITY, Some(&mut corners))?;
        if from == high {
            corners.reverse();
        }
        corners.push(self.ends[to as usize].at);
        corners.into_iter().for_each(|corner| path.push(corner, Role::Transit));
        Some(())
    }

    fn gate(&self, port: Port) -> Gate<'_> {
        let End { at, heading, ramps, .. } = &self.ends[port as usize];
        Gate { at: *at, heading: *heading, ramps: ramps.get_or_init(|| self.roadmap.ramps(*at)) }
    }

    /// The seconds of a straight transit, walls or no walls. No transit counts as quicker.
    fn straight(&self, low: Port, high: Port, limit: f64) -> Option<f64> {
        let (a, b) = (&self.ends[low as usize], &self.ends[high as usize]);
        let (way, pace) = (b.at - a.at, self.roadmap.terrain.pace);
        let driving = Some(way.norm() * pace.per_metre + a.seconds + b.seconds);
        driving.filter(|&driving| driving < limit).map(|driving| {
            let heading = if a.at == b.at { a.heading } else { Some(way.heading()) };
            let turns = heading
                .map_or(0.0, |way| turn_from(a.heading, way) + turn_from(b.heading, reverse(way)));
            driving + turns * pace.per_radian
        })
    }

    /// The seconds of the transit, unless they reach `limit`; and its corners from `low` on.
    fn find(
        &self,
        low: Port,
        high: Port,
        limit: f64,
        corners: Option<&mut Vec<Coord>>,
    ) -> Option<f64> {
        let (a, b) = (&self.ends[low as usize], &self.ends[high as usize]);
        let straight = self.straight(low, high, limit)?;
        if self.roadmap.terrain.walls.clear(Line::new(a.at, b.at)) {
            return Some(straight);
        }
        let finish = |tree: &Tree, arrival: super::ways::Arrival| {
            if let Some(corners) = corners {
                *corners = tree.corners(self.roadmap, arrival);
            }
            (arrival.seconds + a.seconds + b.seconds).max(straight)
        };
        match (high as usize).checked_sub(2 * self.strips.len()) {
            Some(berth) => {
                let tree =
                    self.trees[berth].get_or_init(|| Tree::whole(self.roadmap, self.gate(high)));
                tree.arrival(self.roadmap, self.gate(low)).map(|arrival| finish(tree, arrival))
            }
            None => Tree::between(self.roadmap, (self.gate(high), self.gate(low)), limit, finish),
        }
    }

    fn find_near(&self, port: Port) -> Vec<Port> {
        let (at, terrain) = (self.ends[port as usize].at, self.roadmap.terrain);
        let around = self.places.nearest_neighbor_iter_with_distance_2(at.into());
        let mut near: Vec<(i64, Port)> = Vec::new();
        for (other, square) in around.take(NEAR.0) {
            let detour = 3.0 * square.sqrt() * terrain.pace.per_metre + 3.5 * terrain.u_turn();
            let limit = near.get(NEAR.1 - 1).map_or(milliseconds(detour), |&(cost, _)| cost);
            let cost = (other.data / 2 != port / 2)
                .then(|| self.transit_below(port, other.data, limit))
                .flatten();
            if let Some(entry) = cost.map(|cost| (cost, other.data)) {
                near.insert(near.partition_point(|&other| other < entry), entry);
            }
        }
        near.into_iter().take(NEAR.1).map(|(_, port)| port).collect()
    }
}

impl Costs for Transits<'_> {
    fn tasks(&self) -> usize {
        self.strips.len()
    }

    fn service(&self, task: usize) -> i64 {
        self.services[task]
    }

    fn transit(&self, from: Port, to: Port) -> i64 {
        self.transit_below(from, to, APART).unwrap_or(APART)
    }

    fn transit_below(&self, from: Port, to: Port, limit: i64) -> Option<i64> {
        let (low, high) = (from.min(to), from.max(to));
        let (a, b) = (&self.ends[low as usize], &self.ends[high as usize]);
        let metres = (a.at - b.at).norm();
        let goes_on = a.is_lap && b.is_lap && a.at == b.at;
        let broken = if goes_on { 0 } else { u8::from(a.is_lap) + u8::from(b.is_lap) };
        let toll = (1e3 * (self.tolls.0 * metres + self.tolls.1 * f64::from(broken))) as i64;
        let limit = limit - toll;
        let seconds = limit as f64 / 1e3;
        if metres * self.roadmap.terrain.pace.per_metre >= seconds {
            return None;
        }
        let mut known = a.known.lock().unwrap_or_else(PoisonError::into_inner);
        let place = known.binary_search_by_key(&high, |&(port, _)| port);
        // Looking further than asked saves a second search when the limit creeps up.
        let further = match place.map(|place| known[place].1) {
            Ok(Known::Exactly(cost)) => return (cost < limit).then_some(cost + toll),
            Ok(Known::AtLeast(cost)) if cost >= limit => return None,
            Ok(Known::AtLeast(_)) => 1.5 * seconds,
            Err(_) => {
                self.straight(low, high, seconds).filter(|&s| s < seconds).map(|_| seconds)?
            }
        };
        let cost = self.find(low, high, further, None).map(milliseconds);
        let answer = cost.map_or(Known::AtLeast((further * 1e3) as i64), Known::Exactly);
        match place {
            Ok(place) => known[place].1 = answer,
            Err(place) if known.len() < MEMORY / self.ends.len() => {
                known.insert(place, (high, answer));
            }
            Err(_) => (),
        }
        cost.filter(|&cost| cost < limit).map(|cost| cost + toll)
    }

    fn near(&self, port: Port) -> &[Port] {
        self.ends[port as usize].near.get_or_init(|| self.find_near(port))
    }
}
