//! A simulated car-like machine follows the exported Nav2 path by pure pursuit. It knows the
//! text of that file and nothing of the planner.

use gridwalk::write::{Format, Report};
use gridwalk::{Map, Pattern};

use super::*;

/// The metres that the machine drives between two turns of its wheel.
const TICK: f64 = 0.01;

#[derive(Clone, Copy)]
struct Pose {
    x: f64,
    y: f64,
    yaw: f64,
}

impl Pose {
    /// How far ahead a pose lies, and how far to the left.
    fn sees(self, other: Self) -> (f64, f64) {
        let ((sin, cos), dx, dy) = (self.yaw.sin_cos(), other.x - self.x, other.y - self.y);
        (cos * dx + sin * dy, cos * dy - sin * dx)
    }

    fn distance(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    fn ahead(self, metres: f64) -> Self {
        Self { x: self.x + metres * self.yaw.cos(), y: self.y + metres * self.yaw.sin(), ..self }
    }
}

fn exported(site: Site, plan: &Plan) -> Vec<Pose> {
    let output = Report::new(&Map::from(site)).plan(plan).render(Format::Path).unwrap();
    let text = std::str::from_utf8(output.files()[0].bytes()).unwrap();
    let pose = |line: &str| {
        let numbers = line.split([' ', ',', '}']).filter_map(|word| word.parse::<f64>().ok());
        let [x, y, _, _, _, z, w] = numbers.collect::<Vec<_>>()[..] else { panic!("{line}") };
        Pose { x, y, yaw: 2.0 * z.atan2(w) }
    };
    text.lines().filter(|line| line.contains("position")).map(pose).collect()
}

/// The path between its cusps, each part with its gear: 1 or -1.
fn runs(path: &[Pose]) -> Vec<(f64, Vec<Pose>)> {
    let mut runs: Vec<(f64, Vec<Pose>)> = Vec::new();
    for step in path.windows(2).filter(|step| step[0].distance(step[1]) > 1e-3) {
        let gear = step[0].sees(step[1]).0.signum();
        match runs.last_mut().filter(|run| run.0 == gear) {
            Some(run) => run.1.push(step[1]),
            None => runs.push((gear, step.to_vec())),
        }
    }
    runs
}

struct Car {
    /// The radius at full lock.
    tightest: f64,
    /// The metres that it drives while the wheel goes from lock to lock.
    lock_to_lock: f64,
    look_ahead: f64,
}

impl Car {
    /// The farthest that it strays from the path.
    fn follow(&self, path: &[Pose]) -> f64 {
        let (mut car, mut worst) = (path[0], 0.0_f64);
        for (gear, run) in runs(path) {
            // It stands at a cusp, and can set its wheel there.
            let (mut passed, mut curvature, last) = (0, None, run.len() - 1);
            let aside = |car: Pose, step: usize| {
                let (from, to) = (run[step], run[step + 1]);
                let along = Pose { yaw: (to.y - from.y).atan2(to.x - from.x), ..from };
                let (ahead, left) = along.sees(car);
                (ahead >= from.distance(to), left.abs())
            };
            while passed < last {
                let (is_past, error) = aside(car, passed);
                if is_past {
                    passed += 1;
                    continue;
                }
                worst = worst.max(error);
                assert!(error < self.tightest, "it has lost the path at {}, {}", car.x, car.y);
                let beyond = run[last].ahead(gear * (self.look_ahead - car.distance(run[last])));
                let far_enough =
                    run[passed + 1..].iter().find(|&&pose| car.distance(pose) >= self.look_ahead);
                let (ahead, left) = car.sees(*far_enough.unwrap_or(&beyond));
                let lock = self.tightest.recip();
                let wanted = (2.0 * left / (ahead * ahead + left * left)).clamp(-lock, lock);
                let (now, most) =
                    (curvature.unwrap_or(wanted), 2.0 * lock * TICK / self.lock_to_lock);
                let set = wanted.clamp(now - most, now + most);
                curvature = Some(set);
                car = car.ahead(gear * TICK / 2.0);
                car = Pose { yaw: car.yaw + gear * TICK * set, ..car }.ahead(gear * TICK / 2.0);
            }
        }
        assert!(car.distance(path[path.len() - 1]) < self.look_ahead, "it stops short of the end");
        worst
    }
}

/// `docs/internals/steering.md` gives these errors, which `--nocapture` prints.
#[test]
fn a_car_that_looks_ahead_a_third_of_the_radius_stays_within_a_twentieth_of_it() {
    let tractor = SiteCover::new(3.0).turn_radius(6.0).robot(Robot::at(at(20.0, 20.0)));
    let field = || lawn(100.0, 70.0, &[rectangle(50.0, 30.0, 62.0, 40.0)]);
    for (name, job, site, radius) in [
        ("tractor", tractor, field(), 6.0),
        ("mower", job(), lawn_with_a_dead_end(), 1.5),
        ("mower that reverses", job().reverse(true), lawn_with_a_dead_end(), 1.5),
    ] {
        let plan = job.pattern(Pattern::Stripes).run(&site, &quick()).unwrap();
        let path = exported(site, &plan);
        let error = |lock: f64, look_ahead: f64| {
            Car {
                tightest: lock * radius,
                lock_to_lock: radius / 3.0,
                look_ahead: look_ahead * radius,
            }
            .follow(&path)
        };
        let errors = [error(0.9, 1.0 / 3.0), error(0.9, 0.5), error(1.0, 1.0 / 3.0)];
        println!("{name}: {errors:.3?} m");
        assert!(errors[0] < radius / 20.0, "{name}: {errors:?}");
    }
}
