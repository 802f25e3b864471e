//! The ground that a few passes answer for, in a form that prices others in their place quickly.
//!
//! It is a list of stretches of scanlines. Vector instructions cut eight at a time by each pass,
//! with no search and no branch. O(stretches) for each price.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8};
use geo::{Coord, Line};

use crate::geometry::Axes;

const WIDTH: usize = 8;
/// The groups that are added to a price between two looks at whether it is too high already.
const GROUPS_A_LOOK: usize = 2;

#[derive(Default)]
pub(crate) struct Exposed {
    axes: Axes,
    /// All else is measured from here, in the units of `axes`, so that single precision will do.
    origin: Coord,
    radius: f32,
    groups: Vec<Group>,
    count: usize,
    /// The square metres of it that are missed as things are.
    pub missed_now: f64,
}

/// Stretches that are priced together. Those not in use have no length.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Group {
    y: [f32; WIDTH],
    left: [f32; WIDTH],
    right: [f32; WIDTH],
}

/// From and to where along each row.
type Spans<S> = (f32x8<S>, f32x8<S>);

impl Exposed {
    /// The most passes that are priced together.
    pub const MOST_PASSES: usize = 3;

    /// Empties it, for a tool of this `radius` in metres.
    pub(super) fn reset(&mut self, axes: Axes, origin: Coord, radius: f64) {
        (self.axes, self.origin, self.radius) = (axes, origin, (radius / axes.unit) as f32);
        self.groups.clear();
        (self.count, self.missed_now) = (0, 0.0);
    }

    #[inline]
    pub(super) fn add(&mut self, row: usize, (left, right): (f64, f64), is_missed: bool) {
        if is_missed {
            self.missed_now += (right - left) * self.axes.unit.powi(2);
        }
        let y = (row as f64 - self.origin.y) as f32;
        let [left, right] = [left, right].map(|x| (x - self.origin.x) as f32);
        if let Some(group) = self.groups.last_mut() {
            let last = (self.count - 1) % WIDTH;
            if (group.y[last], group.right[last]) == (y, left) {
                group.right[last] = right;
                return;
            }
        }
        if self.count.is_multiple_of(WIDTH) {
            self.groups.push(Group::default());
        }
        let (group, at) = (&mut self.groups[self.count / WIDTH], self.count % WIDTH);
        (group.y[at], group.left[at], group.right[at]) = (y, left, right);
        self.count += 1;
    }

    /// How many stretches it has: a measure of the work of a price.
    pub fn len(&self) -> usize {
        self.count
    }

    /// The square metres of it that up to [`Self::MOST_PASSES`] miss, if they are under `most`.
    pub fn missed(&self, passes: &[Line], most: f64) -> Option<f64> {
        let mut capsules = [None; Self::MOST_PASSES];
        for (at, line) in passes.iter().enumerate() {
            let ends = [line.start, line.end].map(|end| self.axes.local(end) - self.origin);
            capsules[at] = Some(Capsule::new(ends, self.radius));
        }
        dispatch!(Level::new(), simd => self.missed_by(simd, &capsules, most))
    }

    #[inline(always)]
    fn missed_by<S: Simd>(
        &self,
        simd: S,
        capsules: &[Option<Capsule>; Self::MOST_PASSES],
        most: f64,
    ) -> Option<f64> {
        let area =
            |missed: [f32; 4]| f64::from(missed.into_iter().sum::<f32>()) * self.axes.unit.powi(2);
        // Each look adds these up, so they are four and not eight.
        let mut missed = f32x4::splat(simd, 0.0);
        for groups in self.groups.chunks(GROUPS_A_LOOK) {
            for group in groups {
                let y = f32x8::load_array(simd, group.y);
                let whole =
                    (f32x8::load_array(simd, group.left), f32x8::load_array(simd, group.right));
                let a = swept(&capsules[0], y, whole);
                let b = swept(&capsules[1], y, whole);
                let c = swept(&capsules[2], y, whole);
                let twice = length(both(a, b)) + length(both(a, c)) + length(both(b, c));
                let more = length(whole) - length(a) - length(b) - length(c) + twice
                    - length(both(both(a, b), c));
                let (low, high) = more.split();
                missed = missed + low + high;
            }
            if area(missed.to_array()) >= most {
                return None;
            }
        }
        Some(area(missed.to_array())).filter(|&area| area < most)
    }
}

#[inline(always)]
fn swept<S: Simd>(capsule: &Option<Capsule>, y: f32x8<S>, whole: Spans<S>) -> Spans<S> {
    match capsule {
        Some(capsule) => both(whole, capsule.spans(y)),
        None => (whole.0, whole.0),
    }
}

#[inline(always)]
fn length<S: Simd>((left, right): Spans<S>) -> f32x8<S> {
    (right - left).max(0.0)
}

#[inline(always)]
fn both<S: Simd>(a: Spans<S>, b: Spans<S>) -> Spans<S> {
    (a.0.max(b.0), a.1.min(b.1))
}

/// The points within a radius of a segment, which rises from `low` by `way`.
#[derive(Clone, Copy)]
struct Capsule {
    low: [f32; 2],
    way: [f32; 2],
    per_rise: f32,
    /// How far its left side lies above the segment.
    lift: f32,
    radius_squared: f32,
}

impl Capsule {
    fn new([a, b]: [Coord; 2], radius: f32) -> Self {
        /// Stands in for the rise and the length of a segment that has none.
        const TINY: f32 = 1e-9;
        let (low, way) = if a.y <= b.y { (a, b - a) } else { (b, a - b) };
        let (x, y) = (way.x as f32, way.y as f32);
        Self {
            low: [low.x as f32, low.y as f32],
            way: [x, y],
            per_rise: y.max(TINY).recip(),
            lift: radius * x / (x * x + y * y).sqrt().max(TINY),
            radius_squared: radius * radius,
        }
    }

    /// Each end of a span lies on the circle round one point of the segment. A row that passes
    /// the capsule by gets a span of no length.
    #[inline(always)]
    fn spans<S: Simd>(&self, y: f32x8<S>) -> Spans<S> {
        let y = y - self.low[1];
        let (left, right) = (self.circle(y, y - self.lift), self.circle(y, y + self.lift));
        (left.0 - left.1, right.0 + right.1)
    }

    /// The middle and half the length of the span at `y` of the circle whose centre is nearest to `level`.
    #[inline(always)]
    fn circle<S: Simd>(&self, y: f32x8<S>, level: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let share = (level * self.per_rise).max(0.0).min(1.0);
        let rise = y - share * self.way[1];
        let half = (-(rise * rise) + self.radius_squared).max(0.0).sqrt();
        (share * self.way[0] + self.low[0], half)
    }
}
