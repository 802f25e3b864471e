//! Routes as a farmer or a contractor would drive them.

use super::*;
use crate::geometry::{distance_to, shorter_turn};
use crate::read::Source;
use crate::write::{Format, Report};
use crate::{Corners, Pattern, ToolShape};

fn tractor(width: f64, radius: f64) -> SiteCover {
    let machine = SiteCover::exact(width).robot_radius(1.5).turn_radius(radius).speed(2.5);
    machine.pattern(Pattern::Stripes).robot(Robot::at(at(20.0, 14.0)))
}

fn drill() -> SiteCover {
    tractor(3.0, 6.0).tool_shape(ToolShape::Bar).overlap(0.0)
}

fn polygon(corners: &[(f64, f64)]) -> Site {
    let outline = Area::polygons(vec![vec![corners.iter().map(|&(x, y)| at(x, y)).collect()]]);
    Site::from_areas(&[outline], &[], &[]).unwrap()
}

fn leg_lines(leg: &Leg) -> Vec<Line> {
    leg.points()
        .windows(2)
        .map(|it| Line::new((it[0].x(), it[0].y()), (it[1].x(), it[1].y())))
        .collect()
}

/// The radians that a leg turns to its left, and to its right.
fn turning(leg: &Leg) -> [f64; 2] {
    let steps = leg_lines(leg);
    let turns =
        steps.windows(2).map(|it| shorter_turn(it[0].delta().heading(), it[1].delta().heading()));
    turns.fold([0.0; 2], |[left, right], turn| [left + turn.max(0.0), right - turn.min(0.0)])
}

fn gear_changes(plan: &Plan) -> usize {
    Vec::from_iter(legs(plan).map(Leg::is_reverse)).windows(2).filter(|it| it[0] != it[1]).count()
}

#[test]
fn laps_never_swing_out_and_square_corners_leave_less_than_round_ones() {
    let site = polygon(&[(0.0, 0.0), (90.0, 0.0), (96.0, 60.0), (4.0, 66.0)]);
    let left = [drill().corners(Corners::Round), drill(), drill().reverse(true)].map(|cover| {
        let plan = cover.edge_laps(5).run(&site, &quick()).unwrap();
        for lap in legs(&plan).filter(|leg| leg.kind() == LegKind::Lap) {
            assert!(turning(lap).into_iter().any(|radians| radians < 0.05), "{:?}", turning(lap));
        }
        let stub =
            |leg: &&Leg| leg.kind() == LegKind::Lane && leg_lines(leg)[0].delta().norm() < 6.0;
        assert_eq!(legs(&plan).filter(stub).count(), 0);
        summary(&plan).missed_m2 + summary(&plan).unreachable_m2
    });
    assert!(left[0] > left[1] + 50.0 && left[1] > left[2] + 40.0, "{left:?}");
}

#[test]
fn a_mower_that_turns_within_its_width_needs_no_loop_and_leaves_no_tuft() {
    let mower = job().turn_radius(0.2).pattern(Pattern::Stripes).edge_laps(3);
    let plan = mower.run(&floor(7.0, 5.0, &[]), &quick()).unwrap();
    assert_eq!(legs(&plan).filter(|leg| leg.kind() == LegKind::Lap).count(), 3);
    assert!(summary(&plan).missed_m2 < 0.03, "{:?}", summary(&plan));
}

#[test]
fn a_sprayer_has_one_lap_exact_rows_and_transits_on_its_tracks() {
    let sprayer = tractor(24.0, 8.0).tool_shape(ToolShape::Bar).overlap(0.0).overhang(0.0);
    let site = polygon(&[(0.0, 0.0), (300.0, 0.0), (320.0, 170.0), (0.0, 170.0)]);
    let plan = sprayer.edge_laps(1).angles(&[0.0]).run(&site, &quick()).unwrap();
    assert!(metres(&plan, LegKind::Lap) < 960.0 && !warns(&plan, "they need"));
    let mut rows: Vec<_> =
        lines(&plan, |it| it.kind() == LegKind::Lane).iter().map(|it| it.start.y).collect();
    rows.sort_by(f64::total_cmp);
    assert!(rows.windows(2).all(|it| (it[1] - it[0] - 24.0).abs() < 0.003), "{rows:?}");

    let tracks = lines(&plan, |leg| leg.kind().is_working());
    let is_astray = |at: &Coord| {
        tracks.iter().all(|&track| distance_to(track, *at) > 0.5)
            && rows.iter().all(|row| (row - at.y).abs() > 0.5)
    };
    let transits: Vec<_> = legs(&plan).filter(|leg| leg.kind() == LegKind::Transit).collect();
    let astray = |step: Line| {
        let points = (0..50).map(|it| step.start + step.delta() * (f64::from(it) / 50.0));
        step.delta().norm() * points.filter(is_astray).count() as f64 / 50.0
    };
    // Two quarter circles, less their ends on the tracks.
    let each = transits.iter().flat_map(|leg| leg_lines(leg)).map(astray).sum::<f64>()
        / transits.len() as f64;
    assert!(each < 20.0, "{each}");
}

#[test]
fn neighbouring_stripes_of_a_mower_that_steers_run_opposite_ways() {
    let mower = job().turn_radius(0.72).pattern(Pattern::Stripes).angles(&[0.0]);
    let plan = mower.run(&floor(14.0, 10.0, &[]), &Search::new().threads(1)).unwrap();
    let mut lanes = lines(&plan, |leg| leg.kind() == LegKind::Lane);
    lanes.retain(|lane| lane.dx().abs() > 5.0);
    lanes.sort_by(|a, b| a.start.y.total_cmp(&b.start.y));
    assert!(lanes.len() > 12 && lanes.windows(2).all(|it| it[0].dx() * it[1].dx() < 0.0));
}

#[test]
fn an_orchard_gets_whole_passes_along_each_alley() {
    let tree = |(row, number): (u32, u32)| {
        let (x, y) = (10.0 + 4.0 * f64::from(number), 5.0 * f64::from(row));
        rectangle(x - 0.3, y - 0.3, x + 0.3, y + 0.3)
    };
    let trees: Vec<_> = (1..5).flat_map(|row| (0..9).map(move |it| (row, it))).map(tree).collect();
    let site = floor(52.0, 25.0, &trees);
    for reverses in [false, true] {
        let rider =
            SiteCover::exact(1.8).turn_radius(2.5).reverse(reverses).pattern(Pattern::Stripes);
        let plan = rider.robot(Robot::at(at(4.0, 4.0))).run(&site, &quick()).unwrap();
        let mut inside = lines(&plan, |leg| leg.kind().is_working());
        inside.retain(|it| {
            (it.start.x - 26.0) * (it.end.x - 26.0) < 0.0 && (5.0..20.0).contains(&it.start.y)
        });
        assert!(inside.len() == 9 && inside.iter().all(|it| it.dx().abs() > 32.0), "{inside:?}");
        assert!(gear_changes(&plan) < 70, "{}", gear_changes(&plan));
    }
}

#[test]
fn a_lane_swerves_round_a_pole_and_no_lap_circles_it() {
    let site = floor(100.0, 70.0, &[rectangle(49.7, 34.7, 50.3, 35.3)]);
    let plan = drill().angles(&[0.0]).corners(Corners::Round).run(&site, &quick()).unwrap();
    let is_near =
        |leg: &&Leg| leg_lines(leg).iter().any(|&it| distance_to(it, (50.0, 35.0).into()) < 8.0);
    let near: Vec<_> = legs(&plan).filter(|leg| leg.kind().is_working()).filter(is_near).collect();
    let is_whole =
        |leg: &&Leg| (leg.points()[0].x() - leg.points().last().unwrap().x()).abs() > 55.0;
    assert!(near.iter().all(is_whole) && near.iter().any(|leg| turning(leg)[0] > 0.3));
}

#[test]
fn a_strip_too_narrow_to_turn_in_gets_passes_that_follow_its_bend() {
    let site =
        polygon(&[(0.0, 0.0), (40.0, 0.0), (78.0, 14.0), (74.0, 25.0), (38.0, 12.0), (0.0, 12.0)]);
    let machine = SiteCover::exact(2.0).turn_radius(4.0).reverse(true).pattern(Pattern::Stripes);
    let plan = machine.robot(Robot::at(at(6.0, 6.0))).run(&site, &quick()).unwrap();
    let is_whole =
        |leg: &&Leg| leg_lines(leg).iter().map(|it| it.delta().norm()).sum::<f64>() > 70.0;
    assert!(legs(&plan).filter(|leg| leg.kind().is_working()).filter(is_whole).count() >= 5);
    assert!(summary(&plan).swept_m2 > 880.0, "{:?}", summary(&plan));
}

#[test]
fn the_check_forgives_crescents_but_not_missing_lanes() {
    let site = floor(120.0, 90.0, &[]);
    let plan = drill().corners(Corners::Round).run(&site, &quick()).unwrap();
    assert!(summary(&plan).missed_m2 > 80.0, "twelve crescents are left");
    assert!(warns(&plan, "min of shunting"));
    let lifted = |plan: &mut SitePlan| {
        let lanes = plan.routes[0].legs.iter_mut().filter(|leg| leg.kind == LegKind::Lane);
        lanes.take(2).for_each(|leg| leg.kind = LegKind::Transit);
    };
    assert!(fault(&site, &plan, lifted).contains("within reach"));
}

#[test]
fn a_terminal_gets_the_curve_and_each_lap_as_one_line() {
    let (site, bend) = (floor(120.0, 90.0, &[]), [at(0.0, 40.0), at(60.0, 50.0), at(120.0, 40.0)]);
    let plan = drill().reverse(true).edge_laps(4).along_curve(&bend).run(&site, &quick()).unwrap();
    let map = crate::Map::from(site);
    let report = Report::new(&map).plan(&plan).datum(at(9.0, 52.0));
    let file = report.render(Format::IsoXml).unwrap().files()[0].bytes().to_vec();
    let read = Source::bytes("TASKDATA.XML", file).map(crate::ReadOptions::new(), &[]).unwrap();
    let lines = read.as_site().unwrap().ab_lines();
    let names: Vec<_> = lines.iter().filter_map(|line| line.name()).collect();
    assert_eq!(names, ["Curve", "Lap 1", "Lap 2", "Lap 3", "Lap 4"]);
}

#[test]
fn lanes_run_parallel_to_the_edge_inside_round_corners() {
    let plan = drill().corners(Corners::Round).run(&floor(120.0, 90.0, &[]), &quick()).unwrap();
    let lanes = legs(&plan).filter(|leg| leg.kind() == LegKind::Lane).flat_map(leg_lines);
    let askew: Vec<_> = lanes.map(|lane| lane.dy().abs().min(lane.dx().abs())).collect();
    assert!(askew.len() > 15 && askew.iter().all(|&metres| metres < 0.05), "{askew:?}");
}
