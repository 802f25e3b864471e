//! Laps: the outlines that the body's centre can follow, smoothed as far as the ground missed allows.

use geo::{BooleanOps, MultiPolygon, Simplify};

use crate::Search;
use crate::cover::site::geometry::{edges, offset, rings, segments, simplified_ring};
use crate::cover::site::path::{Path, Role};
use crate::cover::site::polish::{Polish, Terms};
use crate::cover::site::tally::Tally;
use crate::cover::site::terrain::Region;

/// `count` laps along every edge, and the price of missed ground at which they keep to `terms`.
/// `tally` holds the whole target.
pub(in crate::cover::site) fn laps(
    region: &Region<'_>,
    count: u32,
    mut tally: Tally,
    terms: Terms,
    search: &Search<'_>,
) -> (Vec<Path>, f64) {
    let terrain = region.terrain;
    let (mut track, narrows) = outermost(region);
    let mut laps = Vec::new();
    let mut follow = |ground: &MultiPolygon| {
        for ring in rings(ground) {
            let points = simplified_ring(ring, terrain.play(), |chord| terrain.can_sweep(chord));
            if points.len() > 2 && segments(&points).all(|line| terrain.can_sweep(line)) {
                laps.push(Path::through(points, Role::Lap));
            }
        }
    };
    follow(&narrows);
    follow(&track);
    for _ in 1..count {
        if edges(&track).next().is_some() {
            track = grown(&track, -0.98 * terrain.spacing());
            follow(&track);
        }
    }
    // Lanes will sweep the inner side, so a lap answers only for the ground outside it.
    tally.exempt(&grown(&track, -terrain.reach / 2.0));
    tally.sweep(laps.iter().flat_map(Path::swept));
    let mut polish = Polish::new(region, &mut tally, None);
    laps.iter().for_each(|lap| polish.add_loop(lap));
    polish.run(terms, search)
}

/// The ground whose outline is the first lap, and the passages too narrow to be part of it. The
/// lap keeps the tool's reach from the edge of the work, where the body does not demand more.
fn outermost(region: &Region<'_>) -> (MultiPolygon, MultiPolygon) {
    let terrain = region.terrain;
    if terrain.work == terrain.free && terrain.reach <= terrain.standoff + terrain.margin {
        return (region.stand.clone(), MultiPolygon::empty());
    }
    let track = grown(&region.target, -0.99 * terrain.reach).intersection(&region.stand);
    // Half as much again takes in square corners, which need no lap of their own.
    let narrows = region.stand.difference(&grown(&track, 1.5 * terrain.reach));
    (track, narrows)
}

/// A rough offset. Each offset doubles the corners of arcs, so one of another has to shed them first.
fn grown(ground: &MultiPolygon, distance: f64) -> MultiPolygon {
    let tolerance = distance.abs() / 150.0;
    offset(&ground.simplify(tolerance), distance, tolerance)
}
