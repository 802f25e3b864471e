//! `check` on plans over cells that were typed or spoiled by hand.

use gridwalk::{Cell, ErrorKind, Grid, Ground, Map, Plan, Summary, check};

/// `..#.` over `.~#.`: three work cells and one transit cell on the left, and an island.
fn map() -> Map {
    let ground = |cell: Cell| match (cell.row(), cell.col()) {
        (_, 2) => Ground::Forbidden,
        (1, 1) => Ground::Transit,
        _ => Ground::Work,
    };
    Grid::from_fn(2, 4, ground).unwrap().into()
}

/// `job` is further keys of the job, and each route is `ROBOT ROW,COL MOVES`.
fn checked(job: &str, routes: &[&str]) -> Result<Plan, gridwalk::Error> {
    let route = |route: &&str| {
        let words: Vec<&str> = route.splitn(3, ' ').collect();
        format!(r#"{{"robot": {}, "start": [{}], "moves": "{}"}}"#, words[0], words[1], words[2])
    };
    let routes = routes.iter().map(route).collect::<Vec<_>>().join(",");
    let kind = if job.contains("\"cells\"") { "visit" } else { "cover" };
    let json = format!(
        r#"{{"format": 1, "note": 0, "job": {{"kind": "{kind}" {job}}}, "routes": [{routes}]}}"#
    );
    check(&map(), &Plan::from_json(&json)?)
}

#[test]
fn a_right_plan_is_counted_afresh() {
    let plan = checked(r#", "turn_cost": 0.5"#, &["0 0,0 ew SN"]).unwrap();
    let Summary::Cells(summary) = plan.summary() else { panic!("a plan on cells") };
    assert_eq!((summary.moves, summary.turns, summary.cost), (4, 5, 6.5));
    assert_eq!((summary.covered, summary.missed, summary.unreachable), (3, 0, 2));
    assert!(plan.warnings().iter().any(|warning| warning.contains("stale")));
    let again = check(&map(), &Plan::from_json(&plan.to_json()).unwrap()).unwrap();
    assert_eq!(again.warnings(), ["no start can reach 2 of the work cells; they are left out"]);
}

#[test]
fn each_fault_is_named() {
    let robot = r#", "robots": [{"start": [0, 0], "dock": [0, 0], "end": "dock"}]"#;
    for (job, routes, fault) in [
        ("", &["0 0,0 EEWW"][..], "at move 2, going E from 0,1"),
        ("", &["0 0,0 NS"], "at move 1"),
        ("", &["0 0,2 "], "not a free cell"),
        ("", &["0 0,0 ESW"], "ends at 1,0, not at 0,0"),
        ("", &["0 0,0 EW"], "misses 1 of the work cells, the first at 1,0"),
        ("", &[], "no route"),
        ("", &["0 0,0 EW", "0 1,0 N"], "route 2 (robot 0) starts at 1,0"),
        (robot, &["0 0,0 ESWN", "1 0,3 SN"], "robot 1"),
        (r#", "battery": 3.5"#, &["0 0,0 ESWN"], "costs 4, but its battery holds 3.5"),
        (r#", "battery": 2, "trips": 1"#, &["0 0,0 EW", "0 0,0 SN"], "2 trips"),
        (r#", "keepout": [[[1, 1], [1, 1]]]"#, &["0 0,0 ESWN"], "at move 2"),
        (r#", "cells": 3"#, &["0 0,0 ES"], "visits 2 distinct cells, not 3"),
        (r#", "cells": 3, "max_moves": 2"#, &["0 0,0 ESW"], "takes 3 moves"),
    ] {
        let error = checked(job, routes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Rejected, "{error}");
        assert!(error.to_string().contains(fault), "{error} lacks {fault}");
    }
}

#[test]
fn zones_done_ground_and_a_cap_on_trips_excuse_work() {
    for job in [
        r#", "zone": [[[0, 0], [0, 3]]]"#,
        r#", "done": [[[1, 0], [1, 0]]]"#,
        r#", "battery": 2, "trips": 1"#,
    ] {
        assert_eq!(
            checked(job, &["0 0,0 EW"]).map(|plan| plan.summary().objective()),
            Ok(2.0),
            "{job}"
        );
    }
}

#[test]
fn a_fleet_is_judged_by_its_busiest_robot() {
    let plan = checked("", &["0 0,0 EW", "1 0,3 SN", "0 0,0 SN"]).unwrap();
    assert_eq!(plan.summary().objective(), 4.0);
}

#[test]
fn a_bound_is_dropped_when_it_is_beaten_or_the_map_is_another() {
    for (job, bound, kept) in [("", 4, 4.0), ("", 5, 0.0), (r#", "map": "0""#, 4, 0.0)] {
        let json = format!(
            r#"{{"format": 1, "job": {{"kind": "cover" {job}}}, "summary": {{"lower_bound": {bound}}},
                "routes": [{{"start": [0, 0], "moves": "ESWN"}}]}}"#
        );
        assert_eq!(
            check(&map(), &Plan::from_json(&json).unwrap()).unwrap().summary().lower_bound(),
            kept
        );
    }
}

#[test]
fn what_this_release_cannot_understand_is_refused() {
    let later = Plan::from_json(r#"{"format": 2, "job": 7}"#).unwrap_err();
    assert!(later.to_string().contains("format 2"), "{later}");
    for (job, moves, cause) in [
        (r#", "arcs": 1"#, "EW", "arcs"),
        (r#", "turn_cost": -1"#, "EW", "turn cost"),
        ("", "EQ", "move 2"),
    ] {
        let error = checked(job, &[&format!("0 0,0 {moves}")]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput, "{error}");
        assert!(error.to_string().contains(cause), "{error} lacks {cause}");
    }
}
