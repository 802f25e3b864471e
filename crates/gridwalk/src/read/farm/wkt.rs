//! Well-known text: one geometry or several, each perhaps after PostGIS's `SRID=n;`.

use std::str::FromStr;

use wkt::Wkt;
use wkt::types::{Coord, LineString, Point, Polygon};

use crate::Position;
use crate::error::{Error, Result};
use crate::read::field::{Feature, Field, Numbers, Rings};
use crate::read::input::{Input, NESTING, admit_wkt};
use crate::read::text::{line_at, opens_as_wkt};

pub(crate) fn shows(input: &Input<'_>) -> bool {
    opens_as_wkt(input.words())
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let text = input.text()?;
    admit_wkt(text)?;
    let (mut field, mut system) = (Field::new(Numbers::Unnamed), None);
    let (mut start, mut depth) = (0, 0_u64);
    let ends = text.match_indices(['(', ')', '\n']).chain([(text.len(), "")]);
    for (at, mark) in ends {
        depth = (depth + u64::from(mark == "(")).saturating_sub(u64::from(mark == ")"));
        NESTING.admit(depth)?;
        let end = at + mark.len();
        let is_whole = mark == ")" || (mark == "\n" && text[start..at].ends_with("EMPTY"));
        if (depth == 0 && is_whole) || mark.is_empty() {
            let words =
                text[start..end].trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
            add(words, &mut field, &mut system)
                .map_err(|error| error.on_line(line_at(text, at)))?;
            start = end;
        }
    }
    if let Some(code) = system {
        field.place_named(&format!("EPSG:{code}"), input.reading)?;
    }
    Ok(field)
}

fn add<'a>(text: &'a str, field: &mut Field, system: &mut Option<&'a str>) -> Result<()> {
    let fault = |what| Error::bad_input(format!("not WKT: {what}; write POLYGON((x y, x y, ...))"));
    let text = match text
        .split_once(';')
        .and_then(|(id, rest)| Some((id.split_once('=')?.1.trim(), rest)))
    {
        _ if text.is_empty() => return Ok(()),
        Some((code, rest)) if code == "0" || *system.get_or_insert(code) == code => rest,
        Some(_) => return Err(Error::bad_input("the geometries differ in their SRID; use one")),
        None => text,
    };
    let mut feature = Feature::default();
    add_geometry(&Wkt::from_str(text).map_err(fault)?, &mut feature)?;
    field.add(feature)
}

fn add_geometry(geometry: &Wkt, feature: &mut Feature) -> Result<()> {
    let position = |coord: &Coord| Position::new(coord.x, coord.y);
    let point = |point: &Point| point.coord().into_iter().map(position).collect::<Result<Vec<_>>>();
    let line = |line: &LineString| line.coords().iter().map(position).collect::<Result<Vec<_>>>();
    let polygon = |polygon: &Polygon| polygon.rings().iter().map(line).collect::<Result<Rings>>();
    let Feature { polygons, lines, .. } = feature;
    match geometry {
        Wkt::Point(one) => lines.push(point(one)?),
        Wkt::LineString(one) => lines.push(line(one)?),
        Wkt::Polygon(one) => polygons.push(polygon(one)?),
        Wkt::MultiPoint(all) => {
            lines.extend(all.points().iter().map(point).collect::<Result<Rings>>()?)
        }
        Wkt::MultiLineString(all) => {
            lines.extend(all.line_strings().iter().map(line).collect::<Result<Rings>>()?)
        }
        Wkt::MultiPolygon(all) => {
            polygons.extend(all.polygons().iter().map(polygon).collect::<Result<Vec<_>>>()?)
        }
        Wkt::GeometryCollection(all) => {
            all.geometries().iter().try_for_each(|part| add_geometry(part, feature))?;
        }
    }
    Ok(())
}
