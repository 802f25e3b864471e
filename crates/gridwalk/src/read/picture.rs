//! Images as levels of grey, by the rules of the newest Nav2.

use std::borrow::Cow;
use std::io::Cursor;

use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::error::{Error, Result};
use crate::limits::{self, Limit};

const PIXELS: Limit = Limit::new(limits::CELLS.most, "pixels", "crop the image or scale it down");

/// The grey that ROS's map savers write for ground that was never seen.
pub(super) const UNEXPLORED: u8 = 205;

pub(super) struct Picture {
    pub width: u32,
    pub height: u32,
    /// Grey and alpha, in reading order.
    pub pixels: Vec<[u8; 2]>,
}

impl Picture {
    /// The pixels as they are stored, which is how ROS takes them.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(Self::from(decode(bytes)?.0))
    }

    /// The pixels as a viewer shows them, turned as a camera has noted.
    pub fn as_viewed(bytes: &[u8]) -> Result<Self> {
        let (mut image, orientation) = decode(bytes)?;
        image.apply_orientation(orientation);
        Ok(Self::from(image))
    }

    /// Whether each pixel looks dark on white paper.
    pub fn dark(&self) -> impl Iterator<Item = bool> {
        let ink = |&[grey, alpha]: &[u8; 2]| u32::from(u8::MAX - grey) * u32::from(alpha) / 255;
        self.pixels.iter().map(ink).map(|ink| ink >= 128)
    }

    /// What to tell someone who gives it as a bare image.
    pub fn warning(&self) -> Option<&'static str> {
        let saved_by_ros = self.pixels.iter().all(|pixel| matches!(pixel[0], 0 | UNEXPLORED | 254));
        (saved_by_ros && self.pixels.iter().any(|pixel| pixel[0] == UNEXPLORED)).then_some(
            "the image looks like a ROS map, but as a bare image its unexplored grey 205 is work; give the map's YAML file",
        )
    }
}

impl From<DynamicImage> for Picture {
    fn from(image: DynamicImage) -> Self {
        let (width, height) = (image.width(), image.height());
        let channels = usize::from(image.color().channel_count());
        let wide = image.color().bytes_per_pixel() > image.color().channel_count();
        let narrow = |sample: &[u8; 2]| (u16::from_ne_bytes(*sample) / 257) as u8;
        let samples: Vec<u8> = if wide {
            image.into_bytes().as_chunks().0.iter().map(narrow).collect()
        } else {
            image.into_bytes()
        };
        // The `image` crate has other weights than Nav2.
        let grey = |rgb: &[u8]| {
            ((299 * u32::from(rgb[0]) + 587 * u32::from(rgb[1]) + 114 * u32::from(rgb[2])) / 1000)
                as u8
        };
        let pixels = match channels {
            1 => samples.iter().map(|&grey| [grey, u8::MAX]).collect(),
            2 => samples.as_chunks().0.to_vec(),
            3 => samples.chunks_exact(3).map(|rgb| [grey(rgb), u8::MAX]).collect(),
            _ => samples.chunks_exact(4).map(|rgba| [grey(rgba), rgba[3]]).collect(),
        };
        Self { width, height, pixels }
    }
}

/// Whether saving the image has blurred its greys.
pub(super) fn is_lossy(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format == image::ImageFormat::Jpeg)
}

/// Whether the first bytes are those of an image.
pub(super) fn shows(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x89, b'P', b'N', b'G', ..]
            | [0xff, 0xd8, 0xff, ..]
            | [b'P', b'1'..=b'6', b'\n' | b'\r', ..]
            | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]
    )
}

/// Whether a JPEG's pixels are followed by its end mark. The decoder would fill the rest with grey.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    const START: u8 = 0xd8;
    const SCAN: u8 = 0xda;
    const END: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are stepped over, as a thumbnail in one has its own end mark.
    loop {
        let length = match *bytes {
            [0xff, SCAN, ..] => return bytes.windows(2).any(|pair| pair == END),
            [0xff, START, ..] => 2,
            [0xff, 0x01..=0xfe, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        let Some(rest) = bytes.get(length..) else { return false };
        bytes = rest;
    }
}

fn decode(bytes: &[u8]) -> Result<(DynamicImage, Orientation)> {
    if is_lossy(bytes) && !jpeg_is_whole(bytes) {
        return Err(Error::bad_input("the JPEG is cut short; save or copy it again"));
    }
    let bytes = without_stray_line_feed(bytes);
    let reader = ImageReader::new(Cursor::new(&bytes[..])).with_guessed_format();
    let mut decoder = reader
        .map_err(ImageError::from)
        .and_then(ImageReader::into_decoder)
        .map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    PIXELS.admit(u64::from(width) * u64::from(height))?;
    if width == 0 || height == 0 {
        return Err(Error::bad_input("the image has no pixels; save it again"));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder).map_err(undecodable)?, orientation))
}

fn undecodable(cause: ImageError) -> Error {
    Error::bad_input(match cause {
        ImageError::Limits(_) => {
            format!("the image is past the limit of {} pixels; scale it down", PIXELS.most)
        }
        _ => {
            format!("the image cannot be decoded: {cause}; save it again as PNG, PGM, BMP or JPEG")
        }
    })
}

/// A raw PGM header ends with one blank. Where that is CRLF, the LF would become the first pixel.
fn without_stray_line_feed(bytes: &[u8]) -> Cow<'_, [u8]> {
    let Ok(decoder) = PnmDecoder::new(Cursor::new(bytes)) else {
        return bytes.into();
    };
    let (width, height) = decoder.dimensions();
    let expected = match decoder.subtype() {
        subtype if subtype.sample_encoding() == SampleEncoding::Ascii => return bytes.into(),
        PnmSubtype::Bitmap(_) => u64::from(width.div_ceil(8)) * u64::from(height),
        _ => decoder.total_bytes(),
    };
    let (header, samples) = bytes.split_at(decoder.into_inner().0.position() as usize);
    match samples {
        [b'\n', rest @ ..] if header.ends_with(b"\r") && rest.len() as u64 >= expected => {
            [header, rest].concat().into()
        }
        _ => bytes.into(),
    }
}
