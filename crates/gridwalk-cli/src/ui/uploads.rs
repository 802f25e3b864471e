//! The files that requests may use: the map on the command line, and what has been sent. Those
//! that are sent stay in memory, where no name or link in them can lead to the disk.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gridwalk::read::Source;
use serde_json::{Map, Value, json};

use super::reply::{Refusal, Result};

/// Past either of these, the uploads that have gone unused the longest are forgotten.
const KEPT_UPLOADS: usize = 64;
const KEPT_BYTES: usize = 256 << 20;
/// The id of the map on the command line.
const OPEN_MAP: u64 = 0;
/// Of several files, the one whose name ends so leads to the others.
const LEADING: [&str; 5] = [".yaml", ".yml", ".shp", "taskdata.xml", "boundary.txt"];

/// A file, with those that it needs.
pub struct Upload {
    /// What a command line calls it.
    pub name: String,
    pub source: Source,
    /// What the page keeps in a GeoJSON file beside the ground: zones, the AB line and starts.
    pub marks: Value,
    bytes: usize,
}

impl Upload {
    pub fn on_disk(path: &Path) -> Self {
        let name = path.display().to_string();
        let text = is_geojson(&name).then(|| std::fs::read(path).ok()).flatten();
        let marks = marks(&text.unwrap_or_default());
        Self { name, source: Source::path(path), marks, bytes: 0 }
    }

    pub fn in_memory(name: &str, bytes: &[u8]) -> Self {
        let (name, source) = (name.to_owned(), Source::bytes(name, bytes));
        Self { name, source, marks: Value::Null, bytes: bytes.len() }
    }

    /// Its name in titles and messages.
    pub fn title(&self) -> &str {
        last_name(&self.name)
    }

    fn parse(body: &Map<String, Value>) -> Result<Self> {
        let file = |file: &Value| {
            let bytes = BASE64_STANDARD.decode(file["base64"].as_str()?).ok()?;
            Some((last_name(file["name"].as_str()?).to_owned(), bytes))
        };
        let files = body.get("files").and_then(Value::as_array).filter(|files| !files.is_empty());
        let mut files: Vec<_> = files
            .and_then(|files| files.iter().map(file).collect())
            .ok_or_else(|| Refusal::bad(r#"send {"files": [{"name": …, "base64": …}, …]}"#))?;
        let leads = |name: &str| LEADING.iter().any(|end| name.to_lowercase().ends_with(end));
        let (name, bytes) = files.remove(files.iter().position(|it| leads(&it.0)).unwrap_or(0));
        let mut upload = Self::in_memory(&name, &bytes);
        if is_geojson(&name) {
            upload.marks = marks(&bytes);
        }
        for (name, bytes) in files {
            upload.bytes += bytes.len();
            upload.source = upload.source.with_file(name, bytes);
        }
        Ok(upload)
    }
}

fn last_name(path: &str) -> &str {
    path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path)
}

fn is_geojson(name: &str) -> bool {
    name.to_lowercase().ends_with(".geojson")
}

fn marks(geojson: &[u8]) -> Value {
    #[derive(serde::Deserialize)]
    struct Saved {
        gridwalk: Value,
    }
    serde_json::from_slice(geojson).map_or(Value::Null, |saved: Saved| saved.gridwalk)
}

pub struct Uploads {
    open_map: Option<Arc<Upload>>,
    sent: Mutex<Sent>,
}

#[derive(Default)]
struct Sent {
    count: u64,
    /// The last used comes last.
    kept: VecDeque<(u64, Arc<Upload>)>,
}

impl Uploads {
    pub fn new(open_map: Option<Upload>) -> Self {
        Self { open_map: open_map.map(Arc::new), sent: Mutex::default() }
    }

    pub fn open_map(&self) -> Option<Arc<Upload>> {
        self.open_map.clone()
    }

    pub fn describe_open_map(&self) -> Option<Value> {
        self.open_map.as_ref().map(|map| described(OPEN_MAP, map))
    }

    /// Keeps the files in `body`, and returns what stands for them in later requests.
    pub fn add(&self, body: &Map<String, Value>) -> Result<Value> {
        let upload = Arc::new(Upload::parse(body)?);
        let Sent { count, kept } = &mut *self.sent.lock().unwrap_or_else(PoisonError::into_inner);
        *count += 1;
        kept.push_back((*count, upload.clone()));
        while kept.len() > KEPT_UPLOADS
            || kept.iter().map(|(_, upload)| upload.bytes).sum::<usize>() > KEPT_BYTES
        {
            kept.pop_front();
        }
        Ok(described(*count, &upload))
    }

    pub fn find(&self, id: &Value) -> Result<Arc<Upload>> {
        let kept = &mut self.sent.lock().unwrap_or_else(PoisonError::into_inner).kept;
        let found = kept.iter().position(|(own, _)| id == own).and_then(|at| kept.remove(at));
        kept.extend(found.clone());
        let found = if *id == OPEN_MAP { self.open_map() } else { found.map(|(_, upload)| upload) };
        found.ok_or_else(|| Refusal::bad(format!("the server holds no file {id}; open it again")))
    }
}

fn described(id: u64, upload: &Upload) -> Value {
    json!({"file": id, "name": upload.title()})
}
