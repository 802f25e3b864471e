//! The parts of the bound on turning, each against a naive twin.

use std::f64::consts::{PI, TAU};

use geo::{Area, BooleanOps, Contains, Coord, MultiPolygon, Rect, Rotate};
use rand::{RngExt, SeedableRng};

use super::lattice::Lattice;
use super::mesh::{Mesh, Spot, Triangle};
use super::potential::{HEADINGS, Potential, STEP, Slopes};
use super::program::Program;
use crate::geometry::{Vector, areas, distance_to, edges, segments, toward};
use crate::search::Rng;

const KEPT: f64 = 0.15;
const REACH: f64 = 0.2;
const EVERYWHERE: [Spot; 1] = [Spot { at: Coord { x: 0.0, y: 0.0 }, metres: 100.0 }];

fn point(rng: &mut Rng) -> Coord {
    Coord { x: rng.random_range(0.0..6.0), y: rng.random_range(0.0..6.0) }
}

fn hall(length: f64, width: f64) -> MultiPolygon {
    Rect::new((0.0, 0.0), (length, width)).into()
}

/// Rooms with specks, walls and furniture at any angle.
fn floors() -> impl Iterator<Item = (MultiPolygon, Rng)> {
    (0..8).map(|seed| {
        let (mut rng, mut floor) = (Rng::seed_from_u64(seed), hall(6.0, 6.0));
        for _ in 0..4 * seed {
            let [x, y] = [(); 2].map(|()| 0.03 + 3.0 * rng.random::<f64>().powi(4));
            let corner = point(&mut rng);
            let obstacle = Rect::new(corner, corner + Coord { x, y }).to_polygon();
            floor = floor.difference(&obstacle.rotate_around_center(rng.random_range(0.0..90.0)));
        }
        (floor, rng)
    })
}

/// The weights of the corners that give `point`. None is negative within the triangle.
fn weights(triangle: &Triangle, point: Coord) -> [f64; 3] {
    let [a, b, c] = triangle.corners.map(|corner| corner - point);
    let parts = [b.cross(c), c.cross(a), a.cross(b)];
    parts.map(|part| part / parts.iter().sum::<f64>())
}

/// The potential by its definition, with `turned` radians from the mesh's heading.
fn naive_value(slopes: &[Slopes], triangle: &Triangle, point: Coord, turned: f64) -> f64 {
    let sign = if turned.rem_euclid(TAU) < PI { 1.0 } else { -1.0 };
    let at_node = |node: usize| -> f64 {
        let share = |at: usize| (turned.rem_euclid(PI) / STEP - at as f64).clamp(0.0, 1.0) - 0.5;
        (0..HEADINGS).map(|at| f64::from(slopes[node][at]) * STEP * share(at)).sum()
    };
    let corners = triangle.nodes.into_iter().zip(weights(triangle, point));
    sign * corners.map(|(node, weight)| at_node(node) * weight).sum::<f64>()
}

#[test]
fn the_areas_of_squares_agree_with_clipped_polygons() {
    for (floor, _) in floors() {
        // The floor juts out of the grid on all sides.
        let (shift, side) = (Coord { x: 1.3, y: 0.9 }, 4);
        let shifted =
            edges(&floor).map(|edge| geo::Line::new(edge.start - shift, edge.end - shift));
        for (square, area) in areas(shifted, side, side).into_iter().enumerate() {
            let centre = Coord { x: (square % side) as f64, y: (square / side) as f64 } + shift;
            let half = Coord { x: 0.5, y: 0.5 };
            let clipped = floor.intersection(&Rect::new(centre - half, centre + half).to_polygon());
            assert!((area - clipped.unsigned_area()).abs() < 1e-6, "square {square}: {area}");
        }
    }
}

#[test]
fn a_mesh_holds_every_place_of_the_body_and_little_else() {
    for (floor, mut rng) in floors() {
        let mesh = Mesh::new(&floor, KEPT, &EVERYWHERE, REACH).unwrap();
        for at in (0..3000).map(|_| point(&mut rng)) {
            let room = edges(&floor).map(|wall| distance_to(wall, at)).fold(f64::MAX, f64::min);
            let room = if floor.contains(&at) { room } else { -room };
            let is_held =
                mesh.triangles.iter().any(|it| weights(it, at).iter().all(|&part| part >= 0.0));
            assert!(if is_held { room > KEPT - 0.35 * REACH } else { room < KEPT }, "{at:?}");
        }
    }
}

#[test]
fn a_lattice_gives_a_triangle_the_squares_near_it() {
    let (floor, mut rng) = floors().last().unwrap();
    let mesh = Mesh::new(&floor, KEPT, &EVERYWHERE, REACH).unwrap();
    let lattice = Lattice::new(&mesh, 0.1, REACH);
    for at in (0..200).map(|_| point(&mut rng)) {
        let speck = lattice.areas(&Rect::new(at, at + Coord { x: 1e-4, y: 1e-4 }).into());
        let Some(square) = speck.iter().position(|&area| area > 1e-9) else { continue };
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.corners;
            let is_inside = weights(triangle, at).iter().all(|&part| part >= 0.0);
            let gaps =
                segments(&[a, b, c, a]).map(|side| distance_to(side, at)).collect::<Vec<_>>();
            let gap = if is_inside { 0.0 } else { gaps.into_iter().fold(f64::MAX, f64::min) };
            let is_given = lattice.near(triangle.corners, REACH).any(|row| row.contains(&square));
            assert!(if is_given { gap < REACH + 0.072 } else { gap > REACH - 0.072 }, "{at:?}");
        }
    }
}

#[test]
fn any_potential_rises_no_less_than_it_says_and_is_no_larger() {
    for (floor, mut rng) in floors() {
        let mesh = Mesh::new(&floor, KEPT, &EVERYWHERE, REACH).unwrap();
        let slopes = |_| std::array::from_fn(|_| rng.random_range(-1.0..1.0));
        let slopes: Vec<Slopes> = (0..mesh.nodes).map(slopes).collect();
        let potential = Potential::new(mesh, &slopes);
        let mesh = &potential.mesh;
        for (triangle, rise) in mesh.triangles.iter().zip(potential.rises()).step_by(7) {
            let at = triangle.corners.into_iter().fold(Coord::zero(), |sum, it| sum + it / 3.0);
            let most = potential.most(Spot { at, metres: 0.0 });
            let mut least = f64::MAX;
            for turned in (0..1000).map(|number| f64::from(number) * TAU / 1000.0) {
                let [here, further] = [at, at + toward(mesh.heading + turned)]
                    .map(|point| naive_value(&slopes, triangle, point, turned));
                assert!(here.abs() <= most + 1e-9);
                least = least.min(further - here);
            }
            assert!(
                rise <= least + 1e-6 && least - rise <= 0.1 * least.abs() + 0.02,
                "{rise} {least}"
            );
        }
    }
}

#[test]
fn the_program_finds_nearly_the_turning_of_lanes_along_a_hall_at_any_angle() {
    for degrees in [0.0, 17.0] {
        let floor = hall(12.0, 3.0).rotate_around_center(degrees);
        let mesh = Mesh::new(&floor, KEPT, &EVERYWHERE, REACH).unwrap();
        let lattice = Lattice::new(&mesh, 0.3, REACH);
        let mut program = Program::new(&mesh, &lattice, &lattice.areas(&floor), REACH, -1.0);
        (0..600).for_each(|_| program.advance());
        let area = |triangle: &Triangle| geo::Triangle::from(triangle.corners).unsigned_area();
        let areas: Vec<_> = mesh.triangles.iter().map(area).collect();
        let rises = Potential::new(mesh, &program.slopes()).rises();
        let sum: f64 = rises.iter().zip(&areas).map(|(rise, area)| rise * area).sum();
        let over_lanes = sum / areas.iter().sum::<f64>() / (PI / (12.0 - 2.0 * KEPT));
        assert!((0.85..=1.0).contains(&over_lanes), "{over_lanes} at {degrees}°");
    }
}
