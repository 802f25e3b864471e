//! Lines to drive, and what each stretch of them is for.

use geo::{Coord, Line};

use crate::LegKind;

/// What a straight stretch is for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum StretchKind {
    Lap,
    /// Keeps its direction, whatever else changes.
    Lane,
    /// A short way from one strip to the next, with the tool on.
    Link,
    Transit,
    Dock,
}

impl StretchKind {
    pub fn sweeps(self) -> bool {
        self.leg_kind().is_working()
    }

    pub fn leg_kind(self) -> LegKind {
        match self {
            Self::Lap => LegKind::Lap,
            Self::Lane | Self::Link => LegKind::Lane,
            Self::Transit => LegKind::Transit,
            Self::Dock => LegKind::Dock,
        }
    }
}

/// Corners, and the kind of the stretch after each but the last: a strip of work, or a whole trip.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub points: Vec<Coord>,
    pub kinds: Vec<StretchKind>,
}

impl Path {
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

    pub fn stretches(&self) -> impl DoubleEndedIterator<Item = (Line, StretchKind)> + '_ {
        let lines = self.points.windows(2).map(|pair| Line::new(pair[0], pair[1]));
        lines.zip(self.kinds.iter().copied())
    }

    pub fn swept(&self) -> impl Iterator<Item = Line> + '_ {
        self.stretches().filter(|(_, kind)| kind.sweeps()).map(|(line, _)| line)
    }
}
