//! Replays a fleet's robots together. It finds the first two that touch or, if none do, the order
//! in which they pass wherever they share ground.

pub(super) mod cells;
pub(super) mod site;

use std::fmt::Display;

use crate::Passing;
use crate::error::Error;
use crate::sorting::SortByNumber;

/// `when` has its unit.
fn collision(robots: [usize; 2], place: impl Display, when: &str) -> Error {
    let (one, other) = (robots[0].min(robots[1]), robots[0].max(robots[1]));
    Error::rejected(format!("robot {one} and robot {other} touch at {place}, at {when}"))
}

/// Fewer rules that ask at least as much, in the order of their times. A rule takes in the next
/// ones of its pair for as long as it keeps half of its time to spare.
fn condensed<P: Copy>(mut rules: Vec<Passing<P>>) -> Vec<Passing<P>> {
    let pair = |rule: &Passing<P>| (rule.robot, rule.lets_pass);
    rules.sort_by(|a, b| pair(a).cmp(&pair(b)).then(a.time.total_cmp(&b.time)));
    let (mut kept, mut latest) = (Vec::<Passing<P>>::new(), 0.0);
    for rule in rules {
        match kept.last_mut().filter(|last| pair(last) == pair(&rule)) {
            Some(last) if rule.until <= last.until => {}
            Some(last) if rule.until <= latest || rule.time == last.time => last.until = rule.until,
            _ => {
                latest = rule.until.midpoint(rule.time);
                kept.push(rule);
            }
        }
    }
    kept.sort_rising(|it| it.time);
    kept
}
