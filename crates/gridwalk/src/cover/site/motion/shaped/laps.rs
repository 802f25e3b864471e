//! The laps of an area: rings of turning places, which are drawn towards the wall once their start is known.

use geo::{BooleanOps, Coord, Orient, orient::Direction};

use super::area::{ShapedArea, TRACK_TOLERANCE};
use super::follow::follow;
use crate::cover::site::headlands::Lap;
use crate::cover::site::remainder::{LONGEST_GAP, undone_stretches};
use crate::cover::site::route::{Course, Polyline, StretchKind};
use crate::geometry::{distance_to, rings, simplified_ring};
use crate::machine::Machine;

/// In swings: how far a lap drives on past its start, where it was still closing up to the wall.
const OVERRUN: f64 = 6.0;
/// The most of its length that a short lap drives twice.
const OVERRUN_SHARE: f64 = 0.15;

/// Closed lines on turning places, with the edge on the lap's side.
pub(super) fn rings_of(area: &ShapedArea<'_>) -> Vec<Lap> {
    let (spins, reach, mut all) = (area.spins, area.spins.machine.tool.reach(), Vec::new());
    for (depth, track) in (0..).zip(&area.tracks) {
        let tolerance = spins.space.tolerance().min(if depth == 0 {
            f64::MAX
        } else {
            TRACK_TOLERANCE * reach
        });
        for ring in rings(&track.intersection(&spins.places).orient(Direction::Default)) {
            let points =
                simplified_ring(ring, tolerance, |chord| spins.discs.clearance.clear(chord));
            let course = (points.len() > 2).then(|| Course::through(points, StretchKind::Lap));
            // A smaller ring is a spin, and the patches sweep its ground more quickly.
            let course = course.filter(|course| course.metres() > reach);
            all.extend(course.map(|course| Lap::closed(course, depth).with_side(Some(area.side))));
        }
    }
    all
}

/// The lap for one of the rings, as near to its track as the body allows. After earlier work it is
/// only the parts that still sweep something.
pub(super) fn followed(area: &ShapedArea<'_>, ring: &Course, depth: u32) -> Vec<Polyline> {
    let (spins, Machine { tool, footprint, .. }) = (area.spins, area.spins.machine);
    let deepest = footprint.swing() - footprint.beside(area.side);
    let track = &area.track_edges[depth as usize];
    let to_track =
        |at: Coord| track.nearest(at).map_or(0.0, |(edge, ())| distance_to(edge, at)).min(deepest);
    let ring = ring.polyline();
    let mut line = ring.clone();
    if to_track(ring.points[0]) > spins.space.tolerance() {
        let overrun = (OVERRUN * footprint.swing()).min(OVERRUN_SHARE * ring.metres());
        ring.between((0.0, overrun), spins.shortest()).inspect(|again| line.extend(again));
    }
    let lap = Polyline::through(follow(spins, &line.points, area.side, to_track), StretchKind::Lap);
    let Some(left) = &area.left else { return vec![lap] };
    let undone = undone_stretches(
        left,
        tool,
        lap.stations(tool.reach() / 2.0),
        LONGEST_GAP * tool.spacing(),
    );
    let parts = undone.into_iter().filter_map(|span| lap.between(span, spins.shortest()));
    parts.filter_map(|part| spins.with_leads(&part)).collect()
}
