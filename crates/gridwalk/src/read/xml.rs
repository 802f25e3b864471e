//! Walks an XML document in one pass, by local names, for the readers of KML, GPX and ISOXML.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::input::{NESTING, admit_xml};
use super::text::{line_at, quoted};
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
        let value = found?.value;
        Some(escape::unescape(&value).map_or_else(|_| value.to_string(), String::from))
    }

    /// A latitude or a longitude.
    pub fn degrees(&self, name: &str) -> Result<f64> {
        let value = self.attribute(name).unwrap_or_default();
        value.trim().parse().map_err(|_| {
            let element = self.0.local_name().into_inner();
            Error::bad_input(format!(
                "a {element} has {name}={}; give degrees with a decimal point",
                quoted(&value)
            ))
        })
    }
}

#[derive(PartialEq)]
pub(super) enum Ending {
    Whole,
    /// The text stops inside an element.
    CutShort,
}

/// The name of the outermost element, if the text is XML.
pub(super) fn root(source: &str) -> Option<String> {
    let mut reader = Reader::from_str(source.starts_with('<').then_some(source)?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some(tag.local_name().into_inner().to_owned());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Walks a document that is of use only if it is whole.
pub(super) fn walk_whole(source: &str, handler: &mut impl Handler) -> Result<()> {
    admit_xml(source)?;
    if walk(source, handler)? == Ending::CutShort {
        let message = "the file ends inside an element; save or copy it again";
        return Err(Error::bad_input(message).on_line(source.lines().count()));
    }
    Ok(())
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
        // A fault in a linked file has its own place.
        outcome.map_err(|error| match error.file() {
            Some(_) => error,
            None => error.on_line(line_at(source, last_tag)),
        })?;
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
