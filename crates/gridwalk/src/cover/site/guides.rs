//! The curves for lanes that are found on the site: a side, a contour or the fall line.

use geo::{BoundingRect, Centroid, Coord};

use super::lanes::parallels::side_at;
use super::resume::in_metres;
use super::survey::needs;
use crate::error::{Error, Result};
use crate::geometry::{Vector, simplified};
use crate::plan::{GuideCurve, SiteJob};
use crate::site::terrain::Relief;
use crate::{Position, Site};

/// In diagonals of the ground: the step of a trace, and the span over which it feels the slope, so
/// that it takes no notice of molehills.
const STEP: f64 = 0.01;
const SPAN: f64 = 0.08;
/// The most steps to each side.
const MOST_STEPS: usize = 120;
/// In metres for each metre: flatter ground has no direction.
const LEVEL: f64 = 0.002;
/// The cosine of the sharpest turn in one step. At a top or in a hollow the line ends.
const SHARPEST: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(super) enum FoundGuide {
    /// The side of the work ground that is nearest to this place.
    Side(Position),
    Contour,
    FallLine,
}

impl FoundGuide {
    pub fn find(self, job: &SiteJob, site: &Site) -> Result<GuideCurve> {
        let spacing = job.machine().tool.spacing();
        let points = match (self, &job.terrain) {
            (Self::Side(place), _) => side_at(&site.work, in_metres(site.frame, place, "along")?, spacing),
            (_, None) => return Err(needs("along", "terrain")),
            (_, Some(terrain)) => self.traced(terrain.on(site.frame), &job.ground(site)?.work).ok_or_else(|| {
                Error::bad_input("the terrain is level there, and has no contour or fall line; give an angle").about("along")
            })?,
        };
        let points = points.into_iter().map(|at| site.frame.to_position(at)).collect();
        Ok(GuideCurve { points, is_edge: matches!(self, Self::Side(_)) })
    }

    /// Through the middle of `ground` or, where that is level, the steepest place round it.
    fn traced(self, relief: Relief<'_>, ground: &geo::MultiPolygon) -> Option<Vec<Coord>> {
        let (bounds, middle) = (ground.bounding_rect()?, ground.centroid()?.0);
        let diagonal = bounds.width().hypot(bounds.height());
        let (step, span) = (STEP * diagonal, (SPAN * diagonal).max(relief.step()));
        let uphill = |at: Coord| relief.gradient_over(at, span).filter(|it| it.norm() > LEVEL);
        let way = |at: Coord| {
            uphill(at).map(|it| if matches!(self, Self::Contour) { it.left() } else { it }.unit())
        };
        let around = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
        let around = around
            .map(|(x, y)| middle + Coord { x: x * bounds.width(), y: y * bounds.height() } / 3.0);
        let steepness = |at: &Coord| uphill(*at).map_or(0.0, Vector::norm);
        let steepest = around.into_iter().max_by(|a, b| steepness(a).total_cmp(&steepness(b)))?;
        let start = if steepness(&middle) > steepness(&steepest) / 3.0 { middle } else { steepest };

        let mut points = vec![start];
        for sign in [1.0, -1.0] {
            for count in 0..MOST_STEPS {
                let here = points[points.len() - 1];
                let onward = way(here).and_then(|first| {
                    let second = way(here + first * (sign * step / 2.0))?;
                    (first.dot(second) > SHARPEST).then_some(here + second * (sign * step))
                });
                let Some(next) = onward else { break };
                if count > 8 && (next - points[0]).norm() < 2.0 * step {
                    // It has come right round a hill.
                    points.push(points[0]);
                    return Some(points);
                }
                points.push(next);
            }
            points.reverse();
        }
        (points.len() > 1).then(|| simplified(&points, step / 1000.0, |_| true))
    }
}
