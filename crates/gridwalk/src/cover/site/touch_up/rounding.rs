//! Rounds the corners of the work for a machine that may spin only with its tool off.
//!
//! Guarantee: with the tool on, the route turns on arcs of the work radius that the body clears. At
//! any other corner the tool is lifted. The route gets no longer and turns no more, so it keeps to
//! its budget. O(corners).

use geo::{Coord, Line};

use crate::Corners;
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Polyline, StretchKind};
use crate::cover::site::space::{ROUNDING, ToolGround};
use crate::geometry::{Vector, line_length, meeting, segments, shorter_turn, toward};
use crate::machine::{Collisions, Gear, Machine, Segment};

/// In radians: the most that an arc turns from one step to the next.
const ARC_STEP: f64 = 0.15;
/// An arc is this much wider than it has to be, for the rounding of its points.
const WIDER: f64 = 1.02;
/// A controller strays farther on a tight arc than on a line, so the body keeps this many there.
const CLEARANCES: f64 = 2.0;
/// In metres: no step of an arc is shorter, since rounding would hide its heading.
const LEAST_STEP: f64 = 0.015;
/// In tool widths: the most that an arc may pass from its corner, and the longest transit on which
/// the tool stays down. Lifting it takes longer than such a drive.
const DEEPEST_CUT: f64 = 0.9;
const LONGEST_UNLIFTED: f64 = 8.0;
/// In tool widths. The tool is not lowered for a shorter step between two lifts.
const SHORTEST_WORK: f64 = 0.5;

/// In radians: a lap that turns by more has a corner.
const SQUARE_CORNER: f64 = 1.0;

pub(crate) struct Rounding {
    machine: Machine,
    radius: f64,
    body: Collisions,
    ground: ToolGround,
    /// Whether the tool is lifted for every corner of a lap.
    is_square: bool,
    /// Whether the tool stays up on every transit, so that it drains no more than was planned.
    has_tank: bool,
}

/// About how often the tool is lifted on `route` for a work `radius`, were nothing in the way.
pub(crate) fn lifts(route: &Polyline, radius: f64, tool_width: f64) -> usize {
    if radius == 0.0 {
        return 0;
    }
    let (mut lifts, mut used, radius) = (0, 0.0, WIDER * radius);
    for (near, kinds) in route.points.windows(3).zip(route.kinds.windows(2)) {
        let (from, to) = (near[1] - near[0], near[2] - near[1]);
        let tangent = radius * (from.cross(to).atan2(from.dot(to)).abs() / 2.0).tan();
        let needed = tangent + ARC_STEP * radius / 2.0;
        let fits = used + needed <= from.norm()
            && needed <= to.norm()
            && tangent.hypot(radius) - radius <= DEEPEST_CUT * tool_width;
        let works = kinds.iter().all(|kind| kind.sweeps());
        lifts += usize::from(works && !fits);
        used = if works && fits { tangent } else { 0.0 };
    }
    lifts
}

impl Rounding {
    pub fn new(&RegionJob { job, space, .. }: &RegionJob<'_>) -> Self {
        let swing = space.machine.footprint.swing() - job.clearance;
        Self {
            machine: space.machine,
            radius: (WIDER * job.work_radius).max(2.0 * LEAST_STEP / ARC_STEP),
            body: Collisions::new(
                &space.free,
                job.outline().as_ref(),
                swing,
                CLEARANCES * job.clearance + 3.0 * ROUNDING,
            ),
            ground: ToolGround::new(space),
            is_square: job.corners == Some(Corners::Square),
            has_tank: job.tank.is_some(),
        }
    }

    pub fn rounded(&self, trip: &Course) -> Course {
        if trip.0.is_empty() {
            return Course::default();
        }
        let planned = trip.polyline();
        let Polyline { points, kinds } =
            if self.has_tank { planned.clone() } else { self.with_fewer_lifts(planned.clone()) };
        let mut route = Polyline::at(points[0]);
        // Where the step under way is straight from, and the number of its end.
        let (mut straight, mut next) = (points[0], 1);
        while next < points.len() {
            let (corner, kind) = (points[next], kinds[next - 1]);
            let works_on = |count: usize| {
                kinds.get(next - 1..next + count).is_some_and(|it| it.iter().all(|it| it.sweeps()))
            };
            if !works_on(1) {
                route.push(corner, kind);
                (straight, next) = (corner, next + 1);
                continue;
            }
            let arc = |count: usize| {
                let leaving = works_on(count)
                    .then(|| Line::new(points[next + count - 1], points[next + count]))?;
                let is_corner =
                    (corner - straight).unit().dot(leaving.delta().unit()) < SQUARE_CORNER.cos();
                if self.is_square && kind == StretchKind::Lap && is_corner {
                    return None;
                }
                Some((count, self.arc(Line::new(straight, corner), leaving)?))
            };
            let [one, two] = [1, 2].map(arc);
            // One arc round two corners is better than one that leaves the second no room.
            let leaves_room = |(_, (_, end)): &(usize, (Vec<Coord>, Coord))| {
                !works_on(2)
                    || self
                        .arc(
                            Line::new(*end, points[next + 1]),
                            Line::new(points[next + 1], points[next + 2]),
                        )
                        .is_some()
            };
            match if one.as_ref().is_some_and(leaves_room) { one } else { two.or(one) } {
                Some((count, (corners, end))) => {
                    let kinds = [kind].into_iter().chain(std::iter::repeat(StretchKind::Link));
                    corners.into_iter().zip(kinds).for_each(|(at, kind)| route.push(at, kind));
                    (straight, next) = (end, next + count);
                }
                None => {
                    // The tool is lifted for the last bit of the step, and so for the turn.
                    let (way, shortest) = (corner - route.end(), self.machine.shortest_step());
                    let is_lifted = route.kinds.last().is_none_or(|before| !before.sweeps());
                    let is_worth_lowering = planned.kinds[next - 1].sweeps()
                        && way.norm() > SHORTEST_WORK * self.machine.tool.width();
                    let is_long = way.norm() > shortest + shortest.max(ARC_STEP * self.radius);
                    if is_long && (!is_lifted || is_worth_lowering) {
                        route.push(corner - way.unit() * shortest, kind);
                    }
                    route.push(corner, StretchKind::Transit);
                    (straight, next) = (corner, next + 1);
                }
            }
        }
        Course::from(&route)
    }

    /// The tool stays down on each short transit between two stretches of work, where it may.
    fn with_fewer_lifts(&self, mut route: Polyline) -> Polyline {
        let mut first = 0;
        for run in route.kinds.clone().chunk_by(|a, b| a.sweeps() == b.sweeps()) {
            let steps = first..first + run.len();
            first = steps.end;
            let around = steps
                .start
                .checked_sub(1)
                .and_then(|before| route.points.get(before..=steps.end + 1));
            let metres = line_length(&route.points[steps.start..=steps.end]);
            if run.iter().all(|&kind| kind == StretchKind::Transit)
                && metres <= LONGEST_UNLIFTED * self.machine.tool.width()
                && around.is_some_and(|points| self.ground.holds(points))
            {
                route.kinds[steps].fill(StretchKind::Link);
            }
        }
        route
    }

    /// The corners of an arc from one line into another, each as long as there is room on it, and
    /// where the second is straight from. The arc's steps are tangents.
    fn arc(&self, arriving: Line, leaving: Line) -> Option<(Vec<Coord>, Coord)> {
        let [from, to] = [arriving, leaving].map(|line| line.delta().unit());
        let turn = from.cross(to).atan2(from.dot(to));
        let corner =
            if arriving.end == leaving.start { arriving.end } else { meeting(arriving, leaving)? };
        let tangent = self.radius * (turn.abs() / 2.0).tan();
        let cut = tangent.hypot(self.radius) - self.radius;
        let is_longer = (corner - arriving.end).dot(from) > tangent
            || (leaving.start - corner).dot(to) > tangent;
        let count = (turn.abs() / ARC_STEP).ceil().max(1.0);
        let step = 2.0 * self.radius * (turn.abs() / count / 2.0).tan();
        // The lines are its first and last steps, and must be no shorter than the others.
        let needed = tangent + LEAST_STEP.max(step / 2.0);
        let has_room = (corner - arriving.start).dot(from) >= needed
            && (leaving.end - corner).dot(to) >= needed;
        // Two corners are joined only where both turn the arc's way.
        let is_ahead =
            (corner - arriving.end).dot(from) >= 0.0 && (leaving.start - corner).dot(to) >= 0.0;
        if !has_room || !is_ahead || is_longer || cut > DEEPEST_CUT * self.machine.tool.width() {
            return None;
        }
        if count <= 1.0 && arriving.end == leaving.start {
            return Some((vec![corner], corner + to * tangent));
        }
        let mut corners = vec![corner - from * (tangent - step / 2.0)];
        for number in 1..count as u32 {
            let heading = from.heading() + turn * f64::from(number) / count;
            corners.push(corners[corners.len() - 1] + toward(heading) * step);
        }
        let all = [&[arriving.start], &corners[..], &[leaving.end]].concat();
        (self.clears(&all) && self.ground.holds(&all)).then_some((corners, corner + to * tangent))
    }

    /// Whether the body can turn at the inner ones of `points`, and drive between those.
    fn clears(&self, points: &[Coord]) -> bool {
        let steps: Vec<_> =
            segments(points).map(|line| Segment::along(line, Gear::Forward)).collect();
        let spin = |pair: &[Segment]| {
            Segment::spin(pair[1].from, shorter_turn(pair[1].from.heading, pair[0].from.heading))
        };
        let inner = steps[1..steps.len() - 1].iter().copied();
        inner.chain(steps.windows(2).map(spin)).all(|step| self.body.clears(step))
    }
}
