//! The most paths between the sides that share no cell, and a minimum cut with one cell of each.
//!
//! This is a maximum flow in which each cell is an entrance and an exit with room for one path
//! between them. An entrance has a single way on, to its own exit or back along the path that uses
//! it, so the search steps from exit to exit and no graph is built.
//!
//! Most paths come from [`contours`], and phases add the rest. A phase measures each exit's distance to the `to` side, then takes as many disjoint augmenting
//! paths as a depth-first search finds, nearest exit first. Unlike Dinic's phases it does not insist
//! on shortest paths, of which a bend in a wide corridor has only one for each length.
//!
//! Complexity: O(cells) a phase. Each phase but the last adds a path, and with sides in one piece
//! each the first is as a rule the last.

mod contours;

use super::board::Board;

/// The distance of an exit that leads nowhere, or that this phase has used.
const SPENT: u32 = u32::MAX;
const UNUSED: u32 = 0;

pub(super) struct MaximumFlow {
    /// Each from a cell of one side to a cell of the other.
    pub paths: Vec<Vec<usize>>,
    pub cut: Vec<usize>,
}

pub(super) fn maximum(board: &Board) -> MaximumFlow {
    let (head_start, cells) = (contours::disjoint_paths(board), board.flags.len());
    let mut flow =
        Flow { board, before: vec![UNUSED; cells], distance: vec![SPENT; cells], ends: Vec::new() };
    for path in head_start {
        let (&sink, way) = path.split_last().expect("a path has two ends");
        way.array_windows().for_each(|&[last, next]| flow.before[next] = last as u32);
        flow.ends.push([way[way.len() - 1], sink]);
    }
    let mut queue = Vec::new();
    loop {
        flow.measure(&mut queue);
        let found = flow.ends.len();
        flow.augment_all();
        if flow.ends.len() == found {
            break;
        }
        queue.iter().for_each(|&at| flow.distance[at as usize] = SPENT);
    }
    let paths: Vec<_> = flow.ends.iter().map(|&end| flow.path_to(end)).collect();
    let bottleneck =
        |path: &Vec<usize>| path.iter().copied().find(|&at| flow.distance[at] != SPENT);
    let cut = paths.iter().map(|path| bottleneck(path).expect("a last cell leads to its sink"));
    MaximumFlow { cut: cut.collect(), paths }
}

struct Flow<'a> {
    board: &'a Board,
    /// For each cell between the sides, the one before it on its path.
    before: Vec<u32>,
    /// From each exit to the `to` side, in the residual network.
    distance: Vec<u32>,
    /// The last move of each path. No later path changes it.
    ends: Vec<[usize; 2]>,
}

/// A step of an augmenting path.
#[derive(Clone, Copy)]
struct Hop {
    entrance: u32,
    exit: u32,
}

impl Flow<'_> {
    /// Searches breadth first, backward from the sinks. Leaves the exits that it reached in `queue`.
    fn measure(&mut self, queue: &mut Vec<u32>) {
        let board = self.board;
        queue.clear();
        let mut reach = |exit: usize, distance: u32, queue: &mut Vec<u32>| {
            if board.is_between(exit) && self.distance[exit] == SPENT {
                self.distance[exit] = distance;
                queue.push(exit as u32);
            }
        };
        for &sink in &board.sinks {
            board.behind(sink).for_each(|exit| reach(exit, 0, queue));
        }
        let (mut done, mut distance) = (0, 0);
        while done < queue.len() {
            distance += 1;
            for index in std::mem::replace(&mut done, queue.len())..queue.len() {
                let exit = queue[index] as usize;
                let mut entrance = exit;
                if self.before[exit] != UNUSED {
                    let next = board.ahead(exit).find(|&next| self.before[next] as usize == exit);
                    let Some(next) = next else { continue };
                    entrance = next;
                    reach(entrance, distance, queue);
                }
                board.behind(entrance).for_each(|exit| reach(exit, distance, queue));
            }
        }
    }

    fn augment_all(&mut self) {
        let board = self.board;
        let nearest =
            |&source: &usize| Some((self.distance[self.best_hop(source)?.exit as usize], source));
        let mut sources: Vec<_> = board.sources.iter().filter_map(nearest).collect();
        sources.sort_unstable();
        let mut trail = Vec::new();
        for (_, source) in sources {
            while self.augment(source, &mut trail) {}
        }
    }

    /// Adds one path from `source` over exits that this phase has not used, if there is one.
    fn augment(&mut self, source: usize, trail: &mut Vec<Hop>) -> bool {
        trail.clear();
        let last = loop {
            let at = trail.last().map_or(source, |hop| hop.exit as usize);
            if let Some(hop) = self.best_hop(at) {
                trail.push(hop);
                if std::mem::replace(&mut self.distance[hop.exit as usize], SPENT) == 0 {
                    break hop.exit as usize;
                }
            } else if trail.pop().is_none() {
                return false;
            }
        };
        let mut from = source as u32;
        for hop in trail {
            // A hop from a cell's exit to its own entrance takes the cell off its path.
            self.before[hop.entrance as usize] = if hop.entrance == from { UNUSED } else { from };
            from = hop.exit;
        }
        let sink = self.board.ahead(last).find(|&next| self.board.is_sink(next));
        self.ends.push([last, sink.expect("distance 0 is beside a sink")]);
        true
    }

    /// The hop from the exit of `at` that comes nearest to the `to` side.
    fn best_hop(&self, at: usize) -> Option<Hop> {
        let (mut best, mut least) = (None, SPENT);
        let mut consider = |entrance: usize| {
            let (entrance, before) = (entrance as u32, self.before[entrance]);
            let exit = if before == UNUSED { entrance } else { before };
            if self.distance[exit as usize] < least {
                (best, least) = (Some(Hop { entrance, exit }), self.distance[exit as usize]);
            }
        };
        self.board.ahead(at).for_each(&mut consider);
        consider(at);
        best
    }

    fn path_to(&self, [last, sink]: [usize; 2]) -> Vec<usize> {
        let back = |&at: &usize| (self.before[at] != UNUSED).then(|| self.before[at] as usize);
        let mut path: Vec<_> = std::iter::successors(Some(last), back).collect();
        path.reverse();
        path.push(sink);
        path
    }
}
