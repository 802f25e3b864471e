//! Writing as the command does, for a front end that prints nothing.

use std::path::{Path, PathBuf};
use std::slice;

use gridwalk::write::{Format, Output};

use super::target::Target;
use crate::failure::{Exit, Failure};

/// Why [`save`] wrote nothing.
#[derive(Debug)]
pub enum Unsaved {
    /// The name is a folder's, or an input's.
    BadName(String),
    /// The file system refused.
    Unwritten(String),
}

impl From<Failure> for Unsaved {
    fn from(failure: Failure) -> Self {
        match failure.exit() {
            Exit::Unwritten => Self::Unwritten(failure.to_string()),
            _ => Self::BadName(failure.to_string()),
        }
    }
}

/// Puts the files of `output` in place, and never replaces one of `inputs`. Returns their paths,
/// and a warning if an earlier export has left parts.
pub fn save(
    output: Output,
    format: Format,
    path: &Path,
    inputs: &[PathBuf],
) -> Result<(Vec<PathBuf>, Option<String>), Unsaved> {
    // Only a command line means standard output by it.
    let path = if path == "-" { Path::new("./-") } else { path };
    let target = Target::at(format, path.to_owned())?;
    target.vet(&inputs.iter().flat_map(|input| super::opened_by(input)).collect::<Vec<_>>())?;
    target.admit(&output)?;
    let paths = target
        .files(&output)?
        .into_iter()
        .map(|(path, _)| path)
        .chain(target.parameters())
        .collect();
    let (_, stale) = super::write(slice::from_ref(&(&target, output)), None)?;
    Ok((paths, stale))
}
