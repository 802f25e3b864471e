//! The `gridwalk` command: flags, messages, progress and files around the library.

mod args;
mod console;
mod contest;
mod failure;
mod flags;
mod interrupt;
mod jobs;
mod manual;
mod output;
mod search;
mod source;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Cli, Command};
use crate::failure::{Exit, Result};

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Contest(args) => return contest::run(args),
        Command::Cover(args) => jobs::plan::run(&args),
        Command::Visit(args) => jobs::plan::run(&args),
        Command::Block(args) => jobs::plan::run(&args),
        Command::Check(args) => jobs::check::run(&args),
        Command::Show(args) => jobs::show::run(&args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { command } => manual::man_page(&command),
        Command::Schema => manual::schema(),
    };
    exit_code(outcome)
}

/// Reports a failure, and picks the exit code.
fn exit_code(outcome: Result<()>) -> ExitCode {
    if let Err(failure) = &outcome {
        console::tell(format_args!("error: {failure}"));
    }
    match outcome.err().map(|failure| failure.exit()) {
        None | Some(Exit::Undecided) if interrupt::is_asked() => (Exit::Interrupted as u8).into(),
        None => ExitCode::SUCCESS,
        Some(exit) => (exit as u8).into(),
    }
}
