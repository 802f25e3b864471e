//! Routes that keep to a pattern: stripes or rings, laps that are whole, and areas in their order.
//!
//! `layout` turns each pass into tasks: nests of `laps`, and `blocks` of lanes on the `rows` of
//! each of its `zones`. `order` finds their order and the way to drive each. Several grids of rows
//! are tried side by side, and the quickest route wins.

mod blocks;
mod laps;
mod layout;
mod order;
mod remainder;
mod rows;
mod stripes;
mod task;
mod zones;

use geo::{Line, MultiPolygon};
use rayon::prelude::*;

pub(super) use self::layout::{Layout, Style};
use self::order::Problem;
pub(super) use self::task::beginning_near;
use self::task::{Task, Variant, Work};
use super::path::Path;
use super::single_route::{STRIPS, SingleRoute};
use super::transit::{Crop, Router, Stop};
use crate::Search;
use crate::error::Result;

/// At normal effort: the grids of rows to try, and the moves of ordering for each task and at most.
const TRIALS: f64 = 24.0;
const MOVES_A_TASK: f64 = 150.0;
const MOST_MOVES: f64 = 40_000.0;
/// Ground with more tasks, corners or strips than this gets fewer trials.
const FEW_TASKS: f64 = 20.0;
const FEW_CORNERS: f64 = 200.0;
const FEW_STRIPS: f64 = 2000.0;

/// Strips in driving order, and the transits that join them.
pub(super) struct Sequence<'a> {
    pub strips: Vec<Path>,
    /// The number of the pass of each strip.
    pub passes: Vec<usize>,
    pub router: Router<'a>,
}

impl Layout {
    /// The ground that transits keep off, if there are stripes.
    pub fn crop_in(&self, route: &SingleRoute<'_>, component: &MultiPolygon) -> Option<Crop> {
        let zones = self.crop();
        (!zones.is_empty()).then(|| Crop::new(route.region.space, component, &zones))
    }

    /// The quickest order found between the ends of `route`.
    pub fn sequence<'a>(
        &self,
        route: &SingleRoute<'a>,
        crop: Option<&'a Crop>,
        search: &Search<'_>,
    ) -> Result<Sequence<'a>> {
        let tasks = self.tasks(0);
        let strips: usize = tasks
            .iter()
            .map(|task| if let Work::Block(block) = &task.work { block.lanes.len() } else { 1 })
            .sum();
        STRIPS.admit(strips as u64)?;
        let sizes = [
            (FEW_TASKS, tasks.len()),
            (FEW_CORNERS, route.roadmap.hops.len()),
            (FEW_STRIPS, strips),
        ];
        let affordable: f64 =
            sizes.iter().map(|&(few, count)| (few / count as f64).min(1.0)).product();
        let trials = ((TRIALS * route.effort * affordable) as usize).max(2).min(self.trials());
        let wanted = |&trial: &usize| trial == 0 || !search.is_over();
        let tried: Vec<_> = (0..trials)
            .into_par_iter()
            .filter(wanted)
            .map(|trial| self.try_rows(trial, route, crop, &search.part(trial as u64)))
            .collect();
        search.advance(1.0);
        // The earlier trials are the plainer, and keep their place in a tie.
        let best = tried
            .into_iter()
            .reduce(|best, other| if other.0 < best.0 - 1e-3 { other } else { best });
        Ok(best.expect("the first trial is always made").1)
    }

    fn try_rows<'a>(
        &self,
        trial: usize,
        route: &SingleRoute<'a>,
        crop: Option<&'a Crop>,
        search: &Search<'_>,
    ) -> (f64, Sequence<'a>) {
        let tasks = self.tasks(trial);
        let mut router = Router::new(route.roadmap);
        if let Some(crop) = crop {
            router = router.around(crop, self.headings(trial), &outer_lanes(&tasks));
        }
        let variants: Vec<_> = tasks.iter().map(|task| task.variants(&router)).collect();
        let sizes = tasks.chunk_by(|a, b| a.rank == b.rank).map(<[_]>::len);
        let ranks: Vec<_> =
            sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end)).collect();
        let (start, end) = route.ends;
        let (start, end) = (
            Stop::leaving(route.terminals[start]),
            end.map(|end| Stop::entering(route.terminals[end])),
        );
        let problem = Problem { variants: &variants, ranks: &ranks, start, end, router: &router };
        let moves = (MOVES_A_TASK * tasks.len() as f64).min(MOST_MOVES) * route.effort.sqrt();
        let order = problem.solve(moves as u64, search);

        let mut visits: Vec<_> =
            order.iter().map(|&(task, variant)| (&tasks[task], variants[task][variant])).collect();
        let seconds = begin_laps_well(&mut visits, (start, end), &router);
        let snap = route.region.space.spacing();
        let strips = visits.iter().flat_map(|(task, variant)| {
            task.strips(variant, snap).into_iter().map(|strip| (strip, task.pass))
        });
        let (strips, passes) = strips.unzip();
        (seconds, Sequence { strips, passes, router })
    }
}

/// The first and the last lane of each block. They join the headlands of islands to the outer one.
fn outer_lanes(tasks: &[Task]) -> Vec<Line> {
    let blocks = tasks.iter().filter_map(|task| {
        if let Work::Block(block) = &task.work { Some(&block.lanes) } else { None }
    });
    let mut lanes: Vec<_> = blocks.flat_map(|lanes| [lanes[0], lanes[lanes.len() - 1]]).collect();
    lanes.dedup();
    lanes
}

/// The search knows only some points of each lap. This begins it next to the work before or after
/// it where that is quicker, and returns the seconds of the whole route.
fn begin_laps_well(
    visits: &mut [(&Task, Variant)],
    (start, end): (Stop, Option<Stop>),
    router: &Router<'_>,
) -> f64 {
    let (mut here, mut seconds) = (start, 0.0);
    for place in 0..visits.len() {
        let next = visits.get(place + 1).map(|(_, variant)| variant.entry).or(end);
        let arrival = |variant: &Variant| router.seconds(here, variant.entry) + variant.seconds;
        let cost = |variant: &Variant| {
            arrival(variant) + next.map_or(0.0, |next| router.seconds(variant.exit, next))
        };
        let (task, chosen) = &mut visits[place];
        for other in [Some(here), next]
            .into_iter()
            .flatten()
            .filter_map(|stop| task.variant_near(stop.at, router))
        {
            if cost(&other) < cost(chosen) {
                *chosen = other;
            }
        }
        seconds += arrival(chosen);
        here = chosen.exit;
    }
    seconds + end.map_or(0.0, |end| router.seconds(here, end))
}
