//! `gridwalk check`.

use std::path::PathBuf;

use clap::ValueHint;
use gridwalk::read;
use gridwalk::write::Subject;

use crate::failure::Result;
use crate::flags::{Check, Flags};
use crate::interrupt;
use crate::messages::Messages;
use crate::output::OutputArgs;
use crate::source::Source;

const EXAMPLES: &str = "\
The plan holds every setting that the check needs, so none is given again.

Examples:
  gridwalk check office.txt plan.json
  gridwalk check lawn.kml plan.json -o plan.html -o mow.waypoints
  gridwalk check --board 8x8 plan.json";

#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    allow_missing_positional = true,
    override_usage = "gridwalk check [OPTIONS] <MAP|--board <RxC>> <PLAN>"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// A stored plan, as -o plan.json or --json writes it
    #[arg(value_hint = ValueHint::FilePath)]
    plan: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    flags: Flags<Check>,
}

pub fn run(args: &Args, messages: &mut Messages) -> Result<()> {
    interrupt::listen();
    messages.want_json(args.output.json);
    let settings = args.flags.settings(&args.source)?;
    let stored = read::Source::path(&args.plan).plan()?;
    let map =
        args.source.read(messages, |file| file.map(stored.read_options(), &stored.areas()))?;
    let outputs = args.output.vet(
        &settings,
        &args.source,
        &map,
        Subject::of(&stored),
        [args.plan.as_path()],
    )?;
    let plan = gridwalk::check(&map, &stored).map_err(|error| error.in_file(&args.plan))?;
    outputs.headed("The plan passes its check.\n").deliver(&plan, messages)
}
