//! Sorts the work ground by its fate along close parallel lines.
//!
//! On each line the result is exact. The lines run at an odd angle, so that they cut across lanes
//! and walls, and across the slivers between them.
//!
//! Complexity: O(k log k) for k meetings of a line with an edge or a stroke. The spacing widens
//! to keep k bounded.

use std::iter::Peekable;

use geo::{Coord, Line, LinesIter, MultiPolygon};
use rayon::prelude::*;

use super::reach::{EXCESS, eroded};
use super::spans::{Capsule, Spans};
use super::{SLACK, Scene, route};
use crate::abandon::checkpoint;
use crate::error::Result;
use crate::geometry::Swath;
use crate::limits::Limit;
use crate::plan::SitePlan;

/// The cosine and the sine of the lines' angle, about 28.07°.
const SLANT: (f64, f64) = (15.0 / 17.0, 8.0 / 17.0);
/// Scanlines within the tool's reach.
const LINES_A_REACH: f64 = 16.0;
/// The fewest scanlines over a whole site.
const FEWEST_LINES: f64 = 3000.0;
/// The work above which scanlines are spaced more widely than those two ask.
const EFFORT: f64 = 8e6;
/// A thread takes a band of lines at a time. Only the rows of one batch are held.
const LINES_A_BAND: usize = 16;
const BANDS_A_BATCH: usize = 32;
/// The effort where the lines are as far apart as they may be: the tool's reach.
const MEETINGS: Limit = Limit::new(
    400_000_000,
    "half widths of the tool along the routes and the edges",
    "plan the map in zones, or use a wider tool",
);

const TOOL_MOVES: Limit =
    Limit::new(30_000_000, "steps and parts of turns with the tool on", "plan the map in zones");

fn to_scan(Coord { x, y }: Coord) -> Coord {
    Coord { x: SLANT.0 * x + SLANT.1 * y, y: SLANT.0 * y - SLANT.1 * x }
}

pub(super) fn to_site(Coord { x, y }: Coord) -> Coord {
    Coord { x: SLANT.0 * x - SLANT.1 * y, y: SLANT.0 * y + SLANT.1 * x }
}

/// The work ground on one line.
pub(super) struct Row {
    pub y: f64,
    /// Swept, whether within reach or not.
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
    /// The part of it that is not asked for, where the laps alone are driven.
    inside_rim: Layer,
    /// The edges of the places where the tool can be on, each with the tool's reach.
    places: Layer,
    /// The same, with the distance past which unreachable ground is cut off.
    surroundings: Layer,
    strokes: Layer,
    bars: Layer<Swath>,
    /// The strokes again, each with a tool's width.
    neighbourhoods: Layer,
}

/// What is swept, now or earlier.
#[derive(Default)]
pub(super) struct Strokes {
    /// Each step of a tool's centre, with the radius that it sweeps: none for a bar.
    pub tracks: Vec<Capsule>,
    /// With the slack at either end of the bar.
    pub bars: Vec<Swath>,
}

impl Strokes {
    /// The way of the tool's centre.
    pub fn metres(&self) -> f64 {
        self.tracks.iter().map(|step| step.axis.dx().hypot(step.axis.dy())).sum()
    }
}

pub(super) fn strokes(scene: &Scene<'_>, plan: &SitePlan) -> Result<Strokes> {
    let mut strokes = Strokes::default();
    for mut stroke in plan.strokes().chain(scene.job.done.iter().cloned()) {
        let (points, tool) = (scene.line(&stroke.points)?, stroke.tool());
        let radius = if tool.is_bar { 0.0 } else { tool.reach() };
        let track =
            if tool.is_plain() { route::steps(&points).collect() } else { tool.track(&points) };
        strokes.tracks.extend(track.into_iter().map(|axis| Capsule { axis, radius }));
        stroke.width += 2.0 * SLACK;
        strokes.bars.extend(stroke.tool().bar_swaths(&points));
        TOOL_MOVES.admit((strokes.tracks.len() + strokes.bars.len()) as u64)?;
    }
    Ok(strokes)
}

impl Scan {
    /// `places` are where the tool can be on.
    pub fn new(scene: &Scene<'_>, places: &MultiPolygon, strokes: &Strokes) -> Result<Self> {
        let (job, reach) = (scene.job, scene.machine.tool.reach());
        let bars = Layer::new(strokes.bars.iter().copied());
        let widened = |radius: &dyn Fn(f64) -> f64| {
            Layer::new(
                strokes.tracks.iter().map(|&old| Capsule { radius: radius(old.radius), ..old }),
            )
        };
        let cut = if job.rounds_corners() { job.tool_width + job.work_radius } else { 0.0 };
        let neighbourhoods = widened(&|radius| job.tool_width.max(2.0 * radius) + cut + SLACK);
        let strokes = widened(&|radius| radius + SLACK);

        let body = scene.room_to_spin() + scene.machine.footprint.sway();
        let tool = scene.tool_limit.as_ref().map_or(0.0, |(limit, _)| {
            limit.inset + job.steering_radius().hypot(scene.machine.tool.lever())
        });
        let surroundings = Layer::edges(places, reach + body.max(tool));
        let places = Layer::edges(places, scene.machine.sure_reach() + EXCESS);
        let work = Layer::edges(scene.counted(), 0.0);
        let inside_rim = job.is_edges_only().then(|| eroded(&scene.work, job.rim())).transpose()?;
        let inside_rim = Layer::edges(&inside_rim.unwrap_or(MultiPolygon::empty()), 0.0);

        let bottom = work.0.first().map_or(0.0, |edge| edge.heights().0);
        let top = work.0.iter().map(|edge| edge.heights().1).fold(bottom, f64::max);
        let layers = [&work, &places, &surroundings, &strokes, &neighbourhoods];
        let heights: f64 = layers.iter().map(|layer| layer.heights(bottom, top)).sum();
        let heights = top - bottom + heights + bars.heights(bottom, top);
        MEETINGS.admit((heights / reach) as u64)?;
        let fine = (reach / LINES_A_REACH).min((top - bottom) / FEWEST_LINES);
        let spacing = fine.max(heights / EFFORT).clamp(1e-6, reach);
        let lines = ((top - bottom) / spacing).ceil() as usize;
        Ok(Self {
            spacing,
            bottom,
            lines,
            work,
            inside_rim,
            places,
            surroundings,
            strokes,
            bars,
            neighbourhoods,
        })
    }

    /// From the bottom up. Threads share each batch of bands.
    pub fn rows(&self) -> impl Iterator<Item = Row> + '_ {
        let layers = [
            &self.work,
            &self.inside_rim,
            &self.places,
            &self.surroundings,
            &self.strokes,
            &self.neighbourhoods,
        ];
        let mut fronts = Fronts { layers: layers.map(Layer::front), bars: self.bars.front() };
        let mut bands = (0..self.lines).step_by(LINES_A_BAND).map(move |first| {
            fronts.advance(self.height(first));
            (first, fronts.clone())
        });
        let rows = move |(first, mut fronts): (usize, Fronts<'_>)| {
            let lines = first..self.lines.min(first + LINES_A_BAND);
            Vec::from_iter(lines.map(|line| self.row(self.height(line), &mut fronts)))
        };
        let batches = std::iter::from_fn(move || {
            let batch: Vec<_> = bands.by_ref().take(BANDS_A_BATCH).collect();
            (!batch.is_empty()).then(|| batch.into_par_iter().map(rows).collect::<Vec<_>>())
        });
        batches.flatten().flatten()
    }

    fn height(&self, line: usize) -> f64 {
        self.bottom + (line as f64 + 0.5) * self.spacing
    }

    fn row(&self, y: f64, fronts: &mut Fronts<'_>) -> Row {
        checkpoint();

        fronts.advance(y);
        let Fronts {
            layers: [work, inside_rim, places, surroundings, strokes, neighbourhoods],
            bars,
        } = fronts;
        let work = work.inside(y);
        let beyond = work.without(&places.inside(y)).without(&places.covered(y));
        let (within, swept, barred) = (work.without(&beyond), strokes.covered(y), bars.covered(y));
        let [missed, unreachable] =
            [&within, &beyond].map(|it| it.without(&swept).without(&barred));
        let swept = work.without(&missed).without(&unreachable);
        let [missed, unreachable] =
            [missed, unreachable].map(|it| it.without(&inside_rim.inside(y)));
        Row {
            y,
            swept,
            far_from_tool: missed.without(&neighbourhoods.covered(y)),
            cut_off: unreachable.without(&surroundings.covered(y)),
            missed,
            unreachable,
        }
    }
}

/// Those of all the layers.
#[derive(Clone)]
struct Fronts<'a> {
    layers: [Front<'a, Capsule>; 6],
    bars: Front<'a, Swath>,
}

impl Fronts<'_> {
    fn advance(&mut self, y: f64) {
        self.layers.iter_mut().for_each(|front| front.advance(y));
        self.bars.advance(y);
    }
}

/// Something convex that a line may meet.
trait Figure: Copy {
    /// Its least and its greatest y.
    fn heights(&self) -> (f64, f64);
    fn at_height(&self, y: f64) -> Option<(f64, f64)>;
    fn in_scan(self) -> Self;
}

impl Figure for Capsule {
    fn heights(&self) -> (f64, f64) {
        let Self { axis: Line { start, end }, radius } = *self;
        (start.y.min(end.y) - radius, start.y.max(end.y) + radius)
    }

    fn at_height(&self, y: f64) -> Option<(f64, f64)> {
        self.span(y)
    }

    fn in_scan(self) -> Self {
        Self { axis: Line::new(to_scan(self.axis.start), to_scan(self.axis.end)), ..self }
    }
}

impl Figure for Swath {
    fn heights(&self) -> (f64, f64) {
        self.extent()
    }

    fn at_height(&self, y: f64) -> Option<(f64, f64)> {
        self.span(y)
    }

    fn in_scan(self) -> Self {
        self.map(to_scan)
    }
}

/// Figures in the scan's coordinates, the lowest first.
struct Layer<T = Capsule>(Vec<T>);

impl<T: Figure> Layer<T> {
    fn new(figures: impl Iterator<Item = T>) -> Self {
        let mut figures: Vec<_> = figures.map(T::in_scan).collect();
        figures.sort_unstable_by(|a, b| a.heights().0.total_cmp(&b.heights().0));
        Self(figures)
    }

    /// The sum of its figures' heights between two levels.
    fn heights(&self, bottom: f64, top: f64) -> f64 {
        let within = |(low, high): (f64, f64)| (high.min(top) - low.max(bottom)).max(0.0);
        self.0.iter().map(T::heights).map(within).sum()
    }

    fn front(&self) -> Front<'_, T> {
        Front { coming: self.0.iter().peekable(), met: Vec::new() }
    }
}

impl Layer {
    fn edges(ground: &MultiPolygon, radius: f64) -> Self {
        Self::new(ground.lines_iter().map(|axis| Capsule { axis, radius }))
    }
}

/// The figures of a layer that the present line meets.
#[derive(Clone)]
struct Front<'a, T> {
    coming: Peekable<std::slice::Iter<'a, T>>,
    met: Vec<T>,
}

impl<T: Figure> Front<'_, T> {
    fn advance(&mut self, y: f64) {
        while let Some(&figure) = self.coming.next_if(|figure| figure.heights().0 <= y) {
            self.met.push(figure);
        }
        self.met.retain(|figure| figure.heights().1 >= y);
    }

    fn covered(&self, y: f64) -> Spans {
        Spans::union(self.met.iter().filter_map(|figure| figure.at_height(y)))
    }
}

impl Front<'_, Capsule> {
    /// For a layer of closed rings.
    fn inside(&self, y: f64) -> Spans {
        Spans::inside(self.met.iter().map(|capsule| capsule.axis), y)
    }
}
