//! The links from one KML file to another. They are followed only inside an archive.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::{Feature, Role};
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::input::Input;
use crate::read::text::quoted;
use crate::site::Label;
use crate::warning::{WarningKind, Warnings};

const LAYERS: Limit = Limit::new(1000, "linked layers", "save only the site's own polygons");

#[derive(Default)]
pub(super) struct Links {
    followed: BTreeSet<PathBuf>,
    /// Those that are not followed, and whether each is marked as forbidden.
    pub unread: Vec<(String, bool)>,
}

impl Links {
    /// The file that a link in `from` leads to, if it is there to read and has not been read.
    pub fn follow(&mut self, from: &Input<'_>, href: &str) -> Result<Option<PathBuf>> {
        LAYERS.admit((self.followed.len() + self.unread.len()) as u64)?;
        self.followed.insert(from.path.to_owned());
        let plain = href.split(['#', '?']).next().unwrap_or(href);
        let names = [href.into(), percent_decode_str(plain).decode_utf8_lossy()];
        let names = names.map(|name| name.replace('\\', "/").trim_start_matches('/').to_owned());
        // Writers differ on whether a link starts from its own file or from the archive's root.
        let folders = from.path.ancestors().skip(1).filter(|_| from.files.is_archive());
        let mut places = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let found = places.find_map(|place| from.files.find(&place));
        if found.is_none() {
            let name = Path::new(&names[1]).file_stem().map(|stem| stem.to_string_lossy().into());
            let role = Feature::marked(Label { name, attributes: Vec::new() }).role;
            self.unread.push((href.to_owned(), role == Role::Exclusion));
        }
        Ok(found.filter(|path| self.followed.insert(path.clone())))
    }

    /// Refuses a file that lacks forbidden ground, or all ground, for want of a link.
    pub fn report(&self, has_ground: bool, warnings: &mut Warnings) -> Result<()> {
        let forbidden = self.unread.iter().find(|(_, is_forbidden)| *is_forbidden);
        let Some((href, is_forbidden)) = forbidden.or(self.unread.first()) else { return Ok(()) };
        let message =
            format!("the file links to other KML, {}, which is not followed", quoted(href));
        if *is_forbidden {
            let way_out = "it is marked as forbidden, so copy its polygons into this file";
            return Err(Error::bad_input(format!("{message}; {way_out}")));
        } else if !has_ground {
            return Err(Error::bad_input(format!("{message}; export the polygons themselves")));
        }
        warnings.add(WarningKind::Ignored, message);
        Ok(())
    }
}
