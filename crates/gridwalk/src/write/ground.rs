//! Ground as GeoJSON polygons in the map's own units, ready to be read as zones.

use geo::{Area as _, BooleanOps, MultiPolygon, Orient, orient::Direction};
use serde_json::{Value, json};

use crate::Site;
use crate::drive::Drawn;
use crate::error::Result;
use crate::geometry::offset;
use crate::site::Frame;

/// In tool widths. A narrower gap between two passes is not worth a pass of its own.
const SLIVER: f64 = 0.1;

pub(super) fn geometry(ground: &MultiPolygon, frame: Frame) -> Value {
    let ground = ground.orient(Direction::Default);
    let mut polygons: Vec<_> = ground.iter().map(|polygon| frame.to_rings(polygon)).collect();
    polygons.iter_mut().flatten().for_each(|ring| ring.extend(ring.first().copied()));
    json!({"type": "MultiPolygon", "coordinates": polygons})
}

/// Each of a site's areas with its name or, if it has none, its work ground.
pub(super) fn areas(site: &Site) -> String {
    let named = site.areas().iter().map(|area| (json!({"name": area.name()}), area.ground.clone()));
    let whole = site.areas().is_empty().then(|| (json!({}), site.work.clone()));
    collection(named.chain(whole), site.frame)
}

/// The work ground that a drive has not swept.
pub(super) fn missed(drive: &Drawn) -> Result<MultiPolygon> {
    Ok(drive.work.difference(&drive.sweeps.outline(false)?))
}

/// Each patch of that, without the slivers.
pub(super) fn missed_patches(site: &Site, drive: &Drawn) -> Result<String> {
    let radius = SLIVER * drive.job.tool_width / 2.0;
    let patches = offset(&offset(&missed(drive)?, -radius, radius / 4.0), radius, radius / 4.0);
    let feature = |patch: geo::Polygon| {
        (json!({"missed_m2": (100.0 * patch.unsigned_area()).round() / 100.0}), patch.into())
    };
    let is_patch =
        |patch: &geo::Polygon| patch.unsigned_area() > SLIVER * drive.job.tool_width.powi(2);
    Ok(collection(patches.into_iter().filter(is_patch).map(feature), site.frame))
}

fn collection(features: impl Iterator<Item = (Value, MultiPolygon)>, frame: Frame) -> String {
    let feature = |(properties, ground): (Value, MultiPolygon)| {
        format!(
            "\n{}",
            json!({"type": "Feature", "properties": properties, "geometry": geometry(&ground, frame)})
        )
    };
    let features = features.map(feature).collect::<Vec<_>>().join(",");
    format!("{{\"type\":\"FeatureCollection\",\"features\":[{features}\n]}}\n")
}
