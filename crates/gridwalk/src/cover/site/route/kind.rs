//! What each stretch of a route is for.

use geo::Line;

use crate::LegKind;
use crate::cover::site::space::FreeSpace;
use crate::machine::Gear;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum StretchKind {
    Lap,
    /// Keeps its direction, whatever else changes.
    Lane,
    /// A short way from one strip to the next, with the tool on.
    Link,
    Transit,
    Dock,
    /// A transit in reverse gear, and such a dock leg.
    Backing,
    BackingDock,
}

impl StretchKind {
    /// Of a straight way between two strips.
    pub fn between(space: &FreeSpace, line: Line) -> Self {
        if space.is_link(line) { Self::Link } else { Self::Transit }
    }

    pub fn sweeps(self) -> bool {
        self.leg_kind().is_working()
    }

    pub fn leg_kind(self) -> LegKind {
        match self {
            Self::Lap => LegKind::Lap,
            Self::Lane | Self::Link => LegKind::Lane,
            Self::Transit | Self::Backing => LegKind::Transit,
            Self::Dock | Self::BackingDock => LegKind::Dock,
        }
    }

    pub fn gear(self) -> Gear {
        if matches!(self, Self::Backing | Self::BackingDock) {
            Gear::Reverse
        } else {
            Gear::Forward
        }
    }

    /// The same kind in this gear. No work is done in reverse.
    pub fn in_gear(self, gear: Gear) -> Self {
        match (self.leg_kind(), gear) {
            (LegKind::Dock, Gear::Forward) => Self::Dock,
            (LegKind::Dock, Gear::Reverse) => Self::BackingDock,
            (LegKind::Transit, Gear::Forward) => Self::Transit,
            (LegKind::Transit, Gear::Reverse) => Self::Backing,
            _ => self,
        }
    }
}
