//! With no setting but the machine's, a route keeps its margins, and the check holds it to them.

use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::{distance_to, edges};
use crate::machine::collision::tests::every_pose;
use crate::machine::{Gear, Segment};
use crate::search::Rng;
use crate::{Pattern, ToolShape};

const BODY: [[f64; 2]; 4] = [[0.7, 0.3], [0.7, -0.3], [-0.4, -0.3], [-0.4, 0.3]];

fn with_bed() -> Site {
    floor(11.0, 8.0, &[rectangle(5.0, 3.0, 6.5, 5.0)])
}

/// How far the working tool reaches over forbidden ground, at poses 2 cm apart.
fn overhang(site: &Site, plan: &Plan) -> f64 {
    let tool = body(plan).job.machine().tool;
    let depth = |at: Coord| {
        let distance = edges(&site.free).map(|edge| distance_to(edge, at)).fold(f64::MAX, f64::min);
        if geo::Contains::contains(&site.free, &at) { -distance } else { distance }
    };
    let (half, mut most) = (tool.width() / 2.0, f64::MIN);
    for stroke in body(plan).strokes() {
        let points: Vec<_> = stroke.points.iter().map(|&it| site.frame.to_metres(it)).collect();
        let steps = crate::geometry::segments(&points).filter(|step| step.delta().norm() > 0.002);
        for pose in every_pose(steps.map(|step| Segment::along(step, Gear::Forward)), 0.02) {
            let across =
                |share: f64| depth(pose.place(tool.offset + Coord { x: 0.0, y: share * half }));
            let bar =
                || [-1.0, -0.5, 0.0, 0.5, 1.0].map(across).into_iter().fold(f64::MIN, f64::max);
            most = most.max(if tool.is_bar { bar() } else { across(0.0) + half });
        }
    }
    most
}

#[test]
fn the_working_tool_keeps_within_its_overhang() {
    let wide = SiteCover::new(1.4).robot_radius(0.3);
    let rear =
        SiteCover::new(0.6).footprint(&BODY).tool_offset(-1.0, 0.0).tool_shape(ToolShape::Bar);
    for (name, cover, allowed) in [
        ("deck", wide.clone(), 0.0),
        ("side brush", wide.clone().overhang(0.2).pattern(Pattern::Stripes), 0.2),
        ("boom", wide.clone().tool_shape(ToolShape::Bar).turn_radius(0.6), 0.0),
        ("side blade", SiteCover::new(0.5).tool_offset(0.0, -0.4), 0.0),
        ("rear bar", rear.clone(), 0.0),
        ("implement", rear.turn_radius(0.8), 0.0),
        ("sprayer", wide.altitude(3.0).clearance(0.1), 0.0),
    ] {
        let (site, cover) = (with_bed(), cover.robot(Robot::at(at(2.5, 2.5))));
        let plan = cover.run(&site, &quick()).unwrap_or_else(|error| panic!("{name}: {error}"));
        let (most, swept) = (overhang(&site, &plan), summary(&plan).swept_m2);
        assert!(most < allowed + 0.003 && most > allowed - 0.45, "{name}: {most} m");
        assert!(swept > 0.6 * 85.0, "{name}: {swept} m²");
    }
}

#[test]
fn the_check_finds_a_tool_beyond_its_overhang() {
    for shape in [ToolShape::Round, ToolShape::Bar] {
        let cover = SiteCover::new(1.4).robot_radius(0.3).tool_shape(shape).overhang(5.0);
        let plan = cover.run(&with_bed(), &quick()).unwrap();
        let most = overhang(&with_bed(), &plan);
        let judged = |allowed| fault(&with_bed(), &plan, |plan| plan.job.overhang = Some(allowed));
        assert!(judged(0.0).contains("works forbidden ground"), "{shape:?}: {most} m");
        assert_eq!(judged(0.7), "", "{shape:?}");
    }
}

#[test]
fn the_clearance_grows_with_the_machine() {
    let round = SiteCover::new(0.6).robot(Robot::at(at(2.5, 2.5)));
    let long = round.clone().footprint(&BODY);
    for (cover, clearance) in [(round.clone(), 0.08), (long, 0.1), (round.turn_radius(0.8), 0.21)] {
        let plan = cover.run(&with_bed(), &quick()).unwrap();
        assert_eq!(body(&plan).job.clearance, clearance);
        let gaps = lines(&plan, |_| true).into_iter().map(|step| step.start.y - 0.3);
        assert!(gaps.fold(f64::MAX, f64::min) >= clearance - 1e-3);
    }
}

#[test]
fn trips_hold_a_reserve_back_and_the_advice_allows_for_it() {
    let (site, cover) = (with_bed(), SiteCover::new(0.6).robot(Robot::at(at(1.0, 1.0))));
    let plan = cover.clone().battery(200.0).run(&site, &quick()).unwrap();
    let trips = crate::plan::Timeline::all(body(&plan), site.frame);
    let longest = trips.iter().map(|trip| trip.seconds()).fold(0.0, f64::max);
    assert!((160.0..180.2).contains(&longest), "{longest} s");
    assert!(fault(&site, &plan, |plan| plan.job.reserve = 0.3).contains("60.0 s are its reserve"));

    let error = cover.clone().battery(30.0).reserve(0.5).run(&site, &quick()).unwrap_err();
    let enough = word_after(&error.to_string(), "a battery of").parse().unwrap();
    assert!(cover.battery(enough).reserve(0.5).run(&site, &quick()).is_ok(), "{enough} s");
}

#[test]
fn each_stop_costs_its_braking_and_speeding_up() {
    let site = floor(8.0, 8.0, &[]);
    let cover = SiteCover::new(0.5).robot(Robot::at(at(1.0, 1.0)).end(crate::End::Anywhere));
    let plan = cover.acceleration(0.25).battery(5000.0).trips(1).run(&site, &quick()).unwrap();
    let mut edited = body(&plan).clone();
    // A corner of 90°, and one of 5°.
    let (sin, cos) = 5_f64.to_radians().sin_cos();
    let corners = vec![at(1.0, 1.0), at(4.0, 1.0), at(4.0, 3.0), at(4.0 - sin, 3.0 + cos)];
    edited.routes[0].legs = vec![Leg::new(LegKind::Lane, corners)];
    let checked = crate::check(&site.into(), &Plan::new(Body::Site(edited))).unwrap();
    let (driving, turning, stops) = (6.0 / 0.5, 2.0 * 95.0 / 90.0, 2.5 * 0.5 / 0.25);
    assert!((summary(&checked).time_s - (driving + turning + stops)).abs() < 0.011);
}

#[test]
fn a_path_within_a_lawn_is_crossed_with_the_tool_off() {
    let lawn = [rectangle(0.0, 0.0, 8.0, 5.0)];
    for (way, work) in [
        (rectangle(3.0, 0.0, 4.0, 5.0), 35.0),
        (rectangle(3.0, -1.0, 4.0, 6.0), 35.0),
        (rectangle(3.0, 1.0, 4.0, 4.0), 37.0),
        // A way on to other ground, and one that is drawn round the lawn.
        (rectangle(7.0, 2.0, 9.0, 3.0), 40.0),
        (rectangle(-0.1, -0.1, 8.1, 5.1), 40.0),
    ] {
        let site = Site::from_areas(&lawn, &[way], &[]).unwrap();
        let plan = SiteCover::new(0.4).robot(Robot::at(at(1.0, 1.0))).run(&site, &quick()).unwrap();
        let SiteSummary { swept_m2, missed_m2, unreachable_m2, .. } = summary(&plan);
        assert!((swept_m2 + missed_m2 + unreachable_m2 - work).abs() < 0.1, "{work} m²");
        let working = lines(&plan, |leg| leg.kind().is_working());
        let is_mown =
            working.iter().any(|&step| distance_to(step, Coord { x: 3.5, y: 2.5 }) < 0.45);
        assert_eq!(is_mown, work == 40.0);
    }
}

#[test]
fn an_aisle_that_the_route_drives_down_has_to_be_mown() {
    let rows = [rectangle(5.0, 2.0, 21.0, 3.5), rectangle(5.0, 5.5, 21.0, 7.0)];
    let site = floor(26.0, 9.0, &rows);
    let plan = SiteCover::new(0.6).turn_radius(1.2).clearance(0.19).run(&site, &quick()).unwrap();
    let unmown = |plan: &mut SitePlan| {
        let legs = std::mem::take(&mut plan.routes[0].legs);
        for (leg, ends) in
            legs.iter().flat_map(|leg| leg.points.windows(2).map(move |it| (leg, it)))
        {
            let is_in_aisle = ends.iter().all(|end| (3.5..5.5).contains(&end.y()))
                && (ends[0].x() - ends[1].x()).abs() > 8.0;
            let kind = if is_in_aisle { LegKind::Transit } else { leg.kind };
            plan.routes[0].legs.push(Leg::new(kind, ends.to_vec()));
        }
    };
    let said = fault(&site, &plan, unmown);
    assert!(said.contains("within reach") || said.contains("from every lap"), "{said}");

    // The planner mends such a plan by switching the tool on.
    let mut mended = body(&plan).clone();
    unmown(&mut mended);
    let lanes = |plan: &SitePlan| metres(&Plan::new(Body::Site(plan.clone())), LegKind::Lane);
    let before = lanes(&mended);
    super::super::touch_up::work_on_the_way(&site, &mut mended).unwrap();
    assert!(lanes(&mended) > before + 10.0, "{before} m, then {} m", lanes(&mended));
    assert!(crate::check::site::unswept_drives(&site, &mended).unwrap().is_empty());
}

#[test]
fn a_resumed_job_keeps_the_margins_of_its_plan() {
    let (site, start) = (with_bed(), Robot::at(at(1.0, 1.0)));
    for cover in
        [SiteCover::new(0.6), SiteCover::exact(0.6), SiteCover::new(0.6).overhang(0.1).reserve(0.2)]
    {
        let first = cover.robot(start).battery(150.0).trips(1).run(&site, &quick()).unwrap();
        let rest = SiteCover::resuming(&first).run(&site, &quick()).unwrap();
        let margins = |plan: &Plan| {
            let job = &body(plan).job;
            (job.clearance, job.overhang, job.reserve, job.acceleration)
        };
        assert_eq!(margins(&first), margins(&rest));
    }
}

/// The check of each plan is the assertion: no default may lead the planner to break a rule.
#[test]
fn random_jobs_with_every_default_pass_their_check() {
    let mut planned = 0;
    for seed in 0..16 {
        let mut rng = Rng::seed_from_u64(seed);
        let (x, y) = (rng.random_range(3.5..6.0), rng.random_range(2.5..5.0));
        let mut site = floor(9.0, 7.0, &[rectangle(x, y, x + rng.random_range(0.1..1.5), y + 0.8)]);
        site.dock = Some(at(rng.random_range(0.05..2.0), rng.random_range(1.5..5.5)));
        site.outdoors = rng.random();
        let mut cover =
            SiteCover::new(rng.random_range(0.6..1.3)).robot_radius(0.3).reverse(rng.random());
        if seed % 2 == 1 {
            cover = cover.turn_radius(rng.random_range(0.3..0.7));
        }
        if seed % 4 >= 2 {
            let shape = if rng.random() { ToolShape::Bar } else { ToolShape::Round };
            cover = cover.tool_shape(shape).tool_offset(rng.random_range(-0.5..0.5), 0.0);
        }
        if seed % 8 >= 4 {
            cover = cover.battery(250.0);
        }
        match cover.run(&site, &quick()) {
            Ok(plan) => {
                assert!(overhang(&site, &plan) < 0.003, "seed {seed}");
                planned += 1;
            }
            Err(error) => {
                assert_eq!(error.kind(), crate::ErrorKind::Undecided, "seed {seed}: {error}")
            }
        }
    }
    assert!(planned >= 14, "{planned}");
}

#[test]
fn a_lap_of_a_long_body_keeps_to_the_walls_of_a_small_room() {
    let body = [[0.4, 0.3], [-0.3, 0.3], [-0.3, -0.3], [0.4, -0.3]];
    let cover =
        SiteCover::new(0.8).footprint(&body).tool_offset(-0.1, 0.0).tool_shape(ToolShape::Bar);
    let plan = cover.pattern(Pattern::Fastest).run(&floor(3.0, 3.0, &[]), &quick()).unwrap();
    assert!(summary(&plan).swept_m2 > 6.8 && summary(&plan).length_m < 17.0);
}
