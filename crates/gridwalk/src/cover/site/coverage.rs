//! The two rules that a route's sweeping has to keep: little is missed, and nothing by much.

use std::f64::consts::PI;

use geo::Line;

use super::geometry::Vector;
use super::tally::Tally;
use super::terrain::Region;

/// The share of the ground that polishing may leave, and the most that an audit lets by. The rule
/// allows 1%; the rest is a reserve for the errors of measuring it.
pub(super) const TO_MISS: f64 = 0.0085;
pub(super) const TO_PASS: f64 = 0.0094;
/// The rows of a tally to a lane's spacing, where memory allows: for searching, and for measuring.
pub(super) const ROUGH: f64 = 7.0;
pub(super) const FINE: f64 = 15.0;
/// About the most times that passes cross the rows of one tally.
const CROSSINGS: f64 = 6e6;
/// No more rows than this are spent on a long sliver.
const ROWS: f64 = 2e5;

/// Lines that were swept earlier, and how far to each side.
pub(super) struct Done {
    pub reach: f64,
    pub lines: Vec<Line>,
}

pub(super) struct Coverage {
    pub swept: Tally,
    /// While nothing is missed here, no ground lies more than a tool's width from a pass.
    pub guarded: Tally,
}

impl Region<'_> {
    /// The target less the `done` ground, on rows along `heading`.
    pub fn tally(&self, done: &[Done], heading: f64, rows_a_lane: f64) -> Tally {
        let (spacing, perimeter) = (self.terrain.spacing(), self.perimeter);
        // Small ground needs rows of its own scale, however wide the tool.
        let wanted = spacing.min(self.area.sqrt() / 30.0) / rows_a_lane;
        let affordable =
            ((self.area / spacing + perimeter) / CROSSINGS).max((perimeter / ROWS).min(spacing));
        let pitch = wanted.max(affordable).max(1e-6);
        let mut tally = Tally::new(&self.target, heading, pitch, self.terrain.reach);
        done.iter().for_each(|done| tally.exempt_along(&done.lines, done.reach));
        tally
    }

    /// With passes along `swept`.
    pub fn coverage(&self, done: &[Done], swept: &[Line]) -> Coverage {
        let heading = quiet_heading(swept.iter().copied(), 0.0);
        let width = self.terrain.tool_width;
        let pitch =
            (self.area / self.terrain.spacing() / CROSSINGS).clamp(width / 5.0, width / 2.5);
        let radius = 0.98 * width - pitch / 2.0;
        let guarded = || {
            let mut tally = Tally::new(&self.target, heading, pitch, radius).swollen(&self.target);
            for done in done {
                tally.exempt_along(&done.lines, radius.max(done.reach));
            }
            tally
        };
        let (tally, guarded) = rayon::join(|| self.tally(done, heading, ROUGH), guarded);
        let mut coverage = Coverage { swept: tally, guarded };
        coverage.sweep(swept);
        coverage
    }
}

impl Coverage {
    pub fn sweep(&mut self, lines: &[Line]) {
        let Self { swept, guarded } = self;
        rayon::join(|| swept.sweep(lines.iter().copied()), || guarded.sweep(lines.iter().copied()));
    }

    pub fn replace(&mut self, old: &[Line], new: &[Line]) {
        self.swept.replace(old, new);
        self.guarded.replace(old, new);
    }
}

/// The heading for a tally's rows that the fewest of `lines` run along, from `from` to a quarter
/// turn further.
pub(super) fn quiet_heading(lines: impl Iterator<Item = Line>, from: f64) -> f64 {
    const BINS: usize = 90;
    let mut weights = [0.0; BINS];
    for way in lines.map(|line| line.delta()) {
        weights[((way.heading() - from).rem_euclid(PI) / PI * BINS as f64) as usize % BINS] +=
            way.norm();
    }
    let noise = |bin: usize| -> f64 {
        let apart = |other: usize| (other.abs_diff(bin) as f64 * PI / BINS as f64).sin();
        (0..BINS).map(|other| weights[other] / (apart(other) + 0.02).powi(2)).sum()
    };
    let quietest = (0..BINS / 2).map(|bin| (noise(bin), bin)).min_by(|a, b| a.0.total_cmp(&b.0));
    from + (quietest.map_or(0, |(_, bin)| bin) as f64 + 0.5) * PI / BINS as f64
}
