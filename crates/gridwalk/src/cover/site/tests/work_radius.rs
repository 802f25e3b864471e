//! Machines that turn less tightly with the tool on.

use rand::{RngExt, SeedableRng};

use super::*;
use crate::ToolShape;
use crate::search::Rng;

const BODY: [[f64; 2]; 4] = [[0.5, 0.25], [0.5, -0.25], [-0.35, -0.25], [-0.35, 0.25]];

/// The least radius of a circle through three points in a row of the `wanted` legs.
fn tightest(plan: &Plan, wanted: fn(&Leg) -> bool) -> f64 {
    let steps = lines(plan, wanted);
    let joined = steps.windows(2).filter(|pair| pair[0].end == pair[1].start);
    let radius = |pair: &[Line]| {
        let (a, b) = (pair[0].delta(), pair[1].delta());
        a.norm().midpoint(b.norm()) / a.cross(b).atan2(a.dot(b)).abs()
    };
    joined.map(radius).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_machine_that_spins_does_so_only_with_its_tool_off() {
    for seed in 0..8 {
        let mut rng = Rng::seed_from_u64(seed);
        let (x, y) = (rng.random_range(2.5..5.0), rng.random_range(2.0..3.0));
        let site = floor(8.0, 6.0, &[rectangle(x, y, x + rng.random_range(0.1..1.5), y + 0.8)]);
        let cover =
            SiteCover::new(0.55).robot(Robot::at(at(1.2, 1.2))).pattern(crate::Pattern::Fastest);
        let cover = match seed % 2 {
            0 => cover.footprint(&BODY).tool_shape(ToolShape::Bar).tool_offset(-0.25, 0.0),
            _ => cover,
        };
        let radius = rng.random_range(0.1..0.3);
        let [spinning, rounded] =
            [0.0, radius].map(|it| cover.clone().work_radius(it).run(&site, &quick()).unwrap());
        assert!(tightest(&rounded, |leg| leg.kind.is_working()) > 0.95 * radius, "seed {seed}");
        let (spinning, rounded) = (summary(&spinning), summary(&rounded));
        assert!(rounded.swept_m2 > 0.94 * spinning.swept_m2, "seed {seed}");
        assert!(rounded.time_s < 1.2 * spinning.time_s, "seed {seed}");
    }
}

#[test]
fn the_check_finds_a_spin_with_the_tool_on() {
    let site = two_rooms(1.0);
    let plan = job().run(&site, &quick()).unwrap();
    assert!(
        fault(&site, &plan, |plan| plan.job.work_radius = 0.2).contains("the work radius is 0.2 m")
    );
}

#[test]
fn a_tractor_turns_more_tightly_with_its_implement_up() {
    let site = floor(40.0, 30.0, &[]);
    let cover = SiteCover::new(2.0).robot(Robot::at(at(10.0, 10.0)));
    let plan = cover.clone().turn_radius(1.0).work_radius(3.0).run(&site, &quick()).unwrap();
    assert!(tightest(&plan, |leg| leg.kind.is_working()) > 2.85);
    assert!((0.95..1.1).contains(&tightest(&plan, |leg| leg.kind == LegKind::Transit)));
    let wide =
        cover.turn_radius(3.0).clearance(body(&plan).job.clearance).run(&site, &quick()).unwrap();
    assert!(summary(&plan).time_s < summary(&wide).time_s);
}
