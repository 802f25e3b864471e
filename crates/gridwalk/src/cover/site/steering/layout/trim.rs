//! Cuts laps and lanes down to what is not done yet, and to ends at which the machine can turn.

use rayon::prelude::*;

use super::super::course::Course;
use super::super::transit::Roadmap;
use super::super::work::Work;
use super::Lap;
use crate::cover::site::coverage::{ODD_HEADING, Scanlines, undone_stretches};
use crate::cover::site::tuning::SCANLINES_TO_SEARCH;
use crate::machine::Pose;
use crate::{LegKind, Side};

/// A done stretch is driven over if that takes fewer U-turns than this.
const BRIDGE: f64 = 2.0;
/// An end with no circle beside it is drawn back by at most so many radii.
const SWERVE_TRIES: usize = 8;

pub(super) struct Trimmer<'a> {
    work: &'a Work<'a>,
    roadmap: &'a Roadmap<'a>,
    /// What earlier work has left, if there is any.
    left: Option<Scanlines>,
}

impl<'a> Trimmer<'a> {
    pub fn new(work: &'a Work<'a>, roadmap: &'a Roadmap<'a>) -> Self {
        let left = (!work.done.is_empty())
            .then(|| work.whole.scanlines(work.done, ODD_HEADING, SCANLINES_TO_SEARCH));
        Self { work, roadmap, left }
    }

    pub fn lanes(&self, lanes: Vec<Course>) -> Vec<Course> {
        let pieces = lanes.into_par_iter().flat_map_iter(|lane| self.undone(&lane, false));
        pieces.filter_map(|piece| self.with_ends(&piece)).collect()
    }

    pub fn laps(&self, laps: &[Lap]) -> Vec<Lap> {
        let trimmed = |lap: &Lap| {
            let pieces = self.undone(&lap.course, self.work.turning.edge_side == Some(Side::Left));
            let is_closed = lap.is_closed
                && matches!(&pieces[..], [only] if only.metres() > lap.course.metres() - self.work.turning.sag);
            let courses: Vec<_> = match is_closed {
                true => self.entered_anywhere(&lap.course).into_iter().collect(),
                false => pieces.iter().filter_map(|piece| self.with_ends(piece)).collect(),
            };
            let depth = lap.depth;
            courses.into_iter().map(move |course| Lap { course, is_closed, depth })
        };
        laps.par_iter().flat_map_iter(trimmed).collect()
    }

    /// With `is_turned`, it will be driven from its end.
    fn undone(&self, course: &Course, is_turned: bool) -> Vec<Course> {
        let Some(left) = &self.left else { return vec![course.clone()] };
        let turning = self.work.turning;
        let (tool, bridge) =
            (turning.space.machine.tool, BRIDGE * turning.u_turn() / turning.drive.driving(1.0));
        let stations = course.stations(tool.reach() / 2.0);
        let stations =
            stations.map(|(along, pose)| (along, if is_turned { pose.flipped() } else { pose }));
        undone_stretches(left, tool, stations, bridge)
            .into_iter()
            .map(|(from, to)| course.part(from, to))
            .collect()
    }

    /// A closed lap, from a pose that the machine can get to and away from.
    fn entered_anywhere(&self, lap: &Course) -> Option<Course> {
        let passes = |pose: Pose| self.roadmap.can_enter(pose) && self.roadmap.can_leave(pose);
        let mut stations = lap.stations(self.work.turning.radius);
        let (along, _) = stations.find(|&(_, pose)| passes(pose) || passes(pose.flipped()))?;
        Some(lap.begun_at(along))
    }

    /// In the direction that it had.
    fn with_ends(&self, course: &Course) -> Option<Course> {
        let course = self.with_end(&self.with_end(course)?.reversed())?.reversed();
        self.roadmap.oriented(course.clone()).map(|_| course)
    }

    /// As it is if the machine can turn at its end; else with a straight drive to where it can, or
    /// cut back to there.
    fn with_end(&self, course: &Course) -> Option<Course> {
        let (turning, end) = (self.work.turning, course.end());
        if turning.can_circle(end) || self.roadmap.can_leave(end) {
            return Some(course.clone());
        }
        if let Some((run, _)) = turning.way_out(end) {
            return Some(course.clone().then(Course::of([run], LegKind::Transit)));
        }
        let back = course.reversed();
        let circles =
            back.stations(turning.step() / 2.0).find(|&(_, pose)| turning.can_circle(pose));
        // Down the middle of a narrow strip no circle fits, but a swerve to its side leads to one.
        let swerves = || {
            let mut tries = back.stations(turning.radius).take(SWERVE_TRIES);
            tries.find(|&(_, pose)| self.roadmap.can_leave(pose.flipped()))
        };
        let (cut, _) = circles.or_else(swerves)?;
        let rest = course.part(0.0, course.metres() - cut);
        rest.0.last().is_some_and(|last| last.kind.is_working()).then_some(rest)
    }
}
