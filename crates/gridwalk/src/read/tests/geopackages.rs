//! GeoPackages, with their views, curves and unreadable layers.

use rusqlite::{Connection, MAIN_DB};

use super::samples::*;
use super::*;

/// Well-known binary: a type, a count, and the parts that are counted.
fn wkb(kind: u32, parts: &[Vec<u8>]) -> Vec<u8> {
    [&[1][..], &kind.to_le_bytes(), &(parts.len() as u32).to_le_bytes(), &parts.concat()].concat()
}

/// A line of this type, in thousandths of a degree from 9° east and 52° north.
fn line(kind: u32, corners: &[(f64, f64)]) -> Vec<u8> {
    let corner =
        |&(x, y): &(f64, f64)| [9.0 + x / 1e3, 52.0 + y / 1e3].map(f64::to_le_bytes).concat();
    wkb(kind, &corners.iter().map(corner).collect::<Vec<_>>())
}

/// A `CurvePolygon` whose outline is a `CompoundCurve` of two lines of this type.
fn square(kind: u32, side: f64) -> Vec<u8> {
    let halves = [[(0.0, 0.0), (side, 0.0), (side, side)], [(side, side), (0.0, side), (0.0, 0.0)]];
    wkb(10, &[wkb(9, &halves.map(|half| line(kind, &half)))])
}

fn blob(geometry: &[u8]) -> String {
    let hex: String = geometry.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("x'47500001e6100000{hex}'")
}

/// A package with one parcel in the layer `parcels`, and the layer `name` that `sql` makes.
fn package(name: &str, sql: &str) -> Vec<u8> {
    let mut base = Connection::open_in_memory().unwrap();
    let script = format!(
        "CREATE TABLE gpkg_spatial_ref_sys (srs_id, organization, organization_coordsys_id, definition);
         INSERT INTO gpkg_spatial_ref_sys VALUES (4326, 'EPSG', 4326, '');
         CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);
         INSERT INTO gpkg_geometry_columns VALUES ('{name}', 'geom', 4326), ('parcels', 'geom', 4326);
         CREATE TABLE parcels (name GENERATED ALWAYS AS (upper(crop)) VIRTUAL, geom, crop);
         INSERT INTO parcels VALUES ({}, 'rye');
         {sql}",
        blob(&square(2, 1.0))
    );
    base.execute_batch(&script).unwrap();
    base.serialize(MAIN_DB).unwrap().to_vec()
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

#[test]
fn straight_curves_generated_columns_and_views_are_read() {
    let mut bytes = package("again", "CREATE VIEW again AS SELECT * FROM parcels");
    // The marks of a write-ahead log, which QGIS may leave.
    bytes[18..20].fill(2);
    let field = site(opened(bytes));
    assert_covers(&field.work, SQUARE);
    assert!(
        matches!(field.areas(), [only] if only.name() == Some("RYE")) && field.warnings.is_empty()
    );

    let pond = format!("CREATE VIEW obstacles AS SELECT {} AS geom", blob(&square(2, 0.5)));
    assert_covers(&site(opened(package("obstacles", &pond))).work, 0.75 * SQUARE);
}

#[test]
fn a_layer_that_cannot_be_read_is_skipped_unless_it_is_forbidden() {
    let arcs = format!("CREATE TABLE NAME AS SELECT {} AS geom", blob(&square(8, 0.5)));
    let nested = (0..100).fold(square(2, 0.5), |inner, _| wkb(7, &[inner]));
    let nested = format!("CREATE TABLE NAME AS SELECT {} AS geom", blob(&nested));
    for sql in
        [&arcs, &nested, "CREATE VIEW NAME AS SELECT ST_Buffer(geom, 1) AS geom FROM parcels", ""]
    {
        let with = |name| opened(package(name, &sql.replace("NAME", name)));
        let field = site(with("roads"));
        assert_covers(&field.work, SQUARE);
        assert_warns(&field.warnings, "the layer \"roads\" is skipped");
        assert_refused(with("obstacles"), "\"obstacles\" has forbidden ground");
    }
    let marked = arcs.replace("NAME", "things") + ", 'no-go' AS type";
    assert_refused(opened(package("things", &marked)), "\"things\" has forbidden ground");
    let alone = arcs.replace("NAME", "roads") + "; DELETE FROM parcels";
    assert_refused(opened(package("roads", &alone)), "cannot be read: a geometry has arcs");
}

#[test]
fn a_view_that_never_ends_is_refused() {
    let endless = "CREATE VIEW v AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n)
                   SELECT NULL AS geom FROM n WHERE i < 0";
    assert_refused(opened(package("v", endless)), "past the limit of work");
}
