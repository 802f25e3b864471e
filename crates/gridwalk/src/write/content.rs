//! A map paired with a plan of its own kind, so that no writer meets a mismatch.

use crate::error::{Error, Result};
use crate::plan::{BarrierPlan, Body, CellPlan, SitePlan};
use crate::{DriveReport, Grid, Map, Plan, Site};

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Grid(&'a Grid),
    CellRoutes(&'a Grid, &'a CellPlan),
    Barrier(&'a Grid, &'a BarrierPlan),
    Site(&'a Site),
    SiteRoutes(&'a Site, &'a SitePlan),
    Drive(&'a Site, &'a DriveReport),
}

impl<'a> Content<'a> {
    pub fn of(map: &'a Map, plan: Option<&'a Plan>) -> Result<Self> {
        match (map, plan.map(|plan| &plan.body)) {
            (Map::Cells(grid), None) => Ok(Self::Grid(grid)),
            (Map::Cells(grid), Some(Body::Cells(plan))) => Ok(Self::CellRoutes(grid, plan)),
            (Map::Cells(grid), Some(Body::Barrier(plan))) => Ok(Self::Barrier(grid, plan)),
            (Map::Site(site), None) => Ok(Self::Site(site)),
            (Map::Site(site), Some(Body::Site(plan))) if plan.job.units == site.frame.units() => {
                Ok(Self::SiteRoutes(site, plan))
            }
            _ => Err(Error::bad_input(
                "the plan is for another kind of map; give the plan's own map",
            )),
        }
    }
}
