//! Maps that say where the machine's centre may be: channels, and OpenMower's outlines.

use geo::{Area as _, BooleanOps, Contains, Point};
use serde_json::{Value, json};

use super::drawn::ring_at;
use super::samples::*;
use super::*;
use crate::geometry::offset;
use crate::{Search, SiteCover};

fn corners(left: f64, bottom: f64, right: f64, top: f64) -> [(f64, f64); 4] {
    [(left, bottom), (right, bottom), (right, top), (left, top)]
}

fn drawn(properties: Value, kind: &str, corners: &[(f64, f64)]) -> Value {
    let mut ring = ring_at(9.0, corners);
    let coordinates = match kind {
        "Polygon" => json!([ring]),
        "Point" => json!(ring[0]),
        _ => {
            ring.truncate(corners.len());
            json!(ring)
        }
    };
    json!({"properties": properties, "geometry": {"type": kind, "coordinates": coordinates}})
}

/// Two lawns of 9 m², a line between them with these properties, and other features.
fn two_lawns_text(line: Value, others: &[Value]) -> String {
    let lawn = |left| drawn(json!({}), "Polygon", &corners(left, 0.0, left + 3.0, 3.0));
    let way = drawn(line, "LineString", &[(3.0, 1.0), (4.0, 2.0), (6.0, 2.0)]);
    let features = [&[lawn(0.0), lawn(6.0), way], others].concat();
    json!({"features": features}).to_string()
}

fn two_lawns(line: Value, others: &[Value]) -> Site {
    site(opened(two_lawns_text(line, others)))
}

fn swept(site: &Site) -> f64 {
    let plan = SiteCover::exact(0.4).clearance(0.02).run(site, &Search::new()).unwrap();
    serde_json::from_str::<Value>(&plan.to_json()).unwrap()["summary"]["swept_m2"].as_f64().unwrap()
}

#[test]
fn a_channel_joins_its_lawns_unless_an_obstacle_is_in_the_way() {
    for marks in
        [json!({"type": "navigation"}), json!({"type_name": "path", "Name": "To the back"})]
    {
        let garden = two_lawns(marks, &[]);
        assert!(swept(&garden) > 16.0 && garden.warnings.is_empty(), "{:?}", garden.warnings);
        assert_eq!(Site::from_snapshot(&garden.to_snapshot()).unwrap().driven.channels.0.len(), 1);
    }
    assert_warns(&two_lawns(json!({"name": "Channel 1"}), &[]).warnings, "may be driven along");
    assert_eq!(two_lawns(json!({"name": "Hose"}), &[]).free.0.len(), 2);
    let post = drawn(json!({"type": "obstacle"}), "Point", &[(5.0, 2.05)]);
    assert!(swept(&two_lawns(json!({"type": "channel"}), &[post])) < 9.0);
}

#[test]
#[cfg(feature = "settings")]
fn a_channel_stays_one_in_the_features_that_the_page_edits() {
    let file = source(&[("a", two_lawns_text(json!({"type": "channel"}), &[]))]);
    let features = file.features(ReadOptions::new(), &[]).unwrap().unwrap();
    assert!(swept(&site(opened(format!(r#"{{"features": {features}}}"#)))) > 16.0);
}

#[test]
fn mammotion_has_its_roles_in_the_type_s_name() {
    let of = |kind, name| json!({"type_name": kind, "Name": name});
    let others = [
        drawn(of("station", "RTK Base"), "Point", &[(20.0, 20.0)]),
        drawn(of("station", "Garage"), "Point", &[(1.0, 1.0)]),
        drawn(of("obstacle", "Pond"), "Polygon", &corners(7.0, 0.0, 8.0, 1.0)),
        drawn(of("virtual_wall", "Swing"), "LineString", &[(0.5, -1.0), (0.5, 4.0)]),
    ];
    let garden = two_lawns(of("path", ""), &others);
    assert!((garden.work.unsigned_area() - 16.97).abs() < 0.01 && garden.free.0.len() == 2);
    assert!(garden.work.contains(&garden.frame.to_metres(garden.dock.unwrap())));
}

#[test]
fn the_outlines_of_openmower_bound_the_centre_and_its_obstacles_the_body() {
    let area = |kind, corners: [(f64, f64); 4]| json!({"properties": {"type": kind}, "outline": corners.map(|(x, y)| json!({"x": x, "y": y}))});
    // A path narrower than the mower, and a bed between two lawns that is narrower too.
    let areas = [
        area("mow", corners(0.0, 0.0, 3.0, 3.0)),
        area("nav", corners(2.5, 1.3, 6.5, 1.7)),
        area("mow", corners(6.0, 0.0, 9.0, 3.0)),
        area("mow", corners(0.0, 3.2, 3.0, 5.0)),
        area("obstacle", corners(7.0, 1.0, 8.0, 2.0)),
    ];
    let garden = site(opened(json!({"areas": areas, "docking_stations": []}).to_string()));
    let places = offset(&garden.free_for_body(0.25, 0.0, 0.25), -0.25, 1e-4);
    assert!(places.difference(&offset(&garden.free, 0.003, 1e-4)).0.is_empty());
    let holds = |x, y| places.iter().position(|part| part.contains(&Point::new(x, y)));
    assert!(holds(0.01, 0.01).is_some() && holds(0.01, 0.01) == holds(8.99, 2.99));
    assert!(holds(1.0, 4.0).is_some() && holds(6.8, 1.5).is_none());
}

#[test]
fn cassandra_with_no_reference_point_is_read_in_metres() {
    let ring = [(0.0, 0.0), (20.0, 0.0), (0.0, 10.0), (0.0, 0.0)]
        .map(|(x, y)| [x / 111_111.0, y / 111_111.0]);
    let perimeter = json!({"properties": {"name": "perimeter"}, "geometry": {"type": "Polygon", "coordinates": [ring]}});
    let garden = site(opened(perimeter.to_string()));
    assert_eq!(garden.frame, Frame::Metres);
    assert_covers(&garden.work, 100.0);
    assert_warns(&garden.warnings, "no reference point");
}
