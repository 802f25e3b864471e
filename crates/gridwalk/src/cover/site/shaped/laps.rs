//! The laps of a pass, each whole and begun near the one before.

use geo::orient::Direction;
use geo::{BooleanOps, Coord, Line, Orient};
use rayon::prelude::*;

use super::follow::follow;
use super::work::{ROUGHNESS, Work};
use crate::cover::site::coverage::{Scanlines, undone_stretches};
use crate::cover::site::path::{Path, StretchKind};
use crate::cover::site::pattern::beginning_near;
use crate::geometry::{EdgeIndex, Vector, distance_to, edges, rings, segments, simplified_ring};
use crate::{LapOrder, Side};

/// A lap drives on past its start, over the stretch where it was still closing up to the wall: by
/// so many swings, or by this share of its length if that is less.
const OVERRUN: f64 = 6.0;
const OVERRUN_SHARE: f64 = 0.15;
/// In spacings: a done stretch this short is driven over.
const BRIDGE: f64 = 10.0;

struct Ring {
    /// Closed, on turning places, with the edge on the lap's side.
    points: Vec<Coord>,
    /// How many laps lie between it and the edge.
    depth: usize,
}

/// In driving order from `here`: inwards if they come first, and outwards if last. Given the ground
/// that earlier work has `left`, only the parts that sweep some.
pub(super) fn laps(
    work: &Work<'_>,
    order: LapOrder,
    here: Coord,
    left: Option<&Scanlines>,
) -> Vec<Path> {
    let (spins, tool) = (work.spins, work.spins.machine.tool);
    let ideal: Vec<_> = work
        .tracks
        .iter()
        .map(|track| EdgeIndex::new(edges(track).map(|edge| (edge, ()))))
        .collect();
    let deepest = spins.machine.footprint.swing() - spins.machine.footprint.beside(work.side);
    let lap = |Ring { points, depth }: Ring| {
        let to_ideal = |at: Coord| {
            ideal[depth].nearest(at).map_or(0.0, |(edge, ())| distance_to(edge, at)).min(deepest)
        };
        let ring = Path::through(points, StretchKind::Lap);
        let mut line = ring.clone();
        if to_ideal(ring.points[0]) > spins.space.tolerance() {
            let overrun =
                (OVERRUN * spins.machine.footprint.swing()).min(OVERRUN_SHARE * ring.metres());
            ring.between((0.0, overrun), spins.shortest()).inspect(|again| line.extend(again));
        }
        let lap = Path::through(follow(spins, &line.points, work.side, to_ideal), StretchKind::Lap);
        let Some(left) = left else { return vec![lap] };
        let undone =
            undone_stretches(left, tool, lap.stations(tool.reach() / 2.0), BRIDGE * tool.spacing());
        let parts = undone.into_iter().filter_map(|span| lap.between(span, spins.shortest()));
        parts.filter_map(|part| spins.with_leads(&part)).collect()
    };
    in_order(rings_of(work), order, here, tool.spacing())
        .into_par_iter()
        .flat_map_iter(lap)
        .collect()
}

fn rings_of(work: &Work<'_>) -> Vec<Ring> {
    let (spins, mut all) = (work.spins, Vec::new());
    for (depth, track) in work.tracks.iter().enumerate() {
        let tolerance = spins.space.tolerance().min(if depth == 0 {
            f64::MAX
        } else {
            ROUGHNESS * spins.machine.tool.reach()
        });
        let way = if work.side == Side::Right { Direction::Default } else { Direction::Reversed };
        for ring in rings(&track.intersection(&spins.places).orient(way)) {
            let points =
                simplified_ring(ring, tolerance, |chord| spins.discs.clearance.clear(chord));
            // A smaller ring is a spin, and the patches sweep its ground more quickly.
            if points.len() > 2
                && segments(&points).map(|it| it.delta().norm()).sum::<f64>()
                    > spins.machine.tool.reach()
            {
                all.push(Ring { points, depth });
            }
        }
    }
    all
}

/// Each is the nearest whose turn has come, from its nearest point or a corner within `snap` metres.
fn in_order(rings: Vec<Ring>, order: LapOrder, mut here: Coord, snap: f64) -> Vec<Ring> {
    let all = rings
        .iter()
        .enumerate()
        .flat_map(|(number, ring)| segments(&ring.points).map(move |line| (line, number)));
    let index = EdgeIndex::new(all);
    let outer = |ring: &Ring| {
        let is_outer = |&(_, other): &(Line, usize)| rings[other].depth + 1 == ring.depth;
        (ring.depth > 0)
            .then(|| index.around(ring.points[0]).find(is_outer))
            .flatten()
            .map(|it| it.1)
    };
    // Each pair is a ring, and one that has to wait for it.
    let nested = rings.iter().enumerate().filter_map(|(inner, ring)| Some((outer(ring)?, inner)));
    let nested: Vec<_> =
        nested.map(|(a, b)| if order == LapOrder::First { (a, b) } else { (b, a) }).collect();
    let mut waits = vec![0; rings.len()];
    nested.iter().for_each(|&(_, later)| waits[later] += 1);
    let mut ordered = Vec::new();
    while let Some((_, next)) = index.around(here).find(|&(_, number)| waits[number] == 0) {
        waits[next] = usize::MAX;
        nested.iter().filter(|pair| pair.0 == next).for_each(|&(_, later)| waits[later] -= 1);
        let points = beginning_near(&rings[next].points, here, snap);
        here = points[0];
        ordered.push(Ring { points, depth: rings[next].depth });
    }
    ordered
}
