//! The numbers that trade planning time against driving time, and ground missed against both.
//!
//! None of them decides whether a plan is safe or complete. Numbers that only one stage needs
//! stand at the top of its file.

use crate::limits::Limit;
use crate::{Effort, Search};

pub(super) const STRIPS: Limit =
    Limit::new(300_000, "laps and lanes", "plan the map in zones, or clean it of specks");

/// The work that a search may spend, where 1 is normal.
pub(super) fn work_factor(effort: Effort) -> f64 {
    match effort {
        Effort::Fast => 0.12,
        Effort::Normal => 1.0,
        Effort::Best => 15.0,
    }
}

/// The part of `search` for the item of this `number`, among `count` that get equal time.
pub(super) fn share_of<'a>(search: &Search<'a>, number: usize, count: usize) -> Search<'a> {
    let share = |number: usize| number as f64 / count as f64;
    let stage = search.stage(share(number), share(number + 1));
    if number == 0 { stage } else { stage.reseeded(number as u64) }
}

/// The shares of the ground that the stages may leave unswept. Each is less than the rules allow:
/// the rest is a reserve for the errors of measuring.
#[derive(Clone, Copy)]
pub(crate) struct Allowances {
    /// For smoothing the laps.
    pub laps: f64,
    /// For polishing a whole route.
    pub polish: f64,
    /// Polishing gets this much more where it hides nothing between the scanlines.
    pub polish_bonus: f64,
    /// The most that the final audit lets by.
    pub audit: f64,
}

impl Allowances {
    pub fn new(share_to_sweep: f64) -> Self {
        /// Scanlines cannot tell less than this from nothing. An exact count takes over from here.
        const FINEST: f64 = 0.0003;
        let allowed = (1.0 - share_to_sweep).max(FINEST);
        Self {
            laps: 0.38 * allowed,
            polish: 0.85 * allowed,
            polish_bonus: 0.04 * allowed,
            audit: 0.94 * allowed,
        }
    }
}

/// Scanlines to a lane's spacing, where memory allows.
pub(super) const SCANLINES_TO_SEARCH: f64 = 7.0;
pub(super) const SCANLINES_TO_MEASURE: f64 = 15.0;

/// The work of one polishing at normal effort.
#[derive(Clone, Copy)]
pub(crate) struct PolishWork {
    /// To each corner, unless the scanlines run out first.
    pub visits: f64,
    /// The tries of a visit.
    pub tries: u32,
    /// The scanlines to price in all, and at least for each corner.
    pub rows: f64,
    pub least_rows: f64,
}

impl PolishWork {
    pub const LAPS: Self = Self { visits: 24.0, tries: 24, rows: 1.3e6, least_rows: 120.0 };
    pub const ROUTE: Self = Self { visits: 100.0, tries: 44, rows: 6.4e6, least_rows: 700.0 };

    pub fn times(self, factor: f64) -> Self {
        let Self { visits, tries, rows, least_rows } = self;
        Self {
            visits: factor * visits,
            tries,
            rows: factor * rows,
            least_rows: factor * least_rows,
        }
    }
}

/// The first temperatures of annealing, as shares of a U-turn.
pub(super) const LAPS_HEAT: f64 = 0.05;
pub(super) const ROUTE_HEAT: f64 = 0.022;

/// The steps of one ordering at normal effort.
pub(super) fn ordering_steps(strips: usize) -> f64 {
    const IN_ALL: f64 = 2.5e6;
    const LEAST_A_STRIP: f64 = 600.0;
    const MOST_A_STRIP: f64 = 6000.0;
    IN_ALL.clamp(LEAST_A_STRIP * strips as f64, MOST_A_STRIP * strips as f64)
}

/// How often ordering and polishing take turns.
pub(super) fn rounds(work_factor: f64) -> u32 {
    const AT_NORMAL_EFFORT: u32 = 4;
    if work_factor < 0.5 { 1 } else { AT_NORMAL_EFFORT + work_factor.log2() as u32 }
}

/// The steps of sharing strips between trips and robots at normal effort.
pub(super) fn sharing_steps(strips: usize) -> f64 {
    const A_STRIP: f64 = 100.0;
    const MOST: f64 = 40_000.0;
    (A_STRIP * strips as f64).min(MOST)
}

/// The squares of the lattice on which the ground is divided into rooms.
pub(super) fn room_squares(work_factor: f64) -> f64 {
    const AT_NORMAL_EFFORT: f64 = 12_000.0;
    const MOST: f64 = 30_000.0;
    (AT_NORMAL_EFFORT * work_factor.sqrt()).min(MOST)
}
