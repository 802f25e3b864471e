//! Ends a job that nobody waits for, from any depth of its search.
//!
//! Each of the job's threads knows its flag, so the geometry needs no parameter and no `Result` for
//! it: a long loop calls [`checkpoint`], which unwinds to [`caught`].

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Error, Result};

thread_local!(static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() });

struct Abandoned;

/// For a new thread that serves one job.
pub(crate) fn watch(flag: &Arc<AtomicBool>) {
    FLAG.with(|own| drop(own.set(flag.clone())));
}

/// Does not return if the thread's job is abandoned. It takes about a nanosecond.
#[inline]
pub(crate) fn checkpoint() {
    let is_set = |flag: &OnceCell<Arc<AtomicBool>>| flag.get().is_some_and(|it| it.load(Relaxed));
    if cfg!(panic = "unwind") && FLAG.with(is_set) {
        resume_unwind(Box::new(Abandoned));
    }
}

pub(crate) fn caught<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    // Nothing that the job has changed outlives it.
    match catch_unwind(AssertUnwindSafe(job)) {
        Ok(outcome) => outcome,
        Err(cause) if cause.is::<Abandoned>() => Err(Error::undecided("the job was abandoned")),
        Err(cause) => resume_unwind(cause),
    }
}
