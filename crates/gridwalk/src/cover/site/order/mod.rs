//! Puts the laps and lanes of all areas into one order.
//!
//! The rules make `stages` of them, each finished before the next begins. Lanes in free order are
//! up to the motion, which may polish them as it goes. All other stages are `task`s, which the
//! `ranked` search orders for any linker, once for each of several ways of laying the rows (`trials`).

mod prices;
mod ranked;
mod rooms;
mod stages;
mod task;
mod trials;

pub(super) use self::rooms::order_rooms;
pub(crate) use self::stages::{AreaWork, Lanes, Stages};
