//! A bare image as a floor in metres, with its origin at the bottom left.

use geo::MultiPolygon;

use super::thin_marks;
use crate::error::{Error, Result};
use crate::read::picture::Picture;
use crate::site::Raster;
use crate::warning::WarningKind;
use crate::{Area, Position, ReadOptions, Site};

pub(crate) fn site(picture: &Picture, resolution: f64, options: ReadOptions) -> Result<Site> {
    let mut dark: Vec<_> = picture.dark().collect();
    if let Some(thickness) = options.min_wall {
        // The quotient of two decimals is seldom exact.
        let pixels = (thickness / resolution - 1e-6).ceil() as usize;
        let had_marks = dark.contains(&true);
        dark = thin_marks::removed(&dark, picture.width as usize, pixels);
        if had_marks && !dark.contains(&true) {
            let message = format!("no wall is {} m thick, so none is left; give less", thickness);
            return Err(Error::bad_input(message).about("min-wall"));
        }
    }
    let free = trace(picture, resolution, dark.iter().map(|dark| !dark))?;
    if free.0.is_empty() {
        return Err(Error::bad_input(
            "the image has no light pixel; draw dark walls on a light floor",
        ));
    }
    let options = ReadOptions {
        resolution: options.resolution,
        min_wall: options.min_wall,
        ..ReadOptions::new()
    };
    let mut site = Site { options, ..Site::floor(free, resolution / 2.0) };
    if let Some(warning) = picture.warning() {
        site.warnings.add(WarningKind::Assumed, warning);
    }
    let width = picture.width as usize;
    if dark.contains(&true)
        && [0, width - 1, dark.len() - width, dark.len() - 1].iter().all(|&at| !dark[at])
    {
        site.warnings.add(
            WarningKind::Assumed,
            "the light margin of the image is floor too; paint the outdoors dark, or start in a closed room",
        );
    }
    Ok(site)
}

/// The dark pixels.
pub(crate) fn area(picture: &Picture, resolution: f64) -> Result<Area> {
    Ok(Area::of_metres(&trace(picture, resolution, picture.dark())?))
}

fn trace(
    picture: &Picture,
    resolution: f64,
    inside: impl Iterator<Item = bool>,
) -> Result<MultiPolygon> {
    let (width, height) = (picture.width as usize, picture.height as usize);
    Raster { width, height, resolution, origin: Position(0.0, 0.0), yaw: 0.0 }.trace(inside)
}
