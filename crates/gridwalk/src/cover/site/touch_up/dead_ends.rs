//! The poses from which no way out was found.
//!
//! Such a search is the dearest of all, and the patches along a wall end in the same few corners.

use std::f64::consts::TAU;
use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;

use super::Goal;
use crate::machine::Pose;

/// Poses count as one within this share of the machine's size, and of a full turn.
const PLACES_ALIKE: f64 = 0.15;
const HEADINGS_ALIKE: f64 = 1.0 / 72.0;

/// Its answers depend on what was asked before, so only one thread may ask.
pub(crate) struct DeadEnds {
    metres: f64,
    known: Mutex<HashSet<[i64; 3]>>,
}

impl DeadEnds {
    /// `size` is in metres.
    pub fn new(size: f64) -> Self {
        Self { metres: PLACES_ALIKE * size, known: Mutex::default() }
    }

    /// What `search` finds from `pose`, unless it has failed from much the same. Ground that
    /// would otherwise lie far from the tool gets every search.
    pub fn way_out<T>(
        &self,
        goal: Goal,
        pose: Pose,
        search: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let turns = pose.heading.rem_euclid(TAU) / TAU;
        let key = [pose.at.x / self.metres, pose.at.y / self.metres, turns / HEADINGS_ALIKE];
        let key = key.map(|value| value.round() as i64);
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if goal.within.is_none() && known().contains(&key) {
            return None;
        }
        let found = search();
        known().extend(found.is_none().then_some(key));
        found
    }
}
