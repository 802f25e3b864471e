//! A file that is being read, and the files around it: on a disk, in memory or in an archive.

mod archive;
mod census;
mod files;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

pub(super) use archive::Archive;
pub(super) use census::{FEATURES, FILE_CORNERS, NESTING, admit_json, admit_wkt, admit_xml};
pub(super) use files::{Disk, Files, Memory, read_all, unreadable};

use super::text::{self, Text};
use crate::ReadOptions;
use crate::error::{Error, Result};

/// What a file is read for, which sets its limits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// A map, all of which becomes one site.
    Site,
    /// A map whose parcels may be listed or chosen from.
    Parcels,
    /// A zone or a keep-out.
    Zone,
    Track,
    Other,
}

/// What all the files of one data set share while they are read.
pub(super) struct Reading {
    pub options: ReadOptions,
    pub purpose: Purpose,
    /// The files with bytes that are no letters in their encoding.
    garbled: RefCell<Vec<PathBuf>>,
}

impl Reading {
    pub fn new(options: ReadOptions, purpose: Purpose) -> Self {
        Self { options, purpose, garbled: RefCell::default() }
    }

    pub fn into_garbled(self) -> Vec<PathBuf> {
        self.garbled.into_inner()
    }
}

pub(super) struct Input<'a> {
    pub files: &'a dyn Files,
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub reading: &'a Reading,
    text: OnceCell<Result<Text<'a>>>,
}

impl<'a> Input<'a> {
    /// Hands the file at `path` to `parse`, and names the file in any error.
    pub fn open<T>(
        files: &dyn Files,
        path: &Path,
        reading: &Reading,
        parse: impl FnOnce(&Input<'_>) -> Result<T>,
    ) -> Result<T> {
        let parse = |bytes: Cow<'_, [u8]>| {
            parse(&Input { files, path, bytes: &bytes, reading, text: OnceCell::new() })
        };
        let bytes =
            census::admit_large(files, path, reading.purpose).and_then(|()| files.read(path));
        bytes.and_then(parse).map_err(|error| error.in_file(path))
    }

    /// Hands another of the files to `parse`.
    pub fn open_other<T>(
        &self,
        path: &Path,
        parse: impl FnOnce(&Input<'_>) -> Result<T>,
    ) -> Result<T> {
        Input::open(self.files, path, self.reading, parse)
    }

    /// The file of this name in the same folder, in any letter case.
    pub fn beside(&self, name: &str) -> Option<PathBuf> {
        self.files.find(&self.path.with_file_name(name))
    }

    pub fn extension(&self) -> String {
        extension(self.path)
    }

    pub fn refuse_empty(&self) -> Result<()> {
        match self.is_empty() {
            true => Err(Error::bad_input("the file is empty; save or copy it again")),
            false => Ok(()),
        }
    }

    /// Its text, which is never empty.
    pub fn text(&self) -> Result<&str> {
        self.refuse_empty()?;
        let text = self.decoded().as_ref().map_err(Clone::clone)?;
        if text.is_garbled {
            self.note_garbled();
        }
        Ok(&text.letters)
    }

    /// The text from its first letter on. It is empty for a file that is no text.
    pub fn words(&self) -> &str {
        self.decoded().as_ref().map_or("", |text| text.letters.trim_start())
    }

    /// Whether it holds only white space, as an optional file may.
    pub fn is_empty(&self) -> bool {
        self.decoded().is_ok() && self.words().is_empty()
    }

    /// Has the user told that some of its letters could not be decoded.
    pub fn note_garbled(&self) {
        const MOST_NAMED: usize = 10;
        let mut garbled = self.reading.garbled.borrow_mut();
        if garbled.len() < MOST_NAMED && !garbled.iter().any(|path| path == self.path) {
            garbled.push(self.path.to_owned());
        }
    }

    fn decoded(&self) -> &Result<Text<'a>> {
        self.text.get_or_init(|| text::decode(self.bytes))
    }
}

/// In lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
