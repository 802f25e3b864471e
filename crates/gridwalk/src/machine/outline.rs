//! The true shape of a body that is not round.

use geo::{Area, ConvexHull, Coord, Line, LineString, Polygon};

use super::Side;
use crate::error::{Error, Result};
use crate::geometry::{Vector, distance_to};
use crate::limits::{Limit, setting_within};

const CORNERS: Limit = Limit::new(100, "corners", "give a simpler outline that holds the body");
/// The least metres between the outline and the point that follows the route.
const LEAST_DEPTH: f64 = 0.01;

/// A convex polygon round the point that follows the route, with x ahead and y to the left.
#[derive(Clone, Debug)]
pub(crate) struct Outline(Polygon);

impl Outline {
    /// The hull of `corners`.
    pub fn new(corners: &[[f64; 2]]) -> Self {
        Self(LineString::from(corners.to_vec()).convex_hull())
    }

    /// Refuses corners that outline no body.
    pub fn admit(corners: &[[f64; 2]]) -> Result<()> {
        CORNERS.admit(corners.len() as u64).map_err(|error| error.about("footprint"))?;
        for &metres in corners.as_flattened() {
            setting_within("footprint", metres, -100.0..=100.0)?;
        }
        let outline = Self::new(corners);
        let fault = if outline.0.unsigned_area() < LEAST_DEPTH * LEAST_DEPTH {
            "the footprint has no area; give three corners or more, in metres, that are not in line"
        } else if outline.inner_radius() < LEAST_DEPTH {
            "0,0 is not inside the footprint by 1 cm; measure its corners from the point that the machine turns about, such as the middle of the driven axle"
        } else {
            return Ok(());
        };
        Err(Error::bad_input(fault).about("footprint"))
    }

    pub fn polygon(&self) -> &Polygon {
        &self.0
    }

    /// Counter-clockwise.
    pub fn sides(&self) -> impl Iterator<Item = Line> + '_ {
        self.0.exterior().lines()
    }

    /// The hull of the body facing either way. Where that clears, a move can be driven both ways.
    pub fn either_way(&self) -> Self {
        let corners = self.sides().flat_map(|side| [side.start, -side.start]);
        Self(LineString::from_iter(corners).convex_hull())
    }

    /// From 0,0 to the nearest side; negative if it lies outside.
    pub fn inner_radius(&self) -> f64 {
        self.sides().map(|side| side.start.cross(side.delta().unit())).fold(f64::MAX, f64::min)
    }

    /// How far `point` lies outside; negative if it is inside.
    pub fn outside(&self, point: Coord) -> f64 {
        let distance = self.sides().map(|side| distance_to(side, point)).fold(f64::MAX, f64::min);
        let is_inside = self.sides().all(|side| side.delta().cross(point - side.start) >= 0.0);
        if is_inside { -distance } else { distance }
    }

    /// The distance to the farthest corner from the point `left` metres to the left of 0,0.
    pub fn farthest_from(&self, left: f64) -> f64 {
        let pivot = Coord { x: 0.0, y: left };
        self.sides().map(|side| (side.start - pivot).norm()).fold(0.0, f64::max)
    }

    pub fn beside(&self, side: Side) -> f64 {
        self.sides().map(|edge| side.sign() * edge.start.y).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hull_is_measured_from_the_point_that_follows_the_route() {
        let outline =
            Outline::new(&[[0.4, 0.3], [-0.1, -0.2], [0.1, 0.0], [-0.1, 0.3], [0.4, -0.2]]);
        assert_eq!(outline.sides().count(), 4);
        assert_eq!((outline.inner_radius(), outline.farthest_from(0.0)), (0.1, 0.5));
        assert_eq!([Side::Left, Side::Right].map(|side| outline.beside(side)), [0.3, 0.2]);
        assert_eq!(outline.either_way().inner_radius(), 0.3);
    }

    #[test]
    fn corners_that_outline_no_body_round_the_origin_are_refused() {
        let outside = [[1.0, 1.0], [2.0, 1.0], [2.0, 2.0]];
        let in_line = [[-1.0, 0.0], [0.5, 0.0], [1.0, 0.0]];
        for corners in [&[][..], &outside[..2], &outside, &in_line, &[[f64::NAN, 0.0]; 3]] {
            assert_eq!(Outline::admit(corners).unwrap_err().setting(), Some("footprint"));
        }
    }
}
