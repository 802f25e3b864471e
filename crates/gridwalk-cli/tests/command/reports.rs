//! Rooms, and reports on drives.

use serde_json::Value;

use crate::scratch::Scratch;

const FLAT: &str = "examples/flat.yaml";

fn json(scratch: &Scratch, args: &str) -> Value {
    serde_json::from_str(&scratch.run(&format!("{args} --json")).exits(0).out).unwrap()
}

#[test]
fn rooms_are_saved_named_and_planned_by_their_names() {
    let scratch = Scratch::new();
    scratch.run(&format!("show {FLAT} --rooms -o rooms.geojson")).exits(0);
    scratch.write("named.geojson", scratch.read("rooms.geojson").replace("room 6", "kitchen"));
    let job =
        "--tool-width 0.3 --start -1.5,1 --effort fast --zone named.geojson --area kitchen --rooms";
    let areas = &json(&scratch, &format!("cover {FLAT} {job}"))["summary"]["areas"];
    assert_eq!(
        (areas[0]["name"].as_str(), areas.as_array().map(Vec::len)),
        (Some("kitchen"), Some(6))
    );
}

#[test]
fn every_spelling_of_a_log_s_times_gives_one_report() {
    let scratch = Scratch::new();
    let report = |head: &str, times: [&str; 3]| {
        let rows = times
            .iter()
            .zip(["-1.5,1", "0,1.8", "2,1.8"])
            .map(|(time, at)| format!("{time},{at}\n"));
        scratch.write("log.csv", format!("{head},x,y\n{}", rows.collect::<String>()));
        json(&scratch, &format!("report {FLAT} log.csv --tool-width 0.3"))
    };
    let plain = report("t", ["5", "15", "35"]);
    assert_eq!((&plain["time_s"], &plain["length_m"]), (&30.0.into(), &3.7.into()));
    assert_eq!(report("Time (ms)", ["0", "10000", "30000"]), plain);
    assert_eq!(
        report("%time", ["1700000000000000000", "1700000010000000000", "1700000030000000000"]),
        plain
    );
    assert_eq!(
        report(
            "timestamp",
            ["2026-05-31T23:59:50Z", "2026-06-01T00:00:00Z", "2026-06-01 00:00:20"]
        ),
        plain
    );
    assert_eq!(report("time", ["noon", "later", "dusk"]).get("time_s"), None);
}

#[test]
fn a_report_refuses_what_it_cannot_measure_or_write() {
    let scratch = Scratch::new();
    scratch.write("log.csv", "x,y\n-1.5,1\n0,1.8\n");
    scratch.write("far.csv", "x,y\n70,1\n71,1\n");
    let report = |args: &str| scratch.run(&format!("report {args} --tool-width 0.3"));
    report(&format!("{FLAT} log.csv -o a.html -o a.svg -o a.json -o a.geojson")).exits(0);
    report(&format!("{FLAT} log.csv far.csv")).exits(2).says("track 2 lies off the map");
    report(&format!("{FLAT} log.csv -o a.gpx")).exits(2).says("here you can write json, svg");
    report(&format!("{FLAT} log.csv -o json:log.csv")).exits(2).says("is an input");
    report("examples/lawn.kml log.csv").exits(2).says("other units");
    report("examples/office.txt log.csv").exits(2).says("works on a site");
}
