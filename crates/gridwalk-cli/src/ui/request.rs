//! From a request's JSON to a map, settings, and the command line that says the same.
//!
//! Each value is first spelled as its flag's text, and read from that, so the two cannot differ.

use std::sync::Arc;

use gridwalk::settings::{Kind, Setting, Settings, Suits, Task, Value};
use gridwalk::write::Report;
use serde_json::{Map, Value as Json};

use super::reply::{Refusal, Result};
use super::uploads::{Upload, Uploads};
use crate::failure::as_flag;

pub struct Request {
    pub map: Arc<Upload>,
    pub settings: Settings,
    /// The files that stood in the request itself, by the names that the command gives them.
    pub inputs: Vec<(String, String)>,
    flags: Vec<String>,
}

impl Request {
    pub fn parse(task: Task, mut body: Map<String, Json>, uploads: &Uploads) -> Result<Self> {
        let mut inputs = Vec::new();
        let map = match body.remove("map") {
            Some(map) => file(&map, "ground.geojson", uploads, &mut inputs),
            None => uploads.open_map().ok_or_else(|| Refusal::bad("no map is open; send one")),
        };
        let map = map.map_err(|refusal| refusal.about("map"))?;
        let mut settings = Settings::new(task);
        settings.name_map(map.title());
        if let Some(name) = body.keys().find(|name| task.settings().all(|it| it.name != *name)) {
            return Err(Refusal::bad("there is no such setting").about(name));
        }
        let mut request = Self { map, settings, inputs, flags: Vec::new() };
        // The files of areas are read as the other settings say.
        let (areas, others): (Vec<_>, Vec<_>) =
            task.settings().partition(|it| it.kind == Kind::Area);
        for setting in others.into_iter().chain(areas) {
            for value in body.get(setting.name).map_or(&[][..], |value| each(setting, value)) {
                request.set(setting, value, uploads).map_err(|it| it.about(setting.name))?;
            }
        }
        Ok(request)
    }

    pub fn report<'a>(&self, map: &'a gridwalk::Map) -> Result<Report<'a>> {
        Ok(self.settings.report(Report::new(map).title(self.map.title()))?)
    }

    /// For a POSIX shell.
    pub fn command(&self) -> String {
        let mut words = vec!["gridwalk".into(), "cover".into(), as_operand(&self.map.name)];
        words.extend(self.flags.iter().cloned());
        words.extend(["-o", "route.json"].map(String::from));
        if self.settings.given().any(|setting| setting.suits == Suits::Missions) {
            words.extend(["-o", "route.waypoints"].map(String::from));
        }
        words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
    }

    fn set(&mut self, setting: &Setting, json: &Json, uploads: &Uploads) -> Result<()> {
        let (value, word) = if json.is_object() {
            let extension = if setting.kind == Kind::Area { "geojson" } else { "json" };
            let name = format!("{}.{extension}", setting.name);
            let file = file(json, &name, uploads, &mut self.inputs)?;
            (self.read(setting.kind, &file)?, as_operand(&file.name))
        } else {
            let word = spelled(setting.kind, json);
            (setting.admit(word.as_str())?, word)
        };
        match value {
            Value::File(_) => return Err(no_path()),
            Value::Switch(is_on) => self.flags.extend(is_on.then(|| as_flag(setting.name))),
            _ => self.flags.extend([as_flag(setting.name), word]),
        }
        self.settings.set(setting.name, value)?;
        Ok(())
    }

    fn read(&self, kind: Kind, Upload { name, source, .. }: &Upload) -> Result<Value> {
        Ok(match kind {
            Kind::Area => source.area(self.settings.read_options()?)?.into(),
            Kind::Work if !name.to_lowercase().ends_with(".json") => source.track()?.into(),
            Kind::Work | Kind::Plan => source.plan()?.into(),
            _ => return Err(Refusal::bad("it takes no file; give its value")),
        })
    }
}

/// The upload that `json` names, or else `json` itself as a file, which joins the `inputs`.
fn file(
    json: &Json,
    name: &str,
    uploads: &Uploads,
    inputs: &mut Vec<(String, String)>,
) -> Result<Arc<Upload>> {
    if let Some(id) = json.as_object().ok_or_else(no_path)?.get("file") {
        return uploads.find(id);
    }
    let name = match inputs.iter().any(|(taken, _)| taken == name) {
        true => format!("{}-{name}", inputs.len() + 1),
        false => name.to_owned(),
    };
    let text = json.to_string();
    let upload = Upload::in_memory(&name, text.as_bytes());
    inputs.push((name, text));
    Ok(upload.into())
}

fn no_path() -> Refusal {
    Refusal::bad("the server opens no path; give the content itself, or send it to /api/files")
}

/// A setting that repeats takes a list, or a single value. Null is no value.
fn each<'a>(setting: &Setting, json: &'a Json) -> &'a [Json] {
    let takes_pairs = matches!(setting.kind, Kind::Place | Kind::Corners | Kind::Area);
    match json {
        Json::Null => &[],
        Json::Array(all) if setting.repeats && !(takes_pairs && json[0].is_number()) => all,
        _ => std::slice::from_ref(json),
    }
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

/// A file's name that cannot be taken for a flag.
fn as_operand(name: &str) -> String {
    if name.starts_with('-') { format!("./{name}") } else { name.to_owned() }
}

fn quoted(word: &str) -> String {
    // A comma is special only in braces, and positions read better bare.
    if word.contains(',') && word.chars().all(|c| c.is_ascii_digit() || ",.:-".contains(c)) {
        return word.to_owned();
    }
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}
