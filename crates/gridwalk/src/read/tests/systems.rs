//! Coordinate systems.

use serde_json::json;

use super::drawn::feature;
use super::samples::*;
use super::*;
use crate::read::Source;

/// A triangle with a corner at x and y, in a file that names this system.
fn named(system: &str, x: f64, y: f64) -> Source {
    let side = if x.abs() < 180.0 { 0.001 } else { 99.0 };
    let mut lawn = feature("", &[vec![[x, y], [x + side, y], [x, y + side], [x, y]]]);
    lawn["crs"] = json!({"properties": {"name": system}});
    source(&[("a", lawn.to_string())])
}

fn read(source: Source) -> Result<Map> {
    source.map(ReadOptions::new(), &[])
}

/// Well-known text as Esri writes it, on WGS 84 or on a datum with the same ellipsoid.
fn esri(name: &str, datum: &str, method: &str, parameters: &str) -> String {
    format!(
        r#"PROJCS["{name}",GEOGCS["GCS",DATUM["{datum}",SPHEROID["WGS_1984",6378137,298.257223563]],
        PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]],PROJECTION["{method}"],{parameters},UNIT["Meter",1]]"#
    )
}

/// The places are those of PROJ, without grids.
#[test]
fn each_datum_is_shifted_to_its_true_place() {
    for (code, x, y, lon, lat) in [
        (28992, 155e3, 463e3, 5.3872035, 52.1551723),
        (31287, 525e3, 485e3, 15.0163474, 48.2520575),
        (27700, 450e3, 250e3, -1.2707262, 52.1460335),
        (31370, 150e3, 190e3, 4.3687548, 51.0201971),
        (2056, 2600e3, 1200e3, 7.4386324, 46.9510828),
        (21781, 600e3, 200e3, 7.4386324, 46.9510828),
        (31467, 3500e3, 5500e3, 8.9989636, 49.6367106),
        (3006, 500e3, 6500e3, 15.0, 58.6402969),
    ] {
        let mut lawn = feature("", &[vec![[x, y], [x + 99.0, y], [x, y + 99.0], [x, y]]]);
        let bare = source(&[("bare", lawn.to_string())]);
        assert_eq!(bare.map(ReadOptions::new(), &[]).unwrap_err().setting(), Some("crs"));
        let told = site(bare.map(ReadOptions::new().crs(code), &[]));
        assert_has_corner(&told, lon, lat, 1.5);
        lawn["crs"] = json!({"properties": {"name": format!("urn:ogc:def:crs:EPSG::{code}")}});
        assert_eq!(
            (site(opened(lawn.to_string())).hash(), told.options.crs),
            (told.hash(), Some(code))
        );
    }
    assert_has_corner(&site(opened(WKT)), 5.3872035, 52.1551723, 0.5);
}

/// The places are those of the full grids of Natural Resources Canada and of NOAA.
#[test]
fn a_warning_gives_the_accuracy_of_the_shift_that_is_used() {
    for (code, x, y, (lon, lat), metres, accuracy) in [
        (26713, 390e3, 5773e3, (-106.6064537, 52.0986124), 3.0, "over 20 m off in places"),
        // Within the bounds of Canada, but off its grid.
        (26715, 476e3, 4983e3, (-93.3047376, 45.0019608), 7.0, "good to about 7 m"),
    ] {
        let lawn = feature("", &[vec![[x, y], [x + 99.0, y], [x, y + 99.0], [x, y]]]);
        let lawn =
            site(source(&[("bare", lawn.to_string())]).map(ReadOptions::new().crs(code), &[]));
        assert_has_corner(&lawn, lon, lat, metres);
        assert_warns(&lawn.warnings, accuracy);
    }
}

#[test]
fn esri_names_for_projections_and_code_pages_are_understood() {
    let german = r#"PROJCS["DHDN_3_Degree_Gauss_Zone_3",GEOGCS["GCS_Deutsches_Hauptdreiecksnetz",
        DATUM["D_Deutsches_Hauptdreiecksnetz",SPHEROID["Bessel_1841",6377397.155,299.1528128]],
        PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Gauss_Kruger"],
        PARAMETER["False_Easting",155000.0],PARAMETER["False_Northing",-5037000.0],
        PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",1.0],
        PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;
    let mut parts = unzipped(SHAPEFILE);
    parts[2].1[29] = 0x57;
    let files = [("a.shp", &parts[0].1[..]), ("a.dbf", &parts[2].1), ("a.prj", german.as_bytes())];
    assert_has_corner(&site(chosen(&files, "Süd")), 8.9989636, 49.6367106, 1.5);
}

#[test]
fn a_system_that_is_unknown_or_does_not_fit_is_refused() {
    assert_refused(opened(WKT.replace("28992", "999999")), "\"EPSG:999999\" cannot be converted");
    assert_refused(
        opened("SRID=4277;POLYGON((20 20, 20.001 20, 20 20.001))"),
        "cannot be converted",
    );
    let mut files = unzipped(SHAPEFILE);
    for (_, text) in files.iter_mut().filter(|(name, _)| name.ends_with("prj")) {
        *text = String::from_utf8_lossy(text)
            .replace("Amersfoort", "Nowhere")
            .replace("RD_New", "Local")
            .into();
    }
    let files: Vec<_> = files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect();
    assert_refused(chosen(&files, "#1"), "\"Local\" cannot be converted");
    let degrees = source(&[("a", "POLYGON((5 52, 5.001 52, 5 52.001, 5 52))")]);
    assert_warns(
        &site(degrees.map(ReadOptions::new().crs(28992), &[])).warnings,
        "its own coordinate",
    );
}

/// The places here and below are those of PROJ.
#[test]
fn web_mercator_is_told_from_the_true_one() {
    let (x, y) = (1_001_875.417, 6_800_125.454);
    let mercator = |name, meridian| {
        esri(
            name,
            "D_WGS_1984",
            "Mercator",
            &format!(r#"PARAMETER["central_meridian",{meridian}]"#),
        )
    };
    let extended = mercator("Any", 0).replace(
        "1]]",
        r#"1],EXTENSION["PROJ4","+proj=merc +a=6378137 +b=6378137 +nadgrids=@null"]]"#,
    );
    for system in ["ESRI:102100", "EPSG:900913", "urn:ogc:def:crs:EPSG::3785", &extended] {
        let field = site(read(named(system, x, y)));
        assert_has_corner(&field, 9.0, 52.0, 0.01);
        assert_eq!(field.warnings.len(), 0);
    }
    let old = site(read(named(&mercator("WGS_84_Pseudo_Mercator", 0), x, y)));
    assert_has_corner(&old, 9.0, 52.0, 0.01);
    assert_warns(&old.warnings, "read as EPSG:3857");
    let world = site(read(named(&mercator("WGS_1984_World_Mercator", 0), x, 6_766_432.491)));
    assert_has_corner(&world, 9.0, 52.0, 0.01);
    assert_refused(read(named(&mercator("My web map", 0), x, y)), "its name says Web Mercator");
    assert_refused(
        read(named(&mercator("WGS_84_Pseudo_Mercator", 5), x, y)),
        "parameters of its own",
    );
}

#[test]
fn the_systems_of_china_and_south_africa_are_read() {
    let lo = |method, scale| {
        let parameters =
            format!(r#"PARAMETER["Central_Meridian",19],PARAMETER["Scale_Factor",{scale}]"#);
        esri("Lo19", "D_Hartebeesthoek_1994", method, &parameters)
    };
    for (system, x, y, lon, lat) in [
        ("EPSG:4490", 116.4, 39.9, 116.4, 39.9),
        ("EPSG:4548", 448_688.856, 4_418_598.001, 116.4, 39.9),
        ("EPSG:2048", 18_498.595, 3_752_587.301, 18.8, -33.9),
        (&lo("Transverse_Mercator", -1), 18_498.595, 3_752_587.301, 18.8, -33.9),
        (&lo("Transverse_Mercator_South_Orientated", 1), 18_498.595, 3_752_587.301, 18.8, -33.9),
    ] {
        assert_has_corner(&site(read(named(system, x, y))), lon, lat, 0.01);
    }
}

#[test]
fn the_old_datum_of_the_cape_is_shifted() {
    let field = site(read(named("EPSG:22279", 18440.8, 3752297.5)));
    assert_has_corner(&field, 18.8, -33.9, 9.0);
    assert_warns(&field.warnings, "is shifted to WGS 84");
}

#[test]
fn a_false_origin_counts_and_a_doubtful_projection_is_refused() {
    let parameters = r#"PARAMETER["Longitude of false origin",9],PARAMETER["Latitude of false origin",52],
        PARAMETER["Easting at false origin",4000],PARAMETER["Northing at false origin",7000]"#;
    let albers = esri("Any", "D_WGS_1984", "Albers", parameters);
    assert_has_corner(&site(read(named(&albers, 4000.0, 7000.0))), 9.0, 52.0, 0.01);
    assert_refused(read(named("EPSG:4087", 1e6, 5e6)), "programs differ");
}

#[test]
fn the_option_overrides_the_system_of_a_map_but_not_of_a_zone() {
    let (file, options) = (named("EPSG:25833", 500e3, 6500e3), ReadOptions::new().crs(25832));
    let field = site(file.map(options, &[]));
    assert_has_corner(&field, 9.0, 58.6402969, 0.1);
    assert_warns(&field.warnings, "overrides the file's own coordinate system, \"EPSG:25833\"");
    assert_eq!(field.options, options);
    assert_eq!(site(named("EPSG:25832", 500e3, 6500e3).map(options, &[])).warnings.len(), 0);
    assert!((file.area(options).unwrap().polygons[0][0][0].x() - 15.0).abs() < 1e-6);
}
