//! Every setting, declared once, for front ends.
//!
//! [`Task::settings`] describes them: a command line makes its flags from that, and a form its
//! fields. [`Settings`] takes their values by name, as text or typed, and gives a [`Job`].
//!
//! ```
//! use gridwalk::settings::{Settings, Task};
//! use gridwalk::{Grid, Map};
//!
//! let mut settings = Settings::new(Task::Cover);
//! settings.set("turn-cost", 2.0)?.set("start", "1,1")?.set("effort", "fast")?;
//! let map = Map::from(Grid::board(4, 6)?);
//! let plan = settings.job(&map)?.run(&settings.search()?)?;
//! assert_eq!(plan.cell_routes()[0].moves().len(), 24);
//!
//! let error = settings.set("tool-width", "wide").unwrap_err();
//! assert_eq!(error.setting(), Some("tool-width"));
//! # Ok::<(), gridwalk::Error>(())
//! ```

mod given;
mod job;
mod machine_file;
mod reading;
mod setting;
mod shown;
mod table;
#[cfg(test)]
mod tests;
mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::given::{Context, Given};
pub use self::job::Job;
pub use self::machine_file::machine_file;
use self::setting::Step;
pub use self::setting::{Setting, Suits, Task};
pub use self::value::{Kind, Value};
use crate::error::{Error, Result};
use crate::write::Report;
use crate::{Plan, Search, read};

/// The values given for one task.
#[derive(Clone, Debug)]
pub struct Settings {
    task: Task,
    values: BTreeMap<&'static str, Vec<Value>>,
    /// The settings whose values are a machine file's, and give way to any other.
    from_machine: BTreeSet<&'static str>,
    files: Vec<PathBuf>,
    map_name: String,
}

impl Settings {
    /// Every setting at its default.
    pub fn new(task: Task) -> Self {
        let (values, from_machine, files) = Default::default();
        Self { task, values, from_machine, files, map_name: "the map".into() }
    }

    /// What messages call the map. The default is `the map`.
    pub fn name_map(&mut self, name: impl Into<String>) {
        self.map_name = name.into();
    }

    /// Gives a setting a value, or one more if it [`repeats`](Setting::repeats). Text may name a
    /// file: a front end that must open none refuses a [`Value::File`] from [`Setting::admit`].
    ///
    /// # Errors
    /// Bad input: a name that the task lacks, a value of another kind, or a plan to resume or
    /// a machine file that cannot be read.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<&mut Self> {
        let setting =
            self.task.settings().find(|setting| setting.name == name).ok_or_else(|| {
                let names: Vec<_> = self.task.settings().map(|setting| setting.name).collect();
                let (task, names) = (self.task.name(), names.join(", "));
                Error::bad_input(format!("{task} has no setting {name:?}; give one of {names}"))
            })?;
        let value = setting.admit(value)?;
        for other in self.task.settings().filter(|other| other.rivals(setting)) {
            if self.from_machine.remove(other.name) {
                self.values.remove(other.name);
            }
        }
        if let (Kind::Machine, Value::File(file)) = (setting.kind, &value) {
            self.take_machine(file)?;
        }
        self.store(setting, value)?;
        Ok(self)
    }

    /// Takes the values of a machine file that no other value overrides.
    fn take_machine(&mut self, file: &Path) -> Result<()> {
        for name in std::mem::take(&mut self.from_machine) {
            self.values.remove(name);
        }
        let mut values = machine_file(&read::Source::path(file))?;
        let given: Vec<_> =
            self.task.settings().filter(|other| self.values.contains_key(other.name)).collect();
        values.retain(|(setting, _)| !given.iter().any(|other| other.rivals(setting)));
        for (setting, value) in values {
            self.from_machine.insert(setting.name);
            let value = match value {
                Value::File(named) => file.with_file_name("").join(named).into(),
                value => value,
            };
            self.store(setting, value)?;
        }
        Ok(())
    }

    fn store(&mut self, setting: &'static Setting, mut value: Value) -> Result<()> {
        if let Value::File(file) = &value {
            self.files.push(file.clone());
            // Reading the map and making the job both need it, and a pipe can be read only once.
            if setting.kind == Kind::Plan {
                value = read::Source::path(file).plan()?.into();
            }
        }
        let values = self.values.entry(setting.name).or_default();
        if !setting.repeats {
            values.clear();
        }
        values.push(value);
        Ok(())
    }

    /// The settings that have been given, without the switches that are off. What a machine file
    /// says of missions and of ROS maps is left out too: it serves the jobs that have them.
    pub fn given(&self) -> impl Iterator<Item = &'static Setting> {
        let is_optional = |setting: &Setting| {
            matches!(setting.suits, Suits::Missions | Suits::Ros)
                && self.from_machine.contains(setting.name)
        };
        self.task.settings().filter(move |setting| self.has(setting.name) && !is_optional(setting))
    }

    /// The values of a setting, in the order given.
    pub fn values(&self, name: &str) -> &[Value] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    /// The files that the values name, which no output should replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// The effort, the seed and the threads.
    ///
    /// # Errors
    /// Bad input, which names the setting.
    pub fn search(&self) -> Result<Search<'static>> {
        self.steps(Context::default()).try_fold(Search::new(), |search, step| match step {
            (Step::Search(apply), given) => apply(search, given),
            _ => Ok(search),
        })
    }

    /// The time limit. The library reads no clock, so pass it on by [`Search::pace`] and
    /// [`Search::stop_when`].
    pub fn time_limit(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.named("time-limit")?.number().ok()?).ok()
    }

    /// `report` with the settings of its outputs.
    ///
    /// # Errors
    /// Bad input, which names the setting.
    pub fn report<'a>(&self, report: Report<'a>) -> Result<Report<'a>> {
        let report =
            self.steps(Context::default()).try_fold(report, |report, step| match step {
                (Step::Report(apply), given) => apply(report, given),
                _ => Ok(report),
            })?;
        report.admit_settings()?;
        Ok(report)
    }

    fn has(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|values| values[..] != [Value::Switch(false)])
    }

    fn named(&self, name: &str) -> Option<Given<'_>> {
        let setting = self.task.settings().find(|setting| setting.name == name)?;
        Some(setting.given(self.values.get(name)?, Context::default()))
    }

    fn resumed(&self) -> Option<&Plan> {
        match self.values.get("resume")?.first()? {
            Value::Plan(plan) => Some(plan),
            _ => None,
        }
    }

    /// The steps of the settings that have values, in the table's order.
    fn steps<'a>(
        &'a self,
        context: Context<'a>,
    ) -> impl Iterator<Item = (&'static Step, Given<'a>)> {
        let given = self.task.settings().filter_map(move |setting| {
            Some((setting, setting.given(self.values.get(setting.name)?, context)))
        });
        given.flat_map(|(setting, given)| setting.steps.iter().map(move |step| (step, given)))
    }
}
