//! Adds up the rows of a scan, and judges whether enough is swept.

use geo::Coord;

use super::residue::Residue;
use super::scan::{self, Row, Scan};
use super::spans::Spans;
use super::{SLACK, Scene};
use crate::error::{Error, Result};
use crate::warning::{WarningKind, Warnings};

/// The work ground by its fate, in square metres.
#[derive(Default)]
pub(super) struct Coverage {
    pub swept: f64,
    pub missed: Patches,
    pub unreachable: f64,
    far_from_tool: Patches,
    cut_off: Patches,
    /// Whether all that is missed is known to be slivers.
    only_slivers: bool,
}

/// Some ground, with its largest connected piece for messages.
#[derive(Default)]
pub(super) struct Patches {
    pub area: f64,
    largest: Piece,
    /// The spans of the latest row, each with the piece that has grown into it.
    growing: Vec<((f64, f64), Piece)>,
}

#[derive(Clone, Copy, Default)]
struct Piece {
    area: f64,
    /// The length and the middle of its longest span.
    width: f64,
    middle: Coord,
}

impl Piece {
    fn joined(self, other: Self) -> Self {
        let wider = if other.width > self.width { other } else { self };
        Self { area: self.area + other.area, ..wider }
    }
}

impl Patches {
    /// Where a piece forks, its first branch inherits it, so a piece may come out too small.
    fn add(&mut self, scan: &Scan, y: f64, spans: &Spans) {
        let mut below = std::mem::take(&mut self.growing).into_iter().peekable();
        for (from, to) in spans.iter() {
            let (width, middle) = (to - from, scan::to_site(Coord { x: from.midpoint(to), y }));
            let mut piece = Piece { area: width * scan.spacing, width, middle };
            self.area += piece.area;
            while let Some(((_, end), earlier)) = below.next_if(|(span, _)| span.0 < to) {
                if end > from {
                    piece = piece.joined(earlier);
                }
            }
            if piece.area > self.largest.area {
                self.largest = piece;
            }
            self.growing.push(((from, to), piece));
        }
    }
}

impl Coverage {
    pub fn add(&mut self, scan: &Scan, row: &Row) {
        self.swept += row.swept.length() * scan.spacing;
        self.unreachable += row.unreachable.length() * scan.spacing;
        self.missed.add(scan, row.y, &row.missed);
        self.far_from_tool.add(scan, row.y, &row.far_from_tool);
        self.cut_off.add(scan, row.y, &row.cut_off);
    }

    /// Takes the exact figures in place of those from the rows.
    pub fn measure_exactly(&mut self, residue: &Residue) {
        self.swept = (self.swept + self.missed.area - residue.missed).max(0.0);
        self.missed.area = residue.missed;
        self.missed.largest.middle = residue.widest.unwrap_or(self.missed.largest.middle);
        self.only_slivers = residue.widest.is_none();
    }

    /// Refuses a plan that sweeps too little. Returns the warnings of one that passes.
    pub fn judge(&self, scene: &Scene<'_>) -> Result<Warnings> {
        let Self { swept, missed, unreachable, far_from_tool, cut_off, only_slivers } = self;
        let (tool, share) = (scene.job.tool_width, scene.job.share_of(&scene.work));
        let within_reach = swept + missed.area;
        let shortfall = if *swept < share * within_reach && !only_slivers {
            Some(format!(
                "the plan sweeps {:.2}% of the work ground within reach, not {}%; it misses {:.2} m², as at {}",
                (swept / within_reach * 1e4).floor() / 100.0,
                (share * 1e6).round() / 1e4,
                missed.area,
                scene.position(missed.largest.middle)
            ))
        } else if *swept == 0.0 && *unreachable > 0.0 {
            Some(format!("the plan sweeps none of the {unreachable:.2} m² of work ground"))
        } else {
            let Piece { width, area, .. } = far_from_tool.largest;
            (width > SLACK && !scene.job.is_edges_only() && area > scene.job.left_in_a_corner())
                .then(|| {
                    format!(
                        "the work ground at {} is more than a tool's width from every lap and lane",
                        scene.position(far_from_tool.largest.middle)
                    )
                })
        };
        let mut warnings = Warnings::default();
        match (shortfall, scene.job.trips) {
            (Some(fault), None) => return Err(Error::rejected(fault)),
            (Some(_), Some(_)) => warnings.add(
                WarningKind::LeftOut,
                format!("the trips allowed leave out {:.2} m² of the work ground", missed.area),
            ),
            (None, _) => {}
        }
        // Every site has a rim and corners that a round body cannot sweep, so those get no warning.
        let Piece { area, middle, .. } = cut_off.largest;
        if area > (4.0 * tool * tool).min(0.01 * (within_reach + unreachable)) {
            warnings.add(WarningKind::LeftOut, format!(
                "no start can reach the work ground round {}, of {area:.2} m² or more; in all, with the rim along the walls, {unreachable:.2} m² is left out",
                scene.position(middle)
            ));
        }
        Ok(warnings)
    }
}
