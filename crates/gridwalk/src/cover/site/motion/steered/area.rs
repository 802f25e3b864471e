//! The work ground of one pass.

use std::sync::OnceLock;

use geo::{Area, BooleanOps, Buffer, ConvexHull, Coord, MultiPolygon};

use super::turning::TurningSpace;
use crate::cover::site::areas::Pass;
use crate::cover::site::coverage::DoneLines;
use crate::cover::site::lanes::parallels::TOLERANCE;
use crate::cover::site::route::{Course, StretchKind, filleted};
use crate::cover::site::rules::{LaneRules, Rules};
use crate::cover::site::space::Region;
use crate::geometry::{Clearance, Vector, farthest, perimeter, shifted, simplified};
use crate::machine::{Gear, Pose, Segment};
use crate::plan::rules::{self, is_roomy};

/// In sags of a stored chord: the tool's centre stays this far inside the work ground, and laps
/// and lanes are laid out a little further in.
const INSIDE: f64 = 1.5;
const LAID_INSIDE: f64 = 2.5;
/// In metres: the narrowest bar that has tramlines.
const LEAST_BOOM: f64 = 6.0;

pub(crate) struct SteeredArea<'a> {
    pub turning: &'a TurningSpace<'a>,
    pub rules: Rules,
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
    within_all_circles: OnceLock<MultiPolygon>,
}

impl<'a> SteeredArea<'a> {
    pub fn new(
        turning: &'a TurningSpace<'a>,
        rules: Rules,
        pass: &'a Pass,
        done: &'a [DoneLines],
    ) -> Self {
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
            rules,
            pass,
            done,
            lanes: LaneRules::all(pass, done),
            ground,
            whole,
            edges,
            bounds,
            within_all_circles: OnceLock::new(),
        }
    }

    /// What the tool sweeps from the turning circles round these centres.
    pub fn within_circles(&self, centres: &MultiPolygon) -> MultiPolygon {
        match *centres == self.turning.centres {
            true => self.within_all_circles.get_or_init(|| self.swept_round(centres)).clone(),
            false => self.swept_round(centres),
        }
    }

    fn swept_round(&self, centres: &MultiPolygon) -> MultiPolygon {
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

    /// Whether its transits keep to the tracks of its laps and lanes. A narrower tool leaves so many
    /// that any way along the lanes is beside one.
    pub fn has_tramlines(&self) -> bool {
        let tool = self.turning.space.machine.tool;
        let is_boom = tool.is_bar && tool.spacing() >= self.turning.radius.max(LEAST_BOOM);
        is_boom && self.rules.transits.keeps_off_stripes
    }

    /// Whether it can work wherever it fits, by backing out again.
    pub fn shunts(&self) -> bool {
        self.turning.drive.reverses && !self.turning.space.machine.is_shaped()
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

    /// The clear parts of the drive that takes the tool's centre through `points`, eased where it
    /// is too tight.
    pub fn carried_through(&self, points: &[Coord], kind: StretchKind) -> Vec<Course> {
        let (turning, tool) = (self.turning, self.turning.space.machine.tool);
        let way = shifted(
            &simplified(points, TOLERANCE * tool.spacing(), |it| it.start != it.end),
            -tool.offset,
        );
        let moves = filleted(&way, turning.radius, 2.0 * TOLERANCE * tool.spacing());
        let is_clear = |step: &Segment| turning.holds(step.from) && self.can_sweep(*step);
        let parts = moves.into_iter().flat_map(|step| {
            let count =
                if is_clear(&step) { 1.0 } else { (2.0 * step.length / turning.step()).ceil() };
            let each = step.length / count;
            (0..count as u32)
                .map(move |it| step.part(each * f64::from(it), each * f64::from(it + 1)))
        });
        let parts: Vec<_> = parts.map(|step| (step, is_clear(&step))).collect();
        let runs = parts.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        let courses = runs.map(|run| Course::of(run.iter().map(|it| it.0), kind));
        courses.filter(|course| course.metres() > turning.step()).collect()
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
