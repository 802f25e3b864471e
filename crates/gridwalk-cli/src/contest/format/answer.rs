//! The layout of answers. Whether one is right is for the library's checkers to say.

use std::io::{self, Write};

use gridwalk::Cell;
use gridwalk::contest::{self, Blocks};

use super::Input;
use super::words::quote;

/// The most bytes of an output: four times the longest right one.
pub const OUTPUT_LIMIT: usize = 64 << 20;

const NO_TOUR: &str = "IMPOSSIBLE";

/// The first fault of an output.
#[derive(Debug, Eq, PartialEq)]
pub enum Fault {
    /// It is not laid out as an answer.
    Format(String),
    /// It is laid out well, and wrong.
    Wrong(String),
}

pub fn write_tour(out: &mut impl Write, case: u32, moves: Option<Vec<u8>>) -> io::Result<()> {
    // Standard output searches each write backward for a line end, so this one ends with it.
    let mut line = moves.unwrap_or_else(|| NO_TOUR.into());
    line.reserve_exact(1);
    line.push(b'\n');
    write!(out, "Case #{case}: ")?;
    out.write_all(&line)
}

pub fn write_turtle(
    out: &mut impl Write,
    h: u32,
    w: u32,
    blocks: Option<&[Cell]>,
) -> io::Result<()> {
    let Some(blocks) = blocks else { return writeln!(out, "No") };
    let mut rows = vec![[vec![b'.'; w as usize], vec![b'\n']].concat(); h as usize];
    for block in blocks {
        rows[block.row() as usize][block.col() as usize] = b'X';
    }
    writeln!(out, "Yes")?;
    out.write_all(&rows.concat())
}

impl Input {
    /// Takes any right answer to this input.
    pub fn judge(&self, output: &[u8]) -> Result<(), Fault> {
        if output.len() > OUTPUT_LIMIT {
            return Err(Fault::Format(format!(
                "the output is past the limit of {OUTPUT_LIMIT} bytes"
            )));
        }
        let text = str::from_utf8(output).ok().filter(|text| text.is_ascii());
        let text = text.ok_or_else(|| Fault::Format("the output is not ASCII text".into()))?;
        let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        match *self {
            Self::Tour(ref cases) => {
                (1..)
                    .zip(cases)
                    .try_for_each(|(case, blocks)| judge_tour(case, blocks, lines.next()))?;
            }
            Self::Visit([n, r, c]) => {
                let line = lines.next().unwrap_or_default();
                let unquoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                contest::check_visit(n, r, c, unquoted.unwrap_or(line)).map_err(wrong)?;
            }
            Self::Turtle([h, w]) => {
                let blocks = read_barrier(h, w, &mut lines)?;
                contest::check_turtle(h, w, blocks.as_deref()).map_err(wrong)?;
            }
        }
        lines.next().map_or(Ok(()), |junk| Err(expected("the end of the output", Some(junk))))
    }
}

fn judge_tour(case: u32, blocks: &Blocks, line: Option<&str>) -> Result<(), Fault> {
    let label = format!("#{case}:");
    let words: Vec<_> = line.unwrap_or_default().split_whitespace().take(4).collect();
    let moves = match words[..] {
        [head, number, moves] if head.eq_ignore_ascii_case("case") && number == label => moves,
        _ => return Err(expected(&format!("`Case {label}` and one word"), line)),
    };
    let moves = moves.to_ascii_uppercase();
    contest::check_tour(blocks, (moves != NO_TOUR).then_some(moves.as_bytes()))
        .map_err(|fault| Fault::Wrong(format!("case {case}: {fault}")))
}

fn read_barrier<'a>(
    h: u32,
    w: u32,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<Option<Vec<Cell>>, Fault> {
    match lines.next() {
        Some(verdict) if verdict.eq_ignore_ascii_case("no") => return Ok(None),
        Some(verdict) if verdict.eq_ignore_ascii_case("yes") => {}
        other => return Err(expected("`Yes` or `No`", other)),
    }
    let mut blocks = Vec::new();
    for row in 0..h {
        let line = lines.next();
        let letters = line
            .filter(|line| line.len() == w as usize && line.chars().all(|c| ".X".contains(c)))
            .ok_or_else(|| expected(&format!("row {row} as {w} letters `.` or `X`"), line))?;
        blocks.extend(letters.match_indices('X').map(|(col, _)| Cell::new(row, col as u32)));
    }
    Ok(Some(blocks))
}

fn expected(what: &str, found: Option<&str>) -> Fault {
    let found = found.map_or("the end of the output".into(), |line| quote(line.as_bytes()));
    Fault::Format(format!("expected {what}, found {found}"))
}

fn wrong(fault: gridwalk::Error) -> Fault {
    Fault::Wrong(fault.to_string())
}
