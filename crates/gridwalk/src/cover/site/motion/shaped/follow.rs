//! Follows a ring of turning places as near to the wall beside it as the outline allows.
//!
//! Each station on the ring has points at a few depths towards the wall. Dynamic programming joins
//! a choice of them by clear steps and turns, for the least time and ground missed. The ring itself
//! is one such line, so there always is one. O(stations).

use geo::{Coord, Line};

use super::space::SpinSpace;
use crate::Side;
use crate::geometry::{Vector, distance_to, segments, shorter_turn};
use crate::machine::{Gear, Pose, Segment};
use crate::sorting::SortByNumber;

/// The shares of its depth at which a station has points. They close up near the wall, since the
/// nose lets the body come in only ever more slowly.
const LEVELS: [f64; 5] = [0.0, 0.45, 0.75, 0.92, 1.0];
/// In swings: the most between two stations.
const APART: f64 = 0.4;
/// The numbers of stations that one step may go on by.
const SPANS: [usize; 7] = [1, 2, 3, 4, 6, 9, 14];
/// The quickest arrivals at a point that are kept.
const ARRIVALS: usize = 8;
/// In usual prices: what ground missed beside the wall costs.
const PRICE: f64 = 8.0;
/// A corner that turns by more radians than this has a station for each of its walls.
const SHARP: f64 = 0.3;
/// In radians: a turn that is too small to keep as a corner.
const STRAIGHT: f64 = 1e-7;

struct Station {
    points: Vec<Coord>,
    /// Where the tool's outer edge passes, on a lap at the full depth.
    rim: Coord,
    /// The metres from the ring to that depth, and of the wall that it stands for.
    depth: f64,
    length: f64,
}

#[derive(Clone, Copy)]
struct Arrival {
    cost: f64,
    heading: f64,
    /// The station, the point and the arrival that it comes from.
    from: Option<(usize, usize, usize)>,
}

/// The corners of a lap along `line`, which has the wall on this `side`. It begins and ends as
/// `line` does. `depth` tells how far the body may go from a point of it towards the wall.
pub(super) fn follow(
    spins: &SpinSpace<'_>,
    line: &[Coord],
    side: Side,
    depth: impl Fn(Coord) -> f64,
) -> Vec<Coord> {
    let stations = stations(spins, line, side, depth);
    if stations.iter().all(|station| station.points.len() == 1) {
        return line.to_vec();
    }
    let drive = spins.machine.drive;
    let price = PRICE * spins.space.usual_price();
    let mut arrivals = vec![vec![Vec::<Arrival>::new(); LEVELS.len()]; stations.len()];
    arrivals[0][0].push(Arrival { cost: 0.0, heading: 0.0, from: None });
    for to in 1..stations.len() {
        for (level, &end) in stations[to].points.iter().enumerate() {
            let mut kept: Vec<Arrival> = Vec::new();
            for from in SPANS.iter().filter_map(|&span| to.checked_sub(span)) {
                for (start_level, &start) in stations[from].points.iter().enumerate() {
                    let (before, step) = (&arrivals[from][start_level], Line::new(start, end));
                    let segment = Segment::along(step, Gear::Forward);
                    let on_ring = level + start_level == 0 && segment.length > 0.0;
                    if before.is_empty() || (segment.length < spins.shortest() && !on_ring) {
                        continue;
                    }
                    let own = drive.seconds(segment)
                        - price * rim_swept(spins, &stations, (from, to), step, side);
                    let to_beat = kept.get(ARRIVALS - 1).map_or(f64::INFINITY, |last| last.cost);
                    if before[0].cost + own >= to_beat || !spins.body.clears(segment) {
                        continue;
                    }
                    let heading = segment.from.heading;
                    let turn = |arrival: &Arrival| {
                        arrival.from.map_or(0.0, |_| shorter_turn(arrival.heading, heading))
                    };
                    let mut costs: Vec<_> = before
                        .iter()
                        .map(|it| it.cost + own + drive.corner(turn(it).abs()))
                        .zip(0..)
                        .collect();
                    costs.sort_rising(|it| it.0);
                    let can_turn = |arrival: &Arrival| {
                        let spin = Segment::spin(
                            Pose { at: start, heading: arrival.heading },
                            turn(arrival),
                        );
                        // Rounding could take a half turn the other way round.
                        start_level == 0 || (spin.turn.abs() < 3.0 && spins.body.clears(spin))
                    };
                    let mut costs = costs.into_iter().take_while(|&(cost, _)| cost < to_beat);
                    if let Some((cost, number)) =
                        costs.find(|&(_, number)| can_turn(&before[number]))
                    {
                        let arrival =
                            Arrival { cost, heading, from: Some((from, start_level, number)) };
                        kept.insert(kept.partition_point(|other| other.cost <= cost), arrival);
                        kept.truncate(ARRIVALS);
                    }
                }
            }
            arrivals[to][level] = kept;
        }
    }

    let last = (stations.len() - 1, 0, 0);
    if arrivals[last.0][0].is_empty() {
        return line.to_vec();
    }
    let way =
        std::iter::successors(Some(last), |&(at, level, number)| arrivals[at][level][number].from);
    let mut corners: Vec<_> = way
        .map(|(at, level, number)| (stations[at].points[level], arrivals[at][level][number]))
        .collect();
    corners.dedup_by(|(_, earlier), (_, later)| {
        earlier.from.is_some() && shorter_turn(earlier.heading, later.heading).abs() < STRAIGHT
    });
    corners.into_iter().rev().map(|(point, _)| point).collect()
}

fn stations(
    spins: &SpinSpace<'_>,
    line: &[Coord],
    side: Side,
    depth: impl Fn(Coord) -> f64,
) -> Vec<Station> {
    let (tool, apart) = (spins.machine.tool, APART * spins.machine.footprint.swing());
    let outwards = |edge: Line| edge.delta().unit().left() * side.sign();
    let (edges, mut bases) = (segments(line).collect::<Vec<_>>(), Vec::new());
    for (number, &edge) in edges.iter().enumerate() {
        let (before, own) = (outwards(edges[number.saturating_sub(1)]), outwards(edge));
        match -side.sign() * before.cross(own).atan2(before.dot(own)) > SHARP {
            true => bases.extend([(edge.start, before), (edge.start, own)]),
            false => bases.push((edge.start, (before + own).unit())),
        }
        let parts = (edge.delta().norm() / apart).ceil();
        bases.extend(
            (1..parts as u32)
                .map(|part| (edge.start + edge.delta() * (f64::from(part) / parts), own)),
        );
    }
    bases.extend(edges.last().map(|&edge| (edge.end, outwards(edge))));

    let station = |&(at, outwards): &(Coord, Coord)| {
        let depth = depth(at);
        let levels = if depth > spins.space.tolerance() { &LEVELS[..] } else { &LEVELS[..1] };
        let points = levels.iter().map(|share| at + outwards * (share * depth));
        let rim = at + outwards * (depth + tool.reach() + tool.towards(side));
        Station { points: points.collect(), rim, depth, length: 0.0 }
    };
    let mut stations: Vec<_> = bases.iter().map(station).collect();
    for number in 1..stations.len() {
        // Across a corner lies no more wall than beside a station.
        let middle = |it: &Station| (it.rim + it.points[it.points.len() - 1]) / 2.0;
        let half =
            (middle(&stations[number]) - middle(&stations[number - 1])).norm().min(apart) / 2.0;
        stations[number - 1..=number].iter_mut().for_each(|station| station.length += half);
    }
    stations
}

/// The square metres that a step between two stations sweeps beyond what the ring itself would,
/// less those that it leaves by cutting across a corner of the ring.
fn rim_swept(
    spins: &SpinSpace<'_>,
    stations: &[Station],
    (from, to): (usize, usize),
    step: Line,
    side: Side,
) -> f64 {
    let tool = spins.machine.tool;
    let (ahead, length) = (step.delta().unit(), step.delta().norm());
    let centre = step.start + tool.offset.turned(ahead);
    // Stations lie closer on a bend, so twice as many are looked at as the offset spans on a straight.
    let lead = (2.0 * tool.offset.x / (APART * spins.machine.footprint.swing())) as isize;
    let first = from.saturating_add_signed(lead.min(0) - 1);
    let last = to.saturating_add_signed(lead.max(0) + 1).min(stations.len() - 1);
    let swept = |station: &Station| {
        let (along, aside) =
            (ahead.dot(station.rim - centre), side.sign() * ahead.cross(station.rim - centre));
        // A station counts by the share of its length that the tool passes.
        let half = station.length / 2.0;
        let passed = ((along + half).min(length) - (along - half).max(0.0)).max(0.0);
        let is_beside =
            distance_to(step, station.points[0]) <= tool.lever() + station.depth + station.length;
        passed * (station.depth - (aside - tool.reach()).abs()).max(0.0) * f64::from(is_beside)
    };
    let cut_off = |station: &Station| {
        station.length * (side.sign() * ahead.cross(station.points[0] - step.start)).max(0.0)
    };
    stations[first..=last].iter().map(swept).sum::<f64>()
        - stations[from + 1..to].iter().map(cut_off).sum::<f64>()
}
