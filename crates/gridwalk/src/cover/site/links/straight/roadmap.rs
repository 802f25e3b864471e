//! The corners of a region, and the straight ways between them that a short path can take.
//!
//! Short paths bend only round jutting corners, and are tangent there. Each corner is tried against
//! a bounded number of others, so the graph takes O(n log n) time for n corners. The outlines and
//! one bridge from each hole keep it connected whatever that bound leaves out.

use std::sync::{Arc, OnceLock};

use geo::{Coord, Line, MultiPolygon, Orient, Winding, orient::Direction};
use rayon::prelude::*;
use rstar::primitives::GeomWithData;

use super::crop::Crop;
use super::landmarks::Landmarks;
use super::nearest::{Nearest, Tree};
use crate::abandon::checkpoint;
use crate::cover::site::space::FreeSpace;
use crate::geometry::{Vector, reverse, rings, simplified_ring};

/// The pairs of corners that are tried in all, and the least and most for one corner.
const PAIRS: usize = 1_200_000;
const LEAST_SIGHT: usize = 24;
const MOST_SIGHT: usize = 400;
/// The corners in a row that one thread tries.
const CORNERS_A_RUN: usize = 32;
/// The nearest corners, at which a point enters the graph even where it is no tangent.
const NEAREST_ENTRIES: usize = 4;
/// The most corners that a point tries in all.
const MOST_ENTRIES: usize = 50;

/// A straight way to a corner.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub to: u32,
    pub heading: f64,
    pub seconds: f64,
}

struct Corner {
    at: Coord,
    /// Along the outline to either neighbour.
    sides: [Coord; 2],
}

impl Corner {
    /// A way may come to it from any side.
    fn is_lane_end(&self) -> bool {
        self.sides == [Coord::zero(); 2]
    }

    fn is_tangent(&self, direction: Coord) -> bool {
        direction.cross(self.sides[0]) * direction.cross(self.sides[1]) >= 0.0
    }
}

pub(crate) struct Roadmap<'a> {
    pub space: &'a FreeSpace,
    /// Its ways keep off this too.
    crop: Option<Arc<Crop>>,
    corners: Vec<Corner>,
    all: Tree,
    jutting: Tree,
    sight: usize,
    /// From each corner, the shortest first.
    pub hops: Vec<Vec<Hop>>,
    landmarks: OnceLock<Landmarks>,
}

impl<'a> Roadmap<'a> {
    /// On the outlines of `ground`, which the body's centre can follow within `tolerance` metres.
    pub fn new(space: &'a FreeSpace, ground: &MultiPolygon, tolerance: f64) -> Self {
        Self::build(space, None, ground, tolerance, &[])
    }

    /// The same, with `passages` that join places in `ground` where only the true body fits.
    pub fn with_passages(
        space: &'a FreeSpace,
        ground: &MultiPolygon,
        passages: &[Vec<Coord>],
    ) -> Self {
        Self::with_ways(space, None, ground, passages)
    }

    fn with_ways(
        space: &'a FreeSpace,
        crop: Option<Arc<Crop>>,
        ground: &MultiPolygon,
        passages: &[Vec<Coord>],
    ) -> Self {
        let ends = |passage: &Vec<Coord>| Line::new(passage[0], passage[passage.len() - 1]);
        let mut roadmap = Self::build(
            space,
            crop,
            ground,
            space.tolerance(),
            &passages.iter().map(ends).collect::<Vec<_>>(),
        );
        let first = roadmap.corners.len() - 2 * passages.len();
        for (passage, start) in passages.iter().zip((first as u32..).step_by(2)) {
            // Its bends are in no tree, so nothing enters it halfway.
            let inner = &passage[1..passage.len() - 1];
            let bends = roadmap.corners.len() as u32..(roadmap.corners.len() + inner.len()) as u32;
            roadmap
                .corners
                .extend(inner.iter().map(|&at| Corner { at, sides: [Coord::zero(); 2] }));
            roadmap.hops.resize(roadmap.corners.len(), Vec::new());
            let way: Vec<_> = std::iter::once(start).chain(bends).chain([start + 1]).collect();
            way.windows(2).for_each(|pair| roadmap.join(pair[0], pair[1]));
        }
        roadmap
    }

    /// On the headland of `crop`, and along `lanes` through it.
    pub fn around(space: &'a FreeSpace, crop: &Arc<Crop>, lanes: &[Vec<Coord>]) -> Self {
        Self::with_ways(space, Some(crop.clone()), &crop.headland, lanes)
    }

    /// The ends of `lanes` are its last corners, and are not yet joined to each other.
    fn build(
        space: &'a FreeSpace,
        crop: Option<Arc<Crop>>,
        ground: &MultiPolygon,
        tolerance: f64,
        lanes: &[Line],
    ) -> Self {
        let (mut corners, mut pairs, mut leftmost) = (Vec::new(), Vec::new(), Vec::new());
        for ring in rings(&ground.orient(Direction::Default)) {
            let points =
                simplified_ring(ring, tolerance, |chord| is_clear(space, crop.as_deref(), chord));
            let (first, count) = (corners.len(), points.len().saturating_sub(1));
            // Each headland is an island, and would search all the others for a bridge.
            leftmost
                .extend((count > 0 && (crop.is_none() || ring.is_cw())).then_some(first as u32));
            for at in 0..count {
                let sides = [points[(at + count - 1) % count], points[at + 1]];
                corners.push(Corner { at: points[at], sides: sides.map(|side| side - points[at]) });
                pairs.push(((first + at) as u32, (first + (at + 1) % count) as u32));
            }
        }
        let ends = lanes.iter().flat_map(|lane| [lane.start, lane.end]);
        corners.extend(ends.map(|at| Corner { at, sides: [Coord::zero(); 2] }));
        let tree = |wanted: fn(&Corner) -> bool| {
            let chosen = (0..).zip(&corners).filter(|(_, corner)| wanted(corner));
            Tree::bulk_load(chosen.map(|(id, c)| GeomWithData::new(c.at.into(), id)).collect())
        };
        let (all, jutting) =
            (tree(|_| true), tree(|c| c.sides[0].cross(c.sides[1]) > 0.0 || c.is_lane_end()));
        let sight = (PAIRS / jutting.size().max(1)).clamp(LEAST_SIGHT, MOST_SIGHT);
        let mut roadmap = Self {
            space,
            crop,
            corners,
            all,
            jutting,
            sight,
            hops: Vec::new(),
            landmarks: OnceLock::new(),
        };

        let jutting: Vec<_> = roadmap.jutting.iter().map(|entry| entry.data).collect();
        pairs.par_extend(
            jutting.par_chunks(CORNERS_A_RUN).flat_map_iter(|run| roadmap.tangents(run)),
        );
        pairs.par_extend(leftmost.par_iter().filter_map(|&id| roadmap.bridge(id)));
        pairs.iter_mut().for_each(|pair| *pair = (pair.0.min(pair.1), pair.0.max(pair.1)));
        pairs.sort_unstable();
        pairs.dedup();
        let sees = |&(a, b): &(u32, u32)| a != b && roadmap.sees(roadmap.at(a), b);
        let pairs: Vec<_> = pairs.into_par_iter().filter(sees).collect();
        roadmap.hops = vec![Vec::new(); roadmap.corners.len()];
        pairs.into_iter().for_each(|(a, b)| roadmap.join(a, b));
        roadmap
    }

    fn join(&mut self, a: u32, b: u32) {
        let hop = self.hop(self.at(a), b);
        for (from, hop) in [(a, hop), (b, Hop { to: a, heading: reverse(hop.heading), ..hop })] {
            let hops = &mut self.hops[from as usize];
            hops.insert(hops.partition_point(|other| other.seconds <= hop.seconds), hop);
        }
    }

    /// Whether a transit may take this straight line.
    pub fn is_clear(&self, line: Line) -> bool {
        is_clear(self.space, self.crop.as_deref(), line)
    }

    pub(super) fn landmarks(&self) -> &Landmarks {
        self.landmarks.get_or_init(|| Landmarks::new(&self.hops))
    }

    pub fn at(&self, corner: u32) -> Coord {
        self.corners[corner as usize].at
    }

    /// Whether any corner can be seen from `point`.
    pub fn serves(&self, point: Coord) -> bool {
        self.nearest_seen(point).next().is_some()
    }

    /// The ways from `point` into the graph.
    pub fn entries(&self, point: Coord) -> Vec<Hop> {
        let near = self
            .jutting
            .nearest_neighbor_iter(point.into())
            .take((self.sight / 4).min(MOST_ENTRIES));
        let useful = near.map(|entry| entry.data).enumerate().filter(|&(rank, id)| {
            let corner = &self.corners[id as usize];
            (rank < NEAREST_ENTRIES || corner.is_tangent(corner.at - point)) && self.sees(point, id)
        });
        let mut seen: Vec<_> = useful.map(|(_, id)| id).collect();
        if seen.is_empty() {
            seen.extend(self.nearest_seen(point).next());
        }
        seen.into_iter().map(|id| self.hop(point, id)).collect()
    }

    fn nearest_seen(&self, point: Coord) -> impl Iterator<Item = u32> {
        let near = self.all.nearest_neighbor_iter(point.into()).map(|entry| entry.data);
        near.filter(move |&id| self.sees(point, id))
    }

    fn sees(&self, point: Coord, corner: u32) -> bool {
        self.is_clear(Line::new(point, self.at(corner)))
    }

    fn hop(&self, from: Coord, to: u32) -> Hop {
        let way = self.at(to) - from;
        Hop { to, heading: way.heading(), seconds: self.space.machine.drive.driving(way.norm()) }
    }

    /// From each of some jutting corners to the nearest others, as far as its sight goes.
    fn tangents(&self, run: &[u32]) -> Vec<(u32, u32)> {
        let (mut nearest, mut pairs) = (Nearest::new(&self.jutting, self.sight), Vec::new());
        for &id in run {
            checkpoint();
            let corner = &self.corners[id as usize];
            let is_tangent = |&other: &u32| {
                let other = &self.corners[other as usize];
                corner.is_tangent(other.at - corner.at) && other.is_tangent(other.at - corner.at)
            };
            pairs.extend(nearest.to(corner.at).filter(is_tangent).map(|other| (id, other)));
        }
        pairs
    }

    /// The leftmost corner of a hole always sees a corner that lies further left.
    fn bridge(&self, id: u32) -> Option<(u32, u32)> {
        let point = self.at(id);
        let near = self.all.nearest_neighbor_iter(point.into()).map(|entry| entry.data);
        let mut left = near.filter(|&other| self.at(other).x < point.x);
        left.find(|&other| self.sees(point, other)).map(|other| (id, other))
    }
}

fn is_clear(space: &FreeSpace, crop: Option<&Crop>, line: Line) -> bool {
    space.clearance.clear(line) && crop.is_none_or(|crop| crop.is_clear(line))
}
