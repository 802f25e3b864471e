//! How a map was read: a few lines for people, and the same as JSON.

use std::fmt;

use geo::{Area, BoundingRect};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::summary::listed;
use crate::site::Frame;
use crate::sorting::SortByNumber;
use crate::write::ground::geometry;
use crate::write::words::{count, decimal, ground_size, position, printable, square_metres};
use crate::{Grid, Ground, Map, Position, Site};

const LISTED_REGIONS: usize = 5;
/// The most attributes of an area that a line shows. JSON has them all.
const LISTED_ATTRIBUTES: usize = 8;
/// The letters to which each is cut.
const ATTRIBUTE_LETTERS: usize = 60;

/// What a map holds. It displays as lines for people, whose wording may change between releases.
#[derive(Clone, Debug)]
pub struct Overview {
    pub(in crate::write) lines: Vec<String>,
    facts: Value,
    areas: Vec<Entry>,
    warnings: Vec<String>,
}

/// An area or a parcel, as JSON gives it.
#[derive(Clone, Debug, Serialize)]
struct Entry {
    number: usize,
    name: Option<String>,
    work_m2: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Position>,
    #[serde(serialize_with = "as_object")]
    attributes: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    geometry: Option<Value>,
}

fn as_object<S: Serializer>(pairs: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl Overview {
    /// Of a map, with its reader's warnings.
    pub fn of_map(map: &Map) -> Self {
        let overview = match map {
            Map::Cells(grid) => of_grid(grid),
            Map::Site(site) => of_site(site),
        };
        Self { warnings: map.warnings().to_vec(), ..overview }
    }

    /// Of a file of parcels, none of which is chosen.
    #[cfg(feature = "read")]
    pub fn of_parcels(parcels: &crate::read::Parcels) -> Self {
        use crate::write::words::hectares;
        let (format, list) = (parcels.format(), parcels.list());
        let work: f64 = list.iter().map(crate::read::Parcel::work_m2).sum();
        let head = format!(
            "{format} with {}, {} in all:",
            count(list.len() as u64, "parcel"),
            hectares(work)
        );
        let facts = json!({"units": "degrees", "format": format, "work_m2": hundredths(work)});
        let mut overview = Self::new(vec![head], facts);
        for parcel in list {
            let (area, at) = (parcel.work_m2(), parcel.position());
            let size = format!("{} at {:.6},{:.6}", hectares(area), at.x(), at.y());
            let entry =
                overview.list(parcel.number(), parcel.name(), (area, size), parcel.attributes());
            entry.position = Some(at);
        }
        overview.warnings = parcels.warning_details().iter().map(ToString::to_string).collect();
        overview
    }

    /// The same facts for programs, as one object.
    pub fn to_json(&self) -> String {
        // The areas go straight to text: a tree of 100,000 parcels would take ten times the memory.
        #[derive(Serialize)]
        struct All<'a> {
            #[serde(flatten)]
            facts: &'a Value,
            areas: &'a [Entry],
            warnings: &'a [String],
        }
        let all = All { facts: &self.facts, areas: &self.areas, warnings: &self.warnings };
        serde_json::to_string(&all).expect("every key is text")
    }

    fn new(lines: Vec<String>, facts: Value) -> Self {
        Self { lines, facts, areas: Vec::new(), warnings: Vec::new() }
    }

    /// Adds an area or a parcel, whose `size` is in words.
    fn list(
        &mut self,
        number: usize,
        name: Option<&str>,
        size: (f64, String),
        attributes: &[(String, String)],
    ) -> &mut Entry {
        let others =
            attributes.iter().filter(|(_, value)| !value.is_empty() && Some(&**value) != name);
        let cut = |(key, value): &(String, String)| {
            format!("{key}={value}").chars().take(ATTRIBUTE_LETTERS).collect::<String>()
        };
        let others =
            listed(others.map(cut).collect::<Vec<_>>().into_iter(), LISTED_ATTRIBUTES, ", ");
        let name_part = name.map(|name| format!(" {name}")).unwrap_or_default();
        let gap = if others.is_empty() { "" } else { "; " };
        self.lines.push(printable(&format!("  #{number}{name_part}: {}{gap}{others}", size.1)));
        let (name, attributes) = (name.map(str::to_owned), attributes.to_vec());
        self.areas.push_mut(Entry {
            number,
            name,
            work_m2: hundredths(size.0),
            position: None,
            attributes,
            geometry: None,
        })
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

pub(in crate::write) fn of_grid(grid: &Grid) -> Overview {
    let [work, transit, forbidden] = [Ground::Work, Ground::Transit, Ground::Forbidden]
        .map(|kind| grid.ground.iter().filter(|&&ground| ground == kind).count());
    let mut regions = grid.regions();
    regions.sort_by_cached_key(|region| std::cmp::Reverse((region.work, region.cells)));
    let sizes = regions
        .iter()
        .map(|region| format!("{} from {}", count(region.cells as u64, "cell"), region.first));
    let lines = vec![
        format!(
            "A map of cells, {} by {}",
            count(grid.rows().into(), "row"),
            count(grid.cols().into(), "column")
        ),
        format!("Cells: {work} work, {transit} transit, {forbidden} forbidden"),
        regions_line(sizes),
        "A position is ROW,COL, counted from 0 at the top left".into(),
    ];
    let regions: Vec<_> =
        regions.iter().map(|it| json!({"cells": it.cells, "first": it.first})).collect();
    let facts = json!({
        "units": "cells", "rows": grid.rows(), "cols": grid.cols(), "work_cells": work,
        "transit_cells": transit, "forbidden_cells": forbidden, "regions": regions,
    });
    Overview::new(lines, facts)
}

pub(in crate::write) fn of_site(site: &Site) -> Overview {
    let (free, work) = (site.free.unsigned_area(), site.work_beside_paths().unsigned_area());
    let mut areas: Vec<f64> = site.free.iter().map(Area::unsigned_area).collect();
    areas.sort_falling(|&it| it);
    let holes = site.free.iter().map(|region| region.interiors().len() as u64).sum();
    let (kind, x, y, spelling, decimals) = match site.frame {
        Frame::Metres => ("metres", "x", "y", "X,Y in metres", 2),
        Frame::Around { .. } => ("degrees", "longitude", "latitude", "LON,LAT in degrees", 7),
    };
    let (transit, mut lines) = ((free - work).max(0.0), Vec::new());
    let regions: Vec<_> = areas.iter().map(|&area| json!({"free_m2": hundredths(area)})).collect();
    let mut facts = json!({
        "units": kind, "format": site.format(), "work_m2": hundredths(work), "transit_m2": hundredths(transit),
        "obstacles": holes, "regions": regions, "dock": site.dock,
    });
    if let Some(extent) = site.free.bounding_rect() {
        let [width, height] = [extent.width(), extent.height()].map(|side| decimal(side, 2));
        let corners = [extent.min(), extent.max()].map(|corner| site.frame.to_position(corner));
        let range = |axis: fn(Position) -> f64| {
            corners.map(|corner| decimal(axis(corner), decimals)).join(" to ")
        };
        facts["extent"] = json!(corners);
        facts["size_m"] = json!([extent.width(), extent.height()].map(hundredths));
        lines.push(format!("A site in {kind}, {width} m by {height} m"));
        lines.push(format!("Extent: {x} {}, {y} {}", range(Position::x), range(Position::y)));
    }
    lines.extend([
        format!(
            "Ground: {} work, {} transit; {} within it",
            ground_size(site, work),
            ground_size(site, transit),
            count(holes, "obstacle")
        ),
        regions_line(areas.into_iter().map(square_metres)),
        site.dock.map_or("The map marks no dock".into(), |dock| {
            format!("Dock at {}", position(site.frame, dock))
        }),
        format!("A position is {spelling}"),
    ]);
    let mut ab_lines = Vec::new();
    for (number, line) in (1..).zip(site.ab_lines()) {
        let name = line.name().map(|name| format!(" {}", printable(name))).unwrap_or_default();
        let [a, b] = line.ends().map(|end| position(site.frame, end));
        let mut fact = json!({"number": number, "name": line.name(), "ends": line.ends()});
        if let points @ [_, _, _, ..] = line.points() {
            lines.push(format!("Curve #{number}{name}: {} points from {a} to {b}", points.len()));
            fact["points"] = json!(points);
        } else {
            lines.push(format!("AB line #{number}{name}: {a}:{b}"));
        }
        ab_lines.push(fact);
    }
    facts["ab_lines"] = ab_lines.into();
    let mut overview = Overview::new(lines, facts);
    if !site.areas().is_empty() {
        overview.lines.push(format!("{}:", count(site.areas().len() as u64, "area")));
    }
    for area in site.areas() {
        let size = (area.work_m2(), ground_size(site, area.work_m2()));
        overview.list(area.number(), area.name(), size, area.attributes()).geometry =
            Some(geometry(&area.ground, site.frame));
    }
    overview
}

/// `sizes` come largest first.
fn regions_line(sizes: impl ExactSizeIterator<Item = String>) -> String {
    match sizes.len() {
        0 => "No region: nothing is free".into(),
        all => format!("{}: {}", count(all as u64, "region"), listed(sizes, LISTED_REGIONS, ", ")),
    }
}
