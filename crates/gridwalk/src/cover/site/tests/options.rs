//! Every option against every kind of machine: it has to mean the same for each.

use std::f64::consts::{FRAC_PI_2, TAU};

use geo::Line;

use super::*;
use crate::geometry::{distance_to, skew, toward};
use crate::{End, ErrorKind, LapOrder, Pattern, Side};

const WIDTH: f64 = 12.0;
const HEIGHT: f64 = 9.0;
const SPACING: f64 = 0.54;
const BODY: [[f64; 2]; 4] = [[0.5, 0.3], [0.5, -0.3], [-0.3, -0.3], [-0.3, 0.3]];

/// Runs `test` with each kind of machine, set to stripe a lawn from 2,2.
fn for_every_machine(test: impl Fn(&str, SiteCover)) {
    let round = SiteCover::exact(0.6).pattern(Pattern::Stripes);
    let long = round.clone().footprint(&BODY);
    for (name, machine) in [
        ("round", round.clone()),
        ("shaped", long.clone()),
        ("steered", round.turn_radius(0.6)),
        ("shaped and steered", long.turn_radius(0.6)),
    ] {
        test(name, machine);
    }
}

fn lawn() -> Site {
    floor(WIDTH, HEIGHT, &[])
}

fn from_corner(cover: SiteCover) -> SiteCover {
    cover.robot(Robot::at(at(2.0, 2.0)))
}

fn planned(cover: SiteCover) -> Plan {
    from_corner(cover).run(&lawn(), &quick()).unwrap()
}

fn long(plan: &Plan, kind: LegKind) -> Vec<Line> {
    let mut lines = lines(plan, |leg| leg.kind() == kind);
    // The chords of an arc are shorter than this, and so are patches.
    let least = if kind == LegKind::Lap { 0.4 } else { 3.0 };
    lines.retain(|line| line.delta().norm() > least);
    lines
}

/// How far a point lies inside the lawn.
fn depth(point: Coord) -> f64 {
    point.x.min(point.y).min(WIDTH - point.x).min(HEIGHT - point.y)
}

fn middle(line: &Line) -> Coord {
    (line.start + line.end) / 2.0
}

/// The share of the lawn, from `inset` metres inside it, that `lines` miss.
fn missed(lines: &[Line], inset: f64) -> f64 {
    let point = |n: u32| Coord { x: f64::from(n % 173) * 0.0701, y: f64::from(n / 173) * 0.0701 };
    let points: Vec<_> = (0..173 * 130).map(point).filter(|&it| depth(it) > inset).collect();
    let is_missed = |at: &&Coord| lines.iter().all(|&line| distance_to(line, **at) > 0.3);
    points.iter().filter(is_missed).count() as f64 / points.len() as f64
}

#[test]
fn stripes_leave_no_open_ground() {
    for_every_machine(|name, cover| {
        let swept = lines(&planned(cover.angles(&[20.0])), |leg| leg.kind().is_working());
        assert_eq!(missed(&swept, 1.6), 0.0, "{name}");
    });
}

#[test]
fn lanes_keep_to_an_ab_line() {
    for_every_machine(|name, cover| {
        let lanes = long(&planned(cover.along(at(0.0, 4.1), at(1.0, 4.1))), LegKind::Lane);
        let is_on_a_row = |lane: &&Line| {
            let rows = [lane.start, lane.end].map(|end| (end.y - 4.1) / SPACING);
            rows.iter().all(|row| (row - rows[0].round()).abs() < 0.01)
        };
        let inner: Vec<_> = lanes.into_iter().filter(|lane| depth(middle(lane)) > 2.0).collect();
        assert!(
            inner.len() >= 8 && inner.iter().all(|lane| is_on_a_row(&lane)),
            "{name}: {inner:?}"
        );
    });
}

#[test]
fn laps_come_first_or_last_with_the_side_that_is_asked_for() {
    for_every_machine(|name, cover| {
        for (pattern, order, side) in [
            (Pattern::Stripes, LapOrder::First, Side::Left),
            (Pattern::Fastest, LapOrder::Last, Side::Right),
        ] {
            let plan = planned(cover.clone().pattern(pattern).laps(order).edge_side(side));
            let is_long = |leg: &&Leg| {
                let steps = lines(&plan, |it| std::ptr::eq(it, *leg));
                leg.kind().is_working()
                    && steps.iter().map(|it| it.delta().norm()).sum::<f64>() > 4.0
            };
            let mut kinds: Vec<_> = legs(&plan).filter(is_long).map(Leg::kind).collect();
            kinds.dedup();
            if order == LapOrder::Last {
                kinds.reverse();
            }
            assert_eq!(kinds, [LegKind::Lap, LegKind::Lane], "{name}, {pattern:?}");
            let centre = Coord { x: WIDTH / 2.0, y: HEIGHT / 2.0 };
            let keeps_side = |lap: &Line| side.sign() * lap.delta().cross(centre - lap.start) < 0.0;
            assert!(long(&plan, LegKind::Lap).iter().all(keeps_side), "{name}, {pattern:?}");
        }
    });
}

#[test]
fn edge_laps_are_exact_where_the_turns_fit() {
    for_every_machine(|name, cover| {
        for asked in [0, 3, 5] {
            let plan = planned(cover.clone().edge_laps(asked));
            let crosses = |lap: &&Line| {
                (lap.start.x < 6.1) != (lap.end.x < 6.1) && lap.start.y < HEIGHT / 2.0
            };
            let laid =
                lines(&plan, |leg| leg.kind() == LegKind::Lap).iter().filter(crosses).count();
            let told = plan.warnings().iter().find(|warning| warning.contains("they need"));
            let needed =
                told.map_or(asked.to_string(), |it| word_after(it, "they need").replace(',', ""));
            assert_eq!(laid.to_string(), needed, "{name}, {asked}");
            assert_eq!(told.is_some(), asked == 0 && name != "round", "{name}, {asked}");
        }
    });
}

#[test]
fn lanes_keep_whole_spacings_from_a_curve() {
    let centre = Coord { x: 6.0, y: -16.0 };
    let arc = (-20..=20).map(|step| centre + toward(FRAC_PI_2 + f64::from(step) * 0.02) * 20.0);
    let arc: Vec<_> = arc.map(|point| at(point.x, point.y)).collect();
    for_every_machine(|name, cover| {
        let plan = planned(cover.along_curve(&arc));
        let mut lanes = lines(&plan, |leg| leg.kind() == LegKind::Lane);
        lanes.retain(|step| depth(middle(step)) > 2.5);
        let rows: Vec<_> =
            lanes.iter().map(|it| ((middle(it) - centre).norm() - 20.0) / SPACING).collect();
        assert!(rows.len() > 30 && rows.iter().all(|it| (it - it.round()).abs() < 0.03), "{name}");
        assert_eq!(missed(&lines(&plan, |leg| leg.kind().is_working()), 1.6), 0.0, "{name}");
    });
}

#[test]
fn lanes_follow_the_side_that_is_pointed_at() {
    for_every_machine(|name, cover| {
        let lanes = long(&planned(cover.along_edge(at(0.3, 4.0))), LegKind::Lane);
        let is_on_a_row = |lane: &Line| {
            let row = lane.start.x / SPACING - 0.5;
            lane.dx().abs() < 0.01 && (row - row.round()).abs() < 0.03
        };
        assert!(lanes.len() > 10 && lanes.iter().all(is_on_a_row), "{name}: {lanes:?}");
    });
}

#[test]
fn a_load_ends_with_a_lane_and_the_check_weighs_it() {
    for_every_machine(|name, cover| {
        let plan = planned(cover.tank(50.0).battery(5000.0));
        let loads = &summary(&plan).loads_m2;
        assert!(loads.len() == 3 && loads[0] > 30.0, "{name}: {loads:?}");
        for (route, load) in plan.site_routes().iter().zip(loads) {
            let working = || route.legs().iter().filter(|leg| leg.kind().is_working());
            let steps = working().flat_map(|leg| leg.points().windows(2));
            let metres: f64 =
                steps.map(|it| (it[1].x() - it[0].x()).hypot(it[1].y() - it[0].y())).sum();
            assert!((0.6 * metres - load).abs() < 0.01 && *load <= 50.0, "{name}: {loads:?}");
            let end = working().next_back().unwrap().points().last().unwrap();
            assert!(depth(Coord { x: end.x(), y: end.y() }) < 2.5, "{name}: {end}");
        }
        let smaller = |plan: &mut SitePlan| plan.job.tank = Some(30.0);
        assert!(fault(&lawn(), &plan, smaller).contains("its tank holds 30"), "{name}");
    });
}

#[test]
fn edges_are_the_laps_alone_and_only_the_rim_is_judged() {
    for_every_machine(|name, cover| {
        let plan = planned(cover.pattern(Pattern::Edges).edge_laps(2));
        let swept = lines(&plan, |leg| leg.kind().is_working());
        assert!(swept.iter().all(|step| depth(middle(step)) < 1.3), "{name}");
        assert!(summary(&plan).missed_m2 < 1.0 && summary(&plan).swept_m2 > 35.0, "{name}");
        let wider = |plan: &mut SitePlan| plan.job.edge_laps = 5;
        assert!(fault(&lawn(), &plan, wider).contains("within reach"), "{name}");
    });
}

#[test]
fn no_two_mowings_in_a_row_share_their_tracks() {
    for_every_machine(|name, cover| {
        let tracks = [1, 2, 3].map(|number| {
            let mut steps = lines(&planned(cover.clone().edge_laps(3).vary(number)), |leg| {
                leg.kind().is_working()
            });
            steps.retain(|step| depth(middle(step)) > 0.55 && step.delta().norm() > 1.0);
            steps
        });
        for pair in tracks.windows(2) {
            let is_shared = |step: &&Line| {
                pair[1].iter().any(|&other| {
                    skew(other.delta().heading(), step.delta().heading()) < 0.05
                        && distance_to(other, middle(step)) < 0.04
                })
            };
            assert!(pair[0].len() > 10 && pair[0].iter().filter(is_shared).count() <= 1, "{name}");
        }
    });
}

#[test]
fn rings_work_inwards_unless_the_laps_come_last() {
    for_every_machine(|name, cover| {
        let rings = cover.pattern(Pattern::Rings);
        for (cover, inwards) in [(rings.clone(), 1.0), (rings.laps(LapOrder::Last), -1.0)] {
            let laps = long(&planned(cover), LegKind::Lap);
            let depths: Vec<_> = laps.iter().map(|lap| inwards * depth(middle(lap))).collect();
            assert!(depths[depths.len() - 1] - depths[0] > 2.0, "{name}: {depths:?}");
            assert!(
                depths.windows(2).all(|it| it[1] > it[0] - 1.5 * SPACING),
                "{name}: {depths:?}"
            );
        }
    });
}

#[test]
fn areas_are_worked_whole_in_their_order() {
    for_every_machine(|name, cover| {
        let halves = cover
            .zone(&rectangle(0.0, 0.0, 5.9, HEIGHT).named("west"))
            .zone(&rectangle(6.1, 0.0, WIDTH, HEIGHT).named("east"));
        let plan = planned(halves.area("east").area("west"));
        let mut names: Vec<_> =
            legs(&plan).filter(|leg| leg.kind().is_working()).filter_map(Leg::area).collect();
        names.dedup();
        assert_eq!(names, ["east", "west"], "{name}");
    });
}

#[test]
fn a_resume_keeps_both_angles() {
    for_every_machine(|name, cover| {
        for pattern in [Pattern::Stripes, Pattern::Fastest] {
            let first = planned(
                cover.clone().pattern(pattern).angles(&[0.0, 90.0]).battery(450.0).trips(1),
            );
            let rest = SiteCover::exact(0.6).resume(&first).run(&lawn(), &quick()).unwrap();
            for angle in [0.0, TAU / 4.0] {
                let mut swept =
                    [&first, &rest].map(|it| lines(it, |leg| leg.kind().is_working())).concat();
                swept.retain(|line| skew(line.delta().heading(), angle) < 0.01);
                assert!(missed(&swept, 3.2) < 0.02, "{name}, {pattern:?}, {angle}");
            }
        }
    });
}

#[test]
fn a_resume_keeps_its_rows_round_a_new_keepout() {
    for_every_machine(|name, cover| {
        let first = planned(cover.battery(220.0).trips(1));
        // What is left would be quicker to work across the rows.
        let rest = SiteCover::exact(0.6).resume(&first).keepout(&rectangle(8.0, -1.0, 13.0, 10.0));
        let rest = from_corner(rest).run(&lawn(), &quick()).unwrap();
        let inner = |plan: &Plan| {
            let mut lanes = lines(plan, |leg| leg.kind() == LegKind::Lane);
            lanes.retain(|lane| lane.delta().norm() > 2.0 && depth(middle(lane)) > 1.5);
            lanes
        };
        let (old, new) = (inner(&first), inner(&rest));
        assert!(new.len() >= 2, "{name}");
        for lane in &new {
            assert!(
                skew(lane.delta().heading(), old[0].delta().heading()) < 1e-3,
                "{name}: {lane:?}"
            );
        }
        let mut rows: Vec<_> =
            old.iter().chain(&new).map(|it| old[0].delta().unit().cross(it.start)).collect();
        rows.sort_by(f64::total_cmp);
        let gaps: Vec<_> =
            rows.windows(2).map(|it| it[1] - it[0]).filter(|&gap| gap > 0.01).collect();
        assert!(gaps.iter().all(|gap| (gap - gaps[0]).abs() < 0.01), "{name}: {gaps:?}");
    });
}

#[test]
fn trips_end_with_a_lane() {
    for_every_machine(|name, cover| {
        let plan = planned(cover.battery(170.0));
        assert!(plan.site_routes().len() > 2, "{name}");
        for route in plan.site_routes() {
            let last = route.legs().iter().rfind(|leg| leg.kind().is_working()).unwrap();
            let end = last.points()[last.points().len() - 1];
            assert!(depth(Coord { x: end.x(), y: end.y() }) < 3.2, "{name}: {end}");
        }
    });
}

#[test]
fn the_battery_that_is_advised_will_do() {
    for_every_machine(|name, cover| {
        let (site, cover) = (floor(7.0, 5.0, &[]), from_corner(cover));
        let error = cover.clone().battery(12.0).run(&site, &quick()).unwrap_err();
        // Only a round body that turns on the spot has a proof.
        let kind = if name == "round" { ErrorKind::Impossible } else { ErrorKind::Undecided };
        assert_eq!(error.kind(), kind, "{name}: {error}");
        let enough = word_after(&error.to_string(), "a battery of").parse().unwrap();
        assert!(cover.battery(enough).run(&site, &quick()).is_ok(), "{name}: {enough} s");
    });
}

/// The metres of transit over the middle of the lawn that do not run along lanes at 0°.
fn across_the_stripes(plan: &Plan) -> f64 {
    let transits = lines(plan, |leg| leg.kind() == LegKind::Transit);
    let is_across =
        |line: &&Line| depth(middle(line)) > 3.0 && skew(line.delta().heading(), 0.0) > 0.05;
    transits.iter().filter(is_across).map(|line| line.delta().norm()).sum()
}

#[test]
fn only_a_flight_crosses_the_stripes() {
    for_every_machine(|name, cover| {
        let cover = cover.angles(&[0.0]).battery(130.0).robot(Robot::at(at(6.0, 0.9)));
        let [driven, flown] =
            [false, true].map(|flies| cover.clone().flying(flies).run(&lawn(), &quick()).unwrap());
        assert!(across_the_stripes(&driven) < 0.5 && across_the_stripes(&flown) > 2.0, "{name}");
    });
}

#[test]
fn transits_keep_their_clearance_from_an_obstacle() {
    for_every_machine(|name, cover| {
        let site = floor(WIDTH, HEIGHT, &[rectangle(5.5, 3.0, 6.5, 6.0)]);
        let errand = cover.zone(&rectangle(9.0, 1.0, 11.5, 8.0)).pattern(Pattern::Fastest);
        let nearest = |clearance: f64| {
            let cover = errand.clone().transit_clearance(clearance).robot(Robot::at(at(2.0, 4.5)));
            let transits =
                lines(&cover.run(&site, &quick()).unwrap(), |leg| leg.kind() == LegKind::Transit);
            let corners = [(5.5, 3.0), (6.5, 3.0), (5.5, 6.0), (6.5, 6.0)].map(Coord::from);
            let gaps =
                transits.into_iter().flat_map(|line| corners.map(|it| distance_to(line, it)));
            gaps.fold(f64::INFINITY, f64::min)
        };
        let (plain, wide) = (nearest(0.0), nearest(0.8));
        assert!(plain < 0.9 && wide > 1.0, "{name}: {plain} m and {wide} m");
    });
}

#[test]
fn a_heading_and_a_reverse_gear_are_used_or_warned_of() {
    for_every_machine(|name, cover| {
        let robot = Robot::at(at(3.0, 3.0)).heading(90.0).end(End::Anywhere);
        let plan = cover.robot(robot).reverse(true).run(&floor(7.0, 6.0, &[]), &quick()).unwrap();
        let idle = plan.warnings().iter().filter(|it| it.contains("makes no difference")).count();
        assert_eq!(idle, if name == "round" { 2 } else { 0 }, "{name}");
    });
}

#[test]
fn a_small_turning_radius_does_not_widen_the_rim() {
    let body = [[0.45, 0.2], [0.45, -0.2], [-0.12, -0.2], [-0.12, 0.2]];
    let mower = from_corner(SiteCover::exact(0.4).footprint(&body).pattern(Pattern::Stripes));
    let [spinning, steered] = [0.0, 0.2].map(|radius| {
        let plan = mower.clone().turn_radius(radius).run(&floor(7.0, 5.0, &[]), &quick()).unwrap();
        let laps = lines(&plan, |leg| leg.kind() == LegKind::Lap).into_iter();
        laps.map(|lap| distance_to(lap, Coord { x: 3.5, y: 0.0 })).fold(f64::INFINITY, f64::min)
    });
    assert!(steered < spinning + 0.05, "{spinning} m and {steered} m");
}

#[test]
fn a_ring_that_needs_no_turn_is_driven_and_a_strip_that_does_is_undecided() {
    let circle = |radius: f64| {
        let corner = |n: u32| (f64::from(n) * TAU / 48.0).sin_cos();
        Area::polygon(&Vec::from_iter((0..48).map(corner).map(|(y, x)| at(radius * x, radius * y))))
    };
    let (ring, tractor) = (
        Site::from_areas(&[circle(8.0)], &[], &[circle(6.0)]).unwrap(),
        SiteCover::exact(0.6).turn_radius(1.5),
    );
    for heading in [90.0, 270.0] {
        let plan = tractor
            .clone()
            .robot(Robot::at(at(7.0, 0.0)).heading(heading))
            .run(&ring, &quick())
            .unwrap();
        let swept = lines(&plan, |leg| leg.kind().is_working());
        let is_swept = |n: &u32| {
            let at = crate::geometry::toward(f64::from(*n)) * (6.1 + 0.018 * f64::from(*n));
            swept.iter().any(|&line| distance_to(line, at) <= 0.3)
        };
        assert!((0..100).filter(is_swept).count() >= 95, "{heading}°");
    }
    let error = from_corner(tractor).run(&floor(30.0, 3.0, &[]), &quick()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Undecided, "{error}");
}
