//! Even lanes over one part of the infield, in the direction that is thought quickest.
//!
//! A lane runs on until its whole width has left the part. O(edges + lanes) for each direction.

use std::f64::consts::PI;

use geo::{Area, Coord, CoordsIter, Line, MultiPolygon};
use rayon::prelude::*;

use crate::Corners;
use crate::cover::site::lanes::ALIKE;
use crate::cover::site::lanes::parallels::{Guide, Laying, sides};
use crate::cover::site::motion::steered::area::SteeredArea;
use crate::cover::site::remainder::{DoneRows, rows_of};
use crate::cover::site::route::{Course, StretchKind};
use crate::cover::site::rules::LaneRules;
use crate::geometry::{
    Clearance, EdgeIndex, Vector, crossings, edges, line_length, mitred, offset, perimeter, rings,
    segments, simplified, simplified_ring, skew, toward,
};
use crate::machine::{Gear, Pose, Segment};
use crate::sorting::SortByNumber;

/// Lanes lie a shade less than the spacing apart, so that rounding opens no gap.
const LANE_SPACING: f64 = 0.9999;
/// The evenly spread directions that are tried.
const EVEN_DIRECTIONS: u32 = 36;
/// The longest edges, whose directions are tried too.
const EDGE_DIRECTIONS: usize = 12;
/// Edges are straightened by this share of the spacing before their directions are taken.
const WIGGLES: f64 = 0.2;
/// One edge that is this share of such a straightened one gives its own direction.
const MOST_OF_A_CHORD: f64 = 0.6;
/// Lanes that follow no edge have to be quicker by this share.
const UNALIGNED: f64 = 1.004;
/// In U-turns, what a lane's end costs where no turning circle fits beside it, where one does, and
/// where both do; and the same with a reverse gear.
const END_TURNS: [f64; 3] = [4.0, 1.5, 0.5];
const END_TURNS_REVERSING: [f64; 3] = [2.0, 1.2, 0.5];
/// In lane spacings: the ends of two neighbouring lanes share no turn if they lie further apart.
const STEEPEST: f64 = 4.0;

/// A lane sweeps at least this share of what it could in the time of a U-turn.
const LEAST_LANE: f64 = 0.2;
/// The same where a patch would have to sweep its ground instead.
const LEAST_FOR_A_PATCH: f64 = 0.08;
/// The points across a lane at which that is measured.
const SAMPLES_ACROSS: u32 = 8;
/// In radii or spacings: ground that is narrower may get passes that follow its bend, if they have
/// less than this share of the ends of straight ones.
const NARROW: f64 = 3.5;
const FEWER_ENDS: f64 = 0.8;
/// In spacings: the first of those passes overlaps the laps by this, or keeps it from a bare edge,
/// so that its bends can be rounded.
const BEND_ROOM: f64 = 0.07;
/// In spacings: laps leave nubs at their corners, and those this small get no lane of their own.
const NUB_DEPTH: f64 = 0.1;
const NUB_LENGTH: f64 = 6.0;

/// Parallel lanes over some ground.
#[derive(Clone)]
pub(crate) struct LaneSet {
    pub ground: MultiPolygon,
    /// A pose on the line of the first lane.
    pub first: Pose,
    pub pitch: f64,
    count: usize,
    /// An estimate, with the turns.
    pub seconds: f64,
    /// The ends of its lanes, and those of them with no turning circle beside them.
    pub ends: usize,
    pub cramped_ends: usize,
    pub is_in_alley: bool,
    /// What the lanes follow, in place of straight rows. Those then only serve the estimate.
    pub guide: Option<Guide>,
}

/// Where lanes lie across their ground.
#[derive(Clone, Copy)]
enum Placing {
    /// As far apart as they may be, from the right edge on, or from the left.
    FromRight,
    FromLeft,
    /// From edge to edge.
    Spread,
    /// On rows `pitch` apart, one of which goes through `anchor`.
    Through {
        anchor: Coord,
        pitch: f64,
    },
}

impl LaneSet {
    /// The quickest that keeps to `rules`, and to the rows of earlier work.
    pub(super) fn best(
        area: &SteeredArea<'_>,
        ground: &MultiPolygon,
        rules: &LaneRules<'_>,
        turns: Turns<'_>,
    ) -> Self {
        let spacing = area.turning.space.spacing();
        let begun = rows_of(&rules.done, ground, rules.angle, spacing);
        let angle = rules.angle.or(begun.map(|rows| rows.heading));
        let placings = match (rules.anchor, begun) {
            (Some(anchor), _) => vec![Placing::Through { anchor, pitch: spacing }],
            (_, Some(DoneRows { anchor, pitch, .. })) => vec![Placing::Through { anchor, pitch }],
            _ if turns.has_headland && turns.keeps_spacing => {
                vec![Placing::FromRight, Placing::FromLeft]
            }
            _ if turns.has_headland => vec![Placing::FromRight, Placing::FromLeft, Placing::Spread],
            _ => vec![Placing::Spread],
        };
        let aligned = angle.map_or_else(|| edge_directions(area, ground), |angle| vec![angle]);
        let mut tries: Vec<_> = aligned
            .into_iter()
            .flat_map(|heading| placings.iter().map(move |&placing| (heading, placing, 1.0)))
            .collect();
        let even =
            (0..EVEN_DIRECTIONS).map(|number| PI * f64::from(number) / f64::from(EVEN_DIRECTIONS));
        tries.extend(
            even.filter(|_| angle.is_none()).map(|heading| (heading, placings[0], UNALIGNED)),
        );
        let tried = |&(heading, placing, handicap): &(f64, Placing, f64)| {
            let set = Self::placed(area, ground, heading, placing).estimated(area, turns);
            Self { seconds: handicap * set.seconds, ..set }
        };
        let sets: Vec<_> = tries.par_iter().map(tried).collect();
        let best = sets.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let best = Self { guide: rules.guide.cloned(), ..best.expect("a direction is tried") };
        let bent = angle.is_none().then(|| best.along_its_bend(area, turns)).flatten();
        bent.unwrap_or(best)
    }

    /// `count` lanes `pitch` apart, from the one through `first` to the left.
    pub(super) fn in_alley(
        area: &SteeredArea<'_>,
        ground: MultiPolygon,
        first: Pose,
        pitch: f64,
        count: usize,
        turns: Turns<'_>,
    ) -> Self {
        Self { is_in_alley: true, ..Self::new(ground, first, pitch, count) }.estimated(area, turns)
    }

    fn new(ground: MultiPolygon, first: Pose, pitch: f64, count: usize) -> Self {
        let (seconds, ends, cramped_ends) = (0.0, 0, 0);
        Self {
            ground,
            first,
            pitch,
            count,
            seconds,
            ends,
            cramped_ends,
            is_in_alley: false,
            guide: None,
        }
    }

    /// Passes along the longest side of ground that is too narrow to turn on, if they are fewer.
    fn along_its_bend(&self, area: &SteeredArea<'_>, turns: Turns<'_>) -> Option<Self> {
        let (turning, spacing) = (area.turning, area.turning.space.spacing());
        if self.ends <= 2 || !is_narrow(area, &self.ground) {
            return None;
        }
        let side = match turns.has_headland {
            true => self.longest_side(area, (0.5 - BEND_ROOM) * spacing, turning.radius)?,
            false => {
                // Round the outside of a bend, the first pass needs no room, and leaves no sliver.
                let near = spacing / 2.0 + 2.0 * turning.sag;
                let can_be_driven = |side: &Vec<Coord>| {
                    let parts = area.carried_through(side, StretchKind::Lane);
                    parts.len() == 1 && parts[0].metres() > line_length(side) - spacing
                };
                let side = self.longest_side(area, near, 0.0).filter(can_be_driven);
                side.or_else(|| self.longest_side(area, (0.5 + BEND_ROOM) * spacing, 0.0))?
            }
        };
        let bent = Self { guide: Some(Guide::new(&side, false, spacing)), ..self.clone() };
        let ends = 2 * bent.curves(area)?.len();
        let seconds = self.seconds * (1.0 + ends as f64 / self.ends as f64) / 2.0;
        (ends > 0 && (ends as f64) < FEWER_ENDS * self.ends as f64).then_some(Self {
            seconds,
            ends,
            ..bent
        })
    }

    /// `inset` metres inside the ground, and without `corner` metres at each end. Inside a lap, a
    /// side ends somewhere in a round corner, which the passes are not to follow.
    fn longest_side(&self, area: &SteeredArea<'_>, inset: f64, corner: f64) -> Option<Vec<Coord>> {
        let spacing = area.turning.space.spacing();
        let lines = offset(&self.ground, -inset, area.turning.sag);
        let sides = lines.iter().flat_map(|part| sides(part.exterior(), spacing));
        let side = sides.max_by(|a, b| line_length(a).total_cmp(&line_length(b)))?;
        let (metres, side) = (line_length(&side), Course::through(side, StretchKind::Lane));
        let corner = corner.min(metres / 5.0);
        let side = side.part(corner, metres - corner).polyline().points;
        Some(simplified(&side, BEND_ROOM * spacing / 2.0, |chord| chord.start != chord.end))
    }

    /// `None` where the lanes are straight.
    pub(super) fn curves(&self, area: &SteeredArea<'_>) -> Option<Vec<Course>> {
        let laying = Laying {
            is_open: &|line| area.whole.holds(line.start) && area.whole.holds(line.end),
            longest_gap: PI * area.turning.radius,
            least_area: least_area(area),
        };
        let lanes = self.guide.as_ref()?.rows(&self.ground, &laying).into_iter().flatten();
        // Passes that nobody asked to be curved follow the edge, as laps do.
        let is_lap = area.pass.guide.is_none() && !area.rules.has_rules_for_laps;
        let kind = if is_lap { StretchKind::Lap } else { StretchKind::Lane };
        Some(lanes.flat_map(|lane| area.carried_through(&lane, kind)).collect())
    }

    /// About the seconds of the quickest of these directions.
    pub(super) fn roughly(
        area: &SteeredArea<'_>,
        ground: &MultiPolygon,
        directions: &[f64],
        turns: Turns<'_>,
    ) -> f64 {
        let sets =
            directions.iter().map(|&heading| Self::placed(area, ground, heading, Placing::Spread));
        sets.map(|set| set.estimated(area, turns).seconds).fold(f64::INFINITY, f64::min)
    }

    fn placed(
        area: &SteeredArea<'_>,
        ground: &MultiPolygon,
        heading: f64,
        placing: Placing,
    ) -> Self {
        let (along, spacing) = (toward(heading), LANE_SPACING * area.turning.space.spacing());
        let sides = ground.coords_iter().map(|point| along.cross(point));
        let (right, left) =
            sides.fold((f64::MAX, f64::MIN), |(low, high), side| (low.min(side), high.max(side)));
        let rows = |right: f64, left: f64| ((left - right) / spacing).ceil().max(1.0);
        let (right, left) = match placing {
            Placing::FromRight | Placing::FromLeft => {
                let inner_right = within_nubs(ground, along, right, spacing);
                let inner_left = -within_nubs(ground, -along, -left, spacing);
                let saves_a_lane = rows(inner_right, inner_left) < rows(right, left);
                if saves_a_lane { (inner_right, inner_left) } else { (right, left) }
            }
            _ => (right, left),
        };
        let count = rows(right, left);
        let (first, pitch, count) = match placing {
            Placing::FromRight => (right + spacing / 2.0, spacing, count),
            Placing::FromLeft => (left - (count - 0.5) * spacing, spacing, count),
            Placing::Spread if count == 1.0 => (right.midpoint(left), spacing, count),
            Placing::Spread => {
                // Far enough inside that an outer lane is not cut by the edge that it runs along.
                let inset = spacing / 2.0 + area.turning.sag;
                (
                    right + inset,
                    ((left - right - 2.0 * inset) / (count - 1.0)).max(spacing / 4.0),
                    count,
                )
            }
            Placing::Through { anchor, pitch: spacing } => {
                let row = |side: f64| ((side - along.cross(anchor)) / spacing).round();
                (along.cross(anchor) + row(right) * spacing, spacing, row(left) - row(right) + 1.0)
            }
        };
        let first = Pose { at: along.left() * first, heading };
        Self::new(ground.clone(), first, pitch, count as usize)
    }

    /// In metres along the lanes, and in rows across them.
    fn local(&self, ground: &MultiPolygon) -> Vec<Line> {
        let along = toward(self.first.heading);
        let local = |point: Coord| {
            let from = point - self.first.at;
            Coord { x: along.dot(from), y: along.cross(from) / self.pitch }
        };
        edges(ground).map(|edge| Line::new(local(edge.start), local(edge.end))).collect()
    }

    fn pose(&self, row: usize, along: f64) -> Pose {
        Pose { at: self.first.beside(row as f64 * self.pitch), ..self.first }.ahead(along)
    }

    /// For each row, the stretches along which its swath holds any of the ground.
    fn spans(&self, shortest_gap: f64) -> Vec<Vec<(f64, f64)>> {
        let outline = self.local(&self.ground);
        let inside = |row: Vec<f64>| row.chunks_exact(2).map(|ends| (ends[0], ends[1])).collect();
        let mut rows: Vec<Vec<_>> =
            crossings(outline.iter().copied(), self.count).into_iter().map(inside).collect();
        for edge in outline {
            let (low, high) = if edge.start.y < edge.end.y {
                (edge.start, edge.end)
            } else {
                (edge.end, edge.start)
            };
            let row = |y: f64| (y.round() as usize).min(self.count - 1);
            let x = |y: f64| low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y);
            let (first, last) = (row(low.y), row(high.y));
            for (number, spans) in (first..).zip(&mut rows[first..=last]) {
                let from = if number == first { low.x } else { x(number as f64 - 0.5) };
                let to = if number == last { high.x } else { x(number as f64 + 0.5) };
                spans.push((from.min(to), from.max(to)));
            }
        }
        for spans in &mut rows {
            spans.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            spans.dedup_by(|next, kept| {
                let joins = next.0 <= kept.1 + shortest_gap;
                kept.1 = if joins { kept.1.max(next.1) } else { kept.1 };
                joins
            });
        }
        rows
    }

    fn estimated(mut self, area: &SteeredArea<'_>, turns: Turns<'_>) -> Self {
        let turning = area.turning;
        let (drive, radius) = (turning.drive, turning.radius);
        let end_turns = if drive.reverses { END_TURNS_REVERSING } else { END_TURNS };
        // A turn begins where the tool has left one lane, and ends before it enters the next.
        let lead = turning.space.machine.tool.offset.x.abs();
        let (rows, mut seconds) = (self.spans(radius), 0.0);
        // A turn at a slanting edge also drives the difference in length between its two lanes.
        let skipped = (2.0 * radius / self.pitch).max(1.0);
        for (row, spans) in rows.iter().enumerate() {
            let beside = rows.get(row + 1).map_or(&[][..], Vec::as_slice);
            for &(from, to) in spans {
                let slant = |side: fn(&(f64, f64)) -> f64| {
                    let apart = beside.iter().map(|other| (side(other) - side(&(from, to))).abs());
                    apart.fold(STEEPEST * self.pitch, f64::min)
                };
                seconds += drive.driving(
                    to - from
                        + 2.0 * lead
                        + skipped * (slant(|span| span.0) + slant(|span| span.1)) / 2.0,
                );
                for end in [self.pose(row, from - lead), self.pose(row, to + lead)] {
                    let fitting =
                        [radius, -radius].map(|side| usize::from((turns.fits)(end.beside(side))));
                    seconds += end_turns[fitting[0] + fitting[1]] * turning.u_turn();
                    self.ends += 1;
                    self.cramped_ends += usize::from(fitting == [0, 0]);
                }
            }
        }
        Self { seconds, ..self }
    }

    /// Cut to where the tool may be on.
    pub(super) fn lanes(&self, area: &SteeredArea<'_>) -> Vec<Segment> {
        let (turning, mut lanes) = (area.turning, Vec::new());
        let ground = Clearance::new(&self.ground, 0.0);
        let places = crossings(self.local(&area.whole.places).into_iter(), self.count);
        for (row, (spans, places)) in self.spans(0.0).into_iter().zip(places).enumerate() {
            for open in places.chunks_exact(2) {
                let within = spans.iter().map(|&(from, to)| (from.max(open[0]), to.min(open[1])));
                let mut within: Vec<_> =
                    within.filter(|(from, to)| to - from > turning.step()).collect();
                within.dedup_by(|next, kept| {
                    let joins = next.0 <= kept.1 + PI * turning.radius;
                    kept.1 = if joins { next.1 } else { kept.1 };
                    joins
                });
                let lane = |(from, to): (f64, f64)| {
                    // An implement needs some metres to settle, so no lane is a stub.
                    let short =
                        if area.rules.shows { 0.0 } else { 1.01 * turning.radius - (to - from) };
                    let more = short.max(0.0) / 2.0;
                    let (from, to) = ((from - more).max(open[0]), (to + more).min(open[1]));
                    Segment::line(self.pose(row, from), to - from, Gear::Forward)
                };
                let worthwhile = within
                    .into_iter()
                    .map(lane)
                    .filter(|&lane| self.is_worthwhile(lane, &ground, area));
                lanes.extend(worthwhile.filter_map(|lane| area.carried_along(lane)));
            }
        }
        lanes
    }

    /// Whether a lane sweeps enough of the ground to pay for its turn. The rest is left to the
    /// patches, which take only what is needed.
    fn is_worthwhile(&self, lane: Segment, ground: &Clearance, area: &SteeredArea<'_>) -> bool {
        let square = self.pitch / f64::from(SAMPLES_ACROSS);
        let abreast = |step: u32| {
            let pose = lane.from.ahead((f64::from(step) + 0.5) * square);
            (0..SAMPLES_ACROSS)
                .map(move |row| pose.beside((f64::from(row) + 0.5) * square - self.pitch / 2.0))
        };
        let samples = (0..(lane.length / square) as u32).flat_map(abreast);
        let least = least_area(area) / (square * square);
        samples.filter(|&at| ground.contain(at)).nth(least as usize).is_some()
    }
}

/// The side of `ground` that lies `right` of a line `along`, less the nubs that stand out of it.
fn within_nubs(ground: &MultiPolygon, along: Coord, right: f64, spacing: f64) -> f64 {
    let deepest = right + NUB_DEPTH * spacing;
    let placed = |edge: Line| {
        (along.cross(edge.start).min(along.cross(edge.end)), along.dot(edge.delta()).abs())
    };
    let mut outer: Vec<_> = edges(ground).map(placed).filter(|it| it.0 < deepest).collect();
    outer.sort_rising(|it| it.0);
    let mut metres = 0.0;
    let is_more_than_nubs = |&(_, length): &(f64, f64)| {
        metres += length;
        metres > NUB_LENGTH * spacing
    };
    outer.into_iter().find(is_more_than_nubs).map_or(right, |it| it.0)
}

/// Whether `ground` is a long strip, with no room for lanes across it.
pub(super) fn is_narrow(area: &SteeredArea<'_>, ground: &MultiPolygon) -> bool {
    /// The square of the perimeter is this many times the area, where a strip is 7 times as long as wide.
    const LONG: f64 = 36.0;
    let (size, around) = (ground.unsigned_area(), perimeter(ground));
    let unit = area.turning.radius.max(area.turning.space.spacing());
    around * around > LONG * size && mitred(ground, -NARROW * unit / 2.0).0.is_empty()
}

/// The square metres that pay for a lane's turn.
fn least_area(area: &SteeredArea<'_>) -> f64 {
    let turn = area.turning.u_turn() / area.turning.drive.driving(1.0);
    let is_patched = area.rules.shows || area.rules.corners == Some(Corners::Square);
    let share = if is_patched { LEAST_FOR_A_PATCH } else { LEAST_LANE };
    share * turn * area.turning.space.spacing()
}

/// The room that the lanes have for their turns.
#[derive(Clone, Copy)]
pub(super) struct Turns<'a> {
    /// Whether a turn may go round this centre.
    pub fits: &'a (dyn Fn(Coord) -> bool + Sync),
    /// Whether laps lie round the lanes, so that an outer lane may overlap them.
    pub has_headland: bool,
    /// Whether the lanes then lie a whole spacing apart, as a terminal repeats their AB line.
    pub keeps_spacing: bool,
}

/// Those of the longest edges first.
pub(super) fn edge_directions(area: &SteeredArea<'_>, ground: &MultiPolygon) -> Vec<f64> {
    let tolerance = WIGGLES * area.turning.space.spacing();
    let (outline, mut ways) = (EdgeIndex::of(ground), Vec::new());
    // A chord that cuts into a round corner lies askew to the straight edge that it stands for.
    let way = |chord: Line| {
        let edge = outline.nearest((chord.start + chord.end) / 2.0).map(|(edge, ())| edge.delta());
        let is_most = |edge: &Coord| edge.norm() > MOST_OF_A_CHORD * chord.delta().norm();
        edge.filter(is_most).unwrap_or(chord.delta())
    };
    for ring in rings(ground) {
        ways.extend(segments(&simplified_ring(ring, tolerance, |_| true)).map(way));
    }
    ways.sort_falling(|it| it.norm());
    let mut directions = Vec::new();
    for heading in ways.into_iter().take(EDGE_DIRECTIONS).map(Vector::heading) {
        if directions.iter().all(|&other| skew(other, heading) > ALIKE) {
            directions.push(heading);
        }
    }
    directions
}
