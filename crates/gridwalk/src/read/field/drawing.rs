//! A field's features as clean polygons, and the site or the area that they make.

use std::collections::BTreeMap;
use std::mem::take;

use geo::{Closest, ClosestPoint, Intersects};

use super::marks::{self, Path};
use super::{CHANNEL, Feature, Field, Numbers, Role, hints};
use crate::error::{Error, Result};
use crate::geometry::{Vector, offset};
use crate::site::{DockWay, FIELD_MARGIN, Frame, Label, MapFormat};
use crate::units::Units;
use crate::warning::{WarningKind, Warnings};
use crate::{Area, Position, ReadOptions, Site};

/// A path is an outline if its ends are apart by no more than this share of its length.
pub(crate) const OUTLINE_GAP: f64 = 0.1;
/// The same for a forbidden path, which is otherwise a fence with a gate.
const FENCE_GAP: f64 = 0.03;
/// A zone that spans more is kilometres across in degrees, so on a map in metres it is in metres.
const LARGEST_IN_DEGREES: f64 = 0.05;
/// A dock off the ground is moved this far into it, and a longer move is warned of. In metres.
const DOCK_INSET: f64 = 0.01;
const DOCK_MOVE: f64 = 0.1;
/// How far to each side of a channel the centre may be, in metres. It opens the passage.
const CHANNEL_LEEWAY: f64 = 2.0 * FIELD_MARGIN;

const OPEN: &str = "rings that do not end at their first corner are closed";
const FLAT: &str = "rings with fewer than three corners are ignored";
const MARKS: &str = "lines and points are ignored, since they are neither closed nor forbidden";
const DOCKS: &str = "docks after the first are ignored";

pub(crate) struct Drawing {
    /// Work, navigation and exclusions. Each has polygons, whose rings are open, and no lines.
    pub(super) shapes: Vec<Feature>,
    pub(super) docks: Vec<(DockWay, Role)>,
    pub(super) numbers: Numbers,
    pub(super) of_parcels: bool,
    pub(super) warnings: Warnings,
    options: ReadOptions,
    /// How often each repair was made.
    repairs: BTreeMap<&'static str, usize>,
}

impl Field {
    pub(crate) fn into_drawing(mut self, options: ReadOptions) -> Result<Drawing> {
        let options = self.locate(options)?;
        self.draw(options)
    }

    /// All that is drawn, whatever its role.
    pub(crate) fn into_area(mut self, options: ReadOptions) -> Result<Area> {
        let units = self.units_as_area(options);
        match units {
            Some(Units::Metres) => self.numbers = Numbers::Metres,
            Some(_) => drop(self.locate(options)?),
            None => {}
        }
        for feature in &mut self.features {
            if feature.role <= Role::Navigation {
                feature.role = Role::Exclusion;
            }
        }
        Ok(Area { units, ..self.draw(options)?.area(|_| true) })
    }

    /// None where the numbers may be degrees, or the metres of the map that they are drawn on.
    fn units_as_area(&self, options: ReadOptions) -> Option<Units> {
        let span = |feature: &Feature| feature.bounds().map_or(0.0, |r| r.width().max(r.height()));
        // Lines are widened here, which cannot wait for the map.
        let has_lines = self.features.iter().any(|feature| !feature.lines.is_empty());
        let is_large = self.features.iter().any(|feature| span(feature) > LARGEST_IN_DEGREES);
        match self.numbers {
            Numbers::Metres => Some(Units::Metres),
            Numbers::Degrees => Some(Units::Degrees),
            _ if self.takes_system(options) => Some(Units::Degrees),
            _ if self.first_beyond_degrees().is_some() => Some(Units::Metres),
            _ if has_lines && !self.may_be_degrees() => Some(Units::Metres),
            _ => (has_lines || !is_large).then_some(Units::Degrees),
        }
    }

    fn draw(self, options: ReadOptions) -> Result<Drawing> {
        let Self { mut features, numbers, of_parcels, warnings, .. } = self;
        let (shapes, docks, repairs) = Default::default();
        let mut drawing =
            Drawing { shapes, docks, numbers, of_parcels, warnings, options, repairs };
        hints::of_features(&features, &mut drawing.warnings);
        features.retain(|feature| !matches!(feature.role, Role::Aside | Role::Inactive));
        for feature in &mut features {
            drawing.clean_rings(feature);
        }
        let is_ground =
            |feature: &Feature| feature.role <= Role::Channel && !feature.polygons.is_empty();
        let (paths_are_outlines, mut open_path) = (!features.iter().any(is_ground), None);
        for mut feature in features {
            for line in take(&mut feature.lines).into_iter().filter(|line| !line.is_empty()) {
                let gap = drawing.draw_line(&mut feature, line, paths_are_outlines)?;
                open_path = open_path.or(gap);
            }
            if matches!(feature.role, Role::Channel | Role::Dock | Role::DockWay) {
                feature.role = Role::Work;
            }
            drawing.shapes.extend(Some(feature).filter(|feature| !feature.polygons.is_empty()));
        }
        let found = match open_path {
            _ if drawing.shapes.iter().any(|shape| !shape.is_channel()) => {
                return Ok(drawing);
            }
            Some(why) => format!("lines or points, but no polygon: {why}"),
            _ if drawing.repairs.contains_key(FLAT) => {
                "no polygon with three corners or more".into()
            }
            _ if drawing.repairs.contains_key(MARKS) || !drawing.shapes.is_empty() => {
                "lines or points, but no polygon".into()
            }
            _ => "no polygon".into(),
        };
        Err(Error::bad_input(format!(
            "the file has {found}; draw the ground as a polygon, or as a closed path"
        )))
    }
}

impl Drawing {
    fn count(&mut self, repair: &'static str) {
        *self.repairs.entry(repair).or_default() += 1;
    }

    /// Opens the rings, and drops those that enclose nothing. A forbidden one becomes a line.
    fn clean_rings(&mut self, feature: &mut Feature) {
        for rings in take(&mut feature.polygons) {
            let mut kept = Vec::new();
            for mut ring in rings {
                ring.dedup();
                let is_forbidden = feature.role == Role::Exclusion && kept.is_empty();
                if is_forbidden && Path::new(&ring, self.numbers).is_flat() {
                    feature.lines.push(ring);
                    break;
                }
                let closed = ring.first() == ring.last();
                ring.truncate(ring.len().saturating_sub(closed.into()));
                if ring.len() < 3 {
                    self.count(FLAT);
                    if kept.is_empty() {
                        break;
                    }
                    continue;
                } else if !closed {
                    self.count(OPEN);
                }
                kept.push(ring);
            }
            feature.polygons.extend(Some(kept).filter(|kept| !kept.is_empty()));
        }
    }

    /// Makes a line or a point a dock or a polygon of its feature. Returns why a path is no outline.
    fn draw_line(
        &mut self,
        feature: &mut Feature,
        mut line: Vec<Position>,
        paths_are_outlines: bool,
    ) -> Result<Option<String>> {
        if let Role::Dock | Role::DockWay = feature.role {
            let ends_at_dock = feature.role == Role::DockWay;
            if ends_at_dock {
                line.reverse();
            }
            let is_path = ends_at_dock && !feature.is_heading || line.len() > 2;
            self.docks.push((DockWay { points: line, is_path }, feature.role));
            return Ok(None);
        }
        line.dedup();
        let path = Path::new(&line, self.numbers);
        if feature.role == Role::Exclusion {
            let radius = marks::radius(feature)?;
            let is_ring = !feature.is_fence && path.round(FENCE_GAP).is_some();
            if !is_ring || radius > 0.0 {
                feature.polygons.extend(path.widened(radius)?);
            }
            feature.polygons.extend(is_ring.then(|| vec![line]));
            return Ok(None);
        }
        let is_wanted = (paths_are_outlines || feature.role == Role::Navigation) && line.len() > 2;
        // The legs of gridwalk's own exports have a `leg`.
        let why = if !is_wanted {
            None
        } else if feature.label.attribute("leg").is_some() || path.is_a_route() {
            Some("its path is a driven route, and no walk round the edge".to_owned())
        } else if let Some(corners) = path.round(OUTLINE_GAP) {
            let (gap, rest) = (path.gap(corners), line.split_off(corners).len());
            if gap > 0.0 || rest > 0 {
                let rest = if rest > 0 {
                    format!(", and its last {rest} points are left out")
                } else {
                    String::new()
                };
                let message =
                    format!("the path from {} is closed across {gap:.2} m{rest}", line[0]);
                self.warnings.add(WarningKind::Repaired, message);
            }
            feature.polygons.push(vec![line]);
            return Ok(None);
        } else {
            Some(format!("its path ends {:.1} m from its start", path.gap(line.len())))
        };
        if matches!(feature.role, Role::Channel | Role::Navigation) && line.len() > 1 {
            self.add_channel(&path)?;
        } else {
            self.count(MARKS);
        }
        Ok(why)
    }

    /// A channel is drawn as a thin strip of transit ground, which a job widens to its machine.
    fn add_channel(&mut self, path: &Path) -> Result<()> {
        let label = Label { name: None, attributes: vec![(CHANNEL.into(), "true".into())] };
        let (role, polygons) = (Role::Navigation, path.widened(CHANNEL_LEEWAY)?);
        self.shapes.push(Feature { role, label, polygons, ..Feature::default() });
        Ok(())
    }

    fn area(&self, wanted: impl Fn(Role) -> bool) -> Area {
        let mut area = Area::default();
        for shape in self.shapes.iter().filter(|shape| wanted(shape.role)) {
            let first = area.polygons.len();
            area.polygons.extend(shape.polygons.iter().cloned());
            area.labels.push((shape.label.clone(), first..area.polygons.len()));
        }
        area
    }

    /// From a file of parcels, `choices` picks those that the site holds.
    pub(crate) fn into_site(mut self, format: MapFormat, choices: &[String]) -> Result<Site> {
        let numbers = self.keep_chosen(choices)?;
        let outlines =
            self.shapes.iter().flat_map(|shape| &shape.polygons).flat_map(|rings| &rings[0]);
        let frame = match self.numbers {
            Numbers::Metres => Frame::Metres,
            _ => Frame::centred_on(outlines),
        };
        let [work, transit, obstacles] = [Role::Work, Role::Navigation, Role::Exclusion]
            .map(|role| [self.area(|other| other == role)]);
        let mut site = Site::in_frame(frame, &work, &transit, &obstacles)?;
        for (area, number) in site.areas.iter_mut().zip(numbers) {
            area.number = number;
        }
        hints::of_shapes(&self.shapes, frame, &mut self.warnings)?;
        self.repairs.insert(DOCKS, self.docks.len().saturating_sub(1));
        for (what, count) in self.repairs.into_iter().filter(|&(_, count)| count > 0) {
            self.warnings.add(WarningKind::Repaired, format!("{what}: {count} in all"));
        }
        if let count @ 1.. = self.shapes.iter().map(|shape| shape.pivots).sum::<usize>() {
            let message = format!(
                "guidance pivots and spirals are not read, only AB lines and curves: {count} in all"
            );
            self.warnings.add(WarningKind::Ignored, message);
        }
        let channels = self.shapes.iter().filter(|shape| shape.is_channel());
        let strips = channels.flat_map(|shape| shape.polygons.iter().cloned()).collect();
        let strips = Area::polygons(strips);
        if !strips.is_empty() {
            site.driven.channels = strips.near(frame, &site.free)?;
        }
        if format == MapFormat::OpenMower {
            site.driven.areas = site.free.clone();
            // The mower mows all of a lawn, whatever else is drawn on it.
            site.paths.0.clear();
        }
        site.ab_lines = self.shapes.into_iter().flat_map(|shape| shape.ab_lines).collect();
        site.ab_lines.sort_by_cached_key(|line| line.points().len() > 2);
        site.warnings.prepend(self.warnings);
        if let Some((way, role)) = self.docks.into_iter().next() {
            let dock = way.points[0];
            (site.dock, site.dock_way) = (Some(dock), Some(way).filter(|it| it.points.len() > 1));
            if role == Role::DockWay {
                dock_on_the_ground(&mut site, dock);
            }
        }
        Ok(Site { format: Some(format), options: self.options, outdoors: true, ..site })
    }
}

/// Docks at the nearest ground, since a charger often stands just off it.
pub(crate) fn dock_on_the_ground(site: &mut Site, dock: Position) {
    let point = site.frame.to_metres(dock);
    site.dock = Some(dock);
    if site.free.intersects(&point) {
        return;
    }
    let inner = offset(&site.free, -DOCK_INSET, DOCK_INSET);
    if let Closest::SinglePoint(nearest) = inner.closest_point(&point.into()) {
        let (moved, far) = (site.frame.to_position(nearest.0), (nearest.0 - point).norm());
        if far > DOCK_MOVE && site.dock_way.is_none() {
            site.warnings.add(
                WarningKind::Assumed,
                format!(
                    "the dock at {dock} is {far:.2} m off the ground, so routes end at {moved}"
                ),
            );
        }
        site.dock = Some(moved);
    }
}
