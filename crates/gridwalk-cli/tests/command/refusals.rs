//! Bad input and impossible jobs: the exit code, and a message that names what to change.

use crate::scratch::Scratch;

#[test]
fn bad_flags_are_named() {
    let scratch = Scratch::new();
    let (cells, site) = ("cover examples/office.txt", "cover examples/lawn.kml --tool-width 1");
    for (command, flags, words) in [
        (cells, "--start 0,0", "--start"),
        (cells, "--dock 0,0", "--dock"),
        (cells, "--start 1.5,2", "whole numbers"),
        (cells, "--start 1", "ROW,COL"),
        (cells, "--turn-cost nan", "--turn-cost"),
        (cells, "--turn-cost -1", "--turn-cost"),
        (cells, "--scale 0", "--scale"),
        (cells, "--battery 10min", "a cost in moves"),
        (cells, "--trips 2", "--battery"),
        (cells, "--open --end 1,1", "--open"),
        (cells, "--start 1,1 --start 1,2 --start 1,3 --dock 1,1 --dock 1,2", "2 --dock for 3"),
        (cells, "--keepout 30,1:40,5", "off the map"),
        (cells, "--zone absent.txt", "absent.txt"),
        (cells, "--time-limit soon", "--time-limit"),
        (cells, "--tool-relay 1", "--tool-relay"),
        (cells, "--board 2x2", "--board"),
        (site, "--battery half", "--battery"),
        (site, "--overlap 10", "--overlap"),
        (site, "--mission-hold 1", "is for a mission"),
        (site, "-o path.yaml", "--datum"),
        (site, "--datum 52.1,5.83 -o path.yaml", "longitude, then latitude"),
        (site, "--altitude -5", "--altitude"),
        (site, "--sweep 7", "--sweep"),
        (site, "--pattern spiral", "stripes, rings, fastest"),
        (site, "--along 5.8,52.1", "no line"),
        (site, "--heading 0 --heading 90", "2 --heading for 0 --start"),
        (site, "--resume absent.json", "absent.json"),
        (site, "--zone 5.8,52.1", "no area"),
        ("cover examples/lawn.kml", "", "--tool-width"),
        ("cover", "--board 900000x900000", "limit"),
        ("cover", "--board 9999999999x1", "limit"),
    ] {
        assert_eq!(scratch.run(&format!("{command} {flags}")).exits(2).says(words).out, "");
    }
}

#[test]
fn flags_for_another_kind_of_map_are_refused() {
    let scratch = Scratch::new();
    let refuses = |command: &str, flags: &[&str]| {
        for flag in flags {
            let name = flag.split(' ').next().unwrap();
            scratch.run(&format!("{command} {flag}")).exits(2).says(&format!("{name} is for"));
        }
    };
    let lengths = ["--tool-width 1", "--robot-radius 1", "--clearance 0", "--overlap 0"];
    let driving = ["--edge-laps 1", "--angle 0", "--speed 1", "--turn-time 2"];
    let ros = ["--unknown free", "--ignore-yaw"];
    refuses("cover examples/floor-plan.png", &[&lengths[..], &driving, &ros].concat());
    refuses("cover examples/flat.yaml --tool-width 1", &["--scale 1", "--turn-cost 0"]);
    refuses("show examples/lawn.kml", &[&ros[..], &["--scale 2"]].concat());
    scratch.run("visit examples/flat.yaml --cells 3").exits(2).says("works on cells");
    scratch.run("block examples/lawn.kml").exits(2).says("works on cells");
}

#[test]
fn what_is_proved_impossible_or_rejected_exits_with_1() {
    let scratch = Scratch::new();
    scratch.run("visit --board 3x3 --cells 10").exits(1).says("9");
    scratch.run("cover --board 1x9 --battery 10").exits(1).says("16");
    scratch.run("cover examples/flat.yaml --tool-width 30").exits(1).says("--tool-width");
    scratch.run("block --board 1x2").exits(1);
    let mut plan = scratch.plan("cover --board 2x2");
    plan["routes"][0]["moves"] = "EW".into();
    scratch.write("short.json", plan.to_string());
    scratch.run("check --board 2x2 short.json -o short.svg").exits(1).says("short.json");
    assert!(!scratch.path("short.svg").exists());
}
