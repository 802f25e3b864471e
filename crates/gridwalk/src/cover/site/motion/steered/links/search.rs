//! Finds the way between two endpoints: one curve where that is nearly as quick as any, and
//! otherwise A* over the roadmap, with its corners cut afterwards.
//!
//! A way costs the same in both directions, and a limit changes only whether it is found.

use super::endpoint::Endpoint;
use super::link::{Link, Price};
use super::roadmap::PoseRoadmap;
use super::tree::{Tree, Way};
use crate::cover::site::route::Course;
use crate::cover::site::route::StretchKind;
use crate::geometry::Vector;
use crate::machine::Pose;

/// One curve is taken without a search if it loses less than this share of a U-turn.
const NEARLY: f64 = 0.5;
/// The most curves that one shortcut replaces.
const SHORTCUT_SPAN: usize = 8;
/// The times that shortcuts are looked for.
const SHORTCUT_ROUNDS: usize = 2;

impl PoseRoadmap<'_> {
    /// Of the way between two endpoints, if it costs less than `limit`.
    pub fn price(&self, from: &Endpoint, to: &Endpoint, limit: f64) -> Option<Price> {
        let (from, to) =
            if from.tree.is_none() && to.tree.is_some() { (to, from) } else { (from, to) };
        self.way(from, to, limit).map(|way| way.price)
    }

    /// That way, which takes no more than its price.
    pub fn course(&self, from: &Endpoint, to: &Endpoint) -> Option<Course> {
        if from.tree.is_none() && to.tree.is_some() {
            return Some(self.course(to, from)?.reversed());
        }
        let Way { exits, mut links, .. } = self.way(from, to, f64::INFINITY)?;
        let (first, last) = (&from.exits[exits.0], &to.exits[exits.1]);
        for _ in 0..SHORTCUT_ROUNDS {
            links = self.shortened(&links, last.pose.flipped());
        }
        let radius = self.curves.turning.radius;
        let segments = links.iter().flat_map(|(pose, link)| link.curve.segments(*pose, radius));
        Some(
            first
                .lead
                .clone()
                .then(Course::of(segments, StretchKind::Transit))
                .then(last.lead.reversed()),
        )
    }

    fn way(&self, from: &Endpoint, to: &Endpoint, limit: f64) -> Option<Way> {
        let turning = self.curves.turning;
        if turning.drive.driving((to.at - from.at).norm()) >= limit {
            return None;
        }
        let (nearly, mut direct, mut quickest) =
            (NEARLY * turning.u_turn(), None::<Way>, f64::INFINITY);
        for (a, first) in from.exits.iter().enumerate() {
            for (b, last) in to.exits.iter().enumerate() {
                let leads = first.price + last.price;
                let to_beat =
                    direct.as_ref().map_or(limit + nearly, |way| way.price.cost) - leads.cost;
                let poses = (first.pose, last.pose.flipped());
                let (link, seconds) = self.curves.link(poses, to_beat, f64::INFINITY, true);
                quickest = quickest.min(seconds + leads.cost);
                if let Some(link) = link {
                    let links = vec![(first.pose, link)];
                    direct = Some(Way { price: link.price + leads, exits: (a, b), links });
                }
            }
        }
        let cost = direct.as_ref().map_or(f64::INFINITY, |way| way.price.cost);
        if quickest < limit && cost > quickest + nearly {
            let limit = cost.min(limit);
            let found = match &from.tree {
                Some(tree) => tree
                    .get_or_init(|| Tree::grow(self, from, None, f64::INFINITY))
                    .way(self, from, to, limit),
                None => Tree::grow(self, from, Some(to), limit).way(self, from, to, limit),
            };
            if let Some(mut way) = found {
                way.price.cost = way.price.cost.max(quickest);
                direct = Some(way);
            }
        }
        direct.filter(|way| way.price.cost < limit)
    }

    /// The cheapest choice of single curves in place of several, where they are quicker too.
    fn shortened(&self, links: &[(Pose, Link)], end: Pose) -> Vec<(Pose, Link)> {
        // For each pose on the way: the cost to it, and the link that arrives from which pose.
        let mut best: Vec<(f64, usize, Link)> = Vec::new();
        let cost_to = |best: &[(f64, usize, Link)], pose: usize| {
            pose.checked_sub(1).map_or(0.0, |at| best[at].0)
        };
        for (last, &(_, link)) in links.iter().enumerate() {
            let goal = links.get(last + 1).map_or(end, |next| next.0);
            let (mut found, mut seconds) =
                ((cost_to(&best, last) + link.price.cost, last, link), link.price.seconds);
            for first in (last.saturating_sub(SHORTCUT_SPAN)..last).rev() {
                seconds += links[first].1.price.seconds;
                let before = cost_to(&best, first);
                let (shortcut, _) =
                    self.curves.link((links[first].0, goal), found.0 - before, f64::INFINITY, true);
                if let Some(link) = shortcut.filter(|link| link.price.seconds <= seconds) {
                    found = (before + link.price.cost, first, link);
                }
            }
            best.push(found);
        }
        let steps = std::iter::successors(best.last(), |step| best.get(step.1.checked_sub(1)?));
        let mut kept: Vec<_> = steps.map(|&(_, first, link)| (links[first].0, link)).collect();
        kept.reverse();
        kept
    }
}
