//! The commands and their help. Their flags come from the library's table of settings.

use clap::{Parser, Subcommand};
use clap_complete::Shell;

use crate::{contest, flags, jobs, ui};

const EXAMPLES: &str = "\
Examples:
  gridwalk cover office.txt -o route.png
  gridwalk cover flat.yaml --tool-width 0.3 -o plan.json -o plan.html
  gridwalk check flat.yaml plan.json

Exit codes:
    0  done
    1  proved impossible, or the plan is rejected
    2  bad input
    3  undecided within the effort allowed
    4  an output could not be written
   70  a bug: gridwalk's own plan failed its check
  130  interrupted; the best checked plan so far, if there is one, is written";

/// Plan, check and draw coverage routes for vacuums, mowers and scrubbers
#[derive(Debug, Parser)]
#[command(name = "gridwalk", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Plan a route over all the work ground
    #[command(after_help = jobs::plan::COVER_EXAMPLES)]
    Cover(jobs::plan::Args<flags::Cover>),
    /// Plan a walk over an exact number of cells
    #[command(after_help = jobs::plan::VISIT_EXAMPLES)]
    Visit(jobs::plan::Args<flags::Visit>),
    /// Find the fewest blocks that part two sides of a map
    #[command(after_help = jobs::plan::BLOCK_EXAMPLES)]
    Block(jobs::plan::Args<flags::Block>),
    /// Replay a stored plan, edited or not, and draw or convert it
    Check(jobs::check::Args),
    /// Say how a map is read, and draw it with axes
    Show(jobs::show::Args),
    /// Say what a logged drive has swept, missed and swept twice
    Report(jobs::report::Args),
    /// Draw the ground, set the machine and see the route, in a browser
    Ui(ui::Args),
    /// Solve, check, validate or generate the contest problems tour, visit and turtle
    Contest(contest::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  gridwalk completions bash > gridwalk.bash")]
    Completions {
        /// The shell that will load the script
        shell: Shell,
    },
    /// Print a man page
    #[command(after_help = "Example:\n  gridwalk man cover > gridwalk-cover.1")]
    Man {
        /// The command whose page to print [default: the overview]
        command: Vec<String>,
    },
    /// Print the JSON Schema of a stored plan
    Schema,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn examples(command: &clap::Command) -> Vec<String> {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let own = help.lines().filter(|line| line.starts_with("  gridwalk ")).map(str::to_owned);
        own.chain(command.get_subcommands().flat_map(examples)).collect()
    }

    #[test]
    fn every_example_in_the_help_parses() {
        let examples = examples(&Cli::command());
        assert!(examples.len() > 10);
        for example in examples {
            let words = example.split_whitespace().take_while(|word| !"<>|".contains(word));
            if let Err(fault) = Cli::try_parse_from(words) {
                panic!("{example}: {fault}");
            }
        }
    }
}
