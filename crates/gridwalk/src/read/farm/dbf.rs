//! A Shapefile's attributes: a dBASE table, decoded by the code page that it declares.

use std::io::Cursor;

use shapefile::dbase::encoding::{DynEncoding, EncodingRs, LossyCodePage};
use shapefile::dbase::yore::code_pages as dos;
use shapefile::dbase::{self, FieldIndex, FieldValue};

use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::input::Input;

const VALUES: Limit = Limit::new(50_000_000, "attribute values", "export fewer parcels or columns");
/// Where the header has its language driver, which stands for a code page.
const LANGUAGE_DRIVER: usize = 29;

/// A record's attributes, or none if it is deleted.
pub(super) type Row = Option<Vec<(String, String)>>;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the table is damaged: {cause}; export or download it again"))
}

/// `code_page` is the text of the `.cpg` file, which overrules the table's header.
pub(super) fn rows(input: &Input<'_>, code_page: Option<&str>) -> Result<Vec<Row>> {
    input.refuse_empty()?;
    let bytes = input.bytes;
    let declared = match code_page {
        Some(name) => named(name),
        None => bytes.get(LANGUAGE_DRIVER).and_then(|&driver| of_language_driver(driver)),
    };
    let encoding = declared.unwrap_or(dbase::UnicodeLossy.into());
    let mut table =
        dbase::File::open_with_encoding(Cursor::new(bytes), encoding).map_err(damaged)?;
    let keys: Vec<_> = table.fields().iter().map(|field| field.name().to_owned()).collect();
    let width = 1 + table.fields().iter().map(|field| usize::from(field.length())).sum::<usize>();
    if width > usize::from(u16::MAX) || table.num_records().saturating_mul(width) > bytes.len() {
        return Err(damaged("it is cut short"));
    }
    VALUES.admit(table.num_records() as u64 * (1 + keys.len() as u64))?;
    let mut rows: Vec<Row> = Vec::new();
    while let Some(mut record) = table.record(rows.len()) {
        let is_deleted = record.is_deleted().map_err(damaged)?;
        // A value that cannot be read, such as a memo or the date 00000000, is an empty one.
        let values = keys.iter().enumerate().filter_map(|(index, key)| {
            Some((key.clone(), text_of(record.read_field(FieldIndex(index)).ok()?)?))
        });
        rows.push((!is_deleted).then(|| values.collect()));
    }
    let texts = rows.iter().flatten().flatten().map(|(_, value)| value).chain(&keys);
    if { texts }.any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
        input.note_garbled();
    }
    Ok(rows)
}

/// By a name such as `UTF-8` or `ISO-8859-2`, or as Esri writes it: `88592`, `ANSI 1250`, `OEM 852`.
fn named(name: &str) -> Option<DynEncoding> {
    let digits: String = name.chars().filter(char::is_ascii_digit).collect();
    let label = digits.strip_prefix("8859").map_or(name.into(), |part| format!("iso-8859-{part}"));
    match encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
        Some(encoding) => Some(EncodingRs::from(encoding).into()),
        None => of_code_page(digits.parse().ok()?),
    }
}

fn of_code_page(number: u16) -> Option<DynEncoding> {
    Some(match number {
        437 => LossyCodePage(dos::CP437).into(),
        850 => LossyCodePage(dos::CP850).into(),
        852 => LossyCodePage(dos::CP852).into(),
        861 => LossyCodePage(dos::CP861).into(),
        865 => LossyCodePage(dos::CP865).into(),
        _ => EncodingRs::from(codepage::to_encoding_no_replacement(number)?).into(),
    })
}

/// The table's own reader lacks many of these, such as 0x57, which GDAL writes by default.
fn of_language_driver(driver: u8) -> Option<DynEncoding> {
    of_code_page(match driver {
        0x01 | 0x09 | 0x0b | 0x0d | 0x0f | 0x11 | 0x15 | 0x18 | 0x19 | 0x1b => 437,
        0x02 | 0x0a | 0x0e | 0x10 | 0x12 | 0x14 | 0x16 | 0x1a | 0x1d | 0x25 | 0x37 => 850,
        0x1f | 0x22 | 0x23 | 0x40 | 0x64 | 0x87 => 852,
        0x67 => 861,
        0x08 | 0x17 | 0x66 => 865,
        0x26 | 0x65 => 866,
        0x50 | 0x7c => 874,
        0x13 | 0x7b => 932,
        0x4d | 0x7a => 936,
        0x4e | 0x79 => 949,
        0x4f | 0x78 => 950,
        0xc8 => 1250,
        0xc9 => 1251,
        0x03 | 0x57..=0x59 => 1252,
        0xcb => 1253,
        0xca => 1254,
        0x7d => 1255,
        0x7e => 1256,
        0xcc => 1257,
        _ => return None,
    })
}

fn text_of(value: FieldValue) -> Option<String> {
    Some(match value {
        FieldValue::Character(text) => text?,
        FieldValue::Memo(text) => text,
        FieldValue::Numeric(number) => number?.to_string(),
        FieldValue::Float(number) => number?.to_string(),
        FieldValue::Double(number) | FieldValue::Currency(number) => number.to_string(),
        FieldValue::Integer(number) => number.to_string(),
        FieldValue::Logical(flag) => flag?.to_string(),
        FieldValue::Date(date) => {
            date.map(|d| format!("{}-{:02}-{:02}", d.year(), d.month(), d.day()))?
        }
        FieldValue::DateTime(_) => return None,
    })
}
