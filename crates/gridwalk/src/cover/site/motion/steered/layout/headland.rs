//! Lays laps inwards, each along the edge of what the ones before have left.

use geo::algorithm::orient::Direction;
use geo::{Area, BooleanOps, MultiPolygon, Orient, Polygon, Simplify};
use rayon::prelude::*;

use super::follow::follow;
use super::hug::{hugging, leading};
use crate::Side;
use crate::cover::site::headlands::{FIRST_LAP_INSET, Lap};
use crate::cover::site::motion::steered::area::SteeredArea;
use crate::cover::site::route::Course;
use crate::cover::site::route::StretchKind;
use crate::cover::site::space::numbered_outlines;
use crate::geometry::{
    EdgeIndex, offset, perimeter, rings, segments, simplified, simplified_ring, swath,
};

/// The first lap's corners are this much wider than the tightest, which leaves its curves room.
const CORNER_RADIUS: f64 = 1.05;
/// A lap's centre lies this share of the tool's reach inside the ground that it has to sweep.
const INNER_LAP_INSET: f64 = 0.97;
/// Outlines inside the first lap are true to this share of the reach.
const OUTLINE_TOLERANCE: f64 = 0.008;
/// An inner lap goes only round ground that holds a circle of this share of the turning radius.
const ROOM_TO_LAP: f64 = 0.9;
/// Ground that is on average narrower than this share of a lane is left to the patches.
const SLIVER: f64 = 0.25;

#[derive(Clone)]
pub(super) struct Headland<'a> {
    area: &'a SteeredArea<'a>,
    /// Each has the edge on its right.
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
    pub fn new(area: &'a SteeredArea<'a>) -> Self {
        Self {
            area,
            laps: Vec::new(),
            depth: 0,
            rounds_obstacles: true,
            slivers: 0.0,
            infield: area.within_circles(&area.turning.centres),
        }
    }

    /// Adds a lap along every edge, and says whether there was room for any.
    pub fn widen(&mut self) -> bool {
        let (area, space) = (self.area, self.area.turning.space);
        let reach = space.machine.tool.reach();
        let rough = OUTLINE_TOLERANCE * reach;
        let limit = (self.depth == 0).then(|| self.limit());
        let (outlines, tolerance, leeway) = match &limit {
            Some(limit) => (self.outermost(limit), space.tolerance(), 0.0),
            None => (self.next_outlines(rough), rough, (1.0 - INNER_LAP_INSET) * reach - rough),
        };
        let outlines = outlines.orient(Direction::Default);
        let simple = rings(&outlines).map(|ring| simplified_ring(ring, tolerance, |_| true));
        let mut simple: Vec<_> = simple.filter(|ring| ring.len() > 3).collect();
        let lead = space.machine.tool.offset.x.abs();
        let sways = space.machine.footprint.sway() > 0.0;
        let limit = limit.filter(|_| sways).map(|it| EdgeIndex::of(&it));
        for ring in &mut simple {
            if let Some(limit) = &limit {
                *ring = simplified(&hugging(area.turning, ring, limit), tolerance, |_| true);
            } else if self.depth > 0 && lead > 0.0 {
                *ring =
                    simplified(&leading(ring, lead), tolerance, |chord| chord.start != chord.end);
            }
        }
        let tracks: Vec<_> =
            simple.par_iter().map(|ring| follow(area, ring, leeway, rough)).collect();
        if tracks.is_empty() {
            return false;
        }
        let mut lines = Vec::new();
        for track in tracks {
            let (is_closed, depth) = (track.is_whole, self.depth);
            let courses = track.runs.into_iter().map(|run| Course::of(run, StretchKind::Lap));
            let courses = courses.filter(|course| course.metres() > reach);
            self.laps.extend(courses.map(|course| Lap { is_closed, ..Lap::closed(course, depth) }));
            let mut line = simplified(&track.line, rough / 2.0, |_| true);
            if area.turning.is_one_way() && area.turning.edge_side == Some(Side::Left) {
                line.reverse();
            }
            let centres = space.machine.tool.track(&line);
            let centres: Vec<_> = centres
                .first()
                .map(|first| first.start)
                .into_iter()
                .chain(centres.iter().map(|it| it.end))
                .collect();
            lines.extend(segments(&if area.turning.is_one_way() {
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

    /// As near to the edge of the work as the tool allows, and a body that does not sway.
    fn limit(&self) -> MultiPolygon {
        let (area, space) = (self.area, self.area.turning.space);
        let inset = FIRST_LAP_INSET * space.machine.tool.reach() + self.tool_outwards();
        let places = match area.ground == space.free && inset <= space.room() {
            true => area.whole.places.clone(),
            false => area.whole.places.intersection(&space.offset(&area.ground, -inset)),
        };
        space.lap_places(places, self.tool_outwards())
    }

    /// The part of the `limit` where the body has room for full lock, with round corners and no dead ends.
    fn outermost(&self, limit: &MultiPolygon) -> MultiPolygon {
        let (area, space, mut places) = (self.area, self.area.turning.space, limit.clone());
        let sway = space.machine.footprint.sway();
        if sway > 0.0 {
            places = places.intersection(&space.offset(&area.turning.places, -sway));
        }
        if !area.turning.has_room_to_turn() {
            return places;
        }
        let radius = CORNER_RADIUS * area.turning.radius;
        let rounded = space.offset(&space.offset(&places, -radius), radius);
        let passages = self.passages(&places, &rounded);
        if passages.0.is_empty() { rounded } else { rounded.union(&passages) }
    }

    /// The parts of `places` that are too narrow for `rounded`, but lead from it back to it.
    fn passages(&self, places: &MultiPolygon, rounded: &MultiPolygon) -> MultiPolygon {
        let space = self.area.turning.space;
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

    /// How far the tool's centre lies from a lap towards the edge.
    fn tool_outwards(&self) -> f64 {
        let turning = self.area.turning;
        turning.edge_side.map_or(0.0, |side| turning.space.machine.tool.towards(side))
    }

    fn next_outlines(&self, rough: f64) -> MultiPolygon {
        let turning = self.area.turning;
        let inset = INNER_LAP_INSET * turning.space.machine.tool.reach() + self.tool_outwards();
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
            // A lap round an island needs no turn, however narrow its ground.
            let is_round_island = !turning.has_room_to_turn() && !part.interiors().is_empty();
            let part = MultiPolygon::from(part.simplify(room / 50.0));
            is_round_island || !offset(&part, -room, room / 50.0).0.is_empty()
        });
        outlines
    }
}
