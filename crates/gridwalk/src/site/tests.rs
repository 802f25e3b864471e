//! Sites from polygons and pixels.

use geo::Area as _;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::Track;
use crate::geometry::{perimeter, toward};

fn polygon(corners: &[(f64, f64)]) -> Area {
    Area::polygon(&corners.iter().map(|&(x, y)| Position(x, y)).collect::<Vec<_>>())
}

fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Area {
    Area::rectangle(Position(left, bottom), Position(right, top))
}

fn lawn(work: &[Area]) -> Site {
    Site::from_areas(work, &[], &[]).unwrap()
}

/// The number of parts, and of holes.
fn topology(ground: &MultiPolygon) -> (usize, usize) {
    (ground.0.len(), ground.iter().map(|part| part.interiors().len()).sum())
}

#[test]
fn areas_that_share_an_edge_to_within_two_centimetres_become_one() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for case in 0..60 {
        let (turn, steps) = (toward(rng.random_range(0.0..6.3)), rng.random_range(1..40));
        let turned = |corners: Vec<(f64, f64)>| {
            let turn = |(x, y)| (x * turn.x - y * turn.y, x * turn.y + y * turn.x);
            polygon(&corners.into_iter().map(turn).collect::<Vec<_>>())
        };
        let stray = [1e-7, 1e-4, 0.019][case % 3];
        let seam = (0..=steps).map(|n| {
            (rng.random_range(-stray..stray), 5.0 - 3.0 * f64::from(n) / f64::from(steps))
        });
        let right = turned(seam.chain([(7.0, 2.0), (7.0, 5.0)]).collect());
        let left = turned(vec![(-8.0, 0.0), (0.0, 0.0), (0.0, 8.0), (-8.0, 8.0)]);
        let (both, with_drive) =
            ([left.clone(), right.clone()], Site::from_areas(&[left], &[right], &[]));
        for site in [lawn(&both), with_drive.unwrap()] {
            assert_eq!((topology(&site.free), site.warnings.len()), ((1, 0), 0), "case {case}");
            // Only the last few centimetres of a tapering crack may stay.
            assert!((45.9..47.1).contains(&perimeter(&site.free)), "case {case}");
            assert!((site.free.unsigned_area() - 85.0).abs() < 0.01, "case {case}");
        }
    }
}

#[test]
fn ground_without_a_seam_keeps_every_corner() {
    let slit =
        [(0.0, 0.0), (9.0, 0.0), (9.0, 4.0), (3.0, 4.0), (3.0, 4.01), (9.0, 4.01), (9.0, 9.0)];
    let crossing = polygon(&[(8.0, 6.0), (12.0, 9.0), (12.0, 8.0)]);
    let drawn =
        [polygon(&slit), crossing, rectangle(-3.0, -3.0, 0.0, 0.0), rectangle(7.0, 0.0, 12.0, 1.0)];
    let polygons: Vec<_> =
        drawn.iter().flat_map(|area| area.projected(Frame::Metres).unwrap()).collect();
    let site = lawn(&drawn);
    assert_eq!(site.hash(), Site::floor(mend::region(&polygons), 0.0).hash());
    assert_eq!(site.warnings.len(), 0);
}

#[test]
fn a_pinhole_is_closed_but_an_exclusion_or_a_drawn_hole_never() {
    let notched =
        [(0.0, 0.0), (6.0, 0.0), (6.0, 3.995), (5.5, 4.0), (6.0, 4.005), (6.0, 8.0), (0.0, 8.0)];
    let halves = [polygon(&notched), rectangle(5.999, 0.0, 12.0, 8.0)];
    assert_eq!(topology(&lawn(&halves).work), (1, 0));
    let fenced = Site::from_areas(&halves, &[], &[rectangle(6.0, -1.0, 6.001, 9.0)]).unwrap();
    assert_eq!(topology(&fenced.free), (2, 0));
    let rings = [rectangle(0.0, 0.0, 6.0, 8.0), rectangle(1.0, 1.0, 1.005, 3.0)];
    let holed =
        Area::polygons(vec![rings.into_iter().flat_map(|ring| ring.polygons.concat()).collect()]);
    assert_eq!(topology(&lawn(&[holed, halves[1].clone()]).work), (1, 1));
}

#[test]
fn a_wider_gap_stays_and_is_named_with_its_place() {
    let site =
        lawn(&[rectangle(0.0, 0.0, 6.0, 8.0), polygon(&[(6.03, 2.0), (9.0, 2.0), (6.2, 5.0)])]);
    assert_eq!(topology(&site.free), (2, 0));
    assert!(
        matches!(&site.warnings[..], [text] if text.contains("3.0 cm at 6.03,2")),
        "{:?}",
        site.warnings
    );
}

#[test]
fn an_outline_that_is_walked_again_keeps_its_ground_but_a_loop_does_not() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    for steps in [130, 150, 185, 200, 300] {
        let step = |n| (toward(f64::from(n) * 0.0628) * rng.random_range(9.97..10.03)).x_y();
        let walked = lawn(&[polygon(&(0..steps).map(step).collect::<Vec<_>>())]);
        assert!((walked.work.unsigned_area() - 314.0).abs() < 2.0, "{steps} steps");
    }
    let round_a_bed = [
        (0.0, 0.0),
        (6.0, 0.0),
        (6.0, 6.0),
        (4.0, 6.0),
        (4.0, 4.0),
        (10.0, 4.0),
        (10.0, 10.0),
        (0.0, 10.0),
    ];
    assert_eq!(lawn(&[polygon(&round_a_bed)]).work.unsigned_area(), 80.0);
}

#[test]
fn sites_and_tracks_are_built_from_degrees_pixels_and_points() {
    let field =
        Site::from_degrees(&[rectangle(10.0, 60.0, 10.001, 60.001).named("North")], &[], &[])
            .unwrap();
    assert!((field.areas()[0].work_m2() - 55.8 * 111.41).abs() < 2.0);
    assert_eq!((field.areas()[0].name(), field.outdoors), (Some("North"), true));
    assert!(Site::from_degrees(&[rectangle(0.0, 0.0, 1.0, 91.0)], &[], &[]).is_err());

    let floor = |width, options| {
        Site::from_occupancy(&[0, 100, -1, 60], width, 0.5, [1.0, 2.0, 0.0], options)
    };
    assert_eq!(
        floor(2, ReadOptions::new()).unwrap().hash(),
        lawn(&[rectangle(1.0, 2.0, 1.5, 2.5)]).hash()
    );
    assert_eq!(floor(2, ReadOptions::new().unknown_is_free()).unwrap().work.unsigned_area(), 0.5);
    assert!(floor(3, ReadOptions::new()).is_err() && floor(0, ReadOptions::new()).is_err());

    let points = [(0.0, true), (1.0, true), (2.0, false), (3.0, true), (4.0, false)];
    let track = Track::from_points(&points.map(|(x, on)| (Position(x, 0.0), on))).unwrap();
    assert_eq!(
        (track.strokes, track.last),
        (vec![vec![[0.0, 0.0], [1.0, 0.0]], vec![[3.0, 0.0]]], [4.0, 0.0])
    );
}
