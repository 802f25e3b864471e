//! The ground as one body and one tool see it: where they may go, and what they have to sweep.

use geo::{Area, BooleanOps, Coord, Line, MultiPolygon};

use super::geometry::{Outline, Vector, edges, nearest_on, offset, perimeter};
use super::path::{Pace, Role};
use super::walls::Walls;
use crate::plan::{SiteGround, SiteJob};

/// More than storing a plan moves a point, in metres.
pub(super) const ROUNDING: f64 = 1e-4;
/// How far the tool's centre may pass the edge of the work ground, so that it can drive along it.
const FENCE_PLAY: f64 = 1e-3;
/// In lane spacings. A longer way with the tool on would read as a lane at an odd angle.
const LONGEST_LINK: f64 = 3.2;

pub(super) struct Terrain {
    pub free: MultiPolygon,
    pub work: MultiPolygon,
    /// Where the body's centre has the site's margin to spare: one polygon for each region.
    pub cores: MultiPolygon,
    pub walls: Walls,
    /// Around the work ground, where that is not all of the free ground.
    fence: Option<Walls>,
    pub standoff: f64,
    pub margin: f64,
    pub tool_width: f64,
    /// How far to each side of a pass the ground counts as swept.
    pub reach: f64,
    pub pace: Pace,
    edge_laps: u32,
}

impl Terrain {
    pub fn new(job: &SiteJob, SiteGround { free, work }: SiteGround, margin: f64) -> Self {
        let standoff = job.standoff();
        // A shade less than the margin keeps a door open that has exactly the margin to spare.
        let (cores, walls) = rayon::join(
            || offset(&free, -(standoff + 0.98 * margin), sag(margin)),
            || Walls::new(&free, standoff + ROUNDING),
        );
        let fence = (work != free)
            .then(|| Walls::new(&offset(&work, FENCE_PLAY, FENCE_PLAY / 50.0), 2.0 * ROUNDING));
        let (tool_width, reach, pace) = (job.tool_width, job.reach(), Pace::of(job));
        Self {
            free,
            work,
            cores,
            walls,
            fence,
            standoff,
            margin,
            tool_width,
            reach,
            pace,
            edge_laps: job.edge_laps,
        }
    }

    /// Between two lanes that just touch.
    pub fn spacing(&self) -> f64 {
        2.0 * self.reach
    }

    /// The seconds from the end of one lane to the start of the next.
    pub fn u_turn(&self) -> f64 {
        self.spacing() * self.pace.per_metre + std::f64::consts::PI * self.pace.per_radian
    }

    /// About the seconds that a square metre takes in lanes of middling length.
    pub fn usual_price(&self) -> f64 {
        (self.pace.per_metre + self.u_turn() / (30.0 * self.spacing())) / self.spacing()
    }

    /// How far an outline of the cores may be simplified and still be safe to drive.
    pub fn play(&self) -> f64 {
        0.4 * self.margin
    }

    pub fn offset(&self, ground: &MultiPolygon, distance: f64) -> MultiPolygon {
        offset(ground, distance, sag(self.margin))
    }

    /// Whether the tool may be on along a line that the body can drive.
    pub fn is_work(&self, line: Line) -> bool {
        self.fence.as_ref().is_none_or(|fence| fence.contain(line.start) && fence.clear(line))
    }

    /// Whether the body can drive along a line with the tool on.
    pub fn can_sweep(&self, line: Line) -> bool {
        self.walls.contain(line.start) && self.walls.clear(line) && self.is_work(line)
    }

    /// The role of a stretch between strips: the tool stays on over a short one.
    pub fn role_between(&self, line: Line) -> Role {
        let short = line.delta().norm() <= LONGEST_LINK * self.spacing();
        if short && self.is_work(line) { Role::Link } else { Role::Transit }
    }

    /// The part of `core` where the tool may be on.
    pub fn stand(&self, core: &MultiPolygon) -> MultiPolygon {
        match self.fence {
            Some(_) => core.intersection(&self.work),
            None => core.clone(),
        }
    }

    /// The work ground that the tool reaches from `stand`.
    pub fn target(&self, stand: &MultiPolygon) -> MultiPolygon {
        let reached = self.offset(stand, self.reach);
        let overhangs = self.reach > self.standoff;
        if self.fence.is_some() || overhangs { reached.intersection(&self.work) } else { reached }
    }
}

fn sag(margin: f64) -> f64 {
    margin / 25.0
}

/// The work of one connected region.
pub(super) struct Region<'a> {
    pub terrain: &'a Terrain,
    /// Where the tool may be on with the margin to spare.
    pub stand: MultiPolygon,
    /// What has to be swept.
    pub target: MultiPolygon,
    pub area: f64,
    pub perimeter: f64,
    inside: Walls,
    /// Laps stay near the edge of the target, where there are few enough to tell.
    verge: Option<Walls>,
    outline: Outline,
}

impl<'a> Region<'a> {
    pub fn new(terrain: &'a Terrain, core: &MultiPolygon) -> Self {
        let stand = terrain.stand(core);
        let (target, (inside, outline)) = rayon::join(
            || terrain.target(&stand),
            || (Walls::new(&stand, 0.0), Outline::new(edges(&stand).map(|edge| (edge, ())))),
        );
        let width = (f64::from(terrain.edge_laps) + 0.3) * terrain.spacing();
        let verge = (terrain.edge_laps <= 3).then(|| Walls::new(&target, width));
        let (area, perimeter) = (target.unsigned_area(), perimeter(&target));
        Self { terrain, area, perimeter, stand, target, inside, verge, outline }
    }

    /// Whether a line follows an edge closely enough to be part of a lap.
    pub fn follows_edge(&self, line: Line) -> bool {
        let parts = (line.delta().norm() / self.terrain.spacing()).ceil().min(16.0);
        let mut points =
            (0..parts as u32).map(|at| line.start + line.delta() * ((f64::from(at) + 0.5) / parts));
        self.verge.as_ref().is_none_or(|verge| !points.any(|at| verge.clear(Line::new(at, at))))
    }

    pub fn holds(&self, point: Coord) -> bool {
        self.inside.contain(point)
    }

    /// The nearest place to `point` where the tool may be on, and the nearest edge of such places.
    pub fn nearest_stand(&self, point: Coord) -> Option<(Coord, Line)> {
        let (edge, ()) = self.outline.nearest(point)?;
        Some((if self.holds(point) { point } else { nearest_on(edge, point) }, edge))
    }
}
