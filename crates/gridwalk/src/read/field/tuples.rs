//! The positions of a KML `coordinates` element.

use crate::error::{Error, Result};
use crate::read::text::quoted;
use crate::{Position, limits};

/// How far apart the positions of one ring lie at most, in degrees. Where only commas separate
/// them, this tells them from heights.
const NEAR: f64 = 1.0;

/// Tuples of `lon,lat[,alt]` with white space between them, and perhaps round their commas.
pub(super) fn positions(text: &str) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    let (mut words, mut run) = (text.split_whitespace().peekable(), String::new());
    while let Some(word) = words.next() {
        run.push_str(word);
        if words.peek().is_some_and(|next| word.ends_with(',') || next.starts_with(',')) {
            continue;
        }
        let parts = run.split(',').filter(|part| !part.is_empty());
        let numbers: Option<Vec<f64>> = parts.map(|part| part.parse().ok()).collect();
        let size = numbers.as_ref().and_then(|numbers| tuple_size(numbers, run.contains('.')));
        let (numbers, size) = numbers.zip(size).ok_or_else(|| {
            Error::bad_input(format!(
                "{} is no position; write longitude,latitude with decimal points, and a space before the next",
                quoted(&run)
            ))
        })?;
        for tuple in numbers.chunks(size) {
            positions.push(Position::degrees(tuple[0], tuple[1])?);
        }
        limits::CORNERS.admit(positions.len() as u64)?;
        run.clear();
    }
    Ok(positions)
}

/// How many of the numbers make one position, if only one answer fits.
fn tuple_size(numbers: &[f64], has_decimal_points: bool) -> Option<usize> {
    let fits = |size: usize| {
        let is_near = |a: f64, b: f64| (a - b).abs() <= NEAR || (a - b).abs() >= 360.0 - NEAR;
        let mut tuples = numbers.chunks(size);
        numbers.len().is_multiple_of(size)
            && tuples.all(|tuple| is_near(tuple[0], numbers[0]) && is_near(tuple[1], numbers[1]))
    };
    match numbers.len() {
        0 | 2 => Some(2),
        3 => Some(3),
        // Its commas may be decimal ones.
        _ if !has_decimal_points => None,
        _ => (fits(2) != fits(3)).then(|| if fits(2) { 2 } else { 3 }),
    }
}
