//! Turns a lane of the tool's centre into the drives that take the tool along it.

use geo::{Coord, Line};

use super::space::SpinSpace;
use super::tasks::ShapedTask;
use crate::cover::site::route::{Course, Polyline, StretchKind};
use crate::cover::site::space::ROUNDING;
use crate::geometry::{Vector, line_length, segments, shifted, simplified};
use crate::machine::{Gear, Segment};

/// The tasks that sweep `lane` from turning places: one, unless something is in the body's way.
pub(super) fn tasks(spins: &SpinSpace<'_>, lane: Line) -> Vec<ShapedTask> {
    let back = Line::new(lane.end, lane.start);
    let (nominal, ways) = match [lane, back].map(|line| drive(spins, line)) {
        [Some(ahead), other] => (lane, std::iter::once(ahead).chain(other).collect()),
        [None, Some(other)] => (back, vec![other]),
        [None, None] if lane.delta().norm() > 2.0 * spins.space.spacing() => {
            let middle = (lane.start + lane.end) / 2.0;
            let halves = [Line::new(lane.start, middle), Line::new(middle, lane.end)];
            return halves.into_iter().flat_map(|half| tasks(spins, half)).collect();
        }
        [None, None] => return Vec::new(),
    };
    vec![ShapedTask {
        ways,
        nominal: Polyline::through(vec![nominal.start, nominal.end], StretchKind::Lane),
    }]
}

/// The drives that take the tool's centre through `points`, where the body can turn at each.
pub(super) fn curved(spins: &SpinSpace<'_>, points: &[Coord]) -> Vec<Course> {
    // A row has tiny steps in odd directions, which would swing an offset tool aside.
    let apart = (spins.space.spacing() / 2.0).max(1.5 * spins.shortest());
    let stations = shifted(&evenly_along(points, apart), -spins.machine.tool.offset);
    let is_clear = |a: &Coord, b: &Coord| {
        spins.can_spin(*a) && spins.can_spin(*b) && spins.discs.clearance.clear(Line::new(*a, *b))
    };
    let drive = |run: &[Coord]| {
        let mut corners = simplified(run, ROUNDING, |_| true);
        corners.dedup_by(|a, b| (*a - *b).norm() < spins.shortest());
        (corners.len() > 1).then(|| Course::through(corners, StretchKind::Lane))
    };
    stations.chunk_by(is_clear).filter_map(drive).collect()
}

/// Points at equal distances of about `apart` along a line, with both its ends.
fn evenly_along(points: &[Coord], apart: f64) -> Vec<Coord> {
    let metres = line_length(points);
    let count = (metres / apart).round().max(1.0);
    let (mut even, mut driven) = (vec![points[0]], 0.0);
    for step in segments(points) {
        let (from, length) = (driven, step.delta().norm());
        driven += length;
        while (even.len() as f64) < count && even.len() as f64 * metres / count < driven {
            even.push(
                step.start + step.delta().unit() * (even.len() as f64 * metres / count - from),
            );
        }
    }
    even.extend(points.last());
    even
}

/// Cut back at both ends to where the body can turn round.
fn drive(spins: &SpinSpace<'_>, lane: Line) -> Option<Polyline> {
    let line = spins.machine.tool.carried_along(lane);
    let parts = (2.0 * line.delta().norm() / spins.shortest()).ceil();
    let points =
        (0..=parts as u32).map(|part| line.start + line.delta() * (f64::from(part) / parts));
    let mut places = points.filter(|&at| spins.can_spin(at));
    let line = Line::new(places.next()?, places.next_back()?);
    let segment = Segment::along(line, Gear::Forward);
    (segment.length >= spins.shortest() && spins.body.clears(segment))
        .then(|| Polyline::through(vec![line.start, line.end], StretchKind::Lane))
}
