//! Ground that is not flat. The terrains are ASCII grids in degrees, round 9° east and 52° north.

use super::*;
use crate::read::Source;
use crate::site::Frame;
use crate::write::{Format, Report};
use crate::{ErrorKind, Map, ReadOptions};

const FRAME: Frame = Frame::Around { lon: 9.0, lat: 52.0 };

fn place(x: f64, y: f64) -> Position {
    FRAME.to_position(Coord { x, y })
}

fn lawn(width: f64, height: f64) -> Site {
    let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0)];
    let outline =
        serde_json::json!({"type": "Polygon", "coordinates": [corners.map(|(x, y)| place(x, y))]});
    let map = Source::bytes("lawn.geojson", outline.to_string()).map(ReadOptions::new(), &[]);
    map.unwrap().as_site().unwrap().clone()
}

/// 200 pixels each way, that reach about `half` metres east and west of the origin.
fn grid(half: f64, height: impl Fn(Coord) -> f64) -> String {
    let cell = (place(half, 0.0).x() - 9.0) / 100.0;
    let (west, south) = (9.0 - 100.0 * cell, 52.0 - 100.0 * cell);
    let mut text = format!(
        "ncols 200\nnrows 200\nxllcenter {west}\nyllcenter {south}\ncellsize {cell}\nNODATA_value -9999\n"
    );
    for row in (0..200).rev() {
        let at = |column: i32| {
            FRAME.to_metres(at(west + f64::from(column) * cell, south + f64::from(row) * cell))
        };
        text.extend((0..200).map(|column| format!("{:.3} ", height(at(column)))));
        text.push('\n');
    }
    text
}

fn terrain(text: &str) -> Source {
    Source::bytes("heights.asc", text).with_file("heights.prj", "EPSG:4326")
}

fn mower() -> SiteCover {
    SiteCover::exact(0.5).robot(Robot::at(place(1.0, 1.0)))
}

fn corners(plan: &Plan, kind: LegKind) -> Vec<Vec<Coord>> {
    let legs = legs(plan).filter(|leg| leg.kind() == kind);
    legs.map(|leg| leg.points().iter().map(|&it| FRAME.to_metres(it)).collect()).collect()
}

#[test]
fn a_bank_is_left_out_and_the_stored_plan_knows_it() {
    let bank = grid(25.0, |at| 50.0 + 0.1 * at.y + 0.7 * (at.x - 12.0).max(0.0));
    let (site, cover) = (lawn(18.0, 9.0), mower().terrain(terrain(&bank)).angles(&[0.0]));
    let plan = cover.clone().max_slope(20.0).run(&site, &quick()).unwrap();
    let farthest = corners(&plan, LegKind::Lap).concat().iter().map(|at| at.x).fold(0.0, f64::max);
    assert!((11.5..11.8).contains(&farthest), "{farthest}");
    assert_eq!(fault(&site, &Plan::from_json(&plan.to_json()).unwrap(), |_| {}), "");

    let whole = cover.run(&site, &quick()).unwrap();
    let SiteSummary { climb_deg, side_slope_deg, .. } = *summary(&whole);
    assert!([climb_deg, side_slope_deg].iter().all(|it| (34.9..35.5).contains(&it.unwrap())));
    let steep = body(&plan).job.steep.clone();
    assert!(fault(&site, &whole, |plan| plan.job.steep = steep).contains("obstacle"));
}

#[test]
fn lanes_follow_the_contours_or_the_fall_line() {
    let hill = |at: Coord| 80.0 - 0.2 * (at.x - 8.0).hypot(at.y + 30.0);
    let cover = mower().terrain(terrain(&grid(40.0, hill)));
    for (cover, grades) in
        [(cover.clone().along_contour(), 0.0..0.01), (cover.along_fall_line(), 0.19..0.21)]
    {
        let lanes = corners(&cover.run(&lawn(16.0, 10.0), &quick()).unwrap(), LegKind::Lane);
        let steps = lanes.iter().flat_map(|lane| lane.windows(2)).filter(|it| {
            let middle = (it[0] + it[1]) / 2.0;
            (1.5..14.5).contains(&middle.x) && (1.5..8.5).contains(&middle.y)
        });
        let (rise, run) = steps.fold((0.0, 0.0), |(rise, run), it| {
            (rise + (hill(it[1]) - hill(it[0])).abs(), run + (it[1] - it[0]).norm())
        });
        assert!(run > 150.0 && grades.contains(&(rise / run)), "{rise} in {run}");
    }
}

#[test]
fn a_terrain_that_cannot_serve_is_refused_with_the_cause() {
    let flat = grid(25.0, |_| 5.0);
    let holed =
        grid(25.0, |at| if (at - Coord { x: 6.0, y: 4.0 }).norm() < 1.0 { -9999.0 } else { 5.0 });
    for (cover, words) in [
        (mower().terrain(terrain(&grid(10.0, |_| 5.0))), "does not cover the site"),
        (
            mower().terrain(terrain(&flat.replace("xllcenter 8", "xllcenter 18"))),
            "does not cover the site",
        ),
        (mower().terrain(terrain(&holed)), "has a hole at"),
        (mower().terrain(Source::bytes("heights.asc", flat.clone())), "names no coordinate system"),
        (mower().terrain(terrain(&flat[..flat.len() - 8])), "39999 heights"),
        (mower().terrain(terrain("1,2,3\n")), "no GeoTIFF"),
        (mower().terrain(terrain("II*\0 and no more")), "cannot be read"),
        (mower().terrain(terrain(&flat)).along_contour(), "is level"),
        (mower().along_fall_line(), "needs `terrain`"),
        (mower().max_slope(10.0), "needs `terrain`"),
    ] {
        let error = cover.run(&lawn(18.0, 9.0), &quick()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains(words),
            "{error}"
        );
    }
    let error = job().terrain(terrain(&flat)).run(&two_rooms(1.0), &quick()).unwrap_err();
    assert!(error.to_string().contains("no place on the globe"), "{error}");
}

#[test]
fn a_survey_runs_past_the_edge_and_keeps_its_height_over_a_ridge() {
    let ridge = |at: Coord| 300.0 + 50.0 * (-((at.x + at.y - 200.0) / 80.0).powi(2)).exp();
    let survey =
        SiteCover::new(1.0).edge_laps(0).altitude(40.0).field_of_view(90.0, 53.13).speed(10.0);
    let (site, survey) = (lawn(240.0, 160.0), survey.robot(Robot::at(place(1.0, 1.0))));
    let plan = survey.clone().terrain(terrain(&grid(500.0, ridge))).run(&site, &quick()).unwrap();
    let level = survey.run(&site, &quick()).unwrap();
    assert!((summary(&plan).swept_m2 - 240.0 * 160.0).abs() < 20.0);
    assert!(summary(&plan).time_s > 1.02 * summary(&level).time_s);

    // A photo is 80 by 40 m, with 24 m between lines: every point is under three lines or more.
    let lanes = corners(&plan, LegKind::Lane);
    for point in [(0.0, 0.0), (240.0, 80.0), (120.0, 160.0), (120.0, 80.0)].map(Coord::from) {
        let sees = |step: &&[Coord]| {
            let (way, from) = ((step[1] - step[0]).unit(), point - step[0]);
            way.cross(from).abs() < 40.0
                && (20.0..(step[1] - step[0]).norm() - 20.0).contains(&way.dot(from))
        };
        assert!(
            lanes.iter().flat_map(|lane| lane.windows(2)).filter(sees).count() >= 3,
            "{point:?}"
        );
    }

    let map = Map::from(site);
    let mission = Report::new(&map).plan(&plan).mission_fence().render(Format::Waypoints).unwrap();
    let text = String::from_utf8_lossy(mission.files()[0].bytes());
    let row = |line: &str| line.split('\t').map(|it| it.parse().unwrap()).collect::<Vec<f64>>();
    let items: Vec<_> = text.lines().skip(2).map(row).collect();
    assert!(items.len() < 200 && items.iter().any(|item| item[3] == 206.0 && item[4] == 10.0));
    let ceiling =
        mission.parameters().unwrap().lines().find_map(|it| it.strip_prefix("FENCE_ALT_MAX,"));
    assert!((95.0..101.0).contains(&ceiling.unwrap().parse().unwrap()), "{ceiling:?}");
    let points = items.iter().filter(|item| item[3] == 16.0);
    let points: Vec<_> =
        points.map(|item| (FRAME.to_metres(at(item[9], item[8])), item[10])).collect();
    for (pair, step) in points.windows(2).flat_map(|pair| (0..20).map(move |step| (pair, step))) {
        let ((from, low), (to, high), share) = (pair[0], pair[1], f64::from(step) / 20.0);
        let over =
            ridge(points[0].0) + low + (high - low) * share - ridge(from + (to - from) * share);
        assert!((over - 40.0).abs() < 4.0, "{over} m");
    }
}
