//! The library's table of settings and its example machines, as the page makes its form from them.

use gridwalk::read::Source;
use gridwalk::settings::{self, Kind, Setting, Suits, Task, machine_file};
use serde_json::{Map, Value, json};

use super::reply::{Refusal, Result};
use crate::project::{Place, values};

/// Copies of `examples/machines/`, since a published crate holds only its own folder.
const MACHINES: [(&str, &str); 4] = [
    ("vacuum", include_str!("machines/vacuum.toml")),
    ("mower", include_str!("machines/mower.toml")),
    ("scrubber", include_str!("machines/scrubber.toml")),
    ("tractor", include_str!("machines/tractor.toml")),
];

pub fn settings() -> Value {
    Task::Cover.settings().map(described).collect()
}

pub fn machines() -> Result<Value> {
    let example = |(name, text)| Ok(json!({"name": name, "settings": machine(text)?}));
    MACHINES.into_iter().map(example).collect()
}

/// The settings of a machine file, as they would be typed into the form.
pub fn machine(text: &str) -> Result<Value> {
    let mut fields = Map::new();
    for (setting, value) in machine_file(&Source::bytes("the machine file", text))? {
        let pair = |[x, y]: [f64; 2]| format!("{x},{y}");
        let field = match value {
            settings::Value::Switch(is_on) => is_on.into(),
            settings::Value::Count(count) => count.to_string().into(),
            settings::Value::Number(number) => number.to_string().into(),
            settings::Value::Text(text) => text.into(),
            settings::Value::Place(place) => pair(place).into(),
            settings::Value::Corners(both) => both.map(pair).join(":").into(),
            settings::Value::Outline(corners) => json!(corners).to_string().into(),
            _ => {
                let message = format!(
                    "`{}` names another file; take that line out, and choose the file on the Job tab",
                    setting.name
                );
                return Err(Refusal::bad(message).about(setting.name));
            }
        };
        match (fields.get_mut(setting.name), field) {
            (Some(Value::String(all)), Value::String(more)) => *all += &format!("; {more}"),
            (_, field) => drop(fields.insert(setting.name.into(), field)),
        }
    }
    if fields.is_empty() {
        return Err(Refusal::bad(
            "the machine file holds no setting; write lines such as tool-width = 0.4",
        ));
    }
    Ok(fields.into())
}

fn described(setting: &Setting) -> Value {
    let (control, choices) = match setting.kind {
        Kind::Switch => ("switch", &[][..]),
        Kind::Choice(words) => ("choice", words),
        // Any other line is drawn on the map.
        Kind::Line => ("choice", &["contour", "fall"][..]),
        Kind::Number | Kind::Share | Kind::Count(_) => ("number", &[][..]),
        _ if values::takes_files(setting) => ("file", &[][..]),
        _ => ("text", &[][..]),
    };
    let suits = match setting.suits {
        Suits::Cells => "cells",
        Suits::Sites | Suits::Missions => "sites",
        Suits::Ros => "ros",
        _ => "any",
    };
    json!({
        "name": setting.name,
        "control": control,
        "choices": choices,
        "placeholder": setting.placeholder,
        "repeats": setting.repeats,
        "suits": suits,
        "heading": setting.heading,
        "help": setting.help,
        "default": setting.default,
        "place": Place::of(setting),
        "needs": setting.needs,
        "excludes": setting.excludes,
    })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn the_machines_are_those_of_the_examples() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/machines");
        assert_eq!(folder.read_dir().unwrap().count(), MACHINES.len());
        for (name, text) in MACHINES {
            assert_eq!(std::fs::read_to_string(folder.join(format!("{name}.toml"))).unwrap(), text);
        }
    }

    #[test]
    fn a_machine_file_fills_fields_that_are_read_back_the_same() {
        let text = "angle = [0, 90]\nreverse = true\ntool-offset = [-1, 0.5]\nbattery = '1h'";
        let fields =
            json!({"angle": "0; 90", "reverse": true, "tool-offset": "-1,0.5", "battery": "1h"});
        assert_eq!(machine(text).unwrap(), fields);
    }
}
