use geo::Area as _;
use serde_json::json;

use super::drawn::*;
use super::*;
use crate::Position;

#[test]
fn exclusion_beats_work_which_beats_navigation() {
    let mut features = garden_features();
    let dock = json!({"type": "LineString", "coordinates": [[5.00001, 52.00002], [5, 52]]});
    features.push(json!({"properties": {"type": "docking_station"}, "geometry": dock}));
    features.push(json!({"type": "Feature", "properties": null, "geometry": null}));
    let site = site(geojson(&features));
    assert_eq!(areas(&site), [105.0, 93.0]);
    assert_eq!((site.dock(), site.warnings.len()), (Some(Position(5.00001, 52.00002)), 0));
}

#[test]
fn every_spelling_of_a_garden_gives_the_same_polygons() {
    let clean = site(geojson(&garden_features()));
    let respelled = garden().map(|(kind, mut rings)| {
        for ring in &mut rings {
            *ring = [2, 1, 1, 0, 3, 2].map(|corner| ring[corner]).to_vec();
        }
        let as_text = |ring: &Ring| ring.iter().map(|p| p.map(|v| v.to_string())).collect();
        let rings: Vec<Vec<_>> = rings.iter().map(as_text).collect();
        let many = json!({"type": "MultiPolygon", "coordinates": [rings]});
        let nested = json!({"type": "GeometryCollection", "geometries": [many]});
        json!({"geometry": nested, "properties": {"TYPE": kind.to_uppercase(), "name": 7}})
    });
    let crs = json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}});
    let features: Vec<_> = respelled.into_iter().rev().collect();
    let from_qgis = format!("{:#}", json!({"crs": crs, "name": "lawn", "features": features}));

    let [lawn, bed, drive] = garden().map(|(_, rings)| polygon(&rings));
    let kml = format!(
        "<?xml version='1.0'?>\n<kml xmlns='http://earth.google.com/kml/2.1'><Document>
        <Placemark><name>Lawn &amp; pond</name><MultiGeometry>{lawn}</MultiGeometry></Placemark>
        <Folder><Placemark>{bed}</Placemark><name><![CDATA[ Exclusion ]]></name></Folder>
        <Placemark><ExtendedData><SchemaData><SimpleData name='type'>navigation</SimpleData>
        </SchemaData></ExtendedData>{drive}</Placemark></Document></kml>"
    );
    let prefixed = kml.replace("Polygon>", "k:Polygon>").replace(',', " , ");
    let kmz = zipped(&[("icon.png", b""), ("files/Garden.KML", kml.as_bytes()), ("doc.kml", b"")]);

    let folder = Folder::new();
    let root = link("layers/garden.kml");
    let from_gdal = zipped(&[("doc.kml", root.as_bytes()), ("layers/garden.kml", kml.as_bytes())]);
    let sequence = garden_features().iter().map(|feature| format!("{feature}\n")).collect();
    let texts = [from_qgis, sequence, kml, prefixed];
    for bytes in texts.iter().flat_map(|text| resaved(text)).chain([kmz, from_gdal]) {
        let other = site(folder.map("garden.txt", bytes));
        assert_eq!((&other.free, &other.work), (&clean.free, &clean.work));
        assert_eq!((other.hash(), other.warnings.len()), (clean.hash(), 0));
    }
}

#[test]
fn repairs_and_likely_slips_get_a_warning() {
    let lawn = square(0.0, 0.0, 10.0);
    let bow_tie = ring_at(5.0, &[(0.0, 0.0), (4.0, 4.0), (4.0, 0.0), (0.0, 4.0)]);
    let tree = json!({"geometry": {"type": "Point", "coordinates": [5, 52, 0]}});
    let whole = feature("", std::slice::from_ref(&lawn));
    for (features, area, words) in [
        (vec![feature("", &[bow_tie])], 8.0, "crosses itself"),
        (vec![feature("", &[lawn.clone(), square(9.0, 1.0, 2.0)])], 98.0, "crosses itself"),
        (vec![feature("", &[lawn[..4].to_vec()])], 100.0, "are closed"),
        (vec![feature("", &[lawn.clone(), lawn[..2].to_vec()])], 100.0, "fewer than three"),
        (vec![whole.clone(), feature("", &[square(2.0, 2.0, 1.0)])], 100.0, "flower bed"),
        (vec![whole.clone(), feature("not excluding", &[square(9.0, 0.0, 2.0)])], 102.0, "is work"),
        (vec![whole, tree], 100.0, "lines and points"),
    ] {
        let site = site(geojson(&features));
        assert_eq!(areas(&site), [area; 2], "{words}");
        assert_warns(&site.warnings, words);
    }
}

#[test]
fn an_exclusion_that_was_walked_round_twice_still_excludes() {
    let twice = square(2.0, 2.0, 3.0).repeat(2);
    let features = [feature("", &[square(0.0, 0.0, 10.0)]), feature("exclusion", &[twice])];
    assert_eq!(areas(&site(geojson(&features))), [91.0; 2]);
}

#[test]
fn a_field_may_lie_across_the_antimeridian() {
    let ring = ring_at(180.0, &[(-5.0, 0.0), (5.0, 0.0), (5.0, 10.0), (-5.0, 10.0)]);
    assert_eq!(areas(&site(geojson(&[feature("", &[ring])]))), [100.0; 2]);
}

#[test]
fn an_area_is_every_polygon_of_its_file() {
    let folder = Folder::new();
    let path = folder.save("bed.json", feature("exclusion", &[square(0.0, 0.0, 3.0)]).to_string());
    let area = read::Source::path(path).area(ReadOptions::new()).unwrap();
    let ground = in_metres(&area, Frame::Around { lon: 5.0, lat: 52.0 }).unwrap();
    assert_eq!(ground.unsigned_area().round(), 9.0);
    assert_refused(in_metres(&area, Frame::Metres), "in degrees");
}

#[test]
fn areas_are_chosen_by_name_attribute_number_or_position() {
    let site = site(geojson(&[
        named(json!({"name": "Süd", "crop": 7.0}), square(0.0, 0.0, 10.0)),
        feature("exclusion", &[square(1.0, 1.0, 2.0)]),
        named(json!({"Name": "Back", "angle": "45", "edge_laps": 2}), square(20.0, 0.0, 5.0)),
        named(json!({"name": "SÜD"}), square(30.0, 0.0, 4.0)),
    ]));
    let sizes: Vec<_> = site.areas().iter().map(|area| area.work_m2().round()).collect();
    assert_eq!(sizes, [96.0, 25.0, 16.0]);
    assert_eq!((site.areas[1].angle, site.areas[1].edge_laps), (Some(45.0), Some(2)));
    assert_eq!((site.forbidden.unsigned_area().round(), site.outdoors), (4.0, true));
    let pick = |which: &[&str]| -> Result<Vec<usize>> {
        let which: Vec<_> = which.iter().map(|&text| text.to_owned()).collect();
        Ok(site.select_areas(&[], &which)?.iter().map(|area| area.number()).collect())
    };
    let [lon, lat] = square(32.0, 2.0, 1.0)[0];
    assert_eq!(pick(&["back", "süd", "#1"]).unwrap(), [2, 1, 3]);
    assert_eq!(pick(&[&format!("{lon},{lat}"), "CROP=7", "#2"]).unwrap(), [3, 1, 2]);
    assert_refused(pick(&["Orchard"]), "no area \"Orchard\"; give a name (\"Süd\", \"Back\"");
    assert_refused(pick(&["5,95"]), "no area lies at 5,95");
    let odd = geojson(&[named(json!({"edge_laps": 1.5}), square(0.0, 0.0, 9.0))]).unwrap();
    let odd = &odd.as_site().unwrap().areas[0];
    assert!(odd.edge_laps.is_none() && odd.ignored[0].contains("whole"));
}

#[test]
fn named_zones_in_a_floors_metres_are_areas() {
    let floor = Area::rectangle(Position(0.0, 0.0), Position(200.0, 4.0));
    let floor = Site::from_areas(&[floor], &[], &[]).unwrap();
    for x in [1.0, 190.0] {
        let hall = named(
            json!({"name": "Hall"}),
            vec![[x, 1.0], [x + 2.0, 1.0], [x + 2.0, 9.0], [x, 9.0]],
        );
        let zone = read::Source::path(Folder::new().save("zones.json", hall.to_string()))
            .area(ReadOptions::new());
        let chosen = floor.select_areas(&[zone.unwrap()], &["hall".into()]).unwrap();
        assert_eq!((chosen[0].number(), chosen[0].work_m2().round()), (2, 6.0));
    }
}

#[test]
fn bad_geojson_is_refused() {
    let polygon = |list: &str| format!("{{\"type\": \"Polygon\",\n\"coordinates\": {list}}}");
    let star = |corner: u32| (f64::from(corner) * 3.1).sin_cos();
    let tangle = ring_at(5.0, &(0..1000).map(star).collect::<Vec<_>>());
    for (text, words) in [
        (polygon("[[[5e5, 6e6]]]"), "500000.0,6000000.0 is not a longitude and a latitude"),
        (polygon("[[[5, 52], [6, 52], [6, 54], [5, 52]]]"), "limit of 100000"),
        (polygon("[[5, 52], [6, 52], [6, 53], [5, 52]]"), "nested wrongly"),
        (polygon("[[[5, 52], [6, null]]]"), "line 2: not GeoJSON"),
        (polygon("[[[5, NaN]]]"), "NaN]]]}\": expected value"),
        (polygon("[[[5, 52], [6]]]"), "[longitude, latitude]"),
        (polygon("[[[5, 52]]],"), "trailing comma"),
        (polygon("[]").replace("Polygon", "Circle"), "\"Circle\" is unknown"),
        (polygon("[[5, 52]]").replace("Polygon", "LineString"), "lines or points, but no polygon"),
        (feature("exclusion", &[square(0.0, 0.0, 1.0)]).to_string(), "no ground to work"),
        (feature("", &[tangle]).to_string(), "crossings of edges is past the limit"),
        ("[".repeat(65), "limit of 64"),
        ("[1, 2]".into(), "expected a geometry"),
    ] {
        assert_refused(Folder::new().map("bad.geojson", text), words);
    }
}

#[test]
fn bad_kml_and_kmz_are_refused() {
    let kml =
        format!("<kml>\n<Placemark>\n{}</Placemark></kml>", polygon(&[square(0.0, 0.0, 9.0)]));
    for (bytes, words) in [
        (kml.replace('.', ",").into_bytes(), "line 3: \"5,000131046,52,0\" is no position"),
        (kml.replace(",0\n", ",0,7,").into(), "is no position"),
        (kml.replace("</Placemark>", "</Folder>").into(), "line 8: the XML is broken"),
        (kml.replace("outer", "inner").into(), "has 0 outlines"),
        (kml[..kml.len() - 20].into(), "ends inside an element"),
        ("<Folder>".repeat(65).into(), "limit of 64"),
        (link("other.kml").into(), "links to other KML"),
        (zipped(&[("doc.kml", link("doc.kml").as_bytes())]), "no polygon"),
        (zipped(&[("sheet1.xml", b"")]), "no .kml file"),
        (zipped(&[("doc.kml", kml.as_bytes())])[..60].into(), "cannot be unpacked"),
        (zipped(&[("doc.kml", &vec![b' '; (1 << 26) + 1])]), "limit of 67108864"),
    ] {
        assert_refused(Folder::new().map("bad.kmz", bytes), words);
    }
}
