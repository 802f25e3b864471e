//! Splits a stream into words, in constant memory, and knows the line of each.

use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;

use super::Failure;

const BUFFER: usize = 1 << 16;
/// A word is cut off here, far past the longest legal one.
const LONGEST_WORD: usize = 1024;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The white space that a strict reader wants before a word.
#[derive(Clone, Copy)]
pub enum Gap {
    Nothing,
    Space,
    Line,
    SpaceOrLine,
}

pub struct Words<R> {
    source: R,
    buffer: Vec<u8>,
    /// `buffer[next..filled]` is still to be read.
    next: usize,
    filled: usize,
    exhausted: bool,
    strict: bool,
    line: usize,
    /// The case that faults are said to be in.
    pub case: Option<u32>,
}

impl<R: Read> Words<R> {
    /// Takes any white space, a byte-order mark, and numbers with a plus sign or leading zeros.
    pub fn lenient(source: R) -> Self {
        let buffer = vec![0; BUFFER];
        let (exhausted, strict) = (false, false);
        Self { source, buffer, next: 0, filled: 0, exhausted, strict, line: 1, case: None }
    }

    /// Takes only the white space asked for, and numbers in their shortest form.
    pub fn strict(source: R) -> Self {
        Self { strict: true, ..Self::lenient(source) }
    }

    pub fn word(&mut self, gap: Gap, what: impl Display) -> Result<&[u8], Failure> {
        self.skip(gap)?;
        match word_length(self.ahead()?) {
            0 if self.next == self.filled => {
                Err(self.fault(format_args!("the input ends before {what}; add what is missing")))
            }
            0 => {
                let found = self.buffer[self.next].escape_ascii();
                Err(self.fault(format_args!("`{found}` stands before {what}; remove it")))
            }
            length => {
                self.next += length;
                Ok(&self.buffer[self.next - length..self.next])
            }
        }
    }

    pub fn number(
        &mut self,
        gap: Gap,
        what: &str,
        limits: RangeInclusive<u32>,
    ) -> Result<u32, Failure> {
        let strict = self.strict;
        let word = self.word(gap, what)?;
        let way_out = match str::from_utf8(word).ok().and_then(|word| word.parse::<u32>().ok()) {
            Some(number) if strict && number.to_string().as_bytes() != word => {
                format!("write it as {number}")
            }
            Some(number) if limits.contains(&number) => return Ok(number),
            _ if !word.is_ascii() => "save the input as plain ASCII text".into(),
            _ => format!(
                "give a whole number from {} to the limit of {}",
                limits.start(),
                limits.end()
            ),
        };
        let found = quote(word);
        Err(self.fault(format_args!("{what} is {found}; {way_out}")))
    }

    /// Refuses anything but white space after the `last` item.
    pub fn end(&mut self, last: &str) -> Result<(), Failure> {
        self.skip(Gap::Line)?;
        let ahead = self.ahead()?;
        if ahead.is_empty() {
            return Ok(());
        }
        let found = quote(&ahead[..word_length(ahead).max(1)]);
        Err(self.fault(format_args!("{found} follows {last}; remove it, or mend the counts")))
    }

    pub fn fault(&self, fault: impl Display) -> Failure {
        let case = self.case.map(|case| format!("case {case}: ")).unwrap_or_default();
        Failure::Input(format!("line {}: {case}{fault}", self.line))
    }

    fn skip(&mut self, gap: Gap) -> Result<(), Failure> {
        if self.strict {
            let (allowed, name): (&[u8], _) = match gap {
                Gap::Nothing => return Ok(()),
                Gap::Space => (b" ", "one space"),
                Gap::Line => (b"\n", "a line feed"),
                Gap::SpaceOrLine => (b" \n", "one space or a line feed"),
            };
            let ahead = self.ahead()?;
            if !ahead.first().is_some_and(|byte| allowed.contains(byte)) {
                let found = ahead.get(..1).map_or("the end of the input".into(), quote);
                return Err(self.fault(format_args!("found {found}; write {name} there")));
            }
            self.skip_byte();
            return Ok(());
        }
        if matches!(gap, Gap::Nothing) && self.ahead()?.starts_with(BYTE_ORDER_MARK) {
            self.next += BYTE_ORDER_MARK.len();
        }
        while self.ahead()?.first().is_some_and(u8::is_ascii_whitespace) {
            self.skip_byte();
        }
        Ok(())
    }

    fn skip_byte(&mut self) {
        let ends_line = match self.buffer[self.next..self.filled] {
            [b'\r', b'\n', ..] => false,
            [b'\r' | b'\n', ..] => true,
            _ => false,
        };
        self.line += usize::from(ends_line);
        self.next += 1;
    }

    /// The unread bytes: as many as the longest word has, or all that are left.
    fn ahead(&mut self) -> Result<&[u8], Failure> {
        while self.filled - self.next < LONGEST_WORD && !self.exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.next..self.filled.min(self.next + LONGEST_WORD)])
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Failure> {
        self.buffer.copy_within(self.next..self.filled, 0);
        (self.next, self.filled) = (0, self.filled - self.next);
        match self.source.read(&mut self.buffer[self.filled..]) {
            Ok(0) => self.exhausted = true,
            Ok(count) => self.filled += count,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(Failure::Read(cause)),
        }
        Ok(())
    }
}

/// The bytes before the first space or control character.
fn word_length(text: &[u8]) -> usize {
    const ONES: u128 = u128::MAX / 255;
    let mut rest = text;
    while let Some((&chunk, after)) = rest.split_first_chunk() {
        // Subtracting from all 16 bytes at once sets the top bit of the first that is too small.
        let bytes = u128::from_le_bytes(chunk);
        let ends = bytes.wrapping_sub(ONES * (b' ' as u128 + 1)) & !bytes & (ONES << 7);
        if ends != 0 {
            return text.len() - rest.len() + ends.trailing_zeros() as usize / 8;
        }
        rest = after;
    }
    text.len() - rest.len() + rest.iter().take_while(|&&byte| byte > b' ').count()
}

/// A word as a message shows it: escaped, and cut short if it is long.
pub fn quote(word: &[u8]) -> String {
    match word.split_at_checked(24) {
        Some((start, [_, ..])) => format!("`{}...` ({} letters)", start.escape_ascii(), word.len()),
        _ => format!("`{}`", word.escape_ascii()),
    }
}

#[cfg(test)]
mod tests {
    use super::word_length;

    #[test]
    fn a_word_ends_at_its_first_space_or_control_character() {
        for (at, byte) in (0..40).flat_map(|at| (0..=u8::MAX).map(move |byte| (at, byte))) {
            for letter in [b'!', b'*', 0x80, 0xff] {
                let mut text = [letter; 40];
                text[at] = byte;
                assert_eq!(word_length(&text), if byte > b' ' { 40 } else { at }, "{text:?}");
            }
        }
    }
}
