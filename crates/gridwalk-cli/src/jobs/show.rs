//! `gridwalk show`.

use gridwalk::read::{self, Contents, Parcels};
use gridwalk::write::{Overview, Subject};

use crate::failure::Result;
use crate::flags::{Flags, Show};
use crate::messages::Messages;
use crate::output::FileArgs;
use crate::source::Source;
use crate::{console, interrupt};

const EXAMPLES: &str = "\
Examples:
  gridwalk show office.txt
  gridwalk show flat.yaml -o flat.png
  gridwalk show parcels.zip --json
  gridwalk show parcels.zip --area Block=17 -o parcel.png";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    files: FileArgs,
    /// Print the same facts as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    flags: Flags<Show>,
}

pub fn run(args: &Args, messages: &mut Messages) -> Result<()> {
    interrupt::listen();
    messages.want_json(args.json);
    let settings = args.flags.settings(&args.source)?;
    // A picture needs one map, so it asks for a choice among parcels.
    let may_list = args.files.is_empty() && args.source.project()?.is_none();
    let map = match args.source.file().filter(|_| may_list) {
        Some(file) => match settings.contents(&read::Source::path(file))? {
            Contents::Map(map) => {
                messages.pass_on(map.warning_details());
                map
            }
            Contents::Parcels(parcels) => return list(&parcels, args.json, messages),
            _ => args.source.read(messages, |file| settings.read(file))?,
        },
        None => args.source.read(messages, |file| settings.read(file))?,
    };
    let map = settings.shown(map)?;
    let mut outputs =
        args.files.vet(&settings, &args.source, &map, Subject::Map, settings.files())?;
    if args.json {
        outputs = outputs.printing(Overview::of_map(&map).to_json() + "\n")?;
    }
    outputs.deliver_map(messages)
}

fn list(parcels: &Parcels, as_json: bool, messages: &mut Messages) -> Result<()> {
    messages.pass_on(parcels.warning_details());
    let overview = Overview::of_parcels(parcels);
    let text = match as_json {
        true => overview.to_json() + "\n",
        false => format!("{overview}Choose with --area: '#N', a name, KEY=VALUE or LON,LAT\n"),
    };
    console::print(text.as_bytes())
}
