//! The short ways off a route and back that the body can drive clear of the walls: straight for a
//! machine that turns on the spot, and by the shortest curves for one that steers.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use geo::{Coord, MultiPolygon};

use super::step;
use super::sweep::{SPARE, is_half_turn};
use crate::Site;
use crate::error::Result;
use crate::geometry::{shorter_turn, toward};
use crate::machine::{Collisions, Curve, Drive, Gear, Pose, Segment};
use crate::plan::SiteJob;
use crate::plan::rules::{SHAPED_ARC_STEP, SLACK};
use crate::site::Frame;
use crate::sorting::SortByNumber;

/// In widths of the body: how far from the route a lay-by is.
const DISTANCES: [f64; 4] = [0.7, 1.1, 2.2, 4.4];
/// In turning radii: the room for two arcs, and a short line between them.
const TWO_ARCS: f64 = 2.1;
/// How many of the quickest curves between two poses are tried.
const CURVES: usize = 4;
/// In metres. Rounding leaves a shorter step no sure heading.
const SHORTEST_STEP: f64 = 2.0 * SLACK;

/// Straight steps between points as a plan stores them.
pub(super) type Path = Vec<Segment>;

/// Eight headings all round, from the `first`.
pub(super) fn compass(first: Option<f64>) -> impl Iterator<Item = f64> {
    (0..8).map(move |eighths| first.unwrap_or(0.0) + f64::from(eighths) * FRAC_PI_4)
}

pub(super) struct LayBys {
    free: MultiPolygon,
    walls: Collisions,
    frame: Frame,
    drive: Drive,
    width: f64,
    /// How far chords may lie from their arcs.
    sag: f64,
}

impl LayBys {
    pub fn new(job: &SiteJob, site: &Site) -> Result<Self> {
        let (machine, outline) = (job.machine(), job.outline());
        let (swing, drive) = (machine.footprint.swing(), machine.drive);
        let (radius, spare) = (swing - job.clearance, job.clearance + SPARE);
        let free = job.ground(site)?.free;
        let walls = Collisions::new(&free, outline.as_ref(), radius, spare);
        let shaped_sag = drive.radius * SHAPED_ARC_STEP.powi(2) / 8.0;
        let sag = if outline.is_some() { shaped_sag } else { f64::INFINITY };
        Ok(Self { free, walls, frame: site.frame, drive, width: 2.0 * swing, sag })
    }

    pub fn free(&self) -> &MultiPolygon {
        &self.free
    }

    /// Of the disc that holds the body.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// The ways to the lay-bys round a place. With no `heading` the robot may face any way.
    pub fn around(&self, at: Coord, heading: Option<f64>) -> Vec<Path> {
        let distances = DISTANCES.map(|widths| widths * self.width);
        let spokes = compass(heading).flat_map(|way| distances.map(|far| at + toward(way) * far));
        let Some(heading) = heading.filter(|_| self.drive.radius > 0.0) else {
            return spokes.filter_map(|goal| self.straight(at, heading, goal, None)).collect();
        };
        let (from, room) = (Pose { at, heading }, TWO_ARCS * self.drive.radius);
        let mut goals = Vec::new();
        for (side, far) in [1.0, -1.0].into_iter().flat_map(|side| distances.map(|it| (side, it))) {
            let beside = |pose: Pose, metres: f64| Pose { at: pose.beside(side * metres), heading };
            goals.push(beside(from.ahead(room), far));
            goals.push(beside(from, room + far - distances[0]).flipped());
            goals.extend(self.drive.reverses.then(|| beside(from.ahead(-room), far)));
        }
        goals.into_iter().filter_map(|goal| self.curved(from, goal, None)).collect()
    }

    /// The ways to the lay-bys that need no turn.
    pub fn ahead(&self, from: Pose) -> Vec<Path> {
        let goals = DISTANCES.map(|widths| (from.ahead(widths * self.width).at, Gear::Forward));
        goals.into_iter().filter_map(|goal| self.cleared(from.at, None, [goal], None)).collect()
    }

    /// The way from a lay-by to `goal`, where the robot then has to face `onward`.
    pub fn back(&self, from: Pose, goal: Coord, onward: Option<f64>) -> Option<Path> {
        if self.drive.radius == 0.0 {
            return self.straight(from.at, Some(from.heading), goal, onward);
        }
        let either_way = [from.heading, from.heading + PI];
        let headings = onward.as_ref().map_or(&either_way[..], std::slice::from_ref);
        headings.iter().find_map(|&heading| self.curved(from, Pose { at: goal, heading }, onward))
    }

    fn straight(
        &self,
        at: Coord,
        heading: Option<f64>,
        goal: Coord,
        onward: Option<f64>,
    ) -> Option<Path> {
        let gears =
            std::iter::once(Gear::Forward).chain(self.drive.reverses.then_some(Gear::Reverse));
        gears.into_iter().find_map(|gear| self.cleared(at, heading, [(goal, gear)], onward))
    }

    fn curved(&self, from: Pose, goal: Pose, onward: Option<f64>) -> Option<Path> {
        let (drive, radius) = (self.drive, self.drive.radius);
        let all = if drive.reverses { Curve::reversing } else { Curve::forward };
        let mut curves: Vec<_> =
            all(from, goal, radius).into_iter().map(|it| (it.seconds(drive), it)).collect();
        curves.sort_rising(|it| it.0);
        curves.into_iter().take(CURVES).find_map(|(_, curve)| {
            let chords = |arc: Segment| arc.chords(self.sag).map(move |it| (it.end, arc.gear));
            let points = curve.segments(from, radius).flat_map(chords);
            self.cleared(from.at, Some(from.heading), points, onward)
        })
    }

    /// The steps through `points`, if the body clears the walls on them and in the turns from
    /// `facing` and to `onward`.
    fn cleared(
        &self,
        start: Coord,
        mut facing: Option<f64>,
        points: impl IntoIterator<Item = (Coord, Gear)>,
        onward: Option<f64>,
    ) -> Option<Path> {
        let stored = |point: Coord| self.frame.to_metres(self.frame.to_position(point));
        let can_turn = |at: Coord, from: Option<f64>, to: Option<f64>| {
            from.zip(to).is_none_or(|(heading, to)| {
                let turn = shorter_turn(heading, to);
                let turn = if is_half_turn(turn) { TAU } else { turn };
                self.walls.clears(Segment::spin(Pose { at, heading }, turn))
            })
        };
        let (mut here, mut path) = (stored(start), Path::new());
        for (point, gear) in points {
            let from = std::mem::replace(&mut here, stored(point));
            let next = step(from, here, gear);
            let turns = can_turn(from, facing, Some(next.from.heading));
            if next.length < SHORTEST_STEP || !turns || !self.walls.clears(next) {
                return None;
            }
            facing = Some(next.from.heading);
            path.push(next);
        }
        (!path.is_empty() && can_turn(here, facing, onward)).then_some(path)
    }
}
