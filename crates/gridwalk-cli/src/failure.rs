//! Why a command ends without its result, and the exit code that says so.

use std::fmt::{self, Display};
use std::io;

use gridwalk::ErrorKind;

use crate::project::Fault;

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
    message: String,
    /// The library's error, which says where the fault is.
    cause: Option<Box<gridwalk::Error>>,
}

impl Failure {
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self { exit: Exit::BadInput, message: message.into(), cause: None }
    }

    pub fn unwritten(output: impl Display, cause: &io::Error) -> Self {
        let way_out = match cause.kind() {
            io::ErrorKind::NotFound => "make its folder first",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
            _ => "write it somewhere else",
        };
        Self {
            exit: Exit::Unwritten,
            message: format!("cannot write {output}: {cause}; {way_out}"),
            cause: None,
        }
    }

    /// Puts the flag or the file at fault before the message.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    pub fn exit(&self) -> Exit {
        self.exit
    }

    pub fn cause(&self) -> Option<&gridwalk::Error> {
        self.cause.as_deref()
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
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
        Self { exit, message: error.spelled(as_flag), cause: Some(error.into()) }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Library(error) => error.into(),
            Fault::Own { setting: None, message } => Self::bad_input(message),
            Fault::Own { setting: Some(name), message } => Self::bad_input(message).about(name),
        }
    }
}

/// A setting's name, as the command line spells it.
pub fn as_flag(setting: &str) -> String {
    format!("--{setting}")
}
