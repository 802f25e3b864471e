//! Settings in JSON, as projects and the server's requests hold them.

use gridwalk::read::Source;
use gridwalk::settings::{Kind, Setting, Settings, Task, Value};
use gridwalk::{Map, ReadOptions};
use serde::{Deserialize, Serialize};
use serde_json::{Map as Object, Value as Json};

use super::{Attachment, Fault, Result};

/// Where a project has a setting, which is also where the page shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// It changes what the map's file means.
    Reading,
    Machine,
    Job,
    /// It leaves the plan as it is.
    Export,
    /// Figures, their order or the machine's other settings stand for it.
    Implied,
}

impl Place {
    pub fn of(setting: &Setting) -> Self {
        let is_shown = Task::Show.settings().any(|shown| shown.name == setting.name);
        match setting.name {
            "start" | "heading" | "dock" | "area" | "machine" => Self::Implied,
            "rooms" => Self::Job,
            _ if setting.is_for_outputs() => Self::Export,
            _ if is_shown && !setting.repeats => Self::Reading,
            _ if setting.heading.starts_with("The machine") => Self::Machine,
            _ => Self::Job,
        }
    }
}

pub fn takes_files(setting: &Setting) -> bool {
    matches!(setting.kind, Kind::Area | Kind::Plan | Kind::Work | Kind::Terrain)
}

/// The task's settings in an order in which they can be set: files of areas are read as the others say.
pub fn in_order(task: Task) -> impl Iterator<Item = &'static Setting> {
    let (areas, others): (Vec<_>, Vec<_>) = task.settings().partition(|it| it.kind == Kind::Area);
    others.into_iter().chain(areas)
}

/// A setting that repeats takes a list, or a single value. Null is no value.
pub fn each<'a>(setting: &Setting, json: &'a Json) -> &'a [Json] {
    let takes_pairs = matches!(setting.kind, Kind::Place | Kind::Corners | Kind::Area);
    match json {
        Json::Null => &[],
        Json::Array(all) if setting.repeats && !(takes_pairs && json[0].is_number()) => all,
        _ => std::slice::from_ref(json),
    }
}

/// A value that is no file. It is spelled as its flag's text and read from that, so the two agree.
pub fn plain(setting: &Setting, json: &Json) -> Result<Value> {
    match setting.admit(spelled(setting.kind, json))? {
        Value::File(_) => Err(no_path(setting.name)),
        value => Ok(value),
    }
}

pub fn no_path(setting: &str) -> Fault {
    Fault::about(
        setting,
        "no path is opened here; give the content itself, or send it to /api/files",
    )
}

/// What a file that is called `name` holds for a setting.
pub fn filed(setting: &Setting, name: &str, source: &Source, settings: &Settings) -> Result<Value> {
    Ok(match setting.kind {
        Kind::Area => source.area(settings.read_options()?)?.into(),
        Kind::Terrain => Value::Source(source.clone()),
        Kind::Work if !name.to_lowercase().ends_with(".json") => source.track()?.into(),
        Kind::Work | Kind::Plan => source.plan()?.into(),
        _ => return Err(Fault::about(setting.name, "it takes no file; give its value")),
    })
}

/// A zone or a keep-out on cells.
pub(super) fn mask(setting: &Setting, source: &Source) -> Result<Value> {
    match source.map(ReadOptions::new(), &[])? {
        Map::Cells(grid) => Ok(Value::Mask(grid.into())),
        Map::Site(_) => Err(Fault::about(setting.name, "on cells it takes a grid or an image")),
    }
}

pub(super) fn attachment(setting: &Setting, json: &Json) -> Result<Attachment> {
    let fault = |_| {
        Fault::about(
            setting.name,
            "a project holds a copy of the file; choose it on the planner page",
        )
    };
    Attachment::deserialize(json).map_err(fault)
}

/// A project's settings in the one form that the page keeps: a switch, a text or a file, and a list
/// of those where the setting repeats.
pub(super) fn vetted(given: &Object<String, Json>) -> Result<Object<String, Json>> {
    let mut vetted = Object::new();
    for (name, json) in given {
        let known = Task::Cover.settings().find(|it| it.name == name);
        let setting = known.filter(|it| Place::of(it) != Place::Implied).ok_or_else(|| {
            Fault::new(format!(
                "{name:?} is no setting of a project; remove it, or upgrade gridwalk"
            ))
        })?;
        let one = |json: &Json| match setting.kind {
            _ if takes_files(setting) => attachment(setting, json)?.vet().map(|()| json.clone()),
            Kind::Switch => Ok((plain(setting, json)? == Value::Switch(true)).into()),
            kind => Ok(spelled(kind, json).into()),
        };
        let mut all = each(setting, json).iter().map(one).collect::<Result<Vec<_>>>()?;
        let value = if setting.repeats && !all.is_empty() { Some(all.into()) } else { all.pop() };
        vetted.extend(value.map(|value| (name.clone(), value)));
    }
    Ok(vetted)
}

/// `[1, 2]` is `1,2`, and where two places are wanted, `[[1, 2], [3, 4]]` is `1,2:3,4`.
fn spelled(kind: Kind, json: &Json) -> String {
    let joined = |parts: &[Json], between| {
        parts.iter().map(|part| spelled(Kind::Place, part)).collect::<Vec<_>>().join(between)
    };
    match json {
        Json::String(text) => text.clone(),
        Json::Array(numbers) if numbers.iter().all(Json::is_number) => joined(numbers, ","),
        Json::Array(places) if matches!(kind, Kind::Corners | Kind::Line | Kind::Area) => {
            joined(places, ":")
        }
        _ => json.to_string(),
    }
}
