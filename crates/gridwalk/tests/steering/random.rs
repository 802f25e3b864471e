//! Random lawns and floors under random settings: each gives a checked plan, with nothing to tune.

use std::f64::consts::TAU;

use gridwalk::{End, LapOrder, Pattern, Side};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::*;

/// A star-shaped lawn with beds. The middle is free.
fn random_lawn(rng: &mut Rng) -> Site {
    let count = rng.random_range(4..10);
    let corner = |number: i32| {
        let (sin, cos) = (TAU * f64::from(number) / f64::from(count)).sin_cos();
        let radius = rng.random_range(8.0..14.0);
        at(radius * cos, radius * sin)
    };
    let outline: Vec<_> = (0..count).map(corner).collect();
    let beds: Vec<_> = (0..rng.random_range(0..3)).map(|_| bed(rng, 3.0..6.0, 2.5)).collect();
    Site::from_areas(&[Area::polygon(&outline)], &[], &beds).unwrap()
}

/// A hall round the origin, and beyond a wall with a door a room with furniture.
fn random_floor(rng: &mut Rng) -> Site {
    let (door, width) = (rng.random_range(-5.0..4.0), rng.random_range(1.0..3.0));
    let mut obstacles =
        vec![rectangle(4.0, -7.0, 4.1, door), rectangle(4.0, door + width, 4.1, 9.0)];
    obstacles.extend((0..rng.random_range(0..4)).map(|_| bed(rng, 4.0..9.0, 1.5)));
    Site::from_areas(&[rectangle(-6.0, -6.0, 12.0, 8.0)], &[], &obstacles).unwrap()
}

fn bed(rng: &mut Rng, range: std::ops::Range<f64>, largest: f64) -> Area {
    let (x, y) = (rng.random_range(range), rng.random_range(-5.0..5.0));
    rectangle(x, y, x + rng.random_range(0.1..largest), y + rng.random_range(0.1..largest))
}

fn random_job(rng: &mut Rng) -> SiteCover {
    type Setting = fn(SiteCover, &mut Rng) -> SiteCover;
    const SETTINGS: [Setting; 11] = [
        |job, _| job.laps(LapOrder::First),
        |job, rng| job.edge_side(if rng.random() { Side::Left } else { Side::Right }),
        |job, rng| job.edge_laps(rng.random_range(0..4)),
        |job, rng| job.transit_clearance(rng.random_range(0.1..1.0)),
        |job, rng| job.sweep(rng.random_range(0.95..0.997)),
        |job, rng| job.overlap(rng.random_range(0.0..0.3)),
        |job, rng| job.zone(&rectangle(-20.0, -3.0, rng.random_range(0.0..8.0), 20.0)),
        |job, _| job.keepout(&rectangle(-4.0, 3.0, -3.0, 4.0)),
        |job, rng| job.battery(rng.random_range(250.0..500.0)),
        |job, _| job.robot(Robot::at(at(-1.0, -1.0)).end(End::Anywhere)),
        |job, _| job.battery(200.0).trips(1),
    ];
    let start = Robot::at(at(0.0, 0.0)).heading(rng.random_range(0.0..360.0));
    let job = SiteCover::new(rng.random_range(0.7..1.6))
        .robot_radius(rng.random_range(0.3..0.7))
        .turn_radius(rng.random_range(0.2..2.0))
        .reverse(rng.random())
        .speed(1.0)
        .robot(start);
    let job = match rng.random_range(0..4) {
        0 => job.pattern(Pattern::Rings),
        1 => job.pattern(Pattern::Stripes),
        2 => job.pattern(Pattern::Stripes).angles(&[rng.random_range(0.0..180.0)]),
        _ => job,
    };
    SETTINGS.iter().fold(job, |job, set| if rng.random_bool(0.2) { set(job, rng) } else { job })
}

/// `STEERING_SEEDS=100..400` tries others.
#[test]
fn random_jobs_give_checked_plans() {
    let seeds = std::env::var("STEERING_SEEDS").unwrap_or("0..12".into());
    let (first, last) = seeds.split_once("..").unwrap();
    let fault = |seed: u64| {
        let rng = &mut Rng::seed_from_u64(seed);
        let site = if seed.is_multiple_of(2) { random_lawn(rng) } else { random_floor(rng) };
        random_job(rng).run(&site, &quick()).err().map(|error| format!("seed {seed}: {error}"))
    };
    let faults: Vec<_> =
        (first.parse().unwrap()..last.parse().unwrap()).filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
