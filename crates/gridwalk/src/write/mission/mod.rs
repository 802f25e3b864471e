//! Missions for an autopilot, one for each trip: a rover's, or a copter's survey.

mod fence;
mod heights;
mod items;
mod parameters;
mod qgc_plan;
mod waypoints;

use self::fence::Fence;
use self::items::Item;
use super::placed::Placed;
use super::thinning::Thinning;
use super::timed_route::TimedRoute;
use super::trips::Trip;
use super::words::count;
use super::{File, Format, Output};
use crate::Position;
use crate::error::{Error, Result};
use crate::limits::setting_within;
use crate::plan::{SiteJob, Waypoint};
use crate::warning::{WarningKind, Warnings};

/// What a mission holds beside its waypoints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub relay: Option<u8>,
    pub servo: Option<u8>,
    /// The servo's pulses, in microseconds.
    pub servo_off: u16,
    pub servo_on: u16,
    /// Seconds at each sharp corner, in place of the plan's.
    pub hold: Option<u16>,
    pub has_fence: bool,
    /// The items that the autopilot holds, home included.
    pub most_items: u16,
    /// Metres above home. With it, the mission is a copter's.
    pub altitude: Option<f64>,
    /// Metres between photos.
    pub photo_every: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            relay: None,
            servo: None,
            servo_off: 1000,
            servo_on: 2000,
            hold: None,
            has_fence: false,
            // ArduPilot's, on a board with 16 KiB of storage.
            most_items: 650,
            altitude: None,
            photo_every: None,
        }
    }
}

impl Options {
    pub fn validate(self) -> Result<()> {
        self.servo.map_or(Ok(()), |it| setting_within("tool-servo", it.into(), 1.0..=32.0))?;
        setting_within("servo-off", self.servo_off.into(), 500.0..=2500.0)?;
        setting_within("servo-on", self.servo_on.into(), 500.0..=2500.0)?;
        setting_within("mission-items", self.most_items.into(), 20.0..=u16::MAX.into())?;
        self.altitude.map_or(Ok(()), |it| setting_within("altitude", it, 1.0..=5000.0))?;
        self.photo_every.map_or(Ok(()), |it| setting_within("photo-every", it, 0.1..=10_000.0))
    }

    fn has_tool(self) -> bool {
        self.relay.is_some() || self.servo.is_some() || self.photo_every.is_some()
    }
}

struct Mission {
    home: Position,
    items: Vec<Item>,
    is_flown: bool,
}

pub(super) fn render(placed: Placed<'_>, options: Options, format: Format) -> Result<Output> {
    let job = &placed.plan.job;
    let (altitude, hold) = (options.altitude.or(job.altitude), options.hold.or(Some(job.hold)));
    let photo_every = options.photo_every.or(job.photo_every);
    let (options, is_flown) =
        (Options { altitude, hold, photo_every, ..options }, altitude.is_some());
    admit_altitude(job, altitude)?;
    if job.flying && !is_flown {
        let message = "the plan is a flight, which no rover can follow; give its height in metres";
        return Err(Error::bad_input(message).about("altitude"));
    }
    let (routes, thinning) = (placed.routes(), Thinning::new(placed)?);
    let (mut files, mut warnings) = (Vec::new(), Warnings::default());
    let (mut split, mut longest, mut highest) = (0, 0, 0.0);
    for own in routes.chunk_by(|a, b| a.trip.robot == b.trip.robot) {
        let fence = options.has_fence.then(|| Fence::around(placed, own, is_flown, &mut warnings));
        let fence = fence.transpose()?.unwrap_or_default();
        for route in own {
            let stops = thinning.stops(&route.corners, options.has_tool());
            admit_holds(job, route, &stops, options)?;
            let stops = heights::over_terrain(placed, stops, altitude)?;
            let dock = job.robots.get(route.trip.robot).map(|robot| placed.on_globe(robot.dock));
            let home = dock.unwrap_or(placed.degrees(stops[0].at));
            let parts = parts(placed, &stops, options);
            let (is_split, width) = (parts.len() > 1, parts.len().to_string().len());
            split += u64::from(is_split);
            for (number, items) in (1..).zip(parts) {
                longest = longest.max(items.len() + 1);
                highest = items.iter().map(|item| item.altitude).fold(highest, f64::max);
                let mission = Mission { home, items, is_flown };
                let text = match format {
                    Format::QgcPlan => qgc_plan::text(&mission, job.speed, &fence),
                    _ => waypoints::mission(&mission),
                };
                let part = if is_split { format!("-part{number:0width$}") } else { String::new() };
                files.push(File::new(route.trip.suffix() + &part, text));
            }
        }
        if options.has_fence && format == Format::Waypoints {
            let robot = Trip { most: 1, ..own[0].trip }.suffix();
            files.push(File::new(robot + "-fence", waypoints::fence(&fence)));
        }
    }
    warn(options, job.terrain.is_some(), split, longest, &mut warnings);
    Ok(Output { files, parameters: Some(parameters::text(job, options, highest)), warnings })
}

/// The items of a trip, in as few missions as the autopilot can hold. A flight is never parted,
/// since it would be left in the air.
fn parts(placed: Placed<'_>, stops: &[Waypoint], options: Options) -> Vec<Vec<Item>> {
    let most = usize::from(options.most_items);
    let (mut parts, mut rest) = (Vec::new(), stops);
    loop {
        let items =
            |last: usize| items::through(placed, &rest[..=last], !parts.is_empty(), options);
        let lasts: Vec<_> = (1..rest.len()).take(most).collect();
        let last = match options.altitude {
            Some(_) => rest.len() - 1,
            None => lasts.partition_point(|&last| items(last).len() < most),
        };
        parts.push(items(last));
        if last + 1 == rest.len() {
            return parts;
        }
        rest = &rest[last..];
    }
}

/// `split` counts the trips in parts, and `longest` the items of the longest mission.
fn warn(options: Options, has_terrain: bool, split: u64, longest: usize, warnings: &mut Warnings) {
    let mut add = |message: &str| warnings.add(WarningKind::Export, message);
    let most = options.most_items;
    if split > 0 {
        add(&format!(
            "an autopilot holds {most} items, so the missions of {} come in parts; load each when the one before has ended, or give your board's `mission-items`",
            count(split, "trip")
        ));
    }
    if longest > most.into() {
        add(&format!(
            "a flight has {longest} items, and an autopilot holds {most}; plan shorter flights with a `battery`, or give your board's `mission-items`"
        ));
    }
    if !options.has_tool() {
        add(if options.altitude.is_some() {
            "the mission has no command for the tool; give `photo-every` for a camera, or `tool-relay` or `tool-servo`"
        } else {
            "the mission has no command for the tool, which stays as it is on transits too; give `tool-relay` or `tool-servo`"
        });
    }
    if options.altitude.is_some() {
        add(if has_terrain {
            "heights count from home; take off at the route's start"
        } else {
            "heights count from home and ignore the terrain; give its `terrain`, and take off at the route's start, from where it is checked"
        });
    }
}

/// Refuses longer holds than the plan's, where the battery has no time for them.
fn admit_holds(
    job: &SiteJob,
    route: &TimedRoute,
    stops: &[Waypoint],
    options: Options,
) -> Result<()> {
    let seconds =
        |hold| items::holds(stops, Options { hold, ..options }).map(f64::from).sum::<f64>();
    let more = seconds(options.hold) - seconds(Some(job.hold));
    let robot = job.robots.get(route.trip.robot).filter(|_| route.trip.number == 1);
    let charge = robot.and_then(|robot| robot.battery_left).or(job.battery);
    let why = if more <= 0.0 {
        return Ok(());
    } else if job.apart && job.robots.len() > 1 {
        "and the robots would lose the timing that keeps them apart"
    } else if charge.is_some_and(|charge| route.elapsed + more > job.less_reserve(charge)) {
        "which its battery does not have"
    } else {
        return Ok(());
    };
    let message = format!("the holds add {more} s to a trip, {why}; plan it again with them");
    Err(Error::bad_input(message).about("mission-hold"))
}

/// Refuses another height than the plan's, where its check does not hold for that.
fn admit_altitude(job: &SiteJob, altitude: Option<f64>) -> Result<()> {
    let Some((planned, flown)) = job.altitude.zip(altitude) else { return Ok(()) };
    let why = if job.clears_holes_at(job.altitude) && !job.clears_holes_at(altitude) {
        "may pass over obstacles"
    } else if flown != planned && job.photo_every.is_some() {
        "spaces its photos for that"
    } else if flown > planned && job.battery.is_some() {
        "has no battery for a higher climb"
    } else {
        return Ok(());
    };
    let message =
        format!("the flight is planned for {planned} m, and {why}; plan it again for {flown} m");
    Err(Error::bad_input(message).about("altitude"))
}
