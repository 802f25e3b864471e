//! Visits against exhaustive search, and against the known optima of empty boards.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rand::RngExt;

use super::problem::Problem;
use super::{Visit, bound};
use crate::cover::cells::paths::depths;
use crate::{Cell, Effort, ErrorKind, Grid, Ground, Heading, Plan, Search};

fn visit(count: usize, start: Cell, returning: bool) -> Visit {
    let visit = Visit::new(count as u64).start(start);
    if returning { visit.returning() } else { visit }
}

fn moves(plan: &Plan) -> usize {
    plan.cell_routes()[0].moves().len()
}

fn search() -> Search<'static> {
    Search::new().threads(1)
}

/// The least cost, by Dijkstra's search over every cell, heading and set of cells seen.
fn optimum(grid: &Grid, start: Cell, count: usize, returning: bool, turn_cost: u32) -> u32 {
    let bit = |cell: Cell| u32::from(grid.ground(cell) == Ground::Work) << grid.index(cell);
    let first = |heading| Reverse((0, start, heading, 1_u32 << grid.index(start)));
    let (mut heap, mut settled) = ((0..4).map(first).collect::<BinaryHeap<_>>(), HashSet::new());
    loop {
        let Reverse((cost, cell, heading, seen)) = heap.pop().unwrap();
        if seen.count_ones() as usize == count && (cell == start || !returning) {
            return cost;
        }
        if seen.count_ones() as usize <= count && settled.insert((cell, heading, seen)) {
            for next in Heading::ALL.into_iter().filter(|&next| grid.is_free(cell.step(next))) {
                let cost = cost + 1 + turn_cost * Heading::ALL[heading].turns_to(next);
                heap.push(Reverse((
                    cost,
                    cell.step(next),
                    next as usize,
                    seen | bit(cell.step(next)),
                )));
            }
        }
    }
}

/// A map, a start on it, and a count that can be reached.
fn random_case(rng: &mut crate::search::Rng, side: u32) -> (Grid, Cell, usize) {
    let (walls, transit) = ([0.1, 0.3][rng.random_range(0..2)], [0.0, 0.3][rng.random_range(0..2)]);
    let grid = Grid::random(rng, side, walls, transit);
    let start = grid.random_free_cell(rng);
    let is_counted = |&i: &usize| grid.ground[i] == Ground::Work || grid.cell(i) == start;
    let count = rng.random_range(1..=(0..grid.len()).filter(is_counted).count());
    (grid, start, count)
}

#[test]
fn empty_boards_meet_the_bound_from_every_start_and_count() {
    for (rows, cols) in (1..=9).flat_map(|rows| (1..=9).map(move |cols| (rows, cols))) {
        let grid = &Grid::board(rows, cols).unwrap();
        for start in (0..grid.len()).map(|index| grid.cell(index)) {
            let depths = depths(grid, [start]);
            for (count, returning) in (1..=grid.len()).flat_map(|n| [(n, false), (n, true)]) {
                let problem = Problem { grid, start, count, returning, turn_cost: 0 };
                let walk = super::empty_board::walk(problem).unwrap();
                let found = (walk.count, walk.moves().len() as u64);
                let case = format!("{count} of {rows}x{cols} from {start}, {returning}");
                assert_eq!(found, (count, bound::fewest_moves(&problem, &depths).moves), "{case}");
                assert!(walk.cells.iter().all(|&cell| grid.is_free(cell)), "{case}");
                assert!(!returning || walk.cells.last() == Some(&start), "{case}");
            }
        }
    }
}

#[test]
fn the_contest_board_gets_the_contest_answer() {
    let board = Grid::board(30, 30).unwrap();
    for (count, row, col) in [(1, 4, 7), (10, 5, 13), (451, 29, 0), (900, 0, 29)] {
        let plan = visit(count, Cell::new(row, col), false).run(&board, &search()).unwrap();
        let letters: String = plan.cell_routes()[0].moves().iter().map(|h| h.letter()).collect();
        assert_eq!(letters, crate::contest::visit(count as u32, row, col).unwrap());
    }
}

#[test]
fn tiny_maps_are_optimal_and_one_move_less_is_impossible() {
    let mut rng = search().rng();
    for _ in 0..200 {
        let (grid, start, count) = random_case(&mut rng, 4);
        let (returning, turn_cost) = (rng.random(), 2 * rng.random_range(0..2));
        let case = format!("{count} from {start}, {returning}, turn cost {turn_cost}\n{grid}");
        let job = visit(count, start, returning).turn_cost(turn_cost.into());
        let summary = job.run(&grid, &search()).expect(&case);
        let best = f64::from(optimum(&grid, start, count, returning, turn_cost));
        assert_eq!(
            (summary.summary().objective(), summary.summary().lower_bound()),
            (best, best),
            "{case}"
        );

        let fewest = u64::from(optimum(&grid, start, count, returning, 0));
        let limited = |most| job.clone().max_moves(most).run(&grid, &search());
        assert_eq!(moves(&limited(fewest).expect(&case)) as u64, fewest, "{case}");
        if fewest > 0 {
            assert_eq!(limited(fewest - 1).unwrap_err().kind(), ErrorKind::Impossible, "{case}");
        }
    }
}

#[test]
fn the_counting_bounds_hold_on_small_maps() {
    let mut rng = search().rng();
    for _ in 0..500 {
        let (mut grid, start, count) = random_case(&mut rng, 5);
        let index = grid.index(start);
        grid.ground[index] = Ground::Work;
        let problem = Problem {
            grid: &grid,
            start,
            count: count.min(12),
            returning: rng.random(),
            turn_cost: 0,
        };
        let bound = bound::fewest_moves(&problem, &depths(&grid, [start]));
        let best = optimum(&grid, start, problem.count, problem.returning, 0);
        assert!(bound.moves <= best.into(), "{} from {start}\n{grid}", bound.reason);
    }
}

#[test]
fn larger_maps_get_a_checked_walk_of_the_exact_count() {
    let mut rng = search().rng();
    for case in 0..100 {
        let (grid, start, count) = random_case(&mut rng, 20);
        let effort = if case % 25 == 0 { Effort::Normal } else { Effort::Fast };
        let job = visit(count, start, rng.random()).turn_cost(rng.random_range(0..2).into());
        job.run(&grid, &search().effort(effort))
            .unwrap_or_else(|error| panic!("{error}: {job:?}\n{grid}"));
    }
}

#[test]
fn what_cannot_be_done_is_explained() {
    let board = Grid::board(3, 3).unwrap();
    let refusal = |job: Visit, grid: &Grid| {
        let error = job.run(grid, &search()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Impossible);
        error.to_string()
    };
    assert!(refusal(Visit::new(10), &board).contains("only 9 cells can be reached"));
    assert!(refusal(Visit::new(9).start(Cell::new(0, 1)).max_moves(8), &board).contains("colour"));
    let corridor = Grid::sketch(".....");
    assert!(
        refusal(Visit::new(5).start(Cell::new(0, 2)).max_moves(5), &corridor).contains("dead ends")
    );
    assert!(
        refusal(Visit::new(2).max_moves(3), &Grid::sketch(".~~~.\n~~~~~"))
            .contains("less than 4 moves")
    );
}

#[test]
fn a_limit_that_is_neither_met_nor_refuted_is_undecided() {
    let mut rng = search().rng();
    let ground = |_| if rng.random_bool(0.25) { Ground::Forbidden } else { Ground::Work };
    let grid = Grid::from_fn(40, 40, ground).unwrap();
    let (job, fast) = (Visit::new(1000), search().effort(Effort::Fast));
    let bound = job.run(&grid, &fast).unwrap().summary().lower_bound();
    let error = job.max_moves(bound as u64).run(&grid, &fast).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Undecided);
}
