//! A graph of poses joined by clear curves, and the part of it that a machine can always leave.
//!
//! Nodes `2p` and `2p + 1` are a pose and its flip, and every edge has a twin over the same ground
//! the other way. Building it tries a bounded number of curves for each node.

use std::f64::consts::PI;

use geo::Coord;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::link::{CurveFinder, Link};
use super::poses::Poses;
use super::tramlines::Tramlines;
use crate::cover::site::route::Course;
use crate::geometry::{Vector, toward};
use crate::machine::Pose;

/// In radii: a pose is joined to the poses nearest to the point this far ahead.
const AHEAD: f64 = 1.5;
/// How many of those lie by the edges.
const NEAR_EDGES: usize = 10;
/// How many are of the lattice.
const NEAR_LATTICE: usize = 6;
/// The anchors nearest to each of its circles, to which it is joined too.
const NEAR_ANCHORS: usize = 2;
/// A pose that is not a node tries this many times the neighbours of one that is.
const MORE_FOR_HOPS: usize = 2;
/// An edge that turns more radians than this is a loop, and only kept where it joins anchors.
const MOST_TURN: f64 = 1.3 * PI;
/// A node with fewer forward edges than this also gets edges that back up.
const FEW_EDGES: usize = 3;
/// The anchors of an area from which its strong component is looked for.
const ROOTS: usize = 6;

type Index = RTree<GeomWithData<[f64; 2], u32>>;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: u32,
    pub link: Link,
}

pub(crate) struct PoseRoadmap<'a> {
    pub curves: CurveFinder<'a>,
    pub(super) nodes: Vec<Pose>,
    pub(super) edges: Vec<Vec<Edge>>,
    by_edges: Index,
    lattice: Index,
    lattice_spacing: f64,
    /// By the centres of their left circles.
    anchors: Index,
    /// Each anchor's node, and the number of its turning area.
    anchor_areas: Vec<(u32, usize)>,
    /// Whether a node leads to the home area, and whether that leads to it.
    returns: Vec<bool>,
    reached: Vec<bool>,
}

impl<'a> PoseRoadmap<'a> {
    /// `lane` is a pose on a lane, and `pitch` that of the lanes beside it.
    pub fn new(curves: CurveFinder<'a>, lane: Pose, pitch: f64, tramlines: &Tramlines) -> Self {
        let turning = curves.turning;
        let poses = Poses::new(turning, curves.clearance, lane, pitch, tramlines);
        let entry = |pose: usize, at: Coord| GeomWithData::new(at.into(), 2 * pose as u32);
        let index = |range: std::ops::Range<usize>| {
            RTree::bulk_load(range.map(|pose| entry(pose, poses.all[pose].at)).collect())
        };
        let circle =
            |&(pose, _): &(usize, usize)| entry(pose, poses.all[pose].beside(turning.radius));
        let mut roadmap = Self {
            curves,
            nodes: poses.all.iter().flat_map(|&pose| [pose, pose.flipped()]).collect(),
            edges: vec![Vec::new(); 2 * poses.all.len()],
            by_edges: index(0..poses.first_of_lattice),
            lattice: index(poses.first_of_lattice..poses.all.len()),
            lattice_spacing: poses.lattice_spacing,
            anchors: RTree::bulk_load(poses.anchors.iter().map(circle).collect()),
            anchor_areas: poses
                .anchors
                .iter()
                .map(|&(pose, area)| (2 * pose as u32, area))
                .collect(),
            returns: Vec::new(),
            reached: Vec::new(),
        };
        let all: Vec<u32> = (0..roadmap.nodes.len() as u32).collect();
        let successors = poses.successors.iter().map(|&(a, b)| (a as u32, b as u32, true));
        roadmap.join(&all, successors.collect(), false);
        if turning.drive.reverses {
            let is_cramped = |node: &u32| roadmap.edges[*node as usize].len() < FEW_EDGES;
            let cramped: Vec<_> = all.into_iter().filter(is_cramped).collect();
            roadmap.join(&cramped, Vec::new(), true);
        }
        roadmap
    }

    /// Adds the edges from these nodes, and those of further pairs. A pair says if it may loop.
    fn join(&mut self, nodes: &[u32], mut pairs: Vec<(u32, u32, bool)>, may_reverse: bool) {
        pairs.par_extend(nodes.par_iter().flat_map_iter(|&node| {
            let near = self.near(self.nodes[node as usize], 1, may_reverse);
            near.into_iter().map(move |(other, may_loop)| (node, other, may_loop))
        }));
        pairs.retain(|&(from, to, _)| from != to);
        pairs.iter_mut().for_each(|pair| *pair = (*pair).min((pair.1 ^ 1, pair.0 ^ 1, pair.2)));
        pairs.par_sort_unstable_by_key(|&(from, to, may_loop)| (from, to, !may_loop));
        pairs.dedup_by_key(|&mut (from, to, _)| (from, to));
        let link = |(from, to, may_loop): (u32, u32, bool)| {
            let most_turn = if may_loop || may_reverse { f64::INFINITY } else { MOST_TURN };
            let poses = (self.nodes[from as usize], self.nodes[to as usize]);
            Some((from, to, self.curves.link(poses, f64::INFINITY, most_turn, may_reverse).0?))
        };
        for (from, to, link) in pairs.into_par_iter().filter_map(link).collect::<Vec<_>>() {
            self.edges[from as usize].push(Edge { to, link });
            let link = Link { curve: link.curve.reversed(), ..link };
            self.edges[to as usize ^ 1].push(Edge { to: from ^ 1, link });
        }
    }

    /// The nodes worth a curve from `pose`, each with whether it is an anchor of the same circles.
    fn near(&self, pose: Pose, times: usize, behind_too: bool) -> Vec<(u32, bool)> {
        let radius = self.curves.turning.radius;
        let nearest = |index: &Index, at: Coord, count: usize| {
            let found = index.nearest_neighbor_iter(at.into()).take(times * count);
            found.map(|entry| entry.data).collect::<Vec<_>>()
        };
        let mut near = Vec::new();
        for (side, flip) in [(radius, 0), (-radius, 1)] {
            let centre = pose.beside(side);
            if self.curves.turning.is_centre(centre) {
                let anchors = nearest(&self.anchors, centre, NEAR_ANCHORS);
                near.extend(anchors.into_iter().map(|node| (node ^ flip, true)));
            }
        }
        let ahead = AHEAD * radius;
        let mut poses = nearest(&self.by_edges, pose.ahead(ahead).at, NEAR_EDGES);
        poses.extend(nearest(&self.lattice, pose.ahead(self.lattice_spacing).at, NEAR_LATTICE));
        if behind_too {
            poses.extend(nearest(&self.by_edges, pose.ahead(-ahead).at, NEAR_EDGES));
        }
        near.extend(poses.into_iter().flat_map(|node| [(node, false), (node ^ 1, false)]));
        near
    }

    /// The nodes that a pose may have a curve to, and whether it may back up for that.
    pub(super) fn near_pose(&self, pose: Pose) -> (Vec<u32>, bool) {
        let turning = self.curves.turning;
        let is_cramped = turning.drive.reverses && !turning.can_circle(pose);
        let mut nodes = Vec::new();
        for (node, _) in self.near(pose, MORE_FOR_HOPS, is_cramped) {
            if !nodes.contains(&node) {
                nodes.push(node);
            }
        }
        (nodes, is_cramped)
    }

    /// The cheapest clear curve from a pose to a node.
    pub(super) fn hop(&self, pose: Pose, to: u32, may_reverse: bool) -> Option<Link> {
        let poses = (pose, self.nodes[to as usize]);
        self.curves.link(poses, f64::INFINITY, f64::INFINITY, may_reverse).0
    }

    fn has_hop(&self, pose: Pose, wanted: impl Fn(u32) -> bool) -> bool {
        let (nodes, may_reverse) = self.near_pose(pose);
        nodes.into_iter().any(|node| wanted(node) && self.hop(pose, node, may_reverse).is_some())
    }

    /// Keeps to what a machine on the circles of the `home` turning area can get to and come back
    /// from, and tells whether there is any. That is the same for left circles and for right ones,
    /// unless it can never change between them. With no home, it is the largest circuit that way round.
    pub fn settle(&mut self, home: Option<usize>, on_left_circles: bool) -> bool {
        let anchors: Vec<u32> = match home {
            Some(home) => {
                let anchors = self.anchor_areas.iter().filter(|(_, area)| *area == home);
                anchors.map(|(node, _)| node ^ u32::from(!on_left_circles)).collect()
            }
            None => {
                let middle = self.nodes.iter().fold(Coord::zero(), |sum, pose| sum + pose.at)
                    / self.nodes.len() as f64;
                let bears_left = |pose: Pose| toward(pose.heading).cross(middle - pose.at) > 0.0;
                (0..)
                    .zip(&self.nodes)
                    .filter(|it| bears_left(*it.1) == on_left_circles)
                    .map(|it| it.0)
                    .collect()
            }
        };
        let nowhere = vec![false; self.nodes.len()];
        let (mut best, mut most) = ((nowhere.clone(), nowhere), 0);
        for &root in anchors.iter().step_by(anchors.len() / ROOTS + 1) {
            if best.0[root as usize] && best.1[root as usize] {
                continue;
            }
            let (reached, flipped) = (self.spread(root), self.spread(root ^ 1));
            let returns: Vec<_> = (0..flipped.len()).map(|node| flipped[node ^ 1]).collect();
            let size = reached.iter().zip(&returns).filter(|&(&a, &b)| a && b).count();
            if size > most {
                (best, most) = ((reached, returns), size);
            }
        }
        (self.reached, self.returns) = best;
        most > 1
    }

    fn spread(&self, root: u32) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.nodes.len()], vec![root]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node as usize], true) {
                pending.extend(self.edges[node as usize].iter().map(|edge| edge.to));
            }
        }
        reached
    }

    /// For each turning area, whether the machine can drive there and back.
    pub fn served_areas(&self) -> Vec<bool> {
        let mut served = vec![false; self.curves.turning.centres.0.len()];
        for &(node, area) in &self.anchor_areas {
            let both_ways = |node: u32| self.reached[node as usize] && self.returns[node as usize];
            served[area] |= both_ways(node) || both_ways(node ^ 1);
        }
        served
    }

    pub fn can_leave(&self, pose: Pose) -> bool {
        self.has_hop(pose, |node| self.returns[node as usize])
    }

    pub fn can_enter(&self, pose: Pose) -> bool {
        self.has_hop(pose.flipped(), |node| self.reached[node as usize ^ 1])
    }

    pub fn can_drive(&self, course: &Course) -> bool {
        self.can_enter(course.start()) && self.can_leave(course.end())
    }

    /// The course, or else its reverse, if the machine can get to it and away again, and
    /// sweep the same ground.
    pub fn oriented(&self, course: Course) -> Option<Course> {
        if self.can_drive(&course) {
            return Some(course);
        }
        Some(course.reversed())
            .filter(|back| !self.curves.turning.is_one_way() && self.can_drive(back))
    }

    /// No way from `at` to a node is quicker.
    pub(super) fn least_seconds(&self, at: Coord, node: u32) -> f64 {
        self.curves.turning.drive.driving((self.nodes[node as usize].at - at).norm())
    }
}
