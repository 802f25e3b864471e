//! A walk as the number of passes over each edge of a board.

mod board;
mod splice;
mod state;
mod trace;

pub use board::Board;
pub use splice::Splice;
pub use state::{
    CHEAP_TURN, ILLEGAL, Prices, Role, Side, State, Step, side_and_change, sides, turns,
};
pub use trace::trace;
