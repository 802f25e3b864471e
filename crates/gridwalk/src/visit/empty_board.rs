//! Walks with the fewest moves on an empty board, from any start. O(cells).
//!
//! A board with an even side has a closed tour through every cell, and any other has one that
//! leaves out a corner. Its cells all lie on its outline, so it has a bump away from the start
//! for as long as it has four cells, and sheds them two at a time.

use super::problem::Problem;
use super::walk::Walk;
use crate::contest::board_step;
use crate::{Cell, Ground, Heading};

/// The walk, if the map is an empty board.
pub(super) fn walk(problem: Problem<'_>) -> Option<Walk<'_>> {
    let (grid, start) = (problem.grid, problem.start);
    if grid.ground.iter().any(|&ground| ground != Ground::Work) {
        return None;
    }
    let (rows, cols) = (grid.rows(), grid.cols());
    let is_odd = rows % 2 == 1 && cols % 2 == 1;
    let moves = if rows == 1 || cols == 1 {
        corridor(&problem)
    } else if is_odd && !problem.returning && (start.row() + start.col()).is_multiple_of(2) {
        spiral(rows, cols, start)
    } else {
        let mut moves = circuit(rows, cols, start);
        moves.truncate(moves.len() - usize::from(!problem.returning));
        moves
    };
    Some(Walk::new(problem, &moves).fitted())
}

/// Into the shorter arm as far as is needed, and then along the longer.
fn corridor(problem: &Problem<'_>) -> Vec<Heading> {
    let before = problem.grid.index(problem.start);
    let forward = if problem.grid.rows() == 1 { Heading::East } else { Heading::South };
    let mut arms = [(before, forward.opposite()), (problem.grid.len() - 1 - before, forward)];
    arms.sort_by_key(|&(cells, _)| cells);
    let [(_, short), (room, long)] = arms;
    let far = room.min(problem.count - 1);
    let near = problem.count - 1 - far;
    let back = if problem.returning { far } else { 0 };
    [vec![short; near], vec![long; near + far], vec![short; back]].concat()
}

/// The closed tour from `start`. On an odd board it leaves out another bottom corner.
fn circuit(rows: u32, cols: u32, start: Cell) -> Vec<Heading> {
    if rows % 2 == 1 && cols.is_multiple_of(2) {
        let transposed = |heading: Heading| Heading::ALL[3 - heading as usize];
        let moves = circuit(cols, rows, Cell::new(start.col(), start.row()));
        return moves.into_iter().map(transposed).collect();
    }
    if rows % 2 == 1 && start == Cell::new(rows - 1, 0) {
        let mirrored = |heading: Heading| Heading::ALL[(4 - heading as usize) % 4];
        return circuit(rows, cols, Cell::new(rows - 1, cols - 1))
            .into_iter()
            .map(mirrored)
            .collect();
    }
    // The tour of the even rows runs west along the last of them, and dips into an odd one.
    let even = rows - rows % 2;
    let step = |cell: Cell| match cell.col() % 2 {
        0 if cell.row() == even => Heading::West,
        _ if cell.row() == even => Heading::North,
        0 if cell.row() + 2 == rows && rows > even && cell.col() > 0 => Heading::South,
        _ => board_step(even, cols, cell),
    };
    let mut here = start;
    let advance = |_| {
        let heading = step(here);
        here = here.step(heading);
        heading
    };
    (0..rows * cols - rows % 2).map(advance).collect()
}

/// Every cell of an odd board, from a start of its corners' colour.
///
/// The cells done form a rectangle, with the robot at a corner. It adds a row or column at one
/// of the two sides there, which brings it to the other end of that side.
fn spiral(rows: u32, cols: u32, start: Cell) -> Vec<Heading> {
    let arms = |before: u32, side: u32, back: Heading| {
        let mut arms = [(before, back), (side - 1 - before, back.opposite())];
        arms.sort_by_key(|&(room, _)| room);
        arms
    };
    let [(above, up), (below, down)] = arms(start.row(), rows, Heading::North);
    let [(after, right), (before, left)] = arms(start.col(), cols, Heading::West);
    let sides = if above % 2 == 1 {
        vec![(above, up), (before, left), (below, down), (after, right)]
    } else {
        vec![
            (above, up),
            (1, left),
            (1, down),
            (after, right),
            (below - 1, down),
            (before - 1, left),
        ]
    };
    // By axis: the rectangle's size less one, and the way to the other end of a new side.
    let (mut spans, mut across) = ([0; 2], [down, left]);
    let mut moves = Vec::new();
    for (count, side) in sides {
        let (axis, other) = (side as usize % 2, 1 - side as usize % 2);
        for _ in 0..count {
            moves.push(side);
            moves.extend(std::iter::repeat_n(across[other], spans[other]));
            (across[axis], across[other]) = (side.opposite(), across[other].opposite());
            spans[axis] += 1;
        }
    }
    moves
}
