//! `gridwalk cover`, `visit` and `block`.

use std::time::Instant;

use gridwalk::settings::Task;
use gridwalk::write::Subject;

use crate::failure::Result;
use crate::flags::{Flags, OfTask};
use crate::messages::Messages;
use crate::output::OutputArgs;
use crate::source::Source;
use crate::{interrupt, search};

pub const COVER_EXAMPLES: &str = "\
Examples:
  gridwalk cover office.txt --turn-cost 2 -o route.png
  gridwalk cover office.txt --start 1,1 --start 1,30 --battery 300
  gridwalk cover flat.yaml --tool-width 0.3 --start -1.5,2 --keepout mask.yaml -o path.yaml
  gridwalk cover lawn.kml --tool-width 0.5 --battery 45min -o plan.json -o mow.waypoints
  gridwalk cover lawn.kml --tool-width 0.5 --done driven.gpx -o rest.html
  gridwalk cover lawn.kml --resume plan.json --trips 1 -o next.json
  gridwalk cover field.geojson --tool-width 3 --turn-radius 6 --reverse -o field.png";

pub const VISIT_EXAMPLES: &str = "\
Examples:
  gridwalk visit --board 30x30 --start 5,13 --cells 10
  gridwalk visit office.txt --cells 200 --return --max-moves 220 -o walk.svg";

pub const BLOCK_EXAMPLES: &str = "\
Examples:
  gridwalk block office.txt --from 1,1:5,8 --to 18,40 -o gates.png
  gridwalk block --board 4x9 --monotone --spaced";

#[derive(Debug, clap::Args)]
pub struct Args<T: OfTask> {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    flags: Flags<T>,
}

pub fn run<T: OfTask>(args: &Args<T>, messages: &mut Messages) -> Result<()> {
    let began = Instant::now();
    interrupt::listen();
    messages.want_json(args.output.json);
    let settings = args.flags.settings(&args.source)?;
    let map = args.source.read(messages, |file| settings.read(file))?;
    let job = settings.job(&map)?;
    let subject = if T::TASK == Task::Block { Subject::Barrier } else { Subject::Routes };
    let outputs = args.output.vet(&settings, &args.source, &map, subject, settings.files())?;
    outputs.deliver(&search::run(&job, &settings, began)?, messages)
}
