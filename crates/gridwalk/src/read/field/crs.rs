//! Coordinate systems.

use super::{Field, Numbers};
use crate::error::{Error, Result};
use crate::read::text::quoted;
use crate::{Position, ReadOptions};

/// A drawing in degrees whose features span more is past the limit on a site's extent.
const WIDEST_IN_DEGREES: f64 = 1.0;

/// Whether `name` is one of the many names of WGS 84 in degrees.
pub(super) fn is_wgs84(name: &str) -> bool {
    let name = name.trim().to_ascii_uppercase().replace([' ', '_'], "");
    ["CRS84", "CRS84H", "WGS84", ":4326", "/4326", ":4979"].iter().any(|end| name.ends_with(end))
}

impl Field {
    /// Converts the positions from the system that their file names.
    pub(crate) fn reproject(&mut self, system: &str) -> Result<()> {
        self.numbers = Numbers::Degrees;
        if [":4258", ":4269"].iter().any(|end| system.ends_with(end)) {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "the system {} is not WGS 84; export the file in EPSG:4326",
            quoted(system)
        )))
    }

    pub(super) fn may_be_degrees(&self) -> bool {
        let spans = self.features.iter().filter_map(|feature| feature.bounds());
        let is_small = |width: f64| width.min((360.0 - width).abs()) <= WIDEST_IN_DEGREES;
        self.positions().all(|position| Position::degrees(position.0, position.1).is_ok()) && {
            spans
        }
        .all(|bounds| is_small(bounds.width()) && is_small(bounds.height()))
    }

    pub(super) fn takes_system(&self, _: ReadOptions) -> bool {
        false
    }

    /// Makes the numbers degrees, unless they are metres. Returns the options that were used.
    pub(super) fn locate(&mut self, _: ReadOptions) -> Result<ReadOptions> {
        if self.numbers != Numbers::Metres {
            self.numbers = Numbers::Degrees;
            self.convert(|position| Position::degrees(position.0, position.1))?;
        }
        Ok(ReadOptions::new())
    }
}
