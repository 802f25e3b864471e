//! GeoJSON, KML and KMZ, through to the mended polygons.
#![no_main]

use gridwalk::{ReadOptions, read};
use gridwalk_fuzz::{accepted, save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(read::map(save("field.json", bytes), ReadOptions::new()));
});
