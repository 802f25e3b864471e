//! Starts, docks and ends: whether the body can stand there, and how it gets into the open.

use geo::{Area, BoundingRect, Contains, Coord, CoordsIter, InteriorPoint, Line, MultiPolygon};

use super::geometry::{Axes, Outline, Vector, distance_to, edges, nearest_on};
use super::terrain::Terrain;
use super::walls::Walls;
use crate::error::{Error, Result};
use crate::plan::Units;
use crate::{Position, Site};

/// How many edges of the cores are tried for a way out.
const TRIES: usize = 2000;
/// The metres by which a given position may be too near a wall and still count as clear.
const LENIENCE: f64 = 0.0015;

/// A place where trips start or end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Berth {
    pub at: Coord,
    /// Where the body is clear of the walls: `at` itself, or the far end of a straight leg.
    pub door: Coord,
    /// The number of its region's core.
    pub core: usize,
}

pub(super) struct Harbour<'a> {
    terrain: &'a Terrain,
    site: &'a Site,
    outlines: Outline<usize>,
    inside: Walls,
}

impl<'a> Harbour<'a> {
    pub fn new(terrain: &'a Terrain, site: &'a Site) -> Result<Self> {
        if terrain.cores.0.is_empty() {
            let message = format!(
                "a body that keeps {} m from every edge fits nowhere on the map; check the robot's radius (half the tool's width unless given) and the clearance, which are in metres",
                terrain.standoff
            );
            return Err(Error::impossible(message).about("robot-radius"));
        }
        let tagged = terrain.cores.iter().enumerate().flat_map(|(number, core)| {
            geo::LinesIter::lines_iter(core).map(move |edge| (edge, number))
        });
        let (outlines, inside) = (Outline::new(tagged), Walls::new(&terrain.cores, 0.0));
        Ok(Self { terrain, site, outlines, inside })
    }

    /// `setting` is "start", "dock" or "end".
    pub fn berth(&self, at: Coord, setting: &'static str) -> Result<Berth> {
        let Terrain { walls, .. } = self.terrain;
        if !walls.contain(at) {
            return Err(self.off_the_ground(at, setting));
        }
        let mut ways = self.outlines.around(at).take(TRIES);
        let berth = if walls.clear(Line::new(at, at)) {
            let sees = |&(edge, _): &(Line, usize)| {
                self.inside.contain(at) || walls.clear_by(Line::new(at, nearest_on(edge, at)), 1e-3)
            };
            ways.find(sees).map(|(_, core)| Berth { at, door: at, core })
        } else {
            let share = (self.room(at) - LENIENCE / self.terrain.standoff).max(1e-9);
            let longest = 3.9 * (self.terrain.standoff + self.terrain.margin);
            let doors = ways.flat_map(|(edge, core)| {
                [nearest_on(edge, at), edge.start, edge.end].map(|door| Berth { at, door, core })
            });
            doors.filter(|berth| (berth.door - at).norm() < longest).find(
                |&Berth { door, .. }| {
                    walls.clear_by(Line::new(at, door), share) && walls.clear(Line::new(door, door))
                },
            )
        };
        berth.ok_or_else(|| self.too_tight(at, setting))
    }

    fn off_the_ground(&self, at: Coord, setting: &'static str) -> Error {
        let Site { frame, free, .. } = self.site;
        let Position(x, y) = frame.to_position(at);
        let swapped = frame.to_metres(Position(y, x));
        let is_on_the_map =
            |point: Coord| free.bounding_rect().is_some_and(|map| map.contains(&point));
        let fault = if free.contains(&at) {
            "is in a keep-out".into()
        } else if frame.units() == Units::Degrees && is_on_the_map(swapped) && !is_on_the_map(at) {
            format!("is off the map (longitude comes first: did you mean {}?)", Position(y, x))
        } else {
            "is not on free ground".into()
        };
        self.refusal(at, setting, &fault)
    }

    pub fn too_tight(&self, at: Coord, setting: &'static str) -> Error {
        self.refusal(at, setting, "is in a gap too tight for the body to leave")
    }

    fn refusal(&self, at: Coord, setting: &'static str, fault: &str) -> Error {
        let [given, good] =
            [at, self.nearest_good(at)].map(|point| self.site.frame.to_position(point));
        let message = format!("the {setting} {given} {fault}; the nearest good position is {good}");
        Error::bad_input(message).about(setting)
    }

    /// The nearest place where the body has the margin to spare.
    pub fn nearest_good(&self, at: Coord) -> Coord {
        self.outlines.nearest(at).map_or(at, |(edge, _)| nearest_on(edge, at))
    }

    /// The share of the standoff that a place keeps from the walls.
    fn room(&self, at: Coord) -> f64 {
        (1..=20).map(|bit| 0.5f64.powi(bit)).fold(0.0, |share, more| {
            let fits = self.terrain.walls.clear_by(Line::new(at, at), share + more);
            if fits { share + more } else { share }
        })
    }

    /// A place far from the walls, on the work ground of the region that has most.
    pub fn roomy_spot(&self) -> Coord {
        const SIDE: usize = 48;
        let mut cores: Vec<_> = self.terrain.cores.iter().collect();
        cores.sort_by(|a, b| b.unsigned_area().total_cmp(&a.unsigned_area()));
        let mut ground = MultiPolygon::empty();
        for core in &cores {
            if core.unsigned_area() > ground.unsigned_area() {
                let stand = self.terrain.stand(&(*core).clone().into());
                ground =
                    if stand.unsigned_area() > ground.unsigned_area() { stand } else { ground };
            }
        }
        if ground.0.is_empty() {
            ground = cores[0].clone().into();
        }
        let (axes, inside) =
            (Axes::around(ground.coords_iter(), 0.0, 0.0), Walls::new(&ground, 0.0));
        let share = |at: usize| (at % SIDE) as f64 / SIDE as f64;
        let lattice = (0..SIDE * SIDE)
            .map(|at| axes.world(share(at) * axes.size.x, share(at / SIDE) * axes.size.y));
        let outline = Outline::new(edges(&ground).map(|edge| (edge, ())));
        let room =
            |point| outline.nearest(point).map_or(0.0, |(edge, ())| distance_to(edge, point));
        let spots =
            lattice.filter(|&point| inside.contain(point)).map(|point| (room(point), point));
        let best = spots.reduce(|best, spot| if spot.0 > best.0 + 1e-6 { spot } else { best });
        let fallback = || ground.interior_point().map_or(cores[0].exterior().0[0], |point| point.0);
        best.map_or_else(fallback, |(_, point)| point)
    }
}

impl Terrain {
    /// Whether a leg to or from a berth keeps the body clear, as far as rounding can tell.
    pub fn is_clear_enough(&self, line: Line) -> bool {
        self.walls.clear_by(line, 1.0 - LENIENCE / self.standoff)
    }

    /// The part of a core that is open to `door` beyond all doubt: a passage with exactly the
    /// margin to spare is planned as open, but a check may find it shut.
    pub fn surely_open(&self, core: usize, doors: impl Iterator<Item = Coord>) -> MultiPolygon {
        let parts = self.offset(&self.cores.0[core].clone().into(), -(0.002 + 0.06 * self.margin));
        let tagged = parts.iter().enumerate().flat_map(|(number, part)| {
            geo::LinesIter::lines_iter(part).map(move |edge| (edge, number))
        });
        let outline = Outline::new(tagged);
        let mut open: Vec<_> = doors
            .filter_map(|door| {
                let around = parts.iter().position(|part| part.contains(&door));
                around.or_else(|| outline.nearest(door).map(|(_, number)| number))
            })
            .collect();
        open.sort_unstable();
        open.dedup();
        open.into_iter().map(|number| parts.0[number].clone()).collect()
    }
}
