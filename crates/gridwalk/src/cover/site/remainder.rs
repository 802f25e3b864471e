//! What earlier work has left of a pattern: of its ground, of its laps, and of its grid of rows.

use std::cell::LazyCell;

use geo::{Area, BooleanOps, Coord, Line, MultiPolygon};

use super::coverage::{DoneLines, Scanlines};
use super::route::{Course, StretchKind};
use super::space::{ROUNDING, Region};
use crate::geometry::{Clearance, Vector, offset, segments, skew, swath};
use crate::machine::{Pose, Tool};
use crate::plan::rules::SLACK;
use crate::sorting::SortByNumber;

/// Ground under this share of the tool's reach wide, or of its square in area, is not gone back for.
const THINNEST: f64 = 0.2;
const SMALLEST: f64 = 1.0;
/// In lane spacings: the parts in which a lap is judged.
const LAP_PART: f64 = 1.0;
/// In lane spacings: the longest done stretch that it drives on over.
pub(crate) const LONGEST_GAP: f64 = 10.0;
/// In lane spacings: the shortest done line that is taken for a lane.
const SHORTEST_LANE: f64 = 4.0;
/// In radians: how near to a direction a done lane lies to count for it, and to set its rows.
const SAME_ANGLE: f64 = 0.1;
const SAME_ROWS: f64 = 0.002;
/// The longest done lanes that are looked at to find their rows.
const LANES_COMPARED: usize = 32;
/// The most points of a lane that are tested for lying in a zone.
const MOST_SAMPLES: f64 = 64.0;
/// Any two lanes fit some pitch, so rows at the full spacing win unless they hold this much less.
const FULL_SPACING: f64 = 1.5;
/// In shares of the reach: the points across a swath at which work is looked for. There is some
/// where two that lie side by side are missed; thinner slivers are left to the patches.
const ACROSS: [f64; 5] = [-0.8, -0.4, 0.0, 0.4, 0.8];

/// The lines of `done` that run along `heading`.
pub(crate) fn done_along(done: &[DoneLines], heading: f64) -> Vec<DoneLines> {
    let along = |line: &&Line| skew(line.delta().heading(), heading) < SAME_ANGLE;
    done.iter()
        .map(|done| DoneLines {
            reach: done.reach,
            lines: done.lines.iter().filter(along).copied().collect(),
            bars: Vec::new(),
        })
        .collect()
}

/// The part of `ground` that `done` has left, without its slivers and scraps.
pub(crate) fn left_of(
    region: &Region<'_>,
    ground: &MultiPolygon,
    done: &[DoneLines],
) -> MultiPolygon {
    if done.is_empty() {
        return ground.clone();
    }
    let reach = region.space.machine.tool.reach();
    let (thin, sag) = (THINNEST * reach / 2.0, THINNEST * reach / 20.0);
    let sweep = |left: MultiPolygon, done: &DoneLines| {
        left.difference(&swath(&done.lines, done.reach + 5.0 * ROUNDING, sag))
    };
    let left = done.iter().fold(ground.clone(), sweep);
    let mut wide = offset(&offset(&left, -thin, sag), 1.5 * thin, sag).intersection(&left);
    wide.0.retain(|part| part.unsigned_area() > SMALLEST * reach * reach);
    wide
}

/// The lines of `done` that are long enough to have been lanes.
pub(crate) fn done_lanes(done: &[DoneLines], spacing: f64) -> impl Iterator<Item = Line> + '_ {
    let lines = done.iter().flat_map(|done| &done.lines).copied();
    lines.filter(move |line| line.delta().norm() > SHORTEST_LANE * spacing)
}

/// The rows that earlier lanes lie on.
#[derive(Clone, Copy)]
pub(crate) struct DoneRows {
    pub heading: f64,
    /// A point of one row.
    pub anchor: Coord,
    /// The metres between two.
    pub pitch: f64,
}

/// The rows that hold most of the lanes that are done in `zone`, at the `heading` that may be given.
pub(crate) fn rows_of(
    done: &[DoneLines],
    zone: &MultiPolygon,
    heading: Option<f64>,
    spacing: f64,
) -> Option<DoneRows> {
    let length = |line: &Line| line.delta().norm();
    let runs_along = |line: &Line, heading| skew(line.delta().heading(), heading) < SAME_ROWS;
    let is_wanted = |line: &Line| heading.is_none_or(|heading| runs_along(line, heading));
    let mut lines: Vec<_> = done_lanes(done, spacing).filter(is_wanted).collect();
    lines.sort_falling(|it| length(it));
    let inside = LazyCell::new(|| Clearance::new(zone, 0.0));
    // Each with its metres within the zone. A new keep-out may have taken most of a lane.
    let within = |line: Line| {
        let parts = (2.0 * length(&line) / spacing).ceil().min(MOST_SAMPLES);
        let at = |part: u32| line.start + line.delta() * ((f64::from(part) + 0.5) / parts);
        let share =
            (0..parts as u32).filter(|&part| inside.contain(at(part))).count() as f64 / parts;
        (share > 0.0).then(|| (line, share * length(&line)))
    };
    let lanes: Vec<_> = lines.into_iter().filter_map(within).take(LANES_COMPARED).collect();
    let mut best: Option<(f64, DoneRows)> = None;
    for &(first, _) in &lanes {
        let heading = first.delta().heading();
        let side =
            |line: &Line| first.delta().unit().cross((line.start + line.end) / 2.0 - first.start);
        let parallel = lanes.iter().filter(|(line, _)| runs_along(line, heading));
        let sides: Vec<_> = parallel.map(|(line, metres)| (side(line).abs(), metres)).collect();
        // Rows may have closed up to fit their ground, and a machine that steers skips some.
        let closer = sides.iter().map(|(side, _)| side / (side / spacing).ceil());
        for pitch in std::iter::once(spacing).chain(closer.filter(|&it| it > spacing / 2.0)) {
            let is_on_a_row = |side: f64| (side - (side / pitch).round() * pitch).abs() < SLACK;
            let metres: f64 = sides.iter().filter(|it| is_on_a_row(it.0)).map(|it| it.1).sum();
            let worth = if pitch == spacing { FULL_SPACING * metres } else { metres };
            if best.is_none_or(|best| worth > best.0) {
                best = Some((worth, DoneRows { heading, anchor: first.start, pitch }));
            }
        }
    }
    best.map(|(_, rows)| rows)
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

/// The parts of a closed line that still sweep some of the ground that `left` counts; `None` for all
/// of it.
pub(crate) fn parts_of(ring: &[Coord], left: &mut Scanlines, spacing: f64) -> Option<Vec<Course>> {
    let cut = |line: Line| {
        let parts = (line.delta().norm() / (LAP_PART * spacing)).ceil().max(1.0);
        let at = move |part: u32| line.start + line.delta() * (f64::from(part) / parts);
        (0..parts as u32).map(move |part| (Line::new(at(part), at(part + 1)), line))
    };
    let mut parts: Vec<_> = segments(ring)
        .flat_map(cut)
        .map(|(part, edge)| (part, edge, left.price(&[], &[part]) < 0.0))
        .collect();
    let is_long = |run: &[(Line, Line, bool)]| {
        run.iter().map(|part| part.0.delta().norm()).sum::<f64>() > LONGEST_GAP * spacing
    };
    let Some(first) = parts.iter().position(|part| part.2) else { return Some(Vec::new()) };
    parts.rotate_left(first);
    for run in parts.chunk_by_mut(|a, b| a.2 == b.2).filter(|run| !is_long(run)) {
        run.iter_mut().for_each(|part| part.2 = true);
    }
    let gap = parts.iter().position(|part| !part.2)?;
    parts.rotate_left(gap);
    let path = |run: &[(Line, Line, bool)]| {
        let corners = run.chunk_by(|a, b| a.1 == b.1).map(|edge| edge[edge.len() - 1].0.end);
        Course::through(std::iter::once(run[0].0.start).chain(corners).collect(), StretchKind::Lap)
    };
    Some(parts.chunk_by(|a, b| a.2 == b.2).filter(|run| run[0].2).map(path).collect())
}
