//! Starts, docks and ends: whether the body can stand there, and how it gets into the open.

use std::f64::consts::{PI, TAU};

use geo::{
    Area, BooleanOps, BoundingRect, Contains, Coord, CoordsIter, InteriorPoint, Line, MultiPolygon,
};

use super::free_space::{FreeSpace, LENIENCE, numbered_outlines};
use crate::error::{Error, Result};
use crate::geometry::Clearance;
use crate::geometry::{
    Axes, EdgeIndex, Vector, distance_to, nearest_on, segments, simplified_ring,
};
use crate::plan::rules::{self, SLACK};
use crate::sorting::SortByNumber;
use crate::units::Units;
use crate::{Position, Site};

/// How many edges of the components are tried for a way out.
const TRIES: usize = 2000;
/// A dock leg stays within this share of the longest that the rules allow.
const DOCK_LEG_SHARE: f64 = 0.975;
/// A line of sight keeps this share of the standoff from the walls: next to nothing.
const SIGHT: f64 = 1e-3;

/// A place where trips start or end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terminal {
    pub at: Coord,
    /// Where the body is clear of the walls: `at` itself, or the far end of a straight leg.
    pub exit: Coord,
    /// The number of its region's component.
    pub component: usize,
    /// The ways that the body faces as it leaves and as it arrives, where a station sets them.
    pub facing: Option<[f64; 2]>,
}

impl Terminal {
    /// A place in the region at hand that needs no dock leg.
    pub fn in_the_open(at: Coord) -> Self {
        Self { at, exit: at, component: 0, facing: None }
    }
}

pub(crate) struct TerminalFinder<'a> {
    space: &'a FreeSpace,
    site: &'a Site,
    outlines: EdgeIndex<usize>,
    inside: Clearance,
}

impl<'a> TerminalFinder<'a> {
    pub fn new(space: &'a FreeSpace, site: &'a Site) -> Result<Self> {
        if space.components.0.is_empty() {
            let message = format!(
                "a body that keeps {} m from every edge fits nowhere on the map; check the robot's radius (half the tool's width unless given) and the clearance, which are in metres",
                space.machine.footprint.standoff()
            );
            return Err(Error::impossible(message).about("robot-radius"));
        }
        let outlines = numbered_outlines(&space.components);
        let inside = Clearance::new(&space.components, 0.0);
        Ok(Self { space, site, outlines, inside })
    }

    /// `setting` is "start", "dock" or "end".
    pub fn terminal(&self, at: Coord, setting: &'static str) -> Result<Terminal> {
        let walls = &self.space.clearance;
        if !walls.contain(at) {
            return Err(self.off_the_ground(at, setting));
        }
        let terminal = if walls.clear(Line::new(at, at)) {
            self.component_in_sight(at)
                .map(|component| Terminal { component, ..Terminal::in_the_open(at) })
        } else {
            let share = (self.share_kept(at) - LENIENCE / self.space.machine.footprint.standoff())
                .max(1e-9);
            let longest = DOCK_LEG_SHARE * rules::longest_dock_leg(self.space.room());
            let exits = self.outlines.around(at).take(TRIES).flat_map(|(edge, component)| {
                [nearest_on(edge, at), edge.start, edge.end].map(|exit| Terminal {
                    at,
                    exit,
                    component,
                    facing: None,
                })
            });
            exits.filter(|terminal| (terminal.exit - at).norm() < longest).find(
                |&Terminal { exit, .. }| {
                    walls.clear_by(Line::new(at, exit), share) && walls.clear(Line::new(exit, exit))
                },
            )
        };
        terminal.ok_or_else(|| self.too_tight(at, setting))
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

    /// The ways that a machine may face at a terminal, the likeliest first: as `given`, or else
    /// along its leg, along the nearest wall, and evenly round.
    pub fn headings(&self, Terminal { at, exit, .. }: Terminal, given: Option<f64>) -> Vec<f64> {
        const EVEN: u32 = 12;
        if let Some(heading) = given {
            return vec![heading];
        }
        let wall = self.outlines.nearest(at).map(|(wall, _)| wall.delta().heading());
        let special = (exit != at).then(|| (exit - at).heading()).into_iter().chain(wall);
        let even = (0..EVEN).map(|number| TAU * f64::from(number) / f64::from(EVEN));
        special.flat_map(|heading| [heading, heading + PI]).chain(even).collect()
    }

    /// Whether a dock leg along `line` comes nowhere nearer a wall than it begins.
    pub fn leads_away(&self, line: Line) -> bool {
        let lenience = SLACK / 2.0 / self.space.machine.footprint.standoff();
        self.space.clearance.clear_by(line, (self.share_kept(line.start) - lenience).max(1e-9))
    }

    /// The component that `at` lies in, or else the nearest in sight.
    pub fn component_in_sight(&self, at: Coord) -> Option<usize> {
        let sees = |&(edge, _): &(Line, usize)| {
            self.inside.contain(at)
                || self.space.clearance.clear_by(Line::new(at, nearest_on(edge, at)), SIGHT)
        };
        self.outlines.around(at).take(TRIES).find(sees).map(|(_, component)| component)
    }

    /// The share of the standoff that a place keeps from the walls, by bisection.
    fn share_kept(&self, at: Coord) -> f64 {
        (1..=20).map(|bit| 0.5f64.powi(bit)).fold(0.0, |share, more| {
            let fits = self.space.clearance.clear_by(Line::new(at, at), share + more);
            if fits { share + more } else { share }
        })
    }

    /// The end of the longest straight edge of `area`, or of all the work, in the region that has most.
    pub fn edge_spot(&self, area: Option<&MultiPolygon>) -> Coord {
        let places = self.most_work();
        let within = area.map(|area| places.intersection(area)).filter(|part| !part.0.is_empty());
        let places = within.unwrap_or(places);
        let largest = places.iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()));
        let outline = largest
            .map(|part| simplified_ring(part.exterior(), self.space.spacing() / 2.0, |_| true));
        let longest = segments(outline.as_deref().unwrap_or_default())
            .max_by(|a, b| a.delta().norm().total_cmp(&b.delta().norm()));
        longest.map_or_else(|| self.roomy_spot(), |edge| edge.start)
    }

    /// The working places of the region that has most; with no work anywhere, the largest region.
    fn most_work(&self) -> MultiPolygon {
        let mut components: Vec<_> = self.space.components.iter().collect();
        components.sort_falling(|it| it.unsigned_area());
        let mut ground = MultiPolygon::empty();
        for component in &components {
            if component.unsigned_area() > ground.unsigned_area() {
                let stand = self.space.working_places(&(*component).clone().into());
                ground =
                    if stand.unsigned_area() > ground.unsigned_area() { stand } else { ground };
            }
        }
        if ground.0.is_empty() {
            ground = components[0].clone().into();
        }
        ground
    }

    /// A place far from the walls, on the work ground of the region that has most.
    pub fn roomy_spot(&self) -> Coord {
        /// The points tried along each side of the ground.
        const SIDE: usize = 48;
        let ground = self.most_work();
        let (axes, inside) =
            (Axes::around(ground.coords_iter(), 0.0, 0.0), Clearance::new(&ground, 0.0));
        let share = |at: usize| (at % SIDE) as f64 / SIDE as f64;
        let lattice = (0..SIDE * SIDE)
            .map(|at| axes.world(share(at) * axes.size.x, share(at / SIDE) * axes.size.y));
        let outline = EdgeIndex::of(&ground);
        let room =
            |point| outline.nearest(point).map_or(0.0, |(edge, ())| distance_to(edge, point));
        let spots =
            lattice.filter(|&point| inside.contain(point)).map(|point| (room(point), point));
        let best = spots.reduce(|best, spot| if spot.0 > best.0 + 1e-6 { spot } else { best });
        let fallback =
            || ground.interior_point().map_or(ground.0[0].exterior().0[0], |point| point.0);
        best.map_or_else(fallback, |(_, point)| point)
    }
}
