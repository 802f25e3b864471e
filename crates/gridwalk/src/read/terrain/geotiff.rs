//! GeoTIFF: its keys, and the tiles or strips under a window.

use std::io::{Read, Seek};

use geo::Coord;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{FOOT, Header, Raster, Window};
use crate::error::{Error, Result};

/// GeoKeys, and the values of theirs that matter here.
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const MODEL_TYPE: u16 = 1024;
const IN_DEGREES: u16 = 2;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const USER_DEFINED: u16 = 32767;
const VERTICAL_UNITS: u16 = 4099;
const UNITS: [(u16, f64); 3] = [(9001, 1.0), (9002, FOOT), (9003, 1200.0 / 3937.0)];
/// The tag in which GDAL keeps a band's scale, offset and unit.
const GDAL_METADATA: u16 = 42112;

pub(super) struct GeoTiff<R: Read + Seek> {
    decoder: Decoder<R>,
    header: Header,
    no_data: Option<f32>,
    scale: f32,
    offset: f32,
}

fn damaged(cause: TiffError) -> Error {
    let cause: String = cause.to_string().chars().take(200).collect();
    Error::bad_input(format!(
        "the terrain cannot be read: {cause}; save it as a GeoTIFF with Deflate or LZW"
    ))
}

impl<R: Read + Seek> GeoTiff<R> {
    pub fn open(file: R) -> Result<Self> {
        let mut decoder = Decoder::new(file).map_err(damaged)?;
        if !matches!(decoder.colortype().map_err(damaged)?, ColorType::Gray(16..)) {
            let message =
                "it is a picture, such as a hillshade; give a terrain with one band of heights";
            return Err(Error::bad_input(message));
        }
        let (columns, rows) = decoder.dimensions().map_err(damaged)?;
        let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        let key =
            |id: u16| keys.chunks_exact(4).skip(1).find(|it| it[..2] == [id, 0]).map(|it| it[3]);
        let [scale, tie, matrix] =
            [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
                .map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
        let (corner, steps) = match (&scale[..], &tie[..], &matrix[..]) {
            (&[width, height, ..], &[column, row, _, x, y, _], _) => {
                ((x - column * width, y + row * height), [(width, 0.0), (0.0, -height)])
            }
            (.., &[a, b, _, x, c, d, _, y, ..]) => ((x, y), [(a, c), (b, d)]),
            _ => {
                let message = "the terrain does not say where it lies; save it as a GeoTIFF";
                return Err(Error::bad_input(message));
            }
        };
        let steps = steps.map(Coord::from);
        let to_middle = if key(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
        let [words, no_data, band] =
            [Tag::GeoAsciiParamsTag, Tag::GdalNodata, Tag::Unknown(GDAL_METADATA)]
                .map(|tag| decoder.get_tag_ascii_string(tag).unwrap_or_default());
        let code = key(if key(MODEL_TYPE) == Some(IN_DEGREES) {
            GEOGRAPHIC_SYSTEM
        } else {
            PROJECTED_SYSTEM
        });
        let code =
            code.filter(|code| (1..USER_DEFINED).contains(code)).map(|code| format!("EPSG:{code}"));
        let spelled = words.split('|').find_map(|part| part.strip_prefix("ESRI PE String = "));
        let item = |role: &str| {
            Some(band.split_once(&format!("role=\"{role}\">"))?.1.split('<').next()?.trim())
        };
        let number = |role: &str| item(role).and_then(|text| text.parse().ok());
        let named_unit = item("unittype").and_then(|unit| match unit.to_lowercase().as_str() {
            "m" | "metre" | "meter" => Some(1.0),
            unit => (unit == "ft" || unit.contains("foot")).then_some(FOOT),
        });
        let header = Header {
            columns: columns as usize,
            rows: rows as usize,
            first: Coord::from(corner) + (steps[0] + steps[1]) * to_middle,
            steps,
            system: code.or(spelled.map(str::to_owned)),
            unit: UNITS
                .iter()
                .find(|unit| Some(unit.0) == key(VERTICAL_UNITS))
                .map(|unit| unit.1)
                .or(named_unit),
        };
        let (scale, offset) = (number("scale").unwrap_or(1.0), number("offset").unwrap_or(0.0));
        Ok(Self { decoder, header, no_data: no_data.trim().parse().ok(), scale, offset })
    }
}

impl<R: Read + Seek> Raster for GeoTiff<R> {
    fn header(&self) -> &Header {
        &self.header
    }

    fn fill(&mut self, window: &mut Window) -> Result<()> {
        let (width, height) = self.decoder.chunk_dimensions();
        let (width, height) = (width.max(1) as usize, height.max(1) as usize);
        for down in window.rows.start / height..window.rows.end.div_ceil(height) {
            for across in window.columns.start / width..window.columns.end.div_ceil(width) {
                let chunk = (down * self.header.columns.div_ceil(width) + across) as u32;
                let values = numbers(self.decoder.read_chunk(chunk).map_err(damaged)?)?;
                let held = self.decoder.chunk_data_dimensions(chunk).0.max(1) as usize;
                for (number, value) in
                    values.into_iter().enumerate().filter(|it| Some(it.1) != self.no_data)
                {
                    let (column, row) =
                        (across * width + number % held, down * height + number / held);
                    window.set(column, row, value * self.scale + self.offset);
                }
            }
        }
        Ok(())
    }
}

fn numbers(chunk: DecodingResult) -> Result<Vec<f32>> {
    Ok(match chunk {
        DecodingResult::F32(values) => values,
        DecodingResult::F64(values) => values.into_iter().map(|it| it as f32).collect(),
        DecodingResult::I16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::U16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::I32(values) => values.into_iter().map(|it| it as f32).collect(),
        DecodingResult::U32(values) => values.into_iter().map(|it| it as f32).collect(),
        _ => {
            return Err(Error::bad_input(
                "the terrain has an unusual type of number; save it as Float32",
            ));
        }
    })
}
