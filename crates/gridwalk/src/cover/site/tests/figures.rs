//! The areas of the summary against the ground itself.

use geo::Area as _;
use rand::{RngExt, SeedableRng};

use super::random::polygons;
use super::*;
use crate::plan::Body;
use crate::search::Rng;
use crate::{ErrorKind, SiteRoute};

#[test]
fn swept_missed_and_unreachable_add_up_to_the_work_ground() {
    let mut planned = 0;
    for seed in 0..12 {
        let rng = &mut Rng::seed_from_u64(seed);
        let (site, cover) = (polygons(rng), SiteCover::exact(rng.random_range(0.5..0.8)));
        let cover = match seed % 3 {
            0 => cover.turn_radius(0.9),
            1 => cover.footprint(&[[0.4, 0.25], [0.4, -0.25], [-0.2, -0.25], [-0.2, 0.25]]),
            _ => cover,
        };
        let cover = if seed % 2 == 0 { cover.sweep(0.98) } else { cover };
        let Ok(plan) = cover.run(&site, &quick()) else { continue };
        let SiteSummary { swept_m2, missed_m2, unreachable_m2, .. } = summary(&plan);
        let share =
            (swept_m2 + missed_m2 + unreachable_m2) / site.work_beside_paths().unsigned_area();
        assert!((share - 1.0).abs() < 0.002, "seed {seed}: {share}");
        planned += 1;
    }
    assert!(planned >= 9, "only {planned} jobs were planned");
}

#[test]
fn the_overlap_is_what_the_tool_passes_over_beyond_the_ground_swept() {
    let plan = job()
        .overlap(0.25)
        .pattern(crate::Pattern::Stripes)
        .run(&floor(10.0, 8.0, &[]), &quick())
        .unwrap();
    let passed = 0.4 * (metres(&plan, LegKind::Lap) + metres(&plan, LegKind::Lane));
    let SiteSummary { swept_m2, twice_m2, .. } = summary(&plan);
    assert!((twice_m2 - (passed - swept_m2)).abs() < 0.05 && *twice_m2 > 80.0 / 4.0, "{twice_m2}");
}

/// The tool is 0.4 m wide, and a door counts as open with the site's margin to spare on each side.
#[test]
fn a_room_behind_a_door_at_the_limit_is_swept_and_judged_or_refused() {
    let cover = job().zone(&rectangle(4.5, 0.0, 8.0, 4.0));
    let (limit, mut planned) = (0.4 + 2.0 * two_rooms(1.0).margin, 0);
    for door in [limit - 0.01, limit - 0.0005, limit, limit + 0.001, limit + 0.01] {
        let site = two_rooms(door);
        let mut plan = match cover.run(&site, &quick()) {
            Ok(plan) => plan,
            Err(error) => {
                assert!(error.kind() == ErrorKind::Impossible && door < limit, "{door}: {error}");
                continue;
            }
        };
        assert!(summary(&plan).swept_m2 > 13.0, "{door}");
        let Body::Site(body) = &mut plan.body else { panic!("not a plan on a site") };
        body.routes = vec![SiteRoute {
            robot: 0,
            legs: vec![Leg::new(LegKind::Transit, vec![at(1.0, 2.0); 2])],
        }];
        assert!(
            crate::check::certify(crate::check::View::Site(&site), plan.body).is_err(),
            "{door}"
        );
        planned += 1;
    }
    assert!(planned >= 3);
}

#[test]
fn a_route_that_pokes_through_a_gap_does_not_answer_for_the_room_behind_it() {
    let site = two_rooms(0.42);
    let plan = job().run(&site, &quick()).unwrap();
    let poke = |plan: &mut SitePlan| {
        let (home, door, behind) = (at(1.0, 2.0), at(3.5, 1.21), at(4.4, 1.21));
        plan.routes[0].legs.extend([
            Leg::new(LegKind::Transit, vec![home, door, behind]),
            Leg::new(LegKind::Lane, vec![behind, door, home]),
        ]);
    };
    assert_eq!(fault(&site, &plan, poke), "");
}
