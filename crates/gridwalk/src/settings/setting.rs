//! One setting: how it is described to users, and how it is applied.

use super::given::{Context, Given};
use super::value::{Kind, Value};
use crate::error::Result;
use crate::write::Report;
use crate::{Block, Cell, CellCover, Map, Position, ReadOptions, Robot, Search, SiteCover, Visit};

/// What a front end asks for. Each has settings of its own.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Task {
    /// Routes over all the work ground.
    Cover,
    /// A walk over an exact number of cells.
    Visit,
    /// The fewest blocks that part two sides.
    Block,
    /// The replay of a stored plan.
    Check,
    /// A map as it is read.
    Show,
    /// What a drive has swept.
    Report,
}

/// Where a setting has a meaning. Anywhere else it is refused.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Suits {
    /// Every map.
    Any,
    /// Maps of cells.
    Cells,
    /// Floors and fields.
    Sites,
    /// ROS maps.
    Ros,
    /// Outputs that are [missions](crate::write::Format::is_mission).
    Missions,
}

/// A row of the table of settings.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its one name, such as `tool-width`: the flag without its dashes, and the key in JSON.
    pub name: &'static str,
    /// The kind of value that it takes.
    pub kind: Kind,
    /// What stands for the value in help, such as `M`.
    pub placeholder: &'static str,
    /// Whether a second value adds to the first, and does not replace it.
    pub repeats: bool,
    /// Where it has a meaning.
    pub suits: Suits,
    /// The heading that it stands under in help. Empty for a task's own settings.
    pub heading: &'static str,
    /// What it means, in a line.
    pub help: &'static str,
    /// What holds without it, in words. Empty where there is nothing to say.
    pub default: &'static str,
    /// Whether its task cannot do without it, on any map.
    pub required: bool,
    /// It has a meaning only beside one of these, if there are any.
    pub needs: &'static [&'static str],
    /// It cannot stand beside any of these.
    pub excludes: &'static [&'static str],
    pub(super) steps: &'static [Step],
}

/// Applies a setting's values to a builder.
pub(super) type Apply<T> = fn(T, Given<'_>) -> Result<T>;

/// One place where a setting acts. Its steps decide which tasks take it.
#[derive(Debug)]
pub(super) enum Step {
    Read(Apply<ReadOptions>),
    Cells(Apply<CellCover>),
    Site(Apply<SiteCover>),
    CellRobot(Apply<Robot<Cell>>),
    SiteRobot(Apply<Robot<Position>>),
    Visit(Apply<Visit>),
    Block(Apply<Block>),
    Show(Apply<Map>),
    Search(Apply<Search<'static>>),
    Report(for<'a> fn(Report<'a>, Given<'_>) -> Result<Report<'a>>),
    /// These tasks look the value up by name: no builder can be made without it, or their caller
    /// acts on it.
    Named(&'static [Task]),
}

impl Step {
    pub(super) fn tasks(&self) -> &'static [Task] {
        match self {
            Self::Read(_) => &[Task::Cover, Task::Show, Task::Report],
            Self::Cells(_) | Self::Site(_) | Self::CellRobot(_) | Self::SiteRobot(_) => {
                &[Task::Cover]
            }
            Self::Visit(_) => &[Task::Visit],
            Self::Block(_) => &[Task::Block],
            Self::Show(_) => &[Task::Show],
            Self::Search(_) => &[Task::Cover, Task::Visit, Task::Block],
            Self::Report(_) => &[Task::Cover, Task::Check],
            Self::Named(tasks) => tasks,
        }
    }
}

impl Task {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Cover => "cover",
            Self::Visit => "visit",
            Self::Block => "block",
            Self::Check => "check",
            Self::Show => "show",
            Self::Report => "report",
        }
    }
}

impl Setting {
    /// What the table's rows start from.
    pub(super) const BLANK: Self = Self {
        name: "",
        kind: Kind::Switch,
        placeholder: "",
        repeats: false,
        suits: Suits::Any,
        heading: "",
        help: "",
        default: "",
        required: false,
        needs: &[],
        excludes: &[],
        steps: &[],
    };

    pub(super) fn given<'a>(&self, values: &'a [Value], context: Context<'a>) -> Given<'a> {
        Given { name: self.name, kind: self.kind, values, context }
    }

    /// Whether the two are one setting, or cannot stand side by side.
    pub(super) fn rivals(&self, other: &Self) -> bool {
        self.name == other.name
            || self.excludes.contains(&other.name)
            || other.excludes.contains(&self.name)
    }

    /// Whether it bears only on what is written, and leaves the plan as it is.
    pub fn is_for_outputs(&self) -> bool {
        let mut applied =
            self.steps.iter().filter(|step| !matches!(step, Step::Named(_))).peekable();
        applied.peek().is_some() && applied.all(|step| matches!(step, Step::Report(_)))
    }

    /// The value in the form that this setting keeps. Text is read as users type it.
    ///
    /// # Errors
    /// Bad input, which names this setting and says what to write.
    pub fn admit(&self, value: impl Into<Value>) -> Result<Value> {
        self.kind.admit(value.into()).map_err(|error| error.about(self.name))
    }
}
