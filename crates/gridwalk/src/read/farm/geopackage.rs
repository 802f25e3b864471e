//! GeoPackages: every layer of features, each in its own coordinate system.

use super::layer::Layer;
use super::sqlite::{self, Database, Value};
use super::wkb;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::field::{Field, Numbers};
use crate::read::input::Input;
use crate::read::text::quoted;

const LAYERS: Limit = Limit::new(100, "layers", "export only the parcels' layer");

pub(crate) fn shows(input: &Input<'_>) -> bool {
    input.bytes.starts_with(sqlite::SIGNATURE)
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    refuse_unmerged(input)?;
    let database = Database::open(input.bytes)?;
    let layers =
        select(&database, "gpkg_geometry_columns", ["table_name", "column_name", "srs_id"])?;
    let systems = ["srs_id", "organization", "organization_coordsys_id", "definition"];
    let systems = select(&database, "gpkg_spatial_ref_sys", systems)?;
    LAYERS.admit(layers.len() as u64)?;
    let mut all = Field::new(Numbers::Degrees);
    for [name, column, system] in &layers {
        let system = systems.iter().find(|[id, ..]| id == system).ok_or_else(sqlite::damaged)?;
        let system = match system {
            [_, authority, code, _] if authority.eq_ignore_ascii_case("EPSG") => {
                Some(format!("EPSG:{code}"))
            }
            [id, .., definition] => {
                let is_undefined =
                    ["0", "-1", "99999"].contains(&id.as_str()) || !definition.contains('[');
                (!is_undefined).then(|| definition.clone())
            }
        };
        let mut field = layer(&database, name, column)?;
        field.place_layer(system.as_deref(), input.options)?;
        all.join(field)?;
    }
    Ok(all)
}

/// A program that has the file open keeps its latest edits in a log beside it.
fn refuse_unmerged(input: &Input<'_>) -> Result<()> {
    let log = format!("{}-wal", input.path.file_name().unwrap_or_default().to_string_lossy());
    input.beside(&log).map_or(Ok(()), |log| {
        input.open_other(&log, |log| match log.bytes {
            [] => Ok(()),
            _ => Err(Error::bad_input(
                "it holds edits that are not yet in the GeoPackage; close the program that has that open",
            )),
        })
    })
}

/// These columns of every row of one of the GeoPackage's own tables.
fn select<const N: usize>(
    database: &Database<'_>,
    name: &str,
    columns: [&str; N],
) -> Result<Vec<[String; N]>> {
    let table = database.table(name).ok_or_else(|| {
        Error::bad_input(
            "this SQLite database is no GeoPackage of features; export the polygons as one",
        )
    })?;
    let places =
        columns.map(|name| table.columns.iter().position(|other| other.eq_ignore_ascii_case(name)));
    let mut rows = Vec::new();
    database.scan(table, |row| {
        rows.push(places.map(|place| place.and_then(|at| row.get(at)?.text()).unwrap_or_default()));
        Ok(())
    })?;
    Ok(rows)
}

fn layer(database: &Database<'_>, name: &str, geometry: &str) -> Result<Field> {
    let table = database.table(name).ok_or_else(|| {
        Error::bad_input(format!(
            "the layer {} is a view, or is missing; export it as a table",
            quoted(name)
        ))
    })?;
    let geometry = table.columns.iter().position(|column| column.eq_ignore_ascii_case(geometry));
    let geometry = geometry.ok_or_else(sqlite::damaged)?;
    let (layer, mut field) = (Layer::new(name), Field::new(Numbers::Unnamed));
    database.scan(table, |row| {
        let Some(Value::Blob(blob)) = row.get(geometry) else { return Ok(()) };
        let values = table
            .columns
            .iter()
            .zip(row)
            .filter_map(|(key, value)| Some((key.clone(), value.text()?)));
        let mut feature = layer.feature(values.collect());
        wkb::add(blob, &mut feature)?;
        field.add(feature)
    })?;
    Ok(field)
}
