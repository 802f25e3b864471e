//! The work ground of one pass.

use geo::{Area, BooleanOps, Buffer, ConvexHull, MultiPolygon};

use super::turning::TurningSpace;
use crate::Side;
use crate::cover::site::areas::Pass;
use crate::cover::site::coverage::DoneLines;
use crate::cover::site::rules::LaneRules;
use crate::cover::site::space::Region;
use crate::geometry::{Clearance, Vector, farthest, perimeter};
use crate::machine::{Gear, Pose, Segment};
use crate::plan::rules::{self, is_roomy};

/// In sags of a stored chord: the tool's centre stays this far inside the work ground, and laps
/// and lanes are laid out a little further in.
const INSIDE: f64 = 1.5;
const LAID_INSIDE: f64 = 2.5;

pub(crate) struct SteeredArea<'a> {
    pub turning: &'a TurningSpace<'a>,
    pub pass: &'a Pass,
    pub done: &'a [DoneLines],
    /// For each angle.
    pub lanes: Vec<LaneRules<'a>>,
    pub ground: MultiPolygon,
    /// Where the tool may be on and what it then sweeps, if the machine could get anywhere.
    pub whole: Region<'a>,
    /// Around `ground`, where that is not all of the free ground.
    edges: Option<Clearance>,
    /// What keeps the tool within its overhang.
    bounds: Option<Clearance>,
}

impl<'a> SteeredArea<'a> {
    pub fn new(turning: &'a TurningSpace<'a>, pass: &'a Pass, done: &'a [DoneLines]) -> Self {
        let space = turning.space;
        let ground = pass
            .ground
            .as_ref()
            .map_or_else(|| space.work.clone(), |own| own.intersection(&space.work));
        let wobble = rules::wobble(space.machine.tool.offset.norm());
        let edges =
            (ground != space.free).then(|| Clearance::new(&ground, INSIDE * turning.sag + wobble));
        let places = match edges {
            Some(_) => turning
                .places
                .intersection(&space.offset(&ground, -LAID_INSIDE * turning.sag - wobble)),
            None => turning.places.clone(),
        };
        let bounds = space.tool_bounds.as_ref().map(|it| it.edges(INSIDE * turning.sag + wobble));
        let mut whole = Region::new(space, &places, u32::MAX);
        if pass.ground.is_some() {
            whole.target = whole.target.intersection(&ground);
            (whole.area, whole.perimeter) =
                (whole.target.unsigned_area(), perimeter(&whole.target));
        }
        Self {
            turning,
            pass,
            done,
            lanes: LaneRules::all(pass, done),
            ground,
            whole,
            edges,
            bounds,
        }
    }

    /// What the tool sweeps from the turning circles round these centres.
    pub fn within_circles(&self, centres: &MultiPolygon) -> MultiPolygon {
        let space = self.turning.space;
        let radius = self.turning.radius;
        let mut discs = space.offset(centres, radius);
        if let [only] = &centres.0[..]
            && !is_roomy(only, radius)
        {
            // No circle of a small area goes over the middle that all of them go round.
            let hull = only.convex_hull();
            let each = hull.exterior().points().map(|centre| centre.buffer(radius));
            discs = discs.difference(
                &each.reduce(|a, b| a.intersection(&b)).unwrap_or(MultiPolygon::empty()),
            );
        }
        let places = if self.edges.is_some() { discs.intersection(&self.ground) } else { discs };
        let target = space.target(&space.workable(places));
        if self.pass.ground.is_some() { target.intersection(&self.ground) } else { target }
    }

    /// Whether a move from a place on the ground may be driven with the tool on.
    pub fn can_sweep(&self, segment: Segment) -> bool {
        let tool = self.turning.space.machine.tool;
        let on_work = |edges: &Clearance| {
            let mut track = tool.track_on(segment, self.turning.sag);
            edges.contain(segment.from.place(tool.offset)) && track.all(|chord| edges.clear(chord))
        };
        self.turning.clears(segment) && self.edges.iter().chain(&self.bounds).all(on_work)
    }

    /// The same for a part of a lap, which is laid out with the edge on its right.
    pub fn can_lap(&self, segment: Segment) -> bool {
        let is_turned = self.turning.is_one_way() && self.turning.edge_side == Some(Side::Left);
        self.can_sweep(if is_turned { segment.reversed() } else { segment })
    }

    /// The part of a straight drive that takes the tool's centre along `lane`, and is clear.
    pub fn carried_along(&self, lane: Segment) -> Option<Segment> {
        let machine = self.turning.space.machine;
        let from = Pose { at: lane.from.place(-machine.tool.offset), ..lane.from };
        if !machine.is_shaped() {
            return Some(lane).filter(|&lane| self.can_sweep(lane));
        }
        let middle =
            Some(from.ahead(lane.length / 2.0)).filter(|&pose| self.turning.holds(pose))?;
        let [behind, ahead] = [-lane.length, lane.length].map(|metres| {
            farthest(metres / 2.0, |metres| self.can_sweep(Segment::steered(middle, metres, 0.0)))
        });
        (ahead - behind > self.turning.step())
            .then(|| Segment::line(middle.ahead(behind), ahead - behind, Gear::Forward))
    }
}
