//! The way from a coordinate system to WGS 84. A datum is shifted by a published operation for the
//! place, or refused.

use std::fmt::Display;

use proj_core::{
    AreaOfInterest, AxisOrder, Coord, CoordinateOperationMetadata, SelectionOptions, Transform,
};

use super::definition::Definition;
use crate::Position;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::text::quoted;
use crate::warning::{Warning, WarningKind};

/// The least accurate shift that is taken, in metres. A worse one is no better than a guess.
const WORST_SHIFT: f64 = 10.0;
/// How far a shift holds beyond the box of its country, in degrees.
const BORDER: f64 = 0.5;
/// The parser of a system's text calls itself for each bracket.
const BRACKETS: Limit =
    Limit::new(500, "brackets in a coordinate system", "name it by its EPSG code");

/// A registry's shift that is withdrawn, or states no accuracy, is passed over: the one for the old
/// Swiss datum is 18 km off.
fn best_transform(system: &str, (x, y): (f64, f64)) -> Result<Transform, String> {
    let here = SelectionOptions::new()
        .with_area_of_interest(AreaOfInterest::source_crs_point(Coord::new(x, y)));
    let build = |options| {
        proj_wkt::transform_from_crs_strings_horizontal_with_selection_options(
            system,
            "EPSG:4326",
            options,
        )
    };
    let is_sound =
        |shift: &CoordinateOperationMetadata| shift.accuracy.is_some() && !shift.deprecated;
    let mut first = build(here.clone()).map_err(|cause| cause.to_string())?;
    // Off its grid, a transform falls back on another shift for each point. All have to take the
    // same one, and its accuracy is the one to judge.
    if first.selected_operation().uses_grids
        && let Some(used) =
            first.convert_with_diagnostics((x, y)).ok().and_then(|it| it.operation.id)
    {
        first = build(here.clone().with_operation(used)).map_err(|cause| cause.to_string())?;
    }
    if first.selected_operation().id.is_none() || is_sound(first.selected_operation()) {
        return Ok(first);
    }
    let (from, to) = (first.source_crs(), first.target_crs());
    let others = proj_core::operation_candidates_between_with_selection_options(from, to, &here);
    let mut others = others.into_iter().flatten().filter(is_sound);
    let sound = others.find_map(|shift| build(here.clone().with_operation(shift.id?)).ok());
    sound.ok_or_else(|| "no shift of its datum has a known accuracy".into())
}

pub(in crate::read) struct Conversion {
    pub name: String,
    definition: Definition,
    transform: Transform,
}

impl Conversion {
    /// `place` picks among the shifts of a datum that has one for each region.
    pub fn new(system: &str, place: Position) -> Result<Self> {
        BRACKETS.admit(system.matches(['[', '(', '{']).count() as u64)?;
        let name = quoted(system.split('"').nth(1).unwrap_or(system.trim()));
        let refusal = |cause: &dyn Display| {
            let cause: String = cause.to_string().chars().take(200).collect();
            Error::bad_input(format!(
                "the coordinate system {name} cannot be converted: {cause}; export the file in WGS 84 (EPSG:4326)"
            ))
        };
        let definition = Definition::of(system).map_err(|cause| refusal(&cause))?;
        let order =
            proj_wkt::parse_crs(&definition.text).map_err(|cause| refusal(&cause))?.axis_order();
        let transform = best_transform(&definition.text, in_order(order, definition.turned(place)))
            .map_err(|cause| refusal(&cause))?;
        let operation = transform.selected_operation();
        if operation.approximate
            || operation.accuracy.is_some_and(|known| known.meters > WORST_SHIFT)
        {
            return Err(refusal(&format!("no shift of its datum is good to {WORST_SHIFT} m")));
        }
        let conversion = Self { name: name.clone(), definition, transform };
        let Position(lon, lat) = conversion.apply(place)?;
        let around = [-BORDER, 0.0, BORDER]
            .into_iter()
            .flat_map(|dx| [-BORDER, 0.0, BORDER].map(|dy| (lon + dx, lat + dy)));
        match &conversion.transform.selected_operation().area_of_use {
            Some(area) if !{ around }.any(|(x, y)| area.contains_point(Coord::new(x, y))) => {
                Err(refusal(&format!(
                    "it puts the ground at {lon:.2},{lat:.2}, where its datum has no known shift"
                )))
            }
            _ => Ok(conversion),
        }
    }

    pub fn apply(&self, position: Position) -> Result<Position> {
        let order = self.transform.source_crs().axis_order();
        let converted = self.transform.convert(in_order(order, self.definition.turned(position)));
        converted.ok().and_then(|(lon, lat)| Position::degrees(lon, lat).ok()).ok_or_else(|| {
            Error::bad_input(format!(
                "{position} is no place in the coordinate system {}; name the file's true one",
                self.name
            ))
        })
    }

    /// Whether its datum is within about a metre of WGS 84, and is taken as that.
    fn is_wgs84(&self) -> bool {
        self.transform.source_crs().datum().is_wgs84_compatible()
    }

    /// Whether it leaves every position as it is.
    pub fn is_identity(&self) -> bool {
        self.is_wgs84() && self.transform.source_crs().is_geographic()
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let by_name = self.definition.is_known_by_name.then(|| {
            let message = format!(
                "{} is an old spelling of Web Mercator, and is read as EPSG:3857; `crs` names another system",
                self.name
            );
            Warning::new(WarningKind::Assumed, message).naming("crs")
        });
        by_name.into_iter().chain(self.warning_of_shift())
    }

    fn warning_of_shift(&self) -> Option<Warning> {
        let shift = self.transform.selected_operation();
        let accuracy = match shift.accuracy {
            // The only grid at hand is a thinned copy of Canada's for NAD27, which reaches into the USA.
            _ if shift.uses_grids => "3 m in most of Canada, but is over 20 m off in places".into(),
            Some(known) => format!("about {} m", known.meters),
            None => "a few metres".into(),
        };
        let message = format!(
            "the datum of {} is shifted to WGS 84, which is good to {accuracy}; check an edge on the ground",
            self.name
        );
        (!self.is_wgs84()).then(|| Warning::new(WarningKind::Assumed, message))
    }
}

/// A file has the easting first, whatever its system says.
fn in_order(order: Option<AxisOrder>, Position(x, y): Position) -> (f64, f64) {
    if order == Some(AxisOrder::NorthEast) { (y, x) } else { (x, y) }
}
