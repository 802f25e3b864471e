//! The `gridwalk` command.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    gridwalk_cli::run(&env::args_os().collect::<Vec<_>>()).into()
}
