//! Either kind of map, as a file gives it.

use crate::warning::Warning;
use crate::{Grid, Site};

/// A map of cells, or of ground in metres.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a program holds few maps, and matches on them")]
pub enum Map {
    /// Square cells, addressed by row and column.
    Cells(Grid),
    /// A floor or a field.
    Site(Site),
}

impl Map {
    /// The grid, if this is a map of cells.
    pub fn as_grid(&self) -> Option<&Grid> {
        if let Self::Cells(grid) = self { Some(grid) } else { None }
    }

    /// The site, if this is a floor or a field.
    pub fn as_site(&self) -> Option<&Site> {
        if let Self::Site(site) = self { Some(site) } else { None }
    }

    /// What the reader had to assume or repair.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Cells(grid) => &grid.warnings,
            Self::Site(site) => &site.warnings,
        }
    }

    /// The same warnings, each with its kind and the settings that it names.
    pub fn warning_details(&self) -> &[Warning] {
        match self {
            Self::Cells(grid) => grid.warnings.details(),
            Self::Site(site) => site.warnings.details(),
        }
    }
}

impl From<Grid> for Map {
    fn from(grid: Grid) -> Self {
        Self::Cells(grid)
    }
}

impl From<Site> for Map {
    fn from(site: Site) -> Self {
        Self::Site(site)
    }
}
