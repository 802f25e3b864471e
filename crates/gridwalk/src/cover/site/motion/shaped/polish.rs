//! Moves, adds and drops corners of the work by annealing, for less time and less ground missed.
//!
//! Every change is tested with the true outline and priced with the true tool. A lane keeps its
//! line, and each task still begins and ends at a turning place. Time is in proportion to the tries.

use geo::{Coord, Line};
use rand::RngExt;

use super::area::ShapedArea;
use super::space::SpinSpace;
use super::tasks::{ShapedTask, swept_by};
use crate::Search;
use crate::cover::site::coverage::{DoneLines, Scanlines, scan_heading};
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::touch_up::lifts;
use crate::cover::site::tuning;
use crate::cover::site::tuning::SCANLINES_TO_SEARCH;
use crate::geometry::{Vector, shorter_turn, toward};
use crate::machine::{Gear, Segment, Tool};
use crate::search::Rng;

/// At normal effort: the tries at each corner, and the most in all.
const TRIES: f64 = 250.0;
const MOST_TRIES: f64 = 100_000.0;
/// In usual prices: what missed ground costs.
const PRICE: f64 = 22.0;
/// The first temperature, as a share of a U-turn.
const HEAT: f64 = 0.02;
/// In swings: the least and the most that a corner moves.
const LEAST_MOVE: f64 = 0.01;
const MOST_MOVE: f64 = 0.7;
/// The shares of the tries that add a corner, and that drop one.
const ADDING: f64 = 0.12;
const DROPPING: f64 = 0.1;
/// In seconds: a corner has to gain this much to be worth having.
const CORNER: f64 = 0.08;
/// In seconds: lifting the tool at a corner that cannot be rounded, and setting it down.
const LIFT: f64 = 4.0;
/// In radians: rounding could take a sharper turn the other way round.
const SHARPEST: f64 = 3.0;

#[derive(Clone, Copy)]
struct Corner {
    at: Coord,
    /// Of the stretch that arrives here.
    kind: StretchKind,
    /// Whether one task ends here and the next begins.
    is_joint: bool,
}

/// With `all`, any corner may move; without, only those where the body is too near a wall to turn.
pub(super) fn polished(
    area: &ShapedArea<'_>,
    tasks: &[ShapedTask],
    done: &[DoneLines],
    all: bool,
    search: &Search<'_>,
) -> Vec<ShapedTask> {
    let spins = area.spins;
    let swept = swept_by(spins, tasks);
    let mut missed = area.whole.scanlines(
        done,
        scan_heading(swept.lines.iter().copied(), 0.0),
        SCANLINES_TO_SEARCH,
    );
    let corners_of = |run: &[ShapedTask]| {
        let mut corners = vec![Corner {
            at: run[0].path().points[0],
            kind: StretchKind::Transit,
            is_joint: true,
        }];
        for task in run {
            let path = spins.lifted(task.path());
            corners.extend(path.stretches().map(|(line, kind)| Corner {
                at: line.end,
                kind,
                is_joint: false,
            }));
            corners.last_mut().into_iter().for_each(|last| last.is_joint = true);
        }
        corners
    };
    let mut runs: Vec<_> =
        tasks.chunk_by(|a, b| a.path().end() == b.path().points[0]).map(corners_of).collect();
    let tool = spins.machine.tool.roughly();
    missed.count(&DoneLines::of(tool, runs.iter().flat_map(|run| working_runs(run))));

    let price = PRICE * spins.space.usual_price();
    let mut polish = Polish { spins, tool, missed, price, all, rng: search.rng() };
    let corners: usize = runs.iter().map(Vec::len).sum();
    // Long searches gain little here.
    let effort = tuning::work_factor(search.effort);
    let rounds = (TRIES.min(MOST_TRIES / corners as f64) * effort.min(effort.sqrt())).ceil();
    for round in (0..rounds as u32).take_while(|_| !search.is_over()) {
        let heat = HEAT * spins.machine.u_turn() * (1.0 - f64::from(round) / rounds).powi(2);
        for run in &mut runs {
            let mut number = 1;
            while number < run.len() {
                polish.try_at(run, number, heat);
                number += 1;
            }
        }
    }

    let mut polished = Vec::new();
    for run in runs {
        let mut path = Polyline::at(run[0].at);
        for corner in &run[1..] {
            path.push(corner.at, corner.kind);
            if corner.is_joint {
                polished.push(ShapedTask::new(vec![std::mem::replace(
                    &mut path,
                    Polyline::at(corner.at),
                )]));
            }
        }
    }
    polished
}

/// The points of each stretch of `corners` with the tool on.
fn working_runs(corners: &[Corner]) -> Vec<Vec<Coord>> {
    let mut runs = vec![Vec::new()];
    for pair in corners.windows(2) {
        let last = runs.len() - 1;
        match (pair[1].kind.sweeps(), runs[last].is_empty()) {
            (true, true) => runs[last].extend([pair[0].at, pair[1].at]),
            (true, false) => runs[last].push(pair[1].at),
            (false, false) => runs.push(Vec::new()),
            (false, true) => {}
        }
    }
    runs
}

struct Polish<'a> {
    spins: &'a SpinSpace<'a>,
    tool: Tool,
    missed: Scanlines,
    price: f64,
    all: bool,
    rng: Rng,
}

impl Polish<'_> {
    /// Tries one change at the corner of this `number`, or on the stretch that arrives there.
    fn try_at(&mut self, run: &mut Vec<Corner>, number: usize, heat: f64) {
        let Some((removed, added)) = self.propose(run, number) else { return };
        let (first, last) = (number.saturating_sub(2), (number + removed + 1).min(run.len() - 1));
        let old = &run[first..=last];
        let new = [&run[first..number], added.as_slice(), &run[number + removed..=last]].concat();
        let drive = self.spins.machine.drive;
        let seconds = |corners: &[Corner]| {
            let path = path(corners);
            let lifts = lifts(&path, self.spins.work_radius, self.tool.width());
            CORNER * corners.len() as f64 + path.seconds(drive) + LIFT * lifts as f64
        };
        let changed = number - 1 - first..number - first + usize::from(added.is_some());
        if !self.clears(&new, changed) {
            return;
        }
        let runs = working_runs(&new);
        if !runs.iter().all(|run| self.spins.is_work(run)) {
            return;
        }
        let (before, after) = (self.swept(&working_runs(old)), self.swept(&runs));
        let slower = seconds(&new) - seconds(old);
        let allowed = -heat * self.rng.random::<f64>().ln();
        if slower + self.price * self.missed.price_swept(&before, &after) < allowed {
            self.missed.replace_swept(&before, &after);
            run.splice(number..number + removed, added);
        }
    }

    /// The ground alone: a bar's track is not priced.
    fn swept(&self, runs: &[Vec<Coord>]) -> DoneLines {
        if !self.tool.is_bar {
            return DoneLines::of(self.tool, runs);
        }
        let bars = runs.iter().flat_map(|run| self.tool.bar_swaths(run)).collect();
        DoneLines { reach: self.tool.reach(), lines: Vec::new(), bars }
    }

    /// How many corners give way from this `number` on, and the one that takes their place.
    fn propose(&mut self, run: &[Corner], number: usize) -> Option<(usize, Option<Corner>)> {
        let (before, corner) = (run[number - 1], run[number]);
        let is_free = |corner: Corner| self.all || !self.spins.can_spin(corner.at);
        let bends = |kind: StretchKind| kind != StretchKind::Lane && kind.gear() == Gear::Forward;
        let size = self.spins.machine.footprint.swing()
            * LEAST_MOVE
            * (MOST_MOVE / LEAST_MOVE).powf(self.rng.random());
        let (shift, choice) = (
            toward(self.rng.random_range(0.0..std::f64::consts::TAU)) * size,
            self.rng.random::<f64>(),
        );
        if choice < ADDING {
            let at = before.at + (corner.at - before.at) * self.rng.random::<f64>() + shift / 4.0;
            let may = bends(corner.kind) && (is_free(before) || is_free(corner));
            return may.then_some((0, Some(Corner { at, is_joint: false, ..corner })));
        }
        let after = *run.get(number + 1).filter(|_| is_free(corner))?;
        if choice < ADDING + DROPPING {
            return (!corner.is_joint && corner.kind == after.kind && bends(corner.kind))
                .then_some((1, None));
        }
        let along = |other: Corner| (other.at - corner.at).unit() * size.copysign(shift.x);
        let shift = match (bends(corner.kind), bends(after.kind)) {
            (true, true) => shift,
            (false, true) => along(before),
            (true, false) => along(after),
            (false, false) => return None,
        };
        let at = corner.at + shift;
        (!corner.is_joint || self.spins.can_spin(at)).then_some((1, Some(Corner { at, ..corner })))
    }

    /// Whether the body can drive the `changed` stretches between `corners`, and turn at their ends.
    fn clears(&self, corners: &[Corner], changed: std::ops::Range<usize>) -> bool {
        let spins = self.spins;
        let step = |number: usize| {
            Segment::along(
                Line::new(corners[number].at, corners[number + 1].at),
                corners[number + 1].kind.gear(),
            )
        };
        let can_turn = |number: usize| {
            let (arriving, leaving) = (step(number - 1), step(number));
            let turn = shorter_turn(arriving.from.heading, leaving.from.heading);
            spins.can_spin(leaving.from.at)
                || (turn.abs() < SHARPEST && spins.body.clears(Segment::spin(leaving.from, -turn)))
        };
        changed
            .clone()
            .map(step)
            .all(|step| step.length >= spins.shortest() && spins.body.clears(step))
            && (changed.start.max(1)..=changed.end.min(corners.len() - 2)).all(can_turn)
    }
}

fn path(corners: &[Corner]) -> Polyline {
    Polyline {
        points: corners.iter().map(|it| it.at).collect(),
        kinds: corners[1..].iter().map(|it| it.kind).collect(),
    }
}
