//! Switches the tool on where a transit passes over work that nothing else sweeps, as down an
//! aisle. It takes no time, and the check counts such ground as within reach.

use crate::check::site::{UnsweptDrive, unswept_drives};
use crate::error::Result;
use crate::geometry::Vector;
use crate::plan::{SitePlan, Timeline};
use crate::{Leg, LegKind, Site};

pub(crate) fn work_on_the_way(site: &Site, plan: &mut SitePlan) -> Result<()> {
    let (job, frame) = (&plan.job, site.frame);
    let load =
        |route| job.tool_width * Timeline::of(route, frame, job.machine().drive).worked_metres();
    let mut spare: Vec<_> =
        plan.routes.iter().map(|it| job.tank.map(|tank| tank - load(it))).collect();
    // From the last, so that the numbers of the others hold.
    for UnsweptDrive { route, leg, step, line, .. } in unswept_drives(site, plan)?.into_iter().rev()
    {
        if let Some(spare) = &mut spare[route] {
            *spare -= plan.job.tool_width * line.delta().norm();
            if *spare < 0.0 {
                continue;
            }
        }
        let [start, end] = [line.start, line.end].map(|at| site.frame.to_position(at));
        let legs = &mut plan.routes[route].legs;
        let rest = [vec![end], legs[leg].points.split_off(step + 1)].concat();
        legs[leg].points.push(start);
        let added = [Leg::new(LegKind::Lane, vec![start, end]), Leg::new(LegKind::Transit, rest)];
        legs.splice(leg + 1..leg + 1, added);
    }
    Ok(())
}
