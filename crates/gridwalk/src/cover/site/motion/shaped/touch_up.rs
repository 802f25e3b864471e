//! Polishes the tasks of one area, and adds the patches that they need.

use geo::BooleanOps;

use super::area::ShapedArea;
use super::patches::ShapedPatches;
use super::polish::polished;
use super::tasks::{self, ShapedTask, swept_by};
use crate::cover::site::coverage::Coverage;
use crate::cover::site::lanes::main_headings;
use crate::cover::site::links::straight::Router;
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Joint, Stop};
use crate::cover::site::touch_up::{GreedyPatches, Quota, Quotas};
use crate::geometry::{Clearance, Vector};
use crate::{Pattern, Search};

/// In lane spacings: how often a lap that need not be whole may be left for a patch.
const LAP_PART: f64 = 4.0;
/// Before polishing, a patch has to be worth this many times its time.
const FIRST_PATCHES: f64 = 2.0;
/// The most directions of lanes that patches prefer.
const MOST_HEADINGS: usize = 2;

pub(super) struct TouchUp<'a> {
    region: &'a RegionJob<'a>,
    area: &'a ShapedArea<'a>,
    router: &'a Router<'a>,
}

impl<'a> TouchUp<'a> {
    pub fn new(
        region: &'a RegionJob<'a>,
        area: &'a ShapedArea<'a>,
        router: &'a Router<'a>,
    ) -> Self {
        Self { region, area, router }
    }

    /// The patches that are well worth their time, for `tasks` in this order.
    pub fn first_patches(&self, tasks: &[ShapedTask]) -> Vec<ShapedTask> {
        let coverage = self.coverage(&tasks::linked(self.area.spins, self.router, tasks));
        self.patcher(tasks)
            .best(&coverage, FIRST_PATCHES)
            .into_iter()
            .map(ShapedTask::new)
            .collect()
    }

    /// The tasks in their order, and the square metres that they leave beyond the ground within reach.
    pub fn run(
        &self,
        tasks: &[ShapedTask],
        from: Stop,
        to: Option<Stop>,
        search: &Search<'_>,
    ) -> (Vec<ShapedTask>, f64) {
        let (&RegionJob { rules, space, done, .. }, area, spins) =
            (self.region, self.area, self.area.spins);
        let mut patcher = self.patcher(tasks);
        let linked = tasks::linked(spins, self.router, tasks);
        let mut tasks = polished(area, &linked, done, rules.pattern == Pattern::Fastest, search);
        if rules.lap_order(area.pass).is_none() {
            let may_cut = |joint: Joint| spins.can_spin(joint.leaving.at);
            let cut = |task: &ShapedTask| {
                Course::from(task.path()).cut(LAP_PART * space.spacing(), spins.shortest(), may_cut)
            };
            tasks = tasks
                .iter()
                .flat_map(cut)
                .map(|part| ShapedTask::new(vec![part.polyline()]))
                .collect();
        }

        let open = space.offset(&area.ground, -spins.discs.room() - space.machine.tool.width());
        let quotas = Quotas {
            aim: rules.aim,
            open: Quota::of(&open.intersection(&area.required)),
            within_reach: vec![Quota::of(&area.required)],
            required: Clearance::new(&area.required, space.machine.tool.reach() / 4.0),
        };
        patcher.complete(self.coverage(&tasks), &quotas, |patches, coverage| {
            for ways in patches {
                tasks::insert(self.router, &mut tasks, ShapedTask::new(ways), from, to);
            }
            *coverage = self.coverage(&tasks);
        });
        search.advance(1.0);
        // The rim along the walls is missed in either gear, so it is not counted.
        let rim = Clearance::new(&area.required, spins.machine.footprint.swing());
        (tasks, patcher.left(|at| !rim.holds_nearly(at)))
    }

    fn coverage(&self, tasks: &[ShapedTask]) -> Coverage {
        self.area.whole.coverage_by(self.region.done, &swept_by(self.area.spins, tasks))
    }

    fn patcher(&self, tasks: &[ShapedTask]) -> GreedyPatches<ShapedPatches<'a>> {
        let (space, spins) = (self.region.space, self.area.spins);
        let [cut_off, served] =
            [&spins.cut_off, &spins.places].map(|it| space.offset(it, spins.discs.room()));
        let cut_off =
            Clearance::new(&cut_off.difference(&served).difference(&self.area.required), 0.0);
        let lanes = tasks.iter().map(ShapedTask::path).filter(|path| path.points.len() == 2);
        let lanes =
            lanes.map(|lane| lane.end() - lane.points[0]).map(|way| (way.norm(), way.heading()));
        let finder = ShapedPatches::new(self.area, main_headings(lanes, MOST_HEADINGS));
        GreedyPatches::new(finder, spins.machine, cut_off)
    }
}
