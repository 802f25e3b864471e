//! Poses, and the exact moves between them.

use geo::Coord;

/// Where the body is, and which way it faces: counter-clockwise from +x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub at: Coord,
    pub heading: f64,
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

    pub fn end(self) -> Pose {
        // An arc's chord has its mean heading, and is shorter than the arc by this share.
        let half = self.turn / 2.0;
        let chord = if half == 0.0 { self.length } else { self.length * half.sin() / half };
        let chord = if self.gear == Gear::Reverse { -chord } else { chord };
        let at = self.from.at + crate::geometry::toward(self.from.heading + half) * chord;
        Pose { at, heading: self.from.heading + self.turn }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, PI};

    use super::*;
    use crate::geometry::Vector;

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
