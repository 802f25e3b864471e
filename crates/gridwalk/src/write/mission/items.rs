//! A trip as MAVLink commands. An autopilot runs a command when it reaches the waypoint before it.

use super::Options;
use super::heights::rise;
use crate::Position;
use crate::machine::Gear;
use crate::plan::Waypoint;
use crate::plan::rules::JOINT;
use crate::write::placed::Placed;
use crate::write::timed_route::{angle, length};

pub(super) const NAV_WAYPOINT: u16 = 16;
const NAV_RETURN_TO_LAUNCH: u16 = 20;
const NAV_LAND: u16 = 21;
const NAV_TAKEOFF: u16 = 22;
const NAV_DELAY: u16 = 93;
const DO_CHANGE_SPEED: u16 = 178;
pub(super) const DO_SET_RELAY: u16 = 181;
const DO_SET_SERVO: u16 = 183;
const DO_SET_REVERSE: u16 = 194;
const DO_SET_CAM_TRIGG_DIST: u16 = 206;

const FRAME_MISSION: u8 = 2;
pub(super) const FRAME_ABOVE_HOME: u8 = 3;

/// A hold is for corners sharper than this.
const HELD_CORNER: f64 = 30_f64.to_radians();
/// The least seconds at a change of gear. Without a stop, a rover takes it for a corner to round.
const CUSP_HOLD: u16 = 1;
/// In seconds. A command runs only while a waypoint or a delay after it is under way.
const LAST_DELAY: f64 = 1.0;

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

/// The seconds for which a mission stops at each of `stops`, beside its waits.
pub(super) fn holds(stops: &[Waypoint], options: Options) -> impl Iterator<Item = u16> {
    (0..stops.len()).map(move |index| {
        let (here, Some(next)) = (stops[index], stops.get(index + 1)) else { return 0 };
        let is_sharp =
            index > 0 && angle(here.at - stops[index - 1].at, next.at - here.at) > HELD_CORNER;
        let hold = if is_sharp { options.hold.unwrap_or(0) } else { 0 };
        let shifts = next.gear != here.gear && options.altitude.is_none();
        if shifts { hold.max(CUSP_HOLD) } else { hold }
    })
}

/// The commands for `stops`. A mission that `goes_on` from another finds the machine at the first.
pub(super) fn through(
    placed: Placed<'_>,
    stops: &[Waypoint],
    goes_on: bool,
    options: Options,
) -> Vec<Item> {
    let above = |command, hold: f64, stop: Waypoint| Item {
        altitude: options.altitude.map_or(0.0, |height| {
            (100.0 * (height + rise(placed, stops[0].at, stop.at))).round() / 100.0
        }),
        ..Item::placed(command, hold, placed.degrees(stop.at))
    };
    let delay = |seconds: f64| Item {
        parameters: [seconds, -1.0, -1.0, -1.0],
        ..Item::new(NAV_DELAY, [0.0; 3])
    };
    let is_flown = options.altitude.is_some();
    let mut items = Vec::from_iter(is_flown.then(|| above(NAV_TAKEOFF, 0.0, stops[0])));
    // Over the ground, and with the throttle left alone.
    items.push(Item::new(DO_CHANGE_SPEED, [1.0, placed.plan.job.speed, -1.0]));
    // The tool is off on the way to the first waypoint, whatever an earlier mission left.
    items.extend(switch_tool(options, false));
    let (mut is_on, mut gear) = (false, Gear::Forward);
    for (index, (pair, hold)) in stops.windows(2).zip(holds(stops, options)).enumerate() {
        let (here, next, wait) = (pair[0], pair[1], pair[1].wait.ceil());
        if index == 0 && goes_on {
            // It would turn round for a waypoint that it has overshot by a centimetre.
            items.extend((wait > 0.0).then(|| delay(wait)));
        } else if wait > 0.0 && is_on && options.has_tool() {
            // A command runs only once the hold before it is over.
            items.push(above(NAV_WAYPOINT, hold.into(), here));
            items.extend(switch_tool(options, false));
            items.push(delay(wait));
            is_on = false;
        } else {
            items.push(above(NAV_WAYPOINT, f64::from(hold) + wait, here));
        }
        if is_on != next.kind.is_working() {
            is_on = !is_on;
            items.extend(switch_tool(options, is_on));
        }
        if next.gear != gear && !is_flown {
            gear = next.gear;
            items.push(Item::new(DO_SET_REVERSE, [(gear == Gear::Reverse).into(), 0.0, 0.0]));
        }
    }
    let end = stops[stops.len() - 1];
    let last = above(NAV_WAYPOINT, 0.0, end);
    items.push(last);
    if is_on && options.has_tool() {
        items.extend(switch_tool(options, false));
        items.extend((!is_flown).then(|| delay(LAST_DELAY)));
    }
    if is_flown {
        // A return to launch from anywhere else would fly a straight line that is not checked.
        let is_home = length(end.at - stops[0].at) <= JOINT;
        let landing = Item { command: NAV_LAND, altitude: 0.0, ..last };
        items.push(if is_home { Item::new(NAV_RETURN_TO_LAUNCH, [0.0; 3]) } else { landing });
    }
    items
}

/// The relay, the servo and the camera, as far as the mission has them. The camera takes a photo
/// at once.
fn switch_tool(options: Options, on: bool) -> impl Iterator<Item = Item> {
    let state = f64::from(on);
    let relay = |number: u8| Item::new(DO_SET_RELAY, [number.into(), state, 0.0]);
    let pulse = if on { options.servo_on } else { options.servo_off };
    let servo = |number: u8| Item::new(DO_SET_SERVO, [number.into(), pulse.into(), 0.0]);
    let camera = |metres| Item::new(DO_SET_CAM_TRIGG_DIST, [metres * state, 0.0, state]);
    [options.relay.map(relay), options.servo.map(servo), options.photo_every.map(camera)]
        .into_iter()
        .flatten()
}
