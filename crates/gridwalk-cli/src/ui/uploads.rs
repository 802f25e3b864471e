//! The files that requests may use: the map on the command line, and what has been sent. Those
//! that are sent stay in memory, where no name or link in them can lead to the disk.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use gridwalk::read::Source;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::reply::{Refusal, Result};
use crate::project::{AttachedFile, Attachment, Ground, Project};

/// Past either of these, the uploads that have gone unused the longest are forgotten.
const KEPT_UPLOADS: usize = 64;
const KEPT_BYTES: usize = 256 << 20;
/// The id of the map on the command line.
const OPEN_MAP: u64 = 0;
/// Of several files, the one whose name ends so leads to the others.
const LEADING: [&str; 5] = [".yaml", ".yml", ".shp", "taskdata.xml", "boundary.txt"];

/// A file, with those that it needs.
pub struct Upload {
    pub name: String,
    pub ground: Ground,
    bytes: usize,
}

impl Upload {
    pub fn in_memory(name: &str, text: String) -> Self {
        Self { name: name.into(), bytes: text.len(), ground: Source::bytes(name, text).into() }
    }

    pub fn attached(attachment: &Attachment) -> Result<Self> {
        let bytes = attachment.files.iter().map(|file| file.base64.len() / 4 * 3).sum();
        Ok(Self { name: attachment.name.clone(), ground: attachment.source()?.into(), bytes })
    }

    /// Its name in titles and messages.
    pub fn title(&self) -> &str {
        last_name(&self.name)
    }

    fn on_disk(path: &Path) -> Self {
        // A folder may be given as `.`.
        let name = path.file_name().map_or("map".into(), |name| name.display().to_string());
        Self { name, ground: Source::path(path).into(), bytes: 0 }
    }

    fn parse(body: &Map<String, Value>) -> Result<Self> {
        let files =
            body.get("files").and_then(|files| Vec::<AttachedFile>::deserialize(files).ok());
        let mut files = files
            .filter(|files| !files.is_empty())
            .ok_or_else(|| Refusal::bad(r#"send {"files": [{"name": …, "base64": …}, …]}"#))?;
        files.iter_mut().for_each(|file| file.name = last_name(&file.name).into());
        let leads = |name: &str| LEADING.iter().any(|end| name.to_lowercase().ends_with(end));
        files.sort_by_key(|file| !leads(&file.name));
        Self::attached(&Attachment { name: files[0].name.clone(), files })
    }
}

fn last_name(path: &str) -> &str {
    path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path)
}

pub struct Uploads {
    open_map: Option<(PathBuf, Arc<Upload>)>,
    /// Where the map on the command line is one.
    open_project: Option<Project>,
    sent: Mutex<Sent>,
}

#[derive(Default)]
struct Sent {
    count: u64,
    /// The last used comes last.
    kept: VecDeque<(u64, Arc<Upload>)>,
}

impl Uploads {
    pub fn new(path: Option<PathBuf>, open_project: Option<Project>) -> Self {
        let open_map = path.map(|path| (path.clone(), Arc::new(Upload::on_disk(&path))));
        Self { open_map, open_project, sent: Mutex::default() }
    }

    pub fn open_map(&self) -> Option<Arc<Upload>> {
        self.open_map.as_ref().map(|(_, map)| map.clone())
    }

    pub fn open_project(&self) -> Option<&Project> {
        self.open_project.as_ref()
    }

    /// The map on the command line, for a project to carry.
    pub fn copy_open_map(&self) -> Result<Attachment> {
        let (path, map) = self.open_map.as_ref().ok_or_else(|| Refusal::bad("no map is open"))?;
        let unreadable = |cause| Refusal::bad(format!("{} cannot be read: {cause}", map.name));
        Attachment::of_disk(&map.name, path).map_err(unreadable)
    }

    pub fn ground_of(&self, project: &Project) -> Result<Arc<Upload>> {
        let at_hand =
            |name: &str| Some(self.open_map().filter(|it| it.name == name)?.ground.source.clone());
        Ok(Arc::new(Upload {
            name: project.name.clone(),
            ground: project.ground(at_hand)?,
            bytes: 0,
        }))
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
        Ok(json!({"file": count, "name": upload.title()}))
    }

    pub fn find(&self, id: &Value) -> Result<Arc<Upload>> {
        let kept = &mut self.sent.lock().unwrap_or_else(PoisonError::into_inner).kept;
        let found = kept.iter().position(|(own, _)| id == own).and_then(|at| kept.remove(at));
        kept.extend(found.clone());
        let found = if *id == OPEN_MAP { self.open_map() } else { found.map(|(_, upload)| upload) };
        found.ok_or_else(|| Refusal::bad(format!("the server holds no file {id}; open it again")))
    }
}
