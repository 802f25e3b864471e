//! What a driven track hands on.

use super::*;
use crate::{Pattern, Track};

fn track(points: impl IntoIterator<Item = (Position, bool)>) -> Track {
    Track::from_points(&Vec::from_iter(points)).unwrap()
}

#[test]
fn a_machine_sets_off_facing_as_its_track_ends() {
    for tool_on in [true, false] {
        // It stands for a while at the end, and its receiver wanders.
        let north = (0..20).map(|step| at(4.0, 1.0 + 0.1 * f64::from(step)));
        let log = track(north.chain([at(4.01, 2.89), at(4.0, 2.9)]).map(|it| (it, tool_on)));
        let plan = SiteCover::exact(0.6)
            .turn_radius(0.8)
            .driven(&log)
            .run(&floor(8.0, 7.0, &[]), &quick())
            .unwrap();
        let [from, to, ..] = legs(&plan).next().unwrap().points()[..] else { panic!("no step") };
        let heading = (to.y() - from.y()).atan2(to.x() - from.x()).to_degrees();
        assert!((heading - 90.0).abs() < 5.0, "{heading}°");
    }
}

#[test]
fn a_jump_through_a_wall_is_not_done_but_a_long_step_in_the_open_is() {
    let done = |y: f64| {
        let log = track([at(0.5, y), at(7.5, y)].map(|it| (it, true)));
        let plan = job().driven(&log).battery(1.0).trips(1).run(&two_rooms(1.0), &quick()).unwrap();
        (summary(&plan).swept_m2, warns(&plan, "jumps through a wall"))
    };
    let (through_door, through_wall) = (done(1.5), done(3.0));
    assert!(through_door.0 > 2.8 && !through_door.1, "{through_door:?}");
    assert!(through_wall.0 < 0.5 && through_wall.1, "{through_wall:?}");
}

#[test]
fn a_plan_counts_as_driven_only_as_far_as_its_log_goes() {
    let site = floor(8.0, 6.0, &[]);
    let whole = job().pattern(Pattern::Stripes).run(&site, &quick()).unwrap();
    let fixes = legs(&whole).flat_map(|leg| {
        leg.points().windows(2).flat_map(move |ends| {
            let way = Coord { x: ends[1].x() - ends[0].x(), y: ends[1].y() - ends[0].y() };
            let count = (way.norm() / 0.2).ceil();
            (0..count as u32).map(move |number| {
                let (step, noise) =
                    (way * (f64::from(number) / count), 0.02 * f64::from(number).sin());
                (
                    at(ends[0].x() + step.x + noise, ends[0].y() + step.y - noise),
                    leg.kind().is_working(),
                )
            })
        })
    });
    let fixes: Vec<_> = fixes.collect();
    let left = |log: Track| {
        let rest = SiteCover::exact(0.4).resume(&whole).driven(&log).run(&site, &quick()).unwrap();
        summary(&rest).length_m / summary(&whole).length_m
    };
    let end = fixes.len() * 2 / 5;
    // A log that was switched on late still tells where the robot stopped.
    for first in [0, end / 2] {
        let share = left(track(fixes[first..end].to_vec()));
        assert!((0.55..0.75).contains(&share), "{share}");
    }
    let across =
        (0..20).map(|step| (at(1.0 + 0.2 * f64::from(step), 1.0 + 0.15 * f64::from(step)), true));
    assert!(left(track(across)) < 0.1);
}
