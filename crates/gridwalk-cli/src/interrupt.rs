//! Ctrl-C. The first one asks a search for its best plan so far. Before the search, or the second
//! time, it ends the process at once, though never while files are being replaced.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use crate::console;
use crate::failure::Exit;

/// How long a job that has reported no progress gets to come up with a plan.
const GRACE: Duration = Duration::from_secs(2);

static ASKED: AtomicBool = AtomicBool::new(false);
static SEARCH_BEGUN: AtomicBool = AtomicBool::new(false);
static PLAN_IN_SIGHT: AtomicBool = AtomicBool::new(false);
static REPLACING_FILES: Mutex<()> = Mutex::new(());

pub fn listen() {
    // Without a handler Ctrl-C ends the process as usual, and files are still replaced whole.
    let _ = ctrlc::set_handler(|| {
        if ASKED.swap(true, SeqCst) || !SEARCH_BEGUN.load(SeqCst) {
            quit();
        }
        console::tell("\ninterrupted: finishing the best plan so far; Ctrl-C again quits at once");
        thread::spawn(|| {
            thread::sleep(GRACE);
            if !PLAN_IN_SIGHT.load(SeqCst) {
                quit();
            }
        });
    });
}

pub fn is_asked() -> bool {
    ASKED.load(SeqCst)
}

pub fn search_begins() {
    SEARCH_BEGUN.store(true, SeqCst);
}

/// From here on, a first Ctrl-C waits for the plan, however long its check takes.
pub fn plan_is_in_sight() {
    PLAN_IN_SIGHT.store(true, SeqCst);
}

/// Runs `work` to its end, so that Ctrl-C leaves no temporary file and no half of an export.
pub fn held_off<T>(work: impl FnOnce() -> T) -> T {
    let _held = REPLACING_FILES.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}

fn quit() {
    held_off(|| {
        console::tell("\ninterrupted");
        process::exit(Exit::Interrupted as i32)
    })
}
