//! Driven tracks in CSV and GPX.
#![no_main]

use gridwalk::read::Source;
use gridwalk_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(Source::bytes("track.csv", bytes).track());
});
