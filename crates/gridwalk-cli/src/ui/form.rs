//! The library's table of settings and its example machines, as the page makes its form from them.

use gridwalk::settings::{Kind, Setting, Suits, Task};
use serde_json::{Value, json};

use super::reply::Result;

pub fn settings() -> Value {
    Task::Cover.settings().map(described).collect()
}

pub fn machines() -> Result<Value> {
    Ok(json!([]))
}

fn described(setting: &Setting) -> Value {
    let (control, choices) = match setting.kind {
        Kind::Switch => ("switch", &[][..]),
        Kind::Choice(words) => ("choice", words),
        Kind::Area | Kind::Plan | Kind::Work => ("file", &[][..]),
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
        "shows": Task::Show.settings().any(|shown| shown.name == setting.name),
    })
}
