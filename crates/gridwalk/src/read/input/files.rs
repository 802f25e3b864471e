//! Where files are kept.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits::Limit;

pub(super) const BYTES: Limit =
    Limit::new(1 << 29, "bytes in a file", "crop the map, or split the job");
const ENTRIES: Limit = Limit::new(100_000, "files in a folder", "name the map's own file");
/// The most levels of folders that are searched for a data set.
const DEPTH: usize = 3;

pub(crate) trait Files {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>>;
    /// Its size in bytes, or 0 if that is not known before it is read.
    fn size(&self, path: &Path) -> u64;
    /// Hands the file to `visit` as a stream, without holding it in memory.
    fn scan(&self, path: &Path, visit: &mut dyn FnMut(&mut dyn Read) -> Result<()>) -> Result<()>;
    /// The file's true path, if it is there under this name in any letter case.
    fn find(&self, path: &Path) -> Option<PathBuf>;
    /// The files in and below `path`, or none if it is no folder.
    fn list(&self, _path: &Path) -> Result<Option<Vec<PathBuf>>> {
        Ok(None)
    }

    fn is_archive(&self) -> bool {
        false
    }
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>> {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        read_all(file, size).map(Cow::Owned)
    }

    fn size(&self, path: &Path) -> u64 {
        path.metadata().map_or(0, |about| about.len())
    }

    fn scan(&self, path: &Path, visit: &mut dyn FnMut(&mut dyn Read) -> Result<()>) -> Result<()> {
        visit(&mut File::open(path).map_err(unreadable)?)
    }

    fn find(&self, path: &Path) -> Option<PathBuf> {
        if path.is_file() {
            return Some(path.to_owned());
        }
        let name = path.file_name()?;
        let entries = Path::new(".").join(path.parent()?).read_dir().ok()?;
        let names = entries.flatten().map(|entry| entry.file_name());
        let found = names.filter(|other| other.eq_ignore_ascii_case(name)).min()?;
        Some(path.with_file_name(found)).filter(|path| path.is_file())
    }

    fn list(&self, path: &Path) -> Result<Option<Vec<PathBuf>>> {
        if !path.is_dir() {
            return Ok(None);
        }
        let (mut files, mut folders) = (Vec::new(), vec![(path.to_owned(), 0)]);
        while let Some((folder, depth)) = folders.pop() {
            // A USB stick has system folders that cannot be read.
            let entries = match folder.read_dir() {
                Err(_) if depth > 0 => continue,
                entries => entries.map_err(unreadable)?,
            };
            for path in entries.flatten().map(|entry| entry.path()).filter(|p| !is_hidden(p)) {
                ENTRIES.admit((files.len() + folders.len()) as u64)?;
                if path.is_file() {
                    files.push(path);
                } else if depth < DEPTH && path.is_dir() && !path.is_symlink() {
                    folders.push((path, depth + 1));
                }
            }
        }
        files.sort();
        Ok(Some(files))
    }
}

/// Files by their [`key`], each with its name.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Memory(BTreeMap<String, (PathBuf, Vec<u8>)>);

impl Memory {
    pub fn insert(&mut self, name: &Path, bytes: Vec<u8>) {
        self.0.insert(key(name), (name.to_owned(), bytes));
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>> {
        let (_, bytes) = self.0.get(&key(path)).ok_or_else(absent)?;
        BYTES.admit(bytes.len() as u64)?;
        Ok(Cow::Borrowed(bytes))
    }

    fn size(&self, path: &Path) -> u64 {
        self.0.get(&key(path)).map_or(0, |(_, bytes)| bytes.len() as u64)
    }

    fn scan(&self, path: &Path, visit: &mut dyn FnMut(&mut dyn Read) -> Result<()>) -> Result<()> {
        visit(&mut &*self.read(path)?)
    }

    fn find(&self, path: &Path) -> Option<PathBuf> {
        self.0.get(&key(path)).map(|(name, _)| name.clone())
    }
}

/// The same for every spelling of a path: in lower case, with `.` and `..` resolved.
pub(super) fn key(path: &Path) -> String {
    let mut names = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => names.push(name.to_string_lossy().to_lowercase()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names.join("/")
}

/// Among these are the shadows that macOS adds to each file.
pub(super) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name == "__MACOSX"
}

/// `size` is the number of bytes to expect, or 0.
pub(crate) fn read_all(source: impl Read, size: u64) -> Result<Vec<u8>> {
    BYTES.admit(size)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize).map_err(|_| {
        Error::bad_input(format!("{size} bytes is past the limit of the memory; split the file"))
    })?;
    source.take(BYTES.most + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    BYTES.admit(bytes.len() as u64)?;
    Ok(bytes)
}

pub(super) fn absent() -> Error {
    unreadable(std::io::ErrorKind::NotFound.into())
}

pub(crate) fn unreadable(cause: std::io::Error) -> Error {
    Error::bad_input(format!("cannot be read: {cause}; check the file's name and its permissions"))
}
