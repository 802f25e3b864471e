//! The lines that a tractor's terminal steers by.

use super::{Position, Site};
use crate::geometry::Vector;

/// A guidance line, straight or curved, as a map's file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct AbLine {
    pub(super) name: Option<String>,
    pub(super) points: Vec<Position>,
    /// Whether it is the edge of a pass, as in AgOpenGPS, and not its middle.
    pub(crate) is_edge: bool,
}

impl AbLine {
    /// None if the points are the same.
    #[cfg(feature = "read")]
    pub(crate) fn new(
        name: Option<String>,
        mut points: Vec<Position>,
        is_edge: bool,
    ) -> Option<Self> {
        points.dedup();
        (points.len() > 1).then_some(Self { name, points, is_edge })
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The points A and B. A line from AgOpenGPS is the edge of a pass, so a job that is told to
    /// work [along](crate::SiteCover::along) these points lays its lanes half a spacing beside it.
    pub fn ends(&self) -> [Position; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    /// All its points, for [`along_curve`](crate::SiteCover::along_curve). A curve has over two.
    pub fn points(&self) -> &[Position] {
        &self.points
    }

    /// For the planner page, like [`Site::add_edge_line`].
    #[doc(hidden)]
    pub fn is_edge(&self) -> bool {
        self.is_edge
    }
}

impl Site {
    /// Adds an AB line that is the edge of a pass. For the planner page; it may change in any release.
    #[doc(hidden)]
    pub fn add_edge_line(&mut self, points: &[Position]) {
        self.ab_lines.push(AbLine { name: None, points: points.to_vec(), is_edge: true });
    }

    pub(crate) fn is_edge_of_a_pass(&self, points: &[Position]) -> bool {
        self.ab_lines.iter().any(|line| line.is_edge && line.points == points)
    }

    /// The middle of a lane along the line with these `ends`. That is the line itself, unless it is
    /// one of the map's own and the edge of a pass.
    pub(crate) fn lane_along(&self, ends: [Position; 2], spacing: f64) -> [Position; 2] {
        if !self.is_edge_of_a_pass(&ends) {
            return ends;
        }
        let [a, b] = ends.map(|end| self.frame.to_metres(end));
        let aside = (a - b).unit().left() * (spacing / 2.0);
        [a, b].map(|end| self.frame.to_position(end + aside))
    }
}
