//! The search flags, and the clock, progress bar and Ctrl-C that the library leaves to its caller.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use gridwalk::{Effort, Plan, Search};
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::Result;
use crate::{interrupt, values};

/// Shorter runs show no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_STEPS: u64 = 1000;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// How hard to search
    #[arg(long, value_enum, default_value_t = EffortArg::Normal)]
    effort: EffortArg,
    /// One seed gives one plan, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads share the search [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Take the best plan found in this time, such as 30s or 2min
    #[arg(long, value_name = "TIME", value_parser = values::duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum EffortArg {
    Fast,
    Normal,
    Best,
}

impl SearchArgs {
    /// Runs `job`. The time limit counts from `began`, when the command did.
    pub fn run(
        &self,
        began: Instant,
        job: impl FnOnce(&Search<'_>) -> std::result::Result<Plan, gridwalk::Error>,
    ) -> Result<Plan> {
        let bar = io::stderr().is_terminal().then(Bar::default);
        let progress = |share: f64| {
            if share > 0.0 && !interrupt::is_asked() {
                interrupt::plan_is_in_sight();
            }
            if let Some(bar) = bar.as_ref().filter(|_| began.elapsed() > BAR_DELAY) {
                bar.show(share);
            }
        };
        let used = || match self.time_limit {
            Some(limit) => began.elapsed().div_duration_f64(limit).min(1.0),
            None => 0.0,
        };
        let stop = || interrupt::is_asked() || used() >= 1.0;
        let effort = match self.effort {
            EffortArg::Fast => Effort::Fast,
            EffortArg::Normal => Effort::Normal,
            EffortArg::Best => Effort::Best,
        };
        let search =
            Search::new().effort(effort).seed(self.seed).threads(self.threads.unwrap_or(0));
        interrupt::search_begins();
        let plan = job(&search.on_progress(&progress).pace(&used).stop_when(&stop));
        interrupt::plan_is_in_sight();
        Ok(plan?)
    }
}

/// A progress bar that appears when it is first shown, never runs backwards, and leaves no trace.
#[derive(Default)]
struct Bar {
    drawn: OnceLock<ProgressBar>,
    furthest: AtomicU64,
}

impl Bar {
    fn show(&self, share: f64) {
        let step = (share * BAR_STEPS as f64) as u64;
        if self.furthest.fetch_max(step, Relaxed) >= step {
            return;
        }
        let bar = self.drawn.get_or_init(|| {
            let style = ProgressStyle::with_template("planning {wide_bar} {percent:>3}%");
            ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is well formed"))
        });
        bar.set_position(step);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = self.drawn.get() {
            bar.finish_and_clear();
        }
    }
}
