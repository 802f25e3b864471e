//! A plan on a site: its job, routes and summary.

mod berths;
mod ground;
mod job;
mod station;

use serde::{Deserialize, Serialize};

pub(crate) use self::berths::Berths;
pub(crate) use self::ground::{SiteGround, ToolLimit};
pub(crate) use self::job::{CLIMB, DESCENT, RULES, SiteJob, Stroke};
pub(crate) use self::station::Station;
use super::Passing;
use super::stored::is_default;
use crate::Position;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct SitePlan {
    pub job: SiteJob,
    pub routes: Vec<SiteRoute>,
    /// For robots that keep apart: the order of passing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub passings: Vec<Passing<Position>>,
    #[serde(default)]
    pub summary: SiteSummary,
}

impl SitePlan {
    /// The lines that its own routes drive with the tool on.
    pub fn strokes(&self) -> impl Iterator<Item = Stroke> + '_ {
        // Any tool but a disc on the centre also sweeps in the turn from one leg to the next.
        let tool = self.job.machine().tool;
        let goes_on =
            move |a: &Leg, b: &Leg| !tool.is_plain() && a.kind.is_working() && b.kind.is_working();
        let runs = self.routes.iter().flat_map(move |route| route.legs.chunk_by(goes_on));
        runs.filter(|legs| legs[0].kind.is_working() && !legs[0].points.is_empty()).map(
            move |legs| {
                let points = legs.iter().flat_map(|leg| &leg.points).copied().collect();
                self.job.stroke(tool.spacing(), points)
            },
        )
    }
}

/// One trip of one robot over a site.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SiteRoute {
    #[serde(default)]
    pub(crate) robot: usize,
    pub(crate) legs: Vec<Leg>,
}

impl SiteRoute {
    /// The robot that drives it, counted from 0.
    pub fn robot(&self) -> usize {
        self.robot
    }

    /// Its legs, each starting where the one before ends.
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }
}

/// A stretch of a route with one purpose.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leg {
    pub(crate) kind: LegKind,
    pub(crate) points: Vec<Position>,
    /// Whether it is driven backwards, with the tool off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reverse: bool,
    /// The name of the area that it works.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) area: Option<String>,
    /// The seconds that the robot waits before it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) wait_s: f64,
}

impl Leg {
    /// Forwards, and in no named area.
    pub(crate) fn new(kind: LegKind, points: Vec<Position>) -> Self {
        Self { kind, points, reverse: false, area: None, wait_s: 0.0 }
    }

    /// Whether it is driven backwards.
    pub fn is_reverse(&self) -> bool {
        self.reverse
    }

    /// The name of the area that it works, if that has one.
    pub fn area(&self) -> Option<&str> {
        self.area.as_deref()
    }

    /// The seconds that the robot waits before it, to keep apart from the others.
    pub fn wait_s(&self) -> f64 {
        self.wait_s
    }

    /// What the leg is for.
    pub fn kind(&self) -> LegKind {
        self.kind
    }

    /// Its corners, both ends included. The robot drives straight from each to the next.
    pub fn points(&self) -> &[Position] {
        &self.points
    }
}

/// What a [`Leg`] is for.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LegKind {
    /// Sweeps along an edge.
    Lap,
    /// Sweeps across the open ground.
    Lane,
    /// Drives with the tool off.
    Transit,
    /// Leaves or enters a dock's station, or a place too near a wall, with the tool off.
    Dock,
}

impl LegKind {
    /// Whether the tool runs.
    pub fn is_working(self) -> bool {
        matches!(self, Self::Lap | Self::Lane)
    }
}

/// The figures of a plan on a site, as totals over its routes.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SiteSummary {
    /// Metres driven.
    pub length_m: f64,
    /// Seconds of driving, turning and stopping, and of a flight's climbs and descents.
    pub time_s: f64,
    /// In a fleet, the seconds of the busiest robot, with its waits.
    #[serde(skip_serializing_if = "is_default")]
    pub makespan: Option<f64>,
    /// No plan for this job takes fewer seconds or, in a fleet, has a lower makespan.
    pub lower_bound: f64,
    /// Square metres of work ground that are swept, now or earlier.
    pub swept_m2: f64,
    /// Square metres of work ground within reach that are not swept.
    pub missed_m2: f64,
    /// Square metres of work ground that the tool cannot reach. With the two before, that is all of it.
    pub unreachable_m2: f64,
    /// Square metres swept more than once: the tool's width times its way, less the ground swept.
    pub twice_m2: f64,
    /// With a terrain, the degrees of the steepest climb or descent on the ground.
    #[serde(skip_serializing_if = "is_default")]
    pub climb_deg: Option<f64>,
    /// The same across the way.
    #[serde(skip_serializing_if = "is_default")]
    pub side_slope_deg: Option<f64>,
    /// With a tank, the square metres that each route works.
    #[serde(skip_serializing_if = "is_default")]
    pub loads_m2: Vec<f64>,
    /// The named areas, in the order in which they are begun.
    #[serde(skip_serializing_if = "is_default")]
    pub areas: Vec<AreaSummary>,
}

/// The figures of one named area.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AreaSummary {
    /// As its legs give it.
    pub name: String,
    /// Seconds of work there, with the transits within that work but not the way there.
    pub time_s: f64,
}
