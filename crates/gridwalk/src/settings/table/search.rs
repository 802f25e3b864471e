//! The settings of the search.

use super::{COUNT, LARGE_COUNT};
use crate::Effort;
use crate::settings::setting::Step;
use crate::settings::{Kind, Setting, Task};

const ROW: Setting = Setting { heading: "Search", ..Setting::BLANK };

pub(super) const SEARCH: &[Setting] = &[
    Setting {
        name: "effort",
        kind: Kind::Choice(&["fast", "normal", "best"]),
        placeholder: "EFFORT",
        help: "How hard to search",
        default: "normal",
        steps: &[Step::Search(|search, given| {
            Ok(search.effort(given.choice(&[Effort::Fast, Effort::Normal, Effort::Best])?))
        })],
        ..ROW
    },
    Setting {
        name: "seed",
        kind: LARGE_COUNT,
        placeholder: "N",
        help: "One seed gives one plan, on any number of threads",
        default: "0",
        steps: &[Step::Search(|search, given| Ok(search.seed(given.count()?)))],
        ..ROW
    },
    Setting {
        name: "threads",
        kind: COUNT,
        placeholder: "N",
        help: "How many threads share the search",
        default: "one for each core",
        steps: &[Step::Search(|search, given| Ok(search.threads(given.count()?)))],
        ..ROW
    },
    Setting {
        name: "time-limit",
        kind: Kind::Time,
        placeholder: "TIME",
        help: "Take the best plan found in this time, such as 30s or 2min",
        steps: &[Step::Named(&[Task::Cover, Task::Visit, Task::Block])],
        ..ROW
    },
];
