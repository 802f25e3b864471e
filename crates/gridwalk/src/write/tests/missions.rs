//! The items of missions.

use geo::{Coord, Distance, Euclidean, LineString, Point};
use serde_json::{Value, json};

use super::{Case, FIELD, drawn, drive, steered, text_of};
use crate::geometry::Vector;
use crate::write::{Format, Report};
use crate::{Area, LegKind, Position, check};

/// The rows after home of the first file, as numbers.
fn rows(report: &Report<'_>) -> Vec<Vec<f64>> {
    let output = report.render(Format::Waypoints).unwrap();
    let row = |row: &str| row.split('\t').map(|field| field.parse().unwrap()).collect();
    text_of(&output.files()[0]).lines().skip(2).map(row).collect()
}

/// Each command with its first two parameters.
fn commands(report: &Report<'_>) -> String {
    let rows = rows(report).into_iter().map(|row| format!("{} {} {}", row[3], row[4], row[5]));
    rows.collect::<Vec<_>>().join(", ")
}

fn waypoints(case: &Case) -> Vec<Coord> {
    let rows = rows(&case.report()).into_iter().filter(|row| row[3] == 16.0);
    rows.map(|row| FIELD.to_metres(Position(row[9], row[8]))).collect()
}

#[test]
fn a_mission_switches_the_relay_at_corners_and_ends_with_it_off() {
    let case = drive(FIELD);
    let mission = case.text(Format::Waypoints);
    let rows: Vec<Vec<&str>> =
        mission.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let commands: Vec<_> = rows.iter().map(|row| row[3..6].join(" ")).collect();
    let (go, on, off) = ("16 0 0", "181 2 1", "181 2 0");
    assert_eq!(commands, [go, "178 1 0.5", off, go, go, on, go, go, off, "93 1 -1"]);
    assert_eq!(rows[0].join(" "), "0 1 0 16 0 0 0 0 61.20002692 11.50001860 0 1");
    let plain = case.report().render(Format::Waypoints).unwrap();
    assert_eq!(plain.files()[0].bytes().iter().filter(|&&byte| byte == b'\n').count(), 6);
    assert!(plain.warning_details()[0].to_string().contains("no command for the tool"));
}

#[test]
fn points_on_a_straight_line_are_dropped_and_a_way_back_is_not() {
    let lane = (0..=30).map(|step| (1.0 + f64::from(step), 2.0 + 0.001 * f64::from(step % 2)));
    let legs =
        [(LegKind::Lane, lane.collect()), (LegKind::Transit, vec![(31.0, 2.0), (20.0, 2.0)])];
    let xs: Vec<_> = waypoints(&drawn(FIELD, (40.0, 4.0), &legs, |_| ()))
        .iter()
        .map(|at| at.x.round())
        .collect();
    assert_eq!(xs, [1.0, 31.0, 20.0]);
}

#[test]
fn the_speed_comes_first_and_only_corners_are_held() {
    let case = drive(FIELD);
    let paced = case.report().mission_hold(2);
    assert_eq!(commands(&paced), "178 1 0.5, 16 0 0, 16 2 0, 16 0 0");
}

#[test]
fn a_change_of_gear_follows_a_stop_at_the_cusp() {
    let case = steered(FIELD, |_| ());
    let all = commands(&case.report().tool_relay(0));
    assert!(all.ends_with("16 1 0, 181 0 0, 194 1 0, 16 1 0, 194 0 0, 16 0 0"), "{all}");
    let held = commands(&case.report().mission_hold(3));
    assert_eq!(held.matches("16 3").count(), 2, "an arc has no corner to hold at");
}

#[test]
fn an_arc_is_thinned_as_far_as_its_chords_keep_the_clearance() {
    let open = waypoints(&steered(FIELD, |_| ()));
    // The 36 steps become chords of 25°, with the odd one joined on, and the last three points stay.
    assert_eq!(open.len(), 1 + 8 + 3);
    assert!((open[1] - Coord { x: 30.0, y: 5.0 }).norm() < 0.002);

    // A round bed in the turn, whose edge the arc clears by 1 cm.
    let on_circle = |degree: u16| {
        let (sin, cos) = f64::from(degree).to_radians().sin_cos();
        FIELD.to_position((30.0 + 3.49 * cos, 9.0 + 3.49 * sin).into())
    };
    let bed = Area::polygon(&(0..360).map(on_circle).collect::<Vec<_>>());
    let tight = waypoints(&steered(FIELD, |job| job.keepout = bed));
    let nearest =
        |points: Vec<Coord>| Euclidean.distance(&LineString(points), &Point::new(30.0, 9.0));
    assert!(nearest(open) < 3.95 && nearest(tight) > 3.989);
}

#[test]
fn a_survey_takes_off_photographs_the_lanes_and_lands() {
    let mut case = drive(FIELD);
    case.site_plan().job.flying = true;
    assert_eq!(case.report().render(Format::QgcPlan).unwrap_err().setting(), Some("altitude"));
    let survey = case.report().altitude(60.0).photo_every(12.0);
    assert_eq!(
        commands(&survey),
        "22 0 0, 178 1 0.5, 206 0 0, 16 0 0, 16 0 0, 206 12 0, 16 0 0, 16 0 0, 206 0 0, 21 0 0"
    );
    assert!(rows(&survey).iter().all(|row| (row[10] == 60.0) == [16.0, 22.0].contains(&row[3])));
    let output = survey.render(Format::QgcPlan).unwrap();
    assert!(output.warning_details()[0].to_string().contains("terrain"));
    let plan: Value = serde_json::from_slice(output.files()[0].bytes()).unwrap();
    assert_eq!(plan["mission"]["vehicleType"], 2);
    assert_eq!(plan["mission"]["items"][0]["params"][3], Value::Null);
    assert_eq!(plan["mission"]["items"][1]["params"], json!([1, 0.5, -1, 0, 0.0, 0.0, 0]));
}

#[test]
fn a_fence_holds_the_outline_and_the_keepouts() {
    let at = |x: f64, y: f64| FIELD.to_position((x, y).into());
    let case = steered(FIELD, |job| job.keepout = Area::rectangle(at(10.0, 8.0), at(12.0, 10.0)));
    let fenced = case.report().mission_fence();
    let output = fenced.render(Format::Waypoints).unwrap();
    let fence = &output.files()[1];
    let kinds = text_of(fence)
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>()[3..5].join(" "));
    assert_eq!(fence.suffix(), "-fence");
    assert_eq!(kinds.collect::<Vec<_>>(), [["5001 4"; 4], ["5002 4"; 4]].concat());
    let output = fenced.render(Format::QgcPlan).unwrap();
    let plan: Value = serde_json::from_slice(output.files()[0].bytes()).unwrap();
    let polygons = &plan["geoFence"]["polygons"];
    assert_eq!([&polygons[0]["inclusion"], &polygons[1]["inclusion"]], [true, false]);
    assert!(polygons[0]["polygon"].as_array().unwrap().contains(&json!([61.2, 11.5])));
}

#[test]
fn only_a_flight_that_is_home_returns_to_launch() {
    let lane = [(LegKind::Lane, vec![(1.0, 1.0), (9.0, 1.0), (1.0, 1.0)])];
    let case =
        drawn(FIELD, (10.0, 4.0), &lane, |job| (job.flying, job.altitude) = (true, Some(20.0)));
    assert_eq!(commands(&case.report()), "22 0 0, 178 1 0.5, 16 0 0, 16 0 0, 16 0 0, 20 0 0");
}

#[test]
fn another_height_is_refused_where_the_plan_does_not_hold_for_it() {
    let mut case = drive(FIELD);
    let job = &mut case.site_plan().job;
    (job.flying, job.altitude, job.camera) = (true, Some(60.0), true);
    let is_written = |height| case.report().altitude(height).render(Format::Waypoints).is_ok();
    assert_eq!([20.0, 40.0, 60.0, 80.0].map(is_written), [false, true, true, false]);
}

#[test]
fn a_servo_switches_the_tool_with_its_two_pulses() {
    let case = drive(FIELD);
    let report = case.report().tool_servo(9).servo_on(1800);
    assert_eq!(
        commands(&report),
        "178 1 0.5, 183 9 1000, 16 0 0, 16 0 0, 183 9 1800, 16 0 0, 16 0 0, 183 9 1000, 93 1 -1"
    );
    assert!(report.render(Format::Waypoints).unwrap().warning_details().is_empty());
}

#[test]
fn a_short_step_joins_a_neighbour_unless_that_leaves_ground_unworked() {
    let count = |kind, jog: f64| {
        let points = vec![(1.0, 1.0), (5.0, 1.0), (5.0, 1.0 + jog), (9.0, 1.0 + jog)];
        waypoints(&drawn(FIELD, (10.0, 4.0), &[(kind, points)], |_| ())).len()
    };
    let (lane, transit) = (LegKind::Lane, LegKind::Transit);
    let counts = [(lane, 0.02), (lane, 0.09), (transit, 0.09), (transit, 0.11)];
    assert_eq!(counts.map(|(kind, jog)| count(kind, jog)), [3, 4, 3, 4]);
}

#[test]
fn a_car_gets_no_short_step_from_the_end_of_an_arc_and_its_tool_switches_in_place() {
    let on_arc = |step: u8| {
        let (sin, cos) = (6.0 * f64::from(step)).to_radians().sin_cos();
        (3.0 + 1.2 * sin, 3.2 - 1.2 * cos)
    };
    // Chords take four steps each, and leave one over.
    let ((x, y), (sin, cos)) = (on_arc(13), 78_f64.to_radians().sin_cos());
    let legs = [
        (LegKind::Transit, (0..=13).map(on_arc).collect()),
        (LegKind::Lane, vec![(x, y), (x + 5.0 * cos, y + 5.0 * sin)]),
    ];
    let case = drawn(FIELD, (10.0, 10.0), &legs, |job| job.turn_radius = 1.2);
    let stops = waypoints(&case);
    assert!(stops.windows(2).all(|it| (it[1] - it[0]).norm() > 0.3), "{stops:?}");
    let switched = rows(&case.report().tool_relay(0));
    let on = switched.iter().position(|row| row[3] == 181.0 && row[5] == 1.0).unwrap();
    let at = FIELD.to_metres(Position(switched[on - 1][9], switched[on - 1][8]));
    assert!((at - Coord { x, y }).norm() < 0.002, "{at:?}");
}

#[test]
fn holds_count_against_the_battery() {
    let mut case = drive(FIELD);
    let refused = case.report().mission_hold(60).render(Format::Waypoints).unwrap_err();
    assert_eq!(refused.setting(), Some("mission-hold"));
    let seconds = |case: &Case| check(&case.0, &case.1).unwrap().summary().objective();
    let plain = seconds(&case);
    case.site_plan().job.hold = 3;
    // At the one corner, and for the trip's end.
    assert!((seconds(&case) - plain - 6.0).abs() < 0.01);
    assert_eq!(commands(&case.report()), "178 1 0.5, 16 0 0, 16 3 0, 16 0 0");
}

#[test]
fn a_fence_with_too_many_obstacles_is_refused() {
    let at = |x: f64, y: f64| FIELD.to_position((x, y).into());
    let fenced = |posts: u8| {
        let post = |k: u8| {
            let (x, y) = (7.0 + f64::from(k % 20), 7.0 + f64::from(k / 20));
            vec![vec![at(x, y), at(x + 0.2, y), at(x + 0.2, y + 0.2), at(x, y + 0.2)]]
        };
        let case =
            steered(FIELD, |job| job.keepout = Area::polygons((0..posts).map(post).collect()));
        let output = case.report().mission_fence().render(Format::Waypoints)?;
        Ok::<_, crate::Error>(text_of(&output.files()[1]).matches("\t5004\t").count())
    };
    assert_eq!(fenced(40).unwrap(), 40);
    assert_eq!(fenced(60).unwrap_err().setting(), Some("mission-fence"));
}
