//! The flags that change what ground is work: keep-outs, zones and earlier work.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use gridwalk::{Area, CellSet, Grid, Plan, ReadOptions, Track, read};

use crate::failure::{Failure, Result};
use crate::values::{AreaArg, Rectangle};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Ground")]
pub struct GroundArgs {
    /// Forbid this ground: a rectangle POS:POS, a mask, or a GeoJSON or KML file. Repeats
    #[arg(long, value_name = "AREA", value_parser = AreaArg::parse, allow_hyphen_values = true,
          value_hint = ValueHint::FilePath)]
    keepout: Vec<AreaArg>,
    /// Work only here, and cross the rest. Repeats
    #[arg(long, value_name = "AREA", value_parser = AreaArg::parse, allow_hyphen_values = true,
          value_hint = ValueHint::FilePath)]
    zone: Vec<AreaArg>,
    /// Plan only what this plan, or this driven .csv or .gpx track, has left. Repeats
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    done: Vec<PathBuf>,
}

/// What the flags name, with each area as an `A`.
pub struct Changes<A> {
    pub keepouts: Vec<A>,
    pub zones: Vec<A>,
    /// In the order given, since the last one says where the robot stands.
    pub done: Vec<Done>,
}

pub enum Done {
    Plan(Box<Plan>),
    Track(Track),
}

impl GroundArgs {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let areas = self.keepout.iter().chain(&self.zone).filter_map(|area| match area {
            AreaArg::File(file) => Some(file),
            AreaArg::Rectangle(_) => None,
        });
        areas.chain(&self.done).map(PathBuf::as_path)
    }

    pub fn resumes(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn on_cells(&self, grid: &Grid, scale: u32) -> Result<Changes<CellSet>> {
        self.read(|area, flag| match area {
            AreaArg::File(file) => Ok(read::mask(file, grid, scale)?),
            AreaArg::Rectangle(rectangle) => cells_within(*rectangle, grid, scale, flag),
        })
    }

    pub fn on_site(&self, options: ReadOptions) -> Result<Changes<Area>> {
        self.read(|area, flag| match *area {
            AreaArg::File(ref file) => Ok(read::area(file, options)?),
            AreaArg::Rectangle(Rectangle(corner, opposite)) => {
                let (corner, opposite) = (corner.position(flag)?, opposite.position(flag)?);
                if corner.x() == opposite.x() || corner.y() == opposite.y() {
                    let fault =
                        format!("{corner}:{opposite} has no area; give two opposite corners");
                    return Err(Failure::bad_input(fault).about(flag));
                }
                Ok(Area::rectangle(corner, opposite))
            }
        })
    }

    fn read<A>(&self, area: impl Fn(&AreaArg, &str) -> Result<A>) -> Result<Changes<A>> {
        let areas = |args: &[AreaArg], flag| -> Result<Vec<A>> {
            args.iter().map(|arg| area(arg, flag)).collect()
        };
        Ok(Changes {
            keepouts: areas(&self.keepout, "--keepout")?,
            zones: areas(&self.zone, "--zone")?,
            done: self.done.iter().map(|file| read_done(file)).collect::<Result<_>>()?,
        })
    }
}

fn read_done(file: &Path) -> Result<Done> {
    let extension = file.extension().unwrap_or_default();
    if ["csv", "tsv", "txt", "gpx"].iter().any(|track| extension.eq_ignore_ascii_case(track)) {
        Ok(Done::Track(read::track(file)?))
    } else {
        Ok(Done::Plan(Box::new(read::plan(file)?)))
    }
}

/// A rectangle may overhang the map. One that misses it altogether is a slip, and is refused.
pub fn cells_within(rectangle: Rectangle, grid: &Grid, scale: u32, flag: &str) -> Result<CellSet> {
    let (corner, opposite) = (rectangle.0.cell(flag)?, rectangle.1.cell(flag)?);
    // A scale of 0 is the job's to refuse.
    let [rows, cols] = [grid.rows(), grid.cols()].map(|side| side.saturating_mul(scale.max(1)));
    if corner.row().min(opposite.row()) >= rows || corner.col().min(opposite.col()) >= cols {
        let place =
            if corner == opposite { corner.to_string() } else { format!("{corner}:{opposite}") };
        return Err(Failure::bad_input(format!(
            "{place} is off the map of {rows} rows and {cols} columns; give ROW,COL, counted from 0"
        ))
        .about(flag));
    }
    Ok(CellSet::rectangle(corner, opposite))
}
