//! Classical algorithms on the graph of a board, for first walks and for bounds.

mod blocks;
mod matching;
mod voronoi;

pub use blocks::{Blocks, NO_BLOCK};
pub use matching::Matching;
pub use voronoi::{Link, Voronoi};

/// A matching is given up after it has looked at so many cells, which takes some seconds.
const MOST_VISITS: u64 = 400_000_000;

/// Whether a matching that has looked at so many cells may go on.
pub fn may_match(visits: u64, search: &crate::Search<'_>) -> bool {
    visits < MOST_VISITS && !search.is_over()
}
