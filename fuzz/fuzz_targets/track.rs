//! Driven tracks in CSV and GPX.
#![no_main]

use gridwalk::read;
use gridwalk_fuzz::{accepted, save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(read::track(save("track.csv", bytes)));
});
