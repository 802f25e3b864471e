//! Orders ranks of tasks once for each of several ways of laying the rows, and keeps the quickest.

use std::borrow::Cow;

use geo::Coord;
use rayon::prelude::*;

use super::ranked::Problem;
use super::task::{Task, Variant};
use crate::Search;
use crate::cover::site::lanes::stripes::{Stripes, blocks};
use crate::cover::site::links::Linker;
use crate::cover::site::motion::Planned;
use crate::cover::site::route::Stop;
use crate::cover::site::tuning::STRIPS;
use crate::error::Result;

/// The ways of laying the rows that are tried at normal effort.
const TRIALS: f64 = 24.0;
/// The moves of one ordering at normal effort: for each task, and the most in all.
const MOVES_A_TASK: f64 = 100.0;
const MOST_MOVES: f64 = 40_000.0;
/// Ground with more tasks, corners or strips than this gets fewer trials.
const FEW_TASKS: f64 = 20.0;
const FEW_CORNERS: f64 = 200.0;
const FEW_STRIPS: f64 = 2000.0;

/// Work of one area that may be driven in any order: tasks, or the blocks of some stripes.
pub(super) struct Rank {
    area: usize,
    tasks: Vec<Task>,
    zones: Vec<Stripes>,
}

impl Rank {
    pub fn tasks(area: usize, tasks: Vec<Task>) -> Self {
        Self { area, tasks, zones: Vec::new() }
    }

    pub fn stripes(area: usize, zones: Vec<Stripes>) -> Self {
        Self { area, tasks: Vec::new(), zones }
    }

    fn in_trial(&self, trial: usize) -> impl Iterator<Item = Cow<'_, Task>> {
        let blocks = self.zones.iter().flat_map(move |zone| blocks(zone.trial(trial)));
        let curves =
            self.zones.iter().flat_map(|zone| zone.curves.iter().cloned().map(Task::Curves));
        self.tasks
            .iter()
            .map(Cow::Borrowed)
            .chain(blocks.map(Task::Block).chain(curves).map(Cow::Owned))
    }
}

pub(super) struct Trials<'a> {
    pub ranks: &'a [Rank],
    pub from: Stop,
    pub to: Option<Stop>,
    /// The work to spend, where 1 is normal.
    pub effort: f64,
}

/// Laps and lanes in driving order, each after the number of its area.
pub(super) type Ordered = Vec<(usize, Planned)>;

struct Trial<L> {
    seconds: f64,
    strips: Ordered,
    linker: Option<L>,
}

impl Trials<'_> {
    /// The quickest order found, and the linker for its rows if that is another.
    pub fn best<L: Linker>(&self, linker: &L, search: &Search<'_>) -> Result<(Ordered, Option<L>)> {
        let tasks: Vec<_> = self.ranks.iter().flat_map(|rank| rank.in_trial(0)).collect();
        let strips: usize = tasks.iter().map(|task| task.lanes().len().max(1)).sum();
        STRIPS.admit(strips as u64)?;
        let sizes =
            [(FEW_TASKS, tasks.len()), (FEW_CORNERS, linker.corners()), (FEW_STRIPS, strips)];
        let affordable: f64 =
            sizes.iter().map(|&(few, count)| (few / count as f64).min(1.0)).product();
        let ways = self.ranks.iter().flat_map(|rank| &rank.zones).map(|zone| zone.rows.len());
        let trials =
            ((TRIALS * self.effort * affordable) as usize).max(2).min(ways.max().unwrap_or(1));
        let wanted = (0..trials).into_par_iter().filter(|&trial| trial == 0 || !search.is_over());
        let tried: Vec<_> =
            wanted.map(|trial| self.run(trial, linker, &search.part(trial as u64))).collect();
        search.advance(1.0);
        // The earlier trials are the plainer, and keep their place in a tie.
        let best = tried
            .into_iter()
            .reduce(|best, other| if other.seconds < best.seconds - 1e-3 { other } else { best })
            .expect("the first trial is always made");
        Ok((best.strips, best.linker))
    }

    fn run<L: Linker>(&self, trial: usize, linker: &L, search: &Search<'_>) -> Trial<L> {
        let (mut tasks, mut areas, mut ranks) = (Vec::new(), Vec::new(), Vec::new());
        for rank in self.ranks {
            let first = tasks.len();
            tasks.extend(rank.in_trial(trial));
            areas.resize(tasks.len(), rank.area);
            ranks.extend(Some(first..tasks.len()).filter(|rank| !rank.is_empty()));
        }
        let for_rows = linker.for_rows(self.headings(trial), &outer_lanes(&tasks));
        let linker = for_rows.as_ref().unwrap_or(linker);
        let variants: Vec<_> = tasks.iter().map(|task| task.variants(linker)).collect();
        let problem =
            Problem { variants: &variants, ranks: &ranks, start: self.from, end: self.to, linker };
        let moves = (MOVES_A_TASK * tasks.len() as f64).min(MOST_MOVES) * self.effort.sqrt();
        let order = problem.solve(moves as u64, search);

        let mut visits: Vec<_> =
            order.iter().map(|&(task, variant)| (&*tasks[task], variants[task][variant])).collect();
        let seconds = self.begin_laps_well(&mut visits, linker);
        let mut strips: Ordered = Vec::new();
        for ((task, variant), &(number, _)) in visits.into_iter().zip(&order) {
            let from = strips.last().map_or(self.from, |(_, last)| last.course.exit());
            let courses = task.driven(&variant, from, linker).into_iter();
            strips.extend(courses.map(|course| (areas[number], course)));
        }
        Trial { seconds, strips, linker: for_rows }
    }

    /// The direction of the lanes in each zone of the crop, which has each area's first stripes.
    fn headings(&self, trial: usize) -> Vec<Option<f64>> {
        let areas = self.ranks.chunk_by(|a, b| a.area == b.area);
        let first = areas.filter_map(|ranks| ranks.iter().find(|rank| !rank.zones.is_empty()));
        first
            .flat_map(|rank| &rank.zones)
            .flat_map(|zone| [zone.curves.is_empty().then(|| zone.trial(trial).grid.heading); 2])
            .collect()
    }

    /// The search knows only some points of each lap. This begins it next to the work before or
    /// after it where that is quicker, and returns the seconds of the whole route.
    fn begin_laps_well(&self, visits: &mut [(&Task, Variant)], linker: &impl Linker) -> f64 {
        let (mut here, mut seconds) = (self.from, 0.0);
        for place in 0..visits.len() {
            let next = visits.get(place + 1).map(|(_, variant)| variant.entry).or(self.to);
            let arrival =
                |variant: &Variant| linker.estimate(here, variant.entry) + variant.seconds;
            let cost = |variant: &Variant| {
                arrival(variant) + next.map_or(0.0, |next| linker.estimate(variant.exit, next))
            };
            let (task, chosen) = &mut visits[place];
            for other in task.variants_between(here, next, linker) {
                if cost(&other) < cost(chosen) {
                    *chosen = other;
                }
            }
            seconds += arrival(chosen);
            here = chosen.exit;
        }
        seconds + self.to.map_or(0.0, |end| linker.estimate(here, end))
    }
}

/// The first and the last lane of each block. They join the headlands of islands to the outer one.
fn outer_lanes(tasks: &[Cow<'_, Task>]) -> Vec<Vec<Coord>> {
    let outer = |task: &Cow<'_, Task>| match &**task {
        Task::Curves(lanes) => [lanes.first(), lanes.last()].map(|it| Some(it?.polyline().points)),
        task => {
            [task.lanes().first(), task.lanes().last()].map(|it| Some(vec![it?.start, it?.end]))
        }
    };
    let mut lanes: Vec<_> = tasks.iter().flat_map(outer).flatten().collect();
    lanes.dedup();
    lanes
}
