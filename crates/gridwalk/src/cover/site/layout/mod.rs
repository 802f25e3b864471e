//! Lays out the strips to drive: laps along the edges, lanes in each room, and patches for the rest.

mod bearings;
mod lanes;
mod laps;
mod min_cut;
mod patches;
mod rooms;

pub(super) use self::bearings::Bearings;
pub(super) use self::lanes::lanes;
pub(super) use self::laps::laps;
pub(super) use self::patches::Patcher;
pub(super) use self::rooms::Rooms;
