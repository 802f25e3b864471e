//! What each effort allows a visit, beside what it allows the tours that a visit calls for.

use crate::Effort;
use crate::cover::cells::tuning::job_units;

/// The most cells for which the exact search usually finishes at normal effort. On more it gets
/// less work.
const MOST_LIKELY_EXACT: usize = 25;

pub(super) struct Tuning {
    /// How many tours of the nearest cells are pruned for a first walk.
    pub first_tours: usize,
    /// The rounds of growing, reordering and pruning.
    pub rounds: usize,
    /// The most states of the exact search.
    pub states: usize,
}

impl Tuning {
    /// For a visit of `count` cells.
    pub fn of(effort: Effort, count: usize) -> Self {
        let rounds = |cells_a_unit: f64, least, most| {
            (cells_a_unit * job_units(count) / count as f64).clamp(least, most) as usize
        };
        match effort {
            Effort::Fast => Self { first_tours: 1, rounds: 0, states: 10_000 },
            Effort::Normal => Self {
                first_tours: 2,
                rounds: rounds(3e4, 2.0, 30.0),
                states: if count > MOST_LIKELY_EXACT { 100_000 } else { 600_000 },
            },
            Effort::Best => {
                Self { first_tours: 2, rounds: rounds(2e5, 8.0, 200.0), states: 2_000_000 }
            }
        }
    }
}
