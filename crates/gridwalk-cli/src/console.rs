//! Standard output for results and standard error for messages. Neither panics when it is closed.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use crate::failure::{Failure, Result};

pub fn print(bytes: &[u8]) -> Result<()> {
    pour(io::stdout().lock(), bytes, "standard output")
}

/// Writes to a stream. A reader that has left, as `head` does, is no failure.
pub fn pour(mut out: impl Write, bytes: &[u8], name: impl Display) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::unwritten(name, &cause))
        }
        _ => Ok(()),
    }
}

pub fn tell(message: impl Display) {
    // A message that cannot be shown has nowhere else to go.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
