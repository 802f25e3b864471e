//! The costs between pieces, and the moves that drive them.
//!
//! Costs are exact from every terminal, and from each port to its nearest. Any other transit is
//! priced as a way that is known to exist: along the walk that both pieces came from, or by a
//! terminal. O(cells × (terminals + near ports)).

use rayon::prelude::*;

use super::paths::{Paths, Pose, backwards};
use super::pieces::Pieces;
use crate::cover::routing::{APART, Costs, Port};
use crate::plan::MOVE;
use crate::{Cell, Heading};

const NONE: u32 = u32::MAX;
/// The poses after which a search gives up, if the transit could follow its walk instead.
const PATIENCE: usize = 1 << 14;

pub(crate) struct Transits<'a> {
    pieces: &'a Pieces<'a>,
    /// Cell indices. Terminal `t` is port `ports + t`.
    terminals: &'a [usize],
    reversal: i64,
    ports: usize,
    /// Where each port and terminal lies.
    cells: Vec<Cell>,
    /// By terminal, and then by port.
    from_terminals: Vec<Vec<i64>>,
    /// The nearest terminal of each port.
    hubs: Vec<u32>,
    nearest: Vec<Nearest>,
}

/// A port's nearest ports.
struct Nearest {
    ports: Vec<Port>,
    /// Their costs, as a hash table with open addressing that is at most half full.
    table: Vec<(Port, u32)>,
}

impl Nearest {
    fn new(found: &[(Port, u32)]) -> Self {
        let table = vec![(NONE, 0); (2 * found.len()).next_power_of_two()];
        let mut nearest = Self { ports: found.iter().map(|&(port, _)| port).collect(), table };
        for &entry in found {
            let slot = nearest.slot(entry.0);
            nearest.table[slot] = entry;
        }
        nearest
    }

    fn slot(&self, port: Port) -> usize {
        let mask = self.table.len() - 1;
        let mut slot = (port.wrapping_mul(0x9E37_79B1) >> 20) as usize & mask;
        while self.table[slot].0 != port && self.table[slot].0 != NONE {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn cost(&self, port: Port) -> Option<i64> {
        let (found, cost) = self.table[self.slot(port)];
        (found == port).then_some(cost.into())
    }
}

/// Maps each of `count` items with a search of its own thread's, in order.
fn search_each<T: Send>(
    paths: &Paths,
    count: usize,
    each: impl Fn(&mut Paths, usize) -> T + Sync,
) -> Vec<T> {
    let chunk = count.div_ceil(rayon::current_num_threads()).max(1);
    let run = |first: usize| {
        let mut paths = paths.clone();
        (first..count.min(first + chunk)).map(|item| each(&mut paths, item)).collect::<Vec<T>>()
    };
    (0..count).into_par_iter().step_by(chunk).flat_map_iter(run).collect()
}

impl<'a> Transits<'a> {
    /// Finds the costs to about `near` ports around each.
    pub fn new(pieces: &'a Pieces<'a>, terminals: &'a [usize], paths: &Paths, near: usize) -> Self {
        let ports = 2 * pieces.all.len();
        // No two pieces end on one cell.
        let mut piece_at = vec![NONE; paths.cells()];
        (0..ports as Port).for_each(|port| piece_at[pieces.end_at(port).leaving.cell()] = port / 2);
        let entered = |pose: Pose| {
            let piece = Some(piece_at[pose.cell()]).filter(|&piece| piece != NONE)?;
            (2 * piece..2 * piece + 2).find(|&port| pieces.end_at(port).leaving == pose.turned(2))
        };
        let mut is_terminal = vec![false; paths.cells()];
        terminals.iter().for_each(|&cell| is_terminal[cell] = true);

        let from_terminals = search_each(paths, terminals.len(), |paths, terminal| {
            let mut costs = vec![APART; ports + terminals.len()];
            let mut missing = costs.len();
            paths.explore(Pose::any(terminals[terminal]), |pose, cost| {
                let other = || terminals.iter().position(|&cell| cell == pose.cell());
                let other = is_terminal[pose.cell()].then(other).flatten().map(|t| ports + t);
                for port in entered(pose).map(|port| port as usize).into_iter().chain(other) {
                    missing -= usize::from(costs[port] == APART);
                    costs[port] = costs[port].min(cost as i64);
                }
                missing > 0
            });
            costs
        });
        let patience = 16 * near * paths.cells() / (ports + 1) + 64;
        let mut nearest = search_each(paths, ports, |paths, port| {
            let (mut found, mut poses) = (Vec::with_capacity(near), 0);
            paths.explore([pieces.end_at(port as Port).leaving], |pose, cost| {
                let other = entered(pose).filter(|&other| other as usize / 2 != port / 2);
                found.extend(other.zip(u32::try_from(cost).ok()));
                poses += 1;
                found.len() < near && poses < patience
            });
            Nearest::new(&found)
        });
        nearest.extend(from_terminals.iter().map(|costs| {
            let mut ports: Vec<Port> = (0..ports as Port).collect();
            ports.sort_by_key(|&port| costs[port as usize]);
            Nearest { ports: ports[..near.min(ports.len())].to_vec(), table: Vec::new() }
        }));
        let hub = |port: usize| (0..terminals.len()).min_by_key(|&t| from_terminals[t][port]);
        let hubs = (0..ports).map(|port| hub(port).unwrap_or(0) as u32).collect();
        let reversal = 2 * paths.turn_cost() as i64;
        let ends = (0..ports as Port).map(|port| pieces.end_at(port).leaving.cell());
        let cells = ends.chain(terminals.iter().copied()).map(|index| paths.cell(index)).collect();
        Self { pieces, terminals, reversal, ports, cells, from_terminals, hubs, nearest }
    }

    /// The moves of each trip: from a terminal, through its pieces, to a terminal or no further.
    pub fn drive_trips(
        &self,
        trips: &[(Port, &[Port], Option<Port>)],
        paths: &Paths,
    ) -> Vec<Vec<Heading>> {
        let mut transits = Vec::new();
        for &(from, trip, to) in trips {
            let exits = [from].into_iter().chain(trip.iter().map(|port| port ^ 1));
            transits.extend(exits.zip(trip.iter().copied().chain(to)));
        }
        let mut ways = self.drive(&transits, paths).into_iter();
        let join = |&(_, trip, to): &(Port, &[Port], Option<Port>)| {
            let mut moves = Vec::new();
            for (&port, way) in trip.iter().zip(&mut ways) {
                moves.extend(way);
                moves.extend(self.pieces.moves_along(port, port ^ 1));
            }
            moves.extend(to.and_then(|_| ways.next()).into_iter().flatten());
            moves
        };
        trips.iter().map(join).collect()
    }

    /// The moves of each transit, at no more than its cost.
    fn drive(&self, transits: &[(Port, Port)], paths: &Paths) -> Vec<Vec<Heading>> {
        // All the transits of a terminal share one search.
        let source = |&number: &usize| transits[number].0.max(transits[number].1);
        let mut numbers: Vec<usize> = (0..transits.len()).collect();
        numbers.sort_by_key(source);
        let groups: Vec<&[usize]> = numbers.chunk_by(|a, b| source(a) == source(b)).collect();
        let found = search_each(paths, groups.len(), |paths, group| {
            let goal = |&number: &usize| transits[number].0.min(transits[number].1);
            let goals: Vec<Port> = groups[group].iter().map(goal).collect();
            self.drive_from(source(&groups[group][0]), &goals, paths)
        });
        let mut moves = vec![Vec::new(); transits.len()];
        for (&number, way) in numbers.iter().zip(found.into_iter().flatten()) {
            let is_forward = transits[number].0 == source(&number);
            moves[number] = if is_forward { way } else { backwards(&way).collect() };
        }
        moves
    }

    fn drive_from(&self, source: Port, goals: &[Port], paths: &mut Paths) -> Vec<Vec<Heading>> {
        let terminal = |port: Port| Some(self.terminals[(port as usize).checked_sub(self.ports)?]);
        let leaving = |port| {
            terminal(port).map_or_else(
                || vec![self.pieces.end_at(port).leaving],
                |cell| Pose::any(cell).into(),
            )
        };
        let farthest =
            goals.iter().map(|&goal| self.transit(source, goal)).max().unwrap_or(0) as u64;
        let can_follow = self.pieces.cost_along(source, goals[0]) == Some(farthest);
        // The pose in which each goal is first reached.
        let mut wanted: Vec<(usize, usize)> = goals
            .iter()
            .enumerate()
            .map(|(number, &goal)| (leaving(goal)[0].cell(), number))
            .collect();
        wanted.sort_unstable();
        let (mut reached, mut missing, mut poses) = (vec![None; goals.len()], goals.len(), 0);
        paths.explore(leaving(source), |pose, _| {
            let first = wanted.partition_point(|&(cell, _)| cell < pose.cell());
            for &(_, number) in wanted[first..].iter().take_while(|&&(cell, _)| cell == pose.cell())
            {
                if reached[number].is_none() && leaving(goals[number]).contains(&pose.turned(2)) {
                    reached[number] = Some(pose);
                    missing -= 1;
                }
            }
            poses += 1;
            missing > 0 && !(can_follow && poses > PATIENCE)
        });
        let moves = |(pose, &goal): (Option<Pose>, &Port)| {
            pose.map_or_else(|| self.pieces.moves_along(source, goal), |pose| paths.trace(pose))
        };
        reached.into_iter().zip(goals).map(moves).collect()
    }
}

impl Costs for Transits<'_> {
    fn tasks(&self) -> usize {
        self.ports / 2
    }

    fn service(&self, task: usize) -> i64 {
        self.pieces.service(task) as i64
    }

    fn transit(&self, from: Port, to: Port) -> i64 {
        let (low, high) = (from.min(to) as usize, from.max(to) as usize);
        if let Some(terminal) = high.checked_sub(self.ports) {
            return self.from_terminals[terminal][low];
        }
        self.nearest[from as usize]
            .cost(to)
            .or_else(|| self.nearest[to as usize].cost(from))
            .unwrap_or_else(|| {
                let costs = &self.from_terminals[self.hubs[low] as usize];
                let by_hub = (costs[low] + costs[high] + self.reversal).min(APART);
                self.pieces.cost_along(from, to).map_or(by_hub, |along| by_hub.min(along as i64))
            })
    }

    fn transit_below(&self, from: Port, to: Port, limit: i64) -> Option<i64> {
        let (a, b) = (self.cells[from as usize], self.cells[to as usize]);
        let least = i64::from(a.row().abs_diff(b.row()) + a.col().abs_diff(b.col())) * MOVE as i64;
        if least < limit { Some(self.transit(from, to)).filter(|&cost| cost < limit) } else { None }
    }

    fn near(&self, port: Port) -> &[Port] {
        &self.nearest[port as usize].ports
    }
}
