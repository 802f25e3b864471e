//! Text from bytes, and text for messages.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;

use crate::error::{Error, Result};

pub(super) struct Text<'a> {
    /// Every line ends in `\n`.
    pub letters: Cow<'a, str>,
    /// Whether some bytes are no letters in its encoding.
    pub is_garbled: bool,
}

/// UTF-8, or what a byte-order mark or an XML declaration says.
pub(super) fn decode(bytes: &[u8]) -> Result<Text<'_>> {
    // A large binary file is turned away before it is decoded.
    let may_be_text = Encoding::for_bom(bytes).is_some() || !bytes.contains(&0);
    let decoded = may_be_text.then(|| declared(bytes).unwrap_or(UTF_8).decode(bytes));
    let (text, _, is_garbled) = decoded.filter(|(text, ..)| !text.contains('\0')).ok_or_else(|| {
        Error::bad_input(
            "the file holds a zero byte, so it is not text that gridwalk reads; save it as UTF-8 text",
        )
    })?;
    let text = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text,
    };
    Ok(Text {
        letters: inside_fence(&text).map(str::to_owned).map_or(text, Cow::Owned),
        is_garbled,
    })
}

/// The encoding in an XML declaration.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let bytes = Some(bytes.trim_ascii_start()).filter(|bytes| bytes.starts_with(b"<?xml"))?;
    let end = bytes.iter().position(|&byte| byte == b'>')?;
    match quick_xml::Reader::from_str(str::from_utf8(&bytes[..=end]).ok()?).read_event().ok()? {
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        Event::Decl(declaration) => {
            Encoding::for_label_no_replacement(declaration.encoding()?.ok()?.as_bytes())
                .map(Encoding::output_encoding)
        }
        _ => None,
    }
}

/// Whether the text opens with a geometry in well-known text.
pub(super) fn opens_as_wkt(text: &str) -> bool {
    let start: String = text.trim_start_matches('"').chars().take(40).collect();
    let start = start.to_ascii_uppercase().replace(char::is_whitespace, "");
    let kind = start.split_once('(').map_or("", |(kind, _)| kind.trim_end_matches(['Z', 'M']));
    let kinds = ["POLYGON", "LINESTRING", "POINT", "GEOMETRYCOLLECTION"];
    start.starts_with("SRID=") || kinds.contains(&kind.trim_start_matches("MULTI"))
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
