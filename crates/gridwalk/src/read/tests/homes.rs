//! Valetudo's maps and floor plans.

use std::io::Write;

use geo::{BoundingRect, Rect};

use super::samples::*;
use super::*;
use crate::Position;
use crate::geometry::{distance_to, edges};

#[test]
fn a_valetudo_map_has_y_upwards_and_its_rooms_as_areas() {
    let mut deflated = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    deflated.write_all(VALETUDO.as_bytes()).unwrap();
    let deflated = deflated.finish().unwrap();
    let png = [b"\x89PNG\r\n\x1a\n....zTXtValetudoMap\0\0", &deflated[..], b"....IEND"].concat();
    for bytes in [VALETUDO.into(), deflated, png] {
        let home = site(opened(bytes));
        assert_covers(&home.work, 13.0 * 0.25);
        assert_eq!(home.free.bounding_rect(), Some(Rect::new((5.0, -11.5), (7.5, -10.0))));
        let rooms: Vec<_> = home.areas().iter().map(|room| (room.name(), room.work_m2())).collect();
        assert_eq!(rooms, [(Some("Hall"), 1.75), (Some("2"), 1.25)]);
        assert_eq!((home.dock, home.outdoors), (Some(Position(5.01, -10.25)), false));
    }
    assert_warns(&site(opened(VALETUDO.replace("\"floor", "\"rug"))).warnings, "type \"rug\"");
    assert_covers(&site(opened(VALETUDO.replace("no_go", " No_Go"))).work, 13.0 * 0.25);
    let walled = VALETUDO.replace(
        r#""carpet", "points": [1]"#,
        r#""virtual_wall", "points": [575, 900, 575, 1200]"#,
    );
    assert_eq!(site(opened(walled)).free.0.len(), site(opened(VALETUDO)).free.0.len() + 1);
    let cable = site(opened(
        VALETUDO.replace(r#""carpet", "points": [1]"#, r#""obstacle", "points": [575, 1075]"#),
    ));
    let from_cable = |edge| distance_to(edge, (5.75, -10.75).into());
    assert!((0.099..0.105).contains(&edges(&cable.free).map(from_cable).fold(f64::MAX, f64::min)));
    assert_refused(opened(VALETUDO.replace("22, 6]", "22, 4000000000]")), "limit");
    assert_refused(opened(VALETUDO.replace("[14, 20]", "[2000000000, -2000000000]")), "limit");
    assert_refused(opened(VALETUDO.replace("22, 6]", "22]")), "damaged");
}

#[test]
fn a_floor_plan_is_a_site_without_its_thin_marks() {
    let image =
        source(&[("plan.pbm", "P1\n6 4\n1 1 0 1 0 0\n1 1 0 1 0 0\n1 1 1 1 1 1\n1 1 1 1 1 1\n")]);
    let options = ReadOptions::new().resolution(0.1);
    let drawn = site(image.map(options, &[]));
    assert_eq!(drawn.free.bounding_rect().map(|all| all.min().x_y()), Some((0.2, 0.2)));
    assert_covers(&drawn.work, 0.06);
    assert_covers(&in_metres(&image.area(options).unwrap(), Frame::Metres).unwrap(), 0.18);
    let cleaned = site(image.map(options.min_wall(0.2), &[]));
    // A stub of the mark stays beside the wall.
    assert_covers(&cleaned.work, 0.07);
    let stored = serde_json::to_string(&cleaned.options).unwrap();
    assert_eq!(serde_json::from_str::<ReadOptions>(&stored).unwrap(), options.min_wall(0.2));
    assert_eq!(
        serde_json::to_string(&ReadOptions::new()).unwrap(),
        r#"{"unknown_free":false,"ignore_yaw":false}"#
    );

    let fault = |source: &read::Source, options| {
        source.map(options, &[]).unwrap_err().setting().map(str::to_owned)
    };
    assert_eq!(fault(&image, options.min_wall(5.0)).unwrap(), "min-wall");
    assert_eq!(fault(&image, ReadOptions::new().min_wall(0.2)).unwrap(), "min-wall");
    assert_eq!(fault(&image, options.crs(4326)).unwrap(), "crs");
    assert_eq!(fault(&image, options.resolution(f64::NAN)).unwrap(), "resolution");
    assert_eq!(fault(&source(&[("a", POLY)]), options).unwrap(), "resolution");
}
