//! A trip as one line of timed corners on a plane, on either kind of map. O(corners).

use geo::Coord;

use super::trips::{self, Trip};
use crate::plan::{SitePlan, Timeline, Waypoint, in_moves, thousandths};
use crate::{Cell, CellRoute, LegKind, Site};

#[derive(Clone, Debug)]
pub(super) struct TimedRoute {
    pub trip: Trip,
    /// Never empty, and no two in a row at one place.
    pub corners: Vec<Waypoint>,
    /// The time of the whole trip, with its waits.
    pub elapsed: f64,
}

impl TimedRoute {
    /// Every trip on a site, in metres.
    pub fn all_on_site(site: &Site, plan: &SitePlan) -> Vec<Self> {
        let timed = |(trip, _, timeline): (Trip, _, Timeline)| {
            let elapsed = timeline.elapsed();
            let mut corners = timeline.waypoints;
            if corners.is_empty() {
                let placed = plan.job.robots.get(trip.robot)?;
                let standing = if trip.number == 1 { placed.start } else { placed.dock };
                corners.push(Waypoint::first(site.frame.to_metres(standing)));
            }
            Some(Self { trip, corners, elapsed })
        };
        trips::with_timelines(site, plan).into_iter().filter_map(timed).collect()
    }

    /// A trip through the centres of cells, x along the columns and y down the rows. Turns less
    /// than `stride` moves after the last corner kept are passed over, so 1 keeps them all.
    pub fn on_cells(trip: Trip, route: &CellRoute, turn_cost: f64, stride: usize) -> Self {
        let turn_cost = thousandths(turn_cost);
        let mut last = Waypoint::first(centre(route.start));
        let (mut corners, mut kept, mut wait) = (vec![last], 0, 0);
        for (driven, stay) in route.stays(turn_cost).enumerate() {
            let is_corner = driven == route.moves.len()
                || stay.wait > 0
                || stay.turns > 0 && driven - kept >= stride;
            if is_corner && centre(stay.cell) != last.at {
                last = Waypoint {
                    time: in_moves(stay.arrives),
                    wait: in_moves(std::mem::take(&mut wait)),
                    kind: LegKind::Lane,
                    ..Waypoint::first(centre(stay.cell))
                };
                corners.push(last);
                kept = driven;
            }
            wait += stay.wait;
        }
        Self { trip, corners, elapsed: in_moves(route.elapsed(turn_cost)) }
    }

    pub fn last(&self) -> Waypoint {
        self.corners[self.corners.len() - 1]
    }

    /// Each straight stretch, as the corners that it leaves and reaches.
    pub fn stretches(&self) -> impl Iterator<Item = (Waypoint, Waypoint)> {
        self.corners.windows(2).map(|pair| (pair[0], pair[1]))
    }

    pub fn length(&self) -> f64 {
        self.stretches().fold(0.0, |sum, (from, to)| sum + length(to.at - from.at))
    }
}

pub(super) fn centre(cell: Cell) -> Coord {
    Coord { x: f64::from(cell.col()) + 0.5, y: f64::from(cell.row()) + 0.5 }
}

pub(super) fn length(step: Coord) -> f64 {
    step.x.hypot(step.y)
}

/// From 0 to π.
pub(super) fn angle(from: Coord, to: Coord) -> f64 {
    (from.x * to.y - from.y * to.x).atan2(from.x * to.x + from.y * to.y).abs()
}

/// As the stored plan spells it.
pub(super) fn leg_name(kind: LegKind) -> &'static str {
    match kind {
        LegKind::Lap => "lap",
        LegKind::Lane => "lane",
        LegKind::Transit => "transit",
        LegKind::Dock => "dock",
    }
}
