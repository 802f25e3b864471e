//! The shapes that a scene is made of.

use std::f64::consts::TAU;
use std::fmt;

use geo::Coord;
use serde::Serialize;

use super::SAMPLE;

#[derive(Clone, Debug)]
pub(in crate::write) enum Shape {
    /// The ground inside an odd number of the rings.
    Area { rings: Vec<Vec<Coord>>, colour: Colour },
    /// Lines with round joins and ends.
    Lines { lines: Vec<Vec<Coord>>, pen: Pen },
    /// An image over the whole scene; `colour` stands for it in the legend.
    Image { image: Image, colour: Colour },
    /// A symbol at each place, turned by its angle. `size` is the symbol's radius.
    Marks { symbol: Symbol, places: Vec<(Coord, f64)>, colour: Colour, size: Size },
    /// White text on a tag of this colour.
    Tag { text: String, at: Coord, colour: Colour },
}

impl Shape {
    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::Area { rings: lines, .. } | Self::Lines { lines, .. } => lines.is_empty(),
            Self::Marks { places, .. } => places.is_empty(),
            Self::Image { .. } | Self::Tag { .. } => false,
        }
    }

    pub fn is_ground(&self) -> bool {
        matches!(self, Self::Area { .. } | Self::Image { .. })
    }

    /// What stands for this shape in the legend.
    pub(super) fn sample(&self) -> Self {
        match *self {
            Self::Area { colour, .. } | Self::Image { colour, .. } | Self::Tag { colour, .. } => {
                Self::patch(colour)
            }
            Self::Lines { pen, .. } if pen.width.most.is_infinite() => Self::patch(pen.colour),
            Self::Lines { pen, .. } => Self::dash(pen, 0.0, 1.0),
            Self::Marks { symbol, colour, .. } => {
                let places = vec![(SAMPLE / 2.0, 0.0)];
                Self::Marks { symbol, places, colour, size: Size::pixels(6.5) }
            }
        }
    }

    pub(super) fn patch(colour: Colour) -> Self {
        Self::Area { rings: vec![rectangle(Coord::zero(), SAMPLE)], colour }
    }

    /// A line across the sample's box, between two shares of its width.
    pub(super) fn dash(pen: Pen, from: f64, to: f64) -> Self {
        let at = |share: f64| Coord { x: 2.0 + share * (SAMPLE.x - 4.0), y: SAMPLE.y / 2.0 };
        let width = Size::pixels(pen.width.most.min(4.0));
        Self::Lines { lines: vec![vec![at(from), at(to)]], pen: Pen { width, ..pen } }
    }
}

pub(in crate::write) fn rectangle(corner: Coord, size: Coord) -> Vec<Coord> {
    let offsets = [(0.0, 0.0), (size.x, 0.0), (size.x, size.y), (0.0, size.y)];
    offsets.map(|offset| corner + offset.into()).into()
}

/// Red, green and blue. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(in crate::write) struct Colour(pub [u8; 3]);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// This colour moved by `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: u8, to: u8| f64::from(from) * (1.0 - share) + f64::from(to) * share;
        Self([0, 1, 2].map(|part| mix(self.0[part], other.0[part]).round() as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// A length on the ground that is drawn within a range of pixels.
#[derive(Clone, Copy, Debug, Serialize)]
pub(in crate::write) struct Size {
    pub ground: f64,
    pub least: f64,
    pub most: f64,
}

impl Size {
    pub const fn pixels(pixels: f64) -> Self {
        Self { ground: 0.0, least: pixels, most: pixels }
    }

    pub const fn true_to_scale(ground: f64) -> Self {
        Self { ground, least: 0.0, most: f64::INFINITY }
    }

    /// In pixels. A fixed size grows by `growth`; others already follow the picture's scale.
    pub fn at(self, zoom: f64, growth: f64) -> f64 {
        let pixels = (self.ground * zoom).clamp(self.least, self.most);
        if self.ground == 0.0 { pixels * growth } else { pixels }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::write) struct Pen {
    pub colour: Colour,
    pub width: Size,
    pub dashed: bool,
}

impl Pen {
    pub const fn solid(colour: Colour, width: Size) -> Self {
        Self { colour, width, dashed: false }
    }
}

/// Pixels in reading order, as red, green, blue and opacity.
#[derive(Clone, Debug)]
pub(in crate::write) struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(in crate::write) enum Symbol {
    Disc,
    House,
    Diamond,
    Square,
    Arrow,
}

impl Symbol {
    /// Its corners, for a radius of 1. An arrow points along +x.
    pub fn outline(self) -> Vec<Coord> {
        let corners: &[(f64, f64)] = match self {
            Self::Disc => {
                let on_circle = |step| Coord::from((f64::from(step) * TAU / 24.0).sin_cos());
                return (0..24).map(on_circle).collect();
            }
            Self::House => &[(0.0, -1.2), (1.0, -0.3), (1.0, 0.9), (-1.0, 0.9), (-1.0, -0.3)],
            Self::Diamond => &[(0.0, -1.2), (1.2, 0.0), (0.0, 1.2), (-1.2, 0.0)],
            Self::Square => &[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)],
            Self::Arrow => &[(1.1, 0.0), (-0.9, 0.85), (-0.5, 0.0), (-0.9, -0.85)],
        };
        corners.iter().map(|&corner| corner.into()).collect()
    }

    /// Whether it has a white rim, to stand out from any ground.
    pub fn has_rim(self) -> bool {
        !matches!(self, Self::Arrow | Self::Square)
    }
}
