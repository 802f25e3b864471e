//! Counts what a text holds, without parsing it, and holds the counts to the limits.
//!
//! A large file is counted as a stream before it is loaded, so that refusing it takes little time
//! and memory. The readers then count its corners exactly.
//!
//! Complexity: O(n) time and O(1) memory for n bytes.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::Purpose;
use super::files::{BYTES, Files, unreadable};
use crate::error::Result;
use crate::limits::{self, Limit};

/// A smaller file, in bytes, is cheap to load and to parse whatever it holds.
const LARGE: u64 = 1 << 22;

const JSON_BYTES: Limit =
    Limit::new(1 << 28, "bytes of JSON", "export only the site's own polygons");
const XML_BYTES: Limit = Limit::new(1 << 28, "bytes of XML", "export only the site's own polygons");
const WKT_BYTES: Limit = Limit::new(1 << 27, "bytes of WKT", "export fewer parcels");
const OBJECTS: Limit = Limit::new(1_000_000, "JSON objects", "export only the site's own polygons");
/// Each corner is a list, and so is each ring and each polygon.
const LISTS: Limit =
    Limit::new(8_000_000, "JSON lists, one for each corner,", "simplify the outlines");
pub(crate) const NESTING: Limit = Limit::new(64, "levels of nesting", "flatten the folders");
/// A file of parcels may have more corners than the site that is chosen from it.
pub(crate) const FILE_CORNERS: Limit =
    Limit::new(20_000_000, "corners in a file", "export fewer parcels");
pub(crate) const FEATURES: Limit = Limit::new(1_000_000, "features", "export fewer parcels");
const SITE_CORNERS: Limit = Limit::new(
    limits::CORNERS.most,
    "corners",
    "simplify the outlines, or choose among its parcels",
);

/// Refuses a large file that is past a limit, before it is loaded.
pub(super) fn admit_large(files: &dyn Files, path: &Path, purpose: Purpose) -> Result<()> {
    let size = files.size(path);
    if size < LARGE || purpose == Purpose::Other {
        return Ok(());
    }
    BYTES.admit(size)?;
    files.scan(path, &mut |stream| {
        let mut stream = BufReader::with_capacity(1 << 16, stream);
        let start = stream.fill_buf().map_err(unreadable)?;
        let Some(syntax) = Syntax::of(start, purpose) else { return Ok(()) };
        if purpose != Purpose::Track {
            // UTF-16 takes two bytes for a letter.
            syntax.bytes().admit(if start.contains(&0) { size / 2 } else { size })?;
        }
        let mut census = Census::default();
        loop {
            let chunk = stream.fill_buf().map_err(unreadable)?;
            let length = chunk.len();
            if length == 0 {
                return Ok(());
            }
            census.count(syntax, chunk);
            census.admit(purpose)?;
            stream.consume(length);
        }
    })
}

pub(crate) fn admit_json(text: &str) -> Result<()> {
    JSON_BYTES.admit(text.len() as u64)?;
    let mut census = Census::default();
    census.count(Syntax::Json, text.as_bytes());
    census.admit(Purpose::Parcels)
}

pub(crate) fn admit_xml(text: &str) -> Result<()> {
    XML_BYTES.admit(text.len() as u64)
}

pub(crate) fn admit_wkt(text: &str) -> Result<()> {
    WKT_BYTES.admit(text.len() as u64)
}

#[derive(Clone, Copy)]
enum Syntax {
    Json,
    Xml,
    Wkt,
    /// A track in CSV.
    Rows,
}

impl Syntax {
    fn of(start: &[u8], purpose: Purpose) -> Option<Self> {
        // This leaves out white space, a byte-order mark and the zeros of UTF-16.
        let letters = start.iter().copied().filter(u8::is_ascii_graphic).take(40);
        let letters = String::from_iter(letters.map(char::from));
        let is_text = !start.contains(&0) || encoding_rs::Encoding::for_bom(start).is_some();
        match letters.bytes().next().filter(|_| is_text)? {
            b'<' => Some(Self::Xml),
            _ if purpose == Purpose::Track => Some(Self::Rows),
            b'{' => Some(Self::Json),
            _ => crate::read::text::opens_as_wkt(&letters).then_some(Self::Wkt),
        }
    }

    fn bytes(self) -> Limit {
        match self {
            Self::Json => JSON_BYTES,
            Self::Xml => XML_BYTES,
            Self::Wkt => WKT_BYTES,
            Self::Rows => BYTES,
        }
    }
}

/// Where in its text the count stands.
#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Plain,
    /// JSON: in a string, after a backslash in one, and just after `[`.
    String,
    Escape,
    ListStart,
    /// XML: in a tag's name, and in the rest of the tag.
    TagName,
    Tag,
    /// KML's coordinates: before a position, in one, and after a comma in one.
    Gap,
    Tuple,
    Comma,
}

#[derive(Default)]
struct Census {
    place: Place,
    /// The name of the latest XML tag, without its prefix.
    tag: Vec<u8>,
    /// Only the points in an ISOXML field are ground.
    in_field: bool,
    depth: u64,
    deepest: u64,
    lists: u64,
    objects: u64,
    features: u64,
    corners: u64,
    /// The corners before the open feature, and the most in any closed one.
    earlier_corners: u64,
    largest: u64,
}

impl Census {
    fn admit(&self, purpose: Purpose) -> Result<()> {
        let all_corners = match purpose {
            Purpose::Track => return limits::POINTS.admit(self.corners),
            Purpose::Site => SITE_CORNERS,
            Purpose::Zone => limits::CORNERS,
            Purpose::Parcels | Purpose::Other => FILE_CORNERS,
        };
        NESTING.admit(self.deepest)?;
        LISTS.admit(self.lists)?;
        OBJECTS.admit(self.objects)?;
        FEATURES.admit(self.features)?;
        limits::CORNERS.admit(self.largest.max(self.corners - self.earlier_corners))?;
        all_corners.admit(self.corners)
    }

    fn count(&mut self, syntax: Syntax, chunk: &[u8]) {
        let bytes = chunk.iter().copied().filter(|&byte| byte != 0);
        match syntax {
            Syntax::Json => bytes.for_each(|byte| self.json(byte)),
            Syntax::Xml => bytes.for_each(|byte| self.xml(byte)),
            Syntax::Wkt => bytes.for_each(|byte| self.wkt(byte)),
            Syntax::Rows => bytes.for_each(|byte| self.row(byte)),
        }
    }

    fn open(&mut self) {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
    }

    fn close(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    fn end_feature(&mut self) {
        self.largest = self.largest.max(self.corners - self.earlier_corners);
        self.earlier_corners = self.corners;
    }

    /// A corner is a list that opens with a number.
    fn json(&mut self, byte: u8) {
        self.place = match (self.place, byte) {
            (Place::String, b'"') => Place::Plain,
            (Place::String, b'\\') => Place::Escape,
            (Place::String | Place::Escape, _) | (_, b'"') => Place::String,
            (_, b'[') => {
                self.lists += 1;
                self.open();
                Place::ListStart
            }
            (_, b'{') => {
                self.objects += 1;
                self.open();
                Place::Plain
            }
            (_, b']' | b'}') => {
                self.close();
                if byte == b'}' {
                    self.end_feature();
                }
                Place::Plain
            }
            (Place::ListStart, b'0'..=b'9' | b'-') => {
                self.corners += 1;
                Place::Plain
            }
            (place, _) => place,
        };
    }

    fn xml(&mut self, byte: u8) {
        const LONGEST_NAME: usize = 12;
        let is_blank = byte.is_ascii_whitespace();
        self.place = match (self.place, byte) {
            (_, b'<') => {
                self.tag.clear();
                Place::TagName
            }
            (Place::TagName, _) if is_blank || byte == b'>' => {
                self.xml_tag();
                self.place = Place::Tag;
                return self.xml(byte);
            }
            (Place::TagName, b':') => {
                self.tag.retain(|&byte| byte == b'/');
                Place::TagName
            }
            (Place::TagName, _) => {
                self.tag.extend((self.tag.len() < LONGEST_NAME).then_some(byte));
                Place::TagName
            }
            (Place::Tag, b'>') if self.tag == b"coordinates" => Place::Gap,
            (Place::Tag, b'>') => Place::Plain,
            (Place::Gap | Place::Tuple, b',') => Place::Comma,
            (Place::Tuple, _) if is_blank => Place::Gap,
            (Place::Gap | Place::Comma, _) if !is_blank => {
                self.corners += u64::from(self.place == Place::Gap);
                Place::Tuple
            }
            (place, _) => place,
        };
    }

    fn xml_tag(&mut self) {
        match &self.tag[..] {
            b"trkpt" | b"rtept" | b"coord" => self.corners += 1,
            b"PNT" => self.corners += u64::from(self.in_field),
            // GPX is no file of parcels, so all its tracks count as one.
            b"trk" | b"rte" | b"wpt" => self.features += 1,
            b"Placemark" | b"PFD" => {
                self.in_field = self.tag == b"PFD";
                self.features += 1;
                self.end_feature();
            }
            b"/PFD" => self.in_field = false,
            _ => {}
        }
    }

    fn wkt(&mut self, byte: u8) {
        match byte {
            b'(' => self.open(),
            b',' => self.corners += u64::from(self.depth > 0),
            b')' => {
                self.close();
                if self.depth == 0 {
                    self.features += 1;
                    self.corners += 1;
                    self.end_feature();
                }
            }
            _ => {}
        }
    }

    /// A position is a row with a digit in it.
    fn row(&mut self, byte: u8) {
        match (self.place, byte) {
            (Place::Plain, b'0'..=b'9') => {
                self.corners += 1;
                self.place = Place::Tuple;
            }
            (_, b'\n' | b'\r') => self.place = Place::Plain,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_and_features_are_counted_wherever_the_stream_is_cut() {
        let json = r#"{"a": "[1 \" {", "g": [{"c": [[ 1, 2], [-3, 4]]}, {"c": [5, 6]}]}"#;
        let kml = "<k:Placemark><name>a, b c</name><k:coordinates> 1,2 3 , 4,\n5 </k:coordinates>\
                   </k:Placemark><Placemark id='x'><gx:coord>1 2 3</gx:coord></Placemark>";
        let isoxml = "<PFD A='1'><PNT C='1'/><PNT C='2'/></PFD><TSK><PNT C='3'/></TSK>";
        for (text, purpose, expected) in [
            (json, Purpose::Site, (3, 2, 0)),
            (kml, Purpose::Site, (3, 2, 2)),
            ("<trk><trkpt lat='1'/></trk><rte><rtept lat='1'/></rte>", Purpose::Site, (2, 2, 2)),
            (isoxml, Purpose::Site, (2, 2, 1)),
            ("MULTIPOLYGON(((1 2,3 4)),((5 6,7 8))),\nPOINT(1 2)", Purpose::Site, (5, 4, 2)),
            ("x,y\n1,2\r\n\n3,4", Purpose::Track, (2, 2, 0)),
        ] {
            let wide =
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes().to_vec(), wide] {
                let syntax = Syntax::of(&bytes, purpose).unwrap();
                for size in [1, 3, bytes.len()] {
                    let mut census = Census::default();
                    bytes.chunks(size).for_each(|chunk| census.count(syntax, chunk));
                    census.end_feature();
                    assert_eq!(
                        (census.corners, census.largest, census.features),
                        expected,
                        "{text}"
                    );
                }
            }
        }
    }
}
