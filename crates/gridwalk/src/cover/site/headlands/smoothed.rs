//! Headland laps: the outlines that the body's centre can follow, smoothed as far as the ground missed allows.

use geo::orient::Direction;
use geo::{BooleanOps, MultiPolygon, Orient, Simplify};

use super::lap::{FIRST_LAP_INSET, LAP_SPACING};
use crate::Search;
use crate::cover::site::coverage::Scanlines;
use crate::cover::site::polish::{Polish, PolishSettings, Route};
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::space::Region;
use crate::geometry::{edges, offset, rings, segments, simplified_ring};

/// The farthest that a square corner lies from its offset, in offsets, with a little to spare.
const CORNER: f64 = 1.5;
/// A rough offset is true to this share of its distance.
const OFFSET_TOLERANCE: f64 = 1.0 / 150.0;

/// `count` laps along every edge, and the price of missed ground at which they keep to `settings`.
/// `scanlines` holds the whole target.
pub(crate) fn smoothed_laps(
    region: &Region<'_>,
    count: u32,
    mut scanlines: Scanlines,
    settings: PolishSettings,
    search: &Search<'_>,
) -> (Vec<Polyline>, f64) {
    let space = region.space;
    let (mut track, narrows) = outermost(region);
    let mut laps = Vec::new();
    let mut follow = |ground: &MultiPolygon| {
        for ring in rings(&ground.orient(Direction::Default)) {
            let points = simplified_ring(ring, space.tolerance(), |chord| space.can_sweep(chord));
            if points.len() > 2 && segments(&points).all(|line| space.can_sweep(line)) {
                laps.push(Polyline::through(points, StretchKind::Lap));
            }
        }
    };
    follow(&narrows);
    follow(&track);
    for _ in 1..count {
        if edges(&track).next().is_some() {
            track = grown(&track, -LAP_SPACING * space.spacing());
            follow(&track);
        }
    }
    // Lanes will sweep the inner side, so a lap answers only for the ground outside it.
    scanlines.exempt(&grown(&track, -space.machine.tool.reach() / 2.0));
    scanlines.sweep(laps.iter().flat_map(Polyline::swept));
    let polish = Polish { region, swept: &mut scanlines, near_tool: None, settings };
    polish.run(laps.into_iter().map(Route::Loop).collect(), search)
}

/// The ground whose outline is the first lap, and the passages too narrow to be part of it. The
/// lap keeps the tool's reach from the edge of the work, where the body does not demand more.
pub(crate) fn outermost(region: &Region<'_>) -> (MultiPolygon, MultiPolygon) {
    let space = region.space;
    if region.ends_at_walls && space.machine.tool.reach() <= space.room() {
        return (region.places.clone(), MultiPolygon::empty());
    }
    let track = grown(&region.target, -FIRST_LAP_INSET * space.machine.tool.reach())
        .intersection(&region.places);
    // Square corners are no passages, and need no lap of their own.
    let narrows = region.places.difference(&grown(&track, CORNER * space.machine.tool.reach()));
    (track, narrows)
}

/// A rough offset. Each offset doubles the corners of arcs, so one of another has to shed them first.
fn grown(ground: &MultiPolygon, distance: f64) -> MultiPolygon {
    let tolerance = OFFSET_TOLERANCE * distance.abs();
    offset(&ground.simplify(tolerance), distance, tolerance)
}
