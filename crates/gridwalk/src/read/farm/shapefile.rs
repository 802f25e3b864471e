//! Esri Shapefiles: shapes in `.shp`, attributes in `.dbf`, and the coordinate system in `.prj`.

use std::io::Cursor;

use shapefile::dbase::encoding::{DynEncoding, EncodingRs};
use shapefile::dbase::{self, FieldIndex, FieldValue};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::layer::{Layer, nest};
use crate::Position;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::field::{Feature, Field, Numbers};
use crate::read::input::Input;
use crate::warning::WarningKind;

/// The extensions of the files that belong to one set.
pub(crate) const PARTS: [&str; 5] = ["shp", "shx", "dbf", "prj", "cpg"];
const VALUES: Limit = Limit::new(50_000_000, "attribute values", "export fewer parcels or columns");

/// A record's attributes, or none if it is deleted.
type Row = Option<Vec<(String, String)>>;

pub(crate) fn shows(input: &Input<'_>) -> bool {
    input.bytes.starts_with(&9994_u32.to_be_bytes()) && input.extension() != "shx"
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let text = |other: &Input<'_>| other.text().map(str::to_owned);
    let (system, code_page) = (part(input, "prj", text)?, part(input, "cpg", text)?);
    let rows = part(input, "dbf", |table| rows(table.bytes, code_page.as_deref()))?;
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
    field.place_layer(system.as_deref().filter(|text| !text.trim().is_empty()), input.options)?;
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

fn rows(bytes: &[u8], code_page: Option<&str>) -> Result<Vec<Row>> {
    let open = |encoding| dbase::File::open_with_encoding(Cursor::new(bytes), encoding);
    let labelled = |name: &str| encoding_rs::Encoding::for_label(name.as_bytes());
    // This mark of the language, which GDAL writes by default, is not known to the table's reader.
    let code_page = code_page.or((bytes.get(29) == Some(&0x57)).then_some("1252"));
    let named = code_page.and_then(|name| {
        DynEncoding::from_name(name).or_else(|| Some(EncodingRs::from(labelled(name)?).into()))
    });
    let table = named.map_or_else(|| dbase::File::open(Cursor::new(bytes)), open);
    // The code pages of DOS are not known, but their plain letters are.
    let mut table = table.or_else(|_| open(dbase::UnicodeLossy.into())).map_err(damaged)?;
    let keys: Vec<_> = table.fields().iter().map(|field| field.name().to_owned()).collect();
    let width = 1 + table.fields().iter().map(|field| usize::from(field.length())).sum::<usize>();
    if width > usize::from(u16::MAX) || table.num_records().saturating_mul(width) > bytes.len() {
        return Err(damaged("its table is cut short"));
    }
    VALUES.admit(table.num_records() as u64 * (1 + keys.len() as u64))?;
    let mut rows = Vec::new();
    while let Some(mut record) = table.record(rows.len()) {
        let is_deleted = record.is_deleted().map_err(damaged)?;
        // A value that cannot be read, such as a memo or the date 00000000, is an empty one.
        let values = keys.iter().enumerate().filter_map(|(index, key)| {
            Some((key.clone(), text_of(record.read_field(FieldIndex(index)).ok()?)?))
        });
        rows.push((!is_deleted).then(|| values.collect()));
    }
    Ok(rows)
}

fn text_of(value: FieldValue) -> Option<String> {
    Some(match value {
        FieldValue::Character(text) => text?,
        FieldValue::Memo(text) => text,
        FieldValue::Numeric(number) => number?.to_string(),
        FieldValue::Float(number) => number?.to_string(),
        FieldValue::Double(number) | FieldValue::Currency(number) => number.to_string(),
        FieldValue::Integer(number) => number.to_string(),
        FieldValue::Logical(flag) => flag?.to_string(),
        FieldValue::Date(date) => {
            date.map(|d| format!("{}-{:02}-{:02}", d.year(), d.month(), d.day()))?
        }
        FieldValue::DateTime(_) => return None,
    })
}
