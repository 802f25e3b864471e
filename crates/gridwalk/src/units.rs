//! What the numbers of a map, an area, a track or a plan mean.

use serde::{Deserialize, Serialize};

/// What positions count: row and column, x and y, or longitude and latitude.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Units {
    #[default]
    Cells,
    Metres,
    Degrees,
}
