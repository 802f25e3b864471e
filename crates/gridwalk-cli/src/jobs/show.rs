//! `gridwalk show`.

use gridwalk::Map;
use gridwalk::write::Subject;

use crate::failure::Result;
use crate::interrupt;
use crate::output::FileArgs;
use crate::source::{RosArgs, Source};

const EXAMPLES: &str = "\
Examples:
  gridwalk show office.txt
  gridwalk show flat.yaml -o flat.png";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// On cells: each letter of the map is NxN cells [default: 1]
    #[arg(long, value_name = "N")]
    scale: Option<u32>,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    ros: RosArgs,
}

pub fn run(args: &Args) -> Result<()> {
    interrupt::listen();
    let mut map = args.ros.read(&args.source)?;
    match (&mut map, args.scale) {
        (Map::Cells(grid), Some(scale)) => *grid = grid.scaled(scale)?,
        (map, scale) => args.source.refuse_unsuited(map, &[("--scale", scale.is_some())])?,
    }
    args.files.vet(&args.source, &map, Subject::Map, [])?.deliver_map()
}
