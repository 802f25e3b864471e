//! Triangles over a floor, with their corners close together along its walls.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use geo::orient::Direction;
use geo::{Coord, Line, LineString, MultiPolygon, Orient, Polygon};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::geometry::{Clearance, Vector, perimeter, rings};
use crate::sorting::SortByNumber;

/// In metres: the most between two corners on a wall, unless that would make more than the most.
const STEP: f64 = 0.15;
const MOST_STEPS: f64 = 500_000.0;
/// In metres: how far a wall is followed from a corner, to tell which way it runs.
const SIGHT: f64 = 0.45;
/// Nor is it followed for more corners than this.
const CORNERS_IN_SIGHT: usize = 64;

/// In radians: a door goes on in the line of its wall to within this.
const IN_LINE: f64 = 0.35;

/// Of some ground: the diameter of the widest circle in it, and its area.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub width: f64,
    pub area: f64,
}

/// A line across the floor, from wall to wall.
pub(super) struct Side {
    pub ends: [usize; 2],
    /// To its left and to its right.
    pub triangles: [usize; 2],
    pub length: f64,
    /// How far the walls fall back from it: 1 between two flat walls, and 2 between two wall ends
    /// that point at each other.
    pub openness: f64,
}

pub(super) struct Triangles {
    pub corners: Vec<Coord>,
    /// Of each triangle, whether it is on the floor or not.
    pub sizes: Vec<Size>,
    /// The longest first.
    pub shared: Vec<Side>,
    /// The other sides, each with the triangle to its left.
    pub walls: Vec<(usize, [usize; 2])>,
}

impl Size {
    pub fn with(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), area: self.area + other.area }
    }

    fn of([a, b, c]: [Coord; 3]) -> Self {
        let mut sides = [b - a, c - b, a - c].map(Vector::norm);
        sides.sort_rising(|&it| it);
        let ([short, middle, long], area) = (sides, (b - a).cross(c - a).abs() / 2.0);
        // The circle round an obtuse triangle has its centre elsewhere, perhaps in a wall.
        let is_obtuse = long * long > short * short + middle * middle;
        Self { width: if is_obtuse { long } else { short * middle * long / (2.0 * area) }, area }
    }
}

impl Triangles {
    /// `None` if the floor cannot be triangulated.
    pub fn over(floor: &Polygon) -> Option<Self> {
        let floor = MultiPolygon::from(floor.orient(Direction::Default));
        let step = STEP.max(perimeter(&floor) / MOST_STEPS);
        let (mut points, mut sides, mut ways) =
            (Vec::new(), Vec::new(), std::collections::HashMap::new());
        for ring in rings(&floor).map(|ring| stations(ring, step)) {
            let (first, count) = (points.len(), ring.len());
            points.extend(ring.iter().map(|at| Point2::new(at.x, at.y)));
            sides.extend((0..count).map(|at| [first + at, first + (at + 1) % count]));
            ways.extend((0..count).map(|at| (key(ring[at]), ways_of_the_wall(&ring, at))));
        }
        let mut cross = false;
        let loaded = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
            points,
            sides,
            |_| cross = true,
        );
        let delaunay = loaded.ok().filter(|_| !cross)?;

        let (inside, point) = (Clearance::new(&floor, 0.0), |Point2 { x, y }| Coord { x, y });
        let corners: Vec<_> = delaunay.vertices().map(|it| point(it.position())).collect();
        // Face 0 is the outside of the hull.
        let (mut sizes, mut is_floor) = (vec![Size { width: 0.0, area: 0.0 }], vec![false]);
        for face in delaunay.inner_faces() {
            sizes.push(Size::of(face.positions().map(point)));
            is_floor.push(inside.contain(point(face.center())));
        }
        let opening = |from: Coord, to: Coord| {
            let heading = (to - from).heading();
            let beside = |&[back, on]: &[f64; 2]| {
                let (first, all) = ((heading - on).rem_euclid(TAU), (back - on).rem_euclid(TAU));
                let is_in_line =
                    [first, all - first].iter().any(|side| (side - PI).abs() < IN_LINE);
                if is_in_line { first.min(all - first) } else { 0.0 }
            };
            ways.get(&key(from)).map_or(0.0, beside).max(FRAC_PI_2)
        };
        let (mut shared, mut walls) = (Vec::new(), Vec::new());
        for edge in delaunay.directed_edges().filter(|edge| is_floor[edge.face().index()]) {
            let triangles = [edge, edge.rev()].map(|edge| edge.face().index());
            let ends = edge.vertices().map(|corner| corner.index());
            let [from, to] = ends.map(|corner| corners[corner]);
            if !is_floor[triangles[1]] {
                walls.push((triangles[0], ends));
            } else if triangles[0] < triangles[1] {
                let openness = (opening(from, to) + opening(to, from)) / (2.0 * FRAC_PI_2);
                shared.push(Side { ends, triangles, length: (to - from).norm(), openness });
            }
        }
        shared.sort_falling(|it| it.length);
        Some(Self { corners, sizes, shared, walls })
    }
}

fn key(at: Coord) -> [u64; 2] {
    [at.x, at.y].map(f64::to_bits)
}

/// The corners of a ring, and points between them. The ring is left open.
fn stations(ring: &LineString, step: f64) -> Vec<Coord> {
    let along = |wall: Line| {
        let parts = (wall.delta().norm() / step).ceil();
        (0..parts as u32).map(move |part| wall.start + wall.delta() * (f64::from(part) / parts))
    };
    ring.lines().flat_map(along).collect()
}

/// The headings in which the wall runs back and on from one point of its ring.
fn ways_of_the_wall(ring: &[Coord], at: usize) -> [f64; 2] {
    [ring.len() - 1, 1].map(|stride| {
        let away = (1..ring.len().min(CORNERS_IN_SIGHT))
            .map(|k| ring[(at + k * stride) % ring.len()] - ring[at]);
        let mut away = away.peekable();
        let nearest = away.peek().copied();
        away.find(|way| way.norm() >= SIGHT).or(nearest).map_or(0.0, Vector::heading)
    })
}
