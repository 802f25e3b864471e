//! What each effort allows on cells, and how work grows with the map.
//!
//! No number here decides whether a plan is valid. Those that only one stage needs stand at the
//! top of its file.

use std::ops::RangeInclusive;

use crate::Effort;

/// The work of each stage at one effort. Factors are 1 at normal effort.
pub(super) struct Tuning {
    /// The most cells for which first walks come from maximum matchings.
    pub largest_matched: usize,
    /// With `None`, a walk gets one short cold run.
    pub annealing: Option<Annealing>,
    /// The factor on the steps of the bound's relaxation. With `None`, only colours bound a walk.
    pub relaxation: Option<f64>,
    /// The factor on the steps that put one robot's pieces in order. With `None`, they stay.
    pub ordering: Option<f64>,
    /// The factor on the steps that share pieces between trips and robots.
    pub sharing: f64,
    /// The rounds of sharing and polishing.
    pub sharing_rounds: RangeInclusive<usize>,
    /// How many ports around each get an exact cost when pieces are shared.
    pub near_ports: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Annealing {
    /// The factor on its steps.
    pub work: f64,
    /// The steps for each cell that one generation of runs should have.
    pub generation_steps: f64,
    pub most_generations: f64,
    /// It stops within this factor of the lowest cost to expect.
    pub good_enough: f64,
}

impl Tuning {
    pub fn of(effort: Effort) -> Self {
        match effort {
            Effort::Fast => Self {
                largest_matched: 4000,
                annealing: None,
                relaxation: None,
                ordering: None,
                sharing: 0.0,
                sharing_rounds: 1..=1,
                near_ports: 12,
            },
            Effort::Normal => Self {
                largest_matched: usize::MAX,
                annealing: Some(Annealing {
                    work: 1.0,
                    generation_steps: 2500.0,
                    most_generations: 10.0,
                    good_enough: 1.0015,
                }),
                relaxation: Some(1.0),
                ordering: Some(1.0),
                sharing: 1.0,
                sharing_rounds: 2..=8,
                near_ports: 32,
            },
            Effort::Best => Self {
                largest_matched: usize::MAX,
                annealing: Some(Annealing {
                    work: 18.0,
                    generation_steps: 8000.0,
                    most_generations: 30.0,
                    good_enough: 1.0,
                }),
                relaxation: Some(8.0),
                ordering: Some(15.0),
                sharing: 15.0,
                sharing_rounds: 2..=30,
                near_ports: 48,
            },
        }
    }
}

/// A job gets one unit of work, about a CPU second, plus its cells divided by this.
const CELLS_A_UNIT: f64 = 10_000.0;

/// The units that the steps of one walk's search get. The cap leaves time for the stages whose
/// work cannot be capped.
pub(super) fn search_units(cells: f64) -> f64 {
    const MOST: f64 = 22.0;
    (1.0 + cells / CELLS_A_UNIT).min(MOST)
}

/// The units that a whole tour of `work` cells takes at share 1.
pub(crate) fn tour_units(work: usize) -> f64 {
    const MOST: f64 = 30.0;
    (1.0 + work as f64 / CELLS_A_UNIT).min(MOST)
}

/// The units of a fleet or a visit: a tour's, but fewer for a small job, which is soon solved.
pub(crate) fn job_units(work: usize) -> f64 {
    const SMALL: f64 = 500.0;
    tour_units(work) * (work as f64 / SMALL).min(1.0)
}
