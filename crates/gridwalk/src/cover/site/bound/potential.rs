//! A potential: radians for each place and heading, which change by no more than the heading does.
//!
//! What a drive gains in potential, only turning can take away again. So where the potential rises
//! along every heading, each metre forces some turning. It is linear over each triangle of a mesh
//! and between [`HEADINGS`] headings, and the opposite heading has the opposite value.

use std::array::from_fn;
use std::f64::consts::{FRAC_PI_2, PI};

use geo::Coord;

use super::mesh::{Mesh, Spot, Triangle};
use crate::geometry::{Vector, toward};

/// In half a turn, from the mesh's own heading on, and the radians between two.
pub(super) const HEADINGS: usize = 16;
pub(super) const STEP: f64 = PI / HEADINGS as f64;
/// No potential is larger, as it changes its sign within half a turn.
pub(super) const LARGEST: f64 = FRAC_PI_2;
/// The headings of each step at which the rise is worked out.
const SAMPLES: usize = 8;

/// At one node, the change from each heading to the next, in steps from -1 to 1.
pub(super) type Slopes = [f32; HEADINGS];

pub(super) struct Potential {
    pub mesh: Mesh,
    /// At each node, up to and with the heading half a turn on.
    values: Vec<[f64; HEADINGS + 1]>,
}

impl Potential {
    pub fn new(mesh: Mesh, slopes: &[Slopes]) -> Self {
        let values = |slopes: &Slopes| {
            let changes = slopes.map(|slope| STEP * f64::from(slope).clamp(-1.0, 1.0));
            let first = -changes.iter().sum::<f64>() / 2.0;
            from_fn(|heading| first + changes[..heading].iter().sum::<f64>())
        };
        Self { mesh, values: slopes.iter().map(values).collect() }
    }

    /// Radians that it does not exceed within `spot`, with any heading.
    pub fn most(&self, spot: Spot) -> f64 {
        let within = |triangle: &Triangle| {
            let planes = self.values[triangle.nodes[0]].into_iter().zip(self.gradients(triangle));
            let most = |(value, gradient): (f64, Coord)| {
                (value + gradient.dot(spot.at - triangle.corners[0])).abs()
                    + gradient.norm() * spot.metres
            };
            planes.map(most).fold(0.0, f64::max)
        };
        self.mesh.at(spot).map(within).fold(0.0, f64::max).min(LARGEST)
    }

    /// For each triangle, radians by which it rises along any metre driven there. They may be negative.
    pub fn rises(&self) -> Vec<f64> {
        let share = |sample: usize| sample as f64 / SAMPLES as f64;
        let ways: [_; HEADINGS * SAMPLES + 1] =
            from_fn(|sample| toward(self.mesh.heading + STEP * share(sample)));
        let within_step = |(step, &[from, to]): (usize, &[Coord; 2])| {
            let along = |sample: usize| {
                ways[step * SAMPLES + sample].dot(from + (to - from) * share(sample))
            };
            // Between two samples a function dips by at most an eighth of its second derivative.
            let bend = STEP * (STEP * from.norm().max(to.norm()) + 2.0 * (to - from).norm());
            (0..=SAMPLES).map(along).fold(f64::MAX, f64::min) - bend * share(1).powi(2) / 8.0
        };
        let rise = |triangle| {
            let gradients = self.gradients(triangle);
            gradients.array_windows().enumerate().map(within_step).fold(f64::MAX, f64::min)
        };
        self.mesh.triangles.iter().map(rise).collect()
    }

    /// For each heading.
    fn gradients(&self, triangle: &Triangle) -> [Coord; HEADINGS + 1] {
        let [a, b, c] = triangle.nodes.map(|node| &self.values[node]);
        let [to_b, to_c] = triangle.gradients();
        from_fn(|at| to_b * (b[at] - a[at]) + to_c * (c[at] - a[at]))
    }
}
