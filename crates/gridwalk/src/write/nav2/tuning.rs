//! The parameters with which Nav2's Regulated Pure Pursuit keeps to the pieces.

use std::f64::consts::{FRAC_PI_2, PI};

use super::real;
use crate::plan::SiteJob;

/// The least lookahead and goal tolerance, in metres, that a real robot holds.
const LEAST_LOOKAHEAD: f64 = 0.2;
const LEAST_TOLERANCE: f64 = 0.05;
/// Each of these is a distance, as the seconds that it takes at full speed. The robot looks ahead,
/// slows for a goal, and has arrived.
const LOOKAHEAD_TIME: f64 = 0.65;
const APPROACH_TIME: f64 = 0.7;
const TOLERANCE_TIME: f64 = 0.14;
/// A shorter lookahead than this share of a body's swing, or of its turning radius, makes it weave.
const LOOKAHEAD_TO_SIZE: f64 = 0.6;
/// In radians.
const YAW_TOLERANCE: f64 = 0.05;
/// In radians a second: Nav2's default.
const FASTEST_SPIN: f64 = 1.8;
/// The radians past its goal to which the test for collisions may carry a turn on the spot.
const SPIN_OVERSHOOT: f64 = 0.12;

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    speed: f64,
    lookahead: f64,
    pub tolerance: f64,
    /// In radians a second. `None` for a machine that steers.
    spin_rate: Option<f64>,
    reverses: bool,
}

impl Tuning {
    pub fn of(job: &SiteJob) -> Self {
        let size = job.machine().footprint.swing().max(job.turn_radius);
        let lookahead = (LOOKAHEAD_TIME * job.speed).max(LOOKAHEAD_TO_SIZE * size);
        // A longer one would cut the arcs.
        let longest = if job.rounds_corners() { job.work_radius } else { f64::INFINITY };
        Self {
            speed: job.speed,
            lookahead: lookahead.min(longest).max(LEAST_LOOKAHEAD),
            tolerance: (TOLERANCE_TIME * job.speed).max(LEAST_TOLERANCE),
            spin_rate: (job.turn_radius == 0.0)
                .then(|| (FRAC_PI_2 / job.turn_time).min(FASTEST_SPIN)),
            reverses: job.reverse,
        }
    }

    /// The comment on a turn on the spot. Nav2 tests for collisions as if the turn went on for a
    /// second, which would carry a long body's nose into the wall that it is to drive along.
    pub fn spin_remark(self) -> String {
        let seconds = real(SPIN_OVERSHOOT / self.spin_rate.unwrap_or(FASTEST_SPIN), 2);
        format!("# turn on the spot, looking {seconds} s ahead for collisions\n")
    }

    /// For `controller_server`, under the names that Nav2's own parameter file gives the plugins.
    pub fn yaml(self) -> String {
        let Self { speed, spin_rate, reverses, .. } = self;
        let spins = spin_rate.is_some();
        let rate = spin_rate.unwrap_or(FASTEST_SPIN);
        // A machine that steers cannot mend its heading at the goal, and would never arrive.
        let yaw = if spins { YAW_TOLERANCE } else { PI };
        let [lookahead, tolerance, yaw, approach, creep, slowest, progress, patience, rate, speed] =
            [
                self.lookahead,
                self.tolerance,
                yaw,
                APPROACH_TIME * speed,
                speed.min(0.05),
                speed / 3.0,
                (2.0 * speed).min(0.5),
                10.0 + 2.0 * PI / rate,
                rate,
                speed,
            ]
            .map(|value| real(value, 3));
        format!(
            "\
# gridwalk: the parameters for the pieces beside this file, from Nav2 Humble on.
controller_server:
  ros__parameters:
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      # The speed has the second name from Lyrical on.
      desired_linear_vel: {speed}
      max_linear_vel: {speed}
      lookahead_dist: {lookahead}
      use_velocity_scaled_lookahead_dist: false
      use_rotate_to_heading: {spins}
      allow_reversing: {reverses}
      rotate_to_heading_angular_vel: {rate}
      rotate_to_heading_min_angle: 0.785
      use_regulated_linear_velocity_scaling: true
      regulated_linear_scaling_min_radius: 0.3
      regulated_linear_scaling_min_speed: {slowest}
      # The route runs along the walls on purpose.
      use_cost_regulated_linear_velocity_scaling: false
      approach_velocity_scaling_dist: {approach}
      min_approach_linear_velocity: {creep}
      use_collision_detection: true
      max_allowed_time_to_collision_up_to_carrot: 1.0
    general_goal_checker:
      plugin: nav2_controller::SimpleGoalChecker
      stateful: true
      xy_goal_tolerance: {tolerance}
      yaw_goal_tolerance: {yaw}
    progress_checker:
      plugin: nav2_controller::SimpleProgressChecker
      required_movement_radius: {progress}
      movement_time_allowance: {patience}
"
        )
    }
}
