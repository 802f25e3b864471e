//! Esri Shapefiles: shapes in `.shp`, attributes in `.dbf`, and the coordinate system in `.prj`.

use std::io::Cursor;

use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::dbf;
use super::layer::{Layer, nest};
use crate::Position;
use crate::error::{Error, Result};
use crate::read::field::{Feature, Field, Numbers};
use crate::read::input::Input;
use crate::warning::WarningKind;

/// The extensions of the files that belong to one set.
pub(crate) const PARTS: [&str; 5] = ["shp", "shx", "dbf", "prj", "cpg"];

pub(crate) fn shows(input: &Input<'_>) -> bool {
    input.bytes.starts_with(&9994_u32.to_be_bytes()) && input.extension() != "shx"
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let text = |other: &Input<'_>| {
        (!other.is_empty()).then(|| other.text().map(str::to_owned)).transpose()
    };
    let (system, code_page) =
        (part(input, "prj", text)?.flatten(), part(input, "cpg", text)?.flatten());
    let rows = part(input, "dbf", |table| dbf::rows(table, code_page.as_deref()))?;
    let index = part(input, "shx", |index| Ok(index.bytes.to_vec()))?;
    // An editor may leave old records behind, which only the index passes over.
    let mut shapes = match index {
        Some(index) => ShapeReader::with_shx(Cursor::new(input.bytes), Cursor::new(index)),
        None => ShapeReader::new(Cursor::new(input.bytes)),
    }
    .map_err(damaged)?;

    let mut field = Field::new(Numbers::Unnamed);
    field.of_parcels = true;
    let layer = Layer::new(&input.path.file_stem().unwrap_or_default().to_string_lossy());
    if rows.is_none() {
        let message = "no .dbf lies beside the Shapefile, so it has no attributes, and no exclusion is marked";
        field.warnings.add(WarningKind::Assumed, message);
    }
    let mut rows = rows.map(Vec::into_iter);
    let unequal = || damaged("its .dbf does not have one row for each shape");
    for shape in shapes.iter_shapes() {
        let shape = shape.map_err(damaged)?;
        let row =
            rows.as_mut().map_or(Some(Some(Vec::new())), Iterator::next).ok_or_else(unequal)?;
        if let Some(attributes) = row {
            let mut feature = layer.feature(attributes);
            add_shape(&shape, &mut feature)?;
            field.add(feature)?;
        }
    }
    if rows.is_some_and(|rest| rest.len() > 0) {
        return Err(unequal());
    }
    field.place_layer(system.as_deref(), input.reading)?;
    Ok(field)
}

fn part<T>(
    input: &Input<'_>,
    extension: &str,
    parse: impl FnOnce(&Input<'_>) -> Result<T>,
) -> Result<Option<T>> {
    let path = input.files.find(&input.path.with_extension(extension));
    path.map(|path| input.open_other(&path, parse)).transpose()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the Shapefile is damaged: {cause}; export or download it again"))
}

fn add_shape(shape: &Shape, feature: &mut Feature) -> Result<()> {
    match shape {
        Shape::NullShape => Ok(()),
        Shape::Polygon(shape) => add_rings(shape.rings(), feature),
        Shape::PolygonM(shape) => add_rings(shape.rings(), feature),
        Shape::PolygonZ(shape) => add_rings(shape.rings(), feature),
        Shape::Polyline(shape) => add_lines(shape.parts(), feature),
        Shape::PolylineM(shape) => add_lines(shape.parts(), feature),
        Shape::PolylineZ(shape) => add_lines(shape.parts(), feature),
        Shape::Point(point) => add_lines([[*point]], feature),
        Shape::PointM(point) => add_lines([[*point]], feature),
        Shape::PointZ(point) => add_lines([[*point]], feature),
        Shape::Multipoint(shape) => add_lines(shape.points().chunks(1), feature),
        Shape::MultipointM(shape) => add_lines(shape.points().chunks(1), feature),
        Shape::MultipointZ(shape) => add_lines(shape.points().chunks(1), feature),
        Shape::Multipatch(_) => {
            Err(Error::bad_input("the Shapefile holds 3D patches; export them as polygons"))
        }
    }
}

fn positions(points: &[impl HasXY]) -> Result<Vec<Position>> {
    points.iter().map(|point| Position::new(point.x(), point.y())).collect()
}

fn add_lines<P: HasXY>(
    lines: impl IntoIterator<Item = impl AsRef<[P]>>,
    feature: &mut Feature,
) -> Result<()> {
    let lines = lines.into_iter().map(|line| positions(line.as_ref()));
    feature.lines = lines.collect::<Result<_>>()?;
    Ok(())
}

fn add_rings(rings: &[PolygonRing<impl HasXY>], feature: &mut Feature) -> Result<()> {
    let (mut outlines, mut holes) = (Vec::new(), Vec::new());
    for ring in rings {
        let kind = if let PolygonRing::Outer(_) = ring { &mut outlines } else { &mut holes };
        kind.push(positions(ring.points())?);
    }
    // A hole in nothing is an outline that its writer wound the wrong way, and so are its holes.
    let (mut polygons, strays) = nest(outlines, holes)?;
    if !strays.is_empty() {
        let (bare, holed): (Vec<_>, Vec<_>) =
            polygons.into_iter().partition(|rings| rings.len() == 1);
        let (turned, rest) = nest(strays, bare.concat())?;
        polygons = holed
            .into_iter()
            .chain(turned)
            .chain(rest.into_iter().map(|ring| vec![ring]))
            .collect();
    }
    feature.polygons = polygons;
    Ok(())
}
