//! A cell's address, and the four ways to leave it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A square of a [`Grid`](crate::Grid), counted from 0 at the top left. Cells sort in reading order.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "Row and column, from 0.")
)]
pub struct Cell(u32, u32);

impl Cell {
    /// The cell in this row and column.
    pub const fn new(row: u32, col: u32) -> Self {
        Self(row, col)
    }

    /// The row, from 0 at the top.
    pub const fn row(self) -> u32 {
        self.0
    }

    /// The column, from 0 at the left.
    pub const fn col(self) -> u32 {
        self.1
    }

    /// The next cell along `heading`. Off the top or the left it wraps to a cell that no grid has.
    pub(crate) fn step(self, heading: Heading) -> Self {
        let (down, right) = [(-1, 0), (0, 1), (1, 0), (0, -1)][heading as usize];
        Self(self.0.wrapping_add_signed(down), self.1.wrapping_add_signed(right))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

/// The direction of a move.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Heading {
    /// Row − 1.
    North,
    /// Column + 1.
    East,
    /// Row + 1.
    South,
    /// Column − 1.
    West,
}

impl Heading {
    /// Clockwise from north, so that `ALL[heading as usize] == heading`.
    pub(crate) const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// `N`, `E`, `S` or `W`.
    pub const fn letter(self) -> char {
        b"NESW"[self as usize] as char
    }

    /// The heading of a letter in either case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|heading| heading.letter() == letter.to_ascii_uppercase())
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// The quarter turns of a walk.
    pub(crate) fn turns_along(moves: &[Self]) -> u64 {
        moves.windows(2).map(|pair| u64::from(pair[0].turns_to(pair[1]))).sum()
    }

    /// Quarter turns from this heading to `next`: a reversal is 2.
    pub(crate) fn turns_to(self, next: Self) -> u32 {
        [0, 1, 2, 1][(self as usize).wrapping_sub(next as usize) % 4]
    }
}
