//! What a terminal shows: summaries, and drawings of cells.

pub(super) mod overview;
pub(super) mod summary;
pub(super) mod terminal;
