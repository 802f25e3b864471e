//! Sets of points on one line, as sorted intervals. Each operation is linear in their number.

use geo::{Coord, Line};

/// Intervals that do not overlap, in rising order.
#[derive(Default)]
pub(super) struct Spans(Vec<(f64, f64)>);

impl Spans {
    /// The union of intervals in any order.
    pub fn union(intervals: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut intervals: Vec<_> = intervals.collect();
        intervals.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        intervals.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(next.1);
            }
            overlaps
        });
        Self(intervals)
    }

    /// Where the level line at `y` is inside the closed rings that `edges` belong to.
    pub fn inside(edges: impl Iterator<Item = Line>, y: f64) -> Self {
        let mut crossings: Vec<f64> = edges.filter_map(|edge| crossing(edge, y)).collect();
        crossings.sort_unstable_by(f64::total_cmp);
        Self(crossings.as_chunks().0.iter().map(|&[from, to]| (from, to)).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.0.iter().copied()
    }

    pub fn length(&self) -> f64 {
        self.iter().fold(0.0, |length, (from, to)| length + (to - from))
    }

    pub fn without(&self, other: &Self) -> Self {
        let (mut rest, mut cuts) = (Vec::new(), other.iter().peekable());
        for (mut from, to) in self.iter() {
            while let Some(&(start, end)) = cuts.peek().filter(|cut| cut.0 < to) {
                if start > from {
                    rest.push((from, start));
                }
                from = from.max(end);
                if end > to {
                    break;
                }
                cuts.next();
            }
            if from < to {
                rest.push((from, to));
            }
        }
        Self(rest)
    }
}

/// Where `edge` crosses the level line at `y`. Of two edges that meet on the line, one counts.
pub(super) fn crossing(edge: Line, y: f64) -> Option<f64> {
    let Line { start, end } = edge;
    ((start.y <= y) != (end.y <= y)).then(|| start.x + (y - start.y) / edge.dy() * edge.dx())
}

/// The points within `radius` of a segment.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub axis: Line,
    pub radius: f64,
}

impl Capsule {
    /// Its part of the level line at `y`.
    pub fn span(&self, y: f64) -> Option<(f64, f64)> {
        let Self { axis, radius } = *self;
        let (mut from, mut to) = (f64::INFINITY, f64::NEG_INFINITY);
        let mut include = |x: f64| (from, to) = (from.min(x), to.max(x));
        for end in [axis.start, axis.end] {
            let square = radius * radius - (y - end.y) * (y - end.y);
            if square > 0.0 {
                include(end.x - square.sqrt());
                include(end.x + square.sqrt());
            }
        }
        if axis.dy() != 0.0 {
            let length = (axis.dx() * axis.dx() + axis.dy() * axis.dy()).sqrt();
            let aside = Coord { x: -axis.dy(), y: axis.dx() } * (radius / length);
            let sides = [aside, -aside].map(|side| Line::new(axis.start + side, axis.end + side));
            sides.into_iter().filter_map(|side| crossing(side, y)).for_each(include);
        }
        (from < to).then_some((from, to))
    }
}
