//! Ground that is given as pixels.

mod outline;

use geo::{Coord, MapCoordsInPlace, MultiPolygon};

use super::{EXTENT, Position, ReadOptions, Site};
use crate::error::{Error, Result};
use crate::limits::{self, setting_within};

/// An occupancy up to this is free, as under Nav2's default `free_thresh`.
const MOST_FREE: i8 = 25;

/// Where a rectangle of pixels lies, in metres.
pub(crate) struct Raster {
    pub width: usize,
    pub height: usize,
    /// Metres a pixel.
    pub resolution: f64,
    /// The outer corner of the bottom left pixel.
    pub origin: Position,
    /// In radians, anticlockwise.
    pub yaw: f64,
}

impl Raster {
    /// The exact outline of the pixels that are `inside`, which come in reading order.
    pub fn trace(&self, inside: impl Iterator<Item = bool>) -> Result<MultiPolygon> {
        EXTENT.admit((self.width.max(self.height) as f64 * self.resolution) as u64)?;
        let mut ground = outline::trace(self.width, self.height, inside)?;
        let (sin, cos) = self.yaw.sin_cos();
        let (sin, cos, origin) = (sin * self.resolution, cos * self.resolution, self.origin);
        ground.map_coords_in_place(|Coord { x, y }| Coord {
            x: cos * x - sin * y + origin.x(),
            y: sin * x + cos * y + origin.y(),
        });
        Ok(ground)
    }
}

impl Site {
    /// A floor from the `data` of a `nav_msgs/OccupancyGrid`: rows of `width` pixels from the
    /// bottom up, each `resolution` metres wide. 0 to 25 is free, and below 0 is unknown. `origin`
    /// holds x, y and the yaw in radians of the first pixel's outer corner.
    ///
    /// # Errors
    /// Refuses data that do not fill whole rows, have no free pixel, or are past the limits.
    pub fn from_occupancy(
        data: &[i8],
        width: usize,
        resolution: f64,
        origin: [f64; 3],
        options: ReadOptions,
    ) -> Result<Self> {
        limits::CELLS.admit(data.len() as u64)?;
        setting_within("resolution", resolution, 0.001..=100.0)?;
        let [x, y, yaw] = origin;
        setting_within("yaw", yaw, -1e3..=1e3)?;
        if data.is_empty() || !data.len().is_multiple_of(width) {
            return Err(Error::bad_input(format!(
                "{} pixels do not fill rows of {width}; give the grid's own width",
                data.len()
            )));
        }
        let (origin, yaw) = (Position::new(x, y)?, if options.ignore_yaw { 0.0 } else { yaw });
        let raster = Raster { width, height: data.len() / width, resolution, origin, yaw };
        let is_free =
            |&pixel: &i8| if pixel < 0 { options.unknown_free } else { pixel <= MOST_FREE };
        let free = raster.trace(data.rchunks(width).flatten().map(is_free))?;
        if free.0.is_empty() {
            return Err(Error::bad_input("the grid has no free pixel; write 0 for free ground"));
        }
        Ok(Self { options, ..Self::floor(free, resolution / 2.0) })
    }
}
