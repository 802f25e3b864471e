//! What the planner tells of terminals, batteries and gears.

use std::f64::consts::FRAC_PI_4;

use super::headlands::Lap;
use crate::Position;
use crate::error::Error;
use crate::machine::Machine;
use crate::plan::SiteJob;
use crate::warning::{Warning, WarningKind, Warnings};

/// In squares of a lane's spacing: the least ground that is worth a warning.
const WORTH_A_WARNING: f64 = 1.0;

pub(crate) fn warn_of_dock_leg(
    setting: &str,
    place: Position,
    metres: f64,
    warnings: &mut Warnings,
) {
    let message = format!(
        "the {setting} {place} is too near a wall for the body; a straight dock leg of {metres:.2} m joins it to the route"
    );
    warnings.add(WarningKind::NearEdge, message);
}

pub(crate) fn warn_of_turning_by_hand(dock: Position, warnings: &mut Warnings) {
    let message = format!(
        "the machine cannot leave the dock {dock} facing as it arrives; it has to be turned round there between trips"
    );
    warnings.add(WarningKind::NearEdge, message);
}

/// For a machine that cannot turn where it stands. `heading` is the robot's, in degrees.
pub(crate) fn no_way_out(
    job: &SiteJob,
    setting: &'static str,
    place: Position,
    heading: Option<f64>,
) -> Error {
    let heading = heading.filter(|_| setting == "start");
    let way = match heading {
        Some(degrees) => format!("from the start {place}, facing {degrees}°, to the open ground"),
        None => format!("between the {setting} {place} and the open ground"),
    };
    let machine = match job.steering_radius() {
        0.0 => "for this body".into(),
        radius => format!("with a turning radius of {radius} m"),
    };
    let turn = if heading.is_some() { " or turn it" } else { "" };
    let gear = if job.reverse { "" } else { ", or allow `reverse`" };
    let message = format!("no way was found {way} {machine}; move it{turn}{gear}");
    Error::undecided(message).naming("reverse").about(setting)
}

/// `cramped` square metres lie beyond the places where the machine can turn, and are not swept.
pub(crate) fn warn_of_forward_only(job: &SiteJob, cramped: f64, warnings: &mut Warnings) {
    if !job.reverse && cramped > WORTH_A_WARNING * job.machine().tool.spacing().powi(2) {
        let Machine { footprint, tool, drive } = job.machine();
        // Each corner is driven into and backed out of along both its sides.
        let side = drive.radius.max(footprint.swing()) + tool.reach();
        let corners = (cramped / ((1.0 - FRAC_PI_4) * side * side)).ceil();
        let minutes = (corners * 4.0 * (drive.shifting() + drive.driving(side)) / 60.0).ceil();
        let message = format!(
            "corners and dead ends are too tight to drive forwards; `reverse` would gain up to {cramped:.2} m², for about {minutes} min of shunting"
        );
        warnings.push(Warning::new(WarningKind::LeftOut, message).naming("reverse"));
    }
}

/// Where there are more `laps` than were `asked` for.
pub(crate) fn warn_of_more_laps(asked: u32, laps: &[Lap], warnings: &mut Warnings) {
    if let Some(laid) = laps.iter().map(|lap| lap.depth + 1).max().filter(|&laid| laid > asked) {
        let message = format!(
            "the turns do not fit with `edge-laps` {asked}; they need {laid}, so the plan has that many"
        );
        let warning = Warning::new(WarningKind::Ignored, message).naming("edge-laps");
        if !warnings.details().contains(&warning) {
            warnings.push(warning);
        }
    }
}

/// The ground at `place` was not got to on this `battery`, but would be on one that is `enough`.
pub(crate) fn no_trip(battery: f64, place: Position, enough: f64) -> Error {
    Error::undecided(format!(
        "no trip within a battery of {battery} s was found for the ground at {place}; a battery of {enough} s would do, or limit the trips to cover only a part"
    ))
    .about("battery")
}

pub(crate) fn no_way() -> Error {
    Error::undecided(
        "no safe way was found to some of the work; try a slightly different robot radius",
    )
}

/// No link was found from `place` to the next work.
pub(crate) fn no_link(job: &SiteJob, place: Position) -> Error {
    if job.turn_radius == 0.0 {
        return no_way();
    }
    let message = format!(
        "no way was found for the machine at {place}; try a slightly different turning radius"
    );
    Error::undecided(message).about("turn-radius")
}

/// For the robot of this number, which would get to its end on a battery that is `enough`.
pub(crate) fn stranded(robot: usize, enough: f64) -> Error {
    Error::undecided(format!(
        "no way was found for robot {robot} to get to its end on its battery; {enough} s would do"
    ))
}

pub(crate) fn warn_of_unused_dock(dock: Position, used: Position, warnings: &mut Warnings) {
    let message = format!("the body cannot get to the map's dock at {dock}; the route uses {used}");
    warnings.add(WarningKind::NearEdge, message);
}
