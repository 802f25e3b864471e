//! What a job asks of each trip, on either kind of map.

use crate::error::{Error, Result};
use crate::plan::PlacedRobot;

/// The terms of one route.
pub(super) struct Terms<P> {
    /// For messages: "the route", or "route 3 (robot 1)".
    pub name: String,
    pub start: P,
    /// `None` for anywhere.
    pub end: Option<P>,
    pub budget: Option<f64>,
    /// The way the robot faces at the start, in degrees.
    pub heading: Option<f64>,
}

/// The terms of each route, given the robot that drives it.
pub(super) fn terms<P: Copy>(
    drivers: &[usize],
    robots: &[PlacedRobot<P>],
    battery: Option<f64>,
    most_trips: Option<u32>,
) -> Result<Vec<Terms<P>>> {
    let mut trips = vec![0; robots.len()];
    for &robot in drivers {
        let unknown = || {
            Error::rejected(format!(
                "a route is for robot {robot}, but the job has {} robots, counted from 0",
                robots.len()
            ))
        };
        *trips.get_mut(robot).ok_or_else(unknown)? += 1;
    }
    if drivers.is_empty() {
        return Err(Error::rejected("the plan has no route"));
    }
    for (robot, &count) in trips.iter().enumerate() {
        if count == 0 {
            return Err(Error::rejected(format!("robot {robot} has no route")));
        }
        if let Some(most) = most_trips.filter(|&most| count > most) {
            return Err(Error::rejected(format!(
                "robot {robot} makes {count} trips, but the job allows {most}"
            )));
        }
    }
    let mut driven = vec![0; robots.len()];
    let terms = (1..).zip(drivers).map(|(number, &robot)| {
        let placed = &robots[robot];
        driven[robot] += 1;
        let (first, last) = (driven[robot] == 1, driven[robot] == trips[robot]);
        Terms {
            name: if drivers.len() == 1 {
                "the route".into()
            } else {
                format!("route {number} (robot {robot})")
            },
            start: if first { placed.start } else { placed.dock },
            end: if last { placed.finish() } else { Some(placed.dock) },
            budget: placed.battery_left.filter(|_| first).or(battery),
            heading: placed.heading.filter(|_| first),
        }
    });
    Ok(terms.collect())
}
