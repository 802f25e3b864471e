//! The clever parts against naive twins. Whole plans are tested in `tests/steering`.

use std::f64::consts::TAU;

use geo::{Coord, Distance, Euclidean};
use rand::{RngExt, SeedableRng};

use super::links::{CurveFinder, Endpoint, PoseRoadmap};
use super::turning::TurningSpace;
use crate::cover::site::route::Course;
use crate::cover::site::space::FreeSpace;
use crate::geometry::{Vector, edges, toward};
use crate::machine::{Pose, Segment};
use crate::plan::SiteJob;
use crate::search::Rng;
use crate::{Area, Position, Site};

/// 12 × 8 m with a wall half across it and a post, for a body of 0.3 m and a radius of 1 m.
fn hall(reverse: bool) -> (FreeSpace, SiteJob) {
    let rectangle = |[a, b, c, d]: [f64; 4]| Area::rectangle(Position(a, b), Position(c, d));
    let obstacles = [[6.0, -1.0, 6.1, 5.5], [9.0, 3.0, 9.3, 3.3]].map(rectangle);
    let site = Site::from_areas(&[rectangle([0.0, 0.0, 12.0, 8.0])], &[], &obstacles).unwrap();
    let job = SiteJob { turn_radius: 1.0, reverse, ..SiteJob::new(0.6) };
    (FreeSpace::new(job.machine(), job.ground(&site).unwrap(), site.margin), job)
}

fn random_pose(turning: &TurningSpace<'_>, rng: &mut Rng) -> Pose {
    let place = || Coord { x: rng.random_range(0.0..12.0), y: rng.random_range(0.0..8.0) };
    let at =
        std::iter::repeat_with(place).find(|&at| turning.holds(Pose { at, heading: 0.0 })).unwrap();
    Pose { at, heading: rng.random_range(0.0..TAU) }
}

#[test]
fn an_arc_clears_just_when_its_close_chords_keep_from_every_edge() {
    let (space, job) = hall(false);
    let (turning, rng) = (TurningSpace::new(&space, 0, &job, None), &mut Rng::seed_from_u64(1));
    let mut clear = 0;
    for _ in 0..500 {
        let curvature = f64::from(rng.random_range(-1..=1));
        let arc =
            Segment::steered(random_pose(&turning, rng), rng.random_range(-6.0..6.0), curvature);
        let gaps = arc.chords(1e-3).flat_map(|chord| {
            edges(&space.free).map(move |edge| Euclidean.distance(&chord, &edge))
        });
        let spare = gaps.fold(f64::MAX, f64::min) - 0.3;
        assert!(
            if turning.clears(arc) { spare >= 0.0 } else { spare < 2.5 * turning.sag },
            "{arc:?}"
        );
        clear += usize::from(turning.clears(arc));
    }
    assert!((100..400).contains(&clear));
}

/// A terminal's ways come from Dijkstra's search of the whole roadmap, with no goal and no limit.
#[test]
fn a_transit_costs_what_a_whole_search_finds_and_is_driven_in_that_time() {
    for reverse in [false, true] {
        let (space, job) = hall(reverse);
        let (turning, rng) = (TurningSpace::new(&space, 0, &job, None), &mut Rng::seed_from_u64(2));
        let linker = CurveFinder::new(&turning);
        let mut roadmap =
            PoseRoadmap::new(linker, random_pose(&turning, rng), 1.0, &Default::default());
        roadmap.settle(Some(0), true);
        for _ in 0..15 {
            let mut poses = std::iter::repeat_with(|| random_pose(&turning, rng))
                .filter(|&pose| turning.can_circle(pose));
            let (from, to) = (poses.next().unwrap(), poses.next().unwrap());
            let (a, b) = (Endpoint::facing(from), Endpoint::facing(to.flipped()));
            let whole = Endpoint::terminal(&roadmap, from.at, vec![(Course::default(), from)]);
            let price = roadmap.price(&whole, &b, f64::INFINITY).unwrap();
            for (a, b) in [(&a, &b), (&b, &a)] {
                assert!(
                    (roadmap.price(a, b, price.cost + 0.01).unwrap().cost - price.cost).abs()
                        < 1e-3
                );
                assert!(roadmap.price(a, b, price.cost - 0.01).is_none());
            }
            let course = roadmap.course(&a, &b).unwrap();
            assert!(course.seconds(turning.drive) < price.seconds + 1e-3);
            let starts = course.0.iter().map(|step| step.segment.from).chain([to]);
            let ends = [from].into_iter().chain(course.0.iter().map(|step| step.segment.end()));
            for (end, start) in ends.zip(starts) {
                assert!(
                    (end.at - start.at).norm()
                        + (toward(end.heading) - toward(start.heading)).norm()
                        < 1e-5
                );
            }
            assert!(course.0.iter().all(|step| turning.clears(step.segment)));
        }
    }
}
