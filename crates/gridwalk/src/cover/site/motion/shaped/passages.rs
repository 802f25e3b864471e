//! Finds the doors and aisles that join the turning places, where only the true body fits.

use geo::{Coord, Line};
use rayon::prelude::*;

use super::leads::LeadSearch;
use super::space::MARGIN_TO_STRAY;
use crate::cover::site::space::{FreeSpace, numbered_outlines};
use crate::geometry::{Clearance, Vector, distance_to};
use crate::machine::{Collisions, Gear, Pose, Segment};
use crate::plan::rules::spins::{Tip, facing_pairs, tips};

/// The poses that the search for a bent passage may expand from each heading.
const TRIES: usize = 400;
/// In radians from the way that a tip points: the headings with which it is left.
const HEADINGS: [f64; 3] = [0.0, 0.5, -0.5];
/// In swings: a bent passage is looked for only where other turning places lie this near.
const FARTHEST: f64 = 8.0;

/// Which components of `discs` are joined to the `homes`, and the passages between those.
/// `either_way` stands for a body that is not round, facing both ways at once.
pub(super) fn passages(
    discs: &FreeSpace,
    body: &Collisions,
    either_way: Option<&Collisions>,
    homes: &[usize],
) -> (Vec<bool>, Vec<Vec<Coord>>) {
    let mut is_served: Vec<_> =
        (0..discs.components.0.len()).map(|area| homes.contains(&area)).collect();
    let Some(either_way) = either_way else { return (is_served, Vec::new()) };
    let tips = tips(&discs.components);
    let is_open =
        |from: Tip, to: Tip| body.clears(Segment::along(Line::new(from.at, to.at), Gear::Forward));
    let straight = facing_pairs(&tips).into_iter().filter(|&[a, b]| is_open(a, b) && is_open(b, a));
    let mut found: Vec<_> = straight.map(|[a, b]| ([a.area, b.area], vec![a.at, b.at])).collect();

    let outlines = numbered_outlines(&discs.components);
    let near = Clearance::new(&discs.components, MARGIN_TO_STRAY * discs.margin);
    let range = FARTHEST * discs.machine.footprint.swing();
    let mut untried = tips;
    loop {
        while let Some(([a, b], _)) =
            found.iter().find(|([a, b], _)| is_served[*a] != is_served[*b])
        {
            (is_served[*a], is_served[*b]) = (true, true);
        }
        let bent = |tip: &Tip| {
            let within = |&(edge, _): &(Line, usize)| distance_to(edge, tip.at) < range;
            let mut goals =
                outlines.around(tip.at).take_while(within).filter(|&(_, area)| !is_served[area]);
            let (_, goal) = goals.find(|(edge, _)| tip.outwards.dot(edge.start - tip.at) > 0.0)?;
            let edges = numbered_outlines(&discs.components.0[goal].clone().into());
            let distance =
                |at: Coord| edges.nearest(at).map_or(0.0, |(edge, _)| distance_to(edge, at));
            let is_goal = |at: Coord| {
                near.holds_nearly(at) && outlines.nearest(at).is_some_and(|it| it.1 == goal)
            };
            let search = LeadSearch {
                machine: &discs.machine,
                body: either_way,
                is_goal: &is_goal,
                distance: &distance,
            };
            let mut poses = HEADINGS
                .iter()
                .map(|turn| Pose { at: tip.at, heading: tip.outwards.heading() + turn });
            Some((
                [tip.area, goal],
                poses.find_map(|pose| search.find(pose, Gear::Forward, TRIES))?,
            ))
        };
        let tried: Vec<_> = untried.extract_if(.., |tip| is_served[tip.area]).collect();
        let more: Vec<_> =
            tried.par_iter().filter_map(bent).filter(|(_, way)| way.len() > 1).collect();
        if more.is_empty() {
            found.retain(|([area, _], _)| is_served[*area]);
            return (is_served, found.into_iter().map(|(_, way)| way).collect());
        }
        found.extend(more);
    }
}
