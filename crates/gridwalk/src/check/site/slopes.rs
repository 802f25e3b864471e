//! The steepest ground that the routes drive on.

use crate::geometry::{Vector, toward};
use crate::machine::Segment;
use crate::plan::{SiteJob, Timeline};
use crate::site::Frame;

/// The most places at which the slope is taken, beside the start of each step.
const MOST_SAMPLES: f64 = 4e6;

/// The degrees along the way and across it, rounded up to tenths. A flight has none.
pub(super) fn steepest(job: &SiteJob, frame: Frame, trips: &[Timeline]) -> Option<[f64; 2]> {
    let relief = job.terrain.as_ref().filter(|_| !job.flying)?.on(frame);
    let metres: f64 = trips.iter().map(|trip| trip.metres).sum();
    let steps = trips.iter().flat_map(Timeline::steps).map(|(step, ..)| step);
    let stations = Segment::stations(steps, (relief.step() / 2.0).max(metres / MOST_SAMPLES));
    let grades = stations.fold([0f64; 2], |[along, across], (_, pose)| {
        let (uphill, ahead) = (relief.gradient(pose.at).unwrap_or_default(), toward(pose.heading));
        [along.max(uphill.dot(ahead).abs()), across.max(uphill.cross(ahead).abs())]
    });
    Some(grades.map(|grade| (10.0 * grade.atan().to_degrees()).ceil() / 10.0))
}
