//! Where a site's metres lie among the pixels of a terrain.
//!
//! Systems are only converted to degrees, so Newton's method finds the way back. That is done on a
//! coarse lattice, between whose points the pixels are in proportion.

use geo::{BoundingRect, Coord, LineString, Rect};

use super::Header;
use crate::Position;
use crate::error::{Error, Result};
use crate::geometry::Vector;
use crate::read::field::Conversion;
use crate::site::Frame;
use crate::warning::Warning;

/// The squares along each side of the lattice.
const SQUARES: usize = 24;
const MOST_STEPS: usize = 30;
/// In pixels: a step this short ends the search.
const CLOSE: f64 = 1e-4;

pub(super) struct Placement {
    conversion: Conversion,
    first: Coord,
    steps: [Coord; 2],
    frame: Frame,
    /// The pixel at the site's origin.
    origin: Coord,
    /// In metres: the shorter side of a pixel there, and the unit of the file's system.
    pub pixel_size: f64,
    pub system_unit: f64,
    extent: Rect,
    lattice: Vec<Coord>,
}

fn elsewhere() -> Error {
    Error::bad_input("the terrain does not cover the site; give one that does")
}

impl Placement {
    pub fn new(header: &Header, system: &str, frame: Frame) -> Result<Self> {
        let Header { first, steps, columns, rows, .. } = *header;
        let middle = Coord { x: columns as f64, y: rows as f64 } / 2.0;
        let conversion = |pixel: Coord| {
            let place = first + steps[0] * pixel.x + steps[1] * pixel.y;
            Conversion::new(system, Position::new(place.x, place.y)?)
        };
        let mut placed = Self {
            conversion: conversion(middle)?,
            first,
            steps,
            frame,
            origin: middle,
            pixel_size: 0.0,
            system_unit: 0.0,
            extent: Rect::new(Coord::zero(), Coord::zero()),
            lattice: Vec::new(),
        };
        // A datum's shift is chosen for the site, and not for the middle of a country.
        placed.origin = placed.find(Coord::zero()).ok_or_else(elsewhere)?;
        placed.conversion = conversion(placed.origin).map_err(|_| elsewhere())?;
        let side = |step: Coord| {
            let [a, b] = [step, -step].map(|step| placed.degrees(placed.origin + step / 2.0));
            let [a, b] = [a?, b?].map(|at| frame.to_metres(Position(at.x, at.y)));
            Some((a - b).norm())
        };
        let sides = side(Coord { x: 1.0, y: 0.0 }).zip(side(Coord { x: 0.0, y: 1.0 }));
        let (width, height) = sides.ok_or_else(elsewhere)?;
        Ok(Self { pixel_size: width.min(height), system_unit: width / steps[0].norm(), ..placed })
    }

    /// Lays the lattice over `extent`, and returns the pixels round it.
    pub fn cover(&mut self, extent: Rect) -> Result<Rect> {
        let point = |number: usize| {
            let [x, y] = [number % (SQUARES + 1), number / (SQUARES + 1)]
                .map(|it| it as f64 / SQUARES as f64);
            self.find(extent.min() + Coord { x: x * extent.width(), y: y * extent.height() })
        };
        let lattice = (0..(SQUARES + 1).pow(2)).map(point).collect::<Option<_>>();
        (self.lattice, self.extent) = (lattice.ok_or_else(elsewhere)?, extent);
        LineString(self.lattice.clone()).bounding_rect().ok_or_else(elsewhere)
    }

    /// The column and the row of a point in or by the lattice. They are whole in a pixel's middle.
    pub fn pixel(&self, at: Coord) -> Coord {
        let from = (at - self.extent.min()) * SQUARES as f64;
        let (x, y) = (from.x / self.extent.width(), from.y / self.extent.height());
        let [column, row] = [x, y].map(|it| (it as usize).min(SQUARES - 1));
        let on_row = |row: usize| {
            let [a, b] = [0, 1].map(|next| self.lattice[row * (SQUARES + 1) + column + next]);
            a + (b - a) * (x - column as f64)
        };
        on_row(row) + (on_row(row + 1) - on_row(row)) * (y - row as f64)
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.conversion.warnings()
    }

    fn degrees(&self, pixel: Coord) -> Option<Coord> {
        let place = self.first + self.steps[0] * pixel.x + self.steps[1] * pixel.y;
        let Position(x, y) = self.conversion.apply(Position::new(place.x, place.y).ok()?).ok()?;
        Some(Coord { x, y })
    }

    fn find(&self, metres: Coord) -> Option<Coord> {
        let (Position(x, y), mut pixel) = (self.frame.to_position(metres), self.origin);
        let between = |from: Coord, to: Coord| Coord {
            x: (to.x - from.x + 180.0).rem_euclid(360.0) - 180.0,
            y: to.y - from.y,
        };
        for _ in 0..MOST_STEPS {
            let here = self.degrees(pixel)?;
            let way = |x, y| Some(between(here, self.degrees(pixel + Coord { x, y })?));
            let (across, down, miss) =
                (way(1.0, 0.0)?, way(0.0, 1.0)?, between(here, Coord { x, y }));
            let step = Coord { x: miss.cross(down), y: across.cross(miss) } / across.cross(down);
            pixel = pixel + step;
            if step.norm() < CLOSE {
                return Some(pixel);
            }
        }
        None
    }
}
