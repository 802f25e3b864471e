//! Where a link begins or ends, and its hops onto the roadmap.
//!
//! An endpoint has some eighty hops, and a search needs few. So each is tested only when it could be
//! a part of the cheapest way.

use std::sync::OnceLock;

use geo::Coord;

use super::link::{Link, Price};
use super::roadmap::PoseRoadmap;
use super::tree::Tree;
use crate::cover::site::route::Course;
use crate::geometry::{Vector, shorter_turn};
use crate::machine::{Curve, Pose};

/// A way to set off from an endpoint. Driven in reverse order, it is a way to arrive.
pub(super) struct Exit {
    pub lead: Course,
    pub price: Price,
    /// At the end of the lead.
    pub pose: Pose,
}

/// From an exit to a node.
pub(super) struct Hop {
    pub exit: usize,
    pub to: u32,
    /// It costs no less, with its exit's lead.
    pub least: f64,
    may_reverse: bool,
    link: OnceLock<Option<Box<Link>>>,
}

impl Hop {
    /// Where it begins if it is driven the other way, to arrive.
    pub fn flipped_node(&self) -> u32 {
        self.to ^ 1
    }
}

/// The end of a lap or a lane, facing away from it; or a terminal, with its choice of headings.
pub(crate) struct Endpoint {
    pub at: Coord,
    pub(super) exits: Vec<Exit>,
    /// In the order of their nodes.
    hops: OnceLock<Vec<Hop>>,
    /// For a terminal, the ways to every node.
    pub(super) tree: Option<OnceLock<Tree>>,
}

impl Endpoint {
    pub fn facing(pose: Pose) -> Self {
        let exit = Exit { lead: Course::default(), price: Price::default(), pose };
        Self { at: pose.at, exits: vec![exit], hops: OnceLock::new(), tree: None }
    }

    /// Each lead comes with the pose at which it ends.
    pub fn terminal(roadmap: &PoseRoadmap<'_>, at: Coord, leads: Vec<(Course, Pose)>) -> Self {
        let exit = |(lead, pose): (Course, Pose)| {
            let seconds = lead.seconds(roadmap.curves.turning.drive);
            Exit { lead, price: Price { seconds, cost: seconds }, pose }
        };
        let exits = leads.into_iter().map(exit).collect();
        Self { at, exits, hops: OnceLock::new(), tree: Some(OnceLock::new()) }
    }

    /// The metres of the dock leg of its likeliest exit, if that has one.
    pub fn dock_leg(&self) -> Option<f64> {
        self.exits[0].lead.dock_leg()
    }

    pub(super) fn hops(&self, roadmap: &PoseRoadmap<'_>) -> &[Hop] {
        let drive = roadmap.curves.turning.drive;
        let of_exit = |(exit, &Exit { price, pose, .. }): (usize, &Exit)| {
            let (nodes, may_reverse) = roadmap.near_pose(pose);
            nodes.into_iter().map(move |to| {
                let goal = roadmap.nodes[to as usize];
                let least = if may_reverse {
                    let turn = shorter_turn(pose.heading, goal.heading).abs();
                    drive.driving((goal.at - pose.at).norm().max(turn * drive.radius))
                        + drive.turning(turn)
                } else {
                    Curve::least_seconds(pose, goal, drive)
                };
                Hop { exit, to, least: price.cost + least, may_reverse, link: OnceLock::new() }
            })
        };
        self.hops.get_or_init(|| {
            let mut hops: Vec<_> = self.exits.iter().enumerate().flat_map(of_exit).collect();
            hops.sort_by_cached_key(|hop| hop.to);
            hops
        })
    }

    /// The curve of one of its hops, after its price with the exit's lead.
    pub(super) fn link<'a>(
        &self,
        roadmap: &PoseRoadmap<'_>,
        hop: &'a Hop,
    ) -> Option<(Price, &'a Link)> {
        let exit = &self.exits[hop.exit];
        let find = || roadmap.hop(exit.pose, hop.to, hop.may_reverse).map(Box::new);
        hop.link.get_or_init(find).as_deref().map(|link| (exit.price + link.price, link))
    }
}
