//! Routes over all the work ground.

mod apart;
pub(crate) mod cells;
mod robot;
mod routing;
mod site;

pub use cells::CellCover;
pub(crate) use robot::Earlier;
pub use robot::Robot;
pub use site::SiteCover;
