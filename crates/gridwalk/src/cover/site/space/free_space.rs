//! The ground as one machine sees it: where the body may go, and where the tool may be on.

use geo::{BooleanOps, Contains, Coord, Line, LinesIter, MultiPolygon};

use crate::geometry::{Clearance, EdgeIndex, Vector, offset, simplified_ground};
use crate::machine::Machine;
use crate::plan::rules::SLACK;
use crate::plan::{SiteGround, ToolLimit};

/// More than storing a plan moves a point, in metres.
pub(crate) const ROUNDING: f64 = 1e-4;
/// The metres by which a given position may be too near a wall and still count as clear.
pub(super) const LENIENCE: f64 = 0.75 * SLACK;
/// How far the tool's centre may pass the edge of the work ground, so that it can drive along it.
const WORK_EDGE_SLACK: f64 = SLACK / 2.0;
/// In lane spacings. A longer way with the tool on would read as a lane at an odd angle.
const LONGEST_LINK: f64 = 3.2;
/// In lane spacings: a lane of middling length.
const USUAL_LANE: f64 = 30.0;

/// Shares of the site's margin. The planner keeps a shade less than all of it, so that a door
/// with exactly the margin to spare stays open.
pub(crate) const MARGIN_KEPT: f64 = 0.98;
/// Outlines may be simplified by this much and are still safe to drive.
const MARGIN_TO_SIMPLIFY: f64 = 0.4;
/// Chords lie this near to the arcs that they stand for.
const MARGIN_TO_SAG: f64 = 0.04;
/// A passage with this much more to spare is open to any check.
const MARGIN_IN_DOUBT: f64 = 0.06;
/// Corners this near to a chord are dropped. A slight offset makes two of each, which slows the next.
const MARGIN_TO_MERGE: f64 = 0.005;
/// What the body keeps where a terminal lies beyond a passage that is not open.
const MARGIN_IN_NEED: f64 = 0.05;

pub(crate) struct FreeSpace {
    pub machine: Machine,
    pub free: MultiPolygon,
    pub work: MultiPolygon,
    /// Where the body's centre has the site's margin to spare: one polygon for each region.
    pub components: MultiPolygon,
    /// Of the body, from the edges of the free ground.
    pub clearance: Clearance,
    /// Around the work ground, where that is not all of the free ground.
    work_edges: Option<Clearance>,
    pub tool_bounds: Option<ToolBounds>,
    pub margin: f64,
}

/// Where the tool's centre keeps the working tool within its overhang, however it is turned.
pub(crate) struct ToolBounds {
    pub limit: ToolLimit,
    /// With the margin to spare.
    pub centres: MultiPolygon,
    edges: Clearance,
}

impl ToolBounds {
    /// A test of the tool's track that leaves `spare` metres.
    pub fn edges(&self, spare: f64) -> Clearance {
        Clearance::new(&self.limit.ground, self.limit.inset + spare)
    }
}

impl FreeSpace {
    pub fn new(machine: Machine, ground: SiteGround, margin: f64) -> Self {
        let SiteGround { free, work, tool_limit, .. } = ground;
        let (components, clearance) = rayon::join(
            || machine.footprint.places(&free, MARGIN_KEPT * margin, MARGIN_TO_SAG * margin),
            || machine.footprint.clearance(&free, ROUNDING),
        );
        let work_edges = (work != free).then(|| {
            Clearance::new(&offset(&work, WORK_EDGE_SLACK, ROUNDING / 5.0), 2.0 * ROUNDING)
        });
        let tool_bounds = tool_limit.map(|limit| ToolBounds {
            centres: limit.centres(MARGIN_KEPT * margin, MARGIN_TO_SAG * margin),
            edges: Clearance::new(&limit.ground, limit.inset + ROUNDING),
            limit,
        });
        Self { machine, free, work, components, clearance, work_edges, tool_bounds, margin }
    }

    /// Between two lanes whose swaths just touch.
    pub fn spacing(&self) -> f64 {
        self.machine.tool.spacing()
    }

    /// How far from every edge the body's centre is where a passage counts as open.
    pub fn room(&self) -> f64 {
        self.machine.footprint.standoff() + self.margin
    }

    /// The same, where the body can turn right round on the spot.
    pub fn room_to_spin(&self) -> f64 {
        self.machine.footprint.swing() + self.margin
    }

    /// About the seconds that a square metre takes in lanes.
    pub fn usual_price(&self) -> f64 {
        let turning = self.machine.u_turn() / (USUAL_LANE * self.spacing());
        (self.machine.drive.driving(1.0) + turning) / self.spacing()
    }

    /// How far an outline of the components may be simplified and still be safe to drive.
    pub fn tolerance(&self) -> f64 {
        MARGIN_TO_SIMPLIFY * self.margin
    }

    pub fn offset(&self, ground: &MultiPolygon, distance: f64) -> MultiPolygon {
        offset(ground, distance, self.sag())
    }

    /// Whether the tool may be on along a line that the body can drive.
    pub fn is_work(&self, line: Line) -> bool {
        self.work_edges.as_ref().is_none_or(|edges| edges.holds(line))
            && self.tool_bounds.as_ref().is_none_or(|bounds| bounds.edges.holds(line))
    }

    /// Whether the body can drive along a line with the tool on.
    pub fn can_sweep(&self, line: Line) -> bool {
        self.clearance.holds(line) && self.is_work(line)
    }

    /// Whether a leg to or from a terminal keeps the body clear, as far as rounding can tell.
    pub fn is_clear_enough(&self, line: Line) -> bool {
        self.clearance.clear_by(line, 1.0 - LENIENCE / self.machine.footprint.standoff())
    }

    /// Whether a line is no more than the link from a strip to one beside it.
    pub fn is_short(&self, line: Line) -> bool {
        line.delta().norm() <= LONGEST_LINK * self.spacing()
    }

    /// Whether the tool stays on over a straight way between two strips.
    pub fn is_link(&self, line: Line) -> bool {
        self.is_short(line) && self.is_work(line)
    }

    /// The part of `places` where the tool may be on.
    pub fn working_places(&self, places: &MultiPolygon) -> MultiPolygon {
        let places = match self.work_edges {
            Some(_) => places.intersection(&self.work),
            None => places.clone(),
        };
        self.tool_bounds.iter().fold(places, |places, bounds| places.intersection(&bounds.centres))
    }

    /// The part of `places` that a check may expect the tool's centre to get to, for its overhang.
    pub fn workable(&self, places: MultiPolygon) -> MultiPolygon {
        self.tool_bounds.iter().fold(places, |places, bounds| {
            places.intersection(&bounds.limit.workable(
                &self.machine,
                MARGIN_KEPT * self.margin,
                self.sag(),
            ))
        })
    }

    /// The part of `places` from which a tool that lies `outwards` metres towards the edge keeps
    /// within its overhang on a lap.
    pub fn lap_places(&self, places: MultiPolygon, outwards: f64) -> MultiPolygon {
        self.tool_bounds.iter().fold(places, |places, bounds| {
            let spare = MARGIN_KEPT * self.margin + outwards + self.machine.tool_sway();
            places.intersection(&bounds.limit.centres(spare, self.sag()))
        })
    }

    /// The work ground that the tool reaches from `places`.
    pub fn target(&self, places: &MultiPolygon) -> MultiPolygon {
        let Machine { footprint, tool, .. } = self.machine;
        let reached = tool.swath(places, self.sag());
        let may_stray = self.work_edges.is_some() || tool.reach() > footprint.standoff();
        if may_stray { reached.intersection(&self.work) } else { reached }
    }

    /// Where the body's centre can be with next to nothing to spare.
    pub fn tight_places(&self) -> MultiPolygon {
        let spare = 2.0 * ROUNDING + MARGIN_IN_NEED * self.margin;
        self.machine.footprint.places(&self.free, spare, self.sag())
    }

    /// The part of a component that is open to `starts` beyond all doubt: a passage with exactly
    /// the margin to spare is planned as open, but a check may find it shut.
    pub fn surely_open(
        &self,
        component: usize,
        starts: impl Iterator<Item = Coord>,
    ) -> MultiPolygon {
        let doubt = SLACK + (MARGIN_IN_DOUBT + MARGIN_TO_MERGE) * self.margin;
        let parts = self.offset(&self.components.0[component].clone().into(), -doubt);
        let outlines = numbered_outlines(&parts);
        let mut open: Vec<_> = starts
            .filter_map(|start| {
                let around = parts.iter().position(|part| part.contains(&start));
                around.or_else(|| outlines.nearest(start).map(|(_, number)| number))
            })
            .collect();
        open.sort_unstable();
        open.dedup();
        let open = open.into_iter().map(|number| parts.0[number].clone()).collect();
        simplified_ground(&open, MARGIN_TO_MERGE * self.margin)
    }

    fn sag(&self) -> f64 {
        MARGIN_TO_SAG * self.margin
    }
}

/// The edges of `parts`, each with the number of its polygon.
pub(crate) fn numbered_outlines(parts: &MultiPolygon) -> EdgeIndex<usize> {
    let parts = parts.iter().enumerate();
    EdgeIndex::new(
        parts.flat_map(|(number, part)| part.lines_iter().map(move |edge| (edge, number))),
    )
}
