//! The library's table of settings, their values, and the jobs that they make.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use gridwalk::ReadOptions;
use gridwalk::read::Contents;
use gridwalk::settings::{self, Kind, Suits, Task, Value};
use gridwalk::write::Overview;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::drive::{Drive, Track};
use crate::map::{Map, Source};
use crate::messages::{Notice, keyword, notices, raised};
use crate::plan::Plan;
use crate::worker;

/// A row of the table.
#[pyclass(frozen, get_all, module = "gridwalk._native")]
pub struct Setting {
    name: &'static str,
    keyword: String,
    /// The name of its [`Kind`], such as `Place`.
    kind: String,
    choices: Vec<&'static str>,
    repeats: bool,
    required: bool,
    for_missions: bool,
    help: &'static str,
    default: &'static str,
}

/// The settings of a task.
#[pyfunction]
pub fn table(task: &str) -> PyResult<Vec<Setting>> {
    let row = |setting: &settings::Setting| Setting {
        name: setting.name,
        keyword: keyword(setting.name),
        kind: format!("{:?}", setting.kind).chars().take_while(char::is_ascii_alphabetic).collect(),
        choices: if let Kind::Choice(words) = setting.kind { words.to_vec() } else { Vec::new() },
        repeats: setting.repeats,
        required: setting.required,
        for_missions: setting.suits == Suits::Missions,
        help: setting.help,
        default: setting.default,
    };
    Ok(task_named(task)?.settings().map(row).collect())
}

fn task_named(name: &str) -> PyResult<Task> {
    Ok(match name {
        "cover" => Task::Cover,
        "visit" => Task::Visit,
        "block" => Task::Block,
        "check" => Task::Check,
        "show" => Task::Show,
        "report" => Task::Report,
        _ => return Err(PyValueError::new_err(format!("there is no task {name:?}"))),
    })
}

/// The values for one call. A time limit counts from when it is made.
#[pyclass(module = "gridwalk._native")]
pub struct Settings {
    pub values: settings::Settings,
    task: Task,
    began: Instant,
}

/// What a job and the thread that waits for it tell each other.
#[derive(Default)]
struct Watch {
    /// The bits of the largest share reported. They sort as the shares do.
    share: AtomicU64,
    stop: AtomicBool,
    is_abandoned: Arc<AtomicBool>,
}

impl Settings {
    fn set(&mut self, py: Python<'_>, name: &str, value: impl Into<Value>) -> PyResult<()> {
        let value = value.into();
        // It may read a file.
        py.detach(|| self.values.set(name, value).map(drop)).map_err(raised)
    }
}

#[pymethods]
impl Settings {
    #[new]
    fn new(task: &str, map_name: String) -> PyResult<Self> {
        let task = task_named(task)?;
        let mut values = settings::Settings::new(task);
        values.name_map(map_name);
        Ok(Self { values, task, began: Instant::now() })
    }

    fn set_text(&mut self, py: Python<'_>, name: &str, text: String) -> PyResult<()> {
        self.set(py, name, text)
    }

    fn set_file(&mut self, py: Python<'_>, name: &str, path: PathBuf) -> PyResult<()> {
        self.set(py, name, path)
    }

    fn set_plan(&mut self, py: Python<'_>, name: &str, plan: &Plan) -> PyResult<()> {
        self.set(py, name, (*plan.0).clone())
    }

    /// The value is the forbidden cells of `mask`.
    fn set_mask(&mut self, py: Python<'_>, name: &str, mask: &Map) -> PyResult<()> {
        let grid = mask.0.as_grid().ok_or_else(|| PyValueError::new_err("a mask is a grid"))?;
        self.set(py, name, Value::Mask(grid.clone().into()))
    }

    fn set_area(&mut self, py: Python<'_>, name: &str, drawing: &Source) -> PyResult<()> {
        let drawing = drawing.0.clone();
        let area = worker::run(py, move || drawing.area(ReadOptions::new()))?;
        self.set(py, name, area)
    }

    fn set_track(&mut self, py: Python<'_>, name: &str, track: &Track) -> PyResult<()> {
        self.set(py, name, (*track.0).clone())
    }

    /// The keywords that have values, whether a caller or a file gave them. A switch has to be on.
    fn given(&self) -> Vec<String> {
        let has = |name: &&str| !matches!(self.values.values(name), [] | [Value::Switch(false)]);
        self.task.settings().map(|setting| setting.name).filter(has).map(keyword).collect()
    }

    /// The files that the values name.
    fn files(&self) -> Vec<PathBuf> {
        self.values.files().map(PathBuf::from).collect()
    }

    /// The settings of outputs, by keyword and as text, whether a caller or a file gave them.
    fn of_outputs(&self) -> Vec<(String, String)> {
        let pair = |setting: &settings::Setting| {
            let text = match self.values.values(setting.name).last()? {
                Value::Switch(on) => on.to_string(),
                Value::Count(count) => count.to_string(),
                Value::Number(number) => number.to_string(),
                Value::Place([x, y]) => format!("{x},{y}"),
                Value::Text(text) => text.clone(),
                _ => return None,
            };
            Some((keyword(setting.name), text))
        };
        Task::Check.settings().filter_map(pair).collect()
    }

    fn read(&self, py: Python<'_>, source: &Source) -> PyResult<Map> {
        let (values, source) = (self.values.clone(), source.0.clone());
        worker::run(py, move || values.read(&source)).map(Map::of)
    }

    /// What `show --json` prints of a file, and the reader's warnings.
    fn contents(&self, py: Python<'_>, source: &Source) -> PyResult<(String, Vec<Notice>)> {
        let (values, source) = (self.values.clone(), source.0.clone());
        let of_map =
            |map: gridwalk::Map| (Overview::of_map(&map).to_json(), notices(map.warning_details()));
        worker::run(py, move || match values.contents(&source)? {
            Contents::Parcels(all) => {
                Ok((Overview::of_parcels(&all).to_json(), notices(all.warning_details())))
            }
            Contents::Map(map) => Ok(of_map(map)),
            _ => values.read(&source).map(of_map),
        })
    }

    fn shown(&self, py: Python<'_>, map: &Map) -> PyResult<Map> {
        let (values, map) = (self.values.clone(), map.0.clone());
        worker::run(py, move || values.shown((*map).clone())).map(Map::of)
    }

    fn report(&self, py: Python<'_>, map: &Map, tracks: Vec<PyRef<'_, Track>>) -> PyResult<Drive> {
        let (values, map) = (self.values.clone(), map.0.clone());
        let tracks: Vec<_> = tracks.iter().map(|track| (*track.0).clone()).collect();
        worker::run(py, move || values.drive_report(&map, &tracks))
            .map(|drive| Drive(Arc::new(drive)))
    }

    /// Plans. `poll` hears the share done, and returns whether to settle for the best plan so far.
    fn run(&self, py: Python<'_>, map: &Map, poll: &Bound<'_, PyAny>) -> PyResult<Plan> {
        let (values, map, began) = (self.values.clone(), map.0.clone(), self.began);
        let watch = Arc::new(Watch::default());
        let ask = || {
            let is_enough =
                poll.call1((f64::from_bits(watch.share.load(Relaxed)),))?.is_truthy()?;
            watch.stop.fetch_or(is_enough, Relaxed);
            Ok(())
        };
        ask()?;
        let shared = watch.clone();
        let job = move || {
            // What could not be written is refused before the search.
            values.report(gridwalk::write::Report::new(&map))?;
            let limit = values.time_limit();
            let used = || limit.map_or(0.0, |all| began.elapsed().div_duration_f64(all).min(1.0));
            let stop = || shared.stop.load(Relaxed) || used() >= 1.0;
            let progress = |share: f64| {
                shared.share.fetch_max(share.abs().to_bits(), Relaxed);
            };
            let search = values.search()?.on_progress(&progress).pace(&used).stop_when(&stop);
            values.job(&map)?.run(&search.abandon_on(&shared.is_abandoned))
        };
        let plan = worker::run_polling(py, job, ask);
        watch.is_abandoned.store(true, Relaxed);
        plan.map(Plan::from)
    }
}
