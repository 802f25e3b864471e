//! A small file of each format of farms, vehicles and homes.

use std::io::Read;

use geo::{Area, MultiPolygon};

use crate::error::Result;
use crate::geometry::{Vector, edges};
use crate::read::{Contents, Parcels, Source};
use crate::{Map, Position, ReadOptions, Site};

pub const SHAPEFILE: &[u8] = include_bytes!("files/parcels.zip");
pub const GEOPACKAGE: &[u8] = include_bytes!("files/parcels.gpkg");

/// A thousandth of a degree each way, at 52° north, in square metres.
pub const SQUARE: f64 = 68.677 * 111.267;

pub const WKT: &str = "SRID=28992;MULTIPOLYGON Z (((155000 463000 1, 155100 463000 1,\n155100 463100 1, 155000 463000 1)))\n";

pub const TASK_DATA: &str = r#"<ISO11783_TaskData VersionMajor="4">
<PFD A="PFD1" C="North &amp; pond" D="0">
<GGP A="GGP1"><GPN A="GPN1" B="Lanes" C="1"><LSG A="5"><PNT A="6" C="52" D="9"/><PNT A="7" C="52.001" D="9"/></LSG>
<PLN A="1"><LSG A="1"><PNT C="51" D="8"/><PNT C="51" D="8.1"/><PNT C="51.1" D="8"/></LSG></PLN></GPN>
<GPN A="GPN2" C="2" G="90"><LSG A="5"><PNT A="6" C="52" D="9"/></LSG></GPN></GGP>
<PLN A="1"><LSG A="2"><PNT C="52.0001" D="9.0001"/><PNT C="52.0001" D="9.0003"/><PNT C="52.0002" D="9.0001"/></LSG>
<LSG A="1"><PNT C="52" D="9"/><PNT C="52" D="9.001"/><PNT C="52.001" D="9.001"/><PNT C="52.001" D="9"/></LSG></PLN>
<PLN A="3"><LSG A="1"><PNT C="52.0005" D="9.0005"/><PNT C="52.0005" D="9.0007"/><PNT C="52.0007" D="9.0005"/></LSG></PLN>
<LSG A="9" C="2000"><PNT C="52.0009" D="8.9999"/><PNT C="52.0009" D="9.0011"/></LSG>
</PFD>
<XFR A="PFD00001" B="1"/><XFR A="TSK00001" B="1"/>
</ISO11783_TaskData>"#;

pub const EXTERNAL: &str = r#"<XFC><PFD A="PFD2" C="South"><PLN A="9"><LSG A="1">
<PNT C="52" D="10"/><PNT C="52" D="10.001"/><PNT C="52.001" D="10"/></LSG></PLN>
<LSG A="5" B="Old"><PNT C="52" D="10"/><PNT C="52" D="10.001"/></LSG></PFD></XFC>"#;

pub const FIELD: &str =
    "1 May\n$FieldDir\nHome\n$Offsets\n0,0\nConvergence\n0\nStartFix\n52.0,-9.5\n";
pub const BOUNDARY: &str = "$Boundary\nFalse\n4\n0.0,0.0,0.0\n100.0,0.0,0.0\n100.0,50.0,0.0\n0.0,50.0,0.0\n\
    False\nFalse\n3\n10.0,10.0,0.0\n20.0,10.0,0.0\n10.0,20.0,0.0\nTrue\n3\n50.0,10.0,0.0\n70.0,10.0,0.0\n50.0,30.0,0.0\n";
pub const TRACK_LINES: &str = "$TrackLines\nBend\n0.0\n0.0,0.0\n1.0,9.0\n0\n4\nTrue\n3\n\
    0.0,0.0,0.0\n0.0,5.0,0.0\n1.0,9.0,0.2\n\
    East\n1.5707963\n0.0,0.0\n100.0,0.0\n0\n2\nTrue\n0\n";

pub const OPENMOWER: &str = r#"{"areas": [
{"id": "a", "properties": {"type": "obstacle"}, "outline": [{"x": 9, "y": 1}, {"x": 11, "y": 1}, {"x": 11, "y": 3}, {"x": 9, "y": 3}]},
{"id": "b", "properties": {"type": "mow", "name": "Front", "angle": -1.5707963268, "outline_count": 3},
 "outline": [{"x": 0, "y": 0}, {"x": 10, "y": 0}, {"x": 10, "y": 8}, {"x": 0, "y": 8}]},
{"id": "c", "properties": {"type": "nav"}, "outline": [{"x": 0, "y": 0}, {"x": 0, "y": 2}, {"x": -3, "y": 0}]},
{"id": "d", "outline": [{"x": 0, "y": 8}, {"x": 5, "y": 8}, {"x": 0, "y": 12}]}],
"docking_stations": [{"id": "e", "properties": {"active": false}, "position": {"x": 5, "y": 5}, "heading": 0},
{"id": "f", "position": {"x": 1, "y": 2}, "heading": 0}]}"#;

pub const POLY: &str = "#saved by Mission Planner\n52 9\n52 9.001\n52.001 9.001\n52.001 9\n52 9\n";

pub const FENCE: &str = "QGC WPL 110\n0\t0\t0\t5000\t0\t0\t0\t0\t53\t9\t0\t1\n\
    1\t0\t0\t5001\t4\t0\t0\t0\t52\t9\t0\t1\n2\t0\t0\t5001\t4\t0\t0\t0\t52\t9.001\t0\t1\n\
    3\t0\t0\t5001\t4\t0\t0\t0\t52.001\t9.001\t0\t1\n4\t0\t0\t5001\t4\t0\t0\t0\t52.001\t9\t0\t1\n\
    5\t0\t0\t5004\t10\t0\t0\t0\t52.0005\t9.0005\t0\t1\n";

pub const SURVEY: &str = r#"{"fileType": "Plan", "geoFence": {"circles": [], "polygons": [
{"inclusion": true, "polygon": [[52, 9], [52, 9.001], [52.001, 9.001], [52.001, 9]]}]},
"mission": {"plannedHomePosition": [52, 9, null], "items": [{"command": 22, "params": [null]},
{"complexItemType": "survey", "angle": 60, "polygon": [[52, 9.0005], [52, 9.002], [52.001, 9.002], [52.001, 9.0005]]}]}}"#;

pub const WALK: &str = r#"<gpx><wpt lat="52.0005" lon="9.0005"><name>Obstacle</name></wpt><trk><name>Lawn</name>
<trkseg><trkpt lat="52" lon="9"/><trkpt lat="52" lon="9.001"/><trkpt lat="0" lon="0"/></trkseg>
<trkseg><trkpt lat="52.001" lon="9.001"/><trkpt lat="52.001" lon="9"/><trkpt lat="52.000001" lon="9"/>
<trkpt lat="52" lon="9.0004"/></trkseg></trk></gpx>"#;

pub const VALETUDO: &str = r#"{"__class": "ValetudoMap", "pixelSize": 50, "layers": [
{"type": "segment", "metaData": {"segmentId": 1, "name": "Hall"}, "compressedPixels": [10, 20, 4, 10, 21, 4]},
{"type": "segment", "metaData": {"segmentId": "2"}, "compressedPixels": [10, 22, 6]},
{"type": "floor", "pixels": [14, 20]}, {"type": "wall", "pixels": [9, 20, 15, 22]}], "entities": [
{"type": "charger_location", "points": [497, 1025]}, {"type": "carpet", "points": [1]},
{"type": "no_go_area", "points": [650, 1000, 700, 1000, 700, 1050, 650, 1050]}]}"#;

/// Each sample as its files, the one to open first.
pub fn all() -> Vec<Vec<(&'static str, &'static [u8])>> {
    let alone =
        [WKT, OPENMOWER, POLY, FENCE, SURVEY, WALK, VALETUDO].map(|text| vec![("map", text)]);
    let texts = alone.into_iter().chain([
        vec![("TASKDATA.XML", TASK_DATA), ("pfd00001.xml", EXTERNAL)],
        vec![("Boundary.txt", BOUNDARY), ("Field.txt", FIELD), ("TrackLines.txt", TRACK_LINES)],
    ]);
    let files =
        texts.map(|files| files.into_iter().map(|(name, text)| (name, text.as_bytes())).collect());
    files.chain([vec![("map", SHAPEFILE)], vec![("map", GEOPACKAGE)]]).collect()
}

pub fn source(files: &[(&str, impl AsRef<[u8]>)]) -> Source {
    let add = |source: Source, (name, bytes): &(&str, _)| {
        source.with_file(name, AsRef::<[u8]>::as_ref(bytes))
    };
    files.iter().fold(Source::path(files[0].0), add)
}

/// The site of these files, with one parcel chosen.
pub fn chosen(files: &[(&str, impl AsRef<[u8]>)], area: &str) -> Result<Map> {
    source(files).map(ReadOptions::new(), &[area.into()])
}

pub fn opened(bytes: impl AsRef<[u8]>) -> Result<Map> {
    source(&[("map", bytes)]).map(ReadOptions::new(), &[])
}

/// The files in an archive.
pub fn unzipped(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(archive)).unwrap();
    let names: Vec<String> = archive.file_names().map(|name| name.unwrap().into()).collect();
    let unpack = |name: String| {
        let mut bytes = Vec::new();
        archive.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(unpack).collect()
}

#[track_caller]
pub fn assert_covers(ground: &MultiPolygon, m2: f64) {
    assert!(
        (ground.unsigned_area() / m2 - 1.0).abs() < 5e-4,
        "{} m², not {m2}",
        ground.unsigned_area()
    );
}

pub fn listed(source: &Source) -> Parcels {
    match source.contents(ReadOptions::new(), &[]).unwrap() {
        Contents::Parcels(parcels) => parcels,
        Contents::Map(_) => panic!("read as one map"),
    }
}

#[track_caller]
pub fn assert_has_corner(site: &Site, lon: f64, lat: f64, metres: f64) {
    let place = site.frame.to_metres(Position(lon, lat));
    let nearest =
        edges(&site.free).map(|edge| (edge.start - place).norm()).fold(f64::MAX, f64::min);
    assert!(nearest < metres, "no corner within {nearest} m of {lon},{lat}");
}
