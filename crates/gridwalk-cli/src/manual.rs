//! What the command prints about itself: completions, man pages and the plan's schema.

use clap::CommandFactory;
use clap_complete::Shell;
use gridwalk::Plan;

use crate::args::Cli;
use crate::console;
use crate::failure::{Failure, Result};

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "gridwalk", &mut script);
    console::print(&script)
}

/// The page of the command that `names` leads to.
pub fn man_page(names: &[String]) -> Result<()> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let command = names.iter().try_fold(&root, |command, name| {
        command.find_subcommand(name).ok_or_else(|| {
            Failure::bad_input(format!(
                "there is no command `{name}`; `gridwalk --help` lists them"
            ))
        })
    })?;
    let mut page = Vec::new();
    let source = concat!("gridwalk ", env!("CARGO_PKG_VERSION"));
    let man = clap_mangen::Man::new(command.clone()).source(source);
    man.render(&mut page).expect("memory takes every write");
    console::print(&page)
}

pub fn schema() -> Result<()> {
    console::print((Plan::json_schema() + "\n").as_bytes())
}
