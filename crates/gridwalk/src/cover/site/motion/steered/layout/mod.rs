//! Lays out the laps and lanes of one pass.
//!
//! The headland widens lap by lap, and for each width the lanes of the infield are estimated. The
//! quickest is kept: too few laps leave no room to turn, and a lap needs no U-turn.

mod dodge;
mod follow;
mod headland;
mod hug;
mod lanes;
mod split;
mod trim;

use std::cell::LazyCell;

use geo::{Coord, Line, MultiPolygon, Simplify};

use self::headland::Headland;
pub(crate) use self::lanes::LaneSet;
use self::lanes::Turns;
pub(super) use self::trim::Trimmer;
use super::area::SteeredArea;
use crate::cover::site::headlands::Lap;
use crate::cover::site::lanes::main_headings;
use crate::cover::site::remainder::done_lanes;
use crate::cover::site::route::{Course, StretchKind};
use crate::cover::site::rules::{LaneRules, Rules};
use crate::geometry::Clearance;
use crate::{Pattern, Search};

/// The laps that are tried beyond the width at which every turn fits.
const MORE_LAPS: u32 = 12;
/// Stripes and crossed lanes are wanted for the lanes, and get fewer.
const MORE_LAPS_IN_STRIPES: u32 = 2;
/// The laps that may gain nothing before the search ends.
const PATIENCE: u32 = 2;
/// The share of the time that a further lap has to gain.
const LEAST_GAIN: f64 = 0.001;
/// In U-turns: the change from one lap to the next, and the way to a piece of a broken one.
const LAP_CHANGE: f64 = 0.4;
const WAY_TO_PIECE: f64 = 3.0;
/// A headland meets the earlier lanes once no more than this share of their ends lies inside it.
/// The rest were patches, or were broken off.
const STRAY_ENDS: f64 = 0.25;
/// What a sliver is taken to cost, as a multiple of its ground's time in lanes.
const SLIVER_PRICE: f64 = 25.0;
/// The infield is true to this share of the spacing.
const INFIELD_TOLERANCE: f64 = 0.002;

pub(crate) struct SteeredLayout {
    /// Each has the edge on its right.
    pub laps: Vec<Lap>,
    /// For each angle, one for each part of the infield.
    pub sets: Vec<Vec<LaneSet>>,
    /// Where two sets meet, and the lanes of each turn on the other.
    pub cuts: Vec<Line>,
    /// Whether lanes may bend round obstacles.
    swerves: bool,
}

impl SteeredLayout {
    pub fn new(area: &SteeredArea<'_>, rules: &Rules, search: &Search<'_>) -> Self {
        let (pattern, clearance) = (rules.pattern, rules.transits.clearance);
        let (turning, space) = (area.turning, area.turning.space);
        let roomy = (clearance > 0.0)
            .then(|| Clearance::new(&space.offset(&turning.centres, -clearance), 0.0));
        let fits = |at: Coord| {
            roomy.as_ref().map_or_else(|| turning.is_centre(at), |roomy| roomy.contain(at))
        };
        let lead = space.machine.tool.offset.x.abs();
        let needed = ((2.0 * turning.radius + lead + clearance) / space.spacing()).ceil() as u32;
        let enough = needed + 1;
        let keeps_spacing = pattern == Pattern::Stripes;
        let wants_lanes = keeps_spacing || area.lanes.len() > 1;
        let mut most = enough + if wants_lanes { MORE_LAPS_IN_STRIPES } else { MORE_LAPS };
        let is_all_laps = pattern == Pattern::Rings || !turning.has_room_to_turn();
        let least = if is_all_laps { u32::MAX } else { area.pass.edge_laps };

        let mut headland = Headland::new(area);
        while headland.depth < least && headland.widen() {}
        // Resumed lanes go on with the headland that they were laid for.
        let ends = if wants_lanes { lane_ends_inside(area, &headland.infield) } else { 0.0 };
        if ends > 2.0 {
            let meets =
                |it: &Headland<'_>| lane_ends_inside(area, &it.infield) <= STRAY_ENDS * ends;
            while headland.depth < most && !meets(&headland) && headland.widen() {}
            most = headland.depth;
        }
        let estimated = |headland: &Headland<'_>| {
            let turns = Turns { fits: &fits, has_headland: headland.depth > 0, keeps_spacing };
            let sets = lane_sets(area, &headland.infield, turns);
            let laps = headland.laps.iter().map(|lap| {
                let change = if lap.is_closed { LAP_CHANGE } else { WAY_TO_PIECE };
                lap.course.seconds(turning.drive) + change * turning.u_turn()
            });
            let seconds = laps.chain(sets.iter().flatten().map(|set| set.seconds)).sum::<f64>();
            let slivers = SLIVER_PRICE * turning.drive.driving(headland.slivers / space.spacing());
            (seconds + slivers, headland.depth, sets)
        };
        let narrowest = estimated(&headland);
        let best_width = |mut headland: Headland<'_>, most: u32| {
            let mut best = narrowest.clone();
            while headland.depth < most.min(best.1.max(enough / 2) + PATIENCE)
                && !search.is_over()
                && headland.widen()
            {
                let wider = estimated(&headland);
                best = if wider.0 < (1.0 - LEAST_GAIN) * best.0 { wider } else { best };
            }
            let (seconds, depth, sets) = best;
            headland.laps.retain(|lap| lap.depth < depth);
            (seconds, headland.laps, sets)
        };
        // Lanes that may swerve need no headland at small obstacles. Laps that ignore those run into
        // them sooner or later, so there are no more of these than the turns need.
        let swerves = pattern == Pattern::Fastest && !turning.is_one_way();
        let has_obstacles = headland.infield.iter().any(|part| !part.interiors().is_empty());
        let mut outer_only = headland.clone();
        outer_only.rounds_obstacles = false;
        let outer_only = (swerves && has_obstacles && headland.depth > 0)
            .then(|| best_width(outer_only, needed.min(most)));
        let all_round = best_width(headland, most);
        let (_, laps, mut sets) =
            outer_only.filter(|outer| outer.0 < all_round.0).unwrap_or(all_round);
        let mut cuts = Vec::new();
        if area.pass.angles.is_empty() && !search.is_over() {
            let turns = Turns { fits: &fits, has_headland: !laps.is_empty(), keeps_spacing };
            let whole = sets.remove(0).into_iter();
            sets.push(whole.flat_map(|set| split::split(area, set, turns, &mut cuts)).collect());
        }
        Self { laps, sets, cuts, swerves }
    }

    /// The lanes at the angle of this `number`.
    pub fn lanes(&self, area: &SteeredArea<'_>, number: usize) -> Vec<Course> {
        let lanes = self.sets[number].iter().flat_map(|set| set.lanes(area));
        match self.swerves {
            true => dodge::joined(area, lanes.collect()),
            false => lanes.map(|lane| Course::of([lane], StretchKind::Lane)).collect(),
        }
    }

    /// The main directions of the first lanes.
    pub fn headings(&self) -> Vec<f64> {
        const MOST: usize = 8;
        main_headings(self.sets[0].iter().map(|set| (set.seconds, set.first.heading)), MOST)
    }
}

/// The number of ends of earlier lanes that lie inside `infield`, short of its laps.
fn lane_ends_inside(area: &SteeredArea<'_>, infield: &MultiPolygon) -> f64 {
    let tool = area.turning.space.machine.tool;
    let inside = LazyCell::new(|| Clearance::new(infield, tool.reach() / 2.0));
    let ends = done_lanes(area.done, tool.spacing()).flat_map(|lane| [lane.start, lane.end]);
    ends.filter(|&end| inside.contain(end) && inside.clear(Line::new(end, end))).count() as f64
}

fn lane_sets(
    area: &SteeredArea<'_>,
    infield: &MultiPolygon,
    turns: Turns<'_>,
) -> Vec<Vec<LaneSet>> {
    let infield = infield.simplify(INFIELD_TOLERANCE * area.turning.space.spacing());
    let at_angle = |rules: &LaneRules<'_>| {
        infield.iter().map(|part| LaneSet::best(area, &part.clone().into(), rules, turns)).collect()
    };
    area.lanes.iter().map(at_angle).collect()
}
