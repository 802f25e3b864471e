//! A round body with the tool on its centre, which turns on the spot.
//!
//! It can drive any line that its centre can follow, so every link is a way of the roadmap. In
//! the `fastest` pattern its route is ordered and polished in turns, and its strips can be shared
//! between trips in any order (`sharing`), with `refusals` that are proved where they can be.

mod fastest;
mod refusals;
mod sharing;
mod terminals;

use std::sync::{Mutex, PoisonError};

use geo::{Line, MultiPolygon};

use self::fastest::{FastestRoute, MissedGround};
use self::sharing::Sharing;
use self::terminals::DockLegs;
use super::{FreeWork, Motion};
use crate::cover::site::areas::Pass;
use crate::cover::site::coverage::{DoneLines, ODD_HEADING, Scanlines};
use crate::cover::site::headlands::{Infield, Lap, concentric};
use crate::cover::site::lanes::fastest::{Layout, lay_out, whole_laps};
use crate::cover::site::links::straight::{Lead, Roadmap, Spinning, StraightLinker};
use crate::cover::site::links::{Terminals, Way};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::remainder;
use crate::cover::site::route::{Course, Polyline, Stop, StretchKind, Strip, Trip};
use crate::cover::site::rules::{LaneRules, TransitRules};
use crate::cover::site::space::{FreeSpace, Region, Terminal};
use crate::cover::site::touch_up::add_detours;
use crate::cover::site::tuning::{Allowances, SCANLINES_TO_SEARCH};
use crate::error::Result;
use crate::machine::Machine;
use crate::warning::Warnings;
use crate::{Pattern, Search};

/// The ground that is surely within reach gets an audit of its own if it is under this share.
const CLEARLY_LESS: f64 = 0.98;
/// A lap is still to do where this share of the tool finds ground left. The whole tool would see
/// the ground of the lane beside it too.
const OWN_GROUND: f64 = 0.9;

pub(crate) struct Spot<'m> {
    region: RegionJob<'m>,
    component: MultiPolygon,
    roadmap: Roadmap<'m>,
    terminals: Terminals<Lead>,
    whole: Region<'m>,
    /// The part of `whole` that a check will surely count.
    sure: Region<'m>,
    /// What a route in free order has left, for the polishing of its trips.
    missed: Mutex<Option<MissedGround>>,
}

pub(crate) struct SpotArea<'m> {
    pass: &'m Pass,
    ground: AreaGround<'m>,
    laps: Vec<Lap>,
    infield: Option<Infield>,
}

enum AreaGround<'m> {
    Whole(&'m Region<'m>),
    Own(Box<Region<'m>>),
}

/// The strips of the fastest pattern, and what they were laid out for.
pub(crate) struct SpotLanes {
    layout: Layout,
    /// With the laps that are driven apart from the lanes.
    done: Vec<DoneLines>,
    edge_laps: u32,
}

impl<'m> Spot<'m> {
    pub fn new(region: RegionJob<'m>, warnings: &mut Warnings) -> Result<Self> {
        let (RegionJob { job, space, fleet, .. }, component) = (region, region.component());
        let starts = fleet.robots.iter().map(|robot| fleet.terminals[robot.start].exit);
        let (roadmap, (whole, sure)) = rayon::join(
            || fleet.roadmap(space, region.finder, region.frame),
            || {
                rayon::join(
                    || Region::new(space, &component, job.edge_laps),
                    || {
                        Region::new(
                            space,
                            &space.surely_open(fleet.component, starts),
                            job.edge_laps,
                        )
                    },
                )
            },
        );
        let terminals = Terminals::new(&region, &DockLegs(space), warnings)?;
        Ok(Self {
            region,
            component,
            roadmap: roadmap?,
            terminals,
            whole,
            sure,
            missed: Mutex::default(),
        })
    }

    /// Over all of the region, for its first robot.
    fn route(&self) -> FastestRoute<'_> {
        let RegionJob { job, fleet, done, effort, .. } = self.region;
        let (first, is_alone) = (fleet.robots[0], fleet.robots.len() == 1);
        FastestRoute {
            region: &self.whole,
            sure: Some(&self.sure).filter(|sure| sure.area < CLEARLY_LESS * self.whole.area),
            roadmap: &self.roadmap,
            done,
            terminals: &fleet.terminals,
            ends: (first.start, if is_alone { first.finish() } else { Some(first.start) }),
            edge_laps: job.edge_laps,
            allowances: Allowances::new(self.region.rules.aim.checked_share),
            effort,
        }
    }
}

impl<'m> Motion<'m> for Spot<'m> {
    type Area = SpotArea<'m>;
    type Lanes = SpotLanes;
    type Linker = StraightLinker<'m>;

    fn region(&self) -> &RegionJob<'m> {
        &self.region
    }

    fn headland(&'m self, pass: &'m Pass, search: &Search<'_>) -> Option<SpotArea<'m>> {
        let RegionJob { space, rules, .. } = self.region;
        let own = |ground| Region::within(space, &self.component, ground, pass.edge_laps);
        let ground = pass
            .ground
            .as_ref()
            .map_or(AreaGround::Whole(&self.whole), |it| AreaGround::Own(own(it).into()));
        let mut area = SpotArea { pass, ground, laps: Vec::new(), infield: None };
        let region = Some(Self::ground(&area)).filter(|region| !region.places.0.is_empty())?;
        (area.laps, area.infield) = match rules.pattern {
            Pattern::Fastest if rules.lap_order(pass).is_none() => (Vec::new(), None),
            Pattern::Fastest => {
                let input = FastestRoute { region, edge_laps: pass.edge_laps, ..self.route() }
                    .layout_input(None);
                let lap = |points| Lap::closed(Course::through(points, StretchKind::Lap), 0);
                (whole_laps(&input, search).into_iter().map(lap).collect(), None)
            }
            pattern => {
                let count = if pattern == Pattern::Rings { u32::MAX } else { pass.edge_laps };
                let (laps, infield) = concentric(region, count, &rules);
                (laps, Some(infield))
            }
        };
        Some(area)
    }

    fn ground<'a>(area: &'a SpotArea<'m>) -> &'a Region<'m> {
        match &area.ground {
            AreaGround::Whole(region) => region,
            AreaGround::Own(region) => region,
        }
    }

    fn infield<'a>(area: &'a SpotArea<'m>) -> Option<(&'a Region<'m>, &'a Infield)> {
        area.infield.as_ref().map(|infield| (Self::ground(area), infield))
    }

    fn linker(
        &'m self,
        _: &[SpotArea<'m>],
        crop: &[MultiPolygon],
        rules: TransitRules,
        _: &mut Warnings,
    ) -> Result<StraightLinker<'m>> {
        Ok(StraightLinker::new(self, crop, rules))
    }

    fn laps(&self, area: &SpotArea<'m>, _: &StraightLinker<'m>) -> Vec<Lap> {
        let (RegionJob { space, done, rules, .. }, region) = (self.region, Self::ground(area));
        let laps = area.laps.iter().map(|lap| lap.clone().with_side(rules.edge_side));
        if done.is_empty() || area.laps.is_empty() {
            return laps.collect();
        }
        let left = remainder::left_of(region, &region.target, done);
        let pitch = region.scanline_pitch(SCANLINES_TO_SEARCH);
        let mut left =
            Scanlines::new(&left, ODD_HEADING, pitch, OWN_GROUND * space.machine.tool.reach());
        let undone = |lap: Lap| {
            let (depth, either_way) = (lap.depth, rules.edge_side.is_none());
            let part = |course| Lap { course, is_closed: false, depth, either_way };
            let parts =
                remainder::parts_of(&lap.course.polyline().points, &mut left, space.spacing());
            parts.map_or(vec![lap], |parts| parts.into_iter().map(part).collect())
        };
        laps.flat_map(undone).collect()
    }

    fn lanes(
        &self,
        area: &SpotArea<'m>,
        _: usize,
        rules: &LaneRules<'_>,
        _: &StraightLinker<'m>,
        search: &Search<'_>,
    ) -> SpotLanes {
        let (mut done, mut edge_laps) = (rules.done.to_vec(), area.pass.edge_laps);
        if self.region.rules.lap_order(area.pass).is_some() {
            let laps = area.laps.iter().map(|lap| lap.course.polyline().points);
            done.push(DoneLines::of(self.region.space.machine.tool, laps));
            edge_laps = 0;
        }
        let route =
            FastestRoute { region: Self::ground(area), done: &done, edge_laps, ..self.route() };
        SpotLanes { layout: lay_out(&route.layout_input(rules.angle), search), done, edge_laps }
    }

    fn order_freely(
        &self,
        area: &SpotArea<'m>,
        work: FreeWork<SpotLanes>,
        _: &StraightLinker<'m>,
        search: &Search<'_>,
    ) -> Result<Vec<Course>> {
        let FreeWork { lanes: SpotLanes { layout, done, edge_laps }, from, to, .. } = work;
        if self.region.rules.has_free_order {
            let (route, missed) = self.route().plan(layout, search)?;
            // A given share is checked exactly, so the route is counted that way and then left as it is.
            let is_exact = self.region.job.sweep.is_some() || self.region.rules.aim.is_complete;
            let missed = (!is_exact).then_some(missed);
            *self.missed.lock().unwrap_or_else(PoisonError::into_inner) = missed;
            // The polished transits stay, but the dock legs are the linker's.
            let mut course = Course::from(&route);
            course.0.retain(|step| step.kind != StretchKind::Dock);
            return Ok(Vec::from_iter(route.swept().next().map(|_| course)));
        }
        let terminals: Vec<_> =
            std::iter::once(from).chain(to).map(|it| Terminal::in_the_open(it.at)).collect();
        let route = FastestRoute {
            region: Self::ground(area),
            sure: None,
            done: &done,
            terminals: &terminals,
            edge_laps,
            ends: (0, to.map(|_| 1)),
            ..self.route()
        };
        Ok(route.plan(layout, search)?.0.working_runs().iter().map(Course::from).collect())
    }

    fn touch_up(
        &self,
        areas: &[SpotArea<'m>],
        strips: &mut Vec<Strip>,
        linker: &StraightLinker<'m>,
        _: &Search<'_>,
    ) -> f64 {
        let RegionJob { job, rules, .. } = self.region;
        if rules.has_free_order && job.sweep.is_none() && !rules.aim.is_complete {
            return 0.0;
        }
        let mut lines: Vec<_> = strips.iter().map(|strip| strip.course.polyline()).collect();
        if areas.iter().any(|area| area.pass.edge_laps == 0) {
            take_in_links(self.region.space, &mut lines);
        }
        for ground in self.route().sure.into_iter().chain([&self.whole]) {
            add_detours(&self.region, ground, &mut lines, &linker.router);
        }
        let numbers = strips.iter().map(|strip| strip.area).chain(std::iter::repeat(0));
        *strips = lines
            .iter()
            .zip(numbers)
            .map(|(line, area)| Strip { course: line.into(), area })
            .collect();
        0.0
    }

    fn share_freely(&self, whole: &Trip, search: &Search<'_>) -> Result<Option<Vec<Vec<Trip>>>> {
        let missed = self.missed.lock().unwrap_or_else(PoisonError::into_inner).take();
        let route = if whole.course.0.is_empty() {
            Polyline::at(whole.start)
        } else {
            whole.course.polyline()
        };
        let trips = Sharing::new(&self.region, &self.route()).share(route, missed, search)?;
        let trip = |line: &Polyline| Trip { start: line.points[0], course: line.into() };
        Ok(Some(trips.iter().map(|trips| trips.iter().map(trip).collect()).collect()))
    }

    fn surely_within_reach(&self) -> MultiPolygon {
        self.sure.target.clone()
    }
}

impl Spinning for Spot<'_> {
    fn machine(&self) -> &Machine {
        &self.region.space.machine
    }

    fn roadmap(&self) -> (&Roadmap<'_>, &MultiPolygon) {
        (&self.roadmap, &self.component)
    }

    fn terminals(&self) -> &Terminals<Lead> {
        &self.terminals
    }

    fn lead(&self, stop: Stop, _: Way) -> Option<Lead> {
        Some(Lead { moves: Polyline::at(stop.at), stop, seconds: 0.0 })
    }

    fn kind_of(&self, step: Line, joins_strips: bool) -> StretchKind {
        if joins_strips {
            StretchKind::between(self.region.space, step)
        } else {
            StretchKind::Transit
        }
    }

    /// A dock leg on which the body is clear after all is a transit.
    fn finished(&self, mut trip: Polyline) -> Polyline {
        for (kind, ends) in trip.kinds.iter_mut().zip(trip.points.windows(2)) {
            if *kind == StretchKind::Dock
                && self.region.space.is_clear_enough(Line::new(ends[0], ends[1]))
            {
                *kind = StretchKind::Transit;
            }
        }
        trip
    }
}

/// Makes the link to the next lane a part of each lane, so that its sweeping counts. With no lap,
/// only the links sweep the edge between two lanes.
fn take_in_links(space: &FreeSpace, strips: &mut [Polyline]) {
    for next in 1..strips.len() {
        let link = Line::new(strips[next - 1].end(), strips[next].points[0]);
        if strips[next - 1].kinds == [StretchKind::Lane]
            && space.is_short(link)
            && space.can_sweep(link)
        {
            strips[next - 1].push(link.end, StretchKind::Link);
        }
    }
}
