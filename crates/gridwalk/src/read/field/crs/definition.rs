//! A file's coordinate system, restated where the parser would refuse it or take it for another.

use proj_core::{CrsDef, ProjectedCrsDef, ProjectionMethod, datum};

use crate::Position;

const WEB_MERCATOR: &str = "EPSG:3857";
/// Its codes from before the registry had one, Esri's among them.
const WEB_MERCATOR_CODES: [u32; 4] = [3785, 102_100, 102_113, 900_913];
/// Old writers gave it the definition of the true Mercator, which is up to 21 km from it, so only
/// the whole name tells the two apart. These are in lower case, without punctuation.
const WEB_MERCATOR_NAMES: [&str; 7] = [
    "wgs84pseudomercator",
    "wgs1984pseudomercator",
    "wgs1984webmercator",
    "wgs1984webmercatorauxiliarysphere",
    "popularvisualisationcrsmercator",
    "googlemapsglobalmercator",
    "googlemercator",
];
/// Names of methods and parameters that the parser knows by another. It would take a parameter that
/// it does not know as 0.
const SYNONYMS: [(&str, &str, &str); 6] = [
    ("PROJECTION", "Gauss_Kruger", "Transverse_Mercator"),
    ("PROJECTION", "Hotine_Oblique_Mercator_Azimuth_Center", "Hotine_Oblique_Mercator_Variant_B"),
    ("PROJECTION", "Albers", "Albers_Equal_Area"),
    ("PROJECTION", "Albers_Conic_Equal_Area", "Albers_Equal_Area"),
    ("PARAMETER", "Easting at false origin", "False easting"),
    ("PARAMETER", "Northing at false origin", "False northing"),
];
/// China's CGCS2000 is within about a metre of WGS 84, but the registry has no operation for that.
const CGCS2000: u32 = 1043;

pub(super) struct Definition {
    /// What the parser is given.
    pub text: String,
    /// Its axes run west and south, as in South Africa's Lo systems.
    is_south_oriented: bool,
    /// The file's own definition is passed over, on account of its name.
    pub is_known_by_name: bool,
}

impl Definition {
    /// `system` is a code in any notation, well-known text or a PROJ string.
    pub fn of(system: &str) -> Result<Self, String> {
        let system = system.trim();
        let definition = match code_of(system) {
            Some(code) => Self::of_code(code)?,
            None => Self::of_text(system)?,
        };
        let crs = proj_wkt::parse_crs(&definition.text).map_err(|cause| cause.to_string())?;
        let method = crs.as_projected().map(ProjectedCrsDef::method);
        if matches!(method, Some(ProjectionMethod::EquidistantCylindrical { .. })) {
            return Err("programs differ by kilometres on what its projection means".into());
        } else if crs.datum().epsg() != CGCS2000 {
            return Ok(definition);
        }
        Ok(Self { text: on_wgs84(&crs)?, ..definition })
    }

    /// The position on axes that run east and north.
    pub fn turned(&self, Position(x, y): Position) -> Position {
        if self.is_south_oriented { Position(-x, -y) } else { Position(x, y) }
    }

    fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_south_oriented: false, is_known_by_name: false }
    }

    fn of_code(code: u32) -> Result<Self, String> {
        let (geographic, meridian) = match code {
            _ if WEB_MERCATOR_CODES.contains(&code) => return Ok(Self::plain(WEB_MERCATOR)),
            // Lo15 to Lo33, on the datums Hartebeesthoek94 and Cape.
            2046..=2055 => (4148, 15 + 2 * (code - 2046)),
            22_275..=22_293 if code % 2 == 1 => (4222, code - 22_260),
            // `EPSG:n`, unlike a URN, has the easting first as files do.
            _ => return Ok(Self::plain(format!("EPSG:{code}"))),
        };
        let base = proj_core::lookup_epsg(geographic).ok_or("its datum is unknown")?;
        Ok(Self::lo(&proj_wkt::to_wkt(&base).map_err(|cause| cause.to_string())?, meridian.into()))
    }

    /// `base` is the well-known text of its degrees.
    fn lo(base: &str, meridian: f64) -> Self {
        let text = format!(
            r#"PROJCS["Lo",{base},PROJECTION["Transverse_Mercator"],PARAMETER["central_meridian",{meridian}],UNIT["metre",1]]"#
        );
        Self { is_south_oriented: true, ..Self::plain(text) }
    }

    fn of_text(system: &str) -> Result<Self, String> {
        let method = first_name(system, "PROJECTION[").or(first_name(system, "METHOD[")).map(key);
        let method = method.unwrap_or_default();
        let scale = parameter(system, "scalefactor");
        if method == "transversemercatorsouthorientated"
            || (method == "transversemercator" && scale == Some(-1.0))
        {
            return Self::of_lo_text(system);
        } else if method.starts_with("mercator") || method.ends_with("pseudomercator") {
            return Self::of_mercator(system, &method);
        }
        Ok(Self::plain(SYNONYMS.iter().fold(system.to_owned(), |text, (tag, theirs, known)| {
            text.replace(&format!("{tag}[\"{theirs}\""), &format!("{tag}[\"{known}\""))
        })))
    }

    /// GDAL gives a Lo system a method of its own, and Esri a scale of -1.
    fn of_lo_text(system: &str) -> Result<Self, String> {
        let unlike = || "its axes run west and south, but it is no Lo system".to_owned();
        let is_plain = |(name, value): (String, f64)| match name.as_str() {
            "centralmeridian" => true,
            "scalefactor" => value.abs() == 1.0,
            _ => value == 0.0,
        };
        let unit = system.rsplit_once("UNIT[").and_then(|(_, rest)| number_after_name(rest));
        let meridian = parameter(system, "centralmeridian");
        let meridian = meridian.filter(|_| parameters(system).all(is_plain) && unit == Some(1.0));
        let base = element(system, "GEOGCS[").ok_or_else(unlike)?;
        Ok(Self::lo(base, meridian.ok_or_else(unlike)?))
    }

    /// Web Mercator puts WGS 84's degrees on a sphere, which well-known text could not say at first.
    fn of_mercator(system: &str, method: &str) -> Result<Self, String> {
        let name = key(system.split('"').nth(1).unwrap_or_default());
        let code = system.rsplit_once("AUTHORITY[").and_then(|(_, rest)| number_after_name(rest));
        let is_stated = method.ends_with("auxiliarysphere")
            || method.ends_with("pseudomercator")
            || system.contains("+nadgrids=@null")
            || code
                .is_some_and(|code| code == 3857.0 || WEB_MERCATOR_CODES.contains(&(code as u32)));
        let is_known_by_name = !is_stated && WEB_MERCATOR_NAMES.contains(&name.as_str());
        let is_unchanged = parameters(system)
            .all(|(name, value)| value == if name.starts_with("scalefactor") { 1.0 } else { 0.0 });
        let unit = system.rsplit_once("UNIT[").and_then(|(_, rest)| number_after_name(rest));
        let is_suspect = ["pseudo", "web", "google", "spher", "popular", "3857"]
            .iter()
            .any(|word| name.contains(word));
        match is_stated || is_known_by_name {
            true if is_unchanged && unit == Some(1.0) => {
                Ok(Self { is_known_by_name, ..Self::plain(WEB_MERCATOR) })
            }
            true => Err("it is Web Mercator with parameters of its own".into()),
            false if is_suspect => {
                Err("its name says Web Mercator, and its definition does not".into())
            }
            false => Ok(Self::plain(system)),
        }
    }
}

/// The number in `EPSG:n`, or in a URN or a URL of that registry or of Esri's.
pub(super) fn code_of(system: &str) -> Option<u32> {
    let code = system.trim().rsplit([':', '/', '#']).next()?.parse().ok()?;
    let system = system.to_ascii_uppercase();
    let is_listed = system.contains("EPSG") || WEB_MERCATOR_CODES.contains(&code);
    (is_listed && !system.contains(['[', '+'])).then_some(code)
}

/// The same system, with its datum taken as WGS 84.
fn on_wgs84(crs: &CrsDef) -> Result<String, String> {
    let Some(crs) = crs.as_projected() else { return Ok("EPSG:4326".into()) };
    let crs = ProjectedCrsDef::new(0, datum::WGS84, crs.method(), crs.linear_unit(), "");
    proj_wkt::to_wkt(&CrsDef::Projected(crs)).map_err(|cause| cause.to_string())
}

/// In lower case, without punctuation.
fn key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

/// The first element of well-known text that has this opening, up to its closing bracket.
fn element<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    let (text, mut depth) = (&text[text.find(opening)?..], 0);
    let (end, _) = text.match_indices(['[', ']']).find(|&(_, bracket)| {
        depth += if bracket == "[" { 1 } else { -1 };
        depth == 0
    })?;
    Some(&text[..=end])
}

fn first_name<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    element(text, opening)?.split('"').nth(1)
}

/// The number in `"name", number]`, with or without quotes.
fn number_after_name(fields: &str) -> Option<f64> {
    let rest = fields.splitn(3, '"').nth(2)?;
    rest.split([',', ']']).nth(1)?.trim().trim_matches('"').parse().ok()
}

/// Each by its [`key`].
fn parameters(text: &str) -> impl Iterator<Item = (String, f64)> {
    let parameter =
        |fields: &str| Some((key(fields.split('"').nth(1)?), number_after_name(fields)?));
    text.split("PARAMETER[").skip(1).filter_map(parameter)
}

fn parameter(text: &str, name: &str) -> Option<f64> {
    parameters(text).find(|(own, _)| own == name).map(|(_, value)| value)
}
