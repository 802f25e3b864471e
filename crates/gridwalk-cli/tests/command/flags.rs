//! Each flag reaches the job, as the stored plan shows.

use serde_json::{Value, json};

use crate::scratch::Scratch;

#[track_caller]
fn assert_holds(job: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&job[key], value, "{key}");
    }
}

#[test]
fn cell_flags_reach_the_job() {
    let plan = Scratch::new().plan(
        "cover --board 4x5 --scale 2 --turn-cost 0.5 --keepout 3,3:4,4 --keepout 7,9 \
         --zone 0,0:5,99 --battery 60 --trips 3 --start 1,1 --dock 0,0 --end 2,2 --battery-left 30",
    );
    let robot =
        json!({"start": [1, 1], "dock": [0, 0], "end": {"at": [2, 2]}, "battery_left": 30.0});
    let expected = json!({
        "scale": 2, "turn_cost": 0.5, "battery": 60, "trips": 3, "robots": [robot],
        "keepout": [[[3, 3], [4, 4]], [[7, 9], [7, 9]]], "zone": [[[0, 0], [5, 99]]],
    });
    assert_holds(&plan["job"], &expected);
}

#[test]
fn site_flags_reach_the_job_and_negative_numbers_need_no_equals_sign() {
    let plan = Scratch::new().plan(
        "cover examples/flat.yaml --tool-width 0.3 --robot-radius 0.17 --clearance 0.01 \
         --overlap 0.2 --edge-laps 2 --angle -30 --speed 0.25 --turn-time 1.5 --battery 1h30min \
         --battery-left 10min --start -1.5,1 --open --zone -2,-1:2,2 --keepout -0.1,0:0.2,0.3 --ignore-yaw",
    );
    let robot = json!({"start": [-1.5, 1.0], "dock": [-1.5, 1.0], "end": "anywhere", "battery_left": 600.0});
    let expected = json!({
        "tool_width": 0.3, "robot_radius": 0.17, "clearance": 0.01, "overlap": 0.2, "edge_laps": 2,
        "angle": -30.0, "speed": 0.25, "turn_time": 1.5, "battery": 5400.0, "robots": [robot],
        "read": {"unknown_free": false, "ignore_yaw": true},
    });
    assert_holds(&plan["job"], &expected);
    assert!(plan["job"]["zone"].is_array() && plan["job"]["keepout"].is_array());
}

#[test]
fn a_robots_flag_is_given_once_for_all_or_once_for_each() {
    let plan = Scratch::new()
        .plan("cover --board 6x6 --start 0,0 --start 5,5 --dock 2,2 --end 0,1 --end 5,4");
    let expected = json!([
        {"start": [0, 0], "dock": [2, 2], "end": {"at": [0, 1]}},
        {"start": [5, 5], "dock": [2, 2], "end": {"at": [5, 4]}},
    ]);
    assert_eq!(plan["job"]["robots"], expected);
}

#[test]
fn visit_and_block_flags_reach_their_jobs() {
    let scratch = Scratch::new();
    let walk = scratch.plan("visit --board 5x5 --cells 6 --start 2,2 --return --max-moves 9");
    let robot = json!({"start": [2, 2], "dock": [2, 2], "end": "dock"});
    assert_holds(&walk["job"], &json!({"cells": 6, "max_moves": 9, "robots": [robot]}));
    let barrier = scratch.plan("block --board 3x9 --from 0,0:2,0 --to 2,8 --monotone --spaced");
    assert_holds(&barrier["job"], &json!({"monotone": true, "spaced": true}));
    assert_eq!(barrier["blocked"].as_array().unwrap().len(), 3);
}

#[test]
fn a_mask_file_forbids_its_blocked_cells() {
    let scratch = Scratch::new();
    scratch.write("mask.txt", "....\n..##\n");
    assert_eq!(scratch.plan("cover --board 2x4 --keepout mask.txt")["summary"]["covered"], 6);
}

#[test]
fn done_takes_plans_and_tracks() {
    let scratch = Scratch::new();
    let mut cut = scratch.plan("cover --board 2x4");
    cut["routes"][0]["moves"] = "EE".into();
    scratch.write("cut.json", cut.to_string());
    scratch.write("track.CSV", "row,col\n0,0\n0,1\n0,2\n");
    for done in ["--done cut.json", "--done track.CSV --dock 0,0"] {
        let rest = scratch.plan(&format!("cover --board 2x4 {done}"));
        assert_eq!(
            rest["routes"],
            json!([{"robot": 0, "start": [0, 2], "moves": "ESWWWN"}]),
            "{done}"
        );
    }
}

#[test]
fn resume_keeps_the_settings_and_flags_override_them() {
    let scratch = Scratch::new();
    let first = scratch.plan(
        "cover examples/flat.yaml --tool-width 0.3 --robot-radius 0.17 --ignore-yaw --speed 0.25 \
         --zone -2,-1:2,2 --keepout -0.1,0:0.2,0.3 --start -1.5,1 --battery 90s --trips 1",
    );
    scratch.write("first.json", first.to_string());
    let rest = scratch.plan("cover examples/flat.yaml --resume first.json --trips 2 --speed 1");
    for key in ["tool_width", "robot_radius", "read", "zone", "keepout", "battery"] {
        assert_eq!(rest["job"][key], first["job"][key], "{key}");
    }
    assert_holds(&rest["job"], &json!({"trips": 2, "speed": 1.0}));
    assert!(rest["summary"]["swept_m2"].as_f64() > first["summary"]["swept_m2"].as_f64());
    scratch
        .run("cover examples/flat.yaml --resume first.json -o first.json")
        .exits(2)
        .says("input");
}

#[test]
fn a_resumed_scale_counts_in_a_new_rectangle() {
    let scratch = Scratch::new();
    let first = scratch.plan("cover --board 2x2 --scale 3 --battery 14 --trips 1");
    scratch.write("first.json", first.to_string());
    let rest = scratch.plan("cover --board 2x2 --resume first.json --keepout 5,5 --battery 99");
    assert_holds(&rest["job"], &json!({"scale": 3, "keepout": [[[5, 5], [5, 5]]]}));
}

#[test]
fn pattern_flags_reach_the_job() {
    let plan = Scratch::new().plan(
        "cover examples/flat.yaml --tool-width 0.3 --zone -2,-1:2,2 --start -1.5,1 --heading -90 \
         --pattern Stripes --sweep 95% --laps first --edge-side left --angle 0 --angle -90 \
         --transit-clearance 0.1 --reverse",
    );
    let expected = json!({
        "pattern": "stripes", "sweep": 0.95, "laps": "first", "edge_side": "left", "angle": 0.0,
        "angles": [-90.0], "transit_clearance": 0.1, "reverse": true,
    });
    assert_holds(&plan["job"], &expected);
    assert_eq!(plan["job"]["robots"][0]["heading"], -90.0);
}

#[test]
fn a_spent_time_limit_still_gives_a_checked_plan() {
    let scratch = Scratch::new();
    scratch.run("cover examples/floor-plan.png --effort best --time-limit 0 -o plan.json").exits(0);
    scratch.run("check examples/floor-plan.png plan.json").exits(0);
}

#[test]
fn one_seed_gives_one_plan_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let plan = |threads| {
        scratch.run(&format!("cover examples/office.txt --seed 5 --threads {threads} --json"))
    };
    let (one, three) = (plan(1).exits(0), plan(3).exits(0));
    assert_eq!(one.out, three.out);
    assert_eq!(one.err, "", "no progress bar goes to a pipe");
}

#[cfg(unix)]
#[test]
fn a_grid_comes_from_standard_input_and_a_format_goes_to_standard_output() {
    let run = Scratch::new().shell("echo ... | gridwalk cover - --open -o txt:-").exits(0);
    assert_eq!(run.out, "EE\n");
}

#[test]
fn a_lone_robot_goes_from_its_start_to_the_maps_dock_if_it_can() {
    let robot = |flags: &str| {
        let command = format!("cover examples/valetudo.json --tool-width 0.25 {flags}");
        Scratch::new().plan(&command)["job"]["robots"][0].clone()
    };
    let (docked, placed) = (robot("--area kitchen"), robot("--area kitchen --start 31,-25"));
    assert_eq!(placed["dock"], docked["dock"]);
    assert_ne!(placed["start"], docked["start"]);
    let shut_in = robot("--start 32,-26.9");
    assert_eq!(shut_in["dock"], shut_in["start"]);
}
