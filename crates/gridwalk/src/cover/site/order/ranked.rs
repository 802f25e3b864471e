//! Orders tasks that each have several ways to be driven, with other ends and at other costs.
//!
//! Annealing moves and reverses runs of tasks. After each move, dynamic programming (Viterbi's)
//! chooses the variants of the tasks round the changes. It prices unknown transits as straight
//! lines, and looks for the true ones only along a choice that would be taken.

use std::ops::Range;

use rand::RngExt;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::task::Variant;
use crate::Search;
use crate::cover::site::links::Linker;
use crate::cover::site::route::Stop;
use crate::geometry::Vector;
use crate::search::Rng;

/// The most tasks that one move shifts along, and that it reverses.
const WIDEST_MOVE: usize = 150;
const LONGEST_REVERSAL: usize = 24;
/// The nearest entries, with one of which a move pairs a task.
const NEAREST: usize = 24;
/// The share of moves that pair it with any task instead.
const ANYWHERE: f64 = 0.2;
/// The first temperature, as a share of the mean transit.
const HEAT: f64 = 0.3;
/// A transit that is lacking costs this many seconds, which keeps sums finite.
const APART: f64 = 1e12;

/// A task, and the number of its variant.
pub(super) type Visit = (usize, usize);

/// A task, and the number of its variant where that is fixed.
type Choice = (usize, Option<usize>);

pub(super) struct Problem<'a, L> {
    /// Of each task; none is empty.
    pub variants: &'a [Vec<Variant>],
    /// The tasks of each rank, which follow one another in this order.
    pub ranks: &'a [Range<usize>],
    pub start: Stop,
    pub end: Option<Stop>,
    pub linker: &'a L,
}

type Entries = RTree<GeomWithData<[f64; 2], Visit>>;

impl<L: Linker> Problem<'_, L> {
    /// A good order, after trying this number of `moves`.
    pub fn solve(&self, moves: u64, search: &Search<'_>) -> Vec<Visit> {
        let entries: Vec<_> = self.ranks.iter().map(|tasks| self.entries(tasks.clone())).collect();
        let mut order = self.greedy(&entries);
        let all: Vec<_> = order.iter().map(|&(task, _)| (task, None)).collect();
        order = self
            .choose(self.start, &all, self.end, f64::INFINITY)
            .map_or(order, |(_, order)| order);
        let mut cost = self.cost(self.start, &order, self.end);
        let driving: f64 = order.iter().map(|&visit| self.variant(visit).seconds).sum();
        let heat = HEAT * (cost - driving).min(driving) / (order.len() + 1) as f64;

        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &(task, _))| places[task] = place);
        let (mut best, mut rng) = ((cost, order.clone()), search.rng());
        for number in 0..if order.len() > self.ranks.len() { moves } else { 0 } {
            if number % 256 == 0 && search.is_over() {
                break;
            }
            let Some((window, tasks)) = self.propose(&order, &places, &entries, &mut rng) else {
                continue;
            };
            let from = window
                .start
                .checked_sub(1)
                .map_or(self.start, |before| self.variant(order[before]).exit);
            let to = order.get(window.end).map(|&after| self.variant(after).entry).or(self.end);
            let old = self.cost(from, &order[window.clone()], to);
            let uphill = -heat
                * (1.0 - number as f64 / moves as f64).powi(2)
                * (1.0 - rng.random::<f64>()).ln();
            let Some((new, visits)) = self.choose(from, &tasks, to, old + uphill) else { continue };
            if new > old && cost < best.0 {
                best = (cost, order.clone());
            }
            cost += new - old;
            for (place, visit) in window.zip(visits) {
                (order[place], places[visit.0]) = (visit, place);
            }
        }
        if cost <= best.0 { order } else { best.1 }
    }

    /// The seconds from `from` over `visits` to `to`.
    pub fn cost(&self, from: Stop, visits: &[Visit], to: Option<Stop>) -> f64 {
        let transit = |from, to| self.linker.estimate(from, to).min(APART);
        let (seconds, here) = visits.iter().fold((0.0, from), |(seconds, here), &visit| {
            let variant = self.variant(visit);
            (seconds + transit(here, variant.entry) + variant.seconds.min(APART), variant.exit)
        });
        seconds + to.map_or(0.0, |to| transit(here, to))
    }

    fn variant(&self, (task, variant): Visit) -> &Variant {
        &self.variants[task][variant]
    }

    fn entries(&self, tasks: Range<usize>) -> Entries {
        let visits = tasks
            .flat_map(|task| (0..self.variants[task].len()).map(move |variant| (task, variant)));
        RTree::bulk_load(
            visits
                .map(|visit| GeomWithData::new(self.variant(visit).entry.at.into(), visit))
                .collect(),
        )
    }

    /// Nearest neighbour, as the crow flies.
    fn greedy(&self, entries: &[Entries]) -> Vec<Visit> {
        let (mut order, mut here, mut taken) =
            (Vec::new(), self.start.at, vec![false; self.variants.len()]);
        for mut entries in entries.iter().cloned() {
            while let Some(entry) = entries.pop_nearest_neighbor(here.into()) {
                if !std::mem::replace(&mut taken[entry.data.0], true) {
                    order.push(entry.data);
                    here = self.variant(entry.data).exit.at;
                }
            }
        }
        order
    }

    /// Some places of `order`, and their tasks after a move. Those far from a change keep their variants.
    fn propose(
        &self,
        order: &[Visit],
        places: &[usize],
        entries: &[Entries],
        rng: &mut Rng,
    ) -> Option<(Range<usize>, Vec<Choice>)> {
        let one = rng.random_range(0..order.len());
        let rank = self.ranks.partition_point(|tasks| tasks.end <= one);
        let (variants, peers) = (&self.variants[order[one].0], self.ranks[rank].clone());
        let other = if rng.random_bool(ANYWHERE) {
            rng.random_range(peers.clone())
        } else {
            let exit = variants[rng.random_range(0..variants.len())].exit.at;
            places[entries[rank]
                .nearest_neighbor_iter(exit.into())
                .nth(rng.random_range(0..NEAREST))?
                .data
                .0]
        };
        // The tasks from `low` to `high` are cut at `middle`, and the two runs change places.
        let (low, high) = (one.min(other), one.max(other) + 1);
        let (low, high) =
            (low + usize::from(rng.random_bool(0.3)), high - usize::from(rng.random_bool(0.3)));
        if high < low + 2 || high - low > WIDEST_MOVE {
            return None;
        }
        let short = rng.random_range(1..(high - low).min(4));
        let middle =
            [low + short, high - short, rng.random_range(low + 1..high)][rng.random_range(0..3)];
        let mut runs = [(middle..high, rng.random_bool(0.3)), (low..middle, rng.random_bool(0.3))];
        if rng.random_bool(0.25) {
            runs.iter_mut().for_each(|(_, reversed)| *reversed = true);
        }
        let free = |place: usize| (order[place].0, None);
        let window = low.saturating_sub(1)..(high + 1).min(order.len());
        let mut tasks: Vec<_> = (window.start..low).map(free).collect();
        for (run, reversed) in runs {
            if reversed && run.len() <= LONGEST_REVERSAL {
                tasks.extend(run.rev().map(free));
            } else {
                let is_inner = |place: usize| place > run.start + 1 && place + 2 < run.end;
                tasks.extend(run.clone().map(|place| {
                    (order[place].0, Some(order[place].1).filter(|_| is_inner(place)))
                }));
            }
        }
        tasks.extend((high..window.end).map(free));
        Some((window, tasks))
    }

    /// The best variants for `tasks` in their order, and their cost, if that is under `limit`.
    fn choose(
        &self,
        from: Stop,
        tasks: &[Choice],
        to: Option<Stop>,
        limit: f64,
    ) -> Option<(f64, Vec<Visit>)> {
        loop {
            let (hope, visits) = self.viterbi(from, tasks, to);
            if hope >= limit {
                return None;
            }
            // Counting the true cost makes its transits known to the next round.
            let cost = self.cost(from, &visits, to);
            if cost <= hope * (1.0 + 1e-9) + 1e-9 {
                return Some((cost, visits));
            }
        }
    }

    fn viterbi(&self, from: Stop, tasks: &[Choice], to: Option<Stop>) -> (f64, Vec<Visit>) {
        /// The quickest arrival at the end of a variant.
        struct State {
            seconds: f64,
            exit: Stop,
            visit: Visit,
            before: usize,
        }
        let drive = self.linker.machine().drive;
        let arrival = |states: &[State], layer: Range<usize>, to: Option<Stop>| {
            let mut best = (f64::INFINITY, layer.start);
            for number in layer {
                let State { seconds, exit, .. } = states[number];
                let straight =
                    seconds + to.map_or(0.0, |to| drive.driving((to.at - exit.at).norm()));
                if straight < best.0 {
                    let known = to.and_then(|to| self.linker.known_estimate(exit, to));
                    let total = known.map_or(straight, |transit| seconds + transit.min(APART));
                    best = if total < best.0 { (total, number) } else { best };
                }
            }
            best
        };
        let (mut states, mut layer) =
            (vec![State { seconds: 0.0, exit: from, visit: (0, 0), before: 0 }], 0..1);
        for &(task, fixed) in tasks {
            for number in fixed.map_or(0..self.variants[task].len(), |number| number..number + 1) {
                let variant = &self.variants[task][number];
                let (seconds, before) = arrival(&states, layer.clone(), Some(variant.entry));
                states.push(State {
                    seconds: seconds + variant.seconds.min(APART),
                    exit: variant.exit,
                    visit: (task, number),
                    before,
                });
            }
            layer = layer.end..states.len();
        }
        let (seconds, last) = arrival(&states, layer, to);
        let trail = std::iter::successors(Some(last), |&state| Some(states[state].before));
        let mut visits: Vec<_> = trail.take(tasks.len()).map(|state| states[state].visit).collect();
        visits.reverse();
        (seconds, visits)
    }
}

#[cfg(test)]
mod tests {
    use geo::{Coord, Line};

    use super::*;
    use crate::cover::site::lanes::stripes::Block;
    use crate::cover::site::links::RobotStops;
    use crate::cover::site::order::task::Task;
    use crate::cover::site::route::{Course, Joint};
    use crate::machine::Machine;
    use crate::plan::SiteJob;

    /// A slope that rises to the north, so that no link costs the same both ways.
    struct Slope(Machine);

    impl Linker for Slope {
        fn machine(&self) -> &Machine {
            &self.0
        }

        fn robots(&self) -> &[RobotStops] {
            &[]
        }

        fn link(&self, _: Stop, _: Stop) -> Option<Course> {
            None
        }

        fn seconds(&self, from: Stop, to: Stop) -> f64 {
            let way = to.at - from.at;
            self.0.drive.driving(way.norm() + 2.0 * way.y.max(0.0))
        }

        fn estimate(&self, from: Stop, to: Stop) -> f64 {
            self.seconds(from, to)
        }

        fn can_break(&self, _: Joint) -> bool {
            true
        }
    }

    /// The cheapest way on from `visits`, by trying every task of the next rank in every variant.
    fn cheapest(problem: &Problem<'_, Slope>, visits: &mut Vec<Visit>) -> f64 {
        let Some(rank) = problem.ranks.iter().find(|rank| rank.contains(&visits.len())) else {
            return problem.cost(problem.start, visits, problem.end);
        };
        let mut least = f64::INFINITY;
        for task in rank.clone() {
            for variant in 0..problem.variants[task].len() {
                if visits.iter().all(|visit| visit.0 != task) {
                    visits.push((task, variant));
                    least = least.min(cheapest(problem, visits));
                    visits.pop();
                }
            }
        }
        least
    }

    #[test]
    fn small_orders_are_the_best_of_all_and_keep_their_ranks() {
        let (linker, mut rng) = (Slope(SiteJob::new(0.3).machine()), Search::new().rng());
        for case in 0..8 {
            let mut block = |_| {
                let y = rng.random_range(0.5..4.0) + if rng.random() { 5.0 } else { 0.0 };
                let [from, to] = [(); 2].map(|()| rng.random_range(0.5..9.5));
                let lanes = vec![
                    Line::new((from, y), (to, y)),
                    Line::new((to, y + 0.27), (from, y + 0.27)),
                ];
                Task::Block(Block { lanes, seam: 1.0 }).variants(&linker)
            };
            let variants: Vec<_> = (0..5).map(&mut block).collect();
            let start = Stop::new(Coord { x: 1.0, y: 1.0 }, None);
            let end = Some(start).filter(|_| case % 2 == 0);
            let problem =
                Problem { variants: &variants, ranks: &[0..4, 4..5], start, end, linker: &linker };
            let order = problem.solve(600, &Search::new().seed(case));
            let excess = problem.cost(start, &order, end) - cheapest(&problem, &mut Vec::new());
            assert!(
                excess.abs() < 1e-6 && order[4].0 == 4,
                "case {case}: {excess} s over the best"
            );
        }
    }
}
