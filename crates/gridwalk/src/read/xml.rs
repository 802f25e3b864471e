//! Walks an XML document in one pass, by local names, for the KML and GPX readers.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::field::NESTING;
use super::file::line_at;
use crate::error::{Error, Result};

/// Sees each element. `path` holds the names of the open elements, the element's own last.
pub(super) trait Handler {
    fn open(&mut self, path: &[String], tag: &Tag<'_>) -> Result<()>;
    /// `text` is what stands between the element's last child, or its start, and its end.
    fn close(&mut self, path: &[String], text: &str) -> Result<()>;
}

pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes.find(|attribute| attribute.key.local_name().into_inner() == name);
        found.map(|attribute| attribute.value.into_owned())
    }
}

#[derive(PartialEq)]
pub(super) enum Ending {
    Whole,
    /// The text stops inside an element.
    CutShort,
}

pub(super) fn walk(source: &str, handler: &mut impl Handler) -> Result<Ending> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut path, mut text) = (Vec::new(), String::new());
    let mut last_tag = 0;
    loop {
        let offset = reader.buffer_position() as usize;
        let outcome = match reader.read_event() {
            Ok(Event::Start(tag)) => {
                last_tag = offset;
                text.clear();
                path.push(tag.local_name().into_inner().to_owned());
                NESTING.admit(path.len() as u64).and_then(|()| handler.open(&path, &Tag(tag)))
            }
            Ok(Event::End(_)) => {
                let outcome = handler.close(&path, &text);
                text.clear();
                path.pop();
                outcome
            }
            Ok(Event::Eof) if path.is_empty() => return Ok(Ending::Whole),
            Ok(Event::Eof) => return Ok(Ending::CutShort),
            Ok(other) => {
                append(&mut text, &other);
                Ok(())
            }
            Err(_) if !path.is_empty() && !source.as_bytes()[offset..].contains(&b'>') => {
                return Ok(Ending::CutShort);
            }
            Err(cause) => {
                last_tag = reader.error_position() as usize;
                Err(Error::bad_input(format!("the XML is broken: {cause}; mend it there")))
            }
        };
        outcome.map_err(|error| error.on_line(line_at(source, last_tag)))?;
    }
}

fn append(text: &mut String, event: &Event<'_>) {
    match event {
        Event::Text(words) => text.push_str(words),
        Event::CData(words) => text.push_str(words),
        Event::GeneralRef(reference) => match escape::resolve_predefined_entity(reference) {
            Some(letter) => text.push_str(letter),
            None => text.push(
                reference.resolve_char_ref().ok().flatten().unwrap_or(char::REPLACEMENT_CHARACTER),
            ),
        },
        _ => {}
    }
}

/// The name of the element `levels` above the innermost one.
pub(super) fn name(path: &[String], levels: usize) -> &str {
    path.iter().rev().nth(levels).map_or("", String::as_str)
}
