//! The way into a dock, as its map gives it.

use serde::{Deserialize, Serialize};

use super::Position;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct DockWay {
    /// From the dock outwards. They may lie off the ground.
    pub points: Vec<Position>,
    /// Whether all of it is to be driven. If not, it gives only a direction.
    pub is_path: bool,
}
