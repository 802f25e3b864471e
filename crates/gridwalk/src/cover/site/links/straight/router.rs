//! Finds the transit between any two places, off the crop and away from the walls where it can.

use std::borrow::Borrow;
use std::sync::Arc;

use geo::{Coord, Line};

use super::astar::{Endpoint, Tree};
use super::crop::Crop;
use super::roadmap::{Hop, Roadmap};
use super::widen::Widener;
use crate::cover::site::links::{Known, Memo};
use crate::cover::site::route::Stop;
use crate::cover::site::space::FreeSpace;
use crate::geometry::{Vector, reverse, segments, toward, turn};
use crate::machine::{Gear, Segment};

/// The transits whose times are remembered.
const MEMORY: usize = 2_000_000;
/// In lane spacings: the way from a strip to the one beside it.
const LONGEST_STEP: f64 = 1.5;
/// The places whose ways into a roadmap are remembered.
const PLACES_KEPT: usize = 100_000;

/// The ways round a crop and along its lanes.
struct Headland<'a> {
    crop: Arc<Crop>,
    /// Of the lanes in each of its zones.
    headings: Vec<Option<f64>>,
    ways: RoadmapSearch<Roadmap<'a>>,
}

pub(crate) struct Router<'a> {
    ways: RoadmapSearch<&'a Roadmap<'a>>,
    headland: Option<Headland<'a>>,
    known: Memo<[[u64; 3]; 2], f64>,
}

impl<'a> Router<'a> {
    pub fn new(roadmap: &'a Roadmap<'a>) -> Self {
        Self { ways: RoadmapSearch::new(roadmap), headland: None, known: Memo::new(MEMORY) }
    }

    /// Keeps to the headland of `crop`, whose zones have these `headings`, and to the `lanes` given.
    pub(super) fn around(
        &self,
        crop: &Arc<Crop>,
        headings: Vec<Option<f64>>,
        lanes: &[Vec<Coord>],
    ) -> Self {
        let ways = RoadmapSearch::new(Roadmap::around(self.space(), crop, lanes));
        let headland = Some(Headland { crop: crop.clone(), headings, ways });
        Self { headland, ..Self::new(self.ways.roadmap) }
    }

    pub fn space(&self) -> &'a FreeSpace {
        self.ways.roadmap.space
    }

    /// Of the transit, with the turns at both ends; infinite if there is none.
    pub fn seconds(&self, from: Stop, to: Stop) -> f64 {
        let find = || self.way(from, to).map_or(f64::INFINITY, |way| self.time(from, &way, to));
        self.known.get_or_find([from.key(), to.key()], find)
    }

    /// The same, by a search that ends at `limit`. It takes any headland to be in one piece.
    pub fn seconds_below(&self, from: Stop, to: Stop, limit: f64) -> Known {
        // No way turns less than the straight one.
        let least = self.time(from, &[from.at, to.at], to);
        if least >= limit {
            return Known::AtLeast(least);
        }
        let way = self.way_below(from, to, None, limit);
        way.map_or(Known::AtLeast(limit), |way| Known::Exactly(self.time(from, &way, to)))
    }

    /// The transit's corners, both ends included.
    pub fn way(&self, from: Stop, to: Stop) -> Option<Vec<Coord>> {
        self.widened_way(from, to, None)
    }

    pub(super) fn widened_way(
        &self,
        from: Stop,
        to: Stop,
        widener: Option<&Widener>,
    ) -> Option<Vec<Coord>> {
        self.way_below(from, to, widener, f64::INFINITY)
    }

    fn way_below(
        &self,
        from: Stop,
        to: Stop,
        widener: Option<&Widener>,
        limit: f64,
    ) -> Option<Vec<Coord>> {
        let (space, straight) = (self.space(), Line::new(from.at, to.at));
        // A link may cut the edge of a crop, as a U-turn does, but may not cross a strip of it.
        let aside = from.heading.map_or(straight.delta().norm(), |heading| {
            toward(heading).cross(straight.delta()).abs()
        });
        let is_link = space.is_short(straight)
            && (self.headland.is_none()
                || straight.delta().norm() <= LONGEST_STEP * space.spacing()
                || (is_u_turn(from, to) && aside <= LONGEST_STEP * space.spacing()));
        if is_link && space.clearance.clear(straight) {
            return Some(vec![from.at, to.at]);
        }
        let tidy = self.headland.as_ref().and_then(|it| self.on_headland(it, from, to, limit));
        if tidy.is_none() && self.headland.is_some() && limit.is_finite() {
            return None;
        }
        let roadmap = match &self.headland {
            Some(headland) if tidy.is_some() => &headland.ways.roadmap,
            _ => self.ways.roadmap,
        };
        let mut way = tidy.or_else(|| self.ways.quickest(from, to, limit))?;
        way.dedup();
        Some(match widener {
            Some(widener) => widened(widener, &way, &|line| roadmap.is_clear(line)),
            None => way,
        })
    }

    fn on_headland(
        &self,
        headland: &Headland<'_>,
        from: Stop,
        to: Stop,
        limit: f64,
    ) -> Option<Vec<Coord>> {
        let (Headland { crop, headings, ways }, straight) = (headland, Line::new(from.at, to.at));
        let clears = |line| self.space().clearance.clear(line);
        if crop.is_along_lanes(straight, headings) && clears(straight) {
            return Some(vec![from.at, to.at]);
        }
        // Each is where the headland begins, seen as a drive away from the stop.
        let exits = |stop: Stop| {
            let exits = crop
                .exits(stop.at, headings)
                .into_iter()
                .filter(move |&exit| clears(Line::new(stop.at, exit)));
            exits.map(move |at| {
                if at == stop.at { stop } else { Stop::new(at, Some((at - stop.at).heading())) }
            })
        };
        let entries: Vec<_> = exits(to.turned_round()).map(Stop::turned_round).collect();
        let pairs = exits(from).flat_map(|exit| entries.iter().map(move |&entry| (exit, entry)));
        let (drive, mut best, mut limit) = (self.space().machine.drive, None, limit);
        for (exit, entry) in pairs {
            let ends = drive.driving((exit.at - from.at).norm() + (to.at - entry.at).norm());
            let Some(way) = ways.quickest(exit, entry, limit - ends) else { continue };
            let way = [&[from.at][..], &way, &[to.at]].concat();
            let seconds = self.time(from, &way, to);
            if best.is_none() || seconds < limit {
                (best, limit) = (Some(way), seconds);
            }
        }
        best
    }

    /// The seconds over the corners of `way`, with the turns at both ends.
    pub(super) fn time(&self, from: Stop, way: &[Coord], to: Stop) -> f64 {
        let steps = segments(way).filter(|line| line.start != line.end);
        let moves = steps.map(|line| Segment::along(line, Gear::Forward));
        self.space().machine.drive.seconds_over(moves, [from.heading, to.heading])
    }
}

fn is_u_turn(from: Stop, to: Stop) -> bool {
    from.heading.zip(to.heading).is_some_and(|(from, to)| turn(reverse(from), to) < 1e-6)
}

/// A roadmap, and the ways into it from the places asked for so far, which are dear to find.
struct RoadmapSearch<R> {
    roadmap: R,
    entries: Memo<[u64; 2], Arc<[Hop]>>,
}

impl<'a, R: Borrow<Roadmap<'a>>> RoadmapSearch<R> {
    fn new(roadmap: R) -> Self {
        Self { roadmap, entries: Memo::new(PLACES_KEPT) }
    }

    fn quickest(&self, from: Stop, to: Stop, limit: f64) -> Option<Vec<Coord>> {
        let roadmap = self.roadmap.borrow();
        if roadmap.is_clear(Line::new(from.at, to.at)) {
            return Some(vec![from.at, to.at]);
        }
        let entries = [to, from].map(|Stop { at, .. }| {
            self.entries.get_or_find([at.x, at.y].map(f64::to_bits), || roadmap.entries(at).into())
        });
        // A tree lists its corners last first, so it is grown from the far end.
        let far = Endpoint { at: to.at, heading: to.heading.map(reverse), entries: &entries[0] };
        let near = Endpoint { at: from.at, heading: from.heading, entries: &entries[1] };
        let corners = Tree::between(roadmap, far, near, limit, |tree, arrival| {
            tree.corners(roadmap, arrival)
        })?;
        Some([&[from.at][..], &corners, &[to.at]].concat())
    }
}

/// Stretches that fail `is_clear` run along a lane, and stay where they are.
fn widened(widener: &Widener, way: &[Coord], is_clear: &impl Fn(Line) -> bool) -> Vec<Coord> {
    let runs = way.chunk_by(|&a, &b| is_clear(Line::new(a, b)));
    runs.flat_map(|run| if run.len() > 1 { widener.widen(run, is_clear) } else { run.to_vec() })
        .collect()
}
