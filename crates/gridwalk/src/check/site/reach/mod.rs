//! Where a robot can be with its tool on: joined to a start, with room to spare from every wall.

mod circles;
mod driven;
mod spins;

use geo::buffer::{BufferStyle, LineJoin};
use geo::{
    BooleanOps, BoundingRect, Buffer, Closest, ClosestPoint, Coord, Intersects, Line, LinesIter,
    MultiPolygon, Polygon,
};
use rstar::RTree;
use rstar::primitives::GeomWithData;

pub(crate) use self::driven::UnsweptDrive;
pub(super) use self::driven::{grows_with_the_route, unswept_drives};
use super::scan::Strokes;
use super::{SLACK, Scene};
use crate::error::Result;
use crate::geometry::{Vector, nearest_on};
use crate::plan::rules;
use crate::{LegKind, SiteRoute};

/// The extra metres by which the walls are moved, so that no chord of an arc opens a passage.
pub(super) const EXCESS: f64 = 0.001;
/// The share of the margin that a gate may lack, and still be taken for open by a planner.
const GATE_DOUBT: f64 = 0.02;

/// The [`working_places`], and those that the routes themselves show the tool can get to.
pub(super) fn places(
    scene: &Scene<'_>,
    routes: &[SiteRoute],
    strokes: &Strokes,
) -> Result<MultiPolygon> {
    let mut places = working_places(scene, routes)?;
    let drives = unswept_drives(scene, routes, &places, strokes)?;
    if drives.is_empty() {
        return Ok(places);
    }
    places.0.extend(drives.iter().map(|drive| rules::hairline(drive.track)));
    Ok(rules::united(places.0))
}

pub(super) fn working_places(scene: &Scene<'_>, routes: &[SiteRoute]) -> Result<MultiPolygon> {
    let mut starts = Vec::new();
    for robot in 0..scene.job.robots.len() {
        let legs =
            routes.iter().find(|route| route.robot == robot).into_iter().flat_map(|it| &it.legs);
        let undocked =
            legs.take_while(|leg| leg.kind == LegKind::Dock).flat_map(|leg| &leg.points).last();
        let start = scene.metres(*undocked.unwrap_or(&scene.job.robots[robot].start))?;
        starts.push(if scene.is_in_dock(start) { beside_station(scene, start)? } else { start });
    }
    let holds_a_start = |region: &&Polygon| starts.iter().any(|start| region.intersects(start));
    let regions = MultiPolygon(scene.free.iter().filter(holds_a_start).cloned().collect());
    let steers = scene.job.turn_radius > 0.0;
    let parts = eroded(&regions, room(scene))?;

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
    count_those_visited(scene, routes, &regions, &parts, &mut joined)?;
    let places =
        parts.iter().zip(&joined).filter(|(_, joined)| **joined).map(|(part, _)| part.clone());
    let places = match (steers, scene.machine.is_shaped()) {
        (true, _) => circles::steered_places(scene, &places.collect(), &starts, routes)?,
        (false, true) => spins::shaped_places(scene, &parts, joined)?,
        (false, false) => places.collect(),
    };
    let places = if scene.work_edges.is_some() { places.intersection(&scene.work) } else { places };
    let Some((limit, _)) = &scene.tool_limit else { return Ok(places) };
    rules::admit_crowding(&limit.ground, limit.inset)?;
    Ok(places.intersection(&limit.workable(
        &scene.machine,
        scene.site.margin + 2.0 * EXCESS,
        EXCESS,
    )))
}

/// How far from every wall the places are.
fn room(scene: &Scene<'_>) -> f64 {
    if scene.job.turn_radius > 0.0 { scene.roomy() } else { scene.room_to_spin() }
}

/// A plan that works behind a gate of just the least width answers for the ground there, but not
/// one that only pokes through a tighter gap. A shaped machine does so wherever it has turned.
fn count_those_visited(
    scene: &Scene<'_>,
    routes: &[SiteRoute],
    regions: &MultiPolygon,
    parts: &MultiPolygon,
    joined: &mut [bool],
) -> Result<()> {
    let is_shaped = scene.machine.is_shaped() && scene.job.turn_radius == 0.0;
    let legs = routes.iter().flat_map(|route| &route.legs);
    let legs = legs.filter(|leg| is_shaped || leg.kind.is_working());
    let visits = legs.filter_map(|leg| leg.points.first()).map(|&at| scene.metres(at));
    let visits = visits.collect::<Result<Vec<_>>>()?;
    let is_visited = |&number: &usize| {
        let (part, bounds) = (&parts.0[number], parts.0[number].bounding_rect());
        let mut near = visits.iter().filter(|point| bounds.is_some_and(|it| it.intersects(*point)));
        near.any(|point| part.intersects(point))
    };
    let (homes, others): (Vec<_>, Vec<_>) = (0..joined.len()).partition(|&number| joined[number]);
    let mut visited: Vec<_> = others.into_iter().filter(is_visited).collect();
    if !is_shaped && !visited.is_empty() {
        let wider = eroded(regions, room(scene) - GATE_DOUBT * scene.site.margin - 2.0 * EXCESS)?;
        let around = |number: usize| {
            wider.iter().position(|part| part.intersects(&parts.0[number].exterior().0[0]))
        };
        let homes: Vec<_> = homes.into_iter().map(around).collect();
        visited.retain(|&number| homes.contains(&around(number)));
    }
    visited.into_iter().for_each(|number| joined[number] = true);
    Ok(())
}

/// Where a robot that stays in its `dock` would come out.
fn beside_station(scene: &Scene<'_>, dock: Coord) -> Result<Coord> {
    let mouth = scene.station.as_ref().map_or(dock, |(station, _)| station.mouth());
    let edges = eroded(&scene.free, scene.standoff())?;
    let nearest = edges.lines_iter().map(|edge| nearest_on(edge, mouth));
    let away = |at: &Coord| (*at - mouth).norm();
    Ok(nearest.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(dock))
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
