//! The boustrophedon decomposition: blocks of lanes that can be worked side by side in one go.

use geo::Line;

use super::rows::{Rows, Span, overlap};

/// Lanes on rows that follow one another, each beside the next and beside no other.
#[derive(Clone)]
pub(crate) struct Block {
    /// Each points the way that its row is driven.
    pub lanes: Vec<Line>,
    /// The metres along which it borders the lanes of other blocks.
    pub seam: f64,
}

/// O(n log n) for n lanes.
pub(crate) fn blocks(rows: &Rows) -> Vec<Block> {
    let beside = |lanes: &[Span], (from, to): Span| {
        lanes.partition_point(|lane| lane.1 <= from)..lanes.partition_point(|lane| lane.0 < to)
    };
    let mut blocks: Vec<Block> = Vec::new();
    let (mut below, mut owners): (&[Span], Vec<usize>) = (&[], Vec::new());
    for (row, lanes) in (rows.first..).zip(&rows.lanes) {
        let add = |&lane: &Span| {
            let under = beside(below, lane);
            let goes_on = under.len() == 1 && beside(lanes, below[under.start]).len() == 1;
            let number = if goes_on { owners[under.start] } else { blocks.len() };
            if !goes_on {
                blocks.push(Block { lanes: Vec::new(), seam: 0.0 });
                for other in under {
                    let shared = overlap(lane, below[other]);
                    blocks[number].seam += shared;
                    blocks[owners[other]].seam += shared;
                }
            }
            let span = if row % 2 == 0 { lane } else { (lane.1, lane.0) };
            blocks[number].lanes.push(rows.grid.line(row, span));
            number
        };
        owners = lanes.iter().map(add).collect();
        below = lanes;
    }
    blocks
}
