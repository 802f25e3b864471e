use geo::{BoundingRect, Contains, Point};
use image::{Rgba, RgbaImage};

use super::*;

const YAML: &str = "image: floor.pgm\nresolution: 0.05\norigin: [-1.0, 2.0, 0]\nnegate: 0\n\
    occupied_thresh: 0.65\nfree_thresh: 0.196\n";
/// Occupied twice, in between twice, unexplored, and free twice.
const GREYS: &str = "P2\n# typed\n7 1\n255\n0 89 90 204 205 206 254\n";

fn floor(image: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.save("floor.pgm", image);
    folder
}

/// A `+` for each pixel of the bottom row that is in `ground`.
fn row(ground: &MultiPolygon, pixels: u32) -> String {
    let centre = |col| Point::new(-0.975 + 0.05 * f64::from(col), 2.025);
    (0..pixels).map(|col| if ground.contains(&centre(col)) { '+' } else { '-' }).collect()
}

#[test]
fn each_mode_sorts_the_greys_as_nav2_does() {
    let folder = floor(GREYS);
    for (yaml, free, with_unknown, masked) in [
        (YAML.to_owned(), "-----++", "--+++++", "++-----"),
        (format!("{YAML}mode: SCALE"), "-----++", "----+++", "++-----"),
        (format!("{YAML}mode: raw"), "+------", "+--++++", "-++----"),
        (YAML.replace("negate: 0", "negate: 1"), "+------", "+++----", "---++++"),
        (YAML.replace("0.196", "0.25"), "---+-++", "--+++++", "++-----"),
    ] {
        let (path, options) = (folder.save("floor.yaml", &yaml), ReadOptions::new());
        assert_eq!(row(&site(read::map(&path, options)).free, 7), free, "{yaml}");
        let hopeful = site(read::map(&path, options.unknown_is_free()));
        assert_eq!((&*row(&hopeful.free, 7), hopeful.warnings.len()), (with_unknown, 0), "{yaml}");
        let mask =
            in_metres(&read::Source::path(&path).area(options).unwrap(), Frame::Metres).unwrap();
        assert_eq!(row(&mask, 7), masked, "{yaml}");
    }
    assert_warns(&site(folder.map("humble.yaml", YAML.replace("0.196", "0.25"))).warnings, "205");
}

#[test]
fn colours_have_the_weights_of_nav2_and_any_transparency_is_unknown() {
    // Pure green is grey 149 to Nav2, but 182 to the `image` crate.
    let colours = [[0, 255, 0, 255], [150, 150, 150, 255], [255, 255, 255, 254]];
    let folder = Folder::new();
    let image = RgbaImage::from_fn(3, 1, |x, _| Rgba(colours[x as usize]));
    for name in ["floor.png", "floor.bmp"] {
        image.save(folder.0.path().join(name)).unwrap();
        let yaml = YAML.replace("floor.pgm", name).replace("0.196", "0.414");
        assert_eq!(row(&site(folder.map("floor.yaml", yaml)).free, 3), "-+-", "{name}");
    }
}

#[test]
fn a_jpeg_gets_a_warning() {
    let folder = Folder::new();
    let white = image::GrayImage::from_pixel(8, 8, image::Luma([254]));
    white.save(folder.0.path().join("floor.jpg")).unwrap();
    assert_warns(&site(folder.map("floor.yaml", YAML.replace("pgm", "jpg"))).warnings, "JPEG");
}

#[test]
fn every_kind_of_pgm_gives_the_same_pixels() {
    for image in [
        &b"P5\n3 1\n255\n\x0a\xfe\x00"[..],
        b"P5\r\n3 1\r\n255\r\n\x0a\xfe\x00",
        b"P5 3 1 255\r\x0a\xfe\x00",
        b"P5\n3 1\n65535\n\x00\x00\xfe\xfe\xce\xcd",
        b"P2\r\n3 1\r\n15\r\n0 15 1\r\n",
        b"P4\r\n3 1\r\n\xa0",
    ] {
        assert_eq!(row(&site(floor(image).map("floor.yaml", YAML)).free, 3), "-+-", "{image:?}");
    }
}

#[test]
fn the_first_row_is_the_top_and_the_yaw_turns_about_the_origin() {
    let folder = floor("P2 2 3 255 254 0 0 0 0 0");
    let path = folder.save("floor.yaml", YAML.replace("2.0, 0]", "2.0, 1.5707963268]"));
    let centre =
        |site: &Site| Frame::Metres.to_position(site.free.bounding_rect().unwrap().center());
    let turned = site(read::map(&path, ReadOptions::new()));
    assert_eq!((&*centre(&turned).to_string(), turned.margin), ("-1.125,2.025", 0.025));
    assert_warns(&turned.warnings, "Nav2's costmaps ignore it");
    let level = site(read::map(&path, ReadOptions::new().ignore_yaw()));
    assert_eq!((&*centre(&level).to_string(), level.warnings.len()), ("-0.975,2.125", 0));
}

#[test]
fn every_spelling_of_the_settings_gives_the_same_map() {
    let folder = floor(GREYS);
    let clean = site(folder.map("floor.yaml", YAML));
    let spellings = [
        ("2.0, 0]", "2.0, -nan]"),
        (" [-1.0, 2.0, 0]", "\n- -1\n- '2'\n- .nan"),
        ("negate: 0", "negate: False # as saved"),
        ("negate: 0", "Negate:\u{a0}0\nmode: Trinary\nsaved_by: [me]"),
        ("0.05", "\"5e-2\""),
        ("0.05", "0.05000000074505806"),
        ("image", "---\nimage"),
        ("floor.pgm", "/home/robot/maps/floor.pgm"),
        ("floor.pgm", "C:\\maps\\floor.pgm"),
        ("floor.pgm", "maps/floor.pgm"),
    ];
    for yaml in spellings.map(|(from, to)| YAML.replace(from, to)) {
        for bytes in resaved(&yaml) {
            let path = folder.save("OTHER.YML", bytes);
            assert_eq!(site(read::map(&path, ReadOptions::new())).hash(), clean.hash(), "{yaml}");
            assert_eq!(
                read::Source::path(&path).paths(),
                [path.clone(), path.with_file_name("floor.pgm")]
            );
        }
    }
    assert_ne!(site(folder.map("moved.yaml", YAML.replace("2.0", "2.01"))).hash(), clean.hash());
}

#[test]
fn bad_settings_are_refused_with_their_line() {
    let folder = floor(GREYS);
    for (from, to, words) in [
        ("resolution: 0.05\n", "", "the key `resolution` is missing"),
        ("0.05", "0,05", "line 2: `resolution` is \"0,05\""),
        ("0.05", "-1", "within the limits 0.001 to 100"),
        ("2.0, 0]", "2.0]", "line 3: `origin` is"),
        ("2.0, 0]", ".nan, 0]", "line 3: `origin` is"),
        ("negate: 0", "negate:", "line 4: `negate` is empty"),
        ("negate: 0", "negate: 0\nmode: binary", "line 5: `mode` is \"binary\""),
        ("0.65", "65", "line 5: `occupied_thresh` is \"65\""),
        ("0.196", "0.9", "line 6: free_thresh 0.9 is above"),
        ("0.196", "0", "no free pixel"),
        ("floor.pgm", "gone.pgm", "\"gone.pgm\" is not there"),
        ("floor.pgm", &"[".repeat(2000), "limit of 1000"),
        ("image", "\timage", "not the YAML of a ROS map"),
    ] {
        assert_refused(folder.map("floor.yaml", YAML.replace(from, to)), words);
    }
}
