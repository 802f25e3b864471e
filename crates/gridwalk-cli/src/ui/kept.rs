//! The work and the machines that outlast the server, as files in the user's data folder. A browser
//! could not keep them, since its storage goes with the port.

use std::fs::{self, DirBuilder};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use etcetera::BaseStrategy;
use hyper::StatusCode;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::form;
use super::reply::{Refusal, Result};
use crate::project::{self, Project};

/// In letters. With a hash it still makes a file's name.
const LONGEST_NAME: usize = 48;

/// Files of one kind, each known by the stem of its name.
#[derive(Clone, Copy)]
pub struct Folder {
    name: &'static str,
    extension: &'static str,
}

pub const WORK: Folder = Folder { name: "work", extension: project::EXTENSION };
pub const MACHINES: Folder = Folder { name: "machines", extension: "toml" };

/// All that is kept, the latest first. A machine that cannot be read is left out.
pub fn list() -> Value {
    let work = WORK.ids().into_iter().map(|(time, id)| {
        json!({"name": id.rsplit_once('-').map_or(&id[..], |(name, _)| name), "id": id, "time": time})
    });
    let machines = MACHINES.ids().into_iter().filter_map(|(_, name)| {
        let text = fs::read_to_string(MACHINES.file(&name).ok()?).ok()?;
        Some(json!({"name": name, "settings": form::machine(&text).ok()?}))
    });
    json!({"work": work.collect::<Value>(), "machines": machines.collect::<Value>()})
}

/// Each state has a file of its own, and only the one that it grew from is removed. So two tabs
/// that go on from the same state never overwrite each other. Returns its id.
pub fn keep_work(project: &Project, replaces: Option<&str>) -> Result<String> {
    let (text, mut hasher) = (project.to_json(), DefaultHasher::new());
    text.hash(&mut hasher);
    let id = format!("{}-{:016x}", shortened(&project.name), hasher.finish());
    WORK.write(&id, &text).map_err(failed)?;
    replaces.filter(|old| *old != id).map_or(Ok(()), |old| WORK.remove(old))?;
    Ok(id)
}

pub fn open_work(id: &str) -> Result<Project> {
    Ok(Project::read(&WORK.file(id).map_err(failed)?)?)
}

/// Returns the name that it is kept under.
pub fn keep_machine(name: &str, text: &str) -> Result<String> {
    form::machine(text)?;
    let name = shortened(name);
    MACHINES.write(&name, text).map_err(failed)?;
    Ok(name)
}

impl Folder {
    pub fn remove(self, id: &str) -> Result<()> {
        match self.file(id).and_then(fs::remove_file) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(failed(cause)),
            _ => Ok(()),
        }
    }

    fn path(self) -> io::Result<PathBuf> {
        let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        Ok(folders.data_dir().join("gridwalk").join(self.name))
    }

    fn file(self, id: &str) -> io::Result<PathBuf> {
        Ok(self.path()?.join(format!("{}.{}", harmless(id), self.extension)))
    }

    /// With the milliseconds since 1970 at which each was written, the latest first.
    fn ids(self) -> Vec<(u64, String)> {
        let entries = self.path().and_then(fs::read_dir).into_iter().flatten().flatten();
        let dated = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let id = name.strip_suffix(self.extension)?.strip_suffix('.')?;
            let time = entry.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            (id == harmless(id)).then(|| (time.as_millis() as u64, id.to_owned()))
        };
        let mut ids: Vec<_> = entries.filter_map(dated).collect();
        ids.sort_by(|a, b| b.cmp(a));
        ids
    }

    /// Whole or not at all, and for the user's eyes alone.
    fn write(self, id: &str, text: &str) -> io::Result<()> {
        let (folder, mut builder) = (self.path()?, DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(self.file(id)?)?;
        Ok(())
    }
}

/// With no letter that could lead out of the folder.
fn harmless(name: &str) -> String {
    name.replace(|it: char| !it.is_alphanumeric() && !" -()'+,".contains(it), "_")
}

fn shortened(name: &str) -> String {
    harmless(name.trim()).chars().take(LONGEST_NAME).collect()
}

fn failed(cause: io::Error) -> Refusal {
    let message = format!("gridwalk cannot write to its data folder: {cause}");
    Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message)
}
