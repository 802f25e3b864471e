//! A trip as one line of timed corners on a plane, on either kind of map. O(corners).

use geo::Coord;

use super::trips::{self, Trip};
use crate::plan::{SitePlan, Timeline, Waypoint};
use crate::{Cell, CellRoute, LegKind, Site};

#[derive(Clone, Debug)]
pub(super) struct TimedRoute {
    pub trip: Trip,
    /// Never empty, and no two in a row at one place.
    pub corners: Vec<Waypoint>,
}

impl TimedRoute {
    /// Every trip on a site, in metres.
    pub fn all_on_site(site: &Site, plan: &SitePlan) -> Vec<Self> {
        let job = &plan.job;
        let timed = |(trip, route): (Trip, &crate::SiteRoute)| {
            let placed = job.robots.get(trip.robot);
            let standing =
                placed.map(|placed| if trip.number == 1 { placed.start } else { placed.dock });
            match Timeline::of(route, site.frame, job.machine().drive).waypoints {
                corners if corners.is_empty() => {
                    Some(Self::leaving(trip, site.frame.to_metres(standing?)))
                }
                corners => Some(Self { trip, corners }),
            }
        };
        trips::of_site(plan).into_iter().filter_map(timed).collect()
    }

    /// A trip through the centres of cells, x along the columns and y down the rows. Corners less
    /// than `stride` moves after the last one kept are passed over, so 1 keeps them all.
    pub fn on_cells(trip: Trip, route: &CellRoute, turn_cost: f64, stride: usize) -> Self {
        let mut timed = Self::leaving(trip, centre(route.start));
        let (mut turns, mut kept) = (0_u64, 0);
        for (driven, cell) in route.cells().enumerate().skip(1) {
            let turn = route.moves.get(driven).map(|&next| route.moves[driven - 1].turns_to(next));
            if turn.is_none_or(|turn| turn > 0 && driven - kept >= stride)
                && centre(cell) != timed.last().at
            {
                let time = driven as f64 + turns as f64 * turn_cost;
                timed.corners.push(Waypoint {
                    time,
                    kind: LegKind::Lane,
                    ..Waypoint::first(centre(cell))
                });
                kept = driven;
            }
            turns += u64::from(turn.unwrap_or(0));
        }
        timed
    }

    fn leaving(trip: Trip, at: Coord) -> Self {
        Self { trip, corners: vec![Waypoint::first(at)] }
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
