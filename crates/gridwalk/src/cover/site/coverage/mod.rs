//! The two rules that a route's sweeping has to keep: little is missed, and nothing by much.

mod events;
mod exposed;
mod greedy;
mod patch;
mod row;
mod scanlines;
mod specks;
mod touch_up;

use std::f64::consts::PI;

use geo::{Coord, Line};

pub(crate) use self::exposed::Exposed;
pub(crate) use self::greedy::{
    ALLOWANCE, Goal, GreedyPasses, INNER_ALLOWANCE, PassFinder, Quota, ROUNDS,
};
pub(crate) use self::scanlines::Scanlines;
pub(crate) use self::specks::{Cover, Speck, area_within, worthwhile_stretch};
pub(crate) use self::touch_up::{Aim, touch_up};
use super::tuning::SCANLINES_TO_SEARCH;
use crate::cover::site::space::Region;
use crate::geometry::{Swath, Vector, distance_to};
use crate::machine::{Pose, Tool};

/// About the most times that passes cross the rows of one count.
const CROSSINGS: f64 = 6e6;
/// No more rows than this are spent on a long sliver.
const ROWS: f64 = 2e5;
/// Small ground counts as at least so many lanes across, however wide the tool.
const LEAST_LANES: f64 = 30.0;
/// The rows to a tool's width that look for ground far from the tool.
const MOST_FAR_ROWS: f64 = 5.0;
const LEAST_FAR_ROWS: f64 = 2.5;
/// Ground counts as near the tool up to this share of its width. The rules allow all of it.
const NEAR: f64 = 0.98;
/// An odd heading for scanlines, which few lanes and edges run along.
pub(crate) const ODD_HEADING: f64 = 0.49;
/// In shares of the reach: the points across a swath at which work is looked for. There is some
/// where two that lie side by side are missed; thinner slivers are left to the patches.
const ACROSS: [f64; 5] = [-0.8, -0.4, 0.0, 0.4, 0.8];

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

    pub fn meets(&self, goal: Goal) -> bool {
        let is_within =
            |metres| self.lines.iter().any(|&line| distance_to(line, goal.at) <= metres);
        match (goal.within, &self.bars[..]) {
            (None, bars @ [_, ..]) => bars.iter().any(|bar| bar.holds(goal.at)),
            (within, _) => is_within(within.unwrap_or(self.reach)),
        }
    }
}

/// The stretches of a drive on which `tool` finds ground that is `left`. `stations` are its poses
/// half a reach apart, each after its distance. A gap under `bridge` metres is driven over.
pub(crate) fn undone_stretches(
    left: &Scanlines,
    tool: Tool,
    stations: impl Iterator<Item = (f64, Pose)>,
    bridge: f64,
) -> Vec<(f64, f64)> {
    let reach = tool.reach();
    let has_work = |pose: Pose| {
        let across = |share: f64| tool.offset + Coord { x: 0.0, y: share * reach };
        let missed = ACROSS.map(|share| left.misses(pose.place(across(share))));
        missed.windows(2).any(|pair| pair[0] && pair[1])
    };
    let mut spans: Vec<(f64, f64)> = Vec::new();
    for (along, _) in stations.filter(|&(_, pose)| has_work(pose)) {
        match spans.last_mut() {
            Some(last) if along - last.1 < bridge => last.1 = along,
            _ => spans.push((along, along)),
        }
    }
    let long = spans.into_iter().filter(|(from, to)| to - from > 2.0 * reach);
    long.map(|(from, to)| (from - reach / 2.0, to + reach)).collect()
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

    /// The metres between scanlines: so many to a lane, where memory allows.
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
