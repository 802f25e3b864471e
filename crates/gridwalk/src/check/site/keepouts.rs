//! The keep-outs as they were drawn. The planner and the rest of the check both see the ground
//! with the keep-outs subtracted, so only this test would notice a fault in that subtraction.

use geo::{Coord, Line, LineString, LinesIter, MultiPolygon, Polygon, Vector2DOps};

use super::SLACK;
use super::edges::{Edges, direction};
use super::spans::crossing;
use crate::Area;
use crate::error::Result;
use crate::site::Frame;

pub(super) struct Keepouts {
    polygons: Vec<Polygon>,
    edges: Edges,
}

impl Keepouts {
    pub fn new(area: &Area, frame: Frame) -> Self {
        let polygon = |rings: &Vec<Vec<_>>| {
            let mut rings = rings.iter().map(|ring| ring.iter().map(|&at| frame.to_metres(at)));
            let outline: LineString = rings.next()?.collect();
            Some(Polygon::new(outline, rings.map(Iterator::collect).collect()))
        };
        let drawn = MultiPolygon(area.polygons.iter().filter_map(polygon).collect());
        Self { edges: Edges::of(&drawn), polygons: drawn.0 }
    }

    pub fn admit_effort(&self) -> Result<()> {
        self.edges.admit_effort()
    }

    /// Whether `point` is in a keep-out, by more than rounding.
    pub fn enclose(&self, point: Coord) -> bool {
        self.hold(point) && self.edges.distance(point) > SLACK
    }

    /// The first point of `step` that is within `radius` of a keep-out's edge.
    pub fn first_near(&self, step: Line, radius: f64) -> Option<Coord> {
        let first = self.near(step, radius).map(|(_, from)| from).reduce(f64::min)?;
        Some(step.start + direction(step) * first)
    }

    /// The edges within `radius` of `step`, each with the metres from which it is.
    pub fn near(&self, step: Line, radius: f64) -> impl Iterator<Item = (Line, f64)> + '_ {
        // A drawn edge need not border anything, as where a hole sticks out of its outline.
        let borders = move |edge: Line, point: Coord| {
            let along = direction(edge);
            let nearest =
                (point - edge.start).dot_product(along).clamp(0.0, edge.delta().magnitude());
            let (at, aside) = (edge.start + along * nearest, along.left() * (SLACK / 4.0));
            let beside = [aside, -aside].into_iter();
            let mut around =
                beside.flat_map(|aside| [along, -along].map(|way| aside + way * (SLACK / 2.0)));
            around.any(|offset| self.hold(at + offset))
        };
        let point = move |metres: f64| step.start + direction(step) * metres;
        let near =
            self.edges.near_edges(step, radius).map(|(edge, (from, _))| (edge, from.max(0.0)));
        near.filter(move |&(edge, from)| borders(edge, point(from)))
    }

    fn hold(&self, point: Coord) -> bool {
        let circles = |ring: &LineString| winding(ring, point) != 0;
        let holds = |polygon: &Polygon| {
            circles(polygon.exterior()) && !polygon.interiors().iter().any(circles)
        };
        self.polygons.iter().any(holds)
    }
}

/// How often `ring` goes round `point`, counter-clockwise.
fn winding(ring: &LineString, point: Coord) -> i32 {
    let passes = |edge: &Line| crossing(*edge, point.y).is_some_and(|x| x > point.x);
    ring.lines_iter().filter(passes).map(|edge| if edge.dy() > 0.0 { 1 } else { -1 }).sum()
}
