//! Completes a job from its builder and its site: keep-outs, zones, areas and earlier work.

use std::collections::HashSet;

use geo::{Area as _, BooleanOps, MultiPolygon};

use super::areas::name_of;
use super::{SiteCover, resume};
use crate::cover::robot::{Handover, roster};
use crate::error::{Error, Result};
use crate::plan::{ChosenArea, SiteJob};
use crate::site::{Frame, Label, ROOMS};
use crate::warning::{WarningKind, Warnings};
use crate::{Area, NamedArea, Position, Site};

/// In square metres. Smaller ground between the rooms is an error of their outlines.
const LEAST_REST: f64 = 0.1;

impl SiteCover {
    /// The job without its robots, and what the earlier work hands on to them.
    pub(super) fn job(
        &self,
        site: &Site,
        warnings: &mut Warnings,
    ) -> Result<(SiteJob, Vec<Handover<Position>>)> {
        let (units, map) = (site.frame.units(), Some(site.hash()));
        let job = self.as_survey(SiteJob { units, map, read: site.options, ..self.job.clone() })?;
        // The defaults are worked out from the machine, so that has to be sound.
        SiteJob { battery: None, trips: None, ..job.clone() }.validate()?;
        let mut job = self.given.applied(job, site);
        // The robots come later, so their batteries cannot be judged yet.
        SiteJob { battery: None, trips: None, ..job.clone() }.validate()?;
        job.along = job.along.map(|ends| site.lane_along(ends, job.machine().tool.spacing()));
        // A resumed plan's keep-outs stay, since dropping one is unsafe.
        job.keepout.polygons.extend(united(&self.keepouts, site, "keepout", warnings)?.polygons);
        if !self.zones.is_empty() {
            job.zone = Some(united(&self.zones, site, "zone", warnings)?);
        }
        // A resumed job has its rooms already.
        if self.areas.is_empty() && (!job.rooms || !job.areas.is_empty()) {
            site.areas.iter().for_each(|area| warn_of_ignored(area, warnings));
        } else {
            job.areas = self.chosen_areas(site, warnings)?;
        }
        if let Some(curve) = &mut job.curve {
            curve.is_edge |= site.is_edge_of_a_pass(&curve.points);
        }
        self.place_on_terrain(&mut job, site, warnings)?;
        if let Some(guide) = self.guide {
            job.curve = Some(guide.find(&job, site)?);
        }
        let handovers = resume::take_over(&mut job, site, &self.earlier, self.resumed, warnings)?;
        job.apart = self.given.apart.unwrap_or(roster(&self.robots, &handovers).len() > 1);
        Ok((job, handovers))
    }

    fn chosen_areas(&self, site: &Site, warnings: &mut Warnings) -> Result<Vec<ChosenArea>> {
        let (all, mut picks) = (site.rooms_with(&self.zones)?, Vec::new());
        for which in &self.areas {
            for area in site.select_among(&all, std::slice::from_ref(which))? {
                if area.ground.0.is_empty() {
                    let message = format!(
                        "the area {:?} holds no work ground; choose another",
                        name_of(&area)
                    );
                    return Err(Error::bad_input(message).about("area"));
                }
                picks.push((&which[..], area));
            }
        }
        if self.job.rooms {
            ROOMS.admit(all.len() as u64).map_err(|error| error.about("rooms"))?;
            // Named zones are all the work that there is.
            let rest = self.zones.is_empty().then(|| ground_beside(&all, site)).flatten();
            let rooms = all.into_iter().chain(rest).filter(|room| !room.ground.0.is_empty());
            picks.extend(rooms.map(|room| ("", room)));
        }
        let mut numbers = HashSet::new();
        picks.retain(|(_, area)| numbers.insert(area.number));
        let chosen = |(which, area): (&str, NamedArea)| {
            warn_of_ignored(&area, warnings);
            ChosenArea {
                which: which.to_owned(),
                name: name_of(&area),
                ground: stored(&area.ground, site.frame),
                angle: area.angle,
                edge_laps: area.edge_laps,
            }
        };
        Ok(picks.into_iter().map(chosen).collect())
    }
}

/// The work ground that the site's own areas leave, as one more.
fn ground_beside(areas: &[NamedArea], site: &Site) -> Option<NamedArea> {
    let number = site.areas.last()?.number + 1;
    let mut ground = site.work.difference(&geo::unary_union(areas.iter().map(|area| &area.ground)));
    ground.0.retain(|part| part.unsigned_area() > LEAST_REST);
    Some(NamedArea::new(
        number,
        Label { name: Some("the rest".into()), attributes: Vec::new() },
        ground,
    ))
}

fn warn_of_ignored(area: &NamedArea, warnings: &mut Warnings) {
    area.ignored.iter().for_each(|message| warnings.add(WarningKind::Ignored, message));
}

pub(super) fn stored(ground: &MultiPolygon, frame: Frame) -> Area {
    let polygon = |polygon| frame.to_rings(polygon);
    Area { polygons: ground.iter().map(polygon).collect(), ..Area::default() }
}

/// One area for all of `areas`. One that misses the site is probably a slip, and gets a warning.
fn united(
    areas: &[Area],
    site: &Site,
    setting: &'static str,
    warnings: &mut Warnings,
) -> Result<Area> {
    for (number, area) in (1..).zip(areas) {
        let ground = area.near(site.frame, &site.free).map_err(|error| error.about(setting))?;
        if ground.intersection(&site.free).0.is_empty() {
            let message =
                format!("{setting} {number} holds none of the free ground; check its position");
            warnings.add(WarningKind::Ignored, message);
        }
    }
    let polygons = areas.iter().flat_map(|area| area.polygons.iter().cloned()).collect();
    Ok(Area { polygons, ..Area::default() })
}
