//! The output formats, their names, and what each can hold.

use std::fmt;

use crate::error::{Error, Result};
use crate::plan::Body;
use crate::units::Units;
use crate::{Map, Plan};

/// What is to be written, as far as it is known before planning.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Subject {
    /// A map with no plan.
    Map,
    /// The routes of a cover or a visit.
    Routes,
    /// A barrier.
    Barrier,
    /// The report on a drive.
    Drive,
}

impl Subject {
    /// The subject of a plan.
    pub fn of(plan: &Plan) -> Self {
        if matches!(plan.body, Body::Barrier(_)) { Self::Barrier } else { Self::Routes }
    }
}

/// A file format that gridwalk writes. It displays as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Format {
    /// The stored plan.
    Json,
    /// A cell route as its letters `N`, `E`, `S` and `W`.
    Moves,
    /// A table of cells or corners.
    Csv,
    /// A vector picture.
    Svg,
    /// A picture in pixels.
    Png,
    /// An interactive page that needs no network.
    Html,
    /// A `nav_msgs/Path` as YAML.
    Path,
    /// A `nav_msgs/Path` in pieces that do not cross themselves.
    Pieces,
    /// Waypoints for the Nav2 panel of RViz.
    Rviz,
    /// A `QGC WPL 110` mission.
    Waypoints,
    /// A QGroundControl `.plan` mission.
    QgcPlan,
    /// GeoJSON: the lines of a route, the areas of a site, or the ground that a drive has missed.
    GeoJson,
    /// KML lines.
    Kml,
    /// GPX tracks.
    Gpx,
    /// The map as a text grid, with a barrier's blocks in it.
    Grid,
    /// The map in the Moving AI format, with a barrier's blocks in it.
    MovingAi,
    /// Boundary, headland and AB lines as ISO 11783-10 task data.
    IsoXml,
    /// The same and the whole route, as the folder of an AgOpenGPS field.
    AgOpenGps,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Json,
        Self::Moves,
        Self::Csv,
        Self::Svg,
        Self::Png,
        Self::Html,
        Self::Path,
        Self::Pieces,
        Self::Rviz,
        Self::Waypoints,
        Self::QgcPlan,
        Self::GeoJson,
        Self::Kml,
        Self::Gpx,
        Self::Grid,
        Self::MovingAi,
        Self::IsoXml,
        Self::AgOpenGps,
    ];

    /// The format of this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// The format that a file's extension (without its dot) stands for, in any letter case.
    /// `txt` holds the moves of routes, and otherwise the map.
    pub fn from_extension(extension: &str, subject: Subject) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "txt" if subject != Subject::Routes => Some(Self::Grid),
            "" => None,
            "yml" => Some(Self::Path),
            "htm" => Some(Self::Html),
            other => Self::ALL.iter().copied().find(|format| format.extension() == other),
        }
    }

    /// Its name on the command line, such as `pieces`.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// The usual extension of its files, without the dot. A folder has none.
    pub fn extension(self) -> &'static str {
        self.words()[1]
    }

    /// What it holds, in a few words.
    pub fn description(self) -> &'static str {
        self.words()[2]
    }

    /// Whether it is a mission for an autopilot, which can switch the tool.
    pub fn is_mission(self) -> bool {
        matches!(self, Self::Waypoints | Self::QgcPlan)
    }

    /// What follows the name's stem in the file of its [parameters](super::Output::parameters).
    pub fn parameters_ending(self) -> Option<&'static str> {
        match self {
            Self::Waypoints | Self::QgcPlan => Some(".param"),
            Self::Pieces => Some("-nav2.yaml"),
            _ => None,
        }
    }

    /// Whether it is a folder, whose files have [names of their own](super::File::name_in_folder).
    pub fn is_folder(self) -> bool {
        self == Self::AgOpenGps
    }

    /// Whether a file holds one route or less, so that a plan may give several.
    pub fn is_split(self) -> bool {
        self.is_mission() || matches!(self, Self::Moves | Self::Path | Self::Pieces | Self::Rviz)
    }

    /// Refuses this format if it cannot hold `subject` on `map`. With a datum, a site has both
    /// metres and degrees.
    pub(super) fn admit(self, map: &Map, subject: Subject, has_datum: bool) -> Result<()> {
        let units = match map {
            Map::Cells(_) => Units::Cells,
            Map::Site(site) => site.frame.units(),
        };
        let unmet = |format: Self| format.unmet_need(units, subject, has_datum);
        let Some(need) = unmet(self) else { return Ok(()) };
        let fitting = Self::ALL.iter().filter(|&&other| unmet(other).is_none());
        let names = fitting.map(|other| other.name()).collect::<Vec<_>>().join(", ");
        let or_datum = match self.unmet_need(units, subject, true) {
            None => ", or a `datum` that ties metres to degrees",
            Some(_) => "",
        };
        let message =
            format!("the format `{self}` needs {need}{or_datum}; here you can write {names}");
        Err(Error::bad_input(message).naming("datum"))
    }

    fn unmet_need(self, units: Units, subject: Subject, has_datum: bool) -> Option<&'static str> {
        let converts = |wanted| has_datum && units != Units::Cells && wanted != Units::Cells;
        let routes_in =
            |wanted| subject == Subject::Routes && (units == wanted || converts(wanted));
        let (met, need) = match self {
            Self::Svg | Self::Png | Self::Html => return None,
            Self::Json => (subject != Subject::Map, "a plan"),
            Self::Csv => (!matches!(subject, Subject::Map | Subject::Drive), "a plan"),
            Self::GeoJson if matches!(subject, Subject::Map | Subject::Drive) => {
                (units != Units::Cells, "a site")
            }
            Self::Moves => (routes_in(Units::Cells), "a route on a map of cells"),
            Self::Path | Self::Pieces | Self::Rviz => {
                (routes_in(Units::Metres), "a route on a map in metres, such as a ROS map")
            }
            Self::Waypoints
            | Self::QgcPlan
            | Self::GeoJson
            | Self::Kml
            | Self::Gpx
            | Self::IsoXml
            | Self::AgOpenGps => (
                routes_in(Units::Degrees),
                "a route in longitude and latitude, on a GeoJSON or KML map",
            ),
            Self::Grid | Self::MovingAi => (units == Units::Cells, "a map of cells"),
        };
        (!met).then_some(need)
    }

    /// Name, extension and description.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Json => ["json", "json", "the stored plan"],
            Self::Moves => ["txt", "txt", "the moves of a cell route"],
            Self::Csv => ["csv", "csv", "a table of cells or corners"],
            Self::Svg => ["svg", "svg", "a vector picture"],
            Self::Png => ["png", "png", "a picture"],
            Self::Html => ["html", "html", "a page that plays the route"],
            Self::Path => ["path", "yaml", "a nav_msgs/Path"],
            Self::Pieces => ["pieces", "yaml", "a nav_msgs/Path in pieces that do not cross"],
            Self::Rviz => ["rviz", "yaml", "waypoints for the Nav2 panel of RViz"],
            Self::Waypoints => ["waypoints", "waypoints", "a QGC WPL 110 mission"],
            Self::QgcPlan => ["plan", "plan", "a QGroundControl mission"],
            Self::GeoJson => {
                ["geojson", "geojson", "the route, the areas or the missed ground as GeoJSON"]
            }
            Self::Kml => ["kml", "kml", "the route as KML"],
            Self::Gpx => ["gpx", "gpx", "the route as GPX tracks"],
            Self::Grid => ["grid", "txt", "the map as a text grid, with any blocks"],
            Self::MovingAi => ["movingai", "map", "the map as a Moving AI map, with any blocks"],
            Self::IsoXml => ["isoxml", "xml", "boundary, headland and AB lines, as TASKDATA.XML"],
            Self::AgOpenGps => ["agopengps", "", "the same and the route, as a field's folder"],
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
