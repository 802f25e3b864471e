//! A plan's routes as numbered trips of robots, with the names that every format gives them.

use std::collections::BTreeMap;

use crate::plan::{CellPlan, SitePlan, Timeline};
use crate::{CellRoute, Site, SiteRoute};

/// Which trip of which robot a route is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trip {
    /// From 0, as in the stored plan.
    pub robot: usize,
    /// From 1, among the trips of its robot.
    pub number: usize,
    /// How many trips its robot makes.
    pub of: usize,
    /// The highest robot number in the plan.
    pub last_robot: usize,
    /// The most trips that any robot makes.
    pub most: usize,
}

impl Trip {
    /// The one trip of a lone robot.
    pub const ONLY: Self = Self { robot: 0, number: 1, of: 1, last_robot: 0, most: 1 };

    pub fn in_fleet(self) -> bool {
        self.last_robot > 0
    }

    /// Whether it is the plan's only route.
    pub fn is_alone(self) -> bool {
        !self.in_fleet() && self.most == 1
    }

    /// Such as `robot 1, trip 2`, without the part that all trips share.
    pub fn name(self) -> String {
        match (self.in_fleet(), self.most > 1) {
            (false, false) => "route".into(),
            (false, true) => format!("trip {}", self.number),
            (true, false) => format!("robot {}", self.robot),
            (true, true) => format!("robot {}, trip {}", self.robot, self.number),
        }
    }

    /// Such as `-robot1-trip2`, padded so that file names sort in driving order.
    pub fn suffix(self) -> String {
        let part = |word: &str, number: usize, highest: usize, needed: bool| {
            let width = highest.to_string().len();
            if needed { format!("-{word}{number:0width$}") } else { String::new() }
        };
        part("robot", self.robot, self.last_robot, self.in_fleet())
            + &part("trip", self.number, self.most, self.most > 1)
    }
}

pub(super) fn of_cells(plan: &CellPlan) -> Vec<(Trip, &CellRoute)> {
    numbered(&plan.routes, |route| route.robot)
}

pub(super) fn of_site(plan: &SitePlan) -> Vec<(Trip, &SiteRoute)> {
    numbered(&plan.routes, |route| route.robot)
}

pub(super) fn with_timelines<'a>(
    site: &Site,
    plan: &'a SitePlan,
) -> Vec<(Trip, &'a SiteRoute, Timeline)> {
    let routes = plan.routes.iter().zip(Timeline::all(plan, site.frame));
    let trips = numbered(routes, |(route, _)| route.robot).into_iter();
    trips.map(|(trip, (route, timeline))| (trip, route, timeline)).collect()
}

/// Robot by robot, each in driving order.
fn numbered<R>(routes: impl IntoIterator<Item = R>, robot: fn(&R) -> usize) -> Vec<(Trip, R)> {
    let mut by_robot: BTreeMap<usize, Vec<R>> = BTreeMap::new();
    for route in routes {
        by_robot.entry(robot(&route)).or_default().push(route);
    }
    let last_robot = by_robot.keys().copied().max().unwrap_or(0);
    let most = by_robot.values().map(Vec::len).max().unwrap_or(0);
    let trips = by_robot.into_iter().flat_map(|(robot, routes)| {
        let of = routes.len();
        let trip = move |number| Trip { robot, number, of, last_robot, most };
        (1..).map(trip).zip(routes)
    });
    trips.collect()
}
