//! Random sites under random options get a checked plan, or a refusal that a naive search bears out.

use std::f64::consts::TAU;

use geo::Contains;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::{distance_to, edges};
use crate::search::Rng;
use crate::{End, Error, LapOrder, Pattern, Side};

const SIZE: f64 = 6.0;
const JOBS: u64 = 32;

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

/// A job, and the places where its body fits on a lattice.
struct Case {
    site: Site,
    cover: SiteCover,
    fits: Vec<bool>,
    /// The start of each robot, and its end if that lies elsewhere, as places of the lattice.
    robots: Vec<(usize, Option<usize>)>,
}

const SIDE: usize = 100;

fn lattice_point(place: usize) -> Coord {
    Coord { x: (place % SIDE) as f64, y: (place / SIDE) as f64 } * (SIZE / SIDE as f64)
}

fn pattern_options(mut cover: SiteCover, rng: &mut Rng) -> SiteCover {
    let pattern = *[Pattern::Fastest, Pattern::Stripes, Pattern::Stripes, Pattern::Rings]
        .choose(rng)
        .unwrap();
    for _ in 0..rng.random_range(0..3) {
        cover = match rng.random_range(0..6) {
            0 => cover.laps(*[LapOrder::First, LapOrder::Last].choose(rng).unwrap()),
            1 => cover.edge_side(*[Side::Left, Side::Right].choose(rng).unwrap()),
            2 => cover.sweep(*[0.9, 0.999, 1.0].choose(rng).unwrap()),
            3 => cover.transit_clearance(0.3),
            _ if pattern == Pattern::Rings => cover,
            4 => cover.angles(&[rng.random_range(-180.0..180.0)]),
            _ => cover.angles(&[10.0, 100.0]),
        };
    }
    cover.pattern(pattern)
}

impl Case {
    fn new(site: Site, rng: &mut Rng) -> Self {
        let mut pick = |values: &[f64]| *values.choose(rng).unwrap();
        let (radius, clearance) = (pick(&[0.02, 0.1, 0.15, 0.25, 0.4]), pick(&[0.0, 0.0, 0.05]));
        let cover = SiteCover::exact(pick(&[0.2, 0.3, 0.5, 1.0, 2.5]))
            .robot_radius(radius)
            .clearance(clearance)
            .overlap(pick(&[0.0, 0.1, 0.1, 0.5]))
            .edge_laps(pick(&[0.0, 1.0, 1.0, 2.0, 100.0]) as u32)
            .speed(pick(&[0.5, 0.5, 2.0]))
            .turn_time(pick(&[0.0, 2.0, 2.0, 9.0]));
        let (mut cover, mut free) = (pattern_options(cover, rng), site.free.clone());
        match rng.random_range(0..6) {
            0 => cover = cover.zone(&star(at(SIZE / 2.0, SIZE / 2.0), 3.0, rng)),
            1 => {
                let keepout = star(somewhere(rng), 2.0, rng);
                free =
                    geo::BooleanOps::difference(&free, &keepout.near(site.frame, &free).unwrap());
                cover = cover.keepout(&keepout);
            }
            _ => {}
        }
        // With half a step of the lattice to spare, the body also fits between two neighbours.
        let room = radius + clearance + site.margin + SIZE / SIDE as f64 / 2.0;
        let fits = |point: Coord| {
            edges(&free).all(|edge| distance_to(edge, point) > room) && free.contains(&point)
        };
        let fits: Vec<_> = (0..SIDE * SIDE).map(lattice_point).map(fits).collect();
        let places: Vec<_> = (0..fits.len()).filter(|&place| fits[place]).collect();

        let battery = rng.random_bool(0.3).then(|| rng.random_range(20.0..200.0));
        if let Some(battery) = battery {
            cover = cover.battery(battery);
            cover = if rng.random_bool(0.3) { cover.trips(2) } else { cover };
        }
        let (mut robots, position) =
            (Vec::new(), |place| at(lattice_point(place).x, lattice_point(place).y));
        for _ in 0..if places.is_empty() { 0 } else { rng.random_range(0..3) } {
            let [start, other] = [(); 2].map(|()| *places.choose(rng).unwrap());
            let end = *[End::Dock, End::Dock, End::Anywhere, End::At(position(other))]
                .choose(rng)
                .unwrap();
            let robot = Robot::at(position(start)).end(end);
            let left = battery.filter(|_| rng.random()).map(|battery| battery / 3.0);
            cover = cover.robot(left.map_or(robot, |left| robot.battery_left(left)));
            robots.push((start, matches!(end, End::At(_)).then_some(other)));
        }
        Self { site, cover, fits, robots }
    }

    /// By a flood fill.
    fn joins(&self, from: usize, to: usize) -> bool {
        let (mut open, mut pending) = (self.fits.clone(), vec![from]);
        while let Some(place) = pending.pop() {
            let beside = [place + SIDE, place.wrapping_sub(SIDE), place + 1, place.wrapping_sub(1)];
            let is_near =
                |&next: &usize| next < SIDE * SIDE && (next % SIDE).abs_diff(place % SIDE) <= 1;
            pending.extend(
                beside.into_iter().filter(is_near).filter(|&next| std::mem::take(&mut open[next])),
            );
        }
        from == to || !open[to]
    }

    fn justifies(&self, error: &Error) -> bool {
        match error.setting() {
            Some("robot-radius") => !self.fits.contains(&true),
            Some("end") => self
                .robots
                .iter()
                .any(|&(start, end)| end.is_some_and(|end| !self.joins(start, end))),
            // The size that it names is larger, and gets past that refusal.
            Some("battery") => {
                let message = error.to_string();
                let (before, _) = message.rsplit_once(" s would do").unwrap();
                let size: f64 = before.rsplit(' ').next().unwrap().parse().unwrap();
                let again = self.cover.clone().battery(size).run(&self.site, &quick());
                Some(size) > self.cover.job.battery
                    && again.err().is_none_or(|error| {
                        error.setting() != Some("battery") && self.justifies(&error)
                    })
            }
            _ => false,
        }
    }
}

fn plan_or_justify(site_of: fn(&mut Rng) -> Site) {
    let mut planned = 0;
    for seed in 0..JOBS {
        let mut rng = Rng::seed_from_u64(seed);
        let case = Case::new(site_of(&mut rng), &mut rng);
        match case.cover.run(&case.site, &quick()) {
            Ok(_) => planned += 1,
            Err(error) => assert!(case.justifies(&error), "seed {seed}: {error}\n{:?}", case.cover),
        }
    }
    assert!(5 * planned >= 4 * JOBS, "only {planned} of {JOBS} jobs were planned");
}

#[test]
fn random_polygons() {
    plan_or_justify(polygons);
}

#[test]
fn random_pixel_floors() {
    plan_or_justify(pixels);
}
