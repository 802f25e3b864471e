//! Lists who holds each cell, and when. O(m log m) for m moves.

use super::{collision, condensed};
use crate::error::Result;
use crate::plan::{CellPlan, MOVE, in_moves, queueing, thousandths};
use crate::{Cell, Passing, limits};

/// A robot holds a cell from when it sets off for it until it has reached the next.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Holding {
    cell: Cell,
    since: u64,
    until: u64,
    robot: usize,
    comes_from: Cell,
}

/// The routes must have passed their own checks.
pub(in crate::check) fn passings(plan: &CellPlan) -> Result<Vec<Passing<Cell>>> {
    let mut holdings = holdings(plan)?;
    holdings.sort_unstable();
    let handovers = holdings.windows(2).map(|pair| (pair[0], pair[1]));
    let handovers =
        handovers.filter(|(first, next)| first.cell == next.cell && first.robot != next.robot);
    let clashes = handovers.clone().filter(|(first, next)| next.since < first.until);
    if let Some((first, next)) = clashes.min_by_key(|(_, next)| next.since) {
        let when = format!("time {}", in_moves(next.since));
        return Err(collision([first.robot, next.robot], next.cell, &when));
    }
    let rule = |(first, next): (Holding, Holding)| Passing {
        robot: next.robot,
        at: next.comes_from,
        time: in_moves(next.since),
        lets_pass: first.robot,
        until: in_moves(first.until),
    };
    Ok(condensed(handovers.map(rule).collect()))
}

fn holdings(plan: &CellPlan) -> Result<Vec<Holding>> {
    limits::TIMED_MOVES.admit(plan.routes.iter().map(|route| route.moves.len() as u64).sum())?;
    let turn_cost = thousandths(plan.job.turn_cost);
    let mut holdings = Vec::new();
    let queueing = queueing(&plan.job.robots, |a, b| a == b);
    for (robot, placed) in plan.job.robots.iter().enumerate() {
        let cell = placed.start;
        let mut held = Holding { cell, since: 0, until: u64::MAX, robot, comes_from: cell };
        let (mut begins, mut is_queued) = (0, queueing[robot].at_start);
        for route in plan.routes.iter().filter(|route| route.robot == robot) {
            for stay in route.stays(turn_cost).skip(1) {
                let arrives = begins + stay.arrives;
                let since =
                    if std::mem::take(&mut is_queued) { arrives - MOVE } else { held.since };
                holdings.push(Holding { since, until: arrives, ..held });
                held = Holding {
                    cell: stay.cell,
                    since: arrives - MOVE,
                    comes_from: held.cell,
                    ..held
                };
            }
            begins += route.elapsed(turn_cost);
        }
        if !is_queued {
            holdings.push(if queueing[robot].at_end {
                Holding { until: begins, ..held }
            } else {
                held
            });
        }
    }
    Ok(holdings)
}
