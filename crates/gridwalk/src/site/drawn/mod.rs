//! Sites from drawn polygons.

mod paths;
mod seams;

use geo::{BooleanOps, BoundingRect, MultiPolygon, Polygon};
use rstar::{RTree, RTreeObject};

use super::mend::{self, Drawn};
use super::{Area, FIELD_MARGIN, Frame, NamedArea, Position, Site};
use crate::error::{Error, Result};
use crate::geometry::Vector;
use crate::warning::WarningKind;

/// The most gaps that get a warning each.
const GAPS_NAMED: usize = 5;

impl Site {
    /// A site in metres from its work ground, further ground for transit, and obstacles.
    /// Obstacles beat work, and work beats transit, but for a path that lies within a lawn. Gaps under 2 cm between areas are closed.
    ///
    /// # Errors
    /// Refuses a site with no work ground, and one past the limits on corners and extent.
    pub fn from_areas(work: &[Area], transit: &[Area], obstacles: &[Area]) -> Result<Self> {
        Self::in_frame(Frame::Metres, work, transit, obstacles)
    }

    /// The same as [`from_areas`](Self::from_areas), from longitudes and latitudes in WGS 84.
    ///
    /// # Errors
    /// Also refuses numbers that are not degrees.
    pub fn from_degrees(work: &[Area], transit: &[Area], obstacles: &[Area]) -> Result<Self> {
        let polygons = work.iter().chain(transit).chain(obstacles).flat_map(|area| &area.polygons);
        let corners = polygons.filter_map(|rings| rings.first()).flatten();
        corners.clone().try_for_each(|corner| Position::degrees(corner.0, corner.1).map(drop))?;
        Self::in_frame(Frame::centred_on(corners), work, transit, obstacles)
    }

    pub(crate) fn in_frame(
        frame: Frame,
        features: &[Area],
        transit: &[Area],
        obstacles: &[Area],
    ) -> Result<Self> {
        let projected = |areas: &[Area]| -> Result<Vec<_>> {
            let parts: Result<Vec<_>> = areas.iter().map(|area| area.projected(frame)).collect();
            Ok(parts?.concat())
        };
        let (work, transit) = (projected(features)?, projected(transit)?);
        let obstacles = projected(obstacles)?;
        mend::admit(&[&work[..], &transit, &obstacles].concat())?;
        let ground = |polygon: &Polygon| mend::mended(polygon, Drawn::Ground);
        let drawn: Vec<_> = work.iter().chain(&transit).map(ground).collect();
        let (lawns, ways) = drawn.split_at(work.len());

        let work = seams::closed(mend::union(lawns), lawns)?;
        let mut free = work.union(&mend::union(ways));
        if !ways.is_empty() {
            free = seams::closed(free, &drawn)?;
        }
        let gaps = seams::gaps(&free);
        let (forbidden, paths) = (mend::region(&obstacles), paths::within(&work, ways));
        let (free, work) = (free.difference(&forbidden), work.difference(&forbidden));
        if work.0.is_empty() {
            return Err(Error::bad_input(
                "the map has no ground to work; draw a polygon that no exclusion hides",
            ));
        }
        let (areas, outdoors) = (named(features, lawns, &forbidden), frame != Frame::Metres);
        let mut site = Self {
            frame,
            work,
            paths,
            forbidden,
            areas,
            outdoors,
            ..Self::floor(free, FIELD_MARGIN)
        };
        for (count, gap) in (1..).zip(gaps.iter().take(GAPS_NAMED)) {
            let (place, width) = (frame.to_position(gap.start), gap.delta().norm());
            let more = match gaps.len() - count {
                more @ 1.. if count == GAPS_NAMED => format!(", as do {more} wider gaps"),
                _ => String::new(),
            };
            site.warnings.add(WarningKind::LeftOut, format!(
                "a gap of {:.1} cm at {place} parts the ground{more}; let the areas overlap there, or join them by a navigation area",
                100.0 * width
            ));
        }
        Ok(site)
    }
}

/// `lawns` holds the ground of each polygon of `features`.
fn named(
    features: &[Area],
    mut lawns: &[MultiPolygon],
    forbidden: &MultiPolygon,
) -> Vec<NamedArea> {
    let (obstacles, mut areas) = (RTree::bulk_load(forbidden.0.clone()), Vec::new());
    for feature in features {
        for (label, range) in feature.labelled() {
            let ground = mend::union(&lawns[range]);
            let near = ground.bounding_rect().into_iter().flat_map(|bounds| {
                obstacles.locate_in_envelope_intersecting(bounds.to_polygon().envelope())
            });
            let ground = ground.difference(&near.cloned().collect::<MultiPolygon>());
            areas.push(NamedArea::new(areas.len() + 1, label, ground));
        }
        lawns = &lawns[feature.polygons.len()..];
    }
    areas
}
