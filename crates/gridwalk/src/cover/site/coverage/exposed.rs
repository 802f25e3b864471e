//! The ground that a few passes answer for, in a form that prices others in their place quickly.
//!
//! It is a list of stretches of scanlines. Vector instructions cut four at a time by each pass,
//! with no search and no branch. O(stretches) for each price.

use geo::{Coord, Line};
use wide::f32x4;

use crate::geometry::Axes;

const WIDTH: usize = 4;
/// After so many groups, a price looks whether it is too high already.
const GROUPS_A_LOOK: usize = 4;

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
struct Group {
    y: [f32; WIDTH],
    left: [f32; WIDTH],
    right: [f32; WIDTH],
}

/// From and to where along each row.
type Spans = (f32x4, f32x4);

impl Exposed {
    /// The most passes that are priced together.
    pub const MOST_PASSES: usize = 3;

    /// Empties it, for a tool of this `radius` in metres.
    pub(super) fn reset(&mut self, axes: Axes, origin: Coord, radius: f64) {
        (self.axes, self.origin, self.radius) = (axes, origin, (radius / axes.unit) as f32);
        self.groups.clear();
        (self.count, self.missed_now) = (0, 0.0);
    }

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
        let length = |(left, right): Spans| (right - left).fast_max(f32x4::ZERO);
        let both = |a: Spans, b: Spans| (a.0.fast_max(b.0), a.1.fast_min(b.1));
        let area = |missed: f32x4| {
            f64::from(missed.to_array().into_iter().sum::<f32>()) * self.axes.unit.powi(2)
        };
        let mut missed = f32x4::ZERO;
        for (number, group) in self.groups.iter().enumerate() {
            if number % GROUPS_A_LOOK == GROUPS_A_LOOK - 1 && area(missed) >= most {
                return None;
            }
            let (y, whole) = (f32x4::from_array(group.y), (group.left.into(), group.right.into()));
            let swept = |capsule: &Option<Capsule>| match capsule {
                Some(capsule) => both(whole, capsule.spans(y)),
                None => (whole.0, whole.0),
            };
            let (a, b, c) = (swept(&capsules[0]), swept(&capsules[1]), swept(&capsules[2]));
            let twice = length(both(a, b)) + length(both(a, c)) + length(both(b, c));
            missed += length(whole) - length(a) - length(b) - length(c) + twice
                - length(both(both(a, b), c));
        }
        Some(area(missed)).filter(|&area| area < most)
    }
}

/// The points within a radius of a segment, which rises from `low` by `way`.
#[derive(Clone, Copy)]
struct Capsule {
    low: [f32x4; 2],
    way: [f32x4; 2],
    per_rise: f32x4,
    /// How far its left side lies above the segment.
    lift: f32x4,
    radius_squared: f32x4,
}

impl Capsule {
    fn new([a, b]: [Coord; 2], radius: f32) -> Self {
        /// Stands in for the rise and the length of a segment that has none.
        const TINY: f32 = 1e-9;
        let (low, way) = if a.y <= b.y { (a, b - a) } else { (b, a - b) };
        let (x, y) = (way.x as f32, way.y as f32);
        Self {
            low: [low.x as f32, low.y as f32].map(f32x4::splat),
            way: [x, y].map(f32x4::splat),
            per_rise: f32x4::splat(y.max(TINY).recip()),
            lift: f32x4::splat(radius * x / (x * x + y * y).sqrt().max(TINY)),
            radius_squared: f32x4::splat(radius * radius),
        }
    }

    /// Each end of a span lies on the circle round one point of the segment. A row that passes
    /// the capsule by gets a span of no length.
    #[inline(always)]
    fn spans(&self, y: f32x4) -> Spans {
        let y = y - self.low[1];
        let circle = |level: f32x4| {
            let share = (level * self.per_rise).fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
            let rise = y - share * self.way[1];
            let half = (self.radius_squared - rise * rise).fast_max(f32x4::ZERO).sqrt();
            (self.low[0] + share * self.way[0], half)
        };
        let (left, right) = (circle(y - self.lift), circle(y + self.lift));
        (left.0 - left.1, right.0 + right.1)
    }
}
