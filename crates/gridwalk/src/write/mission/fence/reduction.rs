//! Takes corners from a fence until an autopilot has room for it.
//!
//! Guarantee: ground is only ever given up, no ring comes to cross itself, and every new edge keeps
//! its distance from the route. The corners that give up the least ground go first. O(corners²).

use geo::orient::Direction;
use geo::{Centroid, ConvexHull, Coord, Line, LineString, Orient, Polygon};

use crate::geometry::{EdgeIndex, Vector, distance_to, simplified_ring};
use crate::sorting::SortByNumber;

/// In metres: corners this near to a straight line come from rounding.
const ROUNDING: f64 = 1e-3;
/// One round takes at most one in this many of the corners, before it weighs them anew.
const CORNERS_A_CUT: usize = 8;

pub(super) struct Border {
    /// Open, with the ground on their left. The first is the outline.
    pub rings: Vec<Vec<Coord>>,
    /// The centre and the radius of each round hole.
    pub circles: Vec<(Coord, f64)>,
}

/// A triangle of ground to give up, which leaves its ring with one corner fewer.
struct Cut {
    ring: usize,
    /// The corner that goes.
    corner: usize,
    /// Where the next corner moves to, if it does.
    next: Option<Coord>,
    /// Counter-clockwise.
    triangle: [Coord; 3],
}

impl Border {
    pub fn of(ground: &Polygon) -> Self {
        let ground = ground.orient(Direction::Default);
        let open = |ring: &LineString| {
            let corners = simplified_ring(ring, ROUNDING, |_| true);
            // A thin obstacle would become a line.
            (if corners.len() < 4 { &ring.0 } else { &corners })[1..].to_vec()
        };
        let rings = [ground.exterior()].into_iter().chain(ground.interiors());
        Self { rings: rings.map(open).collect(), circles: Vec::new() }
    }

    /// As ArduPilot stores it.
    pub fn bytes(&self) -> usize {
        4 + self.rings.iter().map(|ring| 2 + 8 * ring.len()).sum::<usize>()
            + 13 * self.circles.len()
    }

    /// Goes on until it takes at most `most` bytes, or until no change keeps `room` from `route`.
    pub fn reduce(&mut self, most: usize, route: &EdgeIndex, room: f64) {
        for hole in (1..self.rings.len()).rev() {
            let (centre, radius) = circle_round(&self.rings[hole]);
            let nearest = route.nearest(centre);
            if nearest.is_none_or(|(step, ())| distance_to(step, centre) >= radius + room) {
                self.rings.remove(hole);
                self.circles.push((centre, radius));
            }
        }
        while self.bytes() > most && self.cut_some((self.bytes() - most).div_ceil(8), route, room) {
        }
    }

    /// Takes up to `wanted` corners, and says whether it took any.
    fn cut_some(&mut self, wanted: usize, route: &EdgeIndex, room: f64) -> bool {
        let corners = (0..self.rings.len())
            .flat_map(|ring| (0..self.rings[ring].len()).map(move |corner| (ring, corner)));
        let mut cuts: Vec<_> =
            corners.filter_map(|(ring, corner)| self.cut(ring, corner)).collect();
        cuts.sort_rising(|it| it.area());
        let most = wanted.min(cuts.len().div_ceil(CORNERS_A_CUT));
        let mut is_gone: Vec<_> = self.rings.iter().map(|ring| vec![false; ring.len()]).collect();
        let mut taken = 0;
        for cut in cuts {
            let (ring, gone) = (&mut self.rings[cut.ring], &mut is_gone[cut.ring]);
            let count = ring.len();
            // A cut next to another was weighed for corners that have changed.
            let is_outdated = (0..7).any(|step| gone[(cut.corner + 3 * count + step - 3) % count]);
            if taken == most || is_outdated || !cut.is_harmless(ring, route, room) {
                continue;
            }
            if let Some(next) = cut.next {
                ring[(cut.corner + 1) % count] = next;
            }
            gone[cut.corner] = true;
            taken += 1;
        }
        for (ring, gone) in self.rings.iter_mut().zip(is_gone) {
            let mut gone = gone.into_iter();
            ring.retain(|_| gone.next() == Some(false));
        }
        taken > 0
    }

    /// A corner that points away from the ground is cut off. Two in a row that point into it give
    /// way to the one where their outer edges meet.
    fn cut(&self, ring: usize, corner: usize) -> Option<Cut> {
        let corners = Some(&self.rings[ring]).filter(|corners| corners.len() > 3)?;
        let [a, b, c, d] =
            [corners.len() - 1, 0, 1, 2].map(|k| corners[(corner + k) % corners.len()]);
        let (into, across, out) = (b - a, c - b, d - c);
        if into.cross(across) >= 0.0 {
            return Some(Cut { ring, corner, next: None, triangle: [a, b, c] });
        }
        (across.cross(out) < 0.0 && into.cross(out) < 0.0).then(|| {
            let meeting = b + into * (across.cross(out) / into.cross(out));
            Cut { ring, corner, next: Some(meeting), triangle: [b, c, meeting] }
        })
    }
}

impl Cut {
    fn area(&self) -> f64 {
        let [a, b, c] = self.triangle;
        (b - a).cross(c - a) / 2.0
    }

    fn is_harmless(&self, ring: &[Coord], route: &EdgeIndex, room: f64) -> bool {
        let [a, b, c] = self.triangle;
        let sides = [Line::new(a, b), Line::new(b, c), Line::new(c, a)];
        let new_edges = &sides[if self.next.is_some() { 1 } else { 2 }..];
        let holds = |at: Coord| sides.iter().all(|side| side.delta().cross(at - side.start) > 0.0);
        let parts = |line: Line, other: Line| {
            let side = |at: Coord| line.delta().cross(at - line.start);
            side(other.start) * side(other.end) < 0.0
        };
        let edges = || (0..ring.len()).map(|k| Line::new(ring[k], ring[(k + 1) % ring.len()]));
        let is_crossed = |&new: &Line| edges().any(|old| parts(new, old) && parts(old, new));
        !new_edges.iter().any(|&edge| route.comes_within(edge, room))
            && !route.nearest(a).is_some_and(|(step, ())| holds(step.start))
            && !ring.iter().any(|&corner| holds(corner))
            && !new_edges.iter().any(is_crossed)
    }
}

/// The centre and the radius, rounded up to a millimetre.
fn circle_round(ring: &[Coord]) -> (Coord, f64) {
    let centre = LineString(ring.to_vec()).convex_hull().centroid().map_or(ring[0], Coord::from);
    let radius = ring.iter().map(|&corner| (corner - centre).norm()).fold(0.0, f64::max);
    (centre, (1000.0 * radius).ceil() / 1000.0)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use geo::{Area, BooleanOps, Contains, Distance, Euclidean, MultiPolygon, Validation};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::{edges, offset, toward};
    use crate::search::Rng;

    fn blob(rng: &mut Rng, centre: Coord, size: f64, corners: u32) -> LineString {
        let (waves, phase) = (f64::from(rng.random_range(2..7)), rng.random_range(0.0..TAU));
        let depth = rng.random_range(0.0..0.25);
        let corner = |k| {
            let angle = TAU * f64::from(k) / f64::from(corners);
            let radius = 1.0 + depth * (waves * angle + phase).sin() + rng.random_range(0.0..0.02);
            centre + toward(angle) * (size * radius)
        };
        (0..corners).map(corner).collect()
    }

    #[test]
    fn a_reduced_fence_lies_within_the_ground_and_keeps_off_a_lap_round_it() {
        let mut circles = 0;
        for seed in 0..30 {
            let mut rng = Rng::seed_from_u64(seed);
            let outline = blob(&mut rng, Coord::zero(), 10.0, 300);
            let beds = [-3.0, 3.0].map(|x| blob(&mut rng, Coord { x, y: 0.0 }, 1.5, 60));
            let ground = Polygon::new(outline, beds.to_vec());
            let laps = offset(&MultiPolygon::from(ground.clone()), -0.5, 0.01);
            let route = EdgeIndex::of(&laps);
            let mut border = Border::of(&ground);
            border.reduce(672, &route, 0.2);
            assert!(border.bytes() <= 672, "seed {seed}: {} bytes", border.bytes());

            let polygon = |ring: &Vec<Coord>| Polygon::new(LineString(ring.clone()), Vec::new());
            let disc = |&(centre, radius): &(Coord, f64)| {
                let corner = |k| centre + toward(f64::from(k).to_radians()) * radius;
                polygon(&(0..360).map(corner).collect())
            };
            assert!(border.rings.iter().all(|ring| polygon(ring).is_valid()), "seed {seed}");
            let holes =
                border.rings[1..].iter().map(polygon).chain(border.circles.iter().map(disc));
            let inside = MultiPolygon::from(polygon(&border.rings[0]));
            let inside = holes.fold(inside, |inside, hole| inside.difference(&hole));
            assert!(inside.difference(&ground).unsigned_area() < 0.005, "seed {seed}");
            assert!(inside.contains(&laps), "seed {seed}");
            let gap = |edge: Line| edges(&laps).map(move |step| Euclidean.distance(&edge, &step));
            assert!(edges(&inside).flat_map(gap).all(|gap| gap > 0.199), "seed {seed}");
            circles += border.circles.len();
        }
        assert!((1..60).contains(&circles), "{circles} of the beds became circles");
    }
}
