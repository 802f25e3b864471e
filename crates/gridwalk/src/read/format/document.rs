//! A parsed file, and what it gives as a map or as an area.

use crate::error::{Error, Result};
use crate::read::field::Field;
use crate::read::picture::Picture;
use crate::read::{grid, ros};
use crate::{Area, Grid, Map, ReadOptions, Site};

pub(crate) enum Document {
    Cells(Grid),
    Picture(Picture),
    Ros(ros::Layer),
    Field(Field),
}

impl Document {
    pub fn into_map(
        self,
        format: &'static str,
        options: ReadOptions,
        areas: &[String],
    ) -> Result<Map> {
        let site = match self {
            Self::Field(field) => {
                return Ok(field.into_drawing(options)?.into_site(format, areas)?.into());
            }
            Self::Cells(grid) => return Ok(grid.into()),
            Self::Picture(picture) => return grid::of_picture(&picture).map(Map::from),
            Self::Ros(layer) => layer.into_site(options)?,
        };
        Ok(Site { format: Some(format), ..site }.into())
    }

    pub fn into_area(self, options: ReadOptions) -> Result<Area> {
        match self {
            Self::Field(field) => field.into_area(options),
            Self::Ros(layer) => layer.into_mask(options),
            Self::Cells(_) | Self::Picture(_) => Err(Error::bad_input(
                "a map of cells has no place on a site; give the mask's YAML file, GeoJSON or KML",
            )),
        }
    }
}
