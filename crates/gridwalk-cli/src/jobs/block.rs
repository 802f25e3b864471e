//! `gridwalk block`.

use std::time::Instant;

use gridwalk::write::Subject;
use gridwalk::{Block, CellSet, ReadOptions};

use super::Builder;
use super::ground::cells_within;
use crate::failure::Result;
use crate::interrupt;
use crate::output::OutputArgs;
use crate::search::SearchArgs;
use crate::source::Source;
use crate::values::Rectangle;

const EXAMPLES: &str = "\
Examples:
  gridwalk block office.txt --from 1,1:5,8 --to 18,40 -o gates.png
  gridwalk block --board 4x9 --monotone --spaced";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// One side: a cell ROW,COL, or the free cells of a rectangle R0,C0:R1,C1. Repeats [default:
    /// the top-left cell]
    #[arg(long, value_name = "CELLS", value_parser = Rectangle::parse, allow_hyphen_values = true)]
    from: Vec<Rectangle>,
    /// The other side [default: the bottom-right cell]
    #[arg(long, value_name = "CELLS", value_parser = Rectangle::parse, allow_hyphen_values = true)]
    to: Vec<Rectangle>,
    /// Paths go only right and down
    #[arg(long)]
    monotone: bool,
    /// No two new blocks share a side or a corner
    #[arg(long)]
    spaced: bool,
    /// Each letter of the map is NxN cells, which positions then count
    #[arg(long, value_name = "N", default_value_t = 1)]
    scale: u32,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let began = Instant::now();
    interrupt::listen();
    let map = args.source.read(ReadOptions::new())?;
    let grid = args.source.cells(&map, "block")?;
    let outputs = args.output.vet(&args.source, &map, Subject::Barrier, [])?;
    let side = |rectangles: &[Rectangle], flag| -> Result<Vec<CellSet>> {
        rectangles.iter().map(|&cells| cells_within(cells, grid, args.scale, flag)).collect()
    };
    let job = Block::new()
        .scale(args.scale)
        .with(&side(&args.from, "--from")?, Block::from)
        .with(&side(&args.to, "--to")?, Block::to)
        .with_flag(args.monotone, Block::monotone)
        .with_flag(args.spaced, Block::spaced);
    outputs.deliver(&args.search.run(began, |search| job.run(grid, search))?)
}
