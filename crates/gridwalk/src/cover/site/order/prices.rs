//! What the search for an order knows of its transits.
//!
//! Most transits that it asks for are far too long to be taken, so each is searched for only as far
//! as it could pay.

use foldhash::HashMap;

use crate::cover::site::links::{Known, Linker};
use crate::cover::site::route::Stop;
use crate::geometry::Vector;
use crate::machine::Drive;

/// A transit that is lacking costs this many seconds, which keeps sums finite.
pub(super) const APART: f64 = 1e12;

/// A stop, and a number that no other of its problem has.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub number: u32,
    pub stop: &'a Stop,
}

pub(super) struct Prices<'a, L> {
    linker: &'a L,
    drive: Drive,
    known: HashMap<(u32, u32), Known>,
}

impl<'a, L: Linker> Prices<'a, L> {
    pub fn new(linker: &'a L) -> Self {
        Self { linker, drive: linker.machine().drive, known: HashMap::default() }
    }

    /// The seconds as the crow flies.
    pub fn straight(&self, from: Place<'_>, to: Place<'_>) -> f64 {
        self.drive.driving((to.stop.at - from.stop.at).norm())
    }

    /// The seconds, or the most that they are known to be no less than.
    pub fn least(&self, from: Place<'_>, to: Place<'_>) -> f64 {
        match self.known.get(&(from.number, to.number)) {
            Some(&(Known::Exactly(seconds) | Known::AtLeast(seconds))) => seconds,
            None => self.straight(from, to),
        }
    }

    /// Searches until the transit is known, or known to take the seconds of `limit`. Returns what
    /// that adds to its [`least`](Self::least).
    pub fn learn(&mut self, from: Place<'_>, to: Place<'_>, limit: f64) -> f64 {
        let (before, key) = (self.least(from, to), (from.number, to.number));
        let Some(limit) = Known::next_limit(self.known.get(&key), limit) else { return 0.0 };
        let found = match self.linker.estimate_below(*from.stop, *to.stop, limit) {
            Known::Exactly(seconds) | Known::AtLeast(seconds) if seconds >= APART => {
                Known::Exactly(APART)
            }
            found => found,
        };
        self.known.insert(key, found);
        self.least(from, to) - before
    }

    pub fn exact(&mut self, from: Place<'_>, to: Place<'_>) -> f64 {
        self.learn(from, to, f64::INFINITY);
        self.least(from, to)
    }
}
