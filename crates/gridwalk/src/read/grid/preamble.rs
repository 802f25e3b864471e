//! What people and programs put above the rows of a text grid: a title, its size, column labels.

use std::iter::Peekable;

use super::tokens::{bare, is_cell, is_separator};
use crate::Grid;
use crate::error::{Error, Result};

pub(super) struct Preamble {
    /// The numbers of the first and the last line.
    title: Option<(usize, usize)>,
    heading: Option<(usize, Heading)>,
}

enum Heading {
    /// Rows and columns, in either order.
    Size(u64, u64),
    /// The columns, counted off. Pandas and R leave a blank above their column of row labels.
    Columns { count: u64, after_blank: bool },
}

impl Preamble {
    /// Takes its lines off the front of `lines`.
    pub fn read<'a>(lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)> + Clone>) -> Self {
        let mut preamble = Self { title: None, heading: None };
        while let Some(&(number, line)) = lines.peek() {
            let below = lines.clone().skip(1).map(|(_, line)| line);
            let next_line = below.clone().next();
            if let Some(heading) = columns(line, below).or_else(|| size(line, next_line)) {
                preamble.heading = Some((number, heading));
                lines.next();
                break;
            }
            if !is_title(line) {
                break;
            }
            preamble.title.get_or_insert((number, number)).1 = number;
            lines.next();
        }
        preamble
    }

    pub fn has_heading(&self) -> bool {
        self.heading.is_some()
    }

    pub fn has_row_labels(&self) -> bool {
        matches!(self.heading, Some((_, Heading::Columns { after_blank: true, .. })))
    }

    pub fn warning(&self) -> Option<String> {
        self.title.map(|(first, last)| match last - first {
            0 => format!("line {first} is taken for a title, and skipped"),
            _ => format!("lines {first} to {last} are taken for a title, and skipped"),
        })
    }

    pub fn agrees_with(&self, grid: &Grid) -> Result<()> {
        let (rows, cols) = (u64::from(grid.rows()), u64::from(grid.cols()));
        let (number, announced) = match self.heading {
            Some((number, Heading::Size(a, b))) if ![(a, b), (b, a)].contains(&(rows, cols)) => {
                (number, format!("a size of {a} by {b}"))
            }
            Some((number, Heading::Columns { count, .. })) if count != cols => {
                (number, format!("{count} columns"))
            }
            _ => return Ok(()),
        };
        let message = format!(
            "this line announces {announced}, but {rows} rows of {cols} cells follow; mend the rows, or remove the line"
        );
        Err(Error::bad_input(message).on_line(number))
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_separator).map(bare).filter(|word| !word.is_empty())
}

/// Prose, and not a row with a wrong letter or a wrong cell or two.
fn is_title(line: &str) -> bool {
    let is_prose = |word: &str| {
        let foreign = word.chars().filter(|&letter| letter.is_alphabetic() && !is_cell(letter));
        let first = foreign.clone().next();
        let varied = foreign.clone().any(|other| Some(other) != first);
        varied && 2 * foreign.count() > word.chars().count()
    };
    let is_one_cell = |word: &str| match word.as_bytes() {
        [letter] => is_cell(char::from(*letter)),
        _ => word.parse().is_ok_and(|number: f64| number == 0.0 || number == 1.0),
    };
    let cells = words(line).filter(|word| is_one_cell(word)).count();
    let has_fields = line.split([',', ';', '\t']).map(bare).any(is_one_cell);
    let is_row = (has_fields && 2 * cells >= words(line).count()) || cells > 2;
    words(line).any(is_prose) && !is_row
}

/// `1 1` and `0 1` are rows of two cells, unless the next line shows otherwise.
fn size(line: &str, next_line: Option<&str>) -> Option<Heading> {
    let numbers: Option<Vec<u64>> = words(line).take(3).map(|word| word.parse().ok()).collect();
    let [a, b] = numbers?[..] else {
        return None;
    };
    let above_one_cell = next_line.is_some_and(|next| next.trim().len() == 1);
    (a.max(b) > 1 || ((a, b) == (1, 1) && above_one_cell)).then_some(Heading::Size(a, b))
}

/// Labels that count on from 0 or 1: `0,1,2`, `V1,V2` or `A,B,C`. `0,1` may be a row of cells, so
/// it counts only where the rows below are numbered, or are written in another way.
fn columns<'a>(line: &str, below: impl Iterator<Item = &'a str> + Clone) -> Option<Heading> {
    let number = |word: &str| match word.trim_start_matches(char::is_alphabetic) {
        "" if word.len() <= 3 && word.bytes().all(|letter| letter.is_ascii_uppercase()) => {
            Some(word.bytes().fold(0, |number, letter| 26 * number + u64::from(letter - b'@')))
        }
        digits => digits.parse().ok(),
    };
    let first = number(words(line).next()?).filter(|&first| first <= 1)?;
    let count_on = |count, word| (number(word) == Some(first + count)).then_some(count + 1);
    let count = words(line).try_fold(0, count_on).filter(|&count| count >= 2)?;
    let after_blank = line.trim_start_matches('"').starts_with([',', ';', '\t']);
    let are_numbered = || {
        let is_label = |(row, line): (u64, &str)| words(line).next() == Some(&row.to_string());
        after_blank && (0..).zip(below.clone()).all(is_label)
    };
    let is_unlike = |next: &str| first == 0 && words(next).all(|word| word.len() > 1);
    let is_header = count > 2
        || line.contains(char::is_alphabetic)
        || below.clone().next().is_some_and(|next| is_unlike(next) || are_numbered());
    is_header.then_some(Heading::Columns { count, after_blank })
}
