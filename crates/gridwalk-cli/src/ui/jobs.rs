//! Jobs, each on a thread of its own, and their results.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Instant;

use gridwalk::{Map, Plan};
use hyper::StatusCode;
use serde_json::json;

use super::reply::{self, Refusal, Reply, Result};
use super::request::Request;
use crate::search;

/// The most jobs that run at once, and the most that are kept. The oldest that has ended goes first.
const RUNNING_JOBS: usize = 4;
const KEPT_JOBS: usize = 16;

#[derive(Default)]
pub struct Jobs {
    kept: Mutex<BTreeMap<u64, Arc<Job>>>,
    /// Each thread holds a clone until it ends. One that reads a map cannot be abandoned.
    threads: Arc<()>,
}

pub struct Job {
    pub request: Request,
    /// The bits of a share, which order as the shares do.
    progress: AtomicU64,
    is_asked_to_stop: AtomicBool,
    is_abandoned: Arc<AtomicBool>,
    was_cut_short: AtomicBool,
    /// Set once the search has begun or the job has ended. Bad settings are found before.
    under_way: OnceLock<()>,
    outcome: OnceLock<Result<(Map, Plan)>>,
}

impl Jobs {
    /// Returns the job's id, once its settings have been accepted.
    pub fn start(&self, request: Request) -> Result<String> {
        let job = Arc::new(Job::new(request));
        let id = {
            let mut jobs = self.locked();
            let running = jobs.values().filter(|job| job.outcome.get().is_none()).count();
            if running >= RUNNING_JOBS || Arc::strong_count(&self.threads) > KEPT_JOBS {
                let message = format!("{RUNNING_JOBS} jobs are running; wait, or end one of them");
                return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
            }
            let (own, counted) = (job.clone(), self.threads.clone());
            let run = move || {
                own.run();
                drop(counted);
            };
            thread::Builder::new().spawn(run).map_err(Refusal::bug)?;
            let id = jobs.last_key_value().map_or(1, |(last, _)| last + 1);
            if jobs.len() >= KEPT_JOBS {
                jobs.extract_if(.., |_, job| job.outcome.get().is_some()).next();
            }
            jobs.insert(id, job.clone());
            id
        };
        job.under_way.wait();
        match job.outcome.get() {
            Some(Err(refusal)) if refusal.status == StatusCode::BAD_REQUEST => Err(refusal.clone()),
            _ => Ok(id.to_string()),
        }
    }

    pub fn find(&self, id: &str) -> Result<Arc<Job>> {
        let job = id.parse().ok().and_then(|id: u64| self.locked().get(&id).cloned());
        job.ok_or_else(|| {
            Refusal::not_found(format!("there is no job {id}; the last {KEPT_JOBS} are kept"))
        })
    }

    fn locked(&self) -> MutexGuard<'_, BTreeMap<u64, Arc<Job>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job {
    fn new(request: Request) -> Self {
        let (progress, is_asked_to_stop, was_cut_short, under_way, outcome) = Default::default();
        let is_abandoned = Arc::default();
        Self {
            request,
            progress,
            is_asked_to_stop,
            is_abandoned,
            was_cut_short,
            under_way,
            outcome,
        }
    }

    pub fn state(&self) -> Reply {
        let (state, progress, plan, warnings, error) = match self.outcome.get() {
            None => ("running", f64::from_bits(self.progress.load(Relaxed)), None, vec![], None),
            Some(Ok((map, plan))) => (
                "done",
                1.0,
                Some(plan.to_json()),
                [map.warnings(), plan.warnings()].concat(),
                None,
            ),
            Some(Err(refusal)) => ("failed", 1.0, None, vec![], Some(refusal.to_json())),
        };
        let facts =
            json!({"state": state, "progress": progress, "warnings": warnings, "error": error});
        reply::json_with(&facts, &[("plan", plan.as_deref().unwrap_or("null"))])
    }

    pub fn stop(&self) -> Reply {
        self.is_asked_to_stop.store(true, Relaxed);
        self.state()
    }

    /// Frees its place at once. A job that has ended stays as it is.
    pub fn abandon(&self) -> Reply {
        let refusal = Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "the job was abandoned");
        self.outcome.get_or_init(|| Err(refusal));
        self.is_abandoned.store(true, Relaxed);
        self.state()
    }

    pub fn result(&self) -> Result<&(Map, Plan)> {
        let running = || Refusal::new(StatusCode::CONFLICT, "the job is still running; wait");
        self.outcome.get().ok_or_else(running)?.as_ref().map_err(Refusal::clone)
    }

    /// Whether another run is sure to give the same plan.
    pub fn is_repeatable(&self) -> bool {
        !self.was_cut_short.load(Relaxed) && self.request.settings.time_limit().is_none()
    }

    fn run(&self) {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.plan()));
        self.outcome
            .get_or_init(|| outcome.unwrap_or_else(|_| Err(Refusal::bug("the job broke off"))));
        self.under_way.get_or_init(|| ());
    }

    fn plan(&self) -> Result<(Map, Plan)> {
        let settings = &self.request.settings;
        let used = search::share_used(settings, Instant::now());
        let map = self.request.read_map()?;
        self.request.report(&map)?;
        let progress = |share: f64| {
            self.progress.fetch_max(share.to_bits(), Relaxed);
        };
        let stop = || {
            self.under_way.get_or_init(|| ());
            let is_asked = self.is_asked_to_stop.load(Relaxed);
            if is_asked {
                self.was_cut_short.store(true, Relaxed);
            }
            is_asked || used() >= 1.0
        };
        let search = settings.search()?.on_progress(&progress).pace(&used).stop_when(&stop);
        let search = search.abandon_on(&self.is_abandoned);
        let plan = settings.job(&map)?.run(&search)?;
        Ok((map, plan))
    }
}
