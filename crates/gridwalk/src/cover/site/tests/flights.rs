//! A flight keeps clear of what it could hit, counts its climb, and comes home.

use super::*;
use crate::End;
use crate::geometry::{distance_to, gap, segments};

fn ring(left: f64, bottom: f64, right: f64, top: f64) -> Vec<Position> {
    vec![at(left, bottom), at(right, bottom), at(right, top), at(left, top), at(left, bottom)]
}

/// A field of 200 × 150 m round a wood, with a mast beside it.
fn field() -> Site {
    let field =
        Area::polygons(vec![vec![ring(0.0, 0.0, 200.0, 150.0), ring(60.0, 60.0, 100.0, 90.0)]]);
    Site {
        outdoors: true,
        ..Site::from_areas(&[field], &[], &[rectangle(140.0, 60.0, 150.0, 90.0)]).unwrap()
    }
}

fn copter(altitude: f64) -> SiteCover {
    SiteCover::new(20.0).speed(8.0).edge_laps(0).altitude(altitude)
}

/// The least distance between the route and the edge of a rectangle.
fn passes(plan: &Plan, corners: &[Position]) -> f64 {
    let corners: Vec<_> = corners.iter().map(|it| Coord { x: it.x(), y: it.y() }).collect();
    let steps = lines(plan, |_| true);
    segments(&corners)
        .flat_map(|edge| steps.iter().map(move |&step| gap(step, edge)))
        .fold(f64::MAX, f64::min)
}

#[test]
fn only_a_high_camera_passes_over_a_wood_and_none_near_an_exclusion() {
    for (altitude, camera, crosses) in
        [(3.0, false, false), (60.0, false, false), (12.0, true, false), (30.0, true, true)]
    {
        let plan = copter(altitude).camera(camera).run(&field(), &quick()).unwrap();
        let (wood, mast) = (
            passes(&plan, &ring(60.0, 60.0, 100.0, 90.0)),
            passes(&plan, &ring(140.0, 60.0, 150.0, 90.0)),
        );
        assert!(mast >= 5.5 && (wood < 5.5) == crosses, "{altitude} m: {wood} m and {mast} m");
        assert_eq!(body(&plan).job.robot_radius, 0.5);
    }
}

#[test]
fn a_flight_comes_home_though_it_may_end_anywhere() {
    let robot = Robot::at(at(10.0, 10.0)).end(End::Anywhere);
    let plan = copter(40.0).robot(robot).run(&field(), &quick()).unwrap();
    assert_eq!(last_point(&plan), at(10.0, 10.0));
    assert!(warns(&plan, "has to land"));
}

#[test]
fn every_trip_counts_its_climb_and_its_descent() {
    let site = field();
    let plan = copter(75.0).battery(260.0).reserve(0.0).run(&site, &quick()).unwrap();
    let mut level = body(&plan).clone();
    level.job.altitude = None;
    let trips = crate::plan::Timeline::all(&level, site.frame);
    assert!(trips.len() > 1 && trips.iter().all(|trip| trip.seconds() <= 260.0 - 30.0 - 50.0));
    let flown: f64 = trips.iter().map(|trip| trip.seconds() + 80.0).sum();
    assert!((summary(&plan).time_s - flown).abs() < 0.02);
}

#[test]
fn a_survey_photographs_all_of_its_ground() {
    let outline =
        [at(0.0, 0.0), at(300.0, 0.0), at(318.0, 171.0), at(140.0, 130.0), at(9.0, 190.0)];
    let site =
        Site { outdoors: true, ..Site::from_areas(&[Area::polygon(&outline)], &[], &[]).unwrap() };
    for pattern in [crate::Pattern::Stripes, crate::Pattern::Fastest] {
        let plan =
            copter(60.0).camera(true).overlap(0.3).pattern(pattern).run(&site, &quick()).unwrap();
        let working = lines(&plan, |leg| leg.kind().is_working());
        let inner =
            (0..160 * 96).map(|n| Coord { x: f64::from(n % 160), y: f64::from(n / 160) } * 2.0);
        let rim = crate::geometry::edges(&site.work).flat_map(|edge| {
            (0..100).map(move |n| edge.start + edge.delta() * (f64::from(n) / 100.0))
        });
        for point in inner.filter(|point| geo::Contains::contains(&site.work, point)).chain(rim) {
            assert!(
                working.iter().any(|&step| distance_to(step, point) <= 10.3),
                "{pattern:?}: {point:?}"
            );
        }
    }
}
