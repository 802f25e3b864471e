//! Heights from a GeoTIFF or an Esri ASCII grid, resampled on the site's own metres. Only the window
//! under the site is held.

mod ascii;
mod geotiff;
mod placement;

use std::io::{BufRead, Seek};
use std::ops::Range;

use geo::{BoundingRect, Coord, CoordsIter, LineString, Rect};

use self::placement::Placement;
use super::input::unreadable;
use crate::Site;
use crate::error::{Error, Result};
use crate::geometry::Clearance;
use crate::limits::Limit;
use crate::site::Frame;
use crate::site::terrain::{MOST_HEIGHTS, Terrain};
use crate::warning::{WarningKind, Warnings};

const WINDOW: Limit =
    Limit::new(50_000_000, "heights under the site", "use a coarser terrain, or a smaller site");
/// In metres. Anything else is a mark for no data, though the file may not say so.
const ON_EARTH: Range<f32> = -500.0..9000.0;
/// The fewest steps along a site, however coarse the file is.
const FEWEST_STEPS: f64 = 16.0;
/// The steps by which the grid reaches past what is needed.
const BORDER: f64 = 2.0;
const FOOT: f64 = 0.3048;

/// What a file says before its heights.
struct Header {
    columns: usize,
    rows: usize,
    /// In the file's system: the middle of the first pixel, and the steps to the next column and row.
    first: Coord,
    steps: [Coord; 2],
    system: Option<String>,
    /// The metres in a unit of height, if it says.
    unit: Option<f64>,
}

/// Some columns and rows of the file.
struct Window {
    columns: Range<usize>,
    rows: Range<usize>,
    /// Row by row; not a number for no data.
    values: Vec<f32>,
}

impl Window {
    fn set(&mut self, column: usize, row: usize, value: f32) {
        if self.columns.contains(&column) && self.rows.contains(&row) {
            let number = (row - self.rows.start) * self.columns.len() + column - self.columns.start;
            self.values[number] = value;
        }
    }

    /// Between the four pixels round a place, if the nearest has a height.
    fn height(&self, pixel: Coord, unit: f64) -> Option<f64> {
        let of = |x: f64, y: f64| {
            let (column, row) = (x as usize, y as usize);
            (x >= 0.0 && y >= 0.0 && self.columns.contains(&column) && self.rows.contains(&row))
                .then_some(())?;
            let number = (row - self.rows.start) * self.columns.len() + column - self.columns.start;
            Some(f64::from(self.values[number]) * unit)
                .filter(|&it| ON_EARTH.contains(&(it as f32)))
        };
        of((pixel.x + 0.5).floor(), (pixel.y + 0.5).floor())?;
        let (x, y) = (pixel.x.floor(), pixel.y.floor());
        let (mut sum, mut weights) = (0.0, 0.0);
        for (x, y) in [(x, y), (x + 1.0, y), (x, y + 1.0), (x + 1.0, y + 1.0)] {
            let weight = (1.0 - (pixel.x - x).abs()) * (1.0 - (pixel.y - y).abs());
            (sum, weights) =
                of(x, y).map_or((sum, weights), |it| (sum + weight * it, weights + weight));
        }
        Some(sum / weights)
    }
}

/// The heights under `site` and, as far as the file has them, at `places` and `margin` metres round
/// all of that. `beside` is the text of the file's `.prj`.
pub(super) fn read(
    mut file: impl BufRead + Seek,
    beside: Option<String>,
    site: &Site,
    (places, margin): (&[Coord], f64),
    warnings: &mut Warnings,
) -> Result<Terrain> {
    if site.frame == Frame::Metres {
        let message = "the map is in metres and has no place on the globe, so no terrain fits it; use a map in degrees";
        return Err(Error::bad_input(message));
    }
    let needed =
        LineString::from_iter(site.free.exterior_coords_iter().chain(places.iter().copied()));
    let needed = needed.bounding_rect().unwrap_or(Rect::new((0.0, 0.0), (1.0, 1.0)));
    let grown = |by: f64| {
        Rect::new(needed.min() - Coord { x: by, y: by }, needed.max() + Coord { x: by, y: by })
    };
    let is_tiff =
        matches!(file.fill_buf().map_err(unreadable)?, [b'I', b'I', ..] | [b'M', b'M', ..]);
    let mut raster: Box<dyn Raster> = match is_tiff {
        true => Box::new(geotiff::GeoTiff::open(file)?),
        false => Box::new(ascii::AsciiGrid::open(file)?),
    };
    let header = raster.header();
    let system = header.system.clone().or(beside).ok_or_else(|| {
        Error::bad_input(
            "the terrain names no coordinate system that has an EPSG code; put its .prj file beside it",
        )
    })?;
    let mut placement = Placement::new(header, &system, site.frame)?;
    let size = grown(margin).max() - grown(margin).min();
    // The grid's sides, with its border, have to fit in the limit however long and thin it is.
    let room = MOST_HEIGHTS as f64 * 0.8;
    let coarsest =
        (size.x * size.y / room).sqrt().max((size.x + size.y) / room * 8.0 * BORDER * 2.0);
    let step = placement.pixel_size.min(size.x.max(size.y) / FEWEST_STEPS).max(coarsest);
    let extent = grown(margin + BORDER * step);
    let squares = [extent.width(), extent.height()].map(|side| (side / step).ceil());
    // The last row and column lie up to a step further, and need their pixels too.
    let pixels =
        placement.cover(Rect::new(extent.min(), extent.min() + Coord::from(squares) * step))?;

    let range = |low: f64, high: f64, count: usize| {
        (low as usize).min(count)..(high as usize + 2).min(count)
    };
    let columns = range(pixels.min().x, pixels.max().x.min(1e12), header.columns);
    let rows = range(pixels.min().y, pixels.max().y.min(1e12), header.rows);
    WINDOW.admit(columns.len() as u64 * rows.len() as u64)?;
    let is_in_feet = (placement.system_unit / FOOT - 1.0).abs() < 0.02;
    if is_in_feet && header.unit.is_none() {
        let message = "the terrain's system is in feet, so its heights are taken as feet too";
        warnings.add(WarningKind::Assumed, message);
    }
    let unit = header.unit.unwrap_or(if is_in_feet { FOOT } else { 1.0 });
    let size = Coord { x: header.columns as f64, y: header.rows as f64 };
    let mut window = Window { values: vec![f32::NAN; columns.len() * rows.len()], columns, rows };
    raster.fill(&mut window)?;
    warnings.extend(placement.warnings());

    let lacking = |at: Coord| {
        let (pixel, place) = (placement.pixel(at), site.frame.to_position(at));
        let is_within =
            (-0.5..size.x - 0.5).contains(&pixel.x) && (-0.5..size.y - 0.5).contains(&pixel.y);
        Error::bad_input(match is_within {
            true => {
                format!("the terrain has a hole at {place}, on the site; fill it, or use another")
            }
            false => format!("the terrain does not cover the site at {place}; give one that does"),
        })
    };
    let height = |at: Coord| window.height(placement.pixel(at), unit);
    if let Some(corner) = site.free.exterior_coords_iter().find(|&at| height(at).is_none()) {
        return Err(lacking(corner));
    }
    let origin = site.frame.to_position(extent.min());
    let (corner, ground) = (site.frame.to_metres(origin), Clearance::new(&site.free, 0.0));
    let [columns, rows] = squares.map(|count| count as usize + 1);
    let point = |number: usize| {
        let at =
            corner + Coord { x: (number % columns) as f64, y: (number / columns) as f64 } * step;
        match height(at) {
            None if ground.contain(at) => Err(lacking(at)),
            height => Ok(height.map(|metres| (metres * 1e3).round() as i32)),
        }
    };
    let mut heights = (0..columns * rows).map(point).collect::<Result<Vec<_>>>()?;
    (0..BORDER as usize).for_each(|_| heights = extended(&heights, columns));
    Ok(Terrain { origin, step, columns, heights })
}

trait Raster {
    fn header(&self) -> &Header;
    fn fill(&mut self, window: &mut Window) -> Result<()>;
}

/// With the slopes carried on for one more point, so that a site may reach the very edge of its file.
fn extended(heights: &[Option<i32>], columns: usize) -> Vec<Option<i32>> {
    let carried = |number: usize| {
        let near = |x: isize, y: isize| {
            let column = (number % columns).checked_add_signed(x).filter(|&it| it < columns)?;
            *heights.get((number / columns).checked_add_signed(y)? * columns + column)?
        };
        let ways = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        ways.into_iter().find_map(|(x, y)| Some(2 * near(x, y)? - near(2 * x, 2 * y)?))
    };
    heights.iter().enumerate().map(|(number, height)| height.or_else(|| carried(number))).collect()
}
