//! From a request's JSON to a map and settings.

use std::sync::Arc;

use gridwalk::settings::{Kind, Setting, Settings, Task};
use gridwalk::write::Report;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::reply::{Refusal, Result};
use super::uploads::{Upload, Uploads};
use crate::project::{Attachment, Place, Project, values};

#[derive(Clone)]
pub struct Request {
    pub map: Arc<Upload>,
    pub settings: Settings,
}

impl Request {
    /// The body's own settings override those of its `project`.
    pub fn parse(task: Task, mut body: Map<String, Json>, uploads: &Uploads) -> Result<Self> {
        let sent = body.remove("project").map(Project::from_json).transpose()?;
        let map = body.remove("map");
        let project = sent.as_ref().or(uploads.open_project()).filter(|_| map.is_none());
        let map = match (map, project) {
            (Some(map), _) => file(&map, "ground.geojson", uploads),
            (_, Some(project)) => uploads.ground_of(project),
            _ => uploads.open_map().ok_or_else(|| Refusal::bad("no map is open; send one")),
        };
        let mut request =
            Self { map: map.map_err(|it| it.about("map"))?, settings: Settings::new(task) };
        request.settings.name_map(request.map.title());
        request.set_all(values::in_order(task).collect(), &body, uploads)?;
        project.map_or(Ok(()), |project| project.apply(task, &mut request.settings))?;
        Ok(request)
    }

    /// The same with more settings, of those that leave the plan as it is.
    pub fn exporting(&self, body: &Map<String, Json>, uploads: &Uploads) -> Result<Self> {
        let mut request = self.clone();
        let known = Task::Cover.settings().filter(|it| Place::of(it) == Place::Export);
        request.set_all(known.collect(), body, uploads)?;
        Ok(request)
    }

    pub fn read_map(&self) -> Result<gridwalk::Map> {
        Ok(self.map.ground.read(|source| self.settings.read(source))?)
    }

    pub fn report<'a>(&self, map: &'a gridwalk::Map) -> Result<Report<'a>> {
        Ok(self.settings.report(Report::new(map).title(self.map.title()))?)
    }

    fn set_all(
        &mut self,
        known: Vec<&Setting>,
        body: &Map<String, Json>,
        uploads: &Uploads,
    ) -> Result<()> {
        if let Some(name) = body.keys().find(|name| known.iter().all(|it| it.name != *name)) {
            return Err(Refusal::bad("there is no such setting").about(name));
        }
        for setting in known {
            for json in body.get(setting.name).map_or(&[][..], |json| values::each(setting, json)) {
                self.set(setting, json, uploads).map_err(|it| it.about(setting.name))?;
            }
        }
        Ok(())
    }

    fn set(&mut self, setting: &Setting, json: &Json, uploads: &Uploads) -> Result<()> {
        let value = if json.is_object() {
            let extension = if setting.kind == Kind::Area { "geojson" } else { "json" };
            let file = file(json, &format!("{}.{extension}", setting.name), uploads)?;
            values::filed(setting, &file.name, &file.ground.source, &self.settings)?
        } else {
            values::plain(setting, json)?
        };
        self.settings.set(setting.name, value)?;
        Ok(())
    }
}

/// The upload that `json` names, the files that it carries, or else `json` itself as a file.
fn file(json: &Json, name: &str, uploads: &Uploads) -> Result<Arc<Upload>> {
    if let Some(id) = json.as_object().ok_or_else(|| values::no_path(name))?.get("file") {
        return uploads.find(id);
    }
    Ok(Arc::new(match Attachment::deserialize(json) {
        Ok(attachment) => Upload::attached(&attachment)?,
        Err(_) => Upload::in_memory(name, json.to_string()),
    }))
}
