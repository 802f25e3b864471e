//! Vectors, headings and straight lines.

use std::f64::consts::{PI, TAU};

use geo::{Coord, Line};

pub(crate) trait Vector: Copy {
    fn dot(self, other: Self) -> f64;
    fn cross(self, other: Self) -> f64;
    fn norm(self) -> f64;
    /// Turned a quarter counter-clockwise.
    fn left(self) -> Self;
    fn heading(self) -> f64;
    /// Turned counter-clockwise by the heading of the unit vector `way`.
    fn turned(self, way: Self) -> Self;
    /// Of length 1; +x for the zero vector.
    fn unit(self) -> Self;
}

impl Vector for Coord {
    #[inline]
    fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    fn norm(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline]
    fn left(self) -> Self {
        Coord { x: -self.y, y: self.x }
    }

    #[inline]
    fn heading(self) -> f64 {
        self.y.atan2(self.x)
    }

    #[inline]
    fn turned(self, way: Self) -> Self {
        way * self.x + way.left() * self.y
    }

    #[inline]
    fn unit(self) -> Self {
        let norm = self.norm();
        if norm > 0.0 { self / norm } else { Coord { x: 1.0, y: 0.0 } }
    }
}

pub(crate) fn toward(heading: f64) -> Coord {
    let (y, x) = heading.sin_cos();
    Coord { x, y }
}

/// The smaller turn between two headings, each within ±π.
pub(crate) fn turn(from: f64, to: f64) -> f64 {
    let change = (from - to).abs();
    change.min(TAU - change).abs()
}

/// The change from one heading to another, the shorter way round; counter-clockwise if positive.
pub(crate) fn shorter_turn(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// The opposite of a heading within ±π.
pub(crate) fn reverse(heading: f64) -> f64 {
    if heading > 0.0 { heading - PI } else { heading + PI }
}

/// The angle between two undirected lines.
pub(crate) fn skew(one: f64, other: f64) -> f64 {
    let change = (one - other).rem_euclid(PI);
    change.min(PI - change)
}

#[inline]
pub(crate) fn nearest_on(line: Line, point: Coord) -> Coord {
    let along = line.delta();
    let share = (point - line.start).dot(along) / along.dot(along).max(f64::MIN_POSITIVE);
    line.start + along * share.clamp(0.0, 1.0)
}

#[inline]
pub(crate) fn distance_to(line: Line, point: Coord) -> f64 {
    (nearest_on(line, point) - point).norm()
}

/// Between two segments.
pub(crate) fn gap(a: Line, b: Line) -> f64 {
    let parts = |line: Line, other: Line| {
        line.delta().cross(other.start - line.start) * line.delta().cross(other.end - line.start)
            < 0.0
    };
    let ends = [(a, b.start), (a, b.end), (b, a.start), (b, a.end)];
    let ends = ends.into_iter().map(|(line, end)| distance_to(line, end));
    if parts(a, b) && parts(b, a) { 0.0 } else { ends.fold(f64::MAX, f64::min) }
}

/// Where the endless extensions of two lines meet, unless they are nearly parallel.
pub(crate) fn meeting(one: Line, other: Line) -> Option<Coord> {
    const LEAST_SINE: f64 = 0.02;
    let (a, b) = (one.delta(), other.delta());
    let sine = a.cross(b);
    (sine.abs() > LEAST_SINE * a.norm() * b.norm())
        .then(|| one.start + a * ((other.start - one.start).cross(b) / sine))
}

pub(crate) fn segments(points: &[Coord]) -> impl Iterator<Item = Line> + Clone + '_ {
    points.windows(2).map(|pair| Line::new(pair[0], pair[1]))
}

pub(crate) fn line_length(points: &[Coord]) -> f64 {
    segments(points).map(|step| step.delta().norm()).sum()
}

/// Each point of a gentle curve, moved by `offset`: x along the curve, and y to its left.
pub(crate) fn shifted(points: &[Coord], offset: Coord) -> Vec<Coord> {
    let moved = |(number, &at): (usize, &Coord)| {
        let near = &points[number.saturating_sub(1)..points.len().min(number + 2)];
        let ahead = segments(near).fold(Coord::zero(), |sum, step| sum + step.delta().unit());
        at + offset.turned(ahead.unit())
    };
    points.iter().enumerate().map(moved).collect()
}
