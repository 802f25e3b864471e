//! Replaces files atomically. Every new file is whole on disk, under a temporary name, before the
//! first old one is touched, so a full disk changes nothing.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::failure::{Failure, Result};
use crate::{console, interrupt};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// Whether `path` is a device or a pipe, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

/// The file that `path` leads to through links, whether it exists or not.
pub fn resolved(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|to| folder(link).join(to));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    let file = chain.take(MOST_LINKS).last().unwrap_or_default();
    match (folder(&file).canonicalize(), file.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => file,
    }
}

/// Refuses a path that could not be written, and leaves nothing behind.
pub fn rehearse(path: &Path) -> Result<()> {
    interrupt::held_off(|| temporary_beside(&resolved(path)).map(drop)).map_err(unwritten(path))
}

/// Writes `files`, some of which lie in `folders` that may be new, and renames each of `stale` to
/// `NAME.stale`, so that no script takes a part of an earlier export for a part of this one.
pub fn all(folders: &[&Path], files: &[(PathBuf, &[u8])], stale: &[PathBuf]) -> Result<()> {
    let (streams, files): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_stream(path));
    // A stream cannot be rehearsed, so it comes first: if it fails, no file has changed.
    for (path, bytes) in streams {
        let stream = OpenOptions::new().append(true).open(path).map_err(unwritten(path))?;
        console::pour(stream, bytes, path.display())?;
    }
    interrupt::held_off(|| {
        let new: Vec<_> = folders.iter().filter(|folder| !folder.is_dir()).collect();
        let made = new.iter().try_for_each(|it| fs::create_dir(it).map_err(unwritten(it)));
        let outcome = made.and_then(|()| replace(&files, stale));
        if outcome.is_err() {
            // Only an empty folder goes, and one that stays does no harm.
            new.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        }
        outcome
    })
}

fn replace(files: &[&(PathBuf, &[u8])], stale: &[PathBuf]) -> Result<()> {
    let stage =
        |(path, bytes): &&(PathBuf, &[u8])| stage(&resolved(path), bytes).map_err(unwritten(path));
    let staged: Vec<_> = files.iter().map(stage).collect::<Result<_>>()?;
    for path in stale {
        let renamed = path.with_added_extension("stale");
        fs::rename(path, &renamed).map_err(unwritten(&renamed))?;
    }
    files.iter().zip(staged).try_for_each(|((path, _), temporary)| {
        temporary.persist(resolved(path)).map_err(|fault| unwritten(path)(fault.error))
    })
}

fn stage(file: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let mut temporary = temporary_beside(file)?;
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    Ok(temporary.into_temp_path())
}

/// An empty file with the permissions that `file` has, or would get.
fn temporary_beside(file: &Path) -> io::Result<NamedTempFile> {
    let permissions = match fs::metadata(file) {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Some(old.permissions()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let mut builder = tempfile::Builder::new();
    let temporary =
        builder.prefix(".gridwalk-").make_in(folder(file), |to| File::create_new(to))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok(temporary)
}

fn unwritten(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::unwritten(path.display(), &cause)
}
