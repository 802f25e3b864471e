//! Counts where a stretch would cross the routes. Each square of a grid lists the stretches in it.

use geo::{Coord, Line};

use crate::geometry::{Axes, Capsule, HALF_DIAGONAL, Vector};

const MOST_SQUARES: f64 = 250_000.0;

#[derive(Clone)]
pub(super) struct Crossings {
    axes: Axes,
    columns: usize,
    squares: Vec<Vec<Line>>,
}

impl Crossings {
    /// For routes about `points`, on squares of at least this `side`.
    pub fn new(points: impl Iterator<Item = Coord>, side: f64) -> Self {
        let axes = Axes::around(points, 0.0, 2.0 * side);
        let axes = axes.with_unit(side.max((axes.size.x * axes.size.y / MOST_SQUARES).sqrt()));
        let (columns, rows) = (axes.size.x as usize + 2, axes.size.y as usize + 2);
        Self { axes, columns, squares: vec![Vec::new(); columns * rows] }
    }

    pub fn add(&mut self, line: Line) {
        self.along(line).for_each(|square| self.squares[square].push(line));
    }

    pub fn remove(&mut self, line: Line) {
        self.along(line).for_each(|square| self.squares[square].retain(|&other| other != line));
    }

    /// How often `lines` cross one another and the stretches that are not `ignored`.
    pub fn count(&self, lines: &[Line], ignored: &[Line]) -> usize {
        let mut count = 0;
        for (at, &line) in lines.iter().enumerate() {
            count += lines[..at].iter().filter_map(|&other| crossing(line, other)).count();
            for square in self.along(line) {
                let counts = |other: &&Line| {
                    crossing(line, **other).is_some_and(|point| self.square(point) == square)
                        && !ignored.contains(other)
                };
                count += self.squares[square].iter().filter(counts).count();
            }
        }
        count
    }

    fn square(&self, point: Coord) -> usize {
        let Coord { x, y } = self.axes.local(point);
        (y + 0.5) as usize * self.columns + (x + 0.5) as usize
    }

    fn along(&self, line: Line) -> impl Iterator<Item = usize> + use<> {
        let Line { start, end } = self.axes.local_line(line);
        Capsule::new(start, end, HALF_DIAGONAL)
            .squares(self.columns, self.squares.len() / self.columns)
    }
}

/// Where two segments cross, ends excluded.
fn crossing(one: Line, other: Line) -> Option<Coord> {
    let side = |line: Line, point: Coord| line.delta().cross(point - line.start);
    let (from, to) = (side(other, one.start), side(other, one.end));
    (from * to < -1e-12 && side(one, other.start) * side(one, other.end) < -1e-12)
        .then(|| one.start + one.delta() * (from / (from - to)))
}
