//! Adds short passes over what the laps and lanes miss: corners, passages, and the ground round
//! small obstacles.
//!
//! The missed ground is measured on scanlines and cut into specks. Passes are taken greedily, by
//! the ground that they sweep in a second, until every rule is kept; then it is measured again.

mod pass;

use std::collections::{BTreeMap, BinaryHeap};

use geo::{Area, BooleanOps, Coord, Line, MultiPolygon};
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use self::pass::{Aim, PatchFinder};
use super::course::Course;
use super::transit::Roadmap;
use super::work::Work;
use crate::cover::site::coverage::Scanlines;
use crate::geometry::{Clearance, Vector, distance_to, offset};

/// Of what the rules let a plan miss, it misses at most this share. The rest is a reserve for the
/// errors of measuring.
const ALLOWANCE: f64 = 0.85;
/// Of the inner ground, a turning radius and a tool's width from the edges, it misses this share
/// of that.
const INNER_ALLOWANCE: f64 = 0.07;
/// A pass that no rule asks for has to sweep at this share of a lane's rate.
const WORTHWHILE: f64 = 0.15;
/// Ground is near the tool within this share of its width, wherever the scanlines lie.
const NEAR: f64 = 0.76;
/// In shares of the reach: the longest speck, and the shortest.
const LONGEST_SPECK: f64 = 0.5;
const SHORTEST_SPECK: f64 = 1e-3;
/// A pass is chosen by the specks within so many spacings or radii, and then lengthened by those
/// so many times as far.
const SIGHT: f64 = 4.0;
const FAR_SIGHT: f64 = 12.0;
/// The squares with most missed ground that are looked at together.
const BATCH: usize = 400;
/// The ground is measured again at most so often.
const ROUNDS: u32 = 12;

/// A little of the missed ground.
#[derive(Clone, Copy)]
struct Speck {
    at: Coord,
    area: f64,
}

/// So many square metres of some ground may stay missed.
struct Quota {
    ground: Clearance,
    allowed: f64,
}

/// The turning areas that a plan answers for, each by the centres of its circles.
pub(super) struct Served {
    pub all: MultiPolygon,
    /// Those that a check may count.
    pub roomy: MultiPolygon,
    /// Those that it counts in any case.
    pub home: MultiPolygon,
}

pub(super) struct Patched {
    pub patches: Vec<Course>,
    /// The square metres that are missed beyond the turning circles.
    pub cramped: f64,
}

/// The passes that `courses` need besides, to sweep this `share` of the ground within reach.
pub(super) fn patches(
    work: &Work<'_>,
    roadmap: &Roadmap<'_>,
    served: &Served,
    (courses, lane_headings): (&[&Course], Vec<f64>),
    share: f64,
) -> Patched {
    let (turning, tool) = (work.turning, work.turning.space.machine.tool);
    let swept: Vec<_> = courses.iter().flat_map(|course| course.swept(turning.sag)).collect();
    let mut coverage = work.whole.coverage(work.done, &swept);

    let allowance = ALLOWANCE * (1.0 - share);
    let circles = work.within_circles(&served.all);
    let of = |areas: &MultiPolygon| {
        if *areas == served.all { circles.clone() } else { work.within_circles(areas) }
    };
    let quota = |ground: &MultiPolygon, allowed: f64| Quota {
        ground: Clearance::new(ground, 0.0),
        allowed,
    };
    let depth = turning.radius + tool.width();
    let inner = offset(&work.ground, -depth, turning.sag).intersection(&circles);
    let (home, counted) = (of(&served.home), of(&served.roomy).unsigned_area());
    let required = if turning.drive.reverses { &work.whole.target } else { &circles };
    let quotas = [
        quota(&inner, INNER_ALLOWANCE * allowance * inner.unsigned_area()),
        quota(required, allowance * counted.max(home.unsigned_area())),
        quota(&home, allowance * home.unsigned_area()),
    ];
    let about_required = Clearance::new(required, coverage.near_tool.pitch() / 2.0);

    let mut patcher = Patcher {
        finder: PatchFinder::new(work, roadmap, lane_headings),
        work,
        specks: Specks::default(),
        hopeless: Default::default(),
        patches: Vec::new(),
    };
    for round in 0..ROUNDS {
        let before = patcher.patches.len();
        patcher.specks = Specks::new(specks(&coverage.swept, tool.reach()).collect());
        patcher.fill(Some(&quotas[0]));
        if round == 0 {
            patcher.fill(None);
        }
        let far = specks(&coverage.near_tool, tool.reach()).map(|speck| speck.at);
        let is_required =
            |&at: &Coord| about_required.contain(at) || !about_required.clear(Line::new(at, at));
        patcher.approach(far.filter(is_required).collect(), before);
        quotas[1..].iter().for_each(|quota| patcher.fill(Some(quota)));
        let added: Vec<_> =
            patcher.patches[before..].iter().flat_map(|patch| patch.swept(turning.sag)).collect();
        if added.is_empty() {
            break;
        }
        coverage.replace(&[], &added);
    }
    let within_circles = Clearance::new(&circles, 0.0);
    let cramped = patcher.specks.left().filter(|speck| !within_circles.contain(speck.at));
    Patched { cramped: cramped.map(|speck| speck.area).sum(), patches: patcher.patches }
}

fn specks(scanlines: &Scanlines, reach: f64) -> impl Iterator<Item = Speck> + '_ {
    let gaps = scanlines.gaps().filter(move |gap| gap.delta().norm() > SHORTEST_SPECK * reach);
    gaps.flat_map(move |gap| {
        let count = (gap.delta().norm() / (LONGEST_SPECK * reach)).ceil();
        let area = gap.delta().norm() / count * scanlines.pitch();
        let at = move |number: u32| gap.start + gap.delta() * ((f64::from(number) + 0.5) / count);
        (0..count as u32).map(move |number| Speck { at: at(number), area })
    })
}

/// Specks, to be found by their places. One that is swept has no area.
#[derive(Default)]
struct Specks {
    all: Vec<Speck>,
    index: RTree<GeomWithData<[f64; 2], usize>>,
}

impl Specks {
    fn new(all: Vec<Speck>) -> Self {
        let entries = all
            .iter()
            .enumerate()
            .map(|(number, speck)| GeomWithData::new(speck.at.into(), number));
        Self { index: RTree::bulk_load(entries.collect()), all }
    }

    fn left(&self) -> impl Iterator<Item = &Speck> {
        self.all.iter().filter(|speck| speck.area > 0.0)
    }

    fn around(&self, at: Coord, metres: f64) -> impl Iterator<Item = usize> + '_ {
        let near = self.index.locate_within_distance(at.into(), metres * metres);
        near.map(|entry| entry.data).filter(|&number| self.all[number].area > 0.0)
    }

    fn beside(&self, line: Line, metres: f64) -> Vec<usize> {
        let near = self.around((line.start + line.end) / 2.0, line.delta().norm() / 2.0 + metres);
        near.filter(|&number| distance_to(line, self.all[number].at) <= metres).collect()
    }
}

/// A square of a grid over the ground, a tool's reach wide.
type Square = [i64; 2];

struct Patcher<'a> {
    finder: PatchFinder<'a>,
    work: &'a Work<'a>,
    specks: Specks,
    /// Where no pass was found. Such ground is out of reach.
    hopeless: std::collections::HashSet<Square>,
    patches: Vec<Course>,
}

impl Patcher<'_> {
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
    fn fill(&mut self, quota: Option<&Quota>) {
        let (turning, within) = (self.work.turning, self.reach());
        let is_wanted = |speck: &Speck| {
            !self.hopeless.contains(&self.square(speck.at))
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
                        self.hopeless.insert(self.square(aim.at));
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
    fn approach(&mut self, far: Vec<Coord>, first: usize) {
        let turning = self.work.turning;
        let within = NEAR * turning.space.machine.tool.width();
        let mut far = Specks::new(far.into_iter().map(|at| Speck { at, area: 1.0 }).collect());
        let (wanted, mut counted) = (vec![true; self.specks.all.len()], first);
        let mut tried = std::collections::HashSet::new();
        for number in 0..far.all.len() {
            for line in self.patches[counted..].iter().flat_map(|patch| patch.swept(turning.sag)) {
                far.beside(line, within).into_iter().for_each(|near| far.all[near].area = 0.0);
            }
            counted = self.patches.len();
            let Speck { at, area } = far.all[number];
            if area > 0.0 && !tried.contains(&self.square(at)) {
                match self.pass(Aim { at, within }, &wanted, true) {
                    Some((_, patch)) => drop(self.take(patch)),
                    None => drop(tried.insert(self.square(at))),
                }
            }
        }
    }
}
