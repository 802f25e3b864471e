//! What the owner's options mean. They are resolved here, once, for every machine.

use std::borrow::Cow;

use geo::{Coord, MultiPolygon};

use super::areas::Pass;
use super::coverage::DoneLines;
use super::lanes::parallels::Guide;
use super::remainder::done_along;
use crate::plan::SiteJob;
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{Corners, End, LapOrder, Pattern, Side, Site};

/// The share of the ground within reach that stripes and rings sweep, unless the job gives another.
const TIDY_SWEEP: f64 = 0.999;

/// What the fastest pattern sweeps at the least, whatever the check allows for corners.
const CORNERED_SWEEP: f64 = 0.98;

/// The share of the open ground that a bar may leave, where its corners are square.
const OPEN_FIELD: f64 = 0.002;
/// In lane spacings.
const MOST_LAP_SHIFT: f64 = 0.55;

/// A share for the mowing of this `number`. Steps of the golden section keep each far from the last
/// few, and never come back.
pub(super) fn variation(number: u32) -> f64 {
    (f64::from(number) * (3.0 - 5f64.sqrt()) / 2.0).fract()
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub pattern: Pattern,
    /// The side that faces the edge on every lap: as asked, or else that of an offset tool.
    pub edge_side: Option<Side>,
    /// Whether nothing but time decides the order and the direction of the work.
    pub has_free_order: bool,
    /// Whether the owner has chosen when the laps come, or their side.
    pub has_rules_for_laps: bool,
    /// In lane spacings: how much nearer to the first lap the others lie, for this mowing.
    pub lap_shift: f64,
    /// `None` where laps may swing wide before a corner, which is quickest and leaves nothing.
    pub corners: Option<Corners>,
    /// Whether the work is judged by its looks, as a lawn is: with no tufts, and even bands.
    pub shows: bool,
    pub transits: TransitRules,
    pub aim: Aim,
    /// The share of the ground that smoothing the laps may count on missing. A resumed job has the
    /// same, so that its laps keep their shape.
    pub may_miss: f64,
    /// As asked, or as the pattern and the side need.
    laps: Option<LapOrder>,
}

/// What a transit keeps away from, where it can.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct TransitRules {
    pub keeps_off_stripes: bool,
    /// In metres from the edges, beyond what the body needs.
    pub clearance: f64,
}

/// What the touch-up has to reach.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    /// The share of the ground within reach to sweep.
    pub share: f64,
    /// The share that the check asks for. It is less where the route stays visible.
    pub checked_share: f64,
    /// Whether ground away from the edges has to be swept whole.
    pub open_ground: bool,
    /// Otherwise, the most of it that may stay missed.
    pub open_share: f64,
    /// The square metres that may stay far from the tool in one place.
    pub left_in_a_corner: f64,
    /// Whether the tool's whole width has to pass over all of the ground, as a survey's does.
    pub is_complete: bool,
}

/// One covering of a pass by lanes.
pub(crate) struct LaneRules<'a> {
    /// In radians; `None` where the planner chooses.
    pub angle: Option<f64>,
    /// A point on the line of a lane.
    pub anchor: Option<Coord>,
    pub guide: Option<&'a Guide>,
    /// The earlier work that counts for these lanes.
    pub done: Cow<'a, [DoneLines]>,
}

impl Rules {
    /// `leeway` is the part that is used of the ground that may be missed.
    pub fn new(
        job: &SiteJob,
        site: &Site,
        work: &MultiPolygon,
        passes: &[Pass],
        leeway: f64,
    ) -> Self {
        let is_mower = !job.machine().tool.is_bar && job.corners != Some(Corners::Round);
        let shows = job.left_in_a_corner() == 0.0 || is_mower;
        let pattern = job.pattern_on(site);
        let is_fastest = pattern == Pattern::Fastest;
        let corners = job.corners.or((!is_fastest).then_some(Corners::Square));
        // A floor has so many corners that their allowance would show.
        let share = job.share_of(work).max(if is_fastest && shows {
            job.share_to_sweep().min(CORNERED_SWEEP)
        } else {
            0.0
        });
        let checked_share = 1.0 - leeway * (1.0 - share);
        let laps = job.laps.or(match pattern {
            Pattern::Rings => Some(LapOrder::First),
            Pattern::Fastest if job.edge_side.is_none() => None,
            _ => Some(LapOrder::Last),
        });
        let is_plain = |pass: &Pass| {
            pass.edge_laps == job.edge_laps
                && pass.angles == Vec::from_iter(job.angle.map(f64::to_radians))
        };
        // Earlier work has left what it was allowed to, and no machine is sent back for that.
        let is_offset = job.machine().tool.offset != Coord::zero();
        // The chords of a curve swing an offset tool by a millimetre, which leaves no visible gap.
        let has_hairlines = job.curve.is_some() && is_offset && job.turn_radius == 0.0;
        let open_ground = shows && !is_fastest && job.done.is_empty() && !has_hairlines;
        // A flight leaves no tuft to look at, and the overlap of a round camera covers its slivers.
        let is_survey = job.camera && (job.turn_radius > 0.0 || job.machine().is_shaped());
        let is_tidy = open_ground && job.sweep.is_none() && (!job.flying || is_survey);
        Self {
            pattern,
            edge_side: job.edge_side.or(is_offset.then(|| job.lap_side())),
            has_free_order: laps.is_none()
                && job.transit_clearance == 0.0
                && job.areas.is_empty()
                && job.tank.is_none()
                && passes.iter().all(is_plain),
            has_rules_for_laps: job.laps.is_some() || job.edge_side.is_some(),
            lap_shift: MOST_LAP_SHIFT * variation(job.vary),
            corners,
            shows,
            transits: TransitRules {
                keeps_off_stripes: !is_fastest && !job.flying,
                clearance: job.transit_clearance,
            },
            aim: Aim {
                share: if is_tidy { TIDY_SWEEP } else { checked_share },
                checked_share,
                open_ground,
                open_share: if !shows && corners == Some(Corners::Square) && job.done.is_empty() {
                    OPEN_FIELD
                } else {
                    1.0
                },
                left_in_a_corner: if leeway < 1.0 { 0.0 } else { job.left_in_a_corner() },
                is_complete: job.camera && job.sweep.is_none(),
            },
            may_miss: 1.0 - job.sweep.unwrap_or(TIDY_SWEEP),
            laps,
        }
    }

    /// When the laps of `pass` are driven, each one whole; `None` for any time.
    pub fn lap_order(&self, pass: &Pass) -> Option<LapOrder> {
        self.laps.or((pass.angles.len() > 1).then_some(LapOrder::Last))
    }
}

impl<'a> LaneRules<'a> {
    /// One for each angle of `pass`. Lanes that are `done` at one angle do not count for another.
    pub fn all(pass: &'a Pass, done: &'a [DoneLines]) -> Vec<Self> {
        let at =
            |angle, done| Self { angle, anchor: pass.anchor, guide: pass.guide.as_ref(), done };
        match &pass.angles[..] {
            angles @ ([] | [_]) => vec![at(angles.first().copied(), done.into())],
            angles => angles.iter().map(|&it| at(Some(it), done_along(done, it).into())).collect(),
        }
    }
}

/// A flight cannot stay where its work ends, and its way home has to be planned and checked.
pub(super) fn bring_flights_home(job: &mut SiteJob, warnings: &mut Warnings) {
    for robot in job.robots.iter_mut().filter(|robot| job.flying && robot.end == End::Anywhere) {
        robot.end = End::Dock;
        let message = "a flight has to land, so it comes home in spite of `open`; give `end` to land elsewhere";
        let warning = Warning::new(WarningKind::Ignored, message).naming("open").naming("end");
        if !warnings.details().contains(&warning) {
            warnings.push(warning);
        }
    }
}

/// Warns of the options that make no difference to a round machine that turns on the spot.
pub(super) fn warn_of_idle_options(
    job: &SiteJob,
    has_heading: bool,
    backs_out: bool,
    warnings: &mut Warnings,
) {
    // Robots that keep apart need their headings for the time of the first turn.
    let heading = has_heading && !(job.apart && job.robots.len() > 1);
    if job.turn_radius == 0.0 && !job.machine().is_shaped() {
        for (setting, _) in
            [("heading", heading), ("reverse", job.reverse && !backs_out)].iter().filter(|it| it.1)
        {
            let message = format!(
                "`{setting}` makes no difference to a round machine that turns on the spot"
            );
            warnings.push(Warning::new(WarningKind::Ignored, message).naming(setting));
        }
    }
}
