//! Adds patches over what the laps and lanes miss: corners, passages, and the ground round
//! small obstacles.
//!
//! The missed ground is measured on scanlines and cut into specks. Patches are taken greedily, by
//! the ground that they sweep in a second, until every rule is kept; then it is measured again.

mod search;

use geo::{Area, BooleanOps, MultiPolygon};

use self::search::SteeredPatches;
use super::area::SteeredArea;
use super::layout::SteeredLayout;
use super::linker::SteeredLinker;
use crate::cover::site::coverage::DoneLines;
use crate::cover::site::route::Course;
use crate::cover::site::rules::Aim;
use crate::cover::site::touch_up::{GreedyPatches, Quota, Quotas};
use crate::geometry::{Clearance, offset};

/// The share of the inner ground that may stay missed inside rounds of the rim.
const RIM_TUFTS: f64 = 0.0006;

/// The patches that `courses` need besides, and the square metres that are still
/// missed beyond the turning circles.
pub(super) fn patches(
    area: &SteeredArea<'_>,
    layout: &SteeredLayout,
    linker: &SteeredLinker<'_>,
    courses: &[Course],
) -> (Vec<Course>, f64) {
    let (roadmap, served) = (&linker.roadmap, &linker.served);
    let (turning, tool) = (area.turning, area.turning.space.machine.tool);
    let swept = |courses: &[Course]| {
        DoneLines::of(
            tool,
            courses.iter().flat_map(|course| course.working_runs(turning.stored_sag())),
        )
    };
    let coverage = area.whole.coverage_by(area.done, &swept(courses));

    let circles = area.within_circles(&served.all);
    let of = |areas: &MultiPolygon| {
        if *areas == served.all { circles.clone() } else { area.within_circles(areas) }
    };
    let depth = turning.radius
        + tool.width()
        + turning.space.machine.footprint.sway()
        + tool.offset.x.abs();
    // Rounds of the rim run against the laps, and leave tufts where their corners differ.
    let (depth, aim) = match layout.rim.is_empty() {
        true => (depth, area.rules.aim),
        false => (depth.min(2.0 * tool.width()), Aim { open_share: RIM_TUFTS, ..area.rules.aim }),
    };
    let inner = offset(&area.ground, -depth, turning.sag).intersection(&circles);
    let home = of(&served.home);
    let counted = of(&served.roomy).unsigned_area().max(home.unsigned_area());
    // Of ground that is all too narrow to turn on, a check counts an unknown part.
    let counted = if counted > 0.0 { counted } else { area.whole.area / 2.0 };
    let (space, backs_out) = (turning.space, area.shunts());
    let workable = (backs_out && space.tool_bounds.is_some()).then(|| {
        space.target(&space.workable(area.whole.places.clone())).intersection(&area.whole.target)
    });
    let required =
        workable.as_ref().unwrap_or(if backs_out { &area.whole.target } else { &circles });
    let quotas = Quotas {
        aim,
        open: Quota::of(&inner),
        within_reach: vec![Quota::new(required, counted), Quota::of(&home)],
        required: Clearance::new(required, coverage.near_tool.pitch() / 2.0),
    };

    // Nothing between the obstacles of a row is worth a pass.
    let cut_off = area.within_circles(&served.cut_off).union(&layout.blocks);
    let cut_off = Clearance::new(&cut_off.difference(&circles), 0.0);
    let finder = SteeredPatches::new(area, roadmap, layout.headings());
    let (mut patcher, mut patches) =
        (GreedyPatches::new(finder, turning.space.machine, cut_off), Vec::new());
    patcher.complete(coverage, &quotas, |added, coverage| {
        coverage.add(&swept(&added));
        patches.extend(added);
    });
    let within_circles = Clearance::new(&circles, turning.space.machine.footprint.sway());
    let blocks = Clearance::new(&layout.blocks, 0.0);
    (patches, patcher.left(|at| !within_circles.holds_nearly(at) && !blocks.contain(at)))
}
