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

use geo::{Coord, Line, MultiPolygon, Simplify};

use self::headland::Headland;
pub(super) use self::headland::Lap;
pub(super) use self::lanes::Block;
use self::lanes::Turns;
use super::course::Course;
use super::transit::Roadmap;
use super::work::Work;
use crate::geometry::Clearance;
use crate::{LegKind, Pattern, Search};

/// Beyond the width at which every turn fits, so many more laps are tried. Stripes are wanted for
/// their lanes, and get fewer.
const MORE_LAPS: u32 = 12;
const MORE_LAPS_IN_STRIPES: u32 = 2;
/// The search ends after so many laps that gain nothing, and a lap has to gain this share.
const PATIENCE: u32 = 2;
const LEAST_GAIN: f64 = 0.001;
/// In U-turns: the change from one lap to the next, and the way to a piece of a broken one.
const LAP_CHANGE: f64 = 0.4;
const BROKEN_LAP: f64 = 3.0;
/// A sliver is taken to cost so many times what its ground takes in lanes.
const SLIVER_PRICE: f64 = 25.0;
/// The infield is true to this share of the spacing.
const ROUGHNESS: f64 = 0.002;

pub(super) struct Layout {
    laps: Vec<Lap>,
    /// For each angle, one for each part of the infield.
    pub blocks: Vec<Vec<Block>>,
    /// Where two blocks meet, and the lanes of each turn on the other.
    pub cuts: Vec<Line>,
    /// Whether lanes may bend round obstacles.
    swerves: bool,
}

/// What a pass drives. The machine can get to each course, and away from it.
pub(super) struct Courses {
    pub laps: Vec<Lap>,
    /// For each angle.
    pub lanes: Vec<Vec<Course>>,
}

impl Courses {
    pub fn belong_to(&mut self, pass: usize) {
        let all =
            self.laps.iter_mut().map(|lap| &mut lap.course).chain(self.lanes.iter_mut().flatten());
        all.flat_map(|course| &mut course.0).for_each(|step| step.pass = pass);
    }
}

impl Layout {
    /// Turns are to keep `clearance` further from the edges.
    pub fn new(work: &Work<'_>, pattern: Pattern, clearance: f64, search: &Search<'_>) -> Self {
        let (turning, space) = (work.turning, work.turning.space);
        let roomy = (clearance > 0.0)
            .then(|| Clearance::new(&space.offset(&turning.centres, -clearance), 0.0));
        let fits = |at: Coord| {
            roomy.as_ref().map_or_else(|| turning.is_centre(at), |roomy| roomy.contain(at))
        };
        let lead = space.machine.tool.offset.x.abs();
        let needed = ((2.0 * turning.radius + lead + clearance) / space.spacing()).ceil() as u32;
        let enough = needed + 1;
        let most =
            enough + if pattern == Pattern::Stripes { MORE_LAPS_IN_STRIPES } else { MORE_LAPS };
        let least = if pattern == Pattern::Rings { u32::MAX } else { work.pass.edge_laps };

        let mut headland = Headland::new(work);
        while headland.depth < least && headland.widen() {}
        let estimated = |headland: &Headland<'_>| {
            let turns = Turns { fits: &fits, has_headland: headland.depth > 0 };
            let blocks = blocks(work, &headland.infield, turns);
            let laps = headland.laps.iter().map(|lap| {
                let change = if lap.is_closed { LAP_CHANGE } else { BROKEN_LAP };
                lap.course.seconds(turning.drive) + change * turning.u_turn()
            });
            let seconds =
                laps.chain(blocks.iter().flatten().map(|block| block.seconds)).sum::<f64>();
            let slivers = SLIVER_PRICE * turning.drive.driving(headland.slivers / space.spacing());
            (seconds + slivers, headland.depth, blocks)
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
            let (seconds, depth, blocks) = best;
            headland.laps.retain(|lap| lap.depth < depth);
            (seconds, headland.laps, blocks)
        };
        // Lanes that may swerve need no headland at small obstacles. Laps that ignore those run into
        // them sooner or later, so there are no more of these than the turns need.
        let swerves = pattern == Pattern::Fastest && !turning.is_one_way();
        let has_obstacles = headland.infield.iter().any(|part| !part.interiors().is_empty());
        let mut outer_only = headland.clone();
        outer_only.rounds_obstacles = false;
        let outer_only = (swerves && has_obstacles && headland.depth > 0)
            .then(|| best_width(outer_only, needed));
        let all_round = best_width(headland, most);
        let (_, laps, mut blocks) =
            outer_only.filter(|outer| outer.0 < all_round.0).unwrap_or(all_round);
        let mut cuts = Vec::new();
        if work.pass.angles.is_empty() && !search.is_over() {
            let turns = Turns { fits: &fits, has_headland: !laps.is_empty() };
            let whole = blocks.remove(0).into_iter();
            blocks.push(
                whole.flat_map(|block| split::split(work, block, turns, &mut cuts)).collect(),
            );
        }
        Self { laps, blocks, cuts, swerves }
    }

    /// Without what is done already, and shortened to where the machine can turn.
    pub fn courses(&self, work: &Work<'_>, roadmap: &Roadmap<'_>) -> Courses {
        let trimmer = trim::Trimmer::new(work, roadmap);
        let lanes = |blocks: &Vec<Block>| {
            let lanes = blocks.iter().flat_map(|block| block.lanes(work));
            trimmer.lanes(match self.swerves {
                true => dodge::joined(work, lanes.collect()),
                false => lanes.map(|lane| Course::of([lane], LegKind::Lane)).collect(),
            })
        };
        Courses { laps: trimmer.laps(&self.laps), lanes: self.blocks.iter().map(lanes).collect() }
    }
}

fn blocks(work: &Work<'_>, infield: &MultiPolygon, turns: Turns<'_>) -> Vec<Vec<Block>> {
    let infield = infield.simplify(ROUGHNESS * work.turning.space.spacing());
    let at = |angle: Option<f64>| {
        infield.iter().map(|part| Block::best(work, &part.clone().into(), angle, turns)).collect()
    };
    match &work.pass.angles[..] {
        [] => vec![at(None)],
        angles => angles.iter().map(|&angle| at(Some(angle))).collect(),
    }
}
