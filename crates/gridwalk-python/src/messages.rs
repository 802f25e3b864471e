//! Errors and warnings, with each setting spelled as its keyword.

use std::path::Path;

use gridwalk::{Error, ErrorKind, Warning};
use pyo3::prelude::*;

/// A warning's kind, its text, and the keywords that it names.
pub type Notice = (String, String, Vec<String>);

/// A setting's name, as Python spells it.
pub fn keyword(setting: &str) -> String {
    match setting {
        "from" | "return" => format!("{setting}_"),
        _ => setting.replace('-', "_"),
    }
}

pub fn notices(warnings: &[Warning]) -> Vec<Notice> {
    let notice = |warning: &Warning| {
        let keywords = warning.settings().iter().map(|setting| keyword(setting)).collect();
        (format!("{:?}", warning.kind()), warning.spelled(keyword), keywords)
    };
    warnings.iter().map(notice).collect()
}

/// The package's exception for `error`.
pub fn raised(error: Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::BadInput => "BadInput",
        ErrorKind::Impossible => "Impossible",
        ErrorKind::Undecided => "Undecided",
        ErrorKind::Rejected => "Rejected",
        _ => "Bug",
    };
    build(class, (error.spelled(keyword), error.setting().map(keyword), error.file(), error.line()))
}

/// The package's exception of this class, for a fault that the library did not find.
pub fn exception(class: &str, message: String) -> PyErr {
    build(class, (message, None, None, None))
}

fn build(class: &str, arguments: (String, Option<String>, Option<&Path>, Option<usize>)) -> PyErr {
    Python::attach(|py| {
        let made = py.import("gridwalk._errors").and_then(|it| it.call_method1(class, arguments));
        made.map_or_else(|cause| cause, PyErr::from_value)
    })
}
