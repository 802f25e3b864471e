//! Plans: routes, barriers, their summaries and the stored format.

mod barrier;
mod cells;
mod passing;
mod pattern;
mod robot;
pub(crate) mod rules;
mod site;
mod stored;
mod timeline;

pub use barrier::BarrierSummary;
pub(crate) use barrier::{BarrierJob, BarrierPlan, ProofPath};
pub(crate) use cells::{CellJob, CellPlan, MOVE, in_moves, thousandths};
pub use cells::{CellRoute, CellSummary};
pub use passing::Passing;
pub(crate) use pattern::{ChosenArea, GuideCurve};
pub use pattern::{Corners, LapOrder, Pattern};
pub use robot::End;
pub(crate) use robot::{PlacedRobot, Queueing, queueing};
use serde::Serialize;
pub use site::{AreaSummary, Leg, LegKind, SiteRoute, SiteSummary};
pub(crate) use site::{
    Berths, CLIMB, DESCENT, RULES, SiteGround, SiteJob, SitePlan, Station, Stroke, ToolLimit,
};
pub(crate) use stored::Kind;
pub(crate) use timeline::Waypoint;
pub(crate) use timeline::{StepTime, Timeline};

use crate::warning::{Warning, Warnings};
use crate::{Cell, Position, ReadOptions};

/// What a job returns: routes or a barrier, with the job that they answer and a summary.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) body: Body,
    pub(crate) warnings: Warnings,
    /// Whether a job proved its lower bound, and no file has stood in between.
    pub(crate) bound_is_proved: bool,
}

/// A plan equals its stored copy.
impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body && self.warnings == other.warnings
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "a plan has one body, and is never kept in bulk")]
pub(crate) enum Body {
    Cells(CellPlan),
    Site(SitePlan),
    Barrier(BarrierPlan),
}

/// The figures of a plan.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Summary<'a> {
    /// Of routes on cells.
    Cells(&'a CellSummary),
    /// Of routes on a site.
    Site(&'a SiteSummary),
    /// Of a barrier.
    Barrier(&'a BarrierSummary),
}

impl Summary<'_> {
    /// What the job makes small: the cost, the seconds or the blocks; in a fleet, the makespan.
    pub fn objective(self) -> f64 {
        match self {
            Self::Cells(summary) => summary.makespan.unwrap_or(summary.cost),
            Self::Site(summary) => summary.makespan.unwrap_or(summary.time_s),
            Self::Barrier(summary) => summary.blocks as f64,
        }
    }

    /// No plan for the job has a smaller [`objective`](Self::objective). It is proved, never estimated.
    pub fn lower_bound(self) -> f64 {
        match self {
            Self::Cells(summary) => summary.lower_bound,
            Self::Site(summary) => summary.lower_bound,
            Self::Barrier(summary) => summary.lower_bound as f64,
        }
    }
}

impl Plan {
    pub(crate) fn new(body: Body) -> Self {
        Self { body, warnings: Warnings::default(), bound_is_proved: false }
    }

    /// The trips of a plan on cells, each robot's in driving order. Other plans have none.
    pub fn cell_routes(&self) -> &[CellRoute] {
        if let Body::Cells(plan) = &self.body { &plan.routes } else { &[] }
    }

    /// The trips of a plan on a site, each robot's in driving order. Other plans have none.
    pub fn site_routes(&self) -> &[SiteRoute] {
        if let Body::Site(plan) = &self.body { &plan.routes } else { &[] }
    }

    /// The order of passing of robots that keep apart on cells. Other plans have none.
    pub fn cell_passings(&self) -> &[Passing<Cell>] {
        if let Body::Cells(plan) = &self.body { &plan.passings } else { &[] }
    }

    /// The order of passing of robots that keep apart on a site. Other plans have none.
    pub fn site_passings(&self) -> &[Passing<Position>] {
        if let Body::Site(plan) = &self.body { &plan.passings } else { &[] }
    }

    /// The cells that a barrier blocks. Other plans have none.
    pub fn blocked(&self) -> &[Cell] {
        if let Body::Barrier(plan) = &self.body { &plan.blocked } else { &[] }
    }

    /// The plan's figures.
    pub fn summary(&self) -> Summary<'_> {
        match &self.body {
            Body::Cells(plan) => Summary::Cells(&plan.summary),
            Body::Site(plan) => Summary::Site(&plan.summary),
            Body::Barrier(plan) => Summary::Barrier(&plan.summary),
        }
    }

    /// What the user should hear, such as work that is out of reach. Warnings are not stored.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same warnings, each with its kind and the settings that it names.
    pub fn warning_details(&self) -> &[Warning] {
        self.warnings.details()
    }

    /// The areas that its job chose, each as it was asked for. A file of many parcels is read
    /// with them.
    pub fn areas(&self) -> Vec<String> {
        let Body::Site(plan) = &self.body else { return Vec::new() };
        let mut choices: Vec<_> = plan.job.areas.iter().map(|area| area.which.clone()).collect();
        choices.retain(|which| !which.is_empty());
        choices.dedup();
        choices
    }

    /// How the plan's map was read.
    pub fn read_options(&self) -> ReadOptions {
        if let Body::Site(plan) = &self.body { plan.job.read } else { ReadOptions::default() }
    }
}
