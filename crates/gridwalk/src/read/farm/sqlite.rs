//! The rows of the tables in an SQLite 3 file.
//!
//! Guarantee: a damaged file gives an error. A scan reads no page twice and takes no more bytes
//! than the file has, which the crates for this format that need no C do not promise.

use std::borrow::Cow;

use crate::error::{Error, Result};

pub(super) const SIGNATURE: &[u8] = b"SQLite format 3\0";
const FILE_HEADER: usize = 100;
const INTERIOR: u8 = 5;
const LEAF: u8 = 13;
/// SQLite's own limit.
const MOST_COLUMNS: usize = 2000;

pub(super) enum Value<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(&'a [u8]),
    Blob(&'a [u8]),
}

impl Value<'_> {
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Integer(number) => Some(number.to_string()),
            Self::Real(number) => Some(number.to_string()),
            Self::Text(bytes) => Some(String::from_utf8_lossy(bytes).into()),
            Self::Null | Self::Blob(_) => None,
        }
    }
}

pub(super) struct Table {
    pub name: String,
    pub columns: Vec<String>,
    root: usize,
    /// The column that is the row's id, and is stored as null.
    id: Option<usize>,
}

pub(super) struct Database<'a> {
    bytes: &'a [u8],
    page_size: usize,
    /// The part of a page that is not reserved.
    usable: usize,
    tables: Vec<Table>,
}

pub(super) fn damaged() -> Error {
    Error::bad_input("the GeoPackage is damaged or cut short; export or download it again")
}

impl<'a> Database<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let header =
            bytes.get(..FILE_HEADER).filter(|h| h.starts_with(SIGNATURE)).ok_or_else(damaged)?;
        let page_size = match number(header, 16, 2) {
            Some(1) => 1 << 16,
            size => {
                size.filter(|size| size.is_power_of_two() && *size >= 512).ok_or_else(damaged)?
            }
        };
        if number(header, 56, 4) > Some(1) {
            return Err(Error::bad_input("the database is in UTF-16; export it again in UTF-8"));
        }
        let usable = page_size - usize::from(header[20]);
        let (database, mut tables) =
            (Self { bytes, page_size, usable, tables: Vec::new() }, Vec::new());
        let schema = Table { name: String::new(), columns: Vec::new(), root: 1, id: None };
        database.scan(&schema, |row| {
            if let [Value::Text(b"table"), name, _, Value::Integer(root), sql] = row {
                let (columns, id) = columns(&sql.text().unwrap_or_default());
                tables.push(Table {
                    name: name.text().unwrap_or_default(),
                    columns,
                    root: *root as usize,
                    id,
                });
            }
            Ok(())
        })?;
        Ok(Self { tables, ..database })
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// Hands over each row, in the order of their ids. An old row may lack its last values.
    pub fn scan(
        &self,
        table: &Table,
        mut take: impl FnMut(&[Value<'_>]) -> Result<()>,
    ) -> Result<()> {
        let (mut pending, mut bytes_left) = (vec![table.root], self.bytes.len());
        let mut seen = vec![false; self.bytes.len() / self.page_size];
        while let Some(page) = pending.pop() {
            let (kind, cells, last) = self.cells(page, &mut seen).ok_or_else(damaged)?;
            if kind == INTERIOR {
                // A page that is not there is refused when its turn comes.
                pending.push(last);
                pending.extend(cells.iter().rev().map(|cell| number(cell, 0, 4).unwrap_or(0)));
                continue;
            }
            for cell in cells {
                let (id, payload) = self.payload(cell, &mut seen).ok_or_else(damaged)?;
                bytes_left = bytes_left.checked_sub(payload.len()).ok_or_else(damaged)?;
                let mut row = record(&payload).ok_or_else(damaged)?;
                if let Some(value @ Value::Null) = table.id.and_then(|column| row.get_mut(column)) {
                    *value = Value::Integer(id as i64);
                }
                take(&row)?;
            }
        }
        Ok(())
    }

    /// Pages count from 1.
    fn page(&self, number: usize, seen: &mut [bool]) -> Option<&'a [u8]> {
        let index = number.checked_sub(1)?;
        let is_new = !std::mem::replace(seen.get_mut(index)?, true);
        is_new.then(|| &self.bytes[index * self.page_size..][..self.usable])
    }

    /// A B-tree page's kind, its cells, and the last child if it is an interior page.
    fn cells(&self, page_number: usize, seen: &mut [bool]) -> Option<(u8, Vec<&'a [u8]>, usize)> {
        let page = self.page(page_number, seen)?;
        let header = &page[if page_number == 1 { FILE_HEADER } else { 0 }..];
        let pointers = match header[0] {
            INTERIOR => 12,
            LEAF => 8,
            _ => return None,
        };
        let cell = |index| page.get(number(header, pointers + 2 * index, 2)?..);
        let cells = (0..number(header, 3, 2)?).map(cell).collect::<Option<_>>()?;
        Some((header[0], cells, number(header, 8, 4)?))
    }

    /// A leaf cell's row id and bytes. Those that do not fit its page go on in a chain of others.
    fn payload(&self, mut cell: &'a [u8], seen: &mut [bool]) -> Option<(u64, Cow<'a, [u8]>)> {
        let (size, id) = (usize::try_from(varint(&mut cell)?).ok()?, varint(&mut cell)?);
        let (least, most) = ((self.usable - 12) * 32 / 255 - 23, self.usable - 35);
        if size <= most {
            return Some((id, cell.get(..size)?.into()));
        }
        let local = Some(least + (size - least) % (self.usable - 4))
            .filter(|&n| n <= most)
            .unwrap_or(least);
        let (mut bytes, mut next) = (cell.get(..local)?.to_vec(), number(cell, local, 4)?);
        while bytes.len() < size {
            let page = self.page(next, seen)?;
            bytes.extend(page[4..].iter().take(size - bytes.len()));
            next = number(page, 0, 4)?;
        }
        Some((id, bytes.into()))
    }
}

/// Big-endian, of up to four bytes.
fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..at + length)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(*bytes.split_off_first()?))
}

/// A header of types, and then the values.
fn record(payload: &[u8]) -> Option<Vec<Value<'_>>> {
    let length = usize::try_from(varint(&mut { payload })?).ok()?;
    let (mut header, mut body) = payload.split_at_checked(length)?;
    varint(&mut header)?;
    let mut values = Vec::new();
    while !header.is_empty() && values.len() < MOST_COLUMNS {
        let kind = usize::try_from(varint(&mut header)?).ok()?;
        let size = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0].get(kind).copied();
        let bytes = body.split_off(..size.unwrap_or_else(|| (kind - 12) / 2))?;
        let whole =
            || bytes[1..].iter().fold(i64::from(bytes[0] as i8), |sum, &b| sum << 8 | i64::from(b));
        values.push(match kind {
            0 | 10 | 11 => Value::Null,
            1..=6 => Value::Integer(whole()),
            7 => Value::Real(f64::from_bits(whole() as u64)),
            8 | 9 => Value::Integer(kind as i64 - 8),
            _ if kind % 2 == 0 => Value::Blob(bytes),
            _ => Value::Text(bytes),
        });
    }
    Some(values)
}

/// The columns that a `CREATE TABLE` statement declares, and which of them is the row's id.
fn columns(sql: &str) -> (Vec<String>, Option<usize>) {
    let (mut names, mut id) = (Vec::<String>::new(), None);
    for words in definitions(sql).into_iter().take(MOST_COLUMNS) {
        let is =
            |(word, quoted): &(String, bool), key: &str| !quoted && word.eq_ignore_ascii_case(key);
        let Some(first) = words.first() else { continue };
        let key = words.iter().position(|word| is(word, "PRIMARY"));
        if !["CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN"].iter().any(|key| is(first, key))
        {
            id = key.map(|_| names.len()).or(id);
            names.push(first.0.clone());
        } else if let Some((column, _)) = key.and_then(|at| words.get(at + 2)) {
            id = names.iter().position(|name| name.eq_ignore_ascii_case(column));
        }
    }
    (names, id)
}

/// The words of each item in the statement's outer brackets, each with whether it is in quotes.
fn definitions(sql: &str) -> Vec<Vec<(String, bool)>> {
    let (mut items, mut words, mut depth, mut rest) = (Vec::new(), Vec::new(), 0, sql);
    while let Some(letter) = rest.chars().next() {
        let after =
            |end: &str, from: usize| rest[from..].split_once(end).unwrap_or((&rest[from..], ""));
        let is_plain = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (word, next) = match letter {
            _ if rest.starts_with("--") => (None, after("\n", 2).1),
            _ if rest.starts_with("/*") => (None, after("*/", 2).1),
            '"' | '\'' | '`' | '[' => {
                let (word, next) = after(if letter == '[' { "]" } else { &rest[..1] }, 1);
                (Some((word, true)), next)
            }
            _ if is_plain(letter) => {
                let (word, next) = rest.split_at(rest.find(|c| !is_plain(c)).unwrap_or(rest.len()));
                (Some((word, false)), next)
            }
            _ => {
                if depth == 1 && matches!(letter, ',' | ')') {
                    items.push(std::mem::take(&mut words));
                }
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                (None, &rest[letter.len_utf8()..])
            }
        };
        words.extend(word.filter(|_| depth > 0).map(|(word, quoted)| (word.to_owned(), quoted)));
        rest = next;
    }
    items
}
