//! Fields for the tests to read.

use std::io::{Cursor, Write};

use geo::Area as _;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

pub type Ring = Vec<[f64; 2]>;

/// A closed ring in degrees, from metres east and north of a place.
pub fn ring_at(lon: f64, corners: &[(f64, f64)]) -> Ring {
    let place = |&corner: &(f64, f64)| Frame::Around { lon, lat: 52.0 }.to_position(corner.into());
    corners.iter().chain(&corners[..1]).map(place).map(|p| [p.x(), p.y()]).collect()
}

pub fn square(x: f64, y: f64, side: f64) -> Ring {
    ring_at(5.0, &[(x, y), (x + side, y), (x + side, y + side), (x, y + side)])
}

pub fn feature(kind: &str, rings: &[Ring]) -> Value {
    let geometry = json!({"type": "Polygon", "coordinates": rings});
    json!({"type": "Feature", "properties": {"type": kind}, "geometry": geometry})
}

pub fn geojson(features: &[Value]) -> Result<Map> {
    let collection = json!({"type": "FeatureCollection", "features": features});
    Folder::new().map("lawn.geojson", collection.to_string())
}

pub fn polygon(rings: &[Ring]) -> String {
    let boundary = |(index, ring): (usize, &Ring)| {
        let side = if index == 0 { "outerBoundaryIs" } else { "innerBoundaryIs" };
        let tuples: String = ring.iter().map(|[lon, lat]| format!("{lon},{lat},0\n")).collect();
        format!("<{side}><LinearRing><coordinates>{tuples}</coordinates></LinearRing></{side}>")
    };
    format!("<Polygon>{}</Polygon>", rings.iter().enumerate().map(boundary).collect::<String>())
}

pub fn link(href: &str) -> String {
    format!("<kml><NetworkLink><Link><href>{href}</href></Link></NetworkLink></kml>")
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The free ground and the work ground, in whole square metres.
pub fn areas(site: &Site) -> [f64; 2] {
    [&site.free, &site.work].map(|ground| ground.unsigned_area().round())
}

/// A lawn with a pond, a bed across its edge, and a drive that overlaps it.
pub fn garden() -> [(&'static str, Vec<Ring>); 3] {
    [
        ("operation", vec![square(0.0, 0.0, 10.0), square(1.0, 1.0, 1.0)]),
        ("exclusion", vec![square(4.0, 8.0, 3.0)]),
        ("navigation", vec![square(9.0, 0.0, 4.0)]),
    ]
}

pub fn garden_features() -> Vec<Value> {
    garden().iter().map(|(kind, rings)| feature(kind, rings)).collect()
}

pub fn named(properties: Value, ring: Ring) -> Value {
    json!({"properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
}
