//! Adds short passes over what the laps and lanes miss: corners, passages, and the ground round
//! small obstacles.
//!
//! The missed ground is measured on scanlines and cut into specks. Passes are taken greedily, by
//! the ground that they sweep in a second, until every rule is kept; then it is measured again.

mod pass;

use geo::{Area, BooleanOps, MultiPolygon};

use self::pass::PatchFinder;
use super::course::Course;
use super::transit::Roadmap;
use super::work::Work;
use crate::cover::site::coverage::{
    ALLOWANCE, DoneLines, GreedyPasses, INNER_ALLOWANCE, Quota, ROUNDS,
};
use crate::geometry::{Clearance, offset};

/// The turning areas that a plan answers for, each by the centres of its circles.
pub(super) struct Served {
    pub all: MultiPolygon,
    /// Those that a check may count.
    pub roomy: MultiPolygon,
    /// Those that it counts in any case.
    pub home: MultiPolygon,
    /// The roomy ones to which no way was found.
    pub cut_off: MultiPolygon,
}

pub(super) struct Patched {
    pub patches: Vec<Course>,
    /// The square metres that are missed beyond the turning circles.
    pub cramped: f64,
}

/// The passes that `courses` need besides, to sweep this `share` of the ground within reach.
pub(super) fn patches(
    work: &Work<'_>,
    roadmap: &Roadmap<'_>,
    served: &Served,
    (courses, lane_headings): (&[Course], Vec<f64>),
    share: f64,
) -> Patched {
    let (turning, tool) = (work.turning, work.turning.space.machine.tool);
    let swept = |courses: &[Course]| {
        DoneLines::of(
            tool,
            courses.iter().flat_map(|course| course.working_runs(turning.stored_sag())),
        )
    };
    let mut coverage = work.whole.coverage_by(work.done, &swept(courses));

    let allowance = ALLOWANCE * (1.0 - share);
    let circles = work.within_circles(&served.all);
    let of = |areas: &MultiPolygon| {
        if *areas == served.all { circles.clone() } else { work.within_circles(areas) }
    };
    let depth = turning.radius
        + tool.width()
        + turning.space.machine.footprint.sway()
        + tool.offset.x.abs();
    let inner = offset(&work.ground, -depth, turning.sag).intersection(&circles);
    let home = of(&served.home);
    let counted = of(&served.roomy).unsigned_area().max(home.unsigned_area());
    // Of ground that is all too narrow to turn on, a check counts an unknown part.
    let counted = if counted > 0.0 { counted } else { work.whole.area / 2.0 };
    let backs_out = turning.drive.reverses && !turning.space.machine.is_shaped();
    let required = if backs_out { &work.whole.target } else { &circles };
    let quotas = [
        Quota::new(&inner, INNER_ALLOWANCE * allowance * inner.unsigned_area()),
        Quota::new(required, allowance * counted),
        Quota::new(&home, allowance * home.unsigned_area()),
    ];
    let about_required = Clearance::new(required, coverage.near_tool.pitch() / 2.0);

    let cut_off = Clearance::new(&work.within_circles(&served.cut_off).difference(&circles), 0.0);
    let finder = PatchFinder::new(work, roadmap, lane_headings);
    let (mut patcher, mut patches) =
        (GreedyPasses::new(finder, turning.space.machine, cut_off), Vec::new());
    for round in 0..ROUNDS {
        let added = patcher.round(&coverage, &quotas, &about_required, round == 0);
        if added.is_empty() {
            break;
        }
        coverage.add(&swept(&added));
        patches.extend(added);
    }
    let within_circles = Clearance::new(&circles, turning.space.machine.footprint.sway());
    let cramped = patcher.specks.left().filter(|speck| !within_circles.holds_nearly(speck.at));
    Patched { cramped: cramped.map(|speck| speck.area).sum(), patches }
}
