//! The waits of robots that keep apart, in each format that has a place for them.

use serde_json::{Value, json};

use super::{Case, FIELD, checked, drive};
use crate::site::Frame;
use crate::write::Format;

/// The drive waits 3 s half-way along its straight lane.
fn waiting(frame: Frame) -> Case {
    let mut case = drive(frame);
    let plan = case.site_plan();
    (plan.job.apart, plan.routes[0].legs[2].wait_s) = (true, 3.0);
    case
}

#[test]
fn a_table_has_each_points_time_and_a_row_for_the_end_of_a_wait() {
    let table = waiting(Frame::Metres).text(Format::Csv);
    let times: Vec<_> = table.lines().filter_map(|row| row.rsplit(',').next()).collect();
    assert_eq!(times, ["time_s", "0", "2", "2", "8", "11", "19", "19", "25"]);
    let job = json!({"kind": "cover", "apart": true, "turn_cost": 0.5, "battery": 3});
    let routes = ["W..E", "EW"].map(|moves| json!({"start": [0, 1], "moves": moves}));
    let table = checked("...", json!({"job": job, "routes": routes})).text(Format::Csv);
    let rows = "robot,trip,row,col,time 0,1,0,1,0 0,1,0,0,1 0,1,0,0,3 0,1,0,1,5 \
                0,2,0,1,5 0,2,0,2,6 0,2,0,1,8";
    assert_eq!(table.lines().collect::<Vec<_>>().join(" "), rows);
}

#[test]
fn a_mission_holds_with_the_tool_off_at_a_wait_even_on_a_straight_line() {
    let mission = waiting(FIELD).text(Format::Waypoints);
    let rows = mission.lines().skip(2).map(|row| row.split('\t').collect::<Vec<_>>());
    let commands: Vec<_> = rows.map(|row| row[3..6].join(" ")).collect();
    assert_eq!(commands[4..9], ["181 2 1", "16 0 0", "181 2 0", "93 3 -1", "181 2 1"]);
}

#[test]
fn a_piece_ends_at_a_wait_and_the_next_one_tells_of_it() {
    let pieces = waiting(Frame::Metres).files(Format::Pieces);
    assert_eq!(pieces.len(), drive(Frame::Metres).files(Format::Pieces).len() + 1);
    let waits: Vec<_> = pieces.iter().map(|it| it.1.matches("# wait 3 s here").count()).collect();
    assert_eq!(waits, [0, 0, 1, 0]);
    assert!(pieces[1].1.lines().last().unwrap().contains("x: 5.07, y: 1.0"));
}

#[test]
fn a_geojson_leg_has_its_wait() {
    let collection: Value = serde_json::from_str(&waiting(FIELD).text(Format::GeoJson)).unwrap();
    let wait = |leg: usize| collection["features"][leg]["properties"]["wait_s"].as_f64();
    assert_eq!([wait(1), wait(2)], [None, Some(3.0)]);
}
