//! Who lets whom pass, and where.

use serde::{Deserialize, Serialize};

/// One rule of the order of passing: `robot` goes no further than the plan has it at `time`
/// before `lets_pass` has got as far as the plan has that one at `until`.
///
/// Robots that keep all these rules never touch, and never hold each other up for good, whatever
/// their pace. `P` is a [`Cell`](crate::Cell) or a [`Position`](crate::Position).
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Passing{P}", description = "Who lets whom pass, and where.")
)]
#[non_exhaustive]
pub struct Passing<P> {
    /// The robot that may have to stop, counted from 0.
    pub robot: usize,
    /// Where it stops.
    pub at: P,
    /// When the plan has it go on from there: a cost on cells, seconds on a site.
    pub time: f64,
    /// The robot that goes first.
    pub lets_pass: usize,
    /// When the plan has that one out of the way. It is never after `time`.
    pub until: f64,
}
