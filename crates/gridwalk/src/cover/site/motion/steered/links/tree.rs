//! A* over the roadmap of poses, from one endpoint.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::endpoint::{Endpoint, Hop};
use super::link::{Link, Price};
use super::roadmap::PoseRoadmap;
use crate::abandon::checkpoint;
use crate::machine::Pose;
use crate::sorting::SortByNumber;

/// The curves from an exit of one endpoint to an exit of another.
pub(super) struct Way {
    pub price: Price,
    pub exits: (usize, usize),
    /// Each with the pose that it starts from.
    pub links: Vec<(Pose, Link)>,
}

#[derive(Clone, Copy)]
enum Label<'a> {
    /// It may not be clear.
    Untested(&'a Hop),
    Arrival {
        node: u32,
        price: Price,
        before: Before,
        link: &'a Link,
    },
}

/// What a link starts from.
#[derive(Clone, Copy)]
enum Before {
    Exit(usize),
    Node(u32),
}

/// The labels that a search has still to look at, the most promising first.
struct Open<'a> {
    labels: Vec<Label<'a>>,
    /// The bits of costs, which are never negative, sort as the costs do.
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    limit: f64,
}

impl<'a> Open<'a> {
    fn push(&mut self, least: f64, label: Label<'a>) {
        if least < self.limit {
            self.heap.push(Reverse((least.to_bits(), self.labels.len())));
            self.labels.push(label);
        }
    }

    fn pop(&mut self) -> Option<Label<'a>> {
        let Reverse((bits, number)) = self.heap.pop()?;
        (f64::from_bits(bits) < self.limit).then(|| self.labels[number])
    }
}

/// The cheapest ways from one endpoint to the nodes that a search has settled.
pub(super) struct Tree {
    settled: HashMap<u32, (Price, Before, Link)>,
}

impl Tree {
    /// Grows until no way to `goal` can be cheaper than the best found, or than `limit`.
    pub fn grow(
        roadmap: &PoseRoadmap<'_>,
        from: &Endpoint,
        goal: Option<&Endpoint>,
        limit: f64,
    ) -> Self {
        checkpoint();
        let rest = |node: u32| goal.map_or(0.0, |goal| roadmap.least_seconds(goal.at, node));
        let mut open = Open { labels: Vec::new(), heap: BinaryHeap::new(), limit };
        for hop in from.hops(roadmap) {
            open.push(hop.least + rest(hop.to), Label::Untested(hop));
        }
        let (mut settled, mut offered) = (HashMap::default(), vec![0.0_f32; roadmap.nodes.len()]);
        while let Some(label) = open.pop() {
            match label {
                Label::Untested(&Hop { to: node, .. }) | Label::Arrival { node, .. }
                    if settled.contains_key(&node) => {}
                Label::Untested(hop) => {
                    if let Some((price, link)) = from.link(roadmap, hop) {
                        let (node, before) = (hop.to, Before::Exit(hop.exit));
                        let arrival = Label::Arrival { node, price, before, link };
                        open.push(price.cost + rest(node), arrival);
                    }
                }
                Label::Arrival { node, price, before, link } => {
                    settled.insert(node, (price, before, *link));
                    if let Some(goal) = goal {
                        let last = last_hop(roadmap, goal, node, open.limit - price.cost);
                        open.limit = last.map_or(open.limit, |last| price.cost + last);
                    }
                    for edge in &roadmap.edges[node as usize] {
                        let (price, known) =
                            (price + edge.link.price, &mut offered[edge.to as usize]);
                        if *known == 0.0 || (price.cost as f32) < *known {
                            *known = price.cost as f32;
                            let (node, before, link) = (edge.to, Before::Node(node), &edge.link);
                            let arrival = Label::Arrival { node, price, before, link };
                            open.push(price.cost + rest(node), arrival);
                        }
                    }
                }
            }
        }
        Self { settled }
    }

    /// The cheapest way, if it costs less than `limit`.
    pub fn way(
        &self,
        roadmap: &PoseRoadmap<'_>,
        from: &Endpoint,
        to: &Endpoint,
        mut limit: f64,
    ) -> Option<Way> {
        let reached = |hop| Some((self.settled.get(&Hop::flipped_node(hop))?.0, hop));
        let mut arrivals: Vec<_> = to.hops(roadmap).iter().filter_map(reached).collect();
        arrivals.sort_rising(|it| it.0.cost + it.1.least);
        let mut best = None;
        for (before, hop) in arrivals {
            if before.cost + hop.least >= limit {
                break;
            }
            let last = to.link(roadmap, hop).map(|(price, link)| (before + price, link));
            if let Some((price, link)) = last.filter(|(price, _)| price.cost < limit) {
                (limit, best) = (price.cost, Some((price, hop, link)));
            }
        }
        let (price, hop, link) = best?;
        let mut node = hop.flipped_node();
        let last = Link { curve: link.curve.reversed(), ..*link };
        let mut links = vec![(roadmap.nodes[node as usize], last)];
        loop {
            match *self.settled.get(&node)? {
                (_, Before::Node(earlier), link) => {
                    links.push((roadmap.nodes[earlier as usize], link));
                    node = earlier;
                }
                (_, Before::Exit(exit), link) => {
                    links.push((from.exits[exit].pose, link));
                    links.reverse();
                    return Some(Way { price, exits: (exit, hop.exit), links });
                }
            }
        }
    }
}

/// What the cheapest hop from `node` to `goal` costs, if that is less than `limit`.
fn last_hop(roadmap: &PoseRoadmap<'_>, goal: &Endpoint, node: u32, limit: f64) -> Option<f64> {
    let hops = goal.hops(roadmap);
    let hops = hops[hops.partition_point(|hop| hop.to < node ^ 1)..].iter();
    let hops = hops.take_while(|hop| hop.flipped_node() == node).filter(|hop| hop.least < limit);
    let costs = hops.filter_map(|hop| Some(goal.link(roadmap, hop)?.0.cost));
    costs.filter(|&cost| cost < limit).reduce(f64::min)
}
