//! KML, as Google Earth, QGIS and AgOpenGPS save it. Geometry counts at any depth.

use std::mem::take;

use geo::{Contains, Point};

use super::links::Links;
use super::tuples::positions;
use super::{Feature, Field, Rings, Role, closed, planar};
use crate::error::{Error, Result};
use crate::read::input::{FILE_CORNERS, Input, NESTING};
use crate::read::xml::{self, Handler, Tag};
use crate::site::Label;

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let mut state = State::default();
    // Geometry outside any placemark goes to this one.
    state.open_element();
    xml::walk_whole(input.text()?, &mut Kml { input, state: &mut state })?;
    state.close_element("")?;
    let State { mut field, links, .. } = state;
    links.report(!field.features.is_empty(), &mut field.warnings)?;
    Ok(field)
}

/// The reader of one file. Those that it links to share its state.
struct Kml<'a, 'file> {
    input: &'a Input<'file>,
    state: &'a mut State,
}

#[derive(Default)]
struct State {
    field: Field,
    links: Links,
    /// The open documents, folders and placemarks.
    open: Vec<Element>,
    outlines: Rings,
    holes: Rings,
    corners: u64,
    /// The name of the open `Data` or `SimpleData`.
    key: String,
}

/// Its name may come after its geometry, so it takes effect when the element closes.
#[derive(Default)]
struct Element {
    /// Its own geometry, with its extended data, where QGIS puts the properties of GeoJSON.
    own: Feature,
    first_feature: usize,
    first_link: usize,
}

fn is_feature(name: &str) -> bool {
    matches!(name, "Document" | "Folder" | "NetworkLink" | "Placemark")
}

impl Handler for Kml<'_, '_> {
    fn open(&mut self, path: &[String], tag: &Tag<'_>) -> Result<()> {
        let state = &mut *self.state;
        match xml::name(path, 0) {
            name if is_feature(name) => state.open_element(),
            "Data" | "SimpleData" => state.key = tag.attribute("name").unwrap_or_default(),
            "Track" => state.own().lines.push(Vec::new()),
            _ => {}
        }
        // This also bounds a chain of links.
        NESTING.admit(state.open.len() as u64)
    }

    fn close(&mut self, path: &[String], text: &str) -> Result<()> {
        let (state, text) = (&mut *self.state, text.trim());
        match (xml::name(path, 0), xml::name(path, 1)) {
            ("name", parent) if is_feature(parent) && !text.is_empty() => {
                state.own().label.name = Some(text.into());
            }
            ("visibility", parent) if is_feature(parent) => {
                state.own().hidden = matches!(text, "0" | "false");
            }
            ("SimpleData", _) | ("value", "Data") => {
                let key = take(&mut state.key);
                state.own().label.attributes.push((key, text.into()));
            }
            ("coordinates", "Point" | "LineString" | "LinearRing") => state.add(path, text)?,
            ("coord", "Track") => {
                let position = positions(&text.split_whitespace().collect::<Vec<_>>().join(","))?;
                state.own().lines.last_mut().into_iter().for_each(|line| line.extend(&position));
            }
            ("href", _) if xml::name(path, 2) == "NetworkLink" => {
                if let Some(layer) = state.links.follow(self.input, text)? {
                    state.open_element();
                    self.input.open_other(&layer, |input| {
                        xml::walk_whole(input.text()?, &mut Kml { input, state })
                    })?;
                    state.close_element("")?;
                }
            }
            ("Polygon", _) => state.close_polygon()?,
            (name, _) if is_feature(name) => state.close_element(name)?,
            _ => {}
        }
        Ok(())
    }
}

impl State {
    fn open_element(&mut self) {
        let (first_feature, first_link) = (self.field.features.len(), self.links.unread.len());
        self.open.push(Element { first_feature, first_link, ..Element::default() });
    }

    fn own(&mut self) -> &mut Feature {
        &mut self.open.last_mut().expect("the file's own element stays open").own
    }

    fn add(&mut self, path: &[String], text: &str) -> Result<()> {
        let corners = positions(text)?;
        self.corners += corners.len().max(1) as u64;
        FILE_CORNERS.admit(self.corners)?;
        match xml::name(path, 1) {
            "LinearRing" if xml::name(path, 2) == "innerBoundaryIs" => self.holes.push(corners),
            "LinearRing" if path.iter().any(|name| name == "Polygon") => {
                self.outlines.push(corners)
            }
            // A bare ring is closed by definition.
            "LinearRing" => self.own().lines.push(closed(corners)),
            _ => self.own().lines.push(corners),
        }
        Ok(())
    }

    fn close_polygon(&mut self) -> Result<()> {
        let (mut rings, holes) = (take(&mut self.outlines), take(&mut self.holes));
        if rings.is_empty() && holes.is_empty() {
            return Ok(());
        } else if rings.len() != 1 {
            return Err(Error::bad_input(format!(
                "a Polygon has {} outlines; give it one outerBoundaryIs with a LinearRing",
                rings.len()
            )));
        }
        rings.extend(holes);
        self.own().polygons.push(rings);
        Ok(())
    }

    fn close_element(&mut self, tag: &str) -> Result<()> {
        let Element { own, first_feature, first_link } = self.open.pop().unwrap_or_default();
        let Feature { label, polygons, lines, hidden, .. } = own;
        let own = Feature { polygons, lines, hidden, ..Feature::marked(label) };
        // A document has its file's name, which says little of any one polygon in it.
        let role = if tag == "Document" && own.doubt.is_some() { Role::Work } else { own.role };
        let inner = &mut self.field.features[first_feature..];
        for feature in inner.iter_mut() {
            feature.hidden |= hidden;
            if role > feature.role && !matches!(role, Role::Dock | Role::DockWay) {
                (feature.role, feature.doubt) = (role, own.doubt.clone());
            } else if feature.role == Role::Work && feature.doubt.is_none() {
                feature.doubt.clone_from(&own.doubt);
            }
        }
        for (_, is_forbidden) in &mut self.links.unread[first_link..] {
            *is_forbidden |= role == Role::Exclusion;
        }
        if tag == "Folder" {
            as_agopengps_means_it(&own.label, inner);
        }
        if own.polygons.is_empty() && own.lines.is_empty() { Ok(()) } else { self.field.add(own) }
    }
}

/// AgOpenGPS lists a field's outline and then its obstacles, unnamed, in the folder `Boundaries`.
/// Its `Sections` are strips that were worked earlier.
fn as_agopengps_means_it(folder: &Label, features: &mut [Feature]) {
    match (folder.name.as_deref(), features) {
        (Some("Boundaries"), [field, others @ ..]) => {
            let Some(outline) = field.polygons.first().map(planar) else { return };
            for other in others.iter_mut().filter(|other| other.label.name.is_none()) {
                let is_inside = other.corners().any(|c| outline.contains(&Point::new(c.0, c.1)));
                if other.role == Role::Work && is_inside {
                    other.role = Role::Exclusion;
                    other.doubt.clone_from(&folder.name);
                }
            }
        }
        (Some("Sections"), strips) => {
            for strip in strips {
                if strip.label.name.as_ref().is_some_and(|name| name.starts_with("Sections_")) {
                    strip.role = Role::Aside;
                }
            }
        }
        _ => {}
    }
}
