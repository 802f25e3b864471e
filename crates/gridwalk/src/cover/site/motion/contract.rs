//! The trait that a way of moving implements, in the order in which the pipeline asks.

use geo::MultiPolygon;

use crate::Search;
use crate::cover::site::areas::Pass;
use crate::cover::site::headlands::{Infield, Lap};
use crate::cover::site::links::Linker;
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Stop, Strip, Trip};
use crate::cover::site::rules::{LaneRules, TransitRules};
use crate::cover::site::space::Region;
use crate::cover::site::touch_up::Rounding;
use crate::error::Result;
use crate::warning::Warnings;

/// Work that may be driven in any order.
pub(crate) struct FreeWork<L> {
    pub lanes: L,
    /// Those that have no place of their own in the order.
    pub laps: Vec<Lap>,
    pub from: Stop,
    /// Where to make for, if that is known.
    pub to: Option<Stop>,
}

/// A lap or a lane of the pattern, as the order has it.
pub(crate) struct Planned {
    pub course: Course,
    /// For a lap, how many lie between it and the edge.
    pub lap_depth: Option<u32>,
}

/// One machine in one region. It reads the owner's options from the region's rules alone.
pub(crate) trait Motion<'m>: Sync {
    /// The ground of one pass, with its headland.
    type Area: Send + Sync;
    /// The lanes of an area at one angle, in no order.
    type Lanes;
    type Linker: Linker;

    /// The share of the planning time that the touch-up needs for a search of its own.
    const TOUCH_UP_SHARE: f64 = 0.0;

    fn region(&self) -> &RegionJob<'m>;

    /// Lays the headland of `pass`. `None` if the region has none of its ground.
    fn headland(&'m self, pass: &'m Pass, search: &Search<'_>) -> Option<Self::Area>;

    /// Where the tool may be on in `area`, and what it sweeps from there.
    fn ground(area: &Self::Area) -> &Region<'m>;

    /// What the headland leaves for a pattern of lanes, and where the tool may be on there. `None`
    /// where the motion lays its own [`lanes`](Self::lanes).
    fn infield(_area: &Self::Area) -> Option<(&Region<'m>, &Infield)> {
        None
    }

    /// `crop` has the zones of the pattern's stripes.
    fn linker(
        &'m self,
        areas: &[Self::Area],
        crop: &[MultiPolygon],
        rules: TransitRules,
        warnings: &mut Warnings,
    ) -> Result<Self::Linker>;

    /// The laps that are still to do, each with the right side to the edge.
    fn laps(&self, area: &Self::Area, linker: &Self::Linker) -> Vec<Lap>;

    /// Turns round the laps that can be driven only the other way.
    fn orient(&self, _laps: &mut [Lap], _linker: &Self::Linker, _warnings: &mut Warnings) {}

    /// Whether the laps can be ordered along with the lanes, where the rules allow it.
    fn mixes_laps(&self) -> bool {
        true
    }

    /// The lanes that are still to do at the angle of this `number`.
    fn lanes(
        &self,
        area: &Self::Area,
        number: usize,
        rules: &LaneRules<'_>,
        linker: &Self::Linker,
        search: &Search<'_>,
    ) -> Self::Lanes;

    /// Adds patches to the `laps` and the first `lanes`, where links sweep nothing and so need not
    /// be known first. Returns the square metres that only a reverse gear could get to.
    fn patch(
        &self,
        _area: &Self::Area,
        _laps: &mut Vec<Lap>,
        _lanes: &mut Self::Lanes,
        _linker: &Self::Linker,
        _warnings: &mut Warnings,
    ) -> Result<f64> {
        Ok(0.0)
    }

    /// A quick order for `work`.
    fn order_freely(
        &self,
        area: &Self::Area,
        work: FreeWork<Self::Lanes>,
        linker: &Self::Linker,
        search: &Search<'_>,
    ) -> Result<Vec<Course>>;

    /// What the body drives for a lap or a lane of the pattern, now that its start is known.
    fn carried(&self, _area: &Self::Area, planned: Planned) -> Vec<Course> {
        vec![planned.course]
    }

    /// Adds patches to `strips` that are in order. Returns the square metres that only a reverse
    /// gear could get to.
    fn touch_up(
        &self,
        _areas: &[Self::Area],
        _strips: &mut Vec<Strip>,
        _linker: &Self::Linker,
        _search: &Search<'_>,
    ) -> f64 {
        0.0
    }

    /// Each robot's trips over the work of `whole` in any order, if the motion has a search for that.
    fn share_freely(&self, _whole: &Trip, _search: &Search<'_>) -> Result<Option<Vec<Vec<Trip>>>> {
        Ok(None)
    }

    /// The trips as they are driven where the tool may not turn as tightly as the machine.
    fn for_work_radius(&self, trips: &mut [Trip]) {
        let rounding = Rounding::new(self.region());
        trips.iter_mut().for_each(|trip| trip.course = rounding.rounded(&trip.course));
    }

    /// How far a stored chord may lie from its arc.
    fn chord_sag(&self) -> f64 {
        f64::INFINITY
    }

    /// Ground that any plan has to count as within reach. The lower bound rests on it.
    fn surely_within_reach(&self) -> MultiPolygon;
}
