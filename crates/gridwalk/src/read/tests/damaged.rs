//! Seeded damage to a sample of each format gives a map, or bad input that names the file.
//!
//! `GRIDWALK_MUTATIONS=100000` makes it a fuzzer.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::drawn::{garden_features, polygon, square};
use super::samples::{self, source, unzipped};
use super::*;

const YAML: &str = "image: a.pgm\nresolution: 0.5\norigin: [1, 2, 0.3]\nnegate: 0\nfree_thresh: 0.2\noccupied_thresh: 0.6\n";
const LO: &str = r#"PROJCS["Lo19",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]]],
PROJECTION["Transverse_Mercator"],PARAMETER["Central_Meridian",19],PARAMETER["Scale_Factor",-1],UNIT["m",1]]"#;
const CHANNEL: &str = r#"{"features": [{"geometry": {"type": "Polygon", "coordinates": [[[9, 52], [9.001, 52], [9, 52.001]]]}},
{"properties": {"type_name": "path"}, "geometry": {"type": "LineString", "coordinates": [[9, 52], [8.999, 52]]}}]}"#;
const WORDS: [&[u8]; 14] = [
    b"-",
    b"0",
    b"1e308",
    b"NaN",
    b"99999999999",
    b"\n",
    b",",
    b"[]",
    b"null",
    b"\"",
    b"((",
    b"\xff\xff\xff\x7f",
    b"\0\0\0\0",
    "é".as_bytes(),
];

fn damage(bytes: &mut Vec<u8>, rng: &mut Xoshiro256PlusPlus) {
    let at = rng.random_range(0..=bytes.len());
    let end = (at + rng.random_range(1..40)).min(bytes.len());
    let word = *WORDS.choose(rng).unwrap();
    match rng.random_range(0..12) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        3 => drop(bytes.splice(at..at, word.iter().copied())),
        4..7 => bytes[at..].iter_mut().zip(word).for_each(|(byte, new)| *byte = *new),
        7..10 => {
            bytes[at..end].iter_mut().take(1).for_each(|byte| *byte ^= 1 << rng.random_range(0..8))
        }
        _ => {
            let digits = bytes[at..].iter_mut().filter(|byte| byte.is_ascii_digit());
            digits.take(1).for_each(|digit| *digit = rng.random_range(b'0'..=b'9'));
        }
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let rounds = std::env::var("GRIDWALK_MUTATIONS").map_or(100, |text| text.parse().unwrap());
    let geojson = serde_json::json!({"features": garden_features()}).to_string();
    let kml = format!("<kml><Placemark>{}</Placemark></kml>", polygon(&[square(0.0, 0.0, 9.0)]));
    let shapefile = unzipped(samples::SHAPEFILE);
    let mut all: Vec<Vec<(&str, &[u8])>> = samples::all();
    all.push(shapefile.iter().take(5).map(|(name, bytes)| (&name[..], &bytes[..])).collect());
    all.push(vec![("a.yaml", YAML.as_bytes()), ("a.pgm", b"P5\n3 2\n255\n\xfe\0\xfe\xfe\xcd\xfe")]);
    let field = [("Boundary.txt", samples::BOUNDARY), ("Field.txt", samples::FIELD)];
    let lines =
        [("ABLines.txt", "N,0,0.5,0\n"), ("CurveLines.txt", "$CurveLines\nC\n0\n1\n0,0,0\n")];
    all.push([field, lines].concat().iter().map(|(name, text)| (*name, text.as_bytes())).collect());
    all.push(vec![("a.shp", &shapefile[0].1), ("a.prj", LO.as_bytes())]);
    all.push(vec![("map", CHANNEL.as_bytes())]);
    all.extend(
        [&geojson, &kml, "Hall\n0,1,2\n0,0,1\n0,1,1\n"].map(|text| vec![("map", text.as_bytes())]),
    );
    for (sample, files) in all.iter().enumerate() {
        let first = ["#1".to_owned()];
        source(files).map(ReadOptions::new(), &first).unwrap();
        for round in 0..rounds {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(round);
            let mut files: Vec<_> =
                files.iter().map(|&(name, bytes)| (name, bytes.to_vec())).collect();
            for _ in 0..rng.random_range(1..4) {
                let file = rng.random_range(0..files.len());
                damage(&mut files[file].1, &mut rng);
            }
            let outcome = std::panic::catch_unwind(|| match round % 4 {
                0 => source(&files).area(ReadOptions::new()).err(),
                1 => source(&files).contents(ReadOptions::new(), &[]).err(),
                _ => source(&files).map(ReadOptions::new(), &first).err(),
            });
            let is_sound = |error: &crate::Error| {
                error.kind() == ErrorKind::BadInput && error.file().is_some()
            };
            assert!(
                outcome.is_ok_and(|error| error.iter().all(is_sound)),
                "sample {sample}, round {round}"
            );
        }
    }
}
