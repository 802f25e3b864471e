//! Triangles over all the places where the body's centre can be, and a little more.

use geo::{Area, Coord, CoordsIter, Distance, Euclidean, Line, MultiPolygon, Point, Polygon};
use spade::{
    AngleLimit, ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation,
};

use crate::geometry::{Clearance, Vector, edges, offset, rings, simplified_ground, toward};
use crate::sets::Sets;

/// In units of the mesh: how far the places are simplified, and then widened and simplified again.
/// Widening leaves no neck so thin that it needs tiny triangles.
const FIRST_MESH_TOLERANCE: f64 = 0.02;
const MESH_TOLERANCE: f64 = 0.14;
/// In square units: the largest triangle, and the smallest that is still split for being sharp.
const LARGEST: f64 = 20.0;
const SMALLEST: f64 = 0.1;
/// In degrees. Sharper triangles slow the search for a potential.
const SHARPEST: f64 = 20.0;
/// In units. The ends of a shorter side share a node, since a tiny error between them is a steep slope.
const SHORTEST: f64 = 0.2;
/// The most corners on the mesh's outline. A mesh with more is made coarser.
const MOST_CORNERS: usize = 4000;
/// So is one whose area would hold more of its largest triangles than this.
const MOST_LARGEST: f64 = 1000.0;
/// The most corners that splitting triangles may add.
const MOST_ADDED: usize = 4000;

/// A disc of points, with a radius in `metres`.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: Coord,
    pub metres: f64,
}

pub(super) struct Triangle {
    /// Counter-clockwise.
    pub corners: [Coord; 3],
    /// For each corner, the number under which a function on the mesh has its value there.
    pub nodes: [usize; 3],
}

pub(super) struct Mesh {
    pub triangles: Vec<Triangle>,
    pub nodes: usize,
    /// The metres of the finest detail that it is meant to show.
    pub unit: f64,
    /// That of most walls, or square to it.
    pub heading: f64,
}

impl Mesh {
    /// Over the `free` ground that is `kept` metres from the walls and joined to one of `homes`. Its
    /// unit is at least `finest`. `None` if there is no such ground, or it cannot be triangulated.
    pub fn new(free: &MultiPolygon, kept: f64, homes: &[Spot], finest: f64) -> Option<Self> {
        let is_home = |part: &Polygon| {
            homes.iter().any(|home| Euclidean.distance(&Point(home.at), part) <= home.metres)
        };
        let free = free.iter().filter(|part| is_home(part)).cloned().collect();
        let rough = FIRST_MESH_TOLERANCE * finest;
        let places = offset(&free, 2.0 * rough - kept, rough).into_iter().filter(is_home).collect();
        let mut outline = simplified_ground(&places, rough);
        let unit = finest.max((outline.unsigned_area() / (MOST_LARGEST * LARGEST)).sqrt());
        let mut rough = MESH_TOLERANCE * unit;
        loop {
            let sag = rough / 50.0;
            outline = simplified_ground(&offset(&outline, rough + sag, sag), rough);
            if outline.coords_count() <= MOST_CORNERS {
                return Self::over(&outline, unit);
            }
            rough *= 2.0;
        }
    }

    fn over(outline: &MultiPolygon, unit: f64) -> Option<Self> {
        let delaunay = triangulated(outline, unit)?;
        let (inside, point) = (Clearance::new(outline, 0.0), |Point2 { x, y }| Coord { x, y });
        let mut triangles = Vec::new();
        for face in delaunay.inner_faces().filter(|face| inside.contain(point(face.center()))) {
            let nodes = face.vertices().map(|corner| corner.index());
            triangles.push(Triangle { corners: face.positions().map(point), nodes });
        }
        let mut shared = Sets::new(delaunay.num_vertices());
        for Triangle { corners, nodes } in &triangles {
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                if (corners[to] - corners[from]).norm() < SHORTEST * unit {
                    shared.unite(nodes[from], nodes[to]);
                }
            }
        }
        let (mut numbers, mut nodes) = (vec![None; delaunay.num_vertices()], 0);
        for node in triangles.iter_mut().flat_map(|triangle| &mut triangle.nodes) {
            *node = *numbers[shared.root(*node)].get_or_insert(nodes);
            nodes = nodes.max(*node + 1);
        }
        (nodes > 0).then(|| Self { triangles, nodes, unit, heading: main_heading(outline) })
    }

    /// The triangles that have a point of `spot`.
    pub fn at(&self, spot: Spot) -> impl Iterator<Item = &Triangle> {
        self.triangles.iter().filter(move |triangle| {
            let triangle = geo::Triangle::from(triangle.corners);
            Euclidean.distance(&Point(spot.at), &triangle) <= spot.metres
        })
    }
}

impl Triangle {
    /// What a linear function's gradient gains for each unit by which it is higher at the second
    /// corner than at the first, and the same for the third.
    pub fn gradients(&self) -> [Coord; 2] {
        let ([a, b, c], none) = (self.corners, Coord::zero());
        let [to_b, to_c] = [a - c, b - a].map(|side| side.left() / (b - a).cross(c - a));
        // Corners of one node cannot differ, and what their difference would add is huge.
        match self.nodes {
            [a, b, c] if a == b && b == c => [none, none],
            [a, b, _] if a == b => [none, to_c],
            [a, _, c] if a == c => [to_b, none],
            [_, b, c] if b == c => [to_b + to_c, none],
            _ => [to_b, to_c],
        }
    }
}

/// Of the outline's convex hull, with every edge of the outline among its sides.
fn triangulated(
    outline: &MultiPolygon,
    unit: f64,
) -> Option<ConstrainedDelaunayTriangulation<Point2<f64>>> {
    let (mut corners, mut sides) = (Vec::new(), Vec::new());
    for ring in rings(outline) {
        let (first, count) = (corners.len(), ring.lines().len());
        corners.extend(ring.lines().map(|side| Point2::new(side.start.x, side.start.y)));
        sides.extend((0..count).map(|at| [first + at, first + (at + 1) % count]));
    }
    let refinement = RefinementParameters::new()
        .exclude_outer_faces(true)
        .with_angle_limit(AngleLimit::from_deg(SHARPEST))
        .with_max_allowed_area(LARGEST * unit * unit)
        .with_min_required_area(SMALLEST * unit * unit)
        .with_max_additional_vertices(MOST_ADDED);
    let mut cross = false;
    let loaded =
        ConstrainedDelaunayTriangulation::try_bulk_load_cdt(corners, sides, |_| cross = true);
    let mut delaunay = loaded.ok().filter(|_| !cross)?;
    delaunay.refine(refinement);
    Some(delaunay)
}

/// The mean heading of the edges, where headings a quarter turn apart are one. Long edges count most.
fn main_heading(outline: &MultiPolygon) -> f64 {
    let vote = |edge: Line| toward(4.0 * edge.delta().heading()) * edge.delta().dot(edge.delta());
    edges(outline).map(vote).fold(Coord::zero(), |sum, vote| sum + vote).heading() / 4.0
}
