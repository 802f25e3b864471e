//! The settings of an earlier plan: those that a resumed job keeps, and those that a new one drops.

use crate::error::Result;
use crate::plan::{CellJob, End, Kind, PlacedRobot};
use crate::warning::{Warning, WarningKind};
use crate::{Cell, CellSet, Grid, Ground};

/// From the cells of one scale to those of another.
#[derive(Clone, Copy)]
pub(super) struct Rescale {
    from: u64,
    to: u64,
}

impl Rescale {
    /// Both scales are 1 or more.
    pub fn new(from: u32, to: u32) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    /// The new cell under the middle of an old one.
    pub fn cell(self, cell: Cell) -> Cell {
        let middle = |old: u32| (2 * u64::from(old) + 1) * self.to / (2 * self.from);
        let middle = |old| middle(old).min(u32::MAX.into()) as u32;
        Cell::new(middle(cell.row()), middle(cell.col()))
    }

    /// The old cells that the new cell of this index overlaps, on a map of `cols` cells at scale 1.
    pub fn overlapped(self, index: usize, cols: u32) -> impl Iterator<Item = Cell> {
        let Self { from, to } = self;
        let old = move |new: u64| (new * from / to) as u32..((new + 1) * from).div_ceil(to) as u32;
        let (index, cols) = (index as u64, u64::from(cols) * to);
        old(index / cols).flat_map(move |row| old(index % cols).map(move |col| Cell::new(row, col)))
    }
}

/// The cells at `scale` that overlap a set of `old`. So a keep-out never shrinks.
fn rescaled(set: &CellSet, old: &CellJob, map: &Grid, scale: u32) -> Result<CellSet> {
    if old.scale == scale || set.is_empty() {
        return Ok(set.clone());
    }
    let (before, after) = (map.scaled(old.scale)?, map.scaled(scale)?);
    let (marked, rescale) = (set.mask(&before), Rescale::new(old.scale, scale));
    let overlaps = |&index: &usize| {
        rescale.overlapped(index, map.cols()).any(|cell| marked[before.index(cell)])
    };
    Ok((0..after.len()).filter(overlaps).map(|index| after.cell(index)).collect())
}

/// `job` with the keep-outs of all the `resumed` jobs and, if it has none, the zones of the last.
pub(super) fn with_areas(job: &CellJob, resumed: &[CellJob], map: &Grid) -> Result<CellJob> {
    let mut job = job.clone();
    for old in resumed {
        job.keepout.add(&rescaled(&old.keepout, old, map, job.scale)?);
    }
    if let (None, Some(old @ CellJob { zone: Some(zone), .. })) = (&job.zone, resumed.last()) {
        job.zone = Some(rescaled(zone, old, map, job.scale)?);
    }
    Ok(job)
}

/// Gives each robot that has the default end its end in `old`.
pub(super) fn keep_ends(robots: &mut [PlacedRobot<Cell>], old: &CellJob, scale: u32) {
    for (robot, before) in robots.iter_mut().zip(&old.robots) {
        robot.end = match (robot.end, before.end) {
            (End::Dock, End::At(end)) => End::At(Rescale::new(old.scale, scale).cell(end)),
            (End::Dock, end) | (end, _) => end,
        };
    }
}

/// What the user may have forgotten to give again. `grid` is the ground of the `new` job.
pub(super) fn differences(
    old: &CellJob,
    new: &CellJob,
    map: &Grid,
    grid: &Grid,
) -> Result<Vec<Warning>> {
    let stale = |text: String| Warning::new(WarningKind::Stale, text);
    let mut warnings = Vec::new();
    if old.map.is_some() && old.map != new.map {
        warnings.push(stale("the map has changed since the earlier plan was made".into()));
    }
    if old.scale != new.scale {
        let (old, new) = (old.scale, new.scale);
        let text = format!("the earlier plan counts cells at `scale` {old}, and this one at {new}");
        warnings.push(stale(text).naming("scale"));
    }
    let kept_out = rescaled(&old.keepout, old, map, new.scale)?.mask(grid);
    let opens_ground = kept_out
        .iter()
        .zip(&grid.ground)
        .any(|(&kept_out, &ground)| kept_out && ground != Ground::Forbidden);
    // A visit has no battery and no choice of ends.
    let covers = new.kind == Kind::Cover;
    let ends_at_dock = |had: fn(End<Cell>) -> bool| {
        let mut pairs = old.robots.iter().zip(&new.robots);
        covers
            && old.kind == Kind::Cover
            && pairs.any(|(old, new)| had(old.end) && new.end == End::Dock)
    };
    let dropped = [
        ("keepout", "keep-outs", opens_ground),
        ("zone", "zones", old.zone.is_some() && new.zone.is_none()),
        ("turn-cost", "a turn cost", old.turn_cost > 0.0 && new.turn_cost == 0.0),
        ("battery", "a battery", covers && old.battery.is_some() && new.battery.is_none()),
        ("end", "a fixed end", ends_at_dock(|end| matches!(end, End::At(_)))),
        ("open", "a free end", ends_at_dock(|end| end == End::Anywhere)),
    ];
    for (setting, what, _) in dropped.into_iter().filter(|&(_, _, is_dropped)| is_dropped) {
        let text =
            format!("the earlier plan had {what} that this one drops; give `{setting}` again");
        warnings.push(if covers {
            let text = format!("{text}, or `resume` in place of `done`");
            stale(text).naming(setting).naming("resume").naming("done")
        } else {
            stale(text).naming(setting)
        });
    }
    Ok(warnings)
}
