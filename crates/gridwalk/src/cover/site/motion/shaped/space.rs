//! A region as a shaped machine sees it: which moves clear, and where it can turn round.

use geo::{Coord, Line, MultiPolygon};

use super::leads::LeadSearch;
use super::passages::passages;
use crate::Site;
use crate::cover::site::links::Way;
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::space::{FreeSpace, TerminalFinder, ToolGround};
use crate::error::{Error, Result};
use crate::geometry::{Clearance, EdgeIndex, Vector, distance_to, segments};
use crate::machine::{Collisions, Gear, Machine, Outline, Pose, Segment};
use crate::plan::{SiteGround, SiteJob};
use crate::site::Frame;

/// The share of the site's margin that the outline keeps from every edge.
const MARGIN_TO_SPARE: f64 = 0.3;
/// A point within this share of the margin of the turning places is one too.
pub(super) const MARGIN_TO_STRAY: f64 = 0.5;
/// The poses that the search for a lead may expand.
const LEAD_TRIES: usize = 60;

/// The ground as the disc round the body sees it.
pub(crate) struct Discs<'a> {
    pub space: &'a FreeSpace,
    pub finder: TerminalFinder<'a>,
}

impl<'a> Discs<'a> {
    pub fn space(space: &FreeSpace) -> Result<FreeSpace> {
        let footprint = space.machine.footprint.outer();
        let ground = SiteGround {
            free: space.free.clone(),
            work: space.work.clone(),
            surveyed: None,
            tool_limit: space.tool_bounds.as_ref().map(|bounds| bounds.limit.clone()),
            station: None,
        };
        let discs = FreeSpace::new(Machine { footprint, ..space.machine }, ground, space.margin);
        if discs.components.0.is_empty() {
            return Err(no_room("the map", &discs));
        }
        Ok(discs)
    }

    pub fn new(space: &'a FreeSpace, site: &'a Site) -> Result<Self> {
        Ok(Self { space, finder: TerminalFinder::new(space, site)? })
    }

    /// The number of the turning area that belongs to a start.
    pub(super) fn home(&self, start: Coord, frame: Frame) -> Result<usize> {
        let ground = || format!("the ground round the start {}", frame.to_position(start));
        self.finder.component_in_sight(start).ok_or_else(|| no_room(&ground(), self.space))
    }
}

/// It is not proved that there is no route: one might get by without turning right round.
fn no_room(ground: &str, discs: &FreeSpace) -> Error {
    let width = (200.0 * discs.room()).ceil() / 100.0;
    let message = format!(
        "{ground} has no room for the body to turn round, which needs a place {width:.2} m wide"
    );
    Error::undecided(message).about("footprint")
}

pub(crate) struct SpinSpace<'a> {
    /// For the largest disc within the body, and for the disc round it.
    pub space: &'a FreeSpace,
    pub discs: &'a FreeSpace,
    pub machine: Machine,
    pub body: Collisions,
    pub work_radius: f64,
    /// The turning places that the machine can get to and come back from, and the others.
    pub places: MultiPolygon,
    pub cut_off: MultiPolygon,
    /// Each leads from one of `places` to another, and can be driven both ways.
    pub passages: Vec<Vec<Coord>>,
    near_places: Clearance,
    outlines: EdgeIndex,
    tool_ground: ToolGround,
}

impl<'a> SpinSpace<'a> {
    /// `homes` are the components of `discs` that the robots start in.
    pub fn new(space: &'a FreeSpace, discs: &'a FreeSpace, job: &SiteJob, homes: &[usize]) -> Self {
        let (outline, spare) = (job.outline(), job.clearance + MARGIN_TO_SPARE * space.margin);
        let radius = space.machine.footprint.swing() - job.clearance;
        let collisions =
            |outline: Option<&Outline>| Collisions::new(&space.free, outline, radius, spare);
        let body = collisions(outline.as_ref());
        let either_way = outline.as_ref().map(|outline| collisions(Some(&outline.either_way())));
        let (is_served, passages) = passages(discs, &body, either_way.as_ref(), homes);
        let parts = |wanted: bool| -> MultiPolygon {
            let parts = discs.components.iter().zip(&is_served).filter(|part| *part.1 == wanted);
            parts.map(|part| part.0.clone()).collect()
        };
        let places = parts(true);
        Self {
            space,
            discs,
            machine: space.machine,
            body,
            work_radius: job.work_radius,
            cut_off: parts(false),
            passages,
            near_places: Clearance::new(&places, MARGIN_TO_STRAY * space.margin),
            outlines: EdgeIndex::of(&places),
            tool_ground: ToolGround::new(space),
            places,
        }
    }

    /// In metres: no shorter step is driven where the body cannot turn round.
    pub fn shortest(&self) -> f64 {
        self.machine.shortest_step()
    }

    pub fn can_spin(&self, at: Coord) -> bool {
        self.near_places.holds_nearly(at)
    }

    /// Whether the body can stand so.
    pub fn holds(&self, pose: Pose) -> bool {
        self.space.clearance.contain(pose.at)
            && self.body.clears(Segment::line(pose, 0.0, Gear::Forward))
    }

    /// The quickest way found from `pose` to a turning place, or from one to `pose`. It has no
    /// step if `pose` is at one.
    pub fn lead(&self, pose: Pose, way: Way) -> Option<Polyline> {
        // A way in is searched for from its end, and so in the other gear.
        let [forwards, backwards] = match way {
            Way::Out => [Gear::Forward, Gear::Reverse],
            Way::In => [Gear::Reverse, Gear::Forward],
        };
        let drive = self.machine.drive;
        let distance =
            |at: Coord| self.outlines.nearest(at).map_or(0.0, |(edge, ())| distance_to(edge, at));
        let search = LeadSearch {
            machine: &self.machine,
            body: &self.body,
            is_goal: &|at| self.can_spin(at),
            distance: &distance,
        };
        let find = |gear, kind| Some(Polyline::through(search.find(pose, gear, LEAD_TRIES)?, kind));
        let ahead = find(forwards, StretchKind::Transit);
        let is_slow =
            ahead.as_ref().is_none_or(|lead| lead.seconds(drive) > 2.0 * drive.shifting());
        let back =
            (drive.reverses && is_slow).then(|| find(backwards, StretchKind::Backing)).flatten();
        let leads = ahead.into_iter().chain(back);
        let mut lead = leads.min_by(|a, b| a.seconds(drive).total_cmp(&b.seconds(drive)))?;
        if way == Way::In {
            lead.reverse();
        }
        Some(lead)
    }

    /// `path` from a turning place and to one.
    pub fn with_leads(&self, path: &Polyline) -> Option<Polyline> {
        let mut whole = self.lead(path.entry().pose()?, Way::In)?;
        whole.extend(path);
        whole.extend(&self.lead(path.exit().pose()?, Way::Out)?);
        Some(whole)
    }

    /// Whether the tool may be on over all of a drive through `points`.
    pub fn is_work(&self, points: &[Coord]) -> bool {
        self.tool_ground.holds(points)
    }

    /// `path` with the tool off wherever it may not be on.
    pub fn lifted(&self, path: &Polyline) -> Polyline {
        if self.tool_ground.is_everywhere() {
            return path.clone();
        }
        let (mut lifted, mut before) = (Polyline::at(path.points[0]), None);
        for (line, kind) in path.stretches() {
            let with_turn = |from: Option<Coord>, step: Line| {
                self.is_work(&Vec::from_iter(from.into_iter().chain([step.start, step.end])))
            };
            if !kind.sweeps() || with_turn(before, line) {
                lifted.push(line.end, kind);
                before = kind.sweeps().then_some(line.start);
                continue;
            }
            let parts = (line.delta().norm() / self.shortest()).floor().max(1.0);
            let at = |part: u32| line.start + line.delta() * (f64::from(part) / parts);
            let points: Vec<_> = (0..parts as u32).map(at).chain([line.end]).collect();
            let mut steps = Vec::new();
            for step in segments(&points) {
                let is_on = with_turn(before, step);
                before = is_on.then_some(step.start);
                steps.push((step.end, if is_on { kind } else { StretchKind::Transit }));
            }
            for run in steps.chunk_by(|a, b| a.1 == b.1) {
                lifted.push(run[run.len() - 1].0, run[0].1);
            }
        }
        lifted
    }
}
