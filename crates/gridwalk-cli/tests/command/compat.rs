//! Plans that earlier releases stored open whole, and pass.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::scratch::{BINARY, Run, files_in, repository};

/// Whether `new` holds all that `old` does. Decimals may differ by the share `slack`.
fn holds(new: &Value, old: &Value, slack: f64) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old, slack)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old, slack))
        }
        (Value::Number(new), Value::Number(old)) if old.is_f64() => {
            let [new, old] = [new, old].map(|number| number.as_f64().unwrap());
            (new - old).abs() <= slack * old.abs().max(10.0)
        }
        _ => new == old,
    }
}

#[test]
fn every_stored_plan_opens_whole_and_passes() {
    let compat = repository().join("compat");
    let plans = files_in(&compat.join("format-1"), "json");
    assert!(plans.len() >= 20, "stored plans are missing");
    for file in plans {
        let name = file.file_name().unwrap().to_str().unwrap();
        let is_its_map = |map: &&str| name.starts_with(map.split('.').next().unwrap());
        let map = ["rooms.txt", "floor.yaml", "field.geojson", "garden.geojson"]
            .into_iter()
            .find(is_its_map)
            .unwrap();
        let mut check = Command::new(BINARY);
        check.args(["check", "--json"]).arg(compat.join("maps").join(map)).arg(&file);
        let fresh = Run::new(name, check.output().unwrap()).exits(0).out;
        let [fresh, mut stored]: [Value; 2] = [fresh, fs::read_to_string(&file).unwrap()]
            .map(|text| serde_json::from_str(&text).unwrap());
        // Format 1 was first written with no count of the ground that is swept beyond reach.
        if let Some(old) = stored["summary"].as_object_mut().unwrap().remove("swept_m2") {
            let [new, old] = [&fresh["summary"]["swept_m2"], &old].map(|it| it.as_f64().unwrap());
            assert!(new >= 0.995 * old, "{name}: {old} m² swept, now {new}");
        }
        for (key, old) in stored.as_object().unwrap() {
            // A site's areas come from polygons that stand in for arcs, and may be refined.
            let slack = if key == "summary" && map != "rooms.txt" { 0.005 } else { 0.0 };
            assert!(
                holds(&fresh[key], old, slack),
                "{name}: {key} was {old}, and is {}",
                fresh[key]
            );
        }
    }
}
