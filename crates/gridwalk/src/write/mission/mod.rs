//! Missions for an autopilot, one for each trip: corners only, and a relay for the tool.

mod qgc_plan;
mod waypoints;

use super::timed_route::{TimedRoute, angle, length};
use super::trips::Trip;
use super::{File, Output};
use crate::plan::SitePlan;
use crate::warning::{Warning, WarningKind};
use crate::{Position, Site};

/// MAVLink's commands and frames.
const NAV_WAYPOINT: u16 = 16;
const DO_SET_RELAY: u16 = 181;
const FRAME_ABOVE_HOME: u8 = 3;

/// The items that autopilots hold, home included.
const CAPS: [(usize, &str); 4] = [
    (300, "ArduPilot on a board with 8 KiB of storage"),
    (500, "PX4"),
    (650, "ArduPilot with 16 KiB"),
    (1300, "ArduPilot with 32 KiB"),
];

struct Mission {
    trip: Trip,
    home: Position,
    items: Vec<Item>,
}

#[derive(Clone, Copy)]
enum Item {
    Waypoint(Position),
    Relay { number: u8, on: bool },
}

impl Item {
    /// Its command, its first two parameters, and its latitude and longitude.
    fn fields(self) -> (u16, [u8; 2], [f64; 2]) {
        match self {
            Self::Waypoint(at) => (NAV_WAYPOINT, [0, 0], [at.y(), at.x()]),
            Self::Relay { number, on } => (DO_SET_RELAY, [number, on.into()], [0.0, 0.0]),
        }
    }
}

pub(super) fn waypoints(site: &Site, plan: &SitePlan, relay: Option<u8>) -> Output {
    render(site, plan, relay, waypoints::text)
}

pub(super) fn qgc_plan(site: &Site, plan: &SitePlan, relay: Option<u8>) -> Output {
    render(site, plan, relay, |mission| qgc_plan::text(mission, plan.job.speed))
}

fn render(
    site: &Site,
    plan: &SitePlan,
    relay: Option<u8>,
    text: impl Fn(&Mission) -> String,
) -> Output {
    let mission = |route: &TimedRoute| {
        let dock = plan.job.robots.get(route.trip.robot).map(|placed| placed.dock);
        let home = dock.unwrap_or(site.frame.to_position(route.corners[0].at));
        Mission { trip: route.trip, home, items: items(site, route, relay) }
    };
    let missions: Vec<_> = TimedRoute::all_on_site(site, plan).iter().map(mission).collect();
    let mut output = Output::of(missions.iter().map(|it| File::new(it.trip.suffix(), text(it))));
    let too_long = missions.iter().max_by_key(|it| it.items.len()).and_then(past_the_caps);
    output.warnings.extend(too_long.map(|text| Warning::new(WarningKind::Export, text)));
    output
}

/// An autopilot runs a command when it reaches the waypoint before it.
fn items(site: &Site, route: &TimedRoute, relay: Option<u8>) -> Vec<Item> {
    let switch = |on| relay.map(|number| Item::Relay { number, on });
    let waypoint = |at| Item::Waypoint(site.frame.to_position(at));
    // The tool is off on the way to the first waypoint, whatever an earlier mission left.
    let mut items = Vec::from_iter(switch(false));
    let (mut on, mut kept) = (false, None);
    for (from, to) in route.stretches() {
        let switches = relay.is_some() && to.kind.is_working() != on;
        if switches || kept.is_none_or(|kept| bends(from.at - kept, to.at - from.at)) {
            items.push(waypoint(from.at));
            kept = Some(from.at);
        }
        if switches {
            on = !on;
            items.extend(switch(on));
        }
    }
    items.push(waypoint(route.last().at));
    if on {
        // A mission may end at its last waypoint, and leave a command after it unrun.
        items.extend(switch(false).into_iter().chain([waypoint(route.last().at)]));
    }
    items
}

/// Whether driving straight past the corner between two steps would stray beyond rounding.
fn bends(before: geo::Coord, after: geo::Coord) -> bool {
    const ROUNDING: f64 = 3e-4;
    angle(before, after) * length(before) > ROUNDING
}

fn past_the_caps(mission: &Mission) -> Option<String> {
    let size = mission.items.len() + 1;
    let passed = CAPS.iter().filter(|cap| size > cap.0).map(|(cap, who)| format!("{who} ({cap})"));
    let passed: Vec<_> = passed.collect();
    let which = if mission.trip.is_alone() {
        String::new()
    } else {
        format!(" of {}", mission.trip.name())
    };
    (!passed.is_empty()).then(|| {
        format!(
            "the mission{which} has {size} items, past the usual size cap of {}; if yours refuses it, split the job into trips with a battery, or into zones",
            passed.join(", ")
        )
    })
}
