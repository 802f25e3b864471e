//! The two rules that a route's sweeping has to keep: little is missed, and nothing by much.

mod events;
mod exposed;
mod row;
mod scanlines;

use std::f64::consts::PI;

use geo::{Coord, Line};

pub(crate) use self::exposed::Exposed;
pub(crate) use self::scanlines::Scanlines;
use super::space::Region;
use super::tuning::SCANLINES_TO_SEARCH;
use crate::geometry::{Swath, Vector};
use crate::machine::Tool;

/// About the most times that passes cross the rows of one count.
const CROSSINGS: f64 = 6e6;
/// No more rows than this are spent on a long sliver.
const ROWS: f64 = 2e5;
/// The fewest lanes that ground is taken to be across, so that a wide tool still gets fine rows.
const LEAST_LANES: f64 = 30.0;
/// The rows to a tool's width that look for ground far from the tool.
const MOST_FAR_ROWS: f64 = 5.0;
const LEAST_FAR_ROWS: f64 = 2.5;
/// Ground counts as near the tool up to this share of its width. The rules allow all of it.
const NEAR: f64 = 0.98;
/// An odd heading for scanlines, which few lanes and edges run along.
pub(crate) const ODD_HEADING: f64 = 0.49;

/// Lines that were swept earlier, and how far to each side.
#[derive(Clone)]
pub(crate) struct DoneLines {
    pub reach: f64,
    /// Of the tool's centre.
    pub lines: Vec<Line>,
    /// What was swept, where the tool was a bar: less than all within reach of the lines.
    pub bars: Vec<Swath>,
}

impl DoneLines {
    /// What `tool` sweeps on forward drives through the points of each run.
    pub fn of<R: AsRef<[Coord]>>(tool: Tool, runs: impl IntoIterator<Item = R>) -> Self {
        let mut swept = Self { reach: tool.reach(), lines: Vec::new(), bars: Vec::new() };
        for run in runs {
            swept.lines.extend(tool.track(run.as_ref()));
            swept.bars.extend(tool.bar_swaths(run.as_ref()));
        }
        swept
    }
}

pub(crate) struct Coverage {
    pub swept: Scanlines,
    /// While nothing is missed here, no ground lies more than a tool's width from a pass.
    pub near_tool: Scanlines,
}

impl Region<'_> {
    /// The target less the `done` ground, on rows along `heading`.
    pub fn scanlines(&self, done: &[DoneLines], heading: f64, rows_a_lane: f64) -> Scanlines {
        let pitch = self.scanline_pitch(rows_a_lane);
        let mut scanlines =
            Scanlines::new(&self.target, heading, pitch, self.space.machine.tool.reach());
        for done in done {
            match &done.bars[..] {
                [] => scanlines.exempt_along(&done.lines, done.reach),
                bars => scanlines.exempt_swaths(bars),
            }
        }
        scanlines
    }

    /// The metres between scanlines, with `rows_a_lane` where memory allows.
    pub fn scanline_pitch(&self, rows_a_lane: f64) -> f64 {
        let (spacing, perimeter) = (self.space.spacing(), self.perimeter);
        let wanted = spacing.min(self.area.sqrt() / LEAST_LANES) / rows_a_lane;
        let affordable =
            ((self.area / spacing + perimeter) / CROSSINGS).max((perimeter / ROWS).min(spacing));
        wanted.max(affordable).max(1e-6)
    }

    /// With passes along `swept`.
    pub fn coverage(&self, done: &[DoneLines], swept: &[Line]) -> Coverage {
        let mut coverage = self.uncovered(done, swept);
        coverage.sweep(swept);
        coverage
    }

    /// With what any tool has `swept`.
    pub fn coverage_by(&self, done: &[DoneLines], swept: &DoneLines) -> Coverage {
        let mut coverage = self.uncovered(done, &swept.lines);
        coverage.add(swept);
        coverage
    }

    /// On rows that suit passes along `swept`.
    fn uncovered(&self, done: &[DoneLines], swept: &[Line]) -> Coverage {
        let heading = scan_heading(swept.iter().copied(), 0.0);
        let width = self.space.machine.tool.width();
        let pitch = (self.area / self.space.spacing() / CROSSINGS)
            .clamp(width / MOST_FAR_ROWS, width / LEAST_FAR_ROWS);
        let radius = NEAR * width - pitch / 2.0;
        let near_tool = || {
            let mut scanlines =
                Scanlines::new(&self.target, heading, pitch, radius).swollen(&self.target);
            for done in done {
                scanlines.exempt_along(&done.lines, radius.max(done.reach));
            }
            scanlines
        };
        let (scanlines, near_tool) =
            rayon::join(|| self.scanlines(done, heading, SCANLINES_TO_SEARCH), near_tool);
        Coverage { swept: scanlines, near_tool }
    }
}

impl Coverage {
    pub fn sweep(&mut self, lines: &[Line]) {
        let Self { swept, near_tool } = self;
        rayon::join(
            || swept.sweep(lines.iter().copied()),
            || near_tool.sweep(lines.iter().copied()),
        );
    }

    pub fn add(&mut self, lines: &DoneLines) {
        let Self { swept, near_tool } = self;
        rayon::join(|| swept.count(lines), || near_tool.sweep(lines.lines.iter().copied()));
    }

    pub fn replace(&mut self, old: &[Line], new: &[Line]) {
        self.swept.replace(old, new);
        self.near_tool.replace(old, new);
    }
}

/// The heading for scanlines that the fewest of `lines` run along, from `from` to a quarter
/// turn further.
pub(crate) fn scan_heading(lines: impl Iterator<Item = Line>, from: f64) -> f64 {
    const BINS: usize = 90;
    /// Keeps the weight of a parallel line finite.
    const SMOOTHING: f64 = 0.02;
    let mut weights = [0.0; BINS];
    for way in lines.map(|line| line.delta()) {
        weights[((way.heading() - from).rem_euclid(PI) / PI * BINS as f64) as usize % BINS] +=
            way.norm();
    }
    let error = |bin: usize| -> f64 {
        let apart = |other: usize| (other.abs_diff(bin) as f64 * PI / BINS as f64).sin();
        (0..BINS).map(|other| weights[other] / (apart(other) + SMOOTHING).powi(2)).sum()
    };
    let best = (0..BINS / 2).map(|bin| (error(bin), bin)).min_by(|a, b| a.0.total_cmp(&b.0));
    from + (best.map_or(0, |(_, bin)| bin) as f64 + 0.5) * PI / BINS as f64
}
