//! The clockwise walk around a spanning tree, one straight stretch at a time.
//!
//! A row of blocks is two lanes of cells: the walk goes east in the upper and west in the lower. It
//! leaves a lane at the next gap, northward from a block's left cell and southward from its right
//! one. So east and west take turns, and a stretch is a bit scan and a store with no branch to guess.

use crate::contest::blocks::Row;

/// Bits from one lane to the next. A cell is `lane * LANE + column`.
const LANE: usize = 512;
/// Lane 0 is spare, so that a scan westward from the first cell has something to read.
const START: usize = LANE;
/// A power of two above all lanes: an index taken modulo it needs no bounds check.
const BYTES: usize = 1 << 15;
/// A stretch shorter than this is written as this many letters, and the next one overwrites the rest.
const SHORT: usize = 32;
const LEFT_CELLS: u64 = 0x5555_5555_5555_5555;

/// The letters of the walk around the tree that `links` makes of the runs of `free`.
pub(super) fn around(free: &[Row], links: &[Row]) -> Vec<u8> {
    let mut gaps = Gaps([0; BYTES + 8]);
    gaps.mark(free, links);
    let blocks: u32 = free.as_flattened().iter().map(|word| word.count_ones()).sum();
    let mut moves = vec![0; 4 * blocks as usize];

    // Each stretch waits for the one before, so the processor is given two walks to overlap: one
    // from the first move onward and one from the last move back.
    let mut head = Walker { cell: START, at: 0 };
    let mut tail = Walker { cell: START, at: moves.len() };
    while tail.at - head.at > 4 * LANE {
        head.advance::<b'E'>(&gaps, &mut moves);
        tail.retreat::<b'W'>(&gaps, &mut moves);
        head.advance::<b'W'>(&gaps, &mut moves);
        tail.retreat::<b'E'>(&gaps, &mut moves);
    }
    while head.at < tail.at {
        head.advance_exactly(b'E', &gaps, &mut moves);
        head.advance_exactly(b'W', &gaps, &mut moves);
    }
    moves
}

/// A bit for each cell, set if the walk makes no move between it and the cell to its east.
struct Gaps([u8; BYTES + 8]);

impl Gaps {
    fn mark(&mut self, free: &[Row], links: &[Row]) {
        let (spare, lanes) = self.0.split_at_mut(LANE / 8);
        spare.fill(u8::MAX);
        let mut above = [0; 8];
        let rows = lanes.as_chunks_mut::<8>().0.as_chunks_mut::<16>().0;
        for ((lanes, free), below) in rows.iter_mut().zip(free).zip(&links[1..]) {
            let east = |i: usize| free[i] >> 1 | free.get(i + 1).map_or(0, |next| next << 63);
            let joins = spread(&std::array::from_fn(|i| free[i] & east(i)));
            let below = spread(below);
            for i in 0..8 {
                let run_ends = (joins[i] ^ LEFT_CELLS) << 1;
                lanes[i] = (run_ends | above[i]).to_le_bytes();
                lanes[i + 8] = (run_ends | below[i]).to_le_bytes();
            }
            above = below;
        }
    }

    fn word(&self, byte: usize) -> u64 {
        u64::from_le_bytes(*self.0[byte % BYTES..].first_chunk().expect("eight bytes are spare"))
    }

    /// The gaps east of `cell`, the nearest in the lowest bit. At least 56 are told.
    fn east_of(&self, cell: usize) -> u64 {
        self.word(cell / 8) >> (cell % 8)
    }

    /// The gaps west of `cell`, the nearest in the highest bit. At least 56 are told.
    fn west_of(&self, cell: usize) -> u64 {
        self.word((cell - 57) / 8) << (cell.wrapping_neg() % 8)
    }

    /// The length of the stretch from `cell`, if it is short.
    fn short_stretch(&self, cell: usize, eastward: bool) -> Option<usize> {
        let near = if eastward { self.east_of(cell) } else { self.west_of(cell) >> 32 } as u32;
        let length = if eastward { near.trailing_zeros() } else { near.leading_zeros() };
        (near != 0).then_some(length as usize)
    }

    fn stretch(&self, cell: usize, eastward: bool) -> usize {
        let mut length = 0;
        loop {
            let gaps =
                if eastward { self.east_of(cell + length) } else { self.west_of(cell - length) };
            if gaps != 0 {
                return length
                    + if eastward { gaps.trailing_zeros() } else { gaps.leading_zeros() } as usize;
            }
            length += 56;
        }
    }
}

/// Moves bit `i` of a row to bit `2 * i`, from blocks to their left cells.
#[inline(always)]
fn spread(row: &Row) -> [u64; 8] {
    const SPREAD: [u16; 256] = {
        let (mut table, mut byte) = ([0; 256], 1);
        while byte < 256 {
            table[byte] = table[byte / 2] << 2 | (byte % 2) as u16;
            byte += 1;
        }
        table
    };
    std::array::from_fn(|i| match (row[i / 2] >> (i % 2 * 32)) as u32 {
        0 => 0,
        u32::MAX => LEFT_CELLS,
        half => (0..4).fold(0, |word, byte| {
            word | u64::from(SPREAD[usize::from(half.to_le_bytes()[byte])]) << (16 * byte)
        }),
    })
}

/// A place on the tour: the cell where a stretch begins, and the number of moves before it.
struct Walker {
    cell: usize,
    at: usize,
}

impl Walker {
    /// Writes the next stretch and the move out of its lane, and perhaps rubbish after them.
    #[inline(always)]
    fn advance<const LETTER: u8>(&mut self, gaps: &Gaps, moves: &mut [u8]) {
        let Some(length) = gaps.short_stretch(self.cell, LETTER == b'E') else {
            return self.advance_exactly(LETTER, gaps, moves);
        };
        let window = &mut moves[self.at..self.at + SHORT];
        window.copy_from_slice(&[LETTER; SHORT]);
        window[length] = self.pass(LETTER, length);
    }

    #[inline(always)]
    fn advance_exactly(&mut self, letter: u8, gaps: &Gaps, moves: &mut [u8]) {
        let (at, length) = (self.at, gaps.stretch(self.cell, letter == b'E'));
        moves[at..at + length].fill(letter);
        moves[at + length] = self.pass(letter, length);
    }

    /// Goes past a stretch and out of its lane. Returns the letter of that last move.
    fn pass(&mut self, letter: u8, length: usize) -> u8 {
        let end = if letter == b'E' { self.cell + length } else { self.cell - length };
        self.cell = end - LANE + end % 2 * 2 * LANE;
        self.at += length + 1;
        b"NS"[end % 2]
    }

    /// Writes the move into this lane and the stretch before it, and perhaps rubbish before them.
    #[inline(always)]
    fn retreat<const LETTER: u8>(&mut self, gaps: &Gaps, moves: &mut [u8]) {
        let (last, side) = (self.at - 1, self.cell % 2);
        let end = self.cell + LANE - side * 2 * LANE;
        moves[last] = b"NS"[side];
        let length = if let Some(length) = gaps.short_stretch(end, LETTER == b'W') {
            moves[last - SHORT..last].copy_from_slice(&[LETTER; SHORT]);
            length
        } else {
            let length = gaps.stretch(end, LETTER == b'W');
            moves[last - length..last].fill(LETTER);
            length
        };
        self.cell = if LETTER == b'W' { end + length } else { end - length };
        self.at = last - length;
    }
}
