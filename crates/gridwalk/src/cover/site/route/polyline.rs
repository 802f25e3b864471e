//! Straight moves, kept as their corners.

use std::ops::Range;

use geo::{Coord, Line};

use super::kind::StretchKind;
use super::stop::Stop;
use crate::geometry::Vector;
use crate::machine::{Drive, Pose, Segment};

/// Corners, and the kind of the stretch after each but the last: a strip of work, or a whole trip.
#[derive(Clone, Debug)]
pub(crate) struct Polyline {
    pub points: Vec<Coord>,
    pub kinds: Vec<StretchKind>,
}

impl Polyline {
    pub fn at(start: Coord) -> Self {
        Self { points: vec![start], kinds: Vec::new() }
    }

    pub fn through(points: Vec<Coord>, kind: StretchKind) -> Self {
        Self { kinds: vec![kind; points.len() - 1], points }
    }

    pub fn end(&self) -> Coord {
        self.points[self.kinds.len()]
    }

    /// Drives on to `point`, unless the path ends there.
    pub fn push(&mut self, point: Coord, kind: StretchKind) {
        if point != self.end() {
            self.points.push(point);
            self.kinds.push(kind);
        }
    }

    /// Drives on along `next`, which begins where this ends.
    pub fn extend(&mut self, next: &Self) {
        next.stretches().for_each(|(line, kind)| self.push(line.end, kind));
    }

    pub fn reverse(&mut self) {
        self.points.reverse();
        self.kinds.reverse();
    }

    /// Its longest runs with the tool on.
    pub fn working_runs(&self) -> Vec<Self> {
        let (mut runs, mut first) = (Vec::new(), 0);
        for kinds in self.kinds.chunk_by(|a, b| a.sweeps() == b.sweeps()) {
            runs.extend(kinds[0].sweeps().then(|| self.part(first..first + kinds.len())));
            first += kinds.len();
        }
        runs
    }

    /// Cut at its middle corner, or else in the middle; `None` for one stretch of up to `shortest` metres.
    pub fn halves(&self, shortest: f64) -> Option<[Self; 2]> {
        let (count, start, end) = (self.kinds.len(), self.points[0], self.end());
        if count > 1 {
            return Some([0..count / 2, count / 2..count].map(|stretches| self.part(stretches)));
        }
        let middle = (start + end) / 2.0;
        let half = |points: [Coord; 2]| Self::through(points.to_vec(), self.kinds[0]);
        ((end - start).norm() > shortest).then(|| [[start, middle], [middle, end]].map(half))
    }

    /// The part between two distances from its start. No step at its ends is under `shortest`
    /// metres: it is left out.
    pub fn between(&self, (from, to): (f64, f64), shortest: f64) -> Option<Self> {
        let (mut part, mut driven) = (None::<Self>, 0.0);
        for (line, kind) in self.stretches() {
            let length = line.delta().norm();
            let (first, last) = ((from - driven).max(0.0), (to - driven).min(length));
            let at = |metres: f64| {
                if metres == length {
                    line.end
                } else {
                    line.start + line.delta() * (metres / length)
                }
            };
            if last - first >= shortest.min(length) {
                part.get_or_insert_with(|| Self::at(at(first))).push(at(last), kind);
            }
            driven += length;
        }
        part
    }

    /// The body's straight moves.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Segment> + '_ {
        self.stretches().map(|(line, kind)| Segment::along(line, kind.gear()))
    }

    /// Poses no more than `apart` from each other, each after its distance from the start.
    pub fn stations(&self, apart: f64) -> impl Iterator<Item = (f64, Pose)> + '_ {
        Segment::stations(self.moves(), apart)
    }

    pub fn metres(&self) -> f64 {
        self.stretches().map(|(line, _)| line.delta().norm()).sum()
    }

    pub fn seconds(&self, drive: Drive) -> f64 {
        drive.seconds_over(self.moves(), [None; 2])
    }

    /// Where a link to it ends.
    pub fn entry(&self) -> Stop {
        Stop::new(self.points[0], self.moves().next().map(|step| step.from.heading))
    }

    /// Where a link from it begins.
    pub fn exit(&self) -> Stop {
        Stop::new(self.end(), self.moves().next_back().map(|step| step.from.heading))
    }

    fn part(&self, stretches: Range<usize>) -> Self {
        Self {
            points: self.points[stretches.start..=stretches.end].to_vec(),
            kinds: self.kinds[stretches].to_vec(),
        }
    }

    pub fn stretches(&self) -> impl DoubleEndedIterator<Item = (Line, StretchKind)> + '_ {
        let lines = self.points.windows(2).map(|pair| Line::new(pair[0], pair[1]));
        lines.zip(self.kinds.iter().copied())
    }

    pub fn swept(&self) -> impl Iterator<Item = Line> + '_ {
        self.stretches().filter(|(_, kind)| kind.sweeps()).map(|(line, _)| line)
    }
}
