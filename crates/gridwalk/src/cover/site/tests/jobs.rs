//! One robot on one charge.

use std::sync::Mutex;

use super::*;
use crate::geometry::skew;
use crate::site::Frame;
use crate::{End, ErrorKind};

/// The share of the lanes' length that runs at this angle.
fn share_along(plan: &Plan, degrees: f64) -> f64 {
    let along = |step: &Coord| skew(step.heading(), degrees.to_radians()) < 0.01;
    steps(plan, LegKind::Lane).filter(along).map(Vector::norm).sum::<f64>()
        / metres(plan, LegKind::Lane)
}

#[test]
fn a_plain_hall_gets_long_lanes_and_comes_near_its_bound() {
    let plan = job().run(&floor(30.0, 8.0, &[]), &quick()).unwrap();
    assert!(share_along(&plan, 0.0) > 0.95);
    let SiteSummary { time_s, lower_bound, .. } = *summary(&plan);
    assert!(lower_bound > 1280.0 && time_s < 1.15 * lower_bound, "{time_s} s, bound {lower_bound}");
}

#[test]
fn each_arm_of_a_corner_gets_its_own_angle() {
    let plan = job().run(&floor(14.0, 14.0, &[rectangle(3.0, 3.0, 14.0, 14.0)]), &quick()).unwrap();
    assert!(share_along(&plan, 0.0) > 0.35 && share_along(&plan, 90.0) > 0.35);
}

#[test]
fn a_room_that_is_turned_against_the_building_follows_its_own_walls() {
    let turned = Area::polygon(&[at(19.0, 1.5), at(24.0, -3.5), at(29.0, 1.5), at(24.0, 6.5)]);
    let site = Site::from_areas(&[rectangle(0.0, 0.5, 20.0, 2.5), turned], &[], &[]).unwrap();
    let plan = job().run(&site, &quick()).unwrap();
    assert!(share_along(&plan, 0.0) > 0.25);
    assert!(share_along(&plan, 45.0).max(share_along(&plan, 135.0)) > 0.4);
}

#[test]
fn a_given_angle_holds() {
    for angle in [17.0, 90.0, -46.0] {
        let plan = job().angles(&[angle]).run(&floor(8.0, 6.0, &[]), &quick()).unwrap();
        assert!(share_along(&plan, angle) > 0.8, "{angle}");
    }
}

#[test]
fn edge_laps_are_as_many_as_asked_for() {
    let site = floor(6.0, 6.0, &[]);
    let laps = |count| metres(&job().edge_laps(count).run(&site, &quick()).unwrap(), LegKind::Lap);
    assert_eq!(laps(0), 0.0);
    assert!((20.0..26.0).contains(&laps(1)) && (54.0..64.0).contains(&laps(3)));
    assert!(laps(100) > 85.0);
}

#[test]
fn dozens_of_laps_round_a_post_keep_few_corners() {
    let site = floor(20.0, 20.0, &[rectangle(3.0, 3.0, 3.05, 3.05)]);
    let plan = job().edge_laps(100).run(&site, &quick()).unwrap();
    assert!(metres(&plan, LegKind::Lap) > 1000.0 && steps(&plan, LegKind::Lap).count() < 600);
}

#[test]
fn a_door_with_a_pixel_to_spare_is_open_and_a_thin_wall_is_shut() {
    let enters = |door| {
        let plan = job().run(&two_rooms(door), &quick()).unwrap();
        legs(&plan).flat_map(Leg::points).any(|point| point.x() > 7.0)
    };
    assert!(enters(0.45) && enters(0.5));
    assert!(!enters(0.0) && !enters(0.39));
}

#[test]
fn routes_end_where_they_are_told() {
    let ending = |end| {
        let robot = Robot::at(at(1.0, 2.0)).end(end);
        SiteCover::exact(0.4).robot(robot).run(&two_rooms(1.0), &quick()).unwrap()
    };
    assert_eq!(last_point(&ending(End::Dock)), at(1.0, 2.0));
    assert_eq!(last_point(&ending(End::At(at(7.0, 3.0)))), at(7.0, 3.0));
    assert!(legs(&ending(End::Anywhere)).last().unwrap().kind().is_working());
}

#[test]
fn a_start_in_a_wall_is_refused_with_a_position_that_works() {
    let from = |start| SiteCover::exact(0.4).robot(Robot::at(start)).run(&two_rooms(1.0), &quick());
    let error = from(at(4.01, 3.0)).unwrap_err();
    assert_eq!((error.kind(), error.setting()), (ErrorKind::BadInput, Some("start")));
    let good = word_after(&error.to_string(), "nearest good position is");
    let (x, y) = good.split_once(',').unwrap();
    let good = at(x.parse().unwrap(), y.parse().unwrap());
    assert!((good.x() - 3.775).abs() < 0.002 && good.y() == 3.0, "{good}");
    assert!(!warns(&from(good).unwrap(), "dock leg"));
}

#[test]
fn a_start_in_a_keepout_or_with_its_degrees_swapped_says_so() {
    let kept_out = job().keepout(&rectangle(0.5, 1.5, 1.5, 2.5)).run(&two_rooms(1.0), &quick());
    assert!(kept_out.unwrap_err().to_string().contains("is in a keep-out"));
    let (frame, lawn) =
        (Frame::Around { lon: 5.0, lat: 52.0 }, rectangle(5.0, 52.0, 5.0002, 52.0001));
    let lawn = Site::in_frame(frame, &[lawn], &[], &[]).unwrap();
    let swapped = SiteCover::exact(0.4).robot(Robot::at(at(52.00005, 5.0001))).run(&lawn, &quick());
    assert!(swapped.unwrap_err().to_string().contains("did you mean 5.0001,52.00005?"));
}

#[test]
fn a_job_that_can_sweep_nothing_is_impossible() {
    let error =
        job().zone(&rectangle(5.0, 1.0, 7.0, 3.0)).run(&two_rooms(0.0), &quick()).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::Impossible, "{error}");
}

#[test]
fn a_dock_and_an_end_by_a_wall_get_straight_legs() {
    let robot = Robot::at(at(0.05, 2.0)).end(End::At(at(7.9, 3.9)));
    let plan = SiteCover::exact(0.4).robot(robot).run(&two_rooms(1.0), &quick()).unwrap();
    let docks: Vec<_> = legs(&plan).filter(|leg| leg.kind() == LegKind::Dock).collect();
    assert_eq!((docks[0].points()[0], docks[1].points()[1]), (at(0.05, 2.0), at(7.9, 3.9)));
    assert!(docks.len() == 2 && metres(&plan, LegKind::Dock) < 0.4 && warns(&plan, "dock leg"));
}

#[test]
fn a_start_that_just_touches_a_wall_needs_no_dock_leg() {
    let cover = SiteCover::exact(0.4).robot(Robot::at(at(0.2, 2.0)));
    let plan = cover.run(&two_rooms(1.0), &quick()).unwrap();
    assert!(metres(&plan, LegKind::Dock) == 0.0 && !warns(&plan, "dock leg"));
}

#[test]
fn an_end_behind_a_tight_door_is_reached_and_one_behind_a_wall_is_impossible() {
    let cover = SiteCover::exact(0.4).robot(Robot::at(at(1.0, 3.0)).end(End::At(at(7.0, 3.0))));
    assert_eq!(last_point(&cover.run(&two_rooms(0.42), &quick()).unwrap()), at(7.0, 3.0));
    let error = cover.run(&two_rooms(0.3), &quick()).unwrap_err();
    assert_eq!((error.kind(), error.setting()), (ErrorKind::Impossible, Some("end")));
}

#[test]
fn the_tool_runs_only_in_the_zone() {
    let plan = job().zone(&rectangle(5.0, 1.0, 7.0, 3.0)).run(&two_rooms(1.0), &quick()).unwrap();
    let mut swept = legs(&plan).filter(|leg| leg.kind().is_working()).flat_map(Leg::points);
    assert!(swept.all(|point| (4.999..7.001).contains(&point.x())));
    assert!((3.96..=4.01).contains(&summary(&plan).swept_m2));
}

#[test]
fn slivers_and_specks_of_work_are_swept() {
    for zone in [rectangle(1.0, 1.0, 3.0, 1.004), rectangle(2.0, 2.0, 2.01, 2.01)] {
        let plan = job().zone(&zone).run(&two_rooms(1.0), &quick()).unwrap();
        assert!(legs(&plan).any(|leg| leg.kind().is_working()) && summary(&plan).time_s < 30.0);
    }
}

#[test]
fn areas_that_miss_the_site_are_pointed_out() {
    let (site, away) = (two_rooms(1.0), rectangle(20.0, 20.0, 21.0, 21.0));
    assert!(warns(&job().keepout(&away).run(&site, &quick()).unwrap(), "keepout 1"));
    assert_eq!(job().zone(&away).run(&site, &quick()).unwrap_err().setting(), Some("zone"));
}

#[test]
fn tools_far_wider_and_narrower_than_the_body_work() {
    let site = floor(6.0, 4.0, &[rectangle(3.0, 1.0, 3.5, 3.0)]);
    let wide = SiteCover::exact(2.0).robot_radius(0.2).run(&site, &quick()).unwrap();
    assert!(summary(&wide).length_m < 30.0);
    let narrow = SiteCover::exact(0.1).robot_radius(0.45).run(&site, &quick()).unwrap();
    assert!(summary(&narrow).swept_m2 > 10.0);
    let error = SiteCover::exact(0.4).robot_radius(3.0).run(&site, &quick()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Impossible);
}

#[test]
fn a_job_past_the_limit_is_refused() {
    let error = SiteCover::exact(0.1).run(&floor(5000.0, 5000.0, &[]), &quick()).unwrap_err();
    assert!(error.kind() == ErrorKind::BadInput && error.to_string().contains("limit"));
}

#[test]
fn a_seed_gives_one_plan_on_any_number_of_threads() {
    let site = floor(5.0, 4.0, &[rectangle(2.0, 1.0, 2.3, 1.4), rectangle(3.0, 2.5, 5.0, 2.6)]);
    let cover = job().robot(Robot::at(at(4.0, 3.5)));
    let on = |threads, seed| cover.run(&site, &Search::new().threads(threads).seed(seed)).unwrap();
    assert_eq!(on(1, 3), on(4, 3));
    assert_ne!(on(1, 3), on(1, 4));
}

#[test]
fn a_stop_at_once_still_gives_a_plan_and_progress_ends_at_one() {
    let shares = Mutex::new(Vec::new());
    let note = |share| shares.lock().unwrap().push(share);
    let search = Search::new().effort(Effort::Best).threads(1).on_progress(&note);
    let stopped = job().run(&two_rooms(1.0), &search.stop_when(&|| true)).unwrap();
    assert!(
        summary(&job().run(&two_rooms(1.0), &quick()).unwrap()).time_s < summary(&stopped).time_s
    );
    shares.lock().unwrap().clear();
    job().run(&two_rooms(1.0), &search.effort(Effort::Normal)).unwrap();
    let shares = shares.lock().unwrap();
    assert!(shares.len() > 100 && shares.last() == Some(&1.0));
    assert!(shares.windows(2).all(|pair| pair[1] > pair[0] - 1e-9));
}

#[test]
fn a_job_is_abandoned_at_any_stage_and_for_any_machine() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let round = || SiteCover::exact(0.4);
    for job in [round(), round().tool_offset(0.1, 0.0), round().turn_radius(0.5)] {
        for share in [0.0, 0.2, 0.6] {
            let flag = Arc::new(AtomicBool::new(share == 0.0));
            let progress = |done: f64| {
                flag.fetch_or(done >= share, Relaxed);
            };
            let search = quick().on_progress(&progress).abandon_on(&flag);
            let error = job.run(&two_rooms(1.5), &search).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Undecided);
            assert_eq!(error.to_string(), "the job was abandoned");
        }
        let unset = Arc::default();
        let [watched, plain] = [quick().abandon_on(&unset), quick()]
            .map(|search| job.run(&two_rooms(1.5), &search).unwrap().to_json());
        assert_eq!(watched, plain);
    }
}
