//! Remembers answers that are dear to find, in bounded memory.
//!
//! An answer depends on its question alone, so threads may ask in any order.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use crate::cover::routing::Port;

/// A second search for one link looks this much further than asked, as limits tend to creep up.
const LOOK_AHEAD: f64 = 1.5;
/// The links that a [`PortMemo`] remembers, over all ports.
const LINKS_KEPT: usize = 6_000_000;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Forgets everything when it is full.
pub(crate) struct Memo<K, V> {
    known: Mutex<HashMap<K, V>>,
    capacity: usize,
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { known: Mutex::default(), capacity }
    }

    fn get(&self, key: &K) -> Option<V> {
        locked(&self.known).get(key).cloned()
    }

    pub fn get_or_find(&self, key: K, find: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let (value, mut known) = (find(), locked(&self.known));
            if known.len() == self.capacity {
                known.clear();
            }
            known.insert(key, value.clone());
            value
        })
    }
}

/// The seconds of a link.
#[derive(Clone, Copy)]
pub(crate) enum Known {
    Exactly(f64),
    AtLeast(f64),
}

impl Known {
    /// How far to search, unless what is `known` tells whether the link is under `limit`.
    pub fn next_limit(known: Option<&Self>, limit: f64) -> Option<f64> {
        match known {
            None => Some(limit),
            Some(&Self::AtLeast(seconds)) if seconds < limit => Some(LOOK_AHEAD * limit),
            Some(_) => None,
        }
    }
}

/// The seconds of the links between ports, where they are the same both ways and a search can be
/// cut short by a limit.
pub(crate) struct PortMemo {
    /// For each port, the links to higher ports, in their order.
    known: Vec<Mutex<Vec<(Port, Known)>>>,
}

impl PortMemo {
    pub fn new(ports: usize) -> Self {
        Self { known: (0..ports).map(|_| Mutex::default()).collect() }
    }

    /// The seconds from `low` to `high`, if they are under `limit`. `find` searches up to the limit
    /// that it is given. It is not asked, and nothing is kept, where `is_hopeless`.
    pub fn below(
        &self,
        [low, high]: [Port; 2],
        limit: f64,
        is_hopeless: impl FnOnce() -> bool,
        find: impl FnOnce(f64) -> Option<f64>,
    ) -> Option<f64> {
        let mut known = locked(&self.known[low as usize]);
        let place = known.binary_search_by_key(&high, |&(port, _)| port);
        let before = place.ok().map(|place| &known[place].1);
        if let Some(&Known::Exactly(seconds)) = before {
            return (seconds < limit).then_some(seconds);
        }
        let further =
            Known::next_limit(before, limit).filter(|_| place.is_ok() || !is_hopeless())?;
        let seconds = find(further);
        let answer = seconds.map_or(Known::AtLeast(further), Known::Exactly);
        match place {
            Ok(place) => known[place].1 = answer,
            Err(place) if known.len() < LINKS_KEPT / self.known.len() => {
                known.insert(place, (high, answer));
            }
            Err(_) => (),
        }
        seconds.filter(|&seconds| seconds < limit)
    }
}
