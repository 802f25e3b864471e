//! Vectors, segments and outlines on the plane, in metres and radians.

use std::f64::consts::{PI, TAU};

use geo::algorithm::buffer::{BufferStyle, LineJoin};
use geo::{Buffer, Coord, Line, LineString, MultiPolygon};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line as TreeLine};

/// A little more than half the diagonal of a unit square.
pub(super) const HALF_DIAGONAL: f64 = 0.72;

pub(super) trait Vector: Copy {
    fn dot(self, other: Self) -> f64;
    fn cross(self, other: Self) -> f64;
    fn norm(self) -> f64;
    /// Turned a quarter counter-clockwise.
    fn left(self) -> Self;
    fn heading(self) -> f64;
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
    fn unit(self) -> Self {
        let norm = self.norm();
        if norm > 0.0 { self / norm } else { Coord { x: 1.0, y: 0.0 } }
    }
}

pub(super) fn toward(heading: f64) -> Coord {
    let (y, x) = heading.sin_cos();
    Coord { x, y }
}

/// The smaller turn between two headings, each within ±π.
pub(super) fn turn(from: f64, to: f64) -> f64 {
    let change = (from - to).abs();
    change.min(TAU - change).abs()
}

/// The opposite of a heading within ±π.
pub(super) fn reverse(heading: f64) -> f64 {
    if heading > 0.0 { heading - PI } else { heading + PI }
}

/// The angle between two undirected lines.
pub(super) fn skew(one: f64, other: f64) -> f64 {
    let change = (one - other).rem_euclid(PI);
    change.min(PI - change)
}

pub(super) fn nearest_on(line: Line, point: Coord) -> Coord {
    let along = line.delta();
    let share = (point - line.start).dot(along) / along.dot(along).max(f64::MIN_POSITIVE);
    line.start + along * share.clamp(0.0, 1.0)
}

pub(super) fn distance_to(line: Line, point: Coord) -> f64 {
    (nearest_on(line, point) - point).norm()
}

/// Where the endless extensions of two lines meet, unless they are nearly parallel.
pub(super) fn meeting(one: Line, other: Line) -> Option<Coord> {
    let (a, b) = (one.delta(), other.delta());
    let sine = a.cross(b);
    (sine.abs() > 0.02 * a.norm() * b.norm())
        .then(|| one.start + a * ((other.start - one.start).cross(b) / sine))
}

pub(super) fn segments(points: &[Coord]) -> impl Iterator<Item = Line> + Clone + '_ {
    points.windows(2).map(|pair| Line::new(pair[0], pair[1]))
}

pub(super) fn rings(ground: &MultiPolygon) -> impl Iterator<Item = &LineString> {
    ground.iter().flat_map(|part| std::iter::once(part.exterior()).chain(part.interiors()))
}

pub(super) fn edges(ground: &MultiPolygon) -> impl Iterator<Item = Line> + '_ {
    rings(ground).flat_map(LineString::lines)
}

pub(super) fn perimeter(ground: &MultiPolygon) -> f64 {
    edges(ground).map(|edge| edge.delta().norm()).sum()
}

/// Grows `ground`, or shrinks it by a negative `distance`. Chords stand for arcs, and lie within
/// `sag` of them.
pub(super) fn offset(ground: &MultiPolygon, distance: f64, sag: f64) -> MultiPolygon {
    /// The finest and the coarsest turn between two chords.
    const STEP: (f64, f64) = (0.01 * PI, 0.3);
    let step = (8.0 * sag / distance.abs()).sqrt().clamp(STEP.0, STEP.1);
    let excess = (distance.abs() * step * step / 8.0 - sag).max(0.0);
    let style = BufferStyle::new(distance + excess.copysign(distance));
    ground.buffer_with_style(style.line_join(LineJoin::Round(step)))
}

/// Douglas and Peucker's simplification, which also splits every chord that is not `allowed`.
/// Both ends stay.
pub(super) fn simplified(
    points: &[Coord],
    tolerance: f64,
    allowed: impl Fn(Line) -> bool,
) -> Vec<Coord> {
    /// Longer stretches are halved, which keeps spirals and combs from quadratic time.
    const LONGEST: usize = 4096;
    let mut kept = points[..points.len().min(1)].to_vec();
    let mut pending = Vec::from_iter((points.len() > 1).then(|| (0, points.len() - 1)));
    while let Some((from, to)) = pending.pop() {
        let chord = Line::new(points[from], points[to]);
        let strays = (from + 1..to).map(|at| (distance_to(chord, points[at]), at));
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((stray, at)) if stray > tolerance || !allowed(chord) => {
                let at = if to - from > LONGEST { from.midpoint(to) } else { at };
                pending.extend([(at, to), (from, at)]);
            }
            _ => kept.push(points[to]),
        }
    }
    kept
}

/// A closed ring, simplified from its leftmost corner on, which is a true corner.
pub(super) fn simplified_ring(
    ring: &LineString,
    tolerance: f64,
    allowed: impl Fn(Line) -> bool,
) -> Vec<Coord> {
    let mut points = ring.0[..ring.0.len().saturating_sub(1)].to_vec();
    let leftmost = (0..points.len()).min_by(|&a, &b| {
        points[a].x.total_cmp(&points[b].x).then(points[a].y.total_cmp(&points[b].y))
    });
    points.rotate_left(leftmost.unwrap_or(0));
    points.extend(points.first().copied());
    simplified(&points, tolerance, |chord| chord.start != chord.end && allowed(chord))
}

/// Segments, each with a tag, to be searched by distance.
pub(super) struct Outline<T = ()>(RTree<GeomWithData<TreeLine<[f64; 2]>, T>>);

impl<T: Copy> Outline<T> {
    pub fn new(lines: impl Iterator<Item = (Line, T)>) -> Self {
        let proper = lines.filter(|(line, _)| line.start != line.end);
        let entry = |(line, tag): (Line, T)| {
            GeomWithData::new(TreeLine::new(line.start.into(), line.end.into()), tag)
        };
        Self(RTree::bulk_load(proper.map(entry).collect()))
    }

    /// Nearest first.
    pub fn around(&self, point: Coord) -> impl Iterator<Item = (Line, T)> + '_ {
        let found = self.0.nearest_neighbor_iter(point.into());
        found.map(|entry| (Line::new(entry.geom().from, entry.geom().to), entry.data))
    }

    pub fn nearest(&self, point: Coord) -> Option<(Line, T)> {
        self.around(point).next()
    }
}

/// The points within a radius of a segment, to be cut by level lines.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    low: Coord,
    high: Coord,
    /// From the segment to the capsule's left side.
    side: Coord,
    slope: f64,
    radius: f64,
}

impl Capsule {
    pub fn new(a: Coord, b: Coord, radius: f64) -> Self {
        // Either direction gives the very same numbers, so what was added can be taken away.
        let (low, high) = if (a.y, a.x) <= (b.y, b.x) { (a, b) } else { (b, a) };
        let along = high - low;
        let slope = if along.y > 0.0 { along.x / along.y } else { 0.0 };
        Self { low, high, side: along.unit().left() * radius, slope, radius }
    }

    /// The whole values of y, from 0 to below `rows`, that cut it.
    pub fn rows(&self, rows: usize) -> std::ops::Range<usize> {
        let row = |y: f64| ((y + 1.0) as usize).min(rows);
        row(self.low.y - self.radius)..row(self.high.y + self.radius)
    }

    /// The points with whole coordinates within it, as squares of a grid numbered row by row.
    pub fn squares(self, columns: usize, rows: usize) -> impl Iterator<Item = usize> {
        self.rows(rows).flat_map(move |row| {
            let (left, right) = self.span(row);
            let square = |x: f64| row * columns + ((x + 1.0) as usize).min(columns);
            square(left)..square(right)
        })
    }

    /// The least and the greatest x at one of its `rows`.
    #[inline]
    pub fn span(&self, row: usize) -> (f64, f64) {
        let y = row as f64;
        let bound = |sign: f64| {
            let round = |centre: Coord| {
                centre.x - sign * (self.radius.powi(2) - (y - centre.y).powi(2)).max(0.0).sqrt()
            };
            let level = y - sign * self.side.y;
            if level <= self.low.y {
                round(self.low)
            } else if level >= self.high.y {
                round(self.high)
            } else {
                self.low.x + sign * self.side.x + (level - self.low.y) * self.slope
            }
        };
        (bound(1.0), bound(-1.0))
    }
}

/// Where closed outlines cross each whole value of y below `rows`, in order of x.
pub(super) fn crossings(outlines: impl Iterator<Item = Line>, rows: usize) -> Vec<Vec<f64>> {
    let mut found = vec![Vec::new(); rows];
    for Line { start, end } in outlines {
        let row = |y: f64| (y.ceil() as usize).min(rows);
        let (first, last) = (row(start.y.min(end.y)), row(start.y.max(end.y)));
        for (y, xs) in (first..).zip(&mut found[first..last]) {
            xs.push(start.x + (y as f64 - start.y) / (end.y - start.y) * (end.x - start.x));
        }
    }
    found.iter_mut().for_each(|row| row.sort_unstable_by(f64::total_cmp));
    found
}

/// Turned and scaled axes, in which a set of points starts at the origin.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    origin: Coord,
    along: Coord,
    /// Metres to a unit.
    pub unit: f64,
    /// The extent of the points, in units.
    pub size: Coord,
}

impl Axes {
    /// Axes with x along `heading`, around `points` and `border` metres beyond them.
    pub fn around(points: impl Iterator<Item = Coord>, heading: f64, border: f64) -> Self {
        let along = toward(heading);
        let turned = points.map(|point| Coord { x: along.dot(point), y: along.cross(point) });
        let bounds = turned.map(|point| (point, point)).reduce(|(low, high), (point, _)| {
            (
                Coord { x: low.x.min(point.x), y: low.y.min(point.y) },
                Coord { x: high.x.max(point.x), y: high.y.max(point.y) },
            )
        });
        let (low, high) = bounds.unwrap_or_default();
        let border = Coord { x: border, y: border };
        let corner = low - border;
        let origin = along * corner.x + along.left() * corner.y;
        Self { origin, along, unit: 1.0, size: high + border - corner }
    }

    pub fn with_unit(self, unit: f64) -> Self {
        Self { unit, size: self.size * (self.unit / unit), ..self }
    }

    pub fn local(&self, point: Coord) -> Coord {
        let from = (point - self.origin) * self.unit.recip();
        Coord { x: self.along.dot(from), y: self.along.cross(from) }
    }

    pub fn local_line(&self, line: Line) -> Line {
        Line::new(self.local(line.start), self.local(line.end))
    }

    pub fn world(&self, x: f64, y: f64) -> Coord {
        self.origin + (self.along * x + self.along.left() * y) * self.unit
    }
}
