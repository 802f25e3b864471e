//! `Block` against petgraph's maximum flow, and against exhaustive search under the spacing rule.

use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering};

use petgraph::graph::{DiGraph, NodeIndex};
use rand::RngExt;

use super::*;
use crate::search::Rng;
use crate::{ErrorKind, Heading};

struct Puzzle {
    grid: Grid,
    job: Block,
    from: Vec<bool>,
    to: Vec<bool>,
}

impl Puzzle {
    /// Each side is up to `pieces` cells or small rectangles, with a free cell that the other lacks.
    fn random(
        rng: &mut Rng,
        sides: std::ops::RangeInclusive<u32>,
        pieces: u32,
        job: &Block,
    ) -> Self {
        loop {
            let [rows, cols] = [(); 2].map(|()| rng.random_range(sides.clone()));
            let grid = scattered(rows, cols, rng.random_range(0.0..0.35), rng);
            // Mostly the sides lie far apart and the right way round, so that they need a barrier.
            let apart = rng.random_bool(0.7);
            let mut side = |end: std::ops::Range<u32>| {
                let cols = if apart { end } else { 0..cols };
                let mut set = CellSet::default();
                for _ in 0..rng.random_range(1..=pieces) {
                    let corner =
                        Cell::new(rng.random_range(0..rows), rng.random_range(cols.clone()));
                    let [down, right] =
                        [(); 2].map(|()| [0, 0, 0, 1, 2, 5][rng.random_range(0..6)]);
                    set.add(&CellSet::rectangle(
                        corner,
                        Cell::new(corner.row() + down, corner.col() + right),
                    ));
                }
                set
            };
            let (from, to) = (side(0..cols.div_ceil(4)), side(cols * 3 / 4..cols));
            let free = |set: &CellSet| -> Vec<bool> {
                let cells = set.mask(&grid).into_iter().zip(&grid.ground);
                cells.map(|(inside, &ground)| inside && ground != Ground::Forbidden).collect()
            };
            let (job, from, to) = (job.clone().from(&from).to(&to), free(&from), free(&to));
            if from.contains(&true)
                && to.contains(&true)
                && !from.iter().zip(&to).any(|(a, b)| a & b)
            {
                return Self { grid, job, from, to };
            }
        }
    }

    fn moves(&self, at: usize) -> impl Iterator<Item = usize> {
        let headings = if self.job.job.monotone { &Heading::ALL[1..3] } else { &Heading::ALL };
        let cells = headings.iter().map(move |&heading| self.grid.cell(at).step(heading));
        cells.filter(|&cell| self.grid.is_free(cell)).map(|cell| self.grid.index(cell))
    }

    fn maximum_flow(&self) -> Option<usize> {
        let (cells, mut arcs) = (self.grid.len(), Vec::new());
        let (source, sink, wide) = (2 * cells, 2 * cells + 1, cells + 1);
        for at in (0..cells).filter(|&at| self.grid.ground[at] != Ground::Forbidden) {
            arcs.push((at, cells + at, 1));
            arcs.extend(self.moves(at).map(|next| (cells + at, next, wide)));
            arcs.extend(self.from[at].then_some((source, cells + at, wide)));
            arcs.extend(self.to[at].then_some((at, sink, wide)));
        }
        let network = DiGraph::<(), usize, usize>::from_edges(arcs);
        let (flow, _) =
            petgraph::algo::dinics(&network, NodeIndex::new(source), NodeIndex::new(sink));
        (flow < wide).then_some(flow)
    }

    /// The cells between the sides on a path with the fewest that are not `barred`.
    fn open_path(&self, blocks: &BTreeSet<usize>, barred: &[bool]) -> Option<Vec<usize>> {
        let mut before = vec![None; self.grid.len()];
        let mut queue: VecDeque<_> = (0..self.grid.len()).filter(|&at| self.from[at]).collect();
        while let Some(at) = queue.pop_front() {
            for next in self.moves(at).filter(|next| !self.from[*next] && !blocks.contains(next)) {
                if self.to[next] {
                    let path = std::iter::successors(Some(at), |&at| before[at]);
                    return Some(path.filter(|&at| !self.from[at]).collect());
                }
                if before[next].is_none() {
                    before[next] = Some(at);
                    if barred[next] { queue.push_front(next) } else { queue.push_back(next) }
                }
            }
        }
        None
    }

    /// Tries each cell of an open path as a block, and bars it once it has been tried.
    fn exhaust(
        &self,
        blocks: &mut BTreeSet<usize>,
        mut barred: Vec<bool>,
        fewest: &mut Option<usize>,
    ) {
        if fewest.is_some_and(|fewest| blocks.len() >= fewest) {
            return;
        }
        let Some(path) = self.open_path(blocks, &barred) else {
            return *fewest = Some(blocks.len());
        };
        for at in path {
            if !std::mem::replace(&mut barred[at], true) {
                let block = self.grid.cell(at);
                let touches = |cell: Cell| {
                    cell.row().abs_diff(block.row()).max(cell.col().abs_diff(block.col())) < 2
                };
                let now_barred = (0..barred.len()).map(|i| barred[i] || touches(self.grid.cell(i)));
                blocks.insert(at);
                self.exhaust(blocks, now_barred.collect(), fewest);
                blocks.remove(&at);
            }
        }
    }

    #[track_caller]
    fn assert_fewest(&self, fewest: Option<usize>) {
        let found = self.job.run(&self.grid, &Search::new());
        let found = found.map(|plan| figures(&plan)).map_err(|error| error.kind());
        let expected = fewest.map(|fewest| (fewest, fewest)).ok_or(ErrorKind::Impossible);
        assert_eq!(found, expected, "{:?} on\n{}", self.job, self.grid);
    }
}

/// The corners stay free.
fn scattered(rows: u32, cols: u32, walls: f64, rng: &mut Rng) -> Grid {
    let ground = |cell: Cell| match cell.row() + cell.col() {
        sum if sum > 2 && sum + 5 < rows + cols && rng.random_bool(walls) => Ground::Forbidden,
        _ if rng.random_bool(0.2) => Ground::Transit,
        _ => Ground::Work,
    };
    Grid::from_fn(rows, cols, ground).unwrap()
}

fn figures(plan: &Plan) -> (usize, usize) {
    (plan.blocked().len(), plan.summary().lower_bound() as usize)
}

#[test]
fn the_cut_is_as_large_as_a_maximum_flow() {
    let mut rng = Search::new().rng();
    for round in 0..500 {
        for job in [Block::new(), Block::new().monotone()] {
            let puzzle = Puzzle::random(&mut rng, 2..=30, 1 + round % 8, &job);
            puzzle.assert_fewest(puzzle.maximum_flow());
        }
    }
}

#[test]
fn a_spaced_barrier_is_as_small_as_exhaustive_search_finds() {
    let mut rng = Search::new().rng();
    let (mut dearer, mut ruled_out) = (0, 0);
    for round in 0..2000 {
        for job in [Block::new().spaced(), Block::new().spaced().monotone()] {
            let puzzle = Puzzle::random(&mut rng, 4..=10, 1 + round % 3, &job);
            let mut fewest = None;
            puzzle.exhaust(&mut BTreeSet::new(), vec![false; puzzle.grid.len()], &mut fewest);
            puzzle.assert_fewest(fewest);
            let unspaced = puzzle.maximum_flow();
            dearer += usize::from(fewest > unspaced);
            ruled_out += usize::from(fewest < unspaced);
        }
    }
    assert!(dearer > 20 && ruled_out > 50, "{dearer} and {ruled_out} cases test the rule");
}

#[test]
fn the_search_agrees_with_the_turtles_rule() {
    for (rows, cols) in (1..=12).flat_map(|rows| (1..=27).map(move |cols| (rows, cols))) {
        for (rows, cols) in [(rows, cols), (cols, rows)] {
            let board = Grid::board(rows, cols).unwrap();
            let job = Block::new().monotone().spaced();
            let answer = contest::turtle(rows, cols).unwrap().ok_or(ErrorKind::Impossible);
            let direct = job.run(&board, &Search::new()).map_err(|error| error.kind());
            assert_eq!(direct.map(|plan| plan.blocked().to_vec()), answer);

            // A side that names its corner twice is not taken for the turtle's.
            let corner = CellSet::from(Cell::new(0, 0));
            let searched = job.from(&corner).from(&corner).run(&board, &Search::new());
            let searched = searched.map(|plan| figures(&plan)).map_err(|error| error.kind());
            assert_eq!(searched, answer.map(|blocks| (blocks.len(), blocks.len())));
        }
    }
}

#[test]
fn a_stopped_search_claims_no_more_than_it_has_proved() {
    let grid = scattered(250, 250, 0.2, &mut Search::new().rng());
    let square = |first, last| CellSet::rectangle(Cell::new(first, first), Cell::new(last, last));
    let job = Block::new().spaced().from(&square(30, 90)).to(&square(150, 220));
    let (fewest, bound) = figures(&job.run(&grid, &Search::new()).unwrap());
    assert_eq!(fewest, bound);
    let (mut undecided, mut unproved) = (0, 0);
    for patience in [0, 1, 2, 4, 6, 9, 13, 20] {
        let calls = AtomicUsize::new(0);
        let stop = || calls.fetch_add(1, Ordering::Relaxed) >= patience;
        match job.run(&grid, &Search::new().stop_when(&stop)).map(|plan| figures(&plan)) {
            Ok((blocks, bound)) => {
                assert!((bound..=blocks).contains(&fewest));
                unproved += usize::from(bound < blocks);
            }
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Undecided);
                undecided += 1;
            }
        }
    }
    assert!(undecided > 0 && unproved > 0, "{undecided} undecided, {unproved} unproved");
}

#[test]
fn a_spaced_barrier_is_as_small_on_the_map_mirrored_or_turned() {
    // Too large for exhaustive search, but the seam, the gates and the branches differ in each view.
    let mut rng = Search::new().rng();
    let mut dearer = 0;
    for round in 0..150 {
        let grid = scattered(40, 40, 0.1 + 0.001 * f64::from(round), &mut rng);
        let job = if round % 2 == 0 { Block::new() } else { Block::new().monotone() };
        let sides = [[(4, 3), (9, 25)], [(27, 12), (36, 33)]];
        let fewest = |job: &Block, view: fn(u32, u32) -> Cell, [from, to]: [[(u32, u32); 2]; 2]| {
            let grid = Grid::from_fn(40, 40, |cell| grid.ground(view(cell.row(), cell.col())));
            let side = |[a, b]: [(u32, u32); 2]| CellSet::rectangle(view(a.0, a.1), view(b.0, b.1));
            let plan =
                job.clone().from(&side(from)).to(&side(to)).run(&grid.unwrap(), &Search::new());
            plan.map(|plan| figures(&plan)).map_err(|error| error.kind())
        };
        let spaced = job.clone().spaced();
        let upright = fewest(&spaced, Cell::new, sides);
        assert_eq!(upright, fewest(&spaced, |row, col| Cell::new(col, row), sides), "{round}");
        let turned =
            fewest(&spaced, |row, col| Cell::new(39 - row, 39 - col), [sides[1], sides[0]]);
        assert_eq!(upright, turned, "{round}");
        dearer += usize::from(upright.is_ok() && upright != fewest(&job, Cell::new, sides));
    }
    assert!(dearer > 30, "{dearer} cases test the rule");
}

#[test]
fn sides_that_are_apart_need_no_block() {
    let run =
        |job: Block, picture| figures(&job.run(&Grid::sketch(picture), &Search::new()).unwrap());
    assert_eq!(run(Block::new().spaced(), ".#."), (0, 0));
    let backward = Block::new().from(&Cell::new(0, 1).into()).to(&Cell::new(0, 0).into());
    assert_eq!(run(backward.monotone(), ".."), (0, 0));
}

#[test]
fn positions_count_scaled_cells() {
    let job = Block::new().scale(3).from(&CellSet::rectangle(Cell::new(0, 0), Cell::new(2, 2)));
    let job = job.to(&CellSet::rectangle(Cell::new(0, 6), Cell::new(2, 8)));
    assert_eq!(figures(&job.run(&Grid::sketch("..."), &Search::new()).unwrap()), (3, 3));
}

#[test]
fn refusals_give_their_reason() {
    use ErrorKind::{BadInput, Impossible};
    for (job, picture, kind, reason) in [
        (Block::new(), ".", Impossible, "the sides overlap at cell 0,0"),
        (Block::new(), "..", Impossible, "one move apart, from 0,0 to 0,1"),
        (Block::new().spaced(), "... ...", Impossible, "from 0,0 to 1,2 passes no such gap"),
        (Block::new().spaced().monotone(), "... ...", Impossible, "more than twice the other"),
        (Block::new(), "..#", BadInput, "corner 0,2, is a wall"),
        (Block::new().to(&Cell::new(0, 9).into()), "...", BadInput, "off the map"),
    ] {
        let error = job.run(&Grid::sketch(picture), &Search::new()).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(reason), "{error}");
    }
}
