//! Missions for an autopilot, one for each trip: a rover's, or a copter's survey.

mod fence;
mod items;
mod qgc_plan;
mod waypoints;

use self::fence::Fence;
use self::items::Item;
use super::placed::Placed;
use super::thinning::Thinning;
use super::timed_route::TimedRoute;
use super::trips::Trip;
use super::{File, Format, Output};
use crate::Position;
use crate::error::{Error, Result};
use crate::limits::setting_within;
use crate::plan::SiteJob;
use crate::warning::{WarningKind, Warnings};

/// The items that autopilots hold, home included.
const CAPS: [(usize, &str); 4] = [
    (300, "ArduPilot on a board with 8 KiB of storage"),
    (500, "PX4"),
    (650, "ArduPilot with 16 KiB"),
    (1300, "ArduPilot with 32 KiB"),
];

/// What a mission holds beside its waypoints.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    pub relay: Option<u8>,
    pub sets_speed: bool,
    /// Seconds at each sharp corner.
    pub hold: u16,
    pub has_fence: bool,
    /// Metres above home. With it, the mission is a copter's.
    pub altitude: Option<f64>,
    /// Metres between photos.
    pub photo_every: Option<f64>,
}

impl Options {
    pub fn validate(self) -> Result<()> {
        self.altitude.map_or(Ok(()), |it| setting_within("altitude", it, 1.0..=5000.0))?;
        self.photo_every.map_or(Ok(()), |it| setting_within("photo-every", it, 0.1..=10_000.0))
    }
}

struct Mission {
    trip: Trip,
    home: Position,
    items: Vec<Item>,
    is_flown: bool,
}

pub(super) fn render(placed: Placed<'_>, options: Options, format: Format) -> Result<Output> {
    let Placed { plan, .. } = placed;
    let options = Options { altitude: options.altitude.or(plan.job.altitude), ..options };
    admit_altitude(&plan.job, options.altitude)?;
    if plan.job.flying && options.altitude.is_none() {
        let message = "the plan is a flight, which no rover can follow; give its height in metres";
        return Err(Error::bad_input(message).about("altitude"));
    }
    let (routes, thinning) = (placed.routes(), Thinning::new(placed)?);
    let mission = |route: &TimedRoute| {
        let dock = plan.job.robots.get(route.trip.robot).map(|robot| placed.on_globe(robot.dock));
        Mission {
            trip: route.trip,
            home: dock.unwrap_or(placed.degrees(route.corners[0].at)),
            items: items::of_route(placed, route, &thinning, options),
            is_flown: options.altitude.is_some(),
        }
    };
    let (mut files, mut missions, mut warnings) = (Vec::new(), Vec::new(), Warnings::default());
    for own in routes.chunk_by(|a, b| a.trip.robot == b.trip.robot) {
        let fence = options.has_fence.then(|| Fence::around(placed, own, &mut warnings));
        let fence = fence.transpose()?.unwrap_or_default();
        for mission in own.iter().map(mission) {
            let text = match format {
                Format::QgcPlan => qgc_plan::text(&mission, plan.job.speed, &fence),
                _ => waypoints::mission(&mission),
            };
            files.push(File::new(mission.trip.suffix(), text));
            missions.push(mission);
        }
        if options.has_fence && format == Format::Waypoints {
            let robot = Trip { most: 1, ..own[0].trip }.suffix();
            files.push(File::new(robot + "-fence", waypoints::fence(&fence)));
        }
    }
    if let Some(text) = missions.iter().max_by_key(|it| it.items.len()).and_then(past_the_caps) {
        warnings.add(WarningKind::Export, text);
    }
    if options.altitude.is_some() {
        let message = "heights count from home and ignore the terrain; take off at the route's start, from where it is checked";
        warnings.add(WarningKind::Export, message);
    }
    Ok(Output { files, warnings })
}

/// Refuses another height than the plan's, where its check does not hold for that.
fn admit_altitude(job: &SiteJob, altitude: Option<f64>) -> Result<()> {
    let Some((planned, flown)) = job.altitude.zip(altitude) else { return Ok(()) };
    let why = if job.clears_holes_at(job.altitude) && !job.clears_holes_at(altitude) {
        "may pass over obstacles"
    } else if flown > planned && job.battery.is_some() {
        "has no battery for a higher climb"
    } else {
        return Ok(());
    };
    let message =
        format!("the flight is planned for {planned} m, and {why}; plan it again for {flown} m");
    Err(Error::bad_input(message).about("altitude"))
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
