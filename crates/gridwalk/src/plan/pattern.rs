//! The owner's choices on a site: how the route looks, and which areas it works.

use serde::{Deserialize, Serialize};

use super::stored::is_default;
use crate::{Area, Position};

/// How the ground inside the edge laps is covered.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pattern {
    /// Straight, even, parallel lanes, worked side by side.
    Stripes,
    /// Laps inwards to the middle.
    Rings,
    /// Whatever takes least time.
    Fastest,
    /// The laps alone.
    Edges,
}

/// When the edge laps are driven.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum LapOrder {
    /// Before the lanes.
    First,
    /// After the lanes, which hides the marks of their turns.
    Last,
}

/// An area that a job works whole, before the next.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ChosenArea {
    /// How it was asked for. A file of many parcels is read with it. It is empty for a room that
    /// has no place of its own in the order.
    pub which: String,
    /// What its legs call it.
    pub name: String,
    pub ground: Area,
    /// Of its lanes, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub angle: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edge_laps: Option<u32>,
}

/// What a lap does at a corner that is tighter than the machine can work.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Corners {
    /// It lifts the tool, turns, and sets it down again, so that nothing is left.
    Square,
    /// It works round the corner, and leaves a crescent.
    Round,
}

/// A curve that the lanes are parallel to.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct GuideCurve {
    pub points: Vec<Position>,
    /// Whether it is the edge of a pass, and not its middle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_edge: bool,
}
