//! What is to be read, and what it is read as.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use super::field::{Numbers, Parcels};
use super::format::{self, Document};
use super::input::{Disk, Files, Input, Memory, Purpose, Reading, read_all, unreadable};
use super::{grid, terrain, track};
use crate::error::{Error, Result};
use crate::site::terrain::Terrain;
use crate::site::{Frame, MapFormat};
use crate::warning::Warnings;
use crate::{Area, CellSet, Grid, Map, Plan, ReadOptions, Site, Track};
use geo::Coord;

/// A file, an archive or a folder on disk, or a file in memory with the files that it needs.
///
/// ```
/// use gridwalk::{ReadOptions, read::Source};
///
/// let yaml = "image: room.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n\
///             free_thresh: 0.2\noccupied_thresh: 0.65\n";
/// let source = Source::bytes("room.yaml", yaml).with_file("room.pgm", "P2 2 1 255 254 0");
/// assert!(source.map(ReadOptions::new(), &[])?.as_site().is_some());
/// # Ok::<(), gridwalk::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Source {
    path: PathBuf,
    /// If it holds any file, the disk is not touched.
    memory: Option<Memory>,
    in_metres: bool,
}

/// What a file holds, for showing it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "it is made once, and matched on")]
pub enum Contents {
    /// One map.
    Map(Map),
    /// Parcels, of which some have to be chosen to make a map.
    Parcels(Parcels),
}

impl Source {
    /// The file at `path`. An archive or a folder stands for the data set in it.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), memory: None, in_metres: false }
    }

    /// A file in memory. Its name shows in errors, and its extension is a hint of the format.
    /// Reading it never touches the disk.
    pub fn bytes(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::path(&name).with_file(name, bytes)
    }

    /// All of a stream, such as standard input, as a file in memory.
    ///
    /// # Errors
    /// Refuses a stream that fails, or is past the limit on a file's size.
    pub fn stream(name: impl AsRef<Path>, stream: impl Read) -> Result<Self> {
        let bytes = read_all(stream, 0).map_err(|error| error.in_file(&name))?;
        Ok(Self::bytes(name, bytes))
    }

    /// Adds a file that the first one needs, such as a ROS map's image. From then on only files
    /// in memory are read.
    #[must_use]
    pub fn with_file(mut self, name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.memory.get_or_insert_default().insert(name.as_ref(), bytes.into());
        self
    }

    /// Takes a drawing that names no coordinate system, such as plain GeoJSON, as a floor in metres.
    #[must_use]
    pub fn in_metres(self) -> Self {
        Self { in_metres: true, ..self }
    }

    /// Reads a map. From a file of parcels it takes those that `areas` picks, as
    /// [`Site::select_areas`](crate::Site::select_areas) does. Any other map is read whole.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn map(&self, options: ReadOptions, areas: &[String]) -> Result<Map> {
        let purpose = if areas.is_empty() { Purpose::Site } else { Purpose::Parcels };
        let mut map = self
            .read(options, purpose, |format, document| document.into_map(format, options, areas))?;
        if let Map::Site(site) = &mut map {
            site.outdoors &= !(self.in_metres && site.frame == Frame::Metres);
        }
        Ok(map)
    }

    /// Reads a map as [`map`](Self::map) does, or lists the parcels where none is chosen.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn contents(&self, options: ReadOptions, areas: &[String]) -> Result<Contents> {
        self.read(options, Purpose::Parcels, |format, document| match document {
            Document::Field(field) if areas.is_empty() => {
                format::refuse_image_options(format, options)?;
                let drawing = field.into_drawing(options)?;
                match drawing.is_for_listing() {
                    true => Ok(Contents::Parcels(drawing.into_parcels(format)?)),
                    false => Ok(Contents::Map(drawing.into_site(format, &[])?.into())),
                }
            }
            _ => document.into_map(format, options, areas).map(Contents::Map),
        })
    }

    /// The GeoJSON features of a map that is drawn in degrees.
    #[cfg(feature = "settings")]
    pub(crate) fn features(
        &self,
        options: ReadOptions,
        areas: &[String],
    ) -> Result<Option<String>> {
        self.read(options, Purpose::Parcels, |_, document| match document {
            Document::Field(field) => field.into_features(options, areas),
            _ => Ok(None),
        })
    }

    /// Reads a zone or a keep-out for a site: the occupied pixels of a Nav2 mask, the dark ones of
    /// an image with a resolution, or all that a field's file draws.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn area(&self, options: ReadOptions) -> Result<Area> {
        self.read(options, Purpose::Zone, |_, document| document.into_area(options))
    }

    /// Reads a zone or a keep-out for `map`, at `scale`: the blocked cells of a map of its size.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn mask(&self, map: &Grid, scale: u32) -> Result<CellSet> {
        self.read(ReadOptions::new(), Purpose::Zone, |_, document| match document {
            Document::Cells(mask) => grid::mask(&mask, map, scale),
            Document::Picture(picture) => grid::mask(&grid::of_picture(&picture)?, map, scale),
            _ => Err(Error::bad_input(
                "an area in metres or degrees has no place on a map of cells; give a grid or an image",
            )),
        })
    }

    /// Reads a text, CSV or Moving AI grid, whatever the file's name.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn grid(&self) -> Result<Grid> {
        self.parse_text(grid::parse)
    }

    /// Reads a driven track from CSV or GPX, which may be cut short, or from a Valetudo map.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn track(&self) -> Result<Track> {
        self.open(Purpose::Track, track::read)
    }

    /// The heights under `site`, and round it as far as `beyond` has places and a margin in metres.
    pub(crate) fn terrain(
        &self,
        site: &Site,
        beyond: (&[Coord], f64),
        warnings: &mut Warnings,
    ) -> Result<Terrain> {
        let (files, reading) = (self.files(), Reading::new(ReadOptions::new(), Purpose::Site));
        let text =
            |path: PathBuf| Input::open(files, &path, &reading, |it| Ok(it.text()?.to_owned()));
        let system = files.find(&self.path.with_extension("prj")).map(text).transpose()?;
        let terrain = match self.memory {
            Some(_) => files
                .read(&self.path)
                .and_then(|it| terrain::read(Cursor::new(it), system, site, beyond, warnings)),
            None => File::open(&self.path)
                .map_err(unreadable)
                .and_then(|it| terrain::read(BufReader::new(it), system, site, beyond, warnings)),
        };
        terrain.map_err(|error| error.in_file(&self.path).about("terrain"))
    }

    /// Reads a stored plan.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn plan(&self) -> Result<Plan> {
        self.parse_text(Plan::from_json)
    }

    /// The files on disk that reading it opens: its own, and such others as a ROS map's image, a
    /// Shapefile's parts or the data set in a folder.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self.memory {
            Some(_) => Vec::new(),
            None => [self.path.clone()].into_iter().chain(format::companions(&self.path)).collect(),
        }
    }

    fn files(&self) -> &dyn Files {
        self.memory.as_ref().map_or(&Disk, |memory| memory)
    }

    pub(crate) fn parse_text<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.open(Purpose::Other, |input| parse(input.text()?))
    }

    fn open<T>(&self, purpose: Purpose, read: impl FnOnce(&Input<'_>) -> Result<T>) -> Result<T> {
        let reading = Reading::new(ReadOptions::new(), purpose);
        Input::open(self.files(), &self.path, &reading, read)
    }

    fn read<T>(
        &self,
        options: ReadOptions,
        purpose: Purpose,
        finish: impl FnOnce(MapFormat, Document) -> Result<T>,
    ) -> Result<T> {
        options.validate()?;
        let reading = Reading::new(options, purpose);
        let parsed = format::read(self.files(), &self.path, &reading);
        let outcome = parsed.and_then(|(format, mut document)| {
            document.warn_of_names(reading.into_garbled());
            if let Document::Field(field) = &mut document
                && self.in_metres
                && field.numbers == Numbers::Unnamed
            {
                field.numbers = Numbers::Metres;
            }
            finish(format, document)
        });
        outcome.map_err(|error| error.in_file(&self.path))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("path", &self.path).finish_non_exhaustive()
    }
}
