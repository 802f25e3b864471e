//! Text, CSV and Moving AI grids. A grid that is read prints as text that reads the same.
#![no_main]

use gridwalk::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(grid) = read::grid(bytes) {
        let text = grid.to_string();
        assert_eq!(read::grid(text.as_bytes()).map(|again| again.to_string()), Ok(text));
    }
});
