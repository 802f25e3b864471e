//! Broken plans, and the areas against a naive twin.

use geo::{Distance, Euclidean, Intersects, Line, LinesIter, Point};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::LegKind::{Dock, Lane, Lap, Transit};
use crate::plan::{End, PlacedRobot, Stroke};
use crate::{Area, ErrorKind, Leg, LegKind, SiteRoute};

type Xy = (f64, f64);

const HOME: Xy = (0.25, 0.25);

fn stroke(width: f64, points: Vec<Position>) -> Stroke {
    SiteJob::new(width).stroke(width, points)
}

fn at((x, y): Xy) -> Position {
    Position(x, y)
}

fn rectangle(corner: Xy, opposite: Xy) -> Area {
    Area::rectangle(at(corner), at(opposite))
}

fn leg(kind: LegKind, points: &[Xy]) -> Leg {
    Leg::new(kind, points.iter().copied().map(at).collect())
}

/// A room of 4 by 3 m, and a closet of 1 by 3 m behind a wall of 5 cm.
fn rooms() -> Site {
    let wall = rectangle((4.0, -1.0), (4.05, 4.0));
    Site::from_areas(&[rectangle((0.0, 0.0), (5.05, 3.0))], &[], &[wall]).unwrap()
}

fn plan_of(start: Xy, legs: Vec<Leg>) -> SitePlan {
    let mut job = SiteJob { overlap: 0.0, ..SiteJob::new(0.5) };
    job.robots.push(PlacedRobot {
        start: at(start),
        dock: at(start),
        end: End::Dock,
        battery_left: None,
        heading: None,
    });
    SitePlan {
        job,
        routes: vec![SiteRoute { robot: 0, legs }],
        passings: Vec::new(),
        summary: SiteSummary::default(),
    }
}

/// A lap, four lanes and the way home, which sweep the room.
fn full_plan() -> SitePlan {
    let mut legs = vec![leg(Lap, &[HOME, (3.75, 0.25), (3.75, 2.75), (0.25, 2.75), HOME])];
    let mut here = HOME;
    for y in [0.75, 1.25, 1.75, 2.25] {
        let (from, to) = ((here.0, y), (4.0 - here.0, y));
        legs.extend([leg(Transit, &[here, from]), leg(Lane, &[from, to])]);
        here = to;
    }
    legs.push(leg(Transit, &[here, HOME]));
    plan_of(HOME, legs)
}

fn with_first(legs: &[Leg]) -> SitePlan {
    let mut plan = full_plan();
    plan.routes[0].legs.splice(..0, legs.iter().cloned());
    plan
}

/// The full plan from a dock, by way of `path`.
fn docked(path: &[Xy]) -> SitePlan {
    let (out, back): (Vec<_>, Vec<_>) = (path.to_vec(), path.iter().copied().rev().collect());
    let mut legs = vec![leg(Dock, &out), leg(Transit, &[back[0], HOME])];
    legs.append(&mut full_plan().routes[0].legs);
    legs.extend([leg(Transit, &[HOME, back[0]]), leg(Dock, &back)]);
    plan_of(path[0], legs)
}

#[track_caller]
fn assert_rejected(mut plan: SitePlan, words: &str) {
    let error = replay(&rooms(), &mut plan).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Rejected);
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn a_right_plan_passes_with_its_figures_and_a_warning_of_the_closet() {
    let mut plan = full_plan();
    let warnings = replay(&rooms(), &mut plan).unwrap();
    let SiteSummary { length_m, time_s, swept_m2, missed_m2, unreachable_m2, .. } = plan.summary;
    // Three corners of the lap, a reversal, and two quarter turns a lane.
    assert_eq!((length_m, time_s.round()), (30.0, 60.0 + 2.0 * 13.0));
    let rounded = |width: f64, height: f64| width * height - (4.0 - std::f64::consts::PI) / 16.0;
    assert!((swept_m2 - rounded(4.0, 3.0)).abs() < 0.01 && missed_m2 == 0.0, "{swept_m2}");
    assert!((unreachable_m2 - (15.0 - rounded(4.0, 3.0))).abs() < 0.01, "{unreachable_m2}");
    assert!(matches!(&warnings[..], [closet] if closet.contains("round 4.")), "{warnings:?}");
}

#[test]
fn many_small_nooks_out_of_reach_are_no_news() {
    let nook = |x: f64| rectangle((x, 3.0), (x + 0.1, 3.6));
    let mut work: Vec<_> = (0..20).map(|count| nook(0.2 * f64::from(count))).collect();
    work.push(rectangle((0.0, 0.0), (4.0, 3.0)));
    let (site, mut plan) = (Site::from_areas(&work, &[], &[]).unwrap(), full_plan());
    assert_eq!(*replay(&site, &mut plan).unwrap(), [""; 0]);
    assert!(plan.summary.unreachable_m2 > 1.2);
}

#[test]
fn gaps_and_wrong_ends_are_rejected() {
    assert_rejected(with_first(&[leg(Transit, &[HOME, (1.0, 1.0)])]), "leg 2 of the route starts");
    assert_rejected(with_first(&[leg(Transit, &[(1.0, 1.0), HOME])]), "starts at 1,1, not at");
    assert_rejected(with_first(&[leg(Transit, &[])]), "leg 1 of the route has no point");
    assert_rejected(plan_of(HOME, Vec::new()), "has no leg");
    assert_rejected(plan_of((9.0, 9.0), vec![leg(Lap, &[(9.0, 9.0)])]), "not on free ground");
    let mut short = full_plan();
    short.routes[0].legs.pop();
    assert_rejected(short.clone(), "ends at 0.25,2.25, not at 0.25,0.25");
    short.job.robots[0].end = End::Anywhere;
    replay(&rooms(), &mut short).unwrap();
}

#[test]
fn two_millimetres_of_clearance_are_forgiven_and_no_more() {
    let detour = |point| with_first(&[leg(Transit, &[HOME, point, HOME])]);
    replay(&rooms(), &mut detour((0.2481, 1.0))).unwrap();
    assert_rejected(detour((0.2479, 1.0)), "too near an obstacle");
    assert_rejected(detour((4.5, 0.25)), "too near an obstacle at 3.752,0.25");
    let mut careful = full_plan();
    careful.job.clearance = 0.01;
    assert_rejected(careful, "0.260 m away");
}

#[test]
fn a_dock_leg_is_short_straight_and_leads_away_from_a_wall() {
    replay(&rooms(), &mut docked(&[(0.1, 1.0), (0.3, 1.0)])).unwrap();
    replay(&rooms(), &mut docked(&[(0.0, 0.0), (0.3, 0.3)])).unwrap();
    assert_rejected(docked(&[(0.1, 1.0), (2.0, 1.0)]), "dock leg of 1.90 m");
    assert_rejected(docked(&[(0.1, 1.0), (0.2, 1.1), (0.3, 1.0)]), "one straight step");
    assert_rejected(docked(&[(0.1, 1.0), (0.2, 1.0)]), "leg 1 of the route comes too near");
    assert_rejected(docked(&[(1.0, 1.0), (1.2, 1.0)]), "is not too near a wall");
    assert_rejected(docked(&[(4.15, 1.0), (3.7, 1.0)]), "towards or through a wall");
    assert_rejected(docked(&[(4.05, 1.0), (3.7, 1.0)]), "towards or through a wall");
    assert_rejected(docked(&[(0.0, 1.0), (-0.3, 1.0)]), "off the free ground");
    let midway = [leg(Transit, &[HOME]), leg(Dock, &[HOME, HOME])];
    assert_rejected(with_first(&midway), "may only leave the route's start");
}

#[test]
fn the_tool_stays_inside_the_zone() {
    let zoned = |lane: &[Xy]| {
        let mut plan = plan_of(lane[0], vec![leg(Lane, lane)]);
        plan.job.robots[0].end = End::Anywhere;
        plan.job.zone = Some(rectangle((1.0, 1.0), (3.0, 1.2)));
        plan
    };
    replay(&rooms(), &mut zoned(&[(0.999, 0.999), (3.0, 1.0)])).unwrap();
    assert_rejected(zoned(&[(1.0, 1.1), (3.01, 1.1)]), "runs the tool at 3.006,1.1");
    assert_rejected(zoned(&[(0.5, 0.5)]), "outside the work ground");
}

#[test]
fn a_missed_lane_fails_unless_it_is_done_or_the_trips_run_out() {
    let mut plan = full_plan();
    plan.routes[0].legs[4].kind = Transit;
    assert_rejected(plan.clone(), "sweeps 87.");
    let mut resumed = plan.clone();
    resumed.job.done.push(stroke(0.5, plan.routes[0].legs[4].points.clone()));
    replay(&rooms(), &mut resumed).unwrap();
    assert_eq!(resumed.summary.missed_m2, 0.0);

    (plan.job.battery, plan.job.trips) = (Some(100.0), Some(1));
    assert!(replay(&rooms(), &mut plan).unwrap()[0].contains("leave out 1.49 m²"));
    plan.job.robots[0].battery_left = Some(85.0);
    assert_rejected(plan, "takes 86.0 s, but its battery holds 85 s");
}

#[test]
fn a_small_far_corner_fails_though_99_percent_is_swept() {
    let site = Site::from_areas(&[rectangle((0.0, 0.0), (20.0, 20.0))], &[], &[]).unwrap();
    let mut plan = plan_of(HOME, vec![leg(Transit, &[HOME])]);
    // Lanes both ways leave only the square metre in the far corner.
    for offset in (0..38).map(|lane| 0.25 + 0.5 * f64::from(lane)) {
        for ends in [[(0.0, offset), (20.0, offset)], [(offset, 0.0), (offset, 20.0)]] {
            plan.job.done.push(stroke(0.5, ends.map(at).to_vec()));
        }
    }
    let error = replay(&site, &mut plan).unwrap_err().to_string();
    assert!(error.contains("at 19.") && error.contains("a tool's width"), "{error}");
}

#[test]
fn each_start_of_a_fleet_brings_its_region_within_reach() {
    let (mut plan, closet) = (full_plan(), (4.3, 0.25));
    plan.job.robots.push(PlacedRobot { start: at(closet), dock: at(closet), ..plan.job.robots[0] });
    plan.routes.push(SiteRoute { robot: 1, legs: vec![leg(Transit, &[closet])] });
    assert_rejected(plan.clone(), "as at 4.");
    plan.routes[1].legs = vec![leg(Lap, &[closet, (4.8, 0.25), (4.8, 2.75), (4.3, 2.75), closet])];
    assert_eq!(*replay(&rooms(), &mut plan).unwrap(), [""; 0]);
    assert_eq!(plan.summary.makespan.map(f64::round), Some(86.0));
}

#[test]
fn a_door_is_open_with_the_margin_to_spare_on_each_side() {
    for (door, open) in [(0.548, false), (0.554, true)] {
        let posts = [rectangle((4.0, 0.0), (4.05, 1.0)), rectangle((4.0, 1.0 + door), (4.05, 3.0))];
        let site = Site::from_areas(&[rectangle((0.0, 0.0), (5.05, 3.0))], &[], &posts).unwrap();
        assert_eq!(replay(&site, &mut full_plan()).is_err(), open, "a door of {door} m");
    }
}

#[test]
fn a_plan_too_long_to_scan_is_refused() {
    let site = Site::from_areas(&[rectangle((0.0, 0.0), (9e4, 9e4))], &[], &[]).unwrap();
    let lanes: Vec<Xy> = (0..2001).map(|end| (1.0, [1.0, 8e4][end % 2])).collect();
    let error = replay(&site, &mut plan_of(lanes[0], vec![leg(Lane, &lanes)])).unwrap_err();
    assert!(error.to_string().contains("limit"), "{error}");
}

fn random_point(rng: &mut Xoshiro256PlusPlus) -> Xy {
    (rng.random_range(0.0..6.0), rng.random_range(0.0..6.0))
}

/// A square with triangles in it, which may overlap.
fn random_site(rng: &mut Xoshiro256PlusPlus) -> Site {
    let mut triangle = || {
        let (x, y) = random_point(rng);
        let corner = |(dx, dy): Xy| at((x + dx / 4.0, y + dy / 4.0));
        Area::polygon(&[(); 3].map(|()| corner(random_point(rng))))
    };
    let obstacles = [(); 6].map(|()| triangle());
    Site::from_areas(&[rectangle((-1.0, -1.0), (6.0, 6.0))], &[], &obstacles).unwrap()
}

#[test]
fn indexed_edges_agree_with_trying_every_edge() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for case in 0..2000 {
        let site = random_site(&mut rng);
        let (edges, radius) = (Edges::of(&site.free), rng.random_range(0.01..0.6));
        let step = Line::new(random_point(&mut rng), random_point(&mut rng));
        let near = site.free.lines_iter().any(|edge| Euclidean.distance(&edge, &step) < radius);
        assert_eq!(edges.first_near(step, radius).is_some(), near, "case {case}");
        let inside = site.free.intersects(&step.start);
        assert_eq!(edges.enclose(step.start), inside, "case {case}");
        let crosses = site.free.lines_iter().any(|edge| edge.intersects(&step));
        assert_eq!(edges.stray(step, 1e-9).is_some(), crosses || !inside, "case {case}");
    }
}

/// Square metres that are swept, missed and unreachable, by a flood over a fine lattice.
fn naive_areas(site: &Site, plan: &SitePlan, start: Xy) -> [f64; 3] {
    const SIDE: usize = 350;
    const STEP: f64 = 0.02;
    let point = |index: usize| {
        let [x, y] = [index % SIDE, index / SIDE].map(|count| (count as f64 + 0.5) * STEP - 1.0);
        Point::new(x, y)
    };
    let room = |index| {
        let gaps = site.free.lines_iter().map(|edge| Euclidean.distance(&point(index), &edge));
        gaps.fold(f64::INFINITY, f64::min) - plan.job.machine().footprint.standoff() - site.margin
    };
    let mut joined = vec![false; SIDE * SIDE];
    let mut within = vec![false; SIDE * SIDE];
    let mut queue = vec![((start.0 + 1.0) / STEP) as usize * (SIDE + 1)];
    while let Some(index) = queue.pop() {
        let spare = if std::mem::replace(&mut joined[index], true) { -1.0 } else { room(index) };
        if spare < 0.0 {
            continue;
        }
        queue.extend([index - 1, index + 1, index - SIDE, index + SIDE]);
        // The disc of the room to spare is open ground too.
        let reach = plan.job.machine().tool.reach() + spare.min(STEP);
        let cells = (reach / STEP) as usize;
        let corner = index - cells * SIDE - cells;
        let row = |row| (0..=2 * cells).map(move |col| corner + row * SIDE + col);
        for other in (0..=2 * cells).flat_map(row) {
            within[other] =
                within[other] || Euclidean.distance(point(index), point(other)) <= reach;
        }
    }
    let mut areas = [0.0; 3];
    for index in (0..SIDE * SIDE).filter(|&index| site.work.intersects(&point(index))) {
        let swept = plan.job.done.iter().any(|stroke| {
            let [a, b] = [0, 1].map(|end| (stroke.points[end].0, stroke.points[end].1));
            Euclidean.distance(&point(index), &Line::new(a, b)) <= stroke.width / 2.0 + SLACK
        });
        areas[if swept { 0 } else { 2 - usize::from(within[index]) }] += STEP * STEP;
    }
    areas
}

#[test]
fn areas_and_patches_agree_with_a_lattice() {
    let (mut rng, start) = (Xoshiro256PlusPlus::seed_from_u64(3), (-0.5, -0.5));
    for case in 0..6 {
        let site = random_site(&mut rng);
        let mut plan = plan_of(start, vec![leg(Transit, &[start])]);
        (plan.job.battery, plan.job.trips, plan.job.tool_width) = (Some(1.0), Some(1), 0.3);
        for _ in 0..12 {
            let points = vec![at(random_point(&mut rng)), at(random_point(&mut rng))];
            plan.job.done.push(stroke(rng.random_range(0.1..1.0), points));
        }
        replay(&site, &mut plan).unwrap();
        let SiteSummary { swept_m2, missed_m2, unreachable_m2, .. } = plan.summary;
        let (areas, naive) =
            ([swept_m2, missed_m2, unreachable_m2], naive_areas(&site, &plan, start));
        let close = areas.iter().zip(naive).all(|(area, naive)| (area - naive).abs() < 0.3);
        assert!(close, "case {case}: {areas:?} against {naive:?}");
        #[cfg(feature = "write")]
        {
            let drawn = left_out(&site, &plan).unwrap();
            for (patches, area) in [(drawn.missed, missed_m2), (drawn.unreachable, unreachable_m2)]
            {
                assert!((geo::Area::unsigned_area(&patches) - area).abs() < 0.03, "case {case}");
            }
        }
    }
}

#[test]
fn a_keepout_holds_even_if_it_was_not_subtracted() {
    let (site, mut plan) = (rooms(), full_plan());
    let terms = trips::terms(&[0], &plan.job.robots, None, None).unwrap();
    let ring = |area: Area| area.polygons[0][0].clone();
    // The hole of the second sticks out of its outline, and has edges that border nothing.
    let (outline, hole) = (rectangle((4.2, 1.0), (5.0, 2.0)), rectangle((1.0, 1.2), (4.6, 1.8)));
    let holed = Area { polygons: vec![vec![ring(outline), ring(hole)]], ..Area::default() };
    let around = rectangle((-1.0, -1.0), (9.0, 9.0));
    let plain = plan.job.clone();
    for (keepout, fault) in [
        (rectangle((2.0, 1.4), (2.1, 1.6)), Some("too near")),
        (holed, None),
        (around, Some("in a keep-out")),
    ] {
        plan.job.keepout = keepout;
        let keepouts = Keepouts::new(&plan.job.keepout, site.frame);
        let scene = Scene { keepouts, ..Scene::new(&site, &plain).unwrap() };
        let timeline = Timeline::of(&plan.routes[0], site.frame, scene.machine.drive);
        match (route::drive(&scene, &plan.routes[0], &timeline, &terms[0]), fault) {
            (Err(error), Some(words)) => assert!(error.to_string().contains(words), "{error}"),
            (verdict, _) => assert_eq!((verdict.is_ok(), fault), (true, None)),
        }
    }
}

#[test]
fn all_is_swept_where_only_slivers_under_5_mm_are_left() {
    // Two lanes part, and the 2 mm that each is forgiven hide 4 mm of the gap.
    let with_gap = |gap: f64| {
        let mut plan = full_plan();
        let points = plan.routes[0].legs.iter_mut().flat_map(|leg| &mut leg.points);
        points.filter(|point| point.1 == 1.25).for_each(|point| point.1 += gap);
        plan.job.sweep = Some(1.0);
        plan
    };
    let mut slivers = with_gap(0.008);
    replay(&rooms(), &mut slivers).unwrap();
    assert_eq!(slivers.summary.missed_m2, 0.01);
    assert_rejected(with_gap(0.011), "not 100%");
}

#[test]
fn the_exact_residue_agrees_with_the_rows() {
    for seed in 0..4 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (site, mut plan) = (rooms(), full_plan());
        plan.routes[0].legs.clear();
        let stroke = |_| stroke(0.5, (0..3).map(|_| at(random_point(&mut rng))).collect());
        plan.job.done = (0..4).map(stroke).collect();
        let scene = Scene::new(&site, &plan.job).unwrap();
        let places = reach::working_places(&scene, &plan.routes).unwrap();
        let strokes = scan::strokes(&scene, &plan).unwrap();
        let (scan, mut rows) = (Scan::new(&scene, &places, &strokes).unwrap(), Coverage::default());
        scan.rows().for_each(|row| rows.add(&scan, &row));
        let exact = Residue::new(&scene, &places, &strokes).unwrap();
        assert!(
            exact.missed > 1.0 && (exact.missed - rows.missed.area).abs() < 0.04,
            "seed {seed}"
        );
    }
}
