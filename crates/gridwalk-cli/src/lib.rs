//! The `gridwalk` command: flags, messages, progress and files around the library.
//!
//! This is a library only so that the Python package can hold the command too. It promises no API.

mod args;
mod console;
mod contest;
mod failure;
mod flags;
mod interrupt;
mod jobs;
mod manual;
mod messages;
mod output;
mod project;
mod search;
mod source;
mod ui;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;

use crate::args::{Cli, Command};
use crate::failure::{Exit, Failure};
use crate::messages::Messages;
#[doc(hidden)]
pub use crate::output::save::{Unsaved, save};

/// Runs the command line `words`, which begins with the program's name, and returns the exit code.
///
/// Call it once in a process: it takes over Ctrl-C, and may then end the process.
#[doc(hidden)]
pub fn run(words: &[OsString]) -> u8 {
    let code = dispatch(words);
    // Only a Rust `main` flushes as it ends. A failure here has nowhere to go.
    let _ = io::stdout().flush();
    code
}

fn dispatch(words: &[OsString]) -> u8 {
    let mut messages = Messages::default();
    let command = match Cli::try_parse_from(words) {
        Ok(cli) => cli.command,
        Err(fault) => return refuse_usage(&fault, words, messages),
    };
    let outcome = match command {
        Command::Contest(args) => return contest::run(args),
        Command::Cover(args) => jobs::plan::run(&args, &mut messages),
        Command::Visit(args) => jobs::plan::run(&args, &mut messages),
        Command::Block(args) => jobs::plan::run(&args, &mut messages),
        Command::Check(args) => jobs::check::run(&args, &mut messages),
        Command::Show(args) => jobs::show::run(&args, &mut messages),
        Command::Report(args) => jobs::report::run(&args, &mut messages),
        Command::Ui(args) => ui::run(args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { command } => manual::man_page(&command),
        Command::Schema => manual::schema(),
    };
    let failure = outcome.err();
    if let Some(failure) = &failure {
        console::tell(format_args!("error: {failure}"));
    }
    messages.close(failure.as_ref());
    match failure.map(|failure| failure.exit()) {
        None | Some(Exit::Undecided) if interrupt::is_asked() => Exit::Interrupted as u8,
        None => 0,
        Some(exit) => exit as u8,
    }
}

/// Prints the help or the version that was asked for, or what is wrong with the flags.
fn refuse_usage(fault: &clap::Error, words: &[OsString], mut messages: Messages) -> u8 {
    // A message that cannot be shown has nowhere else to go.
    let _ = fault.print();
    if !fault.use_stderr() {
        return 0;
    }
    let text = fault.to_string();
    let reason = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    messages.want_json(words.iter().any(|word| word == "--json"));
    messages.close(Some(&Failure::bad_input(reason)));
    Exit::BadInput as u8
}
