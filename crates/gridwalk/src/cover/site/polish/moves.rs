//! The changes that polishing tries at a corner.

use std::f64::consts::TAU;

use geo::{Coord, Line};
use rand::RngExt;

use super::Polish;
use crate::cover::site::geometry::{Vector, meeting, segments, toward};
use crate::cover::site::path::{Pace, Role};
use crate::cover::site::terrain::{Region, Terrain};
use crate::search::Rng;

/// The most stretches that one change replaces.
const LONGEST: usize = 5;

/// A few stretches of a route.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    points: [Coord; LONGEST + 1],
    roles: [Role; LONGEST],
    stretches: usize,
}

/// Some stretches of a piece.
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

impl Piece {
    fn new(points: &[Coord], roles: &[Role]) -> Self {
        let mut piece = Self {
            points: [points[0]; LONGEST + 1],
            roles: [Role::Transit; LONGEST],
            stretches: roles.len(),
        };
        piece.points[..points.len()].copy_from_slice(points);
        piece.roles[..roles.len()].copy_from_slice(roles);
        piece
    }

    pub fn points(&self) -> &[Coord] {
        &self.points[..=self.stretches]
    }

    pub fn roles(&self) -> &[Role] {
        &self.roles[..self.stretches]
    }

    fn line(&self, number: usize) -> Line {
        Line::new(self.points[number], self.points[number + 1])
    }

    /// The stretches whose role is `wanted`.
    pub fn lines(&self, wanted: impl Fn(Role) -> bool) -> Lines {
        let mut lines = Lines { lines: [self.line(0); LONGEST], count: 0 };
        for at in (0..self.stretches).filter(|&at| wanted(self.roles[at])) {
            lines.lines[lines.count] = self.line(at);
            lines.count += 1;
        }
        lines
    }

    /// The metres between strips.
    pub fn connecting(&self) -> f64 {
        let lines = self.lines(|role| matches!(role, Role::Link | Role::Transit));
        lines.iter().map(|line| line.delta().norm()).sum()
    }

    /// Makes links of the laps that have left the edge, and tells whether they were short enough.
    pub fn settle_laps(&mut self, region: &Region<'_>) -> bool {
        (0..self.stretches).all(|at| {
            let strays = self.roles[at] == Role::Lap && !region.follows_edge(self.line(at));
            if strays {
                self.roles[at] = region.terrain.role_between(self.line(at));
            }
            !strays || self.roles[at] == Role::Link
        })
    }

    /// With the turns from the corner before it and to the corner after it.
    pub fn seconds(&self, pace: Pace, (before, after): (Option<Coord>, Option<Coord>)) -> f64 {
        let (first, last) = (self.line(0), self.line(self.stretches - 1));
        pace.seconds(self.points())
            + before.map_or(0.0, |before| pace.turning(first.start - before, first.delta()))
            + after.map_or(0.0, |after| pace.turning(last.delta(), after - last.end))
    }

    /// Switches the tool on each way between strips, and tells whether the strips stay on work ground.
    pub fn settle_roles(&mut self, terrain: &Terrain) -> bool {
        (0..self.stretches).all(|at| {
            let line = self.line(at);
            if matches!(self.roles[at], Role::Link | Role::Transit) {
                self.roles[at] = terrain.role_between(line);
                return true;
            }
            terrain.is_work(line)
        })
    }
}

/// Another piece for the one between two corners.
pub(super) struct Change {
    pub first: u32,
    pub last: u32,
    pub old: Piece,
    pub new: Piece,
    /// The sweeping differs only within reach of the hull of these points, if that is known.
    pub around: Option<[Coord; 4]>,
}

impl Polish<'_> {
    pub(super) fn propose(&self, corner: u32, rng: &mut Rng) -> Option<Change> {
        let spacing = self.region.terrain.spacing();
        let step = spacing * (-4.0 * rng.random::<f64>()).exp();
        let step = if rng.random() { step } else { -step };
        let kind = rng.random_range(0..20);
        let corners = match kind {
            0..=9 => 1,
            10..=16 => 2,
            17 => 3,
            18 => 4,
            _ => 1,
        };
        let (first, last, old) = self.piece(corner, corners)?;
        let new = match kind {
            0..=7 => moved(&old, step, rng),
            10..=13 => shifted(&old, step, rng),
            14..=15 => merged(&old, rng),
            19 => bent(&old, step, rng),
            _ => straightened(&old, spacing),
        }?;
        Some(Change { first, last, old, new, around: lane_ends(&old, &new) })
    }

    /// The piece around so many free corners from `corner` on, and its two ends.
    fn piece(&self, corner: u32, corners: usize) -> Option<(u32, u32, Piece)> {
        let first = self.corner(corner).before;
        let mut here = self.corner(first);
        let is_loop = self.corner(self.routes[here.route as usize].first).before != super::NONE;
        if is_loop && self.routes[here.route as usize].corners < corners + 3 {
            // A piece that wraps round its loop would count its own corners as fixed neighbours.
            return None;
        }
        let (mut piece, mut last) = (Piece::new(&[here.at], &[]), first);
        for number in 0..=corners {
            if number > 0 && here.fixed {
                return None;
            }
            (piece.roles[number], last) = (here.role, here.after);
            here = self.corner(last);
            piece.points[number + 1] = here.at;
        }
        piece.stretches = corners + 1;
        Some((first, last, piece))
    }
}

/// Where lanes only grow or shrink, the points within whose reach all the difference lies.
fn lane_ends(old: &Piece, new: &Piece) -> Option<[Coord; 4]> {
    let (a, b) = (&old.points, &new.points);
    match (old.roles(), new.stretches == old.stretches) {
        ([Role::Lane, _], true) => Some([a[1], b[1], a[2], a[2]]),
        ([_, Role::Lane], true) => Some([a[1], b[1], a[0], a[0]]),
        ([Role::Lane, _, Role::Lane], true) => Some([a[1], b[1], a[2], b[2]]),
        _ => None,
    }
}

/// One corner goes along one of its stretches, or anywhere if neither is a lane.
fn moved(old: &Piece, step: f64, rng: &mut Rng) -> Option<Piece> {
    let direction = match (old.roles[0] == Role::Lane, old.roles[1] == Role::Lane) {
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
fn shifted(old: &Piece, step: f64, rng: &mut Rng) -> Option<Piece> {
    let step = if old.roles[1] == Role::Lane { step / 2.0 } else { step };
    let aside = old.line(1).delta().unit().left() * step;
    let (line, slides) = (Line::new(old.points[1] + aside, old.points[2] + aside), rng.random());
    let mut new = *old;
    for (corner, side) in [(1, 0), (2, 2)] {
        let near = |point: &Coord| (*point - old.points[corner]).norm() < 4.0 * step.abs();
        let along = meeting(line, old.line(side)).filter(near);
        new.points[corner] = match old.roles[side] {
            Role::Lane => along?,
            _ => along.filter(|_| slides).unwrap_or(old.points[corner] + aside),
        };
    }
    Some(new)
}

/// Two corners become one.
fn merged(old: &Piece, rng: &mut Rng) -> Option<Piece> {
    let (middle, lanes) = (old.line(1), [0, 2].map(|side| old.roles[side] == Role::Lane));
    let centre = (middle.start + middle.end) / 2.0;
    let point = if lanes.contains(&true) || rng.random() {
        let near = |point: &Coord| (*point - centre).norm() < 3.0 * middle.delta().norm();
        meeting(old.line(0), old.line(2)).filter(near)?
    } else {
        centre
    };
    Some(Piece::new(&[old.points[0], point, old.points[3]], &[old.roles[0], old.roles[2]]))
}

/// A corner is cut off, or a stretch that is no lane gains a corner.
fn bent(old: &Piece, step: f64, rng: &mut Rng) -> Option<Piece> {
    let ([a, b, c, ..], [first, second, ..]) = (old.points, old.roles);
    if rng.random() && second != Role::Lane {
        let aside = (c - b).unit().left() * step;
        let point = b + (c - b) * rng.random::<f64>() + aside;
        return Some(Piece::new(&[a, b, point, c], &[first, second, second]));
    }
    let cut = |end: Coord| {
        ((end - b).norm() > 2.0 * step.abs()).then(|| b + (end - b).unit() * 2.0 * step.abs())
    };
    let role = if (first, second) == (Role::Lap, Role::Lap) { Role::Lap } else { Role::Link };
    Some(Piece::new(&[a, cut(a)?, cut(c)?, c], &[first, role, second]))
}

/// All the inner corners go.
fn straightened(old: &Piece, spacing: f64) -> Option<Piece> {
    let chord = Line::new(old.points[0], old.points[old.stretches]);
    let length_of = |wanted: Role| -> f64 {
        let lines = segments(old.points()).zip(old.roles());
        lines.filter(|&(_, &role)| role == wanted).map(|(line, _)| line.delta().norm()).sum()
    };
    let (lanes, along) = (length_of(Role::Lane), chord.delta().unit());
    let in_line = old.points().iter().all(|&point| along.cross(point - chord.start).abs() < 1e-6);
    let role = if lanes > 0.0 && in_line {
        Role::Lane
    } else if lanes > 12.0 * spacing {
        return None;
    } else if 2.0 * length_of(Role::Lap) > chord.delta().norm() {
        Role::Lap
    } else {
        Role::Link
    };
    Some(Piece::new(&[chord.start, chord.end], &[role]))
}
