//! Plans the trips of the robots of one region, in the job's pattern.

use geo::{Centroid, Coord, Line, MultiPolygon};

use super::coverage::{Aim, DoneLines, touch_up};
use super::fleet::{RegionFleet, Sharing};
use super::passes::Pass;
use super::path::{Path, StretchKind};
use super::pattern::{Layout, Sequence, Style};
use super::single_route::{Draft, SingleRoute};
use super::space::{FreeSpace, Region, TerminalFinder};
use super::transit::{Router, Widener, no_way};
use super::tuning::{self, Allowances};
use crate::error::Result;
use crate::geometry::{distance_to, edges};
use crate::plan::SiteJob;
use crate::site::Frame;
use crate::warning::{WarningKind, Warnings};
use crate::{Pattern, Search};

/// The ground that is surely within reach gets an audit of its own if it is under this share.
const CLEARLY_LESS: f64 = 0.98;
/// The shares of the progress at which a pattern is laid out, and a route is ready to be shared.
const LAID_OUT: f64 = 0.5;
const READY_TO_SHARE: f64 = 0.7;
/// The share of the ground that stripes and rings sweep, unless the job gives another.
const TIDY_SWEEP: f64 = 0.999;
/// A touch-up leaves at most this share of what may be missed.
const TOUCH_UP_LEAVES: f64 = 0.9;
/// Stripes and rings leave at most this share, since they leave nothing for the sake of time.
const TIDY_LEAVES: f64 = 0.5;

pub(super) struct RegionPlanner<'a> {
    pub job: &'a SiteJob,
    pub pattern: Pattern,
    pub passes: &'a [Pass],
    pub space: &'a FreeSpace,
    pub finder: &'a TerminalFinder<'a>,
    pub frame: Frame,
    pub done: &'a [DoneLines],
}

impl RegionPlanner<'_> {
    /// Each robot's trips, and ground that any plan has to count as within reach.
    pub fn run(
        &self,
        fleet: &RegionFleet,
        search: &Search<'_>,
        warnings: &mut Warnings,
    ) -> Result<(Vec<Vec<Path>>, MultiPolygon)> {
        let Self { job, space, finder, frame, done, .. } = *self;
        let RegionFleet { component, robots, terminals, .. } = fleet;
        let starts = robots.iter().map(|robot| terminals[robot.start].exit);
        let whole = MultiPolygon::from(space.components.0[*component].clone());
        let (roadmap, region) = rayon::join(
            || fleet.roadmap(space, finder, frame),
            || Region::new(space, &whole, job.edge_laps),
        );
        let (first, alone) = (robots[0], robots.len() == 1);
        let route = SingleRoute {
            region: &region,
            sure: None,
            roadmap: &roadmap?,
            done,
            terminals,
            ends: (first.start, if alone { first.finish() } else { Some(first.start) }),
            edge_laps: job.edge_laps,
            angle: job.angle.map(f64::to_radians),
            allowances: Allowances::new(job.share_to_sweep()),
            effort: tuning::work_factor(search.effort),
        };
        let split = if alone && job.battery.is_none() { 1.0 } else { READY_TO_SHARE };
        let stages = (&search.stage(0.0, split), &search.stage(split, 1.0));
        let layout = self.has_free_order().then(|| route.layout(stages.0));
        // The first ordering leaves the other threads idle.
        let (draft, sure) = rayon::join(
            || layout.map(|layout| route.draft(layout, stages.0)),
            || Region::new(space, &space.surely_open(*component, starts), job.edge_laps),
        );
        let is_less = sure.area < CLEARLY_LESS * region.area;
        let route = SingleRoute { sure: is_less.then_some(&sure), ..route };
        let sharing = Sharing { route: &route, fleet, job, frame };
        let trips = match draft {
            Some(draft) => self.in_any_order(&sharing, draft?, stages)?,
            None => self.in_pattern(&sharing, &whole, stages, warnings)?,
        };
        Ok((trips, sure.target))
    }

    /// Whether nothing but time decides the order and the direction of the work.
    fn has_free_order(&self) -> bool {
        let job = self.job;
        let is_plain = |pass: &Pass| {
            pass.edge_laps == job.edge_laps
                && pass.angles == Vec::from_iter(job.angle.map(f64::to_radians))
        };
        self.pattern == Pattern::Fastest
            && (job.laps, job.edge_side, job.transit_clearance) == (None, None, 0.0)
            && job.areas.is_empty()
            && self.passes.iter().all(is_plain)
    }

    fn in_any_order(
        &self,
        sharing: &Sharing<'_>,
        draft: Draft,
        (planning, sharing_out): (&Search<'_>, &Search<'_>),
    ) -> Result<Vec<Vec<Path>>> {
        let route = sharing.route;
        let (mut path, missed) = route.audit(draft, planning)?;
        if self.job.sweep.is_none() {
            return sharing.share(path, Some(missed), sharing_out);
        }
        // The check measures exactly, so the route is counted that way and then left as it is.
        let (mut strips, router) = (path.working_runs(), Router::new(route.roadmap));
        if self.touch_up(route, &mut strips, &router) {
            path = joined(route, &strips, &router)?;
        }
        sharing.share(path, None, sharing_out)
    }

    fn in_pattern(
        &self,
        sharing: &Sharing<'_>,
        component: &MultiPolygon,
        (planning, sharing_out): (&Search<'_>, &Search<'_>),
        warnings: &mut Warnings,
    ) -> Result<Vec<Vec<Path>>> {
        let (job, route) = (self.job, sharing.route);
        let own_region = |pass: &Pass| {
            Some(Region::within(self.space, component, pass.ground.as_ref()?, pass.edge_laps))
        };
        let regions: Vec<_> = self.passes.iter().map(own_region).collect();
        let passes = self
            .passes
            .iter()
            .zip(&regions)
            .map(|(pass, own)| (pass, own.as_ref().unwrap_or(route.region)));
        let mut passes: Vec<_> = passes.filter(|(_, region)| !region.places.0.is_empty()).collect();
        if job.areas.is_empty() {
            nearest_first(&mut passes, |pass| pass.1, route.terminals[route.ends.0].exit);
        }
        let may_miss = 1.0 - job.sweep.unwrap_or(TIDY_SWEEP);
        let style =
            Style { pattern: self.pattern, laps: job.laps, edge_side: job.edge_side, may_miss };
        let layout = Layout::new(route, &passes, style, &planning.stage(0.0, LAID_OUT))?;
        let crop = layout.crop_in(route, component).filter(|_| !job.flying);
        let widener =
            (job.transit_clearance > 0.0).then(|| Widener::new(self.space, job.transit_clearance));
        let Sequence { mut strips, mut passes, router } =
            layout.sequence(route, crop.as_ref(), &planning.stage(LAID_OUT, 1.0))?;
        if self.passes.iter().any(|pass| pass.edge_laps == 0) {
            take_in_links(self.space, &mut strips);
        }
        self.touch_up(route, &mut strips, &router);
        passes.resize(strips.len(), 0);
        let sequence = Sequence { strips, passes, router: router.widened_by(widener.as_ref()) };

        if let Some(trips) = sharing.share_in_order(&sequence)? {
            return Ok(trips);
        }
        let trips =
            sharing.share(joined(route, &sequence.strips, &sequence.router)?, None, sharing_out)?;
        let message = "the battery is too small to keep the pattern's order, sides and transits, so the trips take any";
        warnings.add(WarningKind::Ignored, message);
        Ok(trips)
    }

    /// Patches what `strips` leave, and tells whether there was need.
    fn touch_up(
        &self,
        route: &SingleRoute<'_>,
        strips: &mut Vec<Path>,
        router: &Router<'_>,
    ) -> bool {
        // Earlier work has left what it was allowed to, and no machine is sent back for that.
        let open_ground = self.pattern != Pattern::Fastest && self.done.is_empty();
        // A flight leaves no tuft to look at.
        let is_tidy = open_ground && self.job.sweep.is_none() && !self.job.flying;
        let leaves = if is_tidy {
            TIDY_LEAVES * (1.0 - TIDY_SWEEP)
        } else {
            TOUCH_UP_LEAVES * (1.0 - self.job.share_to_sweep())
        };
        let mut changed = false;
        for region in [route.sure, Some(route.region)].into_iter().flatten() {
            let aim = Aim {
                allowance: leaves * region.area,
                open_ground,
                far_ground: !self.has_free_order(),
            };
            changed |= touch_up(region, self.done, strips, &aim, router);
        }
        changed
    }
}

fn joined(route: &SingleRoute<'_>, strips: &[Path], router: &Router<'_>) -> Result<Path> {
    let (start, end) = route.ends;
    router
        .drive(route.terminals[start], strips, end.map(|end| route.terminals[end]))
        .ok_or_else(no_way)
}

/// Makes the link to the next lane a part of each lane, so that its sweeping counts. With no lap,
/// only the links sweep the edge between two lanes.
fn take_in_links(space: &FreeSpace, strips: &mut [Path]) {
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

/// Orders lawns that were given in no order: each is the nearest to the middle of the one before.
pub(super) fn nearest_first<'a, T>(
    passes: &mut [T],
    region_of: impl Fn(&T) -> &Region<'a>,
    mut here: Coord,
) {
    for next in 0..passes.len() {
        let distance = |&number: &usize| {
            let region = region_of(&passes[number]);
            if region.holds(here) {
                0.0
            } else {
                edges(&region.places)
                    .map(|edge| distance_to(edge, here))
                    .fold(f64::INFINITY, f64::min)
            }
        };
        let nearest =
            (next..passes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(next);
        passes.swap(next, nearest);
        here = region_of(&passes[next]).places.centroid().map_or(here, |middle| middle.0);
    }
}
