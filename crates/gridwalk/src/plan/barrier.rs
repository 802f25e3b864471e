//! A barrier's plan: its job, blocks, proof and summary.

use serde::{Deserialize, Serialize};

use super::CellRoute;
use super::stored::{Kind, is_default};
use crate::units::Units;
use crate::{Cell, CellSet};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct BarrierPlan {
    pub job: BarrierJob,
    pub blocked: Vec<Cell>,
    /// Paths from one side to the other that share no cell between the sides: each needs a block.
    #[serde(default)]
    pub paths: Vec<ProofPath>,
    #[serde(default)]
    pub summary: BarrierSummary,
}

/// All that the check of a barrier needs beside the map.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct BarrierJob {
    pub kind: Kind,
    pub units: Units,
    /// A hash of the map before it is scaled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub map: Option<String>,
    /// The width of each letter of the map, in cells. Every position counts scaled cells.
    pub scale: u32,
    pub from: CellSet,
    pub to: CellSet,
    /// Paths go only right and down.
    pub monotone: bool,
    /// No two blocks share a side or a corner.
    pub spaced: bool,
}

/// A path from one side of a barrier to the other.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub(crate) struct ProofPath(pub CellRoute);

/// The figures of a barrier.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct BarrierSummary {
    /// Cells blocked.
    pub blocks: u64,
    /// No barrier for this job has fewer blocks.
    pub lower_bound: u64,
}
