//! Three contest problems, each the smallest case of one of the library's jobs.
//!
//! | Problem | Solver | Checker | General job |
//! |---|---|---|---|
//! | a tour of 2×2 blocks | [`tour()`] | [`check_tour`] | [`CellCover`](crate::CellCover) |
//! | exactly n cells of a board | [`visit()`] | [`check_visit`] | [`Visit`](crate::Visit) |
//! | a barrier against a turtle | [`turtle()`] | [`check_turtle`] | [`Block`](crate::Block) |
//!
//! A move is `N` (row − 1), `E` (column + 1), `S` or `W`. The solvers do not replay their answers.
//! The checkers take any right answer, and share no code with the solvers.

mod blocks;
mod check;
#[cfg(test)]
mod tests;
mod tour;
mod turtle;
mod visit;

pub use blocks::Blocks;
pub use check::{check_tour, check_turtle, check_visit};
pub use tour::tour;
pub use turtle::turtle;
pub(crate) use visit::board_step;
pub use visit::visit;
