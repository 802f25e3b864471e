//! What the readers of JSON share: telling formats apart, and errors.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::input::{Input, admit_json};
use super::text::quoted;
use crate::error::{Error, Result};

/// Whether the file is a JSON object, but no GeoJSON, with each of these as a key or a value.
pub(super) fn has_words(input: &Input<'_>, words: &[&str]) -> bool {
    let has = |word: &str| input.words().contains(&format!("\"{word}\""));
    input.words().starts_with('{') && !has("coordinates") && words.iter().all(|word| has(word))
}

/// `format` names what the text should be.
pub(super) fn parse<T: DeserializeOwned>(text: &str, format: &str) -> Result<T> {
    admit_json(text)?;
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
