//! Files of many parcels: listing them, and choosing some, without building a site from all.

use geo::{
    Area, Coord, CoordsIter, InteriorPoint, Intersects, MapCoords, MultiPolygon, Polygon, Rect,
};
use rstar::{RTree, RTreeObject};

use super::drawing::Drawing;
use super::{Feature, Numbers, Role, bounds, planar};
use crate::Position;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::site::{self, EXTENT, Frame, Label, MapFormat, label};
use crate::warning::{Warning, Warnings};

/// Any drawing with more work features than this is taken for a file of parcels.
const MANY: usize = 1000;
/// Where areas are chosen from a drawing that spans more metres than this, the rest is left out.
const FAR_APART: f64 = 10_000.0;
/// How near to a parcel's box its exclusions, ways and docks come, in degrees.
const NEAR: f64 = 0.001;
const CLIPPED: Limit = Limit::new(
    50_000_000,
    "corners of exclusions, counted for each parcel that they are near,",
    "choose a parcel, or export fewer",
);

/// The parcels of a file that holds several.
#[derive(Clone, Debug)]
pub struct Parcels {
    list: Vec<Parcel>,
    format: MapFormat,
    warnings: Warnings,
}

impl Parcels {
    /// In the file's order.
    pub fn list(&self) -> &[Parcel] {
        &self.list
    }

    /// The format that they were read from, such as `Shapefile`.
    pub fn format(&self) -> &str {
        self.format.name()
    }

    /// What the reader had to assume.
    pub fn warning_details(&self) -> &[Warning] {
        self.warnings.details()
    }
}

/// One field in a file of several.
#[derive(Clone, Debug)]
pub struct Parcel {
    number: usize,
    label: Label,
    work_m2: f64,
    position: Position,
    outlines: Vec<Vec<Position>>,
}

impl Parcel {
    /// Its place among the parcels, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its name, if the file gives one.
    pub fn name(&self) -> Option<&str> {
        self.label.name.as_deref()
    }

    /// Square metres of its work ground: within its outline, less its holes and the obstacles.
    pub fn work_m2(&self) -> f64 {
        self.work_m2
    }

    /// Its attributes in the file, as keys and values.
    pub fn attributes(&self) -> &[(String, String)] {
        &self.label.attributes
    }

    /// A longitude and a latitude on it.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The outline of each of its parts. For the planner page; it may change in any release.
    #[doc(hidden)]
    pub fn outlines(&self) -> &[Vec<Position>] {
        &self.outlines
    }
}

fn ground(feature: &Feature) -> MultiPolygon {
    feature.polygons.iter().map(planar).collect()
}

/// The metres in a degree east and in a degree north, at the latitude of `place`.
fn scale(place: Coord) -> Coord {
    const STEP: f64 = 1e-3;
    let frame = Frame::Around { lon: 0.0, lat: place.y.clamp(-89.0, 89.0) };
    frame.to_metres(Position(STEP, place.y.clamp(-89.0, 89.0) + STEP)) / STEP
}

fn metres_across(bounds: Rect) -> f64 {
    let scale = scale(bounds.center());
    // Ground on both sides of the antimeridian is not half a world wide.
    let width = if bounds.width() > 180.0 { 360.0 - bounds.width() } else { bounds.width() };
    (width * scale.x).max(bounds.height() * scale.y)
}

/// The square metres of a parcel less the exclusions, and a position on that ground.
fn measure<'a>(parcel: &Feature, exclusions: impl Iterator<Item = &'a Polygon>) -> (f64, Position) {
    let middle = parcel.bounds().map_or(Coord::zero(), Rect::center);
    let scale = scale(middle);
    let in_metres = |polygon: &Polygon| {
        polygon.map_coords(|at| Coord {
            x: (at.x - middle.x) * scale.x,
            y: (at.y - middle.y) * scale.y,
        })
    };
    let drawn: Vec<_> = ground(parcel).iter().map(in_metres).collect();
    // A tangle is refused only when it is chosen.
    let net = site::net_ground(&drawn, &exclusions.map(in_metres).collect::<Vec<_>>())
        .unwrap_or(MultiPolygon(drawn));
    let inside = match net.intersects(&Coord::zero()) {
        true => Some(Coord::zero()),
        false => net.interior_point().map(|point| point.0),
    };
    let rounded = |degrees: f64| (degrees * 1e7).round() / 1e7;
    let position = |at: Coord| {
        Position(rounded(middle.x + at.x / scale.x), rounded(middle.y + at.y / scale.y))
    };
    (net.unsigned_area(), inside.map_or(parcel.polygons[0][0][0], position))
}

impl Drawing {
    fn work(&self) -> impl Iterator<Item = &Feature> + Clone {
        self.shapes.iter().filter(|shape| shape.role == Role::Work)
    }

    /// Whether it has several parcels, each small enough for a site, across more than `metres`.
    fn spreads_over(&self, metres: f64) -> bool {
        let across = |bounds: Option<Rect>| bounds.map_or(0.0, metres_across);
        self.numbers != Numbers::Metres
            && across(bounds(self.work().flat_map(Feature::corners))) > metres
            && self.work().nth(1).is_some()
            && self.work().all(|parcel| across(parcel.bounds()) <= EXTENT.most as f64)
    }

    fn needs_a_choice(&self) -> bool {
        (self.of_parcels && self.work().nth(1).is_some()) || self.spreads_over(EXTENT.most as f64)
    }

    pub(crate) fn is_for_listing(&self) -> bool {
        self.needs_a_choice() || (self.work().nth(MANY).is_some() && self.spreads_over(0.0))
    }

    pub(crate) fn into_parcels(self, format: MapFormat) -> Result<Parcels> {
        let (work, others): (Vec<_>, Vec<_>) =
            self.shapes.into_iter().partition(|shape| shape.role == Role::Work);
        let exclusions = others.iter().filter(|shape| shape.role == Role::Exclusion);
        let exclusions = RTree::bulk_load(exclusions.flat_map(ground).collect());
        let near = |parcel: &Feature| {
            let bounds = parcel.bounds().map(|bounds| bounds.to_polygon().envelope());
            bounds.into_iter().flat_map(|bounds| exclusions.locate_in_envelope_intersecting(bounds))
        };
        work.iter().flat_map(near).try_fold(0, |corners, exclusion| {
            let corners = corners + exclusion.coords_count() as u64;
            CLIPPED.admit(corners).map(|()| corners)
        })?;
        let parcel = |(number, feature): (usize, Feature)| {
            let (work_m2, position) = measure(&feature, near(&feature));
            let outlines = feature.polygons.into_iter().map(|mut it| it.swap_remove(0)).collect();
            Parcel { number, label: feature.label, work_m2, position, outlines }
        };
        Ok(Parcels { list: (1..).zip(work).map(parcel).collect(), format, warnings: self.warnings })
    }

    /// Drops the parcels that are not chosen. Returns the numbers of the work features that stay.
    pub(super) fn keep_chosen(&mut self, choices: &[String]) -> Result<Vec<usize>> {
        let labels: Vec<_> = (1..).zip(self.work().map(|parcel| &parcel.label)).collect();
        if choices.is_empty() && self.needs_a_choice() {
            let (count, offer) = (labels.len(), label::offer(&labels));
            let message = format!("the file holds {count} parcels, so choose among them; {offer}");
            return Err(Error::bad_input(message).about("area"));
        } else if choices.is_empty() || !(self.is_for_listing() || self.spreads_over(FAR_APART)) {
            return Ok((1..=labels.len()).collect());
        }
        let around = |Position(x, y)| {
            let point = Coord { x, y };
            let near = self
                .work()
                .enumerate()
                .filter(|(_, p)| p.bounds().is_some_and(|b| b.intersects(&point)));
            let holding = near
                .map(|(index, parcel)| (index, ground(parcel)))
                .filter(|(_, g)| g.intersects(&point));
            holding
                .min_by(|a, b| a.1.unsigned_area().total_cmp(&b.1.unsigned_area()))
                .map(|(index, _)| index)
        };
        let mut chosen = label::choose(&labels, choices, around)?;
        chosen.sort_unstable();

        let mut indices = 0..;
        self.shapes.retain(|shape| {
            shape.role != Role::Work
                || indices.next().is_some_and(|n| chosen.binary_search(&n).is_ok())
        });
        let margin = Coord { x: NEAR, y: NEAR };
        let near = bounds(self.work().flat_map(Feature::corners))
            .map(|all| Rect::new(all.min() - margin, all.max() + margin));
        let is_near = |other: Option<Rect>| near.zip(other).is_some_and(|(a, b)| a.intersects(&b));
        self.shapes.retain(|shape| is_near(shape.bounds()));
        self.docks.retain(|(way, _)| is_near(bounds(way.points[..1].iter())));
        Ok(chosen.into_iter().map(|index| index + 1).collect())
    }
}
