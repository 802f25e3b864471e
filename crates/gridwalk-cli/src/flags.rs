//! Makes a command's flags from the library's table of settings.

use std::marker::PhantomData;

use clap::builder::{
    PathBufValueParser, PossibleValuesParser, StringValueParser, TypedValueParser,
};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use gridwalk::settings::{Kind, Setting, Settings, Task, Value};

use crate::failure::Result;
use crate::source::Source;

/// A task as a type, since clap asks a type for its flags.
pub trait OfTask {
    const TASK: Task;
}

macro_rules! tasks {
    ($($task:ident),*) => {$(
        #[derive(Debug)]
        pub struct $task;

        impl OfTask for $task {
            const TASK: Task = Task::$task;
        }
    )*};
}

tasks!(Cover, Visit, Block, Check, Show, Report);

/// The values given for the settings of `T`.
#[derive(Debug)]
pub struct Flags<T>(Vec<(&'static str, Value)>, PhantomData<T>);

impl<T: OfTask> Flags<T> {
    pub fn settings(&self, source: &Source) -> Result<Settings> {
        let mut settings = Settings::new(T::TASK);
        settings.name_map(source.name());
        for (name, value) in &self.0 {
            settings.set(name, value.clone())?;
        }
        if let Some(project) = source.project()? {
            project.apply(T::TASK, &mut settings)?;
        }
        Ok(settings)
    }
}

impl<T: OfTask> clap::Args for Flags<T> {
    fn augment_args(command: Command) -> Command {
        command.args(T::TASK.settings().map(|setting| flag(setting, T::TASK)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: OfTask> clap::FromArgMatches for Flags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        let mut values = Vec::new();
        for &Setting { name, kind, .. } in T::TASK.settings() {
            if kind == Kind::Switch {
                values.extend(matches.get_flag(name).then_some((name, true.into())));
            } else {
                let given = matches.get_many::<Value>(name).into_iter().flatten();
                values.extend(given.map(|value| (name, value.clone())));
            }
        }
        Ok(Self(values, PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn flag(setting: &'static Setting, task: Task) -> Arg {
    let is_taken = |name: &&&str| task.settings().any(|other| other.name == **name);
    let help = match setting.default {
        "" => setting.help.to_owned(),
        default => format!("{} [default: {default}]", setting.help),
    };
    let flag = Arg::new(setting.name)
        .long(setting.name)
        .help(help)
        .help_heading(Some(setting.heading).filter(|heading| !heading.is_empty()))
        .required(setting.required)
        .conflicts_with_all(setting.excludes.iter().filter(is_taken));
    if setting.kind == Kind::Switch {
        return flag.action(ArgAction::SetTrue);
    }
    let flag = flag
        .value_name(setting.placeholder)
        .action(if setting.repeats { ArgAction::Append } else { ArgAction::Set })
        .value_parser(StringValueParser::new().try_map(|text| setting.admit(text)));
    match setting.kind {
        Kind::Choice(words) => {
            flag.value_parser(PossibleValuesParser::new(words).map(Value::Text)).ignore_case(true)
        }
        // A file's name need not be Unicode.
        Kind::Plan | Kind::Work | Kind::Machine | Kind::Terrain => flag
            .value_parser(PathBufValueParser::new().map(Value::File))
            .value_hint(ValueHint::FilePath),
        Kind::Area => flag.allow_hyphen_values(true).value_hint(ValueHint::FilePath),
        // A position may begin with a minus sign.
        Kind::Place | Kind::Corners | Kind::Line | Kind::Text | Kind::Time => {
            flag.allow_hyphen_values(true)
        }
        _ => flag.allow_negative_numbers(true),
    }
}
