//! Lays laps inwards, each along the edge of what the ones before have left.

use geo::algorithm::orient::Direction;
use geo::{Area, BooleanOps, MultiPolygon, Orient, Polygon, Simplify};
use rayon::prelude::*;

use super::super::course::Course;
use super::super::work::Work;
use super::follow::follow;
use super::hug::{hugging, leading};
use crate::cover::site::space::numbered_outlines;
use crate::geometry::{offset, perimeter, rings, segments, simplified, simplified_ring, swath};
use crate::{LegKind, Side};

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
/// In swings: a lap that hugs a straight edge still keeps this much more than the standoff.
const DRIFT_ROOM: f64 = 0.05;

#[derive(Clone)]
pub(in super::super) struct Lap {
    /// As laid out, it has the edge on its right.
    pub course: Course,
    /// Whether it ends as it starts, and so can be entered anywhere.
    pub is_closed: bool,
    /// How many laps lie between it and the edge.
    pub depth: u32,
}

impl Lap {
    /// With this side to the edge.
    pub fn driven(&self, side: Option<Side>) -> Course {
        if side == Some(Side::Left) { self.course.reversed() } else { self.course.clone() }
    }
}

#[derive(Clone)]
pub(super) struct Headland<'a> {
    work: &'a Work<'a>,
    pub laps: Vec<Lap>,
    pub depth: u32,
    /// Whether further laps go round obstacles too.
    pub rounds_obstacles: bool,
    /// The ground that the laps leave.
    pub infield: MultiPolygon,
    /// The square metres that they leave besides, too thin for lanes.
    pub slivers: f64,
}

impl<'a> Headland<'a> {
    pub fn new(work: &'a Work<'a>) -> Self {
        Self {
            work,
            laps: Vec::new(),
            depth: 0,
            rounds_obstacles: true,
            slivers: 0.0,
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
        let mut simple: Vec<_> = simple.filter(|ring| ring.len() > 3).collect();
        let lead = space.machine.tool.offset.x.abs();
        for ring in &mut simple {
            if self.depth == 0 && self.is_held_off() {
                *ring = simplified(&hugging(work.turning, ring), tolerance, |_| true);
            } else if self.depth > 0 && lead > 0.0 {
                *ring =
                    simplified(&leading(ring, lead), tolerance, |chord| chord.start != chord.end);
            }
        }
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
            let mut line = simplified(&track.line, rough / 2.0, |_| true);
            if work.turning.is_one_way() && work.turning.edge_side == Some(Side::Left) {
                line.reverse();
            }
            let centres = space.machine.tool.track(&line);
            let centres: Vec<_> = centres
                .first()
                .map(|first| first.start)
                .into_iter()
                .chain(centres.iter().map(|it| it.end))
                .collect();
            lines.extend(segments(&if work.turning.is_one_way() {
                simplified(&centres, rough, |_| true)
            } else {
                line
            }));
        }
        let inside = if self.depth == 0 { &self.infield.union(&outlines) } else { &self.infield };
        let left = inside.difference(&swath(&lines, reach, rough / 2.0));
        let (wide, slivers): (Vec<_>, Vec<_>) = left.into_iter().partition(|part| {
            2.0 * part.unsigned_area() > SLIVER * space.spacing() * perimeter(&part.clone().into())
        });
        self.infield = MultiPolygon(wide);
        self.slivers += MultiPolygon(slivers).unsigned_area();
        self.depth += 1;
        true
    }

    /// As near to the edge of the work as the body and the tool allow, with round corners and no dead ends.
    fn outermost(&self) -> MultiPolygon {
        let (work, space) = (self.work, self.work.turning.space);
        let inset = FIRST_REACH_SHARE * space.machine.tool.reach() + self.tool_outwards();
        let mut places = match work.ground == space.free && inset <= space.room() {
            true => work.whole.places.clone(),
            false => work.whole.places.intersection(&space.offset(&work.ground, -inset)),
        };
        let sway = space.machine.footprint.sway();
        if sway > 0.0 {
            places = places.intersection(&space.offset(&work.turning.places, -sway));
        }
        let radius = CORNER_RADIUS * work.turning.radius;
        let rounded = space.offset(&space.offset(&places, -radius), radius);
        let passages = self.passages(&places, &rounded);
        if passages.0.is_empty() { rounded } else { rounded.union(&passages) }
    }

    /// The parts of `places` that are too narrow for `rounded`, but lead from it back to it.
    fn passages(&self, places: &MultiPolygon, rounded: &MultiPolygon) -> MultiPolygon {
        let space = self.work.turning.space;
        let narrows = places.difference(&space.offset(rounded, space.margin));
        let grown = |parts: &MultiPolygon| space.offset(parts, 2.0 * space.margin);
        let (outlines, mut mouths) = (numbered_outlines(&narrows), vec![0; narrows.0.len()]);
        for mouth in grown(&narrows).intersection(rounded) {
            outlines
                .nearest(mouth.exterior().0[0])
                .into_iter()
                .for_each(|(_, part)| mouths[part] += 1);
        }
        let passages = narrows.into_iter().zip(mouths).filter(|&(_, mouths)| mouths > 1);
        grown(&passages.map(|(part, _)| part).collect()).intersection(places)
    }

    /// Whether it is the body's sway that keeps the first lap from the edge, and not the tool.
    fn is_held_off(&self) -> bool {
        let (work, space) = (self.work, self.work.turning.space);
        let inset = FIRST_REACH_SHARE * space.machine.tool.reach() + self.tool_outwards();
        let body = space.room() + DRIFT_ROOM * space.machine.footprint.swing();
        space.machine.footprint.sway() > 0.0 && work.ground == space.free && inset <= body
    }

    /// How far the tool's centre lies from a lap towards the edge.
    fn tool_outwards(&self) -> f64 {
        let turning = self.work.turning;
        turning.edge_side.map_or(0.0, |side| turning.space.machine.tool.towards(side))
    }

    fn next_outlines(&self, rough: f64) -> MultiPolygon {
        let turning = self.work.turning;
        let inset = REACH_SHARE * turning.space.machine.tool.reach() + self.tool_outwards();
        let mut ground = self.infield.simplify(rough / 2.0);
        if !self.rounds_obstacles {
            ground = geo::unary_union(
                &ground
                    .iter()
                    .map(|part| Polygon::new(part.exterior().clone(), Vec::new()))
                    .collect::<Vec<_>>(),
            );
        }
        let mut outlines = offset(&ground, -inset, rough / 2.0);
        let room = ROOM_TO_LAP * turning.radius;
        outlines.0.retain(|part| {
            let part = MultiPolygon::from(part.simplify(room / 50.0));
            !offset(&part, -room, room / 50.0).0.is_empty()
        });
        outlines
    }
}
