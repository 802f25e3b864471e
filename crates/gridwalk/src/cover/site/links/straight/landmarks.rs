//! Lower bounds on the driving between a roadmap's corners, from their distances to a few of them.
//!
//! Two corners are at least as far apart as their distances to a landmark differ (Goldberg and
//! Harrelson). Unlike the straight line, that knows of walls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::roadmap::Hop;
use crate::simd::{Baseline, baseline};

const COUNT: usize = 8;

/// Seconds from each landmark.
type Seconds = f32x8<Baseline>;

pub(super) struct Landmarks {
    /// For each corner, the seconds of driving from each landmark.
    seconds: Vec<Seconds>,
    /// More than single precision adds to a difference of those.
    error: f32,
}

/// A corner that is nearer to a landmark than `least`, or farther than `most`, is at least the
/// difference from the goal.
pub(super) struct Goal<'a> {
    seconds: &'a [Seconds],
    least: Seconds,
    most: Seconds,
}

impl Landmarks {
    /// Each is the corner farthest from those before.
    pub fn new(hops: &[Vec<Hop>]) -> Self {
        let (mut nearest, mut longest) = (vec![f64::INFINITY; hops.len()], 0.0_f32);
        let found: [_; COUNT] = std::array::from_fn(|_| {
            let farthest = (0..hops.len()).max_by(|&a, &b| nearest[a].total_cmp(&nearest[b]));
            let found = farthest.map_or(Vec::new(), |corner| driving_from(hops, corner));
            nearest.iter_mut().zip(&found).for_each(|(nearest, &it)| *nearest = nearest.min(it));
            found
        });
        // Corners that are cut off from a landmark all get 0, which bounds nothing among them.
        let mut single = |seconds: f64| {
            let seconds = if seconds.is_finite() { seconds as f32 } else { 0.0 };
            longest = longest.max(seconds);
            seconds
        };
        let of = |corner: usize| {
            Seconds::load_array(baseline(), found.each_ref().map(|it| single(it[corner])))
        };
        let seconds = (0..hops.len()).map(of).collect();
        Self { seconds, error: 8.0 * f32::EPSILON * longest }
    }

    /// A place with these ways into the roadmap.
    pub fn goal(&self, entries: &[Hop]) -> Goal<'_> {
        let (mut least, mut most) =
            (Seconds::splat(baseline(), f32::MAX), Seconds::splat(baseline(), f32::MIN));
        for entry in entries {
            let (corner, way) = (self.seconds[entry.to as usize], entry.seconds as f32);
            let way = way * (1.0 - 4.0 * f32::EPSILON) - self.error;
            (least, most) = (least.min(corner + way), most.max(corner - way));
        }
        Goal { seconds: &self.seconds, least, most }
    }
}

impl Goal<'_> {
    /// Whether every way from `corner` takes longer than `seconds`.
    #[inline]
    pub fn is_beyond(&self, corner: u32, seconds: f64) -> bool {
        let corner = self.seconds[corner as usize];
        (self.least - corner).max(corner - self.most).simd_gt(seconds as f32).any_true()
    }
}

/// The seconds to each corner, with no turns. This is Dijkstra's search.
fn driving_from(hops: &[Vec<Hop>], start: usize) -> Vec<f64> {
    let mut seconds = vec![f64::INFINITY; hops.len()];
    seconds[start] = 0.0;
    // Positive floats are ordered as their bits are.
    let mut heap = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((bits, corner))) = heap.pop() {
        if bits > seconds[corner].to_bits() {
            continue;
        }
        for hop in &hops[corner] {
            let arrival = seconds[corner] + hop.seconds;
            if arrival < seconds[hop.to as usize] {
                seconds[hop.to as usize] = arrival;
                heap.push(Reverse((arrival.to_bits(), hop.to as usize)));
            }
        }
    }
    seconds
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn they_never_rule_out_the_quickest_way_and_mostly_one_of_half_its_time() {
        let (rng, mut ruled_out, mut tried) = (&mut Rng::seed_from_u64(0), 0, 0);
        for corners in 1..40 {
            // Some of these graphs fall apart.
            let mut hops = vec![Vec::new(); corners];
            let mut quickest = vec![vec![f64::INFINITY; corners]; corners];
            let mut hop = || Hop {
                to: rng.random_range(0..corners as u32),
                heading: 0.0,
                seconds: rng.random_range(0.0..1e4),
            };
            for _ in 0..corners * 5 / 4 {
                let (from, hop) = (hop().to, hop());
                for (from, to) in [(from as usize, hop.to), (hop.to as usize, from)] {
                    hops[from].push(Hop { to, ..hop });
                    quickest[from][to as usize] = quickest[from][to as usize].min(hop.seconds);
                }
            }
            // Floyd and Warshall's method.
            for by in 0..corners {
                quickest[by][by] = 0.0;
                for (from, to) in (0..corners * corners).map(|at| (at / corners, at % corners)) {
                    quickest[from][to] =
                        quickest[from][to].min(quickest[from][by] + quickest[by][to]);
                }
            }
            let (landmarks, entries) = (Landmarks::new(&hops), [hop(), hop()]);
            let goal = landmarks.goal(&entries);
            for (corner, quickest) in (0..).zip(&quickest) {
                let [one, other] = entries.map(|entry| quickest[entry.to as usize] + entry.seconds);
                let seconds = one.min(other);
                assert!(!goal.is_beyond(corner, seconds), "{corner} of {corners}");
                ruled_out += usize::from(goal.is_beyond(corner, seconds / 2.0));
                tried += usize::from(seconds.is_finite());
            }
        }
        assert!(2 * ruled_out > tried, "{ruled_out} of {tried}");
    }
}
