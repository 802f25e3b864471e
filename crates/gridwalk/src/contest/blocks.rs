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

/// Reads eight letters at a time. Gives `None` if one is neither `*` nor `#`.
fn pack(letters: &[u8]) -> Option<Row> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    const GATHER_IN_TOP_BYTE: u64 = 0x0102_0408_1020_4080;
    let (mut bytes, mut strays) = ([0; 32], 0);
    let mut gather = |eight: [u8; 8]| {
        // `*` differs from `#` in bits 0 and 3.
        let difference = u64::from_le_bytes(eight) ^ (EACH_BYTE * u64::from(b'#'));
        let free = difference & EACH_BYTE;
        strays |= difference ^ free.wrapping_mul(9);
        (free.wrapping_mul(GATHER_IN_TOP_BYTE) >> 56) as u8
    };
    let (whole, rest) = letters.as_chunks();
    for (byte, &eight) in bytes.iter_mut().zip(whole) {
        *byte = gather(eight);
    }
    if !rest.is_empty() {
        bytes[whole.len()] = gather(std::array::from_fn(|i| *rest.get(i).unwrap_or(&b'#')));
    }
    let words = bytes.as_chunks().0;
    (strays == 0).then(|| std::array::from_fn(|i| u64::from_le_bytes(words[i])))
}
