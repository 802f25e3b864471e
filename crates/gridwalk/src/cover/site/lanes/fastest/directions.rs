//! The directions in which the edges of the work run.

use std::f64::consts::{FRAC_PI_2, PI};

use geo::{Coord, Line};

use crate::cover::site::space::Region;
use crate::geometry::{EdgeIndex, Vector, distance_to, rings, segments, simplified_ring, skew};
use crate::sorting::SortByNumber;

/// Directions this close, in radians, are one.
const SAME_WALL: f64 = 0.07;
/// The most directions that one room takes from its own edges.
const PEAKS: usize = 5;
/// A direction needs this share of the votes.
const LEAST_PEAK: f64 = 0.04;
/// A vote counts this much in the bins beside its own.
const SPILL: f64 = 0.6;
/// In site margins: how far edges are straightened to hide the steps of pixels.
const STAIRS: f64 = 3.0;
/// In lane spacings: the same for wiggles that no lane could follow.
const WIGGLES: f64 = 0.25;
/// In lane spacings: an edge has a direction from this length on, and its vote grows from that.
const SHORTEST_WALL: f64 = 1.5;
const TELLING_WALL: f64 = 3.0;
const LEAST_VOTE: f64 = 0.01;
const MOST_VOTE: f64 = 30.0;
/// A room's direction snaps to the building's within this many radians over its votes.
const SNAP: f64 = 30.0;
const LEAST_SNAP: f64 = 0.012;
const MOST_SNAP: f64 = 0.3;

pub(crate) struct EdgeDirections {
    /// The edges without their pixel steps.
    walls: EdgeIndex,
    spacing: f64,
    /// The directions of the region's edges, the commonest first. There is at least one.
    pub common: Vec<f64>,
}

/// A direction from 0 to π, and its weight.
pub(super) type Vote = (f64, f64);

impl EdgeDirections {
    pub fn new(region: &Region<'_>) -> Self {
        let space = region.space;
        let (spacing, mut lines) = (space.spacing(), Vec::new());
        let near = space.room() + spacing;
        let borders = |line: &Line| {
            let middle = (line.start + line.end) / 2.0;
            region.nearest_place(middle).is_some_and(|(at, _)| (at - middle).norm() < near)
        };
        for ring in rings(&space.work) {
            let tolerance = (STAIRS * space.margin).max(WIGGLES * spacing);
            lines.extend(segments(&simplified_ring(ring, tolerance, |_| true)).filter(borders));
        }
        let walls = EdgeIndex::new(lines.iter().map(|&line| (line, ())));
        let mut directions = Self { walls, spacing, common: Vec::new() };
        let votes = lines.iter().map(|&line| {
            let (heading, weight) = directions.vote(line);
            (heading, weight * line.delta().norm())
        });
        directions.common = peaks(votes.collect());
        if directions.common.is_empty() {
            directions.common.push(0.0);
        }
        directions
    }

    /// The edge nearest to `point`, if it is no further than `within` and long enough to have a
    /// direction: a speck simplifies to its diagonal.
    pub(super) fn wall(&self, point: Coord, within: f64) -> Option<Line> {
        let (line, ()) = self.walls.nearest(point)?;
        let is_long = line.delta().norm() > SHORTEST_WALL * self.spacing;
        (is_long && distance_to(line, point) <= within).then_some(line)
    }

    /// A long edge tells its direction better than a short one, which may be a stair of pixels.
    pub(super) fn vote(&self, wall: Line) -> Vote {
        let way = wall.delta();
        (
            way.heading().rem_euclid(PI),
            (way.norm() / self.spacing - TELLING_WALL).clamp(LEAST_VOTE, MOST_VOTE),
        )
    }

    /// The directions worth trying in a room whose edges cast these votes.
    pub(super) fn choices(&self, votes: Vec<Vote>) -> Vec<f64> {
        let main = [self.common[0], self.common[0] + FRAC_PI_2];
        let size = votes.iter().map(|vote| vote.1).sum::<f64>();
        // The few short edges of a small room say little, so it follows the building.
        let tolerance = (SNAP / size).clamp(LEAST_SNAP, MOST_SNAP);
        let mut own = peaks(votes);

        own.extend(own.first().map(|first| first + FRAC_PI_2));
        let snapped = own.into_iter().map(|heading| {
            main.into_iter().find(|&main| skew(main, heading) < tolerance).unwrap_or(heading)
        });
        let mut choices = Vec::new();
        for heading in snapped.chain(main) {
            if choices.iter().all(|&other| skew(other, heading) > SAME_WALL) {
                choices.push(heading);
            }
        }
        choices
    }
}

/// The medians of the heaviest bunches of votes, the heaviest first.
fn peaks(mut votes: Vec<Vote>) -> Vec<f64> {
    const BINS: usize = 90;
    let weight = |votes: &[Vote]| votes.iter().map(|vote| vote.1).sum::<f64>();
    let (least, mut found) = (LEAST_PEAK * weight(&votes), Vec::new());
    while found.len() < PEAKS && !votes.is_empty() {
        let mut bins = [0.0; BINS];
        for &(heading, weight) in &votes {
            let bin = (heading / PI * BINS as f64).round() as usize + BINS;
            for (near, share) in [(bin - 1, SPILL), (bin, 1.0), (bin + 1, SPILL)] {
                bins[near % BINS] += share * weight;
            }
        }
        let top = (0..BINS).max_by(|&a, &b| bins[a].total_cmp(&bins[b])).unwrap_or(0);
        let centre = top as f64 * PI / BINS as f64;
        let mut bunch: Vec<_> =
            votes.extract_if(.., |vote| skew(vote.0, centre) < SAME_WALL).collect();
        let offset = |vote: &Vote| (vote.0 - centre + FRAC_PI_2).rem_euclid(PI);
        bunch.sort_rising(|it| offset(it));
        let mut below = weight(&bunch) / 2.0;
        if 2.0 * below <= least {
            break;
        }
        let median = bunch.iter().find(|vote| {
            below -= vote.1;
            below <= 0.0
        });
        found.extend(median.map(|vote| vote.0));
    }
    found
}
