//! The station of the map's dock is entered only along its way.

use super::*;
use crate::geometry::distance_to;
use crate::site::DockWay;
use crate::{End, Pattern};

const BODY: [[f64; 2]; 4] = [[0.45, 0.2], [0.45, -0.2], [-0.15, -0.2], [-0.15, 0.2]];

/// A lawn of 8 × 6 m, with a way that leads from its dock outwards.
fn lawn(points: &[(f64, f64)], is_path: bool) -> Site {
    let points: Vec<_> = points.iter().map(|&(x, y)| at(x, y)).collect();
    let dock = Some(at(points[0].x(), points[0].y().max(0.01)));
    let dock_way = (points.len() > 1).then_some(DockWay { points, is_path });
    Site { dock, dock_way, ..floor(8.0, 6.0, &[]) }
}

fn mower() -> SiteCover {
    SiteCover::new(0.4).pattern(Pattern::Stripes).reverse(true)
}

#[test]
fn every_machine_backs_out_along_the_heading_and_drives_in() {
    let long = mower().footprint(&BODY);
    for cover in [mower(), long.clone(), mower().turn_radius(0.5), long.turn_radius(0.5)] {
        // On the lawn, and just off it.
        for y in [0.7, -0.4] {
            let site = lawn(&[(3.0, y), (3.0, y + 1.0)], false);
            let plan = cover.clone().battery(330.0).run(&site, &quick()).unwrap();
            assert!(plan.site_routes().len() > 1);
            for legs in plan.site_routes().iter().map(|route| route.legs()) {
                let (out, back) = (&legs[0], &legs[legs.len() - 1]);
                assert!(out.is_reverse() && !back.is_reverse());
                assert_eq!((out.points()[0], back.points()[1]), (at(3.0, y), at(3.0, y)));
                assert!(out.points().iter().chain(back.points()).all(|point| point.x() == 3.0));
            }
            let job = &body(&plan).job;
            let others = lines(&plan, |leg| leg.kind() != LegKind::Dock).into_iter();
            let nearest =
                others.map(|step| distance_to(step, Coord { x: 3.0, y })).fold(9.0, f64::min);
            assert!(nearest > job.dock_radius + job.machine().footprint.standoff() - 0.003);
        }
    }
}

#[test]
fn a_path_is_driven_whole_and_backed_only_to_its_first_corner() {
    let path = [(1.0, 0.6), (3.0, 0.6), (3.0, 3.0), (6.0, 3.0)];
    let plan = mower().run(&lawn(&path, true), &quick()).unwrap();
    let (legs, path) = (plan.site_routes()[0].legs(), path.map(|(x, y)| at(x, y)));
    assert_eq!((legs[0].points(), legs[0].is_reverse()), (&path[..2], true));
    assert_eq!((legs[1].points(), legs[1].is_reverse()), (&path[1..], false));
    assert!(legs[legs.len() - 1].points().iter().eq(path.iter().rev()));
    assert!(plan.warnings().is_empty(), "{:?}", plan.warnings());
    let SiteSummary { swept_m2, missed_m2, unreachable_m2, .. } = summary(&plan);
    assert!((swept_m2 + missed_m2 + unreachable_m2 - 48.0).abs() < 0.05);
}

#[test]
fn a_dock_along_the_hedge_is_left_by_its_heading_first() {
    let plan = mower().run(&lawn(&[(2.0, 0.22), (3.0, 0.22)], false), &quick()).unwrap();
    let [out, aside] = lines(&plan, |_| true)[..2] else { panic!("the route is too short") };
    assert!(out.dy() == 0.0 && out.dx() > 0.45 && aside.dy() > 0.0, "{out:?}, {aside:?}");
}

#[test]
fn a_dock_with_no_heading_is_left_towards_the_open_ground() {
    let plan = SiteCover::new(0.4).run(&lawn(&[(4.0, 0.1)], false), &quick()).unwrap();
    let out = lines(&plan, |_| true)[0];
    assert!(out.dx().abs() < 0.1 && out.dy() > 0.45, "{out:?}");
    assert!(plan.warnings().is_empty(), "{:?}", plan.warnings());
}

#[test]
fn the_check_holds_a_route_to_the_way() {
    let site = lawn(&[(3.0, 0.7), (3.0, 1.7)], false);
    let plan = mower().run(&site, &quick()).unwrap();
    let from_the_side = |plan: &mut SitePlan| {
        let last = plan.routes[0].legs.last_mut().unwrap();
        last.points.insert(1, at(4.0, 0.7));
    };
    assert!(fault(&site, &plan, from_the_side).contains("by no dock leg along its way"));
    assert!(
        fault(&site, &plan, |it| it.routes[0].legs[0].reverse = false)
            .contains("does not back out")
    );
    let through =
        SiteCover::new(0.4).dock_radius(0.0).robot(Robot::at(at(1.0, 3.0)).dock(at(1.0, 3.0)));
    let through = through.run(&site, &quick()).unwrap();
    assert!(fault(&site, &through, |it| it.job.dock_radius = 0.2).contains("too near an obstacle"));
}

#[test]
fn a_start_in_the_station_is_the_dock_and_a_robot_with_no_work_stays_there() {
    let site = lawn(&[(3.0, 0.7), (3.0, 1.7)], false);
    let first =
        mower().robot(Robot::at(at(3.1, 0.8)).end(End::Anywhere)).run(&site, &quick()).unwrap();
    assert_eq!(legs(&first).next().unwrap().points()[0], at(3.0, 0.7));
    assert!(warns(&first, "is taken for the dock"));
    let rest = mower().done(&first).robot(Robot::at(at(3.0, 0.7))).run(&site, &quick()).unwrap();
    assert_eq!((summary(&rest).length_m, last_point(&rest)), (0.0, at(3.0, 0.7)));
}

#[test]
fn a_way_that_a_keepout_blocks_is_not_driven() {
    let site = lawn(&[(1.0, 0.6), (3.0, 0.6), (3.0, 3.0)], true);
    let plan = mower().keepout(&rectangle(2.5, 1.5, 3.5, 2.0)).run(&site, &quick()).unwrap();
    assert!(warns(&plan, "cannot get to the map's dock"), "{:?}", plan.warnings());
}
