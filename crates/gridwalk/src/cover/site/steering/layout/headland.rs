//! Lays laps inwards, each along the edge of what the ones before have left.

use geo::algorithm::orient::Direction;
use geo::{Area, BooleanOps, Buffer, LineString, MultiLineString, MultiPolygon, Orient, Simplify};
use rayon::prelude::*;

use super::super::course::Course;
use super::super::work::Work;
use super::follow::follow;
use crate::LegKind;
use crate::geometry::{offset, perimeter, rings, simplified_ring};

/// The first lap's corners are this much wider than the tightest, which leaves its curves room.
const CORNER_RADIUS: f64 = 1.05;
/// A lap's centre lies this share of the tool's reach inside the ground that it has to sweep.
const REACH_SHARE: f64 = 0.97;
/// The first lap keeps this share of it from the edge of the work.
const FIRST_REACH_SHARE: f64 = 0.99;
/// Outlines inside the first lap are true to this share of the reach.
const ROUGHNESS: f64 = 0.008;
/// An inner lap goes only round ground that holds a circle of this share of the turning radius.
const ROOM_TO_LAP: f64 = 0.9;
/// Ground that is on average narrower than this share of a lane is left to the patches.
const SLIVER: f64 = 0.25;

#[derive(Clone)]
pub(in super::super) struct Lap {
    /// As laid out, it has the edge on its right.
    pub course: Course,
    /// Whether it ends as it starts, and so can be entered anywhere.
    pub is_closed: bool,
    /// How many laps lie between it and the edge.
    pub depth: u32,
}

pub(super) struct Headland<'a> {
    work: &'a Work<'a>,
    pub laps: Vec<Lap>,
    pub depth: u32,
    /// The ground that the laps leave.
    pub infield: MultiPolygon,
}

impl<'a> Headland<'a> {
    pub fn new(work: &'a Work<'a>) -> Self {
        Self {
            work,
            laps: Vec::new(),
            depth: 0,
            infield: work.within_circles(&work.turning.centres),
        }
    }

    /// Adds a lap along every edge, and says whether there was room for any.
    pub fn widen(&mut self) -> bool {
        let (work, space) = (self.work, self.work.turning.space);
        let reach = space.machine.tool.reach();
        let rough = ROUGHNESS * reach;
        let (outlines, tolerance, leeway) = match self.depth {
            0 => (self.outermost(), space.tolerance(), 0.0),
            _ => (self.next_outlines(rough), rough, (1.0 - REACH_SHARE) * reach - rough),
        };
        let outlines = outlines.orient(Direction::Default);
        let simple = rings(&outlines).map(|ring| simplified_ring(ring, tolerance, |_| true));
        let simple: Vec<_> = simple.filter(|ring| ring.len() > 3).collect();
        let tracks: Vec<_> =
            simple.par_iter().map(|ring| follow(work, ring, leeway, rough)).collect();
        if tracks.is_empty() {
            return false;
        }
        let mut lines = Vec::new();
        for track in tracks {
            let (is_closed, depth) = (track.is_whole, self.depth);
            let courses = track.runs.into_iter().map(|run| Course::of(run, LegKind::Lap));
            let courses = courses.filter(|course| course.metres() > reach);
            self.laps.extend(courses.map(|course| Lap { course, is_closed, depth }));
            lines.push(LineString::new(track.line).simplify(rough / 2.0));
        }
        self.infield = self.infield.difference(&MultiLineString::new(lines).buffer(reach));
        self.infield.0.retain(|part| {
            2.0 * part.unsigned_area() > SLIVER * space.spacing() * perimeter(&part.clone().into())
        });
        self.depth += 1;
        true
    }

    /// As near to the edge of the work as the body and the tool allow, with round corners.
    fn outermost(&self) -> MultiPolygon {
        let (work, space) = (self.work, self.work.turning.space);
        let inset = FIRST_REACH_SHARE * space.machine.tool.reach();
        let places = match work.ground == space.free && inset <= space.room() {
            true => work.whole.places.clone(),
            false => work.whole.places.intersection(&space.offset(&work.ground, -inset)),
        };
        let radius = CORNER_RADIUS * work.turning.radius;
        space.offset(&space.offset(&places, -radius), radius)
    }

    fn next_outlines(&self, rough: f64) -> MultiPolygon {
        let turning = self.work.turning;
        let inset = REACH_SHARE * turning.space.machine.tool.reach();
        let mut outlines = offset(&self.infield.simplify(rough / 2.0), -inset, rough / 2.0);
        let room = ROOM_TO_LAP * turning.radius;
        outlines.0.retain(|part| {
            let part = MultiPolygon::from(part.simplify(room / 50.0));
            !offset(&part, -room, room / 50.0).0.is_empty()
        });
        outlines
    }
}
