//! Runs the library on other threads, while the caller's thread hears signals and calls back.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::messages::{exception, raised};

/// Short enough for Ctrl-C to feel immediate.
const POLL_EVERY: Duration = Duration::from_millis(50);
/// In bytes: what a program's main thread has, where the command reads and writes.
const STACK: usize = 8 << 20;

/// Waits for `work` and lets other Python threads run. On Ctrl-C it leaves `work` to end alone.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, gridwalk::Error> + Send + 'static,
) -> PyResult<T> {
    run_polling(py, work, || Ok(()))
}

/// As [`run`], and calls `poll` now and then. An error from that also ends the wait.
pub fn run_polling<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, gridwalk::Error> + Send + 'static,
    mut poll: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    // Each call has its own pool. The threads of a global one would be missing after a fork.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK).build();
    let pool = pool.map_err(|cause| PyRuntimeError::new_err(format!("no threads: {cause}")))?;
    let (sender, mut receiver) = mpsc::channel();
    // Sending fails only if the caller has stopped waiting.
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(POLL_EVERY)) {
            Ok(Ok(outcome)) => return outcome.map_err(raised),
            Ok(Err(panic)) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref().copied()).unwrap_or("no reason given");
                return Err(exception("Bug", format!("gridwalk failed, which is a bug: {text}")));
            }
            Err(_) => py.check_signals().and_then(|()| poll())?,
        }
    }
}
