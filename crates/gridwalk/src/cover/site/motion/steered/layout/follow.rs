//! Follows an outline as closely as the turning radius allows.
//!
//! Poses are taken along the outline, and dynamic programming joins a choice of them by Dubins
//! curves, for the least time and ground missed. Where the outline's corners are round already,
//! a lap leaves it only to get round an obstacle's. At a sharp one it swings wide. O(poses × `SPAN`²).

use std::f64::consts::PI;

use geo::{Coord, Line};

use crate::cover::site::motion::steered::area::SteeredArea;
use crate::geometry::{Vector, segments, toward, turn};
use crate::machine::{Curve, Pose, Segment};
use crate::sorting::SortByNumber;

/// One curve passes by fewer poses than this.
const SPAN: usize = 22;
/// In radii from either end of an edge: where a swing or a cut may begin.
const FROM_CORNER: [f64; 6] = [0.2, 0.55, 1.05, 1.6, 2.2, 3.0];
/// In radii. A pose this near to the one before is left out,
const TOO_NEAR: f64 = 0.15;
/// unless its heading differs by more radians than this.
const TOO_ALIKE: f64 = 0.3;
/// A longer arc, in radians, is a loop and no part of a lap.
const LONGEST_ARC: f64 = 1.1 * PI;
/// What ground missed between the lap and the outline costs, as a multiple of its time in lanes.
/// Ground swept twice beyond the outline costs that time once.
const MISSED: f64 = 25.0;
/// In U-turns: what it costs to lift the tool and pass some of the outline by.
const BREAK_TURNS: f64 = 4.0;
/// The share of a swath that then counts as missed.
const BREAK_MISSES: f64 = 0.5;

/// A closed line round an outline.
pub(super) struct Followed {
    /// The stretches that can be driven, in their order.
    pub runs: Vec<Vec<Segment>>,
    /// Whether one run goes all the way round.
    pub is_whole: bool,
}

/// A pose on the outline.
#[derive(Clone, Copy)]
struct Station {
    pose: Pose,
    /// The metres along the outline from the first.
    along: f64,
}

/// `ring` is closed, with the ground on its left. The track may stray `leeway` metres inside it
/// and miss nothing. Each of its moves `is_allowed`.
pub(super) fn follow(
    area: &SteeredArea<'_>,
    ring: &[Coord],
    leeway: f64,
    is_allowed: &dyn Fn(Segment) -> bool,
) -> Followed {
    let turning = area.turning;
    let (drive, radius, spacing) = (turning.drive, turning.radius, turning.space.spacing());
    let stations = stations(ring, radius.max(spacing / 4.0));
    let price = drive.driving(1.0) / spacing;
    let holds: Vec<_> = stations.iter().map(|station| turning.holds(station.pose)).collect();

    // For each station: the cost up to it, and the station and the curve before it.
    let mut best: Vec<(f64, usize, Option<Curve>)> = vec![(0.0, 0, None)];
    for (to, goal) in stations.iter().enumerate().skip(1) {
        let (mut found, mut tries) = ((f64::INFINITY, 0, None), Vec::new());
        for from in to.saturating_sub(SPAN)..to {
            let (start, (before, _, arrival)) = (stations[from], best[from]);
            let breaks =
                if arrival.is_some() || from == 0 { BREAK_TURNS * turning.u_turn() } else { 0.0 };
            let passed = (1.0 + BREAK_MISSES * MISSED) * drive.driving(goal.along - start.along);
            if before + breaks + passed < found.0 {
                found = (before + breaks + passed, from, None);
            }
            if holds[from] && holds[to] {
                let curves = Curve::forward(start.pose, goal.pose, radius).into_iter();
                let quickest = curves.map(|curve| (before + curve.seconds(drive), from, curve));
                tries.extend(quickest.min_by(|a, b| a.0.total_cmp(&b.0)));
            }
        }
        tries.sort_rising(|it| it.0);
        for (least, from, curve) in tries {
            if least >= found.0 {
                break;
            }
            let pieces: Vec<_> = curve.segments(stations[from].pose, radius).collect();
            if pieces.iter().all(|piece| piece.turn.abs() <= LONGEST_ARC) {
                let cost = least + price * straying(&pieces, &stations[from..=to], leeway);
                if cost < found.0 && pieces.iter().all(|&piece| is_allowed(piece)) {
                    found = (cost, from, Some(curve));
                }
            }
        }
        best.push(found);
    }

    let ends = std::iter::successors(Some(stations.len() - 1), |&to| {
        Some(best[to].1).filter(|&from| from > 0)
    });
    let mut track = Followed { runs: vec![Vec::new()], is_whole: true };
    for to in ends.collect::<Vec<_>>().into_iter().rev() {
        let (_, from, curve) = best[to];
        let Some(curve) = curve else {
            track.runs.push(Vec::new());
            track.is_whole = false;
            continue;
        };
        for segment in curve.segments(stations[from].pose, radius) {
            track.runs.last_mut().expect("there is always a run").push(segment);
        }
    }
    if !track.is_whole {
        let first = track.runs.remove(0);
        track.runs.last_mut().expect("a break begins a run").extend(first);
    }
    track.runs.retain(|run| !run.is_empty());
    track
}

/// From the middle of the longest edge, all the way round to it again.
fn stations(ring: &[Coord], radius: f64) -> Vec<Station> {
    let mut edges: Vec<Line> = segments(ring).collect();
    let length = |edge: &Line| edge.delta().norm();
    let longest = (0..edges.len()).max_by(|&a, &b| length(&edges[a]).total_cmp(&length(&edges[b])));
    edges.rotate_left(longest.unwrap_or(0));
    let Line { start, end } = edges[0];
    edges[0].start = (start + end) / 2.0;
    edges.push(Line::new(start, (start + end) / 2.0));

    let on = |edge: Line| Pose { at: edge.start, heading: edge.delta().heading() };
    let (mut stations, mut along) = (vec![Station { pose: on(edges[0]), along: 0.0 }], 0.0);
    for (number, &edge) in edges.iter().enumerate() {
        let metres = length(&edge);
        let near =
            FROM_CORNER.iter().map(|radii| radii * radius).filter(|&near| near < metres / 2.0);
        let within = near.clone().chain(near.rev().map(|near| metres - near));
        let mut next: Vec<_> =
            within.map(|metres| (on(edge).ahead(metres), along + metres)).collect();
        along += metres;
        let onward = edges.get(number + 1).unwrap_or(&edge).delta();
        next.push((
            Pose { at: edge.end, heading: (edge.delta().unit() + onward.unit()).heading() },
            along,
        ));
        for (pose, along) in next {
            let last = stations[stations.len() - 1];
            if along - last.along > TOO_NEAR * radius
                || turn(last.pose.heading, pose.heading) > TOO_ALIKE
            {
                stations.push(Station { pose, along });
            }
        }
    }
    if stations.len() > 1 && stations[stations.len() - 1].along == along {
        stations.pop();
    }
    stations.push(Station { along, ..stations[0] });
    stations
}

/// The square metres between a curve and the stations that it passes by, with those that it misses
/// counted `MISSED` times.
fn straying(pieces: &[Segment], stations: &[Station], leeway: f64) -> f64 {
    let ends =
        |piece: &Segment| [piece.from, piece.end()].map(|pose| (pose.at, toward(pose.heading)));
    let pieces: Vec<_> =
        pieces.iter().map(|piece| (ends(piece), piece.length / piece.turn)).collect();
    // How far a point lies to the right of the curve.
    let right_of = |point: Coord| {
        let beside = |&([(start, out), (end, into)], radius): &([(Coord, Coord); 2], f64)| {
            let is_abreast = (point - start).dot(out) >= 0.0 && (point - end).dot(into) <= 0.0;
            match (is_abreast, radius.is_finite()) {
                (false, _) => (point - start).norm().min((point - end).norm()),
                (true, false) => (point - start).cross(out),
                (true, true) => {
                    ((point - start - out.left() * radius).norm() - radius.abs()) * radius.signum()
                }
            }
        };
        pieces.iter().map(beside).min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
    };
    let area = |near: &[Station]| {
        let right = right_of(near[1].pose.at);
        (near[2].along - near[0].along) / 2.0 * (MISSED * (right - leeway)).max(-right).max(0.0)
    };
    stations.windows(3).map(area).sum()
}
