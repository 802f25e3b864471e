//! The input of the `tour` problem, held as one bit a block.

use crate::error::{Error, Result};
use crate::limits::Limit;

const WAY_OUT: &str = "plan larger grids with `cover` at scale 2";
const ROWS: Limit = Limit::new(200, "rows", WAY_OUT);
const COLS: Limit = Limit::new(200, "columns", WAY_OUT);

/// A bit for each block of a row, from the lowest bit of the first word.
pub(super) type Row = [u64; 4];

/// A grid of at most 200×200 blocks of 2×2 cells, whose first block is free.
///
/// Rows are given as letters: `*` is a free block and `#` is a building.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Blocks {
    pub(super) cols: usize,
    pub(super) free: Vec<Row>,
}

impl Blocks {
    /// A grid of one row.
    ///
    /// # Errors
    /// Refuses an unknown letter, more than 200 letters, and a row that does not start with `*`.
    pub fn new(first_row: impl AsRef<[u8]>) -> Result<Self> {
        let letters = first_row.as_ref();
        COLS.admit(letters.len() as u64)?;
        let mut blocks = Self { cols: letters.len(), free: Vec::with_capacity(ROWS.most as usize) };
        blocks.push_row(letters)?;
        if letters.first() != Some(&b'*') {
            return Err(Error::bad_input("the tour starts on the first block; make it `*`"));
        }
        Ok(blocks)
    }

    /// Adds a row at the bottom.
    ///
    /// # Errors
    /// Refuses an unknown letter, another length than the first row's, and more than 200 rows.
    pub fn push_row(&mut self, row: impl AsRef<[u8]>) -> Result<()> {
        let (letters, number) = (row.as_ref(), self.free.len() + 1);
        ROWS.admit(number as u64)?;
        if letters.len() != self.cols {
            return Err(Error::bad_input(format!(
                "row {number} has {} letters, but row 1 has {}; make the rows equally long",
                letters.len(),
                self.cols
            )));
        }
        self.free.push(pack(letters).ok_or_else(|| {
            let col = letters.iter().take_while(|letter| b"*#".contains(letter)).count();
            Error::bad_input(format!(
                "letter {} of row {number} is `{}`; write `*` for a free block or `#` for a building",
                col + 1,
                letters[col].escape_ascii()
            ))
        })?);
        Ok(())
    }
}

/// Gives `None` if a letter is neither `*` nor `#`.
fn pack(letters: &[u8]) -> Option<Row> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    const GATHER_IN_TOP_BYTE: u64 = 0x0102_0408_1020_4080;
    if *letters == [b'*'; 200][..letters.len()] {
        let ones = |word: usize| letters.len().saturating_sub(64 * word).min(64);
        return Some(std::array::from_fn(|word| ((1_u128 << ones(word)) - 1) as u64));
    }
    let mut padded = [b'#'; 208];
    padded[..letters.len()].copy_from_slice(letters);
    let mut row = Row::default();
    for (index, &eight) in padded.as_chunks().0.iter().enumerate() {
        // `*` is even and `#` is odd.
        let free = (!u64::from_le_bytes(eight) & EACH_BYTE).wrapping_mul(GATHER_IN_TOP_BYTE) >> 56;
        row[index / 8] |= free << (index % 8 * 8);
    }
    // With no early exit, this compiles to a few vector instructions.
    let strays =
        padded.iter().fold(0, |strays, letter| strays | (letter ^ b'*').min(letter ^ b'#'));
    (strays == 0).then_some(row)
}
