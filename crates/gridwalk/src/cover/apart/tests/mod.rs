//! Fleets that keep apart, replayed tick by tick: on time, and with random delays.

mod cells;
mod sites;

use rand::RngExt;

use crate::search::Rng;
use crate::{Effort, Passing, Search};

fn quick() -> Search<'static> {
    Search::new().effort(Effort::Fast).threads(1)
}

/// A plan as a test replays it. A robot's progress is the time at which the plan has it there.
struct Replay<'a, P> {
    robots: usize,
    makespan: f64,
    tick: f64,
    passings: &'a [Passing<P>],
    /// Whether two robots touch, each at its own progress.
    touch: &'a dyn Fn([(usize, f64); 2]) -> bool,
}

impl<P> Replay<'_, P> {
    fn any_touch(&self, progress: &[f64]) -> bool {
        let touch = |a: usize, b: usize| (self.touch)([(a, progress[a]), (b, progress[b])]);
        (0..self.robots).any(|a| (0..a).any(|b| touch(a, b)))
    }

    fn touches_on_time(&self) -> bool {
        let ticks = (self.makespan / self.tick) as u32 + 1;
        (0..=ticks).any(|tick| self.any_touch(&vec![f64::from(tick) * self.tick; self.robots]))
    }

    /// Robots stop, crawl and hurry at random, and keep the order of passing. All have to get home.
    fn touches_when_late(&self, rng: &mut Rng) -> bool {
        let (mut progress, mut paces) = (vec![0.0; self.robots], vec![0.0; self.robots]);
        while progress.iter().any(|&got| got < self.makespan) {
            let mut can_go_on = false;
            for robot in 0..self.robots {
                if rng.random_bool((10.0 * self.tick / self.makespan).min(0.3)) {
                    paces[robot] = [0.0, 0.3, 1.0, 2.0][rng.random_range(0..4)];
                }
                let binding = self
                    .passings
                    .iter()
                    .filter(|rule| rule.robot == robot && progress[rule.lets_pass] < rule.until);
                let stop = binding.map(|rule| rule.time).fold(self.makespan, f64::min);
                can_go_on |= progress[robot] < stop;
                progress[robot] = stop.min(progress[robot] + paces[robot] * self.tick);
            }
            assert!(can_go_on, "the robots wait for each other at {progress:?}");
            if self.any_touch(&progress) {
                return true;
            }
        }
        false
    }

    /// Asserts that the robots keep apart. Returns whether they need the order of passing for that.
    fn assert_safe(&self, rng: &mut Rng, case: &str) -> bool {
        assert!(!self.touches_on_time(), "on time: {case}");
        assert!((0..3).all(|_| !self.touches_when_late(rng)), "late: {case}");
        (0..3).any(|_| Self { passings: &[], ..*self }.touches_when_late(rng))
    }
}
