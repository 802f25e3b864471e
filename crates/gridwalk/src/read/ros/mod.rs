//! ROS maps as sites, and Nav2 masks as areas. Pixels follow the newest Nav2.

mod settings;

use std::path::{Path, PathBuf};

use geo::MultiPolygon;

use self::settings::{Mode, Settings};
use super::input::{Disk, Input, Purpose, Reading};
use super::picture::{Picture, UNEXPLORED, is_lossy};
use crate::error::{Error, Result};
use crate::site::Raster;
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{Area, ReadOptions, Site};

#[derive(Clone, Copy, PartialEq)]
enum Pixel {
    Free,
    Unknown,
    /// Known, but between the two thresholds.
    Costly,
    Occupied,
}

pub(super) fn shows(input: &Input<'_>) -> bool {
    // YAML may be written with braces, like JSON.
    let is_named = matches!(input.extension().as_str(), "yaml" | "yml");
    let words = input.words();
    let names_an_image = words.lines().take(20).any(|line| line.starts_with("image:"));
    if words.starts_with(['{', '<']) { is_named } else { names_an_image }
}

/// The image that the file at `path` names, if that is a ROS map.
pub(super) fn image_on_disk(path: &Path) -> Option<PathBuf> {
    // A pipe can be read only once, and has no folder for an image to lie in.
    path.metadata().ok().filter(|about| about.is_file() && about.len() <= settings::BYTES.most)?;
    let image = |input: &Input<'_>| Settings::parse(input.text()?)?.find_image(&Disk, path);
    Input::open(&Disk, path, &Reading::new(ReadOptions::new(), Purpose::Other), image).ok()
}

/// A YAML file and its image, which may be a map or a mask.
pub(crate) struct Layer {
    settings: Settings,
    picture: Picture,
    warnings: Warnings,
}

impl Layer {
    pub(super) fn read(input: &Input<'_>) -> Result<Self> {
        let settings = Settings::parse(input.text()?)?;
        let image = settings.find_image(input.files, input.path)?;
        let decode = |image: &Input<'_>| {
            image.refuse_empty()?;
            Ok((Picture::decode(image.bytes)?, is_lossy(image.bytes)))
        };
        let (picture, lossy) = input.open_other(&image, decode)?;
        let mut warnings = Warnings::default();
        if image != settings.named_image(input.path) {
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
        Ok(Self { settings, picture, warnings })
    }

    pub fn into_site(self, options: ReadOptions) -> Result<Site> {
        let Self { ref settings, picture, mut warnings } = self;
        let (unknown_free, ignore_yaw) = (options.unknown_free, options.ignore_yaw);
        let options = ReadOptions { unknown_free, ignore_yaw, ..ReadOptions::new() };
        let is_free =
            |pixel| pixel == Pixel::Free || (pixel == Pixel::Unknown && options.unknown_free);
        let free = ground(settings, &picture, options, is_free)?;
        if free.0.is_empty() {
            return Err(Error::bad_input(
                "the map has no free pixel; check `negate`, `free_thresh` and `mode`, or take unknown ground as free",
            ));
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

    pub fn into_mask(self, options: ReadOptions) -> Result<Area> {
        let marked =
            ground(&self.settings, &self.picture, options, |pixel| pixel == Pixel::Occupied)?;
        Ok(Area::of_metres(&marked))
    }
}

/// The pixels that are `wanted`, in the map's metres.
fn ground(
    settings: &Settings,
    picture: &Picture,
    options: ReadOptions,
    wanted: impl Fn(Pixel) -> bool,
) -> Result<MultiPolygon> {
    let opaque: [bool; 256] = std::array::from_fn(|grey| wanted(classify(settings, grey as u8)));
    let transparent =
        if settings.mode == Mode::Raw { opaque } else { [wanted(Pixel::Unknown); 256] };
    let inside = picture.pixels.iter().map(|&[grey, alpha]| {
        if alpha == u8::MAX { opaque[usize::from(grey)] } else { transparent[usize::from(grey)] }
    });
    let raster = Raster {
        width: picture.width as usize,
        height: picture.height as usize,
        resolution: settings.resolution,
        origin: settings.origin,
        yaw: if options.ignore_yaw { 0.0 } else { settings.yaw },
    };
    raster.trace(inside)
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
