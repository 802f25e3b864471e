//! The bound on a plan's time, against routes that are known to be quick.

use rand::{RngExt, SeedableRng};

use super::random::{pixels, polygons};
use super::*;
use crate::End;
use crate::cover::site::bound::{ForcedTurning, sweeping_time};
use crate::cover::site::fleet::RegionFleet;
use crate::cover::site::space::{FreeSpace, TerminalFinder};
use crate::geometry::{segments, swath, toward};
use crate::plan::{Body, SiteJob};
use crate::search::Rng;

fn bound(cover: SiteCover, site: &Site) -> f64 {
    summary(&cover.run(site, &quick()).unwrap()).lower_bound
}

/// The job with its robots in their places.
fn placed(cover: &SiteCover, site: &Site) -> SiteJob {
    let Body::Site(plan) = cover.run(site, &quick()).unwrap().body else { panic!("not on a site") };
    plan.job
}

/// The space of a job, and the turning that it forces.
fn turning_of(job: &SiteJob, site: &Site) -> (FreeSpace, Option<ForcedTurning>) {
    let space = FreeSpace::new(job.machine(), job.ground(site).unwrap(), site.margin);
    let finder = TerminalFinder::new(&space, site).unwrap();
    let fleets = RegionFleet::all(job, site.frame, &finder, None).unwrap();
    let turning = ForcedTurning::find(job, &space, &fleets, &Search::new(), &|| ());
    (space, turning)
}

#[test]
fn no_route_sweeps_its_own_swath_quicker_than_the_bound_and_lanes_come_close() {
    let site = floor(8.0, 4.0, &[]);
    let job =
        placed(&SiteCover::exact(0.1).robot(Robot::at(at(0.1, 0.1)).end(End::Anywhere)), &site);
    let (space, turning) = turning_of(&job, &site);
    let turning_over_the_bound = |points: &[Coord]| {
        let swept = swath(&Vec::from_iter(segments(points)), space.machine.tool.reach(), 1e-4);
        let area = geo::Area::unsigned_area(&swept);
        let [plain, turned] = [None, turning.as_ref()]
            .map(|turning| sweeping_time(&job, &space, &swept, area, &[], turning));
        let (drive, metres) = (space.machine.drive, segments(points).map(|it| it.delta().norm()));
        let seconds = drive.seconds_along(points);
        assert!(seconds >= turned, "{seconds} s beat {turned} s: {points:?}");
        (seconds - drive.driving(metres.sum())) / (turned - plain)
    };
    let lane = |lane: u32| {
        let ends = if lane.is_multiple_of(2) { [0.1, 7.9] } else { [7.9, 0.1] };
        ends.map(|x| Coord { x, y: 0.1 + 0.09 * f64::from(lane) })
    };
    let lanes = turning_over_the_bound(&Vec::from_iter((0..43).flat_map(lane)));
    assert!(lanes < 1.35, "{lanes}");
    // Long chords from wall to wall turn least for what they sweep.
    let rng = &mut Rng::seed_from_u64(1);
    for count in 2..20 {
        let end =
            |number: usize| Coord { x: [0.05, 7.95][number % 2], y: rng.random_range(0.05..3.95) };
        let start = Coord { x: 0.1, y: 0.1 };
        turning_over_the_bound(&Vec::from_iter([start].into_iter().chain((1..count).map(end))));
    }
}

#[test]
fn a_circle_meets_the_bound_of_a_closed_route_and_an_open_one_may_stop_short() {
    let (site, centre) = (floor(4.0, 4.0, &[]), Coord { x: 2.0, y: 2.0 });
    let circle = Vec::from_iter((0..=360).map(|at| centre + toward(f64::from(at).to_radians())));
    let metres_short = |robot: Robot<Position>| {
        let job = placed(&SiteCover::exact(0.5).turn_time(1e-6).robot(robot), &site);
        let (space, turning) = turning_of(&job, &site);
        let swept = swath(&Vec::from_iter(segments(&circle)), space.machine.tool.reach(), 1e-5);
        let area = geo::Area::unsigned_area(&swept);
        let least = sweeping_time(&job, &space, &swept, area, &[], turning.as_ref());
        (space.machine.drive.seconds_along(&circle) - least) / space.machine.drive.driving(1.0)
    };
    let start = Robot::at(at(3.0, 2.0));
    let (closed, open) = (metres_short(start), metres_short(start.end(End::Anywhere)));
    assert!((0.0..0.1).contains(&closed), "{closed}");
    // The ground under the tool at its start is worth π r / 2 = 0.36 m more.
    assert!((0.39..0.49).contains(&open), "{open}");
}

#[test]
fn long_searches_do_not_beat_it() {
    for seed in 0..4 {
        let rng = &mut Rng::seed_from_u64(seed);
        let site = if seed % 2 == 0 { pixels(rng) } else { polygons(rng) };
        let cover =
            SiteCover::exact(0.9).robot_radius(0.3).turn_time([2.0, 10.0][seed as usize / 2]);
        let plan = cover.run(&site, &Search::new().effort(Effort::Best)).unwrap();
        let SiteSummary { time_s, length_m, lower_bound, .. } = *summary(&plan);
        let plain = bound(cover.turn_time(0.0), &site);
        assert!(plain <= 2.0 * length_m && 1.1 * plain < lower_bound, "seed {seed}: {plain}");
        assert!(lower_bound <= time_s, "seed {seed}: {lower_bound} against {time_s}");
    }
}

#[test]
fn a_wall_with_a_door_forces_more_turning() {
    let turning = |site: Site| bound(job(), &site) - bound(job().turn_time(0.0), &site);
    let (hall, rooms) = (turning(floor(8.0, 4.0, &[])), turning(two_rooms(0.6)));
    assert!(rooms > 1.15 * hall, "{rooms} against {hall}");
}

#[test]
fn turns_in_a_dock_are_free_and_others_still_count() {
    let site = floor(12.0, 8.0, &[]);
    let [plain, charged, whole] =
        [job().turn_time(0.0), job().battery(300.0), job()].map(|cover| bound(cover, &site));
    assert!(1.05 * plain < charged && charged < whole, "{plain}, {charged}, {whole}");
}
