//! Shortens the turns between two passes, where the machine turns more tightly with its tool off
//! than the passes were laid for.

use super::turning::TurningSpace;
use crate::LegKind;
use crate::cover::site::route::{Course, Move, StretchKind};
use crate::geometry::Vector;
use crate::machine::Curve;

/// In the passes' radii. A transit between ends that lie farther apart is no turn, and keeps its way.
const WIDEST_TURN: f64 = 4.0;

/// Each turn becomes the quickest forward curve of this `radius` that is clear, if that gains time.
pub(super) fn tightened(turning: &TurningSpace<'_>, trip: &Course, radius: f64) -> Course {
    let drive = turning.drive.steered(radius, false);
    let is_transit = |step: &Move| step.kind.leg_kind() == LegKind::Transit;
    let tighter = |old: &Course| {
        let (from, to) = (old.start(), old.end());
        let is_turn =
            is_transit(&old.0[0]) && (to.at - from.at).norm() <= WIDEST_TURN * turning.radius;
        let curves = is_turn.then(|| Curve::forward(from, to, radius))?.into_iter();
        let is_clear =
            |curve: &Curve| curve.segments(from, radius).all(|step| turning.clears(step));
        let quicker =
            curves.filter(|curve| curve.seconds(drive) < old.seconds(drive)).filter(is_clear);
        let best = quicker.min_by(|a, b| a.seconds(drive).total_cmp(&b.seconds(drive)))?;
        Some(Course::of(best.segments(from, radius), StretchKind::Transit))
    };
    let runs =
        trip.0.chunk_by(|a, b| is_transit(a) == is_transit(b)).map(|run| Course(run.to_vec()));
    Course(runs.flat_map(|run| tighter(&run).unwrap_or(run).0).collect())
}
