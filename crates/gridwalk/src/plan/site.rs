//! A plan on a site: its job, routes and summary.

use geo::{BooleanOps, MultiPolygon};
use serde::{Deserialize, Serialize};

use super::robot::{PlacedRobot, validate_fleet};
use super::stored::{Kind, is_default};
use crate::error::{Error, Result};
use crate::limits::{self, setting_within};
use crate::machine::{Drive, Footprint, Machine, Tool};
use crate::units::Units;
use crate::{Area, Position, ReadOptions, Site};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct SitePlan {
    pub job: SiteJob,
    pub routes: Vec<SiteRoute>,
    #[serde(default)]
    pub summary: SiteSummary,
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
    #[serde(default, skip_serializing_if = "Area::is_empty")]
    pub keepout: Area,
    /// Work outside it is transit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone: Option<Area>,
    /// Swept earlier.
    #[serde(default, skip_serializing_if = "is_default")]
    pub done: Vec<Stroke>,
}

/// A line that a tool has swept.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Stroke {
    /// The tool's width less its overlap, in metres.
    pub width: f64,
    pub points: Vec<Position>,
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
            keepout: Area::default(),
            zone: None,
            done: Vec::new(),
        }
    }

    /// Refuses settings that are out of range, whether a caller or a stored plan gave them.
    pub fn validate(&self) -> Result<()> {
        if self.kind != Kind::Cover {
            return Err(Error::bad_input("only `cover` works on a site; use a map of cells"));
        }
        setting_within("tool-width", self.tool_width, 0.02..=200.0)?;
        setting_within("robot-radius", self.robot_radius, 0.01..=100.0)?;
        setting_within("clearance", self.clearance, 0.0..=100.0)?;
        setting_within("overlap", self.overlap, 0.0..=0.9)?;
        setting_within("edge-laps", self.edge_laps.into(), 0.0..=100.0)?;
        setting_within("angle", self.angle.unwrap_or(0.0), -360.0..=360.0)?;
        setting_within("speed", self.speed, 0.001..=100.0)?;
        setting_within("turn-time", self.turn_time, 0.0..=3600.0)?;
        self.done
            .iter()
            .try_for_each(|stroke| setting_within("done", stroke.width, 0.002..=200.0))?;
        limits::POINTS.admit(self.done.iter().map(|stroke| stroke.points.len() as u64).sum())?;
        validate_fleet(&self.robots, self.battery, self.trips)
    }

    pub fn machine(&self) -> Machine {
        Machine {
            footprint: Footprint::disc(self.robot_radius, self.clearance),
            tool: Tool::round(self.tool_width, self.overlap),
            drive: Drive::new(self.speed, self.turn_time),
        }
    }

    pub fn ground(&self, site: &Site) -> Result<SiteGround> {
        let (mut free, mut work) = (site.free.clone(), site.work.clone());
        if !self.keepout.is_empty() {
            let keepout =
                self.keepout.near(site.frame, &free).map_err(|error| error.about("keepout"))?;
            (free, work) = (free.difference(&keepout), work.difference(&keepout));
        }
        if let Some(zone) = &self.zone {
            work = work
                .intersection(&zone.near(site.frame, &work).map_err(|error| error.about("zone"))?);
        }
        Ok(SiteGround { free, work })
    }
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
}

impl Leg {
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
    /// In a fleet, the seconds of the busiest robot.
    #[serde(skip_serializing_if = "is_default")]
    pub makespan: Option<f64>,
    /// No plan for this job takes fewer seconds or, in a fleet, has a lower makespan.
    pub lower_bound: f64,
    /// Square metres of work ground within reach that are swept, now or earlier.
    pub swept_m2: f64,
    /// Square metres of work ground within reach that are not swept.
    pub missed_m2: f64,
    /// Square metres of work ground that the tool cannot reach.
    pub unreachable_m2: f64,
}
