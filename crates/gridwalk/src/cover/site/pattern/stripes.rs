//! Stripes: the zones of some ground, and the grids of rows that are worth trying in each.

use geo::{BooleanOps, Coord, MultiPolygon};

use super::laps::Laps;
use super::remainder;
use super::rows::{RowGrid, Rows};
use super::zones::{Zone, zones};
use crate::cover::site::coverage::DoneLines;
use crate::cover::site::space::{ROUNDING, Region};

/// Where the rows overhang the ground, these shares of the overhang lie on their right.
const OVERHANGS: [f64; 5] = [0.5, 0.0, 1.0, 0.25, 0.75];
/// In metres. Rows keep this far within an edge that they would run along.
const INSET: f64 = 4.0 * ROUNDING;

/// The lanes of one zone at one angle.
pub(super) struct Stripes {
    /// The zone's parts that are still to do and that are done. A transit keeps off both.
    pub crop: [MultiPolygon; 2],
    /// The ways to lay its rows, the most promising first. There is at least one.
    pub rows: Vec<Rows>,
}

/// The stripes inside `laps`, at a given `angle` and through an `anchor` or else as the shape needs.
pub(super) fn stripes(
    region: &Region<'_>,
    laps: &Laps,
    (angle, anchor): (Option<f64>, Option<Coord>),
    done: &[DoneLines],
) -> Vec<Stripes> {
    let (space, spacing) = (region.space, region.space.spacing());
    let zones = match angle {
        Some(angle) => vec![Zone { ground: laps.inner.clone(), headings: vec![angle] }],
        None => zones(&space.machine, &laps.inner),
    };
    // With no laps the lanes run up to the edge, and turn on a headland of their own ends.
    let within_ends = laps.nests.is_empty().then(|| space.offset(&laps.outermost, -spacing / 2.0));
    let of_zone = |Zone { ground, headings }: Zone| {
        let left = remainder::left_of(region, &ground, done);
        let given = angle.zip(anchor).map(|(heading, anchor)| RowGrid { heading, anchor, spacing });
        let grids = match (given, remainder::rows_of(done, &ground, angle, spacing)) {
            (None, Some(begun)) => vec![begun],
            (Some(given), _) => vec![given, given.reversed()],
            _ if laps.nests.is_empty() && done.is_empty() => {
                let track = laps.outermost.intersection(&space.offset(&ground, spacing / 2.0));
                headings
                    .iter()
                    .flat_map(|&heading| from_edge_to_edge(&track, heading, spacing))
                    .collect()
            }
            _ => {
                headings.iter().flat_map(|&heading| overhanging(&left, heading, spacing)).collect()
            }
        };
        let mut rows: Vec<_> = grids
            .into_iter()
            .map(|grid| Rows::new(region, &left, grid))
            .map(|rows| (rows.seconds(region), rows))
            .collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let swept = if done.is_empty() { MultiPolygon::empty() } else { ground.difference(&left) };
        let crop = [left, swept].map(|part| {
            within_ends.as_ref().map_or_else(|| part.clone(), |within| part.intersection(within))
        });
        Stripes { crop, rows: rows.into_iter().map(|(_, rows)| rows).collect() }
    };
    zones.into_iter().map(of_zone).collect()
}

/// The fewest rows that span `ground`, shifted across it, and each way round.
fn overhanging(ground: &MultiPolygon, heading: f64, spacing: f64) -> Vec<RowGrid> {
    let (low, high) = finite(RowGrid::extent(ground, heading));
    let overhang = ((high - low - INSET) / spacing).ceil() * spacing - (high - low);
    let grid = |share: f64| RowGrid::at(heading, low - share * overhang + spacing / 2.0, spacing);
    OVERHANGS.map(grid).into_iter().flat_map(|grid| [grid, grid.reversed()]).collect()
}

/// Rows that close up a little, so that the first and the last run along the sides of `track`.
fn from_edge_to_edge(track: &MultiPolygon, heading: f64, spacing: f64) -> [RowGrid; 2] {
    let (low, high) = finite(RowGrid::extent(track, heading));
    let width = high - low - 2.0 * INSET;
    let grid = match width > spacing / 2.0 {
        true => RowGrid::at(heading, low + INSET, width / (width / spacing).ceil()),
        false => RowGrid::at(heading, low.midpoint(high), spacing),
    };
    [grid, grid.reversed()]
}

/// Empty ground has no extent, and any rows will do for it.
fn finite((low, high): (f64, f64)) -> (f64, f64) {
    if low <= high { (low, high) } else { (0.0, 0.0) }
}

impl Stripes {
    /// The rows for a trial of this number.
    pub fn trial(&self, number: usize) -> &Rows {
        &self.rows[number % self.rows.len()]
    }
}
