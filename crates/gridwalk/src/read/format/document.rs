//! A parsed file, and what it gives as a map or as an area.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::read::field::Field;
use crate::read::home::floor_plan;
use crate::read::picture::Picture;
use crate::read::{grid, ros};
use crate::site::MapFormat;
use crate::warning::{Warning, WarningKind};
use crate::{Area, Grid, Map, ReadOptions, Site};

pub(crate) enum Document {
    Cells(Grid),
    Picture(Picture),
    Ros(ros::Layer),
    Field(Field),
    /// A floor that cannot serve as a zone.
    Floor(Box<Site>),
}

impl Document {
    /// Tells of the files whose text could not be decoded, if this kind of map has names.
    pub fn warn_of_names(&mut self, garbled: Vec<PathBuf>) {
        let warnings = match self {
            Self::Field(field) => &mut field.warnings,
            Self::Floor(site) => &mut site.warnings,
            _ => return,
        };
        warnings.extend(garbled.iter().map(|path| {
            let file = path.file_name().unwrap_or_default();
            Warning::new(WarningKind::Assumed, format!(
                "{file:?} is not UTF-8, nor in an encoding that it declares, so some letters of its names are lost; save it as UTF-8, or give a Shapefile's code page in a .cpg file"
            ))
        }));
    }

    pub fn into_map(
        self,
        format: MapFormat,
        options: ReadOptions,
        areas: &[String],
    ) -> Result<Map> {
        if !matches!(self, Self::Picture(_)) {
            refuse_image_options(format, options)?;
        }
        if options.crs.is_some() && !matches!(self, Self::Field(_)) {
            return Err(unsuited("crs", "a field in a projected system", format));
        }
        let site = match self {
            Self::Field(field) => field.into_drawing(options)?.into_site(format, areas)?,
            Self::Cells(grid) => return Ok(grid.into()),
            Self::Picture(picture) => match (options.resolution, options.min_wall) {
                (Some(size), _) => floor_plan::site(&picture, size, options)?,
                (None, None) => return grid::of_picture(&picture).map(Map::from),
                (None, Some(_)) => {
                    let message = "walls are measured in metres; give the image's resolution too";
                    return Err(Error::bad_input(message).about("min-wall"));
                }
            },
            Self::Ros(layer) => layer.into_site(options)?,
            Self::Floor(site) => *site,
        };
        Ok(Site { format: Some(format), ..site }.into())
    }

    pub fn into_area(self, options: ReadOptions) -> Result<Area> {
        match (self, options.resolution) {
            (Self::Field(field), _) => field.into_area(options),
            (Self::Ros(layer), _) => layer.into_mask(options),
            (Self::Picture(picture), Some(size)) => floor_plan::area(&picture, size),
            (Self::Cells(_) | Self::Picture(_), _) => Err(Error::bad_input(
                "a map of cells has no place on a site; give the mask's YAML file, GeoJSON or KML",
            )),
            (Self::Floor(_), _) => Err(Error::bad_input(
                "a vacuum's map is no zone or keep-out; give a rectangle, or GeoJSON in its metres",
            )),
        }
    }
}

/// For a map that is no bare image.
pub(crate) fn refuse_image_options(format: MapFormat, options: ReadOptions) -> Result<()> {
    let given = options.resolution.map(|_| "resolution").or(options.min_wall.map(|_| "min-wall"));
    given.map_or(Ok(()), |setting| Err(unsuited(setting, "a bare image", format)))
}

fn unsuited(setting: &'static str, suited: &str, format: MapFormat) -> Error {
    let format = format.name();
    let message =
        format!("this setting is for {suited}, but the file is read as {format}; leave it out");
    Error::bad_input(message).about(setting)
}
