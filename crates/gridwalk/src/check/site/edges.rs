//! The edges of some ground, indexed for exact questions about points and segments.

use std::cell::Cell;

use geo::{Coord, Distance, Euclidean, Line, LinesIter, MultiPolygon, Point, Vector2DOps};
use rstar::{AABB, Envelope, RTree, SelectionFunction};

use super::spans::{Capsule, Spans, crossing};
use crate::error::Result;
use crate::limits::Limit;

/// Real plans need some dozens a step. Only a map drawn to be slow needs this many.
const COMPARISONS: Limit = Limit::new(
    1_000_000_000,
    "comparisons of a step with an edge",
    "simplify the outlines, or plan the map in zones",
);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    Inside,
    Outside,
}

pub(super) struct Edges {
    tree: RTree<Line>,
    comparisons: Cell<u64>,
}

impl Edges {
    pub fn of(ground: &MultiPolygon) -> Self {
        Self::new(ground.lines_iter().collect())
    }

    pub fn new(lines: Vec<Line>) -> Self {
        Self { tree: RTree::bulk_load(lines), comparisons: Cell::new(0) }
    }

    /// Refuses to go on once the questions so far have taken too long.
    pub fn admit_effort(&self) -> Result<()> {
        COMPARISONS.admit(self.comparisons.get())
    }

    fn counted<'a>(&self, edges: impl Iterator<Item = &'a Line>) -> impl Iterator<Item = &'a Line> {
        edges.inspect(|_| self.comparisons.update(|count| count + 1))
    }

    /// Whether `point` is on the ground.
    pub fn enclose(&self, point: Coord) -> bool {
        let ray = AABB::from_corners(point.into(), Point::new(f64::MAX, point.y));
        let edges = self.counted(self.tree.locate_in_envelope_intersecting(ray));
        edges.filter(|&&edge| crossing(edge, point.y).is_some_and(|x| x > point.x)).count() % 2 == 1
    }

    /// To the nearest edge.
    pub fn distance(&self, point: Coord) -> f64 {
        let nearest = self.tree.nearest_neighbor(point.into());
        nearest.map_or(f64::INFINITY, |&edge| gap(point, edge))
    }

    /// The intervals of `step`, in metres from its start, that lie within `radius` of an edge.
    /// They may reach past its ends.
    pub fn near(&self, step: Line, radius: f64) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.near_edges(step, radius).map(|(_, span)| span)
    }

    /// The same intervals, each after its edge.
    pub fn near_edges(
        &self,
        step: Line,
        radius: f64,
    ) -> impl Iterator<Item = (Line, (f64, f64))> + '_ {
        let (length, along) = (step.delta().magnitude(), direction(step));
        let level = move |point: Coord| {
            let offset = point - step.start;
            Coord { x: along.dot_product(offset), y: along.wedge_product(offset) }
        };
        let edges =
            self.counted(self.tree.locate_with_selection_function(Corridor { step, radius }));
        let spans = edges.filter_map(move |edge| {
            let axis = Line::new(level(edge.start), level(edge.end));
            Some((*edge, Capsule { axis, radius }.span(0.0)?))
        });
        spans.filter(move |&(_, (from, to))| from <= length && to >= 0.0)
    }

    /// The first point of `step` that is within `radius` of an edge.
    pub fn first_near(&self, step: Line, radius: f64) -> Option<Coord> {
        let first = self.near(step, radius).map(|(from, _)| from).reduce(f64::min)?;
        Some(step.start + direction(step) * first.max(0.0))
    }

    /// A point of `step` that is off the ground by more than `slack`.
    pub fn stray(&self, step: Line, slack: f64) -> Option<Coord> {
        // A step of no length is still tested, as a point.
        let whole = Spans::union([(0.0, step.delta().magnitude().max(1e-9))].into_iter());
        let (from, to) = self.beyond(step, &whole, slack, Beyond::Outside).iter().next()?;
        Some(step.start + direction(step) * from.midpoint(to))
    }

    /// The parts of `spans` along `step` that lie more than `radius` to one `side` of the edges.
    pub fn beyond(&self, step: Line, spans: &Spans, radius: f64, side: Beyond) -> Spans {
        // What is left touches no edge, so each piece is all on the ground or all off it.
        let pieces = spans.without(&Spans::union(self.near(step, radius)));
        Spans::union(pieces.iter().filter(|&(from, to)| {
            self.enclose(step.start + direction(step) * from.midpoint(to))
                == (side == Beyond::Inside)
        }))
    }
}

/// A unit vector, even for a step of no length.
pub(super) fn direction(step: Line) -> Coord {
    step.delta().try_normalize().unwrap_or(Coord { x: 1.0, y: 0.0 })
}

fn gap(point: Coord, segment: Line) -> f64 {
    Euclidean.distance(&Point(point), &segment)
}

/// Selects the boxes that may come within `radius` of `step`. The step's own bounding box would
/// take in half the map for a long diagonal.
struct Corridor {
    step: Line,
    radius: f64,
}

impl SelectionFunction<Line> for Corridor {
    fn should_unpack_parent(&self, envelope: &AABB<Point>) -> bool {
        let Self { step, radius } = *self;
        let half = (envelope.upper().0 - envelope.lower().0) / 2.0 + Coord { x: radius, y: radius };
        let offset = envelope.center().0 - (step.start + step.end) / 2.0;
        // The three axes that can part a box from a segment.
        offset.x.abs() <= half.x + step.dx().abs() / 2.0
            && offset.y.abs() <= half.y + step.dy().abs() / 2.0
            && step.delta().wedge_product(offset).abs()
                <= half.x * step.dy().abs() + half.y * step.dx().abs()
    }
}
