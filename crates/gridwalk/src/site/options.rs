//! Choices in reading a map.

use serde::{Deserialize, Serialize};

/// Choices in reading a map. A plan stores them, so that its check reads the map the same way.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// Unexplored ground is free.
    pub(crate) unknown_free: bool,
    /// The yaw of the origin is taken as 0.
    pub(crate) ignore_yaw: bool,
    /// The EPSG code of the map's coordinate system, in place of any that its file names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) crs: Option<u32>,
    /// The metres a pixel of a bare image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) resolution: Option<f64>,
    /// The thinnest dark mark of a bare image that is a wall, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) min_wall: Option<f64>,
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

    /// The map's coordinate system, by its EPSG code. It overrides the file's own, with a warning,
    /// and also holds for zones that name none. The site is in degrees.
    #[must_use]
    pub fn crs(self, epsg: u32) -> Self {
        Self { crs: Some(epsg), ..self }
    }

    /// Reads a bare image as a site whose pixels are `metres` wide, with its origin at the bottom left.
    #[must_use]
    pub fn resolution(self, metres: f64) -> Self {
        Self { resolution: Some(metres), ..self }
    }

    /// Takes dark marks of such an image as floor, if they are thinner than `metres`.
    #[must_use]
    pub fn min_wall(self, metres: f64) -> Self {
        Self { min_wall: Some(metres), ..self }
    }

    #[cfg(feature = "read")]
    pub(crate) fn validate(self) -> crate::error::Result<()> {
        use crate::limits::setting_within;
        self.resolution.map_or(Ok(()), |size| setting_within("resolution", size, 0.001..=100.0))?;
        self.min_wall.map_or(Ok(()), |size| setting_within("min-wall", size, 0.0..=10.0))
    }
}
