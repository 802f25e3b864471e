//! The ground of one pass, and the tracks that its laps would take if the body were no longer than wide.

use geo::{Area, BooleanOps, Line, MultiPolygon, Simplify};

use super::space::SpinSpace;
use crate::Pattern;
use crate::Side;
use crate::cover::site::areas::Pass;
use crate::cover::site::coverage::{ODD_HEADING, Scanlines};
use crate::cover::site::headlands::{FIRST_LAP_INSET, Infield};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::space::{MARGIN_KEPT, Region};
use crate::cover::site::tuning::SCANLINES_TO_SEARCH;
use crate::geometry::{EdgeIndex, offset, perimeter};
use crate::machine::Machine;
use crate::plan::rules::{self, spins};

/// In lane spacings. These tracks are rougher than those of a round body, and so lie a little closer.
const TRACK_SPACING: f64 = 0.97;
/// Inner laps are true to this share of the tool's reach.
pub(super) const TRACK_TOLERANCE: f64 = 0.02;

pub(crate) struct ShapedArea<'a> {
    pub spins: &'a SpinSpace<'a>,
    pub pass: &'a Pass,
    pub side: Side,
    pub ground: MultiPolygon,
    /// Its places are where the body fits along a wall, and its target is all that the tool could
    /// sweep from there.
    pub whole: Region<'a>,
    /// The part of that which a check may count as within reach.
    pub required: MultiPolygon,
    /// For each lap from the edge inwards, the ground whose outline it would follow.
    pub tracks: Vec<MultiPolygon>,
    pub track_edges: Vec<EdgeIndex>,
    /// What the laps leave for the lanes, as the disc round the body sees it.
    pub infield: Region<'a>,
    /// The same as a pattern of lanes sees it, unless the pattern is the fastest.
    pub striped: Option<Infield>,
    /// What earlier work has left, if there is any.
    pub left: Option<Scanlines>,
}

impl<'a> ShapedArea<'a> {
    /// `hugged` is where the body fits with the job's side to a wall.
    pub fn new(
        region: &RegionJob<'_>,
        spins: &'a SpinSpace<'a>,
        pass: &'a Pass,
        hugged: &MultiPolygon,
    ) -> Self {
        let (space, side, pattern) = (spins.space, region.job.lap_side(), region.rules.pattern);
        let Machine { tool, footprint, .. } = spins.machine;
        let ground = pass
            .ground
            .as_ref()
            .map_or_else(|| space.work.clone(), |own| own.intersection(&space.work));
        let inset = FIRST_LAP_INSET * tool.reach() + tool.towards(side);
        let first = match ground == space.free && inset <= footprint.beside(side) + space.margin {
            true => hugged.clone(),
            false => hugged.intersection(&space.offset(&ground, -inset)),
        };
        let first = space.lap_places(first, tool.towards(side));
        let (rough, count) = (
            TRACK_TOLERANCE * tool.reach() / 2.0,
            laps_needed(spins, side, pattern).max(pass.edge_laps),
        );
        let inwards = |track: &MultiPolygon, metres: f64| {
            offset(&track.simplify(rough / 2.0), -metres, rough)
        };
        let mut shift = region.rules.lap_shift;
        let next = |track: &MultiPolygon| {
            Some(inwards(track, (TRACK_SPACING - std::mem::take(&mut shift)) * tool.spacing()))
        };
        let tracks =
            std::iter::successors(Some(first), next).take_while(|track| !track.0.is_empty());
        let tracks: Vec<_> = tracks.take(count as usize).collect();
        let infield = match tracks.last() {
            _ if pattern == Pattern::Rings => MultiPolygon::empty(),
            Some(last) => inwards(last, TRACK_SPACING * tool.reach() - tool.towards(side)),
            None => ground.clone(),
        };

        let mut whole = Region::within(space, hugged, &ground, u32::MAX);
        let required = space.workable(within_reach(spins, side).intersection(&ground));
        let required = space.offset(&required, tool.reach()).intersection(&ground);
        whole.target = space
            .offset(&whole.places, (tool.reach() + tool.towards(side)).max(0.0))
            .intersection(&ground)
            .union(&required);
        (whole.area, whole.perimeter) = (whole.target.unsigned_area(), perimeter(&whole.target));
        let infield = Region::within(spins.discs, &spins.places, &infield, 0);
        let striped = (pattern != Pattern::Fastest).then(|| Infield::whole(&infield));
        let left = (!region.done.is_empty())
            .then(|| whole.scanlines(region.done, ODD_HEADING, SCANLINES_TO_SEARCH));
        let track_edges = tracks.iter().map(EdgeIndex::of).collect();
        Self {
            spins,
            pass,
            side,
            ground,
            whole,
            required,
            tracks,
            track_edges,
            infield,
            striped,
            left,
        }
    }
}

/// The part of a `component` of the free space where the body fits with this `side` to a wall.
pub(super) fn hugged(spins: &SpinSpace<'_>, component: usize, side: Side) -> MultiPolygon {
    let space = spins.space;
    let places = space
        .offset(&space.free, -(spins.machine.footprint.beside(side) + MARGIN_KEPT * space.margin));
    // The component lies nearer the walls, or on the very same line.
    places.intersection(&space.offset(&space.components.0[component].clone().into(), space.margin))
}

/// The number of laps that leave only ground that a lane sweeps from turning places. In stripes
/// that holds at the lanes' ends too; in the fastest pattern the turns between lanes sweep there.
fn laps_needed(spins: &SpinSpace<'_>, side: Side, pattern: Pattern) -> u32 {
    let Machine { tool, footprint, .. } = spins.machine;
    let beside_lanes = tool.offset.y.abs() - tool.reach();
    let needed = match pattern {
        Pattern::Rings => return u32::MAX,
        Pattern::Edges => return 0,
        Pattern::Stripes => beside_lanes.max(tool.offset.x.abs()),
        Pattern::Fastest => beside_lanes,
    };
    let first = footprint.beside(side) + tool.reach() - tool.towards(side);
    1 + ((footprint.swing() + needed - first) / (TRACK_SPACING * tool.spacing())).ceil().max(0.0)
        as u32
}

/// Where the rules take the tool's centre to be able to go.
fn within_reach(spins: &SpinSpace<'_>, side: Side) -> MultiPolygon {
    let straight = spins.passages.iter().filter(|way| way.len() == 2);
    let passages =
        straight.flat_map(|way| spins::passage_strips(Line::new(way[0], way[1]), &spins.machine));
    let walls = spins::wall_strips(&spins.places, &spins.machine, side, spins.space.margin);
    rules::united(spins.places.iter().cloned().chain(walls).chain(passages).collect())
}
