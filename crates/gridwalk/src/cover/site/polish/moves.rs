//! The changes that polishing tries: of which corners there are, and of where they lie.

use std::ops::Range;

use geo::{Coord, Line};
use rand::{Rng as _, RngExt};

use super::window::{LONGEST, Window};
use crate::cover::site::coverage::Exposed;
use crate::cover::site::route::{Polyline, StretchKind};
use crate::geometry::{Vector, meeting, segments};
use crate::search::Rng;

/// The times that a lane's spacing is halved to give the smallest step.
const HALVINGS: u32 = 6;
/// In steps: the farthest that a corner slides.
const FARTHEST_SLIDE: f64 = 4.0;
/// In stretches: the farthest away that it merges with another.
const FARTHEST_MERGE: f64 = 3.0;
/// In lane spacings. More lane than this is never traded for a shortcut.
const LONGEST_DROPPED: f64 = 12.0;
/// The cosine of a turn so slight that its corner is tried more often for going.
const SLIGHT: f64 = 0.92;

/// What a visit tries.
#[derive(Clone, Copy, PartialEq)]
enum Move {
    /// The corners stay, and are only fitted.
    Keep,
    /// This number of corners go.
    Straighten(usize),
    Merge,
    Bend,
}

impl Move {
    /// At a corner between two unit vectors.
    fn drawn(arriving: Coord, leaving: Coord, rng: &mut Rng) -> Self {
        match rng.random_range(0..20_u32) {
            0..=2 => Self::Straighten(1),
            3..=4 => Self::Straighten(2),
            5 => Self::Straighten(3),
            6 => Self::Straighten(4),
            7..=8 => Self::Merge,
            9 => Self::Bend,
            10..=16 if arriving.dot(leaving) > SLIGHT => Self::Straighten(1),
            _ => Self::Keep,
        }
    }
}

/// Some stretches of `path` round its `corner`, and a window to take their place, whose corners
/// are still to be fitted.
pub(super) fn propose(
    path: &Polyline,
    corner: usize,
    spacing: f64,
    rng: &mut Rng,
) -> Option<(Range<usize>, Window)> {
    let way = |at: usize| (path.points[at + 1] - path.points[at]).unit();
    let drawn = Move::drawn(way(corner - 1), way(corner), rng);
    let corners = match drawn {
        Move::Straighten(corners) => corners,
        Move::Merge => 2,
        Move::Keep | Move::Bend => 1,
    };
    let may_change = |at: usize| path.kinds.get(at).is_some_and(|&kind| kind != StretchKind::Dock);
    let mut span = corner - 1..corner + corners;
    let old = span.clone().all(may_change).then(|| Window::of(path, span.clone()))?;
    let mut new = match drawn {
        Move::Keep => old,
        Move::Straighten(_) => straightened(&old, spacing)?,
        Move::Merge => merged(&old, rng)?,
        Move::Bend => bent(&old, step(spacing, rng), rng)?,
    };
    // The corners beside a change are fitted with it.
    let is_back_first = drawn != Move::Keep && rng.random();
    for backwards in [is_back_first, !is_back_first] {
        let at = if backwards { span.start.wrapping_sub(1) } else { span.end };
        if new.stretches < Exposed::MOST_PASSES && span.len() < LONGEST && may_change(at) {
            let beside = Window::of(path, at..at + 1);
            new = if backwards { beside.then(&new) } else { new.then(&beside) };
            span = span.start.min(at)..span.end.max(at + 1);
        }
    }
    Some((span, new))
}

/// `old`, of two or three stretches, with a corner or the middle stretch in another place.
pub(super) fn nudged(old: &Window, spacing: f64, rng: &mut Rng) -> Option<Window> {
    let step = step(spacing, rng);
    match if old.stretches == 2 { 1 } else { rng.random_range(0..3_u32) } {
        0 => shifted(old, step, rng),
        corner => moved(old, corner as usize, step, rng),
    }
}

/// In metres, either way.
fn step(spacing: f64, rng: &mut Rng) -> f64 {
    spacing / f64::from(1 << rng.random_range(0..HALVINGS)) * signed_share(rng)
}

fn signed_share(rng: &mut Rng) -> f64 {
    f64::from(rng.next_u32() as i32) / f64::from(i32::MAX)
}

/// One corner goes along one of its stretches, or anywhere if neither is a lane.
fn moved(old: &Window, corner: usize, step: f64, rng: &mut Rng) -> Option<Window> {
    let along = |side: usize| old.line(corner - 1 + side).delta().unit() * 2.0;
    let direction = match [corner - 1, corner].map(|at| old.kinds[at] == StretchKind::Lane) {
        [true, true] => return None,
        [true, false] => along(0),
        [false, true] => along(1),
        [false, false] => match rng.random_range(0..4_u32) {
            side @ 0..=1 => along(side as usize),
            _ => Coord { x: signed_share(rng), y: signed_share(rng) }.unit(),
        },
    };
    let mut new = *old;
    new.points[corner] = old.points[corner] + direction * step;
    Some(new)
}

/// The stretch between two corners goes sideways.
fn shifted(old: &Window, step: f64, rng: &mut Rng) -> Option<Window> {
    let step = if old.kinds[1] == StretchKind::Lane { step / 2.0 } else { step };
    let aside = old.line(1).delta().unit().left() * step;
    let (line, slides) = (Line::new(old.points[1] + aside, old.points[2] + aside), rng.random());
    let mut new = *old;
    for (corner, side) in [(1, 0), (2, 2)] {
        let near =
            |point: &Coord| (*point - old.points[corner]).norm() < FARTHEST_SLIDE * step.abs();
        let along = meeting(line, old.line(side)).filter(near);
        new.points[corner] = match old.kinds[side] {
            StretchKind::Lane => along?,
            _ => along.filter(|_| slides).unwrap_or(old.points[corner] + aside),
        };
    }
    Some(new)
}

/// Two corners become one.
fn merged(old: &Window, rng: &mut Rng) -> Option<Window> {
    let (middle, lanes) = (old.line(1), [0, 2].map(|side| old.kinds[side] == StretchKind::Lane));
    let centre = (middle.start + middle.end) / 2.0;
    let point = if lanes.contains(&true) || rng.random() {
        let near =
            |point: &Coord| (*point - centre).norm() < FARTHEST_MERGE * middle.delta().norm();
        meeting(old.line(0), old.line(2)).filter(near)?
    } else {
        centre
    };
    Some(Window::new(&[old.points[0], point, old.points[3]], &[old.kinds[0], old.kinds[2]]))
}

/// A corner is cut off, or a stretch that is no lane gains a corner.
fn bent(old: &Window, step: f64, rng: &mut Rng) -> Option<Window> {
    let ([a, b, c, ..], [first, second, ..]) = (old.points, old.kinds);
    if rng.random() && second != StretchKind::Lane {
        let aside = (c - b).unit().left() * step;
        let point = b + (c - b) * rng.random::<f64>() + aside;
        return Some(Window::new(&[a, b, point, c], &[first, second, second]));
    }
    let cut = |end: Coord| {
        ((end - b).norm() > 2.0 * step.abs()).then(|| b + (end - b).unit() * 2.0 * step.abs())
    };
    let kind = if (first, second) == (StretchKind::Lap, StretchKind::Lap) {
        StretchKind::Lap
    } else {
        StretchKind::Link
    };
    Some(Window::new(&[a, cut(a)?, cut(c)?, c], &[first, kind, second]))
}

/// All the inner corners go.
fn straightened(old: &Window, spacing: f64) -> Option<Window> {
    let chord = Line::new(old.points[0], old.points[old.stretches]);
    let length_of = |wanted: StretchKind| -> f64 {
        let lines = segments(old.points()).zip(old.kinds());
        lines.filter(|&(_, &kind)| kind == wanted).map(|(line, _)| line.delta().norm()).sum()
    };
    let (lanes, along) = (length_of(StretchKind::Lane), chord.delta().unit());
    let in_line = old.points().iter().all(|&point| along.cross(point - chord.start).abs() < 1e-6);
    let kind = if lanes > 0.0 && in_line {
        StretchKind::Lane
    } else if lanes > LONGEST_DROPPED * spacing {
        return None;
    } else if 2.0 * length_of(StretchKind::Lap) > chord.delta().norm() {
        StretchKind::Lap
    } else {
        StretchKind::Link
    };
    Some(Window::new(&[chord.start, chord.end], &[kind]))
}
