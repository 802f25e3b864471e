//! A tour of the stops that takes any exchange of a few edges, and can take it back.

use super::Stops;
use crate::cover::routing::{Costs, Port, Trip};

/// The most edges in one exchange.
pub(super) const MOST_EDGES: usize = 8;

/// A new edge. It replaces the old edges of both its stops.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Port,
    pub to: Port,
    pub cost: i64,
}

pub(super) struct Chain {
    /// The stop by which each task is entered. The task that closes the tour stays first.
    entries: Vec<Port>,
    places: Vec<u32>,
    /// Each stop's neighbour, and the cost of the way there.
    links: Vec<(Port, i64)>,
    /// The links replaced since the last `commit`, and the places that they span.
    journal: Vec<(Port, (Port, i64))>,
    touched: (usize, usize),
    /// How many places have been rewritten: a measure of work.
    pub rewritten: u64,
}

/// The loops into which an exchange would turn the tour.
#[derive(Clone, Copy)]
pub(super) struct Loops {
    /// The old edges that go, in order. Piece `i` follows cut `i`.
    cuts: [usize; MOST_EDGES],
    pieces: usize,
    /// The loop of each piece.
    labels: [u8; MOST_EDGES],
    pub count: u8,
}

impl Chain {
    pub fn new(stops: &Stops<'_, impl Costs>, trip: &[Port]) -> Self {
        let entries = [&[stops.first() ^ 1], trip].concat();
        let (mut places, mut links) = (vec![0; entries.len()], vec![(0, 0); 2 * entries.len()]);
        for (place, &entry) in entries.iter().enumerate() {
            let (exit, next) = (entry ^ 1, entries[(place + 1) % entries.len()]);
            let cost = stops.cost(exit, next);
            (links[exit as usize], links[next as usize]) = ((next, cost), (exit, cost));
            places[entry as usize / 2] = place as u32;
        }
        Self { entries, places, links, journal: Vec::new(), touched: (usize::MAX, 0), rewritten: 0 }
    }

    pub fn trip(&self) -> Trip {
        self.entries[1..].to_vec()
    }

    pub fn link(&self, stop: Port) -> (Port, i64) {
        self.links[stop as usize]
    }

    /// The place after which the stop's edge lies, and whether the stop is an entry.
    fn cut(&self, stop: Port) -> (usize, bool) {
        let place = self.places[stop as usize / 2] as usize;
        match self.entries[place] == stop {
            true => (place.checked_sub(1).unwrap_or(self.entries.len() - 1), true),
            false => (place, false),
        }
    }

    pub fn loops(&self, edges: &[Edge]) -> Loops {
        let (pieces, mut cuts, mut found) = (edges.len(), [0; MOST_EDGES], 0);
        let stops = edges.iter().flat_map(|edge| [edge.from, edge.to]);
        for (cut, _) in stops.map(|stop| self.cut(stop)).filter(|&(_, entry)| entry) {
            cuts[found] = cut;
            found += 1;
        }
        cuts[..pieces].sort_unstable();
        // Piece `i` has the ends `2i` and `2i + 1`.
        let end = |stop| {
            let (cut, entry) = self.cut(stop);
            let piece = cuts[..pieces].partition_point(|&other| other < cut);
            if entry { 2 * piece } else { (2 * piece).checked_sub(1).unwrap_or(2 * pieces - 1) }
        };
        let mut joined = [0; 2 * MOST_EDGES];
        for edge in edges {
            let (from, to) = (end(edge.from), end(edge.to));
            (joined[from], joined[to]) = (to, from);
        }
        let (mut labels, mut count) = ([u8::MAX; MOST_EDGES], 0);
        for piece in 0..pieces {
            let (fresh, mut at) = (labels[piece] == u8::MAX, 2 * piece);
            while labels[at / 2] == u8::MAX {
                labels[at / 2] = count;
                at = joined[at ^ 1];
            }
            count += u8::from(fresh);
        }
        Loops { cuts, pieces, labels, count }
    }

    pub fn loop_of(&self, loops: &Loops, stop: Port) -> u8 {
        let place = self.places[stop as usize / 2] as usize;
        let after = loops.cuts[..loops.pieces].partition_point(|&cut| cut < place);
        loops.labels[after.checked_sub(1).unwrap_or(loops.pieces - 1)]
    }

    /// The entries of the smaller of two loops, and how many they are.
    pub fn smaller_loop(&self, loops: &Loops) -> (usize, impl Iterator<Item = Port> + '_) {
        let (Loops { cuts, pieces, labels, .. }, all) = (*loops, self.entries.len());
        let places = move |label| {
            (0..pieces).filter(move |&piece| labels[piece] == label).map(move |piece| {
                let last = if piece + 1 < pieces { cuts[piece + 1] } else { cuts[0] + all };
                cuts[piece] + 1..last + 1
            })
        };
        let first: usize = places(0).map(|range| range.len()).sum();
        let entries = places(u8::from(2 * first > all)).flatten();
        (first.min(all - first), entries.map(move |place| self.entries[place % all]))
    }

    /// Makes an exchange that leaves one loop.
    pub fn exchange(&mut self, edges: &[Edge]) {
        let (mut low, mut high) = (usize::MAX, 0);
        for &Edge { from, to, cost } in edges {
            for (stop, other) in [(from, to), (to, from)] {
                let (cut, _) = self.cut(stop);
                (low, high) = (low.min(cut), high.max(cut));
                self.journal.push((stop, self.link(stop)));
                self.links[stop as usize] = (other, cost);
            }
        }
        self.touched = (self.touched.0.min(low), self.touched.1.max(high));
        self.rewrite(low, high);
    }

    pub fn commit(&mut self) {
        self.journal.clear();
        self.touched = (usize::MAX, 0);
    }

    /// Goes back to the last `commit`.
    pub fn roll_back(&mut self) {
        for &(stop, link) in self.journal.iter().rev() {
            self.links[stop as usize] = link;
        }
        if !self.journal.is_empty() {
            self.rewrite(self.touched.0, self.touched.1);
        }
        self.commit();
    }

    fn rewrite(&mut self, low: usize, high: usize) {
        let mut entry = self.entries[low];
        for place in low + 1..=high {
            entry = self.link(entry ^ 1).0;
            self.entries[place] = entry;
            self.places[entry as usize / 2] = place as u32;
        }
        self.rewritten += (high - low) as u64;
    }
}
