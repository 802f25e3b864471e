//! Finds the way between two endpoints: one curve where that is nearly as quick as any, and
//! otherwise A* over the roadmap, with its corners cut afterwards.
//!
//! A way costs the same in both directions, and a limit changes only whether it is found.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use geo::Coord;

use super::link::{Link, Price};
use super::roadmap::{Edge, PoseRoadmap};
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

/// A way to set off from an endpoint. Driven in reverse order, it is a way to arrive.
struct Exit {
    lead: Course,
    price: Price,
    /// At the end of the lead.
    pose: Pose,
    hops: OnceLock<Vec<Edge>>,
}

/// The end of a lap or a lane, facing away from it; or a terminal, with its choice of headings.
pub(crate) struct Endpoint {
    pub at: Coord,
    exits: Vec<Exit>,
    /// For a terminal, the ways to every node.
    tree: Option<OnceLock<Tree>>,
}

impl Endpoint {
    pub fn facing(pose: Pose) -> Self {
        let exit =
            Exit { lead: Course::default(), price: Price::default(), pose, hops: OnceLock::new() };
        Self { at: pose.at, exits: vec![exit], tree: None }
    }

    /// Each lead comes with the pose at which it ends.
    pub fn terminal(roadmap: &PoseRoadmap<'_>, at: Coord, leads: Vec<(Course, Pose)>) -> Self {
        let exit = |(lead, pose): (Course, Pose)| {
            let seconds = lead.seconds(roadmap.curves.turning.drive);
            Exit { lead, price: Price { seconds, cost: seconds }, pose, hops: OnceLock::new() }
        };
        Self { at, exits: leads.into_iter().map(exit).collect(), tree: Some(OnceLock::new()) }
    }

    /// The metres of the dock leg of its likeliest exit, if that has one.
    pub fn dock_leg(&self) -> Option<f64> {
        self.exits[0].lead.dock_leg()
    }

    /// Each hop onto the roadmap, after the number of its exit.
    fn hops<'a>(
        &'a self,
        roadmap: &'a PoseRoadmap<'_>,
    ) -> impl Iterator<Item = (usize, Price, &'a Edge)> {
        self.exits.iter().enumerate().flat_map(move |(number, exit)| {
            let hops = exit.hops.get_or_init(|| roadmap.hops(exit.pose, |_| true).collect());
            hops.iter().map(move |hop| (number, exit.price + hop.link.price, hop))
        })
    }
}

/// The curves from an exit of one endpoint to an exit of another.
struct Way {
    price: Price,
    exits: (usize, usize),
    /// Each with the pose that it starts from.
    links: Vec<(Pose, Link)>,
}

#[derive(Clone, Copy)]
struct Label<'a> {
    price: Price,
    before: Before,
    edge: &'a Edge,
}

/// What a label's edge starts from.
#[derive(Clone, Copy)]
enum Before {
    Exit(usize),
    Node(u32),
}

/// The cheapest ways from one endpoint to the nodes that a search has settled.
struct Tree {
    /// For each node, one more than its place in `settled`; or 0.
    places: Vec<u32>,
    settled: Vec<(Price, Before, Link)>,
}

impl Tree {
    /// Grows until no way to `goal` can be cheaper than the best found, or than `limit`.
    fn grow(
        roadmap: &PoseRoadmap<'_>,
        from: &Endpoint,
        goal: Option<&Endpoint>,
        mut limit: f64,
    ) -> Self {
        let mut tree = Self { places: vec![0; roadmap.nodes.len()], settled: Vec::new() };
        let arrivals = goal.into_iter().flat_map(|goal| goal.hops(roadmap));
        let mut arrivals: Vec<_> =
            arrivals.map(|(_, price, hop)| (hop.to ^ 1, price.cost)).collect();
        arrivals.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        arrivals.dedup_by_key(|arrival| arrival.0);

        // The bits of costs, which are never negative, sort as the costs do.
        let (mut labels, mut open) = (Vec::new(), BinaryHeap::new());
        let mut offered = vec![0.0_f32; roadmap.nodes.len()];
        let first = from.hops(roadmap);
        let mut next: Vec<_> = first
            .map(|(exit, price, edge)| Label { price, before: Before::Exit(exit), edge })
            .collect();
        loop {
            for label in next.drain(..) {
                let (node, cost) = (label.edge.to, label.price.cost);
                let known = &mut offered[node as usize];
                if *known == 0.0 || (cost as f32) < *known {
                    *known = cost as f32;
                    let least =
                        cost + goal.map_or(0.0, |goal| roadmap.least_seconds(goal.at, node));
                    if least < limit {
                        open.push(Reverse((least.to_bits(), labels.len())));
                        labels.push(label);
                    }
                }
            }
            let Some(Reverse((_, number))) =
                open.pop().filter(|top| f64::from_bits(top.0.0) < limit)
            else {
                return tree;
            };
            let Label { price, before, edge: &Edge { to: node, link } } = labels[number];
            if tree.places[node as usize] == 0 {
                tree.settled.push((price, before, link));
                tree.places[node as usize] = tree.settled.len() as u32;
                if let Ok(found) = arrivals.binary_search_by_key(&node, |arrival| arrival.0) {
                    limit = limit.min(price.cost + arrivals[found].1);
                }
                let onward = |edge| Label {
                    edge,
                    price: price + edge.link.price,
                    before: Before::Node(node),
                };
                next.extend(roadmap.edges[node as usize].iter().map(onward));
            }
        }
    }

    fn at(&self, node: u32) -> Option<(Price, Before, Link)> {
        Some(self.settled[self.places[node as usize].checked_sub(1)? as usize])
    }

    fn way(&self, roadmap: &PoseRoadmap<'_>, from: &Endpoint, to: &Endpoint) -> Option<Way> {
        let arrivals = to.hops(roadmap);
        let arrivals = arrivals
            .filter_map(|(exit, last, hop)| Some((self.at(hop.to ^ 1)?.0 + last, exit, hop)));
        let (price, last_exit, hop) = arrivals.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
        let mut node = hop.to ^ 1;
        let last = Link { curve: hop.link.curve.reversed(), ..hop.link };
        let mut links = vec![(roadmap.nodes[node as usize], last)];
        loop {
            match self.at(node)? {
                (_, Before::Node(earlier), link) => {
                    links.push((roadmap.nodes[earlier as usize], link));
                    node = earlier;
                }
                (_, Before::Exit(exit), link) => {
                    links.push((from.exits[exit].pose, link));
                    links.reverse();
                    return Some(Way { price, exits: (exit, last_exit), links });
                }
            }
        }
    }
}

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
            let found = match &from.tree {
                Some(tree) => tree
                    .get_or_init(|| Tree::grow(self, from, None, f64::INFINITY))
                    .way(self, from, to),
                None => Tree::grow(self, from, Some(to), cost.min(limit)).way(self, from, to),
            };
            if let Some(mut way) = found.filter(|way| way.price.cost < cost) {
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
