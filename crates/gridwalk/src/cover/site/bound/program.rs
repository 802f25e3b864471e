//! Searches for the potential that forces the most turning on a sweep of some ground.
//!
//! That is a linear program. A triangle's rise is at most the potential's along each of some headings,
//! a square of ground has at most the rise of each triangle from which the tool reaches it, and the sum
//! over the ground is made greatest. The constraints' multipliers are *flows*: of driving, and of
//! sweeping. The method is Chambolle and Pock's, with diagonal steps and over-relaxation. A round takes
//! time in proportion to the triangles. The search may stop after any, as every potential gives a true bound.
//!
//! Lengths are in units of the mesh.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::lattice::Lattice;
use super::mesh::{Mesh, Triangle};
use super::potential::{HEADINGS, STEP, Slopes};
use crate::geometry::{Vector, toward};

/// One value for each heading of the potential, and one for each halfway to the next.
type Samples = [[f32; HEADINGS]; 2];

/// The factor by which each step overshoots. The method converges below 2.
const RELAXATION: f32 = 1.9;
/// The steps of the flows, and those of the slopes and of the rises as shares of what each could take
/// alone. From a slope's share of about 0.85 on, the search diverges.
const DRIVING_STEP: f32 = 1.8;
const SWEEPING_STEP: f32 = 4.0 * DRIVING_STEP;
const SLOPE_SHARE: f32 = 0.65;
const RISE_SHARE: f32 = 0.2;
/// A flow stops at this, as smaller numbers are slow to work with.
const LEAST_FLOW: f32 = 1e-20;
/// In radians a unit. A sweep may miss some ground, so a high rise on a little of it proves nothing.
const MOST_RISE: f32 = 0.15;
/// The answer is a mean that gives most weight to this share of the rounds, the last.
const AVERAGED: f32 = 0.2;
/// A square counts as within reach if its centre is, or is this share of its side too far.
const BEYOND_REACH: f64 = 0.2;

pub(super) struct Program {
    nodes: Vec<Node>,
    faces: Vec<Face>,
    /// The rise of each square that has ground, and its area.
    squares: Vec<(Rise, f32)>,
    /// For each face in turn, the squares within its reach and its flow of sweeping to each.
    sweeps: Vec<(u32, f32)>,
    least_rise: f32,
    cosines: Samples,
    sines: Samples,
    rounds: u32,
}

/// Here and in a face, each vector lies in one line of the cache.
#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Node {
    slopes: Slopes,
    mean: Slopes,
    /// The potential, a step ahead.
    ahead: Samples,
    /// What the program gains by a higher potential.
    pull: Samples,
    step: f32,
}

/// The program's part of a triangle.
#[repr(C, align(64))]
struct Face {
    driving: Samples,
    nodes: [usize; 3],
    gradients: [[f32; 2]; 2],
    rise: Rise,
    /// Scales its flows' steps: a small triangle has steep gradients.
    scale: f32,
    sweeps: Range<usize>,
}

#[derive(Clone, Copy, Default)]
struct Rise {
    value: f32,
    step: f32,
    ahead: f32,
    pull: f32,
}

impl Program {
    /// `ground` has the square metres in each square of the `lattice`, and `reach` is the tool's.
    /// It aims at no rise under `least_rise` radians a metre, which is negative.
    pub fn new(
        mesh: &Mesh,
        lattice: &Lattice,
        ground: &[f64],
        reach: f64,
        least_rise: f64,
    ) -> Self {
        let ways =
            [0.0, 0.5].map(|half| from_fn(|at| toward(mesh.heading + STEP * (at as f64 + half))));
        let mut program = Self {
            nodes: vec![Node::default(); mesh.nodes],
            faces: Vec::new(),
            squares: Vec::new(),
            sweeps: Vec::new(),
            least_rise: ((least_rise * mesh.unit) as f32).max(-MOST_RISE),
            cosines: ways.map(|ways| ways.map(|way| way.x as f32)),
            sines: ways.map(|ways| ways.map(|way| way.y as f32)),
            rounds: 0,
        };
        let mut numbers = vec![None; ground.len()];
        for triangle in &mesh.triangles {
            let first = program.sweeps.len();
            for square in
                lattice.near(triangle.corners, reach + BEYOND_REACH * lattice.side()).flatten()
            {
                let area = (ground[square] / mesh.unit.powi(2)) as f32;
                if area > f32::EPSILON {
                    let number = *numbers[square].get_or_insert_with(|| {
                        program.squares.push((Rise::default(), area));
                        program.squares.len() as u32 - 1
                    });
                    program.sweeps.push((number, 0.0));
                }
            }
            program.add_face(triangle, mesh.unit, first..program.sweeps.len());
        }
        for node in program.nodes.iter_mut().filter(|node| node.step > 0.0) {
            node.step = SLOPE_SHARE / node.step;
        }
        program.squares.iter_mut().for_each(|(rise, _)| rise.step = rise.step.recip());
        program
    }

    /// Adds to the `step` of its nodes and squares how hard it can pull at them.
    fn add_face(&mut self, triangle: &Triangle, unit: f64, sweeps: Range<usize>) {
        let [to_b, to_c] = triangle.gradients().map(|gradient| gradient * unit);
        let norms = [to_b + to_c, to_b, to_c].map(|gradient| gradient.norm() as f32);
        let steepness = norms.iter().sum::<f32>().max(0.5);
        let scale = steepness.powi(-2);
        for (node, norm) in triangle.nodes.into_iter().zip(norms) {
            self.nodes[node].step += DRIVING_STEP * norm / steepness;
        }
        let sweeping = 2.0 * SWEEPING_STEP * scale;
        for &(square, _) in &self.sweeps[sweeps.clone()] {
            self.squares[square as usize].0.step += sweeping;
        }
        let driving = (2 * HEADINGS) as f32 * DRIVING_STEP * scale / RISE_SHARE;
        self.faces.push(Face {
            nodes: triangle.nodes,
            gradients: [to_b, to_c].map(|gradient| [gradient.x as f32, gradient.y as f32]),
            rise: Rise {
                step: (driving + sweeping * sweeps.len() as f32).recip(),
                ..Rise::default()
            },
            driving: Samples::default(),
            scale,
            sweeps,
        });
    }

    /// Keeps the potential of a node at 0.
    pub fn hold(&mut self, node: usize) {
        self.nodes[node].step = 0.0;
    }

    /// Takes one round. Every processor gives the same numbers.
    pub fn advance(&mut self) {
        dispatch!(Level::new(), simd => self.round(simd));
    }

    #[inline(always)]
    fn round<S: Simd>(&mut self, simd: S) {
        self.rounds += 1;
        let weight = (1.0 / (AVERAGED * self.rounds as f32)).min(1.0);
        for node in &mut self.nodes {
            node.advance(simd, weight);
        }
        for (rise, area) in &mut self.squares {
            rise.advance(self.least_rise);
            rise.pull = *area;
        }
        for face in &mut self.faces {
            face.rise.advance(self.least_rise);
            let mut pull = -face.drive(simd, &mut self.nodes, [&self.cosines, &self.sines]);
            let (step, ahead) = (SWEEPING_STEP * face.scale, face.rise.ahead);
            for (square, flow) in &mut self.sweeps[face.sweeps.clone()] {
                let (square, _) = &mut self.squares[*square as usize];
                *flow += RELAXATION * (step * (square.ahead - ahead)).max(LEAST_FLOW - *flow);
                square.pull -= *flow;
                pull += *flow;
            }
            face.rise.pull = pull;
        }
    }

    /// For each node.
    pub fn slopes(&self) -> Vec<Slopes> {
        self.nodes.iter().map(|node| node.mean).collect()
    }
}

impl Node {
    /// The new slopes get this `weight` in the mean.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, weight: f32) {
        let [at_headings, halfway] = std::mem::take(&mut self.pull);
        let halfway = load(simd, &halfway);
        // A slope lowers the potential up to its heading, and raises it from the next on.
        let up_to = running_sums(load(simd, &at_headings) + halfway);
        let pull = (halfway + up_to[HEADINGS - 1]) * 0.5 - up_to;
        let (old, mean) = (load(simd, &self.slopes), load(simd, &self.mean));
        let new = (old + pull * (STEP as f32 * self.step)).max(-1.0).min(1.0);
        self.slopes = (old + (new - old) * RELAXATION).to_array();
        self.mean = (mean + (new - mean) * weight).to_array();

        let changes = (new + new - old) * STEP as f32;
        let up_to = running_sums(changes);
        let next = up_to - up_to[HEADINGS - 1] / 2.0;
        self.ahead = [(next - changes).to_array(), (next - changes * 0.5).to_array()];
    }
}

impl Face {
    /// Advances its flows of driving, pulls at its nodes with them, and returns their sum.
    #[inline(always)]
    fn drive<S: Simd>(
        &mut self,
        simd: S,
        nodes: &mut [Node],
        [cosines, sines]: [&Samples; 2],
    ) -> f32 {
        let ([a, b, c], [to_b, to_c]) = (self.nodes, self.gradients);
        let mut all = f32x16::splat(simd, 0.0);
        for half in 0..2 {
            let (cosines, sines) = (load(simd, &cosines[half]), load(simd, &sines[half]));
            let (to_b, to_c) =
                (cosines * to_b[0] + sines * to_b[1], cosines * to_c[0] + sines * to_c[1]);
            let at_a = load(simd, &nodes[a].ahead[half]);
            let rise = to_b * (load(simd, &nodes[b].ahead[half]) - at_a)
                + to_c * (load(simd, &nodes[c].ahead[half]) - at_a);
            let old = load(simd, &self.driving[half]);
            let new =
                (old - (rise - self.rise.ahead) * (DRIVING_STEP * self.scale)).max(LEAST_FLOW);
            let flow = old + (new - old) * RELAXATION;
            self.driving[half] = flow.to_array();
            add(simd, &mut nodes[a].pull[half], -(to_b + to_c) * flow);
            add(simd, &mut nodes[b].pull[half], to_b * flow);
            add(simd, &mut nodes[c].pull[half], to_c * flow);
            all += flow;
        }
        all.reduce_sum()
    }
}

impl Rise {
    #[inline(always)]
    fn advance(&mut self, least: f32) {
        let change = (self.value + self.step * self.pull).clamp(least, MOST_RISE) - self.value;
        self.ahead = self.value + 2.0 * change;
        self.value += RELAXATION * change;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32; HEADINGS]) -> f32x16<S> {
    f32x16::load_array_ref(simd, values)
}

#[inline(always)]
fn add<S: Simd>(simd: S, values: &mut [f32; HEADINGS], terms: f32x16<S>) {
    *values = (load(simd, values) + terms).to_array();
}

/// The sum up to and with each term.
#[inline(always)]
fn running_sums<S: Simd>(mut sums: f32x16<S>) -> f32x16<S> {
    sums += sums.shift_elements_right::<1>(0.0);
    sums += sums.shift_elements_right::<2>(0.0);
    sums += sums.shift_elements_right::<4>(0.0);
    sums + sums.shift_elements_right::<8>(0.0)
}
