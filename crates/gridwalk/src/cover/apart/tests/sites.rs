//! Timing on sites, for every kind of machine.

use geo::{Distance, Euclidean, MapCoords};
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::{Replay, quick};
use crate::geometry::{Vector, shorter_turn};
use crate::machine::Pose;
use crate::plan::rules::SLACK;
use crate::plan::{Body, SitePlan, Timeline};
use crate::search::Rng;
use crate::site::Frame;
use crate::{Area, End, ErrorKind, Plan, Position, Robot, Site, SiteCover, ToolShape, check};

const CORNERS: [[f64; 2]; 4] = [[0.4, 0.2], [0.4, -0.2], [-0.15, -0.2], [-0.15, 0.2]];

fn at(x: f64, y: f64) -> Position {
    Position::new(x, y).unwrap()
}

fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Area {
    Area::rectangle(at(left, bottom), at(right, top))
}

fn floor(parts: &[Area]) -> Site {
    Site::from_areas(parts, &[], &[]).unwrap()
}

/// The poses between which a robot moves evenly, each with its time.
fn poses(plan: &SitePlan, robot: usize) -> Vec<(f64, Pose)> {
    let trips = plan.routes.iter().zip(Timeline::all(plan, Frame::Metres));
    let mut poses = Vec::<(f64, Pose)>::new();
    for (_, trip) in trips.filter(|(route, _)| route.robot == robot) {
        for (step, from, to) in trip.steps() {
            let before = poses.last().map_or(step.from, |last| last.1);
            let heading = before.heading + shorter_turn(before.heading, step.from.heading);
            poses.extend([
                (trip.begins + from.time + to.wait, before),
                (trip.begins + to.time - step.length / plan.job.speed, Pose { heading, ..before }),
                (trip.begins + to.time, Pose { at: to.at, heading }),
            ]);
        }
    }
    let start = Pose { at: Frame::Metres.to_metres(plan.job.robots[robot].start), heading: 0.0 };
    if poses.is_empty() { vec![(0.0, start)] } else { poses }
}

fn pose_at(poses: &[(f64, Pose)], time: f64) -> Pose {
    let next = poses.partition_point(|it| it.0 <= time);
    let (since, from) = poses[next.saturating_sub(1)];
    let Some(&(until, to)) = poses.get(next).filter(|_| next > 0) else { return from };
    let share = (time - since) / (until - since);
    let heading = from.heading + (to.heading - from.heading) * share;
    Pose { at: from.at + (to.at - from.at) * share, heading }
}

/// Bodies touch where the gap beyond their clearance is less than `apart` metres.
fn replay<T>(plan: &Plan, apart: f64, with: impl FnOnce(Replay<'_, Position>) -> T) -> T {
    let Body::Site(plan) = &plan.body else { panic!("not on a site") };
    let (job, outline, robots) = (&plan.job, plan.job.outline(), plan.job.robots.len());
    let poses: Vec<_> = (0..robots).map(|robot| poses(plan, robot)).collect();
    let swing = job.machine().footprint.swing();
    let touch = |both: [(usize, f64); 2]| {
        let both = both.map(|(robot, time)| pose_at(&poses[robot], time));
        (both[0].at - both[1].at).norm() < 2.0 * swing + apart
            && outline.as_ref().is_none_or(|outline| {
                let [a, b] = both.map(|pose| outline.polygon().map_coords(|it| pose.place(it)));
                Euclidean.distance(&a, &b) < 2.0 * job.clearance + apart
            })
    };
    let makespan = poses.iter().flatten().map(|it| it.0).fold(0.0, f64::max);
    with(Replay { robots, makespan, tick: 0.05, passings: &plan.passings, touch: &touch })
}

fn assert_safe(plan: &Plan) -> bool {
    let rng = &mut Rng::seed_from_u64(0);
    replay(plan, -2.0 * SLACK, |replay| replay.assert_safe(rng, &plan.to_json()))
}

fn machines() -> [SiteCover; 4] {
    let round = SiteCover::exact(0.5).clearance(0.02).apart(true);
    let shaped = round.clone().footprint(&CORNERS).tool_offset(0.2, 0.0).tool_shape(ToolShape::Bar);
    let steered = |job: &SiteCover| job.clone().turn_radius(0.5);
    [steered(&round), steered(&shaped).reverse(true), round, shaped]
}

#[test]
fn fleets_of_every_kind_of_machine_never_touch_however_late_they_run() {
    let (site, mut need_order) = (floor(&[rectangle(0.0, 0.0, 7.0, 5.0)]), 0);
    for (number, machine) in machines().into_iter().enumerate() {
        let robots = [1.3, 2.5, 3.7].map(|y| Robot::at(at(1.5, y)));
        let job = robots.into_iter().fold(machine, SiteCover::robot);
        let job = if number % 2 == 0 { job.battery(70.0) } else { job };
        need_order += u32::from(assert_safe(&job.run(&site, &quick()).unwrap()));
    }
    assert!(need_order >= 3, "{need_order}");
}

/// Two robots that change ends, with a patch of work under one.
fn swapping(machine: SiteCover, [one, other]: [Position; 2]) -> SiteCover {
    let robot = |from, to| Robot::at(from).end(End::At(to));
    let work = rectangle(one.x() - 0.2, one.y() - 0.2, one.x() + 1.0, one.y() + 0.2);
    machine.zone(&work).robot(robot(one, other)).robot(robot(other, one))
}

#[test]
fn machines_that_meet_head_on_find_a_way_past_each_other() {
    let site = floor(&[rectangle(0.0, 0.0, 14.0, 5.0)]);
    for machine in machines() {
        let plan = swapping(machine, [at(2.5, 2.5), at(11.5, 2.5)]).run(&site, &quick()).unwrap();
        assert_safe(&plan);
        assert!(matches!(&plan.body, Body::Site(plan) if !plan.passings.is_empty()));
    }
}

#[test]
fn one_robot_waits_outside_a_corridor_and_with_no_room_there_the_message_says_where() {
    let job = swapping(SiteCover::exact(0.5).apart(true), [at(1.0, 1.5), at(9.0, 1.5)]);
    let corridor = rectangle(0.0, 1.1, 10.0, 1.9);
    let rooms = [corridor.clone(), rectangle(0.0, 0.0, 3.0, 3.0), rectangle(7.0, 0.0, 10.0, 3.0)];
    let plan = job.run(&floor(&rooms), &quick()).unwrap();
    assert!(plan.site_routes().iter().flat_map(|route| route.legs()).any(|leg| leg.wait_s() > 0.0));
    assert!(assert_safe(&plan));
    let error = job.run(&floor(&[corridor]), &quick()).unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::Undecided);
    assert!(["robot 0", "robot 1", ": at "].iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn shaped_machines_whose_first_steps_lead_into_each_other_leave_another_way() {
    let machine = SiteCover::exact(0.5).footprint(&CORNERS).apart(true);
    let job = swapping(machine, [at(2.0, 2.0), at(2.7, 2.0)]);
    assert_safe(&job.run(&floor(&[rectangle(0.0, 0.0, 5.0, 4.0)]), &quick()).unwrap());
}

#[test]
fn outlines_that_overlap_at_different_starts_are_refused() {
    let robots = [at(1.0, 1.0), at(1.5, 1.0)].map(|start| Robot::at(start).heading(0.0));
    let job = robots.into_iter().fold(SiteCover::new(0.5).footprint(&CORNERS), SiteCover::robot);
    let error = job.run(&floor(&[rectangle(0.0, 0.0, 4.0, 3.0)]), &quick()).unwrap_err();
    assert_eq!((error.kind(), error.setting()), (ErrorKind::BadInput, Some("start")));
}

#[test]
fn the_check_finds_a_collision_just_where_a_replay_does() {
    let (mut rng, mut verdicts) = (Rng::seed_from_u64(3), [0; 2]);
    let map = floor(&[rectangle(-3.0, -3.0, 3.0, 3.0)]).into();
    for round in 0..60 {
        let mut route = |robot: usize| {
            let points = [(); 3].map(|()| [(); 2].map(|()| rng.random_range(-1.5..1.5)));
            let legs = [&points[..2], &points[1..]].map(|points| {
                json!({"kind": "transit", "points": points, "wait_s": rng.random_range(0..4)})
            });
            let placed = json!({"start": points[0], "dock": points[0], "end": "anywhere"});
            (placed, json!({"robot": robot, "legs": legs}))
        };
        let (robots, routes): (Vec<_>, Vec<_>) = [0, 1].map(&mut route).into_iter().unzip();
        let job = json!({"kind": "cover", "units": "metres", "apart": true, "robots": robots,
            "tool_width": 0.5, "robot_radius": 0.25, "clearance": 0.02, "overlap": 0.1,
            "edge_laps": 1, "speed": 0.5, "turn_time": 2, "battery": 100, "trips": 1,
            "footprint": (round % 2 == 0).then_some(CORNERS)});
        let text = json!({"format": 1, "job": job, "routes": routes}).to_string();
        let plan = Plan::from_json(&text).unwrap();
        let verdict = check(&map, &plan);
        verdicts[usize::from(verdict.is_err())] += 1;
        match verdict {
            Ok(plan) => drop(assert_safe(&plan)),
            Err(error) => {
                assert!(error.to_string().starts_with("robot 0 and robot 1 touch at"), "{error}");
                // In a tick, the bodies close in by no more than this.
                assert!(replay(&plan, 0.03, |it| it.touches_on_time()), "{round}: {text}");
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 10), "{verdicts:?}");
}
