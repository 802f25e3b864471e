//! Lets a lane swerve round a small obstacle with the tool on.

use crate::cover::site::motion::steered::area::SteeredArea;
use crate::cover::site::route::Course;
use crate::cover::site::route::StretchKind;
use crate::geometry::{Vector, toward};
use crate::machine::{Gear, Segment};

/// In radii or spacings: the longest gap in a lane that is swerved round.
const LONGEST_GAP: f64 = 5.0;
/// In lane spacings: the farthest that a swerve goes aside.
const FARTHEST: f64 = 1.25;
/// The distances aside that are tried, up to that.
const STEPS: u32 = 25;
/// The shares of the gap over which it stays aside.
const ASIDE: [f64; 4] = [0.0, 0.35, 0.7, 1.0];
/// In metres: lanes this near to one line are on it.
const IN_LINE: f64 = 1e-6;

/// Joins the `lanes` that follow each other on one line, where a swerve can.
pub(super) fn joined(area: &SteeredArea<'_>, lanes: Vec<Segment>) -> Vec<Course> {
    let mut joined: Vec<Vec<Segment>> = Vec::new();
    for lane in lanes {
        let swerve =
            joined.last_mut().and_then(|last| Some((swerve(area, *last.last()?, lane)?, last)));
        match swerve {
            Some((swerve, last)) => {
                last.pop();
                last.extend(swerve);
            }
            None => joined.push(vec![lane]),
        }
    }
    joined.into_iter().map(|lane| Course::of(lane, StretchKind::Lane)).collect()
}

/// From the start of one line to the end of the next, with the least swerve between them.
fn swerve(area: &SteeredArea<'_>, before: Segment, after: Segment) -> Option<Vec<Segment>> {
    let (radius, spacing) = (area.turning.radius, area.turning.space.spacing());
    let (ahead, between) = (toward(before.from.heading), after.from.at - before.end().at);
    let gap = ahead.dot(between);
    // A tool that is to one side would be taken over other ground on the way back.
    let is_central = area.turning.space.machine.tool.offset.y == 0.0;
    let is_next = is_central
        && after.from.heading == before.from.heading
        && ahead.cross(between).abs() < IN_LINE;
    if !is_next || gap <= 0.0 || gap > LONGEST_GAP * radius.max(spacing) {
        return None;
    }
    let farthest = (FARTHEST * spacing).min(radius);
    let shapes = (1..=STEPS)
        .flat_map(|step| ASIDE.map(|share| (farthest * f64::from(step) / f64::from(STEPS), share)));
    shapes.flat_map(|shape| [(shape, 1.0), (shape, -1.0)]).find_map(|((aside, share), side)| {
        let angle = (1.0 - aside / (2.0 * radius)).acos();
        // How much of each line the swerve takes up.
        let taken = 2.0 * radius * angle.sin() - (1.0 - share) * gap / 2.0;
        if taken >= before.length.min(after.length) {
            return None;
        }
        let (arc, out) = (radius * angle, side / radius);
        let rest = [
            (arc, out),
            (arc, -out),
            (share * gap, 0.0),
            (arc, -out),
            (arc, out),
            (after.length - taken, 0.0),
        ];
        let mut moves = vec![Segment::line(before.from, before.length - taken, Gear::Forward)];
        for (metres, curvature) in rest {
            moves.push(Segment::steered(moves[moves.len() - 1].end(), metres, curvature));
        }
        moves.last_mut()?.from = after.from.ahead(taken);
        moves.iter().all(|&step| area.can_sweep(step)).then_some(moves)
    })
}
