//! Bodies that are not round and tools off the centre. The check has passed every plan here, and
//! some are followed again by the naive twin that places the outline every few millimetres.

use geo::Line;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::random::{pixels, polygons};
use super::*;
use crate::geometry::{distance_to, segments};
use crate::machine::collision::tests::{every_pose, least_gap};
use crate::machine::{Gear, Outline, Segment};
use crate::plan::{Body, SitePlan};
use crate::search::Rng;
use crate::{ErrorKind, Map, Pattern, Side, ToolShape};

fn oblong(front: f64, back: f64, side: f64) -> [[f64; 2]; 4] {
    [[front, side], [front, -side], [-back, -side], [-back, side]]
}

/// It is 0.6 m wide, and needs 1.35 m to turn round.
fn scrubber() -> SiteCover {
    let tool = SiteCover::exact(0.6).tool_offset(0.3, 0.0).tool_shape(ToolShape::Bar);
    tool.footprint(&oblong(0.6, 0.3, 0.3)).robot(Robot::at(at(1.5, 2.0)))
}

fn mower(aside: f64) -> SiteCover {
    let tool = SiteCover::exact(0.25).tool_offset(0.15, aside).pattern(Pattern::Stripes);
    tool.footprint(&oblong(0.4, 0.1, 0.2))
}

fn body(plan: &Plan) -> &SitePlan {
    let Body::Site(plan) = &plan.body else { unreachable!() };
    plan
}

fn line(leg: &Leg) -> Vec<Coord> {
    leg.points.iter().map(|point| Coord { x: point.x(), y: point.y() }).collect()
}

fn sweeps(plan: &Plan, x: f64, y: f64) -> bool {
    let point = Coord { x, y };
    body(plan).strokes().any(|stroke| {
        let (tool, points) = (stroke.tool(), line(&Leg::new(LegKind::Lane, stroke.points)));
        match tool.is_bar {
            true => tool.bar_swaths(&points).iter().any(|swath| swath.holds(point)),
            false => {
                tool.track(&points).iter().any(|&step| distance_to(step, point) <= tool.reach())
            }
        }
    })
}

fn moves(plan: &Plan) -> Vec<Segment> {
    let of_leg = |leg: &Leg| {
        let gear = if leg.reverse { Gear::Reverse } else { Gear::Forward };
        let points = line(leg);
        let steps = segments(&points).filter(|step: &Line| step.delta().norm() > 0.002);
        steps.map(|step| Segment::along(step, gear)).collect::<Vec<_>>()
    };
    body(plan).routes[0].legs.iter().flat_map(of_leg).collect()
}

#[test]
fn the_bound_counts_a_room_beyond_a_door_too_narrow_to_turn_in() {
    let bound = |door: f64| {
        let walls = [rectangle(4.0, -1.0, 4.1, 1.6), rectangle(4.0, 1.6 + door, 4.1, 5.0)];
        summary(&scrubber().run(&floor(8.0, 4.0, &walls), &quick()).unwrap()).lower_bound
    };
    let (open, shut) = (bound(0.8), bound(0.3));
    assert!(shut > 0.0 && open > 1.8 * shut, "{open} against {shut}");
}

#[test]
fn a_long_body_hugs_walls_and_passes_a_door_too_narrow_to_turn_in() {
    let site = floor(8.0, 4.0, &[rectangle(4.0, -1.0, 4.1, 1.6), rectangle(4.0, 2.4, 4.1, 5.0)]);
    let plan = scrubber().run(&site, &quick()).unwrap();
    assert!(sweeps(&plan, 6.0, 2.0) && sweeps(&plan, 4.05, 2.0));
    // With room to spin all the way round, it would leave 0.4 m along each wall.
    for x in [1.5, 2.0, 2.5, 5.5, 6.0, 6.5] {
        assert!(sweeps(&plan, x, 0.2) && sweeps(&plan, x, 3.8), "{x}");
    }
    let outline = Outline::new(&oblong(0.6, 0.3, 0.3));
    assert!(least_gap(&outline, &every_pose(moves(&plan), 0.02), &site.free) > 0.0);
}

#[test]
fn a_door_in_a_corner_is_passed_on_a_bend() {
    let site = floor(8.0, 4.0, &[rectangle(4.0, 0.85, 4.1, 5.0), rectangle(5.9, -1.0, 6.0, 0.7)]);
    assert!(sweeps(&scrubber().run(&site, &quick()).unwrap(), 6.0, 2.5));
}

#[test]
fn a_dead_end_is_swept_only_by_a_machine_that_can_back_out() {
    let site = floor(7.0, 4.0, &[rectangle(4.0, -1.0, 8.0, 1.6), rectangle(4.0, 2.4, 8.0, 5.0)]);
    let forwards = scrubber().run(&site, &quick()).unwrap();
    assert!(!sweeps(&forwards, 6.5, 2.0));
    assert!(warns(&forwards, "would gain"));
    let plan = scrubber().reverse(true).run(&site, &quick()).unwrap();
    assert!(sweeps(&plan, 6.5, 2.0) && body(&plan).routes[0].legs.iter().any(Leg::is_reverse));
}

#[test]
fn a_blade_at_one_side_laps_with_that_side_to_the_edge() {
    let site = floor(6.0, 4.0, &[]);
    for aside in [-0.07, 0.07] {
        let plan = mower(aside).run(&site, &quick()).unwrap();
        assert!([(3.0, 0.06), (3.0, 3.94), (0.06, 2.0)].iter().all(|&(x, y)| sweeps(&plan, x, y)));
        let inner =
            (0..400).map(|step| (1.0 + 0.01 * f64::from(step), 0.4 + 0.008 * f64::from(step)));
        assert!(inner.into_iter().all(|(x, y)| sweeps(&plan, x, y)));
    }
    let other_side = mower(-0.07).edge_side(Side::Left).run(&site, &quick()).unwrap();
    assert!(!sweeps(&other_side, 3.0, 0.1));
}

#[test]
fn a_rear_implement_is_down_from_headland_to_headland() {
    let tractor = SiteCover::exact(3.0).footprint(&oblong(3.0, 2.5, 1.5)).turn_radius(5.0);
    let tractor = tractor.tool_offset(-2.0, 0.0).tool_shape(ToolShape::Bar);
    let site = floor(90.0, 50.0, &[]);
    let plan = tractor.pattern(Pattern::Stripes).angles(&[0.0]).run(&site, &quick()).unwrap();
    let lanes = body(&plan).routes[0].legs.iter().filter(|leg| leg.kind == LegKind::Lane).map(line);
    let ends = lanes.map(|lane| [lane[0], lane[lane.len() - 1]]);
    let long: Vec<_> =
        ends.filter(|[a, b]| (a.x - b.x).abs() > 40.0 && (a.y - 25.0).abs() < 8.0).collect();
    assert!(long.len() > 3);
    // The implement's lanes lie in the middle of the field, and the axle's 2 m ahead of them. Each
    // ends where its own headland does, which is not straight.
    let ahead = |[a, b]: &[Coord; 2]| (a.x.midpoint(b.x) - 45.0) * (b.x - a.x).signum();
    let mean = long.iter().map(ahead).sum::<f64>() / long.len() as f64;
    assert!((mean - 2.0).abs() < 0.5 && long.iter().all(|lane| ahead(lane) > 1.0), "{long:?}");
}

#[test]
fn the_check_follows_the_outline_through_steps_and_turns() {
    let site = floor(5.0, 4.0, &[rectangle(3.0, 2.9, 3.1, 3.0)]);
    let plan = scrubber().run(&site, &quick()).unwrap();
    let with_detour = |points: &[(f64, f64)]| {
        let mut edited = body(&plan).clone();
        let points = [(1.5, 2.0)].iter().chain(points).chain(&[(1.5, 2.0)]);
        edited.routes[0]
            .legs
            .insert(0, Leg::new(LegKind::Transit, points.map(|&(x, y)| at(x, y)).collect()));
        let edited =
            Plan::from_json(&Plan { body: Body::Site(edited), ..plan.clone() }.to_json()).unwrap();
        crate::check(&Map::from(site.clone()), &edited).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(with_detour(&[(1.5, 0.69), (2.5, 0.69)]), Ok(()));
    assert!(with_detour(&[(1.5, 0.63), (2.5, 0.63)]).unwrap_err().contains("swings the body"));
    assert!(with_detour(&[(1.5, 0.5), (2.5, 1.0)]).unwrap_err().contains("outline too near"));
}

#[test]
fn a_stopped_plan_is_resumed_with_the_ground_that_its_bar_swept() {
    let (site, job) = (floor(7.0, 5.0, &[]), scrubber().battery(120.0));
    let first = job.clone().trips(1).run(&site, &quick()).unwrap();
    let (rest, whole) = (SiteCover::resuming(&first), job.run(&site, &quick()).unwrap());
    let rest = rest.run(&site, &quick()).unwrap();
    assert!(summary(&rest).time_s < summary(&whole).time_s - 40.0);
    let nothing = SiteCover::resuming(&rest).run(&site, &quick()).unwrap();
    assert!(summary(&nothing).time_s < 0.1 * summary(&whole).time_s);
}

#[test]
fn a_body_with_no_room_to_turn_is_told_the_width_that_it_needs() {
    let error = SiteCover::exact(0.6)
        .footprint(&oblong(0.8, 0.3, 0.6))
        .run(&floor(9.0, 1.9, &[]), &quick())
        .unwrap_err();
    assert!(
        error.kind() == ErrorKind::Undecided && error.to_string().contains("2.05 m wide"),
        "{error}"
    );
}

#[test]
fn random_shaped_jobs_get_a_checked_plan_or_a_refusal_that_names_its_setting() {
    const JOBS: u64 = 16;
    let mut planned = 0;
    for seed in 0..JOBS {
        let rng = &mut Rng::seed_from_u64(seed);
        let site = if seed % 2 == 0 { polygons(rng) } else { pixels(rng) };
        let mut pick = |values: &[f64]| *values.choose(rng).unwrap();
        let mut cover = SiteCover::exact(pick(&[0.3, 0.5]))
            .footprint(&oblong(pick(&[0.2, 0.4]), pick(&[0.1, 0.25]), pick(&[0.12, 0.2])))
            .tool_offset(pick(&[0.0, 0.2, -0.2]), pick(&[0.0, 0.0, 0.08]))
            .turn_radius(pick(&[0.0, 0.0, 0.0, 0.3]))
            .tool_shape(*[ToolShape::Round, ToolShape::Bar].choose(rng).unwrap())
            .pattern(*[Pattern::Fastest, Pattern::Stripes, Pattern::Rings].choose(rng).unwrap())
            .reverse(rng.random());
        cover = match rng.random_range(0..4) {
            0 => cover.zone(&rectangle(1.0, 1.0, 5.0, 4.0)),
            1 => cover.battery(150.0),
            _ => cover,
        };
        match cover.run(&site, &quick()) {
            Ok(_) => planned += 1,
            Err(error) => assert!(
                error.kind() != ErrorKind::Bug && error.setting().is_some(),
                "{seed}: {error}"
            ),
        }
    }
    assert!(5 * planned >= 4 * JOBS, "only {planned} of {JOBS} jobs were planned");
}

#[test]
fn curved_lanes_of_an_offset_blade_are_whole_and_need_no_patches() {
    let site = floor(12.0, 8.0, &[]);
    let mower = || SiteCover::new(0.24).tool_offset(0.18, -0.06).pattern(crate::Pattern::Stripes);
    let arc = (-20..=20).map(|step| (f64::from(step) * 0.03).sin_cos());
    let arc: Vec<_> = arc.map(|(x, y)| at(6.0 + 12.0 * x, 12.0 * y - 7.0)).collect();
    let [straight, curved] = [mower(), mower().along_curve(&arc)]
        .map(|job| summary(&job.run(&site, &quick()).unwrap()).clone());
    assert!(curved.length_m < 1.03 * straight.length_m, "{curved:?} against {straight:?}");
    assert!(curved.missed_m2 < 0.005 * curved.swept_m2, "{curved:?}");
}
