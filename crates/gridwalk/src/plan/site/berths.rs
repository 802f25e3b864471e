//! How the robots of a fleet stand beside each other at their starts and their ends.

use super::SiteJob;
use crate::Position;
use crate::geometry::Vector;
use crate::plan::robot::{Queueing, queueing};
use crate::plan::rules::SLACK;
use crate::site::Frame;

pub(crate) struct Berths {
    /// For each robot.
    pub queueing: Vec<Queueing>,
    /// The job with the clearance that its robots keep from each other. It is less than that from
    /// the walls where two are parked nearer than it allows.
    pub job: SiteJob,
}

impl Berths {
    pub fn new(job: &SiteJob, frame: Frame) -> Self {
        let (robots, mut clearance) = (&job.robots, job.clearance);
        let width = 2.0 * (job.machine().footprint.standoff() - job.clearance);
        let gap =
            |a: Position, b: Position| (frame.to_metres(a) - frame.to_metres(b)).norm() - width;
        let is_shared = |a, b| job.has_later_rules() && gap(a, b) <= SLACK / 2.0;
        for (number, one) in robots.iter().enumerate().filter(|_| job.has_later_rules()) {
            for other in &robots[..number] {
                let places =
                    one.finish().zip(other.finish()).into_iter().chain([(one.start, other.start)]);
                for (a, b) in places.filter(|&(a, b)| !is_shared(a, b)) {
                    clearance = clearance.min((gap(a, b) / 2.0 - SLACK).max(0.0));
                }
            }
        }
        let job = SiteJob { clearance, done: Vec::new(), ..job.clone() };
        Self { queueing: queueing(robots, is_shared), job }
    }
}
