//! The changes that polishing tries at a corner.

use std::f64::consts::TAU;

use geo::{Coord, Line};
use rand::RngExt;

use super::Polish;
use crate::cover::site::path::StretchKind;
use crate::cover::site::space::{FreeSpace, Region};
use crate::geometry::{Vector, meeting, segments, toward};
use crate::machine::Drive;
use crate::search::Rng;

/// The most stretches that one change replaces.
const LONGEST: usize = 5;
/// Steps run from a lane's spacing down to e to the minus this.
const STEP_RANGE: f64 = 4.0;
/// A corner slides at most so many steps, and merges at most so many stretches away.
const FARTHEST_SLIDE: f64 = 4.0;
const FARTHEST_MERGE: f64 = 3.0;
/// In lane spacings. More lane than this is never traded for a shortcut.
const LONGEST_DROPPED: f64 = 12.0;

/// A few stretches of a route.
#[derive(Clone, Copy)]
pub(super) struct Window {
    points: [Coord; LONGEST + 1],
    kinds: [StretchKind; LONGEST],
    stretches: usize,
}

/// Some stretches of a window.
pub(super) struct Lines {
    lines: [Line; LONGEST],
    count: usize,
}

impl std::ops::Deref for Lines {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        &self.lines[..self.count]
    }
}

impl Window {
    fn new(points: &[Coord], kinds: &[StretchKind]) -> Self {
        let mut window = Self {
            points: [points[0]; LONGEST + 1],
            kinds: [StretchKind::Transit; LONGEST],
            stretches: kinds.len(),
        };
        window.points[..points.len()].copy_from_slice(points);
        window.kinds[..kinds.len()].copy_from_slice(kinds);
        window
    }

    pub fn points(&self) -> &[Coord] {
        &self.points[..=self.stretches]
    }

    pub fn kinds(&self) -> &[StretchKind] {
        &self.kinds[..self.stretches]
    }

    fn line(&self, number: usize) -> Line {
        Line::new(self.points[number], self.points[number + 1])
    }

    /// The stretches whose kind is `wanted`.
    pub fn lines(&self, wanted: impl Fn(StretchKind) -> bool) -> Lines {
        let mut lines = Lines { lines: [self.line(0); LONGEST], count: 0 };
        for at in (0..self.stretches).filter(|&at| wanted(self.kinds[at])) {
            lines.lines[lines.count] = self.line(at);
            lines.count += 1;
        }
        lines
    }

    /// The metres between strips.
    pub fn connecting(&self) -> f64 {
        let lines = self.lines(|kind| matches!(kind, StretchKind::Link | StretchKind::Transit));
        lines.iter().map(|line| line.delta().norm()).sum()
    }

    /// Makes links of the laps that have left the edge, and tells whether they were short enough.
    pub fn settle_laps(&mut self, region: &Region<'_>) -> bool {
        (0..self.stretches).all(|at| {
            let strays = self.kinds[at] == StretchKind::Lap && !region.follows_edge(self.line(at));
            if strays {
                self.kinds[at] = region.space.kind_between(self.line(at));
            }
            !strays || self.kinds[at] == StretchKind::Link
        })
    }

    /// With the turns from the corner before it and to the corner after it.
    pub fn seconds(&self, drive: Drive, (before, after): (Option<Coord>, Option<Coord>)) -> f64 {
        let (first, last) = (self.line(0), self.line(self.stretches - 1));
        drive.seconds_along(self.points())
            + before
                .map_or(0.0, |before| drive.turning_between(first.start - before, first.delta()))
            + after.map_or(0.0, |after| drive.turning_between(last.delta(), after - last.end))
    }

    /// Switches the tool on each way between strips, and tells whether the strips stay on work ground.
    pub fn settle_kinds(&mut self, space: &FreeSpace) -> bool {
        (0..self.stretches).all(|at| {
            let line = self.line(at);
            if matches!(self.kinds[at], StretchKind::Link | StretchKind::Transit) {
                self.kinds[at] = space.kind_between(line);
                return true;
            }
            space.is_work(line)
        })
    }
}

/// Another window for the one between two corners.
pub(super) struct Change {
    pub first: u32,
    pub last: u32,
    pub old: Window,
    pub new: Window,
    /// The sweeping differs only within reach of the hull of these points, if that is known.
    pub around: Option<[Coord; 4]>,
}

impl Polish<'_> {
    pub(super) fn propose(&self, corner: u32, rng: &mut Rng) -> Option<Change> {
        let spacing = self.region.space.spacing();
        let step = spacing * (-STEP_RANGE * rng.random::<f64>()).exp();
        let step = if rng.random() { step } else { -step };
        // Of twenty draws, eight move a corner and four shift a stretch; the rest change the corners.
        let kind = rng.random_range(0..20);
        let corners = match kind {
            0..=9 => 1,
            10..=16 => 2,
            17 => 3,
            18 => 4,
            _ => 1,
        };
        let (first, last, old) = self.window(corner, corners)?;
        let new = match kind {
            0..=7 => moved(&old, step, rng),
            10..=13 => shifted(&old, step, rng),
            14..=15 => merged(&old, rng),
            19 => bent(&old, step, rng),
            _ => straightened(&old, spacing),
        }?;
        Some(Change { first, last, old, new, around: lane_ends(&old, &new) })
    }

    /// The window around so many free corners from `corner` on, and its two ends.
    fn window(&self, corner: u32, corners: usize) -> Option<(u32, u32, Window)> {
        let first = self.corner(corner).before;
        let mut here = self.corner(first);
        let is_loop = self.corner(self.routes[here.route as usize].first).before != super::NONE;
        if is_loop && self.routes[here.route as usize].corners < corners + 3 {
            // A window that wraps round its loop would count its own corners as fixed neighbours.
            return None;
        }
        let (mut window, mut last) = (Window::new(&[here.at], &[]), first);
        for number in 0..=corners {
            if number > 0 && here.fixed {
                return None;
            }
            (window.kinds[number], last) = (here.kind, here.after);
            here = self.corner(last);
            window.points[number + 1] = here.at;
        }
        window.stretches = corners + 1;
        Some((first, last, window))
    }
}

/// Where lanes only grow or shrink, the points within whose reach all the difference lies.
fn lane_ends(old: &Window, new: &Window) -> Option<[Coord; 4]> {
    let (a, b) = (&old.points, &new.points);
    match (old.kinds(), new.stretches == old.stretches) {
        ([StretchKind::Lane, _], true) => Some([a[1], b[1], a[2], a[2]]),
        ([_, StretchKind::Lane], true) => Some([a[1], b[1], a[0], a[0]]),
        ([StretchKind::Lane, _, StretchKind::Lane], true) => Some([a[1], b[1], a[2], b[2]]),
        _ => None,
    }
}

/// One corner goes along one of its stretches, or anywhere if neither is a lane.
fn moved(old: &Window, step: f64, rng: &mut Rng) -> Option<Window> {
    let direction = match (old.kinds[0] == StretchKind::Lane, old.kinds[1] == StretchKind::Lane) {
        (true, true) => return None,
        (true, false) => old.line(0).delta().unit() * 2.0,
        (false, true) => old.line(1).delta().unit() * 2.0,
        (false, false) => match rng.random_range(0..4) {
            side @ 0..=1 => old.line(side).delta().unit() * 2.0,
            _ => toward(rng.random_range(0.0..TAU)),
        },
    };
    let mut new = *old;
    new.points[1] = old.points[1] + direction * step;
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
