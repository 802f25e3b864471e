//! What GeoJSON and KML have in common: polygons in degrees with a role each, and a dock.

use geo::{BoundingRect, CoordsIter, Intersects, LineString, Polygon};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::file::quoted;
use crate::error::{Error, Result};
use crate::limits::{self, Limit};
use crate::site::{Frame, Label, self_crossing_polygons};
use crate::units::Units;
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{Area, Position, Site};

pub(super) const BYTES: Limit =
    Limit::new(1 << 28, "bytes of GeoJSON or KML", "export only the site's own polygons");
pub(super) const NESTING: Limit = Limit::new(64, "levels of nesting", "flatten the folders");

/// A zone that spans more is kilometres across in degrees, so on a map in metres it is in metres.
const LARGEST_IN_DEGREES: f64 = 0.05;

/// What a polygon is for. Where a folder and its content disagree, the later role here wins.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Role {
    Work,
    Navigation,
    Exclusion,
}

impl Role {
    pub fn named(name: &str) -> Self {
        match name.trim().to_ascii_lowercase().as_str() {
            "exclusion" => Self::Exclusion,
            "navigation" => Self::Navigation,
            _ => Self::Work,
        }
    }
}

pub(super) fn names_a_dock(name: &str) -> bool {
    let names = ["docking_station", "docking station", "dock"];
    names.iter().any(|dock| name.trim().eq_ignore_ascii_case(dock))
}

/// Refuses numbers that are not degrees.
pub(super) fn degrees(lon: f64, lat: f64) -> Result<Position> {
    if lon.abs() <= 180.0 && lat.abs() <= 90.0 {
        return Position::new(lon, lat);
    }
    Err(Error::bad_input(format!(
        "{lon:?},{lat:?} is not a longitude and a latitude, in that order; export the file in degrees of WGS 84 (EPSG:4326)"
    )))
}

pub(super) struct Shape {
    pub role: Role,
    /// The user's name for it.
    pub name: Option<String>,
    /// Its feature among the field's `labels`.
    pub feature: usize,
    /// The outline, and then the holes.
    pub rings: Vec<Vec<Position>>,
}

#[derive(Default)]
pub(super) struct Field {
    pub shapes: Vec<Shape>,
    pub labels: Vec<Label>,
    /// Whether the numbers may as well be the metres of a map that the file is drawn on.
    pub may_be_metres: bool,
    pub docks: Vec<Position>,
    /// The lines and points that are no dock.
    pub marks: usize,
    pub warnings: Warnings,
    corners: u64,
    open_rings: usize,
    flat_rings: usize,
    /// The first word that looks like a role, but is none.
    near_miss: Option<String>,
}

impl Field {
    /// Adds a polygon to the feature whose label comes next, less any ring that encloses nothing.
    pub fn add(&mut self, role: Role, name: Option<&str>, rings: Vec<Vec<Position>>) -> Result<()> {
        let mut kept = Vec::new();
        for mut ring in rings {
            self.corners += ring.len() as u64;
            limits::CORNERS.admit(self.corners)?;
            ring.dedup();
            let closed = ring.first() == ring.last();
            ring.truncate(ring.len().saturating_sub(closed.into()));
            if ring.len() >= 3 {
                self.open_rings += usize::from(!closed);
                kept.push(ring);
            } else {
                self.flat_rings += 1;
                if kept.is_empty() {
                    break;
                }
            }
        }
        if !kept.is_empty() {
            self.shapes.push(Shape {
                role,
                name: name.and_then(label),
                feature: self.labels.len(),
                rings: kept,
            });
        }
        Ok(())
    }

    /// Notes a name or a type of work ground that its author probably meant as a role.
    pub fn suspect(&mut self, word: &str) {
        const STEMS: [&str; 9] = [
            "exclu", "navigat", "obstacle", "keepout", "keep out", "keep-out", "nogo", "no-go",
            "no go",
        ];
        let lower = word.to_ascii_lowercase();
        if self.near_miss.is_none() && STEMS.iter().any(|stem| lower.contains(stem)) {
            self.near_miss = Some(quoted(word));
        }
    }

    /// Every polygon, whatever its role.
    pub fn into_area(self) -> Result<Area> {
        self.need_a_polygon()?;
        let corners = || self.shapes.iter().flat_map(|shape| &shape.rings[0]);
        let is_large = |shape: &Shape| {
            let first = shape.rings[0][0];
            let mut corners = shape.rings[0].iter();
            corners.any(|p| (p.0 - first.0).abs().max((p.1 - first.1).abs()) > LARGEST_IN_DEGREES)
        };
        let units = match self.may_be_metres {
            true if corners().any(|p| degrees(p.0, p.1).is_err()) => Some(Units::Metres),
            true if self.shapes.iter().any(is_large) => None,
            _ => Some(Units::Degrees),
        };
        Ok(Area { units, ..self.area(|_| true) })
    }

    fn area(&self, wanted: impl Fn(Role) -> bool) -> Area {
        let shapes: Vec<_> = self.shapes.iter().filter(|shape| wanted(shape.role)).collect();
        let mut area = Area::default();
        for feature in shapes.chunk_by(|a, b| a.feature == b.feature) {
            let first = area.polygons.len();
            area.polygons.extend(feature.iter().map(|shape| shape.rings.clone()));
            let label = self.labels.get(feature[0].feature).cloned().unwrap_or_default();
            area.labels.push((label, first..area.polygons.len()));
        }
        area
    }

    pub fn into_site(mut self) -> Result<Site> {
        self.need_a_polygon()?;
        let corners = self.shapes.iter().flat_map(|shape| shape.rings.iter().flatten());
        corners.chain(&self.docks).try_for_each(|p| degrees(p.0, p.1).map(drop))?;
        let frame = Frame::centred_on(self.shapes.iter().flat_map(|shape| &shape.rings[0]));
        let area = |role| [self.area(|other| other == role)];
        let [work, transit, obstacles] = [Role::Work, Role::Navigation, Role::Exclusion].map(area);
        let mut site = Site::in_frame(frame, &work, &transit, &obstacles)?;
        self.warn(frame)?;
        site.dock = self.docks.first().copied();
        site.warnings = self.warnings;
        Ok(site)
    }

    fn need_a_polygon(&self) -> Result<()> {
        let found = match (self.shapes.len(), self.flat_rings, self.marks) {
            (1.., ..) => return Ok(()),
            (_, 1.., _) => "no polygon with three corners or more",
            (_, _, 1..) => "lines or points, but no polygon",
            _ => "no polygon",
        };
        Err(Error::bad_input(format!("the file has {found}; draw the ground as a polygon")))
    }

    fn warn(&mut self, frame: Frame) -> Result<()> {
        let polygon = |shape: &Shape| {
            let ring = |ring: &Vec<_>| ring.iter().map(|&p| frame.to_metres(p)).collect();
            let mut rings = shape.rings.iter().map(ring).collect::<Vec<LineString>>();
            Polygon::new(rings.remove(0), rings)
        };
        let polygons: Vec<Polygon> = self.shapes.iter().map(polygon).collect();
        let describe = |index: usize| {
            let shape = &self.shapes[index];
            let name = shape.name.as_ref().map_or(String::new(), |name| format!(" {name}"));
            format!("the polygon{name} with a corner at {}", shape.rings[0][0])
        };
        let mut warnings = Warnings::default();
        if let [first, others @ ..] = &self_crossing_polygons(&polygons)?[..] {
            let more = if others.is_empty() { "" } else { ", as are others" };
            warnings.add(
                WarningKind::Repaired,
                format!("{} crosses itself, and is repaired{more}", describe(*first)),
            );
        }
        if let Some(inner) = self.work_inside_work(&polygons) {
            warnings.add(WarningKind::Assumed, format!(
                "{} lies inside other work ground, and is worked too; if it is a flower bed, give it the type or, in KML, the name `exclusion`",
                describe(inner)
            ));
        }
        if let Some(word) = &self.near_miss {
            warnings.add(WarningKind::Assumed, format!(
                "the polygon marked {word} is work ground; only the type or, in KML, the name `exclusion` or `navigation` changes that"
            ));
        }
        let counts = [
            (self.open_rings, "rings that do not end at their first corner are closed"),
            (self.flat_rings, "rings with fewer than three corners are ignored"),
            (self.marks, "lines and points are ignored, since only polygons are ground"),
            (self.docks.len().saturating_sub(1), "docks after the first are ignored"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        warnings.extend(counts.map(|(count, what)| {
            Warning::new(WarningKind::Repaired, format!("{what}: {count} in all"))
        }));
        self.warnings.extend(warnings);
        Ok(())
    }

    /// The first work polygon that lies within another, judged by a sample of its corners.
    fn work_inside_work(&self, polygons: &[Polygon]) -> Option<usize> {
        const SAMPLES: usize = 16;
        // It is only a hint, so a huge file gets a bounded search.
        let mut corners_left: usize = 20_000_000;
        let work = (0..polygons.len()).filter(|&index| self.shapes[index].role == Role::Work);
        let bounds = |index: usize| {
            let rect = polygons[index].bounding_rect()?;
            let corners = Rectangle::from_corners(rect.min().x_y(), rect.max().x_y());
            Some(GeomWithData::new(corners, index))
        };
        let boxes: Vec<_> = work.filter_map(bounds).collect();
        let tree = RTree::bulk_load(boxes.clone());
        for outer in &boxes {
            let envelope = AABB::from_corners(outer.geom().lower(), outer.geom().upper());
            let ground = &polygons[outer.data];
            for inner in tree.locate_in_envelope(envelope).filter(|inner| inner.data != outer.data)
            {
                corners_left = corners_left.checked_sub(ground.coords_count())?;
                let corners = &polygons[inner.data].exterior().0;
                let mut sample = corners.iter().step_by(corners.len().div_ceil(SAMPLES));
                if sample.all(|corner| ground.intersects(corner)) {
                    return Some(inner.data);
                }
            }
        }
        None
    }
}

/// A name as messages give it.
pub(super) fn label(name: &str) -> Option<String> {
    Some(name.trim()).filter(|name| !name.is_empty()).map(quoted)
}
