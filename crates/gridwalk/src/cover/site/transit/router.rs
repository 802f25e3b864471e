//! Finds the transit between any two places, off the crop and away from the walls where it can.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::HashMap;

use geo::{Coord, Line};

use super::astar::{Endpoint, Tree};
use super::roadmap::Hop;
use super::{Crop, Roadmap, Widener};
use crate::cover::site::path::{Path, StretchKind};
use crate::cover::site::space::{FreeSpace, Terminal};
use crate::geometry::{Vector, reverse, segments, toward, turn};

/// The transits whose times are remembered.
const MEMORY: usize = 2_000_000;
/// In lane spacings: the way from a strip to the one beside it.
const LONGEST_STEP: f64 = 1.5;
/// The places whose ways into a roadmap are remembered.
const PLACES_KEPT: usize = 100_000;

/// A place where a transit begins or ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub at: Coord,
    /// The way that the machine drives there; `None` where it may face any way.
    pub heading: Option<f64>,
}

impl Stop {
    pub fn start_of(strip: &Path) -> Self {
        Self {
            at: strip.points[0],
            heading: strip.stretches().next().map(|(line, _)| line.delta().heading()),
        }
    }

    pub fn end_of(strip: &Path) -> Self {
        Self {
            at: strip.end(),
            heading: strip.stretches().next_back().map(|(line, _)| line.delta().heading()),
        }
    }

    /// Where a trip from `terminal` is clear of the walls.
    pub fn leaving(Terminal { at, exit, .. }: Terminal) -> Self {
        Self { at: exit, heading: (at != exit).then(|| (exit - at).heading()) }
    }

    pub fn entering(terminal: Terminal) -> Self {
        Self::leaving(terminal).turned_round()
    }

    fn turned_round(self) -> Self {
        Self { heading: self.heading.map(reverse), ..self }
    }

    fn key(self) -> [u64; 3] {
        [self.at.x, self.at.y, self.heading.unwrap_or(f64::INFINITY)].map(f64::to_bits)
    }
}

/// The ways round a crop and along its lanes.
struct Headland<'a> {
    crop: &'a Crop,
    /// Of the lanes in each of its zones.
    headings: Vec<f64>,
    ways: Ways<Roadmap<'a>>,
}

pub(crate) struct Router<'a> {
    ways: Ways<&'a Roadmap<'a>>,
    headland: Option<Headland<'a>>,
    widener: Option<&'a Widener>,
    known: RefCell<HashMap<[[u64; 3]; 2], f64>>,
}

impl<'a> Router<'a> {
    pub fn new(roadmap: &'a Roadmap<'a>) -> Self {
        Self { ways: Ways::new(roadmap), headland: None, widener: None, known: RefCell::default() }
    }

    /// Keeps to the headland of `crop`, whose zones have these `headings`, and to the `lanes` given.
    pub fn around(self, crop: &'a Crop, headings: Vec<f64>, lanes: &[Line]) -> Self {
        let ways = Ways::new(Roadmap::around(self.space(), crop, lanes));
        Self {
            headland: Some(Headland { crop, headings, ways }),
            known: RefCell::default(),
            ..self
        }
    }

    pub fn widened_by(self, widener: Option<&'a Widener>) -> Self {
        Self { widener, known: RefCell::default(), ..self }
    }

    pub fn space(&self) -> &'a FreeSpace {
        self.ways.roadmap.space
    }

    /// Of the transit, with the turns at both ends; infinite if there is none.
    pub fn seconds(&self, from: Stop, to: Stop) -> f64 {
        self.known_seconds(from, to).unwrap_or_else(|| {
            let seconds = self.way(from, to).map_or(f64::INFINITY, |way| self.time(from, &way, to));
            let mut known = self.known.borrow_mut();
            if known.len() == MEMORY {
                known.clear();
            }
            known.insert([from.key(), to.key()], seconds);
            seconds
        })
    }

    /// The same, if it takes no search.
    pub fn known_seconds(&self, from: Stop, to: Stop) -> Option<f64> {
        RefCell::borrow(&self.known).get(&[from.key(), to.key()]).copied()
    }

    /// The transit's corners, both ends included.
    pub fn way(&self, from: Stop, to: Stop) -> Option<Vec<Coord>> {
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
        let tidy = self.headland.as_ref().and_then(|headland| self.on_headland(headland, from, to));
        let roadmap = match &self.headland {
            Some(headland) if tidy.is_some() => &headland.ways.roadmap,
            _ => self.ways.roadmap,
        };
        let mut way = tidy.or_else(|| self.ways.quickest(from, to))?;
        way.dedup();
        Some(match self.widener {
            Some(widener) => widened(widener, &way, &|line| roadmap.is_clear(line)),
            None => way,
        })
    }

    /// The whole of a trip over `strips`, to a terminal or to anywhere. `None` if a transit is lacking.
    pub fn drive(&self, from: Terminal, strips: &[Path], to: Option<Terminal>) -> Option<Path> {
        let mut path = Path::at(from.at);
        if strips.is_empty() && to.is_none_or(|to| to.at == from.at) {
            return Some(path);
        }
        path.push(from.exit, StretchKind::Dock);
        let mut here = Stop::leaving(from);
        for (number, strip) in strips.iter().enumerate() {
            let way = self.way(here, Stop::start_of(strip))?;
            let kind = match way[..] {
                [from, to] if number > 0 => self.space().kind_between(Line::new(from, to)),
                _ => StretchKind::Transit,
            };
            way.into_iter().for_each(|corner| path.push(corner, kind));
            strip.stretches().for_each(|(line, kind)| path.push(line.end, kind));
            here = Stop::end_of(strip);
        }
        if let Some(to) = to {
            self.way(here, Stop::entering(to))?
                .into_iter()
                .for_each(|corner| path.push(corner, StretchKind::Transit));
            path.push(to.at, StretchKind::Dock);
        }
        Some(path)
    }

    fn on_headland(&self, headland: &Headland<'_>, from: Stop, to: Stop) -> Option<Vec<Coord>> {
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
                if at == stop.at {
                    stop
                } else {
                    Stop { at, heading: Some((at - stop.at).heading()) }
                }
            })
        };
        let entries: Vec<_> = exits(to.turned_round()).map(Stop::turned_round).collect();
        let pairs = exits(from).flat_map(|exit| entries.iter().map(move |&entry| (exit, entry)));
        let ways = pairs.filter_map(|(exit, entry)| ways.quickest(exit, entry));
        let ways = ways.map(|way| [&[from.at][..], &way, &[to.at]].concat());
        ways.min_by(|a, b| self.time(from, a, to).total_cmp(&self.time(from, b, to)))
    }

    fn time(&self, from: Stop, way: &[Coord], to: Stop) -> f64 {
        let drive = self.space().machine.drive;
        let (mut seconds, mut facing) = (0.0, from.heading.map(toward));
        for step in segments(way).map(|line| line.delta()).filter(|step| step.norm() > 0.0) {
            seconds += drive.driving(step.norm())
                + facing.replace(step).map_or(0.0, |old| drive.turning_between(old, step));
        }
        seconds
            + facing
                .zip(to.heading)
                .map_or(0.0, |(old, new)| drive.turning_between(old, toward(new)))
    }
}

fn is_u_turn(from: Stop, to: Stop) -> bool {
    from.heading.zip(to.heading).is_some_and(|(from, to)| turn(reverse(from), to) < 1e-6)
}

/// A roadmap, and the ways into it from the places asked for so far, which are dear to find.
struct Ways<R> {
    roadmap: R,
    entries: RefCell<HashMap<[u64; 2], Vec<Hop>>>,
}

impl<'a, R: Borrow<Roadmap<'a>>> Ways<R> {
    fn new(roadmap: R) -> Self {
        Self { roadmap, entries: RefCell::default() }
    }

    fn quickest(&self, from: Stop, to: Stop) -> Option<Vec<Coord>> {
        let roadmap = self.roadmap.borrow();
        if roadmap.is_clear(Line::new(from.at, to.at)) {
            return Some(vec![from.at, to.at]);
        }
        let (mut entries, key) =
            (self.entries.borrow_mut(), |at: Coord| [at.x, at.y].map(f64::to_bits));
        if entries.len() > PLACES_KEPT {
            entries.clear();
        }
        for at in [from.at, to.at] {
            entries.entry(key(at)).or_insert_with(|| roadmap.entries(at));
        }
        // A tree lists its corners last first, so it is grown from the far end.
        let [far, near] = [to.turned_round(), from].map(|Stop { at, heading }| Endpoint {
            at,
            heading,
            entries: &entries[&key(at)],
        });
        let corners = Tree::between(roadmap, (far, near), f64::INFINITY, |tree, arrival| {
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
