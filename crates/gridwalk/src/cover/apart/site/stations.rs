//! Cuts a robot's trips into short steps, between which it may wait. O(stations).

use geo::Coord;

use super::{step, time};
use crate::cover::apart::holds::{FOREVER, Time};
use crate::geometry::shorter_turn;
use crate::machine::Segment;
use crate::plan::{PlacedRobot, SiteJob, StepTime, Timeline, rules};
use crate::{LegKind, Position, SiteRoute};

/// In radians: a smaller turn sweeps nothing of its own.
const STRAIGHT: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub segment: Segment,
    pub kind: LegKind,
    /// The number of its leg in the trip.
    pub leg: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Station {
    pub at: Coord,
    /// `None` at the end of the trip.
    pub onward: Option<Step>,
    /// Whether the route has a point here.
    pub is_corner: bool,
    /// Whether a detour may begin here.
    pub is_exit: bool,
    /// The time from setting off here to the end of the last trip.
    pub rest: Time,
    /// The trip's battery, with the time of all later trips.
    pub range: Time,
}

/// The stations of one robot's `trips`, no more than `cut` metres apart.
pub(super) fn along(
    job: &SiteJob,
    placed: PlacedRobot<Position>,
    trips: &[&(&SiteRoute, Timeline)],
    cut: f64,
) -> Vec<Station> {
    let drive = job.machine().drive;
    let mut stations = Vec::new();
    let (mut rest, mut next) = (0, None::<Segment>);
    // From the end backwards, so that each station knows what is left.
    for (number, (_, timeline)) in trips.iter().enumerate().rev() {
        let mut trip = of_trip(timeline, cut);
        mark_exits(&mut trip, cut, job.machine().tool.is_plain());
        let mut later = rest;
        for (from_end, station) in trip.iter_mut().rev().enumerate() {
            if let Some(Step { segment, .. }) = station.onward {
                if let Some(next) = next {
                    let gear = if from_end == 1 { next.gear } else { segment.gear };
                    let seconds = StepTime::of(next, Some((segment.from.heading, gear)), drive);
                    let standing = time(seconds.shifting + seconds.turning);
                    rest += standing;
                    later += if from_end == 1 { standing } else { 0 };
                }
                rest += time(drive.driving(segment.length));
                next = Some(segment);
            }
            station.rest = rest;
        }
        // The turn in the dock comes before the next trip, and is still ahead at the end of this one.
        if let Some(end) = trip.last_mut() {
            end.rest = later;
        }
        let budget = placed.battery_left.filter(|_| number == 0).or(job.battery);
        let usable = |budget: f64| {
            time((1.0 - rules::BATTERY_SLACK_SHARE) * job.less_reserve(budget) - drive.per_trip())
        };
        let range = budget.map_or(2 * FOREVER, |budget| rest.max(usable(budget) + later));
        stations.extend(trip.into_iter().rev().map(|station| Station { range, ..station }));
    }
    stations.reverse();
    stations
}

fn of_trip(timeline: &Timeline, cut: f64) -> Vec<Station> {
    let station = |at, onward, is_corner| Station {
        at,
        onward,
        is_corner,
        is_exit: false,
        rest: 0,
        range: 0,
    };
    let mut stations = Vec::new();
    for (whole, from, to) in timeline.steps() {
        // A dock leg has to stay one step.
        let parts = if to.kind == LegKind::Dock { 1.0 } else { (whole.length / cut).ceil() };
        let at = |part: u32| from.at + (to.at - from.at) * (f64::from(part) / parts);
        stations.extend((0..parts as u32).map(|part| {
            let segment = step(at(part), at(part + 1), to.gear);
            station(at(part), Some(Step { segment, kind: to.kind, leg: to.leg }), part == 0)
        }));
    }
    stations.extend(timeline.waypoints.last().map(|last| station(last.at, None, true)));
    stations
}

/// Exits keep half a `cut` apart. None comes between a dock and its leg, or in a turn that a tool
/// sweeps: one that `is_plain` sweeps none.
fn mark_exits(trip: &mut [Station], cut: f64, is_plain: bool) {
    let (mut before, mut since_exit) = (None::<Step>, cut);
    for station in trip {
        let is_allowed = match (before, station.onward) {
            (None, Some(step)) | (Some(step), None) => step.kind != LegKind::Dock,
            (Some(a), Some(b)) if a.kind == LegKind::Dock && b.kind == LegKind::Dock => false,
            (Some(a), Some(b)) if !is_plain && a.kind.is_working() && b.kind.is_working() => {
                shorter_turn(a.segment.from.heading, b.segment.from.heading).abs() < STRAIGHT
            }
            _ => true,
        };
        station.is_exit = is_allowed && (since_exit >= cut / 2.0 || station.onward.is_none());
        let driven = station.onward.map_or(0.0, |step| step.segment.length);
        since_exit = driven + if station.is_exit { 0.0 } else { since_exit };
        before = station.onward;
    }
}
