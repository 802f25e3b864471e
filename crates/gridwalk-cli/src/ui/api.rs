//! The routes under `/api/`.

use gridwalk::settings::Task;
use hyper::Method;
use serde_json::{Map, Value, json};

use super::jobs::Jobs;
use super::reply::{self, Refusal, Reply, Result};
use super::request::Request;
use super::uploads::{Upload, Uploads};
use super::{exports, form, maps};

pub struct Api {
    uploads: Uploads,
    jobs: Jobs,
    tiles: Option<String>,
}

impl Api {
    pub fn new(map: Option<Upload>, tiles: Option<String>) -> Self {
        Self { uploads: Uploads::new(map), jobs: Jobs::default(), tiles }
    }

    pub fn answer(&self, method: &Method, route: &str, body: &[u8]) -> Result<Reply> {
        let request = |task| Request::parse(task, object(body)?, &self.uploads);
        match (method.as_str(), &route.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["planner"]) => Ok(reply::json(&json!({
                "settings": form::settings(),
                "machines": form::machines()?,
                "map": self.uploads.describe_open_map(),
                "tiles": self.tiles,
            }))),
            ("POST", ["files"]) => Ok(reply::json(&self.uploads.add(&object(body)?)?)),
            ("POST", ["machine"]) => {
                let body = object(body)?;
                let text = body.get("text").and_then(Value::as_str);
                let text = text.ok_or_else(|| Refusal::bad(r#"send {"text": …}"#))?;
                Ok(reply::json(&form::machine(text)?))
            }
            ("POST", ["show"]) => maps::show(&request(Task::Show)?),
            ("POST", ["jobs"]) => {
                Ok(reply::json(&json!({"id": self.jobs.start(request(Task::Cover)?)?})))
            }
            ("GET", ["jobs", id]) => Ok(self.jobs.find(id)?.state()),
            ("DELETE", ["jobs", id]) => Ok(self.jobs.find(id)?.stop()),
            ("GET", ["jobs", id, "view"]) => exports::view(&*self.jobs.find(id)?),
            ("GET", ["jobs", id, "exports", format]) => {
                exports::export(&*self.jobs.find(id)?, format)
            }
            ("GET", ["jobs", id, "inputs", name]) => exports::input(&*self.jobs.find(id)?, name),
            _ => Err(Refusal::not_found(format!("there is no route {method} /api/{route}"))),
        }
    }
}

fn object(body: &[u8]) -> Result<Map<String, Value>> {
    serde_json::from_slice(body)
        .map_err(|cause| Refusal::bad(format!("the body has to be a JSON object: {cause}")))
}
