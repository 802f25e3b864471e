//! Stripes, rings, the owner's choices and named areas.

use geo::{Contains, Distance, Euclidean, Line};

use super::*;
use crate::geometry::{distance_to, edges, skew};
use crate::{End, ErrorKind, LapOrder, Pattern, Side};

const REACH: f64 = 0.18;

fn stripes() -> SiteCover {
    SiteCover::exact(0.4).robot(Robot::at(at(0.4, 0.4))).pattern(Pattern::Stripes)
}

/// 10 × 7 m, with a bed in the middle.
fn garden() -> Site {
    floor(10.0, 7.0, &[rectangle(4.0, 2.5, 6.0, 4.0)])
}

/// Every step in driving order.
fn lines(plan: &Plan) -> Vec<(Line, LegKind)> {
    let line =
        |pair: &[Position]| Line::new((pair[0].x(), pair[0].y()), (pair[1].x(), pair[1].y()));
    legs(plan)
        .flat_map(|leg| leg.points().windows(2).map(move |pair| (line(pair), leg.kind())))
        .collect()
}

fn long(plan: &Plan, wanted: LegKind) -> Vec<Line> {
    lines(plan)
        .into_iter()
        .filter(|&(line, kind)| kind == wanted && line.delta().norm() > 1.3)
        .map(|it| it.0)
        .collect()
}

/// The share of a lattice over the ground `inset` from the edges that none of `lines` sweeps.
fn missed_on_lattice(site: &Site, inset: f64, lines: &[Line]) -> f64 {
    let lattice = (0..90_000)
        .map(|n| Coord { x: 0.0413 * f64::from(n % 300), y: 0.0307 * f64::from(n / 300) });
    let is_open = |point: &Coord| {
        site.work.contains(point) && edges(&site.work).all(|edge| distance_to(edge, *point) > inset)
    };
    let points: Vec<_> = lattice.filter(is_open).collect();
    let missed = points
        .iter()
        .filter(|&&point| lines.iter().all(|&line| distance_to(line, point) > REACH + 0.002));
    missed.count() as f64 / points.len() as f64
}

fn swept_lines(plan: &Plan) -> Vec<Line> {
    lines(plan).into_iter().filter(|(_, kind)| kind.is_working()).map(|it| it.0).collect()
}

#[test]
fn a_plain_lawn_gets_even_lanes_side_by_side_and_back_and_forth() {
    let plan = stripes().run(&floor(10.0, 6.0, &[]), &quick()).unwrap();
    let lanes = long(&plan, LegKind::Lane);
    assert_eq!(lanes.len(), 15);
    let gap = lanes[1].start.y - lanes[0].start.y;
    assert!((gap.abs() - 0.36).abs() < 1e-3);
    for pair in lanes.windows(2) {
        assert!(
            (pair[1].start.y - pair[0].start.y - gap).abs() < 1e-3 && pair[0].dy().abs() < 1e-3
        );
        assert!(pair[0].dx() * pair[1].dx() < 0.0);
    }
}

#[test]
fn stripes_and_rings_leave_no_tuft_on_open_ground() {
    let outline = [at(0.0, 0.0), at(11.0, 1.0), at(6.0, 4.0), at(9.0, 8.0), at(0.0, 7.0)];
    let site = Site::from_areas(&[Area::polygon(&outline)], &[], &[rectangle(2.0, 2.0, 3.0, 3.5)])
        .unwrap();
    for cover in [stripes().edge_laps(3), stripes().edge_laps(0), stripes().pattern(Pattern::Rings)]
    {
        let plan = cover.run(&site, &quick()).unwrap();
        assert_eq!(missed_on_lattice(&site, 0.4, &swept_lines(&plan)), 0.0, "{cover:?}");
        assert!(summary(&plan).missed_m2 <= 0.001 * summary(&plan).swept_m2, "{cover:?}");
    }
}

#[test]
fn transits_keep_to_the_headland_or_a_lane_and_stripes_alternate_past_a_bed() {
    let cover = SiteCover::exact(0.4)
        .robot(Robot::at(at(2.0, 5.0)))
        .pattern(Pattern::Stripes)
        .angles(&[0.0]);
    let (site, plan) = (garden(), cover.run(&garden(), &quick()).unwrap());
    for (line, _) in lines(&plan).into_iter().filter(|(line, _)| line.dy().abs() > 1e-3) {
        let mut points = (0..=20).map(|step| line.start + line.delta() * (f64::from(step) / 20.0));
        assert!(
            points.all(|point| edges(&site.work).any(|edge| distance_to(edge, point) < 0.6)),
            "{line:?}"
        );
    }
    let lanes: Vec<_> =
        long(&plan, LegKind::Lane).into_iter().filter(|lane| lane.dy().abs() < 1e-3).collect();
    let is_even =
        |lane: &Line| (((lane.start.y - lanes[0].start.y) / 0.36).round() as i32) % 2 == 0;
    assert!(lanes.iter().all(|lane| (lane.dx() * lanes[0].dx() > 0.0) == is_even(lane)));
}

#[test]
fn the_way_to_the_lap_of_a_tree_near_the_edge_runs_along_a_lane() {
    let site = floor(6.0, 4.0, &[rectangle(3.0, 1.4, 3.1, 1.5)]);
    let plan = stripes().angles(&[0.0]).run(&site, &quick()).unwrap();
    let between = Line::new((1.0, 0.8), (5.0, 0.8));
    assert!(lines(&plan).iter().all(|(line, _)| !geo::Intersects::intersects(line, &between)));
}

#[test]
fn a_second_direction_is_taken_only_where_the_shape_needs_it() {
    let directions = |site: &Site| {
        let lanes = long(&stripes().run(site, &quick()).unwrap(), LegKind::Lane);
        1 + usize::from(
            lanes
                .iter()
                .any(|lane| skew(lane.delta().heading(), lanes[0].delta().heading()) > 0.01),
        )
    };
    assert_eq!(directions(&floor(14.0, 14.0, &[rectangle(2.5, 2.5, 14.0, 14.0)])), 2);
    assert_eq!(directions(&floor(14.0, 14.0, &[rectangle(11.0, 11.0, 14.0, 14.0)])), 1);
}

#[test]
fn laps_are_whole_come_when_asked_and_keep_the_edge_to_their_side() {
    let site = garden();
    for (pattern, order, side) in [
        (Pattern::Stripes, LapOrder::First, Side::Left),
        (Pattern::Stripes, LapOrder::Last, Side::Right),
        (Pattern::Fastest, LapOrder::Last, Side::Left),
    ] {
        let plan = stripes()
            .pattern(pattern)
            .laps(order)
            .edge_side(side)
            .edge_laps(2)
            .run(&site, &quick())
            .unwrap();
        let mut kinds: Vec<_> =
            legs(&plan).map(Leg::kind).filter(|kind| kind.is_working()).collect();
        assert!(kinds.iter().filter(|&&kind| kind == LegKind::Lap).count() <= 4);
        kinds.dedup();
        assert_eq!((kinds.len(), kinds[0] == LegKind::Lap), (2, order == LapOrder::First));
        for lap in long(&plan, LegKind::Lap) {
            let aside = lap.delta().unit().left() * if side == Side::Left { 0.7 } else { -0.7 };
            assert!(
                !site.work.contains(&((lap.start + lap.end) / 2.0 + aside)),
                "{pattern:?} {lap:?}"
            );
        }
    }
}

#[test]
fn each_angle_covers_the_ground_and_an_ab_line_sets_the_rows() {
    let site = floor(7.0, 5.0, &[]);
    let plan = stripes().angles(&[30.0, 120.0]).run(&site, &quick()).unwrap();
    for angle in [30f64, 120.0] {
        let mut lanes = swept_lines(&plan);
        lanes.retain(|lane| skew(lane.delta().heading(), angle.to_radians()) < 0.01);
        assert_eq!(missed_on_lattice(&site, 0.6, &lanes), 0.0);
    }
    let (a, b) = (Coord { x: 1.0, y: 1.13 }, Coord { x: 5.0, y: 2.4 });
    let plan = stripes().along(at(a.x, a.y), at(b.x, b.y)).run(&site, &quick()).unwrap();
    for end in long(&plan, LegKind::Lane).iter().flat_map(|lane| [lane.start, lane.end]) {
        let rows = (b - a).unit().cross(end - a) / 0.36;
        assert!((rows - rows.round()).abs() < 0.002, "{end:?}");
    }
}

#[test]
fn choices_that_cannot_combine_are_refused() {
    let along = stripes().along(at(0.0, 0.0), at(1.0, 1.0));
    let one_place = stripes().along(at(1.0, 1.0), at(1.0, 1.0));
    let rings = stripes().pattern(Pattern::Rings).angles(&[9.0]);
    for (cover, setting) in [
        (along.clone().angles(&[9.0]), "along"),
        (along.pattern(Pattern::Fastest), "along"),
        (one_place, "along"),
        (rings, "pattern"),
        (stripes().sweep(0.5), "sweep"),
    ] {
        let error = cover.run(&garden(), &quick()).unwrap_err();
        assert_eq!((error.kind(), error.setting()), (ErrorKind::BadInput, Some(setting)));
    }
}

#[test]
fn transits_keep_their_distance_where_there_is_room_and_pass_a_narrow_gate() {
    let lawns = [rectangle(0.0, 0.0, 3.0, 3.0), rectangle(9.0, 8.0, 12.0, 11.0)];
    let drive = [rectangle(2.0, 0.0, 12.0, 3.0), rectangle(9.0, 0.0, 12.0, 9.0)];
    let site = Site::from_areas(&lawns, &drive, &[rectangle(5.0, 0.8, 5.1, 3.0)]).unwrap();
    for pattern in [Pattern::Stripes, Pattern::Fastest] {
        let plan = stripes().pattern(pattern).transit_clearance(0.6).run(&site, &quick()).unwrap();
        let points = lines(&plan).into_iter().flat_map(|(line, _)| {
            (0..50).map(move |step| line.start + line.delta() * (f64::from(step) / 50.0))
        });
        let room = |point: Coord| {
            edges(&site.free)
                .map(|edge| Euclidean.distance(&geo::Point(point), &edge))
                .fold(9.0, f64::min)
        };
        for point in points.filter(|point| point.x > 4.0 && point.y < 7.0) {
            assert!(
                room(point) > if point.x > 6.5 { 0.799 } else { 0.33 },
                "{pattern:?} {point:?}"
            );
        }
    }
}

#[test]
fn the_share_to_sweep_is_met_and_held_to() {
    let site = floor(5.0, 4.0, &[rectangle(2.0, 1.5, 3.0, 2.0)]);
    let cover = stripes().pattern(Pattern::Fastest);
    let [loose, all] =
        [0.95, 1.0].map(|share| cover.clone().sweep(share).run(&site, &quick()).unwrap());
    assert!(summary(&loose).time_s < summary(&all).time_s && summary(&loose).missed_m2 > 0.02);
    assert_eq!(missed_on_lattice(&site, 0.12, &swept_lines(&all)), 0.0);
    let strict =
        Plan::from_json(&loose.to_json().replace("\"sweep\":0.95", "\"sweep\":0.999")).unwrap();
    assert_eq!(crate::check(&site.into(), &strict).unwrap_err().kind(), ErrorKind::Rejected);
}

#[test]
fn with_no_start_stripes_begin_at_the_edge() {
    let plan = SiteCover::exact(0.4).pattern(Pattern::Stripes).run(&garden(), &quick()).unwrap();
    let start = lines(&plan)[0].0.start;
    assert!(edges(&floor(10.0, 7.0, &[]).work).any(|edge| distance_to(edge, start) < 0.23));
}

#[test]
fn trips_break_off_at_the_end_of_a_lane_and_keep_the_order() {
    let (site, cover) = (floor(10.0, 6.0, &[]), stripes().angles(&[0.0]));
    let (whole, plan) = (
        cover.run(&site, &quick()).unwrap(),
        cover.clone().battery(200.0).run(&site, &quick()).unwrap(),
    );
    assert_eq!(
        (plan.site_routes().len(), long(&plan, LegKind::Lane)),
        (3, long(&whole, LegKind::Lane))
    );
    let pair =
        cover.robot(Robot::at(at(9.5, 5.5)).end(End::Anywhere)).run(&site, &quick()).unwrap();
    assert!(summary(&pair).makespan.unwrap() < 0.6 * summary(&whole).time_s);
}

#[test]
fn resumed_stripes_go_on_along_the_same_rows() {
    let (site, cover) = (garden(), stripes().battery(220.0));
    let first = cover.clone().trips(1).run(&site, &quick()).unwrap();
    let rest = SiteCover::resuming(&first).run(&site, &quick()).unwrap();
    let begun = long(&first, LegKind::Lane)[0];
    for lane in long(&rest, LegKind::Lane).iter().filter(|lane| lane.delta().norm() > 2.0) {
        let rows = begun.delta().unit().cross(lane.end - begun.start) / 0.36;
        assert!((rows - rows.round()).abs() < 0.01, "{lane:?}");
    }
    let unbroken = cover.run(&site, &quick()).unwrap();
    assert!(
        metres(&first, LegKind::Lane) + metres(&rest, LegKind::Lane)
            < 1.02 * metres(&unbroken, LegKind::Lane)
    );
    let finished = SiteCover::resuming(&rest).run(&site, &quick()).unwrap();
    assert!(warns(&finished, "nothing left"));
}

/// Three lawns on one drive, of which the last two touch.
fn named_lawns() -> Site {
    let named = |name: &str, angle: Option<&str>, area: Area| {
        let attributes = angle.map(|angle| ("angle".into(), angle.into())).into_iter().collect();
        Area {
            labels: vec![(crate::site::Label { name: Some(name.into()), attributes }, 0..1)],
            ..area
        }
    };
    let lawns = [
        named("Front", None, rectangle(0.0, 0.0, 4.0, 3.0)),
        named("Back", Some("45"), rectangle(6.0, 0.0, 10.0, 4.0)),
        named("Side", None, rectangle(6.0, 4.0, 10.0, 6.0)),
    ];
    Site {
        outdoors: true,
        ..Site::from_areas(&lawns, &[rectangle(3.0, 1.0, 7.0, 2.0)], &[]).unwrap()
    }
}

#[test]
fn chosen_areas_are_worked_whole_in_their_order_and_at_their_angle() {
    for pattern in [Pattern::Stripes, Pattern::Fastest] {
        let plan = stripes()
            .pattern(pattern)
            .area("back")
            .area("#1")
            .run(&named_lawns(), &quick())
            .unwrap();
        let mut names: Vec<_> =
            legs(&plan).filter(|leg| leg.kind().is_working()).map(Leg::area).collect();
        names.dedup();
        assert_eq!(names, [Some("Back"), Some("Front")]);
        assert!(swept_lines(&plan).iter().all(|line| line.end.y < 4.001));
        let back = long(&plan, LegKind::Lane).into_iter().filter(|lane| lane.start.x > 5.0);
        assert!(
            back.map(|lane| skew(lane.delta().heading(), 45f64.to_radians())).all(|off| off < 0.01)
        );
        let SiteSummary { areas, time_s, .. } = summary(&plan);
        let worked = areas[0].time_s + areas[1].time_s;
        assert!(areas[0].name == "Back" && (0.8 * time_s..*time_s).contains(&worked));
    }
}

#[test]
fn areas_that_touch_keep_their_own_angles() {
    let plan = stripes().angles(&[0.0]).run(&named_lawns(), &quick()).unwrap();
    let lanes = long(&plan, LegKind::Lane).into_iter().filter(|lane| lane.start.x > 5.0);
    let (side, back): (Vec<_>, Vec<_>) = lanes.partition(|lane| lane.start.y > 4.0);
    for (lanes, degrees) in [(side, 0f64), (back, 45.0)] {
        assert!(!lanes.is_empty());
        assert!(lanes.iter().all(|it| skew(it.delta().heading(), degrees.to_radians()) < 0.01));
    }
}

#[test]
fn areas_that_are_fused_are_named_and_a_battery_finishes_an_area_first() {
    let alike = stripes().angles(&[45.0]).run(&named_lawns(), &quick()).unwrap();
    assert!(warns(&alike, "\"Back\", \"Side\" touch"));
    let cover = stripes().area("Front").area("Back");
    let back = summary(&cover.run(&named_lawns(), &quick()).unwrap()).areas[1].time_s;
    let plan = cover.battery(back + 70.0).run(&named_lawns(), &quick()).unwrap();
    for (route, name) in plan.site_routes().iter().zip(["Front", "Back"]) {
        assert!(route.legs().iter().filter_map(Leg::area).all(|area| area == name));
    }
}

#[test]
fn a_flight_crosses_a_bay_but_no_exclusion() {
    let arms = [rectangle(0.0, 0.0, 3.0, 8.0), rectangle(7.0, 0.0, 10.0, 8.0)];
    let site = Site::from_areas(&arms, &[], &[rectangle(4.0, -2.0, 5.0, 6.0)]).unwrap();
    let plan = SiteCover::exact(1.0)
        .robot(Robot::at(at(-3.0, -3.0)))
        .pattern(Pattern::Stripes)
        .flying(true)
        .run(&site, &quick())
        .unwrap();
    assert!(summary(&plan).swept_m2 > 47.5);
    assert!(lines(&plan).iter().all(|(line, _)| Euclidean.distance(line, &site.forbidden) > 0.49));
}
