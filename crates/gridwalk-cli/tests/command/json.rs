//! What programs read: `show --json`, and the last line of standard error under `--json`.

use serde_json::{Value, json};

use crate::scratch::{Run, Scratch};

fn messages(run: &Run) -> Value {
    serde_json::from_str(run.err.lines().last().unwrap()).unwrap()
}

/// Two lawns of 10 m by 10 m and 20 m by 10 m, to within a percent.
fn garden() -> Scratch {
    let lawn = |name: &str, west: f64, east: f64| {
        let ring = [(west, 0.0), (east, 0.0), (east, 1.0), (west, 1.0), (west, 0.0)];
        let ring = ring.map(|(x, y)| [10.0 + x * 9e-5, y * 9e-5]);
        let geometry = json!({"type": "Polygon", "coordinates": [ring]});
        json!({"type": "Feature", "properties": {"name": name, "soil": "clay"}, "geometry": geometry})
    };
    let features = [lawn("Front", 0.0, 1.0), lawn("Back\u{1b}[2J", 1.0, 3.0)];
    let scratch = Scratch::new();
    scratch.write(
        "garden.geojson",
        json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    scratch
}

#[test]
fn show_lists_the_areas_and_keeps_to_the_chosen_ground() {
    let scratch = garden();
    let shown = |flags: &str| -> Value {
        let run = scratch.run(&format!("show garden.geojson --json {flags}")).exits(0);
        serde_json::from_str(&run.out).unwrap()
    };
    let hundreds = |value: &Value| (value.as_f64().unwrap() / 50.0).round() / 2.0;
    let whole = shown("");
    assert_eq!(hundreds(&whole["work_m2"]), 3.0);
    assert_eq!(hundreds(&whole["areas"][1]["work_m2"]), 2.0);
    assert_eq!(whole["areas"][0]["name"], "Front");
    assert_eq!(whole["areas"][0]["attributes"]["soil"], "clay");
    let front = shown("--area front");
    assert_eq!([&front["work_m2"], &front["transit_m2"]].map(hundreds), [1.0, 2.0]);
    assert_eq!(front["areas"].as_array().unwrap().len(), 1);
    assert_eq!(hundreds(&shown("--zone 10,0:10.001,0.000045")["work_m2"]), 1.5);
    let text = scratch.run("show garden.geojson").exits(0).out;
    assert!(text.contains("#1 Front: 99.") && !text.contains('\u{1b}'), "{text}");
    scratch.run("show garden.geojson --area orchard").exits(2).says("Front");
}

#[test]
fn show_counts_the_cells_of_a_zone_at_their_scale() {
    let run = Scratch::new().run("show --board 2x3 --scale 2 --zone 0,0:3,1 --json").exits(0);
    let shown: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!([&shown["work_cells"], &shown["transit_cells"]], [8, 16]);
}

#[test]
fn messages_keep_their_lines_and_are_repeated_for_programs() {
    let scratch = Scratch::new();
    scratch.write("islands.txt", "..#.\n");
    let plain = scratch.run("cover islands.txt").exits(0).err;
    let run = scratch.run("cover islands.txt --json").exits(0);
    assert!(run.err.starts_with(&plain) && plain.lines().count() == 1);
    assert_eq!(messages(&run)["warnings"][0]["kind"], "left-out");

    let run = scratch.run("cover islands.txt --start 0,2 --json").exits(2).says("error: --start");
    let error = &messages(&run)["error"];
    assert_eq!([&error["kind"], &error["setting"]], ["bad-input", "start"]);
    assert_eq!(run.out, "");

    scratch.write("ragged.txt", "....\n..\n");
    let error = &messages(&scratch.run("show ragged.txt --json").exits(2))["error"];
    assert_eq!((&error["file"], &error["line"]), (&json!("ragged.txt"), &json!(2)));
    let usage = messages(&scratch.run("cover islands.txt --json --speed fast").exits(2));
    assert!(usage["error"]["message"].as_str().unwrap().contains("--speed"));
}

#[test]
fn check_vouches_for_no_stored_bound() {
    let scratch = Scratch::new();
    assert!(scratch.run("cover --board 2x2 -o plan.json").exits(0).out.contains("optimal"));
    let told = scratch.run("check --board 2x2 plan.json").exits(0).out;
    assert!(told.contains("not proved again") && !told.contains("optimal"), "{told}");
}
