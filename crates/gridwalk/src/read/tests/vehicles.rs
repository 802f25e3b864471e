//! Mowers, autopilots and walks.

use geo::{Contains, Point};

use super::samples::*;
use super::*;
use crate::Position;

#[test]
fn an_openmower_map_is_a_garden_in_metres() {
    let garden = site(opened(OPENMOWER));
    assert_covers(&garden.work, 78.0);
    assert_covers(&garden.free, 81.0);
    assert_eq!(
        (garden.frame, garden.outdoors, garden.dock),
        (Frame::Metres, true, Some(Position(1.0, 2.0)))
    );
    let [front] = garden.areas() else { panic!("{:?}", garden.areas) };
    assert_eq!((front.name(), front.angle, front.edge_laps), (Some("Front"), Some(270.0), Some(3)));
    assert_warns(&garden.warnings, "a draft");
}

#[test]
fn a_polygon_has_the_latitude_first_and_a_fence_opens_with_its_return_point() {
    let fence = POLY.replacen('\n', "\n52.0005 9.0005\n", 1);
    for text in [POLY.into(), POLY.replace('.', ","), POLY.replace(' ', "\t"), fence] {
        let field = site(opened(&text));
        assert_covers(&field.work, SQUARE);
        assert!(field.work.contains(&field.frame.to_metres(Position(9.0005, 52.0005))), "{text}");
        assert_eq!(field.warnings.len(), 0);
    }
    assert_refused(opened(POLY.replace("52 9.001", "52")), "line 3: \"52\" is no corner");
}

#[test]
fn a_fence_forbids_its_exclusions_and_all_outside_it() {
    let field = site(opened(FENCE));
    assert_covers(&field.work, SQUARE - 314.3);
    assert!(field.forbidden.contains(&Point::new(200.0, 0.0)));
    let narrowed = site(opened(FENCE.replace("5004", "5003")));
    assert!((geo::Area::unsigned_area(&narrowed.work) - 314.0).abs() < 0.2);
    assert_warns(&narrowed.warnings, "inside all 2 inclusion fences");
    assert_refused(opened(FENCE.replace("5001\t4", "5001\t5")), "fewer corners");
    assert_refused(opened(FENCE.replace("500", "1")), "a mission, not a map");
}

#[test]
fn a_circle_about_home_lies_about_row_0() {
    let homeless = FENCE.replace("5004\t10\t0\t0\t0\t52.0005\t9.0005", "5005\t10\t0\t0\t0\t0\t0");
    let field = site(opened(homeless.replace("5000\t0\t0\t0\t0\t53", "16\t0\t0\t0\t0\t52")));
    assert!((geo::Area::unsigned_area(&field.work) - 78.5).abs() < 0.1);
    assert_refused(opened(homeless), "line 7: this circle is about home");
}

#[test]
fn a_survey_is_the_work_within_its_fence() {
    let field = site(opened(SURVEY));
    assert_covers(&field.work, SQUARE / 2.0);
    assert_covers(&field.free, SQUARE);
    assert_eq!((field.areas[0].angle, field.warnings.len()), (Some(30.0), 0));
    assert_covers(&site(opened(SURVEY.replace("survey", "other"))).work, SQUARE);
    assert_refused(opened(r#"{"fileType": "Plan"}"#), "no survey and no inclusion fence");
}

#[test]
fn a_walk_is_joined_over_its_pauses_and_closed_where_it_passes_its_start() {
    let lawn = site(opened(WALK));
    assert_covers(&lawn.work, SQUARE);
    assert_eq!((lawn.areas()[0].name(), lawn.work.0[0].interiors().len()), (Some("Lawn"), 1));
    assert_warns(&lawn.warnings, "closed across 0.11 m");
    let exported = WALK.replacen("lon=\"9\"/>", "lon=\"9\"><type>lap</type></trkpt>", 1);
    assert_refused(opened(exported.replace("Obstacle", "")), "a driven route");
}
