//! A trip as MAVLink commands. An autopilot runs a command when it reaches the waypoint before it.

use super::Options;
use crate::Position;
use crate::machine::Gear;
use crate::plan::rules::JOINT;
use crate::write::placed::Placed;
use crate::write::thinning::Thinning;
use crate::write::timed_route::{TimedRoute, angle, length};

pub(super) const NAV_WAYPOINT: u16 = 16;
const NAV_RETURN_TO_LAUNCH: u16 = 20;
const NAV_LAND: u16 = 21;
const NAV_TAKEOFF: u16 = 22;
const DO_CHANGE_SPEED: u16 = 178;
pub(super) const DO_SET_RELAY: u16 = 181;
const DO_SET_REVERSE: u16 = 194;
const DO_SET_CAM_TRIGG_DIST: u16 = 206;

const FRAME_MISSION: u8 = 2;
pub(super) const FRAME_ABOVE_HOME: u8 = 3;

/// A hold is for corners sharper than this.
const HELD_CORNER: f64 = 30_f64.to_radians();
/// The least seconds at a change of gear. Without a stop, a rover takes it for a corner to round.
const CUSP_HOLD: u16 = 1;

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub command: u16,
    pub parameters: [f64; 4],
    pub at: Option<Position>,
    /// Metres above home.
    pub altitude: f64,
}

impl Item {
    pub fn placed(command: u16, first: f64, at: Position) -> Self {
        Self { at: Some(at), ..Self::new(command, [first, 0.0, 0.0]) }
    }

    fn new(command: u16, [first, second, third]: [f64; 3]) -> Self {
        Self { command, parameters: [first, second, third, 0.0], at: None, altitude: 0.0 }
    }

    pub fn frame(self) -> u8 {
        if self.at.is_some() { FRAME_ABOVE_HOME } else { FRAME_MISSION }
    }

    /// Zeros for a command with no place.
    pub fn latitude_and_longitude(self) -> [f64; 2] {
        self.at.map_or([0.0; 2], |at| [at.y(), at.x()])
    }
}

pub(super) fn of_route(
    placed: Placed<'_>,
    route: &TimedRoute,
    thinning: &Thinning,
    options: Options,
) -> Vec<Item> {
    let corners = &route.corners;
    let above = |command, hold: f64, index: usize| Item {
        altitude: options.altitude.unwrap_or(0.0),
        ..Item::placed(command, hold, placed.degrees(corners[index].at))
    };
    let is_flown = options.altitude.is_some();
    let mut items = Vec::from_iter(is_flown.then(|| above(NAV_TAKEOFF, 0.0, 0)));
    if options.sets_speed || is_flown {
        // Over the ground, and with the throttle left alone.
        items.push(Item::new(DO_CHANGE_SPEED, [1.0, placed.plan.job.speed, -1.0]));
    }
    // The tool is off on the way to the first waypoint, whatever an earlier mission left.
    items.extend(switch_tool(options, false));
    let has_tool = switch_tool(options, false).next().is_some();
    let (mut is_on, mut gear) = (false, Gear::Forward);
    for index in thinning.kept(corners, has_tool) {
        let Some(next) = corners.get(index + 1) else { break };
        let shifts = next.gear != gear && !is_flown;
        let is_sharp = index > 0
            && angle(corners[index].at - corners[index - 1].at, next.at - corners[index].at)
                > HELD_CORNER;
        let hold = if is_sharp { options.hold } else { 0 };
        let hold = if shifts { hold.max(CUSP_HOLD) } else { hold };
        // A command runs only once the hold before it is over.
        if next.wait > 0.0 && is_on && has_tool {
            items.push(above(NAV_WAYPOINT, 0.0, index));
            items.extend(switch_tool(options, false));
            is_on = false;
        }
        items.push(above(NAV_WAYPOINT, f64::from(hold) + next.wait.ceil(), index));
        if is_on != next.kind.is_working() {
            is_on = !is_on;
            items.extend(switch_tool(options, is_on));
        }
        if shifts {
            gear = next.gear;
            items.push(Item::new(DO_SET_REVERSE, [(gear == Gear::Reverse).into(), 0.0, 0.0]));
        }
    }
    let last = above(NAV_WAYPOINT, 0.0, corners.len() - 1);
    items.push(last);
    if is_on && has_tool {
        items.extend(switch_tool(options, false));
        // A mission may end at its last waypoint, and leave a command after it unrun.
        items.extend((!is_flown).then_some(last));
    }
    if is_flown {
        // A return to launch from anywhere else would fly a straight line that is not checked.
        let is_home = length(route.last().at - corners[0].at) <= JOINT;
        let landing = Item { command: NAV_LAND, altitude: 0.0, ..last };
        items.push(if is_home { Item::new(NAV_RETURN_TO_LAUNCH, [0.0; 3]) } else { landing });
    }
    items
}

/// The relay and the camera, as far as the mission has them. The camera takes a photo at once.
fn switch_tool(options: Options, on: bool) -> impl Iterator<Item = Item> {
    let state = f64::from(on);
    let relay = options.relay.map(|number| Item::new(DO_SET_RELAY, [number.into(), state, 0.0]));
    let camera = |metres| Item::new(DO_SET_CAM_TRIGG_DIST, [metres * state, 0.0, state]);
    relay.into_iter().chain(options.photo_every.map(camera))
}
