//! Classical algorithms on the graph of a board, for first walks and for bounds.

mod blocks;
mod matching;
mod voronoi;

pub use blocks::{Blocks, NO_BLOCK};
pub use matching::Matching;
pub use voronoi::{Link, Voronoi};

/// The visits to cells after which a matching is given up. They take some seconds.
const MOST_VISITS: u64 = 400_000_000;

/// Whether a matching may go on after `visits` visits to cells.
pub fn may_match(visits: u64, search: &crate::Search<'_>) -> bool {
    visits < MOST_VISITS && !search.is_over()
}
