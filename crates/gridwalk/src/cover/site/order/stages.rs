//! What has to be finished before what.

use geo::MultiPolygon;
use rayon::prelude::*;

use super::task::Task;
use super::trials::{Rank, Trials};
use crate::cover::site::areas::Pass;
use crate::cover::site::headlands::{Lap, nests};
use crate::cover::site::lanes::stripes::Stripes;
use crate::cover::site::links::Linker;
use crate::cover::site::motion::{FreeWork, Motion};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Stop, Strip};
use crate::cover::site::tuning::share_of;
use crate::error::Result;
use crate::{LapOrder, Pattern, Search};

/// The lanes of one area, for each angle.
pub(crate) enum Lanes<L> {
    /// In zones, whose blocks are worked from side to side.
    Striped(Vec<Vec<Stripes>>),
    /// In any order.
    Free(Vec<L>),
}

impl<L> Lanes<L> {
    /// The zones that transits keep off: those of the first angle.
    pub fn crop(&self) -> Vec<MultiPolygon> {
        let Self::Striped(angles) = self else { return Vec::new() };
        angles.iter().take(1).flatten().flat_map(|zone| zone.crop.clone()).collect()
    }
}

/// All that is driven in one area.
pub(crate) struct AreaWork<'a, L> {
    pub pass: &'a Pass,
    pub laps: Vec<Lap>,
    /// `None` where the laps are ordered along with the first lanes.
    pub lap_order: Option<LapOrder>,
    pub lanes: Lanes<L>,
}

enum Stage<L> {
    /// Ranks that follow each other, and are searched together.
    Ranked(Vec<Rank>),
    Free {
        area: usize,
        lanes: L,
        laps: Vec<Lap>,
    },
}

pub(crate) struct Stages<'a, L> {
    region: &'a RegionJob<'a>,
    stages: Vec<Stage<L>>,
}

impl<'a, L> Stages<'a, L> {
    /// For areas that are worked in this order.
    pub fn new(region: &'a RegionJob<'a>, areas: Vec<AreaWork<'_, L>>) -> Self {
        let mut all = Self { region, stages: Vec::new() };
        for (area, AreaWork { pass, mut laps, lap_order, lanes }) in areas.into_iter().enumerate() {
            if lap_order == Some(LapOrder::First) {
                all.add_laps(area, std::mem::take(&mut laps), LapOrder::First);
            }
            match lanes {
                Lanes::Striped(angles) => {
                    angles.into_iter().for_each(|zones| all.add(Rank::stripes(area, zones)));
                }
                Lanes::Free(angles) => all.stages.extend(angles.into_iter().map(|lanes| {
                    let laps =
                        if lap_order.is_none() { std::mem::take(&mut laps) } else { Vec::new() };
                    Stage::Free { area, lanes, laps }
                })),
            }
            // Rings are laps too, but only the edge laps are held back to the very end.
            let is_ring =
                |lap: &Lap| region.rules.pattern == Pattern::Rings && lap.depth >= pass.edge_laps;
            let (rings, edge) = laps.into_iter().partition(is_ring);
            [rings, edge].into_iter().for_each(|laps| all.add_laps(area, laps, LapOrder::Last));
        }
        all
    }

    fn add_laps(&mut self, area: usize, laps: Vec<Lap>, order: LapOrder) {
        for group in nests(laps, order, &self.region.space.machine) {
            self.add(Rank::tasks(area, group.into_iter().map(Task::Nest).collect()));
        }
    }

    fn add(&mut self, rank: Rank) {
        match self.stages.last_mut() {
            Some(Stage::Ranked(ranks)) => ranks.push(rank),
            _ => self.stages.push(Stage::Ranked(vec![rank])),
        }
    }

    /// The strips in driving order, and the linker for the rows that they lie on.
    pub fn order<'m, M: Motion<'m, Lanes = L>>(
        self,
        motion: &M,
        areas: &[M::Area],
        mut linker: M::Linker,
        search: &Search<'_>,
    ) -> Result<(Vec<Strip>, M::Linker)> {
        let robot = linker.robots()[0];
        let (count, end) = (self.stages.len(), robot.finish.map(|finish| finish.stop));
        // Laps can be entered anywhere and end where they began, so the lanes before them make for the end.
        let last_free = self.stages.iter().rposition(|stage| matches!(stage, Stage::Free { .. }));
        let mut strips: Vec<Strip> = Vec::new();
        for (number, stage) in self.stages.into_iter().enumerate() {
            let from: Stop = strips.last().map_or(robot.start.stop, |last| last.course.exit());
            let search = share_of(search, number, count);
            match stage {
                Stage::Free { area, lanes, laps } => {
                    let to = end.filter(|_| last_free == Some(number));
                    let work = FreeWork { lanes, laps, from, to };
                    let courses = motion.order_freely(&areas[area], work, &linker, &search)?;
                    strips.extend(courses.into_iter().map(|course| Strip { course, area }));
                }
                Stage::Ranked(ranks) => {
                    let to = end.filter(|_| number + 1 == count);
                    let trials = Trials { ranks: &ranks, from, to, effort: self.region.effort };
                    let (ordered, for_rows) = trials.best(&linker, &search)?;
                    linker = for_rows.unwrap_or(linker);
                    strips.par_extend(ordered.into_par_iter().flat_map_iter(|(area, planned)| {
                        let courses = motion.carried(&areas[area], planned).into_iter();
                        courses.map(move |course| Strip { course, area })
                    }));
                }
            }
        }
        Ok((strips, linker))
    }
}
