//! Plans one region, stage by stage.

use geo::{Area, BooleanOps, Coord, Line, MultiPolygon};
use rayon::prelude::*;

use super::laps::laps;
use super::patches::PatchFinder;
use super::polish::polished;
use super::sequence::{self, Task};
use super::space::{SpinSpace, no_room};
use super::trips::{Trips, cut};
use super::work::{Work, hugged};
use super::{lanes, terminals};
use crate::cover::site::coverage::{
    ALLOWANCE, GreedyPasses, INNER_ALLOWANCE, ODD_HEADING, Quota, ROUNDS,
};
use crate::cover::site::fleet::{RegionFleet, Sharing, warn_of_forward_only};
use crate::cover::site::layout::{LayoutInput, lay_out};
use crate::cover::site::passes::Pass;
use crate::cover::site::path::Path;
use crate::cover::site::pattern::{Layout, Sequence, Style};
use crate::cover::site::region_plan::{RegionPlanner, nearest_first};
use crate::cover::site::single_route::{STRIPS, SingleRoute};
use crate::cover::site::space::{FreeSpace, Region, Terminal, TerminalFinder};
use crate::cover::site::transit::{Roadmap, Router, Stop, Widener};
use crate::cover::site::tuning::{self, Allowances, SCANLINES_TO_SEARCH};
use crate::error::Result;
use crate::geometry::{Clearance, Vector, skew};
use crate::plan::rules::is_roomy;
use crate::warning::Warnings;
use crate::{LapOrder, Pattern, Search};

/// The shares of the progress at which the ground is mapped, the stripes are ordered, and all is patched.
const MAPPED: f64 = 0.15;
const STRIPED: f64 = 0.3;
const PATCHED: f64 = 0.95;
/// A lap that need not be whole may be left for a patch every so many spacings.
const LAP_PART: f64 = 4.0;
/// Before polishing, patches are taken only if they are worth so many times their time.
const FIRST_PATCHES: f64 = 2.0;
/// The most directions of lanes that patches prefer.
const MOST_HEADINGS: usize = 2;

/// Each robot's trips, and ground that any plan has to count as within reach. `discs` is the
/// ground, with its terminals, as the disc round the body sees it.
pub(crate) fn plan(
    planner: &RegionPlanner<'_>,
    (discs, disc_finder): (&FreeSpace, &TerminalFinder<'_>),
    fleet: &RegionFleet,
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<(Vec<Vec<Path>>, MultiPolygon)> {
    let RegionPlanner { job, pattern, space, frame, done, .. } = *planner;
    let starts: Vec<_> = fleet.robots.iter().map(|robot| fleet.terminals[robot.start].at).collect();
    let home = |&start: &Coord| {
        let ground = format!("the ground round the start {}", frame.to_position(start));
        disc_finder.component_in_sight(start).ok_or_else(|| no_room(&ground, discs))
    };
    let homes = starts.iter().map(home).collect::<Result<Vec<_>>>()?;
    let spins = SpinSpace::new(space, discs, job, &homes);
    let leads = terminals::leads(&spins, planner, fleet, warnings)?;
    let at = |at: Coord| Terminal { at, exit: at, component: 0 };
    let finish =
        leads[0].finish.as_ref().filter(|_| leads.len() == 1).map(|lead| at(lead.points[0]));
    let ends: Vec<_> = std::iter::once(at(leads[0].start.end())).chain(finish).collect();

    let hugged = hugged(&spins, fleet.component, job.lap_side());
    let (roadmap, mut works) = rayon::join(
        || Roadmap::with_passages(discs, &spins.places, &spins.passages),
        || {
            planner
                .passes
                .par_iter()
                .map(|pass| Work::new(&spins, pass, &hugged, (job, pattern)))
                .collect::<Vec<_>>()
        },
    );
    works.retain(|work| work.whole.area > 0.0);
    if job.areas.is_empty() {
        nearest_first(&mut works, |work| &work.whole, starts[0]);
    }
    search.advance(MAPPED);

    let everywhere = Region::new(discs, &spins.places, 0);
    let route = SingleRoute {
        region: &everywhere,
        sure: None,
        roadmap: &roadmap,
        done,
        terminals: &ends,
        ends: (0, finish.map(|_| 1)),
        edge_laps: 0,
        angle: None,
        allowances: Allowances::new(job.share_to_sweep()),
        effort: tuning::work_factor(search.effort),
    };
    let stripes =
        (pattern == Pattern::Stripes).then(|| stripes(&route, &works, search)).transpose()?;
    let crop = stripes
        .as_ref()
        .and_then(|layout| layout.crop_in(&route, &spins.places))
        .filter(|_| !job.flying);
    let striped = stripes
        .map(|layout| layout.sequence(&route, crop.as_ref(), &search.stage(MAPPED, STRIPED)))
        .transpose()?;
    let plain =
        || Sequence { strips: Vec::new(), passes: Vec::new(), router: Router::new(&roadmap) };
    let Sequence { strips, passes, router } = striped.unwrap_or_else(plain);

    let (mut tasks, mut cramped) = (Vec::<Task>::new(), 0.0);
    for (number, work) in works.iter().enumerate() {
        let share =
            |number: usize| STRIPED + (PATCHED - STRIPED) * number as f64 / works.len() as f64;
        let from = tasks.last().map_or(ends[0], |last| at(last.path().end()));
        let ends: Vec<_> =
            std::iter::once(from).chain(finish.filter(|_| number + 1 == works.len())).collect();
        let stripes =
            strips.iter().zip(&passes).filter(|&(_, &pass)| pass == number).map(|(strip, _)| strip);
        let stage =
            PassPlanner { planner, work, number, route: &route, router: &router, ends: &ends };
        let (own, left) = stage.run(
            stripes,
            &search.reseeded(number as u64).stage(share(number), share(number + 1)),
        )?;
        tasks.extend(own);
        cramped += left;
    }
    warn_of_forward_only(job, cramped, warnings);

    let widener = (job.transit_clearance > 0.0).then(|| Widener::new(discs, job.transit_clearance));
    let (router, sharing) =
        (router.widened_by(widener.as_ref()), Sharing { route: &route, fleet, job, frame });
    let trips =
        Trips { spins: &spins, sharing: &sharing, router: &router, leads: &leads }.share(&tasks)?;

    let open = discs.surely_open(homes[0], std::iter::once(starts[0]));
    let roomy =
        open.into_iter().filter(|part| is_roomy(part, space.machine.tool.offset.norm())).collect();
    Ok((trips, discs.target(&discs.working_places(&roomy))))
}

/// The stripes inside the laps of every pass.
fn stripes(route: &SingleRoute<'_>, works: &[Work<'_>], search: &Search<'_>) -> Result<Layout> {
    let passes: Vec<_> =
        works.iter().map(|work| Pass { edge_laps: 0, ..work.pass.clone() }).collect();
    let passes: Vec<_> =
        passes.iter().zip(works).map(|(pass, work)| (pass, &work.infield)).collect();
    let style = Style { pattern: Pattern::Stripes, laps: None, edge_side: None, may_miss: 0.0 };
    Layout::new(route, &passes, style, &search.stage(MAPPED, MAPPED))
}

/// Plans one pass between two places.
struct PassPlanner<'a> {
    planner: &'a RegionPlanner<'a>,
    work: &'a Work<'a>,
    number: usize,
    route: &'a SingleRoute<'a>,
    router: &'a Router<'a>,
    /// Where it begins, and where it ends if that is known.
    ends: &'a [Terminal],
}

impl PassPlanner<'_> {
    /// Its tasks in their order, and the square metres that they leave beyond the ground within reach.
    fn run<'a>(
        &self,
        stripes: impl Iterator<Item = &'a Path>,
        search: &Search<'_>,
    ) -> Result<(Vec<Task>, f64)> {
        let (&RegionPlanner { job, pattern, done, .. }, &Self { work, number, .. }) =
            (self.planner, self);
        let lap_order = job.laps.or(match pattern {
            Pattern::Rings => Some(LapOrder::First),
            Pattern::Fastest if job.edge_side.is_none() && work.pass.angles.len() < 2 => None,
            _ => Some(LapOrder::Last),
        });
        let left = (!done.is_empty())
            .then(|| work.whole.scanlines(done, ODD_HEADING, SCANLINES_TO_SEARCH));
        let laps_from = |here: Coord| {
            let laps = laps(work, lap_order.unwrap_or(LapOrder::First), here, left.as_ref());
            laps.into_iter().map(|lap| Task::new(vec![lap], number))
        };
        let mut tasks = Vec::new();
        if lap_order != Some(LapOrder::Last) {
            tasks.extend(laps_from(self.ends[0].at));
        }
        tasks.extend(stripes.flat_map(|strip| self.lanes(strip)));
        let angles = work
            .pass
            .angles
            .iter()
            .copied()
            .map(Some)
            .chain(work.pass.angles.is_empty().then_some(None));
        for angle in angles.filter(|_| pattern == Pattern::Fastest && work.infield.area > 0.0) {
            let input = LayoutInput { region: &work.infield, angle, ..self.route.layout_input() };
            let lanes: Vec<_> =
                lay_out(&input, search).strips.iter().flat_map(|strip| self.lanes(strip)).collect();
            let from = tasks.last().map_or(self.ends[0].at, |last| last.path().end());
            let ends = [Terminal { at: from, exit: from, component: 0 }];
            tasks.extend(if lap_order.is_some() {
                self.ordered(&lanes, &ends, &search.part(0))
            } else {
                lanes
            });
        }
        if lap_order == Some(LapOrder::Last) {
            let here = tasks.last().map_or(self.ends[0].at, |last| last.path().end());
            tasks.extend(laps_from(here));
        }
        STRIPS.admit(tasks.len() as u64)?;
        Ok(self.patched(tasks, lap_order.is_none(), search))
    }

    fn lanes(&self, strip: &Path) -> Vec<Task> {
        lanes::tasks(self.work.spins, Line::new(strip.points[0], strip.end()), self.number)
    }

    fn ordered(&self, tasks: &[Task], ends: &[Terminal], search: &Search<'_>) -> Vec<Task> {
        sequence::ordered(self.route.roadmap, tasks, ends, search)
    }

    /// The links between tasks sweep too, so the ground missed is measured after they are ordered.
    /// If that order `is_free`, it is searched for again with the first patches.
    fn patched(
        &self,
        mut tasks: Vec<Task>,
        is_free: bool,
        search: &Search<'_>,
    ) -> (Vec<Task>, f64) {
        let (work, spins, space) = (self.work, self.work.spins, self.planner.space);
        let allowance = ALLOWANCE * (1.0 - self.planner.job.share_to_sweep());
        let inner = space
            .offset(&work.ground, -spins.discs.room() - space.machine.tool.width())
            .intersection(&work.required);
        let inner_share =
            if self.planner.pattern == Pattern::Fastest { 1.0 } else { INNER_ALLOWANCE };
        let quotas = [
            Quota::new(&inner, inner_share * allowance * inner.unsigned_area()),
            Quota::new(&work.required, allowance * work.required.unsigned_area()),
        ];
        let required = Clearance::new(&work.required, space.machine.tool.reach() / 4.0);
        let cut_off = space
            .offset(&spins.cut_off, spins.discs.room())
            .difference(&space.offset(&spins.places, spins.discs.room()));
        let cut_off = Clearance::new(&cut_off.difference(&work.required), 0.0);
        let mut patcher = GreedyPasses::new(
            PatchFinder::new(work, lane_headings(&tasks)),
            spins.machine,
            cut_off,
        );
        let done = self.planner.done;
        let coverage =
            |tasks: &[Task]| work.whole.coverage_by(done, &sequence::swept(spins, tasks));
        let task = |ways| Task::new(ways, self.number);
        let linked = |tasks: &[Task]| sequence::linked(spins, self.router, tasks);

        if is_free {
            tasks = self.ordered(&tasks, self.ends, &search.stage(0.0, 0.2));
            tasks.extend(
                patcher.best(&coverage(&linked(&tasks)), FIRST_PATCHES).into_iter().map(task),
            );
            tasks = self.ordered(&tasks, self.ends, &search.reseeded(1).stage(0.4, 0.6));
        }
        tasks =
            polished(work, &linked(&tasks), done, self.planner.pattern == Pattern::Fastest, search);
        if is_free {
            let parts =
                tasks.iter().flat_map(|task| cut(spins, task, LAP_PART * space.spacing(), false));
            tasks = parts.map(|part| task(vec![part.core])).collect();
        }
        let stops = (Stop::leaving(self.ends[0]), self.ends.get(1).map(|&end| Stop::entering(end)));
        for round in 0..ROUNDS {
            let added = patcher.round(&coverage(&tasks), &quotas, &required, round == 0);
            if added.is_empty() {
                break;
            }
            added
                .into_iter()
                .for_each(|patch| sequence::insert(self.router, &mut tasks, task(patch), stops));
        }
        search.advance(1.0);
        // No gear would gain the rim along the walls.
        let rim = Clearance::new(&work.required, spins.machine.footprint.swing());
        let is_beyond = |at: Coord| !rim.holds_nearly(at);
        (
            tasks,
            patcher.specks.left().filter(|speck| is_beyond(speck.at)).map(|speck| speck.area).sum(),
        )
    }
}

/// Those of the longest lanes.
fn lane_headings(tasks: &[Task]) -> Vec<f64> {
    let straight = tasks.iter().filter(|task| task.nominal.points.len() == 2);
    let mut ways: Vec<_> =
        straight.map(|task| task.nominal.end() - task.nominal.points[0]).collect();
    ways.sort_by(|a, b| b.norm().total_cmp(&a.norm()));
    let mut headings = Vec::new();
    for heading in ways.into_iter().map(Vector::heading) {
        if headings.len() < MOST_HEADINGS
            && headings.iter().all(|&other| skew(other, heading) > 1e-3)
        {
            headings.push(heading);
        }
    }
    headings
}
