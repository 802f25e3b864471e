//! The turning that walls force on any routes that sweep some ground. docs/sites.md has the proof.

use std::ops::Range;

use geo::{Coord, MultiPolygon};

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

/// The rounds of the search at normal effort.
const ROUNDS: f64 = 650.0;
/// In units of the mesh: the side of the squares of ground in the search, and in the proof.
const SEARCHED_SIDE: f64 = 1.4;
const PROVED_SIDE: f64 = 0.12;
/// In units of the mesh: how true the ground is that the search is for.
const ROUGHNESS: f64 = 0.15;
/// The search may let the potential fall at this share of the most that the proof can bear.
const FALL_SHARE: f64 = 0.8;

pub(crate) struct ForcedTurning {
    mesh: Mesh,
    /// For each triangle, the radians of turning that a metre there forces. No metre saves more
    /// time by this than it takes.
    rises: Vec<f64>,
    /// The radians that all routes together save by beginning and ending with any heading.
    saved: f64,
    reach: f64,
    /// Whether there is one route, which ends where it starts and has no dock leg.
    pub is_closed: bool,
}

impl ForcedTurning {
    /// `None` where no turning is proved: for a tool off the centre, and where turns take no time.
    pub fn find(
        job: &SiteJob,
        space: &FreeSpace,
        fleets: &[RegionFleet],
        search: &Search<'_>,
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
                docks.extend(job.battery.map(|_| spots[robot.dock]));
            }
        }
        let (reach, work) = (machine.tool.reach() + SLACK, work_factor(search.effort));
        let kept = machine.footprint.standoff() - 2.0 * SLACK;
        let homes = [&starts[..], &docks].concat();
        let mesh = Mesh::new(&space.free, kept, &homes, reach / work.sqrt().sqrt())?;

        let lattice = Lattice::new(&mesh, SEARCHED_SIDE * mesh.unit, reach);
        let ground = rough_target(space, fleets, &lattice, ROUGHNESS * mesh.unit);
        let mut program = Program::new(&mesh, (&lattice, &ground), reach, -FALL_SHARE * most_fall);
        // A robot turns for free while it charges, however often.
        let in_docks = docks.iter().flat_map(|&dock| mesh.at(dock));
        in_docks.flat_map(|triangle| triangle.nodes).for_each(|node| program.hold(node));
        for _ in (0..(ROUNDS * work.sqrt()) as u32).take_while(|_| !search.is_over()) {
            program.advance();
        }
        let potential = Potential::new(mesh, &program.slopes());
        let is_closed = match (&starts[..], &ends[..], &docks[..]) {
            ([start], [Some(end)], []) => start.at == end.at && start.metres == JOINT,
            _ => false,
        };
        let ends = starts.into_iter().map(Some).chain(ends);
        let saved: f64 = ends.map(|end| end.map_or(LARGEST, |end| potential.most(end))).sum();
        let mut rises = potential.rises();
        // The proof needs that no metre has a negative cost.
        let scale = most_fall / rises.iter().fold(most_fall, |fall, &rise| fall.max(-rise));
        rises.iter_mut().for_each(|rise| *rise *= scale);
        Some(Self { mesh: potential.mesh, rises, saved: scale * saved, reach, is_closed })
    }

    /// Routes that sweep `area` square metres of `target` as they move take at least the time of
    /// sweeping that at the tool's full width, and of turning through so many radians.
    pub fn radians(&self, target: &MultiPolygon, area: f64) -> f64 {
        let Self { mesh, rises, reach, .. } = self;
        let mut order: Vec<_> = (0..rises.len()).collect();
        order.sort_by(|&a, &b| rises[a].total_cmp(&rises[b]));
        let lattice = Lattice::new(mesh, PROVED_SIDE * mesh.unit, *reach);
        let (mut ground, near) = (lattice.areas(target), reach + HALF_DIAGONAL * lattice.side());
        // Each square goes to the triangle of the least rise that reaches it, and the dearest are missed.
        let (mut left, mut sum) = (area, 0.0);
        for triangle in order {
            let take = |row: Range<usize>| ground[row].iter_mut().map(std::mem::take).sum::<f64>();
            let rows = lattice.near(mesh.triangles[triangle].corners, near);
            let swept = rows.map(take).sum::<f64>().min(left);
            (left, sum) = (left - swept, sum + swept * rises[triangle]);
        }
        (sum / (2.0 * reach) - self.saved).max(0.0)
    }
}

/// Where a route to or from a terminal at this point begins to keep clear of the walls.
fn spot(space: &FreeSpace, at: Coord) -> Spot {
    let room = space.machine.footprint.swing() + space.margin;
    let is_tight = edges(&space.free).any(|wall| distance_to(wall, at) < room + JOINT + SLACK);
    Spot { at, metres: JOINT + if is_tight { rules::longest_dock_leg(room) + SLACK } else { 0.0 } }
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
