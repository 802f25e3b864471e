//! Files that a project carries. They stay in memory, where no name in them leads to the disk.

use std::io;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gridwalk::read::Source;
use serde::{Deserialize, Serialize};

use super::{Fault, Result};
use crate::output::archive::zipped;

/// In bytes. As base64 they leave a project some room for its figures.
const LARGEST: u64 = 70 << 20;

/// A file, and after it those that it needs. A map that was too large to copy has only its name.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    pub name: String,
    pub files: Vec<AttachedFile>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct AttachedFile {
    pub name: String,
    pub base64: String,
}

impl AttachedFile {
    fn new(name: String, bytes: &[u8]) -> Self {
        Self { name, base64: BASE64_STANDARD.encode(bytes) }
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let bytes = BASE64_STANDARD.decode(&self.base64);
        bytes.map_err(|_| {
            Fault::new(format!("the copy of {:?} is no base64; open the file again", self.name))
        })
    }
}

impl Attachment {
    /// A copy of all that reading `path` opens. A folder becomes an archive.
    pub fn of_disk(name: &str, path: &Path) -> io::Result<Self> {
        let paths: Vec<_> =
            Source::path(path).paths().into_iter().filter(|it| it.is_file()).collect();
        let sizes = paths.iter().map(|it| Ok(it.metadata()?.len()));
        if sizes.sum::<io::Result<u64>>()? > LARGEST && !super::is_named(path) {
            return Ok(Self { name: name.into(), files: Vec::new() });
        }
        let named = |file: &PathBuf| match file.strip_prefix(path) {
            Ok(inner) if path.is_dir() => Path::new(name).join(inner),
            _ => file.file_name().unwrap_or_default().into(),
        };
        let read =
            |file| Ok((named(file).to_string_lossy().replace('\\', "/"), std::fs::read(file)?));
        let mut files: Vec<_> = paths.iter().map(read).collect::<io::Result<_>>()?;
        if path.is_dir() {
            // Several data sets may share a file, and an archive takes it once.
            files.sort();
            files.dedup();
            let archive = zipped(files.iter().map(|(name, bytes)| (name.clone(), &bytes[..])))?;
            files = vec![(format!("{name}.zip"), archive)];
        }
        let files = files.into_iter().map(|(name, bytes)| AttachedFile::new(name, &bytes));
        Ok(Self { name: name.into(), files: files.collect() })
    }

    pub fn source(&self) -> Result<Source> {
        let Some((first, others)) = self.files.split_first() else {
            return Err(Fault::new(format!(
                "{0} was too large to copy into the project; start `gridwalk ui` with {0}, and open the project there",
                self.name
            )));
        };
        let source = Source::bytes(&first.name, first.bytes()?);
        others
            .iter()
            .try_fold(source, |source, file| Ok(source.with_file(&file.name, file.bytes()?)))
    }

    pub(super) fn vet(&self) -> Result<()> {
        self.files.iter().try_for_each(|file| file.bytes().map(drop))
    }
}
