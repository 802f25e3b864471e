//! Sorts the work ground by its fate along close parallel lines.
//!
//! On each line the result is exact. The lines run at an odd angle, so that they cut across lanes
//! and walls, and across the slivers between them.
//!
//! Complexity: O(k log k) for k meetings of a line with an edge or a stroke. The spacing widens
//! to keep k bounded.

use std::iter::Peekable;

use geo::{Coord, Line, LinesIter, MultiPolygon};

use super::reach::EXCESS;
use super::spans::{Capsule, Spans};
use super::{SLACK, Scene, route};
use crate::SiteRoute;
use crate::error::Result;
use crate::limits::Limit;

/// The cosine and the sine of the lines' angle, about 28.07°.
const SLANT: (f64, f64) = (15.0 / 17.0, 8.0 / 17.0);
/// Lines to the tool's reach, and at least so many in all, while the effort stays below `EFFORT`.
const LINES_A_REACH: f64 = 16.0;
const FEWEST_LINES: f64 = 3000.0;
const EFFORT: f64 = 8e6;
/// The effort where the lines are as far apart as they may be: the tool's reach.
const MEETINGS: Limit = Limit::new(
    400_000_000,
    "half widths of the tool along the routes and the edges",
    "plan the map in zones, or use a wider tool",
);

fn to_scan(Coord { x, y }: Coord) -> Coord {
    Coord { x: SLANT.0 * x + SLANT.1 * y, y: SLANT.0 * y - SLANT.1 * x }
}

pub(super) fn to_site(Coord { x, y }: Coord) -> Coord {
    Coord { x: SLANT.0 * x - SLANT.1 * y, y: SLANT.0 * y + SLANT.1 * x }
}

/// The work ground on one line.
pub(super) struct Row {
    pub y: f64,
    /// Within reach, and swept.
    pub swept: Spans,
    /// Within reach, and not swept.
    pub missed: Spans,
    /// Missed, and more than a tool's width from every stroke.
    pub far_from_tool: Spans,
    /// Neither within reach nor swept.
    pub unreachable: Spans,
    /// Unreachable, and more than a rim along the walls.
    pub cut_off: Spans,
}

pub(super) struct Scan {
    /// Metres between two lines.
    pub spacing: f64,
    bottom: f64,
    lines: usize,
    work: Layer,
    /// The edges of the places where the tool can be on, each with the tool's reach.
    places: Layer,
    /// The same, with the distance past which unreachable ground is cut off.
    surroundings: Layer,
    strokes: Layer,
    /// The strokes again, each with a tool's width.
    neighbourhoods: Layer,
}

/// Every step that is swept, now or earlier, with the radius that it sweeps.
pub(super) fn strokes(scene: &Scene<'_>, routes: &[SiteRoute]) -> Result<Vec<Capsule>> {
    let (job, reach) = (scene.job, scene.job.machine().tool.reach());
    let legs = routes.iter().flat_map(|route| &route.legs).filter(|leg| leg.kind.is_working());
    let lines = legs.map(|leg| (&leg.points, reach));
    let mut strokes = Vec::new();
    for (points, radius) in lines.chain(job.done.iter().map(|s| (&s.points, s.width / 2.0))) {
        let points = scene.line(points)?;
        strokes.extend(route::steps(&points).map(|axis| Capsule { axis, radius }));
    }
    Ok(strokes)
}

impl Scan {
    /// `places` are where the tool can be on.
    pub fn new(scene: &Scene<'_>, places: &MultiPolygon, strokes: &[Capsule]) -> Result<Self> {
        let (job, reach) = (scene.job, scene.job.machine().tool.reach());
        let widened = |radius: &dyn Fn(f64) -> f64| {
            Layer::new(strokes.iter().map(|&old| Capsule { radius: radius(old.radius), ..old }))
        };
        let neighbourhoods = widened(&|radius| job.tool_width.max(2.0 * radius) + SLACK);
        let strokes = widened(&|radius| radius + SLACK);

        let surroundings = Layer::edges(places, reach + scene.roomy());
        let places = Layer::edges(places, reach + EXCESS);
        let work = Layer::edges(&scene.work, 0.0);

        let bottom = work.0.first().map_or(0.0, lowest);
        let top = work.0.iter().map(highest).fold(bottom, f64::max);
        let layers = [&work, &places, &surroundings, &strokes, &neighbourhoods];
        let height = |capsule| (highest(capsule).min(top) - lowest(capsule).max(bottom)).max(0.0);
        let heights =
            top - bottom + layers.iter().flat_map(|layer| &layer.0).map(height).sum::<f64>();
        MEETINGS.admit((heights / reach) as u64)?;
        let fine = (reach / LINES_A_REACH).min((top - bottom) / FEWEST_LINES);
        let spacing = fine.max(heights / EFFORT).clamp(1e-6, reach);
        let lines = ((top - bottom) / spacing).ceil() as usize;
        Ok(Self { spacing, bottom, lines, work, places, surroundings, strokes, neighbourhoods })
    }

    /// From the bottom up.
    pub fn rows(&self) -> impl Iterator<Item = Row> + '_ {
        let mut layers =
            [&self.work, &self.places, &self.surroundings, &self.strokes, &self.neighbourhoods]
                .map(|layer| Front { coming: layer.0.iter().peekable(), met: Vec::new() });
        (0..self.lines).map(move |line| {
            let y = self.bottom + (line as f64 + 0.5) * self.spacing;
            layers.iter_mut().for_each(|front| front.advance(y));
            let [work, places, surroundings, strokes, neighbourhoods] = &layers;
            let work = work.inside(y);
            let beyond = work.without(&places.inside(y)).without(&places.covered(y));
            let (within, swept) = (work.without(&beyond), strokes.covered(y));
            let (missed, unreachable) = (within.without(&swept), beyond.without(&swept));
            Row {
                y,
                swept: within.without(&missed),
                far_from_tool: missed.without(&neighbourhoods.covered(y)),
                cut_off: unreachable.without(&surroundings.covered(y)),
                missed,
                unreachable,
            }
        })
    }
}

/// Capsules in the scan's coordinates, the lowest first.
struct Layer(Vec<Capsule>);

impl Layer {
    fn new(capsules: impl Iterator<Item = Capsule>) -> Self {
        let turned = |Capsule { axis, radius }| Capsule {
            axis: Line::new(to_scan(axis.start), to_scan(axis.end)),
            radius,
        };
        let mut capsules: Vec<_> = capsules.map(turned).collect();
        capsules.sort_unstable_by(|a, b| lowest(a).total_cmp(&lowest(b)));
        Self(capsules)
    }

    fn edges(ground: &MultiPolygon, radius: f64) -> Self {
        Self::new(ground.lines_iter().map(|axis| Capsule { axis, radius }))
    }
}

fn lowest(capsule: &Capsule) -> f64 {
    capsule.axis.start.y.min(capsule.axis.end.y) - capsule.radius
}

fn highest(capsule: &Capsule) -> f64 {
    capsule.axis.start.y.max(capsule.axis.end.y) + capsule.radius
}

/// The capsules of a layer that the present line meets.
struct Front<'a> {
    coming: Peekable<std::slice::Iter<'a, Capsule>>,
    met: Vec<Capsule>,
}

impl Front<'_> {
    fn advance(&mut self, y: f64) {
        while let Some(&capsule) = self.coming.next_if(|capsule| lowest(capsule) <= y) {
            self.met.push(capsule);
        }
        self.met.retain(|capsule| highest(capsule) >= y);
    }

    fn covered(&self, y: f64) -> Spans {
        Spans::union(self.met.iter().filter_map(|capsule| capsule.span(y)))
    }

    /// For a layer of closed rings.
    fn inside(&self, y: f64) -> Spans {
        Spans::inside(self.met.iter().map(|capsule| capsule.axis), y)
    }
}
