//! The few lines that tell people how a map was read.

use geo::{Area, BoundingRect};

use super::summary::listed;
use crate::site::Frame;
use crate::write::words::{count, decimal, square_metres};
use crate::{Grid, Ground, Position, Site};

const LISTED_REGIONS: usize = 5;

pub(in crate::write) fn of_grid(grid: &Grid) -> Vec<String> {
    let [work, transit, forbidden] = [Ground::Work, Ground::Transit, Ground::Forbidden]
        .map(|kind| grid.ground.iter().filter(|&&ground| ground == kind).count());
    let mut regions = grid.regions();
    regions.sort_by_key(|region| std::cmp::Reverse((region.work, region.cells)));
    let sizes = regions
        .iter()
        .map(|region| format!("{} from {}", count(region.cells as u64, "cell"), region.first));
    vec![
        format!(
            "A map of cells, {} by {}",
            count(grid.rows().into(), "row"),
            count(grid.cols().into(), "column")
        ),
        format!("Cells: {work} work, {transit} transit, {forbidden} forbidden"),
        regions_line(sizes),
        "A position is ROW,COL, counted from 0 at the top left".into(),
    ]
}

pub(in crate::write) fn of_site(site: &Site) -> Vec<String> {
    let (free, work) = (site.free.unsigned_area(), site.work.unsigned_area());
    let mut areas: Vec<f64> = site.free.iter().map(Area::unsigned_area).collect();
    areas.sort_by(|a, b| b.total_cmp(a));
    let holes = site.free.iter().map(|region| region.interiors().len() as u64).sum();
    let (kind, x, y, position, decimals) = match site.frame {
        Frame::Metres => ("metres", "x", "y", "X,Y in metres", 2),
        Frame::Around { .. } => ("degrees", "longitude", "latitude", "LON,LAT in degrees", 7),
    };
    let mut lines = Vec::new();
    if let Some(extent) = site.free.bounding_rect() {
        let [width, height] = [extent.width(), extent.height()].map(|side| decimal(side, 2));
        let corners = [extent.min(), extent.max()].map(|corner| site.frame.to_position(corner));
        let range = |axis: fn(Position) -> f64| {
            corners.map(|corner| decimal(axis(corner), decimals)).join(" to ")
        };
        lines.push(format!("A site in {kind}, {width} m by {height} m"));
        lines.push(format!("Extent: {x} {}, {y} {}", range(Position::x), range(Position::y)));
    }
    lines.extend([
        format!(
            "Ground: {} work, {} transit; {} within it",
            square_metres(work),
            square_metres((free - work).max(0.0)),
            count(holes, "obstacle")
        ),
        regions_line(areas.into_iter().map(square_metres)),
        site.dock.map_or("The map marks no dock".into(), |dock| format!("Dock at {dock}")),
        format!("A position is {position}"),
    ]);
    lines
}

/// `sizes` come largest first.
fn regions_line(sizes: impl ExactSizeIterator<Item = String>) -> String {
    match sizes.len() {
        0 => "No region: nothing is free".into(),
        all => format!("{}: {}", count(all as u64, "region"), listed(sizes, LISTED_REGIONS, ", ")),
    }
}
