//! The letters that stand for cells, and what parts them.

use crate::error::{Error, Result};
use crate::{Grid, Ground, limits};

pub(super) const LEGEND: &str =
    "write . * or 0 for work, ~ for transit, and # @ X x or 1 for a wall";

pub(super) const LETTERS: Alphabet = Alphabet::new(b".*0", b"~", b"#@Xx1");

/// The ground that each byte stands for.
pub(super) struct Alphabet([Option<Ground>; 256]);

impl Alphabet {
    pub const fn new(work: &[u8], transit: &[u8], forbidden: &[u8]) -> Self {
        let kinds =
            [(work, Ground::Work), (transit, Ground::Transit), (forbidden, Ground::Forbidden)];
        let (mut table, mut kind) = ([None; 256], 0);
        while kind < kinds.len() {
            let (mut letters, ground) = kinds[kind];
            while let [letter, rest @ ..] = letters {
                table[*letter as usize] = Some(ground);
                letters = rest;
            }
            kind += 1;
        }
        Self(table)
    }

    pub fn ground(&self, letter: char) -> Option<Ground> {
        u8::try_from(letter).ok().and_then(|byte| self.0[usize::from(byte)])
    }

    /// Appends a cell for each letter of `row`. `legend` is the way out for an unknown letter.
    pub fn spell(&self, row: &str, cells: &mut Vec<Ground>, legend: &str) -> Result<()> {
        limits::CELLS.admit((cells.len() + row.len()) as u64)?;
        let mut known = true;
        cells.extend(row.bytes().map(|byte| {
            let ground = self.0[usize::from(byte)];
            known &= ground.is_some();
            ground.unwrap_or(Ground::Forbidden)
        }));
        if known {
            return Ok(());
        }
        let mut letters = (1..).zip(row.chars());
        let (place, letter) = letters
            .find(|&(_, letter)| self.ground(letter).is_none())
            .expect("a letter of the row is unknown");
        Err(Error::bad_input(format!("letter {place} is {letter:?}, which is no cell; {legend}")))
    }
}

/// The grid of `cells`, which fill whole rows of `cols`.
pub(super) fn assemble(cells: &[Ground], cols: usize) -> Result<Grid> {
    let rows = cells.len().checked_div(cols).unwrap_or(0);
    Grid::from_fn(rows as u32, cols as u32, |cell| {
        cells[cell.row() as usize * cols + cell.col() as usize]
    })
}

pub(super) fn is_cell(letter: char) -> bool {
    LETTERS.ground(letter).is_some()
}

pub(super) fn is_separator(letter: char) -> bool {
    matches!(letter, ',' | ';') || letter.is_whitespace()
}

pub(super) fn bare(field: &str) -> &str {
    field.trim_matches(|letter: char| letter.is_whitespace() || letter == '"')
}
