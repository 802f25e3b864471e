//! Parcels, coordinate systems and terminals.

use serde_json::json;

use super::drawn::{feature, ring_at, zipped};
use super::samples::*;
use super::*;
use crate::Position;
use crate::geometry::{Vector, edges};
use crate::read::{Contents, Parcels, Source};

fn listed(source: &Source) -> Parcels {
    match source.contents(ReadOptions::new(), &[]).unwrap() {
        Contents::Parcels(parcels) => parcels,
        Contents::Map(_) => panic!("read as one map"),
    }
}

#[track_caller]
fn assert_has_corner(site: &Site, lon: f64, lat: f64, metres: f64) {
    let place = site.frame.to_metres(Position(lon, lat));
    let nearest =
        edges(&site.free).map(|edge| (edge.start - place).norm()).fold(f64::MAX, f64::min);
    assert!(nearest < metres, "no corner within {nearest} m of {lon},{lat}");
}

#[test]
fn a_shapefile_lists_its_parcels_and_gives_the_chosen_one() {
    let parcels = listed(&source(&[("farm.zip", SHAPEFILE)]));
    let rows: Vec<_> = parcels
        .list()
        .iter()
        .map(|p| (p.number(), p.name(), (p.work_m2() / 10.0).round()))
        .collect();
    assert_eq!(
        (rows, parcels.format()),
        (vec![(1, Some("Süd"), 970.0), (2, Some("East"), 240.0)], "Shapefile")
    );
    assert_refused(opened(SHAPEFILE), "holds 2 parcels");

    let folder = Folder::new();
    for (name, bytes) in unzipped(SHAPEFILE) {
        folder.save(name.rsplit('/').next().unwrap(), bytes);
    }
    let inside = parcels.list()[1].position().to_string();
    for (path, choice) in [("", "crop=9"), ("parcels.SHP", &inside)] {
        let path = folder.0.path().join(path);
        let east = site(Source::path(&path).map(ReadOptions::new(), &[choice.into()]));
        assert_eq!((east.areas().len(), east.areas()[0].number()), (1, 2));
        assert_covers(&east.work, 2400.0);
        assert!(read::sources(path).iter().any(|file| file.ends_with("parcels.DBF")));
    }
    assert_has_corner(&site(chosen(&[("farm.zip", SHAPEFILE)], "SÜD")), 5.3872035, 52.1551723, 0.5);
    std::fs::remove_file(folder.0.path().join("parcels.prj")).unwrap();
    assert_eq!(read::map(folder.0.path(), ReadOptions::new()).unwrap_err().setting(), Some("crs"));
}

#[test]
fn a_geopackage_gives_its_rows_and_its_layer_of_obstacles() {
    let parcels = listed(&source(&[("farm", GEOPACKAGE)]));
    let text = |n: usize| {
        parcels.list()[n].attributes().iter().map(|(k, v)| format!("{k}={v};")).collect::<String>()
    };
    assert_eq!(parcels.list().len(), 20);
    assert_eq!(text(0), "fid=1;crop, main=rye;size=-300;layer=fields (2);");
    assert_eq!(text(19), "fid=21;crop, main=oats;size=9.5;layer=fields (2);");
    let rye = site(chosen(&[("farm", GEOPACKAGE)], "fid=1"));
    assert_covers(&rye.work, 10_000.0 - 314.3);
    assert_warns(&rye.warnings, "is shifted to WGS 84");
    assert_refused(
        chosen(&[("a.gpkg", GEOPACKAGE), ("a.gpkg-wal", b"x")], "#1"),
        "close the program",
    );
    assert_refused(opened(&GEOPACKAGE[..3000]), "damaged or cut short");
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

#[test]
fn geojson_too_wide_for_one_site_is_a_file_of_parcels() {
    let parcel = |lon| feature("", &[ring_at(lon, &[(0.0, 0.0), (40.0, 0.0), (0.0, 30.0)])]);
    let text = json!({"features": [parcel(5.0), parcel(9.0)]}).to_string();
    assert!(
        listed(&source(&[("a", &text)])).list().iter().all(|p| (p.work_m2() - 600.0).abs() < 0.1)
    );
    assert_eq!(site(chosen(&[("a", &text)], "#2")).areas()[0].number(), 2);
}

#[test]
fn isoxml_gives_each_field_with_its_own_obstacles_and_lines() {
    let files = [("TASKDATA/TASKDATA.XML", TASK_DATA), ("TASKDATA/pfd00001.xml", EXTERNAL)];
    let archive = zipped(&files.map(|(name, text)| (name, text.as_bytes())));
    let north = site(chosen(&[("set.zip", archive)], "north & pond"));
    assert_covers(&north.work, 0.97 * SQUARE - 2.0 * 68.677);
    let lines: Vec<_> = north.ab_lines().iter().map(|line| (line.name(), line.ends()[1])).collect();
    assert_eq!(lines[0], (Some("Lanes"), Position(9.0, 52.001)));
    assert!(
        (lines[1].1.0 - 9.001456).abs() < 1e-6 && lines.len() == 2 && north.warnings.is_empty()
    );
    let south = site(chosen(&files, "South"));
    assert_covers(&south.work, SQUARE / 2.0);
    assert_eq!((south.ab_lines().len(), south.forbidden.0.len()), (1, 0));

    assert_refused(opened(TASK_DATA), "PFD00001.XML, which is not there");
    assert_refused(
        opened(TASK_DATA.replace("PFD00001", "../PFD01")),
        "three capitals and five digits",
    );
    assert_refused(opened(EXTERNAL.replace("<PNT", "<PNT J='PNT00001'")), "PNT00001.BIN");
}

#[test]
fn an_agopengps_field_opens_from_any_of_its_files_and_with_decimal_commas() {
    let files = [("Boundary.txt", BOUNDARY), ("field.TXT", FIELD), ("TrackLines.txt", TRACK_LINES)];
    for (first, point) in [(0, "."), (1, ","), (2, ".")] {
        let mut files =
            files.map(|(name, text)| (name, text.replace('.', point).replace('\n', "\r\n")));
        files.swap(0, first);
        let field = site(chosen(&files, "home"));
        assert_covers(&field.free, 4950.0);
        assert_covers(&field.work, 4750.0);
        assert_has_corner(&field, -9.5, 52.0, 0.001);
        assert!(matches!(field.ab_lines(), [line] if line.name() == Some("East")));
        assert_eq!(field.warnings.len(), 0);
    }
    assert_refused(opened(BOUNDARY), "Field.txt is not there");
    assert_refused(
        chosen(&[("a", &BOUNDARY[..BOUNDARY.len() - 14]), files[1]], ""),
        "the file ends",
    );
    assert_refused(
        chosen(&[files[0], ("Field.txt", &FIELD.replace("0,0", "500,7"))], ""),
        "in UTM",
    );
}
