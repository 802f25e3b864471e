//! How a machine moves: all that the stages have to ask of it.
//!
//! - `spot`: a round body with the tool on its centre, which turns on the spot.
//! - `shaped`: any other body or tool that turns on the spot.
//! - `steered`: any body or tool with a turning radius.

mod contract;
pub(super) mod shaped;
pub(super) mod spot;
pub(super) mod steered;

pub(crate) use self::contract::{FreeWork, Motion, Planned};
