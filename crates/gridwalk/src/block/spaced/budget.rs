//! Counts the steps of the spaced search against its effort, and hears the caller's stop.

use crate::{Effort, Search};

/// The steps of normal effort: a fixed number, and more for each cell.
const STEPS: u64 = 50_000_000;
const STEPS_A_CELL: u64 = 400;
const STEPS_BETWEEN_REPORTS: u64 = 1 << 18;

pub(super) struct OutOfEffort;

pub(super) struct Budget<'a> {
    search: Search<'a>,
    spent: u64,
    next_report: u64,
    limit: u64,
}

impl<'a> Budget<'a> {
    pub fn new(search: &Search<'a>, cells: usize) -> Self {
        let normal = STEPS + STEPS_A_CELL * cells as u64;
        let limit = match search.effort {
            Effort::Fast => normal / 10,
            Effort::Normal => normal,
            Effort::Best => normal * 15,
        };
        Self { search: *search, spent: 0, next_report: 0, limit }
    }

    /// Once this fails, it fails ever after.
    pub fn spend(&mut self, steps: usize) -> Result<(), OutOfEffort> {
        self.spent += steps as u64;
        if self.spent >= self.next_report {
            if self.search.advance(self.spent as f64 / self.limit as f64) >= 1.0 {
                self.spent = self.spent.max(self.limit);
                return Err(OutOfEffort);
            }
            self.next_report = self.spent + STEPS_BETWEEN_REPORTS;
        }
        Ok(())
    }
}
