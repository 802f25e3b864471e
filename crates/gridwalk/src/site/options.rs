//! Choices in reading a map.

use serde::{Deserialize, Serialize};

/// Choices in reading a map. A plan stores them, so that its check reads the map the same way.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// Unexplored ground is free.
    pub(crate) unknown_free: bool,
    /// The yaw of the origin is taken as 0.
    pub(crate) ignore_yaw: bool,
    /// The EPSG code of the coordinate system of a file that names none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) crs: Option<u32>,
    /// The metres a pixel of a bare image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) resolution: Option<Metres>,
    /// In a bare image, dark marks thinner than so many metres are floor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) min_wall: Option<Metres>,
}

/// A length that is compared by its bits, so that it is equal to itself whatever it is.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(transparent)]
pub(crate) struct Metres(pub f64);

impl PartialEq for Metres {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Metres {}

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

    /// The coordinate system of a file that names none, by its EPSG code. The site is in degrees.
    #[must_use]
    pub fn crs(self, epsg: u32) -> Self {
        Self { crs: Some(epsg), ..self }
    }

    /// Reads a bare image as a site with so many metres a pixel, and its origin at the bottom left.
    #[must_use]
    pub fn resolution(self, metres: f64) -> Self {
        Self { resolution: Some(Metres(metres)), ..self }
    }

    /// Takes dark marks of such an image as floor, if they are thinner than so many metres.
    #[must_use]
    pub fn min_wall(self, metres: f64) -> Self {
        Self { min_wall: Some(Metres(metres)), ..self }
    }

    #[cfg(feature = "read")]
    pub(crate) fn validate(self) -> crate::error::Result<()> {
        use crate::limits::setting_within;
        self.resolution
            .map_or(Ok(()), |size| setting_within("resolution", size.0, 0.001..=100.0))?;
        self.min_wall.map_or(Ok(()), |size| setting_within("min-wall", size.0, 0.0..=10.0))
    }
}
