//! What each setting does to the route of a machine that steers.

use gridwalk::{End, ErrorKind, LapOrder, Pattern, Side};

use super::*;

/// In degrees, of the body along a step of a leg.
fn facing(leg: &Leg, step: usize) -> f64 {
    let (from, to) = (leg.points()[step], leg.points()[step + 1]);
    let way = (to.y() - from.y()).atan2(to.x() - from.x()).to_degrees();
    (way + if leg.is_reverse() { 180.0 } else { 0.0 }).rem_euclid(360.0)
}

fn apart(a: f64, b: f64, period: f64) -> f64 {
    ((a - b + period / 2.0).rem_euclid(period) - period / 2.0).abs()
}

fn metres(leg: &Leg) -> f64 {
    leg.points()
        .windows(2)
        .map(|ends| (ends[1].x() - ends[0].x()).hypot(ends[1].y() - ends[0].y()))
        .sum()
}

fn long_lanes(plan: &Plan) -> impl Iterator<Item = &Leg> {
    legs_of(plan, LegKind::Lane).filter(|lane| metres(lane) > 4.0)
}

#[test]
fn an_open_lawn_takes_little_more_than_its_sweeping_and_its_turns() {
    let plan = job().pattern(Pattern::Stripes).run(&lawn(60.0, 30.0, &[]), &quick()).unwrap();
    let SiteSummary { time_s, lower_bound, .. } = *summary(&plan);
    assert!(lower_bound > 1900.0 && time_s < 1.35 * lower_bound, "{time_s} against {lower_bound}");
    assert!(legs_of(&plan, LegKind::Lane).all(|lane| lane.points().len() == 2));
    assert!(long_lanes(&plan).all(|lane| apart(facing(lane, 0), 0.0, 180.0) < 0.01));
    // Three laps leave 24.29 m, which is just short of 27 spacings.
    assert_eq!(long_lanes(&plan).count(), 27);
}

#[test]
fn only_a_reverse_gear_gets_into_a_dead_end_and_a_warning_says_so() {
    let site = lawn_with_a_dead_end();
    let farthest =
        |plan: &Plan| legs(plan).flat_map(Leg::points).map(|at| at.x()).fold(0.0, f64::max);
    let forwards = job().run(&site, &quick()).unwrap();
    assert!(farthest(&forwards) < 21.0 && warns(&forwards, "`reverse` would gain up to 1"));
    let backing = job().reverse(true).run(&site, &quick()).unwrap();
    assert!(farthest(&backing) > 29.0 && legs(&backing).any(Leg::is_reverse));
    assert!(summary(&backing).swept_m2 > summary(&forwards).swept_m2 + 15.0);
}

#[test]
fn a_gate_narrower_than_the_turning_circle_is_driven_and_a_hairpin_is_not() {
    let wall =
        |gate: f64| [rectangle(14.0, -1.0, 14.1, 5.0), rectangle(14.0, 5.0 + gate, 14.1, 13.0)];
    let plan = job().run(&lawn(28.0, 12.0, &wall(1.3)), &quick()).unwrap();
    assert!(summary(&plan).swept_m2 > 300.0);
    let baffles = [rectangle(14.0, -1.0, 14.1, 10.6), rectangle(15.5, 1.4, 15.6, 13.0)];
    let plan = job().run(&lawn(28.0, 12.0, &baffles), &quick()).unwrap();
    assert!(
        summary(&plan).swept_m2 < 170.0 && warns(&plan, "no way was found to the ground round")
    );
}

#[test]
fn ground_with_no_room_to_turn_is_refused_with_the_width_that_it_needs() {
    let error = mower().run(&lawn(40.0, 3.0, &[]), &quick()).unwrap_err();
    assert_eq!((error.kind(), error.setting()), (ErrorKind::Undecided, Some("turn-radius")));
    assert!(error.to_string().contains("needs a place 4.25 m wide"), "{error}");
    for (length, width) in [(12.0, 4.3), (4.3, 4.3), (6.0, 6.0)] {
        mower().run(&lawn(length, width, &[]), &quick()).unwrap();
    }
}

#[test]
fn a_start_that_faces_a_wall_needs_the_reverse_gear() {
    let (site, job) =
        (lawn(20.0, 14.0, &[]), mower().robot(Robot::at(at(1.0, 7.0)).heading(180.0)));
    let error = job.run(&site, &quick()).unwrap_err();
    assert!(
        error.to_string().contains("facing 180°") && error.setting() == Some("start"),
        "{error}"
    );
    let plan = job.reverse(true).run(&site, &quick()).unwrap();
    assert!(legs(&plan).take(2).any(Leg::is_reverse));
}

#[test]
fn laps_come_first_or_last_and_keep_their_side_to_the_edge() {
    let site = lawn(24.0, 16.0, &[]);
    for (order, side, sign) in
        [(LapOrder::First, Side::Left, -1.0), (LapOrder::Last, Side::Right, 1.0)]
    {
        let plan = job().laps(order).edge_side(side).edge_laps(4).run(&site, &quick()).unwrap();
        let mut kinds: Vec<_> =
            legs(&plan).map(Leg::kind).filter(|kind| kind.is_working()).collect();
        assert!(kinds.iter().filter(|&&kind| kind == LegKind::Lap).count() >= 4);
        kinds.dedup();
        assert_eq!((kinds.len(), kinds[0] == LegKind::Lap), (2, order == LapOrder::First));
        for lap in legs_of(&plan, LegKind::Lap) {
            let round_the_middle = |ends: &[Position]| {
                (ends[0].x() - 12.0) * (ends[1].y() - 8.0)
                    - (ends[1].x() - 12.0) * (ends[0].y() - 8.0)
            };
            assert!(sign * lap.points().windows(2).map(round_the_middle).sum::<f64>() > 0.0);
        }
    }
}

#[test]
fn rings_are_mostly_laps() {
    let plan = job().pattern(Pattern::Rings).run(&lawn(24.0, 20.0, &[]), &quick()).unwrap();
    let total = |kind| legs_of(&plan, kind).map(metres).sum::<f64>();
    assert!(total(LegKind::Lap) > 5.0 * total(LegKind::Lane));
}

#[test]
fn lanes_follow_each_angle_in_turn_or_the_ab_line() {
    let (site, job) = (lawn(30.0, 24.0, &[]), job().pattern(Pattern::Stripes));
    let plan = job.clone().angles(&[0.0, 90.0]).run(&site, &quick()).unwrap();
    let mut upright: Vec<_> =
        long_lanes(&plan).map(|lane| apart(facing(lane, 0), 90.0, 180.0) < 0.01).collect();
    upright.dedup();
    assert_eq!(upright, [false, true]);
    let plan = job.along(at(0.0, 0.2), at(1.0, 0.2)).run(&site, &quick()).unwrap();
    assert!(long_lanes(&plan).count() > 10);
    assert!(long_lanes(&plan).flat_map(Leg::points).all(|end| apart(end.y(), 0.2, 0.9) < 1e-3));
}

#[test]
fn transits_keep_their_clearance_from_the_edges() {
    let near_edges = |clearance: f64| {
        let job = job().pattern(Pattern::Stripes).transit_clearance(clearance);
        let plan = job.run(&lawn(30.0, 24.0, &[]), &quick()).unwrap();
        let lanes_only = legs(&plan).take_while(|leg| leg.kind() != LegKind::Lap);
        let room = |at: &&Position| at.x().min(30.0 - at.x()).min(at.y()).min(24.0 - at.y());
        lanes_only.flat_map(Leg::points).filter(|at| room(at) < 3.5).count()
    };
    assert!(near_edges(0.0) > 100);
    assert_eq!(near_edges(3.0), 0);
}

#[test]
fn each_trip_leaves_the_dock_facing_as_the_one_before_arrived() {
    let plan = job().battery(150.0).run(&lawn(20.0, 14.0, &[]), &quick()).unwrap();
    assert!(plan.site_routes().len() >= 3);
    for trips in plan.site_routes().windows(2) {
        let arrival = trips[0].legs().last().unwrap();
        let (before, after) =
            (facing(arrival, arrival.points().len() - 2), facing(&trips[1].legs()[0], 0));
        assert!(apart(before, after, 360.0) < 7.0, "{before}° and {after}°");
    }
}

#[test]
fn the_battery_that_a_refusal_advises_does() {
    let site = lawn(30.0, 14.0, &[]);
    let refusal = job().battery(40.0).run(&site, &quick()).unwrap_err().to_string();
    let advice = refusal.split("; a battery of ").nth(1).unwrap().split(' ').next().unwrap();
    job().battery(advice.parse().unwrap()).run(&site, &quick()).unwrap();
}

#[test]
fn two_machines_share_the_work_evenly() {
    let fleet = job().robot(Robot::at(at(25.0, 15.0)).heading(90.0).end(End::Anywhere));
    let [(untimed, time), (timed, _)] = [false, true].map(|apart| {
        let plan = fleet.clone().apart(apart).run(&lawn(30.0, 20.0, &[]), &quick()).unwrap();
        (summary(&plan).makespan.unwrap(), summary(&plan).time_s)
    });
    assert!(untimed < 0.53 * time, "{untimed} of {time}");
    assert!(timed < 1.15 * untimed, "giving way makes {timed} of {untimed}");
}

#[test]
fn a_resumed_plan_does_the_rest_and_then_nothing() {
    let site = lawn(24.0, 16.0, &[rectangle(14.0, 7.0, 16.0, 9.0)]);
    let whole = summary(&job().run(&site, &quick()).unwrap()).time_s;
    let first = job().battery(whole / 2.0).trips(1).run(&site, &quick()).unwrap();
    let rest = job().done(&first).run(&site, &quick()).unwrap();
    assert!(summary(&rest).time_s < 0.75 * whole);
    let nothing = job().done(&rest).run(&site, &quick()).unwrap();
    assert!(summary(&nothing).time_s < 0.05 * whole);
}

#[test]
fn a_plan_is_the_same_on_any_number_of_threads() {
    let (site, job) = (lawn(24.0, 16.0, &[rectangle(14.0, 7.0, 16.0, 9.0)]), job().reverse(true));
    let on = |threads: usize| job.run(&site, &quick().threads(threads)).unwrap().to_json();
    assert_eq!(on(1), on(3));
}
