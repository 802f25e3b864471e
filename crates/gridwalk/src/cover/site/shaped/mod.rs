//! The `cover` job for a machine that turns on the spot, and whose body or tool is not a disc on
//! its centre.
//!
//! It can turn freely only at some places (`space`), which `passages` join. Every strip of work
//! begins and ends at such a place, by a short manoeuvre (`leads`) where need be. So transits are
//! those of the disc round the body, and strips can be driven in any order. `laps` follow the walls
//! as closely as the outline allows (`follow`), `lanes` fill the rest, and `patches` take aisles,
//! dead ends and what else is missed. They form one `sequence`, which is improved (`polish`) and cut into `trips` between
//! the `terminals`. Plans clear the edges by construction; their time is heuristic.

mod follow;
mod lanes;
mod laps;
mod leads;
mod passages;
mod patches;
mod polish;
mod region;
mod sequence;
mod space;
mod terminals;
mod trips;
mod work;

pub(super) use self::region::plan;
pub(super) use self::space::disc_space;
