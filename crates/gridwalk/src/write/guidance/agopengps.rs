//! Guidance, and each trip as a recorded path, in the files of an AgOpenGPS field folder.

use geo::{Area, BoundingRect, Coord, Densify, Euclidean, LineString, MultiPolygon, Polygon};

use super::{Guidance, bearing, field_name, name_of};
use crate::Position;
use crate::error::Result;
use crate::geometry::{Vector, segments, shifted};
use crate::limits;
use crate::warning::{Warning, WarningKind};
use crate::write::placed::Placed;
use crate::write::timed_route::TimedRoute;
use crate::write::{File, Output};

/// The most metres between two points. The path's follower looks only five points ahead, and the
/// boundary's turn lines are built from its points.
const STEP: f64 = 1.0;
const FEWEST_PATH_POINTS: f64 = 5.0;
/// The modes of a track.
const AB_LINE: u8 = 2;
const CURVE: u8 = 4;

pub(in crate::write) fn render(placed: Placed<'_>, title: &str) -> Result<Output> {
    let (guidance, routes) = (Guidance::of(placed)?, placed.routes());
    let outline = largest(&guidance.boundary);
    let rings: Vec<_> =
        outline.iter().flat_map(|it| [it.exterior()].into_iter().chain(it.interiors())).collect();
    let edges = rings.iter().flat_map(|ring| ring.lines()).map(|edge| edge.delta().norm());
    let metres = routes.iter().map(TimedRoute::length).chain(edges).sum::<f64>();
    limits::POINTS.admit((metres / STEP) as u64)?;

    let centre = outline.and_then(Polygon::bounding_rect).map(|bounds| bounds.center());
    let plane = Plane { placed, origin: placed.degrees(centre.unwrap_or_default()) };
    let (name, lat, lon) = (field_name(placed, title), plane.origin.y(), plane.origin.x());
    // The first line is a date that nothing reads, and the library has no clock.
    let field = format!(
        "gridwalk\n$FieldDir\n{name}\n$Offsets\n0,0\nConvergence\n0\nStartFix\n{lat:.9},{lon:.9}\n"
    );
    let boundary: String =
        rings.iter().map(|ring| format!("False\n{}", plane.ring(ring))).collect();
    let headland = rings.iter().enumerate().map(|(number, &ring)| {
        let ground = MultiPolygon::from(Polygon::new(ring.clone(), Vec::new()));
        let edge = guidance.past_headland(&ground, if number == 0 { 1.0 } else { -1.0 });
        largest(&edge).map_or("0\n".into(), |part| plane.ring(part.exterior()))
    });
    let tracks = guidance.lines.iter().map(|&line| {
        // AgOpenGPS drives half a spacing to the right of a stored line.
        let aside = line.delta().unit().left() * (guidance.spacing / 2.0);
        let [a, b] = [line.start, line.end].map(|end| plane.point(end + aside));
        let (name, heading) = (name_of(line), bearing(b - a));
        let [a, b] = [a, b].map(|end| format!("{:.3},{:.3}", end.x, end.y));
        format!("{name}\n{heading:.8}\n{a}\n{b}\n0\n{AB_LINE}\nTrue\n0\n")
    });
    let laps = (1..).zip(&guidance.laps).map(|(number, lap)| (format!("Lap {number}"), lap));
    let curves = guidance.curve.iter().map(|curve| ("Curve".into(), curve)).chain(laps);
    let tracks = tracks.chain(curves.map(|(name, points)| {
        let dense =
            Densify::densify(&Euclidean, &LineString(points.clone()), guidance.spacing.max(STEP));
        plane.curve(&name, &shifted(&dense.0, Coord { x: 0.0, y: guidance.spacing / 2.0 }))
    }));
    let mut files = vec![
        File::in_folder("Field.txt".into(), field),
        File::in_folder("Boundary.txt".into(), format!("$Boundary\n{boundary}")),
        File::in_folder(
            "Headland.txt".into(),
            "$Headland\n".to_owned() + &String::from_iter(headland),
        ),
        File::in_folder(
            "TrackLines.txt".into(),
            "$TrackLines\n".to_owned() + &String::from_iter(tracks),
        ),
    ];
    // AgOpenGPS opens a field with `RecPath.txt` loaded, and its picker lists the `.rec` files.
    for (index, route) in routes.iter().filter(|route| route.corners.len() > 1).enumerate() {
        let path = plane.path(route);
        files.extend((index == 0).then(|| File::in_folder("RecPath.txt".into(), path.clone())));
        files.push(File::in_folder(format!("RecPath{}.rec", route.trip.suffix()), path));
    }
    let mut warnings = guidance.warnings.clone();
    warnings.extend(caveats(placed, guidance.boundary.0.len()));
    Ok(Output { files, parameters: None, warnings })
}

fn caveats(Placed { plan, .. }: Placed<'_>, outlines: usize) -> impl Iterator<Item = Warning> {
    let reverses = plan.routes.iter().flat_map(|route| &route.legs).any(|leg| leg.reverse);
    let caveats = [
        (
            outlines > 1,
            "area",
            "an AgOpenGPS field has one outline, so only the largest is written; plan each `area` by itself",
        ),
        (
            plan.job.turn_radius == 0.0,
            "turn-radius",
            "the recorded path turns on the spot, but AgOpenGPS steers as a car does; give a `turn-radius`, or use only the AB lines",
        ),
        (
            reverses,
            "reverse",
            "a recorded path has no mark for backing up; plan without `reverse`, or use only the AB lines",
        ),
    ];
    let applying = caveats.into_iter().filter(|caveat| caveat.0);
    applying.map(|(_, setting, text)| Warning::new(WarningKind::Export, text).naming(setting))
}

fn largest(ground: &MultiPolygon) -> Option<&Polygon> {
    ground.iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))
}

/// AgOpenGPS's own plane, which is not the site's: metres east and north of a first fix.
#[derive(Clone, Copy)]
struct Plane<'a> {
    placed: Placed<'a>,
    origin: Position,
}

impl Plane<'_> {
    fn point(self, metres: Coord) -> Coord {
        let at = self.placed.degrees(metres);
        let cos = |times: f64, place: Position| (times * place.y().to_radians()).cos();
        let [first, own] = [self.origin, at];
        // The metres in a degree of latitude at the first fix, and of longitude at the point itself.
        let north = 111_132.92 - 559.82 * cos(2.0, first) + 1.175 * cos(4.0, first)
            - 0.0023 * cos(6.0, first);
        let east = 111_412.84 * cos(1.0, own) - 93.5 * cos(3.0, own) + 0.118 * cos(5.0, own);
        let longitude = (at.x() - first.x() + 180.0).rem_euclid(360.0) - 180.0;
        Coord { x: longitude * east, y: (at.y() - first.y()) * north }
    }

    /// `easting,northing,heading` at most `step` apart, from `from` to just short of `to`.
    fn rows(self, from: Coord, to: Coord, step: f64) -> impl Iterator<Item = String> {
        let heading = bearing(self.point(to) - self.point(from));
        let parts = ((to - from).norm() / step).ceil();
        (0..parts as usize)
            .map(move |part| self.row(from + (to - from) * (part as f64 / parts), heading))
    }

    fn row(self, at: Coord, heading: f64) -> String {
        let Coord { x, y } = self.point(at);
        format!("{x:.3},{y:.3},{heading:.5}")
    }

    /// A count, and the open ring.
    fn ring(self, ring: &LineString) -> String {
        counted(ring.lines().flat_map(|edge| self.rows(edge.start, edge.end, STEP)).collect())
    }

    /// A track through `points`.
    fn curve(self, name: &str, points: &[Coord]) -> String {
        let mut rows: Vec<_> =
            segments(points).flat_map(|it| self.rows(it.start, it.end, STEP)).collect();
        let [first, before, last] =
            [0, points.len() - 2, points.len() - 1].map(|number| points[number]);
        rows.push(self.row(last, bearing(last - before)));
        let (heading, [a, b]) = (bearing(last - first), [first, last].map(|end| self.point(end)));
        let [a, b] = [a, b].map(|end| format!("{:.3},{:.3}", end.x, end.y));
        format!("{name}\n{heading:.8}\n{a}\n{b}\n0\n{CURVE}\nTrue\n{}", counted(rows))
    }

    /// Each row also has the speed in km/h, and whether the sections are on from there.
    fn path(self, route: &TimedRoute) -> String {
        let speed = self.placed.plan.job.speed * 3.6;
        let step = STEP.min(route.length() / FEWEST_PATH_POINTS);
        let (mut rows, mut heading) = (Vec::new(), 0.0);
        for (from, to) in route.stretches() {
            let state = if to.kind.is_working() { "True" } else { "False" };
            rows.extend(
                self.rows(from.at, to.at, step).map(|row| format!("{row},{speed:.1},{state}")),
            );
            heading = bearing(to.at - from.at);
        }
        rows.push(format!("{},{speed:.1},False", self.row(route.last().at, heading)));
        format!("$RecPath\n{}", counted(rows))
    }
}

fn counted(rows: Vec<String>) -> String {
    format!("{}\n{}\n", rows.len(), rows.join("\n"))
}
