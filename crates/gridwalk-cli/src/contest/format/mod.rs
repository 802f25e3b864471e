//! The problems' text: reading inputs, writing answers and reading them back.
//!
//! It needs only the library, so the fuzz targets include it as it is.

mod answer;
mod words;

use std::io::{self, Read, Write};

pub use answer::{Fault, OUTPUT_LIMIT};
use gridwalk::contest::{self, Blocks};
use words::{Gap, Words};

/// The most cases of `tour`.
pub const MOST_CASES: u32 = 100;
/// The most rows or columns of `tour` and `turtle`.
pub const MOST_SIDE: u32 = 200;
/// The rows and columns of the board of `visit`.
pub const VISIT_SIDE: u32 = 30;

/// One of the three problems.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Problem {
    /// A tour of 2×2 blocks.
    Tour,
    /// Exactly n cells of a board.
    Visit,
    /// A barrier against a turtle.
    Turtle,
}

/// An input within its problem's limits.
#[derive(Debug)]
pub enum Input {
    /// The cases.
    Tour(Vec<Blocks>),
    /// `n r c`.
    Visit([u32; 3]),
    /// `h w`.
    Turtle([u32; 2]),
}

/// Why an input was not read or not answered.
#[derive(Debug)]
pub enum Failure {
    /// The input is at fault. The text gives the line, the cause and the way out.
    Input(String),
    /// The input could not be read.
    Read(io::Error),
    /// The answer could not be written.
    Write(io::Error),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Input(fault) => f.write_str(fault),
            Self::Read(cause) => write!(f, "cannot be read: {cause}"),
            Self::Write(cause) => write!(f, "cannot be written: {cause}"),
        }
    }
}

impl Problem {
    /// Reads an input, whatever its white space.
    pub fn read(self, input: impl Read) -> Result<Input, Failure> {
        self.read_words(&mut Words::lenient(input))
    }

    /// Holds an input to the exact layout as well as the limits.
    pub fn validate(self, input: impl Read) -> Result<(), Failure> {
        self.read_words(&mut Words::strict(input)).map(drop)
    }

    /// Writes the answer. Each case of `tour` is answered as soon as it is read, because fresh
    /// memory for all of them would cost more than solving them.
    pub fn solve(self, input: impl Read, mut out: impl Write) -> Result<(), Failure> {
        const ADMITTED: &str = "the input is within the problem's limits";
        let words = &mut Words::lenient(input);
        match self {
            Self::Tour => read_tours(words, |case, blocks| {
                answer::write_tour(&mut out, case, contest::tour(&blocks)).map_err(Failure::Write)
            })?,
            Self::Visit => {
                let [n, r, c] = read_visit(words)?;
                writeln!(out, "{}", contest::visit(n, r, c).expect(ADMITTED))
                    .map_err(Failure::Write)?;
            }
            Self::Turtle => {
                let [h, w] = read_turtle(words)?;
                let blocks = contest::turtle(h, w).expect(ADMITTED);
                answer::write_turtle(&mut out, h, w, blocks.as_deref()).map_err(Failure::Write)?;
            }
        }
        out.flush().map_err(Failure::Write)
    }

    fn read_words(self, words: &mut Words<impl Read>) -> Result<Input, Failure> {
        match self {
            Self::Tour => {
                let mut cases = Vec::new();
                read_tours(words, |_, blocks| {
                    cases.push(blocks);
                    Ok(())
                })?;
                Ok(Input::Tour(cases))
            }
            Self::Visit => read_visit(words).map(Input::Visit),
            Self::Turtle => read_turtle(words).map(Input::Turtle),
        }
    }
}

fn read_tours(
    words: &mut Words<impl Read>,
    mut take: impl FnMut(u32, Blocks) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let cases = words.number(Gap::Nothing, "the number of cases", 1..=MOST_CASES)?;
    for case in 1..=cases {
        words.case = Some(case);
        take(case, read_blocks(words)?)?;
    }
    words.case = None;
    words.end("the last case")
}

fn read_blocks(words: &mut Words<impl Read>) -> Result<Blocks, Failure> {
    let rows = words.number(Gap::Line, "the number of rows", 1..=MOST_SIDE)?;
    let cols = words.number(Gap::Space, "the number of columns", 1..=MOST_SIDE)?;
    let mut blocks = None;
    for row in 1..=rows {
        let letters = words.word(Gap::Line, format_args!("row {row} of {rows}"))?;
        if letters.len() != cols as usize {
            let found = words::quote(letters);
            return Err(words.fault(format_args!(
                "row {row} is {found}; write {cols} letters with no space between them"
            )));
        }
        let added = match &mut blocks {
            None => Blocks::new(letters).map(|first| blocks = Some(first)),
            Some(blocks) => blocks.push_row(letters),
        };
        added.map_err(|cause| words.fault(cause))?;
    }
    Ok(blocks.expect("a case has a row"))
}

fn read_visit(words: &mut Words<impl Read>) -> Result<[u32; 3], Failure> {
    let n = words.number(Gap::Nothing, "the number of cells n", 1..=VISIT_SIDE * VISIT_SIDE)?;
    let r = words.number(Gap::SpaceOrLine, "the row r", 0..=VISIT_SIDE - 1)?;
    let c = words.number(Gap::SpaceOrLine, "the column c", 0..=VISIT_SIDE - 1)?;
    words.end("`n r c`").map(|()| [n, r, c])
}

fn read_turtle(words: &mut Words<impl Read>) -> Result<[u32; 2], Failure> {
    let h = words.number(Gap::Nothing, "the height h", 1..=MOST_SIDE)?;
    let w = words.number(Gap::Space, "the width w", 1..=MOST_SIDE)?;
    words.end("`h w`").map(|()| [h, w])
}
