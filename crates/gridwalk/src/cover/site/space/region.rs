//! The work of one connected region of the free space.

use geo::{Area, BooleanOps, Coord, Line, MultiPolygon};

use super::FreeSpace;
use crate::geometry::{Clearance, EdgeIndex, Vector, nearest_on, perimeter};

/// In lane spacings: how far a lap may stray inside the innermost one.
const HEADLAND_SLACK: f64 = 0.3;
/// With more laps than this, most of a room is headland, and the test would tell nothing.
const MOST_LAPS_TOLD: u32 = 3;
/// The most points of a line that are tested for lying on the headland.
const HEADLAND_SAMPLES: f64 = 16.0;

pub(crate) struct Region<'a> {
    pub space: &'a FreeSpace,
    /// Where the tool may be on with the margin to spare.
    pub places: MultiPolygon,
    /// What has to be swept.
    pub target: MultiPolygon,
    pub area: f64,
    pub perimeter: f64,
    /// Whether walls alone bound the work, and no edge that the body may cross.
    pub ends_at_walls: bool,
    inside: Clearance,
    /// The band along the edge of the target in which laps stay.
    headland: Option<Clearance>,
    outline: EdgeIndex,
}

impl<'a> Region<'a> {
    pub fn new(space: &'a FreeSpace, component: &MultiPolygon, edge_laps: u32) -> Self {
        let places = space.working_places(component);
        let target = space.target(&places);
        Self {
            ends_at_walls: space.work == space.free && space.tool_bounds.is_none(),
            ..Self::of(space, places, target, edge_laps)
        }
    }

    /// Only the work on `ground`.
    pub fn within(
        space: &'a FreeSpace,
        component: &MultiPolygon,
        ground: &MultiPolygon,
        edge_laps: u32,
    ) -> Self {
        let places = space.working_places(&component.intersection(ground));
        let target = space.target(&places).intersection(ground);
        Self::of(space, places, target, edge_laps)
    }

    fn of(
        space: &'a FreeSpace,
        places: MultiPolygon,
        target: MultiPolygon,
        edge_laps: u32,
    ) -> Self {
        let (inside, outline) =
            rayon::join(|| Clearance::new(&places, 0.0), || EdgeIndex::of(&places));
        let width = (f64::from(edge_laps) + HEADLAND_SLACK) * space.spacing();
        let headland = (edge_laps <= MOST_LAPS_TOLD).then(|| Clearance::new(&target, width));
        let (area, perimeter) = (target.unsigned_area(), perimeter(&target));
        Self {
            space,
            area,
            perimeter,
            places,
            target,
            ends_at_walls: false,
            inside,
            headland,
            outline,
        }
    }

    /// Whether a line follows an edge closely enough to be part of a lap.
    pub fn follows_edge(&self, line: Line) -> bool {
        let parts = (line.delta().norm() / self.space.spacing()).ceil().min(HEADLAND_SAMPLES);
        let mut points =
            (0..parts as u32).map(|at| line.start + line.delta() * ((f64::from(at) + 0.5) / parts));
        self.headland.as_ref().is_none_or(|band| !points.any(|at| band.clear(Line::new(at, at))))
    }

    pub fn holds(&self, point: Coord) -> bool {
        self.inside.contain(point)
    }

    /// The nearest place to `point` where the tool may be on, and the nearest edge of such places.
    pub fn nearest_place(&self, point: Coord) -> Option<(Coord, Line)> {
        let (edge, ()) = self.outline.nearest(point)?;
        Some((if self.holds(point) { point } else { nearest_on(edge, point) }, edge))
    }
}
