//! The few lines that tell people what a plan does, and how good it is.

use crate::plan::{BarrierPlan, CellPlan, Kind, SitePlan, in_moves, thousandths};
use crate::write::timed_route::TimedRoute;
use crate::write::trips::{self, Trip};
use crate::write::words::{count, decimal, duration, ground_size, metres, position, printable};
use crate::{AreaSummary, CellRoute, DriveSummary, Position, Site, SweptGround};

/// A robot's line lists this many of its trips.
const LISTED_TRIPS: usize = 8;
const LISTED_LOADS: usize = 40;
/// A wider gap than this share is mostly the bound's own: a far longer search hardly narrows it.
const LOOSE_GAP: f64 = 0.2;

pub(in crate::write) fn of_cell_routes(plan: &CellPlan, is_proved: bool) -> Vec<String> {
    let summary = &plan.summary;
    let cost = |cost: f64| decimal(cost, 3);
    let (moves, turns) = (count(summary.moves, "move"), count(summary.turns, "turn"));
    let mut ground = match (plan.job.kind, plan.job.cells) {
        (Kind::Visit, Some(cells)) => format!("Visits {}", count(cells, "cell")),
        _ => format!("Covers {}", count(summary.covered, "cell")),
    };
    for (cells, why) in [(summary.missed, "left out"), (summary.unreachable, "unreachable")] {
        if cells > 0 && plan.job.kind == Kind::Cover {
            ground += &format!(", {cells} {why}");
        }
    }
    let trips = trips::of_cells(plan);
    if let [(_, route)] = trips[..] {
        ground += &ends(route.start, route.cells().last().unwrap_or(route.start));
    }
    let mut lines = vec![format!("{moves}, {turns}, cost {}", cost(summary.cost)), ground];
    lines.extend(summary.makespan.map(|most| format!("The busiest robot costs {}", cost(most))));
    let objective = summary.makespan.unwrap_or(summary.cost);
    lines.extend(bound(objective, summary.lower_bound, &cost(summary.lower_bound), is_proved));
    let waits = plan.routes.iter().flat_map(|route| route.waits.values()).map(|&wait| wait as f64);
    lines.extend(plan.job.apart.then(|| apart(waits, plan.passings.len(), cost)));
    let price = |route: &CellRoute| in_moves(route.elapsed(thousandths(plan.job.turn_cost)));
    let loads: Vec<_> = trips.iter().map(|&(trip, route)| (trip, price(route))).collect();
    let start = |robot: usize| plan.job.robots.get(robot).map(|placed| placed.start.to_string());
    lines.extend(robots(&loads, start, "cost ", cost));
    lines
}

pub(in crate::write) fn of_drive(site: &Site, summary: &DriveSummary) -> Vec<String> {
    let fate = |ground: &SweptGround| {
        let [work, swept, missed, twice] =
            [ground.work_m2, ground.swept_m2, ground.missed_m2, ground.twice_m2]
                .map(|area| ground_size(site, area));
        // Downwards, so that only all of the ground reads as 100%.
        let share =
            decimal((1000.0 * ground.swept_m2 / ground.work_m2.max(0.01)).floor() / 10.0, 1);
        format!("{swept} of {work} ({share}%), missed {missed}, twice {twice}")
    };
    let time = |words: &str, seconds: Option<f64>| {
        seconds.map(|seconds| format!("{words}{}", duration(seconds))).unwrap_or_default()
    };
    let (all, working) =
        (time(" in ", summary.ground.time_s), time("; with the tool on ", summary.working_s));
    let mut lines = vec![format!("Drove {}{all}{working}", metres(summary.length_m))];
    lines.push(format!("Swept {}", fate(&summary.ground)));
    for area in &summary.areas {
        let (name, time) = (printable(&area.name), time("; ", area.ground.time_s));
        lines.push(format!("  {name}: {}{time}", fate(&area.ground)));
    }
    lines
}

pub(in crate::write) fn of_site_routes(
    site: &Site,
    plan: &SitePlan,
    is_proved: bool,
) -> Vec<String> {
    let summary = &plan.summary;
    let place = |&at: &Position| position(site.frame, at);
    let mut drive = format!("{} in {}", metres(summary.length_m), duration(summary.time_s));
    if let [route] = &plan.routes[..] {
        let mut points = route.legs.iter().flat_map(|leg| &leg.points);
        if let Some(first) = points.next() {
            drive += &ends(place(first), place(points.next_back().unwrap_or(first)));
        }
    }
    let areas = [summary.swept_m2, summary.missed_m2, summary.unreachable_m2];
    let [swept, missed, unreachable] = areas.map(|area| ground_size(site, area));
    // Downwards, so that only all of the ground reads as 100%.
    let tenths = (1000.0 * areas[0] / areas.iter().sum::<f64>().max(f64::MIN_POSITIVE)).floor();
    let all = if plan.job.is_edges_only() { "the rim" } else { "all" };
    let (share, twice) = (decimal(tenths / 10.0, 1), ground_size(site, summary.twice_m2));
    let ground =
        format!("Swept {swept} ({share}% of {all}), missed {missed}, out of reach {unreachable}");
    let mut lines = vec![drive, format!("{ground}; overlap {twice}")];
    lines
        .extend(summary.makespan.map(|most| format!("The busiest robot takes {}", duration(most))));
    let objective = summary.makespan.unwrap_or(summary.time_s);
    lines.extend(bound(
        objective,
        summary.lower_bound,
        &duration(summary.lower_bound.floor()),
        is_proved,
    ));
    let waits = plan.routes.iter().flat_map(|route| &route.legs).map(|leg| leg.wait_s);
    lines.extend(plan.job.apart.then(|| apart(waits, plan.passings.len(), duration)));
    let routes = TimedRoute::all_on_site(site, plan);
    let per_trip = plan.job.machine().drive.per_trip();
    let overhead = |route: &TimedRoute| if route.corners.len() > 1 { per_trip } else { 0.0 };
    let loads: Vec<_> = routes.iter().map(|it| (it.trip, it.elapsed + overhead(it))).collect();
    let start = |robot: usize| plan.job.robots.get(robot).map(|placed| place(&placed.start));
    lines.extend(robots(&loads, start, "", duration));
    let slopes = summary.climb_deg.zip(summary.side_slope_deg);
    lines.extend(
        slopes.map(|(climb, side)| format!("Steepest climb {climb}°, and side slope {side}°")),
    );
    let tank_loads = summary.loads_m2.iter().map(|&load| ground_size(site, load));
    lines.extend(
        plan.job.tank.map(|_| format!("Loads: {}", listed(tank_loads, LISTED_LOADS, ", "))),
    );
    let area =
        |area: &AreaSummary| format!("Area {}: {}", printable(&area.name), duration(area.time_s));
    lines.extend(summary.areas.iter().map(area));
    lines
}

pub(in crate::write) fn of_barrier(plan: &BarrierPlan, is_proved: bool) -> Vec<String> {
    const LISTED_BLOCKS: usize = 12;
    if plan.blocked.is_empty() {
        return vec!["0 blocks: the sides are already apart".into()];
    }
    let (blocks, least) = (plan.blocked.len() as u64, plan.summary.lower_bound);
    let cells = plan.blocked.iter().map(ToString::to_string);
    let mut lines =
        vec![format!("{} at {}", count(blocks, "block"), listed(cells, LISTED_BLOCKS, " "))];
    // The check replays the paths, and so proves their share of the bound again.
    let is_proved = is_proved || least <= plan.paths.len() as u64;
    lines.extend(bound(blocks as f64, least as f64, &least.to_string(), is_proved));
    match plan.paths.len() {
        0 => {}
        1 => lines.push("Proof: a path joins the sides, and needs a block".into()),
        paths => lines.push(format!("Proof: {paths} disjoint paths need a block each")),
    }
    lines
}

fn apart(
    waits: impl Iterator<Item = f64>,
    passings: usize,
    show: impl Fn(f64) -> String,
) -> String {
    let waiting =
        match waits.filter(|&wait| wait > 0.0).fold((0, 0.0), |(n, all), it| (n + 1, all + it)) {
            (0, _) => "no wait".into(),
            (waits, all) => format!("{} of {} in all", count(waits, "wait"), show(all)),
        };
    format!(
        "The robots keep apart, with {waiting} and {} of passing",
        count(passings as u64, "rule")
    )
}

fn ends<P: PartialEq + std::fmt::Display>(first: P, last: P) -> String {
    if first == last {
        format!("; starts and ends at {first}")
    } else {
        format!("; starts at {first} and ends at {last}")
    }
}

/// The gap is rounded up, so that the sentence stays true. A bound of 0 says nothing, and nor does
/// one that is too loose to judge the plan by.
fn bound(objective: f64, lower_bound: f64, shown: &str, is_proved: bool) -> Option<String> {
    if !is_proved {
        return (lower_bound > 0.0)
            .then(|| format!("Stored lower bound {shown}: not proved again"));
    }
    if objective <= lower_bound {
        return Some(format!("Lower bound {shown}: optimal"));
    }
    if lower_bound <= 0.0 {
        return None;
    }
    let tenths = ((objective - lower_bound) * 1000.0 / lower_bound).ceil();
    if tenths > 1000.0 * LOOSE_GAP {
        return None;
    }
    let gap = decimal(tenths / 10.0, 1);
    Some(format!("Lower bound {shown}: at most {gap}% above the best possible"))
}

/// A line for each robot, unless the plan is a single route.
fn robots(
    loads: &[(Trip, f64)],
    start: impl Fn(usize) -> Option<String>,
    measure: &str,
    show: impl Fn(f64) -> String,
) -> Vec<String> {
    let line = |trips: &[(Trip, f64)]| {
        let robot = trips[0].0.robot;
        let from = start(robot).map(|start| format!(" from {start}")).unwrap_or_default();
        let each = listed(trips.iter().map(|trip| show(trip.1)), LISTED_TRIPS, ", ");
        if !trips[0].0.in_fleet() {
            return format!("{} trips{from}: {measure}{each}", trips.len());
        }
        let total = show(trips.iter().map(|trip| trip.1).sum());
        let line = format!("Robot {robot}{from}: {measure}{total}");
        if trips.len() == 1 {
            return line;
        }
        format!("{line} in {} trips ({each})", trips.len())
    };
    let by_robot = loads.chunk_by(|a, b| a.0.robot == b.0.robot);
    by_robot.filter(|trips| !trips[0].0.is_alone()).map(line).collect()
}

/// The first `most` items, and the count of the rest.
pub(in crate::write) fn listed(
    items: impl ExactSizeIterator<Item = String>,
    most: usize,
    gap: &str,
) -> String {
    let rest = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(gap);
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}

#[cfg(test)]
mod tests {
    use super::bound;

    #[test]
    fn the_gap_is_rounded_up_and_optimal_only_at_the_bound() {
        assert_eq!(bound(1000.0, 1000.0, "B", true).unwrap(), "Lower bound B: optimal");
        assert_eq!(bound(5.0, 0.0, "B", true), None);
        for (objective, gap) in
            [(1000.001, "0.1"), (1004.0, "0.4"), (1004.1, "0.5"), (1200.0, "20")]
        {
            let expected = format!("Lower bound B: at most {gap}% above the best possible");
            assert_eq!(bound(objective, 1000.0, "B", true), Some(expected));
        }
        assert_eq!(bound(1200.1, 1000.0, "B", true), None);
    }
}
