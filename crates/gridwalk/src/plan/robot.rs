//! What a job asks of each robot, on either kind of map.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits;

/// Where a robot's last trip ends. `P` is a [`Cell`](crate::Cell) or a [`Position`](crate::Position).
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "End{P}"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum End<P> {
    /// At the robot's dock.
    #[default]
    Dock,
    /// Wherever the work ends.
    Anywhere,
    /// At this place.
    At(P),
}

/// A robot's first trip leaves `start`, every later one leaves `dock`; its last trip ends at
/// `end`, every earlier one at `dock`. Every robot has at least one trip, if only an empty one.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Robot{P}", description = "Where a robot starts, charges and ends.")
)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlacedRobot<P> {
    pub start: P,
    pub dock: P,
    pub end: End<P>,
    /// The budget of the first trip, where it is not a full battery.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub battery_left: Option<f64>,
    /// On a site: the way it faces at its start, in degrees counter-clockwise from +x or east.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<f64>,
}

impl<P: Copy> PlacedRobot<P> {
    /// Where the last trip has to end; `None` for anywhere.
    pub fn finish(&self) -> Option<P> {
        match self.end {
            End::Dock => Some(self.dock),
            End::Anywhere => None,
            End::At(place) => Some(place),
        }
    }

    /// Where a trip starts and ends. Its `number` counts from 0, among `trips` in all.
    pub fn ends_of_trip(&self, number: usize, trips: usize) -> (P, Option<P>) {
        let start = if number == 0 { self.start } else { self.dock };
        (start, if number + 1 == trips { self.finish() } else { Some(self.dock) })
    }
}

/// Refuses robots, batteries and trips that are out of range or do not fit together.
pub(super) fn validate_fleet<P>(
    robots: &[PlacedRobot<P>],
    battery: Option<f64>,
    trips: Option<u32>,
) -> Result<()> {
    const LARGEST_BATTERY: f64 = 1e12;
    limits::ROBOTS.admit(robots.len() as u64).map_err(|error| error.about("start"))?;
    if let Some(trips) = trips {
        limits::setting_within("trips", trips.into(), 1.0..=limits::TRIPS.most as f64)?;
    }
    let mut charges = robots.iter().filter_map(|robot| robot.battery_left);
    let Some(battery) = battery else {
        return match (trips, charges.next()) {
            (None, None) => Ok(()),
            _ => Err(Error::bad_input("trips and the battery left need a battery; give its size")
                .about("battery")),
        };
    };
    limits::setting_within("battery", battery, 0.0..=LARGEST_BATTERY)?;
    charges.try_for_each(|left| limits::setting_within("battery-left", left, 0.0..=battery))
}

/// Where a robot shares its place with another. It is then off the ground until it sets out,
/// between its trips, or from when it is home.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Queueing {
    pub at_start: bool,
    pub at_dock: bool,
    pub at_end: bool,
}

/// For each of `robots`, given whether two places are one.
pub(crate) fn queueing<P: Copy>(
    robots: &[PlacedRobot<P>],
    is_shared: impl Fn(P, P) -> bool,
) -> Vec<Queueing> {
    let of_robot = |(number, own): (usize, &PlacedRobot<P>)| {
        let others = || robots[..number].iter().chain(&robots[number + 1..]);
        let shares_end =
            |end: P| others().filter_map(PlacedRobot::finish).any(|it| is_shared(end, it));
        Queueing {
            at_start: others().any(|other| is_shared(own.start, other.start)),
            at_dock: others().any(|other| is_shared(own.dock, other.dock)),
            at_end: own.finish().is_some_and(shares_end),
        }
    };
    robots.iter().enumerate().map(of_robot).collect()
}
