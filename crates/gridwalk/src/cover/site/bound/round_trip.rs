//! A proved bound on a trip from a dock to some ground and back, turns included.
//!
//! Pulling a path taut round the corners that it passes makes it no longer, and makes it turn no
//! more. So the quickest path runs on the visibility graph of the corners that jut into the free
//! space. Every test here errs towards more room and less cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::PI;

use geo::{Coord, Line, Orient, orient::Direction};

use crate::cover::site::space::FreeSpace;
use crate::geometry::{HALF_DIAGONAL, Vector, offset, rings, simplified_ring, turn};
use crate::machine::Drive;
use crate::plan::rules::{JOINT, SLACK};

/// With more corners the graph takes too long, and nothing is proved.
const MOST_CORNERS: usize = 6000;
/// The share of the standoff by which outlines are simplified, and by which arcs sag.
const WALL_TOLERANCE: f64 = 0.04;
/// The places near the goal are sorted into squares. This many span the standoff.
const SQUARES_A_STANDOFF: f64 = 5.0;
/// The most squares that span their distance from the goal.
const MOST_SQUARES_A_SIDE: f64 = 12.0;

/// A straight step, the last of a path from the dock.
#[derive(Clone, Copy)]
struct Arrival {
    /// Of the whole path.
    seconds: f64,
    heading: f64,
    /// The radians by which the true heading may differ, as an end of the step is not known exactly.
    doubt: f64,
}

impl Arrival {
    /// The step along `line`, whose ends may be off by `blur` metres in all, after any of `earlier`.
    /// With none, it is the first.
    fn along(line: Line, blur: f64, earlier: Option<&[Self]>, drive: Drive) -> Self {
        let length = line.delta().norm();
        let doubt = if length > blur { (blur / length).asin() } else { PI };
        let step = Self {
            seconds: drive.driving((length - blur).max(0.0)),
            heading: line.delta().heading(),
            doubt,
        };
        let before = |earlier: &Self| {
            earlier.seconds
                + drive
                    .turning((turn(earlier.heading, step.heading) - earlier.doubt - doubt).max(0.0))
        };
        Self {
            seconds: step.seconds
                + earlier.map_or(0.0, |all| all.iter().map(before).fold(f64::INFINITY, f64::min)),
            ..step
        }
    }
}

/// Seconds that any trip from `dock` to within `near` metres of `goal` and back takes; 0 where
/// nothing is proved.
pub(crate) fn round_trip_time(space: &FreeSpace, dock: Coord, goal: Coord, near: f64) -> f64 {
    let (standoff, drive) = (space.machine.footprint.standoff(), space.machine.drive);
    let rough = WALL_TOLERANCE * standoff;
    // What any route keeps from the walls, and what its taut path keeps among the rough corners.
    let kept = standoff - 2.0 * SLACK;
    let taut = kept - 5.0 * rough;
    let side = (standoff / SQUARES_A_STANDOFF).max(near / MOST_SQUARES_A_SIDE);
    let blur = HALF_DIAGONAL * side;
    // A dock leg may pass nearer a wall than the body otherwise can.
    if taut - blur - JOINT <= 0.0 || !space.clearance.clear(Line::new(dock, dock)) {
        return 0.0;
    }
    let sees =
        |line: Line, blur: f64| space.clearance.clear_by(line, (taut - blur) / (standoff + SLACK));
    let corners = jutting_corners(space, kept - 2.0 * rough, rough);
    if corners.len() > MOST_CORNERS {
        return 0.0;
    }
    let arrivals = arrivals(&corners, dock, drive, &sees);

    let reach = ((near + SLACK) / side).ceil() as i32 + 1;
    let squares = (-reach..=reach).flat_map(|x| {
        (-reach..=reach).map(move |y| Coord { x: f64::from(x), y: f64::from(y) } * side)
    });
    let centres =
        squares.filter(|offset| offset.norm() <= near + SLACK + blur).map(|offset| goal + offset);
    let through = |centre: Coord| {
        let from_dock = Some(Line::new(dock, centre)).filter(|&line| sees(line, blur + JOINT));
        let mut last: Vec<_> = from_dock
            .map(|line| Arrival::along(line, blur + JOINT, None, drive))
            .into_iter()
            .collect();
        let steps = corners
            .iter()
            .zip(&arrivals)
            .map(|(corner, earlier)| (Line::new(corner.at, centre), earlier));
        let steps = steps.filter(|(line, earlier)| !earlier.is_empty() && sees(*line, blur));
        last.extend(steps.map(|(line, earlier)| Arrival::along(line, blur, Some(earlier), drive)));
        // The way back is another way there, driven backwards.
        let both = |a: &Arrival, b: &Arrival| {
            a.seconds
                + b.seconds
                + drive.turning((PI - turn(a.heading, b.heading) - a.doubt - b.doubt).max(0.0))
        };
        last.iter().flat_map(|a| last.iter().map(move |b| both(a, b))).fold(f64::INFINITY, f64::min)
    };
    let open = centres
        .filter(|&centre| space.clearance.contain(centre) && sees(Line::new(centre, centre), blur));
    Some(open.map(through).fold(f64::INFINITY, f64::min))
        .filter(|seconds| seconds.is_finite())
        .unwrap_or(0.0)
}

struct Corner {
    at: Coord,
    /// Along the outline to either neighbour.
    sides: [Coord; 2],
}

/// Of the ground that lies `distance` from the walls, true to twice `rough`.
fn jutting_corners(space: &FreeSpace, distance: f64, rough: f64) -> Vec<Corner> {
    let mut corners = Vec::new();
    for ring in rings(&offset(&space.free, -distance, rough).orient(Direction::Default)) {
        let points = simplified_ring(ring, rough, |_| true);
        let count = points.len().saturating_sub(1);
        let corner = |at: usize| Corner {
            at: points[at],
            sides: [points[(at + count - 1) % count], points[at + 1]].map(|side| side - points[at]),
        };
        corners.extend(
            (0..count).map(corner).filter(|corner| corner.sides[0].cross(corner.sides[1]) >= 0.0),
        );
    }
    corners
}

/// For each corner, the quickest arrival by each step that leads to it. This is Dijkstra's search, on steps.
fn arrivals(
    corners: &[Corner],
    dock: Coord,
    drive: Drive,
    sees: &impl Fn(Line, f64) -> bool,
) -> Vec<Vec<Arrival>> {
    let is_tangent = |corner: &Corner, way: Coord| {
        way.cross(corner.sides[0]) * way.cross(corner.sides[1]) >= -1e-12
    };
    let mut neighbours = vec![Vec::new(); corners.len()];
    for (a, one) in corners.iter().enumerate() {
        for (b, other) in corners.iter().enumerate().take(a) {
            let line = Line::new(one.at, other.at);
            if is_tangent(one, line.delta()) && is_tangent(other, line.delta()) && sees(line, 0.0) {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
        }
    }
    // The queue holds the seconds' bits, which are ordered as positive floats are, and a step's number.
    let (mut steps, mut queue) = (Vec::new(), BinaryHeap::new());
    let from_dock = corners
        .iter()
        .map(|corner| Line::new(dock, corner.at))
        .enumerate()
        .filter(|&(_, line)| sees(line, JOINT));
    steps.extend(
        from_dock.map(|(to, line)| (usize::MAX, to, Arrival::along(line, JOINT, None, drive))),
    );
    queue.extend(
        steps.iter().enumerate().map(|(number, step)| Reverse((step.2.seconds.to_bits(), number))),
    );
    let (mut settled, mut arrivals) =
        (std::collections::HashSet::new(), vec![Vec::<Arrival>::new(); corners.len()]);
    while let Some(Reverse((_, number))) = queue.pop() {
        let (from, here, arrival) = steps[number];
        // An arrival that is over a half turn later than the first can lead to nothing quicker.
        let is_late = arrivals[here]
            .first()
            .is_some_and(|first| arrival.seconds > first.seconds + drive.turning(PI));
        if is_late || !settled.insert((from, here)) {
            continue;
        }
        arrivals[here].push(arrival);
        for &next in neighbours[here].iter().filter(|&&next| !settled.contains(&(here, next))) {
            let step = Arrival::along(
                Line::new(corners[here].at, corners[next].at),
                0.0,
                Some(&[arrival]),
                drive,
            );
            queue.push(Reverse((step.seconds.to_bits(), steps.len())));
            steps.push((here, next, step));
        }
    }
    arrivals
}
