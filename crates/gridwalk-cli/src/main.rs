//! The `gridwalk` command: flags, messages, progress and files around the library.

mod args;
mod console;
mod contest;
mod failure;
mod interrupt;
mod jobs;
mod manual;
mod output;
mod search;
mod source;
mod values;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Cli, Command};

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Contest(args) => return contest::run(args),
        Command::Cover(args) => jobs::cover::run(&args),
        Command::Visit(args) => jobs::visit::run(&args),
        Command::Block(args) => jobs::block::run(&args),
        Command::Check(args) => jobs::check::run(&args),
        Command::Show(args) => jobs::show::run(&args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { command } => manual::man_page(&command),
        Command::Schema => manual::schema(),
    };
    failure::exit_code(outcome)
}
