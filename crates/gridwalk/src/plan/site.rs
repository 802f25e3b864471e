//! A plan on a site: its job, routes and summary.

use geo::{BooleanOps, BoundingRect, Coord, MultiPolygon, Rect};
use serde::{Deserialize, Serialize};

use super::Passing;
use super::pattern::{ChosenArea, LapOrder, Pattern};
use super::robot::{PlacedRobot, validate_fleet};
use super::rules;
use super::stored::{Kind, is_default};
use crate::error::{Error, Result};
use crate::limits::{self, Limit, setting_within};
use crate::machine::{Drive, Footprint, Machine, Outline, Side, Tool, ToolShape};
use crate::units::Units;
use crate::{Area, Position, ReadOptions, Site};

const ANGLES: Limit = Limit::new(16, "angles", "plan the further ones as a job of their own");

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct SitePlan {
    pub job: SiteJob,
    pub routes: Vec<SiteRoute>,
    /// For robots that keep apart: the order of passing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub passings: Vec<Passing<Position>>,
    #[serde(default)]
    pub summary: SiteSummary,
}

impl SitePlan {
    /// The lines that its own routes drive with the tool on.
    pub fn strokes(&self) -> impl Iterator<Item = Stroke> + '_ {
        // Any tool but a disc on the centre also sweeps in the turn from one leg to the next.
        let tool = self.job.machine().tool;
        let goes_on =
            move |a: &Leg, b: &Leg| !tool.is_plain() && a.kind.is_working() && b.kind.is_working();
        let runs = self.routes.iter().flat_map(move |route| route.legs.chunk_by(goes_on));
        runs.filter(|legs| legs[0].kind.is_working() && !legs[0].points.is_empty()).map(
            move |legs| {
                let points = legs.iter().flat_map(|leg| &leg.points).copied().collect();
                self.job.stroke(tool.spacing(), points)
            },
        )
    }
}

/// All that the check of a route on a site needs beside the map. Lengths are in metres.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct SiteJob {
    pub kind: Kind,
    pub units: Units,
    /// A hash of the map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub map: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub read: ReadOptions,
    pub tool_width: f64,
    pub robot_radius: f64,
    pub clearance: f64,
    /// The share of the tool that does not count as sweeping.
    pub overlap: f64,
    pub edge_laps: u32,
    /// Of the lanes, in degrees counter-clockwise from +x or east.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: Option<f64>,
    /// In metres a second.
    pub speed: f64,
    /// Seconds for each 90° turned.
    pub turn_time: f64,
    pub robots: Vec<PlacedRobot<Position>>,
    /// The most seconds that one trip may take.
    #[serde(default, skip_serializing_if = "is_default")]
    pub battery: Option<f64>,
    /// The most trips of each robot. With it, work may be left over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trips: Option<u32>,
    /// Whether the routes are timed so that no two robots touch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub apart: bool,
    #[serde(default, skip_serializing_if = "Area::is_empty")]
    pub keepout: Area,
    /// Work outside it is transit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone: Option<Area>,
    /// Swept earlier.
    #[serde(default, skip_serializing_if = "is_default")]
    pub done: Vec<Stroke>,
    /// The tightest circle of the point that follows the route; 0 turns on the spot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn_radius: f64,
    /// Whether it may back up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reverse: bool,
    /// Whether all ground but exclusions and keep-outs may be crossed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flying: bool,
    /// The share of the ground within reach to sweep, where that was given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sweep: Option<f64>,
    /// Work outside them is transit. They are worked in this order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub areas: Vec<ChosenArea>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pattern: Option<Pattern>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub laps: Option<LapOrder>,
    /// The side of the machine that faces the edge on every lap.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edge_side: Option<Side>,
    /// After `angle`, the ground is covered again at each of these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angles: Vec<f64>,
    /// An AB line: lanes are parallel to it, and whole spacings from it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub along: Option<[Position; 2]>,
    /// Transits keep this much further from edges, where there is room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transit_clearance: f64,
    /// The body's corners, x ahead and y to the left, in place of `robot_radius`. Their convex
    /// hull is used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub footprint: Option<Vec<[f64; 2]>>,
    /// The tool's centre in that frame.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool_offset: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool_shape: ToolShape,
}

/// A line that a tool has swept.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Stroke {
    /// In metres: the tool's width, less its overlap unless the line was measured.
    pub width: f64,
    pub points: Vec<Position>,
    /// The tool's centre, ahead of the line and to its left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool_offset: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool_shape: ToolShape,
}

impl Stroke {
    pub fn tool(&self) -> Tool {
        Tool::new(self.width, 0.0, self.tool_offset, self.tool_shape)
    }
}

/// A site as a job sees it, in metres. Done strokes are not taken out of `work`, since the tool
/// may run over them.
pub(crate) struct SiteGround {
    /// Where the body may be.
    pub free: MultiPolygon,
    /// What has to be swept, and where the tool's centre may be while it is on.
    pub work: MultiPolygon,
}

impl SiteJob {
    /// The default settings for a tool of this width.
    pub fn new(tool_width: f64) -> Self {
        Self {
            kind: Kind::Cover,
            units: Units::Metres,
            map: None,
            read: ReadOptions::default(),
            tool_width,
            robot_radius: tool_width / 2.0,
            clearance: 0.0,
            overlap: 0.1,
            edge_laps: 1,
            angle: None,
            speed: 0.5,
            turn_time: 2.0,
            robots: Vec::new(),
            battery: None,
            trips: None,
            apart: false,
            keepout: Area::default(),
            zone: None,
            done: Vec::new(),
            turn_radius: 0.0,
            reverse: false,
            flying: false,
            sweep: None,
            areas: Vec::new(),
            pattern: None,
            laps: None,
            edge_side: None,
            angles: Vec::new(),
            along: None,
            transit_clearance: 0.0,
            footprint: None,
            tool_offset: [0.0; 2],
            tool_shape: ToolShape::Round,
        }
    }

    /// Refuses settings that are out of range, whether a caller or a stored plan gave them.
    pub fn validate(&self) -> Result<()> {
        if self.kind != Kind::Cover {
            return Err(Error::bad_input("only `cover` works on a site; use a map of cells"));
        }
        setting_within("tool-width", self.tool_width, 0.02..=200.0)?;
        setting_within("robot-radius", self.robot_radius, 0.01..=100.0)?;
        self.footprint.as_deref().map_or(Ok(()), Outline::admit)?;
        let offsets = self.done.iter().map(|stroke| stroke.tool_offset).chain([self.tool_offset]);
        for metres in offsets.flatten() {
            setting_within("tool-offset", metres, -100.0..=100.0)?;
        }
        setting_within("clearance", self.clearance, 0.0..=100.0)?;
        setting_within("overlap", self.overlap, 0.0..=0.9)?;
        setting_within("edge-laps", self.edge_laps.into(), 0.0..=100.0)?;
        let own_angles = self.areas.iter().flat_map(|area| &area.angle);
        for &angle in self.angle.iter().chain(&self.angles).chain(own_angles) {
            setting_within("angle", angle, -360.0..=360.0)?;
        }
        ANGLES.admit(1 + self.angles.len() as u64).map_err(|error| error.about("angle"))?;
        if self.along.is_some() && self.angle.is_some() {
            let message = "an AB line and an angle both set the lanes' direction; give one of them";
            return Err(Error::bad_input(message).about("along"));
        }
        if self.pattern == Some(Pattern::Rings) && (self.along.is_some() || self.angle.is_some()) {
            let message = "rings follow the edge, and have no angle or AB line; leave that out, or choose stripes";
            return Err(Error::bad_input(message).about("pattern"));
        }
        if self.pattern == Some(Pattern::Fastest) && self.along.is_some() {
            let message = "the fastest route spaces its lanes as it likes, and keeps to no AB line; choose stripes, or give an angle";
            return Err(Error::bad_input(message).about("along"));
        }
        for laps in self.areas.iter().filter_map(|area| area.edge_laps) {
            setting_within("edge-laps", laps.into(), 0.0..=100.0)?;
        }
        setting_within("sweep", self.share_to_sweep(), 0.9..=1.0)?;
        setting_within("transit-clearance", self.transit_clearance, 0.0..=100.0)?;
        setting_within("turn-radius", self.turn_radius, 0.0..=1000.0)?;
        for heading in self.robots.iter().filter_map(|robot| robot.heading) {
            setting_within("heading", heading, -360.0..=360.0)?;
        }
        setting_within("speed", self.speed, 0.001..=100.0)?;
        setting_within("turn-time", self.turn_time, 0.0..=3600.0)?;
        self.done
            .iter()
            .try_for_each(|stroke| setting_within("done", stroke.width, 0.002..=200.0))?;
        limits::POINTS.admit(self.done.iter().map(|stroke| stroke.points.len() as u64).sum())?;
        validate_fleet(&self.robots, self.battery, self.trips)
    }

    /// Of the work ground within reach.
    pub fn share_to_sweep(&self) -> f64 {
        self.sweep.unwrap_or(rules::SHARE_TO_SWEEP)
    }

    pub fn machine(&self) -> Machine {
        let footprint = match self.outline() {
            Some(outline) => Footprint::around(&outline, self.clearance, self.turn_radius),
            None => Footprint::disc(self.robot_radius, self.clearance),
        };
        Machine {
            footprint,
            tool: Tool::new(self.tool_width, self.overlap, self.tool_offset, self.tool_shape),
            drive: Drive::new(self.speed, self.turn_time).steered(self.turn_radius, self.reverse),
        }
    }

    /// The side of a shaped machine that faces the edge: as asked, else that of its tool.
    pub fn lap_side(&self) -> Side {
        self.edge_side.or(self.machine().tool.side()).unwrap_or(Side::Right)
    }

    /// Whether the way that the machine faces limits where it can go next.
    pub fn needs_heading(&self) -> bool {
        self.turn_radius > 0.0 || self.footprint.is_some()
    }

    /// A line swept by this job's tool, at this width.
    pub fn stroke(&self, width: f64, points: Vec<Position>) -> Stroke {
        Stroke { width, points, tool_offset: self.tool_offset, tool_shape: self.tool_shape }
    }

    /// `None` for a round body.
    pub fn outline(&self) -> Option<Outline> {
        self.footprint.as_deref().map(Outline::new)
    }

    pub fn ground(&self, site: &Site) -> Result<SiteGround> {
        let footprint = self.machine().footprint;
        let mut free = match self.flying {
            true => airspace(site),
            false => site.free_for_body(footprint.standoff() - self.clearance, footprint.swing()),
        };
        let mut work = site.work.clone();
        if !self.keepout.is_empty() {
            let keepout =
                self.keepout.near(site.frame, &free).map_err(|error| error.about("keepout"))?;
            (free, work) = (free.difference(&keepout), work.difference(&keepout));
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
        Ok(SiteGround { free, work })
    }
}

/// The sky over and round a site, less its exclusions.
fn airspace(site: &Site) -> MultiPolygon {
    /// How far from the ground a flight may start, in metres.
    const RANGE: f64 = 5000.0;
    let border = Coord { x: RANGE, y: RANGE };
    let sky =
        site.free.bounding_rect().map(|map| Rect::new(map.min() - border, map.max() + border));
    MultiPolygon::from_iter(sky).difference(&site.forbidden)
}

/// One trip of one robot over a site.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SiteRoute {
    #[serde(default)]
    pub(crate) robot: usize,
    pub(crate) legs: Vec<Leg>,
}

impl SiteRoute {
    /// The robot that drives it, counted from 0.
    pub fn robot(&self) -> usize {
        self.robot
    }

    /// Its legs, each starting where the one before ends.
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }
}

/// A stretch of a route with one purpose.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leg {
    pub(crate) kind: LegKind,
    pub(crate) points: Vec<Position>,
    /// Whether it is driven backwards, with the tool off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reverse: bool,
    /// The name of the area that it works.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) area: Option<String>,
    /// The seconds that the robot waits before it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) wait_s: f64,
}

impl Leg {
    /// Forwards, and in no named area.
    pub(crate) fn new(kind: LegKind, points: Vec<Position>) -> Self {
        Self { kind, points, reverse: false, area: None, wait_s: 0.0 }
    }

    /// Whether it is driven backwards.
    pub fn is_reverse(&self) -> bool {
        self.reverse
    }

    /// The name of the area that it works, if that has one.
    pub fn area(&self) -> Option<&str> {
        self.area.as_deref()
    }

    /// The seconds that the robot waits before it, to keep apart from the others.
    pub fn wait_s(&self) -> f64 {
        self.wait_s
    }

    /// What the leg is for.
    pub fn kind(&self) -> LegKind {
        self.kind
    }

    /// Its corners, both ends included. The robot drives straight from each to the next.
    pub fn points(&self) -> &[Position] {
        &self.points
    }
}

/// What a [`Leg`] is for.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LegKind {
    /// Sweeps along an edge.
    Lap,
    /// Sweeps across the open ground.
    Lane,
    /// Drives with the tool off.
    Transit,
    /// Leaves or enters a dock that is too near a wall, straight and with the tool off.
    Dock,
}

impl LegKind {
    /// Whether the tool runs.
    pub fn is_working(self) -> bool {
        matches!(self, Self::Lap | Self::Lane)
    }
}

/// The figures of a plan on a site, as totals over its routes.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SiteSummary {
    /// Metres driven.
    pub length_m: f64,
    /// Seconds of driving and turning.
    pub time_s: f64,
    /// In a fleet, the seconds of the busiest robot, with its waits.
    #[serde(skip_serializing_if = "is_default")]
    pub makespan: Option<f64>,
    /// No plan for this job takes fewer seconds or, in a fleet, has a lower makespan.
    pub lower_bound: f64,
    /// Square metres of work ground that are swept, now or earlier.
    pub swept_m2: f64,
    /// Square metres of work ground within reach that are not swept.
    pub missed_m2: f64,
    /// Square metres of work ground that the tool cannot reach. With the two before, that is all of it.
    pub unreachable_m2: f64,
    /// Square metres swept more than once: the tool's width times its way, less the ground swept.
    pub twice_m2: f64,
    /// The named areas, in the order in which they are begun.
    #[serde(skip_serializing_if = "is_default")]
    pub areas: Vec<AreaSummary>,
}

/// The figures of one named area.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AreaSummary {
    /// As its legs give it.
    pub name: String,
    /// Seconds of work there, with the transits within that work but not the way there.
    pub time_s: f64,
}
