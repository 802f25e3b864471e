//! Maps of several files. The input holds their contents, parted by `|||`.
#![no_main]

use gridwalk::{ReadOptions, read::Source};
use gridwalk_fuzz::accepted;

const SETS: [&[&str]; 3] = [
    &["a.shp", "a.dbf", "a.prj", "a.shx", "a.cpg"],
    &["Boundary.txt", "Field.txt", "TrackLines.txt"],
    &["TASKDATA.XML", "PFD00001.XML"],
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for names in SETS {
        let (mut source, mut rest) = (Source::path(names[0]), bytes);
        for name in names {
            let end = rest.windows(3).position(|mark| mark == b"|||").unwrap_or(rest.len());
            source = source.with_file(name, &rest[..end]);
            rest = rest.get(end + 3..).unwrap_or_default();
        }
        accepted(source.map(ReadOptions::new(), &["#1".into()]));
    }
});
