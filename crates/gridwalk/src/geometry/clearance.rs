//! Tests exactly whether a straight drive keeps a distance from the edges of some ground.
//!
//! Each square of a grid lists the edges near it, so a test takes time in proportion to the
//! drive's length and the edges that it passes.

use fearless_simd::f64x2;
use fearless_simd::prelude::*;
use geo::{Coord, CoordsIter, Line, MultiPolygon};

use super::{Axes, Capsule, HALF_DIAGONAL, Vector, crossings, distance_to, edges};
use crate::abandon::checkpoint;
use crate::simd::baseline;

const SQUARES_A_CORNER: f64 = 16.0;
const MOST_SQUARES: f64 = 4e6;
/// An odd border, in metres, keeps the squares' centres off the edges of maps in round numbers.
const BORDER: f64 = 0.013_579_246_8;

pub(crate) struct Clearance {
    axes: Axes,
    columns: usize,
    /// All lengths here are in the units of `axes`, whose whole numbers are the squares' centres.
    radius: f64,
    edges: Vec<Line>,
    /// Square `s` lists `listed[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    listed: Vec<u32>,
    centre_is_inside: Vec<bool>,
}

impl Clearance {
    pub fn new(ground: &MultiPolygon, radius: f64) -> Self {
        checkpoint();

        let axes = Axes::around(ground.coords_iter(), 0.0, radius + BORDER);
        let squares = (SQUARES_A_CORNER * ground.coords_count() as f64).clamp(1.0, MOST_SQUARES);
        let even = (axes.size.x * axes.size.y / squares).sqrt();
        let axes = axes.with_unit(even.max(radius).max((axes.size.x + axes.size.y) / squares));
        let (columns, rows) = (axes.size.x as usize + 2, axes.size.y as usize + 2);
        let radius = radius / axes.unit;
        let edges: Vec<_> = edges(ground).map(|edge| axes.local_line(edge)).collect();

        let squares_near = |edge: &Line| {
            Capsule::new(edge.start, edge.end, radius + HALF_DIAGONAL).squares(columns, rows)
        };
        let mut starts = vec![0u32; columns * rows + 1];
        edges.iter().flat_map(squares_near).for_each(|square| starts[square] += 1);
        (1..starts.len()).for_each(|square| starts[square] += starts[square - 1]);
        let mut listed = vec![0; starts[columns * rows] as usize];
        for (number, edge) in (0..).zip(&edges) {
            for square in squares_near(edge) {
                starts[square] -= 1;
                listed[starts[square] as usize] = number;
            }
        }
        let mut centre_is_inside = Vec::with_capacity(columns * rows);
        for row in crossings(edges.iter().copied(), rows) {
            let inside = |column| row.partition_point(|&x| x < column as f64) % 2 == 1;
            centre_is_inside.extend((0..columns).map(inside));
        }
        Self { axes, columns, radius, edges, starts, listed, centre_is_inside }
    }

    /// Whether the point is on the ground, however near an edge.
    pub fn contain(&self, point: Coord) -> bool {
        let point = self.axes.local(point);
        let Some((column, row)) = self.square(point) else { return false };
        let centre = Coord { x: column as f64, y: row as f64 };
        let parts = |line: Line, a: Coord, b: Coord| {
            (line.delta().cross(a - line.start) > 0.0) != (line.delta().cross(b - line.start) > 0.0)
        };
        let sight = Line::new(centre, point);
        let square = row * self.columns + column;
        let crossed = self
            .near(square)
            .filter(|&&edge| parts(sight, edge.start, edge.end) && parts(edge, centre, point));
        self.centre_is_inside[square] ^ (crossed.count() % 2 == 1)
    }

    /// Whether the point is on the ground, or within the distance of it.
    pub fn holds_nearly(&self, point: Coord) -> bool {
        let is_in_grid = self.square(self.axes.local(point)).is_some();
        is_in_grid && (self.contain(point) || !self.clear(Line::new(point, point)))
    }

    /// Whether all of `line` keeps the distance. If one end is on the ground, all of it then is.
    pub fn clear(&self, line: Line) -> bool {
        self.clear_by(line, 1.0)
    }

    /// Whether all of `line` is on the ground, and keeps the distance.
    pub fn holds(&self, line: Line) -> bool {
        self.contain(line.start) && self.clear(line)
    }

    /// As [`clear`](Self::clear), for a `share` of the distance, up to 1.
    pub fn clear_by(&self, line: Line, share: f64) -> bool {
        let line = self.axes.local_line(line);
        let (along, length) = (line.delta().unit(), line.delta().norm());
        let corridor = Corridor { line, along, length, radius: self.radius * share };
        self.passes(line, along, |edge| corridor.brushes(edge))
    }

    /// Whether no edge within the distance of `line` `is_harmful`. That is asked only of edges near
    /// `bounds`. Both are in metres from the line's start, with x along the unit vector `ahead`.
    pub fn clear_within(
        &self,
        line: Line,
        ahead: Coord,
        bounds: [Coord; 2],
        is_harmful: impl Fn(Line) -> bool,
    ) -> bool {
        let (line, ahead) = (self.axes.local_line(line), self.axes.local_way(ahead));
        let pair = |at: Coord| f64x2::load_array(baseline(), [at.x, at.y]);
        let [of_x, of_y] = [Coord { x: ahead.x, y: -ahead.y }, Coord { x: ahead.y, y: ahead.x }];
        let (of_x, of_y) = (pair(of_x * self.axes.unit), pair(of_y * self.axes.unit));
        let (low, high) = (pair(bounds[0]), pair(bounds[1]));
        let own = |end: Coord| of_x * (end.x - line.start.x) + of_y * (end.y - line.start.y);
        self.passes(line, line.delta(), |edge| {
            let (a, b) = (own(edge.start), own(edge.end));
            !(a.min(b).simd_gt(high) | a.max(b).simd_lt(low)).any_true()
                && is_harmful(Line::new(a.to_array(), b.to_array()))
        })
    }

    /// Whether no edge of the squares under `line` `is_harmful`. `along` is the line's direction.
    #[inline(always)]
    fn passes(&self, line: Line, along: Coord, is_harmful: impl Fn(&Line) -> bool) -> bool {
        checkpoint();
        let (Some((mut column, mut row)), Some(last)) =
            (self.square(line.start), self.square(line.end))
        else {
            return false;
        };
        let half = Coord { x: 0.5f64.copysign(along.x), y: 0.5f64.copysign(along.y) };
        loop {
            for edge in self.near(row * self.columns + column) {
                if is_harmful(edge) {
                    return false;
                }
            }
            if (column, row) == last {
                return true;
            }
            let corner = Coord { x: column as f64, y: row as f64 } + half - line.start;
            let sideways = (corner.x * along.y).abs() < (corner.y * along.x).abs();
            if row == last.1 || (column != last.0 && sideways) {
                column = if last.0 > column { column + 1 } else { column - 1 };
            } else {
                row = if last.1 > row { row + 1 } else { row - 1 };
            }
        }
    }

    fn square(&self, point: Coord) -> Option<(usize, usize)> {
        let size = self.axes.size;
        ((0.0..=size.x).contains(&point.x) && (0.0..=size.y).contains(&point.y))
            .then_some(((point.x + 0.5) as usize, (point.y + 0.5) as usize))
    }

    fn near(&self, square: usize) -> impl Iterator<Item = &Line> {
        let listed = &self.listed[self.starts[square] as usize..self.starts[square + 1] as usize];
        listed.iter().map(|&edge| &self.edges[edge as usize])
    }
}

struct Corridor {
    line: Line,
    along: Coord,
    length: f64,
    radius: f64,
}

impl Corridor {
    #[inline(always)]
    fn brushes(&self, edge: &Line) -> bool {
        let Self { line, along, length, radius } = *self;
        let pair = |x: f64, y: f64| f64x2::load_array(baseline(), [x, y]);
        let (ahead, aside) = (pair(along.x, -along.y), pair(along.y, along.x));
        let [a, b] = [edge.start, edge.end]
            .map(|end| ahead * (end.x - line.start.x) + aside * (end.y - line.start.y));
        // Nearly all edges lie outside the corridor's box, on a side that the processor cannot
        // predict. So all four sides are tested with one branch.
        let beyond = a.min(b).simd_gt(pair(length + radius, radius));
        let before = a.max(b).simd_lt(-radius);
        !(beyond | before).any_true() && self.comes_near(edge, a.to_array(), b.to_array())
    }

    /// The edge's ends are given as distances ahead of the line's start and to its left.
    fn comes_near(
        &self,
        edge: &Line,
        [a_ahead, a_side]: [f64; 2],
        [b_ahead, b_side]: [f64; 2],
    ) -> bool {
        let Self { line, length, radius, .. } = *self;
        let within = |ahead: f64, side: f64| {
            (ahead - ahead.clamp(0.0, length)).powi(2) + side * side < radius * radius
        };
        let crossing = || a_ahead + (b_ahead - a_ahead) * a_side / (a_side - b_side);
        within(a_ahead, a_side)
            || within(b_ahead, b_side)
            || (a_side * b_side < 0.0 && (0.0..=length).contains(&crossing()))
            || distance_to(*edge, line.start) < radius
            || distance_to(*edge, line.end) < radius
    }
}
