//! A machine that turns on the spot, and whose body or tool is not a disc on its centre.
//!
//! It can turn freely only at some places (`space`), which `passages` join. Every strip of work
//! begins and ends at such a place, by a short manoeuvre (`leads`) where need be. So links are
//! those of the disc round the body, and `tasks` can be driven in any order. `laps` follow the
//! walls as closely as the outline allows (`follow`), and `lanes` fill the rest. The `touch_up`
//! improves the corners (`polish`), and adds `patches` for aisles, dead ends and what else is missed.

mod area;
mod follow;
mod lanes;
mod laps;
mod leads;
mod passages;
mod patches;
mod polish;
mod space;
mod tasks;
mod terminals;
mod touch_up;

use geo::{Line, MultiPolygon};
use rayon::prelude::*;

use self::area::{ShapedArea, hugged};
pub(crate) use self::space::Discs;
use self::space::SpinSpace;
use self::tasks::ShapedTask;
use self::terminals::TerminalLeads;
use self::touch_up::TouchUp;
use super::{FreeWork, Motion, Planned};
use crate::Search;
use crate::cover::site::areas::Pass;
use crate::cover::site::headlands::{Infield, Lap};
use crate::cover::site::lanes::fastest::{LayoutInput, lay_out};
use crate::cover::site::links::straight::{Lead, Roadmap, Spinning, StraightLinker};
use crate::cover::site::links::{Linker, Memo, Terminals, Way};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Polyline, Stop, StretchKind, Strip};
use crate::cover::site::rules::{LaneRules, TransitRules};
use crate::cover::site::space::Region;
use crate::cover::site::tuning::{Allowances, STRIPS, share_of};
use crate::error::Result;
use crate::geometry::Vector;
use crate::machine::Machine;
use crate::plan::rules::is_roomy;
use crate::warning::Warnings;

/// The leads from cramped poses that are remembered.
const LEADS_KEPT: usize = 50_000;

pub(crate) struct Shaped<'m> {
    region: RegionJob<'m>,
    spins: SpinSpace<'m>,
    /// The turning area of the first start.
    home: usize,
    /// Where the body fits with its lap side to a wall.
    hugged: MultiPolygon,
    roadmap: Roadmap<'m>,
    terminals: Terminals<Lead>,
    leads: Memo<([u64; 3], bool), Option<Lead>>,
}

impl<'m> Shaped<'m> {
    pub fn new(region: RegionJob<'m>, discs: &Discs<'m>, warnings: &mut Warnings) -> Result<Self> {
        let RegionJob { job, space, fleet, frame, .. } = region;
        let homes =
            fleet.robots.iter().map(|robot| discs.home(fleet.terminals[robot.start].at, frame));
        let homes = homes.collect::<Result<Vec<_>>>()?;
        let spins = SpinSpace::new(space, discs.space, job, &homes);
        let terminals = Terminals::new(&region, &TerminalLeads::new(&spins, &region), warnings)?;
        let (roadmap, hugged) = rayon::join(
            || Roadmap::with_passages(discs.space, &spins.places, &spins.passages),
            || hugged(&spins, fleet.component, job.lap_side()),
        );
        Ok(Self {
            region,
            spins,
            home: homes[0],
            hugged,
            roadmap,
            terminals,
            leads: Memo::new(LEADS_KEPT),
        })
    }
}

impl<'m> Motion<'m> for Shaped<'m> {
    type Area = ShapedArea<'m>;
    type Lanes = Vec<ShapedTask>;
    type Linker = StraightLinker<'m>;

    const TOUCH_UP_SHARE: f64 = 0.35;

    fn region(&self) -> &RegionJob<'m> {
        &self.region
    }

    fn headland(&'m self, pass: &'m Pass, _: &Search<'_>) -> Option<ShapedArea<'m>> {
        Some(ShapedArea::new(&self.region, &self.spins, pass, &self.hugged))
            .filter(|area| area.whole.area > 0.0)
    }

    fn ground<'a>(area: &'a ShapedArea<'m>) -> &'a Region<'m> {
        &area.whole
    }

    fn infield<'a>(area: &'a ShapedArea<'m>) -> Option<(&'a Region<'m>, &'a Infield)> {
        area.striped.as_ref().map(|striped| (&area.infield, striped))
    }

    fn linker(
        &'m self,
        _: &[ShapedArea<'m>],
        crop: &[MultiPolygon],
        rules: TransitRules,
        _: &mut Warnings,
    ) -> Result<StraightLinker<'m>> {
        Ok(StraightLinker::new(self, crop, rules))
    }

    fn laps(&self, area: &ShapedArea<'m>, _: &StraightLinker<'m>) -> Vec<Lap> {
        laps::rings_of(area)
    }

    fn lanes(
        &self,
        area: &ShapedArea<'m>,
        _: usize,
        rules: &LaneRules<'_>,
        _: &StraightLinker<'m>,
        search: &Search<'_>,
    ) -> Vec<ShapedTask> {
        if area.infield.area == 0.0 {
            return Vec::new();
        }
        let input = LayoutInput {
            region: &area.infield,
            roadmap: &self.roadmap,
            done: &rules.done,
            edge_laps: 0,
            angle: rules.angle,
            allowances: Allowances::new(self.region.rules.aim.checked_share),
            effort: self.region.effort,
        };
        let lines =
            lay_out(&input, search).strips.into_iter().map(|it| Line::new(it.points[0], it.end()));
        lines.flat_map(|line| lanes::tasks(&self.spins, line)).collect()
    }

    fn order_freely(
        &self,
        area: &ShapedArea<'m>,
        work: FreeWork<Vec<ShapedTask>>,
        linker: &StraightLinker<'m>,
        search: &Search<'_>,
    ) -> Result<Vec<Course>> {
        let FreeWork { lanes, laps, from, to } = work;
        let begun = |lap: &Lap| lap.course.begun_near(from.at, self.spins.space.spacing());
        let laps =
            laps.par_iter().flat_map_iter(|lap| laps::followed(area, &begun(lap), lap.depth));
        let mut all: Vec<_> = laps.map(|lap| ShapedTask::new(vec![lap])).collect();
        all.extend(lanes);
        STRIPS.admit(all.len() as u64)?;
        let ordered = |all: &[ShapedTask], search: &Search<'_>| {
            tasks::ordered(&self.roadmap, all, from, to, search)
        };
        if self.region.rules.lap_order(area.pass).is_none() {
            // The links sweep too, so the first patches are found only once there is an order.
            all = ordered(&all, &search.stage(0.0, 0.35));
            all.extend(TouchUp::new(&self.region, area, &linker.router).first_patches(&all));
            all = ordered(&all, &search.reseeded(1).stage(0.65, 1.0));
        } else {
            all = ordered(&all, search);
        }
        Ok(all.iter().map(|task| task.path().into()).collect())
    }

    fn carried(&self, area: &ShapedArea<'m>, planned: Planned) -> Vec<Course> {
        let Some(depth) = planned.lap_depth else {
            if planned.course.0.len() > 1 {
                return lanes::curved(&self.spins, &planned.course.polyline().points);
            }
            let tasks = lanes::tasks(&self.spins, planned.course.0[0].chord());
            return tasks.iter().map(|task| task.path().into()).collect();
        };
        laps::followed(area, &planned.course, depth).iter().map(Course::from).collect()
    }

    fn touch_up(
        &self,
        areas: &[ShapedArea<'m>],
        strips: &mut Vec<Strip>,
        linker: &StraightLinker<'m>,
        search: &Search<'_>,
    ) -> f64 {
        let (ordered, robot, mut cramped) = (std::mem::take(strips), linker.robots()[0], 0.0);
        for (number, area) in areas.iter().enumerate() {
            let own = ordered.iter().filter(|strip| strip.area == number);
            let tasks: Vec<_> =
                own.map(|strip| ShapedTask::new(vec![strip.course.polyline()])).collect();
            let from = strips.last().map_or(robot.start.stop, |last| last.course.exit());
            let to = robot.finish.filter(|_| number + 1 == areas.len()).map(|finish| finish.stop);
            let search = share_of(search, number, areas.len());
            let (tasks, left) =
                TouchUp::new(&self.region, area, &linker.router).run(&tasks, from, to, &search);
            strips.extend(
                tasks.iter().map(|task| Strip { course: task.path().into(), area: number }),
            );
            cramped += left;
        }
        cramped
    }

    fn surely_within_reach(&self) -> MultiPolygon {
        let (discs, fleet) = (self.spins.discs, self.region.fleet);
        let open = discs
            .surely_open(self.home, std::iter::once(fleet.terminals[fleet.robots[0].start].at));
        let lever = self.spins.machine.tool.offset.norm();
        let roomy = open.into_iter().filter(|part| is_roomy(part, lever)).collect();
        discs.target(&discs.working_places(&roomy))
    }
}

impl Spinning for Shaped<'_> {
    fn machine(&self) -> &Machine {
        &self.spins.machine
    }

    fn roadmap(&self) -> (&Roadmap<'_>, &MultiPolygon) {
        (&self.roadmap, &self.spins.places)
    }

    fn terminals(&self) -> &Terminals<Lead> {
        &self.terminals
    }

    fn lead(&self, stop: Stop, way: Way) -> Option<Lead> {
        let lead = |moves| Lead::new(moves, stop.heading, way, self.spins.machine.drive);
        if self.spins.can_spin(stop.at) {
            return Some(lead(Polyline::at(stop.at)));
        }
        let find = || self.spins.lead(stop.pose()?, way).map(lead);
        self.leads.get_or_find((stop.key(), way == Way::In), find)
    }

    /// The tool stays on through a passage, whose threshold no lap gets to.
    fn kind_of(&self, step: Line, _: bool) -> StretchKind {
        if self.spins.discs.clearance.clear(step) {
            StretchKind::Transit
        } else {
            StretchKind::Link
        }
    }

    fn finished(&self, trip: Polyline) -> Polyline {
        self.spins.lifted(&trip)
    }
}
