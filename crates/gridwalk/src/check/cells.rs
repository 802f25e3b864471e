//! Replays routes on cells. O(cells + moves).

use super::apart;
use super::trips::{self, Terms};
use crate::error::{Error, Result};
use crate::plan::{CellJob, CellPlan, in_moves, thousandths};
use crate::warning::{WarningKind, Warnings};
use crate::{Cell, CellRoute, CellSummary, Grid, Ground};

pub(super) fn replay(map: &Grid, plan: &mut CellPlan) -> Result<Warnings> {
    let job = &plan.job;
    let grid = job.ground(map)?;
    let drivers: Vec<usize> = plan.routes.iter().map(|route| route.robot).collect();
    let terms = trips::terms(&drivers, &job.robots, job.battery, job.trips)?;
    let mut summary =
        CellSummary { lower_bound: plan.summary.lower_bound, ..CellSummary::default() };
    let mut entered = vec![false; grid.len()];
    let (turn_cost, mut total) = (thousandths(job.turn_cost), 0);
    let mut loads = vec![0; job.robots.len()];
    for (route, terms) in plan.routes.iter().zip(&terms) {
        drive(&grid, route, terms, &mut entered)?;
        let cost = route.cost(turn_cost);
        if let Some(budget) = terms.budget.filter(|&budget| cost > thousandths(budget)) {
            return Err(Error::rejected(format!(
                "{} costs {}, but its battery holds {budget}",
                terms.name,
                in_moves(cost)
            )));
        }
        summary.moves += route.moves.len() as u64;
        summary.turns += route.turns();
        total += cost;
        loads[route.robot] += route.elapsed(turn_cost);
    }
    let passings = if job.apart { apart::cells::passings(plan)? } else { Vec::new() };
    summary.cost = in_moves(total);
    summary.makespan = loads.iter().copied().max().filter(|_| loads.len() > 1).map(in_moves);

    let first_missed = count_work(&grid, job, &entered, &mut summary);
    match (job.cells, first_missed) {
        (Some(wanted), _) => judge_visit(&grid, job, wanted, &summary)?,
        (None, Some(cell)) if job.trips.is_none() => {
            return Err(Error::rejected(format!(
                "the plan misses {} of the work cells, the first at {cell}",
                summary.missed
            )));
        }
        _ => {}
    }
    let mut warnings = Warnings::default();
    if job.cells.is_none() && summary.unreachable > 0 {
        warnings.add(
            WarningKind::LeftOut,
            format!(
                "no start can reach {} of the work cells; they are left out",
                summary.unreachable
            ),
        );
    }
    if job.cells.is_none() && summary.missed > 0 {
        warnings.add(
            WarningKind::LeftOut,
            format!("the trips allowed leave out {} of the work cells", summary.missed),
        );
    }
    (plan.summary, plan.passings) = (summary, passings);
    Ok(warnings)
}

fn drive(grid: &Grid, route: &CellRoute, terms: &Terms<Cell>, entered: &mut [bool]) -> Result<()> {
    let fault = |what: String| Err(Error::rejected(format!("{} {what}", terms.name)));
    let mut here = route.start;
    if here != terms.start {
        return fault(format!("starts at {here}, not at {}", terms.start));
    }
    if !grid.is_free(here) {
        return fault(format!("starts at {here}, which is not a free cell"));
    }
    entered[grid.index(here)] = true;
    for (number, &heading) in (1_u64..).zip(&route.moves) {
        let next = here.step(heading);
        if !grid.is_free(next) {
            return fault(format!(
                "leaves the free cells at move {number}, going {} from {here}",
                heading.letter()
            ));
        }
        here = next;
        entered[grid.index(here)] = true;
    }
    match terms.end {
        Some(end) if end != here => fault(format!("ends at {here}, not at {end}")),
        _ => Ok(()),
    }
}

/// Sorts the work cells into covered, missed and unreachable. Returns the first missed one.
fn count_work(
    grid: &Grid,
    job: &CellJob,
    entered: &[bool],
    summary: &mut CellSummary,
) -> Option<Cell> {
    let reachable = grid.reachable(job.robots.iter().map(|robot| robot.start));
    let mut first_missed = None;
    for index in (0..grid.len()).filter(|&index| grid.ground[index] == Ground::Work) {
        if entered[index] {
            summary.covered += 1;
        } else if reachable[index] {
            summary.missed += 1;
            first_missed.get_or_insert(index);
        } else {
            summary.unreachable += 1;
        }
    }
    first_missed.map(|index| grid.cell(index))
}

fn judge_visit(grid: &Grid, job: &CellJob, wanted: u64, summary: &CellSummary) -> Result<()> {
    let mut transit_starts: Vec<Cell> = job.robots.iter().map(|robot| robot.start).collect();
    transit_starts.retain(|&start| grid.ground(start) == Ground::Transit);
    transit_starts.sort_unstable();
    transit_starts.dedup();
    let visited = summary.covered + transit_starts.len() as u64;
    if visited != wanted {
        return Err(Error::rejected(format!(
            "the walk visits {visited} distinct cells, not {wanted}"
        )));
    }
    match job.max_moves {
        Some(most) if summary.moves > most => Err(Error::rejected(format!(
            "the walk takes {} moves, but the job allows {most}",
            summary.moves
        ))),
        _ => Ok(()),
    }
}
