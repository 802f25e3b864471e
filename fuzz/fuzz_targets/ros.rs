//! ROS maps, masks and bare images. The input is the YAML, a `|`, and the image.
#![no_main]

use gridwalk::{Map, ReadOptions, read};
use gridwalk_fuzz::{accepted, save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'|');
    let yaml = save("map.yaml", parts.next().unwrap_or_default());
    let image = save("map.pgm", parts.next().unwrap_or_default());
    accepted(read::map(image, ReadOptions::new()));
    // An image under the name of a YAML file is read by its content, as a map of cells.
    if let Some(Map::Site(_)) = accepted(read::map(&yaml, ReadOptions::new())) {
        assert_eq!(read::sources(&yaml).len(), 2);
        accepted(read::area(&yaml, ReadOptions::new().ignore_yaw()));
    }
});
