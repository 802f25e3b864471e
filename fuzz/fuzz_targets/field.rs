//! Every map that is one file or an archive, through to the mended polygons.
#![no_main]

use gridwalk::{ReadOptions, read::Source};
use gridwalk_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::bytes("field.json", bytes);
    accepted(source.contents(ReadOptions::new(), &[]));
    accepted(source.map(ReadOptions::new(), &["#1".into()]));
    accepted(source.area(ReadOptions::new()));
});
