//! Times a fleet's routes so that no two robots touch.
//!
//! Each robot has a `course`: its route, with the ways off it and back, on `cells` or on a `site`.
//! The robots are timed one by one (`priorities`), each by a search over safe intervals
//! (`intervals`) past the ground that the others hold (`holds`). A timing is safe by construction.
//! The search is heuristic, and may miss a timing that exists. Robots that share a start or an end
//! queue there, and hold no ground while they do.

pub(super) mod cells;
mod course;
mod holds;
mod intervals;
mod priorities;
pub(super) mod site;
#[cfg(test)]
mod tests;

use self::holds::{FOREVER, Time};
use self::priorities::Timing;
use crate::error::Result;
use crate::plan::PlacedRobot;
use crate::{Effort, Search};

/// The share of a run that planning takes where timing follows.
const PLANNED: f64 = 0.9;
/// For each further set of routes, the share of a battery that it may use. The rest is for giving way.
const RETRIES: [f64; 3] = [0.97, 0.9, 0.8];
/// Another set of routes is tried if the delay is over the job's time divided by this.
const LATE: Time = 25;

/// The stage of `search` in which the routes are planned.
pub(super) fn planning<'a>(search: &Search<'a>) -> Search<'a> {
    search.stage(0.0, PLANNED)
}

/// The battery and the robots, with only this `share` of every charge to use.
pub(super) fn on_share<P: Copy>(
    share: f64,
    battery: Option<f64>,
    robots: &[PlacedRobot<P>],
) -> (Option<f64>, Vec<PlacedRobot<P>>) {
    let less = |charge: Option<f64>| charge.map(|charge| share * charge);
    let robot =
        |&robot: &PlacedRobot<P>| PlacedRobot { battery_left: less(robot.battery_left), ..robot };
    (less(battery), robots.iter().map(robot).collect())
}

/// Times `routes`. Where that fails or ends late it also times others, which `replan` makes on a
/// share of the battery, and keeps the first to finish.
fn time_or_replan<R>(
    routes: &[R],
    time: impl Fn(&[R], &Search<'_>) -> Result<Timing<R>>,
    replan: impl Fn(f64, &Search<'_>) -> Result<Vec<R>>,
    search: &Search<'_>,
) -> Result<Vec<R>> {
    let search = search.stage(PLANNED, 1.0);
    let mut best = time(routes, &search);
    let due = best.as_ref().map_or(FOREVER, |first| first.untimed + first.untimed / LATE);
    for (number, share) in (1..).zip(RETRIES) {
        let is_content = search.effort == Effort::Fast || search.is_over();
        if best.as_ref().is_ok_and(|best| best.makespan <= due || is_content) {
            break;
        }
        let search = search.part(number);
        // Routes that can be timed need no more than the least reserve.
        let share = if best.is_ok() { RETRIES[0] } else { share };
        // A battery that is too small with the reserve may still do without it.
        let routes = replan(share, &search).or_else(|_| replan(1.0, &search));
        if let Ok(timing) = routes.and_then(|routes| time(&routes, &search))
            && !best.as_ref().is_ok_and(|best| best.makespan <= timing.makespan)
        {
            best = Ok(timing);
        }
    }
    search.advance(1.0);
    Ok(best?.routes)
}
