//! The search and the bounds against exhaustive search, on seeded random maps.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rand::{RngExt, SeedableRng};

use super::problem::Problem;
use super::{Tour, anneal, bound, first_walks};
use crate::search::Rng;
use crate::{Cell, Effort, Grid, Ground, Heading, Search};

fn random_tour<'a>(rng: &mut Rng, grid: &'a Grid) -> Tour<'a> {
    let (start, other) = (grid.random_free_cell(rng), grid.random_free_cell(rng));
    let end = [Some(start), Some(other), None][rng.random_range(0..3)];
    Tour { grid, start, end, turn_cost: [0, 0, 100, 500, 2000, 1_000_000][rng.random_range(0..6)] }
}

fn random_grid(rng: &mut Rng, side: u32) -> Grid {
    let (walls, transit) =
        ([0.0, 0.1, 0.3][rng.random_range(0..3)], [0.0, 0.0, 0.3, 0.9][rng.random_range(0..4)]);
    Grid::random(rng, side, walls, transit)
}

fn describe(tour: &Tour<'_>) -> String {
    format!(
        "from {} to {:?}, turn cost {}, on\n{}",
        tour.start, tour.end, tour.turn_cost, tour.grid
    )
}

fn work(grid: &Grid) -> Vec<Cell> {
    (0..grid.len())
        .map(|index| grid.cell(index))
        .filter(|&cell| grid.ground(cell) == Ground::Work)
        .collect()
}

/// The cost of a walk that must be valid.
fn replay(tour: &Tour<'_>, walk: &[Heading]) -> u64 {
    let (mut here, mut seen) = (tour.start, HashSet::from([tour.start]));
    for &heading in walk {
        here = here.step(heading);
        assert!(tour.grid.is_free(here), "a wall {}", describe(tour));
        seen.insert(here);
    }
    assert!(tour.end.is_none_or(|end| end == here), "a wrong end {}", describe(tour));
    assert!(
        work(tour.grid).iter().all(|cell| seen.contains(cell)),
        "a missed cell {}",
        describe(tour)
    );
    let turns: u32 = walk.windows(2).map(|pair| pair[0].turns_to(pair[1])).sum();
    1000 * walk.len() as u64 + tour.turn_cost * u64::from(turns)
}

/// Dijkstra's search over (cell, heading, work seen).
fn optimum(tour: &Tour<'_>) -> u64 {
    let work = work(tour.grid);
    let bit =
        |cell: Cell| work.iter().position(|&other| other == cell).map_or(0_u32, |bit| 1 << bit);
    let mut queue: BinaryHeap<_> =
        (0..4).map(|last| Reverse((0, tour.start, last, bit(tour.start)))).collect();
    let mut settled = HashSet::new();
    loop {
        let Reverse((cost, here, last, seen)) = queue.pop().unwrap();
        if seen.count_ones() as usize == work.len() && tour.end.is_none_or(|end| end == here) {
            return cost;
        }
        if settled.insert((here, last, seen)) {
            for heading in
                Heading::ALL.into_iter().filter(|&heading| tour.grid.is_free(here.step(heading)))
            {
                let cost =
                    cost + 1000 + tour.turn_cost * u64::from(Heading::ALL[last].turns_to(heading));
                queue.push(Reverse((
                    cost,
                    here.step(heading),
                    heading as usize,
                    seen | bit(here.step(heading)),
                )));
            }
        }
    }
}

#[test]
fn maps_up_to_four_by_four_are_solved_and_proved_exactly() {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..300 {
        let grid = random_grid(&mut rng, 4);
        let (tour, search) = (random_tour(&mut rng, &grid), Search::new());
        let (prepared, optimum) = (tour.prepare(), optimum(&tour));
        let found = (replay(&tour, &prepared.solve(&search, 1.0)), prepared.lower_bound(&search));
        assert_eq!(found, (optimum, optimum), "{}", describe(&tour));
    }
}

/// Calls `judge` with tours that have a move to make and that exhaustive search can solve.
fn for_small_tours(count: usize, mut judge: impl FnMut(&Tour<'_>, u64)) {
    let mut rng = Rng::seed_from_u64(2);
    let mut judged = 0;
    while judged < count {
        let grid = random_grid(&mut rng, 8);
        let tour = random_tour(&mut rng, &grid);
        if let Some(optimum @ 1..) = (work(&grid).len() <= 13).then(|| optimum(&tour)) {
            judge(&tour, optimum);
            judged += 1;
        }
    }
}

#[test]
fn no_bound_exceeds_the_optimum_and_most_meet_it() {
    let mut tight = 0;
    for_small_tours(1500, |tour, optimum| {
        let bounds = [Effort::Fast, Effort::Normal]
            .map(|effort| bound::lower_bound(&Problem::new(tour), &Search::new().effort(effort)));
        assert!(
            bounds[0] <= bounds[1] && bounds[1] <= optimum,
            "{bounds:?} over {optimum} {}",
            describe(tour)
        );
        tight += usize::from(bounds[1] == optimum);
    });
    assert!(tight > 750, "only {tight} bounds are tight");
}

/// Across transit ground the annealing has the ordering of pieces to help it, so less is asked there.
#[test]
fn annealing_alone_nearly_always_finds_the_optimum() {
    let mut tallies = [[0, 0]; 2];
    for_small_tours(200, |tour, optimum| {
        let (problem, search) = (Problem::new(tour), Search::new());
        let walk = anneal(&problem, first_walks(&problem, &search), &search, 0.3);
        let [found, tried] = &mut tallies[usize::from(tour.grid.ground.contains(&Ground::Transit))];
        *found += u32::from(replay(tour, &walk) == optimum);
        *tried += 1;
    });
    for ([found, tried], percent) in tallies.into_iter().zip([95, 75]) {
        assert!(tried >= 50 && 100 * found >= percent * tried, "{found} of {tried} are optimal");
    }
}

#[test]
fn larger_walks_are_valid_and_never_get_worse() {
    let mut rng = Rng::seed_from_u64(3);
    for case in 0..150 {
        let grid = random_grid(&mut rng, if case % 15 == 0 { 220 } else { 30 });
        let (tour, search) = (random_tour(&mut rng, &grid), Search::new().seed(case));
        let first = tour
            .prepare()
            .solve(&search.effort([Effort::Fast, Effort::Normal][case as usize % 2]), 0.01);
        let costs = [
            tour.prepare().lower_bound(&search),
            replay(&tour, &tour.prepare().improve(&first, &search, 0.01)),
            replay(&tour, &first),
        ];
        assert!(costs.is_sorted(), "{costs:?} {}", describe(&tour));
    }
}

#[test]
fn maps_of_blocks_have_no_cell_entered_twice_at_any_alignment() {
    let mut rng = Rng::seed_from_u64(4);
    for case in 0..100 {
        let blocks = Grid::random(&mut rng, 12, 0.25, 0.0).scaled(2).unwrap();
        let shifted = |cell: Cell| {
            blocks.ground(Cell::new(
                cell.row().wrapping_sub(case % 2),
                cell.col().wrapping_sub(case / 2 % 2),
            ))
        };
        let grid = Grid::from_fn(blocks.rows() + 1, blocks.cols() + 1, shifted).unwrap();
        let start = grid.random_free_cell(&mut rng);
        for (end, effort) in [
            (Some(start), Effort::Fast),
            (Some(start), Effort::Normal),
            (None, Effort::Fast),
            (None, Effort::Normal),
        ] {
            let tour = Tour { grid: &grid, start, end, turn_cost: 0 };
            let moves = work(&grid).len() as u64 - u64::from(end.is_none());
            assert_eq!(
                replay(&tour, &tour.prepare().solve(&Search::new().effort(effort), 0.01)),
                1000 * moves,
                "{}",
                describe(&tour)
            );
        }
    }
}

#[test]
fn a_seed_gives_one_walk_on_any_number_of_threads() {
    let mut rng = Rng::seed_from_u64(5);
    for side in [40, 150] {
        let grid = Grid::from_fn(side, side, |_| {
            if rng.random_bool(0.1) { Ground::Forbidden } else { Ground::Work }
        })
        .unwrap();
        let start = grid.largest_region().unwrap().first;
        let tour = Tour { grid: &grid, start, end: None, turn_cost: 500 };
        let walk = |seed, threads| {
            let search = Search::new().seed(seed).threads(threads);
            search.on_threads(|| Ok(tour.prepare().solve(&search, 0.05))).unwrap()
        };
        assert_eq!(walk(7, 1), walk(7, 3));
        assert_ne!(walk(7, 1), walk(8, 1));
    }
}

#[test]
fn a_search_that_is_stopped_at_once_still_gives_a_valid_walk() {
    let mut rng = Rng::seed_from_u64(6);
    for _ in 0..30 {
        let grid = random_grid(&mut rng, 30);
        let (tour, search) =
            (random_tour(&mut rng, &grid), Search::new().effort(Effort::Best).stop_when(&|| true));
        assert!(
            tour.prepare().lower_bound(&search)
                <= replay(&tour, &tour.prepare().solve(&search, 1.0))
        );
    }
}

/// Every tenth cell is a wall, at random.
fn scattered(side: u32) -> Grid {
    let rng = &mut Rng::seed_from_u64(1);
    let is_lone = |cell: Cell| cell.row() % 2 == 1 && cell.col() % 2 == 1;
    let walls: Vec<_> = (0..side * side).map(|_| rng.random_bool(0.4)).collect();
    let ground =
        |cell: Cell| match is_lone(cell) && walls[(cell.row() * side + cell.col()) as usize] {
            true => Ground::Forbidden,
            false => Ground::Work,
        };
    Grid::from_fn(side, side, ground).unwrap()
}

#[test]
fn a_rough_matching_comes_near_the_bound_at_fast_effort() {
    let (grid, start) = (scattered(121), Cell::new(0, 0));
    let tour = Tour { grid: &grid, start, end: Some(start), turn_cost: 0 };
    let walk = tour.prepare().solve(&Search::new().effort(Effort::Fast), 1.0);
    let (cost, bound) = (replay(&tour, &walk), tour.prepare().lower_bound(&Search::new()));
    assert!(bound <= cost && 100 * cost < 103 * bound, "{cost} over {bound}");
}

#[test]
fn guided_runs_come_nearer_the_bound_than_the_same_steps_without_the_relaxation() {
    let (grid, start, search) = (scattered(121), Cell::new(0, 0), Search::new());
    for end in [Some(start), None] {
        let tour = Tour { grid: &grid, start, end, turn_cost: 2000 };
        let cost = |effort| {
            let prepared = tour.prepare();
            // Fast effort finds no shifts, and the first answer is kept.
            prepared.problem.shifts(&search.effort(effort));
            replay(&tour, &prepared.solve(&search, 0.2))
        };
        let (guided, plain) = (cost(Effort::Normal), cost(Effort::Fast));
        assert!(1005 * guided < 1000 * plain, "{guided} against {plain}");
    }
}

#[test]
fn a_hurried_run_lets_the_walk_fall_apart_and_joins_it_again() {
    let (grid, start) = (scattered(121), Cell::new(0, 0));
    for end in [Some(start), Some(Cell::new(60, 60)), None] {
        let tour = Tour { grid: &grid, start, end, turn_cost: 2000 };
        let cost = |effort, share| {
            replay(&tour, &tour.prepare().solve(&Search::new().effort(effort), share))
        };
        assert!(cost(Effort::Normal, 0.04) < cost(Effort::Fast, 1.0));
    }
}
