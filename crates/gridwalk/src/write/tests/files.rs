//! Which formats fit, and the text of each.

use serde_json::json;

use super::{Case, FIELD, barrier, drawn, drive, fleet, steered, stored, text_of, tour};
use crate::plan::Body;
use crate::site::Frame;
use crate::write::{Format, Report, Subject};
use crate::{ErrorKind, Grid, LegKind, Position};

#[test]
fn names_and_extensions_find_their_formats() {
    for &format in Format::ALL {
        assert_eq!(Format::from_name(&format.name().to_uppercase()), Some(format));
    }
    let found = |extension, subject| Format::from_extension(extension, subject);
    assert_eq!(found("YAML", Subject::Routes), Some(Format::Path));
    assert_eq!(found("txt", Subject::Routes), Some(Format::Moves));
    assert_eq!(found("txt", Subject::Barrier), Some(Format::Grid));
    assert_eq!(found("pieces", Subject::Routes), None);
}

#[test]
fn just_the_formats_that_fit_are_written() {
    let cases = [
        (tour(), "json txt csv svg png html grid movingai"),
        (barrier(), "json csv svg png html grid movingai"),
        (drive(Frame::Metres), "json csv svg png html path pieces rviz"),
        (drive(FIELD), "json csv svg png html waypoints plan geojson kml gpx isoxml agopengps"),
    ];
    let written = |report: &Report<'_>| {
        let fitting = Format::ALL.iter().filter(|&&format| report.render(format).is_ok());
        fitting.map(|format| format.name()).collect::<Vec<_>>().join(" ")
    };
    for (index, (case, names)) in cases.iter().enumerate() {
        assert_eq!(written(&case.report()), *names);
        let bare = if index < 2 { "svg png html grid movingai" } else { "svg png html geojson" };
        assert_eq!(written(&Report::new(&case.0)), bare);
    }
    assert_eq!(written(&Report::new(&cases[2].0.0).plan(&cases[3].0.1)), "");
    let refusal = cases[2].0.report().admit(Format::Waypoints, Subject::Routes).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::BadInput);
    assert!(refusal.to_string().ends_with("path, pieces, rviz"), "{refusal}");
}

#[test]
fn each_robot_gets_its_own_trips_in_driving_order() {
    let files = fleet().files(Format::Moves);
    let files: Vec<_> = files.iter().map(|(suffix, text)| format!("{suffix} {text}")).collect();
    assert_eq!(files, ["-robot0-trip1 WE\n", "-robot0-trip2 EW\n", "-robot1-trip1 EWWE\n"]);
    let table = fleet().text(Format::Csv);
    assert!(table.starts_with("robot,trip,row,col\n0,1,0,1\n0,1,0,0\n0,1,0,1\n0,2,0,1\n"));
    assert_eq!(tour().text(Format::Moves), "EEESWWWSNN\n");
}

#[test]
fn suffixes_sort_in_driving_order_past_nine_trips() {
    let routes = vec![json!({"start": [0, 0], "moves": ""}); 12];
    let plan = stored(json!({"job": {"kind": "cover"}, "routes": routes}));
    let files = Case(Grid::sketch(".").into(), plan).files(Format::Moves);
    assert!(files.is_sorted() && files[0].0 == "-trip01");
}

#[test]
fn the_map_is_written_again_with_its_blocks() {
    let case = barrier();
    assert_eq!(case.text(Format::Grid), "..X..\n.~#..\n");
    assert_eq!(case.text(Format::MovingAi), "type octile\nheight 2\nwidth 5\nmap\n..@..\n..@..\n");
    assert!(
        case.report().render(Format::MovingAi).unwrap().warning_details()[0]
            .to_string()
            .contains("transit")
    );
    assert_eq!(case.text(Format::Csv), "row,col\n0,2\n");
}

#[test]
fn poses_face_the_way_ahead_and_name_the_tool() {
    let case = drive(Frame::Metres);
    assert!(case.text(Format::Path).ends_with(
        "- header: {frame_id: map}\n  pose: {position: {x: 9.0, y: 3.0, z: 0.0}, \
         orientation: {x: 0.0, y: 0.0, z: 0.707107, w: 0.707107}}\n"
    ));
    assert!(case.text(Format::Rviz).starts_with(
        "waypoints:\n# transit, tool off\n  waypoint0:\n    pose: [1.0, 1.0, 0.0]\n    \
         orientation: [1.0, 0.0, 0.0, 0.0]\n# lane, tool on\n"
    ));
    let pieces = case.files(Format::Pieces);
    let heads: Vec<_> = pieces.iter().map(|it| (&*it.0, it.1.lines().next().unwrap())).collect();
    assert_eq!(
        heads,
        [
            ("-piece001", "# gridwalk route: piece 1 of 3, tool off"),
            ("-piece002", "# gridwalk route: piece 2 of 3, tool on"),
            ("-piece003", "# gridwalk route: piece 3 of 3, tool on"),
        ]
    );
}

#[test]
fn a_reversing_body_faces_against_its_travel_and_has_a_piece_of_its_own() {
    let pieces = steered(Frame::Metres, |_| ()).files(Format::Pieces);
    let [.., (_, lane), (_, back), (_, on)] = &pieces[..] else { panic!("{pieces:?}") };
    assert!(back.contains("# transit, tool off, reversing") && !on.contains("reversing"));
    for (piece, goal) in [(lane, "x: 4.93,"), (back, "x: 10.07,"), (on, "x: 7.93,")] {
        let mut poses = piece.lines().filter(|line| line.contains("position"));
        assert!(poses.clone().all(|pose| pose.ends_with("1.0, w: 0.0}}")), "all face west");
        assert!(poses.next_back().unwrap().contains(goal));
    }
}

#[test]
fn a_goal_lies_past_its_corner_as_far_as_the_body_has_room() {
    let goal = |x: f64| {
        let legs = [(LegKind::Lane, vec![(1.0, 1.0), (x, 1.0), (x, 3.0)])];
        let pieces = drawn(Frame::Metres, (10.0, 4.0), &legs, |job| job.clearance = 0.06);
        pieces.files(Format::Pieces)[0].1.lines().last().unwrap().to_owned()
    };
    assert!(goal(9.0).contains("x: 9.07, y: 1.0") && goal(9.44).contains("x: 9.468, y: 1.0"));
    assert!(goal(9.0).ends_with("z: 0.707107, w: 0.707107}}"), "it faces the next piece");
}

#[test]
fn a_long_body_turns_in_pieces_of_their_own_and_a_sharp_turn_in_two() {
    let legs = [
        (LegKind::Lane, vec![(1.0, 1.0), (8.0, 1.0), (8.0, 3.0)]),
        (LegKind::Transit, vec![(8.0, 3.0), (7.9, 1.0)]),
    ];
    let body = vec![[0.5, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.5, -0.2]];
    let case = drawn(Frame::Metres, (10.0, 4.0), &legs, |job| job.footprint = Some(body));
    let kind = |(_, text): &(String, String)| {
        let what = if text.contains("# turn on the spot") { "turn" } else { "drive" };
        format!("{what} {}", if text.contains("tool on") { "on" } else { "off" })
    };
    let kinds: Vec<_> = case.files(Format::Pieces).iter().map(kind).collect();
    assert_eq!(
        kinds.join(", "),
        "turn off, drive on, turn on, drive on, turn off, turn off, drive off"
    );
}

#[test]
fn what_nav2_would_skip_is_counted() {
    let warnings = |case: &Case, format| {
        let output = case.report().render(format).unwrap();
        output.warning_details().iter().map(ToString::to_string).collect::<String>()
    };
    let mut case = drive(Frame::Metres);
    assert_eq!(warnings(&case, Format::Rviz), "");
    case.site_plan().routes[0].legs[3].points[1].1 = 1.2;
    assert!(warnings(&case, Format::Rviz).contains("1 corner within 0.7 m"));
}

#[test]
fn legs_carry_their_gear_only_where_there_is_a_reverse() {
    let mut case = steered(FIELD, |_| ());
    case.site_plan().routes[0].legs[0].area = Some("<b>".into());
    for (format, back, count) in [
        (Format::Csv, ",transit,0,reverse\n", 2),
        (Format::GeoJson, r#""gear":"reverse""#, 1),
        (Format::Kml, r#""gear"><value>reverse<"#, 1),
        (Format::Gpx, "<desc>reverse</desc>", 2),
    ] {
        assert_eq!(case.text(format).matches(back).count(), count, "{format}");
        assert!(!drive(FIELD).text(format).contains("forward"), "{format}");
    }
    assert!(case.text(Format::Kml).contains(r#""area"><value>&lt;b&gt;<"#));
}

#[test]
fn a_datum_ties_metres_to_degrees_both_ways() {
    let (floor, field, datum) = (drive(Frame::Metres), drive(FIELD), Position(11.5, 61.2));
    for (from, twin, formats) in [
        (&floor, &field, &[Format::Waypoints, Format::GeoJson, Format::Kml, Format::Gpx][..]),
        (&field, &floor, &[Format::Rviz]),
    ] {
        for &format in formats {
            let tied = from.report().datum(datum).render(format).unwrap();
            // Degrees are rounded to a tenth of a millimetre, which may show in the last digit.
            let numbers = |file| -> Vec<f64> {
                let words = text_of(file).split(|c: char| !c.is_ascii_digit() && c != '.');
                words.filter_map(|word| word.parse().ok()).collect()
            };
            let own = twin.report().render(format).unwrap();
            let (tied, own) = (numbers(&tied.files()[0]), numbers(&own.files()[0]));
            let slack = if format == Format::Rviz { 2e-4 } else { 2e-8 };
            assert!(tied.len() == own.len() && tied.len() > 10, "{format}");
            assert!(tied.iter().zip(own).all(|(a, b)| (a - b).abs() < slack), "{format}");
        }
    }
    let swapped = field.report().datum(Position(61.2, 11.5)).render(Format::Path).unwrap_err();
    assert_eq!(swapped.setting(), Some("datum"));
}

#[test]
fn a_path_past_the_limit_is_refused() {
    let mut case = drive(Frame::Metres);
    let Body::Site(plan) = &mut case.1.body else { unreachable!() };
    plan.routes[0].legs[3].points[1].1 = 1e7;
    for format in [Format::Path, Format::Pieces] {
        assert!(case.report().render(format).unwrap_err().to_string().contains("limit"));
    }
}

#[test]
fn a_title_stays_text() {
    let case = drive(FIELD);
    let report = case.report().title("</script><b>\"{{style}}\" & \u{1}\n");
    for format in [Format::Svg, Format::Html, Format::Kml, Format::Gpx] {
        let text =
            String::from_utf8(report.render(format).unwrap().files()[0].bytes().into()).unwrap();
        assert!(text.contains("&lt;/script&gt;&lt;b&gt;&quot;{{style}}&quot; &amp;"), "{format}");
        assert!(!text.contains("<b>") && !text.contains('\u{1}'), "{format}");
    }
}

/// A caller may pass a plan that was never checked.
#[test]
fn plans_that_do_not_fit_their_map_are_written_without_a_panic() {
    let (far, mut cases) = (u32::MAX, Vec::new());
    for routes in [
        json!([]),
        json!([{"robot": 9, "start": [far, far], "moves": "ESWN"}, {"start": [0, 0], "moves": "NW"}]),
    ] {
        let plan = stored(json!({"job": {"kind": "cover"}, "routes": routes}));
        cases.push(Case(Grid::sketch("#").into(), plan));
    }
    cases.push(Case(Grid::sketch(".").into(), barrier().1));
    for frame in [Frame::Metres, FIELD] {
        let mut case = drive(frame);
        let Body::Site(plan) = &mut case.1.body else { unreachable!() };
        plan.routes[0].legs.iter_mut().for_each(|leg| leg.points.clear());
        cases.push(case);
    }
    for case in cases {
        let report = case.report();
        let written = Format::ALL.iter().filter(|&&format| report.render(format).is_ok());
        assert!(written.count() >= 4 && !report.summary().is_empty());
        assert!(report.terminal(80, 24).is_none_or(|drawing| drawing.ends_with('\n')));
    }
}
