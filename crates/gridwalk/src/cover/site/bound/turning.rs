//! The turning that walls force on any routes that sweep some ground.
//! docs/internals/sites.md has the proof.

use geo::{Coord, MultiPolygon};

use super::checked_reach;
use super::lattice::Lattice;
use super::mesh::{Mesh, Spot};
use super::potential::{LARGEST, Potential};
use super::program::Program;
use crate::Search;
use crate::cover::site::fleet::RegionFleet;
use crate::cover::site::space::FreeSpace;
use crate::cover::site::tuning::work_factor;
use crate::geometry::{HALF_DIAGONAL, distance_to, edges, offset, simplified_ground};
use crate::plan::SiteJob;
use crate::plan::rules::{self, JOINT, SLACK};
use crate::sorting::SortByNumber;

/// The rounds of the search at normal effort.
const ROUNDS: f64 = 650.0;
/// In units of the mesh: the side of the squares of ground in the search, and in the proof.
const SEARCHED_SIDE: f64 = 1.4;
const PROVED_SIDE: f64 = 0.12;
/// In units of the mesh: how true the ground is that the search is for.
const GROUND_TOLERANCE: f64 = 0.15;
/// The search may let the potential fall at this share of the most that the proof can bear.
const FALL_SHARE: f64 = 0.8;

pub(crate) struct ForcedTurning {
    /// For each triangle of the mesh, the radians of turning that a metre there forces, the least
    /// first. No metre saves more time by this than it takes.
    rises: Vec<f64>,
    lattice: Lattice,
    /// For each square, the first of those triangles from which the tool reaches it, if any does.
    cheapest: Vec<u32>,
    /// The radians that all routes together save by beginning and ending with any heading.
    saved: f64,
    reach: f64,
    /// Whether there is one route, which ends where it starts and has no dock leg.
    pub is_closed: bool,
}

impl ForcedTurning {
    /// `None` where no turning is proved: for a tool off the centre, and where turns take no time.
    /// It calls `between_rounds` before each round of its search.
    pub fn find(
        job: &SiteJob,
        space: &FreeSpace,
        fleets: &[RegionFleet],
        search: &Search<'_>,
        between_rounds: &dyn Fn(),
    ) -> Option<Self> {
        let machine = space.machine;
        let most_fall = machine.drive.driving(1.0) / machine.drive.turning(1.0);
        let has_use = job.trips.is_none() && machine.tool.lever() == 0.0 && most_fall.is_finite();
        if !has_use || search.is_over() {
            return None;
        }
        let (mut starts, mut ends, mut docks) = (Vec::new(), Vec::new(), Vec::new());
        for fleet in fleets {
            let spots = Vec::from_iter(fleet.terminals.iter().map(|it| spot(space, it.at)));
            for robot in &fleet.robots {
                starts.push(spots[robot.start]);
                ends.push(robot.finish().map(|finish| spots[finish]));
                docks.extend(job.has_budget().then(|| spots[robot.dock]));
            }
        }
        let (reach, work) = (checked_reach(space), work_factor(search.effort));
        let kept = machine.footprint.standoff() - 2.0 * SLACK;
        let homes = [&starts[..], &docks].concat();
        let mesh = Mesh::new(&space.free, kept, &homes, reach / work.sqrt().sqrt())?;

        let lattice = Lattice::new(&mesh, SEARCHED_SIDE * mesh.unit, reach);
        let ground = rough_target(space, fleets, &lattice, GROUND_TOLERANCE * mesh.unit);
        let mut program = Program::new(&mesh, &lattice, &ground, reach, -FALL_SHARE * most_fall);
        // A robot turns for free while it charges, however often.
        let in_docks = docks.iter().flat_map(|&dock| mesh.at(dock));
        in_docks.flat_map(|triangle| triangle.nodes).for_each(|node| program.hold(node));
        for _ in (0..(ROUNDS * work.sqrt()) as u32).take_while(|_| !search.is_over()) {
            between_rounds();
            program.advance();
        }
        let potential = Potential::new(mesh, &program.slopes());
        let is_closed = match (&starts[..], &ends[..], &docks[..]) {
            ([start], [Some(end)], []) => start.at == end.at && !may_have_dock_leg(space, start.at),
            _ => false,
        };
        let ends = starts.into_iter().map(Some).chain(ends);
        let saved: f64 = ends.map(|end| end.map_or(LARGEST, |end| potential.most(end))).sum();
        let rises = potential.rises();
        // The proof needs that no metre has a negative cost.
        let scale = most_fall / rises.iter().fold(most_fall, |fall, &rise| fall.max(-rise));
        let mesh = potential.mesh;
        let mut triangles: Vec<_> = rises.into_iter().zip(&mesh.triangles).collect();
        triangles.sort_rising(|it| it.0);
        let lattice = Lattice::new(&mesh, PROVED_SIDE * mesh.unit, reach);
        let mut cheapest = vec![u32::MAX; lattice.squares()];
        for (number, (_, triangle)) in triangles.iter().enumerate().rev() {
            for row in lattice.near(triangle.corners, reach + HALF_DIAGONAL * lattice.side()) {
                cheapest[row].fill(number as u32);
            }
        }
        let rises = triangles.iter().map(|(rise, _)| scale * rise).collect();
        Some(Self { rises, lattice, cheapest, saved: scale * saved, reach, is_closed })
    }

    /// The radians that a route has to turn to sweep `area` square metres of `target`. Their time
    /// comes on top of sweeping that at the tool's full width.
    pub fn radians(&self, target: &MultiPolygon, area: f64) -> f64 {
        let mut ground = vec![0.0; self.rises.len()];
        for (&triangle, area) in self.cheapest.iter().zip(self.lattice.areas(target)) {
            if let Some(ground) = ground.get_mut(triangle as usize) {
                *ground += area;
            }
        }
        // The dearest ground is what the routes miss.
        let (mut left, mut sum) = (area, 0.0);
        for (ground, rise) in ground.into_iter().zip(&self.rises) {
            let swept = ground.min(left);
            (left, sum) = (left - swept, sum + swept * rise);
        }
        (sum / (2.0 * self.reach) - self.saved).max(0.0)
    }
}

/// Where a route to or from a terminal at this point begins to keep clear of the walls.
fn spot(space: &FreeSpace, at: Coord) -> Spot {
    let leg = rules::longest_dock_leg(space.room_to_spin()) + SLACK;
    Spot { at, metres: JOINT + if may_have_dock_leg(space, at) { leg } else { 0.0 } }
}

fn may_have_dock_leg(space: &FreeSpace, at: Coord) -> bool {
    edges(&space.free).any(|wall| distance_to(wall, at) < space.room_to_spin() + JOINT + SLACK)
}

/// About the square metres within reach in each square, before the planners have worked that out.
fn rough_target(
    space: &FreeSpace,
    fleets: &[RegionFleet],
    lattice: &Lattice,
    rough: f64,
) -> Vec<f64> {
    let places = fleets.iter().map(|fleet| space.components.0[fleet.component].clone()).collect();
    let reached = offset(&simplified_ground(&places, rough), space.machine.tool.reach(), rough);
    let work = lattice.areas(&space.work);
    lattice.areas(&reached).into_iter().zip(work).map(|(reached, work)| reached.min(work)).collect()
}
