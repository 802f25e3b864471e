//! Text from bytes, and text for messages.

use std::borrow::Cow;

use crate::error::{Error, Result};

/// UTF-8, or what a byte-order mark says, with every line ending in `\n`.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    // A large binary file is turned away before it is decoded.
    let may_be_text = encoding_rs::Encoding::for_bom(bytes).is_some() || !bytes.contains(&0);
    let text = may_be_text.then(|| encoding_rs::UTF_8.decode(bytes).0);
    let text = text.filter(|text| !text.contains('\0')).ok_or_else(|| {
        Error::bad_input(
            "the file holds a zero byte, so it is not text that gridwalk reads; save it as UTF-8 text",
        )
    })?;
    let text = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text,
    };
    Ok(inside_fence(&text).map(str::to_owned).map_or(text, Cow::Owned))
}

/// A block that was pasted from Markdown with its fence. Its lines keep their numbers.
fn inside_fence(text: &str) -> Option<&str> {
    let block = text.trim_end().strip_prefix("```")?.strip_suffix("```")?;
    Some(&block[block.find('\n')?..])
}

/// The lines that are not blank, with their numbers and without white space at their ends.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim_end)).filter(|(_, line)| !line.is_empty())
}

/// The number of the line that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A user's text for a message: in quotes, short, and with control characters escaped.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{:?}", format!("{}...", &text[..cut])),
        None => format!("{text:?}"),
    }
}
