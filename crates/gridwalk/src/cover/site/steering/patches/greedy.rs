//! Takes the passes that sweep most in a second first, and prices each again before it is taken.

use std::collections::{BTreeMap, BinaryHeap, HashSet};

use geo::Coord;
use rayon::prelude::*;

use super::super::course::Course;
use super::super::work::Work;
use super::pass::{Aim, PatchFinder};
use super::specks::{Speck, Specks};
use crate::geometry::Clearance;

/// A pass that no rule asks for has to sweep at this share of a lane's rate.
const WORTHWHILE: f64 = 0.15;
/// Ground is near the tool within this share of its width, wherever the scanlines lie.
const NEAR: f64 = 0.76;
/// A pass is chosen by the specks within so many spacings or radii, and then lengthened by those
/// so many times as far.
const SIGHT: f64 = 4.0;
const FAR_SIGHT: f64 = 12.0;
/// The squares with most missed ground that are looked at together.
const BATCH: usize = 400;

/// So many square metres of some ground may stay missed.
pub(super) struct Quota {
    pub ground: Clearance,
    pub allowed: f64,
}

/// A square of a grid over the ground, a tool's reach wide.
type Square = [i64; 2];

pub(super) struct Patcher<'a> {
    finder: PatchFinder<'a>,
    work: &'a Work<'a>,
    pub specks: Specks,
    /// Where no pass was found. Such ground is out of reach.
    hopeless: HashSet<Square>,
    /// Ground that is known to be so.
    cut_off: Clearance,
    pub patches: Vec<Course>,
}

impl<'a> Patcher<'a> {
    pub fn new(work: &'a Work<'a>, finder: PatchFinder<'a>, cut_off: Clearance) -> Self {
        let (specks, hopeless, patches) = Default::default();
        Self { finder, work, specks, hopeless, cut_off, patches }
    }

    fn reach(&self) -> f64 {
        self.work.turning.space.machine.tool.reach()
    }

    fn square(&self, at: Coord) -> Square {
        [at.x, at.y].map(|metres| (metres / self.reach()).floor() as i64)
    }

    /// The rate and the course of the best pass for an aim, by the specks that are `wanted`.
    fn pass(&self, aim: Aim, wanted: &[bool], lengthened: bool) -> Option<(f64, Course)> {
        let turning = self.work.turning;
        let unit = turning.radius.max(turning.space.spacing());
        let within = |units: f64| -> Vec<_> {
            let near = self.specks.around(aim.at, units * unit).filter(|&number| wanted[number]);
            near.map(|number| self.specks.all[number]).collect()
        };
        let patch = self.finder.best(aim, &self.finder.tracks(aim.at), &within(SIGHT))?;
        let longer =
            lengthened.then(|| self.finder.best(aim, &[patch.track], &within(SIGHT * FAR_SIGHT)));
        Some((patch.rate, longer.flatten().map_or(patch.course, |longer| longer.course)))
    }

    /// Returns the specks that it sweeps, each with the area that it had.
    fn take(&mut self, patch: Course) -> Vec<(usize, f64)> {
        let mut swept = Vec::new();
        for line in patch.swept(self.work.turning.sag) {
            for number in self.specks.beside(line, self.reach()) {
                swept.push((number, std::mem::take(&mut self.specks.all[number].area)));
            }
        }
        self.patches.push(patch);
        swept
    }

    /// Takes passes until a quota is kept or, without one, while they are worth their time.
    pub fn fill(&mut self, quota: Option<&Quota>) {
        let (turning, within) = (self.work.turning, self.reach());
        let is_wanted = |speck: &Speck| {
            !self.hopeless.contains(&self.square(speck.at))
                && !self.cut_off.contain(speck.at)
                && quota.is_none_or(|quota| quota.ground.contain(speck.at))
        };
        let mut wanted: Vec<_> = self.specks.all.iter().map(is_wanted).collect();
        let (allowed, least_rate) = match quota {
            Some(quota) => (quota.allowed, 0.0),
            None => (0.0, WORTHWHILE * turning.space.spacing() / turning.drive.driving(1.0)),
        };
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
                left.get(left.len() / 2).map(|speck| Aim { at: speck.at, within })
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

    /// Takes the tool near to each of these points. It was measured before patch number `first`.
    pub fn approach(&mut self, far: Vec<Coord>, first: usize) {
        let turning = self.work.turning;
        let within = NEAR * turning.space.machine.tool.width();
        let mut far = Specks::new(far.into_iter().map(|at| Speck { at, area: 1.0 }).collect());
        let (wanted, mut counted) = (vec![true; self.specks.all.len()], first);
        let mut tried = HashSet::new();
        for number in 0..far.all.len() {
            for line in self.patches[counted..].iter().flat_map(|patch| patch.swept(turning.sag)) {
                far.beside(line, within).into_iter().for_each(|near| far.all[near].area = 0.0);
            }
            counted = self.patches.len();
            let Speck { at, area } = far.all[number];
            if area > 0.0 && !tried.contains(&self.square(at)) && !self.cut_off.contain(at) {
                match self.pass(Aim { at, within }, &wanted, true) {
                    Some((_, patch)) => drop(self.take(patch)),
                    None => drop(tried.insert(self.square(at))),
                }
            }
        }
    }
}
