//! Judges answers to the three problems cell by cell. It imports no solver.
//!
//! Guarantee: every right answer passes, and a wrong one is rejected with its first fault.
//! Complexity: O(cells + moves).

use super::Blocks;
use crate::error::{Error, Result};
use crate::{Cell, Grid, Heading};

const VISIT_SIDE: u32 = 30;
const VISIT_MOVES: usize = 2000;

/// Judges an answer to [`tour`](super::tour()): moves in upper case, or `None` for "impossible".
///
/// # Errors
/// [`Rejected`](crate::ErrorKind::Rejected) names the first fault. Cells count from 0.
pub fn check_tour(blocks: &Blocks, answer: Option<&[u8]>) -> Result<()> {
    let (rows, cols) = (2 * blocks.free.len() as u32, 2 * blocks.cols as u32);
    let is_free = |cell: Cell| {
        let (row, col) = (cell.row() as usize / 2, cell.col() as usize / 2);
        blocks.free[row][col / 64] >> (col % 64) & 1 == 1
    };
    let (start, mut entered) = (Cell::new(0, 0), Marks::new(rows, cols));
    let first_missed = |entered: &Marks| entered.unmarked().find(|&cell| is_free(cell));
    let Some(moves) = answer else {
        entered.flood(start, &Heading::ALL, is_free);
        return match first_missed(&entered) {
            Some(_) => Ok(()),
            None => Err(Error::rejected("a tour exists, since the free blocks are connected")),
        };
    };
    let end = replay(start, moves, |cell| match entered.mark(cell) {
        None => Some("leaves the grid"),
        Some(_) if !is_free(cell) => Some("enters a building"),
        Some(false) => Some("enters a cell for the second time"),
        Some(true) => None,
    })?;
    if end != start {
        return Err(Error::rejected(format!("the tour ends at {end}, and not at {start}")));
    }
    let missed = |cell| Err(Error::rejected(format!("the tour never enters cell {cell}")));
    first_missed(&entered).map_or(Ok(()), missed)
}

/// Judges an answer to [`visit`](super::visit()): at most 2,000 moves in upper case, which may
/// enter a cell again.
///
/// # Errors
/// [`Rejected`](crate::ErrorKind::Rejected) names the first fault. A start off the board, or an `n`
/// outside 1 to 900, is bad input.
pub fn check_visit(n: u32, r: u32, c: u32, moves: &str) -> Result<()> {
    let (start, mut visited) = (Cell::new(r, c), Marks::new(VISIT_SIDE, VISIT_SIDE));
    if visited.mark(start).is_none() || n == 0 || n > VISIT_SIDE * VISIT_SIDE {
        return Err(Error::bad_input(format!("a 30×30 board has no {n} cells from {start}")));
    }
    let mut count = 1;
    replay(start, moves.as_bytes(), |cell| {
        let Some(is_new) = visited.mark(cell) else { return Some("leaves the board") };
        count += u32::from(is_new);
        (count > n).then_some("visits one cell too many")
    })?;
    if moves.len() > VISIT_MOVES {
        let count = moves.len();
        return Err(Error::rejected(format!("{count} moves is past the limit of {VISIT_MOVES}")));
    }
    if count < n {
        return Err(Error::rejected(format!("the moves visit {count} of the {n} cells asked for")));
    }
    Ok(())
}

/// Judges an answer to [`turtle`](super::turtle()): any number of blocks, or `None` for "no".
///
/// # Errors
/// [`Rejected`](crate::ErrorKind::Rejected) names the first fault. A size that [`Grid::board`]
/// refuses is bad input.
pub fn check_turtle(h: u32, w: u32, answer: Option<&[Cell]>) -> Result<()> {
    Grid::admit(h.into(), w.into())?;
    let Some(blocks) = answer else {
        let exists = Error::rejected("a barrier exists, since one side is over twice the other");
        return if h > 2 * w || w > 2 * h { Err(exists) } else { Ok(()) };
    };
    let (start, goal) = (Cell::new(0, 0), Cell::new(h - 1, w - 1));
    let mut blocked = Marks::new(h, w);
    for &block in blocks {
        let around = |at: u32| at.saturating_sub(1)..=at.saturating_add(1);
        let touched = around(block.row())
            .flat_map(|row| around(block.col()).map(move |col| Cell::new(row, col)))
            .find(|&cell| blocked.has(cell));
        let fault = match (blocked.mark(block), touched) {
            (None, _) => "is off the board".into(),
            _ if block == start || block == goal => "is on an end of the turtle's way".into(),
            (_, Some(other)) => format!("touches block {other}"),
            _ => continue,
        };
        return Err(Error::rejected(format!("block {block} {fault}")));
    }
    let mut reached = Marks::new(h, w);
    reached.flood(start, &[Heading::East, Heading::South], |cell| !blocked.has(cell));
    if !reached.has(goal) {
        return Ok(());
    }
    let (mut cell, mut way) = (goal, Vec::new());
    while cell != start {
        let from_above = reached.has(cell.step(Heading::North));
        way.push(if from_above { 'S' } else { 'E' });
        cell = cell.step(if from_above { Heading::North } else { Heading::West });
    }
    let way: String = way.into_iter().rev().collect();
    Err(Error::rejected(format!("the turtle reaches {goal} by the moves \"{way}\"")))
}

/// Follows `moves` until `enter` finds fault with a cell, and returns where they end.
fn replay(
    start: Cell,
    moves: &[u8],
    mut enter: impl FnMut(Cell) -> Option<&'static str>,
) -> Result<Cell> {
    (1_u64..).zip(moves.iter().map(|&letter| char::from(letter))).try_fold(
        start,
        |from, (number, letter)| {
            let Some(heading) = Heading::ALL.into_iter().find(|way| way.letter() == letter) else {
                return Err(Error::rejected(format!(
                    "move {number} is {letter:?}, not N, E, S or W"
                )));
            };
            let to = from.step(heading);
            enter(to).map_or(Ok(to), |fault| {
                Err(Error::rejected(format!("move {number}, {letter} from cell {from}, {fault}")))
            })
        },
    )
}

/// A mark for each cell of a board.
struct Marks {
    rows: u32,
    cols: u32,
    marked: Vec<bool>,
}

impl Marks {
    fn new(rows: u32, cols: u32) -> Self {
        Self { rows, cols, marked: vec![false; (rows * cols) as usize] }
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let inside = cell.row() < self.rows && cell.col() < self.cols;
        inside.then(|| (cell.row() * self.cols + cell.col()) as usize)
    }

    fn has(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.marked[index])
    }

    /// Whether the mark is new, or `None` off the board.
    fn mark(&mut self, cell: Cell) -> Option<bool> {
        self.index(cell).map(|index| !std::mem::replace(&mut self.marked[index], true))
    }

    fn unmarked(&self) -> impl Iterator<Item = Cell> {
        let cells = (0..self.rows).flat_map(|r| (0..self.cols).map(move |c| Cell::new(r, c)));
        cells.filter(|&cell| !self.has(cell))
    }

    fn flood(&mut self, start: Cell, headings: &[Heading], is_free: impl Fn(Cell) -> bool) {
        self.mark(start);
        let mut stack = vec![start];
        while let Some(cell) = stack.pop() {
            for next in headings.iter().map(|&heading| cell.step(heading)) {
                if self.index(next).is_some() && is_free(next) && self.mark(next) == Some(true) {
                    stack.push(next);
                }
            }
        }
    }
}
