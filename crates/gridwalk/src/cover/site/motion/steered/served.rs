//! The turning areas that the machine can get to and come back from.

use geo::{Area, InteriorPoint, MultiPolygon};

use super::links::PoseRoadmap;
use crate::cover::site::region_job::RegionJob;
use crate::error::{Error, Result};
use crate::plan::rules::is_roomy;
use crate::warning::{WarningKind, Warnings};

/// The turning areas that a plan answers for, each by the centres of its circles.
pub(super) struct Served {
    pub all: MultiPolygon,
    /// Those that a check may count.
    pub roomy: MultiPolygon,
    /// Those that it counts in any case.
    pub home: MultiPolygon,
    /// The roomy ones to which no way was found.
    pub cut_off: MultiPolygon,
}

/// `homes` are the turning areas of the starts.
pub(super) fn served(
    region: &RegionJob<'_>,
    roadmap: &PoseRoadmap<'_>,
    homes: &[usize],
    warnings: &mut Warnings,
) -> Result<Served> {
    let (turning, is_served) = (roadmap.curves.turning, roadmap.served_areas());
    let areas = |wanted: &dyn Fn(usize) -> bool| -> MultiPolygon {
        (0..is_served.len())
            .filter(|&area| wanted(area))
            .map(|area| turning.centres.0[area].clone())
            .collect()
    };
    let no_way = |areas: MultiPolygon| {
        let largest =
            areas.into_iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))?;
        let place = region.frame.to_position(largest.interior_point()?.0);
        Some(format!(
            "no way was found to the ground round {place} and back with a turning radius of {} m",
            turning.radius
        ))
    };
    if let Some(message) = no_way(areas(&|area| homes.contains(&area) && !is_served[area])) {
        return Err(
            Error::undecided(format!("{message}; plan for each start alone")).about("start")
        );
    }
    let is_roomy = |area: usize| is_roomy(&turning.centres.0[area], turning.radius);
    let cut_off = areas(&|area| !is_served[area] && is_roomy(area));
    if let Some(message) = no_way(cut_off.clone()) {
        warnings.add(WarningKind::LeftOut, message);
    }
    Ok(Served {
        all: areas(&|area| is_served[area]),
        roomy: areas(&|area| is_served[area] && is_roomy(area)),
        home: areas(&|area| homes.contains(&area)),
        cut_off,
    })
}
