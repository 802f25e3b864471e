//! Warnings of what a drawing's author may not have meant.

use geo::{BoundingRect, CoordsIter, Intersects, LineString, Polygon};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{Feature, Rings, Role};
use crate::error::Result;
use crate::read::text::quoted;
use crate::site::{Frame, self_crossing_polygons};
use crate::warning::{WarningKind, Warnings};

/// The most features that get a warning of one kind.
const NAMED: usize = 10;

/// Names the features whose marks may surprise.
pub(super) fn of_features(features: &[Feature], warnings: &mut Warnings) {
    let has_work = features.iter().any(|feature| !feature.polygons.is_empty());
    let mut tell = |kind, words: &dyn Fn(&Feature) -> Option<String>| {
        let drawn = features.iter().filter(|feature| feature.corners().next().is_some());
        let mut found = drawn.filter_map(|feature| Some((feature, words(feature)?)));
        let named: Vec<_> = found.by_ref().take(NAMED).collect();
        let more = found.count();
        for (count, (feature, words)) in (1..).zip(named) {
            let rest = if count == NAMED && more > 0 {
                format!(" ({more} more are alike)")
            } else {
                String::new()
            };
            warnings.add(kind, format!("{} {words}{rest}", feature.describe()));
        }
    };
    tell(WarningKind::Assumed, &|feature| {
        let word = quoted(feature.doubt.as_ref()?);
        match feature.role {
            Role::Exclusion => Some(format!("is taken as forbidden, going by {word}")),
            Role::Channel if feature.polygons.is_empty() && has_work => {
                Some(format!("may be driven along, going by {word}; delete it if it may not"))
            }
            Role::Work if !feature.polygons.is_empty() => Some(format!(
                "is work ground, though it is marked {word}; the type or the name `exclusion` or `navigation` changes that"
            )),
            _ => None,
        }
    });
    tell(WarningKind::Assumed, &|feature| {
        let is_ground = feature.role == Role::Exclusion
            || (feature.role <= Role::Navigation && !feature.polygons.is_empty());
        (feature.hidden && is_ground)
            .then(|| "is hidden, but counts; delete it if it should not".into())
    });
    tell(WarningKind::Ignored, &|feature| {
        (feature.role == Role::Inactive).then(|| "is inactive or a draft, and is left out".into())
    });
}

pub(super) fn of_shapes(shapes: &[Feature], frame: Frame, warnings: &mut Warnings) -> Result<()> {
    let polygon = |rings: &Rings| {
        let ring = |ring: &Vec<_>| ring.iter().map(|&p| frame.to_metres(p)).collect();
        let mut rings = rings.iter().map(ring).collect::<Vec<LineString>>();
        Polygon::new(rings.remove(0), rings)
    };
    let (owners, polygons): (Vec<&Feature>, Vec<Polygon>) = shapes
        .iter()
        .flat_map(|shape| shape.polygons.iter().map(move |rings| (shape, polygon(rings))))
        .unzip();
    if let [first, others @ ..] = &self_crossing_polygons(&polygons)?[..] {
        let more = if others.is_empty() { "" } else { ", as are others" };
        warnings.add(
            WarningKind::Repaired,
            format!("{} crosses itself, and is repaired{more}", owners[*first].describe()),
        );
    }
    let work = (0..polygons.len()).filter(|&index| owners[index].role == Role::Work);
    if let Some(inner) = inside_another(&polygons, work) {
        warnings.add(WarningKind::Assumed, format!(
            "{} lies inside other work ground, and is worked too; if it is a flower bed, give it the type or the name `exclusion`",
            owners[inner].describe()
        ));
    }
    Ok(())
}

/// The first polygon of `work` that lies within another, judged by a sample of its corners.
fn inside_another(polygons: &[Polygon], work: impl Iterator<Item = usize>) -> Option<usize> {
    const SAMPLES: usize = 16;
    // It is only a hint, so a huge file gets a bounded search.
    let mut corners_left: usize = 20_000_000;
    let bounds = |index: usize| {
        let rect = polygons[index].bounding_rect()?;
        let corners = Rectangle::from_corners(rect.min().x_y(), rect.max().x_y());
        Some(GeomWithData::new(corners, index))
    };
    let boxes: Vec<_> = work.filter_map(bounds).collect();
    let tree = RTree::bulk_load(boxes.clone());
    for outer in &boxes {
        let envelope = AABB::from_corners(outer.geom().lower(), outer.geom().upper());
        let ground = &polygons[outer.data];
        for inner in tree.locate_in_envelope(envelope).filter(|inner| inner.data != outer.data) {
            corners_left = corners_left.checked_sub(ground.coords_count())?;
            let corners = &polygons[inner.data].exterior().0;
            let mut sample = corners.iter().step_by(corners.len().div_ceil(SAMPLES));
            if sample.all(|corner| ground.intersects(corner)) {
                return Some(inner.data);
            }
        }
    }
    None
}
