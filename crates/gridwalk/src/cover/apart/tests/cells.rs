//! Timing on cells.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};

use super::{Replay, quick};
use crate::cover::apart::cells::{CellCourse, clock};
use crate::cover::apart::holds::{Hold, Holds};
use crate::cover::apart::intervals::Intervals;
use crate::plan::Body;
use crate::search::Rng;
use crate::{Cell, CellCover, End, ErrorKind, Grid, Heading, Plan, Robot, WarningKind, check};

fn fleet(starts: &[(u32, u32)]) -> CellCover {
    let robots = starts.iter().map(|&(row, col)| Robot::at(Cell::new(row, col)));
    robots.fold(CellCover::new().apart(true), CellCover::robot)
}

/// Each cell that a robot holds, between two times, straight from the stored letters.
fn holdings(plan: &Plan, robot: usize, turn_cost: f64) -> Vec<(Cell, f64, f64)> {
    let trips: Vec<_> = plan.cell_routes().iter().filter(|it| it.robot == robot).collect();
    let (mut held, mut now) = (vec![(trips[0].start, -1.0, f64::INFINITY)], 0.0);
    for trip in trips {
        let mut facing: Option<Heading> = None;
        for heading in trip.letters().map(Heading::from_letter) {
            if let Some(heading) = heading {
                now += turn_cost * f64::from(facing.unwrap_or(heading).turns_to(heading));
                let last = held.last_mut().unwrap();
                let next = (last.0.step(heading), now, f64::INFINITY);
                (last.2, facing) = (now + 1.0, Some(heading));
                held.push(next);
            }
            now += 1.0;
        }
    }
    held
}

fn replay<T>(plan: &Plan, with: impl FnOnce(Replay<'_, Cell>) -> T) -> T {
    let Body::Cells(stored) = &plan.body else { panic!("not on cells") };
    let robots = stored.job.robots.len();
    let held: Vec<_> = (0..robots).map(|it| holdings(plan, it, stored.job.turn_cost)).collect();
    let cells = |(robot, time): (usize, f64)| {
        held[robot].iter().filter(move |it| it.1 < time && time < it.2).map(|it| it.0)
    };
    let touch = |[a, b]: [(usize, f64); 2]| cells(a).any(|cell| cells(b).any(|it| it == cell));
    let moving = held.iter().flatten().map(|it| it.1 + 1.0);
    let makespan = moving.fold(0.0, f64::max);
    with(Replay { robots, makespan, tick: 0.25, passings: &stored.passings, touch: &touch })
}

#[test]
fn random_fleets_never_touch_however_late_they_run() {
    let (mut rng, mut planned, mut refused, mut need_order) = (Rng::seed_from_u64(0), 0, 0, 0);
    for round in 0..80 {
        let grid = Grid::random(&mut rng, 7, 0.15, 0.1);
        let starts: BTreeSet<_> = (0..4).map(|_| grid.random_free_cell(&mut rng)).collect();
        let end = if round % 4 == 0 { End::Anywhere } else { End::Dock };
        let job = CellCover::new().apart(true).turn_cost([0.0, 0.5, 2.0][round % 3]);
        let job = starts.iter().fold(job, |job, &start| job.robot(Robot::at(start).end(end)));
        let job = if round % 5 == 0 { job.turn_cost(0.5).battery(24.0).trips(4) } else { job };
        match job.run(&grid, &quick()) {
            Ok(plan) => {
                let case = format!("{grid}{}", plan.to_json());
                need_order += u32::from(replay(&plan, |it| it.assert_safe(&mut rng, &case)));
                assert_eq!(Plan::from_json(&plan.to_json()).unwrap().body, plan.body);
                planned += 1;
            }
            Err(error) if error.kind() == ErrorKind::Undecided => refused += 1,
            Err(error) => assert!(error.to_string().contains("no work cell"), "{error}\n{grid}"),
        }
    }
    assert!(planned > 70 && refused <= 1 && need_order > 5, "{planned} {refused} {need_order}");
}

#[test]
fn the_check_finds_a_collision_just_where_a_replay_does() {
    let (mut rng, mut verdicts) = (Rng::seed_from_u64(1), [0; 2]);
    let grid = Grid::board(3, 4).unwrap();
    for round in 0..300 {
        let mut route = |robot: u32| {
            let start = Cell::new(robot, robot);
            let (mut cell, mut moves) = (start, String::new());
            for _ in 0..4 {
                let heading = Heading::ALL[rng.random_range(0..4)];
                let goes = grid.is_free(cell.step(heading));
                moves.push(if goes { heading.letter() } else { '.' });
                cell = if goes { cell.step(heading) } else { cell };
            }
            let placed = serde_json::json!({"start": start, "dock": start, "end": "anywhere"});
            (placed, serde_json::json!({"robot": robot, "start": start, "moves": moves}))
        };
        let (robots, routes): (Vec<_>, Vec<_>) = [0, 1].map(&mut route).into_iter().unzip();
        let job = serde_json::json!({"kind": "cover", "apart": true, "turn_cost": 0.5,
            "battery": 20, "trips": 1, "robots": robots});
        let text = serde_json::json!({"format": 1, "job": job, "routes": routes}).to_string();
        let plan = Plan::from_json(&text).unwrap();
        let verdict = check(&grid.clone().into(), &plan);
        assert_eq!(verdict.is_err(), replay(&plan, |it| it.touches_on_time()), "{round}: {text}");
        verdicts[usize::from(verdict.is_err())] += 1;
        match verdict {
            Ok(plan) => drop(replay(&plan, |it| it.assert_safe(&mut rng, &text))),
            Err(error) => assert!(error.to_string().starts_with("robot 0 and robot 1 touch at")),
        }
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

#[test]
fn the_search_gets_through_a_corridor_just_when_a_walk_over_every_moment_does() {
    const CELLS: u32 = 5;
    let (mut rng, mut verdicts) = (Rng::seed_from_u64(2), [0; 2]);
    let grid = Grid::board(1, CELLS).unwrap();
    let robot = Robot::at(Cell::new(0, 0)).end(End::At(Cell::new(0, CELLS - 1)));
    let plan = CellCover::new().robot(robot).run(&grid, &quick()).unwrap();
    let Body::Cells(plan) = plan.body else { panic!("not on cells") };
    let course = CellCourse::all(&plan.job, &grid, &plan.routes).remove(0);
    for round in 0..400 {
        let mut taken = |_| (rng.random_range(1..14), rng.random_range(0..CELLS));
        let taken: BTreeSet<(i64, u32)> = (0..14).map(&mut taken).collect();
        let hold = |&(at, col): &(i64, u32)| Hold {
            patch: Cell::new(0, col),
            since: 1000 * at,
            until: 1000 * (at + 1),
        };
        let mut holds = Holds::new(1, 0);
        holds.replace(0, taken.iter().map(hold).collect());
        let places = (0..14).fold(BTreeSet::from([0_u32]), |places, now| {
            let is_free = |col: &u32| *col < CELLS && !taken.contains(&(now, *col));
            let next = places.into_iter().filter(is_free);
            next.flat_map(|col| [col.wrapping_sub(1), col, col + 1]).filter(is_free).collect()
        });
        let way = Intervals::new(&course, &holds, clock(&plan.job)).run(u64::MAX).ok();
        assert_eq!(way.is_some(), !places.is_empty(), "{round}: {taken:?}");
        for Hold { patch, since, until } in way.iter().flat_map(|way| way.holds(&course)) {
            let mut moments = since / 1000..until.min(14_000) / 1000;
            assert!(moments.all(|now| !taken.contains(&(now, patch.col()))), "{round}");
        }
        verdicts[usize::from(way.is_some())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

/// Two robots that change ends.
fn swapping(last: u32) -> CellCover {
    let robot = |from, to| Robot::at(Cell::new(0, from)).end(End::At(Cell::new(0, to)));
    CellCover::new().apart(true).robot(robot(0, last)).robot(robot(last, 0))
}

#[test]
fn robots_pass_in_a_corridor_by_its_one_niche() {
    let plan = swapping(8).run(&Grid::sketch("......... ######~##"), &quick()).unwrap();
    assert!(plan.cell_routes().iter().any(|route| route.cells().any(|it| it == Cell::new(1, 6))));
    assert!(replay(&plan, |it| it.assert_safe(&mut Rng::seed_from_u64(0), "a niche")));
}

#[test]
fn with_no_room_to_pass_the_message_names_the_robots_and_the_place() {
    let error = swapping(4).run(&Grid::board(1, 5).unwrap(), &quick()).unwrap_err();
    let message = error.to_string();
    assert_eq!((error.kind(), error.setting()), (ErrorKind::Undecided, Some("start")));
    assert!(["robot 0", "robot 1", "at 0,"].iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn a_robot_whose_dock_is_the_only_door_lets_the_other_through() {
    let crossing = Robot::at(Cell::new(0, 0)).end(End::At(Cell::new(0, 6)));
    let job = fleet(&[(1, 3)]).robot(crossing);
    let plan = job.run(&Grid::sketch("~~~#~~. ~~~~~~~ ~~~#~~~"), &quick()).unwrap();
    assert!(replay(&plan, |it| it.assert_safe(&mut Rng::seed_from_u64(0), "a door")));
}

#[test]
fn robots_take_turns_at_one_dock_and_queue_where_they_start_or_stay_there() {
    let (grid, dock) = (Grid::board(5, 5).unwrap(), Cell::new(0, 2));
    let sharing = |end| {
        let robots = [0, 4].map(|col| Robot::at(Cell::new(0, col)).dock(dock).end(end));
        robots.into_iter().fold(fleet(&[]).battery(12.0), CellCover::robot).run(&grid, &quick())
    };
    let plan = sharing(End::Anywhere).unwrap();
    assert!(plan.cell_routes().len() > 2);
    replay(&plan, |it| it.assert_safe(&mut Rng::seed_from_u64(0), "one dock"));
    // Each comes home to the dock, so one has to be there first.
    let home = sharing(End::Dock).unwrap();
    let arrives = |robot| {
        home.cell_routes()
            .iter()
            .filter(|it| it.robot() == robot)
            .map(|it| it.elapsed(0))
            .sum::<u64>()
    };
    assert_ne!(arrives(0), arrives(1));
    let one_start = fleet(&[(1, 1), (2, 2), (1, 1)]).run(&grid, &quick()).unwrap();
    let waits = [0, 2].map(|robot| one_start.cell_routes()[robot].wait_after(0));
    assert_ne!(waits[0], waits[1]);
}

#[test]
fn a_fleet_that_goes_on_with_earlier_work_keeps_apart() {
    let grid = Grid::board(4, 6).unwrap();
    let first = fleet(&[(0, 0), (3, 5)]).battery(6.0).trips(1).run(&grid, &quick()).unwrap();
    let resumed = CellCover::new().resume(&first).battery(20.0).run(&grid, &quick()).unwrap();
    assert!(resumed.to_json().contains("\"apart\":true"));
    let loose = CellCover::new().done(&first).run(&grid, &quick()).unwrap();
    assert!(loose.to_json().contains("\"apart\":true"));
}

#[test]
fn the_check_lists_a_lost_order_afresh_and_only_a_timed_plan_may_wait() {
    let grid = Grid::sketch("......... ######~##");
    let plan = swapping(8).run(&grid, &quick()).unwrap();
    let edited = Plan::from_json(&plan.to_json().replace("passings", "notes")).unwrap();
    let fresh = check(&grid.into(), &edited).unwrap();
    assert_eq!(fresh.cell_passings(), plan.cell_passings());
    assert_eq!(fresh.warning_details()[0].kind(), WarningKind::Stale);
    let untimed = r#"{"format":1,"job":{"kind":"cover"},"routes":[{"start":[0,0],"moves":"E.W"}]}"#;
    assert!(Plan::from_json(untimed).unwrap_err().to_string().contains("a route waits"));
}
