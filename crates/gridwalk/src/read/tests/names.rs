//! Names in the encoding that their file declares.

use super::samples::*;
use super::*;

/// The sample's first parcel, with these three bytes as its name.
fn parcel(name: &[u8; 3], driver: u8, code_page: &str) -> Site {
    let mut parts = unzipped(SHAPEFILE);
    let table = &mut parts[2].1;
    let at = table.windows(3).position(|bytes| bytes == b"S\xfcd").unwrap();
    table[at..at + 3].copy_from_slice(name);
    table[29] = driver;
    parts[4].1 = code_page.into();
    site(chosen(&parts.iter().map(|(name, bytes)| (&name[..], bytes)).collect::<Vec<_>>(), "#1"))
}

fn is_told(site: &Site) -> bool {
    site.warnings.iter().any(|warning| warning.contains("is not UTF-8"))
}

#[test]
fn a_table_is_decoded_by_its_code_page_or_else_its_language_driver() {
    for (bytes, driver, code_page, name) in [
        (b"S\x81d", 0x57, "850", "Süd"),
        (b"S\x81d", 0, "OEM 437\r\n", "Süd"),
        (b"S\x9bd", 0x66, "", "Sød"),
        (b"S\xfcd", 0x57, "", "Süd"),
        (b"\xa3an", 0, "88592", "Łan"),
        (b"\xcb\xf3\xe3", 0, "ANSI 1251", "Луг"),
        (b"\xc3\xa5s", 0, "", "ås"),
    ] {
        let field = parcel(bytes, driver, code_page);
        assert_eq!((field.areas[0].name(), is_told(&field)), (Some(name), false));
    }
    assert!(is_told(&parcel(b"S\xfcd", 0, "")) && is_told(&parcel(b"S\xfcd", 0, "EBCDIC")));
}

#[test]
fn xml_is_decoded_by_its_declaration() {
    let (before, after) = EXTERNAL.split_once("South").unwrap();
    let field = |encoding: &str, name: &[u8]| {
        let start = format!("<?xml version='1.0' encoding='{encoding}'?>{before}");
        site(opened([start.as_bytes(), name, after.as_bytes()].concat()))
    };
    for field in [field("ISO-8859-1", b"S\xfcd"), field("UTF-16", "Süd".as_bytes())] {
        assert_eq!((field.areas[0].name(), is_told(&field)), (Some("Süd"), false));
    }
    assert!(is_told(&field("UTF-8", b"S\xfcd")));
}
