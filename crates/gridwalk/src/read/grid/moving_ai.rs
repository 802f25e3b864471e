//! The `.map` files of the Moving AI benchmarks.

use super::tokens::{Alphabet, assemble};
use crate::Grid;
use crate::error::{Error, Result};
use crate::read::text::{filled_lines, quoted};

const LETTERS: Alphabet = Alphabet::new(b".GS", b"", b"@OTW");
const LEGEND: &str = "in a Moving AI map, write . G or S for ground, and @ O T or W for a wall";
const HEADER: &str = "open the file with the lines `type octile`, `height H`, `width W` and `map`";

pub(super) fn has_header(text: &str) -> bool {
    filled_lines(text).take(8).any(|(_, line)| {
        matches!(HeaderLine::of(line), Some(HeaderLine::Type("octile") | HeaderLine::Map))
    })
}

enum HeaderLine<'a> {
    Type(&'a str),
    Height(&'a str),
    Width(&'a str),
    Map,
}

impl<'a> HeaderLine<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (key, value.trim_start()) {
            ("type", value) => Some(Self::Type(value)),
            ("height", value) => Some(Self::Height(value)),
            ("width", value) => Some(Self::Width(value)),
            ("map", "") => Some(Self::Map),
            _ => None,
        }
    }
}

pub(super) fn parse(text: &str) -> Result<Grid> {
    let mut lines = filled_lines(text);
    let (rows, cols) = size(&mut lines)?;
    Grid::admit(rows, cols)?;
    let (mut cells, mut count) = (Vec::new(), 0);
    for (number, line) in lines {
        let (row, fault) = (line.trim_start(), |message| Error::bad_input(message).on_line(number));
        count += 1;
        if count > rows {
            return Err(fault(format!(
                "the map goes on past its height of {rows}; mend the height, or remove the rest"
            )));
        }
        LETTERS.spell(row, &mut cells, LEGEND).map_err(|error| error.on_line(number))?;
        if row.len() as u64 != cols {
            return Err(fault(format!(
                "this row has {} cells, but the width is {cols}; make them agree",
                row.len()
            )));
        }
    }
    if count < rows {
        return Err(Error::bad_input(format!(
            "the map ends after {count} rows, but its height is {rows}; mend the height, or copy the file again"
        )));
    }
    assemble(&cells, cols as usize)
}

/// Reads the header, up to the line `map`. Returns the rows and the columns.
fn size<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(u64, u64)> {
    let (mut height, mut width) = (None, None);
    for (number, line) in lines {
        let fault = |what: String| Error::bad_input(format!("{what}; {HEADER}")).on_line(number);
        let side = |value: &str| {
            value.parse().map(Some).map_err(|_| fault(format!("{} is no size", quoted(value))))
        };
        match HeaderLine::of(line) {
            Some(HeaderLine::Type(_)) => {}
            Some(HeaderLine::Height(value)) => height = side(value)?,
            Some(HeaderLine::Width(value)) => width = side(value)?,
            Some(HeaderLine::Map) => {
                return height.zip(width).ok_or_else(|| fault("the size is missing".into()));
            }
            None => return Err(fault(format!("{} is no part of a header", quoted(line)))),
        }
    }
    Err(Error::bad_input(format!("the header has no end; {HEADER}")))
}
