//! `gridwalk report`.

use std::path::PathBuf;

use clap::ValueHint;
use gridwalk::read;
use gridwalk::write::Subject;

use crate::failure::Result;
use crate::flags::{Flags, Report};
use crate::interrupt;
use crate::messages::Messages;
use crate::output::FileArgs;
use crate::source::Source;

const EXAMPLES: &str = "\
-o takes pictures, the page that plays the drive, the figures as JSON, and the missed ground as GeoJSON.

Examples:
  gridwalk report flat.yaml monday.csv --tool-width 0.3 --rooms -o monday.html
  gridwalk report lawn.kml mown.gpx --tool-width 0.4 -o missed.geojson
  gridwalk report valetudo.json valetudo.json --tool-width 0.25 --json";

#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "gridwalk report [OPTIONS] <MAP> <TRACK>...",
    mut_arg("map", |map| map.required(true).index(1)),
    mut_arg("board", |board| board.hide(true))
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// A log of the drive: CSV, GPX, or a Valetudo map with its path
    #[arg(value_name = "TRACK", index = 2, required = true, value_hint = ValueHint::FilePath)]
    tracks: Vec<PathBuf>,
    #[command(flatten)]
    files: FileArgs,
    /// Print the figures as JSON in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    flags: Flags<Report>,
}

pub fn run(args: &Args, messages: &mut Messages) -> Result<()> {
    interrupt::listen();
    messages.want_json(args.json);
    let settings = args.flags.settings(&args.source)?;
    let map = args.source.read(messages, |file| settings.read(file))?;
    let inputs = settings.files().chain(args.tracks.iter().map(PathBuf::as_path));
    let mut outputs = args.files.vet(&settings, &args.source, &map, Subject::Drive, inputs)?;
    let tracks = args.tracks.iter().map(|file| read::Source::path(file).track());
    let tracks = tracks.collect::<std::result::Result<Vec<_>, _>>()?;
    let drive = settings.drive_report(&map, &tracks)?;
    if args.json {
        outputs = outputs.printing(drive.to_json() + "\n")?;
    }
    outputs.deliver_drive(&drive, messages)
}
