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
