//! A few stretches of a route, which polishing changes together.

use std::ops::Range;

use geo::{Coord, Line};

use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::space::{FreeSpace, Region};
use crate::geometry::Vector;
use crate::machine::Drive;
use crate::simd;

/// The most stretches that one change replaces.
pub(super) const LONGEST: usize = 5;

/// The corners before and after a window, where the route has them.
pub(super) type Beyond = [Option<Coord>; 2];

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub points: [Coord; LONGEST + 1],
    pub kinds: [StretchKind; LONGEST],
    pub stretches: usize,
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
    pub fn new(points: &[Coord], kinds: &[StretchKind]) -> Self {
        let mut window = Self {
            points: [points[0]; LONGEST + 1],
            kinds: [StretchKind::Transit; LONGEST],
            stretches: kinds.len(),
        };
        window.points[..points.len()].copy_from_slice(points);
        window.kinds[..kinds.len()].copy_from_slice(kinds);
        window
    }

    /// Those `stretches` of a path.
    pub fn of(path: &Polyline, stretches: Range<usize>) -> Self {
        Self::new(&path.points[stretches.start..=stretches.end], &path.kinds[stretches])
    }

    /// This, and then `next`, which begins where it ends.
    pub fn then(mut self, next: &Self) -> Self {
        let (from, to) = (self.stretches, self.stretches + next.stretches);
        self.points[from..=to].copy_from_slice(next.points());
        self.kinds[from..to].copy_from_slice(next.kinds());
        Self { stretches: to, ..self }
    }

    pub fn points(&self) -> &[Coord] {
        &self.points[..=self.stretches]
    }

    pub fn kinds(&self) -> &[StretchKind] {
        &self.kinds[..self.stretches]
    }

    pub fn line(&self, number: usize) -> Line {
        Line::new(self.points[number], self.points[number + 1])
    }

    /// The stretches whose kind is `wanted`.
    #[inline]
    pub fn lines(&self, wanted: impl Fn(StretchKind) -> bool) -> Lines {
        let mut lines = Lines { lines: [self.line(0); LONGEST], count: 0 };
        for at in (0..self.stretches).filter(|&at| wanted(self.kinds[at])) {
            lines.lines[lines.count] = self.line(at);
            lines.count += 1;
        }
        lines
    }

    /// Makes links of the laps that have left the edge, and tells whether they were short enough.
    pub fn settle_laps(&mut self, region: &Region<'_>) -> bool {
        (0..self.stretches).all(|at| {
            let strays = self.kinds[at] == StretchKind::Lap && !region.follows_edge(self.line(at));
            if strays {
                self.kinds[at] = StretchKind::between(region.space, self.line(at));
            }
            !strays || self.kinds[at] == StretchKind::Link
        })
    }

    /// With the turns at its ends.
    pub fn seconds(&self, drive: Drive, [before, after]: Beyond) -> f64 {
        let (first, last) = (self.line(0), self.line(self.stretches - 1));
        drive.seconds_along(self.points())
            + before
                .map_or(0.0, |before| drive.turning_between(first.start - before, first.delta()))
            + after.map_or(0.0, |after| drive.turning_between(last.delta(), after - last.end))
    }

    /// The seconds of those turns, roughly: four at once, in single precision.
    #[inline]
    pub fn turning(&self, drive: Drive, [before, after]: Beyond) -> f64 {
        let turn = |at: usize| {
            let corner = *self.points().get(at)?;
            let from = corner - at.checked_sub(1).map_or(before, |at| Some(self.points[at]))?;
            let to = self.points().get(at + 1).copied().or(after)? - corner;
            Some((from.cross(to).abs() as f32, from.dot(to) as f32))
        };
        let four = |first: usize| {
            let turn = |at: usize| turn(first + at).unwrap_or((0.0, 1.0));
            let [a, b, c, d] = [turn(0), turn(1), turn(2), turn(3)];
            simd::angles([a.0, b.0, c.0, d.0], [a.1, b.1, c.1, d.1])
        };
        let add = |sums: (f32, f64), angles: [f32; 4]| {
            angles.into_iter().fold(sums, |(radians, stops), angle| {
                (radians + angle, stops + drive.share_of_a_stop(angle.into()))
            })
        };
        let first = add((0.0, 0.0), four(0));
        let (radians, stops) = if self.stretches < 4 { first } else { add(first, four(4)) };
        drive.turning(radians.into()) + drive.stopping(stops)
    }

    /// Switches the tool on each way between strips, and tells whether the strips stay on work ground.
    #[inline]
    pub fn settle_kinds(&mut self, space: &FreeSpace) -> bool {
        (0..self.stretches).all(|at| {
            let line = self.line(at);
            if matches!(self.kinds[at], StretchKind::Link | StretchKind::Transit) {
                self.kinds[at] = StretchKind::between(space, line);
                return true;
            }
            space.is_work(line)
        })
    }
}
