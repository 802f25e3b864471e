//! Files of parcels.

use serde_json::json;

use super::drawn::{feature, ring_at};
use super::samples::*;
use super::*;
use crate::read::Source;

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
        assert!(read::Source::path(path).paths().iter().any(|file| file.ends_with("parcels.DBF")));
    }
    assert_has_corner(&site(chosen(&[("farm.zip", SHAPEFILE)], "SÜD")), 5.3872035, 52.1551723, 0.5);
    std::fs::remove_file(folder.0.path().join("parcels.prj")).unwrap();
    assert_eq!(read::map(folder.0.path(), ReadOptions::new()).unwrap_err().setting(), Some("crs"));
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
fn a_list_takes_the_obstacles_off_each_parcel() {
    let square =
        |lon, from: f64, to: f64| ring_at(lon, &[(from, from), (to, from), (to, to), (from, to)]);
    let features = [
        feature("", &[square(5.0, 0.0, 40.0)]),
        feature("", &[square(9.0, 0.0, 40.0)]),
        // One lies over the parcel's middle, and one reaches over its edge.
        feature("exclusion", &[square(5.0, 15.0, 25.0)]),
        feature("exclusion", &[square(5.0, 35.0, 50.0)]),
    ];
    let files = [("a", json!({"features": features}).to_string())];
    let parcels = listed(&source(&files));
    for (parcel, m2) in parcels.list().iter().zip([1475.0, 1600.0]) {
        assert!((parcel.work_m2() - m2).abs() < 0.5, "{parcel:?}");
        assert_covers(&site(chosen(&files, &parcel.position().to_string())).areas[0].ground, m2);
    }
}
