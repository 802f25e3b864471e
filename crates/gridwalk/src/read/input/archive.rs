//! A ZIP archive as a folder of files. No name in it leads to anything outside it.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::files::{self, BYTES, Files};
use crate::error::{Error, Result};
use crate::limits::Limit;

/// The bytes that an archive of any size may unpack to.
const UNPACKED: u64 = 1 << 26;
/// A larger one may grow by this factor. Real tables reach about half of it, and bombs far more.
const GROWTH: u64 = 40;

pub(crate) struct Archive<'a> {
    zip: RefCell<ZipArchive<Cursor<&'a [u8]>>>,
    /// In the archive's order, each as a path below the archive's own.
    paths: Vec<PathBuf>,
    /// The entry and the place in `paths`, by key.
    index: BTreeMap<String, (usize, usize)>,
    limit: Limit,
    unpacked: Cell<u64>,
}

impl<'a> Archive<'a> {
    pub fn open(path: &Path, bytes: &'a [u8]) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let (mut paths, mut index) = (Vec::new(), BTreeMap::new());
        for (entry, name) in zip.file_names().enumerate() {
            let name = name.map_err(damaged)?;
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
            if name.ends_with('/') || parts.clone().any(|part| files::is_hidden(Path::new(part))) {
                continue;
            }
            let inner = path.join(parts.collect::<PathBuf>());
            index.entry(files::key(&inner)).or_insert_with(|| {
                paths.push(inner);
                (entry, paths.len() - 1)
            });
        }
        let most = (GROWTH * bytes.len() as u64).clamp(UNPACKED, BYTES.most);
        let limit = Limit::new(most, "unpacked bytes", "unpack the archive, and name its map");
        Ok(Self { zip: RefCell::new(zip), paths, index, limit, unpacked: Cell::new(0) })
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }
}

impl Files for Archive<'_> {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>> {
        let &(entry, _) = self.index.get(&files::key(path)).ok_or_else(files::absent)?;
        let mut zip = self.zip.borrow_mut();
        let entry = zip.by_index(entry).map_err(damaged)?;
        let size = entry.size();
        self.unpacked.set(self.unpacked.get().saturating_add(size));
        self.limit.admit(self.unpacked.get())?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize + 1).map_err(damaged)?;
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != size {
            return Err(damaged("an entry's stated size is false"));
        }
        Ok(Cow::Owned(bytes))
    }

    fn size(&self, path: &Path) -> u64 {
        let size = |&(entry, _): &(usize, usize)| {
            self.zip.borrow_mut().by_index_raw(entry).ok().map(|entry| entry.size())
        };
        self.index.get(&files::key(path)).and_then(size).unwrap_or(0)
    }

    fn scan(&self, path: &Path, visit: &mut dyn FnMut(&mut dyn Read) -> Result<()>) -> Result<()> {
        let &(entry, _) = self.index.get(&files::key(path)).ok_or_else(files::absent)?;
        let size = self.size(path);
        self.limit.admit(self.unpacked.get().saturating_add(size))?;
        visit(&mut self.zip.borrow_mut().by_index(entry).map_err(damaged)?.take(size))
    }

    fn find(&self, path: &Path) -> Option<PathBuf> {
        self.index.get(&files::key(path)).map(|&(_, place)| self.paths[place].clone())
    }

    fn is_archive(&self) -> bool {
        true
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the archive cannot be unpacked: {cause}; save or download it again"))
}
