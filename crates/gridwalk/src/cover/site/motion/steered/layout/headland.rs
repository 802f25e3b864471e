//! Lays laps inwards, parallel to the edge and each a spacing inside the one before.

use std::sync::LazyLock;

use geo::algorithm::orient::Direction;
use geo::{Area, BooleanOps, Coord, Intersects, Line, MultiPolygon, Orient, Polygon, Simplify};
use rayon::prelude::*;

use super::corners::squared;
use super::follow::follow;
use super::hug::{hugging, leading, room_gained};
use super::obstacles::Obstacles;
use crate::cover::site::headlands::{FIRST_LAP_INSET, Lap};
use crate::cover::site::motion::steered::area::SteeredArea;
use crate::cover::site::route::{Course, StretchKind};
use crate::cover::site::space::numbered_outlines;
use crate::geometry::{
    Clearance, EdgeIndex, bends, distance_to, mitred, offset, perimeter, rings, segments,
    simplified, simplified_ring, swath,
};
use crate::machine::Segment;
use crate::plan::rules::united;
use crate::sorting::SortByNumber;
use crate::{Corners, Pattern, Side};

/// A lap's corners are this much wider than the tightest, which leaves its curves room.
const CORNER_RADIUS: f64 = 1.03;
/// A lap that swings wide goes only round ground that holds this share of such a circle.
const ROOM_TO_LAP: f64 = 0.9;
/// In lane spacings. Laps lie a shade closer than lanes, so that simplifying them opens no gap.
const LAP_SPACING: f64 = 0.99;
/// The same for those of a mower that turns within its width, which close up for square corners.
const CLOSEST_SPACING: f64 = 0.66;
/// In U-turns: what a loop at a corner is taken to cost such a mower, with its looks.
const LOOP: f64 = 10.0;
/// Outlines inside the first lap are true to this share of the reach.
const OUTLINE_TOLERANCE: f64 = 0.008;
/// Ground that is on average narrower than this share of a lane is left to the patches.
const SLIVER: f64 = 0.25;
/// So is a piece beside the infield that is smaller than a lane of this many radii.
const LEAST_PIECE: f64 = 4.0;

#[derive(Clone)]
pub(super) struct Headland<'a> {
    area: &'a SteeredArea<'a>,
    /// The side of the machine that faces the edge.
    side: Option<Side>,
    pub obstacles: Obstacles,
    /// The blocks of rows, which no lap but the first enters.
    blocks: MultiPolygon,
    /// The metres from the first lap to the next that is laid.
    inset: f64,
    /// Whether further laps go round obstacles too.
    rounds_obstacles: bool,
    /// Each has the edge on its right.
    pub laps: Vec<Lap>,
    pub depth: u32,
    /// The ground that the laps leave.
    pub infield: MultiPolygon,
    /// The square metres that they leave besides, too thin for lanes.
    pub slivers: f64,
}

impl<'a> Headland<'a> {
    /// With `follows_rows`, the lanes are free to run along any rows of obstacles.
    pub fn new(area: &'a SteeredArea<'a>, follows_rows: bool) -> Self {
        Self::with_side(area, area.turning.edge_side, follows_rows)
    }

    /// Where the laps have the tool on the far side, the rounds the other way that sweep the rim.
    /// They count as lanes, since every lap keeps its side.
    pub fn rim(area: &'a SteeredArea<'a>) -> Vec<Course> {
        let (tool, side) = (area.turning.space.machine.tool, area.turning.edge_side);
        let rounds = (-2.0 * tool_outwards(area, side) / tool.spacing()).round();
        if rounds < 1.0 {
            return Vec::new();
        }
        let mut rim = Self::with_side(area, tool.side(), false);
        while f64::from(rim.depth) < rounds && rim.widen() {}
        let as_lane = |lap: Lap| {
            let mut course = lap.with_side(tool.side()).course;
            let working = course.0.iter_mut().filter(|step| step.kind.sweeps());
            working.for_each(|step| step.kind = StretchKind::Lane);
            course
        };
        rim.laps.into_iter().map(as_lane).collect()
    }

    fn with_side(area: &'a SteeredArea<'a>, side: Option<Side>, follows_rows: bool) -> Self {
        let (turning, space) = (area.turning, area.turning.space);
        let beside_edges = space.machine.footprint.sway() - room_gained(turning);
        let ground = with_room(area, limit(area, side), beside_edges);
        let obstacles = match area.rules.pattern {
            Pattern::Edges => Obstacles::all_lapped(ground),
            _ => match Obstacles::new(turning, &ground, follows_rows) {
                found if swings_wide(area, &found) => Obstacles::all_lapped(ground),
                found => found,
            },
        };
        let blocks = obstacles.hulls();
        let mut infield = match area.shunts() && !swings_wide(area, &obstacles) {
            true => area.whole.target.clone(),
            false => area.within_circles(&turning.centres),
        };
        if !blocks.0.is_empty() {
            let around = offset(&blocks, turning.radius, turning.sag);
            let within = blocks.intersection(&obstacles.ground);
            infield = infield.union(&around.intersection(&area.whole.target)).union(&within);
        }
        Self {
            area,
            side,
            obstacles,
            blocks,
            inset: 0.0,
            rounds_obstacles: true,
            laps: Vec::new(),
            depth: 0,
            slivers: 0.0,
            infield,
        }
    }

    /// Adds a lap along every edge, and says whether there was room for any.
    pub fn widen(&mut self) -> bool {
        let (area, tool) = (self.area, self.area.turning.space.machine.tool);
        let (reach, rough) = (tool.reach(), OUTLINE_TOLERANCE * tool.reach());
        let line = self.next_line(rough);
        let (outlines, rings) = self.outlines(&line, rough);
        if rings.is_empty() {
            return false;
        }
        let is_allowed = |step: Segment| {
            let is_outside = |chord: Line| !self.blocks.intersects(&chord);
            area.can_sweep(if self.side == Some(Side::Left) { step.reversed() } else { step })
                && (self.depth == 0
                    || self.blocks.0.is_empty()
                    || step.chords(rough).all(is_outside))
        };
        let leeway =
            if self.depth == 0 { 0.0 } else { (1.0 - LAP_SPACING) * tool.spacing() - rough };
        let tracks: Vec<_> =
            rings.par_iter().map(|ring| follow(area, ring, leeway, &is_allowed)).collect();

        if self.depth == 0 {
            self.infield = self.infield.union(&outlines.intersection(&area.whole.target));
        }
        let shift = if self.depth == 0 { area.rules.lap_shift } else { 0.0 };
        let step = (self.spacing_after(&line) - shift) * tool.spacing();
        let later = || offset(&line, tool_outwards(area, self.side) + reach - step, rough);
        let unswept = if self.depth == 0 { &area.ground } else { &self.infield };
        let grounds = LazyLock::new(|| [unswept, &later()].map(|it| Clearance::new(it, 0.0)));
        let is_wanted = |at: Coord| grounds[0].contain(at) && !grounds[1].contain(at);
        let (mut lines, first) = (Vec::new(), self.laps.len());
        for track in tracks {
            let (is_closed, depth) = (track.is_whole, self.depth);
            let courses = track.runs.iter().map(|run| driven(area, self.side, run, &is_wanted));
            let courses = courses.filter(|course| course.metres() > reach.max(area.turning.radius));
            self.laps.extend(courses.map(|course| Lap { is_closed, ..Lap::closed(course, depth) }));
        }
        drop(grounds);
        for Lap { course, .. } in &self.laps[first..] {
            let course = if self.side == Some(Side::Left) { &course.reversed() } else { course };
            for run in course.0.chunk_by(|a, b| a.kind == b.kind).filter(|run| run[0].kind.sweeps())
            {
                let track: Vec<_> =
                    run.iter().flat_map(|step| tool.track_on(step.segment, rough / 2.0)).collect();
                let centres =
                    track.iter().take(1).map(|it| it.start).chain(track.iter().map(|it| it.end));
                lines
                    .extend(segments(&simplified(&Vec::from_iter(centres), rough / 2.0, |_| true)));
            }
        }
        self.leave(self.infield.difference(&swath(&lines, reach, rough / 2.0)));
        (self.depth, self.inset) = (self.depth + 1, self.inset + step);
        true
    }

    /// The ground within the next lap, before its corners are rounded. Laps that swing wide are not
    /// parallel, so each follows what the last has left.
    fn next_line(&self, rough: f64) -> MultiPolygon {
        if self.depth == 0 || !swings_wide(self.area, &self.obstacles) {
            let ground = &self.obstacles.ground;
            return match self.depth {
                0 => ground.clone(),
                _ => offset(&ground.simplify(rough / 4.0), -self.inset, rough / 2.0),
            };
        }
        let mut left = self.infield.simplify(rough / 2.0);
        if !self.rounds_obstacles {
            left = united(
                left.iter().map(|part| Polygon::new(part.exterior().clone(), Vec::new())).collect(),
            );
        }
        let tool = self.area.turning.space.machine.tool;
        let shift = if self.depth == 1 { self.area.rules.lap_shift } else { 0.0 };
        let inset =
            (LAP_SPACING - 0.5 - shift) * tool.spacing() + tool_outwards(self.area, self.side);
        offset(&left, -inset, rough / 2.0)
    }

    /// The same headland, whose further laps leave the obstacles to the lanes, if that may be quicker.
    pub fn round_the_outside(&self) -> Option<Self> {
        let has_obstacles = self.infield.iter().any(|part| !part.interiors().is_empty());
        (self.depth > 0 && has_obstacles && swings_wide(self.area, &self.obstacles))
            .then(|| Self { rounds_obstacles: false, ..self.clone() })
    }

    /// Makes the infield of the ground that is `left`, less its slivers and crescents.
    fn leave(&mut self, left: MultiPolygon) {
        let (radius, spacing) = (self.area.turning.radius, self.area.turning.space.spacing());
        // Opening it parts those from the ground that they touch.
        let thin = SLIVER * spacing / 4.0;
        let plain = left.simplify(OUTLINE_TOLERANCE * spacing / 4.0);
        let opened = mitred(&mitred(&plain, -thin), thin);
        let largest = opened.iter().map(Area::unsigned_area).fold(0.0, f64::max);
        self.infield = MultiPolygon::from_iter(opened.into_iter().filter(|part| {
            let area = part.unsigned_area();
            2.0 * area > SLIVER * spacing * perimeter(&part.clone().into())
                && area >= largest.min(LEAST_PIECE * radius * spacing)
        }));
        self.slivers += (left.unsigned_area() - self.infield.unsigned_area()).max(0.0);
    }

    /// What the next laps go round, and their rings. `line` has their distance from the edge.
    fn outlines(&self, line: &MultiPolygon, rough: f64) -> (MultiPolygon, Vec<Vec<Coord>>) {
        let (area, turning, space) = (self.area, self.area.turning, self.area.turning.space);
        let (is_first, gained) = (self.depth == 0, room_gained(turning));
        let tolerance = if is_first { space.tolerance() } else { rough };
        let sag = if is_first { tolerance / 10.0 } else { rough / 2.0 };
        // The nose and the tail need their room at the bends, and `hugging` gives it back between them.
        let room = if is_first { gained } else { (gained - self.inset).max(0.0) };
        let mut outlines = if room > 0.0 { offset(line, -room, sag) } else { line.clone() };
        let radius = CORNER_RADIUS * turning.radius;
        if turning.has_room_to_turn() && !is_first && swings_wide(area, &self.obstacles) {
            let has_room =
                |part: &Polygon| !mitred(&part.clone().into(), -ROOM_TO_LAP * radius).0.is_empty();
            outlines.0.retain(has_room);
        } else if turning.has_room_to_turn() {
            // A wide offset is slow round many small corners.
            let rounded = offset(&offset(&outlines.simplify(sag), -radius, sag), radius, sag);
            let passages = self.passages(&outlines, &rounded);
            outlines = if passages.0.is_empty() { rounded } else { rounded.union(&passages) };
        } else if !is_first {
            // A lap round an island needs no turn, however narrow its ground.
            outlines.0.retain(|part| !part.interiors().is_empty());
        }
        let edges = EdgeIndex::of(&outlines);
        let poles = self.obstacles.poles.iter().filter_map(|pole| {
            let is_lapped = self.depth < pole.laps;
            let grown = offset(
                &pole.outline.clone().into(),
                if is_lapped { self.inset + room } else { gained },
                sag,
            );
            let size = perimeter(&grown) / 2.0;
            let at = grown.0.first()?.exterior().0[0];
            let near = edges.around(at).map(|(edge, ())| edge);
            let mut near = near.take_while(|&edge| distance_to(edge, at) < size);
            (is_lapped || near.any(|edge| grown.intersects(&edge))).then_some(grown)
        });
        let poles = united(poles.flatten().collect());
        let outlines = outlines.difference(&poles).orient(Direction::Default);

        let limit = (is_first && gained > 0.0).then(|| EdgeIndex::of(&limit(area, self.side)));
        let lead = space.machine.tool.offset.x.abs();
        let rings = rings(&outlines).map(|ring| simplified_ring(ring, tolerance, |_| true));
        let rings = rings.filter(|ring| ring.len() > 3).map(|ring| match &limit {
            Some(limit) => simplified(&hugging(turning, &ring, limit), tolerance, |_| true),
            None if !is_first && lead > 0.0 => {
                simplified(&leading(&ring, lead), tolerance, |chord| chord.start != chord.end)
            }
            None => ring,
        });
        let rings = rings.collect();
        (outlines, rings)
    }

    /// In lane spacings, from the lap on `line` to the next. Where a lap turns by φ, the one inside
    /// it leaves no tuft at cos φ/2, and at a little more if the radius is less than the reach.
    fn spacing_after(&self, line: &MultiPolygon) -> f64 {
        let (turning, tool) = (self.area.turning, self.area.turning.space.machine.tool);
        if tool.is_bar
            || self.area.rules.corners != Some(Corners::Square)
            || turning.radius > tool.spacing()
        {
            return LAP_SPACING;
        }
        let radius = (CORNER_RADIUS * turning.radius / tool.reach()).min(1.0);
        let need = |cos: f64| LAP_SPACING * (1.0 + cos - radius * (1.0 - cos)) / 2.0;
        let line = line.simplify(tool.reach() / 4.0).orient(Direction::Default);
        let corners = rings(&line).flat_map(bends).filter(|&bend| bend > 1.0);
        let mut needs: Vec<_> = corners.map(|bend| need((bend / 2.0).cos())).collect();
        needs.sort_rising(|&it| it);
        let (lap, a_loop) = (turning.drive.driving(perimeter(&line)), LOOP * turning.u_turn());
        let shares = needs.into_iter().chain([LAP_SPACING]).zip(0u32..);
        let costs = shares
            .filter(|&(share, _)| share >= CLOSEST_SPACING)
            .map(|(share, loops)| ((lap + a_loop * f64::from(loops)) / share, share));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(LAP_SPACING, |(_, share)| share)
    }

    /// The parts of `places` that are too narrow for `rounded`, but lead from it back to it.
    fn passages(&self, places: &MultiPolygon, rounded: &MultiPolygon) -> MultiPolygon {
        if rings(places).count() == 1 && rings(rounded).count() == 1 {
            return MultiPolygon::empty();
        }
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
}

/// Whether the laps swing wide before their corners. Beside rows of obstacles they stay parallel.
fn swings_wide(area: &SteeredArea<'_>, obstacles: &Obstacles) -> bool {
    area.rules.corners.is_none() && obstacles.blocks.is_empty()
}

/// As near to the edge of the work as the tool allows, and a body that does not sway.
fn limit(area: &SteeredArea<'_>, side: Option<Side>) -> MultiPolygon {
    let space = area.turning.space;
    let inset = FIRST_LAP_INSET * space.machine.tool.reach() + tool_outwards(area, side);
    let places = match area.ground == space.free && inset <= space.room() {
        true => area.whole.places.clone(),
        false => area.whole.places.intersection(&space.offset(&area.ground, -inset)),
    };
    space.lap_places(places, tool_outwards(area, side))
}

/// The part of `places` where the body has `room` metres more than its standoff.
fn with_room(area: &SteeredArea<'_>, places: MultiPolygon, room: f64) -> MultiPolygon {
    let turning = area.turning;
    if room > 0.0 {
        places.intersection(&turning.space.offset(&turning.places, -room))
    } else {
        places
    }
}

/// How far the tool's centre lies from a lap towards the edge.
fn tool_outwards(area: &SteeredArea<'_>, side: Option<Side>) -> f64 {
    side.map_or(0.0, |side| area.turning.space.machine.tool.towards(side))
}

/// A `run` of a lap, with its corners as they are asked for.
fn driven(
    area: &SteeredArea<'_>,
    side: Option<Side>,
    run: &[Segment],
    is_wanted: &(dyn Fn(Coord) -> bool + Sync),
) -> Course {
    if area.rules.corners != Some(Corners::Square) {
        return Course::of(run.iter().copied(), StretchKind::Lap);
    }
    if side != Some(Side::Left) {
        return squared(area, run, is_wanted);
    }
    let back: Vec<_> = run.iter().rev().map(|step| step.reversed()).collect();
    squared(area, &back, is_wanted).reversed()
}
