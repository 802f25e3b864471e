//! Scenes of sites and of routes over them.

use geo::{BooleanOps, BoundingRect, Coord, MultiPolygon, Rect};

use super::routes::{self, Pens, Station};
use super::{Colour, Coordinates, Item, Pen, Scene, Shape, Size, Symbol, palette, rectangle};
use crate::check::site::left_out;
use crate::error::Result;
use crate::plan::SitePlan;
use crate::site::Frame;
use crate::write::timed_route::TimedRoute;
use crate::{LegKind, Position, Site};

/// The longer side of a picture's ground, in pixels. It grows to keep the lanes apart.
const SIDE: std::ops::RangeInclusive<f64> = 1100.0..=2600.0;
const PIXELS_TO_A_LANE: f64 = 9.0;

pub(super) fn of_map(site: &Site) -> Scene {
    let (plane, mut scene) = ground(site, None);
    scene.backdrop(plane.edges(&site.free, Pen::solid(palette::INK, Size::pixels(1.0))));
    let dock = site.dock.map(|dock| plane.place(dock));
    scene.layer("dock", routes::marks(Symbol::House, palette::INK, dock));
    scene
}

pub(super) fn of_routes(site: &Site, plan: &SitePlan) -> Result<Scene> {
    let job = &plan.job;
    let (plane, mut scene) = ground(site, Some(job.tool_width));
    (scene.tool_width, scene.body_radius) = (job.tool_width, job.robot_radius);
    scene.routes = TimedRoute::all_on_site(site, plan);
    for corner in scene.routes.iter_mut().flat_map(|route| &mut route.corners) {
        corner.at = plane.point(corner.at);
    }
    let zone = job.zone.as_ref().map(|zone| zone.near(site.frame, &site.free)).transpose()?;
    if let Some(zone) = &zone {
        let outside = plane.area(&site.work.difference(zone), palette::OUTSIDE_ZONE);
        scene.layer("outside the zones", outside);
    }
    draw_swept(&mut scene);
    for strokes in job.done.chunk_by(|a, b| a.width == b.width) {
        let line = |points: &[Position]| points.iter().map(|&point| plane.place(point)).collect();
        let lines = strokes.iter().map(|stroke| line(&stroke.points)).collect();
        let pen = Pen::solid(palette::DONE, Size::true_to_scale(strokes[0].width));
        scene.layer("done earlier", Shape::Lines { lines, pen });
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
    if !job.keepout.is_empty() {
        let keepout = job.keepout.near(site.frame, &site.free)?.intersection(&site.free);
        scene.layer("keep-out", plane.area(&keepout, palette::KEEPOUT));
    }
    scene.backdrop(plane.edges(&site.free, Pen::solid(palette::INK, Size::pixels(1.0))));
    if let Some(zone) = &zone {
        let pen = Pen { colour: palette::ZONE, width: Size::pixels(2.0), dashed: true };
        scene.layer("zone", plane.edges(&zone.intersection(&plane.extent.to_polygon()), pen));
    }
    let size = |share: f64, least, most| Size { ground: job.tool_width * share, least, most };
    let (lap, lane, arrow) = (size(0.24, 1.8, 3.5), size(0.13, 1.0, 1.8), size(0.34, 2.5, 6.0));
    routes::draw(&mut scene, Pens::Site { lap, lane, arrow });
    let stations = job
        .robots
        .iter()
        .map(|placed| Station { start: plane.place(placed.start), dock: plane.place(placed.dock) });
    routes::mark(&mut scene, &stations.collect::<Vec<_>>());
    Ok(scene)
}

/// A scene of the walls, the free ground and the part of it that is only for transit.
fn ground(site: &Site, tool_width: Option<f64>) -> (Plane, Scene) {
    let known = site.free.bounding_rect().unwrap_or(Rect::new((0.0, 0.0), (1.0, 1.0)));
    let rim = Coord { x: 1.0, y: 1.0 } * (0.025 * known.width().max(known.height())).max(0.1);
    let extent = Rect::new(known.min() - rim, known.max() + rim);
    let (plane, size) = (Plane { extent, frame: site.frame }, extent.max() - extent.min());
    let side = size.x.max(size.y);
    let wanted = tool_width.map_or(0.0, |width| side / width * PIXELS_TO_A_LANE);
    let zoom = wanted.clamp(*SIDE.start(), *SIDE.end()) / side;
    let corner = Coord { x: extent.min().x, y: extent.max().y };
    let mut scene = Scene::new(size, zoom, Coordinates::Site { corner, frame: site.frame });

    let rings = vec![rectangle(Coord::zero(), size)];
    scene.layer("forbidden", Shape::Area { rings, colour: palette::SITE_WALL });
    scene.backdrop(plane.area(&site.free, palette::PAPER));
    if has_transit(site) {
        scene.layer("transit ground", plane.area(&site.free, palette::TRANSIT));
        scene.backdrop(plane.area(&site.work, palette::PAPER));
    }
    (plane, scene)
}

fn has_transit(site: &Site) -> bool {
    use geo::Area;
    site.free.unsigned_area() - site.work.unsigned_area() > 1e-3
}

/// Adds the band that the tool passes over.
fn draw_swept(scene: &mut Scene) {
    let width = Size::true_to_scale(scene.tool_width);
    let band = |route: &TimedRoute| {
        let kinds = [LegKind::Lap, LegKind::Lane].into_iter();
        let lines = kinds.flat_map(|kind| routes::shaded(route, kind, 1)).flatten().collect();
        let tint = palette::of_trip(route.trip).towards(palette::PAPER, 0.86);
        let colour = if route.trip.is_alone() { palette::SWEPT } else { tint };
        (route.trip, Shape::Lines { lines, pen: Pen::solid(colour, width) })
    };
    let bands: Vec<_> = scene.routes.iter().map(band).collect();
    for (trip, shape) in bands.into_iter().filter(|(_, shape)| !shape.is_empty()) {
        let swept = scene.key("swept", || vec![Shape::patch(palette::SWEPT)]);
        let keys = vec![swept, routes::key(scene, trip)];
        scene.items.push(Item { shape, keys, driven: true });
    }
}

/// The ground that a scene shows, in metres.
#[derive(Clone, Copy)]
struct Plane {
    extent: Rect,
    frame: Frame,
}

impl Plane {
    fn point(self, metres: Coord) -> Coord {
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

    fn area(self, ground: &MultiPolygon, colour: Colour) -> Shape {
        Shape::Area { rings: self.rings(ground), colour }
    }

    fn edges(self, ground: &MultiPolygon, pen: Pen) -> Shape {
        Shape::Lines { lines: self.rings(ground), pen }
    }
}
