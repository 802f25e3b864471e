//! A machine that steers.
//!
//! In a region (`turning`), each `area` gets a headland and lanes that leave room for its turns
//! (`layout`), and `patches` over what those miss. A roadmap of poses (`links`) says which of
//! them the machine can get to and leave, and what the ways between them take (`linker`). Plans
//! keep the radius and clear the edges by construction.

mod area;
mod bound;
mod layout;
mod leads;
mod linker;
mod links;
mod order;
mod patches;
mod served;
#[cfg(test)]
mod tests;
mod tighten;
mod turning;

use geo::algorithm::orient::Direction;
use geo::{Area, Coord, MultiPolygon, Orient};

use self::area::SteeredArea;
use self::layout::{SteeredLayout, Trimmer};
use self::linker::SteeredLinker;
use self::tighten::tightened;
use self::turning::TurningSpace;
use super::{FreeWork, Motion};
use crate::Search;
use crate::cover::site::areas::Pass;
use crate::cover::site::headlands::Lap;
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Trip};
use crate::cover::site::rules::{LaneRules, TransitRules};
use crate::cover::site::space::{FreeSpace, Region};
use crate::error::Result;
use crate::geometry::Vector;
use crate::limits::Limit;
use crate::plan::rules::admit_crowding;
use crate::warning::{Warning, WarningKind, Warnings};

/// Each takes far longer to link than a strip of a machine that turns on the spot.
const COURSES: Limit =
    Limit::new(100_000, "laps and lanes", "plan the map in zones, or clean it of specks");

pub(crate) struct Steered<'m> {
    region: RegionJob<'m>,
    turning: TurningSpace<'m>,
}

impl<'m> Steered<'m> {
    pub fn new(region: RegionJob<'m>) -> Result<Self> {
        let RegionJob { job, space, fleet, rules, .. } = region;
        admit_crowding(&region.component(), job.steering_radius())?;
        Ok(Self {
            region,
            turning: TurningSpace::new(space, fleet.component, job, rules.edge_side),
        })
    }
}

impl<'m> Motion<'m> for Steered<'m> {
    type Area = (SteeredArea<'m>, SteeredLayout);
    type Lanes = Vec<Course>;
    type Linker = SteeredLinker<'m>;

    fn region(&self) -> &RegionJob<'m> {
        &self.region
    }

    fn headland(&'m self, pass: &'m Pass, search: &Search<'_>) -> Option<Self::Area> {
        let area = SteeredArea::new(&self.turning, self.region.rules, pass, self.region.done);
        let layout = (area.whole.area > 0.0).then(|| SteeredLayout::new(&area, search))?;
        Some((area, layout))
    }

    fn ground((area, _): &Self::Area) -> &Region<'m> {
        &area.whole
    }

    fn linker(
        &'m self,
        areas: &[Self::Area],
        _: &[MultiPolygon],
        rules: TransitRules,
        warnings: &mut Warnings,
    ) -> Result<SteeredLinker<'m>> {
        SteeredLinker::new(&self.region, &self.turning, areas, rules, warnings)
    }

    fn laps(&self, (area, layout): &Self::Area, linker: &SteeredLinker<'m>) -> Vec<Lap> {
        let laps = Trimmer::new(area, area.done, &linker.roadmap).laps(&layout.laps);
        laps.into_iter().map(|lap| lap.with_side(self.turning.edge_side)).collect()
    }

    /// The search for a free order turns pieces round, which would put an offset tool on the wrong side.
    fn mixes_laps(&self) -> bool {
        !self.turning.is_one_way()
    }

    fn lanes(
        &self,
        (area, layout): &Self::Area,
        number: usize,
        rules: &LaneRules<'_>,
        linker: &SteeredLinker<'m>,
        _: &Search<'_>,
    ) -> Vec<Course> {
        Trimmer::new(area, &rules.done, &linker.roadmap).lanes(layout.lanes(area, number))
    }

    fn patch(
        &self,
        (area, layout): &Self::Area,
        laps: &mut Vec<Lap>,
        lanes: &mut Vec<Course>,
        linker: &SteeredLinker<'m>,
        warnings: &mut Warnings,
    ) -> Result<f64> {
        let (side, first) = (self.turning.edge_side, laps.len());
        let laid: Vec<_> = laps.iter().map(|lap| &lap.course).chain(&*lanes).cloned().collect();
        COURSES.admit(laid.len() as u64)?;
        let (patches, cramped) = patches::patches(area, layout, linker, &laid);
        // Arcs are stored as laps, so they keep to what the owner has asked of those.
        let laps_have_rules = area.rules.has_rules_for_laps && !self.turning.is_one_way();
        for patch in patches {
            if laps_have_rules && patch.is_lap() {
                // The edge lies outside the circle.
                let course = if patch.0[0].segment.turn < 0.0 { patch.reversed() } else { patch };
                laps.push(Lap { is_closed: false, ..Lap::closed(course, 0) }.with_side(side));
            } else {
                lanes.push(patch);
            }
        }

        self.orient(&mut laps[first..], linker, warnings);
        Ok(cramped)
    }

    fn orient(&self, laps: &mut [Lap], linker: &SteeredLinker<'m>, warnings: &mut Warnings) {
        let (side, mut turned) = (self.turning.edge_side, None);
        for lap in laps {
            let back = lap.course.reversed();
            if linker.roadmap.can_drive(&lap.course) {
                lap.either_way = side.is_none() && linker.roadmap.can_drive(&back);
            } else {
                turned = turned.or(side.map(|_| lap.course.start().at));
                lap.course = back;
            }
        }
        if let Some(place) = turned.map(|at| self.region.frame.to_position(at)) {
            let message = format!(
                "the lap at {place} can be driven only with the other side to the edge than `edge-side` asks"
            );
            warnings.push(Warning::new(WarningKind::Ignored, message).naming("edge-side"));
        }
    }

    fn order_freely(
        &self,
        (area, _): &Self::Area,
        work: FreeWork<Vec<Course>>,
        linker: &SteeredLinker<'m>,
        search: &Search<'_>,
    ) -> Result<Vec<Course>> {
        Ok(order::ordered(&self.region, area, work, linker, search))
    }

    /// All was planned for the work radius.
    fn for_work_radius(&self, trips: &mut [Trip]) {
        if self.region.rules.transits.clearance == 0.0 {
            let radius = self.region.job.turn_radius.max(turning::LEAST_RADIUS);
            trips
                .iter_mut()
                .for_each(|trip| trip.course = tightened(&self.turning, &trip.course, radius));
        }
    }

    fn chord_sag(&self) -> f64 {
        let tightest = self.region.job.turn_radius.max(turning::LEAST_RADIUS);
        self.turning.stored_sag() * tightest / self.turning.radius
    }

    fn surely_within_reach(&self) -> MultiPolygon {
        bound::surely_within_reach(&self.turning, self.region.fleet)
    }
}

/// A start on the headland, by the longest edge and on a turning circle.
pub(crate) fn edge_spot(space: &FreeSpace) -> Option<Coord> {
    let circle = space.machine.drive.radius + space.machine.footprint.sway();
    let centres = space.working_places(&space.offset(&space.components, -circle));
    let largest = centres.iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))?;
    let largest = largest.orient(Direction::Default);
    let longest =
        largest.exterior().lines().max_by(|a, b| a.delta().norm().total_cmp(&b.delta().norm()))?;
    let outwards = -longest.delta().unit().left();
    Some((longest.start + longest.end) / 2.0 + outwards * space.machine.drive.radius)
}
