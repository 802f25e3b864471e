//! Random sites under random options get a checked plan or a clear refusal.

use std::f64::consts::TAU;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::search::Rng;
use crate::{End, ErrorKind};

const SIZE: f64 = 6.0;

fn somewhere(rng: &mut Rng) -> Position {
    at(rng.random_range(0.0..SIZE), rng.random_range(0.0..SIZE))
}

fn star(centre: Position, radius: f64, rng: &mut Rng) -> Area {
    let count = rng.random_range(4..12);
    let corner = |number| {
        let angle = (f64::from(number) + rng.random::<f64>()) * TAU / f64::from(count);
        let radius = radius * rng.random_range(0.3..1.0);
        at(centre.x() + radius * angle.cos(), centre.y() + radius * angle.sin())
    };
    Area::polygon(&(0..count).map(corner).collect::<Vec<_>>())
}

/// A lawn with beds, paths and further patches.
pub(super) fn polygons(rng: &mut Rng) -> Site {
    let mut areas = [vec![star(at(SIZE / 2.0, SIZE / 2.0), 0.8 * SIZE, rng)], vec![], vec![]];
    for _ in 0..rng.random_range(0..7) {
        let area = star(somewhere(rng), rng.random_range(0.1..1.5), rng);
        areas[rng.random_range(0..5).min(2)].push(area);
    }
    Site::from_areas(&areas[0], &areas[1], &areas[2]).unwrap()
}

/// A floor with walls, furniture and specks on pixels of 5 cm.
pub(super) fn pixels(rng: &mut Rng) -> Site {
    let (count, mut obstacles) = (rng.random_range(0..40), Vec::new());
    for _ in 0..count {
        let [x, y] = [(); 2].map(|()| f64::from(rng.random_range(0..120)));
        let [wide, high] = [(); 2].map(|()| *[1.0, 1.0, 1.0, 3.0, 12.0, 50.0].choose(rng).unwrap());
        obstacles.push(rectangle(0.05 * x, 0.05 * y, 0.05 * (x + wide), 0.05 * (y + high)));
    }
    floor(SIZE, SIZE, &obstacles)
}

fn options(rng: &mut Rng) -> SiteCover {
    let mut pick = |values: &[f64]| *values.choose(rng).unwrap();
    let mut cover = SiteCover::new(pick(&[0.15, 0.3, 0.5, 1.0, 2.5]))
        .robot_radius(pick(&[0.02, 0.1, 0.15, 0.25, 0.4]))
        .clearance(pick(&[0.0, 0.0, 0.05]))
        .overlap(pick(&[0.0, 0.1, 0.1, 0.5]))
        .edge_laps(pick(&[0.0, 1.0, 1.0, 2.0, 100.0]) as u32)
        .speed(pick(&[0.5, 0.5, 2.0]))
        .turn_time(pick(&[0.0, 2.0, 2.0, 9.0]));
    let battery = rng.random_bool(0.3).then(|| rng.random_range(20.0..200.0));
    if let Some(battery) = battery {
        cover = cover.battery(battery);
        cover = if rng.random_bool(0.3) { cover.trips(2) } else { cover };
    }
    for _ in 0..rng.random_range(0..3) {
        let end = [End::Dock, End::Dock, End::Anywhere, End::At(somewhere(rng))];
        let robot = Robot::at(somewhere(rng)).end(*end.choose(rng).unwrap());
        let left = battery.filter(|_| rng.random()).map(|battery| battery / 3.0);
        cover = cover.robot(left.map_or(robot, |left| robot.battery_left(left)));
    }
    match rng.random_range(0..6) {
        0 => cover.zone(&star(somewhere(rng), 3.0, rng)),
        1 => cover.keepout(&star(somewhere(rng), 2.0, rng)),
        2 => cover.angle(rng.random_range(-180.0..180.0)),
        _ => cover,
    }
}

fn plan_or_refuse(site_of: fn(&mut Rng) -> Site) {
    let mut planned = 0;
    for seed in 0..40 {
        let mut rng = Rng::seed_from_u64(seed);
        let (site, cover) = (site_of(&mut rng), options(&mut rng));
        match cover.run(&site, &quick()) {
            Ok(_) => planned += 1,
            Err(error) => {
                let clear = error.kind() != ErrorKind::Bug && error.setting().is_some();
                assert!(clear, "seed {seed}: {error}\n{cover:?}");
            }
        }
    }
    assert!(planned >= 18, "only {planned} jobs were planned");
}

#[test]
fn random_polygons() {
    plan_or_refuse(polygons);
}

#[test]
fn random_pixel_floors() {
    plan_or_refuse(pixels);
}
