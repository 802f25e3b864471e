//! `gridwalk show`.

use gridwalk::write::Subject;

use crate::failure::Result;
use crate::flags::{Flags, Show};
use crate::interrupt;
use crate::output::FileArgs;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  gridwalk show office.txt
  gridwalk show flat.yaml -o flat.png";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    flags: Flags<Show>,
}

pub fn run(args: &Args) -> Result<()> {
    interrupt::listen();
    let settings = args.flags.settings(&args.source)?;
    let map = settings.shown(args.source.read(|file| settings.read(file))?)?;
    args.files.vet(&args.source, &map, Subject::Map, settings.files())?.deliver_map()
}
