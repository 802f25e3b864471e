//! The heights of the ground, on a square grid in the site's own metres.

use contour::ContourBuilder;
use geo::{Coord, Line, MultiPolygon};
use serde::{Deserialize, Serialize};

use super::{Frame, Position};
use crate::error::{Error, Result};
use crate::geometry::{Vector, simplified_ground};
use crate::limits::setting_within;

/// The most points of a grid. A larger site gets a coarser one.
pub(crate) const MOST_HEIGHTS: usize = 250_000;
/// In steps: the outline of steep ground is true to this.
const OUTLINE_TOLERANCE: f64 = 0.05;

/// As a plan stores it.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Terrain {
    /// The south-west point.
    pub origin: Position,
    /// The metres between two points.
    pub step: f64,
    pub columns: usize,
    /// In millimetres, row by row from the south. It may have none beyond the site.
    pub heights: Vec<Option<i32>>,
}

/// A terrain on its site.
#[derive(Clone, Copy)]
pub(crate) struct Relief<'a> {
    terrain: &'a Terrain,
    origin: Coord,
    frame: Frame,
}

impl Terrain {
    pub fn validate(&self) -> Result<()> {
        setting_within("terrain", self.step, 0.001..=100_000.0)?;
        let count = self.heights.len();
        if self.columns < 2
            || count / 2 < self.columns
            || !count.is_multiple_of(self.columns)
            || count > MOST_HEIGHTS
        {
            let message = "its heights are no whole grid; plan the job again";
            return Err(Error::bad_input(message).about("terrain"));
        }
        Ok(())
    }

    pub fn on(&self, frame: Frame) -> Relief<'_> {
        Relief { terrain: self, origin: frame.to_metres(self.origin), frame }
    }
}

impl Relief<'_> {
    pub fn step(self) -> f64 {
        self.terrain.step
    }

    /// The heights at the corners of the square round a point, and its place in that square.
    fn square(self, at: Coord) -> Option<([f64; 4], Coord)> {
        let (Terrain { columns, heights, .. }, local) =
            (self.terrain, (at - self.origin) / self.step());
        let (column, row) = (local.x as usize, local.y as usize);
        (local.x >= 0.0 && local.y >= 0.0 && column < columns - 1 && row < heights.len())
            .then_some(())?;
        let height =
            |next: usize| Some(f64::from((*heights.get(row * columns + column + next)?)?) / 1e3);
        let corners = [height(0)?, height(1)?, height(*columns)?, height(columns + 1)?];
        Some((corners, Coord { x: local.x.fract(), y: local.y.fract() }))
    }

    pub fn height(self, at: Coord) -> Option<f64> {
        let ([a, b, c, d], Coord { x, y }) = self.square(at)?;
        Some((a + (b - a) * x) * (1.0 - y) + (c + (d - c) * x) * y)
    }

    /// Uphill, in metres for each metre, over `span` metres to each side.
    pub fn gradient_over(self, at: Coord, span: f64) -> Option<Coord> {
        let rise = |way: Coord| match [1.0, 0.0, -1.0].map(|sign| self.height(at + way * sign)) {
            [Some(ahead), _, Some(behind)] => Some((ahead - behind) / (2.0 * span)),
            [Some(ahead), Some(behind), None] | [None, Some(ahead), Some(behind)] => {
                Some((ahead - behind) / span)
            }
            _ => None,
        };
        Some(Coord { x: rise(Coord { x: span, y: 0.0 })?, y: rise(Coord { x: 0.0, y: span })? })
    }

    /// The same over one square.
    pub fn gradient(self, at: Coord) -> Option<Coord> {
        self.gradient_over(at, self.step() / 2.0)
    }

    /// The steepness in the middle of each square, row by row.
    pub fn grades(self) -> impl Iterator<Item = Option<f64>> {
        let (columns, rows) =
            (self.terrain.columns - 1, self.terrain.heights.len() / self.terrain.columns - 1);
        let squares = (0..rows)
            .flat_map(move |y| (0..columns).map(move |x| (x as f64 + 0.5, y as f64 + 0.5)));
        squares.map(move |middle| {
            let ([a, b, c, d], _) = self.square(self.origin + Coord::from(middle) * self.step())?;
            Some((b - a + d - c).hypot(c - a + d - b) / (2.0 * self.step()))
        })
    }

    pub fn steeper_than(self, degrees: f64) -> MultiPolygon {
        let grades: Vec<_> = self.grades().map(Option::unwrap_or_default).collect();
        let (columns, step) = (self.terrain.columns - 1, self.step());
        let squares = ContourBuilder::new(columns, grades.len() / columns, true);
        let squares =
            squares.x_origin(self.origin.x).y_origin(self.origin.y).x_step(step).y_step(step);
        let steep = squares.contours(&grades, &[degrees.to_radians().tan()]);
        let steep = steep.expect("each square has a grade").remove(0).into_inner().0;
        simplified_ground(&steep, OUTLINE_TOLERANCE * step)
    }

    /// The metres along `line` and the height, every half step and at both its ends.
    pub fn profile(self, line: Line) -> Result<Vec<Coord>> {
        let length = line.delta().norm();
        let count = (2.0 * length / self.step()).ceil().max(1.0);
        let point = |number: u32| {
            let share = f64::from(number) / count;
            let at = line.start + line.delta() * share;
            let height = self.height(at).ok_or_else(|| {
                let place = self.frame.to_position(at);
                let message = format!("the terrain has no height at {place}, which the flight passes; give a larger one");
                Error::bad_input(message).about("terrain")
            })?;
            Ok(Coord { x: share * length, y: height })
        };
        (0..=count as u32).map(point).collect()
    }
}
