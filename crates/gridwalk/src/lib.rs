//! Coverage route planning: where a vacuum, mower or scrubber drives so that it covers a map.
//!
//! A job ([`CellCover`], [`SiteCover`], [`Visit`], [`Block`]) runs on a borrowed map ([`Grid`],
//! [`Site`]) under a [`Search`], and returns a [`Plan`] that has passed [`check()`] and carries a
//! proved lower bound. The library never prints, exits or reads a clock.
//!
//! ```
//! use gridwalk::{CellCover, Grid, Search};
//!
//! let floor = Grid::board(4, 6)?;
//! let plan = CellCover::new().turn_cost(2.0).run(&floor, &Search::new())?;
//! assert_eq!(plan.cell_routes()[0].moves().len(), 24);
//! # Ok::<(), gridwalk::Error>(())
//! ```

mod abandon;
mod block;
mod check;
pub mod contest;
mod cover;
mod drive;
mod error;
mod geometry;
mod grid;
mod limits;
mod machine;
mod map;
mod plan;
#[cfg(feature = "read")]
pub mod read;
mod search;
mod sets;
#[cfg(feature = "settings")]
pub mod settings;
mod simd;
mod site;
mod sorting;
mod track;
mod units;
mod visit;
mod warning;
#[cfg(feature = "write")]
pub mod write;

pub use block::Block;
pub use check::check;
pub use cover::{CellCover, Robot, SiteCover};
pub use drive::{DriveReport, DriveSummary, SweptArea, SweptGround};
pub use error::{Error, ErrorKind};
pub use grid::{Cell, CellSet, Grid, Ground, Heading};
pub use machine::{Side, ToolShape};
pub use map::Map;
pub use plan::{
    AreaSummary, BarrierSummary, CellRoute, CellSummary, Corners, End, LapOrder, Leg, LegKind,
    Passing, Pattern, Plan, SiteRoute, SiteSummary, Summary,
};
pub use search::{Effort, Search};
pub use site::{AbLine, Area, NamedArea, Position, ReadOptions, Site};
pub use track::Track;
pub use visit::Visit;
pub use warning::{Warning, WarningKind};
