//! Curves between poses: a single `link`, a `roadmap` of such links between chosen `poses`, the
//! `search` of it, and the costs between `ports` for the search for an order.

mod endpoint;
mod link;
mod ports;
mod poses;
mod roadmap;
mod search;
mod tramlines;
mod tree;

pub(crate) use self::endpoint::Endpoint;
pub(crate) use self::link::CurveFinder;
pub(super) use self::ports::PoseTransits;
pub(crate) use self::roadmap::PoseRoadmap;
pub(super) use self::tramlines::Tramlines;
