//! Each way in which other tools mark ground, against a clean twin.

use geo::Area as _;
use serde_json::{Value, json};

use super::drawn::*;
use super::*;
use crate::Position;

fn lawn() -> Ring {
    square(0.0, 0.0, 10.0)
}

fn bed() -> Ring {
    square(2.0, 2.0, 3.0)
}

fn twin() -> Site {
    site(geojson(&[feature("", &[lawn()]), feature("exclusion", &[bed()])]))
}

fn shape(properties: Value, kind: &str, coordinates: Value) -> Value {
    json!({"properties": properties, "geometry": {"type": kind, "coordinates": coordinates}})
}

fn placemark(name: &str, geometry: &str) -> String {
    format!("<Placemark><name>{name}</name>{geometry}</Placemark>")
}

fn path(kind: &str, ring: &Ring) -> String {
    let tuples: String = ring.iter().map(|[lon, lat]| format!("{lon},{lat} ")).collect();
    format!("<{kind}><coordinates>{tuples}</coordinates></{kind}>")
}

fn folder(name: &str, content: &str) -> String {
    format!("<Folder><name>{name}</name>{content}</Folder>")
}

#[test]
fn every_word_for_an_exclusion_forbids() {
    for (properties, warnings) in [
        (json!({"type": "obstacle", "name": "Pond"}), 0),
        (json!({"name": "exclusion"}), 0),
        (json!({"Name": "a", "NAME": "b", "type": "grass", "TYPE": "No-go zones"}), 0),
        (json!({"role": "keep_out"}), 0),
        (json!({"name": "Obstacle 12", "type": "mow"}), 0),
        (json!({"obstacle": true}), 0),
        (json!({"name": "Pond (no-go zone)"}), 1),
        (json!({"name": "Exclusion: roses"}), 1),
    ] {
        let site = site(geojson(&[
            named(json!({"type": "mow"}), lawn()),
            named(properties.clone(), bed()),
        ]));
        assert_eq!((site.hash(), site.warnings.len()), (twin().hash(), warnings), "{properties}");
    }
    for name in ["Lawn with obstacles", "Lawn, no obstacles"] {
        assert_warns(&site(geojson(&[named(json!({"name": name}), lawn())])).warnings, "is work");
    }
    let drive = feature("nav", &[square(10.0, 0.0, 2.0)]);
    assert_eq!(areas(&site(geojson(&[feature("", &[lawn()]), drive]))), [104.0, 100.0]);
}

#[test]
fn valid_oddities_of_geojson_give_the_clean_site() {
    let [grass, roses] = [named(Value::Null, lawn()), feature("exclusion", &[bed()])];
    let turned = |ring: Ring| ring.iter().map(|&[lon, lat]| [lon - 360.0, lat]).collect();
    let empty = [shape(json!([]), "Polygon", Value::Null), shape(json!({}), "Point", json!([]))];
    for text in [
        json!({"features": [grass, roses], "properties": {"type": "exclusion"}}).to_string(),
        json!({"features": [grass, empty[0], empty[1], null, roses], "crs": "EPSG:4326"})
            .to_string(),
        json!({"features": [grass, roses], "crs": {"properties": {"code": 4258}}}).to_string(),
        json!({"features": [feature("", &[turned(lawn())]), roses]}).to_string(),
        json!({"features": [feature("", &[lawn().repeat(2)]), roses]}).to_string(),
        json!({"features": [shape(json!({}), "LineString", json!(lawn())), roses]}).to_string(),
        format!("\x1e{grass}\n\x1e{roses}\n"),
    ] {
        let site = site(Folder::new().map("lawn", &text));
        assert_eq!((site.hash(), &site.warnings[..]), (twin().hash(), &[][..]), "{text}");
    }
}

#[test]
fn an_inactive_area_is_left_out_by_name() {
    let old = named(json!({"name": "Old", "active": false}), square(9.0, 0.0, 5.0));
    let site = site(geojson(&[feature("", &[lawn()]), old]));
    assert_eq!(areas(&site), [100.0; 2]);
    assert_warns(&site.warnings, "\"Old\"");
}

#[test]
fn a_forbidden_line_point_or_flat_ring_takes_its_ground() {
    let (ends, tree) = (ring_at(5.0, &[(3.0, 2.0), (3.0, 8.0)]), square(5.0, 5.0, 1.0)[0]);
    let marked = json!({"type": "exclusion"});
    for (mark, m2) in [
        (shape(marked.clone(), "LineString", json!(ends[..2])), 0.0601),
        (shape(marked.clone(), "Polygon", json!([ends])), 0.0601),
        (shape(marked.clone(), "MultiPoint", json!([tree])), 0.000083),
        (shape(json!({"type": "obstacle", "radius": 2}), "Point", json!(tree)), 12.58),
        (shape(marked, "LineString", json!(bed())), 9.0),
    ] {
        let site = site(geojson(&[feature("", &[lawn()]), mark.clone()]));
        let taken = site.forbidden.unsigned_area();
        assert!((taken / m2 - 1.0).abs() < 0.05, "{taken} for {mark}");
        assert_eq!((site.free.0[0].interiors().len(), site.warnings.len()), (1, 0), "{mark}");
    }
    let vague = shape(json!({"type": "obstacle", "radius": "big"}), "Point", json!(tree));
    assert_refused(geojson(&[feature("", &[lawn()]), vague]), "the radius \"big\"");
}

#[test]
fn a_keepout_file_loses_no_line() {
    let fence = shape(json!({}), "LineString", json!(square(1.0, 1.0, 6.0)[..2]));
    let area = read::Source::path(Folder::new().save("fence.json", fence.to_string()))
        .area(ReadOptions::new());
    let ground = in_metres(&area.unwrap(), Frame::Around { lon: 5.0, lat: 52.0 }).unwrap();
    assert!((ground.unsigned_area() - 0.06).abs() < 0.003);
}

#[test]
fn every_spelling_in_kml_gives_the_clean_site() {
    let [grass, roses] = [lawn(), bed()].map(|ring| polygon(&[ring]));
    let (work, pond) = (placemark("Lawn", &grass), placemark("Exclusion", &roses));
    let passes = folder("Sections", &placemark("Sections_0", &polygon(&[square(8.0, 1.0, 4.0)])));
    for content in [
        work.clone() + &folder("Obstacles", &placemark("Roses", &path("LinearRing", &bed()))),
        placemark("", &path("LineString", &lawn()))
            + &placemark("no-go", &path("LineString", &bed())),
        work.replace(",0\n", ",0,") + &pond.replace(",0\n", ", "),
        work.replace(",0\n", ",\n") + &pond + "<Placemark><Polygon/></Placemark>",
        folder("Boundaries", &(work.clone() + &placemark("", &roses))) + &passes,
    ] {
        let site = site(Folder::new().map("Field.kml", format!("<kml>{content}</kml>")));
        assert_eq!(site.hash(), twin().hash(), "{content}");
    }
    let hidden = folder("Old", &format!("<visibility>0</visibility>{work}"));
    assert_warns(&site(Folder::new().map("a.kml", hidden)).warnings, "\"Lawn\"");
}

#[test]
fn an_exclusion_behind_a_link_is_read_or_the_file_is_refused() {
    let work = placemark("Lawn", &polygon(&[lawn()]));
    let roses = placemark("Exclusion", &polygon(&[bed()]));
    let onward = link("../my%20layers/Beds.kml");
    for href in ["./my%20layers/beds.kml", "my layers\\beds.kml", "hub/index.kml"] {
        let root = link(href) + &work;
        let entries =
            [("doc.kml", &root), ("my layers/beds.kml", &roses), ("hub/index.kml", &onward)];
        let kmz = zipped(&entries.map(|(name, text)| (name, text.as_bytes())));
        assert_eq!(site(Folder::new().map("lawn.kmz", kmz)).hash(), twin().hash(), "{href}");
    }
    for marked in [link("obstacles.kml"), folder("Exclusion", &link("beds.kml"))] {
        assert_refused(Folder::new().map("lawn.kml", marked + &work), "marked as forbidden");
    }
    assert_warns(&site(Folder::new().map("lawn.kml", link("a.kml") + &work)).warnings, "a.kml");
}

#[test]
fn a_path_that_is_open_or_a_route_is_no_outline() {
    let line = |ring: &[[f64; 2]]| geojson(&[shape(json!({}), "LineString", json!(ring))]);
    assert_refused(line(&lawn()[..4]), "ends 10.0 m from its start");
    let lanes = (0..60).map(|n| (f64::from((n + 1) / 2 % 2) * 10.0, f64::from(n / 2) / 3.0));
    assert_refused(line(&ring_at(5.0, &lanes.collect::<Vec<_>>())), "a driven route");
}

#[test]
fn a_cassandra_dock_is_the_end_of_its_way_and_on_the_ground() {
    let corners = [[0.0, 0.0], [10.0, 0.0], [10.0, 8.0], [0.0, 8.0], [0.0, 0.0]];
    let site = site(geojson(&[
        json!({"properties": {"name": "current map"}}),
        named(json!({"name": "perimeter"}), corners.to_vec()),
        shape(json!({"name": "dockpoints"}), "LineString", json!([[2, 3], [-0.5, 3]])),
        shape(json!({"name": "search wire"}), "LineString", json!([[2, 3], [4, 4]])),
    ]));
    assert_eq!((site.frame, site.dock()), (Frame::Metres, Some(Position(0.01, 3.0))));
    let way = site.dock_way.unwrap();
    assert_eq!((way.points, way.is_path), (vec![Position(-0.5, 3.0), Position(2.0, 3.0)], true));
}

#[test]
fn a_dock_s_heading_is_kept_as_a_line_that_leads_out_of_it() {
    let outline = [(0, 0), (9, 0), (9, 9)].map(|(x, y)| json!({"x": x, "y": y}));
    let openmower = |dock: Value| {
        let areas = [json!({"properties": {"type": "mow"}, "outline": outline})];
        site(samples::opened(json!({"areas": areas, "docking_stations": [dock]}).to_string()))
    };
    let way = openmower(json!({"position": {"x": 8, "y": 2}, "heading": 0})).dock_way.unwrap();
    assert_eq!((way.points, way.is_path), (vec![Position(8.0, 2.0), Position(7.0, 2.0)], false));
    assert_warns(
        &openmower(json!({"position": {"x": 9.5, "y": 2}})).warnings,
        "0.51 m off the ground",
    );

    let line = lawn()[..2].to_vec();
    let dock = shape(json!({"type": "docking_station"}), "LineString", json!(line));
    let way = site(geojson(&[feature("", &[lawn()]), dock])).dock_way.unwrap();
    assert_eq!((json!(way.points), way.is_path), (json!(line), false));
}
