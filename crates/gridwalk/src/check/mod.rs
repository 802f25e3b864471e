//! Replays a plan on its map. It imports no job, so it can judge any of them.

mod apart;
mod barrier;
mod cells;
pub(crate) mod site;
mod trips;

use crate::error::{Error, Result};
use crate::plan::{Body, Plan};
use crate::warning::WarningKind;
use crate::{Grid, Map, Site};

const OTHER_MAP: &str = "the plan was made for another map, or the map has changed since";

/// Replays a plan, edited or not, and returns it with its summary counted afresh.
///
/// Another map than the plan's, or a summary that an edit left stale, is one of the result's
/// [`warnings`](Plan::warnings). A stored lower bound is passed on, and is not proved again.
///
/// # Errors
/// [`Rejected`](crate::ErrorKind::Rejected) names the plan's first fault. A plan for the other
/// kind of map is bad input.
pub fn check(map: &Map, plan: &Plan) -> Result<Plan> {
    let (view, hash) = match map {
        Map::Cells(grid) => (View::Cells(grid), grid.hash()),
        Map::Site(site) => (View::Site(site), site.hash()),
    };
    let mut body = plan.body.clone();
    let stored_hash = match &mut body {
        Body::Cells(plan) => &mut plan.job.map,
        Body::Site(plan) => &mut plan.job.map,
        Body::Barrier(plan) => &mut plan.job.map,
    };
    let other_map = stored_hash.replace(hash.clone()).is_some_and(|stored| stored != hash);
    let mut fresh = replay(view, body)
        .map_err(|error| if other_map { error.adding(OTHER_MAP) } else { error })?;
    if fresh.summary() != plan.summary() {
        fresh
            .warnings
            .add(WarningKind::Stale, "the stored summary is stale; the figures are counted afresh");
    }
    if (fresh.cell_passings(), fresh.site_passings())
        != (plan.cell_passings(), plan.site_passings())
    {
        let message = "the stored order of passing is stale; it is listed afresh";
        fresh.warnings.add(WarningKind::Stale, message);
    }
    if other_map || beats_its_bound(&fresh) {
        let reason = if other_map { OTHER_MAP } else { "the plan beats its stored lower bound" };
        fresh.warnings.add(WarningKind::Stale, format!("{reason}; the bound is dropped"));
        match &mut fresh.body {
            Body::Cells(plan) => plan.summary.lower_bound = 0.0,
            Body::Site(plan) => plan.summary.lower_bound = 0.0,
            Body::Barrier(plan) => plan.summary.lower_bound = plan.paths.len() as u64,
        }
    }
    Ok(Plan { bound_is_proved: plan.bound_is_proved, ..fresh })
}

/// A borrowed map of either kind.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Cells(&'a Grid),
    Site(&'a Site),
}

/// Checks a job's own plan, whose summary holds only the lower bound, and fills in the rest.
pub(crate) fn certify(map: View<'_>, body: Body) -> Result<Plan> {
    let plan = replay(map, body).map_err(Error::of_own_plan)?;
    if beats_its_bound(&plan) {
        return Err(Error::rejected("it beats its own lower bound").of_own_plan());
    }
    Ok(Plan { bound_is_proved: true, ..plan })
}

fn beats_its_bound(plan: &Plan) -> bool {
    plan.summary().objective() < plan.summary().lower_bound()
}

/// Each kind's `replay` recounts the order of passing, and all of the summary but the lower bound.
/// It returns its warnings.
fn replay(map: View<'_>, mut body: Body) -> Result<Plan> {
    let warnings = match (map, &mut body) {
        (View::Cells(grid), Body::Cells(plan)) => cells::replay(grid, plan),
        (View::Cells(grid), Body::Barrier(plan)) => barrier::replay(grid, plan),
        (View::Site(site), Body::Site(plan)) if plan.job.units == site.frame.units() => {
            site::replay(site, plan)
        }
        _ => Err(Error::bad_input(
            "the plan and the map are in different units (cells, metres or degrees); give the plan's own map",
        )),
    }?;
    Ok(Plan { warnings, ..Plan::new(body) })
}
