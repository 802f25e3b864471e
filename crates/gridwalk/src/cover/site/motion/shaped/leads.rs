//! Searches for a short manoeuvre out of a place where the body cannot turn round.
//!
//! It is a greedy A* over small turns and steps, which starts from every pose on the straight drive
//! ahead. So a long aisle takes none of its tries. Where that fails, the body veers off to each side.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use geo::Coord;

use crate::geometry::shorter_turn;
use crate::machine::{Collisions, Gear, Machine, Pose, Segment};

/// In swings: the length of a step.
const STEP: f64 = 0.3;
/// The turns before a step, in degrees. The least has to be possible beside a wall.
const TURNS: [f64; 11] = [0.0, 1.2, -1.2, 3.0, -3.0, 8.0, -8.0, 20.0, -20.0, 50.0, -50.0];
/// The most steps of the straight drive.
const LONGEST_RUN: usize = 2000;
/// In steps: what a way with turns has to save on the straight drive.
const LEAST_SAVING: f64 = 5.0;
/// The weight of the distance left, against the time so far.
const GREED: f64 = 100.0;
/// In steps: how far ahead that distance is measured from.
const LOOK_AHEAD: f64 = 1.5;
/// The most steps of a body that veers off a wall.
const VEERING_STEPS: usize = 24;
/// In radians: the most that it turns in all.
const MOST_VEER: f64 = 0.8;
/// In degrees: the turns that it tries before each step, in this order.
const VEERS: [f64; 8] = [20.0, 8.0, 3.0, 1.2, 0.0, -1.2, -3.0, -8.0];

pub(super) struct LeadSearch<'a> {
    pub machine: &'a Machine,
    pub body: &'a Collisions,
    pub is_goal: &'a dyn Fn(Coord) -> bool,
    /// To the nearest goal.
    pub distance: &'a dyn Fn(Coord) -> f64,
}

#[derive(Clone, Copy)]
struct Node {
    pose: Pose,
    seconds: f64,
    parent: usize,
}

impl LeadSearch<'_> {
    /// The corners of a way in one gear from `from` to a goal. It expands up to `tries` poses.
    pub fn find(&self, from: Pose, gear: Gear, tries: usize) -> Option<Vec<Coord>> {
        if (self.is_goal)(from.at) {
            return Some(vec![from.at]);
        }
        let (drive, step) = (self.machine.drive, STEP * self.machine.footprint.swing());
        let line = |Node { pose, .. }, turn: f64| {
            Segment::line(Pose { heading: pose.heading + turn, ..pose }, step, gear)
        };
        let stepped = |node: Node, parent: usize, turn: f64| {
            let seconds = node.seconds + drive.turning(turn.abs()) + drive.driving(step);
            Node { pose: line(node, turn).end(), seconds, parent }
        };
        let can_spin =
            |node: Node, turn: f64| turn == 0.0 || self.body.clears(Segment::spin(node.pose, turn));
        let can_step = |node: Node, turn: f64| self.body.clears(line(node, turn));
        let onward = |node: Node, parent: usize, turn: f64| {
            (can_step(node, turn) && can_spin(node, turn)).then(|| stepped(node, parent, turn))
        };
        let mut nodes = vec![Node { pose: from, seconds: 0.0, parent: 0 }];
        let mut best = None;
        while let Some(node) = onward(nodes[nodes.len() - 1], nodes.len() - 1, 0.0)
            .filter(|_| nodes.len() < LONGEST_RUN)
        {
            nodes.push(node);
            if (self.is_goal)(node.pose.at) {
                best = Some(nodes.len() - 1);
                break;
            }
        }

        let left = |node: &Node| {
            let ahead = Segment::line(node.pose, LOOK_AHEAD * step, gear).end().at;
            if (self.is_goal)(ahead) { 0.0 } else { drive.driving((self.distance)(ahead)) }
        };
        let straight = best.map_or(f64::INFINITY, |best| nodes[best].seconds);
        // Positive floats are ordered as their bits are.
        let entry = |node: &Node, number: usize| {
            let left = left(node);
            let may_gain = node.seconds + left + drive.driving(LEAST_SAVING * step) < straight;
            may_gain.then(|| Reverse(((node.seconds + GREED * left).to_bits(), number)))
        };
        let mut open: BinaryHeap<_> =
            nodes.iter().zip(0..).filter_map(|(node, number)| entry(node, number)).collect();
        let state = |Pose { at, heading }| {
            [4.0 * at.x / step, 4.0 * at.y / step, heading.to_degrees() / TURNS[1]]
                .map(|value| value.round() as i64)
        };
        let mut seen = HashSet::default();
        'search: for _ in 0..tries {
            let Some(Reverse((_, number))) = open.pop() else { break };
            // Where a spin is barred, so is every wider one to that side.
            let mut is_barred = [false; 2];
            for turn in TURNS.map(f64::to_radians) {
                let is_barred = &mut is_barred[usize::from(turn < 0.0)];
                let node = stepped(nodes[number], number, turn);
                let state = state(node.pose);
                if *is_barred || seen.contains(&state) {
                    continue;
                }
                *is_barred = !can_spin(nodes[number], turn);
                if *is_barred || !can_step(nodes[number], turn) {
                    continue;
                }
                nodes.push(node);
                if (self.is_goal)(node.pose.at) {
                    best = Some(nodes.len() - 1);
                    break 'search;
                }
                seen.insert(state);
                open.extend(entry(&node, nodes.len() - 1));
            }
        }

        // Leaving a wall takes several swings, which the search begins too near its goal.
        let mut veer = |side: f64| {
            (0..VEERING_STEPS).try_fold(0, |parent, _| {
                let turned = side * shorter_turn(from.heading, nodes[parent].pose.heading);
                let turns = VEERS.map(f64::to_radians).into_iter();
                let mut turns = turns.filter(|turn| turned + turn <= MOST_VEER);
                let node = turns.find_map(|turn| onward(nodes[parent], parent, side * turn));
                nodes.push(node.ok_or(None)?);
                let number = nodes.len() - 1;
                if (self.is_goal)(nodes[number].pose.at) { Err(Some(number)) } else { Ok(number) }
            })
        };
        let best = best.or_else(|| [1.0, -1.0].into_iter().find_map(|side| veer(side).err()?));

        let way =
            std::iter::successors(best, |&number| Some(nodes[number].parent).filter(|&it| it > 0));
        let mut poses: Vec<_> = way.map(|number| nodes[number].pose).collect();
        poses.dedup_by_key(|pose| pose.heading);
        best.map(|_| {
            std::iter::once(from.at).chain(poses.iter().rev().map(|pose| pose.at)).collect()
        })
    }
}
