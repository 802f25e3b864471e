//! Lines to drive, what each stretch of them is for, and the time that they take.

use std::f64::consts::FRAC_PI_2;

use geo::{Coord, Line};

use super::geometry::{Vector, segments};
use crate::LegKind;
use crate::plan::SiteJob;

/// What a straight stretch is for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Role {
    Lap,
    /// Keeps its direction, whatever else changes.
    Lane,
    /// A short way from one strip to the next, with the tool on.
    Link,
    Transit,
    Dock,
}

impl Role {
    pub fn sweeps(self) -> bool {
        self.kind().is_working()
    }

    pub fn kind(self) -> LegKind {
        match self {
            Self::Lap => LegKind::Lap,
            Self::Lane | Self::Link => LegKind::Lane,
            Self::Transit => LegKind::Transit,
            Self::Dock => LegKind::Dock,
        }
    }
}

/// Corners, and the role of the stretch after each but the last: a strip of work, or a whole trip.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub points: Vec<Coord>,
    pub roles: Vec<Role>,
}

impl Path {
    pub fn at(start: Coord) -> Self {
        Self { points: vec![start], roles: Vec::new() }
    }

    pub fn through(points: Vec<Coord>, role: Role) -> Self {
        Self { roles: vec![role; points.len() - 1], points }
    }

    pub fn end(&self) -> Coord {
        self.points[self.roles.len()]
    }

    /// Drives on to `point`, unless the path ends there.
    pub fn push(&mut self, point: Coord, role: Role) {
        if point != self.end() {
            self.points.push(point);
            self.roles.push(role);
        }
    }

    pub fn stretches(&self) -> impl DoubleEndedIterator<Item = (Line, Role)> + '_ {
        let lines = self.points.windows(2).map(|pair| Line::new(pair[0], pair[1]));
        lines.zip(self.roles.iter().copied())
    }

    pub fn swept(&self) -> impl Iterator<Item = Line> + '_ {
        self.stretches().filter(|(_, role)| role.sweeps()).map(|(line, _)| line)
    }
}

/// The seconds that driving and turning take.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub per_metre: f64,
    pub per_radian: f64,
}

impl Pace {
    pub fn of(job: &SiteJob) -> Self {
        Self { per_metre: job.speed.recip(), per_radian: job.turn_time / FRAC_PI_2 }
    }

    /// Of the turn from one direction to another.
    pub fn turning(self, from: Coord, to: Coord) -> f64 {
        self.per_radian * from.cross(to).abs().atan2(from.dot(to))
    }

    pub fn seconds(self, points: &[Coord]) -> f64 {
        let length: f64 = segments(points).map(|line| line.delta().norm()).sum();
        let turns =
            points.windows(3).map(|near| self.turning(near[1] - near[0], near[2] - near[1]));
        length * self.per_metre + turns.sum::<f64>()
    }
}
