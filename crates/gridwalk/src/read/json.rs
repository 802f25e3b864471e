//! What the readers of JSON share: limits that hold before anything is built, and errors.

use super::text::quoted;
use super::xml::NESTING;
use crate::error::{Error, Result};
use crate::limits::Limit;

const BYTES: Limit = Limit::new(1 << 28, "bytes of JSON", "export only the site's own polygons");
const OBJECTS: Limit = Limit::new(1_000_000, "JSON objects", "export only the site's own polygons");
/// Each corner is a list, and so is each ring and each polygon.
const LISTS: Limit =
    Limit::new(8_000_000, "JSON lists, one for each corner,", "simplify the outlines");

/// Holds the text to the limits.
pub(super) fn admit(text: &str) -> Result<()> {
    BYTES.admit(text.len() as u64)?;
    let (mut depth, mut deepest, mut lists, mut objects) = (0_u64, 0, 0, 0);
    let (mut bytes, mut in_string) = (text.bytes(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            _ if in_string => {}
            b'[' | b'{' => {
                *(if byte == b'[' { &mut lists } else { &mut objects }) += 1;
                depth += 1;
                deepest = deepest.max(depth);
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    NESTING.admit(deepest).and(LISTS.admit(lists)).and(OBJECTS.admit(objects))
}

/// `format` names what the text should have been.
pub(super) fn fault_in(text: &str, format: &str, cause: &serde_json::Error) -> Error {
    let place = format!(" at line {} column {}", cause.line(), cause.column());
    let words = cause.to_string().replace(&place, "");
    // A fault that a reader raises brings its own way out.
    let message = if words.contains("; ") {
        words
    } else {
        let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
        let rest = &line[line.floor_char_boundary(cause.column().saturating_sub(10))..];
        format!("not {format} near {}: {words}; mend it there", quoted(rest.trim()))
    };
    Error::bad_input(message).on_line(cause.line())
}
