//! Grids of letters or digits, side by side or parted as a spreadsheet parts them.
//!
//! The first row sets the layout and every other row is held to it, so that a slip is an error
//! and never a shifted wall. Time is linear in the size of the text.

use super::preamble::Preamble;
use super::tokens::{LEGEND, LETTERS, assemble, bare, is_separator};
use crate::error::{Error, Result};
use crate::read::text::{filled_lines, quoted};
use crate::warning::WarningKind;
use crate::{Grid, Ground, limits};

pub(super) fn parse(text: &str) -> Result<Grid> {
    let mut lines = filled_lines(text).filter(|(_, line)| !is_filler(line)).peekable();
    let preamble = Preamble::read(&mut lines);
    let Some(&(first_number, first_line)) = lines.peek() else {
        return Err(Error::bad_input(format!("the file has no row of cells; {LEGEND}")));
    };

    let layout = Layout::of(first_line, preamble.has_row_labels());
    let (mut cells, mut cols) = (Vec::new(), None);
    let (mut expected, mut first_gap) = (first_number, None);
    for (number, line) in lines {
        let before = cells.len();
        layout.read(line, &mut cells).map_err(|error| error.on_line(number))?;
        let length = cells.len() - before;
        let cols = *cols.get_or_insert(length);
        if length != cols {
            let message = format!(
                "this row has {length} cells, but line {first_number} has {cols}; make the rows equally long"
            );
            return Err(Error::bad_input(message).on_line(number));
        }
        first_gap = first_gap.or((number != expected).then_some(expected));
        expected = number + 1;
    }
    let mut grid = assemble(&cells, cols.unwrap_or(0))?;
    preamble.agrees_with(&grid)?;
    let gap = |number| format!("line {number} is empty; the rows above and below it are joined");
    let header = (!preamble.has_heading() && may_be_header(first_line)).then(|| {
        format!("line {first_number} is taken for a row of cells; if it is a header, remove it")
    });
    let blank = text.lines().nth(first_number - 1).and_then(|line| layout.blank_edge(line));
    let blank = blank.filter(|_| !preamble.has_heading()).map(|edge| {
        format!("the {edge} column is empty, and is left out; if it is part of the map, fill it in")
    });
    for text in [preamble.warning(), header, blank, first_gap.map(gap)].into_iter().flatten() {
        grid.warnings.add(WarningKind::Assumed, text);
    }
    Ok(grid)
}

/// Pandas labels two columns 0 and 1, which are cells as well.
fn may_be_header(line: &str) -> bool {
    line.split([',', ';', '\t']).map(bare).eq(["0", "1"])
}

/// A spreadsheet's empty row, or its hint of the separator.
fn is_filler(line: &str) -> bool {
    line.chars().all(|letter| is_separator(letter) || letter == '"') || line.starts_with("sep=")
}

/// How a row is parted into cells.
#[derive(Clone, Copy)]
enum Layout {
    /// One letter a cell, after an indent of this many blanks.
    Letters { indent: usize },
    /// Parted by spaces.
    Words,
    /// Parted by a separator, after this many empty columns.
    Fields { separator: char, indent: usize },
    /// Parted by a separator, after the row's label.
    Labelled { separator: char },
}

impl Layout {
    fn of(line: &str, labelled: bool) -> Self {
        let row = line.trim_start();
        let separator = ['\t', ';', ','].into_iter().find(|&separator| row.contains(separator));
        match separator.or(row.starts_with('"').then_some(',')) {
            Some(separator) if labelled && empty_fields(line, separator) == 0 => {
                Self::Labelled { separator }
            }
            Some(separator) => Self::Fields { separator, indent: empty_fields(line, separator) },
            None if row.contains(char::is_whitespace) => Self::Words,
            None => Self::Letters { indent: line.len() - row.len() },
        }
    }

    /// The end of a table at which this row has an empty cell.
    fn blank_edge(self, line: &str) -> Option<&'static str> {
        let Self::Fields { separator, indent } = self else { return None };
        let ends_blank = line.rsplit(separator).next().is_some_and(|last| bare(last).is_empty());
        if ends_blank { Some("last") } else { (indent > 0).then_some("first") }
    }

    fn read(self, line: &str, cells: &mut Vec<Ground>) -> Result<()> {
        let shifted = || {
            let message = "this row does not start in the same column as the first row";
            Err(Error::bad_input(format!("{message}; leave no cell blank, and {LEGEND}")))
        };
        match self {
            Self::Letters { indent } if line.len() - line.trim_start().len() != indent => shifted(),
            Self::Letters { indent } => LETTERS.spell(&line[indent..], cells, LEGEND),
            Self::Labelled { separator } => read_fields(line.split(separator).skip(1), cells),
            Self::Words => read_fields(line.split_whitespace(), cells),
            Self::Fields { separator, indent } if empty_fields(line, separator) != indent => {
                shifted()
            }
            Self::Fields { separator, indent } => {
                let row = line.trim_end_matches(|letter| is_separator(letter) || letter == '"');
                read_fields(row.split(separator).skip(indent), cells)
            }
        }
    }
}

fn empty_fields(line: &str, separator: char) -> usize {
    line.split(separator).take_while(|field| bare(field).is_empty()).count()
}

fn read_fields<'a>(fields: impl Iterator<Item = &'a str>, cells: &mut Vec<Ground>) -> Result<()> {
    for (place, field) in (1_u64..).zip(fields) {
        let field = bare(field);
        let ground = match field.as_bytes() {
            [letter] => LETTERS.ground(char::from(*letter)),
            // A spreadsheet or NumPy writes 1 as 1.00, 1,0 or 1.0e+00, but never as 01.
            [b'0' | b'1', b'.' | b',' | b'e' | b'E', ..] => match field.replace(',', ".").parse() {
                Ok(0.0) => Some(Ground::Work),
                Ok(1.0_f64) => Some(Ground::Forbidden),
                _ => None,
            },
            _ => None,
        };
        let what = || if field.is_empty() { "empty".into() } else { quoted(field) };
        let unknown = || Error::bad_input(format!("cell {place} is {}; {LEGEND}", what()));
        limits::CELLS.admit(cells.len() as u64 + 1)?;
        cells.push(ground.ok_or_else(unknown)?);
    }
    Ok(())
}
