//! Maps of ground in metres: floors and fields.

mod area;
mod crossings;
mod frame;
mod label;
mod named;
mod position;

pub use area::Area;
pub(crate) use crossings::self_crossing_polygons;
pub(crate) use frame::Frame;
use geo::bool_ops::FillRule;
use geo::{BooleanOps, BoundingRect, CoordsIter, MultiPolygon};
pub(crate) use label::Label;
pub use named::NamedArea;
pub use position::Position;
use rstar::{RTree, RTreeObject};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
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

/// A floor or a field, as exact polygons.
#[derive(Clone, Debug)]
pub struct Site {
    pub(crate) frame: Frame,
    /// Where the body may be, in metres. Valid geometry, though rings may touch at a corner.
    pub(crate) free: MultiPolygon,
    /// The part of `free` that has to be swept. The rest is for transit.
    pub(crate) work: MultiPolygon,
    /// The exclusions alone, without the holes and the outside of the ground.
    pub(crate) forbidden: MultiPolygon,
    pub(crate) areas: Vec<NamedArea>,
    /// Whether it is a lawn or a field, where a route stays visible.
    pub(crate) outdoors: bool,
    /// A passage is open when the body has this much to spare on each side: half a pixel.
    pub(crate) margin: f64,
    pub(crate) dock: Option<Position>,
    pub(crate) options: ReadOptions,
    pub(crate) warnings: Warnings,
}

impl Site {
    /// A site in metres from its work ground, further ground for transit, and obstacles.
    /// Obstacles beat work, and work beats transit.
    ///
    /// # Errors
    /// Refuses a site with no work ground, and one past the limits on corners and extent.
    pub fn from_areas(work: &[Area], transit: &[Area], obstacles: &[Area]) -> Result<Self> {
        Self::in_frame(Frame::Metres, work, transit, obstacles)
    }

    pub(crate) fn in_frame(
        frame: Frame,
        work: &[Area],
        transit: &[Area],
        obstacles: &[Area],
    ) -> Result<Self> {
        let drawn = |areas: &[Area]| -> Result<Vec<_>> {
            let parts: Result<Vec<_>> = areas.iter().map(|area| area.projected(frame)).collect();
            Ok(parts?.concat())
        };
        let features = work;
        let (work, transit, obstacles) = (drawn(work)?, drawn(transit)?, drawn(obstacles)?);
        area::admit(&[&work[..], &transit, &obstacles].concat())?;
        // Ground that an outline circles twice is in doubt, so the robot stays off it.
        let [work, transit] = [work, transit].map(|drawn| area::mended(&drawn, FillRule::EvenOdd));
        let obstacles = area::mended(&obstacles, FillRule::NonZero);
        let (free, work) =
            (work.union(&transit).difference(&obstacles), work.difference(&obstacles));
        if work.0.is_empty() {
            return Err(Error::bad_input(
                "the map has no ground to work; draw a polygon that no exclusion hides",
            ));
        }
        let (index, mut areas) = (RTree::bulk_load(obstacles.0.clone()), Vec::new());
        for feature in features {
            let polygons = feature.projected(frame)?;
            for (label, range) in feature.labelled() {
                let ground = area::mended(&polygons[range], FillRule::EvenOdd);
                let near = ground.bounding_rect().into_iter().flat_map(|bounds| {
                    index.locate_in_envelope_intersecting(bounds.to_polygon().envelope())
                });
                let ground = ground.difference(&near.cloned().collect::<MultiPolygon>());
                areas.push(NamedArea::new(areas.len() + 1, label, ground)?);
            }
        }
        let outdoors = frame != Frame::Metres;
        Ok(Self {
            frame,
            work,
            forbidden: obstacles,
            areas,
            outdoors,
            ..Self::floor(free, FIELD_MARGIN)
        })
    }

    /// A site in metres that is work ground wherever it is free.
    pub(crate) fn floor(free: MultiPolygon, margin: f64) -> Self {
        Self {
            frame: Frame::Metres,
            work: free.clone(),
            free,
            forbidden: MultiPolygon::empty(),
            areas: Vec::new(),
            outdoors: false,
            margin,
            dock: None,
            options: ReadOptions::default(),
            warnings: Warnings::default(),
        }
    }

    /// The dock that the map marks.
    pub fn dock(&self) -> Option<Position> {
        self.dock
    }

    /// The same for every spelling of one map. Corners count to the millimetre, in any order.
    pub(crate) fn hash(&self) -> String {
        let origin = self.frame.to_position(geo::Coord::zero());
        let mut sum =
            xxhash_rust::xxh3::xxh3_64(format!("{:.6},{:.6}", origin.0, origin.1).as_bytes());
        for (layer, ground) in [&self.free, &self.work].into_iter().enumerate() {
            // Round figures are common, so the step between two millimetres lies far from them all.
            let millimetres = |c: geo::Coord| [c.x, c.y].map(|v| (v * 1e3 + 0.4377).floor() as i64);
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

/// Choices in reading a ROS map. A plan stores them, so that its check reads the map the same way.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// Unexplored ground is free.
    pub(crate) unknown_free: bool,
    /// The yaw of the origin is taken as 0.
    pub(crate) ignore_yaw: bool,
}

impl ReadOptions {
    /// Unexplored ground is forbidden, and the yaw is applied.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes unexplored ground as free.
    #[must_use]
    pub fn unknown_is_free(self) -> Self {
        Self { unknown_free: true, ..self }
    }

    /// Takes the yaw of the map's origin as 0, as Nav2's costmaps do.
    #[must_use]
    pub fn ignore_yaw(self) -> Self {
        Self { ignore_yaw: true, ..self }
    }
}
