//! Links of straight moves, for machines that turn on the spot.
//!
//! A `roadmap` of corners is searched by `astar`. The search for a free order asks by `ports`, and
//! all else asks the `router`, which keeps off the `crop` and can `widen` a way.

mod astar;
mod crop;
mod landmarks;
mod linker;
mod nearest;
mod ports;
mod roadmap;
mod router;
mod widen;

pub(crate) use self::crop::first_crossing;
pub(crate) use self::linker::{Lead, Spinning, StraightLinker};
pub(crate) use self::ports::Transits;
pub(crate) use self::roadmap::Roadmap;
pub(crate) use self::router::Router;
