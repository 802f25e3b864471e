//! The reservation table: which robot holds which ground, and when.
//!
//! Each square of the map lists each robot's holds in the order of time. So a question takes a
//! binary search for each robot that comes by, and an exact test only for holds at the right time.

use std::collections::HashMap;

/// In the whole units of a [`Clock`](super::course::Clock).
pub(super) type Time = i64;
/// Sums of a few of these do not overflow.
pub(super) const FOREVER: Time = Time::MAX / 8;

/// Ground that a body covers.
pub(super) trait Patch: Clone {
    /// Two patches that touch share one of these.
    fn squares(&self) -> impl Iterator<Item = [i64; 2]>;
    fn touches(&self, other: &Self) -> bool;
}

#[derive(Clone)]
pub(super) struct Hold<P> {
    pub patch: P,
    pub since: Time,
    pub until: Time,
}

/// Another robot's hold, with the headway before and after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clash {
    pub robot: usize,
    pub since: Time,
    pub until: Time,
}

impl Clash {
    pub fn is_for_good(self) -> bool {
        self.until >= FOREVER
    }
}

/// A robot, and the numbers of its holds on one square.
type Visits = (usize, Vec<u32>);

pub(super) struct Holds<P> {
    headway: Time,
    by_robot: Vec<Vec<Hold<P>>>,
    squares: HashMap<[i64; 2], Vec<Visits>>,
}

impl<P: Patch> Holds<P> {
    pub fn new(robots: usize, headway: Time) -> Self {
        Self { headway, by_robot: vec![Vec::new(); robots], squares: HashMap::new() }
    }

    /// Takes the place of all that `robot` holds. No hold may begin or end before the one before it.
    pub fn replace(&mut self, robot: usize, holds: Vec<Hold<P>>) {
        for square in self.by_robot[robot].iter().flat_map(|hold| hold.patch.squares()) {
            self.squares.entry(square).or_default().retain(|visits| visits.0 != robot);
        }
        for (number, hold) in (0..).zip(&holds) {
            for square in hold.patch.squares() {
                let listed = self.squares.entry(square).or_default();
                match listed.last_mut().filter(|visits| visits.0 == robot) {
                    Some((_, numbers)) => numbers.push(number),
                    None => listed.push((robot, vec![number])),
                }
            }
        }
        self.by_robot[robot] = holds;
    }

    /// Lets go of the place where `robot` stays for good.
    pub fn unpark(&mut self, robot: usize) {
        if let Some(parked) = self.by_robot[robot].last_mut() {
            parked.until = parked.since;
        }
    }

    /// The earliest hold that touches `patch` between two times.
    pub fn first_clash(&self, patch: &P, since: Time, mut until: Time) -> Option<Clash> {
        let (mut first, headway) = (None, self.headway);
        let listed = patch.squares().filter_map(|square| self.squares.get(&square)).flatten();
        for &(robot, ref numbers) in listed {
            let hold = |&number: &u32| &self.by_robot[robot][number as usize];
            let over = numbers.partition_point(|number| hold(number).until + headway <= since);
            let in_time = numbers[over..].iter().map(hold);
            let mut in_time = in_time.take_while(|hold| hold.since - headway < until);
            if let Some(hold) = in_time.find(|hold| hold.patch.touches(patch)) {
                until = hold.since - headway;
                first = Some(Clash { robot, since: until, until: hold.until + headway });
            }
        }
        first
    }
}
