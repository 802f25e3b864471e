//! A site as one job sees it: where the body may be, and where the tool may work.

use geo::{Area as _, BooleanOps, BoundingRect, Coord, MultiPolygon, Polygon, Rect};

use super::{SiteJob, Station};
use crate::error::Result;
use crate::geometry::{Vector, mitred, offset};
use crate::machine::{Machine, SAG};
use crate::{Area, Site};

/// In metres. A limit keeps at least this far inside its ground, so that a test of it has room.
const LEAST_INSET: f64 = 0.01;
/// In reaches of the tool. A machine that steers or is shaped comes nearer to its limit than this
/// only beside a straight edge.
const RIM: f64 = 0.3;
/// In metres: a tool that is level with the body's side does not stand out by rounding.
const LEVEL: f64 = 1e-9;

/// In metres. Done strokes are not taken out of `work`, since the tool may run over them.
pub(crate) struct SiteGround {
    /// Where the body may be.
    pub free: MultiPolygon,
    /// What has to be swept, and where the tool's centre may be while it is on.
    pub work: MultiPolygon,
    /// The part of that which counts, where a survey runs on past it.
    pub surveyed: Option<MultiPolygon>,
    /// `None` where a body on free ground keeps the tool within its overhang.
    pub tool_limit: Option<ToolLimit>,
    pub station: Option<Station>,
}

/// What keeps the working tool off forbidden ground.
#[derive(Clone)]
pub(crate) struct ToolLimit {
    pub ground: MultiPolygon,
    /// The tool stays on `ground` up to this distance from its centre.
    pub inset: f64,
}

impl ToolLimit {
    /// Where the tool's centre has `spare` metres left, whichever way the tool is turned.
    pub fn centres(&self, spare: f64, sag: f64) -> MultiPolygon {
        offset(&self.ground, -(self.inset + spare), sag)
    }

    /// The part of those that the machine can work without lifting the tool: it swings out in a
    /// turn, and does not get into a corner.
    pub fn workable(&self, machine: &Machine, spare: f64, sag: f64) -> MultiPolygon {
        let Machine { tool, drive, .. } = *machine;
        if drive.radius == 0.0 && !machine.is_shaped() {
            return self.centres(spare, sag);
        }
        let centres = self.centres(spare + machine.tool_sway() + RIM * tool.reach(), sag);
        let radius = drive.radius.hypot(tool.lever()).max(tool.reach());
        offset(&offset(&centres, -radius, sag), radius, sag)
    }
}

impl SiteJob {
    pub fn ground(&self, site: &Site) -> Result<SiteGround> {
        let footprint = self.machine().footprint;
        let radius = footprint.standoff() - self.clearance;
        let mut land = site.free_for_body(radius, self.clearance, footprint.swing());
        let mut sky = self.flying.then(|| self.airspace(site));
        let mut work = self.drawn_work(site);
        if !self.keepout.is_empty() {
            let keepout = self.keepout.near(site.frame, sky.as_ref().unwrap_or(&land));
            let keepout = keepout.map_err(|error| error.about("keepout"))?;
            for ground in [&mut land, &mut work].into_iter().chain(&mut sky) {
                *ground = ground.difference(&keepout);
            }
        }
        if !self.steep.is_empty() {
            let steep =
                self.steep.near(site.frame, &land).map_err(|error| error.about("max-slope"))?;
            (land, work) = (land.difference(&steep), work.difference(&steep));
        }
        if let Some(zone) = &self.zone {
            work = work
                .intersection(&zone.near(site.frame, &work).map_err(|error| error.about("zone"))?);
        }
        if !self.areas.is_empty() {
            let polygons = self.areas.iter().flat_map(|area| area.ground.polygons.clone());
            let mut chosen = Area::default();
            chosen.polygons.extend(polygons);
            work = work.intersection(
                &chosen.near(site.frame, &work).map_err(|error| error.about("area"))?,
            );
        }
        let mut station = Station::of(self, site, &land);
        if let Some(station) = &mut station {
            let outline = station.outline();
            station.work_m2 = work.intersection(&outline).unsigned_area();
            (land, work) = (land.difference(&outline), work.difference(&outline));
        }
        let tool_limit = self.tool_limit(&land);
        let free = sky.unwrap_or(land);
        let wider = (self.past_edge > 0.0).then(|| self.run_past(&work).intersection(&free));
        let surveyed = wider.map(|wider| std::mem::replace(&mut work, wider));
        Ok(SiteGround { free, work, surveyed, tool_limit, station })
    }

    /// `ground` with the band past its edge that a survey flies over too.
    pub fn run_past(&self, ground: &MultiPolygon) -> MultiPolygon {
        if self.past_edge > 0.0 { mitred(ground, self.past_edge) } else { ground.clone() }
    }

    /// The metres from the edge that have to be swept, where the laps alone are driven. Laps may
    /// close up by a third.
    pub fn rim(&self) -> f64 {
        let Machine { footprint, tool, .. } = self.machine();
        let first = footprint.beside(self.lap_side()).max(self.tool_width / 2.0);
        first + tool.spacing() * (f64::from(self.edge_laps.max(1) - 1) * 0.6 + 0.4)
    }

    /// The site's work ground, before the job's zones and keep-outs.
    pub fn drawn_work(&self, site: &Site) -> MultiPolygon {
        if self.has_later_rules() { site.work_beside_paths() } else { site.work.clone() }
    }

    fn tool_limit(&self, land: &MultiPolygon) -> Option<ToolLimit> {
        let inset = self.tool_width / 2.0 - self.overhang?;
        // A flight's body may leave the land, but its tool's centre may not.
        let beyond = if self.flying { inset } else { self.beyond_body(inset) - self.clearance };
        (beyond > LEVEL).then(|| match inset < LEAST_INSET {
            true => {
                ToolLimit { ground: offset(land, LEAST_INSET - inset, SAG), inset: LEAST_INSET }
            }
            false => ToolLimit { ground: land.clone(), inset },
        })
    }

    /// How far the tool stands out from the body, up to `inset` metres from its centre.
    fn beyond_body(&self, inset: f64) -> f64 {
        let (tool, outline) = (self.machine().tool, self.outline());
        let outside =
            |at: Coord| outline.as_ref().map_or(at.norm() - self.robot_radius, |it| it.outside(at));
        if !tool.is_bar || inset <= 0.0 {
            return outside(tool.offset) + inset;
        }
        let end = Coord { x: 0.0, y: inset };
        outside(tool.offset + end).max(outside(tool.offset - end))
    }

    /// The sky over and round a site, less what a flight has to go round.
    fn airspace(&self, site: &Site) -> MultiPolygon {
        /// How far from the ground a flight may start, in metres.
        const RANGE: f64 = 5000.0;
        let border = Coord { x: RANGE, y: RANGE };
        let sky =
            site.free.bounding_rect().map(|map| Rect::new(map.min() - border, map.max() + border));
        let sky = MultiPolygon::from_iter(sky).difference(&site.forbidden);
        if self.clears_holes_at(self.altitude) {
            return sky;
        }
        let filled = |part: &Polygon| Polygon::new(part.exterior().clone(), Vec::new());
        let filled = geo::unary_union(&Vec::from_iter(site.free.iter().map(filled)));
        sky.difference(&filled.difference(&site.free))
    }
}
