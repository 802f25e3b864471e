//! Completes a job on cells from its map and from earlier work, and refuses one that cannot start.

use super::carry_over::differences;
use super::resume::resume;
use crate::check::{View, certify};
use crate::cover::robot::{Earlier, Handover};
use crate::error::{Error, Result};
use crate::plan::{Body, CellJob, CellPlan, End, PlacedRobot, in_moves};
use crate::warning::{WarningKind, Warnings};
use crate::{Cell, CellRoute, CellSet, CellSummary, Grid, Ground, Plan, limits};

/// A job whose robots stand on free cells and can reach their docks and ends.
pub(crate) struct Setup {
    pub job: CellJob,
    /// The ground as the job sees it.
    pub grid: Grid,
    pub warnings: Warnings,
}

impl Setup {
    /// `robots` completes the robots from what earlier work hands on, and the default start.
    pub fn new(
        job: &CellJob,
        map: &Grid,
        earlier: &[Earlier],
        robots: impl FnOnce(
            &[Handover<Cell>],
            &dyn Fn() -> Result<Cell>,
        ) -> Result<Vec<PlacedRobot<Cell>>>,
    ) -> Result<Self> {
        let mut job = CellJob { map: Some(map.hash()), ..job.clone() };
        let resumed = resume(earlier, map, &job)?;
        job.done = resumed.done;
        let grid = job.ground(map)?;
        let first = || {
            let region = grid.largest_region();
            region.map(|region| region.first).ok_or_else(|| no_free_cell(&job))
        };
        job.robots = robots(&resumed.handovers, &first)?;
        job.validate()?;
        for placed in &job.robots {
            admit(&grid, &job, placed)?;
        }
        let mut warnings = Warnings::default();
        for work in earlier {
            if let Earlier::Plan(plan) = work
                && let Body::Cells(plan) = &plan.body
            {
                warnings.extend(differences(&plan.job, &job, map, &grid)?);
            }
        }
        Ok(Self { job, grid, warnings })
    }

    /// Refuses a job that has no work, unless earlier work has finished it.
    pub fn require_work(&mut self, map: &Grid) -> Result<()> {
        let has_work = |grid: &Grid| grid.ground.contains(&Ground::Work);
        if has_work(&self.grid) {
            return Ok(());
        }
        if has_work(&CellJob { done: CellSet::default(), ..self.job.clone() }.ground(map)?) {
            self.warnings.add(WarningKind::NothingToDo, "all the work is done already");
            return Ok(());
        }
        Err(match &self.job.zone {
            _ if !has_work(map) => Error::bad_input("the map has no work cell; mark some with a `.`"),
            Some(_) => Error::bad_input(
                "the zones hold no work cell outside the keep-outs; give a zone as ROW,COL:ROW,COL on the map",
            )
            .about("zone"),
            None => Error::bad_input("the keep-outs leave no work cell; make them smaller")
                .about("keepout"),
        })
    }

    /// The checked plan of these routes. The bound is in thousandths of a move.
    pub fn finish(self, map: &Grid, routes: Vec<CellRoute>, lower_bound: u64) -> Result<Plan> {
        drop(self.grid);
        limits::MOVES.admit(routes.iter().map(|route| route.moves.len() as u64).sum())?;
        let lower_bound = in_moves(lower_bound);
        let summary = CellSummary { lower_bound, ..CellSummary::default() };
        let body = Body::Cells(CellPlan { job: self.job, routes, passings: Vec::new(), summary });
        let mut plan = certify(View::Cells(map), body)?;
        plan.warnings.prepend(self.warnings);
        Ok(plan)
    }
}

fn no_free_cell(job: &CellJob) -> Error {
    Error::bad_input(if job.keepout.is_empty() {
        "the map has no free cell to start on; mark some with a `.`"
    } else {
        "the map has no free cell outside the keep-outs to start on; make them smaller"
    })
}

fn admit(grid: &Grid, job: &CellJob, placed: &PlacedRobot<Cell>) -> Result<()> {
    let uses_dock = job.battery.is_some() || placed.end == End::Dock;
    let end = if let End::At(end) = placed.end { Some(end) } else { None };
    let others = [("dock", Some(placed.dock).filter(|_| uses_dock)), ("end", end)];
    let others = others.into_iter().filter_map(|(name, place)| Some((name, place?)));
    if !grid.is_free(placed.start) {
        let nearest = nearest(grid, placed.start, |index| grid.ground[index] != Ground::Forbidden);
        let nearest = nearest.ok_or_else(|| no_free_cell(job))?;
        let (start, fault) = (placed.start, fault(grid, job, placed.start));
        let message = format!("the start {start} {fault}; the nearest free cell is {nearest}");
        return Err(Error::bad_input(message).about("start"));
    }
    let mut reachable = None;
    for (name, place) in others.filter(|&(_, place)| place != placed.start) {
        let reachable = reachable.get_or_insert_with(|| grid.reachable([placed.start]));
        if grid.is_free(place) && reachable[grid.index(place)] {
            continue;
        }
        let (start, fault) = (placed.start, fault(grid, job, place));
        let nearest = nearest(grid, place, |index| reachable[index]).unwrap_or(start);
        let message = format!(
            "the {name} {place} {fault}; the nearest free cell that the start {start} can reach is {nearest}"
        );
        let error = if grid.is_free(place) { Error::impossible } else { Error::bad_input };
        return Err(error(message).about(name));
    }
    Ok(())
}

fn fault(grid: &Grid, job: &CellJob, place: Cell) -> String {
    let (rows, cols) = (grid.rows(), grid.cols());
    if place.row() >= rows || place.col() >= cols {
        format!("is off the map of {rows} rows and {cols} columns, counted from 0")
    } else if grid.is_free(place) {
        "is walled off".into()
    } else if job.keepout.mask(grid)[grid.index(place)] {
        "is in a keep-out".into()
    } else {
        "is blocked".into()
    }
}

fn nearest(grid: &Grid, place: Cell, allowed: impl Fn(usize) -> bool) -> Option<Cell> {
    let squared = |a: u32, b: u32| u128::from(a.abs_diff(b)).pow(2);
    let distance =
        |cell: &Cell| squared(cell.row(), place.row()) + squared(cell.col(), place.col());
    (0..grid.len()).filter(|&index| allowed(index)).map(|i| grid.cell(i)).min_by_key(distance)
}
