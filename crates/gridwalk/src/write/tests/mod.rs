//! The writers on small plans that are written out here, so that every byte can be foreseen.

mod files;
mod pictures;
mod texts;

use serde_json::{Value, json};

use super::{Format, Report};
use crate::plan::{Body, PlacedRobot, SiteJob, SitePlan};
use crate::site::Frame;
use crate::{Area, End, Grid, Leg, LegKind, Map, Plan, Position, Site, SiteRoute, check};

const FIELD: Frame = Frame::Around { lon: 11.5, lat: 61.2 };

/// A map and a plan for it.
struct Case(Map, Plan);

impl Case {
    fn report(&self) -> Report<'_> {
        Report::new(&self.0).plan(&self.1)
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
    let at = |x: f64, y: f64| frame.to_position((x, y).into());
    let ground = Area::rectangle(at(0.0, 0.0), at(10.0, 4.0));
    let site = Site::in_frame(frame, &[ground], &[], &[]).unwrap();
    let leg = |kind, points: [Position; 2]| Leg::new(kind, points.into());
    let legs = vec![
        leg(LegKind::Transit, [at(1.0, 1.0), at(2.0, 1.0)]),
        leg(LegKind::Lane, [at(2.0, 1.0), at(5.0, 1.0)]),
        leg(LegKind::Lane, [at(5.0, 1.0), at(9.0, 1.0)]),
        leg(LegKind::Lap, [at(9.0, 1.0), at(9.0, 3.0)]),
    ];
    let placed = PlacedRobot {
        start: at(1.0, 1.0),
        dock: at(1.0, 3.0),
        end: End::Anywhere,
        battery_left: None,
        heading: None,
    };
    let job = SiteJob {
        units: frame.units(),
        robots: vec![placed],
        battery: Some(60.0),
        trips: Some(1),
        ..SiteJob::new(1.0)
    };
    let plan =
        SitePlan { job, routes: vec![SiteRoute { robot: 0, legs }], summary: Default::default() };
    let map = Map::from(site);
    let plan = check(&map, &Plan::new(Body::Site(plan))).unwrap();
    Case(map, plan)
}
