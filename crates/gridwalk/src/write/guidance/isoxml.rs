//! Guidance as ISO 11783-10 task data, version 4.3.

use std::iter::repeat_n;

use geo::{Area, BooleanOps, Coord, MultiPolygon, Polygon};

use super::{Guidance, field_name, name_of};
use crate::error::Result;
use crate::write::Output;
use crate::write::placed::Placed;
use crate::write::words::{decimal, escaped};

const LONGEST_NAME: usize = 32;

// The types of polygon (`PLN`), of line (`LSG`) and of point (`PNT`).
const BOUNDARY: u8 = 1;
const OBSTACLE: u8 = 6;
const HEADLAND: u8 = 10;
const OUTLINE: u8 = 1;
const HOLE: u8 = 2;
const GUIDANCE: u8 = 5;
const CORNER: u8 = 2;
const POINT_A: u8 = 6;
const POINT_B: u8 = 7;
const ON_A_CURVE: u8 = 9;
/// An AB line, copied to both sides, extended at both ends, and made on a desktop.
const AB_PATTERN: &str = r#"C="1" E="1" F="1" I="16""#;
const CURVE_PATTERN: &str = r#"C="3" E="1" F="1" I="16""#;
/// A curve that is neither copied nor extended.
const LAP_PATTERN: &str = r#"C="3" E="4" F="4" I="16""#;

pub(in crate::write) fn render(placed: Placed<'_>, title: &str) -> Result<Output> {
    let guidance = Guidance::of(placed)?;
    let name = escaped(&field_name(placed, title).chars().take(LONGEST_NAME).collect::<String>());
    let (version, area) = (env!("CARGO_PKG_VERSION"), guidance.boundary.unsigned_area());
    let mut xml = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<ISO11783_TaskData VersionMajor="4" VersionMinor="3" ManagementSoftwareManufacturer="gridwalk" ManagementSoftwareVersion="{version}" DataTransferOrigin="1">
<CTR A="CTR1" B="gridwalk"/>
<FRM A="FRM1" B="gridwalk" I="CTR1"/>
<PFD A="PFD1" C="{name}" D="{area:.0}" E="CTR1" F="FRM1">
"#
    );
    let inner = guidance.past_headland(&guidance.boundary, 1.0);
    let obstacles = holes(&guidance.boundary);
    for (kind, ground) in
        [(BOUNDARY, &guidance.boundary), (OBSTACLE, &obstacles), (HEADLAND, &inner)]
    {
        xml.extend(ground.iter().map(|part| polygon(placed, kind, part)));
    }
    let millimetres = guidance.spacing * 1000.0;
    let lines =
        guidance.lines.iter().map(|&line| (name_of(line), AB_PATTERN, vec![line.start, line.end]));
    let curve = guidance.curve.iter().map(|curve| ("Curve".into(), CURVE_PATTERN, curve.clone()));
    let laps = (1..)
        .zip(&guidance.laps)
        .map(|(number, lap)| (format!("Lap {number}"), LAP_PATTERN, lap.clone()));
    // AgOpenGPS reads only the first pattern of a group, so each has its own.
    for (number, (name, pattern, points)) in (1..).zip(lines.chain(curve).chain(laps)) {
        let kinds =
            [POINT_A].into_iter().chain(repeat_n(ON_A_CURVE, points.len() - 2)).chain([POINT_B]);
        let points: String = kinds.zip(points).map(|(kind, at)| point(placed, kind, at)).collect();
        xml += &format!(
            "<GGP A=\"GGP{number}\" B=\"{name}\">\n<GPN A=\"GPN{number}\" B=\"{name}\" {pattern}>\n\
             <LSG A=\"{GUIDANCE}\" C=\"{millimetres:.0}\">\n{points}</LSG>\n</GPN>\n</GGP>\n"
        );
    }
    xml += "</PFD>\n</ISO11783_TaskData>\n";
    Ok(Output { warnings: guidance.warnings, ..Output::single(xml) })
}

/// The ground in the holes of `boundary`, less any islands of it. AgOpenGPS takes obstacles only from
/// polygons of their own.
fn holes(boundary: &MultiPolygon) -> MultiPolygon {
    let rings = boundary.iter().flat_map(Polygon::interiors);
    let holes: Vec<_> = rings.map(|ring| Polygon::new(ring.clone(), Vec::new())).collect();
    match boundary.0.len() {
        1 => MultiPolygon(holes),
        _ => geo::unary_union(&holes).difference(boundary),
    }
}

fn polygon(placed: Placed<'_>, kind: u8, polygon: &Polygon) -> String {
    let holes = polygon.interiors().iter().map(|hole| (HOLE, hole));
    let rings = [(OUTLINE, polygon.exterior())].into_iter().chain(holes).map(|(kind, ring)| {
        let corners: String = ring.coords().map(|&at| point(placed, CORNER, at)).collect();
        format!("<LSG A=\"{kind}\">\n{corners}</LSG>\n")
    });
    format!("<PLN A=\"{kind}\">\n{}</PLN>\n", rings.collect::<String>())
}

fn point(placed: Placed<'_>, kind: u8, at: Coord) -> String {
    let at = placed.degrees(at);
    let [lat, lon] = [at.y(), at.x()].map(|degrees| decimal(degrees, 9));
    format!("<PNT A=\"{kind}\" C=\"{lat}\" D=\"{lon}\"/>\n")
}
