//! Squares laid over a mesh, which tell what ground lies near each triangle.

use std::ops::Range;

use geo::{Coord, MultiPolygon};

use super::mesh::Mesh;
use crate::geometry::{Axes, Capsule, areas, edges, squares_within};

const MOST_SQUARES: f64 = 500_000.0;

pub(super) struct Lattice {
    axes: Axes,
    columns: usize,
    rows: usize,
}

impl Lattice {
    /// Of squares with at least this `side`, over the mesh and a `border` round it.
    pub fn new(mesh: &Mesh, side: f64, border: f64) -> Self {
        let axes =
            Axes::around(mesh.triangles.iter().flat_map(|it| it.corners), mesh.heading, border);
        let Coord { x, y } = axes.size;
        let axes =
            axes.with_unit(side.max((x * y / MOST_SQUARES).sqrt()).max((x + y) / MOST_SQUARES));
        Self { axes, columns: axes.size.x as usize + 2, rows: axes.size.y as usize + 2 }
    }

    pub fn squares(&self) -> usize {
        self.columns * self.rows
    }

    pub fn side(&self) -> f64 {
        self.axes.unit
    }

    /// The square metres of `ground` in each square.
    pub fn areas(&self, ground: &MultiPolygon) -> Vec<f64> {
        let outlines = edges(ground).map(|edge| self.axes.local_line(edge));
        let mut areas = areas(outlines, self.columns, self.rows);
        areas.iter_mut().for_each(|area| *area *= self.side().powi(2));
        areas
    }

    /// The squares whose centres lie within `metres` of a triangle, row by row.
    pub fn near(&self, corners: [Coord; 3], metres: f64) -> impl Iterator<Item = Range<usize>> {
        let [a, b, c] = corners.map(|corner| self.axes.local(corner));
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let side = Capsule::new(from, to, metres / self.side());
            (side, side.rows(self.rows))
        });
        let rows = sides.clone().map(|(_, rows)| rows);
        let rows = rows.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        rows.unwrap_or_default().filter_map(move |row| {
            let spans = sides.iter().filter(|(_, rows)| rows.contains(&row));
            let spans = spans.map(|(side, _)| side.span(row));
            let span = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            Some(squares_within(span, row, self.columns))
        })
    }
}
