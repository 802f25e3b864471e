//! Measures the ground that a plan leaves, as the exact difference of polygons.
//!
//! Scanlines can pass a thin strip by, and so cannot tell 99.9% from all. Arcs become chords on
//! the plan's side: they shrink the ground within reach, and stay within the slack of the tool.

use std::f64::consts::PI;

use geo::buffer::{BufferStyle, LineJoin};
use geo::{Area, BooleanOps, Buffer, Coord, InteriorPoint, MultiPolygon, Polygon, Vector2DOps};

use super::edges::direction;
use super::scan::Strokes;
use super::spans::Capsule;
use super::{SLACK, Scene};
use crate::abandon::checkpoint;
use crate::error::Result;
use crate::geometry::Swath;
use crate::limits::Limit;
use crate::machine::SAG;
use crate::plan::rules::WIDEST_SLIVER;

/// The strokes that are united at once, which bounds the memory.
const BATCH: usize = 20_000;
const CORNERS: Limit = Limit::new(
    60_000_000,
    "corners of swept ground to measure exactly",
    "plan the map in zones, or leave the share to sweep at its default",
);

/// What is left of the work ground within reach.
pub(super) struct Residue {
    pub missed: f64,
    /// A point of the largest piece that is more than a sliver.
    pub widest: Option<Coord>,
}

impl Residue {
    /// `places` are where the tool can be on.
    pub fn new(scene: &Scene<'_>, places: &MultiPolygon, strokes: &Strokes) -> Result<Self> {
        let corners = |stroke: &Capsule| 2 * half_turn_chords(stroke.radius + SLACK) as u64;
        CORNERS
            .admit(strokes.tracks.iter().map(corners).sum())
            .map_err(|error| error.about("sweep"))?;
        let mut left =
            grown(places, scene.machine.sure_reach().max(SAG)).intersection(scene.counted());
        for batch in strokes.tracks.chunks(BATCH) {
            checkpoint();
            left =
                left.difference(&geo::unary_union(&batch.iter().map(outline).collect::<Vec<_>>()));
        }
        for batch in strokes.bars.chunks(BATCH) {
            checkpoint();
            left = left.difference(&geo::unary_union(
                &batch.iter().map(Swath::polygon).collect::<Vec<_>>(),
            ));
        }
        let wide = grown(&left, -WIDEST_SLIVER / 2.0);
        let largest = wide.iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()));
        let widest = largest.and_then(Polygon::interior_point).map(|point| point.0);
        Ok(Self { missed: left.unsigned_area(), widest })
    }
}

fn half_turn_chords(radius: f64) -> usize {
    (PI / (2.0 * (1.0 - (SAG / radius).min(0.1)).acos())).ceil() as usize
}

fn grown(ground: &MultiPolygon, distance: f64) -> MultiPolygon {
    let chord = PI / half_turn_chords(distance.abs()) as f64;
    ground.buffer_with_style(BufferStyle::new(distance).line_join(LineJoin::Round(chord)))
}

/// Counter-clockwise, with the slack.
fn outline(stroke: &Capsule) -> Polygon {
    let (radius, along) = (stroke.radius + SLACK, direction(stroke.axis));
    let chords = half_turn_chords(radius);
    let cap = |centre: Coord, ahead: Coord| {
        (0..=chords).map(move |corner| {
            let (sin, cos) = (PI * corner as f64 / chords as f64).sin_cos();
            centre + (ahead * sin + ahead.right() * cos) * radius
        })
    };
    Polygon::new(
        cap(stroke.axis.end, along).chain(cap(stroke.axis.start, -along)).collect(),
        Vec::new(),
    )
}
