//! Orders tasks that each have several ways to be driven, with other ends and at other costs.
//!
//! Annealing moves and reverses runs of tasks. After each move, dynamic programming (Viterbi's)
//! chooses the variants of the tasks round the changes. It prices unknown transits as straight
//! lines, and looks for the true ones only along a choice that would be taken.

use std::ops::Range;

use rand::RngExt;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::prices::{APART, Place, Prices};
use super::task::Variant;
use crate::Search;
use crate::abandon::checkpoint;
use crate::cover::site::links::Linker;
use crate::cover::site::route::Stop;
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
/// The share of a sum that rounding may add to it.
const ERROR: f64 = 1e-9;
/// No task has more variants.
const MOST_VARIANTS: usize = 32;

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
        let prices = &mut Prices::new(self.linker);
        let mut order = self.greedy(prices, &entries);
        let (start, end) = (self.start(), self.end());
        let all: Vec<_> = order.iter().map(|&(task, _)| (task, None)).collect();
        let mut cost = self.cost(prices, start, &order, end);
        if let Some(better) = self.choose(prices, start, &all, end, cost) {
            (cost, order) = better;
        }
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
            let from = window.start.checked_sub(1).map_or(start, |before| self.exit(order[before]));
            let to = order.get(window.end).map(|&after| self.entry(after)).or(end);
            let old = self.cost(prices, from, &order[window.clone()], to);
            let uphill = -heat
                * (1.0 - number as f64 / moves as f64).powi(2)
                * (1.0 - rng.random::<f64>()).ln();
            let Some((new, visits)) = self.choose(prices, from, &tasks, to, old + uphill) else {
                continue;
            };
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
    fn cost(
        &self,
        prices: &mut Prices<'_, L>,
        from: Place<'_>,
        visits: &[Visit],
        to: Option<Place<'_>>,
    ) -> f64 {
        let transits = self.transits(from, visits, to).map(|(from, to)| prices.exact(from, to));
        transits.chain(visits.iter().map(|&visit| self.seconds(visit))).sum()
    }

    fn transits<'p>(
        &'p self,
        from: Place<'p>,
        visits: &'p [Visit],
        to: Option<Place<'p>>,
    ) -> impl Iterator<Item = (Place<'p>, Place<'p>)> {
        let exits = std::iter::once(from).chain(visits.iter().map(|&visit| self.exit(visit)));
        exits.zip(visits.iter().map(|&visit| self.entry(visit)).chain(to))
    }

    fn start(&self) -> Place<'_> {
        Place { number: u32::MAX, stop: &self.start }
    }

    fn end(&self) -> Option<Place<'_>> {
        self.end.as_ref().map(|stop| Place { stop, ..self.start() })
    }

    fn entry(&self, visit: Visit) -> Place<'_> {
        debug_assert!(visit.1 < MOST_VARIANTS);
        let number = (visit.0 * MOST_VARIANTS + visit.1) as u32;
        Place { number, stop: &self.variant(visit).entry }
    }

    fn exit(&self, visit: Visit) -> Place<'_> {
        Place { stop: &self.variant(visit).exit, ..self.entry(visit) }
    }

    fn seconds(&self, visit: Visit) -> f64 {
        self.variant(visit).seconds.min(APART)
    }

    fn variant(&self, (task, variant): Visit) -> &Variant {
        &self.variants[task][variant]
    }

    fn visits(&self, (task, fixed): Choice) -> impl Iterator<Item = Visit> + use<L> {
        let numbers = fixed.map_or(0..self.variants[task].len(), |number| number..number + 1);
        numbers.map(move |number| (task, number))
    }

    fn least_seconds(&self, task: Choice) -> f64 {
        self.visits(task).map(|visit| self.seconds(visit)).fold(APART, f64::min)
    }

    fn indexed(&self, visit: Visit) -> GeomWithData<[f64; 2], Visit> {
        GeomWithData::new(self.variant(visit).entry.at.into(), visit)
    }

    fn entries(&self, tasks: Range<usize>) -> Entries {
        let visits = tasks.flat_map(|task| self.visits((task, None)));
        RTree::bulk_load(visits.map(|visit| self.indexed(visit)).collect())
    }

    /// Goes on each time to the quickest to reach of the nearest entries.
    fn greedy(&self, prices: &mut Prices<'_, L>, entries: &[Entries]) -> Vec<Visit> {
        let (mut order, mut here) = (Vec::new(), self.start());
        for mut entries in entries.iter().cloned() {
            loop {
                let mut best = None::<(f64, Visit)>;
                let nearest = entries.nearest_neighbor_iter(here.stop.at.into());
                for visit in nearest.take(NEAREST).map(|entry| entry.data) {
                    let (entry, limit) = (self.entry(visit), best.map_or(f64::INFINITY, |it| it.0));
                    if prices.straight(here, entry) >= limit {
                        break;
                    }
                    let excess = self.seconds(visit) - self.least_seconds((visit.0, None));
                    prices.learn(here, entry, limit - excess);
                    let seconds = prices.least(here, entry) + excess;
                    if seconds < limit * (1.0 - ERROR) {
                        best = Some((seconds, visit));
                    }
                }
                let Some((_, visit)) = best else { break };
                for other in self.visits((visit.0, None)) {
                    entries.remove(&self.indexed(other));
                }
                order.push(visit);
                here = self.exit(visit);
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
        prices: &mut Prices<'_, L>,
        from: Place<'_>,
        tasks: &[Choice],
        to: Option<Place<'_>>,
        limit: f64,
    ) -> Option<(f64, Vec<Visit>)> {
        // Rounding must not keep a transit from being known well enough to pass the limit.
        let error = ERROR * (limit.abs() + 1.0);
        loop {
            checkpoint();
            let (hope, visits) = self.viterbi(prices, from, tasks, to, limit)?;
            let (mut cost, mut has_learnt) = (hope, false);
            for (from, to) in self.transits(from, &visits, to) {
                let more = prices.learn(from, to, prices.least(from, to) + limit - cost + error);
                (cost, has_learnt) = (cost + more, has_learnt || more > error);
                if cost >= limit {
                    break;
                }
            }
            if !has_learnt {
                return (cost < limit).then_some((cost, visits));
            }
        }
    }

    /// The variants that are quickest for all that is known, if they are under `limit`.
    fn viterbi(
        &self,
        prices: &Prices<'_, L>,
        from: Place<'_>,
        tasks: &[Choice],
        to: Option<Place<'_>>,
        limit: f64,
    ) -> Option<(f64, Vec<Visit>)> {
        /// The quickest arrival at the end of a variant.
        #[derive(Clone, Copy)]
        struct State<'p> {
            seconds: f64,
            exit: Place<'p>,
            visit: Visit,
            before: usize,
        }
        let arrival = |states: &[State<'_>], first: usize, to: Option<Place<'_>>, mut limit| {
            let mut best = None;
            for (number, &State { seconds, exit, .. }) in (first..).zip(&states[first..]) {
                if to.is_none_or(|to| seconds + prices.straight(exit, to) < limit) {
                    let total = seconds + to.map_or(0.0, |to| prices.least(exit, to));
                    if total < limit {
                        (limit, best) = (total, Some((total, number)));
                    }
                }
            }
            best
        };
        let least = |&task: &Choice| self.least_seconds(task);
        // What may have been spent, if the tasks to come are to fit under the limit.
        let mut allowed = limit - tasks.iter().map(least).sum::<f64>();
        let mut states = vec![State { seconds: 0.0, exit: from, visit: (0, 0), before: 0 }];
        let mut layer = 0..1;
        for task in tasks {
            allowed += least(task);
            for visit in self.visits(*task) {
                let (own, entry) = (self.seconds(visit), Some(self.entry(visit)));
                let found = arrival(&states[..layer.end], layer.start, entry, allowed - own);
                states.extend(found.map(|(seconds, before)| State {
                    seconds: seconds + own,
                    exit: self.exit(visit),
                    visit,
                    before,
                }));
            }
            layer = Some(layer.end..states.len()).filter(|layer| !layer.is_empty())?;
        }
        let (seconds, last) = arrival(&states, layer.start, to, limit)?;
        let trail = std::iter::successors(Some(last), |&state| Some(states[state].before));
        let mut visits: Vec<_> = trail.take(tasks.len()).map(|state| states[state].visit).collect();
        visits.reverse();
        Some((seconds, visits))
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
    use crate::geometry::Vector;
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

    fn whole_cost(problem: &Problem<'_, Slope>, visits: &[Visit]) -> f64 {
        problem.cost(&mut Prices::new(problem.linker), problem.start(), visits, problem.end())
    }

    /// The cheapest way on from `visits`, by trying every task of the next rank in every variant.
    fn cheapest(problem: &Problem<'_, Slope>, visits: &mut Vec<Visit>) -> f64 {
        let Some(rank) = problem.ranks.iter().find(|rank| rank.contains(&visits.len())) else {
            return whole_cost(problem, visits);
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
            let excess = whole_cost(&problem, &order) - cheapest(&problem, &mut Vec::new());
            assert!(
                excess.abs() < 1e-6 && order[4].0 == 4,
                "case {case}: {excess} s over the best"
            );
        }
    }
}
