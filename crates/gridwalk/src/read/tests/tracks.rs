use super::*;
use crate::Track;
use crate::units::Units;

const CSV: &str = "robot,trip,x,y,leg,tool
0,1,0.5,-1,lane,1
0,1,2.5,-1,lane,1
0,1,2.5,-1,transit,0
0,1,2.5,3,transit,0
0,1,2.5,3,lap,1
0,1,4,3,lap,1
0,2,7,7,lane,1
0,2,8,7,transit,0
";

const GPX: &str = r#"<?xml version="1.0"?>
<gpx><wpt lat="1" lon="1"/><trk><type>mowing</type><trkseg>
<trkpt lat="52.1" lon="5.1"><type>lane</type></trkpt>
<trkpt lon="5.2" lat="52.1"/>
<trkpt lat="0" lon="0"/>
<trkpt lat="52.2" lon="5.2"><ele>3</ele></trkpt>
</trkseg><trkseg>
<trkpt lat="52.3" lon="5.3"></trkpt>
<trkpt lat="52.4" lon="5.4"><type>transit</type></trkpt>
</trkseg></trk></gpx>"#;

fn parse(content: impl AsRef<[u8]>) -> Result<Track> {
    let track = read::Source::path(Folder::new().save("track.csv", content)).track()?;
    assert!(track.fixes.iter().any(|fix| fix.at == track.last));
    Ok(Track { fixes: Vec::new(), ..track })
}

#[test]
fn every_spelling_of_an_export_gives_its_stretches_with_the_tool_on() {
    let strokes =
        vec![vec![[0.5, -1.0], [2.5, -1.0]], vec![[2.5, 3.0], [4.0, 3.0]], vec![[7.0, 7.0]]];
    let clean = Track { units: Some(Units::Metres), strokes, last: [8.0, 7.0], fixes: Vec::new() };
    for text in [
        CSV.into(),
        CSV.replace(',', ";").replace('.', ","),
        CSV.replace(',', "\t").replace('-', "\u{2212}"),
        CSV.replace(',', ", "),
        CSV.replace("tool\n", "tool\n-,-,[m],[m],-,-\n"),
        CSV.replace('\n', ",\n"),
        CSV.replace("x,y,leg,tool", "X (m),pose.position.y,Leg,note"),
        CSV.replace(",1\n", ",TRUE\n").replace(",0\n", ",FALSE\n"),
        CSV.lines().map(|row| format!("\"{}\"\n", row.replace(',', "\",\""))).collect(),
        format!("sep=,\nMonday, north lawn\n\n{CSV},,,,,\n"),
    ] {
        for bytes in resaved(&text) {
            assert_eq!(parse(bytes).as_ref(), Ok(&clean), "{text}");
        }
    }
}

#[test]
fn the_names_of_the_columns_give_the_units_and_the_order() {
    for (text, units, fix) in [
        ("time,Latitude,Longitude\n9:00,52,5\n", Some(Units::Degrees), [5.0, 52.0]),
        ("col,row\n4,3\n", Some(Units::Cells), [3.0, 4.0]),
        ("Monday\n4 3\n", None, [4.0, 3.0]),
    ] {
        assert_eq!(
            parse(text),
            Ok(Track { units, strokes: vec![vec![fix]], last: fix, fixes: Vec::new() })
        );
    }
}

#[test]
fn a_lost_fix_or_another_robot_parts_the_strokes() {
    let track = parse("robot,x,y\n0,1,1\n0,,\n0,2,2\n0,NaN,NaN\n0,3,3\n1,4,4\n").unwrap();
    assert_eq!(track.strokes, [1.0, 2.0, 3.0, 4.0].map(|at| vec![[at, at]]));
    assert_eq!(track.last, [3.0, 3.0]);
}

#[test]
fn gpx_parts_its_strokes_at_segments_lost_fixes_and_transits() {
    let strokes = vec![vec![[5.1, 52.1], [5.2, 52.1]], vec![[5.2, 52.2]], vec![[5.3, 52.3]]];
    let clean =
        Track { units: Some(Units::Degrees), strokes, last: [5.4, 52.4], fixes: Vec::new() };
    for bytes in resaved(GPX) {
        assert_eq!(parse(bytes).as_ref(), Ok(&clean));
    }
}

#[test]
fn a_file_cut_at_any_byte_gives_the_start_of_its_track() {
    for (text, first_fix_ends) in [(CSV, "lane,1\n"), (GPX, "</trkpt>")] {
        let whole = parse(text).unwrap().strokes.concat();
        for cut in text.find(first_fix_ends).unwrap() + first_fix_ends.len()..text.len() {
            let part = parse(&text[..cut]).unwrap_or_else(|error| panic!("at {cut}: {error}"));
            assert!(whole.starts_with(&part.strokes.concat()), "at {cut}: {part:?}");
        }
    }
}

#[test]
fn an_ambiguous_or_bad_track_is_refused() {
    for (text, words) in [
        ("north,east\n1,2\n", "line 2: no line above this one says which columns"),
        ("1,2,3\n", "line 1: no line above this one says which columns"),
        ("x_mm,y_mm\n1,2\n", "line 1: the column \"x_mm\" is in another unit"),
        ("x,y\n1,2\n\n1,5,2,5\n", "line 4: this row has more than the 2 columns"),
        ("x,y\n1,2\n1,two", "line 3: \"two\" is no number"),
        ("x,y,tool\n1,2,maybe\n", "line 2: the tool is \"maybe\""),
        ("lon,lat\n5,520\n", "is not a longitude and a latitude"),
        ("x,y\n1,inf\n", "is no position"),
        ("x,y\nmm,mm\n1,2\n", "line 2: \"mm\" is no number"),
        ("robot,x,y\n0,1,1\n,2,2\n", "line 3: the robot or the trip is \"\" here"),
        ("robot,x,y\n0,1,1\n1,5,5\n0,2,2\n", "line 4: this row goes back"),
        ("x,y\n", "has no position"),
        ("A title", "no track in CSV or GPX"),
        ("<gpx><rte><rtept lat='1' lon='1'/></rte></gpx>", "no GPX track point"),
        ("<gpx>\n<trkpt lat='52,1' lon='5'/></gpx>", "line 2: a trkpt has lat=\"52,1\""),
    ] {
        assert_refused(parse(text), words);
    }
}
