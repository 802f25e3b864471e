//! Finds quick ways through a roadmap, turns included.
//!
//! This is A* with one label a corner, which keeps the heading of its quickest arrival. The way
//! found is safe and its time exact, though a slower arrival could have led to a quicker way.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use geo::Coord;

use super::roadmap::{Hop, Roadmap};
use crate::abandon::checkpoint;
use crate::geometry::{Vector, reverse, turn};

const NONE: u32 = u32::MAX;
/// In seconds: more than rounding adds to a way.
const ERROR: f64 = 1e-6;

/// A place to leave or to enter, and its ways into the roadmap.
#[derive(Clone, Copy)]
pub(super) struct Endpoint<'a> {
    pub at: Coord,
    /// Which way the robot faces as it leaves; `None` where it may face any way.
    pub heading: Option<f64>,
    pub entries: &'a [Hop],
}

/// The angle from a heading that may be free.
#[inline]
pub(super) fn turn_from(from: Option<f64>, to: f64) -> f64 {
    from.map_or(0.0, |from| turn(from, to))
}

#[derive(Clone, Copy, Default)]
struct Label {
    seconds: f64,
    heading: f64,
    parent: u32,
    /// The searches that last reached and settled it.
    reached: u64,
    settled: u64,
    /// The search whose goal it last led to, and by which entry.
    entry: (u64, u32),
}

/// The quickest arrivals found from one endpoint.
#[derive(Default)]
pub(super) struct Tree {
    labels: Vec<Label>,
    search: u64,
    heap: BinaryHeap<Reverse<(u64, u32)>>,
}

/// A way's time, and its last corner in a tree.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub seconds: f64,
    corner: u32,
}

thread_local!(static SCRATCH: RefCell<Tree> = RefCell::default());

impl Tree {
    /// The arrivals at every corner.
    pub fn whole(roadmap: &Roadmap<'_>, from: Endpoint<'_>) -> Self {
        let mut tree = Self::default();
        tree.grow(roadmap, from, None, f64::INFINITY);
        tree
    }

    /// Hands `then` the way from one endpoint to the other, if it takes less than `limit`.
    pub fn between<T>(
        roadmap: &Roadmap<'_>,
        from: Endpoint<'_>,
        to: Endpoint<'_>,
        limit: f64,
        then: impl FnOnce(&Self, Arrival) -> T,
    ) -> Option<T> {
        SCRATCH.with_borrow_mut(|tree| {
            tree.grow(roadmap, from, Some(to), limit).map(|arrival| then(tree, arrival))
        })
    }

    /// The quickest way to `endpoint` in a whole tree.
    pub fn arrival(&self, roadmap: &Roadmap<'_>, endpoint: Endpoint<'_>) -> Option<Arrival> {
        let reached = |entry: &&Hop| self.labels[entry.to as usize].reached == self.search;
        let arrivals =
            endpoint.entries.iter().filter(reached).map(|entry| self.by(roadmap, endpoint, entry));
        arrivals.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// The corners on the way, last first.
    pub fn corners(&self, roadmap: &Roadmap<'_>, arrival: Arrival) -> Vec<Coord> {
        let parent = |&at: &u32| Some(self.labels[at as usize].parent).filter(|&id| id != NONE);
        std::iter::successors(Some(arrival.corner), parent).map(|id| roadmap.at(id)).collect()
    }

    fn by(&self, roadmap: &Roadmap<'_>, endpoint: Endpoint<'_>, entry: &Hop) -> Arrival {
        let label = &self.labels[entry.to as usize];
        let drive = roadmap.space.machine.drive;
        let corners = drive.corner(turn(label.heading, reverse(entry.heading)))
            + drive.corner(turn_from(endpoint.heading, entry.heading));
        let seconds = label.seconds + entry.seconds + corners;
        Arrival { seconds, corner: entry.to }
    }

    /// The limit only ends the search early, so it never changes which way is found.
    fn grow(
        &mut self,
        roadmap: &Roadmap<'_>,
        from: Endpoint<'_>,
        to: Option<Endpoint<'_>>,
        mut limit: f64,
    ) -> Option<Arrival> {
        checkpoint();

        let drive = roadmap.space.machine.drive;
        self.search += 1;
        self.heap.clear();
        self.labels.resize(self.labels.len().max(roadmap.hops.len()), Label::default());
        for (number, entry) in (0..).zip(to.map_or(&[][..], |to| to.entries)) {
            self.labels[entry.to as usize].entry = (self.search, number);
        }
        let rest = |corner| drive.driving(to.map_or(0.0, |to| (to.at - roadmap.at(corner)).norm()));
        // Landmarks only rule out corners from which the goal is past the limit.
        let goal = to.filter(|_| limit.is_finite()).map(|to| roadmap.landmarks().goal(to.entries));
        let relax = |tree: &mut Self, parent, (seconds, heading), hops: &[Hop], limit: f64| {
            for hop in hops {
                let label = &mut tree.labels[hop.to as usize];
                let seconds: f64 =
                    seconds + hop.seconds + drive.corner(turn_from(heading, hop.heading));
                if label.settled == tree.search
                    || (label.reached == tree.search && label.seconds <= seconds)
                {
                    continue;
                }
                if goal.as_ref().is_some_and(|goal| goal.is_beyond(hop.to, limit - seconds)) {
                    continue;
                }
                let estimate = seconds + rest(hop.to);
                if estimate < limit {
                    let (heading, reached) = (hop.heading, tree.search);
                    *label = Label { seconds, heading, parent, reached, ..*label };
                    // Positive floats are ordered as their bits are.
                    tree.heap.push(Reverse((estimate.to_bits(), hop.to)));
                }
            }
        };
        relax(self, NONE, (0.0, from.heading), from.entries, limit);
        let mut best = None;
        while let Some(Reverse((estimate, corner))) = self.heap.pop() {
            if f64::from_bits(estimate) >= limit {
                break;
            }
            let label = self.labels[corner as usize];
            if label.settled == self.search {
                continue;
            }
            self.labels[corner as usize].settled = self.search;
            if let Some(to) = to.filter(|_| label.entry.0 == self.search) {
                let arrival = self.by(roadmap, to, &to.entries[label.entry.1 as usize]);
                if arrival.seconds < limit {
                    (limit, best) = (arrival.seconds, Some(arrival));
                }
            }
            let state = (label.seconds, Some(label.heading));
            // A longer hop, with the straight drive back to the goal, would pass the limit.
            let longest = (limit - label.seconds + rest(corner)) / 2.0 + ERROR;
            let hops = &roadmap.hops[corner as usize];
            let hops = &hops[..hops.partition_point(|hop| hop.seconds < longest)];
            relax(self, corner, state, hops, limit);
        }
        best
    }
}
