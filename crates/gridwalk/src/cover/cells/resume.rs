//! What earlier plans and tracks have covered, and where they left the robots. O(cells + moves).

use super::carry_over::Rescale;
use crate::cover::robot::{Earlier, Handover};
use crate::error::{Error, Result};
use crate::plan::{Body, CellJob, CellPlan, PlacedRobot};
use crate::units::Units;
use crate::{Cell, CellSet, Grid, Track, limits};

/// All earlier work, in the cells of the new job.
#[derive(Default)]
pub(super) struct Resumed {
    pub done: CellSet,
    /// By robot. Later work overrides earlier, and a track is the first robot's.
    pub handovers: Vec<Handover<Cell>>,
}

pub(super) fn resume(earlier: &[Earlier], map: &Grid, job: &CellJob) -> Result<Resumed> {
    let mut resumed = Resumed::default();
    if earlier.is_empty() {
        return Ok(resumed);
    }
    let grid = map.scaled(job.scale)?;
    let mut done = vec![false; grid.len()];
    for work in earlier {
        let handovers = match work {
            Earlier::Track(track) => follow(track, &grid, &mut done),
            Earlier::Plan(plan) => match &plan.body {
                Body::Cells(plan) => replay(plan, map, job.scale, &mut done),
                _ => Err(Error::bad_input(
                    "the earlier plan holds no routes on cells; give one that was made for this map",
                )),
            },
        };
        for (robot, new) in handovers.map_err(|error| error.about("done"))?.into_iter().enumerate()
        {
            match resumed.handovers.get_mut(robot) {
                Some(old) => *old = Handover { dock: new.dock.or(old.dock), ..new },
                None => resumed.handovers.push(new),
            }
        }
    }
    resumed.done = (0..grid.len()).filter(|&index| done[index]).map(|i| grid.cell(i)).collect();
    Ok(resumed)
}

/// A cell of the new scale is done when every old cell that overlaps it is.
fn replay(
    plan: &CellPlan,
    map: &Grid,
    scale: u32,
    done: &mut [bool],
) -> Result<Vec<Handover<Cell>>> {
    let old = map.scaled(plan.job.scale)?;
    let mut covered = plan.job.done.mask(&old);
    let mut stands: Vec<Cell> = plan.job.robots.iter().map(|robot| robot.start).collect();
    for route in &plan.routes {
        for cell in route.cells() {
            if cell.row() >= old.rows() || cell.col() >= old.cols() {
                return Err(Error::bad_input(
                    "a route of the earlier plan leaves the map; give the map that it was made for",
                ));
            }
            covered[old.index(cell)] = true;
            if let Some(stands) = stands.get_mut(route.robot) {
                *stands = cell;
            }
        }
    }
    let rescale = Rescale::new(plan.job.scale, scale);
    for (index, done) in done.iter_mut().enumerate() {
        *done = *done || rescale.overlapped(index, map.cols()).all(|cell| covered[old.index(cell)]);
    }
    let handover = |(stands, robot): (Cell, &PlacedRobot<Cell>)| Handover {
        end: None,
        heading: None,
        stands: rescale.cell(stands),
        dock: Some(rescale.cell(robot.dock)),
    };
    Ok(stands.into_iter().zip(&plan.job.robots).map(handover).collect())
}

/// Points are joined by straight lines, so a track may list its corners only.
fn follow(track: &Track, grid: &Grid, done: &mut [bool]) -> Result<Vec<Handover<Cell>>> {
    if track.units.is_some_and(|units| units != Units::Cells) {
        return Err(Error::bad_input(
            "the track is in metres or degrees, but the map is of cells; give it the columns row and col",
        ));
    }
    let cell_at = |[row, col]: [f64; 2]| {
        let within = |value: f64, side: u32| (0.0..f64::from(side)).contains(&value.round());
        let on_map = within(row, grid.rows()) && within(col, grid.cols());
        on_map.then(|| Cell::new(row.round() as u32, col.round() as u32)).ok_or_else(|| {
            Error::bad_input(format!(
                "the track's point {row},{col} is off the map of {} rows and {} columns; \
                 give the row first, at the scale of this job",
                grid.rows(),
                grid.cols()
            ))
        })
    };
    let mut moves = 0;
    for stroke in &track.strokes {
        for (&from, &to) in stroke.first().into_iter().chain(stroke).zip(stroke) {
            done[grid.index(cell_at(to)?)] = true;
            let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).ceil() as u32;
            moves += u64::from(steps);
            limits::MOVES.admit(moves)?;
            for share in (1..steps).map(|step| f64::from(step) / f64::from(steps)) {
                let point = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
                done[grid.index(cell_at(point)?)] = true;
            }
        }
    }
    Ok(vec![Handover { stands: cell_at(track.last)?, dock: None, end: None, heading: None }])
}
