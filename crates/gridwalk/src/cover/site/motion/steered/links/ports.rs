//! What it costs to drive courses and to get from one to another, in milliseconds.
//!
//! PoseTransits are found when first asked for, and remembered. An answer depends on the question
//! alone, so threads may ask in any order.

use std::sync::OnceLock;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::endpoint::Endpoint;
use super::roadmap::PoseRoadmap;
use crate::cover::routing::{APART, Costs, Port};
use crate::cover::site::lanes::PARALLEL;
use crate::cover::site::links::{PortMemo, milliseconds};
use crate::cover::site::route::Course;
use crate::geometry::{Vector, toward};
use crate::machine::{Curve, Pose};
use crate::sorting::SortByNumber;

/// A port's neighbours for the search: of the `NEAREST` ports to it and to where either U-turn
/// would end, the `QUICKEST` to reach.
const NEAREST: usize = 12;
const QUICKEST: usize = 10;
/// A port is no neighbour if the way there takes longer than this many straight drives,
const DETOUR: f64 = 2.0;
/// plus this many U-turns.
const DETOUR_TURNS: f64 = 3.0;
/// In a tidy route, each metre by which a transit spans more than a U-turn costs this share of its
/// driving time more.
const LONG_TRANSIT: f64 = 0.3;

pub(crate) struct PoseTransits<'a> {
    roadmap: &'a PoseRoadmap<'a>,
    courses: &'a [Course],
    terminals: Vec<&'a Endpoint>,
    /// Both ends of each course, facing away from it.
    poses: Vec<Pose>,
    ends: Vec<Endpoint>,
    places: RTree<GeomWithData<[f64; 2], Port>>,
    near: Vec<OnceLock<Vec<Port>>>,
    known: PortMemo,
    is_tidy: bool,
    is_banded: bool,
}

impl<'a> PoseTransits<'a> {
    pub fn new(
        roadmap: &'a PoseRoadmap<'a>,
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
            known: PortMemo::new(ports),
            is_tidy: false,
            is_banded: false,
        }
    }

    /// Makes it dearer to skip more rows than a turn needs.
    pub fn tidy(self, is_tidy: bool) -> Self {
        Self { is_tidy, ..self }
    }

    /// Makes it dearer to drive two rows that lie side by side the same way, since their light or
    /// dark band is then twice as wide as the others.
    pub fn banded(self, is_banded: bool) -> Self {
        Self { is_banded, ..self }
    }

    /// Whether a transit between two ends of lanes puts the bands out of step.
    fn spoils_bands(&self, a: &Pose, b: &Pose) -> bool {
        let (ahead, other) = (toward(a.heading), toward(b.heading));
        let rows = ahead.cross(b.at - a.at) / self.roadmap.curves.turning.space.spacing();
        let turns_back = ahead.dot(other) > 0.0;
        self.is_banded
            && ahead.cross(other).abs() < PARALLEL
            && turns_back == (rows.round() % 2.0 == 0.0)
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

    /// With its penalties, if that is under `limit`.
    fn cost(&self, from: Port, to: Port, limit: f64) -> Option<f64> {
        let ports = [from.min(to), from.max(to)];
        let [a, b] = ports.map(|port| self.endpoint(port));
        if self.roadmap.curves.turning.drive.driving((a.at - b.at).norm()) >= limit {
            return None;
        }
        let find = |limit| Some(self.roadmap.price(a, b, limit)?.cost);
        self.known.below(ports, limit, || false, find)
    }

    /// The seconds of the quickest curve forwards, were nothing in the way.
    fn least(&self, from: Port, to: Port) -> f64 {
        let drive = self.roadmap.curves.turning.drive;
        let Some(&from) = self.poses.get(from as usize) else { return 0.0 };
        Curve::least_seconds(from, self.poses[to as usize].flipped(), drive)
    }

    fn find_near(&self, port: Port) -> Vec<Port> {
        let (at, turning) = (self.endpoint(port).at, self.roadmap.curves.turning);
        let across = 2.0 * turning.radius;
        let turns =
            self.poses.get(port as usize).map(|pose| [pose.beside(across), pose.beside(-across)]);
        let around = turns.into_iter().flatten().chain([at]).flat_map(|point| {
            self.places.nearest_neighbor_iter(point.into()).take(NEAREST).map(|other| other.data)
        });
        let mut others: Vec<_> = around.filter(|other| other / 2 != port / 2).collect();
        others.sort_unstable();
        others.dedup();
        // The likeliest first, so that the limit for the others is low.
        others.sort_rising(|&other| self.least(port, other));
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

impl Costs for PoseTransits<'_> {
    fn tasks(&self) -> usize {
        self.courses.len()
    }

    fn service(&self, task: usize) -> i64 {
        milliseconds(self.courses[task].seconds(self.roadmap.curves.turning.drive))
    }

    fn transit(&self, from: Port, to: Port) -> i64 {
        self.transit_below(from, to, APART).unwrap_or(APART)
    }

    fn transit_below(&self, from: Port, to: Port, limit: i64) -> Option<i64> {
        let turning = self.roadmap.curves.turning;
        let ends = self.poses.get(from as usize).zip(self.poses.get(to as usize));
        let untidy = ends.filter(|_| self.is_tidy).map_or(0.0, |(a, b)| {
            let needed = 2.0 * turning.radius + turning.space.spacing();
            turning.drive.driving(LONG_TRANSIT * ((a.at - b.at).norm() - needed).max(0.0))
                + if self.spoils_bands(a, b) { turning.u_turn() } else { 0.0 }
        });
        let cost = self.cost(from, to, limit as f64 / 1e3 - untidy)?;
        Some(milliseconds(cost + untidy)).filter(|&cost| cost < limit)
    }

    fn near(&self, port: Port) -> &[Port] {
        self.near[port as usize].get_or_init(|| self.find_near(port))
    }
}
