//! A map or a plan in one format: in memory, and then on disk.

use std::path::{Path, PathBuf};

use gridwalk::write::{self, Format, Report, Subject};
use gridwalk_cli::Unsaved;
use pyo3::prelude::*;

use crate::drive::Drive;
use crate::map::Map;
use crate::messages::{Notice, exception, notices, raised};
use crate::plan::Plan;
use crate::settings::Settings;
use crate::worker;

/// What is written on a map.
#[derive(FromPyObject)]
enum Outcome {
    Plan(Py<Plan>),
    Drive(Py<Drive>),
}

impl Outcome {
    fn subject(&self) -> Subject {
        match self {
            Self::Plan(plan) => Subject::of(&plan.get().0),
            Self::Drive(_) => Subject::Drive,
        }
    }

    fn reported<'a>(report: Report<'a>, outcome: &'a Self) -> Report<'a> {
        match outcome {
            Self::Plan(plan) => report.plan(&plan.get().0),
            Self::Drive(drive) => report.drive(&drive.get().0),
        }
    }
}

#[pyclass(frozen, module = "gridwalk._native")]
pub struct Output {
    format: Format,
    rendered: write::Output,
}

#[pymethods]
impl Output {
    /// Renders the format of this name or, without one, that of the extension of `path`.
    #[new]
    fn new(
        py: Python<'_>,
        map: &Map,
        result: Option<Outcome>,
        settings: &Settings,
        title: String,
        format: Option<&str>,
        path: PathBuf,
    ) -> PyResult<Self> {
        let (map, settings) = (map.0.clone(), settings.values.clone());
        let subject = result.as_ref().map_or(Subject::Map, Outcome::subject);
        let report = settings.report(Report::new(&map)).map_err(raised)?;
        let format = choose(format, &path, &report, subject)?;
        let rendered = worker::run(py, move || {
            let report = settings.report(Report::new(&map).title(title))?;
            result.iter().fold(report, Outcome::reported).render(format)
        })?;
        Ok(Self { format, rendered })
    }

    /// The lines for people that the command prints.
    #[staticmethod]
    fn summary(py: Python<'_>, map: &Map, result: Option<Outcome>) -> PyResult<String> {
        let map = map.0.clone();
        worker::run(py, move || {
            Ok(result.iter().fold(Report::new(&map), Outcome::reported).summary())
        })
    }

    fn is_mission(&self) -> bool {
        self.format.is_mission()
    }

    /// Each file's name, for a path whose stem is `stem`, and its bytes.
    fn files(&self, stem: &str) -> Vec<(String, &[u8])> {
        let name = |file: &write::File| match file.name_in_folder() {
            Some(name) => name.to_owned(),
            None => format!("{stem}{}.{}", file.suffix(), self.format.extension()),
        };
        self.rendered.files().iter().map(|file| (name(file), file.bytes())).collect()
    }

    fn parameters(&self) -> Option<&str> {
        self.rendered.parameters()
    }

    /// Writes as the command does. Returns the paths, and any warning of an earlier export's parts.
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        inputs: Vec<PathBuf>,
    ) -> PyResult<(Vec<PathBuf>, Option<String>)> {
        // Ctrl-C waits, so that it leaves no half of an export.
        let saved =
            py.detach(|| gridwalk_cli::save(self.rendered.clone(), self.format, &path, &inputs));
        saved.map_err(|fault| match fault {
            Unsaved::BadName(message) => exception("BadInput", message),
            Unsaved::Unwritten(message) => exception("Unwritten", message),
        })
    }

    fn warnings(&self) -> Vec<Notice> {
        notices(self.rendered.warning_details())
    }
}

fn choose(
    name: Option<&str>,
    path: &Path,
    report: &Report<'_>,
    subject: Subject,
) -> PyResult<Format> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let chosen =
        name.map_or_else(|| Format::from_extension(&extension, subject), Format::from_name);
    chosen.ok_or_else(|| {
        let fault = match name {
            Some(name) => format!("there is no format {name:?}"),
            None => format!("{} has no extension that picks a format", path.display()),
        };
        let fitting = Format::ALL.iter().filter(|&&format| report.admit(format, subject).is_ok());
        let names = fitting.map(|format| format.name()).collect::<Vec<_>>().join(", ");
        exception("BadInput", format!("{fault}; give format as one of {names}"))
    })
}
