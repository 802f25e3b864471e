//! The formats that maps come in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub(crate) enum MapFormat {
    Image,
    Shapefile,
    GeoPackage,
    Valetudo,
    Ros,
    OpenMower,
    QgcPlan,
    GeoJson,
    IsoXml,
    Gpx,
    Kml,
    Wkt,
    AgOpenGps,
    Fence,
    Polygon,
    TextGrid,
}

impl MapFormat {
    pub fn name(self) -> &'static str {
        match self {
            Self::Image => "image",
            Self::Shapefile => "Shapefile",
            Self::GeoPackage => "GeoPackage",
            Self::Valetudo => "Valetudo map",
            Self::Ros => "ROS map",
            Self::OpenMower => "OpenMower map",
            Self::QgcPlan => "QGroundControl plan",
            Self::GeoJson => "GeoJSON",
            Self::IsoXml => "ISOXML",
            Self::Gpx => "GPX",
            Self::Kml => "KML",
            Self::Wkt => "WKT",
            Self::AgOpenGps => "AgOpenGPS field",
            Self::Fence => "fence",
            Self::Polygon => "Mission Planner polygon",
            Self::TextGrid => "text grid",
        }
    }
}
