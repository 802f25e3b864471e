//! Warnings and the error of a run. Each is a line on standard error. Under `--json` a last line
//! there repeats them for programs, as one object.

use std::io::{self, IsTerminal};

use gridwalk::{Warning, WarningKind};
use serde_json::{Map, Value, json};

use crate::console;
use crate::failure::{Exit, Failure, as_flag};

#[derive(Debug, Default)]
pub struct Messages {
    wants_json: bool,
    warnings: Vec<Value>,
}

impl Messages {
    pub fn want_json(&mut self, wanted: bool) {
        self.wants_json = wanted;
    }

    pub fn pass_on(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            self.warn(warning.kind(), &warning.spelled(as_flag), warning.settings());
        }
    }

    pub fn warn(&mut self, kind: WarningKind, message: &str, settings: &[&str]) {
        console::tell(format_args!("warning: {message}"));
        let kind = match kind {
            WarningKind::Assumed => "assumed",
            WarningKind::Repaired => "repaired",
            WarningKind::Ignored => "ignored",
            WarningKind::LeftOut => "left-out",
            WarningKind::NothingToDo => "nothing-to-do",
            WarningKind::NearEdge => "near-edge",
            WarningKind::Stale => "stale",
            WarningKind::Export => "export",
            _ => "other",
        };
        self.warnings.push(json!({"kind": kind, "message": message, "settings": settings}));
    }

    /// Prints the line for programs, if one is wanted and there is anything to say.
    pub fn close(self, failure: Option<&Failure>) {
        let mut all = Map::new();
        if !self.warnings.is_empty() {
            all.insert("warnings".into(), self.warnings.into());
        }
        all.extend(failure.map(|failure| ("error".into(), described(failure))));
        if self.wants_json && !all.is_empty() && !io::stderr().is_terminal() {
            console::tell(Value::from(all));
        }
    }
}

fn described(failure: &Failure) -> Value {
    let cause = failure.cause();
    let kind = match failure.exit() {
        Exit::Impossible if cause.is_some_and(|it| it.kind() == gridwalk::ErrorKind::Rejected) => {
            "rejected"
        }
        Exit::Impossible => "impossible",
        Exit::BadInput => "bad-input",
        Exit::Undecided | Exit::Interrupted => "undecided",
        Exit::Unwritten => "unwritten",
        Exit::Bug => "bug",
    };
    json!({
        "kind": kind,
        "message": failure.to_string(),
        "setting": cause.and_then(|it| it.setting()),
        "file": cause.and_then(|it| it.file()).map(|file| file.to_string_lossy()),
        "line": cause.and_then(|it| it.line()),
    })
}
