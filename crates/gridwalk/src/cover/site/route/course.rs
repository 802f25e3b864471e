//! Exact lines and arcs to drive, and what each is for.

use geo::{Coord, Line};

use super::kind::StretchKind;
use super::polyline::Polyline;
use super::stop::Stop;
use crate::LegKind;
use crate::geometry::{Vector, distance_to, nearest_on};
use crate::machine::{Drive, Pose, Segment};

/// In metres: a move this short is left out.
const NO_MOVE: f64 = 1e-7;
/// The places at which a cut is tried, over the length of one piece.
const CUTS_TRIED: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub segment: Segment,
    pub kind: StretchKind,
    /// Where `segment` ends. It is kept so that a corner stays exactly where it was put.
    pub end: Coord,
}

impl Move {
    pub fn new(segment: Segment, kind: StretchKind) -> Self {
        Self { segment, kind, end: segment.end().at }
    }

    pub fn chord(self) -> Line {
        Line::new(self.segment.from.at, self.end)
    }

    fn end_pose(self) -> Pose {
        Pose { at: self.end, heading: self.segment.from.heading + self.segment.turn }
    }

    fn part(self, from: f64, to: f64) -> Self {
        let is_whole = to >= self.segment.length;
        let end = if is_whole { self.end } else { self.segment.part(0.0, to).end().at };
        Self { segment: self.segment.part(from, to), end, ..self }
    }

    fn reversed(self) -> Self {
        let Self { segment, kind, .. } = self;
        let back = Segment { from: self.end_pose().flipped(), turn: -segment.turn, ..segment };
        Self { segment: back, kind, end: segment.from.at }
    }
}

/// Moves, each from the place where the one before ends: a lap, a lane, a link or a trip. Where
/// the heading jumps between two, the machine turns on the spot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Course(pub Vec<Move>);

/// Work that is driven in one go, and the number of its area.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    pub course: Course,
    pub area: usize,
}

/// All that a robot drives between two terminals. An idle robot has no move.
pub(crate) struct Trip {
    pub start: Coord,
    pub course: Course,
}

/// A place where a course might be cut in two.
#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub arriving: Pose,
    pub leaving: Pose,
    /// Of the moves before it and after it.
    pub kinds: [StretchKind; 2],
}

impl From<&Polyline> for Course {
    fn from(line: &Polyline) -> Self {
        let steps = line.moves().zip(line.stretches());
        Self(steps.map(|(segment, (line, kind))| Move { segment, kind, end: line.end }).collect())
    }
}

impl Course {
    pub fn of(segments: impl IntoIterator<Item = Segment>, kind: StretchKind) -> Self {
        let moving = segments.into_iter().filter(|segment| segment.length > NO_MOVE);
        Self(moving.map(|segment| Move::new(segment, kind)).collect())
    }

    pub fn through(points: Vec<Coord>, kind: StretchKind) -> Self {
        (&Polyline::through(points, kind)).into()
    }

    /// Its corners. It must have a move, and no arc.
    pub fn polyline(&self) -> Polyline {
        let mut line = Polyline::at(self.start().at);
        self.0.iter().for_each(|step| line.push(step.end, step.kind.in_gear(step.segment.gear)));
        line
    }

    /// It must have a move.
    pub fn start(&self) -> Pose {
        self.0[0].segment.from
    }

    /// It must have a move.
    pub fn end(&self) -> Pose {
        self.0[self.0.len() - 1].end_pose()
    }

    /// Where a link to it ends.
    pub fn entry(&self) -> Stop {
        Stop::facing(self.start())
    }

    /// Where a link from it begins.
    pub fn exit(&self) -> Stop {
        Stop::facing(self.end())
    }

    pub fn then(mut self, next: Self) -> Self {
        self.0.extend(next.0);
        self
    }

    pub fn reversed(&self) -> Self {
        Self(self.0.iter().rev().map(|step| step.reversed()).collect())
    }

    pub fn metres(&self) -> f64 {
        self.0.iter().map(|step| step.segment.length).sum()
    }

    pub fn working_metres(&self) -> f64 {
        self.0.iter().filter(|step| step.kind.sweeps()).map(|step| step.segment.length).sum()
    }

    /// From its first move with the tool on to its last.
    pub fn trimmed(&self) -> Self {
        let sweeps = |step: &Move| step.kind.sweeps();
        let ends = self.0.iter().position(sweeps).zip(self.0.iter().rposition(sweeps));
        Self(ends.map_or(Vec::new(), |(first, last)| self.0[first..=last].to_vec()))
    }

    pub fn seconds(&self, drive: Drive) -> f64 {
        drive.seconds_over(self.0.iter().map(|step| step.segment), [None; 2])
    }

    pub fn is_lap(&self) -> bool {
        self.0.iter().any(|step| step.kind == StretchKind::Lap)
    }

    /// The length of its dock leg, if it has one.
    pub fn dock_leg(&self) -> Option<f64> {
        let leg = self.0.iter().find(|step| step.kind.leg_kind() == LegKind::Dock)?;
        Some(leg.segment.length)
    }

    /// The stretch between two distances from its start.
    pub fn part(&self, from: f64, to: f64) -> Self {
        let mut driven = 0.0;
        let within = |step: &Move| {
            let (from, to) = ((from - driven).max(0.0), (to - driven).min(step.segment.length));
            driven += step.segment.length;
            (to - from > NO_MOVE).then(|| step.part(from, to))
        };
        Self(self.0.iter().filter_map(within).collect())
    }

    /// A closed course, begun at this distance from its start.
    pub fn begun_at(&self, metres: f64) -> Self {
        self.part(metres, f64::INFINITY).then(self.part(0.0, metres))
    }

    /// A closed course, begun at its nearest point to `near`, or at a corner within `snap` metres
    /// of that point.
    pub fn begun_near(&self, near: Coord, snap: f64) -> Self {
        let distances = self.0.iter().map(|step| distance_to(step.chord(), near));
        let (_, number) = distances.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let (before, step, after) = (&self.0[..number], self.0[number], &self.0[number + 1..]);
        let (chord, length) = (step.chord(), step.segment.length);
        let along = length * (nearest_on(chord, near) - chord.start).norm() / chord.delta().norm();
        Self(if along > snap && length - along > snap {
            [&[step.part(along, length)], after, before, &[step.part(0.0, along)]].concat()
        } else if along < length / 2.0 {
            [&[step], after, before].concat()
        } else {
            [after, before, &[step]].concat()
        })
    }

    /// Pieces that are at least `metres` long, but for the last. It is cut only at joints with the
    /// tool on that pass `may_cut`, and no cut leaves a move under `shortest` metres.
    pub fn cut(&self, metres: f64, shortest: f64, may_cut: impl Fn(Joint) -> bool) -> Vec<Self> {
        let (last_cut, apart) = (self.metres() - metres / CUTS_TRIED, metres / CUTS_TRIED);
        let (mut pieces, mut piece) = (Vec::new(), Vec::new());
        let (mut driven, mut next_cut) = (0.0, metres);
        for (number, &step) in self.0.iter().enumerate() {
            let length = step.segment.length;
            let parts = (length / apart).ceil().min((length / shortest).floor()).max(1.0) as u32;
            let mut from = 0.0;
            for part in (1..=parts).filter(|_| step.kind.sweeps()) {
                let to = length * (f64::from(part) / f64::from(parts));
                if !(next_cut..last_cut).contains(&(driven + to)) {
                    continue;
                }
                let head = step.part(from, to);
                let tail = if part < parts {
                    Some(step.part(to, length))
                } else {
                    self.0.get(number + 1).copied()
                };
                let joint = tail.filter(|tail| tail.kind.sweeps()).map(|tail| Joint {
                    arriving: head.end_pose(),
                    leaving: tail.segment.from,
                    kinds: [head.kind, tail.kind],
                });
                if joint.is_some_and(&may_cut) {
                    piece.push(head);
                    pieces.push(Self(std::mem::take(&mut piece)));
                    (from, next_cut) = (to, driven + to + metres);
                }
            }
            piece.extend((from < length).then(|| step.part(from, length)));
            driven += length;
        }
        pieces.push(Self(piece));
        pieces
    }

    /// Poses no more than `apart` from each other, each after its distance from the start. The
    /// start is one of them, and the end is not.
    pub fn stations(&self, apart: f64) -> impl Iterator<Item = (f64, Pose)> + '_ {
        Segment::stations(self.0.iter().map(|step| step.segment), apart)
    }

    /// Those of the [`stations`](Self::stations) that have the tool on.
    pub fn working_stations(&self, apart: f64) -> impl Iterator<Item = (f64, Pose)> + '_ {
        let mut driven = 0.0;
        self.0.iter().flat_map(move |step| {
            let start = driven;
            driven += step.segment.length;
            let working = step.kind.sweeps().then_some(step.segment).into_iter();
            Segment::stations(working, apart).map(move |(along, pose)| (start + along, pose))
        })
    }

    /// The points of each run with the tool on, on chords within `sag` of its moves.
    pub fn working_runs(&self, sag: f64) -> impl Iterator<Item = Vec<Coord>> + '_ {
        let runs = self.0.chunk_by(|a, b| a.kind.sweeps() == b.kind.sweeps());
        runs.filter(|run| run[0].kind.sweeps()).map(move |run| {
            let chords = run.iter().flat_map(|step| step.segment.chords(sag));
            std::iter::once(run[0].segment.from.at).chain(chords.map(|chord| chord.end)).collect()
        })
    }
}
