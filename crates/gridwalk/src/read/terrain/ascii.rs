//! Esri ASCII grids: lines of a key and a value, and then the heights from the north-west on.

use std::collections::HashMap;
use std::io::{BufRead, Read};

use geo::Coord;

use super::{Header, Raster, Window};
use crate::error::{Error, Result};
use crate::read::input::unreadable;
use crate::read::text::quoted;

/// In bytes. A row of the widest national tiles takes a fiftieth of it.
const LONGEST_LINE: u64 = 10_000_000;
/// The most lines before the heights.
const LONGEST_HEADER: usize = 100;

pub(super) struct AsciiGrid<R> {
    file: R,
    /// The latest line, and its number.
    line: String,
    number: usize,
    header: Header,
    no_data: Option<f32>,
}

/// Some programs write a decimal comma.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

/// Empty at the end of the file.
fn next_line(file: &mut impl BufRead) -> Result<String> {
    let mut line = Vec::new();
    file.take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(unreadable)?;
    if line.len() as u64 == LONGEST_LINE {
        return Err(Error::bad_input(
            "a line of the terrain is over 10 MB long; save it as a GeoTIFF",
        ));
    }
    Ok(String::from_utf8_lossy(&line).into_owned())
}

impl<R: BufRead> AsciiGrid<R> {
    pub fn open(mut file: R) -> Result<Self> {
        let (mut keys, mut line, mut count) = (HashMap::new(), String::new(), 0);
        while count < LONGEST_HEADER {
            (line, count) = (next_line(&mut file)?, count + 1);
            match line.trim_start_matches('\u{feff}').split_whitespace().collect::<Vec<_>>()[..] {
                [first, ..] if number(first).is_some() => break,
                [key, value] => drop(keys.insert(key.to_lowercase(), number(value))),
                _ => {}
            }
        }
        let key = |name: &str| keys.get(name).copied().flatten();
        let header = || {
            let positive = |name: &str| key(name).filter(|it| (1e-12..1e9).contains(it));
            let [width, height] = ["dx", "dy"].map(|name| positive("cellsize").or(positive(name)));
            let (width, height, rows) = (width?, height?, positive("nrows")?);
            let x = key("xllcenter").or(key("xllcorner").map(|x| x + width / 2.0))?;
            let y = key("yllcenter").or(key("yllcorner").map(|y| y + height / 2.0))?;
            Some(Header {
                columns: positive("ncols").filter(|&it| it >= 1.0)? as usize,
                rows: rows as usize,
                first: Coord { x, y: y + (rows - 1.0) * height },
                steps: [Coord { x: width, y: 0.0 }, Coord { x: 0.0, y: -height }],
                system: None,
                unit: None,
            })
        };
        let header = header().ok_or_else(|| {
            Error::bad_input(
                "the terrain is no GeoTIFF, and no Esri ASCII grid with ncols, nrows, xllcorner, yllcorner and cellsize; save it as one",
            )
        })?;
        Ok(Self {
            file,
            line,
            number: count,
            header,
            no_data: key("nodata_value").map(|it| it as f32),
        })
    }
}

impl<R: BufRead> Raster for AsciiGrid<R> {
    fn header(&self) -> &Header {
        &self.header
    }

    /// All of the file is counted, since one height too few or too many shifts every row after it.
    fn fill(&mut self, window: &mut Window) -> Result<()> {
        let (columns, rows, mut count) = (self.header.columns, self.header.rows, 0);
        while !self.line.is_empty() {
            for word in self.line.split_whitespace() {
                let (column, row) = (count % columns, count / columns);
                count += 1;
                if window.rows.contains(&row) && window.columns.contains(&column) {
                    let value = number(word).ok_or_else(|| {
                        let message =
                            format!("{} is no height; save the terrain again", quoted(word));
                        Error::bad_input(message).on_line(self.number)
                    })? as f32;
                    window.set(
                        column,
                        row,
                        if Some(value) == self.no_data { f32::NAN } else { value },
                    );
                }
            }
            (self.line, self.number) = (next_line(&mut self.file)?, self.number + 1);
        }
        if count != columns * rows {
            let message = format!(
                "the terrain has {count} heights for {columns} columns and {rows} rows; copy it again"
            );
            return Err(Error::bad_input(message));
        }
        Ok(())
    }
}
