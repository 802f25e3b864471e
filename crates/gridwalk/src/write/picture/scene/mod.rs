//! What a picture shows, with no word of how: SVG, PNG and the page all draw one [`Scene`].
//!
//! A scene's units are cells or metres, from its top left corner, with y down. It is cropped to the
//! known ground. Its size is bounded: past 1024 cells a side, cells become pixels of an image.

mod arrows;
mod barrier;
mod cells;
mod drive;
mod first_turns;
mod machine;
pub(in crate::write) mod palette;
mod relief;
mod routes;
mod shape;
mod site;
mod window;

use geo::Coord;
use machine::DrawnTool;
pub(in crate::write) use shape::{Colour, Image, Pen, Shape, Size, Symbol, rectangle};

use crate::error::Result;
use crate::site::Frame;
use crate::write::content::Content;
use crate::write::timed_route::TimedRoute;

/// The box in which a legend's sample is drawn, in pixels.
pub(in crate::write) const SAMPLE: Coord = Coord { x: 30.0, y: 14.0 };

#[derive(Clone, Debug)]
pub(in crate::write) struct Scene {
    pub size: Coord,
    /// The pixels to a unit at which the scene is readable.
    pub zoom: f64,
    pub coordinates: Coordinates,
    pub is_bare_map: bool,
    /// The legend.
    pub keys: Vec<Key>,
    /// From the bottom up.
    pub items: Vec<Item>,
    /// The trips, for playing.
    pub routes: Vec<TimedRoute>,
    /// The way that each robot faces at its start, if its job says: radians from +x towards +y.
    pub facings: Vec<Option<f64>>,
    /// The layer that shows each route.
    pub route_keys: Vec<Layer>,
    /// Where several routes are one image: the index of each pixel's route, as its colour.
    pub route_of_pixel: Option<Image>,
    /// Cells or metres in a unit of time, between turns.
    pub speed: f64,
    pub body_radius: f64,
    /// The body's corners, x ahead and y to the left; none for a round one.
    pub outline: Vec<Coord>,
    pub tool: DrawnTool,
}

/// How a scene's points become the positions that a user types.
#[derive(Clone, Copy, Debug)]
pub(in crate::write) enum Coordinates {
    /// The column and row at the scene's top left corner.
    Cells { corner: Coord },
    /// The point in metres at the scene's top left corner.
    Site { corner: Coord, frame: Frame },
}

/// An entry of the legend.
#[derive(Clone, Debug)]
pub(in crate::write) struct Key {
    pub label: String,
    /// Shapes within [`SAMPLE`].
    pub sample: Vec<Shape>,
}

/// What the page can hide. Trips may share an entry of the legend, but never a layer.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(in crate::write) enum Layer {
    Key(usize),
    Trip { robot: usize, number: usize },
}

#[derive(Clone, Debug)]
pub(in crate::write) struct Item {
    pub shape: Shape,
    /// It is shown while all of these are.
    pub keys: Vec<Layer>,
    /// Part of a route, which the page fades while it plays.
    pub driven: bool,
}

impl Scene {
    pub fn of(content: Content<'_>) -> Result<Self> {
        match content {
            Content::Grid(grid) => Ok(Self { is_bare_map: true, ..cells::of_map(grid) }),
            Content::CellRoutes(grid, plan) => cells::of_routes(grid, plan),
            Content::Barrier(grid, plan) => barrier::of_barrier(grid, plan),
            Content::Site(site) => Ok(Self { is_bare_map: true, ..site::of_map(site) }),
            Content::SiteRoutes(site, plan) => site::of_routes(site, plan),
            Content::Drive(site, report) => drive::of_drive(site, report),
        }
    }

    fn new(size: Coord, zoom: f64, coordinates: Coordinates) -> Self {
        Self {
            size,
            zoom,
            coordinates,
            is_bare_map: false,
            keys: Vec::new(),
            items: Vec::new(),
            routes: Vec::new(),
            facings: Vec::new(),
            route_keys: Vec::new(),
            route_of_pixel: None,
            speed: 1.0,
            body_radius: 0.4,
            outline: Vec::new(),
            tool: DrawnTool { width: 1.0, offset: Coord::zero(), is_bar: false },
        }
    }

    /// The position at a point: column and row (whole at a cell's centre), x and y, or longitude
    /// and latitude. Longitudes run on past ±180° rather than jump.
    pub fn position(&self, point: Coord) -> Coord {
        match self.coordinates {
            Coordinates::Cells { corner } => corner + point - Coord { x: 0.5, y: 0.5 },
            Coordinates::Site { corner, frame } => {
                let position =
                    frame.to_position(Coord { x: corner.x + point.x, y: corner.y - point.y });
                let x = match frame {
                    Frame::Metres => position.x(),
                    Frame::Around { lon, .. } => lon + wrapped(position.x() - lon),
                };
                Coord { x, y: position.y() }
            }
        }
    }

    /// The legend's entry of this label, which is added if it is new.
    fn key(&mut self, label: &str, sample: impl FnOnce() -> Vec<Shape>) -> Layer {
        Layer::Key(self.keys.iter().position(|key| key.label == label).unwrap_or_else(|| {
            self.keys.push(Key { label: label.into(), sample: sample() });
            self.keys.len() - 1
        }))
    }

    /// Adds a shape that is always shown, and is not in the legend.
    fn backdrop(&mut self, shape: Shape) {
        self.items.push(Item { shape, keys: Vec::new(), driven: false });
    }

    /// Adds a shape and its entry in the legend, unless it is empty.
    fn layer(&mut self, label: &str, shape: Shape) {
        if !shape.is_empty() {
            let key = self.key(label, || vec![shape.sample()]);
            self.items.push(Item { shape, keys: vec![key], driven: false });
        }
    }
}

/// A longitude brought within ±180°.
pub(in crate::write) fn wrapped(longitude: f64) -> f64 {
    longitude - 360.0 * (longitude / 360.0).round()
}
