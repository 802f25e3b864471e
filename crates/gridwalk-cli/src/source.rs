//! Where the map comes from, how it is read, and which flags suit its kind.

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use gridwalk::{Grid, Map, ReadOptions, read};

use crate::failure::{Failure, Result};
use crate::{console, values};

const STANDARD_INPUT: &str = "standard input";

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
pub struct Source {
    /// Cells (a text or CSV grid, a Moving AI .map, an image, or - for a grid on standard input)
    /// or a site (a ROS map's .yaml, GeoJSON, KML or KMZ)
    #[arg(value_hint = ValueHint::FilePath)]
    map: Option<PathBuf>,
    /// An empty board of so many rows and columns, in place of MAP
    #[arg(long, value_name = "RxC", value_parser = values::board)]
    board: Option<(u32, u32)>,
}

impl Source {
    /// Reads the map and passes on the reader's warnings.
    pub fn read(&self, options: ReadOptions) -> Result<Map> {
        let map = match (self.board, self.file()) {
            (Some((rows, cols)), _) => Grid::board(rows, cols)
                .map_err(|error| Failure::from(error).about("--board"))?
                .into(),
            (_, Some(file)) => read::map(file, options)?,
            _ => read::grid(io::stdin().lock())
                .map_err(|error| error.in_file(STANDARD_INPUT))?
                .into(),
        };
        console::warn(map.warning_details());
        Ok(map)
    }

    /// The cells of `map`, for a command that takes no site.
    pub fn cells<'a>(&self, map: &'a Map, command: &str) -> Result<&'a Grid> {
        map.as_grid().ok_or_else(|| {
            Failure::bad_input(format!(
                "{} is a site, but `{command}` works on cells; give a grid or a bare image",
                self.name()
            ))
        })
    }

    /// Refuses the first of `flags` that was given. They are those for the other kind of map.
    pub fn refuse_unsuited(&self, map: &Map, flags: &[(&str, bool)]) -> Result<()> {
        let (needed, found) = match map {
            Map::Cells(_) => ("a site (a ROS map's .yaml, GeoJSON or KML)", "a map of cells"),
            Map::Site(_) => ("a map of cells", "a site"),
        };
        self.refuse(flags, needed, found)
    }

    fn refuse(&self, flags: &[(&str, bool)], needed: &str, found: &str) -> Result<()> {
        match flags.iter().find(|(_, given)| *given) {
            Some((flag, _)) => Err(Failure::bad_input(format!(
                "{flag} is for {needed}, but {} is {found}; leave it out",
                self.name()
            ))),
            None => Ok(()),
        }
    }

    /// The map's name in messages and titles.
    pub fn name(&self) -> String {
        match (self.board, self.file()) {
            (Some((rows, cols)), _) => format!("the {rows}x{cols} board"),
            (_, Some(file)) => file.file_name().unwrap_or_default().display().to_string(),
            _ => STANDARD_INPUT.to_owned(),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        self.map.as_deref().filter(|&path| path != "-")
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "ROS maps")]
pub struct RosArgs {
    /// What unexplored ground is [default: forbidden]
    #[arg(long, value_name = "GROUND", value_enum)]
    unknown: Option<Unknown>,
    /// Take the yaw of the map's origin as 0, as Nav2's costmaps do
    #[arg(long)]
    ignore_yaw: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, clap::ValueEnum)]
enum Unknown {
    Free,
    Forbidden,
}

impl RosArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::new();
        if self.unknown == Some(Unknown::Free) {
            options = options.unknown_is_free();
        }
        if self.ignore_yaw {
            options = options.ignore_yaw();
        }
        options
    }

    /// Reads the map, and refuses these flags if it is no ROS map.
    pub fn read(&self, source: &Source) -> Result<Map> {
        // Only a ROS map is made of two files.
        let map = source.read(self.options())?;
        let flags = [("--unknown", self.unknown.is_some()), ("--ignore-yaw", self.ignore_yaw)];
        if source.file().is_none_or(|file| read::sources(file).len() < 2) {
            source.refuse(&flags, "a ROS map's .yaml", "not one")?;
        }
        Ok(map)
    }
}
