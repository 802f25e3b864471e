//! GeoPackages: every layer of features, each in its own coordinate system.

use std::collections::HashMap;

use rusqlite::types::ValueRef;
use xxhash_rust::xxh3::xxh3_128;

use super::layer::Layer;
use super::sqlite::{self, Database, Fault};
use super::wkb;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::field::{Field, Numbers, Role};
use crate::read::input::Input;
use crate::read::text::quoted;
use crate::warning::WarningKind;

const LAYERS: Limit = Limit::new(100, "layers", "export only the parcels' layer");

/// Tables come before views, which may show their rows again.
const LAYERS_QUERY: &str = "
    SELECT layer.table_name, column_name, layer.srs_id, organization, organization_coordsys_id,
        definition,
        lower(layer.table_name) IN (SELECT lower(name) FROM sqlite_master WHERE type = 'view') AS is_view
    FROM gpkg_geometry_columns AS layer LEFT JOIN gpkg_spatial_ref_sys USING (srs_id)
    ORDER BY is_view, layer.rowid";

/// What the GeoPackage's own tables say of a layer.
struct Entry {
    name: String,
    geometry: String,
    system: Option<String>,
    is_view: bool,
}

pub(crate) fn shows(input: &Input<'_>) -> bool {
    input.bytes.starts_with(sqlite::SIGNATURE)
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    refuse_unmerged(input)?;
    let database = Database::open(input.bytes)?;
    let entries = entries(&database)?;
    let has_views = entries.iter().any(|entry| entry.is_view);
    let mut reader = Reader { input, database, seen: has_views.then(HashMap::new) };
    let (mut all, mut skipped) = (Field::new(Numbers::Degrees), Vec::new());
    for entry in &entries {
        match reader.layer(entry) {
            Ok(field) => all.join(field)?,
            Err(Fault::Query(cause)) => skipped.push((quoted(&entry.name), cause)),
            Err(Fault::File(error)) => return Err(error),
        }
    }
    for (name, cause) in skipped {
        if !all.has_work() {
            return Err(cause.led_by(&format!("the layer {name} cannot be read")));
        }
        all.warnings.add(WarningKind::Ignored, format!("the layer {name} is skipped: {cause}"));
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

fn entries(database: &Database) -> Result<Vec<Entry>> {
    let rows = database.select(LAYERS_QUERY).map_err(|fault| match fault {
        Fault::File(error) => error,
        Fault::Query(_) => Error::bad_input(
            "this SQLite database is no GeoPackage of features; export the polygons as one",
        ),
    })?;
    LAYERS.admit(rows.len() as u64)?;
    let entry = |[name, geometry, id, authority, code, definition, is_view]: [String; 7]| {
        let is_undefined = ["0", "-1", "99999"].contains(&id.as_str()) || !definition.contains('[');
        let system = match authority.to_ascii_uppercase().as_str() {
            "EPSG" => Some(format!("EPSG:{code}")),
            "ESRI" if is_undefined => Some(format!("ESRI:{code}")),
            _ => (!is_undefined).then_some(definition),
        };
        Entry { name, geometry, system, is_view: is_view == "1" }
    };
    Ok(rows.into_iter().map(entry).collect())
}

struct Reader<'a, 'file> {
    input: &'a Input<'file>,
    database: Database,
    /// The hash of each geometry so far, with its role. It is kept only where there are views.
    seen: Option<HashMap<u128, Role>>,
}

impl Reader<'_, '_> {
    /// A layer that cannot be read is the whole file's fault if it has forbidden ground.
    fn layer(&mut self, entry: &Entry) -> Result<Field, Fault> {
        let (layer, mut field) = (Layer::new(&entry.name), Field::new(Numbers::Unnamed));
        let (mut is_forbidden, mut fault, mut hashes) = (layer.is_forbidden(), None, Vec::new());
        let scanned = self.database.scan_table(&entry.name, |columns, row| {
            let values = columns.iter().zip(row);
            let attributes = values
                .clone()
                .filter_map(|(key, &value)| Some((key.clone(), sqlite::text_of(value)?)));
            let mut feature = layer.feature(attributes.collect());
            is_forbidden |= feature.role == Role::Exclusion;
            if feature
                .label
                .name
                .as_ref()
                .is_some_and(|name| name.contains(char::REPLACEMENT_CHARACTER))
            {
                self.input.note_garbled();
            }
            let added = match { values }.find(|(key, _)| key.eq_ignore_ascii_case(&entry.geometry))
            {
                Some((_, ValueRef::Null)) => return Ok(()),
                Some((_, ValueRef::Blob(blob))) => {
                    if let Some(seen) = &self.seen {
                        let hash = xxh3_128(blob);
                        if entry.is_view
                            && seen.get(&hash).is_some_and(|&role| role >= feature.role)
                        {
                            return Ok(());
                        }
                        hashes.push((hash, feature.role));
                    }
                    wkb::add(blob, &mut feature)
                }
                _ => Err(Error::bad_input("it lacks its column of geometry; export it again")),
            };
            // The scan goes on, since a later row may be forbidden.
            fault = fault.take().or(added.err());
            field.add(feature)
        });
        let outcome = scanned.and_then(|()| {
            let placed = || field.place_layer(entry.system.as_deref(), self.input.reading);
            fault.map_or_else(placed, Err).map_err(Fault::Query)
        });
        match outcome {
            Ok(()) => {
                self.seen.iter_mut().for_each(|seen| seen.extend(hashes.iter().copied()));
                Ok(field)
            }
            Err(Fault::Query(cause)) if is_forbidden => Err(Fault::File(cause.led_by(&format!(
                "the layer {} has forbidden ground, but cannot be read",
                quoted(&entry.name)
            )))),
            Err(fault) => Err(fault),
        }
    }
}
