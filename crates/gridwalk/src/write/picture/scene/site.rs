//! Scenes of sites and of routes over them.

use geo::{
    Area, BooleanOps, BoundingRect, Coord, CoordsIter, InteriorPoint, LineString, MultiPolygon,
    Rect,
};

use super::machine::DrawnTool;
use super::routes::{self, Pens, Station};
use super::{Colour, Coordinates, Item, Pen, Scene, Shape, Size, Symbol, palette, rectangle};
use super::{first_turns, machine, relief};
use crate::check::site::left_out;
use crate::error::Result;
use crate::geometry::{Vector, perimeter, toward};
use crate::plan::{SiteJob, SitePlan, Waypoint, rules};
use crate::site::Frame;
use crate::write::timed_route::TimedRoute;
use crate::write::words::printable;
use crate::{LegKind, Pattern, Position, Site};

/// The longer side of a picture's ground, in pixels. It grows to keep the lanes apart.
const SIDE: std::ops::RangeInclusive<f64> = 1100.0..=2600.0;
const PIXELS_TO_A_LANE: f64 = 9.0;
/// Lanes that run within 90° of this heading are dark. It is far from every round angle.
const DARK_HEADING: f64 = 3.5;
/// In tool widths. A shorter working step is a turn, and no stripe.
const SHORTEST_STRIPE: f64 = 1.5;
/// With more areas than this, tags would hide the map. Longer names are cut.
pub(super) const TAGGED_AREAS: usize = 100;
const TAG_LETTERS: usize = 24;

pub(super) fn of_map(site: &Site) -> Scene {
    let (plane, mut scene) = ground(site, &site.work_beside_paths(), None, &[]);
    scene.backdrop(plane.edges(&site.free, Pen::solid(palette::INK, Size::pixels(1.0))));
    name_areas(&mut scene, plane, site);
    let dock = site.dock.map(|dock| plane.place(dock));
    scene.layer("dock", routes::marks(Symbol::House, palette::INK, dock));
    scene
}

pub(super) fn of_routes(site: &Site, plan: &SitePlan) -> Result<Scene> {
    let job = &plan.job;
    let mut routes = TimedRoute::all_on_site(site, plan);
    first_turns::add(&mut routes, job);
    let work = job.drawn_work(site);
    // A flight may leave the map's ground.
    let (plane, mut scene) =
        ground(site, &work, Some(job.tool_width), if job.flying { &routes } else { &[] });
    describe_machine(&mut scene, job);
    scene.routes = routes;
    scene.facings = job.robots.iter().map(|it| it.heading.map(|it| -it.to_radians())).collect();
    scene.speed = job.speed;
    for corner in scene.routes.iter_mut().flat_map(|route| &mut route.corners) {
        corner.at = plane.point(corner.at);
    }
    let zone = job.zone.as_ref().map(|zone| zone.near(site.frame, &site.free)).transpose()?;
    if let Some(zone) = &zone {
        let outside = plane.area(&work.difference(zone), palette::OUTSIDE_ZONE);
        scene.layer("outside the zones", outside);
    }
    if !job.areas.is_empty() {
        let chosen = SiteJob { dock_radius: 0.0, ..job.clone() }.ground(site)?.work;
        let others = work.difference(&chosen);
        // A plan rounds its areas' corners, which leaves slivers along their edges.
        if others.unsigned_area() > rules::SLACK * perimeter(&others) {
            scene.layer("other areas", plane.area(&others, palette::OUTSIDE_ZONE));
        }
    }
    let has_stripes = job.pattern_on(site) == Pattern::Stripes;
    let stripes = Stripes {
        width: job.machine().tool.spacing(),
        are_curved: job.curve.is_some() || job.turn_radius > 0.0,
    };
    draw_swept(&mut scene, (has_stripes && !job.flying).then_some(stripes));
    if job.flying {
        // The camera's band covers the exclusions too, so they go over it.
        let shown = site.forbidden.intersection(&plane.extent.to_polygon());
        scene.layer("forbidden", plane.area(&shown, palette::SITE_WALL));
    }
    for strokes in job.done.chunk_by(|a, b| {
        (a.width, a.tool_offset, a.tool_shape) == (b.width, b.tool_offset, b.tool_shape)
    }) {
        let line = |points: &[Position]| points.iter().map(|&point| plane.place(point)).collect();
        let lines = strokes.iter().map(|stroke| line(&stroke.points)).collect();
        let tool = DrawnTool {
            width: strokes[0].width,
            offset: strokes[0].tool_offset.into(),
            is_bar: strokes[0].tool().is_bar,
        };
        scene.layer("done earlier", machine::band(lines, tool, palette::DONE));
    }
    let left_out = left_out(site, plan)?;
    // Ground that the trips allowed cannot cover is no fault, and may be most of the picture.
    let (label, colour) = if job.trips.is_some() {
        ("left out", palette::LEFT_OUT)
    } else {
        ("missed", palette::MISSED)
    };
    scene.layer("out of reach", plane.area(&left_out.unreachable, palette::UNREACHABLE));
    scene.layer(label, plane.area(&left_out.missed, colour));
    if let Some(station) = &left_out.station {
        scene.layer("station", plane.area(station, palette::KEEPOUT));
    }
    if !job.keepout.is_empty() {
        let keepout = job.keepout.near(site.frame, &site.free)?.intersection(&site.free);
        scene.layer("keep-out", plane.area(&keepout, palette::KEEPOUT));
    }
    if !job.steep.is_empty() {
        let steep = job.steep.near(site.frame, &site.free)?.intersection(&site.free);
        scene.layer("too steep", plane.area(&steep, palette::STEEP));
    }
    if let Some(terrain) = &job.terrain {
        relief::shade(&mut scene, terrain.on(site.frame));
    }
    scene.backdrop(plane.edges(&site.free, Pen::solid(palette::INK, Size::pixels(1.0))));
    if let Some(zone) = &zone {
        let pen = Pen { colour: palette::ZONE, width: Size::pixels(2.0), dashed: true };
        scene.layer("zone", plane.edges(&zone.intersection(&plane.extent.to_polygon()), pen));
    }
    draw_routes(&mut scene);
    let stations = job
        .robots
        .iter()
        .map(|placed| Station { start: plane.place(placed.start), dock: plane.place(placed.dock) });
    if job.machine().is_shaped() {
        machine::draw(&mut scene);
    }
    routes::mark(&mut scene, &stations.collect::<Vec<_>>());
    Ok(scene)
}

pub(super) fn describe_machine(scene: &mut Scene, job: &SiteJob) {
    scene.body_radius = job.robot_radius;
    scene.outline = job.outline().map(|it| it.polygon().exterior().0.clone()).unwrap_or_default();
    scene.tool = DrawnTool {
        width: job.tool_width,
        offset: job.tool_offset.into(),
        is_bar: job.machine().tool.is_bar,
    };
}

pub(super) fn draw_routes(scene: &mut Scene) {
    let size = |share: f64, least, most| Size { ground: scene.tool.width * share, least, most };
    let (lap, lane, arrow) = (size(0.24, 1.8, 3.5), size(0.13, 1.0, 1.8), size(0.34, 2.5, 6.0));
    routes::draw(scene, Pens::Site { lap, lane, arrow });
}

/// A scene of the walls, the free ground and the part of it that is only for transit.
pub(super) fn ground(
    site: &Site,
    work: &MultiPolygon,
    tool_width: Option<f64>,
    flights: &[TimedRoute],
) -> (Plane, Scene) {
    let flown = flights.iter().flat_map(|route| &route.corners).map(|corner| corner.at);
    let known: LineString = site.free.exterior_coords_iter().chain(flown).collect();
    let known = known.bounding_rect().unwrap_or(Rect::new((0.0, 0.0), (1.0, 1.0)));
    let rim = Coord { x: 1.0, y: 1.0 } * (0.025 * known.width().max(known.height())).max(0.1);
    let extent = Rect::new(known.min() - rim, known.max() + rim);
    let (plane, size) = (Plane { extent, frame: site.frame }, extent.max() - extent.min());
    let side = size.x.max(size.y);
    let wanted = tool_width.map_or(0.0, |width| side / width * PIXELS_TO_A_LANE);
    let zoom = wanted.clamp(*SIDE.start(), *SIDE.end()) / side;
    let corner = Coord { x: extent.min().x, y: extent.max().y };
    let mut scene = Scene::new(size, zoom, Coordinates::Site { corner, frame: site.frame });

    let rings = vec![rectangle(Coord::zero(), size)];
    let (outside, colour) = match flights {
        [] => ("forbidden", palette::SITE_WALL),
        _ => ("transit ground", palette::TRANSIT),
    };
    scene.layer(outside, Shape::Area { rings, colour });
    scene.backdrop(plane.area(&site.free, palette::PAPER));
    if site.free.unsigned_area() - work.unsigned_area() > 1e-3 {
        scene.layer("transit ground", plane.area(&site.free, palette::TRANSIT));
        scene.backdrop(plane.area(work, palette::PAPER));
    }
    (plane, scene)
}

/// Outlines and tags the areas, unless there is only one, with no name.
fn name_areas(scene: &mut Scene, plane: Plane, site: &Site) {
    let areas = site.areas();
    if areas.len() > TAGGED_AREAS || areas.len() == 1 && areas[0].name().is_none() {
        return;
    }
    let pen = Pen::solid(palette::ZONE, Size::pixels(1.5));
    areas.iter().for_each(|area| scene.layer("area", plane.edges(&area.ground, pen)));
    for area in areas {
        let name = area.name().filter(|&name| name != format!("room {}", area.number()));
        let text = format!("#{} {}", area.number(), short_name(name.unwrap_or_default()));
        tag_area(scene, plane, &area.ground, text.trim_end().to_owned());
    }
}

pub(super) fn short_name(name: &str) -> String {
    printable(&name.chars().take(TAG_LETTERS).collect::<String>())
}

pub(super) fn tag_area(scene: &mut Scene, plane: Plane, ground: &MultiPolygon, text: String) {
    if let Some(inside) = ground.interior_point() {
        scene.layer("area", Shape::Tag { text, at: plane.point(inside.0), colour: palette::ZONE });
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stripes {
    width: f64,
    /// Whether a short step of a lane may be a chord of it, and not a turn.
    are_curved: bool,
}

/// Adds the band that the tool passes over. It shades any `stripes` by their direction.
pub(super) fn draw_swept(scene: &mut Scene, stripes: Option<Stripes>) {
    let tool = scene.tool.width;
    let is_stripe = |from: Waypoint, to: Waypoint| {
        let step = to.at - from.at;
        to.kind == LegKind::Lane
            && (step.norm() >= SHORTEST_STRIPE * tool || stripes.is_some_and(|it| it.are_curved))
            && step.dot(toward(DARK_HEADING)) > 0.0
    };
    // Laps go over the stripes' ends, as they do on a lawn.
    let bands: [(&dyn Fn(Waypoint, Waypoint) -> bool, _, _); 3] = [
        (&|_, to| to.kind == LegKind::Lane, Some(tool), false),
        (&is_stripe, stripes.map(|it| it.width), true),
        (&|_, to| to.kind == LegKind::Lap, Some(tool), false),
    ];
    let mut swept = Vec::new();
    for (is_chosen, width, is_dark) in bands {
        let Some(width) = width else { continue };
        let (plain, paleness) =
            if is_dark { (palette::STRIPE, 0.7) } else { (palette::SWEPT, 0.86) };
        for route in &scene.routes {
            let tint = palette::of_trip(route.trip).towards(palette::PAPER, paleness);
            let shape = machine::band(
                routes::shaded(route, is_chosen, 1).concat(),
                DrawnTool { width, ..scene.tool },
                if route.trip.is_alone() { plain } else { tint },
            );
            if !shape.is_empty() {
                let label = if is_dark { "swept the other way" } else { "swept" };
                swept.push((label, plain, route.trip, shape));
            }
        }
    }
    // Both shades come before the trips in the legend.
    let mut key = |label, colour| scene.key(label, || vec![Shape::patch(colour)]);
    let shades: Vec<_> = swept.iter().map(|&(label, colour, ..)| key(label, colour)).collect();
    for (shade, (_, _, trip, shape)) in shades.into_iter().zip(swept) {
        let keys = vec![shade, routes::key(scene, trip)];
        scene.items.push(Item { shape, keys, driven: true });
    }
}

/// The ground that a scene shows, in metres.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    extent: Rect,
    frame: Frame,
}

impl Plane {
    pub fn point(self, metres: Coord) -> Coord {
        Coord { x: metres.x - self.extent.min().x, y: self.extent.max().y - metres.y }
    }

    fn place(self, position: Position) -> Coord {
        self.point(self.frame.to_metres(position))
    }

    fn rings(self, ground: &MultiPolygon) -> Vec<Vec<Coord>> {
        let rings =
            ground.iter().flat_map(|part| [part.exterior()].into_iter().chain(part.interiors()));
        rings.map(|ring| ring.coords().map(|&corner| self.point(corner)).collect()).collect()
    }

    pub fn area(self, ground: &MultiPolygon, colour: Colour) -> Shape {
        Shape::Area { rings: self.rings(ground), colour }
    }

    pub fn edges(self, ground: &MultiPolygon, pen: Pen) -> Shape {
        Shape::Lines { lines: self.rings(ground), pen }
    }
}
