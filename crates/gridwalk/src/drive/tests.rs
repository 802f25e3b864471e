//! Reports against the same ground as polygons.

use geo::{Area as _, BooleanOps, Coord, MultiPolygon};
use rand::{RngExt, SeedableRng};

use crate::geometry::{segments, swath};
use crate::search::Rng;
use crate::{Area, Position, Site, SiteCover, ToolShape, Track};

/// 10 m by 6 m, with a wall at x = 5 that has a door at the top.
fn two_rooms() -> Site {
    let block =
        |a: (f64, f64), b: (f64, f64)| MultiPolygon::from(geo::Rect::new(a, b).to_polygon());
    Site::floor(block((0.0, 0.0), (10.0, 6.0)).difference(&block((4.95, -1.0), (5.05, 5.1))), 0.025)
}

fn track(points: &[(f64, f64)]) -> Track {
    let points: Vec<_> = points.iter().map(|&(x, y)| (Position(x, y), true)).collect();
    Track::from_points(&points).unwrap()
}

#[test]
fn a_scribble_sweeps_what_its_polygon_covers() {
    let site = two_rooms();
    for seed in 0..20 {
        let mut rng = Rng::seed_from_u64(seed);
        let points: Vec<_> =
            (0..12).map(|_| (rng.random_range(0.1..4.9), rng.random_range(0.1..5.9))).collect();
        let width = rng.random_range(0.2..0.8);
        let report = SiteCover::new(width).report(&site, &[track(&points)]).unwrap();
        let lines: Vec<_> =
            segments(&Vec::from_iter(points.iter().map(|&at| Coord::from(at)))).collect();
        let exact = swath(&lines, width / 2.0, 1e-4).intersection(&site.work).unsigned_area();
        let swept = report.summary().ground.swept_m2;
        assert!((swept / exact - 1.0).abs() < 0.005, "seed {seed}: {swept}, not {exact}");
    }
}

#[test]
fn only_ground_that_the_tool_comes_back_to_is_swept_twice() {
    let twice = |cover: SiteCover, points: &[(f64, f64)]| {
        cover.report(&two_rooms(), &[track(points)]).unwrap().summary().ground.twice_m2
    };
    let dense: Vec<_> =
        (0..300).map(|k| (1.0 + 0.01 * f64::from(k), 1.0 + 0.004 * f64::from(k % 2))).collect();
    assert_eq!(twice(SiteCover::new(0.4), &dense), 0.0);
    // The second lane lies half on the first.
    let lanes = [(0.5, 1.0), (4.5, 1.0), (4.5, 1.2), (0.5, 1.2)];
    for cover in [SiteCover::new(0.4), SiteCover::new(0.4).tool_shape(ToolShape::Bar)] {
        assert!((twice(cover, &lanes) - 0.8).abs() < 0.08);
    }
}

#[test]
fn rooms_get_their_own_ground_and_time_and_a_jump_counts_for_nothing() {
    let timed =
        track(&[(1.0, 1.0), (4.0, 1.0), (7.0, 1.0), (9.0, 1.0)]).timed(&[5.0, 15.0, 16.0, 46.0]);
    let report = SiteCover::new(0.5).rooms(true).report(&two_rooms(), &[timed.unwrap()]).unwrap();
    let summary = report.summary();
    let rooms =
        summary.areas.iter().map(|it| ((10.0 * it.ground.swept_m2).round(), it.ground.time_s));
    assert_eq!(rooms.collect::<Vec<_>>(), [(17.0, Some(10.0)), (12.0, Some(31.0))]);
    assert_eq!(
        (summary.length_m, summary.ground.time_s, summary.working_s),
        (5.0, Some(41.0), Some(40.0))
    );
    assert!(report.warning_details()[0].to_string().contains("jumps through a wall"));
}

#[test]
fn a_keepout_is_no_work_and_a_track_off_the_map_is_refused() {
    let cover =
        SiteCover::new(0.5).keepout(&Area::rectangle(Position(0.0, 0.0), Position(2.0, 2.0)));
    let report = cover.report(&two_rooms(), &[track(&[(3.0, 3.0), (4.0, 3.0)])]).unwrap();
    assert_eq!(report.summary().ground.work_m2, 55.49);
    let error =
        cover.report(&two_rooms(), &[track(&[(3.0, 3.0), (40.0, 3.0), (41.0, 3.0)])]).unwrap_err();
    assert!(error.to_string().contains("off the map"), "{error}");
}
