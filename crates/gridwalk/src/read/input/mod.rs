//! A file that is being read, and the files around it: on a disk, in memory or in an archive.

mod archive;
mod files;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub(super) use archive::Archive;
pub(super) use files::{Disk, Files, Memory, read_all};

use super::text;
use crate::ReadOptions;
use crate::error::Result;

pub(super) struct Input<'a> {
    pub files: &'a dyn Files,
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub options: ReadOptions,
    text: OnceCell<Result<Cow<'a, str>>>,
}

impl Input<'_> {
    /// Hands the file at `path` to `parse`, and names the file in any error.
    pub fn open<T>(
        files: &dyn Files,
        path: &Path,
        options: ReadOptions,
        parse: impl FnOnce(&Input<'_>) -> Result<T>,
    ) -> Result<T> {
        let parse = |bytes: Cow<'_, [u8]>| {
            parse(&Input { files, path, bytes: &bytes, options, text: OnceCell::new() })
        };
        files.read(path).and_then(parse).map_err(|error| error.in_file(path))
    }

    /// Hands another of the files to `parse`.
    pub fn open_other<T>(
        &self,
        path: &Path,
        parse: impl FnOnce(&Input<'_>) -> Result<T>,
    ) -> Result<T> {
        Input::open(self.files, path, self.options, parse)
    }

    /// The file of this name in the same folder, in any letter case.
    pub fn beside(&self, name: &str) -> Option<PathBuf> {
        self.files.find(&self.path.with_file_name(name))
    }

    pub fn extension(&self) -> String {
        extension(self.path)
    }

    pub fn text(&self) -> Result<&str> {
        self.text.get_or_init(|| text::decode(self.bytes)).as_deref().map_err(Clone::clone)
    }

    /// The text from its first letter on. It is empty for a file that is no text.
    pub fn words(&self) -> &str {
        self.text().unwrap_or_default().trim_start()
    }
}

/// In lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
