//! The clock, progress bar and Ctrl-C that the library leaves to its caller.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use gridwalk::Plan;
use gridwalk::settings::{Job, Settings};
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::Result;
use crate::interrupt;

/// Shorter runs show no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_STEPS: u64 = 1000;

/// Runs `job`. The time limit counts from `began`, when the command did.
pub fn run(job: &Job<'_>, settings: &Settings, began: Instant) -> Result<Plan> {
    let bar = io::stderr().is_terminal().then(Bar::default);
    let progress = |share: f64| {
        if share > 0.0 && !interrupt::is_asked() {
            interrupt::plan_is_in_sight();
        }
        if let Some(bar) = bar.as_ref().filter(|_| began.elapsed() > BAR_DELAY) {
            bar.show(share);
        }
    };
    let used = share_used(settings, began);
    let stop = || interrupt::is_asked() || used() >= 1.0;
    let search = settings.search()?.on_progress(&progress).pace(&used).stop_when(&stop);
    interrupt::search_begins();
    let plan = job.run(&search);
    interrupt::plan_is_in_sight();
    Ok(plan?)
}

/// The share of the time limit that has gone since `began`. Without a limit it stays 0.
pub fn share_used(settings: &Settings, began: Instant) -> impl Fn() -> f64 + Sync + use<> {
    let limit = settings.time_limit();
    move || limit.map_or(0.0, |limit| began.elapsed().div_duration_f64(limit).min(1.0))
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
