//! Maps of ground in metres: floors and fields.

mod ab_line;
mod area;
mod crossings;
mod dock_way;
mod drawn;
mod driven;
mod format;
mod frame;
pub(crate) mod label;
mod mend;
mod named;
mod options;
mod position;
mod raster;
mod rooms;
#[cfg(feature = "read")]
mod snapshot;
pub(crate) mod terrain;
#[cfg(test)]
mod tests;
#[cfg(feature = "write")]
pub(crate) mod utm;

pub use ab_line::AbLine;
pub use area::Area;
#[cfg(feature = "read")]
pub(crate) use crossings::self_crossing_polygons;
pub(crate) use dock_way::DockWay;
use driven::Driven;
pub(crate) use format::MapFormat;
pub(crate) use frame::Frame;
use geo::{BooleanOps, CoordsIter, MultiPolygon};
pub(crate) use label::Label;
#[cfg(feature = "read")]
pub(crate) use mend::{admit, net_ground};
pub use named::NamedArea;
pub use options::ReadOptions;
pub use position::Position;
#[cfg(any(feature = "read", feature = "write"))]
pub(crate) use raster::Raster;
pub(crate) use rooms::ROOMS;

use crate::limits::Limit;
use crate::warning::Warnings;

/// Polygons are clipped in whole numbers, which at this size still hold a tenth of a millimetre.
pub(crate) const EXTENT: Limit = Limit::new(
    100_000,
    "metres across",
    "check the units and look for a stray corner, or plan the parts one by one",
);

/// What a body needs to spare from every edge, in metres, for a passage on a field to be open.
pub(crate) const FIELD_MARGIN: f64 = 0.025;

/// The whole number near `value`, for a hash or a frame that the last digits must not move. Round
/// figures and their halves are common, so the step between two results lies far from them all.
fn steady_round(value: f64) -> f64 {
    const OFF_ROUND_FIGURES: f64 = 0.4377;
    (value + OFF_ROUND_FIGURES).floor()
}

/// A floor or a field, as exact polygons.
#[derive(Clone, Debug)]
pub struct Site {
    pub(crate) frame: Frame,
    /// Where the body may be, in metres. Valid geometry, though rings may touch at a corner.
    pub(crate) free: MultiPolygon,
    /// The part of `free` that is drawn as work. The rest is for transit.
    pub(crate) work: MultiPolygon,
    /// The ground for transit that lies within a lawn.
    pub(crate) paths: MultiPolygon,
    /// The exclusions alone, without the holes and the outside of the ground.
    pub(crate) forbidden: MultiPolygon,
    /// Where the centre may be, though the body then leaves `free`.
    pub(crate) driven: Driven,
    pub(crate) areas: Vec<NamedArea>,
    pub(crate) ab_lines: Vec<AbLine>,
    /// Whether it is a lawn or a field, where a route stays visible.
    pub(crate) outdoors: bool,
    /// A passage is open when the body has this much to spare on each side: half a pixel.
    pub(crate) margin: f64,
    /// On the ground, where the map has a charger just off it.
    pub(crate) dock: Option<Position>,
    pub(crate) dock_way: Option<DockWay>,
    pub(crate) format: Option<MapFormat>,
    pub(crate) options: ReadOptions,
    pub(crate) warnings: Warnings,
}

impl Site {
    /// A site in metres that is work ground wherever it is free.
    pub(crate) fn floor(free: MultiPolygon, margin: f64) -> Self {
        Self {
            frame: Frame::Metres,
            work: free.clone(),
            free,
            paths: MultiPolygon::empty(),
            forbidden: MultiPolygon::empty(),
            driven: Driven::default(),
            areas: Vec::new(),
            ab_lines: Vec::new(),
            outdoors: false,
            margin,
            dock: None,
            dock_way: None,
            format: None,
            options: ReadOptions::default(),
            warnings: Warnings::default(),
        }
    }

    /// What has to be swept.
    pub(crate) fn work_beside_paths(&self) -> MultiPolygon {
        if self.paths.0.is_empty() { self.work.clone() } else { self.work.difference(&self.paths) }
    }

    /// The dock that the map marks.
    pub fn dock(&self) -> Option<Position> {
        self.dock
    }

    /// The AB lines that the map's file has for its fields.
    pub fn ab_lines(&self) -> &[AbLine] {
        &self.ab_lines
    }

    /// The format that it was read from, such as `ROS map` or `GeoJSON`.
    pub fn format(&self) -> Option<&str> {
        self.format.map(MapFormat::name)
    }

    /// The same for every spelling of one map. Corners count to the millimetre, in any order.
    pub(crate) fn hash(&self) -> String {
        let origin = self.frame.to_position(geo::Coord::zero());
        let mut sum =
            xxhash_rust::xxh3::xxh3_64(format!("{:.6},{:.6}", origin.0, origin.1).as_bytes());
        for (layer, ground) in [&self.free, &self.work].into_iter().enumerate() {
            let millimetres = |c: geo::Coord| [c.x, c.y].map(|v| steady_round(v * 1e3) as i64);
            let mut corners: Vec<_> = ground.coords_iter().map(millimetres).collect();
            corners.sort_unstable();
            corners.dedup();
            let bytes: Vec<u8> =
                corners.iter().flatten().flat_map(|value| value.to_le_bytes()).collect();
            sum = xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, sum ^ layer as u64);
        }
        format!("{sum:016x}")
    }
}
