//! Fleets and batteries: random jobs, exhaustive search on tiny ones, and refusals.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rand::RngExt;

use super::{at, fast, summary};
use crate::plan::PlacedRobot;
use crate::search::Rng;
use crate::{
    Cell, CellCover, CellSet, Effort, End, Error, ErrorKind, Grid, Ground, Heading, Robot, Search,
};

fn random_robot(rng: &mut Rng, grid: &Grid, battery: Option<u32>) -> PlacedRobot<Cell> {
    let [start, dock, end] = [(); 3].map(|()| grid.random_free_cell(rng));
    PlacedRobot {
        heading: None,
        start,
        dock: if rng.random_bool(0.6) { start } else { dock },
        end: [End::Dock, End::Dock, End::Anywhere, End::At(end)][rng.random_range(0..4)],
        battery_left: battery
            .filter(|_| rng.random_bool(0.3))
            .map(|full| rng.random_range(0..=full).into()),
    }
}

fn job(robots: &[PlacedRobot<Cell>], battery: Option<u32>, turn_cost: u32) -> CellCover {
    let mut job = CellCover::new().apart(false).turn_cost(turn_cost.into());
    for placed in robots {
        let robot = Robot::at(placed.start).dock(placed.dock).end(placed.end);
        job = job.robot(placed.battery_left.map_or(robot, |left| robot.battery_left(left)));
    }
    if let Some(battery) = battery { job.battery(battery.into()) } else { job }
}

/// The size in "a battery of ... would do".
fn advised(error: &Error) -> Option<f64> {
    error.to_string().strip_suffix(" would do")?.rsplit(' ').next()?.parse().ok()
}

/// For each set of cells, the least cost at which one robot enters all of it.
fn cheapest(
    grid: &Grid,
    placed: &PlacedRobot<Cell>,
    battery: Option<u32>,
    turn_cost: u32,
) -> Vec<u32> {
    let bit = |cell: Cell| 1_usize << grid.index(cell);
    let charge = placed.battery_left.map(|left| left as u32).or(battery);
    let mut heap = BinaryHeap::from([Reverse((0, placed.start, None, bit(placed.start), charge))]);
    let (mut settled, mut best) = (HashSet::new(), vec![u32::MAX; 1 << grid.len()]);
    while let Some(Reverse((cost, cell, heading, seen, charge))) = heap.pop() {
        if !settled.insert((cell, heading, seen, charge)) {
            continue;
        }
        if placed.finish().is_none_or(|finish| finish == cell) {
            best[seen] = best[seen].min(cost);
        }
        if cell == placed.dock && battery.is_some() {
            heap.push(Reverse((cost, cell, None, seen, battery)));
        }
        for next in Heading::ALL.into_iter().filter(|&next| grid.is_free(cell.step(next))) {
            let step = 1 + turn_cost * heading.map_or(0, |h: usize| Heading::ALL[h].turns_to(next));
            if charge.is_none_or(|charge| charge >= step) {
                let (cell, charge) = (cell.step(next), charge.map(|charge| charge - step));
                heap.push(Reverse((
                    cost + step,
                    cell,
                    Some(next as usize),
                    seen | bit(cell),
                    charge,
                )));
            }
        }
    }
    for (cell, set) in
        (0..grid.len()).flat_map(|cell| (0..1 << grid.len()).map(move |set| (cell, set)))
    {
        best[set] = best[set].min(best[set | 1 << cell]);
    }
    best
}

/// The least makespan of one or two robots, if there is a plan.
fn optimum(
    grid: &Grid,
    robots: &[PlacedRobot<Cell>],
    battery: Option<u32>,
    turn_cost: u32,
) -> Option<u32> {
    let work: usize =
        (0..grid.len()).filter(|&i| grid.ground[i] == Ground::Work).map(|i| 1 << i).sum();
    let costs: Vec<_> =
        robots.iter().map(|placed| cheapest(grid, placed, battery, turn_cost)).collect();
    let best = match &costs[..] {
        [first, second] => (0..=work).map(|set| first[set & work].max(second[work & !set])).min(),
        _ => Some(costs[0][work]),
    };
    best.filter(|&best| best < u32::MAX)
}

#[test]
fn tiny_jobs_agree_with_exhaustive_search() {
    let mut rng = fast().rng();
    let (mut planned, mut optimal, mut missed) = (0, 0, 0);
    for _ in 0..600 {
        let grid = Grid::random(&mut rng, 3, 0.15, 0.15);
        let turn_cost = rng.random_range(0..3);
        let battery = rng.random_bool(0.7).then(|| rng.random_range(2..10 + 4 * turn_cost));
        let robots: Vec<_> =
            (0..rng.random_range(1..=2)).map(|_| random_robot(&mut rng, &grid, battery)).collect();
        let case = format!("{robots:?}, battery {battery:?}, turn cost {turn_cost}\n{grid}");
        let best = optimum(&grid, &robots, battery, turn_cost).map(f64::from);
        match job(&robots, battery, turn_cost).run(&grid, &Search::new().threads(1)) {
            Ok(plan) => {
                assert!(plan.summary().lower_bound() <= best.expect(&case), "{case}");
                planned += 1;
                optimal += usize::from(Some(plan.summary().objective()) == best);
            }
            Err(error) if error.kind() == ErrorKind::Undecided => {
                missed += usize::from(best.is_some())
            }
            Err(error) if error.kind() == ErrorKind::Impossible => {
                assert_eq!(best, None, "{error}: {case}")
            }
            Err(error) => assert!(!grid.ground.contains(&Ground::Work), "{error}: {case}"),
        }
    }
    assert!(
        optimal * 100 >= planned * 95 && missed * 100 <= planned,
        "{optimal} of {planned}; {missed}"
    );
}

#[test]
fn the_battery_that_would_do_is_the_least_for_round_trips() {
    let mut rng = fast().rng();
    for _ in 0..100 {
        let grid = Grid::random(&mut rng, 10, 0.2, 0.0);
        let robots =
            (0..rng.random_range(1..3)).map(|_| Robot::at(grid.random_free_cell(&mut rng)));
        let job = robots
            .fold(CellCover::new(), CellCover::robot)
            .turn_cost(0.5 * f64::from(rng.random_range(0..8)));
        let run = |battery: f64| job.clone().battery(battery).run(&grid, &fast());
        let Err(error) = run(1.0) else { continue };
        let least = advised(&error).unwrap();
        run(least).unwrap_or_else(|error| panic!("{error}: {job:?}\n{grid}"));
        assert_eq!(
            run(least - 0.001).unwrap_err().kind(),
            ErrorKind::Impossible,
            "{job:?}\n{grid}"
        );
    }
}

#[test]
fn random_jobs_get_a_checked_plan_or_a_refusal_whose_advice_holds() {
    let mut rng = fast().rng();
    let mut planned = 0;
    for case in 0..400 {
        let grid = Grid::random(&mut rng, 16, 0.15, 0.1);
        let battery = rng.random_bool(0.7).then(|| rng.random_range(5..150));
        let robots: Vec<_> =
            (0..rng.random_range(1..5)).map(|_| random_robot(&mut rng, &grid, battery)).collect();
        let mut job = job(&robots, battery, rng.random_range(0..3));
        let [a, b, c] = [(); 3].map(|()| grid.random_free_cell(&mut rng));
        job = match case % 4 {
            0 => job.zone(&CellSet::rectangle(a, b)),
            1 => job.keepout(&CellSet::rectangle(Cell::new(0, c.col()), Cell::new(99, c.col()))),
            _ => job,
        };
        if battery.is_some() && case % 3 == 0 {
            job = job.trips(rng.random_range(1..4));
        }
        let search = fast().effort(if case % 50 == 0 { Effort::Normal } else { Effort::Fast });
        match job.run(&grid, &search) {
            Ok(_) => planned += 1,
            Err(error) => {
                assert_ne!(error.kind(), ErrorKind::Bug, "{error}: {job:?}\n{grid}");
                if let Some(battery) = advised(&error) {
                    let larger = job.clone().battery(battery).run(&grid, &search);
                    larger.unwrap_or_else(|again| panic!("{error}, then {again}: {job:?}\n{grid}"));
                }
            }
        }
    }
    assert!(planned > 200, "{planned}");
}

#[test]
fn a_fleet_halves_an_even_board_and_keeps_to_its_regions() {
    let search = Search::new();
    let pair = CellCover::new().robot(at(0, 0)).robot(at(5, 7));
    let plan = pair.run(&Grid::board(6, 8).unwrap(), &search).unwrap();
    assert_eq!((summary(&plan).makespan, summary(&plan).lower_bound), (Some(24.0), 24.0));

    let rooms = Grid::sketch(&"..#....#..\n".repeat(4));
    let three = CellCover::new().robot(at(0, 3)).robot(at(0, 0)).robot(at(3, 6));
    let plan = three.run(&rooms, &search).unwrap();
    assert_eq!((summary(&plan).makespan, summary(&plan).unreachable), (Some(8.0), 8));
}

#[test]
fn trips_from_one_dock_on_open_ground_waste_next_to_nothing() {
    // Two halls, with a gate between them that is wide enough for each trip's own way.
    let is_wall = |cell: Cell| cell.col() / 2 == 15 && !(12..36).contains(&cell.row());
    let ground = |cell| if is_wall(cell) { Ground::Forbidden } else { Ground::Work };
    let grid = Grid::from_fn(48, 72, ground).unwrap();
    let job = CellCover::new().robot(Robot::at(Cell::new(24, 8))).battery(480.0);
    let plan = job.run(&grid, &Search::new()).unwrap();
    let (cost, bound) = (summary(&plan).cost, summary(&plan).lower_bound);
    assert_eq!(plan.cell_routes().len(), 8);
    assert!(cost < 1.02 * bound, "{cost} over {bound}");
}

#[test]
fn a_few_trips_cover_the_most() {
    let job = CellCover::new().battery(12.0).trips(2);
    let plan = job.run(&Grid::board(9, 9).unwrap(), &Search::new()).unwrap();
    // The six cells nearest the corner take ten of the 24 moves, however the trips pass them.
    assert_eq!((summary(&plan).covered, summary(&plan).missed), (20, 61));
}

#[test]
fn threads_change_nothing_and_a_stop_still_gives_a_plan() {
    let grid = Grid::sketch(&"....#.......\n............\n".repeat(5));
    let job = CellCover::new().robot(at(0, 0)).robot(at(9, 9)).battery(50.0).turn_cost(0.5);
    let on = |threads| job.run(&grid, &Search::new().threads(threads)).unwrap();
    assert_eq!(on(1), on(3));
    assert_eq!(summary(&job.run(&grid, &Search::new().stop_when(&|| true)).unwrap()).missed, 0);
}

#[test]
fn a_bad_place_is_refused_with_the_nearest_good_one() {
    let grid = Grid::sketch("..#.\n.##.");
    let refusal = |robot| {
        let error = CellCover::new().robot(robot).run(&grid, &fast()).unwrap_err();
        (error.kind(), error.to_string())
    };
    let blocked = "the start 1,1 is blocked; the nearest free cell is 0,1";
    assert_eq!(refusal(at(1, 1)), (ErrorKind::BadInput, blocked.into()));
    assert!(refusal(at(7, 9)).1.contains("off the map of 2 rows and 4 columns"));
    let (kind, message) = refusal(at(0, 0).dock(Cell::new(0, 3)));
    assert!(kind == ErrorKind::Impossible && message.ends_with("the start 0,0 can reach is 0,1"));
    let nowhere = CellCover::new().zone(&Cell::new(8, 8).into()).run(&grid, &fast());
    assert_eq!(nowhere.unwrap_err().setting(), Some("zone"));
}

#[test]
fn too_many_trips_are_refused_before_planning() {
    // Each of 64 docks has 160 work cells at the very end of its range, a trip for each.
    let from_dock = |cell: Cell| (cell.row() % 82).abs_diff(40) + (cell.col() % 82).abs_diff(40);
    let ground = |cell| match from_dock(cell) {
        ..40 => Ground::Transit,
        40 => Ground::Work,
        _ => Ground::Forbidden,
    };
    let robots = (0..64).map(|robot| at(robot / 8 * 82 + 40, robot % 8 * 82 + 40));
    let job = robots.fold(CellCover::new(), CellCover::robot).battery(80.0);
    let error = job.run(&Grid::from_fn(656, 656, ground).unwrap(), &fast()).unwrap_err();
    assert!(error.to_string().contains("trips is past the limit of 10000"), "{error}");
}
