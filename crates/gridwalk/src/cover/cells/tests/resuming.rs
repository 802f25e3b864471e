//! Jobs that go on from a plan or a track.

use std::collections::HashSet;

use super::{at, fast, summary};
use crate::plan::{Body, CellJob};
use crate::units::Units;
use crate::{Cell, CellCover, CellSet, End, Grid, Ground, Plan, Track, Visit};

fn cut_short(plan: &Plan, moves: usize) -> Plan {
    let mut plan = plan.clone();
    let Body::Cells(cells) = &mut plan.body else { panic!("the plan is not on cells") };
    cells.routes[0].moves.truncate(moves);
    plan
}

#[test]
fn a_plan_is_resumed_twice_with_its_dock_and_round_a_new_obstacle() {
    let board = Grid::board(6, 6).unwrap();
    let first = cut_short(&CellCover::new().robot(at(2, 2)).run(&board, &fast()).unwrap(), 10);
    let second = CellCover::new().done(&first).run(&board, &fast()).unwrap();
    assert_eq!(second.cell_routes()[0].start(), first.cell_routes()[0].cells().last().unwrap());
    assert_eq!(summary(&second).covered, 25);

    let second = cut_short(&second, 10);
    let done: HashSet<Cell> =
        [&first, &second].iter().flat_map(|p| p.cell_routes()[0].cells()).collect();
    let obstacle = first.cell_routes()[0].cells().nth(5).unwrap();
    let changed =
        Grid::from_fn(6, 6, |c| if c == obstacle { Ground::Forbidden } else { Ground::Work })
            .unwrap();
    let third = CellCover::new().done(&second).run(&changed, &fast()).unwrap();
    assert_eq!(summary(&third).covered as usize, 36 - done.len());
    assert_eq!(third.cell_routes()[0].cells().last(), Some(Cell::new(2, 2)));
    assert!(third.warnings()[0].contains("map has changed"));

    let fourth = CellCover::new().done(&third).run(&changed, &fast()).unwrap();
    assert_eq!(
        (summary(&fourth).moves, &fourth.warnings()[0][..]),
        (0, "all the work is done already")
    );
}

#[test]
fn done_ground_carries_over_to_another_scale() {
    let corridor = Grid::board(1, 4).unwrap();
    let whole = CellCover::new().run(&corridor, &fast()).unwrap();
    let finer =
        CellCover::new().scale(2).done(&cut_short(&whole, 1)).run(&corridor, &fast()).unwrap();
    assert_eq!((summary(&finer).covered, finer.cell_routes()[0].start()), (8, Cell::new(1, 3)));
    // One move covers a quarter of a coarse cell at most, which leaves that cell to do.
    let coarse = CellCover::new().done(&cut_short(&finer, 1)).run(&corridor, &fast()).unwrap();
    assert_eq!(summary(&coarse).covered, 2);
}

#[test]
fn a_track_covers_the_cells_between_its_corners() {
    let corners = vec![[0.0, 0.0], [0.0, 3.0], [2.0, 3.0]];
    let track = Track { units: None, strokes: vec![corners], last: [2.0, 2.0], fixes: Vec::new() };
    let run = |track: &Track, cols| {
        CellCover::new().driven(track).run(&Grid::board(3, cols).unwrap(), &fast())
    };
    let plan = run(&track, 4).unwrap();
    assert_eq!((summary(&plan).covered, plan.cell_routes()[0].start()), (6, Cell::new(2, 2)));
    assert!(run(&track, 3).unwrap_err().to_string().contains("point 0,3 is off the map"));
    let metric = Track { units: Some(Units::Metres), ..track };
    assert_eq!(run(&metric, 4).unwrap_err().setting(), Some("done"));
}

/// A board, and one trip on it of a job that has every setting.
fn one_trip() -> (Grid, Plan) {
    let (board, rectangle) = (Grid::board(4, 5).unwrap(), CellSet::rectangle);
    let job = CellCover::new()
        .scale(2)
        .turn_cost(0.5)
        .keepout(&rectangle(Cell::new(3, 5), Cell::new(3, 6)))
        .zone(&rectangle(Cell::new(0, 0), Cell::new(5, 9)))
        .robot(at(0, 0).end(End::At(Cell::new(1, 1))))
        .robot(at(7, 9).end(End::Anywhere));
    let plan = job.battery(24.0).trips(1).run(&board, &fast()).unwrap();
    (board, plan)
}

fn job_of(plan: &Plan) -> &CellJob {
    let Body::Cells(cells) = &plan.body else { panic!("the plan is not on cells") };
    &cells.job
}

fn named(plan: &Plan) -> Vec<&str> {
    plan.warnings
        .details()
        .iter()
        .filter_map(|warning| warning.settings().first())
        .copied()
        .collect()
}

#[test]
fn done_names_each_setting_that_it_drops() {
    let (board, first) = one_trip();
    let rest = CellCover::new().done(&first).run(&board, &fast()).unwrap();
    assert_eq!(named(&rest), ["scale", "keepout", "zone", "turn-cost", "battery", "end", "open"]);
    // Half a keep-out is a dropped keep-out.
    let half = CellCover::new().scale(2).keepout(&Cell::new(3, 5).into()).done(&first);
    assert_eq!(named(&half.run(&board, &fast()).unwrap())[0], "keepout");
    let visit = Visit::new(2).scale(2).done(&first).run(&board, &fast()).unwrap();
    assert_eq!(named(&visit), ["keepout", "zone", "turn-cost"]);
}

#[test]
fn resume_keeps_every_setting_but_the_trips() {
    let (board, first) = one_trip();
    let rest = CellCover::new().resume(&first).run(&board, &fast()).unwrap();
    assert_eq!(rest.warnings(), [""; 0]);
    assert_eq!((summary(&rest).covered, summary(&rest).missed), (summary(&first).missed, 0));
    let (old, new) = (job_of(&first), job_of(&rest));
    let places = |job: &CellJob| job.robots.iter().map(|r| (r.dock, r.end)).collect::<Vec<_>>();
    assert_eq!(places(new), places(old));
    let (robots, done) = (new.robots.clone(), new.done.clone());
    assert_eq!(*new, CellJob { robots, done, trips: None, ..old.clone() });
}

#[test]
fn later_settings_override_a_resumed_plan_but_never_open_its_keepouts() {
    let (board, first) = one_trip();
    let zone = CellSet::rectangle(Cell::new(3, 0), Cell::new(3, 2));
    let job = CellCover::new().resume(&first).scale(1).battery(99.0).zone(&zone);
    let rest = job.keepout(&Cell::new(2, 1).into()).run(&board, &fast()).unwrap();
    let job = job_of(&rest);
    assert_eq!((job.battery, job.turn_cost, &job.zone), (Some(99.0), 0.5, &Some(zone)));
    assert_eq!(job.robots[0].end, End::At(Cell::new(0, 0)));
    let ground = job.ground(&board).unwrap();
    let forbidden = (0..ground.len()).map(|i| ground.cell(i)).filter(|&cell| !ground.is_free(cell));
    assert_eq!(forbidden.collect::<Vec<_>>(), [Cell::new(1, 2), Cell::new(1, 3), Cell::new(2, 1)]);
}
