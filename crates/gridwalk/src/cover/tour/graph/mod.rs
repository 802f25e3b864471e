//! Classical algorithms on the graph of a board, for first walks and for bounds.

mod blocks;
mod matching;
mod voronoi;

pub use blocks::{Blocks, NO_BLOCK};
pub use matching::Matching;
pub use voronoi::{Link, Voronoi};

/// Whether a matching that has looked at so many cells may go on.
pub fn may_match(visits: u64, search: &crate::Search<'_>) -> bool {
    visits < 400_000_000 && !search.is_over()
}
