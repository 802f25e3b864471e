//! The settings of the outputs.

use crate::settings::setting::Step;
use crate::settings::{Kind, Setting, Suits};

const MISSION: Setting = Setting { heading: "Output", suits: Suits::Missions, ..Setting::BLANK };

pub(super) const OUTPUT: &[Setting] = &[Setting {
    name: "tool-relay",
    kind: Kind::Count(u8::MAX as u64),
    placeholder: "N",
    help: "In a mission, switch this relay with the tool",
    default: "the tool is not switched",
    steps: &[Step::Report(|report, given| Ok(report.tool_relay(given.count()?)))],
    ..MISSION
}];
