//! The files for a tractor's terminal.

use super::{Case, FIELD, drawn, steered, text_of};
use crate::write::Format;
use crate::{Leg, LegKind};

/// Lanes east at 0.9 m, the tool's spacing, times each of `rows`; then one north.
fn two_directions(rows: &[f64]) -> Case {
    let east = rows.iter().map(|row| vec![(2.0, 2.0 + 0.9 * row), (38.0 - row, 2.0 + 0.9 * row)]);
    let lanes = east.chain([vec![(39.0, 2.0), (39.0, 18.0)]]);
    let mut legs: Vec<(LegKind, Vec<(f64, f64)>)> = Vec::new();
    for lane in lanes {
        let way_there = legs.last().map(|(_, before)| vec![before[1], lane[0]]);
        legs.extend(way_there.map(|points| (LegKind::Transit, points)));
        legs.push((LegKind::Lane, lane));
    }
    drawn(FIELD, (40.0, 20.0), &legs, |_| ())
}

#[test]
fn each_direction_has_an_ab_line_and_stray_lanes_are_told() {
    let case = two_directions(&[0.0, 1.0, 2.0]);
    let name = "<a> & a name that is far longer than thirty-two letters.kml";
    let output = case.report().title(name).render(Format::IsoXml).unwrap();
    let xml = text_of(&output.files()[0]);
    assert!(xml.contains(r#"C="&lt;a&gt; &amp; a name that is far longer " D="800""#), "{xml}");
    assert!(xml.contains(r#"A="GPN1" B="AB 90 deg""#) && xml.contains(r#"A="GPN2" B="AB "#));
    assert_eq!(xml.matches(r#"<LSG A="5" C="900">"#).count(), 2);
    assert_eq!(xml.matches(r#"<PLN A="10">"#).count(), 0, "without laps there is no headland");
    assert!(output.warning_details().is_empty());
    let uneven = two_directions(&[0.0, 1.0, 1.5]).report().render(Format::IsoXml).unwrap();
    assert!(
        uneven.warning_details()[0].to_string().starts_with("28% of the lanes"),
        "{:?}",
        uneven.warning_details()
    );
}

#[test]
fn a_field_folder_counts_metres_from_its_middle_and_headings_from_north() {
    let mut case = steered(FIELD, |_| ());
    let second_lap =
        [(8.0, 13.0), (8.0, 18.6), (38.6, 18.6)].map(|at| FIELD.to_position(at.into()));
    case.site_plan().routes[0].legs.push(Leg::new(LegKind::Lap, second_lap.into()));
    let output = case.report().render(Format::AgOpenGps).unwrap();
    let lines = |name| -> Vec<&str> {
        let file = output.files().iter().find(|file| file.name_in_folder() == Some(name));
        text_of(file.unwrap()).lines().collect()
    };
    let numbers = |line: &str| -> Vec<f64> {
        let numbers = line.split(',').filter_map(|field| field.parse::<f64>().ok());
        numbers.map(|number| (number * 100.0).round() / 100.0).collect()
    };
    let middle = FIELD.to_position((20.0, 10.0).into());
    let fix: Vec<f64> = lines("Field.txt")[8].split(',').map(|it| it.parse().unwrap()).collect();
    assert!((fix[0] - middle.y()).abs() + (fix[1] - middle.x()).abs() < 1e-8);

    let path = lines("RecPath.txt");
    assert_eq!(path[1], (path.len() - 2).to_string());
    assert_eq!(
        (numbers(path[2]), path[2].ends_with(",True")),
        (vec![-15.0, -5.0, 1.57, 1.8], true)
    );
    let east = |rows: &[&str]| rows.iter().map(|row| numbers(row)[0]).fold(0.0, f64::max);
    // The body's radius, a lap's spacing, and half of one.
    assert_eq!(
        [east(&lines("Boundary.txt")[3..]), east(&lines("Headland.txt")[2..])],
        [20.0, 18.15]
    );
    let tracks = lines("TrackLines.txt");
    assert_eq!(tracks[5..10], ["0", "2", "True", "0", "Lap 1"]);
    assert_eq!(tracks[14..17], ["4", "True", &(tracks.len() - 17).to_string()]);
    assert_eq!(lines("RecPath.rec"), path);
    assert!(
        output.warning_details().iter().any(|warning| warning.to_string().contains("backing up"))
    );
}

#[test]
fn a_stored_line_is_half_a_spacing_left_of_its_lane() {
    let output = two_directions(&[0.0]).report().render(Format::AgOpenGps).unwrap();
    let tracks = output.files().iter().find(|file| file.name_in_folder() == Some("TrackLines.txt"));
    let a = text_of(tracks.unwrap()).lines().nth(3).unwrap();
    // The lane runs east, 8 m south of the field's middle.
    let northing: f64 = a.split_once(',').unwrap().1.parse().unwrap();
    assert!((northing + 7.55).abs() < 0.005, "{a}");
}
