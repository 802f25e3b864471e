//! A cheap visit on any map, by choosing cells and ordering them in turn.
//!
//! The first walks are grown from the start, or pruned from a good tour of the nearest cells.
//! Each round then adds cells to the best, lets the one-robot optimiser reorder them, and prunes
//! the most wasteful. The time is about that of one tour of as many cells.

use rand::RngExt;

use super::bound::layers;
use super::problem::Problem;
use super::prune::prune;
use super::tuning::Tuning;
use super::walk::Walk;
use crate::cover::cells::paths::depths;
use crate::cover::cells::tuning::{job_units, tour_units};
use crate::cover::cells::window::Window;
use crate::{Cell, Ground, Heading, Search};

/// The share of the run that the first walks take.
const OPENING: f64 = 0.3;
/// The walk keeps to the nearest cells: a fixed number, and more for each cell that it has to
/// visit.
const NEAR_CELLS: usize = 1024;
const NEAR_CELLS_A_CELL: usize = 16;

/// A walk of the problem's count. The search ends early at the cost `bound`.
pub(super) fn walk(
    problem: &Problem<'_>,
    depths: &[u32],
    bound: u64,
    search: &Search<'_>,
) -> Vec<Heading> {
    let layers = layers(problem, depths);
    let radius = |cells: usize| {
        let within = layers.iter().scan(0, |sum, layer| Some(*sum + layer).inspect(|s| *sum = *s));
        within.take_while(|&within| within < cells as u64).count().min(layers.len() - 1) as u32
    };
    let (whole, widest) = (problem.grid, radius(NEAR_CELLS + NEAR_CELLS_A_CELL * problem.count));
    let is_near = |cell: &Cell| depths[whole.index(*cell)] <= widest + 2;
    let window = Window::around(whole, (0..whole.len()).map(|i| whole.cell(i)).filter(is_near));
    let within = |radius: u32| {
        window.crop(|cell| match whole.ground(cell) {
            _ if !is_near(&cell) => Ground::Forbidden,
            Ground::Work if depths[whole.index(cell)] > radius => Ground::Transit,
            ground => ground,
        })
    };
    let grid = within(u32::MAX);
    let problem = Problem { grid: &grid, start: window.inside(problem.start), ..*problem };
    let units = job_units(problem.count);
    let Tuning { first_tours, rounds, .. } = Tuning::of(search.effort, problem.count);

    let mut best = Best(Walk::new(problem, &[]).fitted());
    best.offer(far_out(problem));
    let mut radii = vec![radius(3 * problem.count / 2), radius(4 * problem.count)];
    radii.dedup();
    radii.truncate(first_tours);
    for (number, &radius) in radii.iter().enumerate().filter(|_| problem.count > 1) {
        let (grid, part) = (within(radius), OPENING / radii.len() as f64);
        let stage = search.stage(part * number as f64, part * (number + 1) as f64);
        if best.0.rank().0 > bound && !stage.is_over() {
            let work = grid.ground.iter().filter(|&&ground| ground == Ground::Work).count();
            let moves =
                problem.tour(&grid).prepare().solve(&stage, part * units / tour_units(work));
            best.offer_pruned(&Walk::new(problem, &moves), problem.start);
        }
    }
    let share = (1.0 - OPENING) * units / tour_units(problem.count) / (2 * rounds + 1) as f64;
    let (search, mut rng) = (search.stage(OPENING, 1.0), search.rng());
    best.offer(reordered(&best.0, share, &search.part(0)));
    for round in 1..=rounds {
        let due = search.advance((round - 1) as f64 / rounds as f64);
        if best.0.rank().0 <= bound || due >= 1.0 {
            break;
        }
        let mut larger = best.0.clone();
        let extra = 2 + rng.random_range(0..=problem.count / 4);
        let place = rng.random_range(0..larger.cells.len());
        let centre = larger.cells[rng.random_range(0..larger.cells.len())];
        larger.grow(problem.count + extra / 2, place);
        let stretch = rng.random_range(1..=larger.cells.len() - place);
        larger.sprout(problem.count + extra, place..place + stretch);
        let part = search.part(round as u64);
        let mut trial = Best(Walk::new(problem, &[]).fitted());
        trial.offer_pruned(&reordered(&larger, share, &part), centre);
        best.offer(reordered(&trial.0, share, &part).fitted());
    }
    best.0.moves()
}

/// The best walk of the right count so far. A later one wins a tie, which lets the search drift.
struct Best<'a>(Walk<'a>);

impl<'a> Best<'a> {
    fn offer(&mut self, walk: Walk<'a>) {
        if walk.count == walk.problem.count && walk.rank() <= self.0.rank() {
            self.0 = walk;
        }
    }

    fn offer_pruned(&mut self, walk: &Walk<'a>, centre: Cell) {
        prune(walk, centre).into_iter().for_each(|pruned| self.offer(pruned.fitted()));
    }
}

/// A walk that begins as the way to the farthest cell, which suits mazes.
fn far_out(problem: Problem<'_>) -> Walk<'_> {
    let grid = problem.grid;
    let depths = depths(grid, [problem.start]);
    let most = if problem.returning { 1 } else { problem.count as u32 - 1 };
    let farthest = (0..grid.len()).filter(|&i| depths[i] <= most).max_by_key(|&i| depths[i]);
    let nearer = |&cell: &Cell| {
        let is_nearer = |&next: &Cell| {
            grid.is_free(next) && depths[grid.index(next)] < depths[grid.index(cell)]
        };
        Heading::ALL.map(|heading| cell.step(heading)).into_iter().find(is_nearer)
    };
    let mut cells: Vec<Cell> =
        std::iter::successors(farthest.map(|i| grid.cell(i)), nearer).collect();
    cells.reverse();
    if problem.returning && cells.len() > 1 {
        cells.push(problem.start);
    }
    Walk::through(problem, cells).fitted()
}

/// The same work cells in a better order. The others are walls, so the count stays.
fn reordered<'a>(walk: &Walk<'a>, share: f64, search: &Search<'_>) -> Walk<'a> {
    let problem = walk.problem;
    let window = Window::around(problem.grid, walk.cells.iter().copied());
    let grid = window.crop(|cell| match problem.grid.ground(cell) {
        Ground::Work if !walk.enters(cell) => Ground::Forbidden,
        ground => ground,
    });
    let cropped = Problem { start: window.inside(problem.start), ..problem };
    Walk::new(problem, &cropped.tour(&grid).prepare().improve(&walk.moves(), search, share))
}
