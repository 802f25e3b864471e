//! The laps and lanes of a job's passes, as tasks whose ranks say what has to come first.

use geo::MultiPolygon;

use super::blocks::blocks;
use super::laps::{Laps, Ring};
use super::remainder;
use super::stripes::{Stripes, stripes};
use super::task::{Task, Work};
use crate::cover::site::coverage::{DoneLines, ODD_HEADING};
use crate::cover::site::passes::Pass;
use crate::cover::site::path::Path;
use crate::cover::site::single_route::SingleRoute;
use crate::cover::site::space::{Region, Terminal};
use crate::cover::site::tuning::SCANLINES_TO_SEARCH;
use crate::cover::site::{coverage, layout};
use crate::error::Result;
use crate::geometry::segments;
use crate::{LapOrder, Pattern, Search, Side};

/// The owner's choices for all passes.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub pattern: Pattern,
    pub laps: Option<LapOrder>,
    pub edge_side: Option<Side>,
    /// The share of the ground that may be missed.
    pub may_miss: f64,
}

/// Tasks that may be driven in any order among themselves.
enum Stage {
    Laps(Vec<Lap>),
    Stripes(Vec<Stripes>),
    /// Strips that the search for the fastest route has ordered.
    Ordered(Vec<Path>),
}

#[derive(Clone)]
enum Lap {
    Nest(Vec<Ring>),
    /// What earlier work has left of one.
    Part(Path),
}

pub(crate) struct Layout {
    style: Style,
    /// Each with the number of its pass.
    stages: Vec<(usize, Stage)>,
}

impl Layout {
    /// `route` has the settings of the job, and `passes` each have their region.
    pub fn new(
        route: &SingleRoute<'_>,
        passes: &[(&Pass, &Region<'_>)],
        style: Style,
        search: &Search<'_>,
    ) -> Result<Self> {
        let mut layout = Self { style, stages: Vec::new() };
        let mut here = route.terminals[route.ends.0];
        for (number, &(pass, region)) in passes.iter().enumerate() {
            let share = |number: usize| number as f64 / passes.len() as f64;
            let search = search.stage(share(number), share(number + 1)).reseeded(number as u64);
            let end =
                route.ends.1.filter(|_| number + 1 == passes.len()).map(|end| route.terminals[end]);
            let route = SingleRoute { region, sure: None, edge_laps: pass.edge_laps, ..*route };
            let (laps, inner) = match style.pattern {
                Pattern::Stripes => layout.stripes(pass, region, route.done),
                Pattern::Rings => layout.rings(pass, region, route.done),
                Pattern::Fastest => layout.fastest(pass, &route, (&mut here, end), &search)?,
            };
            let stages: Vec<_> = match layout.lap_order() {
                LapOrder::First => std::iter::once(laps).chain(inner).collect(),
                LapOrder::Last => inner.into_iter().chain([laps]).collect(),
            };
            layout.stages.extend(stages.into_iter().map(|stage| (number, stage)));
        }
        Ok(layout)
    }

    /// Rings go inwards from the edge, unless the laps are asked for last.
    fn lap_order(&self) -> LapOrder {
        self.style.laps.unwrap_or(if self.style.pattern == Pattern::Rings {
            LapOrder::First
        } else {
            LapOrder::Last
        })
    }

    fn stripes(&self, pass: &Pass, region: &Region<'_>, done: &[DoneLines]) -> (Stage, Vec<Stage>) {
        let laps = Laps::new(region, pass.edge_laps, self.style.may_miss);
        let at = |angle: Option<f64>| {
            // Lanes that are done at one angle do not count for another.
            let own = angle
                .filter(|_| pass.angles.len() > 1)
                .map(|angle| remainder::done_along(done, angle));
            Stage::Stripes(stripes(
                region,
                &laps,
                (angle, pass.anchor),
                own.as_deref().unwrap_or(done),
            ))
        };
        let lanes = each_angle(pass).map(at).collect();
        let nests = laps.nests.into_iter().map(|(_, rings)| rings).collect();
        (self.laps(region, nests, self.lap_order(), done), lanes)
    }

    fn rings(&self, pass: &Pass, region: &Region<'_>, done: &[DoneLines]) -> (Stage, Vec<Stage>) {
        let held_back = if self.lap_order() == LapOrder::Last { pass.edge_laps } else { 0 };
        let (mut edge, mut inner) = (Vec::new(), Vec::new());
        for (first, mut rings) in Laps::new(region, u32::MAX, self.style.may_miss).nests {
            inner.push(rings.split_off(rings.len().min(held_back.saturating_sub(first) as usize)));
            edge.push(rings);
        }
        (
            self.laps(region, edge, LapOrder::Last, done),
            vec![self.laps(region, inner, LapOrder::First, done)],
        )
    }

    /// The search goes on from `here`, which it moves to where it ends.
    fn fastest(
        &self,
        pass: &Pass,
        route: &SingleRoute<'_>,
        (here, end): (&mut Terminal, Option<Terminal>),
        search: &Search<'_>,
    ) -> Result<(Stage, Vec<Stage>)> {
        let laps_apart =
            self.style.laps.is_some() || self.style.edge_side.is_some() || pass.angles.len() > 1;
        let rings = if laps_apart {
            layout::whole_laps(&route.layout_input(), &search.part(0))
        } else {
            Vec::new()
        };
        let reach = route.region.space.machine.tool.reach();
        let mut stages = Vec::new();
        for (number, angle) in (0u32..).zip(each_angle(pass)) {
            let own = angle
                .filter(|_| pass.angles.len() > 1)
                .map(|angle| remainder::done_along(route.done, angle));
            let mut done = own.unwrap_or_else(|| route.done.to_vec());
            done.push(DoneLines {
                reach,
                lines: rings.iter().flat_map(|ring| segments(ring)).collect(),
                bars: Vec::new(),
            });
            let terminals: Vec<_> = std::iter::once(*here).chain(end).collect();
            let edge_laps = if laps_apart { 0 } else { route.edge_laps };
            let lanes = SingleRoute {
                done: &done,
                terminals: &terminals,
                ends: (0, end.map(|_| 1)),
                edge_laps,
                angle,
                ..*route
            };
            let share = |number: u32| f64::from(number) / pass.angles.len().max(1) as f64;
            let strips =
                lanes.plan(&search.stage(share(number), share(number + 1)))?.0.working_runs();
            if let Some(last) = strips.last() {
                *here = Terminal { at: last.end(), exit: last.end(), ..*here };
                stages.push(Stage::Ordered(strips));
            }
        }
        let nests = rings.into_iter().map(|ring| vec![ring]).collect();
        Ok((self.laps(route.region, nests, LapOrder::First, route.done), stages))
    }

    /// What is left to do of `nests`, which have their outermost ring first. Laps that come last
    /// work outwards, so that none is driven over after it is done.
    fn laps(
        &self,
        region: &Region<'_>,
        mut nests: Vec<Vec<Ring>>,
        order: LapOrder,
        done: &[DoneLines],
    ) -> Stage {
        nests.retain(|nest| !nest.is_empty());
        if self.style.edge_side == Some(Side::Left) {
            nests.iter_mut().flatten().for_each(|ring| ring.reverse());
        }
        if order == LapOrder::Last {
            nests.iter_mut().for_each(|nest| nest.reverse());
        }
        if done.is_empty() || nests.is_empty() {
            return Stage::Laps(nests.into_iter().map(Lap::Nest).collect());
        }
        let space = region.space;
        let left = remainder::left_of(region, &region.target, done);
        // A narrower tool sees only the ground that is the lap's own, and not a lane's beside it.
        let (pitch, reach) =
            (region.scanline_pitch(SCANLINES_TO_SEARCH), 0.9 * space.machine.tool.reach());
        let mut left = coverage::Scanlines::new(&left, ODD_HEADING, pitch, reach);
        let mut laps = Vec::new();
        for nest in nests {
            let mut whole = Vec::new();
            for ring in nest {
                match remainder::parts_of(&ring, &mut left, space.spacing()) {
                    Some(parts) => laps.extend(parts.into_iter().map(Lap::Part)),
                    None => whole.push(ring),
                }
            }
            laps.extend((!whole.is_empty()).then_some(Lap::Nest(whole)));
        }
        Stage::Laps(laps)
    }

    /// The zones of stripes that transits keep off: those of each pass's first angle.
    fn first_stripes(&self) -> impl Iterator<Item = &Stripes> {
        self.stages
            .chunk_by(|a, b| a.0 == b.0)
            .filter_map(|pass| pass.iter().find_map(|(_, stage)| stage.stripes()))
            .flatten()
    }

    pub(super) fn crop(&self) -> Vec<MultiPolygon> {
        self.first_stripes().flat_map(|stripes| stripes.crop.clone()).collect()
    }

    /// The direction of the lanes in each part of the crop, in this trial.
    pub(super) fn headings(&self, trial: usize) -> Vec<f64> {
        self.first_stripes().flat_map(|stripes| [stripes.trial(trial).grid.heading; 2]).collect()
    }

    /// How many trials differ.
    pub(super) fn trials(&self) -> usize {
        let all = self.stages.iter().filter_map(|(_, stage)| stage.stripes()).flatten();
        all.map(|stripes| stripes.rows.len()).max().unwrap_or(1)
    }

    /// In the order of their ranks. Each trial lays the rows in another way.
    pub(super) fn tasks(&self, trial: usize) -> Vec<Task> {
        let either_way = self.style.edge_side.is_none();
        let work = |stage: &Stage| -> Vec<Work> {
            match stage {
                Stage::Stripes(zones) => zones
                    .iter()
                    .flat_map(|zone| blocks(zone.trial(trial)))
                    .map(Work::Block)
                    .collect(),
                Stage::Ordered(strips) => vec![Work::Strips(strips.clone(), true)],
                Stage::Laps(laps) => {
                    let work = |lap: Lap| match lap {
                        Lap::Nest(rings) => Work::Nest(rings),
                        Lap::Part(part) => Work::Strips(vec![part], either_way),
                    };
                    laps.iter().cloned().map(work).collect()
                }
            }
        };
        let stages = self.stages.iter().enumerate();
        stages
            .flat_map(|(rank, &(pass, ref stage))| {
                work(stage).into_iter().map(move |work| Task { work, pass, rank })
            })
            .collect()
    }
}

impl Stage {
    fn stripes(&self) -> Option<&[Stripes]> {
        if let Self::Stripes(zones) = self { Some(zones) } else { None }
    }
}

/// `None` where the planner chooses.
fn each_angle(pass: &Pass) -> impl Iterator<Item = Option<f64>> + '_ {
    pass.angles.iter().copied().map(Some).chain(pass.angles.is_empty().then_some(None))
}
