//! A graph of poses joined by clear curves, and the part of it that a machine can always leave.
//!
//! Nodes `2p` and `2p + 1` are a pose and its flip, and every edge has a twin over the same ground
//! the other way. Building it tries a bounded number of curves for each node.

use std::f64::consts::PI;

use geo::Coord;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::super::course::Course;
use super::link::{Link, Linker};
use super::poses::Poses;
use crate::geometry::Vector;
use crate::machine::Pose;

/// A pose is joined to the poses nearest to a point so many radii ahead of it: so many by the
/// edges, and so many of the lattice. It is also joined to the anchors nearest to its circles.
const AHEAD: f64 = 1.5;
const NEAR_EDGES: usize = 10;
const NEAR_LATTICE: usize = 6;
const NEAR_ANCHORS: usize = 2;
/// A pose that is not a node tries so many times as many.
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

pub(in super::super) struct Roadmap<'a> {
    pub linker: &'a Linker<'a>,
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

impl<'a> Roadmap<'a> {
    /// `lane` is a pose on a lane, with the pitch of the lanes beside it.
    pub fn new(linker: &'a Linker<'a>, lane: (Pose, f64)) -> Self {
        let poses = Poses::new(linker.turning, linker.clearance, lane);
        let entry = |pose: usize, at: Coord| GeomWithData::new(at.into(), 2 * pose as u32);
        let index = |range: std::ops::Range<usize>| {
            RTree::bulk_load(range.map(|pose| entry(pose, poses.all[pose].at)).collect())
        };
        let circle = |&(pose, _): &(usize, usize)| {
            entry(pose, poses.all[pose].beside(linker.turning.radius))
        };
        let mut roadmap = Self {
            linker,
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
        let successors = poses.successors.iter().map(|&(a, b)| (2 * a as u32, 2 * b as u32, true));
        roadmap.join(&all, successors.collect(), false);
        if linker.turning.drive.reverses {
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
            Some((from, to, self.linker.link(poses, f64::INFINITY, most_turn, may_reverse).0?))
        };
        for (from, to, link) in pairs.into_par_iter().filter_map(link).collect::<Vec<_>>() {
            self.edges[from as usize].push(Edge { to, link });
            let link = Link { curve: link.curve.reversed(), ..link };
            self.edges[to as usize ^ 1].push(Edge { to: from ^ 1, link });
        }
    }

    /// The nodes worth a curve from `pose`, each with whether it is an anchor of the same circles.
    fn near(&self, pose: Pose, times: usize, behind_too: bool) -> Vec<(u32, bool)> {
        let radius = self.linker.turning.radius;
        let nearest = |index: &Index, at: Coord, count: usize| {
            let found = index.nearest_neighbor_iter(at.into()).take(times * count);
            found.map(|entry| entry.data).collect::<Vec<_>>()
        };
        let mut near = Vec::new();
        for (side, flip) in [(radius, 0), (-radius, 1)] {
            let centre = pose.beside(side);
            if self.linker.turning.is_centre(centre) {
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

    /// The clear curves from a pose to the `wanted` nodes near it.
    pub(super) fn hops(
        &self,
        pose: Pose,
        wanted: impl Fn(u32) -> bool,
    ) -> impl Iterator<Item = Edge> {
        let turning = self.linker.turning;
        let is_cramped = turning.drive.reverses && !turning.can_circle(pose);
        let mut near: Vec<_> = self.near(pose, MORE_FOR_HOPS, is_cramped);
        let mut seen = std::collections::HashSet::new();
        near.retain(|&(node, _)| wanted(node) && seen.insert(node));
        near.into_iter().filter_map(move |(to, _)| {
            let poses = (pose, self.nodes[to as usize]);
            Some(Edge {
                to,
                link: self.linker.link(poses, f64::INFINITY, f64::INFINITY, is_cramped).0?,
            })
        })
    }

    /// Keeps to what a machine on the circles of this turning area can get to and come back from.
    /// That is the same for left circles and for right ones, unless it can never change between them.
    pub fn settle(&mut self, home: usize, on_left_circles: bool) {
        let anchors = self.anchor_areas.iter().filter(|(_, area)| *area == home);
        let anchors: Vec<_> = anchors.map(|(node, _)| node ^ u32::from(!on_left_circles)).collect();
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
        let mut served = vec![false; self.linker.turning.centres.0.len()];
        for &(node, area) in &self.anchor_areas {
            let both_ways = |node: u32| self.reached[node as usize] && self.returns[node as usize];
            served[area] |= both_ways(node) || both_ways(node ^ 1);
        }
        served
    }

    pub fn can_leave(&self, pose: Pose) -> bool {
        self.hops(pose, |node| self.returns[node as usize]).next().is_some()
    }

    pub fn can_enter(&self, pose: Pose) -> bool {
        self.hops(pose.flipped(), |node| self.reached[node as usize ^ 1]).next().is_some()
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
            .filter(|back| !self.linker.turning.is_one_way() && self.can_drive(back))
    }

    /// Pieces of about so many metres, cut where the machine can leave and come back.
    pub fn cut(&self, course: &Course, metres: f64) -> Vec<Course> {
        let whole = course.metres();
        let count = (whole / metres).ceil();
        let (mut pieces, mut from) = (Vec::new(), 0.0);
        for to in (1..count as u32).map(|number| whole * f64::from(number) / count) {
            let piece = course.part(from, to);
            let is_working = piece.0.last().is_some_and(|last| last.kind.is_working());
            if is_working && self.can_leave(piece.end()) && self.can_enter(piece.end()) {
                pieces.push(piece);
                from = to;
            }
        }
        pieces.push(course.part(from, whole));
        pieces
    }

    /// No way from `at` to a node is quicker.
    pub(super) fn least_seconds(&self, at: Coord, node: u32) -> f64 {
        self.linker.turning.drive.driving((self.nodes[node as usize].at - at).norm())
    }
}
