//! Times the robots one by one, the busiest first.
//!
//! A robot that finds no way takes the right of way from the one that stopped it, which is then
//! timed again. Once all have a way, the last to finish is timed afresh ahead of some that it
//! met, for as long as the effort lasts.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::course::{Clock, Course};
use super::holds::{Hold, Holds, Time};
use super::intervals::{Intervals, Stuck, Way};
use crate::error::{Error, Result};
use crate::search::Rng;
use crate::{Effort, Search};

/// The work that a search may do without getting further. It doubles each time that the same robot
/// is in the way.
const PATIENCE: u64 = 20_000;
const MOST_DOUBLINGS: u32 = 4;
/// How often the right of way may change hands, for each robot: at first, and in a later round.
const FIRST_UPSETS: usize = 30;
const LATER_UPSETS: usize = 2;
/// The work for each pace of the routes that a first timing may take, beside that for each robot.
const WORK_A_PACE: u64 = 100;
/// A robot that is stopped within this multiple of its grace counts as trapped at its start.
const TRAPPED: Time = 8;
/// In paces.
const LONGEST_GRACE: Time = 64;
/// The most robots that give way to the last one in a round.
const MOST_TO_YIELD: usize = 3;
/// No further round is tried for a delay under the job's time divided by this.
const NEGLIGIBLE: Time = 200;

/// The routes that `store` makes of a way for each course.
pub(super) fn timing<C: Course, R>(
    courses: &[C],
    clock: Clock,
    store: impl Fn(&C, &Way<C>) -> Vec<R>,
    search: &Search<'_>,
) -> Result<Timing<R>> {
    let (first_work, later_work, rounds) = match search.effort {
        Effort::Fast => (150_000, 30_000, 2),
        Effort::Normal => (250_000, 400_000, 10),
        Effort::Best => (2_000_000, 8_000_000, 100),
    };
    let robots = courses.len();
    let paces = courses.iter().map(|course| (untimed(course) / clock.pace) as u64).sum::<u64>();
    let mut fleet = Fleet {
        courses,
        clock,
        holds: Holds::new(robots, clock.headway),
        ways: vec![None; robots],
        is_at_start: vec![false; robots],
        doublings: vec![0; robots],
        graces: vec![0; robots],
        rng: search.rng(),
        work: 0,
        most_work: first_work * robots as u64 + WORK_A_PACE * paces,
    };
    let mut order: Vec<usize> = (0..robots).collect();
    order.sort_by_cached_key(|&robot| Reverse(untimed(&courses[robot])));
    fleet.settle(&order, FIRST_UPSETS).map_err(|(robot, stuck)| fleet.refusal(robot, &stuck))?;
    fleet.most_work = fleet.work + fleet.work / 2 + later_work;
    fleet.improve(rounds * robots, search);
    let ways = courses.iter().zip(fleet.ways.iter().flatten());
    Ok(Timing {
        routes: ways.flat_map(|(course, way)| store(course, way)).collect(),
        makespan: fleet.score().0,
        untimed: untimed(&courses[order[0]]),
    })
}

pub(super) struct Timing<R> {
    pub routes: Vec<R>,
    pub makespan: Time,
    /// The makespan with nobody in the way.
    pub untimed: Time,
}

fn untimed(course: &impl Course) -> Time {
    course.remaining(course.start())
}

struct Fleet<'a, C: Course> {
    courses: &'a [C],
    clock: Clock,
    holds: Holds<C::Patch>,
    ways: Vec<Option<Rc<Way<C>>>>,
    /// Whether a robot holds nothing but its start.
    is_at_start: Vec<bool>,
    /// Of each robot's patience.
    doublings: Vec<u32>,
    /// How long each robot keeps its start while it is yet to be timed.
    graces: Vec<Time>,
    rng: Rng,
    work: u64,
    most_work: u64,
}

impl<C: Course> Fleet<'_, C> {
    /// Times `robots` afresh, in this order. It may fail with some robots left untimed.
    fn settle(&mut self, robots: &[usize], upsets: usize) -> Result<(), (usize, Stuck<C::Node>)> {
        let mut upsets = upsets * robots.len();
        let mut queue = VecDeque::from(robots.to_vec());
        let mut failures = HashMap::new();
        self.doublings.fill(0);
        self.graces.fill(self.clock.pace);
        robots.iter().for_each(|&robot| self.send_to_start(robot));
        while let Some(&robot) = queue.front() {
            self.holds.replace(robot, Vec::new());
            let mut intervals = Intervals::new(&self.courses[robot], &self.holds, self.clock);
            let found = intervals.run(PATIENCE << self.doublings[robot]);
            self.work += intervals.work;
            let stuck = match found {
                Ok(way) => {
                    self.commit(robot, Rc::new(way));
                    queue.pop_front();
                    continue;
                }
                Err(stuck) => stuck,
            };
            let may_go_on = upsets > 0 && self.work < self.most_work;
            let Some(clash) = stuck.by.filter(|_| may_go_on) else { return Err((robot, stuck)) };
            upsets -= 1;
            let other = clash.robot;
            let failures = failures.entry((robot, other)).or_insert(0);
            *failures += 1;
            self.doublings[robot] = MOST_DOUBLINGS.min(*failures - u32::from(clash.is_for_good()));
            // A robot that was trapped at its start keeps that place for longer next time.
            if clash.since <= TRAPPED * self.graces[robot] && !self.is_at_start[other] {
                self.graces[robot] = (2 * self.graces[robot]).min(LONGEST_GRACE * self.clock.pace);
            }
            queue.retain(|&waiting| waiting != other);
            if self.is_at_start[other] {
                self.send_to_start(robot);
                queue.push_front(other);
                continue;
            }
            if clash.is_for_good() {
                // Its moves stand, so that it can keep them and only come home later.
                self.holds.unpark(other);
                self.ways[other] = None;
            } else {
                self.send_to_start(other);
            }
            // A random choice breaks a cycle of robots that take the right of way from each other.
            queue.insert(self.rng.random_range(1..=queue.len()), other);
        }
        Ok(())
    }

    fn send_to_start(&mut self, robot: usize) {
        let course = &self.courses[robot];
        let until = self.graces[robot];
        let hold = course.standing(course.start()).map(|patch| Hold { patch, since: 0, until });
        self.holds.replace(robot, Vec::from_iter(hold));
        (self.ways[robot], self.is_at_start[robot]) = (None, true);
    }

    fn commit(&mut self, robot: usize, way: Rc<Way<C>>) {
        self.holds.replace(robot, way.holds(&self.courses[robot]));
        (self.ways[robot], self.is_at_start[robot]) = (Some(way), false);
    }

    /// When the last robot is home, and the sum of all such times.
    fn score(&self) -> (Time, Time) {
        let ends = self.ways.iter().flatten().map(|way| way.ends);
        (ends.clone().max().unwrap_or(0), ends.fold(0, Time::saturating_add))
    }

    fn improve(&mut self, rounds: usize, search: &Search<'_>) {
        let (robots, mut tried) = (self.courses.len(), HashSet::new());
        for _ in 0..rounds {
            let before: Vec<_> = self.ways.iter().flatten().cloned().collect();
            let Some(last) = (0..robots).max_by_key(|&robot| before[robot].ends) else { return };
            let (score, untimed) = (self.score(), untimed(&self.courses[last]));
            if score.0 - untimed <= untimed / NEGLIGIBLE
                || self.work > self.most_work
                || search.is_over()
            {
                return;
            }
            let mut order = before[last].met.clone();
            order.shuffle(&mut self.rng);
            order.truncate(self.rng.random_range(1..=MOST_TO_YIELD));
            order.insert(0, last);
            if !tried.insert((score, order.clone())) {
                continue;
            }
            if self.settle(&order, LATER_UPSETS).is_ok() && self.score() <= score {
                continue;
            }
            for (robot, way) in before.into_iter().enumerate() {
                if !self.ways[robot].as_ref().is_some_and(|new| Rc::ptr_eq(new, &way)) {
                    self.commit(robot, way);
                }
            }
        }
    }

    fn refusal(&self, robot: usize, stuck: &Stuck<C::Node>) -> Error {
        let place = self.courses[robot].place(stuck.node);
        let other = match stuck.by {
            Some(clash) if clash.is_for_good() => {
                format!("robot {}, which stays there", clash.robot)
            }
            Some(clash) => format!("robot {}", clash.robot),
            None => "the others".into(),
        };
        let message = format!(
            "no timing was found that keeps the robots apart: at {place}, robot {robot} cannot get past {other}; move their starts, docks or ends to where there is room to pass, use fewer robots, or plan them `untimed`"
        );
        Error::undecided(message).about("start").naming("untimed")
    }
}
