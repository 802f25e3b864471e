//! `gridwalk contest`: the three problems in their judges' formats.

use std::process::ExitCode;

/// Solve, check, validate or generate a contest problem.
#[derive(Debug, clap::Args)]
pub struct Args {}

/// Runs the command and returns its protocol's exit code.
pub fn run(_args: Args) -> ExitCode {
    todo!()
}
