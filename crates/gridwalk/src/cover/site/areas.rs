//! The first stage: divides a job into passes, one over each area, and puts those in order.

use std::f64::consts::PI;

use geo::{Area, BooleanOps, BoundingRect, Centroid, Coord, Intersects, MultiPolygon, Polygon};

use super::lanes::parallels::Guide;
use super::resume::in_metres;
use super::rules::variation;
use super::space::Region;
use crate::error::{Error, Result};
use crate::geometry::{Vector, distance_to, edges, toward};
use crate::plan::{ChosenArea, GuideCurve, SiteJob};
use crate::site::Frame;
use crate::sorting::SortByNumber;
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{NamedArea, Site};

/// In metres: the shortest AB line that gives a direction.
const SHORTEST_AB_LINE: f64 = 0.01;
/// Work ground in more pieces than this is planned as a whole.
const MOST_LAWNS: usize = 64;
/// In square metres: the least that an area has to share with a lawn to be a part of it.
const LEAST_PART: f64 = 0.01;

/// Some ground that is covered whole before the next.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    /// What its working legs call their area.
    pub name: Option<String>,
    /// In metres; `None` for all the work ground.
    pub ground: Option<MultiPolygon>,
    /// The lanes' directions in radians, with the ground covered once at each. Where there is
    /// none, the planner chooses.
    pub angles: Vec<f64>,
    /// A point on the line of a lane, from an AB line.
    pub anchor: Option<Coord>,
    /// What the lanes are parallel to, in place of a straight line.
    pub guide: Option<Guide>,
    /// The radians by which this mowing turns an area's own angle.
    pub turn: f64,
    pub edge_laps: u32,
    /// Whether there are to be no more laps than that.
    pub has_exact_laps: bool,
}

impl Pass {
    /// As [`all`](Self::all), but where the job chooses no area, each connected lawn of `work` is a
    /// pass with the name and the settings of its area. They come in no order, the largest first.
    pub fn of_site(
        job: &SiteJob,
        site: &Site,
        work: &MultiPolygon,
        warnings: &mut Warnings,
    ) -> Result<Vec<Self>> {
        let passes = Self::all(job, site.frame, work)?;
        if !job.areas.is_empty() || site.areas.is_empty() || work.0.len() > MOST_LAWNS {
            return Ok(passes);
        }
        let mut lawns: Vec<_> = work.iter().collect();
        lawns.sort_falling(|it| it.unsigned_area());
        let of_lawn = |lawn: &Polygon| {
            let ground = (work.0.len() > 1).then(|| lawn.clone().into());
            let fused = || vec![Self { ground, ..passes[0].of_lawn(site, lawn, warnings) }];
            passes[0].of_unlike_areas(site, lawn).unwrap_or_else(fused)
        };
        Ok(lawns.into_iter().flat_map(of_lawn).collect())
    }

    /// A pass over each area of `lawn`, if they differ in their own angles or laps.
    fn of_unlike_areas(&self, site: &Site, lawn: &Polygon) -> Option<Vec<Self>> {
        site.areas.iter().find(|area| area.angle.is_some() || area.edge_laps.is_some())?;
        let mut rest = MultiPolygon::from(lawn.clone());
        let part = |area: &NamedArea| {
            let ground = rest.intersection(&area.ground);
            (ground.unsigned_area() > LEAST_PART).then(|| {
                rest = rest.difference(&area.ground);
                let pass = self.of_area(&name_of(area), area.angle, area.edge_laps);
                Self { ground: Some(ground), ..pass }
            })
        };
        let parts: Vec<_> = site.areas.iter().filter_map(part).take(MOST_LAWNS + 1).collect();
        let differ =
            |two: &[Self]| (&two[0].angles, two[0].edge_laps) != (&two[1].angles, two[1].edge_laps);
        (parts.len() <= MOST_LAWNS && parts.windows(2).any(differ)).then_some(parts)
    }

    /// The same pass over `lawn`, which may be several areas fused into one.
    fn of_lawn(&self, site: &Site, lawn: &Polygon, warnings: &mut Warnings) -> Self {
        let is_part = |area: &&NamedArea| {
            let bounds = area.ground.bounding_rect().zip(lawn.bounding_rect());
            let counts = area.name().is_some() || area.angle.is_some() || area.edge_laps.is_some();
            counts
                && bounds.is_some_and(|(a, b)| a.intersects(&b))
                && area.ground.intersection(lawn).unsigned_area() > LEAST_PART
        };
        let parts: Vec<_> = site.areas.iter().filter(is_part).take(MOST_LAWNS).collect();
        let mut names: Vec<_> = parts.iter().map(|area| name_of(area)).collect();
        names.sort();
        names.dedup();
        match &names[..] {
            [] => self.clone(),
            [name] => self.of_area(name, parts[0].angle, parts[0].edge_laps),
            // The rooms of a floor always touch, and nobody expects them to be worked apart.
            _ if !site.outdoors => self.clone(),
            [first, second, others @ ..] => {
                let more = if others.is_empty() {
                    String::new()
                } else {
                    format!(" and {} more", others.len())
                };
                let message = format!(
                    "the areas {first:?}, {second:?}{more} touch, and are worked as one; choose them with `area` to work each on its own"
                );
                warnings.push(Warning::new(WarningKind::Assumed, message).naming("area"));
                Self { name: Some(format!("{first} + {second}{more}")), ..self.clone() }
            }
        }
    }

    /// In their order. An area's own angle and laps beat the job's.
    pub fn all(job: &SiteJob, frame: Frame, work: &MultiPolygon) -> Result<Vec<Self>> {
        let mut whole = Self {
            name: None,
            ground: None,
            angles: job.angle.iter().chain(&job.angles).map(|angle| angle.to_radians()).collect(),
            anchor: None,
            guide: None,
            turn: PI * variation(job.vary),
            edge_laps: job.edge_laps,
            has_exact_laps: job.exact_laps,
        };
        if let Some(GuideCurve { points, is_edge }) = &job.curve {
            let points = points.iter().map(|&point| in_metres(frame, point, "along"));
            let points = points.collect::<Result<Vec<_>>>()?;
            if points.iter().all(|&at| (at - points[0]).norm() < SHORTEST_AB_LINE) {
                let message = "the points of the curve are one place; give some that lie apart";
                return Err(Error::bad_input(message).about("along"));
            }
            let guide = Guide::new(&points, *is_edge, job.machine().tool.spacing());
            (whole.angles, whole.guide) = (vec![guide.heading()], Some(guide));
        }
        if let Some([a, b]) = job.along {
            let (a, b) = (in_metres(frame, a, "along")?, in_metres(frame, b, "along")?);
            if (b - a).norm() < SHORTEST_AB_LINE {
                let message = "the two ends of the AB line are one place; give two that lie apart";
                return Err(Error::bad_input(message).about("along"));
            }
            (whole.angles, whole.anchor) = (vec![(b - a).heading()], Some(a));
        }
        whole.vary(job, work);
        if job.areas.is_empty() {
            return Ok(vec![whole]);
        }
        // Where areas overlap, the earlier one has the ground.
        let mut taken = MultiPolygon::empty();
        let pass = |area: &ChosenArea| {
            let drawn = job.run_past(&area.ground.near(frame, work)?);
            let ground = Some(drawn.difference(&taken));
            taken = taken.union(&drawn);
            Ok(Self { ground, ..whole.of_area(&area.name, area.angle, area.edge_laps) })
        };
        job.areas.iter().map(pass).collect()
    }

    /// Turns the lanes for the job's mowing, from the longest edge if they have no angle. Those that
    /// keep to a line are shifted.
    fn vary(&mut self, job: &SiteJob, work: &MultiPolygon) {
        let share = variation(job.vary);
        if let Some(guide) = &mut self.guide {
            guide.shift(share);
        } else if let Some(anchor) = &mut self.anchor {
            *anchor =
                *anchor + toward(self.angles[0]).left() * (share * job.machine().tool.spacing());
        } else if job.vary > 0 {
            let longest =
                edges(work).map(|edge| edge.delta()).max_by(|a, b| a.norm().total_cmp(&b.norm()));
            self.angles.extend(longest.map(Vector::heading).filter(|_| job.angle.is_none()));
            self.angles.iter_mut().for_each(|angle| *angle += self.turn);
        }
    }

    /// The same pass over an area that may have an angle, in degrees, and laps of its own.
    pub fn of_area(&self, name: &str, angle: Option<f64>, edge_laps: Option<u32>) -> Self {
        Self {
            name: Some(name.to_owned()),
            ground: None,
            angles: angle
                .map_or_else(|| self.angles.clone(), |angle| vec![angle.to_radians() + self.turn]),
            turn: self.turn,
            anchor: self.anchor.filter(|_| angle.is_none()),
            guide: self.guide.clone().filter(|_| angle.is_none()),
            edge_laps: edge_laps.unwrap_or(self.edge_laps),
            has_exact_laps: self.has_exact_laps || edge_laps.is_some(),
        }
    }
}

/// Orders lawns that were given in no order: each is the nearest to the middle of the one before.
pub(super) fn nearest_first<'a, T>(
    areas: &mut [T],
    region_of: impl Fn(&T) -> &Region<'a>,
    mut here: Coord,
) {
    for next in 0..areas.len() {
        let distance = |&number: &usize| {
            let region = region_of(&areas[number]);
            if region.holds(here) {
                0.0
            } else {
                edges(&region.places)
                    .map(|edge| distance_to(edge, here))
                    .fold(f64::INFINITY, f64::min)
            }
        };
        let nearest =
            (next..areas.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(next);
        areas.swap(next, nearest);
        here = region_of(&areas[next]).places.centroid().map_or(here, |middle| middle.0);
    }
}

/// The name and the part on `work` of each area that the job chooses or, if it chooses none, of `all`.
pub(super) fn on_work(
    job: &SiteJob,
    all: Vec<NamedArea>,
    frame: Frame,
    work: &MultiPolygon,
) -> Result<Vec<(String, MultiPolygon)>> {
    let chosen =
        job.areas.iter().map(|area| Ok((area.name.clone(), area.ground.near(frame, work)?)));
    let others = all.into_iter().filter(|_| job.areas.is_empty());
    let mut areas = chosen
        .chain(others.map(|area| Ok((name_of(&area), area.ground))))
        .collect::<Result<Vec<_>>>()?;
    if job.zone.is_some() || !job.keepout.is_empty() {
        areas.iter_mut().for_each(|(_, ground)| *ground = ground.intersection(work));
    }
    areas.retain(|(_, ground)| !ground.0.is_empty());
    Ok(areas)
}

/// An area with no name goes by its number.
pub(super) fn name_of(area: &NamedArea) -> String {
    area.name().map_or_else(|| format!("#{}", area.number), str::to_owned)
}
