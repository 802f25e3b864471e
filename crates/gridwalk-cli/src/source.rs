//! Where the map comes from.

use std::cell::OnceCell;
use std::io;
use std::num::{IntErrorKind, ParseIntError};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use gridwalk::{Error, Grid, Map, read};

use crate::failure::{Failure, Result};
use crate::messages::Messages;
use crate::project::{self, Project};

const STANDARD_INPUT: &str = "standard input";

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
pub struct Source {
    /// Cells (a text or CSV grid, a Moving AI .map, an image, or - for a grid on standard input)
    /// or a site (a ROS map's .yaml, GeoJSON, KML, or the file, archive or folder of a farm, a
    /// mower or a vacuum), or a .gridwalk project from the planner page
    #[arg(value_hint = ValueHint::AnyPath)]
    map: Option<PathBuf>,
    /// An empty board of R rows and C columns, in place of MAP
    #[arg(long, value_name = "RxC", value_parser = board)]
    board: Option<(u32, u32)>,
    #[arg(skip)]
    project: OnceCell<Project>,
}

impl Source {
    /// Reads the map, a file with `reader`, and passes on the warnings.
    pub fn read(
        &self,
        messages: &mut Messages,
        reader: impl FnOnce(&read::Source) -> std::result::Result<Map, Error>,
    ) -> Result<Map> {
        let map = match (self.board, self.file()) {
            (Some((rows, cols)), _) => Grid::board(rows, cols)
                .map_err(|error| Failure::from(error).about("--board"))?
                .into(),
            (_, Some(file)) => match self.project()? {
                Some(project) => project.ground(|_| None)?.read(reader)?,
                None => reader(&read::Source::path(file))?,
            },
            _ => read::Source::stream(STANDARD_INPUT, io::stdin().lock())?.grid()?.into(),
        };
        messages.pass_on(map.warning_details());
        Ok(map)
    }

    pub fn project(&self) -> Result<Option<&Project>> {
        let Some(file) = self.file().filter(|file| project::is_named(file)) else {
            return Ok(None);
        };
        if let Some(project) = self.project.get() {
            return Ok(Some(project));
        }
        let project = Project::read(file).map_err(|it| Failure::from(it).about(file.display()))?;
        Ok(Some(self.project.get_or_init(|| project)))
    }

    /// The map's name in messages and titles.
    pub fn name(&self) -> String {
        match (self.board, self.file()) {
            (Some((rows, cols)), _) => format!("the {rows}x{cols} board"),
            (_, Some(file)) => file.file_name().unwrap_or(file.as_os_str()).display().to_string(),
            _ => STANDARD_INPUT.to_owned(),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        self.map.as_deref().filter(|&path| path != "-")
    }
}

/// Rows and columns, as `8x12`.
fn board(text: &str) -> std::result::Result<(u32, u32), String> {
    let side = |text: &str| {
        text.trim().parse().map_err(|cause: ParseIntError| match cause.kind() {
            IntErrorKind::PosOverflow => format!("a side is past the limit of {}", u32::MAX),
            _ => "write the rows and the columns as whole numbers, such as 8x12".to_owned(),
        })
    };
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, ""));
    Ok((side(rows)?, side(cols)?))
}
