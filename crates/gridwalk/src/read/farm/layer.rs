//! What the layers of Shapefiles and GeoPackages share, and rings that come in no order.

use geo::{Area, BoundingRect, Coord, Intersects};

use crate::Position;
use crate::error::Result;
use crate::limits::Limit;
use crate::read::field::{Feature, Rings, Role, planar};
use crate::site::Label;
use crate::sorting::SortByNumber;

const COMPARISONS: Limit =
    Limit::new(200_000_000, "comparisons of holes with outlines", "split the parcel");

/// A table of features. Its name may give them all a role, as a KML folder's does.
pub(super) struct Layer(Feature);

impl Layer {
    pub fn new(name: &str) -> Self {
        Self(Feature::marked(Label { name: Some(name.into()), attributes: Vec::new() }))
    }

    pub fn is_forbidden(&self) -> bool {
        self.0.role == Role::Exclusion
    }

    pub fn feature(&self, mut attributes: Vec<(String, String)>) -> Feature {
        attributes.extend(self.0.label.name.clone().map(|name| ("layer".into(), name)));
        let feature = Feature::marked(Label::of(attributes));
        match self.0.role > feature.role {
            true => Feature { role: self.0.role, doubt: self.0.doubt.clone(), ..feature },
            false => feature,
        }
    }
}

/// Gives each hole to the smallest outline around it. Returns also those that lie in none.
pub(super) fn nest(outlines: Rings, holes: Rings) -> Result<(Vec<Rings>, Rings)> {
    let mut polygons: Vec<Rings> = outlines.into_iter().map(|ring| vec![ring]).collect();
    let (mut strays, mut comparisons) = (Vec::new(), 0);
    if holes.is_empty() {
        return Ok((polygons, strays));
    }
    let mut shapes: Vec<_> =
        polygons.iter().map(planar).map(|p| (p.bounding_rect(), p)).enumerate().collect();
    shapes.sort_rising(|(_, (_, shape))| shape.unsigned_area());
    for hole in holes {
        // A corner of a hole may lie on its outline, so the middle of an edge is tried.
        let [Position(ax, ay), Position(bx, by), ..] = hole[..] else { continue };
        let middle = Coord { x: ax.midpoint(bx), y: ay.midpoint(by) };
        let around = shapes.iter().find(|(_, (bounds, shape))| {
            let is_near = bounds.is_some_and(|bounds| bounds.intersects(&middle));
            comparisons += if is_near { shape.exterior().0.len() as u64 } else { 1 };
            is_near && shape.intersects(&middle)
        });
        COMPARISONS.admit(comparisons)?;
        match around {
            Some(&(index, _)) => polygons[index].push(hole),
            None => strays.push(hole),
        }
    }
    Ok((polygons, strays))
}
