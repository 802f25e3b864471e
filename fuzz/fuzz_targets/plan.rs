//! Stored plans and the checkers. A plan that passes is stored, opened and passes again, unchanged.
#![no_main]

use std::sync::LazyLock;

use gridwalk::{ErrorKind, Map, Plan, ReadOptions, check, read::Source};

/// One in each kind of units.
static MAPS: LazyLock<[Map; 3]> = LazyLock::new(|| {
    let yaml = "{image: map.pgm, resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}";
    let field = r#"{"type": "Polygon", "coordinates": [[[0, 0], [4e-5, 0], [0, 4e-5], [0, 0]]]}"#;
    [("map.txt", "..~#\n....\n"), ("map.yaml", yaml), ("map.json", field)].map(|(name, text)| {
        let source = Source::bytes(name, text).with_file("map.pgm", "P2 3 2 1  1 1 0  1 1 1");
        source.map(ReadOptions::new(), &[]).expect("the map is right")
    })
});

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(plan) = Plan::from_json(json) else { return };
    for map in MAPS.iter() {
        match check(map, &plan) {
            Ok(checked) => {
                let stored = checked.to_json();
                let again = Plan::from_json(&stored).and_then(|plan| check(map, &plan));
                assert_eq!(again.map(|plan| plan.to_json()), Ok(stored));
            }
            Err(error) => {
                assert!(matches!(error.kind(), ErrorKind::BadInput | ErrorKind::Rejected))
            }
        }
    }
});
