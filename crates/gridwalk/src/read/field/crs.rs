//! Coordinate systems. A datum is shifted by a published operation for the place, or refused.

use std::fmt::Display;

use proj_core::{
    AreaOfInterest, AxisOrder, Coord, CoordinateOperationMetadata, SelectionOptions, Transform,
};

use super::{Field, Numbers};
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::text::quoted;
use crate::warning::{Warning, WarningKind};
use crate::{Position, ReadOptions};

/// A drawing in degrees whose features span more is past the limit on a site's extent.
const WIDEST_IN_DEGREES: f64 = 1.0;
/// A shift that is less certain than so many metres is no better than a guess.
const WORST_SHIFT: f64 = 10.0;
/// A shift holds for so many degrees beyond the box of its country.
const BORDER: f64 = 0.5;
/// The parser of a system's text calls itself for each bracket.
const BRACKETS: Limit =
    Limit::new(500, "brackets in a coordinate system", "name it by its EPSG code");

/// Esri's and GDAL's names for projections that the parser knows by another.
const PROJECTIONS: [(&str, &str); 4] = [
    ("Gauss_Kruger", "Transverse_Mercator"),
    ("Hotine_Oblique_Mercator_Azimuth_Center", "Hotine_Oblique_Mercator_Variant_B"),
    ("Albers", "Albers_Equal_Area"),
    ("Albers_Conic_Equal_Area", "Albers_Equal_Area"),
];

/// Whether `name` is one of the many names of WGS 84 in degrees.
pub(super) fn is_wgs84(name: &str) -> bool {
    let name = name.trim().to_ascii_uppercase().replace([' ', '_'], "");
    ["CRS84", "CRS84H", "WGS84", ":4326", "/4326", ":4979"].iter().any(|end| name.ends_with(end))
}

/// The system as the parser needs it. `EPSG:n`, unlike a URN, has the easting first as files do.
fn plain(system: &str) -> String {
    let system = system.trim();
    match system.rsplit([':', '/', '#']).next().map(str::parse::<u32>) {
        Some(Ok(code))
            if system.to_ascii_uppercase().contains("EPSG") && !system.contains(['[', '+']) =>
        {
            format!("EPSG:{code}")
        }
        _ => PROJECTIONS.iter().fold(system.to_owned(), |text, (theirs, known)| {
            text.replace(&format!("PROJECTION[\"{theirs}\""), &format!("PROJECTION[\"{known}\""))
        }),
    }
}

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

/// The way from one system to WGS 84.
struct Conversion {
    name: String,
    transform: Transform,
}

impl Conversion {
    /// `place` picks among the shifts of a datum that has one for each region.
    fn new(system: &str, place: Position) -> Result<Self> {
        BRACKETS.admit(system.matches(['[', '(', '{']).count() as u64)?;
        let system = plain(system);
        let name = quoted(system.split('"').nth(1).unwrap_or(&system));
        let refusal = |cause: &dyn Display| {
            let cause: String = cause.to_string().chars().take(200).collect();
            Error::bad_input(format!(
                "the coordinate system {name} cannot be converted: {cause}; export the file in WGS 84 (EPSG:4326)"
            ))
        };
        let order = proj_wkt::parse_crs(&system).map_err(|cause| refusal(&cause))?.axis_order();
        let transform =
            best_transform(&system, in_order(order, place)).map_err(|cause| refusal(&cause))?;
        let operation = transform.selected_operation();
        if operation.approximate
            || operation.accuracy.is_some_and(|known| known.meters > WORST_SHIFT)
        {
            return Err(refusal(&format!("no shift of its datum is good to {WORST_SHIFT} m")));
        }
        let conversion = Self { name: name.clone(), transform };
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

    fn apply(&self, position: Position) -> Result<Position> {
        let converted =
            self.transform.convert(in_order(self.transform.source_crs().axis_order(), position));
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

    fn warning(&self) -> Option<Warning> {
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

impl Field {
    fn reproject(&mut self, system: &str) -> Result<()> {
        let Some(&place) = self.positions().next() else { return Ok(()) };
        let conversion = Conversion::new(system, place)?;
        if !(conversion.is_wgs84() && conversion.transform.source_crs().is_geographic()) {
            self.convert(|position| conversion.apply(position))?;
        }
        self.warnings.extend(conversion.warning());
        self.numbers = Numbers::Degrees;
        Ok(())
    }

    /// Converts the positions from the system that their file names. The option stands in for a
    /// name that is not understood.
    pub(crate) fn place_named(&mut self, system: &str, options: ReadOptions) -> Result<()> {
        let place = self.positions().next().copied();
        match place.map(|place| Conversion::new(system, place)) {
            Some(Err(_)) if options.crs.is_some() => self.place_unnamed(options),
            _ => self.reproject(system),
        }
    }

    /// The same for a layer, which should name its system and may have neighbours in another.
    pub(crate) fn place_layer(&mut self, system: Option<&str>, options: ReadOptions) -> Result<()> {
        if let Some(system) = system {
            return self.place_named(system, options);
        }
        self.place_unnamed(options)?;
        if !self.took_crs && self.positions().next().is_some() {
            let message = "the file names no coordinate system, and is taken as degrees of WGS 84; `crs` names another";
            self.warnings.push(Warning::new(WarningKind::Assumed, message).naming("crs"));
        }
        Ok(())
    }

    fn place_unnamed(&mut self, options: ReadOptions) -> Result<()> {
        if let Some(code) = options.crs.filter(|_| self.takes_system(options)) {
            self.took_crs = true;
            return self.reproject(&format!("EPSG:{code}")).map_err(|error| error.about("crs"));
        }
        if let Some(odd) = self.first_beyond_degrees() {
            return Err(Error::bad_input(format!(
                "{:?},{:?} is not a longitude and a latitude, in that order; name the file's coordinate system, such as EPSG:25832",
                odd.0, odd.1
            ))
            .about("crs"));
        }
        self.numbers = Numbers::Degrees;
        Ok(())
    }

    pub(super) fn first_beyond_degrees(&self) -> Option<&Position> {
        self.positions().find(|position| Position::degrees(position.0, position.1).is_err())
    }

    pub(super) fn may_be_degrees(&self) -> bool {
        let mut spans = self.features.iter().filter_map(|feature| feature.bounds());
        let is_small = |width: f64| width.min((360.0 - width).abs()) <= WIDEST_IN_DEGREES;
        self.first_beyond_degrees().is_none()
            && spans.all(|bounds| is_small(bounds.width()) && is_small(bounds.height()))
    }

    /// Whether the option's system is that of these numbers. Degrees are in no projection.
    pub(super) fn takes_system(&self, options: ReadOptions) -> bool {
        let is_projected =
            |code| proj_core::lookup_epsg(code).is_some_and(|crs| crs.is_projected());
        options.crs.is_some_and(|code| !(is_projected(code) && self.may_be_degrees()))
    }

    /// Makes the numbers degrees, unless they are metres. Returns the options that were used.
    pub(super) fn locate(&mut self, options: ReadOptions) -> Result<ReadOptions> {
        if self.numbers == Numbers::Unnamed {
            self.place_unnamed(options)?;
        }
        if self.numbers != Numbers::Metres {
            self.convert(|position| Position::degrees(position.0, position.1))?;
        }
        if options.crs.is_some() && !self.took_crs {
            let message = "the map has its own coordinate system, so `crs` holds only for zones and keep-outs";
            self.warnings.push(Warning::new(WarningKind::Ignored, message).naming("crs"));
        }
        Ok(ReadOptions { crs: options.crs.filter(|_| self.took_crs), ..ReadOptions::new() })
    }
}
