//! The lines that a tractor's terminal steers by.

use super::Position;

/// A straight guidance line through two points, as a map's file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct AbLine {
    name: Option<String>,
    ends: [Position; 2],
}

impl AbLine {
    /// None if the points are the same.
    #[cfg(feature = "read")]
    pub(crate) fn new(name: Option<String>, a: Position, b: Position) -> Option<Self> {
        (a != b).then_some(Self { name, ends: [a, b] })
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The points A and B.
    pub fn ends(&self) -> [Position; 2] {
        self.ends
    }
}
