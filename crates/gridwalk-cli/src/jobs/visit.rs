//! `gridwalk visit`.

use std::time::Instant;

use gridwalk::write::Subject;
use gridwalk::{ReadOptions, Visit};

use super::Builder;
use super::cover::CellArgs;
use super::ground::{Done, GroundArgs};
use crate::failure::Result;
use crate::interrupt;
use crate::output::OutputArgs;
use crate::search::SearchArgs;
use crate::source::Source;
use crate::values::Place;

const EXAMPLES: &str = "\
Examples:
  gridwalk visit --board 30x30 --start 5,13 --cells 10
  gridwalk visit office.txt --cells 200 --return --max-moves 220 -o walk.svg";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// How many distinct cells to visit, the start included
    #[arg(long, value_name = "N")]
    cells: u64,
    /// Where the walk starts [default: the first cell of the largest region]
    #[arg(long, value_name = "ROW,COL", value_parser = Place::parse, allow_hyphen_values = true)]
    start: Option<Place>,
    /// The most moves that the walk may take
    #[arg(long, value_name = "M")]
    max_moves: Option<u64>,
    /// End at the start [default: anywhere]
    #[arg(long = "return")]
    returning: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    model: CellArgs,
    #[command(flatten)]
    ground: GroundArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let began = Instant::now();
    interrupt::listen();
    let map = args.source.read(ReadOptions::new())?;
    let grid = args.source.cells(&map, "visit")?;
    let outputs = args.output.vet(&args.source, &map, Subject::Routes, args.ground.files())?;
    let ground = args.ground.on_cells(grid, args.model.scale.unwrap_or(1))?;
    let job = Visit::new(args.cells)
        .with(args.start.map(|start| start.cell("--start")).transpose()?, Visit::start)
        .with(args.max_moves, Visit::max_moves)
        .with_flag(args.returning, Visit::returning)
        .with(args.model.scale, Visit::scale)
        .with(args.model.turn_cost, Visit::turn_cost)
        .with(&ground.keepouts, Visit::keepout)
        .with(&ground.zones, Visit::zone)
        .with(&ground.done, |job, done| match done {
            Done::Plan(plan) => job.done(plan),
            Done::Track(track) => job.driven(track),
        });
    outputs.deliver(&args.search.run(began, |search| job.run(grid, search))?)
}
