//! ROS maps, masks, bare images and floor plans. The input is the YAML, a `|`, and the image.
#![no_main]

use gridwalk::{ReadOptions, read::Source};
use gridwalk_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'|');
    let (yaml, image) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let bare = Source::bytes("map.pgm", image);
    accepted(bare.map(ReadOptions::new(), &[]));
    accepted(bare.map(ReadOptions::new().resolution(0.1).min_wall(0.2), &[]));
    let map = Source::bytes("map.yaml", yaml).with_file("map.pgm", image);
    accepted(map.map(ReadOptions::new(), &[]));
    accepted(map.area(ReadOptions::new().ignore_yaw()));
});
