//! KML, as Google Earth and QGIS save it. Polygons count at any depth.

use super::field::{self, Field, Role};
use super::file::{self, quoted};
use super::kmz::Archive;
use super::xml::{self, Ending, Handler, Tag};
use crate::error::{Error, Result};
use crate::site::Label;
use crate::warning::WarningKind;
use crate::{Position, limits};

/// Links are followed only into `archive`, and only from the document itself.
pub(super) fn parse(text: &str, archive: Option<Archive<'_>>) -> Result<Field> {
    let mut reader = Kml { archive, ..Kml::default() };
    reader.read(text)?;
    if reader.links > 0 {
        let message = "the file links to other KML, which is not followed";
        if reader.field.shapes.is_empty() {
            return Err(Error::bad_input(format!("{message}; export the polygons themselves")));
        }
        reader.field.warnings.add(WarningKind::Ignored, message);
    }
    Ok(reader.field)
}

#[derive(Default)]
struct Kml<'a> {
    archive: Option<Archive<'a>>,
    field: Field,
    /// The open documents, folders and placemarks.
    features: Vec<Feature>,
    outlines: Vec<Vec<Position>>,
    holes: Vec<Vec<Position>>,
    /// The corners of `outlines` and `holes`.
    corners: u64,
    /// The name of the open `Data` or `SimpleData`.
    key: String,
    /// Those that are not followed.
    links: usize,
}

/// Its name may come after its geometry, so it takes effect when the feature closes.
#[derive(Default)]
struct Feature {
    name: String,
    /// Its extended data, where QGIS puts the properties of GeoJSON.
    attributes: Vec<(String, String)>,
    first_shape: usize,
    /// The first position of a line or a point in it.
    mark: Option<Position>,
}

fn is_feature(name: &str) -> bool {
    matches!(name, "Document" | "Folder" | "NetworkLink" | "Placemark")
}

impl Handler for Kml<'_> {
    fn open(&mut self, path: &[String], tag: &Tag<'_>) -> Result<()> {
        match xml::name(path, 0) {
            "gpx" => {
                return Err(Error::bad_input(
                    "this is a GPX track, not a map; give the ground as a polygon in KML or GeoJSON",
                ));
            }
            name if is_feature(name) => {
                let first_shape = self.field.shapes.len();
                self.features.push(Feature { first_shape, ..Feature::default() });
            }
            "Data" | "SimpleData" => self.key = tag.attribute("name").unwrap_or_default(),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, path: &[String], text: &str) -> Result<()> {
        match (xml::name(path, 0), xml::name(path, 1), self.features.last_mut()) {
            ("name", parent, Some(feature)) if is_feature(parent) => feature.name = text.into(),
            ("SimpleData", _, Some(feature)) | ("value", "Data", Some(feature)) => {
                feature.attributes.push((std::mem::take(&mut self.key), text.trim().into()));
            }
            ("coordinates", "LinearRing", _) if path.iter().any(|name| name == "Polygon") => {
                let ring = positions(text)?;
                self.corners += ring.len().max(1) as u64;
                limits::CORNERS.admit(self.corners)?;
                let is_hole = xml::name(path, 2) == "innerBoundaryIs";
                if is_hole { &mut self.holes } else { &mut self.outlines }.push(ring);
            }
            ("coordinates", "Point" | "LineString" | "LinearRing", Some(feature)) => {
                feature.mark = feature.mark.or(positions(text)?.first().copied());
            }
            ("href", ..) if xml::name(path, 2) == "NetworkLink" => self.follow(text.trim())?,
            ("Polygon", ..) => self.close_polygon()?,
            (name, ..) if is_feature(name) => self.close_feature(),
            _ => {}
        }
        Ok(())
    }
}

impl Kml<'_> {
    fn read(&mut self, text: &str) -> Result<()> {
        field::BYTES.admit(text.len() as u64)?;
        if xml::walk(text, self)? == Ending::CutShort {
            let message = "the file ends inside an element; save or copy it again";
            return Err(Error::bad_input(message).on_line(text.lines().count()));
        }
        Ok(())
    }

    fn follow(&mut self, href: &str) -> Result<()> {
        let mut archive = self.archive.take();
        match archive.as_mut().map_or(Ok(None), |archive| archive.layer(href))? {
            Some(layer) => {
                file::text(&layer).and_then(|text| self.read(&text)).map_err(|error| {
                    Error::bad_input(format!("in the layer {}: {error}", quoted(href)))
                })?
            }
            None => self.links += 1,
        }
        self.archive = archive;
        Ok(())
    }

    fn close_polygon(&mut self) -> Result<()> {
        let mut rings = std::mem::take(&mut self.outlines);
        if rings.len() != 1 {
            return Err(Error::bad_input(format!(
                "a Polygon has {} outlines; give it one outerBoundaryIs with a LinearRing",
                rings.len()
            )));
        }
        rings.append(&mut self.holes);
        self.field.add(Role::Work, None, rings)
    }

    fn close_feature(&mut self) {
        let Some(Feature { name, attributes, first_shape, mark }) = self.features.pop() else {
            return;
        };
        let label = Label {
            name: Some(name.trim().to_owned()).filter(|name| !name.is_empty()),
            attributes,
        };
        let kind = label.attribute("type").unwrap_or_default().to_owned();
        self.field.labels.push(label);
        let role = Role::named(&name).max(Role::named(&kind));
        let mut holds_work = false;
        for shape in &mut self.field.shapes[first_shape..] {
            shape.role = shape.role.max(role);
            shape.name = shape.name.take().or_else(|| field::label(&name));
            holds_work |= shape.role == Role::Work;
        }
        let mut outer_words = self.features.iter().map(|outer| &outer.name);
        if holds_work && outer_words.all(|word| Role::named(word) == Role::Work) {
            self.field.suspect(if kind.is_empty() { &name } else { &kind });
        }
        match mark {
            Some(dock) if field::names_a_dock(&name) || field::names_a_dock(&kind) => {
                self.field.docks.push(dock);
            }
            Some(_) => self.field.marks += 1,
            None => {}
        }
    }
}

/// Tuples of `lon,lat[,alt]` with white space between them, and perhaps round their commas.
fn positions(text: &str) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    let (mut words, mut tuple) = (text.split_whitespace().peekable(), String::new());
    while let Some(word) = words.next() {
        tuple.push_str(word);
        let goes_on = words.peek().is_some_and(|next| word.ends_with(',') || next.starts_with(','));
        if goes_on {
            continue;
        }
        let numbers: Vec<_> = tuple.split(',').take(4).map(|part| part.parse().ok()).collect();
        let ([Some(lon), Some(lat)] | [Some(lon), Some(lat), Some(_)]) = numbers[..] else {
            return Err(Error::bad_input(format!(
                "{} is no position; write longitude,latitude with decimal points, and a space before the next",
                quoted(&tuple)
            )));
        };
        positions.push(field::degrees(lon, lat)?);
        limits::CORNERS.admit(positions.len() as u64)?;
        tuple.clear();
    }
    Ok(positions)
}
