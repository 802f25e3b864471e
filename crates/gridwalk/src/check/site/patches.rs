//! The work ground that a plan leaves out, as polygons for pictures.
//!
//! They are stitched from the rows that the summary counts, so a picture and its figures agree.

use geo::{Area, Coord, LineString, MapCoords, MultiPolygon, Polygon, Simplify};

use super::scan::{self, Scan};
use super::spans::Spans;
use super::{Scene, reach};
use crate::Site;
use crate::error::Result;
use crate::plan::SitePlan;

/// The work ground that a plan leaves out, in metres.
pub(crate) struct LeftOut {
    pub missed: MultiPolygon,
    pub unreachable: MultiPolygon,
    pub station: Option<MultiPolygon>,
}

pub(crate) fn left_out(site: &Site, plan: &SitePlan) -> Result<LeftOut> {
    let scene = Scene::new(site, &plan.job)?;
    let strokes = scan::strokes(&scene, plan)?;
    let scan = Scan::new(&scene, &reach::places(&scene, &plan.routes, &strokes)?, &strokes)?;
    let (mut missed, mut unreachable) = (Stitcher::new(&scan), Stitcher::new(&scan));
    for row in scan.rows() {
        missed.add(row.y, &row.missed);
        unreachable.add(row.y, &row.unreachable);
    }
    let station = scene.station.as_ref().map(|(station, _)| station.outline());
    Ok(LeftOut { missed: missed.finish(), unreachable: unreachable.finish(), station })
}

/// Spans on lines that follow one another, each overlapping the next and no other: y, from and to.
type Stack = Vec<(f64, f64, f64)>;

struct Stitcher {
    spacing: f64,
    /// One for each span of the latest line.
    open: Vec<Stack>,
    closed: Vec<Polygon>,
}

impl Stitcher {
    fn new(scan: &Scan) -> Self {
        Self { spacing: scan.spacing, open: Vec::new(), closed: Vec::new() }
    }

    fn add(&mut self, y: f64, spans: &Spans) {
        let mut stacks = std::mem::take(&mut self.open);
        let below: Vec<_> =
            stacks.iter().filter_map(|stack| stack.last()).map(|s| (s.1, s.2)).collect();
        let spans: Vec<_> = spans.iter().collect();
        let overlapping = |list: &[(f64, f64)], (from, to): (f64, f64)| {
            list.partition_point(|span| span.1 <= from)..list.partition_point(|span| span.0 < to)
        };
        for &(from, to) in &spans {
            let under = overlapping(&below, (from, to));
            let goes_on = under.len() == 1 && overlapping(&spans, below[under.start]).len() == 1;
            let mut stack =
                if goes_on { std::mem::take(&mut stacks[under.start]) } else { Vec::new() };
            stack.push((y, from, to));
            self.open.push(stack);
        }
        let ended = stacks.iter().filter_map(|stack| outline(stack, self.spacing));
        self.closed.extend(ended);
    }

    fn finish(mut self) -> MultiPolygon {
        self.add(0.0, &Spans::default());
        let visible = |patch: &Polygon| patch.unsigned_area() > 4.0 * self.spacing * self.spacing;
        let patches = geo::unary_union(&self.closed).into_iter().filter(visible);
        patches.map(|patch| patch.map_coords(scan::to_site)).collect()
    }
}

/// Anticlockwise. It reaches a little past half-way to the next lines, to join its neighbours.
fn outline(stack: &Stack, spacing: f64) -> Option<Polygon> {
    let (&(bottom, a, b), &(top, c, d)) = stack.first().zip(stack.last())?;
    let (first, last) = ((bottom - 0.51 * spacing, a, b), (top + 0.51 * spacing, c, d));
    let side = |x: fn(&(f64, f64, f64)) -> f64| {
        let spans = std::iter::once(&first).chain(stack).chain([&last]);
        let side: LineString = spans.map(|span| Coord { x: x(span), y: span.0 }).collect();
        side.simplify(spacing / 4.0).0
    };
    let ring = side(|span| span.2).into_iter().chain(side(|span| span.1).into_iter().rev());
    Some(Polygon::new(ring.collect(), Vec::new()))
}
