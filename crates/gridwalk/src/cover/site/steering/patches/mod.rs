//! Adds short passes over what the laps and lanes miss: corners, passages, and the ground round
//! small obstacles.
//!
//! The missed ground is measured on scanlines and cut into specks. Passes are taken greedily, by
//! the ground that they sweep in a second, until every rule is kept; then it is measured again.

mod greedy;
mod pass;
mod specks;

use geo::{Area, BooleanOps, Coord, Line, MultiPolygon};

use self::greedy::{Patcher, Quota};
use self::pass::PatchFinder;
use self::specks::{Specks, specks};
use super::course::Course;
use super::transit::Roadmap;
use super::work::Work;
use crate::geometry::{Clearance, offset};

/// Of what the rules let a plan miss, it misses at most this share. The rest is a reserve for the
/// errors of measuring.
const ALLOWANCE: f64 = 0.85;
/// Of the inner ground, a turning radius and a tool's width from the edges, it misses this share
/// of that.
const INNER_ALLOWANCE: f64 = 0.07;
/// The ground is measured again at most so often.
const ROUNDS: u32 = 12;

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
    (courses, lane_headings): (&[&Course], Vec<f64>),
    share: f64,
) -> Patched {
    let (turning, tool) = (work.turning, work.turning.space.machine.tool);
    let swept: Vec<_> = courses.iter().flat_map(|course| course.swept(turning.sag)).collect();
    let mut coverage = work.whole.coverage(work.done, &swept);

    let allowance = ALLOWANCE * (1.0 - share);
    let circles = work.within_circles(&served.all);
    let of = |areas: &MultiPolygon| {
        if *areas == served.all { circles.clone() } else { work.within_circles(areas) }
    };
    let quota = |ground: &MultiPolygon, allowed: f64| Quota {
        ground: Clearance::new(ground, 0.0),
        allowed,
    };
    let depth = turning.radius + tool.width();
    let inner = offset(&work.ground, -depth, turning.sag).intersection(&circles);
    let home = of(&served.home);
    let counted = of(&served.roomy).unsigned_area().max(home.unsigned_area());
    // Of ground that is all too narrow to turn on, a check counts an unknown part.
    let counted = if counted > 0.0 { counted } else { work.whole.area / 2.0 };
    let required = if turning.drive.reverses { &work.whole.target } else { &circles };
    let quotas = [
        quota(&inner, INNER_ALLOWANCE * allowance * inner.unsigned_area()),
        quota(required, allowance * counted),
        quota(&home, allowance * home.unsigned_area()),
    ];
    let about_required = Clearance::new(required, coverage.near_tool.pitch() / 2.0);

    let cut_off = Clearance::new(&work.within_circles(&served.cut_off).difference(&circles), 0.0);
    let mut patcher = Patcher::new(work, PatchFinder::new(work, roadmap, lane_headings), cut_off);
    for round in 0..ROUNDS {
        let before = patcher.patches.len();
        patcher.specks = Specks::new(specks(&coverage.swept, tool.reach()).collect());
        patcher.fill(Some(&quotas[0]));
        if round == 0 {
            patcher.fill(None);
        }
        let far = specks(&coverage.near_tool, tool.reach()).map(|speck| speck.at);
        let is_required =
            |&at: &Coord| about_required.contain(at) || !about_required.clear(Line::new(at, at));
        patcher.approach(far.filter(is_required).collect(), before);
        quotas[1..].iter().for_each(|quota| patcher.fill(Some(quota)));
        let added: Vec<_> =
            patcher.patches[before..].iter().flat_map(|patch| patch.swept(turning.sag)).collect();
        if added.is_empty() {
            break;
        }
        coverage.replace(&[], &added);
    }
    let within_circles = Clearance::new(&circles, 0.0);
    let cramped = patcher.specks.left().filter(|speck| !within_circles.contain(speck.at));
    Patched { cramped: cramped.map(|speck| speck.area).sum(), patches: patcher.patches }
}
