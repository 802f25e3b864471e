//! What it costs to drive strips and to get from one to another, in milliseconds.
//!
//! Transits are found when first asked for, and remembered. An answer depends on the question
//! alone, never on what was asked before, so threads may ask in any order.

use std::sync::OnceLock;

use geo::{Coord, Line};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::astar::{Arrival, Endpoint, Tree, turn_from};
use super::roadmap::{Hop, Roadmap};
use crate::cover::routing::{APART, Costs, Port};
use crate::cover::site::links::{PortMemo, milliseconds};
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::space::Terminal;
use crate::geometry::{Vector, reverse};

/// A port's neighbours for the search: of the `NEAREST` ports, the `QUICKEST` to reach.
const NEAREST: usize = 24;
const QUICKEST: usize = 10;
/// A port is no neighbour if the way there takes longer than this many straight drives,
const DETOUR: f64 = 2.0;
/// plus this many U-turns.
const DETOUR_TURNS: f64 = 2.5;
/// In a tidy route, a transit's straight distance costs this share of its driving time more.
const LONG_TRANSIT: f64 = 0.5;

struct End {
    at: Coord,
    heading: Option<f64>,
    is_lap: bool,
    /// Of the leg between a terminal and `at`.
    seconds: f64,
    entries: OnceLock<Vec<Hop>>,
    near: OnceLock<Vec<Port>>,
}

pub(crate) struct Transits<'a> {
    roadmap: &'a Roadmap<'a>,
    strips: &'a [Polyline],
    terminals: &'a [Terminal],
    services: Vec<i64>,
    ends: Vec<End>,
    places: RTree<GeomWithData<[f64; 2], Port>>,
    trees: Vec<OnceLock<Tree>>,
    penalties: Penalties,
    known: PortMemo,
}

/// The seconds added to a transit that looks untidy.
#[derive(Default)]
struct Penalties {
    /// For each metre between its ends.
    a_metre: f64,
    /// For each lap that it leaves or takes up.
    a_broken_lap: f64,
}

impl<'a> Transits<'a> {
    pub fn new(
        roadmap: &'a Roadmap<'a>,
        strips: &'a [Polyline],
        terminals: &'a [Terminal],
    ) -> Self {
        let drive = roadmap.space.machine.drive;
        let end = |at: Coord, behind: Option<Coord>, kind, seconds| End {
            is_lap: kind == StretchKind::Lap,
            at,
            heading: behind.map(|behind| (at - behind).heading()),
            seconds,
            entries: OnceLock::new(),
            near: OnceLock::new(),
        };
        let mut ends = Vec::new();
        for Polyline { points, kinds } in strips {
            ends.push(end(points[0], Some(points[1]), kinds[0], 0.0));
            ends.push(end(
                points[kinds.len()],
                Some(points[kinds.len() - 1]),
                kinds[kinds.len() - 1],
                0.0,
            ));
        }
        let places = (0..).zip(&ends).map(|(port, end)| GeomWithData::new(end.at.into(), port));
        let places = RTree::bulk_load(places.collect());
        ends.extend(terminals.iter().map(|&Terminal { at, exit, .. }| {
            end(
                exit,
                Some(at).filter(|&at| at != exit),
                StretchKind::Dock,
                drive.driving((exit - at).norm()),
            )
        }));
        let services = strips.iter().map(|strip| milliseconds(strip.seconds(drive))).collect();
        let trees = terminals.iter().map(|_| OnceLock::new()).collect();
        Self {
            roadmap,
            strips,
            terminals,
            services,
            known: PortMemo::new(ends.len()),
            ends,
            places,
            trees,
            penalties: Penalties::default(),
        }
    }

    /// Makes long transits dearer than they are, and adds `a_broken_lap` seconds for each broken
    /// lap. Both look untidy, which a second saved does not make up for.
    pub fn tidy(self, a_broken_lap: f64) -> Self {
        let a_metre = self.roadmap.space.machine.drive.driving(LONG_TRANSIT);
        Self { penalties: Penalties { a_metre, a_broken_lap }, ..self }
    }

    pub fn terminal(&self, terminal: usize) -> Port {
        (2 * self.strips.len() + terminal) as Port
    }

    /// The whole of a trip from one terminal to another, or to anywhere. `None` if a transit is lacking.
    pub fn drive(&self, from: usize, trip: &[Port], to: Option<usize>) -> Option<Polyline> {
        let mut path = Polyline::at(self.terminals[from].at);
        if trip.is_empty() && to.is_none_or(|to| to == from) {
            return Some(path);
        }
        path.push(self.terminals[from].exit, StretchKind::Dock);
        let mut here = self.terminal(from);
        for &port in trip {
            self.follow(&mut path, here, port)?;
            let stretches = self.strips[port as usize / 2].stretches();
            match port % 2 {
                0 => stretches.for_each(|(line, kind)| path.push(line.end, kind)),
                _ => stretches.rev().for_each(|(line, kind)| path.push(line.start, kind)),
            }
            here = port ^ 1;
        }
        if let Some(to) = to {
            self.follow(&mut path, here, self.terminal(to))?;
            path.push(self.terminals[to].at, StretchKind::Dock);
        }
        Some(path)
    }

    fn follow(&self, path: &mut Polyline, from: Port, to: Port) -> Option<()> {
        let (low, high) = (from.min(to), from.max(to));
        let mut corners = Vec::new();
        self.find(low, high, f64::INFINITY, Some(&mut corners))?;
        if from == high {
            corners.reverse();
        }
        corners.push(self.ends[to as usize].at);
        corners.into_iter().for_each(|corner| path.push(corner, StretchKind::Transit));
        Some(())
    }

    fn endpoint(&self, port: Port) -> Endpoint<'_> {
        let End { at, heading, entries, .. } = &self.ends[port as usize];
        Endpoint {
            at: *at,
            heading: *heading,
            entries: entries.get_or_init(|| self.roadmap.entries(*at)),
        }
    }

    /// The seconds of a straight transit, walls or no walls. No transit counts as quicker.
    fn straight(&self, low: Port, high: Port, limit: f64) -> Option<f64> {
        let (a, b) = (&self.ends[low as usize], &self.ends[high as usize]);
        let (way, drive) = (b.at - a.at, self.roadmap.space.machine.drive);
        let driving = Some(drive.driving(way.norm()) + a.seconds + b.seconds);
        driving.filter(|&driving| driving < limit).map(|driving| {
            let heading = if a.at == b.at { a.heading } else { Some(way.heading()) };
            let corners = |way: f64| {
                drive.corner(turn_from(a.heading, way))
                    + drive.corner(turn_from(b.heading, reverse(way)))
            };
            driving + heading.map_or(0.0, corners)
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
        if self.roadmap.space.clearance.clear(Line::new(a.at, b.at)) {
            return Some(straight);
        }
        let finish = |tree: &Tree, arrival: Arrival| {
            if let Some(corners) = corners {
                *corners = tree.corners(self.roadmap, arrival);
            }
            (arrival.seconds + a.seconds + b.seconds).max(straight)
        };
        match (high as usize).checked_sub(2 * self.strips.len()) {
            Some(terminal) => {
                let tree = self.trees[terminal]
                    .get_or_init(|| Tree::whole(self.roadmap, self.endpoint(high)));
                tree.arrival(self.roadmap, self.endpoint(low)).map(|arrival| finish(tree, arrival))
            }
            None => {
                Tree::between(self.roadmap, self.endpoint(high), self.endpoint(low), limit, finish)
            }
        }
    }

    fn find_near(&self, port: Port) -> Vec<Port> {
        let (at, space) = (self.ends[port as usize].at, self.roadmap.space);
        let around = self.places.nearest_neighbor_iter_with_distance_2(at.into());
        let mut near: Vec<(i64, Port)> = Vec::new();
        for (other, square) in around.take(NEAREST) {
            let detour = DETOUR * space.machine.drive.driving(square.sqrt())
                + DETOUR_TURNS * space.machine.u_turn();
            let limit = near.get(QUICKEST - 1).map_or(milliseconds(detour), |&(cost, _)| cost);
            let cost = (other.data / 2 != port / 2)
                .then(|| self.transit_below(port, other.data, limit))
                .flatten();
            if let Some(entry) = cost.map(|cost| (cost, other.data)) {
                near.insert(near.partition_point(|&other| other < entry), entry);
            }
        }
        near.into_iter().take(QUICKEST).map(|(_, port)| port).collect()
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
        let penalty = (1e3
            * (self.penalties.a_metre * metres + self.penalties.a_broken_lap * f64::from(broken)))
            as i64;
        let limit = limit - penalty;
        let seconds = limit as f64 / 1e3;
        if self.roadmap.space.machine.drive.driving(metres) >= seconds {
            return None;
        }
        let is_hopeless = || self.straight(low, high, seconds).is_none_or(|least| least >= seconds);
        let find = |limit| self.find(low, high, limit, None);
        let cost = milliseconds(self.known.below([low, high], seconds, is_hopeless, find)?);
        (cost < limit).then_some(cost + penalty)
    }

    fn near(&self, port: Port) -> &[Port] {
        self.ends[port as usize].near.get_or_init(|| self.find_near(port))
    }
}
