//! `gridwalk contest`: the three problems in their judges' formats, with their judges' exit codes.

mod check;
mod format;
mod generate;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use format::{Failure, Problem};
use generate::Shape;

use crate::console::tell;
use crate::failure::Exit;

const KATTIS_YES: u8 = 42;
const KATTIS_NO: u8 = 43;

/// Solve, check, validate or generate one of three contest problems
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Answer an input in the judge's format
    #[command(after_help = "Example:\n  echo 2 5 | gridwalk contest solve turtle")]
    Solve(Source),
    /// Judge an output, as a testlib checker or a Kattis output validator
    Check(check::Args),
    /// Hold an input to the problem's limits and exact layout; exit 0 if it is valid, else 1
    #[command(after_help = "Example:\n  gridwalk contest validate tour maze.in")]
    Validate {
        #[command(flatten)]
        source: Source,
        /// Exit with 42 if the input is valid, else 43
        #[arg(long)]
        kattis: bool,
    },
    /// Write a seeded input
    #[command(after_help = "Example:\n  gridwalk contest generate tour --shape maze --seed 7")]
    Generate {
        /// The problem
        problem: Problem,
        /// The kind of input; visit and turtle have only `random` and `largest`
        #[arg(long, default_value = "random")]
        shape: Shape,
        /// One seed gives one input
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
    },
}

#[derive(Debug, clap::Args)]
struct Source {
    /// The problem
    problem: Problem,
    /// The input's file [default: standard input]
    input: Option<PathBuf>,
}

impl clap::ValueEnum for Problem {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Tour, Self::Visit, Self::Turtle]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Tour => ("tour", "Enter every cell of a grid of 2x2 blocks once, and return"),
            Self::Visit => ("visit", "Visit exactly n cells of a 30x30 board"),
            Self::Turtle => ("turtle", "Stop a turtle with blocks that do not touch"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

/// Runs the command, reports what went wrong, and returns the exit code.
pub fn run(args: Args) -> u8 {
    match args.action {
        Action::Solve(source) => {
            let out = BufWriter::new(io::stdout().lock());
            let solved = source.open().and_then(|input| source.problem.solve(input, out));
            solved.map_or_else(|failure| source.report(&failure), |()| 0)
        }
        Action::Check(args) => check::run(&args),
        Action::Validate { source, kattis } => {
            let (valid, invalid) = if kattis { (KATTIS_YES, KATTIS_NO) } else { (0, 1) };
            match source.open().and_then(|input| source.problem.validate(input)) {
                Ok(()) => valid,
                Err(Failure::Input(fault)) => fail(invalid, format_args!("{source}: {fault}")),
                Err(failure) => source.report(&failure),
            }
        }
        Action::Generate { problem, shape, seed } => match generate::input(problem, shape, seed) {
            Some(text) => {
                io::stdout().write_all(text.as_bytes()).map_or_else(|e| unwritten(&e), |()| 0)
            }
            None => fail(
                Exit::BadInput as u8,
                "--shape: this problem has no grid; give `random` or `largest`",
            ),
        },
    }
}

impl Source {
    fn file(&self) -> Option<&Path> {
        self.input.as_deref().filter(|&path| path != "-")
    }

    fn open(&self) -> Result<Box<dyn Read>, Failure> {
        Ok(match self.file() {
            Some(path) => Box::new(File::open(path).map_err(Failure::Read)?),
            None => Box::new(io::stdin().lock()),
        })
    }

    fn report(&self, failure: &Failure) -> u8 {
        match failure {
            Failure::Write(cause) => unwritten(cause),
            _ => fail(Exit::BadInput as u8, format_args!("{self}: {failure}")),
        }
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.file().unwrap_or(Path::new("standard input")).display().fmt(f)
    }
}

/// A reader that has gone, such as `head`, has all that it wanted.
fn unwritten(cause: &io::Error) -> u8 {
    match cause.kind() {
        ErrorKind::BrokenPipe => 0,
        _ => {
            fail(Exit::Unwritten as u8, format_args!("standard output cannot be written: {cause}"))
        }
    }
}

fn fail(code: u8, message: impl Display) -> u8 {
    tell(format_args!("error: {message}"));
    code
}
