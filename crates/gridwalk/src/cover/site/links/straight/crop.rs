//! The striped ground, which a transit may cross only along the lanes.

use geo::{
    BooleanOps, BoundingRect, Contains, Coord, Intersects, Line, MultiPolygon, Rect, Simplify,
};

use crate::cover::site::space::{FreeSpace, ROUNDING};
use crate::geometry::{Clearance, Vector, edges, offset, skew, toward};

/// The share of the tool's reach by which a transit may cut into the crop. Lanes end on its edge,
/// and need this much room to be joined.
const INSET: f64 = 0.05;
/// In radians. A line this near to the lanes' direction runs along them.
const PARALLEL: f64 = 1e-3;

pub(crate) struct Crop {
    /// Each has one direction of lanes.
    zones: Vec<MultiPolygon>,
    bounds: Vec<Option<Rect>>,
    /// Where the body's centre may go without crossing a zone.
    pub headland: MultiPolygon,
    /// Of the ground outside the zones, with some more inset for simplifying the headland.
    outside: Clearance,
}

impl Crop {
    /// For `zones` that do not overlap, in this `component` of the free space.
    pub fn new(space: &FreeSpace, component: &MultiPolygon, zones: &[MultiPolygon]) -> Self {
        let inset = (INSET * space.machine.tool.reach()).max(10.0 * ROUNDING);
        let shrunk =
            |zone: &MultiPolygon, by: f64| offset(&zone.simplify(inset / 8.0), -by, inset / 4.0);
        let barriers = zones.iter().flat_map(|zone| shrunk(zone, 2.0 * inset));
        let border = Coord { x: 1.0, y: 1.0 };
        let world = space
            .free
            .bounding_rect()
            .map(|map| Rect::new(map.min() - border, map.max() + border).to_polygon());
        let outside = Clearance::new(&world.into_iter().chain(barriers).collect(), ROUNDING);
        let beyond = Coord { x: space.spacing(), y: space.spacing() };
        let grown = |bounds: Rect| Rect::new(bounds.min() - beyond, bounds.max() + beyond);
        let bounds = zones.iter().map(|zone| zone.bounding_rect().map(grown)).collect();
        let zones: Vec<_> = zones.iter().map(|zone| shrunk(zone, inset)).collect();
        let headland =
            component.difference(&zones.iter().flatten().cloned().collect::<MultiPolygon>());
        Self { zones, bounds, headland, outside }
    }

    /// Whether a line keeps off the crop.
    pub fn is_clear(&self, line: Line) -> bool {
        self.outside.contain(line.start) && self.outside.clear(line)
    }

    /// Whether a line runs along the lanes of one zone. `headings` has each zone's direction.
    pub fn is_along_lanes(&self, line: Line, headings: &[Option<f64>]) -> bool {
        self.bounds.iter().zip(headings).any(|(bounds, &heading)| {
            heading.is_some_and(|heading| skew(line.delta().heading(), heading) < PARALLEL)
                && bounds.is_some_and(|bounds| {
                    bounds.intersects(&line.start) && bounds.intersects(&line.end)
                })
        })
    }

    /// Where a drive from `point` along the lanes meets the headland: the point itself if it is there.
    pub fn exits(&self, point: Coord, headings: &[Option<f64>]) -> Vec<Coord> {
        if self.is_clear(Line::new(point, point)) {
            return vec![point];
        }
        let around = self.zones.iter().zip(headings).find(|(zone, _)| zone.contains(&point));
        let Some((zone, &Some(heading))) = around else { return Vec::new() };
        let exit = |way: Coord| Some(point + way * first_crossing(zone, point, way)?);
        [toward(heading), -toward(heading)].into_iter().filter_map(exit).collect()
    }
}

/// How far a ray from `from` along the unit vector `way` goes before it meets an edge of `ground`.
pub(crate) fn first_crossing(ground: &MultiPolygon, from: Coord, way: Coord) -> Option<f64> {
    let crossing = |edge: Line| {
        let (a, b) = (way.cross(edge.start - from), way.cross(edge.end - from));
        ((a > 0.0) != (b > 0.0)).then(|| way.dot(edge.start + edge.delta() * (a / (a - b)) - from))
    };
    edges(ground).filter_map(crossing).filter(|&metres| metres > 0.0).reduce(f64::min)
}
