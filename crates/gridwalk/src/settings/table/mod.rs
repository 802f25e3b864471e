//! The table of settings. A new setting is one row here, and its line in the manual.

mod cells;
mod ground;
mod machine;
mod output;
mod pattern;
mod robots;
mod search;

use super::setting::{Setting, Task};
use super::value::Kind;

/// In the order of help, which is also the order in which they are applied.
const SECTIONS: &[&[Setting]] = &[
    cells::VISIT,
    cells::BLOCK,
    output::OUTPUT,
    robots::ROBOTS,
    cells::CELLS,
    machine::MACHINE,
    pattern::PATTERN,
    ground::READING,
    ground::GROUND,
    search::SEARCH,
];

impl Task {
    /// Its settings, in the order in which help lists them and a job applies them.
    pub fn settings(self) -> impl Iterator<Item = &'static Setting> {
        // A report takes the whole machine, so that the flags of its plan can be given again.
        let is_machine = |row: &Setting| machine::MACHINE.iter().any(|it| it.name == row.name);
        SECTIONS.iter().copied().flatten().filter(move |row| {
            row.steps.iter().any(|step| step.tasks().contains(&self))
                || self == Self::Report && is_machine(row)
        })
    }
}

const COUNT: Kind = Kind::Count(u32::MAX as u64);
const LARGE_COUNT: Kind = Kind::Count(u64::MAX);
