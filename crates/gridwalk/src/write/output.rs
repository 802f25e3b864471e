//! What rendering gives: the bytes of one or more files.

use crate::warning::{Warning, Warnings};

/// The files of one format, and what the user should hear about them.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Output {
    pub(super) files: Vec<File>,
    pub(super) parameters: Option<String>,
    pub(super) warnings: Warnings,
}

impl Output {
    /// One file, or several where the format holds a single route.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The parameters with which a controller keeps to the files, for missions and pieces. They go
    /// into a file of their own, with the format's [ending](super::Format::parameters_ending).
    pub fn parameters(&self) -> Option<&str> {
        self.parameters.as_deref()
    }

    /// What may stop a controller from taking the files, such as an autopilot's size cap.
    pub fn warning_details(&self) -> &[Warning] {
        self.warnings.details()
    }

    pub(super) fn single(bytes: impl Into<Vec<u8>>) -> Self {
        Self::of([File::new(String::new(), bytes)])
    }

    pub(super) fn of(files: impl IntoIterator<Item = File>) -> Self {
        Self { files: files.into_iter().collect(), parameters: None, warnings: Warnings::default() }
    }
}

/// One file of an [`Output`].
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct File {
    suffix: String,
    name_in_folder: Option<String>,
    bytes: Vec<u8>,
}

impl File {
    pub(super) fn new(suffix: String, bytes: impl Into<Vec<u8>>) -> Self {
        Self { suffix, name_in_folder: None, bytes: bytes.into() }
    }

    pub(super) fn in_folder(name: String, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name_in_folder: Some(name), ..Self::new(String::new(), bytes) }
    }

    /// Its whole name, if its format [is a folder](super::Format::is_folder).
    pub fn name_in_folder(&self) -> Option<&str> {
        self.name_in_folder.as_deref()
    }

    /// What goes between the name and its extension: nothing, or such as `-robot1-trip2`.
    /// Each robot's suffixes sort in driving order.
    pub fn suffix(&self) -> &str {
        &self.suffix
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
