//! Counts the steps of the spaced search against its effort, and hears the caller's stop.

use crate::{Effort, Search};

const STEPS_BETWEEN_REPORTS: u64 = 1 << 18;

pub(super) struct OutOfEffort;

pub(super) struct Meter<'a> {
    search: Search<'a>,
    spent: u64,
    next_report: u64,
    budget: u64,
}

impl<'a> Meter<'a> {
    pub fn new(search: &Search<'a>, cells: usize) -> Self {
        let normal = 50_000_000 + 400 * cells as u64;
        let budget = match search.effort {
            Effort::Fast => normal / 10,
            Effort::Normal => normal,
            Effort::Best => normal * 15,
        };
        Self { search: *search, spent: 0, next_report: 0, budget }
    }

    /// Once this fails, it fails ever after.
    pub fn spend(&mut self, steps: usize) -> Result<(), OutOfEffort> {
        self.spent += steps as u64;
        if self.spent >= self.next_report {
            if self.search.advance(self.spent as f64 / self.budget as f64) >= 1.0 {
                self.spent = self.spent.max(self.budget);
                return Err(OutOfEffort);
            }
            self.next_report = self.spent + STEPS_BETWEEN_REPORTS;
        }
        Ok(())
    }
}
