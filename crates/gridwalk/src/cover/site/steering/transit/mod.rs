//! What it costs to drive courses and to get from one to another, in milliseconds.
//!
//! Transits are found when first asked for, and remembered. An answer depends on the question
//! alone, so threads may ask in any order.

mod link;
mod poses;
mod roadmap;
mod search;

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use geo::Coord;
use rstar::RTree;
use rstar::primitives::GeomWithData;

pub(super) use self::link::Linker;
use self::link::Price;
pub(super) use self::roadmap::Roadmap;
pub(super) use self::search::Endpoint;
use super::course::Course;
use crate::cover::routing::{APART, Costs, Port};
use crate::cover::site::transit::milliseconds;
use crate::geometry::Vector;
use crate::machine::Pose;

/// A port's neighbours for the search: of the `NEAREST` ports to it and to where either U-turn
/// would end, the `QUICKEST` to reach.
const NEAREST: usize = 12;
const QUICKEST: usize = 10;
/// A port is no neighbour if the way there takes so many times the straight drive, and so many
/// U-turns more.
const DETOUR: f64 = 2.0;
const DETOUR_TURNS: f64 = 3.0;
/// A second search for one transit looks this much further than asked, as limits tend to creep up.
const LOOK_AHEAD: f64 = 1.5;
/// In a tidy route, each metre by which a transit spans more than a U-turn costs this share of its
/// driving time more.
const LONG_TRANSIT: f64 = 0.3;
/// The transits remembered, over all ports.
const MEMORY: usize = 4_000_000;

#[derive(Clone, Copy)]
enum Known {
    Exactly(Price),
    AtLeast(f64),
}

pub(super) struct Transits<'a> {
    roadmap: &'a Roadmap<'a>,
    courses: &'a [Course],
    terminals: Vec<&'a Endpoint>,
    /// Both ends of each course, facing away from it.
    poses: Vec<Pose>,
    ends: Vec<Endpoint>,
    places: RTree<GeomWithData<[f64; 2], Port>>,
    near: Vec<OnceLock<Vec<Port>>>,
    /// For each port, the transits to higher ones.
    known: Vec<Mutex<HashMap<Port, Known>>>,
    is_tidy: bool,
}

impl<'a> Transits<'a> {
    pub fn new(
        roadmap: &'a Roadmap<'a>,
        courses: &'a [Course],
        terminals: Vec<&'a Endpoint>,
    ) -> Self {
        let poses: Vec<_> =
            courses.iter().flat_map(|course| [course.start().flipped(), course.end()]).collect();
        let places = (0..).zip(&poses).map(|(port, pose)| GeomWithData::new(pose.at.into(), port));
        let ports = poses.len() + terminals.len();
        Self {
            roadmap,
            courses,
            terminals,
            places: RTree::bulk_load(places.collect()),
            ends: poses.iter().copied().map(Endpoint::facing).collect(),
            poses,
            near: (0..ports).map(|_| OnceLock::new()).collect(),
            known: (0..ports).map(|_| Mutex::default()).collect(),
            is_tidy: false,
        }
    }

    /// Makes it dearer to skip more rows than a turn needs.
    pub fn tidy(self, is_tidy: bool) -> Self {
        Self { is_tidy, ..self }
    }

    pub fn terminal(&self, terminal: usize) -> Port {
        (self.ends.len() + terminal) as Port
    }

    fn endpoint(&self, port: Port) -> &Endpoint {
        let port = port as usize;
        self.ends.get(port).unwrap_or_else(|| self.terminals[port - self.ends.len()])
    }

    /// The course that is entered by a port.
    pub fn entered(&self, port: Port) -> Course {
        let course = &self.courses[port as usize / 2];
        if port.is_multiple_of(2) { course.clone() } else { course.reversed() }
    }

    /// The transit itself.
    pub fn course(&self, from: Port, to: Port) -> Option<Course> {
        let course =
            self.roadmap.course(self.endpoint(from.min(to)), self.endpoint(from.max(to)))?;
        Some(if from <= to { course } else { course.reversed() })
    }

    /// A transit takes no more than this, which has no penalty in it.
    pub fn seconds(&self, from: Port, to: Port) -> Option<f64> {
        self.price(from, to, f64::INFINITY).map(|price| price.seconds)
    }

    pub fn place(&self, port: Port) -> Coord {
        self.endpoint(port).at
    }

    fn price(&self, from: Port, to: Port, limit: f64) -> Option<Price> {
        let (low, high) = (from.min(to), from.max(to));
        let (a, b) = (self.endpoint(low), self.endpoint(high));
        if self.roadmap.linker.turning.drive.driving((a.at - b.at).norm()) >= limit {
            return None;
        }
        let mut known = self.known[low as usize].lock().unwrap_or_else(PoisonError::into_inner);
        let further = match known.get(&high) {
            Some(&Known::Exactly(price)) => return Some(price).filter(|price| price.cost < limit),
            Some(&Known::AtLeast(cost)) if cost >= limit => return None,
            Some(Known::AtLeast(_)) => LOOK_AHEAD * limit,
            None => limit,
        };
        let price = self.roadmap.price(a, b, further);
        if known.len() < MEMORY / self.known.len() {
            known.insert(high, price.map_or(Known::AtLeast(further), Known::Exactly));
        }
        price.filter(|price| price.cost < limit)
    }

    fn find_near(&self, port: Port) -> Vec<Port> {
        let (at, turning) = (self.endpoint(port).at, self.roadmap.linker.turning);
        let across = 2.0 * turning.radius;
        let turns =
            self.poses.get(port as usize).map(|pose| [pose.beside(across), pose.beside(-across)]);
        let around = turns.into_iter().flatten().chain([at]).flat_map(|point| {
            self.places.nearest_neighbor_iter(point.into()).take(NEAREST).map(|other| other.data)
        });
        let mut others: Vec<_> = around.filter(|other| other / 2 != port / 2).collect();
        others.sort_unstable();
        others.dedup();
        let mut near: Vec<(i64, Port)> = Vec::new();
        for other in others {
            let straight = turning.drive.driving((self.endpoint(other).at - at).norm());
            let detour = milliseconds(DETOUR * straight + DETOUR_TURNS * turning.u_turn());
            let limit = near.get(QUICKEST - 1).map_or(detour, |&(cost, _)| cost);
            if let Some(entry) = self.transit_below(port, other, limit).map(|cost| (cost, other)) {
                near.insert(near.partition_point(|&other| other < entry), entry);
            }
        }
        near.into_iter().take(QUICKEST).map(|(_, port)| port).collect()
    }
}

impl Costs for Transits<'_> {
    fn tasks(&self) -> usize {
        self.courses.len()
    }

    fn service(&self, task: usize) -> i64 {
        milliseconds(self.courses[task].seconds(self.roadmap.linker.turning.drive))
    }

    fn transit(&self, from: Port, to: Port) -> i64 {
        self.transit_below(from, to, APART).unwrap_or(APART)
    }

    fn transit_below(&self, from: Port, to: Port, limit: i64) -> Option<i64> {
        let turning = self.roadmap.linker.turning;
        let ends = self.poses.get(from as usize).zip(self.poses.get(to as usize));
        let untidy = ends.filter(|_| self.is_tidy).map_or(0.0, |(a, b)| {
            let needed = 2.0 * turning.radius + turning.space.spacing();
            turning.drive.driving(LONG_TRANSIT * ((a.at - b.at).norm() - needed).max(0.0))
        });
        let price = self.price(from, to, limit as f64 / 1e3 - untidy)?;
        Some(milliseconds(price.cost + untidy)).filter(|&cost| cost < limit)
    }

    fn near(&self, port: Port) -> &[Port] {
        self.near[port as usize].get_or_init(|| self.find_near(port))
    }
}
