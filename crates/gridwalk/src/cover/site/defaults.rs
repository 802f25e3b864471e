//! The settings whose safe default depends on the machine, the site or the fleet.

use crate::Site;
use crate::plan::{RULES, SiteJob};

/// In metres: what a tuned rover and a vacuum under Nav2 stray from their line.
const CLEARANCE: f64 = 0.08;
/// In metres: what a car strays beyond that from a bend of 1 m. It grows with the root of the radius.
const CLEARANCE_IN_BENDS: f64 = 0.15;
/// In radians: the error of heading that swings a long body's corners out.
const HEADING_ERROR: f64 = 0.05;
/// In metres: a flight's clearance, and the most that its body is taken to be.
const FLIGHT_CLEARANCE: f64 = 5.0;
const FLIGHT_RADIUS: f64 = 0.5;
const RESERVE: f64 = 0.1;
/// In metres a second squared. ArduPilot's rover is limited to 1 but eases into it, which comes to
/// about this for a mower. The second is its copter's limit.
const ACCELERATION: f64 = 0.3;
const FLIGHT_ACCELERATION: f64 = 2.5;

/// Each is `None` unless it was given.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Given {
    pub robot_radius: Option<f64>,
    pub clearance: Option<f64>,
    /// A resumed plan may give no limit.
    pub overhang: Option<Option<f64>>,
    pub dock_radius: Option<f64>,
    pub reserve: Option<f64>,
    pub acceleration: Option<f64>,
    pub apart: Option<bool>,
}

impl Given {
    /// Those of an earlier plan's job, as far as they had a meaning there.
    pub fn of(job: &SiteJob) -> Self {
        Self {
            robot_radius: Some(job.robot_radius).filter(|&radius| radius != usual_radius(job)),
            clearance: Some(job.clearance),
            overhang: Some(job.overhang),
            dock_radius: Some(job.dock_radius),
            reserve: job.battery.map(|_| job.reserve),
            acceleration: Some(job.acceleration),
            apart: (job.apart || job.robots.len() > 1).then_some(job.apart),
        }
    }

    /// `job` with these settings, and the defaults for the others. Whether it is a fleet is not yet known.
    pub fn applied(self, mut job: SiteJob, site: &Site) -> SiteJob {
        job.rules = RULES;
        job.camera &= job.flying;
        job.altitude = job.altitude.filter(|_| job.flying);
        job.robot_radius = self.robot_radius.unwrap_or(usual_radius(&job));
        job.clearance = 0.0;
        let body = job.machine().footprint;
        let straying = CLEARANCE
            + CLEARANCE_IN_BENDS * job.turn_radius.max(0.0).sqrt()
            + HEADING_ERROR * (body.swing() - body.standoff());
        let centimetres = |metres: f64| (100.0 * metres).round() / 100.0;
        job.clearance = self.clearance.unwrap_or(if job.flying {
            FLIGHT_CLEARANCE
        } else {
            centimetres(straying)
        });
        job.overhang = self.overhang.unwrap_or((!job.camera).then_some(0.0));
        let has_station = site.dock.is_some() && !job.flying;
        job.dock_radius =
            self.dock_radius.unwrap_or(if has_station { centimetres(body.swing()) } else { 0.0 });
        job.reserve = self.reserve.unwrap_or(if job.battery.is_some() { RESERVE } else { 0.0 });
        job.acceleration = self.acceleration.unwrap_or(if job.flying {
            FLIGHT_ACCELERATION
        } else {
            ACCELERATION
        });
        job
    }
}

pub(super) fn usual_radius(job: &SiteJob) -> f64 {
    (job.tool_width / 2.0).min(if job.flying { FLIGHT_RADIUS } else { f64::INFINITY })
}
