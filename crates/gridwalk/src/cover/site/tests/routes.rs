//! Courses against the plain polylines that they stand for.

use rand::{RngExt, SeedableRng};

use super::*;
use crate::cover::site::route::{Course, Polyline, StretchKind};
use crate::machine::Drive;
use crate::search::Rng;

/// Closed, with steps of up to 7 m.
fn random_lap(rng: &mut Rng) -> Polyline {
    let count = rng.random_range(3..9);
    let corner = |_| Coord { x: rng.random_range(0.0..5.0), y: rng.random_range(0.0..5.0) };
    let mut points: Vec<_> = (0..count).map(corner).collect();
    points.push(points[0]);
    Polyline::through(points, StretchKind::Lap)
}

#[test]
fn a_course_keeps_the_corners_and_the_time_of_its_polyline() {
    let (drive, rng) = (Drive::new(0.5, 2.0), &mut Rng::seed_from_u64(1));
    for _ in 0..200 {
        let line = random_lap(rng);
        let course = Course::from(&line);
        assert_eq!(course.reversed().reversed().polyline().points, line.points);
        for seconds in [course.seconds(drive), course.reversed().seconds(drive)] {
            assert!((seconds - drive.seconds_along(&line.points)).abs() < 1e-9, "{line:?}");
        }
    }
}

#[test]
fn pieces_join_exactly_and_lose_nothing() {
    let rng = &mut Rng::seed_from_u64(2);
    for _ in 0..200 {
        let (near, metres) = (random_lap(rng).end(), rng.random_range(0.3..4.0));
        let lap = Course::from(&random_lap(rng));
        let course = lap.begun_near(near, 0.2);
        assert_eq!(course.start().at, course.end().at);
        let pieces = course.cut(metres, 0.02, |_| true);
        assert!(
            pieces
                .windows(2)
                .all(|it| it[0].end().at == it[1].start().at && it[0].metres() >= metres)
        );
        assert!(pieces.iter().all(|piece| piece.metres() < 1.6 * metres), "{lap:?}");
        assert!((pieces.iter().map(Course::metres).sum::<f64>() - lap.metres()).abs() < 1e-9);
        assert_eq!(course.cut(metres, 0.02, |_| false).len(), 1);
    }
}
