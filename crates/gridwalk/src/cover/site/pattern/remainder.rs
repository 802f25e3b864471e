//! What earlier work has left of a pattern: of its ground, of its laps, and of its grid of rows.

use geo::{Area, BooleanOps, Contains, Line, MultiPolygon};

use super::laps::Ring;
use super::rows::RowGrid;
use crate::cover::site::coverage::{DoneLines, Scanlines};
use crate::cover::site::path::{Path, StretchKind};
use crate::cover::site::space::{ROUNDING, Region};
use crate::geometry::{Vector, offset, segments, skew, swath};

/// Ground under this share of the tool's reach wide, or of its square in area, is not gone back for.
const THINNEST: f64 = 0.2;
const SMALLEST: f64 = 1.0;
/// A lap is judged in parts of so many spacings, and drives on over so many that are done.
const LAP_PART: f64 = 1.0;
const LONGEST_GAP: f64 = 10.0;
/// A done line of so many spacings was a lane, and sets the rows.
const SHORTEST_LANE: f64 = 4.0;
/// In radians: how near to a direction a done lane lies to count for it, and to set its rows.
const SAME_ANGLE: f64 = 0.1;
const SAME_ROWS: f64 = 0.002;

/// The lines of `done` that run along `heading`.
pub(super) fn done_along(done: &[DoneLines], heading: f64) -> Vec<DoneLines> {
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
pub(super) fn left_of(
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

/// The rows of the longest lane that is done in `zone`, if it has the `heading` that may be given.
pub(super) fn rows_of(
    done: &[DoneLines],
    zone: &MultiPolygon,
    heading: Option<f64>,
    spacing: f64,
) -> Option<RowGrid> {
    let fits = |line: &&Line| {
        line.delta().norm() > SHORTEST_LANE * spacing
            && heading.is_none_or(|heading| skew(line.delta().heading(), heading) < SAME_ROWS)
    };
    let mut lanes: Vec<_> = done.iter().flat_map(|done| &done.lines).filter(fits).collect();
    lanes.sort_by(|a, b| b.delta().norm().total_cmp(&a.delta().norm()));
    let lane = lanes.into_iter().find(|lane| zone.contains(&((lane.start + lane.end) / 2.0)))?;
    Some(RowGrid { heading: lane.delta().heading(), anchor: lane.start, spacing })
}

/// The parts of a lap that still sweep some of the ground that `left` counts; `None` for all of it.
pub(super) fn parts_of(ring: &Ring, left: &mut Scanlines, spacing: f64) -> Option<Vec<Path>> {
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
        Path::through(std::iter::once(run[0].0.start).chain(corners).collect(), StretchKind::Lap)
    };
    Some(parts.chunk_by(|a, b| a.2 == b.2).filter(|run| run[0].2).map(path).collect())
}
