//! Poses, and the exact moves between them.

use std::f64::consts::PI;

use geo::{Coord, Line};

use crate::geometry::{Vector, toward};

/// The most radians that one chord of a sampled arc spans.
const COARSEST_CHORD: f64 = PI / 30.0;
/// The metres of rounding that a route is forgiven. A step this short has no heading.
pub(crate) const SLACK: f64 = 0.002;
/// The most radians that one step of a shaped machine's arc spans.
pub(crate) const SHAPED_ARC_STEP: f64 = 2.5_f64.to_radians();

/// How far such steps put a body of this outer radius from its place on the true arc. A turning
/// circle fits only where there is this much more room.
pub(crate) fn wobble(radius: f64) -> f64 {
    radius * SHAPED_ARC_STEP / 2.0
}

/// Where the body is, and which way it faces: counter-clockwise from +x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub at: Coord,
    pub heading: f64,
}

impl Pose {
    /// At the same place, facing the other way.
    pub fn flipped(self) -> Self {
        Self { heading: self.heading + PI, ..self }
    }

    pub fn ahead(self, metres: f64) -> Self {
        Self { at: self.at + toward(self.heading) * metres, ..self }
    }

    /// Where a point of the body's frame lies: x ahead, and y to the left.
    pub fn place(self, point: Coord) -> Coord {
        self.at + point.turned(toward(self.heading))
    }

    /// The point at this distance to its left.
    pub fn beside(self, metres: f64) -> Coord {
        self.at + toward(self.heading).left() * metres
    }
}

/// Which way the body moves.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Gear {
    Forward,
    Reverse,
}

/// A move of constant curvature: a line if it has no `turn`, a spin if it has no `length`, and
/// otherwise an arc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub from: Pose,
    /// Never negative.
    pub length: f64,
    /// The change of the body's heading, counter-clockwise.
    pub turn: f64,
    pub gear: Gear,
}

impl Segment {
    pub fn line(from: Pose, length: f64, gear: Gear) -> Self {
        Self { from, length, turn: 0.0, gear }
    }

    pub fn spin(from: Pose, turn: f64) -> Self {
        Self { from, length: 0.0, turn, gear: Gear::Forward }
    }

    /// A drive of `metres`, backwards if negative, with the wheels set to a curvature to the left.
    pub fn steered(from: Pose, metres: f64, curvature: f64) -> Self {
        let gear = if metres < 0.0 { Gear::Reverse } else { Gear::Forward };
        Self { from, length: metres.abs(), turn: metres * curvature, gear }
    }

    /// The straight drive along a line.
    pub fn along(line: Line, gear: Gear) -> Self {
        let ahead = if gear == Gear::Reverse { -line.delta() } else { line.delta() };
        Self::line(Pose { at: line.start, heading: ahead.heading() }, ahead.norm(), gear)
    }

    /// The stretch between two distances from its start. It must not be a spin.
    pub fn part(self, from: f64, to: f64) -> Self {
        let first = |length: f64| Self { length, turn: self.turn * (length / self.length), ..self };
        Self { from: first(from).end(), ..first(to - from) }
    }

    /// Over the same ground the other way, in the same gear.
    pub fn reversed(self) -> Self {
        Self { from: self.end().flipped(), turn: -self.turn, ..self }
    }

    /// Poses on `moves` no more than `apart` from each other, each after its distance from the
    /// start. The start is one of them, and the end is not.
    pub fn stations(
        moves: impl Iterator<Item = Self>,
        apart: f64,
    ) -> impl Iterator<Item = (f64, Pose)> {
        let measured = moves.scan(0.0, |driven: &mut f64, segment| {
            Some((std::mem::replace(driven, *driven + segment.length), segment))
        });
        measured.flat_map(move |(start, segment)| {
            let count = (segment.length / apart).ceil();
            (0..count as u32).map(move |number| {
                let along = segment.length * f64::from(number) / count;
                (start + along, segment.part(0.0, along).end())
            })
        })
    }

    /// It lies no further than this from its chord.
    pub fn sag(self) -> f64 {
        self.length * self.turn.abs() / 8.0
    }

    /// Equal chords that stay within `sag` of it.
    pub fn chords(self, sag: f64) -> impl Iterator<Item = Line> {
        let count = (self.sag() / sag).sqrt().max(self.turn.abs() / COARSEST_CHORD).ceil().max(1.0);
        (1..=count as u32).scan(self.from.at, move |last, number| {
            let share = f64::from(number) / count;
            let end = Self { length: share * self.length, turn: share * self.turn, ..self }.end();
            Some(Line::new(std::mem::replace(last, end.at), end.at))
        })
    }

    pub fn end(self) -> Pose {
        // An arc's chord has its mean heading, and is shorter than the arc by this share.
        let half = self.turn / 2.0;
        let chord = if half == 0.0 { self.length } else { self.length * half.sin() / half };
        let chord = if self.gear == Gear::Reverse { -chord } else { chord };
        let at = self.from.at + toward(self.from.heading + half) * chord;
        Pose { at, heading: self.from.heading + self.turn }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn lines_spins_and_arcs_end_where_geometry_says() {
        let from = Pose { at: Coord { x: 1.0, y: 1.0 }, heading: FRAC_PI_2 };
        let quarter = |gear| Segment { from, length: PI, turn: FRAC_PI_2, gear };
        for (segment, (x, y), heading) in [
            (Segment::line(from, 3.0, Gear::Forward), (1.0, 4.0), FRAC_PI_2),
            (Segment::line(from, 3.0, Gear::Reverse), (1.0, -2.0), FRAC_PI_2),
            (Segment::spin(from, -PI), (1.0, 1.0), -FRAC_PI_2),
            (quarter(Gear::Forward), (-1.0, 3.0), PI),
            (quarter(Gear::Reverse), (3.0, -1.0), PI),
        ] {
            let end = segment.end();
            assert!((end.at - Coord { x, y }).norm() < 1e-12, "{segment:?} ends at {end:?}");
            assert_eq!(end.heading, heading);
        }
    }
}
