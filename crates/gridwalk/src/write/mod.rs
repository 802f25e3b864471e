//! Plans and maps as pictures, pages, texts and the files that controllers take.

mod format;
mod output;

pub use format::{Format, Subject};
pub use output::{File, Output};

use crate::error::{Error, Result};
use crate::{Map, Plan};

/// A map, with or without a plan, ready to be written in any [`Format`].
#[derive(Clone, Debug)]
pub struct Report<'a> {
    map: &'a Map,
    plan: Option<&'a Plan>,
    title: String,
    tool_relay: Option<u8>,
}

impl<'a> Report<'a> {
    /// A report on how `map` was read.
    pub fn new(map: &'a Map) -> Self {
        Self { map, plan: None, title: "gridwalk".into(), tool_relay: None }
    }

    /// Makes it a report on `plan`, which a job or [`check`](crate::check()) gave for this map.
    #[must_use]
    pub fn plan(self, plan: &'a Plan) -> Self {
        Self { plan: Some(plan), ..self }
    }

    /// The heading of pictures and pages, and the name in KML and GPX. Default: `gridwalk`.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// In a mission, switches this relay with the tool. Default: the tool is not switched.
    #[must_use]
    pub fn tool_relay(self, relay: u8) -> Self {
        Self { tool_relay: Some(relay), ..self }
    }

    /// The files of one format.
    ///
    /// # Errors
    /// Refuses a format that does not fit, as [`Format::admit`] does.
    pub fn render(&self, format: Format) -> Result<Output> {
        format.admit(self.map, self.plan.map_or(Subject::Map, Subject::of))?;
        match (format, self.plan) {
            (Format::Json, Some(plan)) => Ok(Output::single(plan.to_json() + "\n")),
            _ => Err(Error::bad_input("this format is not written yet")),
        }
    }

    /// A few lines for people: the plan's figures or, with no plan, how the map was read.
    pub fn summary(&self) -> String {
        format!("{:?}\n", self.plan.map(Plan::summary))
    }

    /// A drawing of a cell map and its plan, if it fits a terminal of this size.
    pub fn terminal(&self, _columns: usize, _rows: usize) -> Option<String> {
        None
    }
}
