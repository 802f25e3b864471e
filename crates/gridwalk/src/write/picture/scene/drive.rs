//! The scene of a logged drive.

use geo::BooleanOps;

use super::routes::{self, Station};
use super::site::{
    TAGGED_AREAS, describe_machine, draw_routes, draw_swept, ground, short_name, tag_area,
};
use super::{Pen, Scene, Size, palette};
use crate::drive::Drawn;
use crate::error::Result;
use crate::geometry::Vector;
use crate::plan::Waypoint;
use crate::track::Arrival;
use crate::write::ground::missed;
use crate::write::timed_route::TimedRoute;
use crate::write::trips::Trip;
use crate::{DriveReport, LegKind, Site};

/// About the most steps that are drawn. A longer log is drawn in longer steps.
const MOST_STEPS: f64 = 60_000.0;
/// In metres a second. The page has a robot stand until it has to leave at its speed, so at this
/// one it moves evenly from fix to fix.
const CREEPING: f64 = 1e-3;

pub(super) fn of_drive(site: &Site, report: &DriveReport) -> Result<Scene> {
    let drawn @ Drawn { job, work, areas, sweeps, .. } = &report.drawn;
    let (plane, mut scene) = ground(site, work, Some(job.tool_width), &[]);
    describe_machine(&mut scene, job);
    scene.speed = CREEPING;
    let mut route = route(report);
    route.corners.iter_mut().for_each(|corner| corner.at = plane.point(corner.at));
    let start = route.corners[0].at;
    scene.routes = vec![route];
    draw_swept(&mut scene, None);
    let twice = sweeps.outline(true)?.intersection(work);
    scene.layer("swept twice", plane.area(&twice, palette::TWICE.towards(palette::PAPER, 0.45)));
    scene.layer("missed", plane.area(&missed(drawn)?, palette::LEFT_OUT));
    scene.backdrop(plane.edges(&site.free, Pen::solid(palette::INK, Size::pixels(1.0))));
    for area in areas.iter().filter(|_| areas.len() > 1) {
        scene.layer("area", plane.edges(area, Pen::solid(palette::ZONE, Size::pixels(1.5))));
    }
    draw_routes(&mut scene);
    // The summary gives each area's figures under its name.
    if (2..=TAGGED_AREAS).contains(&areas.len()) {
        for (area, figures) in areas.iter().zip(&report.summary().areas) {
            tag_area(&mut scene, plane, area, short_name(&figures.name));
        }
    }
    routes::mark(&mut scene, &[Station { start, dock: start }]);
    Ok(scene)
}

/// Without times of its own, it goes at the machine's speed.
fn route(report: &DriveReport) -> TimedRoute {
    let (Drawn { job, steps, .. }, summary) = (&report.drawn, report.summary());
    let shortest = (summary.length_m / MOST_STEPS).max(job.tool_width / 4.0);
    let (mut corners, mut time) = (vec![Waypoint::first(steps[0].at)], 0.0);
    for (index, step) in steps.iter().enumerate().skip(1) {
        time += summary.ground.time_s.map_or(step.metres / job.speed, |_| step.seconds);
        let metres = (step.at - corners[corners.len() - 1].at).norm();
        let goes_on = steps.get(index + 1).is_some_and(|next| next.arrival == step.arrival);
        if metres >= shortest || metres > 0.0 && !goes_on {
            let kind =
                if step.arrival == Arrival::Working { LegKind::Lane } else { LegKind::Transit };
            corners.push(Waypoint { time, kind, ..Waypoint::first(step.at) });
        }
    }
    TimedRoute { trip: Trip::ONLY, corners, elapsed: time }
}
