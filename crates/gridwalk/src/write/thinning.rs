//! Picks the few corners of a route that a controller with a short list of goals needs.
//!
//! Guarantee: both ends, every wait and every change of gear stay. A chord that stands for several
//! steps lies within rounding of them, or is proved to keep the body's radius and clearance from
//! every edge and keep-out. Each chord is as long as the rules below allow. O(corners).

use geo::Line;

use super::placed::Placed;
use super::timed_route::angle;
use crate::error::Result;
use crate::geometry::{Clearance, Vector, distance_to};
use crate::plan::{Waypoint, rules};

/// The metres by which the rounding of a stored plan moves a point off its line.
const ROUNDING: f64 = 3e-4;
/// The most that an arc turns from one chord to the next. An autopilot rounds so mild a corner at
/// nearly the arc's own radius; at a sharper one it would leave the proved line.
const CHORD_TURN: f64 = 30_f64.to_radians();
/// A chord meets the steps of an arc at no more than this: half of its turn, less half a step of
/// the coarsest sampling, 10°, and a degree for rounding.
const STEP_SKEW: f64 = 11_f64.to_radians();
/// A working chord may use this share of the overlap to one side, and leaves the rest for steering.
const SHARE_OF_OVERLAP: f64 = 0.5;
/// The most steps that one chord stands for, which bounds the time.
const MOST_STEPS: usize = 128;
/// In metres. An autopilot stops and turns for a shorter step, which its receiver hardly resolves.
const SHORTEST_STEP: f64 = 0.1;
/// In turning radii, up to these metres: a car slows to a crawl for a shorter step, and then weaves.
const SHORTEST_STEERED: f64 = 0.25;
const LONGEST_TO_JOIN: f64 = 0.5;
/// In metres: an autopilot keeps its positions to about this.
const RESOLUTION: f64 = 0.01;

pub(super) struct Thinning {
    /// `None` where no ground is free.
    clearance: Option<Clearance>,
    turn_radius: f64,
    /// How far a chord may lie from an arc with the tool on.
    working_sag: f64,
}

impl Thinning {
    pub fn new(Placed { site, plan, .. }: Placed<'_>) -> Result<Self> {
        let (free, machine) = (plan.job.ground(site)?.free, plan.job.machine());
        Ok(Self {
            clearance: (!free.0.is_empty())
                .then(|| machine.footprint.outer().clearance(&free, 0.0)),
            turn_radius: plan.job.turn_radius,
            working_sag: SHARE_OF_OVERLAP * (machine.tool.width() - machine.tool.spacing()) / 2.0,
        })
    }

    /// The indices of the corners to keep. With `at_switches`, those where the tool switches stay.
    pub fn kept(&self, corners: &[Waypoint], at_switches: bool) -> Vec<usize> {
        let stays = |at: usize| {
            let (before, after) = (corners[at], corners[at + 1]);
            before.gear != after.gear
                || after.wait > 0.0
                || at_switches && before.kind.is_working() != after.kind.is_working()
        };
        let (mut kept, mut from) = (vec![0], 0);
        while from + 1 < corners.len() {
            let further = (from + 2..corners.len()).take(MOST_STEPS);
            let fitting =
                further.take_while(|&to| !stays(to - 1) && self.fits(&corners[from..=to]));
            let longest = fitting.last().unwrap_or(from + 1);
            let safe = (from + 2..=longest).rev().find(|&to| self.is_safe(&corners[from..=to]));
            from = safe.unwrap_or(from + 1);
            kept.push(from);
        }
        kept
    }

    /// The corners that are [kept](Self::kept), each with the step that leads to it. A short step
    /// joins a neighbour, unless that would leave ground unworked or come nearer to an edge.
    pub fn stops(&self, corners: &[Waypoint], at_switches: bool) -> Vec<Waypoint> {
        let kept = self.kept(corners, at_switches);
        let step = |pair: &[usize]| Waypoint { at: corners[pair[1]].at, ..corners[pair[0] + 1] };
        let mut ahead: Vec<_> = kept.windows(2).rev().map(step).collect();
        let mut stops = vec![corners[0]];
        let shortest = (SHORTEST_STEERED * self.turn_radius).clamp(SHORTEST_STEP, LONGEST_TO_JOIN);
        while let Some(next) = ahead.pop() {
            let here = stops[stops.len() - 1];
            let is_short = (next.at - here.at).norm() < shortest;
            let before = stops.iter().nth_back(1).filter(|_| is_short);
            let back = before.and_then(|&before| self.joined([before, here, next], at_switches));
            let after = ahead.last().filter(|_| is_short);
            match (back, after.and_then(|&after| self.joined([here, next, after], at_switches))) {
                (Some((step, sag)), on) if on.is_none_or(|on| sag <= on.1) => {
                    stops.pop();
                    ahead.push(step);
                }
                (_, Some((step, _))) => {
                    ahead.pop();
                    ahead.push(step);
                }
                _ => stops.push(next),
            }
        }
        stops
    }

    /// One step in place of two, and how far it passes from their corner.
    fn joined(&self, corners: [Waypoint; 3], at_switches: bool) -> Option<(Waypoint, f64)> {
        let ([from, first, second], (_, sag)) = (corners, chord_and_sag(&corners));
        let lengths = [first.at - from.at, second.at - first.at].map(Vector::norm);
        let kind = if lengths[0] > lengths[1] { first.kind } else { second.kind };
        let switches = at_switches && first.kind.is_working() != second.kind.is_working();
        if switches && lengths[0].min(lengths[1]) >= SHORTEST_STEP {
            return None;
        }
        let is_harmless = sag <= RESOLUTION
            || (!kind.is_working() || sag <= self.working_sag) && self.is_safe(&corners);
        (first.gear == second.gear && second.wait == 0.0 && is_harmless)
            .then_some((Waypoint { at: second.at, kind, ..first }, sag))
    }

    /// Whether these steps are one straight line, or a short enough part of an arc.
    fn fits(&self, corners: &[Waypoint]) -> bool {
        let (chord, sag) = chord_and_sag(corners);
        let steps = || corners.windows(2).map(|pair| pair[1].at - pair[0].at);
        if sag <= rules::SLACK && steps().all(|step| step.dot(chord.delta()) > 0.0) {
            return true;
        }
        let is_working = corners[1].kind.is_working();
        let arc_sag = self.turn_radius * (1.0 - (CHORD_TURN / 2.0).cos());
        // A longer chord would take in a straight lane, and tilt it.
        chord.delta().norm() <= 2.0 * self.turn_radius
            && sag <= if is_working { self.working_sag.min(arc_sag) } else { arc_sag } + ROUNDING
            && corners[1..].iter().all(|corner| corner.kind.is_working() == is_working)
            && steps().all(|step| angle(step, chord.delta()) <= STEP_SKEW)
    }

    fn is_safe(&self, corners: &[Waypoint]) -> bool {
        let (chord, sag) = chord_and_sag(corners);
        sag <= ROUNDING || self.clearance.as_ref().is_some_and(|clearance| clearance.clear(chord))
    }
}

fn chord_and_sag(corners: &[Waypoint]) -> (Line, f64) {
    let chord = Line::new(corners[0].at, corners[corners.len() - 1].at);
    (chord, corners.iter().map(|corner| distance_to(chord, corner.at)).fold(0.0, f64::max))
}
