//! Why a command ends without its result, and the exit code that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use gridwalk::ErrorKind;

use crate::{console, interrupt};

pub type Result<T> = std::result::Result<T, Failure>;

/// The exit codes other than 0.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Exit {
    Impossible = 1,
    BadInput = 2,
    Undecided = 3,
    Unwritten = 4,
    Bug = 70,
    Interrupted = 130,
}

#[derive(Debug)]
pub struct Failure {
    exit: Exit,
    /// The flag or the file at fault.
    subject: Option<String>,
    message: String,
}

impl Failure {
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self { exit: Exit::BadInput, subject: None, message: message.into() }
    }

    pub fn unwritten(output: impl Display, cause: &io::Error) -> Self {
        let way_out = match cause.kind() {
            io::ErrorKind::NotFound => "make its folder first",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
            _ => "write it somewhere else",
        };
        Self {
            exit: Exit::Unwritten,
            subject: None,
            message: format!("cannot write {output}: {cause}; {way_out}"),
        }
    }

    /// Puts the flag or the file at fault before the message.
    pub fn about(self, subject: impl Display) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    /// Blames `source` where the library blames a flag that only took its default from there.
    pub fn passed_on(self, flag: &str, source: Option<&str>) -> Self {
        match source {
            Some(source) if self.subject.as_deref() == Some(flag) => self.about(source),
            _ => self,
        }
    }
}

impl From<gridwalk::Error> for Failure {
    fn from(error: gridwalk::Error) -> Self {
        let exit = match error.kind() {
            ErrorKind::BadInput => Exit::BadInput,
            ErrorKind::Impossible | ErrorKind::Rejected => Exit::Impossible,
            ErrorKind::Undecided => Exit::Undecided,
            _ => Exit::Bug,
        };
        let subject = error.setting().map(|setting| format!("--{setting}"));
        Self { exit, subject, message: error.to_string() }
    }
}

/// Reports a failure, and picks the exit code.
pub fn exit_code(outcome: Result<()>) -> ExitCode {
    if let Err(failure) = &outcome {
        let subject = failure.subject.as_ref().map(|subject| format!("{subject}: "));
        console::tell(format_args!("error: {}{}", subject.unwrap_or_default(), failure.message));
    }
    match outcome.err().map(|failure| failure.exit) {
        None | Some(Exit::Undecided) if interrupt::is_asked() => (Exit::Interrupted as u8).into(),
        None => ExitCode::SUCCESS,
        Some(exit) => (exit as u8).into(),
    }
}
