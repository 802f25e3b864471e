//! The lawns, rooms or parcels that a site's work ground is drawn as.

use std::ops::RangeInclusive;

use geo::{Area as _, BooleanOps, Intersects, MultiPolygon};

use super::label::{self, Label};
use super::{Area, Site, area};
use crate::error::Result;

/// One lawn, room or parcel of a site.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedArea {
    pub(crate) number: usize,
    pub(crate) label: Label,
    /// Its work ground less the exclusions, in metres. Areas may overlap.
    pub(crate) ground: MultiPolygon,
    /// Of its lanes, in degrees counter-clockwise from +x or east.
    pub(crate) angle: Option<f64>,
    pub(crate) edge_laps: Option<u32>,
    /// What a plan has to say of its attributes that are no settings.
    pub(crate) ignored: Vec<String>,
}

impl NamedArea {
    /// Takes the area's own settings from its attributes. Another tool may mean something else
    /// by them, so one that is no setting is ignored.
    pub(crate) fn new(number: usize, label: Label, ground: MultiPolygon) -> Self {
        let mut ignored = Vec::new();
        let mut setting = |key: &str, range: RangeInclusive<f64>, whole: bool| {
            let text = label.attribute(key)?;
            let fits = |value: &f64| range.contains(value) && (!whole || value.fract() == 0.0);
            let value = text.parse().ok().filter(fits);
            if value.is_none() {
                let area = label.name.as_ref().map_or(format!("#{number}"), |n| format!("{n:?}"));
                let kind = if whole { "a whole number" } else { "degrees" };
                ignored.push(format!(
                    "the {key} {text:?} of the area {area} is ignored; give {kind} from {} to {}",
                    range.start(),
                    range.end()
                ));
            }
            value
        };
        let angle = setting("angle", -360.0..=360.0, false);
        let edge_laps = setting("edge_laps", 0.0..=100.0, true).map(|laps| laps as u32);
        Self { number, label, ground, angle, edge_laps, ignored }
    }

    /// Its place among the areas of its file, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its name, if the file gives one. Several areas may share a name.
    pub fn name(&self) -> Option<&str> {
        self.label.name.as_deref()
    }

    /// Square metres of its work ground.
    pub fn work_m2(&self) -> f64 {
        self.ground.unsigned_area()
    }

    /// Its properties in the file, as keys and values.
    pub fn attributes(&self) -> &[(String, String)] {
        &self.label.attributes
    }
}

impl Site {
    /// One area for each feature of work ground, named or not. A ROS map has none.
    pub fn areas(&self) -> &[NamedArea] {
        &self.areas
    }

    /// The outlines and holes of one of its areas. For the planner page; it may change in any release.
    #[cfg(feature = "read")]
    #[doc(hidden)]
    pub fn rings_of(&self, area: &NamedArea) -> Vec<Vec<super::Position>> {
        area.ground.iter().flat_map(|polygon| self.frame.to_rings(polygon)).collect()
    }

    /// The site's own areas, and then the named polygons of `zones`, cut to the work ground.
    ///
    /// # Errors
    /// Refuses a zone in other units than the map's.
    pub fn areas_with(&self, zones: &[Area]) -> Result<Vec<NamedArea>> {
        let mut areas = self.areas.clone();
        let mut add = |zone: &Area| -> Result<()> {
            let polygons = zone.projected(self.frame)?;
            for (label, range) in zone.labelled().filter(|(label, _)| label.name.is_some()) {
                let drawn = area::near(polygons[range].to_vec(), &self.work)?;
                let ground = drawn.intersection(&self.work);
                let number = areas.last().map_or(1, |last| last.number + 1);
                areas.push(NamedArea::new(number, label, ground));
            }
            Ok(())
        };
        zones.iter().try_for_each(&mut add).map_err(|error| error.about("zone"))?;
        Ok(areas)
    }

    /// The [`areas_with`](Self::areas_with) these zones or, on a floor that has none, the
    /// [rooms that are found](Self::find_rooms).
    ///
    /// # Errors
    /// Those of the two.
    pub fn rooms_with(&self, zones: &[Area]) -> Result<Vec<NamedArea>> {
        let areas = self.areas_with(zones)?;
        if areas.is_empty() && !self.outdoors { self.find_rooms() } else { Ok(areas) }
    }

    /// The areas of [`rooms_with`](Self::rooms_with) that `which` picks, in that order and each
    /// once. A choice is a name in any letter case, `KEY=VALUE`, `#N`, or a position `X,Y`, which
    /// picks the smallest area around it.
    ///
    /// # Errors
    /// Refuses a choice that fits no area, and lists those that there are.
    pub fn select_areas(&self, zones: &[Area], which: &[String]) -> Result<Vec<NamedArea>> {
        self.select_among(&self.rooms_with(zones)?, which)
    }

    pub(crate) fn select_among(
        &self,
        areas: &[NamedArea],
        which: &[String],
    ) -> Result<Vec<NamedArea>> {
        let labels: Vec<_> = areas.iter().map(|area| (area.number, &area.label)).collect();
        let around = |position| {
            let point = self.frame.to_metres(position);
            let holding = (0..areas.len()).filter(|&index| areas[index].ground.intersects(&point));
            holding.min_by(|&a, &b| areas[a].work_m2().total_cmp(&areas[b].work_m2()))
        };
        let chosen = label::choose(&labels, which, around)?;
        Ok(chosen.into_iter().map(|index| areas[index].clone()).collect())
    }
}
