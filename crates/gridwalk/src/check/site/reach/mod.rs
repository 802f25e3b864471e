//! Where a robot can be with its tool on: joined to a start, with room to spare from every wall.

mod circles;
mod spins;

use geo::buffer::{BufferStyle, LineJoin};
use geo::{
    BooleanOps, BoundingRect, Buffer, Closest, ClosestPoint, Coord, Intersects, Line, LinesIter,
    MultiPolygon, Polygon,
};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{SLACK, Scene};
use crate::error::Result;
use crate::plan::rules;
use crate::{LegKind, SiteRoute};

/// The extra metres by which the walls are moved, so that no chord of an arc opens a passage.
pub(super) const EXCESS: f64 = 0.001;

pub(super) fn working_places(scene: &Scene<'_>, routes: &[SiteRoute]) -> Result<MultiPolygon> {
    let mut starts = Vec::new();
    for robot in 0..scene.job.robots.len() {
        let first_leg =
            routes.iter().find(|route| route.robot == robot).and_then(|r| r.legs.first());
        let undocked =
            first_leg.filter(|leg| leg.kind == LegKind::Dock).and_then(|l| l.points.last());
        starts.push(scene.metres(*undocked.unwrap_or(&scene.job.robots[robot].start))?);
    }
    let holds_a_start = |region: &&Polygon| starts.iter().any(|start| region.intersects(start));
    let regions = MultiPolygon(scene.free.iter().filter(holds_a_start).cloned().collect());
    let steers = scene.job.turn_radius > 0.0;
    let parts = eroded(&regions, if steers { scene.roomy() } else { scene.room_to_spin() })?;

    let edges = parts.iter().enumerate().flat_map(|(index, part)| {
        part.lines_iter().map(move |edge| GeomWithData::new(edge, index))
    });
    let edges = std::cell::LazyCell::new(|| RTree::bulk_load(edges.collect()));
    let mut joined = vec![false; parts.0.len()];
    for &start in &starts {
        let around = parts.iter().position(|part| part.intersects(&start));
        if let Some(index) = around.or_else(|| nearest_in_sight(scene, &edges, start)) {
            joined[index] = true;
        }
    }
    // A plan that gets through a gate with nothing to spare answers for the ground behind it. A
    // shaped machine does so for every place where it has turned.
    let is_shaped = scene.machine.is_shaped() && !steers;
    let legs = routes
        .iter()
        .flat_map(|route| &route.legs)
        .filter(|leg| is_shaped || leg.kind.is_working());
    let visits = legs.filter_map(|leg| leg.points.first()).map(|&at| scene.metres(at));
    let visits = visits.collect::<Result<Vec<_>>>()?;
    for (joined, part) in joined.iter_mut().zip(&parts).filter(|(joined, _)| !**joined) {
        let bounds = part.bounding_rect();
        let mut near = visits.iter().filter(|point| bounds.is_some_and(|it| it.intersects(*point)));
        *joined = near.any(|point| part.intersects(point));
    }
    let places =
        parts.iter().zip(&joined).filter(|(_, joined)| **joined).map(|(part, _)| part.clone());
    let places = match (steers, scene.machine.is_shaped()) {
        (true, _) => circles::steered_places(scene, &places.collect(), &starts, routes)?,
        (false, true) => spins::shaped_places(scene, &parts, joined)?,
        (false, false) => places.collect(),
    };
    Ok(if scene.work_edges.is_some() { places.intersection(&scene.work) } else { places })
}

/// A start may lie where the body fits with nothing to spare. It then belongs to the nearest part.
fn nearest_in_sight(
    scene: &Scene<'_>,
    edges: &RTree<GeomWithData<Line, usize>>,
    start: Coord,
) -> Option<usize> {
    const TRIES: usize = 2000;
    let in_sight =
        |edge: &&GeomWithData<Line, usize>| match edge.geom().closest_point(&start.into()) {
            Closest::SinglePoint(point) | Closest::Intersection(point) => {
                scene.walls.stray(Line::new(start, point.0), SLACK / 10.0).is_none()
            }
            Closest::Indeterminate => false,
        };
    edges.nearest_neighbor_iter(start.into()).take(TRIES).find(in_sight).map(|edge| edge.data)
}

/// The points of `ground` that are at least `distance` from its edge, less a rim of [`EXCESS`].
pub(super) fn eroded(ground: &MultiPolygon, distance: f64) -> Result<MultiPolygon> {
    rules::admit_crowding(ground, distance)?;

    let radius = distance + EXCESS;
    let chord = 2.0 * (1.0 - 0.9 * EXCESS / radius).acos();
    Ok(ground.buffer_with_style(BufferStyle::new(-radius).line_join(LineJoin::Round(chord))))
}
