//! Takes the passes that sweep most in a second first, and prices each again before it is taken.

use std::collections::{BTreeMap, BinaryHeap, HashSet};

use geo::Coord;
use rayon::prelude::*;

use super::specks::{Speck, Specks, specks};
use super::{Coverage, DoneLines};
use crate::geometry::Clearance;
use crate::machine::Machine;

/// Of what the rules let a plan miss, it misses at most this share. The rest is a reserve for the
/// errors of measuring.
pub(crate) const ALLOWANCE: f64 = 0.85;
/// Of the inner ground, where the machine has room to turn, it misses this share of that.
pub(crate) const INNER_ALLOWANCE: f64 = 0.07;
/// The ground is measured again at most so often.
pub(crate) const ROUNDS: u32 = 12;
/// Ground is near the tool within this share of its width, wherever the scanlines lie.
const NEAR: f64 = 0.76;
/// The squares with most missed ground that are looked at together.
const BATCH: usize = 400;

/// So many square metres of some ground may stay missed.
pub(crate) struct Quota {
    ground: Clearance,
    allowed: f64,
}

impl Quota {
    pub fn new(ground: &geo::MultiPolygon, allowed: f64) -> Self {
        Self { ground: Clearance::new(ground, 0.0), allowed }
    }
}

/// A missed point, and what a pass for it has to do.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub at: Coord,
    /// How near to it the tool's centre has to come, unless it is to be swept.
    pub within: Option<f64>,
    /// In square metres a second. A slower pass is not wanted.
    pub least_rate: f64,
}

/// Finds short passes for one kind of machine.
pub(crate) trait PassFinder: Sync {
    type Pass: Send + Sync;

    /// A pass that no rule asks for has to sweep at this share of a lane's rate.
    const WORTHWHILE: f64;

    /// The best pass for a goal, and the square metres that it sweeps in a second. `near` gives
    /// the wanted specks within so many metres. Only one that `is_final` will be driven.
    fn find(
        &self,
        goal: Goal,
        near: &dyn Fn(f64) -> Vec<Speck>,
        is_final: bool,
    ) -> Option<(f64, Self::Pass)>;

    fn swept(&self, pass: &Self::Pass) -> DoneLines;
}

/// A square of a grid over the ground, a tool's reach wide.
type Square = [i64; 2];

pub(crate) struct GreedyPasses<F: PassFinder> {
    finder: F,
    machine: Machine,
    pub specks: Specks,
    /// Where no pass was found. Such ground is out of reach.
    hopeless: HashSet<Square>,
    /// Ground that is known to be so.
    cut_off: Clearance,
    /// Of this round.
    patches: Vec<F::Pass>,
}

impl<F: PassFinder> GreedyPasses<F> {
    pub fn new(finder: F, machine: Machine, cut_off: Clearance) -> Self {
        let (specks, hopeless, patches) = Default::default();
        Self { finder, machine, specks, hopeless, cut_off, patches }
    }

    /// The passes that sweep so many `times` as fast as they need to be worth their time.
    pub fn best(&mut self, coverage: &Coverage, times: f64) -> Vec<F::Pass> {
        self.specks = Specks::new(specks(&coverage.swept, self.reach()).collect());
        self.fill(None, times);
        std::mem::take(&mut self.patches)
    }

    /// The passes that keep the `quotas`, and leave none of the `required` ground far from the
    /// tool. With `extras`, those that are worth their time follow the first quota's.
    pub fn round(
        &mut self,
        coverage: &Coverage,
        quotas: &[Quota],
        required: &Clearance,
        extras: bool,
    ) -> Vec<F::Pass> {
        self.specks = Specks::new(specks(&coverage.swept, self.reach()).collect());
        self.fill(Some(&quotas[0]), 0.0);
        if extras {
            self.fill(None, 1.0);
        }
        let far = specks(&coverage.near_tool, self.reach()).map(|speck| speck.at);
        self.approach(far.filter(|&at| required.holds_nearly(at)).collect());
        quotas[1..].iter().for_each(|quota| self.fill(Some(quota), 0.0));
        std::mem::take(&mut self.patches)
    }

    fn reach(&self) -> f64 {
        self.machine.tool.reach()
    }

    fn square(&self, at: Coord) -> Square {
        [at.x, at.y].map(|metres| (metres / self.reach()).floor() as i64)
    }

    /// The rate and the best pass for a goal, by the specks that are `wanted`.
    fn pass(&self, goal: Goal, wanted: &[bool], is_final: bool) -> Option<(f64, F::Pass)> {
        let near = |metres: f64| -> Vec<_> {
            let near = self.specks.around(goal.at, metres).filter(|&number| wanted[number]);
            near.map(|number| self.specks.all[number]).collect()
        };
        self.finder.find(goal, &near, is_final)
    }

    /// Returns the specks that it sweeps, each with the area that it had.
    fn take(&mut self, patch: F::Pass) -> Vec<(usize, f64)> {
        let numbers = self.specks.under(&self.finder.swept(&patch));
        self.patches.push(patch);
        numbers.into_iter().map(|it| (it, std::mem::take(&mut self.specks.all[it].area))).collect()
    }

    /// Takes passes until a quota is kept or, without one, while they are worth so many `times` their time.
    fn fill(&mut self, quota: Option<&Quota>, times: f64) {
        let Machine { tool, drive, .. } = self.machine;
        let is_wanted = |speck: &Speck| {
            !self.hopeless.contains(&self.square(speck.at))
                && !self.cut_off.contain(speck.at)
                && quota.is_none_or(|quota| quota.ground.contain(speck.at))
        };
        let mut wanted: Vec<_> = self.specks.all.iter().map(is_wanted).collect();
        let allowed = quota.map_or(0.0, |quota| quota.allowed);
        let least_rate = times * F::WORTHWHILE * tool.spacing() / drive.driving(1.0);
        loop {
            let mut squares: BTreeMap<Square, Vec<usize>> = BTreeMap::new();
            for (number, speck) in self
                .specks
                .all
                .iter()
                .enumerate()
                .filter(|&(number, speck)| wanted[number] && speck.area > 0.0)
            {
                squares.entry(self.square(speck.at)).or_default().push(number);
            }
            let area = |specks: &Specks, square: &[usize]| {
                square.iter().map(|&number| specks.all[number].area).sum::<f64>()
            };
            let mut squares: Vec<_> =
                squares.into_values().map(|square| (area(&self.specks, &square), square)).collect();
            let mut missed: f64 = squares.iter().map(|square| square.0).sum();
            if missed <= allowed {
                return;
            }
            squares.sort_by(|a, b| b.0.total_cmp(&a.0));
            squares.truncate(BATCH);
            // The speck in the middle of those left stands for its square.
            let aim = |specks: &Specks, square: &[usize]| {
                let left: Vec<_> = square
                    .iter()
                    .map(|&number| specks.all[number])
                    .filter(|speck| speck.area > 0.0)
                    .collect();
                left.get(left.len() / 2).map(|speck| Goal {
                    at: speck.at,
                    within: None,
                    least_rate,
                })
            };
            let rate = |(_, square): &(f64, Vec<usize>)| {
                Some(self.pass(aim(&self.specks, square)?, &wanted, false)?.0)
            };
            let rates: Vec<_> = squares.par_iter().map(rate).collect();
            // A square with no pass comes first, and is written off. Rates sort as their bits do.
            let mut open: BinaryHeap<_> = rates
                .into_iter()
                .map(|rate| rate.map_or(u64::MAX, f64::to_bits))
                .zip(0..)
                .collect();
            let mut progressed = false;
            while let Some((bits, number)) =
                open.pop().filter(|&(bits, _)| missed > allowed && bits >= least_rate.to_bits())
            {
                let square: &[usize] = &squares[number as usize].1;
                let Some(aim) = aim(&self.specks, square) else { continue };
                match (bits < u64::MAX).then(|| self.pass(aim, &wanted, true)).flatten() {
                    None => {
                        missed -= area(&self.specks, square);
                        square.iter().for_each(|&speck| wanted[speck] = false);
                        self.hopeless.extend(quota.map(|_| self.square(aim.at)));
                        progressed = true;
                    }
                    Some((rate, _)) if rate < least_rate => {}
                    Some((rate, _)) if open.peek().is_some_and(|next| rate.to_bits() < next.0) => {
                        open.push((rate.to_bits(), number));
                    }
                    Some((rate, patch)) => {
                        let swept =
                            self.take(patch).into_iter().filter(|&(speck, _)| wanted[speck]);
                        let swept: f64 = swept.map(|(_, area)| area).sum();
                        missed -= swept;
                        progressed |= swept > 0.0;
                        open.extend((swept > 0.0).then_some((rate.to_bits(), number)));
                    }
                }
            }
            if !progressed {
                return;
            }
        }
    }

    /// Takes the tool near to each of these points. They were found before this round's passes.
    fn approach(&mut self, far: Vec<Coord>) {
        let within = NEAR * self.machine.tool.width();
        let mut far = Specks::new(far.into_iter().map(|at| Speck { at, area: 1.0 }).collect());
        let (wanted, mut counted) = (vec![true; self.specks.all.len()], 0);
        let mut tried = HashSet::new();
        for number in 0..far.all.len() {
            for line in
                self.patches[counted..].iter().flat_map(|patch| self.finder.swept(patch).lines)
            {
                far.beside(line, within).into_iter().for_each(|near| far.all[near].area = 0.0);
            }
            counted = self.patches.len();
            let Speck { at, area } = far.all[number];
            if area > 0.0 && !tried.contains(&self.square(at)) && !self.cut_off.contain(at) {
                match self.pass(Goal { at, within: Some(within), least_rate: 0.0 }, &wanted, true) {
                    Some((_, patch)) => drop(self.take(patch)),
                    None => drop(tried.insert(self.square(at))),
                }
            }
        }
    }
}
