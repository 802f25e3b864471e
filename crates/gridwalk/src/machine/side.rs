//! Left and right.

use serde::{Deserialize, Serialize};

/// A side of the machine, as it drives forwards.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Counter-clockwise from ahead.
    Left,
    /// Clockwise from ahead.
    Right,
}

impl Side {
    /// 1 for the left and −1 for the right, as y in the body's frame.
    pub(crate) fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}
