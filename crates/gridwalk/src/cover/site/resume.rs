//! What earlier plans and tracks hand on: the ground that they swept, and where their robots are.

use geo::Coord;

use super::coverage::DoneLines;
use super::defaults::{Given, usual_radius};
use super::space::ROUNDING;
use super::tracks;
use crate::cover::robot::{Earlier, Handover};
use crate::error::{Error, Result};
use crate::geometry::{Vector, simplified};
use crate::machine::{Drive, Gear};
use crate::plan::{Body, SiteJob, SitePlan, Stroke, Timeline};
use crate::site::Frame;
use crate::sorting::SortByNumber;
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{Position, Site, SiteRoute};

/// Adds the earlier work to `job`. Later work moves the robots on from where earlier work left
/// them. The plan numbered `resumed` has given `job` its settings, and hands on its ends too.
pub(super) fn take_over(
    job: &mut SiteJob,
    site: &Site,
    earlier: &[Earlier],
    resumed: Option<usize>,
    warnings: &mut Warnings,
) -> Result<Vec<Handover<Position>>> {
    let mut handovers: Vec<Handover<Position>> = Vec::new();
    for (number, work) in earlier.iter().enumerate() {
        let robots = match work {
            Earlier::Plan(plan) => match &plan.body {
                Body::Site(plan) if plan.job.units == job.units => {
                    plan.job.validate().map_err(|error| error.without_setting().about("done"))?;
                    if resumed.is_none() {
                        warnings.extend(dropped_settings(&plan.job, job, site));
                    }
                    let driven = tracks::driven_part(plan, &earlier[number + 1..], site.frame);
                    of_plan(
                        job,
                        site.frame,
                        driven.as_ref().unwrap_or(plan),
                        resumed == Some(number),
                    )
                }
                _ => Err(other_units()),
            },
            Earlier::Track(track) if track.units.is_some_and(|it| it != job.units) => {
                Err(other_units())
            }
            Earlier::Track(track) => {
                tracks::take_over(job, site, track, warnings).map(|it| vec![it])
            }
        };
        for (number, robot) in robots.map_err(|error| error.about("done"))?.into_iter().enumerate()
        {
            match handovers.get_mut(number) {
                Some(known) => {
                    *known = Handover {
                        dock: robot.dock.or(known.dock),
                        end: robot.end.or(known.end),
                        ..robot
                    }
                }
                None => handovers.push(robot),
            }
        }
    }
    Ok(handovers)
}

/// Names the settings of `old` that `new` leaves at their defaults: the user may have forgotten them.
fn dropped_settings(old: &SiteJob, new: &SiteJob, site: &Site) -> Option<Warning> {
    /// Whether a job gives a setting.
    type Gives = fn(&SiteJob, &SiteJob) -> bool;
    const SETTINGS: [(&str, Gives); 37] = [
        ("robot-radius", |job, plain| job.robot_radius != plain.robot_radius),
        ("footprint", |job, _| job.footprint.is_some()),
        ("tool-offset", |job, plain| job.tool_offset != plain.tool_offset),
        ("tool-shape", |job, plain| job.tool_shape != plain.tool_shape),
        ("clearance", |job, plain| job.clearance > 0.0 && job.clearance != plain.clearance),
        ("keepout", |job, _| !job.keepout.is_empty()),
        ("zone", |job, _| job.zone.is_some()),
        ("rooms", |job, _| job.rooms),
        ("area", |job, _| !job.areas.is_empty()),
        ("turn-radius", |job, plain| job.turn_radius != plain.turn_radius),
        ("work-radius", |job, _| job.work_radius > 0.0),
        ("reverse", |job, _| job.reverse),
        ("altitude", |job, _| job.flying),
        ("terrain", |job, _| job.terrain.is_some()),
        ("max-slope", |job, _| job.max_slope.is_some()),
        ("vary", |job, _| job.vary > 0),
        ("tank", |job, _| job.tank.is_some()),
        ("corners", |job, _| job.corners.is_some()),
        ("battery", |job, _| job.battery.is_some()),
        ("overhang", |job, plain| job.overhang.is_some() && job.overhang != plain.overhang),
        ("dock-radius", |job, plain| job.dock_radius > plain.dock_radius),
        ("reserve", |job, plain| job.reserve > plain.reserve),
        ("acceleration", |job, plain| {
            job.acceleration > 0.0 && job.acceleration != plain.acceleration
        }),
        ("mission-hold", |job, _| job.hold > 0),
        ("overlap", |job, plain| job.overlap != plain.overlap),
        ("edge-laps", |job, plain| job.edge_laps != plain.edge_laps),
        ("angle", |job, _| job.angle.is_some()),
        ("along", |job, _| job.has_guide()),
        ("pattern", |job, _| job.pattern.is_some()),
        ("sweep", |job, _| job.sweep.is_some()),
        ("laps", |job, _| job.laps.is_some()),
        ("edge-side", |job, _| job.edge_side.is_some()),
        ("transit-clearance", |job, plain| job.transit_clearance != plain.transit_clearance),
        ("speed", |job, plain| job.speed != plain.speed),
        ("turn-time", |job, plain| job.turn_time != plain.turn_time),
        ("unknown", |job, _| job.read.unknown_free),
        ("ignore-yaw", |job, _| job.read.ignore_yaw),
    ];
    // A default that follows the machine is worked out for the machine as it was given.
    let plain = |job: &SiteJob| {
        let body = Given { robot_radius: Some(job.robot_radius), ..Given::default() };
        let usual = body.applied(job.clone(), site);
        SiteJob {
            robot_radius: usual_radius(job),
            clearance: usual.clearance,
            overhang: usual.overhang,
            dock_radius: usual.dock_radius,
            reserve: usual.reserve,
            acceleration: usual.acceleration,
            ..SiteJob::new(job.tool_width)
        }
    };
    let (old_plain, new_plain) = (plain(old), plain(new));
    let dropped =
        SETTINGS.iter().filter(|(_, gives)| gives(old, &old_plain) && !gives(new, &new_plain));
    let dropped: Vec<_> = dropped.map(|&(name, _)| name).collect();
    let list = dropped.iter().map(|name| format!("`{name}`")).reduce(|a, b| format!("{a}, {b}"))?;
    let message =
        format!("these settings of the earlier plan are dropped: {list}; `resume` keeps them");
    let warning = Warning::new(WarningKind::Stale, message).naming("resume");
    Some(dropped.into_iter().fold(warning, Warning::naming))
}

fn other_units() -> Error {
    Error::bad_input(
        "the earlier work and the map are in different units (cells, metres or degrees); give work done on this map",
    )
}

fn of_plan(
    job: &mut SiteJob,
    frame: Frame,
    plan: &SitePlan,
    keeps_ends: bool,
) -> Result<Vec<Handover<Position>>> {
    job.done.extend(plan.job.done.iter().cloned());
    job.done.extend(plan.strokes());
    let handovers = plan.job.robots.iter().enumerate().map(|(robot, placed)| {
        let routes = || plan.routes.iter().filter(move |route| route.robot == robot);
        let last = routes().flat_map(|route| &route.legs).flat_map(|leg| &leg.points).next_back();
        let stands = last.copied().unwrap_or(placed.start);
        // At its dock it may have been turned by hand.
        let faces = routes().next_back().filter(|_| job.needs_heading() && stands != placed.dock);
        Handover {
            stands,
            heading: faces.and_then(|route| last_heading(route, frame, job.machine().drive)),
            dock: Some(placed.dock),
            end: Some(placed.end).filter(|_| keeps_ends),
        }
    });
    Ok(handovers.collect())
}

/// The way that the body faces at the end of a route, in degrees.
fn last_heading(route: &SiteRoute, frame: Frame, drive: Drive) -> Option<f64> {
    let [.., before, last] = Timeline::of(route, frame, drive).waypoints[..] else { return None };
    let ahead = if last.gear == Gear::Reverse { before.at - last.at } else { last.at - before.at };
    Some(ahead.heading().to_degrees())
}

/// The point in metres, if it is a place on Earth.
pub(crate) fn in_metres(frame: Frame, position: Position, setting: &'static str) -> Result<Coord> {
    let point = frame.to_metres(position);
    if point.x.is_finite() && point.y.is_finite() {
        return Ok(point);
    }
    let message = format!("the latitude of {position} is past ±90°; give longitude, then latitude");
    Err(Error::bad_input(message).about(setting))
}

/// The job's done strokes in metres, by their width.
pub(super) fn done(job: &SiteJob, frame: Frame) -> Result<Vec<DoneLines>> {
    let mut strokes: Vec<_> = job.done.iter().collect();
    strokes.sort_rising(|it| it.width);
    let of_one_width = |strokes: &[&Stroke]| {
        let (mut lines, mut bars) = (Vec::new(), Vec::new());
        for stroke in strokes {
            let points = stroke.points.iter().map(|&position| in_metres(frame, position, "done"));
            let mut points = simplified(&points.collect::<Result<Vec<_>>>()?, ROUNDING, |_| true);
            if let [only] = points[..] {
                points.push(only);
            }
            lines.extend(stroke.tool().track(&points));
            bars.extend(stroke.tool().bar_swaths(&points));
        }
        Ok(DoneLines { reach: strokes[0].width / 2.0, lines, bars })
    };
    strokes
        .chunk_by(|a, b| (a.width, a.tool_shape) == (b.width, b.tool_shape))
        .map(of_one_width)
        .collect()
}
