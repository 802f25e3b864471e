//! The routes under `/api/`.

use gridwalk::settings::Task;
use hyper::Method;
use serde_json::{Map, Value, json};

use super::jobs::Jobs;
use super::reply::{self, Refusal, Reply, Result};
use super::request::Request;
use super::uploads::Uploads;
use super::{drives, exports, form, kept, maps};
use crate::project::Project;

pub struct Api {
    uploads: Uploads,
    jobs: Jobs,
    tiles: Option<String>,
}

impl Api {
    pub fn new(uploads: Uploads, tiles: Option<String>) -> Self {
        Self { uploads, jobs: Jobs::default(), tiles }
    }

    pub fn answer(&self, method: &Method, route: &str, query: &str, body: &[u8]) -> Result<Reply> {
        let request = |task| Request::parse(task, object(body)?, &self.uploads);
        let whole = |project: Project| reply::typed("application/json", project.to_json());
        let answer = match (method.as_str(), &route.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["planner"]) => json!({
                "settings": form::settings(),
                "machines": form::machines()?,
                "map": self.uploads.open_map().map(|map| map.name.clone()),
                "tiles": self.tiles,
            }),
            ("GET", ["map"]) => json!(self.uploads.copy_open_map()?),
            ("POST", ["files"]) => self.uploads.add(&object(body)?)?,
            ("POST", ["machine"]) => form::machine(text(&object(body)?, "text")?)?,
            ("POST", ["project"]) => return Ok(whole(Project::parse(body)?)),
            ("POST", ["show"]) => return maps::show(&request(Task::Show)?),
            ("POST", ["report", format @ ..]) if format.len() <= 1 => {
                let format = format.first().copied().map(exports::format).transpose()?;
                return drives::report(object(body)?, format, &self.uploads);
            }

            ("GET", ["kept"]) => kept::list(),
            ("POST", ["kept", "work"]) => {
                let mut body = object(body)?;
                let project = Project::from_json(body.remove("project").unwrap_or_default())?;
                json!({"id": kept::keep_work(&project, text(&body, "replaces").ok())?})
            }
            ("POST", ["kept", "open"]) => {
                return Ok(whole(kept::open_work(text(&object(body)?, "id")?)?));
            }
            ("POST", ["kept", "machines"]) => {
                let body = object(body)?;
                json!({"name": kept::keep_machine(text(&body, "name")?, text(&body, "text")?)?})
            }
            ("DELETE", ["kept", kind @ ("work" | "machines")]) => {
                let folder = if *kind == "work" { kept::WORK } else { kept::MACHINES };
                folder.remove(text(&object(body)?, "id")?)?;
                kept::list()
            }

            // The two differ only in the size of body that they take.
            ("POST", ["jobs" | "plans"]) => json!({"id": self.jobs.start(request(Task::Cover)?)?}),
            ("GET", ["jobs", id]) => return Ok(self.jobs.find(id)?.state()),
            ("DELETE", ["jobs", id]) if query.split(['=', '&']).any(|word| word == "abandon") => {
                return Ok(self.jobs.find(id)?.abandon());
            }
            ("DELETE", ["jobs", id]) => return Ok(self.jobs.find(id)?.stop()),
            ("GET", ["jobs", id, "view"]) => return exports::view(&*self.jobs.find(id)?),
            ("GET" | "POST", ["jobs", id, "exports", format @ ..]) if format.len() <= 1 => {
                let job = self.jobs.find(id)?;
                let more = if body.is_empty() { Map::new() } else { object(body)? };
                let request = job.request.exporting(&more, &self.uploads)?;
                match format.first() {
                    Some(name) => {
                        let format = exports::format(name)?;
                        return exports::export(&exports::report(&job, &request)?, format, "route");
                    }
                    None => exports::formats(&job, &request)?,
                }
            }
            _ => {
                return Err(Refusal::not_found(format!("there is no route {method} /api/{route}")));
            }
        };
        Ok(reply::json(&answer))
    }
}

fn text<'a>(body: &'a Map<String, Value>, key: &str) -> Result<&'a str> {
    let text = body.get(key).and_then(Value::as_str);
    text.ok_or_else(|| Refusal::bad(format!("send {{{key:?}: …}}")))
}

fn object(body: &[u8]) -> Result<Map<String, Value>> {
    serde_json::from_slice(body)
        .map_err(|cause| Refusal::bad(format!("the body has to be a JSON object: {cause}")))
}
