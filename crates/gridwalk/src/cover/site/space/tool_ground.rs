//! Where the tool may be on.

use geo::Coord;

use super::FreeSpace;
use crate::geometry::Clearance;
use crate::machine::Tool;
use crate::plan::rules::SLACK;

pub(crate) struct ToolGround {
    tool: Tool,
    /// What its centre keeps within: the work ground, and its overhang.
    edges: Vec<Clearance>,
}

impl ToolGround {
    pub fn new(space: &FreeSpace) -> Self {
        let work = (space.work != space.free).then(|| Clearance::new(&space.work, 2.0 * SLACK));
        let overhang = space.tool_bounds.as_ref().map(|bounds| bounds.edges(2.0 * SLACK));
        Self { tool: space.machine.tool, edges: work.into_iter().chain(overhang).collect() }
    }

    pub fn is_everywhere(&self) -> bool {
        self.edges.is_empty()
    }

    /// Whether it may be on over all of a drive through `points`.
    pub fn holds(&self, points: &[Coord]) -> bool {
        let is_within = |line| self.edges.iter().all(|edges| edges.holds(line));
        self.is_everywhere() || self.tool.track(points).into_iter().all(is_within)
    }
}
