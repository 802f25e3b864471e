//! What the timing needs to know of a robot, on either kind of map.

use std::hash::Hash;

use super::holds::{Hold, Patch, Time};

/// The measures of time on one kind of map.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// Every wait is a whole number of these.
    pub beat: Time,
    /// How long ground stays empty between two robots.
    pub headway: Time,
    /// About what it takes to turn aside and drive one body's length.
    pub pace: Time,
}

/// From one place where a robot may wait to the next.
pub(super) struct Move<C: Course> {
    pub to: C::Node,
    pub path: C::Path,
    pub takes: Time,
    /// From the battery. `None` recharges it.
    pub draws: Option<Time>,
    /// With times from the start of the move, and in their order.
    pub holds: Vec<Hold<C::Patch>>,
}

impl<C: Course> Move<C> {
    /// From the end of one trip to the start of the next.
    pub fn recharging(to: C::Node, path: C::Path) -> Self {
        Self { to, path, takes: 0, draws: None, holds: Vec::new() }
    }
}

/// One robot's trips, and the ways off them and back that leave none of its work undone.
pub(super) trait Course: Sized {
    /// How far the robot has got, where it stands and how it faces.
    type Node: Copy + Eq + Hash;
    type Patch: Patch;
    /// What a plan stores of a move.
    type Path;

    fn start(&self) -> Self::Node;
    /// Whether the robot may stay there for good.
    fn is_end(&self, node: Self::Node) -> bool;
    fn is_on_route(&self, node: Self::Node) -> bool;
    /// `None` where the robot is in a queue, and off the ground.
    fn standing(&self, node: Self::Node) -> Option<Self::Patch>;
    /// Whether a wait there draws the battery.
    fn draws_while_waiting(&self, _node: Self::Node) -> bool {
        false
    }
    /// Where the route ends, unless the robot may stay anywhere or leaves the ground.
    fn parking(&self) -> Option<Self::Patch>;
    /// The route's own next move.
    fn onward(&self, node: Self::Node) -> Option<Move<Self>>;
    /// All other moves.
    fn detours(&self, node: Self::Node) -> Vec<Move<Self>>;
    /// About the time to the end, with nobody in the way.
    fn remaining(&self, node: Self::Node) -> Time;
    /// The most that the trip may have drawn from the battery so far.
    fn may_have_drawn(&self, node: Self::Node) -> Time;
    /// For messages.
    fn place(&self, node: Self::Node) -> String;
}
