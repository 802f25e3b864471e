//! Summaries and terminal drawings.

use serde_json::json;

use super::{FIELD, barrier, checked, drawn, drive, fleet, tour};
use crate::site::Frame;
use crate::write::Report;
use crate::{AreaSummary, LegKind, Map, Position};

#[test]
fn a_summary_gives_the_figures_and_the_bound() {
    assert_eq!(
        tour().report().summary(),
        "10 moves, 5 turns, cost 10\n\
         Covers 9 cells, 1 unreachable; starts and ends at 0,0\n\
         Stored lower bound 10: not proved again\n"
    );
    assert_eq!(
        barrier().report().summary(),
        "1 block at 0,2\nLower bound 1: optimal\nProof: a path joins the sides, and needs a block\n"
    );
    let summary = drive(Frame::Metres).report().summary();
    assert!(
        summary.starts_with("10 m in 22 s; starts at 1,1 and ends at 9,3\nSwept "),
        "{summary}"
    );
}

#[test]
fn a_fleet_has_a_line_for_each_robot() {
    assert_eq!(
        fleet().report().summary(),
        "8 moves, 8 turns, cost 12\n\
         Covers 6 cells\n\
         The busiest robot costs 6\n\
         Stored lower bound 5: not proved again\n\
         Robot 0 from 0,1: cost 6 in 2 trips (3, 3)\n\
         Robot 1 from 0,4: cost 6\n"
    );
}

#[test]
fn a_bare_map_tells_how_it_was_read() {
    assert_eq!(
        Report::new(&tour().0).summary(),
        "A map of cells, 3 rows by 6 columns\n\
         Cells: 12 work, 1 transit, 5 forbidden\n\
         2 regions: 11 cells from 0,0, 2 cells from 0,5\n\
         A position is ROW,COL, counted from 0 at the top left\n"
    );
    let field = Report::new(&drive(FIELD).0).summary();
    assert!(field.starts_with("A site in degrees, 10 m by 4 m\nExtent: longitude 11.5 to 11.5001"));
    assert!(field.contains("40 m² work") && field.contains("LON,LAT"), "{field}");
}

#[test]
fn a_field_has_hectares_a_short_dock_and_a_time_for_each_area() {
    let mut case = drawn(FIELD, (200.0, 125.0), &[(LegKind::Lane, vec![(1.0, 1.0)])], |_| ());
    let Map::Site(site) = &mut case.0 else { unreachable!() };
    site.dock = Some(Position(11.500_012_345_678_912, 61.2));
    let shown = Report::new(&case.0).summary();
    assert!(
        shown.contains("(2.5 ha) work") && shown.contains("Dock at 11.50001235,61.2\n"),
        "{shown}"
    );
    case.site_plan().summary.areas.push(AreaSummary { name: "Front\n".into(), time_s: 90.0 });
    assert!(case.report().summary().ends_with("Area Front : 1 min 30 s\n"));
}

#[test]
fn the_terminal_draws_routes_and_barriers_with_a_key() {
    assert_eq!(
        tour().report().terminal(80, 24).unwrap(),
        "S─→───╮ ██?\n┣─────╯ ██~\n╵ ██= ▒▒████\n\
         S start   ? unreachable   ━ entered twice   ~ transit   = done   ▒ keep-out\n"
    );
    assert_eq!(
        barrier().report().terminal(80, 24).unwrap(),
        "F───X───T\nF ~ ██· ·\n── path of the proof   F from   X block   T to   ~ transit\n"
    );
}

#[test]
fn a_drawing_never_overflows_the_terminal() {
    let case = tour();
    let sizes = (0..90).flat_map(|columns| (0..10).map(move |rows| (columns, rows)));
    let mut drawn = 0;
    for (columns, rows) in sizes {
        if let Some(drawing) = case.report().terminal(columns, rows) {
            assert!(drawing.lines().count() <= rows);
            assert!(drawing.lines().all(|line| line.chars().count() <= columns));
            drawn += 1;
        }
    }
    assert!(drawn > 100);
    assert_eq!(drive(Frame::Metres).report().terminal(500, 500), None);
}

#[test]
fn a_lone_robot_lists_its_trips_and_no_bound_of_zero() {
    let routes = ["WE", "EEWW"].map(|moves| json!({"start": [0, 1], "moves": moves}));
    let case = checked("....", json!({"job": {"kind": "cover", "battery": 4}, "routes": routes}));
    assert_eq!(
        case.report().summary(),
        "6 moves, 4 turns, cost 6\nCovers 4 cells\n2 trips from 0,1: cost 2, 4\n"
    );
}
