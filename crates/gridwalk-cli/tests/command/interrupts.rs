//! Ctrl-C.
#![cfg(target_os = "linux")]

use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::scratch::{Run, Scratch};

/// Starts gridwalk, and interrupts it once it has `threads` threads. The second is the one that
/// listens for Ctrl-C, and any further ones search.
fn interrupted(scratch: &Scratch, args: &str, threads: usize) -> Run {
    let mut command = scratch.command(args);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child: Child = command.spawn().unwrap();
    let _kept_open = child.stdin.take();
    while fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < threads {
        assert!(child.try_wait().unwrap().is_none(), "{args} ended by itself");
        thread::sleep(Duration::from_millis(1));
    }
    let signal = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    Run::new(args, child.wait_with_output().unwrap())
}

#[test]
fn during_the_search_it_writes_the_best_checked_plan() {
    let scratch = Scratch::new();
    let args = "cover examples/floor-plan.png --turn-cost 2 --effort best --threads 2 -o plan.json";
    interrupted(&scratch, args, 4).exits(130);
    scratch.run("check examples/floor-plan.png plan.json").exits(0);
}

#[test]
fn before_the_search_it_ends_at_once_and_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("plan.json", "an earlier plan");
    let before = scratch.files();
    interrupted(&scratch, "cover - -o plan.json", 2).exits(130);
    assert!(scratch.files() == before);
}
