//! Maps that are drawn: features with a role each. Every such format is parsed into a [`Field`].

mod coordinates;
mod crs;
mod drawing;
#[cfg(feature = "settings")]
mod features;
pub(super) mod geojson;
mod hints;
pub(super) mod kml;
mod links;
mod marks;
mod parcels;
mod role;
mod tuples;

pub(super) use drawing::{OUTLINE_GAP, dock_on_the_ground};
use geo::{BoundingRect, LineString, Polygon, Rect};
pub(super) use marks::Path;
pub use parcels::{Parcel, Parcels};
pub(super) use role::Role;

pub(super) use self::crs::Conversion;
use super::input::{FEATURES, FILE_CORNERS};
use super::text::quoted;
use crate::error::Result;
use crate::site::Label;
use crate::warning::Warnings;
use crate::{AbLine, Position, limits};

/// The property that marks a channel's strip, so that it stays one when the page edits the map.
const CHANNEL: &str = "channel";

/// An outline, and then its holes. A ring should end at its first corner.
pub(super) type Rings = Vec<Vec<Position>>;

#[derive(Default)]
pub(super) struct Feature {
    pub role: Role,
    pub label: Label,
    pub polygons: Vec<Rings>,
    /// A point is a line of one position.
    pub lines: Vec<Vec<Position>>,
    pub ab_lines: Vec<AbLine>,
    /// The guidance patterns that are not read.
    pub pivots: usize,
    /// Its lines are not to be crossed, but the ground within a closed one stays.
    pub is_fence: bool,
    /// Its line gives only a direction.
    pub is_heading: bool,
    /// The file's own viewer does not show it.
    pub hidden: bool,
    /// The name or the type that left its role in doubt.
    pub doubt: Option<String>,
}

impl Feature {
    /// A feature with the role that its label gives it, and no geometry yet.
    pub fn marked(label: Label) -> Self {
        let (role, doubt) = role::of(&label);
        Self { role, doubt, label, ..Self::default() }
    }

    /// Whether it is the strip along a channel, in which the machine's centre may be.
    fn is_channel(&self) -> bool {
        self.role == Role::Navigation && self.label.attribute(CHANNEL) == Some("true")
    }

    fn corners(&self) -> impl Iterator<Item = &Position> + Clone {
        self.polygons.iter().flatten().chain(&self.lines).flatten()
    }

    fn bounds(&self) -> Option<Rect> {
        bounds(self.corners())
    }

    /// For a message.
    fn describe(&self) -> String {
        let name = self.label.name.as_ref().map_or(String::new(), |n| format!(" {}", quoted(n)));
        match (self.corners().next(), self.polygons.is_empty()) {
            (Some(corner), false) => format!("the polygon{name} with a corner at {corner}"),
            (Some(corner), true) => format!("the line or point{name} at {corner}"),
            (None, _) => format!("the feature{name}"),
        }
    }
}

/// The polygon in the file's own numbers.
pub(super) fn planar(rings: &Rings) -> Polygon {
    let mut rings = rings.iter().map(|ring| ring.iter().map(|p| (p.0, p.1)).collect());
    Polygon::new(rings.next().unwrap_or_else(LineString::empty), rings.collect())
}

/// A ring of a format that leaves out the closing corner.
pub(super) fn closed(mut ring: Vec<Position>) -> Vec<Position> {
    ring.extend(ring.first().copied());
    ring
}

pub(super) fn bounds<'a>(corners: impl Iterator<Item = &'a Position>) -> Option<Rect> {
    corners.map(|corner| (corner.0, corner.1)).collect::<LineString>().bounding_rect()
}

/// What a field's numbers are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Numbers {
    /// Longitudes and latitudes in WGS 84.
    #[default]
    Degrees,
    /// The file does not say. They are degrees if they can be.
    Unnamed,
    /// Metres east and north of a place that the file does not give.
    Metres,
}

#[derive(Default)]
pub(crate) struct Field {
    features: Vec<Feature>,
    pub(super) numbers: Numbers,
    /// Its work features are separate jobs, of which the user has to choose.
    pub(super) of_parcels: bool,
    pub(super) warnings: Warnings,
    /// Whether its system is the one that the options name.
    took_crs: bool,
    corners: u64,
}

impl Field {
    pub(super) fn new(numbers: Numbers) -> Self {
        Self { numbers, ..Self::default() }
    }

    pub(super) fn add(&mut self, feature: Feature) -> Result<()> {
        let corners = feature.corners().count() as u64;
        limits::CORNERS.admit(corners)?;
        self.corners += corners;
        FILE_CORNERS.admit(self.corners)?;
        FEATURES.admit(self.features.len() as u64 + 1)?;
        self.features.push(feature);
        Ok(())
    }

    pub(super) fn has_work(&self) -> bool {
        self.features.iter().any(|it| it.role <= Role::Channel && !it.polygons.is_empty())
    }

    /// Adds another file of the same data set.
    pub(super) fn join(&mut self, other: Self) -> Result<()> {
        self.of_parcels = true;
        self.took_crs |= other.took_crs;
        for warning in other.warnings {
            if !self.warnings.details().contains(&warning) {
                self.warnings.push(warning);
            }
        }
        other.features.into_iter().try_for_each(|feature| self.add(feature))
    }

    fn positions(&self) -> impl Iterator<Item = &Position> + Clone {
        self.features.iter().flat_map(Feature::corners)
    }

    /// Moves every position.
    fn convert(&mut self, moved: impl Fn(Position) -> Result<Position>) -> Result<()> {
        for Feature { polygons, lines, .. } in &mut self.features {
            for position in polygons.iter_mut().flatten().chain(lines).flatten() {
                *position = moved(*position)?;
            }
        }
        Ok(())
    }
}
