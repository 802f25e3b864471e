//! The files of mowers, autopilots and GPS receivers.

pub(super) mod fence;
pub(super) mod gpx;
pub(super) mod openmower;
pub(super) mod qgc_plan;
