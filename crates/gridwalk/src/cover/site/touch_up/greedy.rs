//! Takes the patches that sweep most in a second first. Each is searched for only once a quick look
//! puts it ahead of the others, as most are never needed.

use std::collections::{BTreeMap, BinaryHeap, HashSet};

use geo::{Area, Coord, MultiPolygon};
use rayon::prelude::*;

use super::specks::{Speck, Specks, specks};
use crate::abandon::checkpoint;
use crate::cover::site::coverage::{Coverage, DoneLines};
use crate::cover::site::rules::Aim;
use crate::geometry::{Clearance, distance_to};
use crate::machine::Machine;
use crate::sorting::SortByNumber;

/// The share of what the aim allows that may stay missed. The rest covers the errors of measuring.
const ALLOWANCE: f64 = 0.85;
/// The share of the open ground that may stay missed where it is to be swept whole. A quarter of it
/// cost a tractor with a mounted implement a tenth more driving on a field round a wood.
const OPEN_GROUND: f64 = 0.0004;
/// Beyond what the check asks for, a patch has to earn this share of its time. The last slivers
/// along an edge would each cost a loop.
const TIDY_WORTH: f64 = 0.5;
/// Ground is near the tool within this share of its width, wherever the scanlines lie.
const NEAR: f64 = 0.76;
/// In sides of the square that may be left in a corner: the ground this near is one place.
const PLACE: f64 = 4.0;
/// In squares of the tool's reach. A round that gains less has found nothing new.
const LEAST_GAIN: f64 = 1e-3;
/// A patch is taken if it has this share of the best rate that is hoped for elsewhere.
const NEARLY_BEST: f64 = 0.8;
/// The squares with most missed ground that are looked at together.
const BATCH: usize = 200;

/// Some ground, of which only a share may stay missed.
pub(crate) struct Quota {
    ground: Clearance,
    area: f64,
}

impl Quota {
    /// The rules take `ground` to have this `area`.
    pub fn new(ground: &MultiPolygon, area: f64) -> Self {
        Self { ground: Clearance::new(ground, 0.0), area }
    }

    pub fn of(ground: &MultiPolygon) -> Self {
        Self::new(ground, ground.unsigned_area())
    }
}

/// Of a quota's ground, the share that may stay missed.
#[derive(Clone, Copy)]
struct Limit<'a> {
    quota: &'a Quota,
    share: f64,
}

/// What the patches have to achieve.
pub(crate) struct Quotas {
    pub aim: Aim,
    /// The ground away from the edges, where the machine has room to turn.
    pub open: Quota,
    /// The ground within reach, in each way that a check may count it.
    pub within_reach: Vec<Quota>,
    /// None of this ground may stay far from the tool.
    pub required: Clearance,
}

/// A missed point, and what a patch for it has to do.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub at: Coord,
    /// How near to it the tool's centre has to come, unless it is to be swept.
    pub within: Option<f64>,
    /// In square metres a second. A slower patch is not wanted.
    pub least_rate: f64,
}

impl Goal {
    pub fn is_met_by(self, swept: &DoneLines) -> bool {
        let is_within =
            |metres| swept.lines.iter().any(|&line| distance_to(line, self.at) <= metres);
        match (self.within, &swept.bars[..]) {
            (None, bars @ [_, ..]) => bars.iter().any(|bar| bar.holds(self.at)),
            (within, _) => is_within(within.unwrap_or(swept.reach)),
        }
    }
}

/// Finds patches for one kind of machine.
pub(crate) trait PatchSearch: Sync {
    type Patch: Send + Sync;

    /// A patch that no rule asks for has to sweep at this share of a lane's rate.
    const WORTHWHILE: f64;

    /// The most square metres a second that a patch for a goal could sweep, by a quick look. `near`
    /// gives the wanted specks within a distance.
    fn hope(&self, goal: Goal, near: &dyn Fn(f64) -> Vec<Speck>) -> Option<f64>;

    /// The rate of the best patch, and the patch itself if that is `enough`.
    fn find(
        &self,
        goal: Goal,
        near: &dyn Fn(f64) -> Vec<Speck>,
        enough: f64,
    ) -> Option<(f64, Option<Self::Patch>)>;

    fn swept(&self, patch: &Self::Patch) -> DoneLines;
}

/// A square of a grid over the ground, a tool's reach wide.
type Square = [i64; 2];

pub(crate) struct GreedyPatches<F: PatchSearch> {
    finder: F,
    machine: Machine,
    specks: Specks,
    /// Where no patch was found. Such ground is out of reach.
    hopeless: HashSet<Square>,
    /// Ground that is known to be so.
    cut_off: Clearance,
    /// Of this round.
    patches: Vec<F::Patch>,
}

impl<F: PatchSearch> GreedyPatches<F> {
    pub fn new(finder: F, machine: Machine, cut_off: Clearance) -> Self {
        let (specks, hopeless, patches) = Default::default();
        Self { finder, machine, specks, hopeless, cut_off, patches }
    }

    /// The patches that are worth their time this many `times` over.
    pub fn best(&mut self, coverage: &Coverage, times: f64) -> Vec<F::Patch> {
        self.specks = Specks::new(specks(&coverage.swept, self.reach()).collect());
        self.fill(None, times);
        std::mem::take(&mut self.patches)
    }

    /// Finds patches until the `quotas` are kept, or a round gains nothing. `add` puts the patches
    /// of a round into the route, and brings the coverage up to date.
    pub fn complete(
        &mut self,
        mut coverage: Coverage,
        quotas: &Quotas,
        mut add: impl FnMut(Vec<F::Patch>, &mut Coverage),
    ) {
        let missed = |coverage: &Coverage| coverage.swept.missed() + coverage.near_tool.missed();
        let least_gain = LEAST_GAIN * self.reach().powi(2);
        for round in 0.. {
            let (before, patches) = (missed(&coverage), self.round(&coverage, quotas, round == 0));
            if patches.is_empty() {
                break;
            }
            add(patches, &mut coverage);
            if missed(&coverage) > before - least_gain {
                break;
            }
        }
    }

    /// The square metres that are still missed where `is_counted`.
    pub fn left(&self, is_counted: impl Fn(Coord) -> bool) -> f64 {
        self.specks.left().filter(|speck| is_counted(speck.at)).map(|speck| speck.area).sum()
    }

    /// With `extras`, the patches that are worth their time follow those of the open ground.
    fn round(&mut self, coverage: &Coverage, quotas: &Quotas, extras: bool) -> Vec<F::Patch> {
        self.specks = Specks::new(specks(&coverage.swept, self.reach()).collect());
        let (aim, checked) = (quotas.aim, ALLOWANCE * (1.0 - quotas.aim.checked_share));
        let share = if aim.open_ground { OPEN_GROUND } else { checked.min(aim.open_share) };
        self.fill(Some(Limit { quota: &quotas.open, share }), 0.0);
        if extras {
            self.fill(None, 1.0);
        }
        let far = specks(&coverage.near_tool, self.reach());
        self.approach(
            far.filter(|it| quotas.required.holds_nearly(it.at)).collect(),
            aim.left_in_a_corner,
        );
        for quota in &quotas.within_reach {
            self.fill(Some(Limit { quota, share: checked }), 0.0);
        }
        if extras && aim.share > aim.checked_share {
            let share = ALLOWANCE * (1.0 - aim.share);
            self.fill(Some(Limit { quota: &quotas.within_reach[0], share }), TIDY_WORTH);
        }
        std::mem::take(&mut self.patches)
    }

    fn reach(&self) -> f64 {
        self.machine.tool.reach()
    }

    fn square(&self, at: Coord) -> Square {
        [at.x, at.y].map(|metres| (metres / self.reach()).floor() as i64)
    }

    /// The specks that are `wanted` within any distance of a goal.
    fn near<'a>(&'a self, goal: Goal, wanted: &'a [bool]) -> impl Fn(f64) -> Vec<Speck> + 'a {
        checkpoint();
        move |metres| {
            let near = self.specks.around(goal.at, metres).filter(|&number| wanted[number]);
            near.map(|number| self.specks.all[number]).collect()
        }
    }

    /// Returns the specks that it sweeps, each with the area that it had.
    fn take(&mut self, patch: F::Patch) -> Vec<(usize, f64)> {
        let numbers = self.specks.under(&self.finder.swept(&patch));
        self.patches.push(patch);
        numbers.into_iter().map(|it| (it, std::mem::take(&mut self.specks.all[it].area))).collect()
    }

    /// Takes patches until the `limit` is kept, while they are worth their time `times` over.
    fn fill(&mut self, limit: Option<Limit<'_>>, times: f64) {
        let Machine { tool, drive, .. } = self.machine;
        let is_wanted = |speck: &Speck| {
            !self.hopeless.contains(&self.square(speck.at))
                && !self.cut_off.contain(speck.at)
                && limit.is_none_or(|limit| limit.quota.ground.contain(speck.at))
        };
        let mut wanted: Vec<_> = self.specks.all.iter().map(is_wanted).collect();
        let allowed = limit.map_or(0.0, |limit| limit.share * limit.quota.area);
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
            squares.sort_falling(|it| it.0);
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
                let goal = aim(&self.specks, square)?;
                self.finder.hope(goal, &self.near(goal, &wanted)).filter(|&it| it >= least_rate)
            };
            let rates: Vec<_> = squares.par_iter().map(rate).collect();
            // A square with no patch comes first, and is written off. Rates sort as their bits do.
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
                let enough = open.peek().map_or(0.0, |next| NEARLY_BEST * f64::from_bits(next.0));
                let find = || self.finder.find(aim, &self.near(aim, &wanted), enough);
                match (bits < u64::MAX).then(find).flatten() {
                    None => {
                        missed -= area(&self.specks, square);
                        square.iter().for_each(|&speck| wanted[speck] = false);
                        self.hopeless.extend((times == 0.0).then(|| self.square(aim.at)));
                        progressed = true;
                    }
                    Some((rate, _)) if rate < least_rate => {}
                    Some((rate, None)) => open.push((rate.to_bits(), number)),
                    Some((rate, Some(patch))) => {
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

    /// Takes the tool near to each of these specks, unless less than the `allowed` square metres
    /// are left there. They were found before this round's patches.
    fn approach(&mut self, far: Vec<Speck>, allowed: f64) {
        let within = NEAR * self.machine.tool.width();
        let mut far = Specks::new(far);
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
                let around = far.around(at, PLACE * allowed.sqrt()).map(|near| far.all[near].area);
                if around.sum::<f64>() < ALLOWANCE * allowed {
                    tried.insert(self.square(at));
                    continue;
                }
                let goal = Goal { at, within: Some(within), least_rate: 0.0 };
                let found = self.finder.find(goal, &self.near(goal, &wanted), 0.0);
                match found.and_then(|(_, patch)| patch) {
                    Some(patch) => drop(self.take(patch)),
                    None => drop(tried.insert(self.square(at))),
                }
            }
        }
    }
}
