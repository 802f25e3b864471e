//! Curved lanes: the lines that lie whole spacings from a guide.
//!
//! Each row is the outline of the ground within its distance of the guide, so no row crosses itself
//! or another, however the guide bends. It is kept where the tool would meet the ground.

use geo::{BoundingRect, Coord, Line, LineString, MultiPolygon, Rect};
use rayon::prelude::*;

use crate::cover::site::route::{Course, StretchKind, filleted};
use crate::geometry::{
    Clearance, Vector, bends, distance_to, farthest, from_leftmost, rings, segments, shifted,
    simplified, simplified_ring, swath,
};
use crate::machine::{Pose, SLACK};

/// In metres: the rows are true to this, and each lies this share of a spacing from the last, so
/// that no sliver opens between two.
const PRECISION: f64 = 0.0002;
const ROW_SPACING: f64 = 0.9997;
/// In spacings: the guide's chords are true to this, and smoothing may move it by that.
pub(crate) const TOLERANCE: f64 = 0.002;
const SMOOTHING: f64 = 0.03;
/// In spacings: the guide goes on in the direction that it has over this much of each end.
const END_LENGTH: f64 = 2.0;
/// In spacings: the step along a row, and the places across the tool, at which ground is looked for.
const STEP: f64 = 0.5;
const ACROSS: [f64; 5] = [0.0, -0.25, 0.25, -0.495, 0.495];
/// A side of the ground ends where its outline, straightened by this share of a spacing, turns by
/// these radians.
const WIGGLES: f64 = 0.5;
const CORNER: f64 = 0.6;

#[derive(Clone, Debug)]
pub(crate) struct Guide {
    points: Vec<Coord>,
    /// Whether it is the edge of a pass, and not its middle.
    is_edge: bool,
    spacing: f64,
}

/// What a machine asks of its lanes.
pub(crate) struct Laying<'a> {
    /// Whether the tool's centre may follow a line.
    pub is_open: &'a (dyn Fn(Line) -> bool + Sync),
    /// The metres that it drives on over ground that needs no lane.
    pub longest_gap: f64,
    /// The square metres that a lane has to sweep.
    pub least_area: f64,
}

impl Guide {
    /// Some of `points` have to differ.
    pub fn new(points: &[Coord], is_edge: bool, spacing: f64) -> Self {
        let plain = simplified(points, TOLERANCE * spacing, |chord| chord.start != chord.end);
        let smooth = filleted(&plain, 0.0, SMOOTHING * spacing).into_iter();
        let chords = smooth.flat_map(|step| step.chords((TOLERANCE * spacing).max(SLACK)));
        let mut smooth: Vec<_> = [points[0]].into_iter().chain(chords.map(|it| it.end)).collect();
        if points.last() == Some(&points[0]) {
            smooth.pop();
            smooth.push(points[0]);
        }
        Self { points: smooth, is_edge, spacing }
    }

    /// Moves it to its left by this share of a spacing.
    pub fn shift(&mut self, share: f64) {
        let is_closed = self.points.first() == self.points.last();
        self.points = shifted(&self.points, Coord { x: 0.0, y: share * self.spacing });
        if is_closed {
            self.points.pop();
            self.points.push(self.points[0]);
        }
    }

    /// From its first point to its last.
    pub fn heading(&self) -> f64 {
        (self.points[self.points.len() - 1] - self.points[0]).heading()
    }

    /// The lanes over `ground`, for the tool's centre, on each row from the guide outwards.
    pub fn rows(&self, ground: &MultiPolygon, laying: &Laying<'_>) -> Vec<Vec<Vec<Coord>>> {
        let Some(bounds) = ground.bounding_rect() else { return Vec::new() };
        let (centre, spacing) = (bounds.center(), self.spacing);
        let radius = bounds.width().hypot(bounds.height()) / 2.0 + spacing;
        let guide = self.extended(centre, 2.0 * radius);
        let edges: Vec<_> = segments(&guide).collect();
        let away = edges.iter().map(|&edge| distance_to(edge, centre)).fold(f64::MAX, f64::min);
        let (inside, tolerance) = (Clearance::new(ground, 0.0), PRECISION);
        let row = |number: u32| {
            let distance =
                (f64::from(number) + if self.is_edge { 0.5 } else { 0.0 }) * ROW_SPACING * spacing;
            let lines: Vec<_> = match distance > 0.0 {
                true => rings(&swath(&edges, distance, tolerance))
                    .map(|ring| simplified_ring(ring, tolerance, |_| true))
                    .collect(),
                false => vec![simplified(&guide, tolerance, |chord| chord.start != chord.end)],
            };
            let lines = lines.into_iter().filter(|line| line.len() > 1);
            lines.flat_map(|line| self.lanes(line, &inside, bounds, laying)).collect()
        };
        let [first, last] = [away - radius, away + radius].map(|metres| (metres / spacing) as u32);
        (first..=last).into_par_iter().map(row).collect()
    }

    /// With straight ends that go on for `beyond` metres past `centre`, unless it is closed.
    fn extended(&self, centre: Coord, beyond: f64) -> Vec<Coord> {
        let mut points = self.points.clone();
        if points.first() == points.last() {
            return points;
        }
        for _ in 0..2 {
            let end = points[points.len() - 1];
            let is_far = |at: &&Coord| (**at - end).norm() > END_LENGTH * self.spacing;
            let from = *points.iter().rfind(is_far).unwrap_or(&points[0]);
            points.push(end + (end - from).unit() * ((end - centre).norm() + beyond));
            points.reverse();
        }
        points
    }

    /// The parts of one `line` of a row that are needed for the ground.
    fn lanes(
        &self,
        line: Vec<Coord>,
        ground: &Clearance,
        bounds: Rect,
        laying: &Laying<'_>,
    ) -> Vec<Vec<Coord>> {
        let (spacing, is_closed) = (self.spacing, line.first() == line.last());
        let mut course = Course::through(line, StretchKind::Lane);
        let is_near = |at: Coord| {
            let from = at - bounds.center();
            from.x.abs() < bounds.width() / 2.0 + spacing
                && from.y.abs() < bounds.height() / 2.0 + spacing
        };
        let hits = |pose: Pose| match is_near(pose.at) {
            true => ACROSS.iter().filter(|&&it| ground.contain(pose.beside(it * spacing))).count(),
            false => 0,
        };
        // A ring is not to be cut in mid-lane.
        let outside = course.stations(STEP * spacing).find(|&(_, pose)| hits(pose) == 0);
        if let Some((along, _)) = outside.filter(|_| is_closed) {
            course = course.begun_at(along);
        }
        let stations = course.stations(STEP * spacing).chain([(course.metres(), course.end())]);
        let stations: Vec<_> = stations.map(|(along, pose)| (along, pose.at, hits(pose))).collect();

        // Each as its two ends along the line, and its square metres.
        let (mut spans, mut may_go_on) = (Vec::<(f64, f64, f64)>::new(), false);
        for pair in stations.windows(2) {
            let ((from, start, before), (to, end, after)) = (pair[0], pair[1]);
            may_go_on &= spans.last().is_some_and(|last| from - last.1 <= laying.longest_gap);
            if before + after == 0 && !may_go_on {
                continue;
            }
            // A lane goes on to the very edge of where it may be.
            let open = |at: Coord, way: Coord| {
                farthest(to - from, |metres| {
                    (laying.is_open)(Line::new(at, at + way.unit() * metres))
                })
            };
            let is_open = (laying.is_open)(Line::new(start, end));
            if before + after == 0 {
                may_go_on = is_open;
                continue;
            }
            let area = (to - from) * spacing * (before + after) as f64 / (2 * ACROSS.len()) as f64;
            match (spans.last_mut().filter(|_| may_go_on), is_open) {
                (Some(last), true) => *last = (last.0, to, last.2 + area),
                (Some(last), false) => last.1 = from + open(start, end - start),
                (None, true) => spans.push((from, to, area)),
                (None, false) => {}
            }
            may_go_on = is_open || (laying.is_open)(Line::new(end, end));
            if may_go_on && !is_open {
                spans.push((to - open(end, start - end), to, 0.0));
            }
        }
        spans.retain(|&(from, to, area)| {
            area > laying.least_area && to - from > STEP * spacing / 2.0
        });
        spans.into_iter().map(|(from, to, _)| course.part(from, to).polyline().points).collect()
    }
}

/// The lanes of `rows` in blocks that are worked from side to side, each lane back from the one before.
pub(crate) fn side_by_side(rows: Vec<Vec<Vec<Coord>>>, spacing: f64) -> Vec<Vec<Vec<Coord>>> {
    /// The ends of two lanes that follow each other lie within so many spacings, and this share of
    /// their length.
    const SPACINGS: f64 = 4.0;
    const SHARE: f64 = 0.25;
    let (mut blocks, mut open) = (Vec::<Vec<Vec<Coord>>>::new(), Vec::<usize>::new());
    for row in rows {
        let mut before = std::mem::take(&mut open);
        for mut lane in row {
            let ends = |lane: &[Coord]| [lane[0], lane[lane.len() - 1]];
            let [start, end] = ends(&lane);
            let near = SPACINGS * spacing + SHARE * (end - start).norm();
            let gaps = before.iter().enumerate().filter_map(|(place, &block)| {
                let last = blocks[block].last()?;
                let middle = (lane[(lane.len() - 1) / 2] + lane[lane.len() / 2]) / 2.0;
                segments(last).find(|&step| distance_to(step, middle) < 1.5 * spacing)?;
                let [first, last] = ends(last);
                let gap = |a: Coord, b: Coord| (a - last).norm().max((b - first).norm());
                Some((
                    gap(start, end).min(gap(end, start)),
                    place,
                    gap(end, start) < gap(start, end),
                ))
            });
            let block = match gaps.filter(|gap| gap.0 < near).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, place, is_turned)) => {
                    if is_turned {
                        lane.reverse();
                    }
                    before.swap_remove(place)
                }
                None => {
                    blocks.push(Vec::new());
                    blocks.len() - 1
                }
            };
            blocks[block].push(lane);
            open.push(block);
        }
    }
    blocks
}

/// The sides of a closed `ring`, each from one corner to the next. With no two corners it is one.
pub(crate) fn sides(ring: &LineString, spacing: f64) -> Vec<Vec<Coord>> {
    let rough = LineString(simplified_ring(ring, WIGGLES * spacing, |_| true));
    let turns = rough.0.iter().skip(1).zip(bends(&rough));
    let corners: Vec<_> = turns.filter(|it| it.1.abs() > CORNER).map(|it| *it.0).collect();
    let mut points = from_leftmost(ring);
    let Some(first) = corners.get(1).and_then(|at| points.iter().position(|it| it == at)) else {
        return vec![points];
    };
    points.pop();
    points.rotate_left(first);
    points.push(points[0]);
    let mut sides = vec![vec![points[0]]];
    for &at in &points[1..] {
        sides.last_mut().into_iter().for_each(|side| side.push(at));
        sides.extend(corners.contains(&at).then(|| vec![at]));
    }
    sides.retain(|side| side.len() > 1);
    sides
}

/// The side of `ground` that is nearest to `place`.
pub(crate) fn side_at(ground: &MultiPolygon, place: Coord, spacing: f64) -> Vec<Coord> {
    let away = |points: &[Coord]| {
        segments(points).map(|edge| distance_to(edge, place)).fold(f64::MAX, f64::min)
    };
    let ring = rings(ground).min_by(|a, b| away(&a.0).total_cmp(&away(&b.0)));
    let sides = ring.into_iter().flat_map(|ring| sides(ring, spacing));
    sides.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default()
}
