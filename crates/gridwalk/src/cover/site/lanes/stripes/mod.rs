//! Stripes: the zones of some ground, and the grids of rows that are worth trying in each.

mod blocks;
mod rows;
mod zones;

use geo::{BooleanOps, MultiPolygon};

pub(crate) use self::blocks::{Block, blocks};
use self::rows::{RowGrid, Rows};
use self::zones::{Zone, zones};
use crate::cover::site::headlands::Infield;
use crate::cover::site::lanes::parallels::{Laying, side_by_side};
use crate::cover::site::remainder::{self, DoneRows};
use crate::cover::site::route::{Course, StretchKind};
use crate::cover::site::rules::LaneRules;
use crate::cover::site::space::{ROUNDING, Region};
use crate::sorting::SortByNumber;

/// Where the rows overhang the ground, these shares of the overhang lie on their right.
const OVERHANGS: [f64; 5] = [0.5, 0.0, 1.0, 0.25, 0.75];
/// In metres. Rows keep this far within an edge that they would run along.
const INSET: f64 = 4.0 * ROUNDING;
/// In lane spacings: the longest gap that a curved lane drives on over.
const LONGEST_GAP: f64 = 10.0;

/// The lanes of one zone at one angle.
pub(crate) struct Stripes {
    /// The zone's parts that are still to do and that are done. A transit keeps off both.
    pub crop: [MultiPolygon; 2],
    /// The ways to lay its rows, the most promising first. There is at least one.
    pub rows: Vec<Rows>,
    /// Blocks of lanes along a guide. The rows then hold none.
    pub curves: Vec<Vec<Course>>,
}

/// The stripes of `infield`, at the angle that is given or else as its shape needs.
pub(crate) fn stripes(
    region: &Region<'_>,
    infield: &Infield,
    rules: &LaneRules<'_>,
) -> Vec<Stripes> {
    let (space, spacing) = (region.space, region.space.spacing());
    let LaneRules { angle, anchor, guide, ref done } = *rules;
    let zones = match angle {
        Some(angle) => vec![Zone { ground: infield.ground.clone(), headings: vec![angle] }],
        None => zones(&space.machine, &infield.ground),
    };
    // With no laps the lanes run up to the edge, and turn on a headland of their own ends.
    let within_ends = infield.bare_edge.as_ref().map(|edge| space.offset(edge, -spacing / 2.0));
    let of_zone = |Zone { ground, headings }: Zone| {
        let left = remainder::left_of(region, &ground, done);
        let given = angle.zip(anchor).map(|(heading, anchor)| RowGrid { heading, anchor, spacing });
        let begun = remainder::rows_of(done, &ground, angle, spacing);
        let grids = match (given, begun, &infield.bare_edge) {
            (Some(given), ..) => vec![given, given.reversed()],
            (_, Some(DoneRows { heading, anchor, pitch }), _) => {
                vec![RowGrid { heading, anchor, spacing: pitch }]
            }
            (.., Some(edge)) if done.is_empty() => {
                let track = edge.intersection(&space.offset(&ground, spacing / 2.0));
                headings
                    .iter()
                    .flat_map(|&heading| from_edge_to_edge(&track, heading, spacing))
                    .collect()
            }
            _ => {
                headings.iter().flat_map(|&heading| overhanging(&left, heading, spacing)).collect()
            }
        };
        let laying = Laying {
            is_open: &|line| space.can_sweep(line),
            longest_gap: LONGEST_GAP * spacing,
            least_area: 0.0,
        };
        let curves = guide.map(|guide| side_by_side(guide.rows(&left, &laying), spacing));
        let courses = |block: Vec<_>| {
            block.into_iter().map(|lane| Course::through(lane, StretchKind::Lane)).collect()
        };
        let (none, count) = (MultiPolygon::empty(), if guide.is_some() { 1 } else { usize::MAX });
        let mut rows: Vec<_> = grids
            .into_iter()
            .take(count)
            .map(|grid| Rows::new(region, if guide.is_some() { &none } else { &left }, grid))
            .map(|rows| (rows.seconds(region), rows))
            .collect();
        rows.sort_rising(|it| it.0);
        let swept = if done.is_empty() { MultiPolygon::empty() } else { ground.difference(&left) };
        let crop = [left, swept].map(|part| {
            within_ends.as_ref().map_or_else(|| part.clone(), |within| part.intersection(within))
        });
        Stripes {
            crop,
            rows: rows.into_iter().map(|(_, rows)| rows).collect(),
            curves: curves.into_iter().flatten().map(courses).collect(),
        }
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
