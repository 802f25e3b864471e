//! The planner's indexes and counts against plain ways of getting the same answers.

use geo::{Contains, Distance, Euclidean, Line};
use rand::{RngExt, SeedableRng};

use super::random::{pixels, polygons};
use super::*;
use crate::cover::routing::{APART, Costs, Port};
use crate::cover::site::bound::{driving_times, round_trip_time};
use crate::cover::site::coverage::{Exposed, Scanlines};
use crate::cover::site::links::Known;
use crate::cover::site::links::straight::{Roadmap, Router, Transits};
use crate::cover::site::route::{Polyline, Stop, StretchKind};
use crate::cover::site::space::FreeSpace;
use crate::cover::site::space::Terminal;
use crate::geometry::Clearance;
use crate::geometry::{distance_to, edges};
use crate::plan::SiteJob;
use crate::search::Rng;

fn sites() -> impl Iterator<Item = (Site, Rng)> {
    (0..8).map(|seed| {
        let mut rng = Rng::seed_from_u64(seed);
        (if seed % 2 == 0 { pixels(&mut rng) } else { polygons(&mut rng) }, rng)
    })
}

fn point(rng: &mut Rng) -> Coord {
    Coord { x: rng.random_range(-2.0..8.0), y: rng.random_range(-2.0..8.0) }
}

fn line(rng: &mut Rng) -> Line {
    let (start, way) = (point(rng), (point(rng) - point(rng)) * rng.random::<f64>().powi(2));
    let ways = [way, Coord { x: way.x, y: 0.0 }, Coord { x: 0.0, y: way.y }, Coord::zero()];
    Line::new(start, start + ways[rng.random_range(0..4)])
}

#[test]
fn clearance_agrees_with_the_distance_to_every_edge() {
    for (site, mut rng) in sites() {
        let radius = rng.random_range(0.02..0.5);
        let walls = Clearance::new(&site.free, radius);
        for line in (0..3000).map(|_| line(&mut rng)) {
            let inside = site.free.contains(&line.start);
            assert_eq!(walls.contain(line.start), inside, "{line:?}");
            let clear = || edges(&site.free).all(|edge| Euclidean.distance(&edge, &line) >= radius);
            assert!(!inside || walls.clear(line) == clear(), "{line:?}");
        }
    }
}

#[test]
fn scanlines_agree_with_random_points_and_their_prices_with_a_recount() {
    for (site, mut rng) in sites() {
        let mut lines: Vec<_> = (0..60).map(|_| line(&mut rng)).collect();
        let counted = |lines: &[Line]| {
            let mut scanlines = Scanlines::new(&site.free, 0.6, 0.03, 0.4);
            scanlines.sweep(lines.iter().copied());
            scanlines
        };
        let mut scanlines = counted(&lines);
        for at in (0..200).map(|step| step % 59) {
            let (new, before) = ([line(&mut rng), line(&mut rng)], scanlines.missed());
            let price = scanlines.price(&lines[at..at + 2], &new);
            scanlines.replace(&lines[at..at + 2], &new);
            lines[at..at + 2].copy_from_slice(&new);
            assert!((scanlines.missed() - before - price).abs() < 1e-9);
        }
        assert_eq!(scanlines.missed(), counted(&lines).missed());
        for kept in [3, 1, 2] {
            let mut new: Vec<_> = lines.iter().step_by(kept).copied().collect();
            (0..20).for_each(|at| new.insert(at, line(&mut rng)));
            scanlines.exchange(&lines, &new);
            lines = new;
            assert!(scanlines.gaps().eq(counted(&lines).gaps()));
        }
        let missed = |point: &Coord| {
            site.free.contains(point) && lines.iter().all(|&line| distance_to(line, *point) > 0.4)
        };
        let sampled = (0..40_000).map(|_| point(&mut rng)).filter(missed).count() as f64 / 400.0;
        assert!((scanlines.missed() - sampled).abs() < 0.8, "{} and {sampled}", scanlines.missed());
    }
}

#[test]
fn exposed_ground_prices_a_change_as_the_scanlines_do_and_never_too_low() {
    let mut gains = 0;
    for (site, mut rng) in sites() {
        let lines: Vec<_> = (0..40).map(|_| line(&mut rng)).collect();
        let (mut scanlines, mut exposed) =
            (Scanlines::new(&site.free, 0.6, 0.03, 0.4), Exposed::default());
        scanlines.sweep(lines.iter().copied());
        for count in (1..=5).cycle().take(200) {
            let mut here = point(&mut rng);
            let step = |_| {
                let start = here;
                here = start + line(&mut rng).delta() * 0.3;
                Line::new(start, here)
            };
            let old = &Vec::from_iter((0..count).map(step));
            scanlines.replace(&[], old);
            let mut moved = |at: Coord| at + (point(&mut rng) - point(&mut rng)) * 0.005;
            let new = old.iter().take(Exposed::MOST_PASSES);
            let new: Vec<_> =
                new.map(|line| Line::new(moved(line.start), moved(line.end))).collect();
            let truth = scanlines.price(old, &new);
            let mut price = |margin: f64| {
                scanlines.expose(old, margin, &mut exposed);
                let missed = exposed.missed(&new, f64::INFINITY).unwrap();
                assert_eq!(exposed.missed(&new, missed - 1e-3), None);
                missed - exposed.missed_now
            };
            assert!(price(0.0) > truth - 1e-3, "{old:?}");
            // Ground is exposed only beside passes that meet a row.
            let is_inside = old.iter().all(|line| site.free.contains(&line.start));
            assert!(!is_inside || (price(12.0) - truth).abs() < 2e-3, "{old:?}");
            scanlines.replace(old, &[]);
            gains += usize::from(is_inside && truth < -0.01);
        }
    }
    assert!(gains > 10, "{gains}");
}

#[test]
fn transits_take_the_time_that_they_cost_and_no_less_than_the_bound() {
    for (site, mut rng) in sites() {
        let job = SiteJob::new(0.3);
        let space = FreeSpace::new(job.machine(), job.ground(&site).unwrap(), site.margin);
        let by_size = |a: &&geo::Polygon, b: &&geo::Polygon| {
            geo::Area::unsigned_area(*a).total_cmp(&geo::Area::unsigned_area(*b))
        };
        let component = space.components.iter().max_by(by_size).unwrap();
        let roadmap = Roadmap::new(&space, &component.clone().into(), space.tolerance());
        let lines = std::iter::repeat_with(|| line(&mut rng));
        let lanes =
            lines.filter(|line| line.start != line.end && component.contains(line)).take(12);
        let strips: Vec<_> =
            lanes.map(|l| Polyline::through(vec![l.start, l.end], StretchKind::Lane)).collect();
        let home = (strips[0].points[0] + strips[0].end()) / 2.0;
        let terminals = [Terminal::in_the_open(home)];
        let [forward, backward] = [(); 2].map(|()| Transits::new(&roadmap, &strips, &terminals));

        let pairs: Vec<(Port, Port)> = (0..24).flat_map(|a| (0..24).map(move |b| (a, b))).collect();
        for &(from, to) in pairs.iter().rev() {
            backward.transit_below(to, from, rng.random_range(0..20_000));
        }
        for &(from, to) in pairs.iter().filter(|(from, to)| from / 2 != to / 2) {
            let cost = forward.transit(from, to);
            assert!(cost < APART && backward.transit_below(to, from, cost).is_none());
            assert_eq!(backward.transit_below(to, from, cost + 1), Some(cost));
            let path = forward.drive(0, &[from ^ 1, to], None).unwrap();
            assert!(path.stretches().all(|(line, _)| space.clearance.clear(line)));
            let services = forward.service(from as usize / 2) + forward.service(to as usize / 2);
            let priced = (forward.transit(24, from ^ 1) + cost + services) as f64 / 1e3;
            assert!((-1e-6..0.5).contains(&(priced - path.seconds(space.machine.drive))));
        }
        for port in (0..24).step_by(2) {
            let (path, goal) =
                (forward.drive(0, &[port], Some(0)).unwrap(), strips[port as usize / 2].end());
            let least = round_trip_time(&space, home, goal, 0.05);
            let straight = 2.0 * space.machine.drive.driving((goal - home).norm() - 0.15);
            assert!(straight <= least && least <= path.seconds(space.machine.drive), "{goal:?}");
        }
        let places: Vec<_> = strips.iter().map(|strip| strip.points[0]).collect();
        for (port, least) in (0..).step_by(2).zip(driving_times(&space, home, 0.0, &places)) {
            let path = forward.drive(0, &[port], None).unwrap();
            let way = path.stretches().rev().skip(1).map(|(line, _)| line.delta().norm());
            assert!(least <= space.machine.drive.driving(way.sum::<f64>()));
        }
    }
}

#[test]
fn a_limit_changes_only_whether_a_transit_is_found() {
    let mut beyond = 0;
    for (site, mut rng) in sites() {
        let job = SiteJob::new(0.3);
        let space = FreeSpace::new(job.machine(), job.ground(&site).unwrap(), site.margin);
        let roadmap = Roadmap::new(&space, &space.components, space.tolerance());
        let router = Router::new(&roadmap);
        let stops = std::iter::repeat_with(|| {
            Stop::new(point(&mut rng), Some(rng.random_range(-3.0..3.0)))
        });
        let stops = Vec::from_iter(stops.filter(|it| space.components.contains(&it.at)).take(60));
        for (pair, share) in stops.windows(2).zip([0.6, 0.99, 1.01, 2.0].into_iter().cycle()) {
            let seconds = router.seconds(pair[0], pair[1]);
            let limit = share * seconds.min(1e3);
            match router.seconds_below(pair[0], pair[1], limit) {
                Known::Exactly(found) => assert_eq!(found, seconds),
                Known::AtLeast(least) => {
                    assert!((limit..=seconds + 1e-9).contains(&least), "{least} for {seconds}");
                    beyond += 1;
                }
            }
        }
    }
    assert!(beyond > 100, "{beyond}");
}
