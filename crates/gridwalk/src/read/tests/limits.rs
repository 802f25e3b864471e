//! Files that are empty, too large, or of a kind that is not read.

use super::drawn::zipped;
use super::samples::*;
use super::*;
use crate::geometry::toward;
use crate::{Position, Search, SiteCover};

#[test]
fn an_empty_file_is_called_empty() {
    for name in ["a.zip", "TASKDATA.XML", "Boundary.txt", "a.waypoints", "a.png", "a.gpkg"] {
        for content in ["", "\u{feff}\r\n"] {
            let file = source(&[(name, content)]);
            assert_refused(file.map(ReadOptions::new(), &[]), "is empty");
            assert_refused(file.track(), "is empty");
        }
    }
    assert_refused(
        chosen(&[("Boundary.txt", BOUNDARY), ("Field.txt", "")], ""),
        "Field.txt: the file is empty",
    );
    assert_refused(opened(zipped(&[])), "is empty");
}

#[test]
fn an_archive_of_another_kind_is_refused_by_its_name() {
    for (name, content, words) in [
        ("parcels.gml", "", "it holds GML"),
        ("parcels.xml", "<wfs:FeatureCollection/>", "this is GML"),
        ("part-0.parquet", "", "it holds GeoParquet"),
        ("Parcels.GDB/timestamps", "", "File Geodatabase"),
    ] {
        assert_refused(opened(zipped(&[("readme.txt", b"a"), (name, content.as_bytes())])), words);
    }
}

/// Each text is broken at its start, so only the count before the parser can name the limit.
#[test]
fn too_many_corners_are_refused_before_they_are_parsed() {
    for (start, corner) in
        [("{ broken [", "[1,2],"), ("<a></b><coordinates>", "1,2 "), ("POLYGON((x ", "1 2,")]
    {
        assert_refused(opened(start.to_owned() + &corner.repeat(2_000_001)), "limit of 2000000");
    }
}

#[test]
fn saw_teeth_are_refused_before_they_are_offset() {
    let tooth = |n: u32| {
        let at = toward(f64::from(n) / 6000.0 * std::f64::consts::TAU) * f64::from(5 + n % 2);
        Position(at.x, at.y)
    };
    let saw = Area::polygon(&(0..6000).map(tooth).collect::<Vec<_>>());
    let saw = Site::from_areas(&[saw], &[], &[]).unwrap();
    assert_refused(SiteCover::exact(4.0).run(&saw, &Search::new()), "jagged edges");
}
