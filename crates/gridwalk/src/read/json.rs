//! What the readers of JSON share: limits that hold before anything is built, and errors.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::input::Input;
use super::text::quoted;
use super::xml::NESTING;
use crate::error::{Error, Result};
use crate::limits::Limit;

const BYTES: Limit = Limit::new(1 << 28, "bytes of JSON", "export only the site's own polygons");
const OBJECTS: Limit = Limit::new(1_000_000, "JSON objects", "export only the site's own polygons");
/// Each corner is a list, and so is each ring and each polygon.
const LISTS: Limit =
    Limit::new(8_000_000, "JSON lists, one for each corner,", "simplify the outlines");

/// Whether the file is a JSON object, but no GeoJSON, with each of these as a key or a value.
pub(super) fn has_words(input: &Input<'_>, words: &[&str]) -> bool {
    let has = |word: &str| input.words().contains(&format!("\"{word}\""));
    input.words().starts_with('{') && !has("coordinates") && words.iter().all(|word| has(word))
}

/// `format` names what the text should be.
pub(super) fn parse<T: DeserializeOwned>(text: &str, format: &str) -> Result<T> {
    admit(text)?;
    serde_json::from_str(text).map_err(|cause| fault_in(text, format, &cause))
}

/// A property as an attribute. Null is none.
pub(super) fn text_of(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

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
