//! Lays out the laps and lanes of one pass.
//!
//! The headland widens lap by lap, and for each width the lanes of the infield are estimated. The
//! quickest is kept: too few laps leave no room to turn, and a lap needs no U-turn.

mod alleys;
mod corners;
mod dodge;
mod follow;
mod headland;
mod hug;
mod lanes;
mod obstacles;
mod split;
mod trim;

use std::cell::LazyCell;

use geo::{Area, Coord, Line, MultiPolygon, Simplify};

use self::alleys::alleys;
use self::headland::Headland;
pub(crate) use self::lanes::LaneSet;
use self::lanes::{Turns, is_narrow};
pub(super) use self::trim::Trimmer;
use super::area::SteeredArea;
use crate::cover::site::headlands::Lap;
use crate::cover::site::lanes::main_headings;
use crate::cover::site::remainder::done_lanes;
use crate::cover::site::route::Course;
use crate::cover::site::rules::LaneRules;
use crate::geometry::{Clearance, rings};
use crate::{Pattern, Search};

/// The laps that are tried beyond the width at which every turn fits.
const MORE_LAPS: u32 = 12;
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
const SLIVER_PRICE: f64 = 7.0;
/// The same where it is patched, whatever that takes.
const TUFT_PRICE: f64 = 25.0;
/// The turns fit if no more than this share of the lanes' ends has no circle beside it.
const CRAMPED_ENDS: f64 = 0.15;
/// Ground with no more ends of lanes than this may be left as a sliver is.
const FEW_ENDS: usize = 4;
/// The infield is true to this share of the spacing.
const INFIELD_TOLERANCE: f64 = 0.002;

pub(crate) struct SteeredLayout {
    /// Each has the edge on its right.
    pub laps: Vec<Lap>,
    /// For each angle, one for each part of the infield.
    pub sets: Vec<Vec<LaneSet>>,
    /// Where two sets meet, and the lanes of each turn on the other.
    pub cuts: Vec<Line>,
    /// Rounds the other way, over the rim that a tool on the far side leaves.
    pub rim: Vec<Course>,
    /// The blocks of obstacles that stand in rows.
    pub blocks: MultiPolygon,
}

impl SteeredLayout {
    pub fn new(area: &SteeredArea<'_>, search: &Search<'_>) -> Self {
        let (pattern, clearance) = (area.rules.pattern, area.rules.transits.clearance);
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
        // Stripes and crossed lanes are wanted for the lanes, and no farmer drills a lap to spare.
        let is_nimble = 4.0 * turning.radius < space.spacing();
        let spare = u32::from(!is_nimble && !space.machine.tool.is_bar);
        let mut most = if wants_lanes { needed + spare } else { enough + MORE_LAPS };
        let is_all_laps = pattern == Pattern::Rings || !turning.has_room_to_turn();

        let mut headland = Headland::new(area, area.pass.angles.is_empty() && !is_all_laps);
        let least = match area.pass.edge_laps {
            _ if is_all_laps => u32::MAX,
            laps if area.pass.has_exact_laps || pattern == Pattern::Edges => laps,
            _ if is_strip(area) => 0,
            laps => laps,
        };
        most = if is_strip(area) { 0 } else { most };
        while headland.depth < least && headland.widen() {}
        // Resumed lanes go on with the headland that they were laid for.
        let ends = if wants_lanes { lane_ends_inside(area, &headland.infield) } else { 0.0 };
        if ends > 2.0 {
            let meets =
                |it: &Headland<'_>| lane_ends_inside(area, &it.infield) <= STRAY_ENDS * ends;
            while headland.depth < most && !meets(&headland) && headland.widen() {}
            most = headland.depth;
        }
        let times = if area.rules.shows { TUFT_PRICE } else { SLIVER_PRICE };
        let price = |area: f64| times * turning.drive.driving(area / space.spacing());
        let estimated = |headland: &Headland<'_>| {
            let turns = Turns { fits: &fits, has_headland: headland.depth > 0, keeps_spacing };
            let sets = lane_sets(area, headland, turns);
            let laps = headland.laps.iter().map(|lap| {
                let change = if lap.is_closed { LAP_CHANGE } else { WAY_TO_PIECE };
                lap.course.seconds(turning.drive) + change * turning.u_turn()
            });
            let lanes = sets.iter().flatten().map(|set| {
                let left = price(set.ground.unsigned_area());
                if set.ends <= FEW_ENDS { set.seconds.min(left) } else { set.seconds }
            });
            (laps.chain(lanes).sum::<f64>() + price(headland.slivers), headland.depth, sets)
        };
        if pattern == Pattern::Edges {
            let (sets, blocks) = (vec![Vec::new()], MultiPolygon::empty());
            return Self { laps: headland.laps, sets, cuts: Vec::new(), rim: Vec::new(), blocks };
        }
        let mut best = estimated(&headland);
        if area.pass.has_exact_laps {
            let turns_fit = |sets: &[Vec<LaneSet>]| {
                let count =
                    |of: fn(&LaneSet) -> usize| sets.iter().flatten().map(of).sum::<usize>() as f64;
                count(|set| set.cramped_ends) <= CRAMPED_ENDS * count(|set| set.ends)
            };
            while headland.depth < most && !turns_fit(&best.2) && headland.widen() {
                best = estimated(&headland);
            }
        }
        let best_width = |headland: &mut Headland<'_>, most: u32| {
            let mut best = best.clone();
            while !area.pass.has_exact_laps
                && headland.depth < most.min(best.1.max(enough / 2) + PATIENCE)
                && !search.is_over()
                && headland.widen()
            {
                let wider = estimated(headland);
                best = if wider.0 < (1.0 - LEAST_GAIN) * best.0 { wider } else { best };
            }
            let laps = headland.laps.iter().filter(|lap| lap.depth < best.1).cloned();
            (best.0, Vec::from_iter(laps), best.2)
        };
        // Laps that ignore the obstacles run into them sooner or later, so there are no more of these
        // than the turns need.
        let outside =
            headland.round_the_outside().map(|mut it| best_width(&mut it, needed.min(most)));
        let all_round = best_width(&mut headland, most);
        let (_, laps, mut sets) = outside.filter(|it| it.0 < all_round.0).unwrap_or(all_round);
        let mut cuts = Vec::new();
        if area.pass.angles.is_empty() && !area.has_tramlines() && !search.is_over() {
            let turns = Turns { fits: &fits, has_headland: !laps.is_empty(), keeps_spacing };
            let whole = sets.remove(0).into_iter();
            sets.push(whole.flat_map(|set| split::split(area, set, turns, &mut cuts)).collect());
        }
        let rim = if laps.is_empty() { Vec::new() } else { Headland::rim(area) };
        Self { laps, sets, cuts, rim, blocks: headland.obstacles.hulls() }
    }

    /// The lanes at the angle of this `number`.
    pub fn lanes(&self, area: &SteeredArea<'_>, number: usize) -> Vec<Course> {
        let of_set = |set: &LaneSet| {
            set.curves(area).unwrap_or_else(|| dodge::joined(area, set.lanes(area)))
        };
        let rim = self.rim.iter().filter(|_| number == 0).cloned();
        self.sets[number].iter().flat_map(of_set).chain(rim).collect()
    }

    /// The main directions of the first lanes.
    pub fn headings(&self) -> Vec<f64> {
        const MOST: usize = 8;
        main_headings(self.sets[0].iter().map(|set| (set.seconds, set.first.heading)), MOST)
    }
}

/// Whether all of the ground is too narrow for a headland, and is worked by shunting at its ends.
fn is_strip(area: &SteeredArea<'_>) -> bool {
    area.shunts()
        && area.pass.angles.is_empty()
        && rings(&area.ground).count() == 1
        && is_narrow(area, &area.ground)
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
    headland: &Headland<'_>,
    turns: Turns<'_>,
) -> Vec<Vec<LaneSet>> {
    let spacing = area.turning.space.spacing();
    let mut infield = headland.infield.simplify(INFIELD_TOLERANCE * spacing);
    let alleys = alleys(area, &headland.obstacles, &mut infield, turns);
    infield.0.retain(|part| alleys.is_empty() || part.unsigned_area() > spacing * spacing);
    let at_angle = |rules: &LaneRules<'_>| {
        let others =
            infield.iter().map(|part| LaneSet::best(area, &part.clone().into(), rules, turns));
        alleys.iter().cloned().chain(others).collect()
    };
    area.lanes.iter().map(at_angle).collect()
}
