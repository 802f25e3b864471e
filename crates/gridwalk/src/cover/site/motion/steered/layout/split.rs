//! Splits a concave part of the infield where its arms are quicker in directions of their own.
//!
//! A cut runs from one of the deepest inner corners, along one of the longest edges' directions,
//! to the far side. It is kept if the estimate gains enough, and its pieces are tried in turn.

use geo::{BooleanOps, Buffer, ConvexHull, Coord, Line, MultiPolygon, Polygon};
use rayon::prelude::*;

use super::lanes::{LaneSet, Turns, edge_directions};
use crate::cover::site::motion::steered::area::SteeredArea;
use crate::geometry::{Vector, distance_to, edges, meeting, simplified_ring, toward};
use crate::sorting::SortByNumber;

/// The deepest corners, from which cuts are tried.
const CORNERS: usize = 4;
/// The directions of the longest edges, along which they are tried.
const DIRECTIONS: usize = 5;
/// The most times that a part, and then its pieces, are cut.
const LEVELS: u32 = 2;
/// In spacings: corners are those of an outline that is this rough, and lie this deep in its hull.
const CORNER_TOLERANCE: f64 = 1.0;
const LEAST_DEPTH: f64 = 5.0;
/// The share of the time that a cut has to gain.
const LEAST_GAIN: f64 = 0.005;
/// In U-turns: what the ways between its pieces are taken to cost.
const BETWEEN_PIECES: f64 = 3.0;
/// In metres: the gap that parts two pieces.
const HAIRLINE: f64 = 1e-3;

/// The sets that take the place of `set`. The cuts between them are added to `cuts`.
pub(super) fn split(
    area: &SteeredArea<'_>,
    set: LaneSet,
    turns: Turns<'_>,
    cuts: &mut Vec<Line>,
) -> Vec<LaneSet> {
    let (mut pending, mut sets) = (vec![(set, 0)], Vec::new());
    while let Some((set, level)) = pending.pop() {
        match (level < LEVELS && !set.is_in_alley && set.guide.is_none())
            .then(|| best_cut(area, &set, turns))
            .flatten()
        {
            Some((cut, pieces)) => {
                cuts.push(cut);
                pending.extend(pieces.into_iter().map(|piece| (piece, level + 1)));
            }
            None => sets.push(set),
        }
    }
    sets
}

fn best_cut(
    area: &SteeredArea<'_>,
    set: &LaneSet,
    turns: Turns<'_>,
) -> Option<(Line, Vec<LaneSet>)> {
    let mut directions = edge_directions(area, &set.ground);
    directions.truncate(DIRECTIONS);
    directions.push(set.first.heading);
    let corners = inner_corners(set.ground.0.first()?, area.turning.space.spacing());
    let ways = directions.iter().flat_map(|&heading| [toward(heading), -toward(heading)]);
    let cuts = ways
        .flat_map(|way| corners.iter().filter_map(move |&corner| across(&set.ground, corner, way)));
    let tried = |cut: Line| {
        let pieces = set.ground.difference(&cut.buffer(HAIRLINE));
        let pieces: Vec<MultiPolygon> = pieces.into_iter().map(MultiPolygon::from).collect();
        let seconds = pieces.iter().map(|piece| LaneSet::roughly(area, piece, &directions, turns));
        (pieces.len() > 1).then(|| seconds.sum::<f64>()).map(|seconds| (seconds, cut, pieces))
    };
    let tries: Vec<_> = cuts.collect::<Vec<_>>().into_par_iter().filter_map(tried).collect();
    let (_, cut, pieces) = tries.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let pieces: Vec<_> =
        pieces.iter().map(|piece| LaneSet::best(area, piece, &area.lanes[0], turns)).collect();
    let seconds = pieces.iter().map(|piece| piece.seconds).sum::<f64>();
    let gains = seconds + BETWEEN_PIECES * area.turning.u_turn() < (1.0 - LEAST_GAIN) * set.seconds;
    gains.then_some((cut, pieces))
}

/// The deepest first.
fn inner_corners(ground: &Polygon, spacing: f64) -> Vec<Coord> {
    let hull = ground.convex_hull();
    let depth = |corner| {
        hull.exterior().lines().map(|side| distance_to(side, corner)).fold(f64::MAX, f64::min)
    };
    let corners =
        simplified_ring(ground.exterior(), CORNER_TOLERANCE * spacing, |_| true).into_iter();
    let mut corners: Vec<_> = corners.map(|corner| (depth(corner), corner)).collect();
    corners.retain(|&(depth, _)| depth > LEAST_DEPTH * spacing);
    corners.sort_falling(|it| it.0);
    corners.into_iter().take(CORNERS).map(|(_, corner)| corner).collect()
}

/// From a corner this way to the next edge.
fn across(ground: &MultiPolygon, corner: Coord, way: Coord) -> Option<Line> {
    let ray = Line::new(corner, corner + way);
    let crossed = edges(ground)
        .filter(|edge| way.cross(edge.start - corner) * way.cross(edge.end - corner) < 0.0);
    let distances = crossed.filter_map(|edge| Some(way.dot(meeting(ray, edge)? - corner)));
    let nearest = distances.filter(|&metres| metres > HAIRLINE).min_by(f64::total_cmp)?;
    Some(Line::new(corner, corner + way * nearest))
}
