//! The writers on small plans that are written out here, so that every byte can be foreseen.

mod files;
mod guidance;
mod missions;
mod pictures;
mod texts;
mod waits;

use serde_json::{Value, json};

use super::{File, Format, Report};
use crate::plan::{Body, PlacedRobot, SiteJob, SitePlan};
use crate::site::Frame;
use crate::{Area, End, Grid, Leg, LegKind, Map, Plan, Site, SiteRoute, check};

const FIELD: Frame = Frame::Around { lon: 11.5, lat: 61.2 };

/// A map and a plan for it.
struct Case(Map, Plan);

impl Case {
    fn report(&self) -> Report<'_> {
        Report::new(&self.0).plan(&self.1)
    }

    fn site_plan(&mut self) -> &mut SitePlan {
        let Body::Site(plan) = &mut self.1.body else { panic!("not on a site") };
        plan
    }

    /// Each file's suffix and text.
    fn files(&self, format: Format) -> Vec<(String, String)> {
        let output = self.report().tool_relay(2).render(format).unwrap();
        let text = |bytes: &[u8]| String::from_utf8(bytes.into()).unwrap();
        output.files().iter().map(|file| (file.suffix().into(), text(file.bytes()))).collect()
    }

    fn text(&self, format: Format) -> String {
        let [(suffix, text)] = self.files(format).try_into().unwrap();
        assert_eq!(suffix, "");
        text
    }
}

fn stored(mut plan: Value) -> Plan {
    plan["format"] = 1.into();
    Plan::from_json(&plan.to_string()).unwrap()
}

fn checked(picture: &str, plan: Value) -> Case {
    let map = Map::from(Grid::sketch(picture));
    let plan = check(&map, &stored(plan)).unwrap();
    Case(map, plan)
}

/// One closed route, with a cell of each kind.
fn tour() -> Case {
    checked(
        "....#. ....#~ .#..##",
        json!({
            "job": {"kind": "cover", "keepout": [[[2, 3], [2, 3]]], "done": [[[2, 2], [2, 2]]]},
            "routes": [{"start": [0, 0], "moves": "EEESWWWSNN"}],
            "summary": {"lower_bound": 10},
        }),
    )
}

/// Robot 0 makes two trips and robot 1 one, with robot 1's stored between them.
fn fleet() -> Case {
    checked(
        "......",
        json!({
            "job": {"kind": "cover", "battery": 6, "turn_cost": 0.5},
            "routes": [
                {"robot": 0, "start": [0, 1], "moves": "WE"},
                {"robot": 1, "start": [0, 4], "moves": "EWWE"},
                {"robot": 0, "start": [0, 1], "moves": "EW"},
            ],
            "summary": {"lower_bound": 5},
        }),
    )
}

fn barrier() -> Case {
    let plan = stored(json!({
        "job": {"kind": "block", "units": "cells", "scale": 1, "monotone": false, "spaced": false,
            "from": [[[0, 0], [1, 0]]], "to": [[[0, 4], [0, 4]]]},
        "blocked": [[0, 2]],
        "paths": [{"start": [0, 0], "moves": "EEEE"}],
        "summary": {"blocks": 1, "lower_bound": 1},
    }));
    Case(Grid::sketch("..... .~#..").into(), plan)
}

/// An open route over part of a site of 10 m by 4 m: a transit east, two lanes straight on, and a
/// lap north.
fn drive(frame: Frame) -> Case {
    let legs = [
        (LegKind::Transit, vec![(1.0, 1.0), (2.0, 1.0)]),
        (LegKind::Lane, vec![(2.0, 1.0), (5.0, 1.0)]),
        (LegKind::Lane, vec![(5.0, 1.0), (9.0, 1.0)]),
        (LegKind::Lap, vec![(9.0, 1.0), (9.0, 3.0)]),
    ];
    let Case(map, plan) = drawn(frame, (10.0, 4.0), &legs, |job| {
        job.robots[0].dock = frame.to_position((1.0, 3.0).into());
        (job.battery, job.trips) = (Some(60.0), Some(1));
    });
    let plan = check(&map, &plan).unwrap();
    Case(map, plan)
}

/// An open route for a tool of 1 m on a rectangle. It is not checked.
fn drawn(
    frame: Frame,
    size: (f64, f64),
    legs: &[(LegKind, Vec<(f64, f64)>)],
    change: impl FnOnce(&mut SiteJob),
) -> Case {
    let at = |point: &(f64, f64)| frame.to_position((*point).into());
    let ground = Area::rectangle(at(&(0.0, 0.0)), at(&size));
    let site = Site::in_frame(frame, &[ground], &[], &[]).unwrap();
    let legs: Vec<_> = legs
        .iter()
        .map(|(kind, points)| Leg::new(*kind, points.iter().map(at).collect()))
        .collect();
    let start = legs[0].points[0];
    let placed =
        PlacedRobot { start, dock: start, end: End::Anywhere, battery_left: None, heading: None };
    let mut job = SiteJob { units: frame.units(), robots: vec![placed], ..SiteJob::new(1.0) };
    change(&mut job);
    let routes = vec![SiteRoute { robot: 0, legs }];
    let plan = SitePlan { job, routes, passings: Vec::new(), summary: Default::default() };
    Case(site.into(), Plan::new(Body::Site(plan)))
}

/// On 40 m by 20 m: a lane east, a U-turn of radius 4 m about 30,9 in steps of 5°, a lane west,
/// 5 m backwards, and 2 m forwards again.
fn steered(frame: Frame, change: impl FnOnce(&mut SiteJob)) -> Case {
    let on_arc = |step: u8| {
        let (sin, cos) = (5.0 * f64::from(step)).to_radians().sin_cos();
        (30.0 + 4.0 * sin, 9.0 - 4.0 * cos)
    };
    let legs = [
        (LegKind::Lane, vec![(5.0, 5.0), (30.0, 5.0)]),
        (LegKind::Transit, (0..=36).map(on_arc).collect()),
        (LegKind::Lane, vec![(30.0, 13.0), (5.0, 13.0)]),
        (LegKind::Transit, vec![(5.0, 13.0), (10.0, 13.0)]),
        (LegKind::Transit, vec![(10.0, 13.0), (8.0, 13.0)]),
    ];
    let mut case = drawn(frame, (40.0, 20.0), &legs, |job| {
        (job.turn_radius, job.reverse) = (4.0, true);
        change(job);
    });
    case.site_plan().routes[0].legs[3].reverse = true;
    case
}

fn text_of(file: &File) -> &str {
    str::from_utf8(file.bytes()).unwrap()
}
