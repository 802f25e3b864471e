//! The library's one error type: what went wrong, where, and the way out.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of an [`Error`], for callers that act on it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or a setting is malformed, or past a stated limit.
    BadInput,
    /// The job is proved to have no plan.
    Impossible,
    /// The search found neither a plan nor a proof that there is none.
    Undecided,
    /// A stored plan, or a contest answer, fails its check.
    Rejected,
    /// A plan that the library made failed its own check.
    Bug,
}

/// A refusal or a failure. Its text names the file and the line where they are known.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    setting: Option<&'static str>,
    /// The settings that the message names in backquotes.
    named: Vec<&'static str>,
}

impl Error {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The setting at fault, spelled as its command-line flag without the dashes: `turn-cost`.
    pub fn setting(&self) -> Option<&str> {
        self.setting
    }

    /// The text, led by the setting at fault unless it names that already, with each setting as a
    /// front end writes it: `--turn-cost`, or `turn_cost`.
    pub fn spelled(&self, spell: impl Fn(&str) -> String) -> String {
        let respell = |text: String, name: &&str| text.replace(&format!("`{name}`"), &spell(name));
        let text = self.named.iter().fold(self.to_string(), respell);
        match self.setting.filter(|setting| !self.named.contains(setting)) {
            Some(setting) => format!("{}: {text}", spell(setting)),
            None => text,
        }
    }

    /// Names the file at fault, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            file: None,
            line: None,
            setting: None,
            named: Vec::new(),
        }
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn impossible(reason: impl Into<String>) -> Self {
        Self::new(ErrorKind::Impossible, reason)
    }

    pub(crate) fn undecided(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Undecided, message)
    }

    pub(crate) fn rejected(fault: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rejected, fault)
    }

    /// A rejection of the library's own plan is a bug; other errors stay as they are.
    pub(crate) fn of_own_plan(self) -> Self {
        match self.kind {
            ErrorKind::Rejected => Self::new(
                ErrorKind::Bug,
                format!("gridwalk's own plan failed its check, which is a bug: {}", self.message),
            ),
            _ => self,
        }
    }

    pub(crate) fn adding(self, remark: &str) -> Self {
        Self { message: format!("{}; {remark}", self.message), ..self }
    }

    #[cfg(feature = "read")]
    pub(crate) fn led_by(self, subject: &str) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// Marks a setting that the message names in backquotes.
    pub(crate) fn naming(mut self, setting: &'static str) -> Self {
        self.named.push(setting);
        self
    }

    #[cfg(feature = "read")]
    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn about(mut self, setting: &'static str) -> Self {
        self.setting = Some(setting);
        self
    }

    /// For a value that a file gave, where no flag is at fault.
    pub(crate) fn without_setting(self) -> Self {
        Self { setting: None, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
