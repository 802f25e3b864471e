//! Machines that steer. Every plan here has passed the check, since `SiteCover::run` returns no other.

mod check;
mod jobs;
#[cfg(feature = "write")]
mod pursuit;
mod random;

use gridwalk::{Area, Effort, Leg, LegKind, Plan, Position, Robot, Search, Site, SiteCover};
use gridwalk::{SiteSummary, Summary};

fn at(x: f64, y: f64) -> Position {
    Position::new(x, y).unwrap()
}

fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Area {
    Area::rectangle(at(left, bottom), at(right, top))
}

fn lawn(width: f64, height: f64, beds: &[Area]) -> Site {
    Site::from_areas(&[rectangle(0.0, 0.0, width, height)], &[], beds).unwrap()
}

/// 20 × 14 m, with an arm 10 m long that is too narrow to turn in.
fn lawn_with_a_dead_end() -> Site {
    let parts = [rectangle(0.0, 0.0, 20.0, 14.0), rectangle(19.0, 6.0, 30.0, 8.0)];
    Site::from_areas(&parts, &[], &[]).unwrap()
}

/// A ride-on mower with a deck of 1 m.
fn mower() -> SiteCover {
    SiteCover::new(1.0).robot_radius(0.6).turn_radius(1.5).speed(1.0).clearance(0.0)
}

/// That mower, from 5,5.
fn job() -> SiteCover {
    mower().robot(Robot::at(at(5.0, 5.0)))
}

fn quick() -> Search<'static> {
    Search::new().effort(Effort::Fast).threads(1)
}

fn summary(plan: &Plan) -> &SiteSummary {
    let Summary::Site(summary) = plan.summary() else { panic!("not a plan on a site") };
    summary
}

fn legs(plan: &Plan) -> impl Iterator<Item = &Leg> {
    plan.site_routes().iter().flat_map(|route| route.legs())
}

fn legs_of(plan: &Plan, kind: LegKind) -> impl Iterator<Item = &Leg> {
    legs(plan).filter(move |leg| leg.kind() == kind)
}

fn warns(plan: &Plan, words: &str) -> bool {
    plan.warnings().iter().any(|warning| warning.contains(words))
}
