//! How often the tool has passed over each pixel of the ground.
//!
//! The pixels lie at an odd angle, so that the errors along a straight lane cancel. Time is in
//! proportion to the metres driven.

use geo::{Coord, CoordsIter, Line, MultiPolygon};

use super::Step;
use crate::error::Result;
use crate::geometry::{Axes, Capsule, Swath, Vector, crossings, edges, squares_within};
use crate::limits::Limit;
use crate::machine::Tool;
use crate::track::Arrival;

const WIDTHS: Limit = Limit::new(
    20_000_000,
    "tool widths driven",
    "report on a part of the log, or check the tool's width",
);
/// In radians.
const ODD_ANGLE: f64 = 0.2137;
const PIXELS_A_WIDTH: f64 = 20.0;
const MOST_PIXELS: f64 = 3.2e7;
/// The odometer counts in these parts of the tool's width.
const TICKS_A_WIDTH: f64 = 16.0;
/// In tool widths: the most that the tool moves at once, and how far it has to go without touching
/// a pixel for the next touch to be a second pass.
const MOVE: f64 = 0.5;
const AWAY: f64 = 0.8;
/// The bit of a pixel that marks a second pass.
const TWICE: u32 = 1 << 31;

#[derive(Clone)]
pub(crate) struct Sweeps {
    axes: Axes,
    columns: usize,
    rows: usize,
    /// The odometer at the latest touch of each pixel, or 0.
    pixels: Vec<u32>,
}

impl std::fmt::Debug for Sweeps {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} by {} pixels", self.columns, self.rows)
    }
}

impl Sweeps {
    pub(super) fn of(steps: &[Step], tool: Tool, work: &MultiPolygon) -> Result<Self> {
        let width = tool.width();
        let working = steps.iter().filter(|step| step.arrival == Arrival::Working);
        WIDTHS
            .admit((working.map(|step| step.metres + width / 4.0).sum::<f64>() / width) as u64)?;
        let [ground, driven] = [
            Axes::around(work.coords_iter(), ODD_ANGLE, width),
            Axes::around(steps.iter().map(|step| step.at), ODD_ANGLE, tool.lever() + width),
        ];
        // Either holds all that is swept, and a stray fix may make the second huge.
        let square_metres = |axes: Axes| axes.size.x * axes.size.y;
        let axes = if square_metres(driven) < square_metres(ground) { driven } else { ground };
        let axes = axes
            .with_unit((width / PIXELS_A_WIDTH).max((square_metres(axes) / MOST_PIXELS).sqrt()));
        let (columns, rows) = (axes.size.x as usize + 1, axes.size.y as usize + 1);
        let mut sweeps = Self { axes, columns, rows, pixels: vec![0; columns * rows] };

        let mut widths = 0.0;
        for stroke in
            steps.chunk_by(|_, next| next.arrival == Arrival::Working).filter(|it| it.len() > 1)
        {
            let points = in_moves(stroke, MOVE * width);
            widths += 2.0 * AWAY;
            let mut odometer = |metres: f64| {
                widths += metres / width;
                (widths * TICKS_A_WIDTH) as u32
            };
            if tool.is_bar {
                for bar in tool.bar_swaths(&points) {
                    let [a, b, c, d] = bar.0;
                    let moved = ((c + d - a - b) / 2.0).norm();
                    sweeps.add_bar(bar.map(|corner| axes.local(corner)), odometer(moved));
                }
            } else {
                for line in tool.track(&points) {
                    sweeps.add_disc(
                        axes.local_line(line),
                        tool.reach() / axes.unit,
                        odometer(line.delta().norm()),
                    );
                }
            }
        }
        Ok(sweeps)
    }

    fn add_disc(&mut self, line: Line, radius: f64, odometer: u32) {
        let capsule = Capsule::new(line.start, line.end, radius);
        capsule.rows(self.rows).for_each(|row| self.touch(row, capsule.span(row), odometer));
    }

    fn add_bar(&mut self, bar: Swath, odometer: u32) {
        let (low, high) = bar.extent();
        for row in low.ceil() as usize..((high + 1.0) as usize).min(self.rows) {
            bar.span(row as f64).inspect(|&span| self.touch(row, span, odometer));
        }
    }

    fn touch(&mut self, row: usize, span: (f64, f64), odometer: u32) {
        let long_ago = odometer.saturating_sub((AWAY * TICKS_A_WIDTH) as u32);
        for pixel in
            self.pixels.get_mut(squares_within(span, row, self.columns)).into_iter().flatten()
        {
            let is_twice = *pixel >= TWICE || *pixel != 0 && *pixel < long_ago;
            *pixel = odometer | if is_twice { TWICE } else { 0 };
        }
    }

    /// The square metres of `ground` that are swept, and that are swept twice.
    pub(super) fn on(&self, ground: &MultiPolygon) -> [f64; 2] {
        let rows = crossings(edges(ground).map(|edge| self.axes.local_line(edge)), self.rows);
        let mut counts = [0, 0];
        for (row, crossings) in rows.iter().enumerate() {
            for &[from, to] in crossings.as_chunks().0 {
                let pixels = &self.pixels[squares_within((from, to), row, self.columns)];
                counts[0] += pixels.iter().filter(|&&pixel| pixel != 0).count();
                counts[1] += pixels.iter().filter(|&&pixel| pixel >= TWICE).count();
            }
        }
        counts.map(|count| count as f64 * self.axes.unit.powi(2))
    }

    /// The ground that is swept, or only what is swept `twice`.
    #[cfg(feature = "write")]
    pub fn outline(&self, twice: bool) -> Result<MultiPolygon> {
        /// With more corners, only some of the pixels are looked at.
        const MOST_CORNERS: usize = 200_000;
        let is_in = |&pixel: &u32| pixel >= if twice { TWICE } else { 1 };
        let across =
            self.pixels.windows(2).filter(|pair| is_in(&pair[0]) != is_in(&pair[1])).count();
        let stride = (2 * across).div_ceil(MOST_CORNERS).max(1);
        let [width, height] = [self.columns, self.rows].map(|count| count.div_ceil(stride));
        let (resolution, half) = (stride as f64 * self.axes.unit, stride as f64 / 2.0);
        let corner = self.axes.world(-half, -half);
        let origin = crate::Position(corner.x, corner.y);
        let raster = crate::site::Raster { width, height, resolution, origin, yaw: ODD_ANGLE };
        let rows = self.pixels.chunks(self.columns).step_by(stride).rev();
        let ground = raster.trace(rows.flat_map(|row| row.iter().step_by(stride).map(is_in)))?;
        Ok(crate::geometry::simplified_ground(&ground, resolution))
    }
}

/// The points of a stroke, with more between them so that no move is over `longest`.
fn in_moves(stroke: &[Step], longest: f64) -> Vec<Coord> {
    let mut points = vec![stroke[0].at];
    for pair in stroke.windows(2) {
        let (way, parts) = (pair[1].at - pair[0].at, (pair[1].metres / longest).ceil());
        points.extend((1..=parts as u32).map(|part| pair[0].at + way * (f64::from(part) / parts)));
    }
    points
}
