//! Adds patches where the laps and lanes miss ground.
//!
//! A round body can drive to any point, so it gets `straight` patches while its order is open, and
//! `detours` from the nearest strip once that is fixed. Other machines search for each patch, and
//! the best are taken first (`greedy`).

mod dead_ends;
mod detours;
mod greedy;
pub(crate) mod lines;
mod patch;
mod rounding;
mod specks;
mod straight;
mod transits;

pub(crate) use self::dead_ends::DeadEnds;
pub(crate) use self::detours::add_detours;
pub(crate) use self::greedy::{Goal, GreedyPatches, PatchSearch, Quota, Quotas};
pub(crate) use self::specks::{Cover, Speck, area_within, worthwhile_stretch};
pub(crate) use self::straight::StraightPatcher;
pub(crate) use rounding::{Rounding, lifts};
pub(crate) use transits::work_on_the_way;
