//! Text, CSV and Moving AI grids. A grid that is read prints as text that reads the same.
#![no_main]

use gridwalk::read::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(grid) = Source::bytes("grid", bytes).grid() {
        let text = grid.to_string();
        let again = Source::bytes("grid", text.clone()).grid();
        assert_eq!(again.map(|again| again.to_string()), Ok(text));
    }
});
