//! Safe-interval path planning (SIPP) for one robot along its course.
//!
//! A state is a node and a spell of time in which nobody else comes there. The search is A* with a
//! weight on the way that remains, so that a delay sends it back only over the last stretch. Its
//! time then grows with the length of the route, and with the delays that it meets.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use super::course::{Clock, Course, Move};
use super::holds::{Clash, FOREVER, Hold, Holds, Time};
use crate::abandon::checkpoint;

/// The cost of driving, in multiples of that of waiting: it takes charge, and leaves the planned
/// line.
const DRIVING: Time = 2;
/// In paces. A longer wait costs only a little more, or else every detour would be tried before it.
const LONG_WAIT: Time = 16;
/// The paces by which the search puts off detours from a place where no robot is in the way.
const NEEDLESS: Time = 24;
/// How many holds can be made in the time that looking one up takes.
const HOLDS_A_LOOKUP: u64 = 8;

/// A move, and the wait before it.
pub(super) struct Timed<C: Course> {
    pub wait: Time,
    pub by: Rc<Move<C>>,
}

/// A robot's way from its start to where it stays.
pub(super) struct Way<C: Course> {
    pub moves: Vec<Timed<C>>,
    pub ends: Time,
    /// The robots that were in its way.
    pub met: Vec<usize>,
}

impl<C: Course> Way<C> {
    pub fn holds(&self, course: &C) -> Vec<Hold<C::Patch>> {
        let (mut holds, mut node, mut now) = (Vec::new(), course.start(), 0);
        let standing =
            |node, since, until| course.standing(node).map(|patch| Hold { patch, since, until });
        for Timed { wait, by } in &self.moves {
            if *wait > 0 {
                holds.extend(standing(node, now, now + wait));
            }
            now += wait;
            holds.extend(by.holds.iter().map(|Hold { patch, since, until }| Hold {
                patch: patch.clone(),
                since: now + since,
                until: now + until,
            }));
            (node, now) = (by.to, now + by.takes);
        }
        holds.extend(standing(node, now, FOREVER));
        holds
    }
}

/// The farthest that a robot got, and who stopped it.
pub(super) struct Stuck<N> {
    pub node: N,
    pub by: Option<Clash>,
}

/// A robot at a node.
struct Label<C: Course> {
    /// The label before, and the way from there.
    from: Option<(usize, Timed<C>)>,
    node: C::Node,
    time: Time,
    /// Who comes there next.
    chased: Option<Clash>,
    drawn: Time,
    cost: Time,
    /// The label that reached the same state before it.
    rival: Option<usize>,
}

impl<C: Course> Label<C> {
    fn safe_until(&self) -> Time {
        self.chased.map_or(FOREVER, |clash| clash.since)
    }
}

enum Task<C: Course> {
    /// Makes a move from a label.
    Drive(usize, Timed<C>),
    /// Lists the detours from a label.
    Branch(usize),
    /// Looks for the time to make one of them.
    Offer(usize, Rc<Move<C>>),
}

pub(super) struct Intervals<'a, C: Course> {
    course: &'a C,
    holds: &'a Holds<C::Patch>,
    clock: Clock,
    /// The last other robot has passed the end by then, so it is no use to be there sooner.
    due: Time,
    labels: Vec<Label<C>>,
    /// The latest label of each state.
    reached: HashMap<(C::Node, Time), usize>,
    tasks: Vec<Option<Task<C>>>,
    /// The estimate, the time and the number of each open task.
    open: BinaryHeap<Reverse<(Time, Time, usize)>>,
    met: Vec<usize>,
    stuck: Stuck<C::Node>,
    least_remaining: Time,
    /// The patches looked up: in all, and up to the latest progress.
    pub work: u64,
    work_at_progress: u64,
}

impl<'a, C: Course> Intervals<'a, C> {
    pub fn new(course: &'a C, holds: &'a Holds<C::Patch>, clock: Clock) -> Self {
        let (labels, reached, tasks, open, met) = Default::default();
        let parking = course.parking();
        let next_passer = |&now: &Time| {
            let clash = holds.first_clash(parking.as_ref()?, now, FOREVER)?;
            (!clash.is_for_good()).then_some(clash.until)
        };
        Self {
            course,
            holds,
            clock,
            due: std::iter::successors(Some(0), next_passer).last().unwrap_or(0),
            labels,
            reached,
            tasks,
            open,
            met,
            stuck: Stuck { node: course.start(), by: None },
            least_remaining: FOREVER,
            work: 0,
            work_at_progress: 0,
        }
    }

    /// Gives up after `patience` units of work without getting further.
    pub fn run(&mut self, patience: u64) -> Result<Way<C>, Stuck<C::Node>> {
        let node = self.course.start();
        let chased = self.next_comer(node, 0);
        let start = Label { from: None, node, time: 0, chased, drawn: 0, cost: 0, rival: None };
        let mut is_done = self.settle(start);
        while !is_done {
            checkpoint();
            let next = self.open.pop().filter(|_| self.work - self.work_at_progress < patience);
            match next.and_then(|Reverse((.., number))| self.tasks[number].take()) {
                Some(Task::Drive(from, timed)) => is_done = self.drive(from, timed),
                Some(Task::Offer(from, by)) => drop(self.offer(from, by, 0)),
                Some(Task::Branch(from)) => self.branch(from),
                None => return Err(Stuck { ..self.stuck }),
            }
        }
        let (mut moves, mut last) = (Vec::new(), self.labels.len() - 1);
        let ends = self.labels[last].time;
        while let Some((before, timed)) = self.labels[last].from.take() {
            moves.push(timed);
            last = before;
        }
        moves.reverse();
        Ok(Way { moves, ends, met: std::mem::take(&mut self.met) })
    }

    /// Who comes first to a robot that stands at `node` from this `time` on.
    fn next_comer(&self, node: C::Node, time: Time) -> Option<Clash> {
        self.holds.first_clash(&self.course.standing(node)?, time, FOREVER)
    }

    /// Returns whether the move ends the search.
    fn drive(&mut self, from: usize, timed: Timed<C>) -> bool {
        let (node, (time, cost, drawn)) = (timed.by.to, self.after(from, &timed));
        let chased = self.next_comer(node, time);
        self.work += 1;
        // The same move may also be made once that robot has come by.
        if let Some(clash) = chased.filter(|clash| !clash.is_for_good() && timed.by.takes > 0) {
            let later = (clash.until - time).max(1);
            self.offer(from, Rc::clone(&timed.by), timed.wait + later);
        }
        let from = Some((from, timed));
        self.settle(Label { from, node, time, chased, drawn, cost, rival: None })
    }

    /// Keeps a label unless a rival is as good, and goes on from it. Returns whether it is the end.
    fn settle(&mut self, mut label: Label<C>) -> bool {
        let (node, chased, number) = (label.node, label.chased, self.labels.len());
        let state = (node, label.safe_until());
        label.rival = self.reached.get(&state).copied();
        let has_battery = self.course.may_have_drawn(node) < FOREVER;
        let is_as_good = |rival: usize| {
            let rival = &self.labels[rival];
            rival.time <= label.time && (!has_battery || rival.drawn <= label.drawn)
        };
        if std::iter::successors(label.rival, |&rival| self.labels[rival].rival).any(is_as_good) {
            return false;
        }
        self.reached.insert(state, number);
        let (estimate, time) = (self.estimate(label.cost, node), label.time);
        self.labels.push(label);
        if chased.is_none() && self.course.is_end(node) {
            return true;
        }
        if !self.course.is_on_route(node) {
            self.branch(number);
            return false;
        }
        let ahead = self.course.onward(node).and_then(|by| self.offer(number, Rc::new(by), 0));
        let hindrance = ahead.filter(|clash| clash.is_for_good()).or(chased).or(ahead);
        let paces = if hindrance.is_some() { 1 } else { NEEDLESS };
        self.push(estimate + paces * self.clock.pace, time, Task::Branch(number));
        let remaining = self.course.remaining(node);
        if remaining < self.least_remaining {
            (self.least_remaining, self.work_at_progress) = (remaining, self.work);
        }
        if remaining == self.least_remaining && hindrance.is_some() {
            self.stuck = Stuck { node, by: hindrance };
        }
        false
    }

    fn branch(&mut self, from: usize) {
        for by in self.course.detours(self.labels[from].node) {
            self.work += 1 + by.holds.len() as u64 / HOLDS_A_LOOKUP;
            let at_once = Timed { wait: 0, by: Rc::new(by) };
            let (time, cost, _) = self.after(from, &at_once);
            self.push(self.estimate(cost, at_once.by.to), time, Task::Offer(from, at_once.by));
        }
    }

    /// Queues a move after the shortest safe wait from `least` up, if the robot can stand that
    /// long. Returns the last hold that put it off.
    fn offer(&mut self, from: usize, by: Rc<Move<C>>, least: Time) -> Option<Clash> {
        let (time, latest) = (self.labels[from].time, self.labels[from].safe_until());
        let in_beats =
            |wait: Time| (wait + self.clock.beat - 1) / self.clock.beat * self.clock.beat;
        let (mut wait, mut hindrance) = (in_beats(least), None);
        loop {
            let leaves = time + wait;
            // A move that holds no ground takes no time, and is made before anybody comes.
            if leaves > latest && !by.holds.is_empty() || leaves >= FOREVER / 2 {
                return hindrance;
            }
            let clash = by.holds.iter().find_map(|Hold { patch, since, until }| {
                self.work += 1;
                Some((self.holds.first_clash(patch, leaves + since, leaves + until)?, since))
            });
            let Some((clash, since)) = clash else { break };
            if !self.met.contains(&clash.robot) {
                self.met.push(clash.robot);
            }
            (wait, hindrance) = (in_beats(clash.until - since - time), Some(clash));
        }
        let (node, timed) = (by.to, Timed { wait, by });
        let (time, cost, drawn) = self.after(from, &timed);
        if drawn <= self.course.may_have_drawn(node) {
            self.push(self.estimate(cost, node), time, Task::Drive(from, timed));
        }
        hindrance
    }

    /// The time, the cost and the charge drawn at the end of a move.
    fn after(&self, from: usize, Timed { wait, by }: &Timed<C>) -> (Time, Time, Time) {
        let (label, long) = (&self.labels[from], LONG_WAIT * self.clock.pace);
        let time = label.time + wait + by.takes;
        let lost = match *wait {
            0 => 0,
            _ => (time + self.course.remaining(by.to) - self.due).clamp(0, *wait),
        };
        let doublings = (lost as f64 / long as f64).log2().max(0.0);
        let waiting = long.min(lost) + (doublings * long as f64 / 2.0) as Time;
        let idling = if self.course.draws_while_waiting(label.node) { *wait } else { 0 };
        let drawn = by.draws.map_or(0, |draws| label.drawn + idling + draws);
        (time, label.cost + waiting + DRIVING * by.takes, drawn)
    }

    fn estimate(&self, cost: Time, node: C::Node) -> Time {
        let remaining = self.course.remaining(node);
        cost + DRIVING * remaining + remaining / 2
    }

    fn push(&mut self, estimate: Time, time: Time, task: Task<C>) {
        self.open.push(Reverse((estimate, time, self.tasks.len())));
        self.tasks.push(Some(task));
    }
}
