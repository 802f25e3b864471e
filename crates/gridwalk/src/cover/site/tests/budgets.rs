//! Fleets, batteries and resuming.

use super::*;
use crate::plan::Body;
use crate::{End, ErrorKind, Track};

fn hall() -> Site {
    floor(12.0, 6.0, &[rectangle(5.0, 2.0, 6.0, 3.0)])
}

/// The plan as far as this share of its legs.
fn cut_short(plan: &Plan, share: f64) -> Plan {
    let mut plan = plan.clone();
    let Body::Site(site) = &mut plan.body else { panic!("not a plan on a site") };
    let legs = &mut site.routes[0].legs;
    legs.truncate((legs.len() as f64 * share) as usize);
    plan
}

#[test]
fn three_robots_take_little_more_than_a_third_of_the_time() {
    let alone = summary(&job().run(&hall(), &quick()).unwrap()).time_s;
    let fleet = job().robot(Robot::at(at(11.0, 1.0))).robot(Robot::at(at(7.0, 5.0)));
    let plan = fleet.run(&hall(), &quick()).unwrap();
    assert!(summary(&plan).makespan.unwrap() < 0.39 * alone);
    assert!(summary(&plan).lower_bound > 0.22 * alone);
}

#[test]
fn robots_in_separate_rooms_each_take_their_own() {
    let plan = job().robot(Robot::at(at(6.0, 2.0))).run(&two_rooms(0.0), &quick()).unwrap();
    for route in plan.site_routes() {
        let mut points = route.legs().iter().flat_map(Leg::points);
        assert!(points.all(|point| (point.x() > 4.0) == (route.robot() == 1)));
    }
    assert!(summary(&plan).swept_m2 > 29.0);
}

#[test]
fn a_battery_makes_few_trips_and_a_large_one_changes_nothing() {
    let whole = job().run(&hall(), &quick()).unwrap();
    let seconds = summary(&whole).time_s;
    assert_eq!(job().battery(0.3 * seconds).run(&hall(), &quick()).unwrap().site_routes().len(), 4);
    let ample = job().battery(2.0 * seconds).run(&hall(), &quick()).unwrap();
    assert_eq!(ample.site_routes(), whole.site_routes());
}

#[test]
fn limited_trips_cover_what_they_can() {
    let plan = job().battery(100.0).trips(2).run(&hall(), &quick()).unwrap();
    let SiteSummary { swept_m2, missed_m2, lower_bound, .. } = *summary(&plan);
    assert!(plan.site_routes().len() == 2 && lower_bound == 0.0);
    assert!(swept_m2 > 24.0 && missed_m2 > 30.0, "{swept_m2}");
}

#[test]
fn a_battery_too_small_is_impossible_and_the_size_named_does() {
    // The far room is near as the crow flies, so the proof has to follow the walls.
    let site = floor(12.0, 4.0, &[rectangle(0.0, 2.5, 11.0, 2.6)]);
    let error = job().battery(50.0).run(&site, &quick()).unwrap_err();
    assert_eq!((error.kind(), error.setting()), (ErrorKind::Impossible, Some("battery")));
    let enough: f64 = word_after(&error.to_string(), "a battery of").parse().unwrap();
    assert!(job().battery(enough).run(&site, &quick()).is_ok(), "{error}");
    // The advice is within 5% of what is proved, and a size between the two is undecided.
    let refusal =
        |share: f64| job().battery(share * enough).run(&site, &quick()).unwrap_err().kind();
    assert_eq!((refusal(0.95), refusal(0.98)), (ErrorKind::Impossible, ErrorKind::Undecided));
}

#[test]
fn a_nearly_flat_robot_docks_first_or_is_stranded() {
    let with = |left| {
        let robot = Robot::at(at(10.0, 5.0)).dock(at(1.0, 5.0)).battery_left(left);
        SiteCover::exact(0.4).robot(robot).battery(1000.0).run(&hall(), &quick())
    };
    assert_eq!(with(20.0).unwrap().site_routes().len(), 2);
    let error = with(10.0).unwrap_err();
    assert_eq!((error.kind(), error.setting()), (ErrorKind::Impossible, Some("battery-left")));
}

#[test]
fn resuming_twice_keeps_the_dock_and_repeats_little() {
    let whole = job().run(&hall(), &quick()).unwrap();
    let resume =
        |earlier: &Plan| SiteCover::exact(0.4).done(earlier).run(&hall(), &quick()).unwrap();
    let first = cut_short(&whole, 0.4);
    let second = cut_short(&resume(&first), 0.5);
    let third = resume(&second);
    assert_eq!(legs(&second).next().unwrap().points()[0], last_point(&first));
    assert_eq!(last_point(&third), at(1.0, 2.0));
    let length =
        |plan| [LegKind::Lap, LegKind::Lane, LegKind::Transit].map(|kind| metres(plan, kind));
    let driven: f64 = [&first, &second, &third].into_iter().flat_map(length).sum();
    assert!(driven < 1.12 * summary(&whole).length_m, "{driven}");
}

#[test]
fn a_finished_plan_leaves_nothing_to_do() {
    let whole = job().run(&hall(), &quick()).unwrap();
    let rest = SiteCover::exact(0.4).done(&whole).run(&hall(), &quick()).unwrap();
    assert!(summary(&rest).time_s == 0.0 && warns(&rest, "nothing left"));
}

#[test]
fn resuming_goes_round_a_new_obstacle() {
    let whole = job().run(&hall(), &quick()).unwrap();
    let changed = floor(12.0, 6.0, &[rectangle(5.0, 2.0, 6.0, 3.0), rectangle(8.0, 1.0, 9.0, 5.0)]);
    let rest = job().done(&cut_short(&whole, 0.5)).run(&changed, &quick()).unwrap();
    assert!(summary(&rest).time_s < 0.85 * summary(&whole).time_s);
}

#[test]
fn a_track_counts_as_swept_and_tells_where_the_robot_stands() {
    let lanes = (0..10).map(|lane| 0.2 + 0.33 * f64::from(lane));
    let strokes = lanes.map(|y| vec![[0.2, y], [11.8, y]]).collect();
    let track = Track { units: None, strokes, last: [11.0, 3.0], fixes: Vec::new() };
    let cover = SiteCover::exact(0.4).robot(Robot::default().end(End::Anywhere));
    let site = floor(12.0, 6.0, &[]);
    let rest = cover.clone().driven(&track).run(&site, &quick()).unwrap();
    assert_eq!(legs(&rest).next().unwrap().points()[0], at(11.0, 3.0));
    assert!(summary(&rest).time_s < 0.55 * summary(&cover.run(&site, &quick()).unwrap()).time_s);
}

#[test]
fn specks_do_not_turn_the_lanes_of_what_is_left() {
    let speck = |number: u32| {
        let (x, y) = (2.0 + f64::from(number / 2), 1.9 + 2.2 * f64::from(number % 2));
        rectangle(x, y, x + 0.05, y + 0.05)
    };
    let site = floor(12.0, 6.0, &(0..18).map(speck).collect::<Vec<_>>());
    let rows = (0..9).flat_map(|row| [0.3 * f64::from(row), 6.0 - 0.3 * f64::from(row)]);
    let columns =
        (0..7).flat_map(|column| [0.3 * f64::from(column), 12.0 - 0.3 * f64::from(column)]);
    let strokes =
        rows.map(|y| vec![[0.0, y], [12.0, y]]).chain(columns.map(|x| vec![[x, 0.0], [x, 6.0]]));
    let track =
        Track { units: None, strokes: strokes.collect(), last: [1.0, 2.0], fixes: Vec::new() };
    let rest = job().driven(&track).run(&site, &quick()).unwrap();
    assert!(steps(&rest, LegKind::Lane).any(|step| step.x.abs() > 6.0 && step.y.abs() < 0.01));
}

#[test]
fn a_track_hands_on_the_dock_of_the_map_and_counts_with_the_whole_tool() {
    // Lanes a full tool apart, which would leave strips between them if the overlap did not count.
    let strokes =
        (0..8).map(|lane| 0.2 + 0.399 * f64::from(lane)).map(|y| vec![[0.2, y], [5.8, y]]);
    let track =
        Track { units: None, strokes: strokes.collect(), last: [5.0, 3.0], fixes: Vec::new() };
    let site = Site { dock: Some(at(1.0, 5.0)), ..floor(6.0, 6.0, &[]) };
    let rest = SiteCover::exact(0.4)
        .pattern(crate::Pattern::Stripes)
        .driven(&track)
        .run(&site, &quick())
        .unwrap();
    assert_eq!(last_point(&rest), at(1.0, 5.0));
    let lanes = legs(&rest).filter(|leg| leg.kind() == LegKind::Lane);
    assert!(lanes.flat_map(Leg::points).all(|point| point.y() > 2.9));
}

#[test]
fn resuming_keeps_the_settings_and_done_names_those_that_it_drops() {
    let (site, bed) = (floor(6.0, 4.0, &[]), rectangle(4.0, 1.0, 5.0, 2.0));
    let robot = Robot::at(at(1.0, 2.0)).end(End::At(at(1.0, 3.0)));
    let careful =
        SiteCover::exact(0.4).robot(robot).robot_radius(0.25).clearance(0.05).keepout(&bed);
    let first = careful.battery(60.0).trips(1).run(&site, &quick()).unwrap();
    let rest = SiteCover::resuming(&first).run(&site, &quick()).unwrap();
    let (Body::Site(old), Body::Site(new)) = (&first.body, &rest.body) else {
        panic!("not on a site")
    };
    assert_eq!(
        (new.job.robot_radius, new.job.clearance, new.job.battery),
        (0.25, 0.05, Some(60.0))
    );
    assert_eq!(
        (&new.job.keepout, new.job.trips, last_point(&rest)),
        (&old.job.keepout, None, at(1.0, 3.0))
    );
    assert!(!warns(&rest, "dropped"));
    let plain = SiteCover::exact(0.4).clearance(0.1).done(&first).run(&site, &quick()).unwrap();
    assert!(warns(&plain, "dropped: `robot-radius`, `keepout`, `battery`;"));
}

#[test]
fn a_machine_that_steers_sets_off_as_it_was_stopped() {
    let (site, cover) = (floor(9.0, 7.0, &[]), SiteCover::exact(1.0).turn_radius(0.6));
    let first = cut_short(&cover.run(&site, &quick()).unwrap(), 0.3);
    let rest = SiteCover::resuming(&first).run(&site, &quick()).unwrap();
    let step =
        |pair: &[Position]| Coord { x: pair[1].x() - pair[0].x(), y: pair[1].y() - pair[0].y() };
    let stopped = step(legs(&first).last().unwrap().points().last_chunk::<2>().unwrap());
    assert!(stopped.unit().dot(step(legs(&rest).next().unwrap().points()).unit()) > 0.97);
}
