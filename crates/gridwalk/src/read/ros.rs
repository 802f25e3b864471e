//! ROS maps as sites, and Nav2 masks as areas. Pixels follow the newest Nav2.

use std::path::Path;

use geo::{Coord, MapCoordsInPlace, MultiPolygon};

use super::picture::{Picture, UNEXPLORED, is_lossy};
use super::ros_settings::{Mode, Settings};
use super::{file, outline};
use crate::error::{Error, Result};
use crate::site::{EXTENT, Frame};
use crate::units::Units;
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{Area, Position, ReadOptions, Site};

#[derive(Clone, Copy, PartialEq)]
enum Pixel {
    Free,
    Unknown,
    /// Known, but between the two thresholds.
    Costly,
    Occupied,
}

pub(super) fn site(settings: &Settings, yaml: &Path, options: ReadOptions) -> Result<Site> {
    let image = settings.find_image(yaml)?;
    let decode = |bytes: &[u8]| Ok((Picture::decode(bytes)?, is_lossy(bytes)));
    let (picture, lossy) = file::with_bytes(&image, decode)?;
    let is_free = |pixel| pixel == Pixel::Free || (pixel == Pixel::Unknown && options.unknown_free);
    let free = ground(settings, &picture, options, is_free)?;
    if free.0.is_empty() {
        return Err(Error::bad_input(
            "the map has no free pixel; check `negate`, `free_thresh` and `mode`, or take unknown ground as free",
        ));
    }

    let mut warnings = Warnings::default();
    if image != settings.named_image(yaml) {
        warnings.add(
            WarningKind::Assumed,
            format!(
                "the image is not at the path that the map names; reading {} instead",
                image.display()
            ),
        );
    }
    if lossy {
        warnings.add(
            WarningKind::Assumed,
            "JPEG blurs greys, so unexplored ground may load as free; save the image as PNG or PGM",
        );
    }
    if settings.yaw != 0.0 && !options.ignore_yaw {
        warnings.push(Warning::new(WarningKind::Assumed, format!(
            "the origin's yaw of {} rad is applied, but Nav2's costmaps ignore it; `ignore-yaw` does as they do",
            settings.yaw
        )).naming("ignore-yaw"));
    }
    let ros_takes_it_as_free = by_thresholds(settings, UNEXPLORED) == Pixel::Free;
    if ros_takes_it_as_free
        && !is_free(classify(settings, UNEXPLORED))
        && picture.pixels.contains(&[UNEXPLORED, u8::MAX])
    {
        warnings.push(Warning::new(WarningKind::Assumed, format!(
            "grey 205 is taken as unexplored, though free_thresh {} would load it as free; `unknown` free drives there",
            settings.free_thresh
        )).naming("unknown"));
    }
    Ok(Site { options, warnings, ..Site::floor(free, settings.resolution / 2.0) })
}

pub(super) fn mask(settings: &Settings, yaml: &Path, options: ReadOptions) -> Result<Area> {
    let picture = file::with_bytes(&settings.find_image(yaml)?, Picture::decode)?;
    let marked = ground(settings, &picture, options, |pixel| pixel == Pixel::Occupied)?;
    let corners = |ring: &geo::LineString| {
        ring.0[1..]
            .iter()
            .map(|&corner| Frame::Metres.to_position(corner))
            .collect::<Vec<Position>>()
    };
    let rings = |polygon: &geo::Polygon| {
        std::iter::once(polygon.exterior()).chain(polygon.interiors()).map(corners).collect()
    };
    Ok(Area {
        polygons: marked.iter().map(rings).collect(),
        units: Some(Units::Metres),
        labels: Vec::new(),
    })
}

/// The pixels that are `wanted`, in the map's metres.
fn ground(
    settings: &Settings,
    picture: &Picture,
    options: ReadOptions,
    wanted: impl Fn(Pixel) -> bool,
) -> Result<MultiPolygon> {
    EXTENT.admit((f64::from(picture.width.max(picture.height)) * settings.resolution) as u64)?;
    let opaque: [bool; 256] = std::array::from_fn(|grey| wanted(classify(settings, grey as u8)));
    let transparent =
        if settings.mode == Mode::Raw { opaque } else { [wanted(Pixel::Unknown); 256] };
    let inside = picture.pixels.iter().map(|&[grey, alpha]| {
        if alpha == u8::MAX { opaque[usize::from(grey)] } else { transparent[usize::from(grey)] }
    });
    let mut ground = outline::trace(picture.width as usize, picture.height as usize, inside)?;

    let (sin, cos) = if options.ignore_yaw { 0.0 } else { settings.yaw }.sin_cos();
    let (sin, cos, origin) =
        (sin * settings.resolution, cos * settings.resolution, settings.origin);
    ground.map_coords_in_place(|Coord { x, y }| Coord {
        x: cos * x - sin * y + origin.x(),
        y: sin * x + cos * y + origin.y(),
    });
    Ok(ground)
}

/// What an opaque pixel of this grey is.
fn classify(settings: &Settings, grey: u8) -> Pixel {
    if grey == UNEXPLORED && !settings.negate {
        Pixel::Unknown
    } else {
        by_thresholds(settings, grey)
    }
}

fn by_thresholds(settings: &Settings, grey: u8) -> Pixel {
    let occupancy = match settings.mode {
        Mode::Raw if grey > 100 => return Pixel::Unknown,
        Mode::Raw => f64::from(grey) / 100.0,
        _ if settings.negate => f64::from(grey) / 255.0,
        _ => 1.0 - f64::from(grey) / 255.0,
    };
    match settings.mode {
        _ if occupancy >= settings.occupied_thresh => Pixel::Occupied,
        _ if occupancy <= settings.free_thresh => Pixel::Free,
        Mode::Trinary => Pixel::Unknown,
        Mode::Scale | Mode::Raw => Pixel::Costly,
    }
}
