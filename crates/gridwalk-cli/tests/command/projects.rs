//! Projects on the command line: those of earlier releases, flags beside them, and damaged ones.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::scratch::{Scratch, files_in, repository};

fn stored(name: &str) -> Value {
    let file = repository().join(format!("compat/project-1/{name}.gridwalk"));
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn holding(project: &Value) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.gridwalk", project.to_string());
    scratch
}

#[test]
fn every_stored_project_is_planned_shown_and_checked() {
    let files = files_in(&repository().join("compat/project-1"), "gridwalk");
    assert!(files.len() >= 3, "stored projects are missing");
    for file in files {
        let scratch = Scratch::new();
        scratch.write("a.gridwalk", fs::read(file).unwrap());
        scratch.run("cover a.gridwalk -o plan.json").exits(0);
        scratch.run("check a.gridwalk plan.json").exits(0);
        scratch.run("show a.gridwalk").exits(0);
    }
}

#[test]
fn a_stored_project_gives_its_whole_job() {
    let expected = [
        (
            "field",
            json!({
                "/robot_radius": 0.3, "/overlap": 0.05, "/battery": 2700.0, "/pattern": "stripes",
                "/areas/0/name": "Back", "/areas/1/angle": 30.0, "/areas/1/edge_laps": 2,
                "/robots/0/heading": 90.0, "/along/0/0": 5.80014593,
            }),
        ),
        (
            "floor",
            json!({
                "/tool_width": 0.2, "/read/ignore_yaw": true, "/areas/0/angle": 90.0,
                "/robots/0/start": [-0.4, 0.4], "/done/0/points/1": [0.2, 0.0],
                "/keepout/0/0/0": [2.0, 1.0], "/keepout/1/0/0": [0.0, 1.4],
            }),
        ),
        (
            "rooms",
            json!({
                "/scale": 2, "/turn_cost": 1.5, "/robots/0/start": [5, 1], "/robots/0/dock": [0, 0],
            }),
        ),
    ];
    for (name, values) in expected {
        let plan = holding(&stored(name)).plan("cover a.gridwalk");
        for (path, value) in values.as_object().unwrap() {
            assert_eq!(plan["job"].pointer(path), Some(value), "{name}: {path}");
        }
    }
}

#[test]
fn flags_override_a_project_and_keepouts_add_to_it() {
    let job = &holding(&stored("floor"))
        .plan("cover a.gridwalk --tool-width 0.25 --start 0,0.4 --keepout 0.4,1:0.5,1.1")["job"];
    assert_eq!(
        (&job["tool_width"], &job["robots"][0]["start"]),
        (&json!(0.25), &json!([0.0, 0.4]))
    );
    assert_eq!([&job["robots"], &job["keepout"]].map(|it| it.as_array().unwrap().len()), [1, 3]);

    let scratch = holding(&stored("field"));
    scratch.write("other.toml", "tool-width = 0.4");
    let job = &scratch.plan("cover a.gridwalk --machine other.toml --angle 10 --trips 1")["job"];
    assert_eq!(
        [&job["robot_radius"], &job["angle"], &job["trips"]],
        [&json!(0.2), &json!(10.0), &json!(1)]
    );
    assert_eq!(job["along"], Value::Null);
}

#[test]
fn no_output_replaces_a_project() {
    let scratch = holding(&stored("rooms"));
    let before = scratch.files();
    scratch.run("cover a.gridwalk -o json:a.gridwalk").exits(2);
    assert_eq!(scratch.files(), before);
}

#[test]
fn a_damaged_project_is_refused_with_its_fault() {
    for (name, path, value, words) in [
        ("field", "/gridwalk-project", json!(2), "upgrade gridwalk"),
        ("field", "/gridwalk-project", Value::Null, "no project"),
        ("field", "/units", json!("feet"), "unknown variant"),
        ("field", "/figures/0/rings", json!([]), "corners"),
        ("field", "/figures/0/rings/0", json!([[5.8, 52.1]]), "corners"),
        ("field", "/figures/4/rings/0", json!([]), "corners"),
        ("field", "/figures/5/rings/0/0", json!([5.8, 520]), "no longitude and latitude"),
        ("field", "/figures/1/id", json!("front"), "two figures"),
        ("field", "/figures/3/id", json!("a=b"), "needs an id"),
        ("field", "/order/0", json!("gone"), "no figure"),
        ("field", "/settings/speed", json!("brisk"), "--speed"),
        ("field", "/settings", json!({"colour": "red"}), "no setting of a project"),
        ("field", "/settings", json!({"machine": "examples/machines/mower.toml"}), "no setting"),
        ("floor", "/settings/done", json!(["examples/flat.yaml"]), "a copy of the file"),
        ("floor", "/figures/0/kind", json!("work"), "no place on this kind of map"),
        ("floor", "/map", Value::Null, "no map"),
        ("floor", "/map/files", json!([]), "too large to copy"),
        ("floor", "/map/files/1/base64", json!("!"), "no base64"),
        ("floor", "/map/files/1/name", json!("other.pgm"), "floor.pgm"),
        ("rooms", "/figures/2/rings/0/0", json!([0.5, 1]), "no cell"),
    ] {
        let mut project = stored(name);
        *project.pointer_mut(path).unwrap() = value;
        let scratch = holding(&project);
        // The image lies beside the project too, where it must not be looked for.
        scratch.write("floor.pgm", fs::read(repository().join("compat/maps/floor.pgm")).unwrap());
        scratch.run("cover a.gridwalk").exits(2).says(words);
    }
}

#[test]
fn a_project_that_is_cut_short_or_too_large_is_refused() {
    let (scratch, text) = (Scratch::new(), stored("floor").to_string());
    for end in (0..text.len()).step_by(text.len() / 12) {
        scratch.write("a.gridwalk", &text[..end]);
        scratch.run("cover a.gridwalk").exits(2).says("a.gridwalk: the project is damaged");
    }
    File::create(scratch.path("a.gridwalk")).unwrap().set_len(97 << 20).unwrap();
    for command in ["cover", "ui --no-browser"] {
        scratch.run(&format!("{command} a.gridwalk")).exits(2).says("limit of 96 MiB");
    }
}
