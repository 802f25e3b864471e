//! ISOXML and AgOpenGPS.

use super::drawn::zipped;
use super::samples::*;
use super::*;
use crate::{LegKind, Position, Search, SiteCover};

/// A line of this type, in thousandths of a degree from 9° east and 52° north.
fn lsg(kind: u32, corners: &[(f64, f64)]) -> String {
    let point =
        |&(x, y): &(f64, f64)| format!("<PNT C='{}' D='{}'/>", 52.0 + y / 1e3, 9.0 + x / 1e3);
    format!("<LSG A='{kind}'>{}</LSG>", corners.iter().map(point).collect::<String>())
}

/// A square field, with `inside` in its boundary and `beside` after it.
fn task_data(inside: &str, beside: &str) -> String {
    let outline = lsg(1, &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]);
    format!(
        "<ISO11783_TaskData><PFD><PLN A='1'>{outline}{inside}</PLN>{beside}</PFD></ISO11783_TaskData>"
    )
}

fn with_lines(name: &str, text: &str) -> Result<Map> {
    let boundary = "$Boundary\nFalse\n4\n0,0,0\n24,0,0\n24,40,0\n0,40,0\n";
    chosen(&[("Boundary.txt", boundary), ("Field.txt", FIELD), (name, text)], "home")
}

#[test]
fn isoxml_gives_each_field_with_its_own_obstacles_and_lines() {
    let files = [("TASKDATA/TASKDATA.XML", TASK_DATA), ("TASKDATA/pfd00001.xml", EXTERNAL)];
    let archive = zipped(&files.map(|(name, text)| (name, text.as_bytes())));
    let north = site(chosen(&[("set.zip", archive)], "north & pond"));
    assert_covers(&north.work, 0.97 * SQUARE - 2.0 * 68.677);
    let lines: Vec<_> = north.ab_lines().iter().map(|line| (line.name(), line.ends()[1])).collect();
    assert_eq!(lines[0], (Some("Lanes"), Position(9.0, 52.001)));
    assert!(
        (lines[1].1.0 - 9.001456).abs() < 1e-6 && lines.len() == 2 && north.warnings.is_empty()
    );
    let south = site(chosen(&files, "South"));
    assert_covers(&south.work, SQUARE / 2.0);
    assert_eq!((south.ab_lines().len(), south.forbidden.0.len()), (1, 0));

    assert_refused(opened(TASK_DATA), "PFD00001.XML, which is not there");
    assert_refused(
        opened(TASK_DATA.replace("PFD00001", "../PFD01")),
        "three capitals and five digits",
    );
    assert_refused(opened(EXTERNAL.replace("<PNT", "<PNT J='PNT00001'")), "PNT00001.BIN");
}

#[test]
fn an_agopengps_field_opens_from_any_of_its_files_and_with_decimal_commas() {
    let files = [("Boundary.txt", BOUNDARY), ("field.TXT", FIELD), ("TrackLines.txt", TRACK_LINES)];
    for (first, point) in [(0, "."), (1, ","), (2, ".")] {
        let mut files =
            files.map(|(name, text)| (name, text.replace('.', point).replace('\n', "\r\n")));
        files.swap(0, first);
        let field = site(chosen(&files, "home"));
        assert_covers(&field.free, 4950.0);
        assert_covers(&field.work, 4750.0);
        assert_has_corner(&field, -9.5, 52.0, 0.001);
        let [line, curve] = field.ab_lines() else { panic!("{:?}", field.ab_lines()) };
        assert_eq!((line.name(), line.points().len()), (Some("East"), 2));
        assert!(curve.is_edge && curve.name() != line.name());
    }
    assert_refused(opened(BOUNDARY), "Field.txt is not there");
    assert_refused(
        chosen(&[("a", &BOUNDARY[..BOUNDARY.len() - 14]), files[1]], ""),
        "the file ends",
    );
    assert_refused(
        chosen(&[files[0], ("Field.txt", &FIELD.replace("0,0", "500,7"))], ""),
        "in UTM",
    );
}

#[test]
fn an_obstacle_line_in_any_polygon_is_forbidden() {
    let pylon = lsg(9, &[(0.2, 0.2), (0.4, 0.2), (0.4, 0.4), (0.2, 0.4)]);
    for text in [task_data(&pylon, ""), task_data("", &format!("<PLN A='8'>{pylon}</PLN>"))] {
        assert_covers(&site(opened(text)).work, 0.96 * SQUARE);
    }
    let fenced = site(opened(task_data(&lsg(7, &[(0.5, -0.1), (0.5, 1.1)]), "")));
    assert_eq!(fenced.free.0.len(), 2);
}

#[test]
fn curves_are_read_and_empty_points_and_pivots_are_told_of() {
    let curve = lsg(5, &[(0.1, 0.1), (0.2, 0.5), (0.1, 0.9)]);
    for beside in [curve.clone(), format!("<GGP><GPN C='3'>{curve}</GPN></GGP>")] {
        let field = site(opened(task_data("", &beside)));
        assert!(matches!(field.ab_lines(), [curve] if curve.points().len() == 3));
    }
    for (beside, words) in [
        ("<PNT A='5' C='' D=''/>", "no position are ignored: 1 in all"),
        (&format!("<GGP><GPN C='4'>{curve}</GPN></GGP>"), "guidance pivots"),
    ] {
        let field = site(opened(task_data("", beside)));
        assert_covers(&field.work, SQUARE);
        assert_warns(&field.warnings, words);
    }
    assert_refused(opened(task_data("", "<PNT A='5' C='52' D=''/>")), "give degrees");
}

#[test]
fn lanes_lie_half_a_spacing_and_the_nudge_beside_a_line_from_agopengps() {
    let north = "N\n0\n0,0\n0,9\n1.25\n2\nTrue\n0\n";
    let south = "S\n3.14159265\n0,9\n0,0\n1.25\n2\nTrue\n0\nFalse\n3\n";
    for (name, text, first_lane) in [
        ("TrackLines.txt", format!("$TrackLines\n{north}"), 3.25),
        ("TrackLines.txt", format!("$TwolTracks\n{south}{south}"), 0.75),
        ("ABLines.txt", "N,0,0.5,0\n".into(), 2.5),
    ] {
        let field = site(with_lines(name, &text));
        let [a, b] = field.ab_lines()[0].ends();
        let plan =
            SiteCover::exact(4.0).overlap(0.0).along(a, b).run(&field, &Search::new()).unwrap();
        let east = |at: Position| {
            field.frame.to_metres(at).x - field.frame.to_metres(Position(-9.5, 52.0)).x
        };
        let lanes = plan.site_routes()[0].legs.iter().filter(|leg| leg.kind == LegKind::Lane);
        let is_long = |ends: &&[Position]| (ends[0].y() - ends[1].y()).abs() > 2e-4;
        let rows: Vec<_> = lanes
            .flat_map(|leg| leg.points.windows(2))
            .filter(is_long)
            .map(|ends| (east(ends[0]) - first_lane) / 4.0)
            .collect();
        assert!(
            rows.len() > 2 && rows.iter().all(|row| (row - row.round()).abs() < 0.002),
            "{rows:?}"
        );
    }
}

#[test]
fn only_isoxml_from_agopengps_has_the_edges_of_passes() {
    let text = task_data("", &lsg(5, &[(0.0, 0.0), (0.0, 1.0)]));
    let exported = text.replacen('>', " ManagementSoftwareManufacturer='AgOpenGPS'>", 1);
    assert_eq!([text, exported].map(|text| site(opened(text)).ab_lines[0].is_edge), [false, true]);
}

#[test]
fn a_field_that_is_cut_within_a_number_is_refused() {
    let field = |fix: &str| {
        chosen(
            &[("Boundary.txt", BOUNDARY), ("Field.txt", &FIELD.replace("52.0,-9.5\n", fix))],
            "home",
        )
    };
    for cut in ["52.0,-9", "52.0,-9.50", "52,-9", "52,0,-9,507"] {
        assert_refused(field(cut), "line 9: the file ends within this line");
    }
    for whole in ["52.0,-9.50000000", "52,0,-9,50000000"] {
        assert_has_corner(&site(field(whole)), -9.5, 52.0, 0.001);
    }
    let cut = BOUNDARY.strip_suffix("0.0,0.0\n").unwrap();
    assert_refused(
        chosen(&[("Boundary.txt", cut), ("Field.txt", FIELD)], "home"),
        "seems cut short",
    );
}
