//! A fleet keeps apart by default, however near its robots stand.

use super::*;
use crate::geometry::skew;
use crate::plan::Timeline;
use crate::{CellCover, Pattern};

fn fleet(starts: &[(f64, f64)]) -> SiteCover {
    starts.iter().fold(SiteCover::new(0.4), |cover, &(x, y)| cover.robot(Robot::at(at(x, y))))
}

#[test]
fn a_fleet_is_timed_unless_it_is_told_not_to_be() {
    let (site, pair) = (two_rooms(1.5), fleet(&[(1.0, 1.0), (1.0, 3.0)]));
    let timed = |cover: SiteCover| body(&cover.run(&site, &quick()).unwrap()).job.apart;
    assert_eq!(
        [pair.clone(), pair.apart(false), fleet(&[(1.0, 1.0)])].map(timed),
        [true, false, false]
    );
}

#[test]
fn robots_at_one_start_set_out_one_after_another() {
    let mut site = two_rooms(1.5);
    for dock in [None, Some(at(1.0, 0.1))] {
        site.dock = dock;
        let start = dock.map_or((1.0, 2.0), |dock| (dock.x(), dock.y()));
        for cover in [fleet(&[start; 3]), fleet(&[start; 3]).battery(110.0)] {
            let plan = cover.run(&site, &quick()).unwrap();
            let firsts = plan.site_routes().chunk_by(|a, b| a.robot() == b.robot());
            let mut waits: Vec<_> = firsts.map(|trips| trips[0].legs()[0].wait_s()).collect();
            waits.sort_by(f64::total_cmp);
            assert!(waits[1] - waits[0] >= 1.0 && waits[2] - waits[1] >= 1.0, "{waits:?}");
            let at_once =
                |plan: &mut SitePlan| plan.routes.iter_mut().for_each(|it| it.legs[0].wait_s = 0.0);
            assert!(fault(&site, &plan, at_once).contains("touch at"));
        }
    }
}

#[test]
fn robots_on_one_cell_set_out_one_after_another() {
    let robot = Robot::at(crate::Cell::new(0, 0));
    let plan = CellCover::new().robot(robot).robot(robot).robot(robot);
    let plan = plan.run(&crate::Grid::board(6, 6).unwrap(), &quick()).unwrap();
    let mut waits: Vec<_> = plan.cell_routes().iter().map(|route| route.wait_after(0)).collect();
    waits.sort_unstable();
    assert!(waits[0] < waits[1] && waits[1] < waits[2], "{waits:?}");
}

#[test]
fn robots_that_are_parked_within_their_clearance_still_keep_off_each_other() {
    let site = two_rooms(1.5);
    let plan = fleet(&[(1.0, 1.0), (1.45, 1.0)]).run(&site, &quick()).unwrap();
    let through = |plan: &mut SitePlan| {
        plan.routes[1].legs[0].wait_s = 50.0;
        let there_and_back = vec![at(1.0, 1.0), at(1.3, 1.0), at(1.0, 1.0)];
        plan.routes[0].legs.insert(0, Leg::new(LegKind::Transit, there_and_back));
    };
    assert!(fault(&site, &plan, through).contains("touch at"));
}

#[test]
fn a_wait_on_the_way_draws_the_battery() {
    let site = two_rooms(1.5);
    let plan = fleet(&[(1.0, 1.0), (7.0, 1.0)]).battery(120.0).run(&site, &quick()).unwrap();
    assert!(
        Timeline::all(body(&plan), site.frame)
            .iter()
            .all(|trip| trip.seconds() + trip.waits < 108.2)
    );
    assert!(
        fault(&site, &plan, |plan| plan.routes[0].legs[1].wait_s += 200.0)
            .contains("its battery holds")
    );
}

#[test]
fn a_detour_keeps_off_the_stripes() {
    let site = Site { outdoors: true, ..floor(12.0, 9.0, &[]) };
    let mut waits = 0.0;
    for seed in 0..4 {
        let cover =
            fleet(&[(0.5, 0.5), (1.5, 0.5), (2.5, 0.5), (3.5, 0.5)]).pattern(Pattern::Stripes);
        let plan = cover.angles(&[0.0]).battery(200.0).run(&site, &quick().seed(seed)).unwrap();
        waits += legs(&plan).map(Leg::wait_s).sum::<f64>();
        for step in lines(&plan, |leg| leg.kind() == LegKind::Transit) {
            let middle = (step.start + step.end) / 2.0;
            let is_on_stripes = (1.5..10.5).contains(&middle.x) && (1.5..7.5).contains(&middle.y);
            assert!(!is_on_stripes || skew(step.delta().heading(), 0.0) < 0.02, "{seed}: {step:?}");
        }
    }
    assert!(waits > 0.0);
}
