//! How hard a job searches, and how its caller watches and stops it.
//!
//! Effort counts in steps of work, and work is split into fixed parts with a seed each, so one
//! seed gives one plan on any number of threads. Only `stop_when` and `pace` make runs differ.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::SeedableRng;
use rayon::Yield;

use crate::abandon;
use crate::error::{Error, Result};
use crate::limits::Limit;

pub(crate) type Rng = rand_xoshiro::Xoshiro256PlusPlus;

const THREADS: Limit = Limit::new(1024, "threads", "ask for fewer");

/// How long a job searches.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub enum Effort {
    /// A good construction with little search.
    Fast,
    /// About a second on a small map.
    #[default]
    Normal,
    /// Some fifteen times the work of `Normal`.
    Best,
}

/// The effort, seed, threads and callbacks of a run.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub(crate) effort: Effort,
    seed: u64,
    threads: usize,
    progress: &'a (dyn Fn(f64) + Sync),
    stop: &'a (dyn Fn() -> bool + Sync),
    pace: &'a (dyn Fn() -> f64 + Sync),
    abandoned: Option<&'a Arc<AtomicBool>>,
    /// The shares of the whole run at which this stage begins and ends.
    span: (f64, f64),
}

impl Default for Search<'_> {
    fn default() -> Self {
        Self {
            effort: Effort::Normal,
            seed: 0,
            threads: 0,
            progress: &|_| (),
            stop: &|| false,
            pace: &|| 0.0,
            abandoned: None,
            span: (0.0, 1.0),
        }
    }
}

impl std::fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search")
            .field("effort", &self.effort)
            .field("seed", &self.seed)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

impl<'a> Search<'a> {
    /// Normal effort with seed 0 on every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long to search. The default is [`Effort::Normal`].
    #[must_use]
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// The seed of every random choice. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many threads share the search. The default, 0, uses rayon's global pool, which has
    /// one for each core, or the pool that the caller runs in.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Hears the share of the work done, from 0 to 1. Calls may come from any thread, so shares
    /// can arrive slightly out of order.
    #[must_use]
    pub fn on_progress(self, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Ends the search once `stop` returns true and a valid plan exists. The job returns that plan.
    #[must_use]
    pub fn stop_when(self, stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { stop, ..self }
    }

    /// Ends the job soon after `flag` is set, plan or no plan, with an error of the kind
    /// [`Undecided`](crate::ErrorKind::Undecided). The job runs on threads of its own. A program
    /// that is built with `panic = "abort"` cannot abandon one.
    #[must_use]
    pub fn abandon_on(self, flag: &'a Arc<AtomicBool>) -> Self {
        Self { abandoned: Some(flag), ..self }
    }

    /// Fits the search into a time limit: `used` returns the share of the time that has gone. The
    /// search skips ahead wherever it falls behind, which gives better plans than a sudden stop.
    #[must_use]
    pub fn pace(self, used: &'a (dyn Fn() -> f64 + Sync)) -> Self {
        Self { pace: used, ..self }
    }

    /// Runs `job` on this search's threads.
    pub(crate) fn on_threads<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        THREADS.admit(self.threads as u64).map_err(|error| error.about("threads"))?;
        if self.threads == 0 && self.abandoned.is_none() {
            return rayon::scope(|_| job());
        }
        let flag = self.abandoned.cloned();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .start_handler(move |_| flag.iter().for_each(abandon::watch))
            .build();
        let refusal =
            |cause| Error::bad_input(format!("cannot start threads ({cause}); ask for fewer"));
        let pool = pool.map_err(|cause| refusal(cause).about("threads"))?;
        abandon::caught(|| pool.install(job))
    }

    /// Runs both, and gives `background` the time for which `main` leaves a thread idle. Between its
    /// steps it calls the function that it is given, which takes on the work that `main` has to share.
    /// Under a time limit it does not give way, as it might get no time at all.
    pub(crate) fn with_background<M: Send, B: Send>(
        &self,
        main: impl FnOnce() -> M + Send,
        background: impl FnOnce(&dyn Fn()) -> B + Send,
    ) -> (M, B) {
        let (is_running, has_limit) = (AtomicBool::new(false), (self.pace)() > 0.0);
        let give_way = || {
            while is_running.load(Relaxed) {
                abandon::checkpoint();
                if rayon::yield_now() != Some(Yield::Executed) {
                    break;
                }
            }
        };
        let (second, first) = rayon::join(
            || background(&give_way),
            || {
                is_running.store(!has_limit, Relaxed);
                let result = main();
                is_running.store(false, Relaxed);
                result
            },
        );
        (first, second)
    }

    /// The stage that takes this search from share `from` to share `to` of its work.
    pub(crate) fn stage(&self, from: f64, to: f64) -> Self {
        Self { span: (self.overall(from), self.overall(to)), ..*self }
    }

    /// The same search with a seed of its own for each number.
    pub(crate) fn reseeded(&self, number: u64) -> Self {
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed);
        Self { seed, ..*self }
    }

    /// One of several parts that run side by side: it has a seed of its own, and reports nothing.
    pub(crate) fn part(&self, number: u64) -> Self {
        Self { progress: &|_| (), ..self.reseeded(number) }
    }

    pub(crate) fn rng(&self) -> Rng {
        Rng::seed_from_u64(self.seed)
    }

    /// Reports that share `done` of this stage is done, and returns the share to go on from: more
    /// than `done` if time is short, and 1 if the stage has to end.
    pub(crate) fn advance(&self, done: f64) -> f64 {
        abandon::checkpoint();
        let (from, to) = self.span;
        let due = ((self.pace)() - from) / (to - from);
        let done = if (self.stop)() { 1.0 } else { done.max(due).min(1.0) };
        (self.progress)(self.overall(done));
        done
    }

    /// Whether this stage has to end now.
    pub(crate) fn is_over(&self) -> bool {
        abandon::checkpoint();
        (self.stop)() || (self.pace)() >= self.span.1
    }

    fn overall(&self, share: f64) -> f64 {
        self.span.0 + share * (self.span.1 - self.span.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn background_work_lends_its_thread_to_the_main_work() {
        let (search, lent) = (Search::new().threads(2), std::sync::OnceLock::new());
        // The main work goes on only once the other thread has taken its second half.
        let wait = || {
            (0..10_000).take_while(|_| lent.get().is_none()).for_each(|_| {
                std::thread::sleep(std::time::Duration::from_millis(1));
            });
        };
        let is_done = AtomicBool::new(false);
        let main = || {
            rayon::join(wait, || lent.get_or_init(rayon::current_thread_index));
            is_done.store(true, Relaxed);
        };
        let background = |give_way: &dyn Fn()| {
            while !is_done.load(Relaxed) {
                give_way();
            }
            rayon::current_thread_index()
        };
        let ((), thread) =
            search.on_threads(|| Ok(search.with_background(main, background))).unwrap();
        assert_eq!(lent.get(), Some(&thread));
    }
}
