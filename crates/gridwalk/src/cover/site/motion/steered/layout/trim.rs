//! Cuts laps and lanes down to what is not done yet, and to ends at which the machine can turn.

use rayon::prelude::*;

use crate::Side;
use crate::cover::site::coverage::{DoneLines, ODD_HEADING, Scanlines};
use crate::cover::site::headlands::Lap;
use crate::cover::site::motion::steered::area::SteeredArea;
use crate::cover::site::motion::steered::links::PoseRoadmap;
use crate::cover::site::remainder::undone_stretches;
use crate::cover::site::route::{Course, StretchKind};
use crate::cover::site::tuning::SCANLINES_TO_SEARCH;
use crate::machine::Pose;

/// A done stretch is driven over if that takes fewer U-turns than this.
const BRIDGE: f64 = 2.0;
/// In radii: the farthest that an end with no circle beside it is drawn back.
const SWERVE_TRIES: usize = 8;

pub(crate) struct Trimmer<'a> {
    area: &'a SteeredArea<'a>,
    roadmap: &'a PoseRoadmap<'a>,
    /// What earlier work has left, if there is any.
    left: Option<Scanlines>,
}

impl<'a> Trimmer<'a> {
    pub fn new(
        area: &'a SteeredArea<'a>,
        done: &[DoneLines],
        roadmap: &'a PoseRoadmap<'a>,
    ) -> Self {
        let left = (!done.is_empty())
            .then(|| area.whole.scanlines(done, ODD_HEADING, SCANLINES_TO_SEARCH));
        Self { area, roadmap, left }
    }

    pub fn lanes(&self, lanes: Vec<Course>) -> Vec<Course> {
        let pieces = lanes.into_par_iter().flat_map_iter(|lane| self.undone(&lane, false));
        pieces.filter_map(|piece| self.with_ends(&piece)).collect()
    }

    pub fn laps(&self, laps: &[Lap]) -> Vec<Lap> {
        let trimmed = |lap: &Lap| {
            let pieces = self.undone(&lap.course, self.area.turning.edge_side == Some(Side::Left));
            let is_closed = lap.is_closed
                && matches!(&pieces[..], [only] if only.metres() > lap.course.metres() - self.bridge());
            let courses: Vec<_> = match is_closed {
                true => self.entered_anywhere(&lap.course).into_iter().collect(),
                false => pieces.iter().filter_map(|piece| self.with_ends(piece)).collect(),
            };
            let depth = lap.depth;
            courses.into_iter().map(move |course| Lap { is_closed, ..Lap::closed(course, depth) })
        };
        laps.par_iter().flat_map_iter(trimmed).collect()
    }

    /// The metres of the longest done stretch that is driven over.
    fn bridge(&self) -> f64 {
        BRIDGE * self.area.turning.u_turn() / self.area.turning.drive.driving(1.0)
    }

    /// With `is_turned`, it will be driven from its end.
    fn undone(&self, course: &Course, is_turned: bool) -> Vec<Course> {
        let Some(left) = &self.left else { return vec![course.clone()] };
        let tool = self.area.turning.space.machine.tool;
        let stations = course.working_stations(tool.reach() / 2.0);
        let stations =
            stations.map(|(along, pose)| (along, if is_turned { pose.flipped() } else { pose }));
        undone_stretches(left, tool, stations, self.bridge())
            .into_iter()
            .map(|(from, to)| course.part(from, to).trimmed())
            .filter(|part| !part.0.is_empty())
            .collect()
    }

    /// A closed lap, from a pose that the machine can get to and away from.
    fn entered_anywhere(&self, lap: &Course) -> Option<Course> {
        let passes = |pose: Pose| self.roadmap.can_enter(pose) && self.roadmap.can_leave(pose);
        let mut stations = lap.working_stations(self.area.turning.radius);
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
        let (turning, end) = (self.area.turning, course.end());
        if turning.can_circle(end) || self.roadmap.can_leave(end) {
            return Some(course.clone());
        }
        if let Some((run, _)) = turning.way_out(end) {
            return Some(course.clone().then(Course::of([run], StretchKind::Transit)));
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
        rest.0.last().is_some_and(|last| last.kind.sweeps()).then_some(rest)
    }
}
