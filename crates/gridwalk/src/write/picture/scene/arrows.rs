//! Places arrows along routes, and keeps them apart on the picture. Arrows at like places on
//! neighbouring lanes would line up into streaks that look like a route. O(points + arrows tried).

use std::collections::HashMap;

use geo::Coord;

use crate::geometry::Vector;
use crate::write::timed_route::angle;

/// The mean pixels along a route between two places that are tried, and the most places tried.
const GAP: f64 = 130.0;
const MOST: f64 = 4000.0;
/// The least pixels between two arrows.
const APART: f64 = 44.0;
/// Multiples of this share never fall into step with the lanes' length.
const GOLDEN_SHARE: f64 = 0.618_033_988_749_895;
/// Steps that turn less than this are an arc, which has room for an arrow however short they are.
const SMOOTH: f64 = 15_f64.to_radians();

/// All lengths are in the scene's units.
pub(super) struct Arrows {
    gap: f64,
    apart: f64,
    /// The length of one arrow, with some room.
    length: f64,
    /// The way left to the next place to try, and how many have been.
    ahead: f64,
    tried: u32,
    by_square: HashMap<[i64; 2], Vec<Coord>>,
}

impl Arrows {
    /// For routes of `all` units in length, and arrows that are `pixels` long.
    pub fn new(zoom: f64, all: f64, pixels: f64) -> Self {
        let gap = (GAP / zoom).max(all / MOST);
        let (apart, length) = (APART / zoom, pixels / zoom);
        Self { gap, apart, length, ahead: 0.0, tried: 0, by_square: HashMap::new() }
    }

    /// The places and headings of the arrows on these lines.
    pub fn along(&mut self, lines: &[Vec<Coord>]) -> Vec<(Coord, f64)> {
        let mut places = Vec::new();
        for line in lines {
            for (index, pair) in line.windows(2).enumerate() {
                let (step, size) = (pair[1] - pair[0], (pair[1] - pair[0]).norm());
                let is_arc = index > 0
                    && angle(pair[0] - line[index - 1], step) < SMOOTH
                    && line
                        .get(index + 2)
                        .is_some_and(|&next| angle(step, next - pair[1]) < SMOOTH);
                let margin = (self.length / 2.0).min(size / 2.0);
                while self.ahead < size && (size >= self.length || is_arc) {
                    // Short steps, such as those between cells, have theirs in the middle.
                    let along = if size < self.apart { size / 2.0 } else { self.ahead };
                    let at = pair[0] + step * (along.clamp(margin, size - margin) / size);
                    places.extend(self.claim(at).then_some((at, step.heading())));
                    self.tried += 1;
                    self.ahead += self.gap * (0.5 + (f64::from(self.tried) * GOLDEN_SHARE).fract());
                }
                self.ahead = (self.ahead - size).max(0.0);
            }
        }
        places
    }

    /// Takes the place, unless another arrow is near.
    fn claim(&mut self, at: Coord) -> bool {
        let [x, y] = [at.x, at.y].map(|value| (value / self.apart).floor() as i64);
        let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
        let mut near = around.filter_map(|square| self.by_square.get(&square)).flatten();
        let is_free = near.all(|&other| (other - at).norm() >= self.apart);
        if is_free {
            self.by_square.entry([x, y]).or_default().push(at);
        }
        is_free
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_on_close_lanes_stay_apart_and_show_both_directions_all_over() {
        let lane = |row: u32| {
            let ends = if row.is_multiple_of(2) { [0.0, 400.0] } else { [400.0, 0.0] };
            ends.map(|x| Coord { x, y: 5.0 * f64::from(row) })
        };
        let places = Arrows::new(1.0, 32_000.0, 6.0).along(&[(0..80).flat_map(lane).collect()]);
        for (index, &(at, _)) in places.iter().enumerate() {
            assert!(places[..index].iter().all(|&(other, _)| (other - at).norm() >= APART));
        }
        for (left, top) in [(0.0, 0.0), (200.0, 0.0), (0.0, 200.0), (200.0, 200.0)] {
            let within = |at: Coord| {
                (0.0..200.0).contains(&(at.x - left)) && (0.0..200.0).contains(&(at.y - top))
            };
            for heading in [0.0, std::f64::consts::PI] {
                assert!(places.iter().any(|&(at, own)| within(at) && own == heading));
            }
        }
    }
}
