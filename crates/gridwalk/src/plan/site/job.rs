//! The job of a plan on a site: its machine, its robots and its rules.

use std::f64::consts::FRAC_PI_2;

use geo::{Area as _, MultiPolygon};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::geometry::{bends, rings};
use crate::limits::{self, Limit, setting_within};
use crate::machine::{Drive, Footprint, Machine, Outline, Side, Tool, ToolShape};
use crate::plan::pattern::{ChosenArea, Corners, GuideCurve, LapOrder, Pattern};
use crate::plan::robot::{PlacedRobot, validate_fleet};
use crate::plan::rules;
use crate::plan::stored::{Kind, is_default};
use crate::site::terrain::Terrain;
use crate::units::Units;
use crate::{Area, Position, ReadOptions, Site};

/// The edition of the rules that new plans keep.
pub(crate) const RULES: u32 = 2;
/// Not for its plans with holds, which have always stopped for the corners that a mission holds at.
const FULL_STOP_IN_EDITION_1: f64 = 20_f64.to_radians();
const ANGLES: Limit = Limit::new(16, "angles", "plan the further ones as a job of their own");
/// The least share to sweep for a machine that may spin only with its tool off. Each corner costs it
/// some ground, which no patch is worth. Laps alone get no patches either.
const SHARE_WITH_ROUND_CORNERS: f64 = 0.9;
/// The same for a machine that steers, however many corners its ground has.
const SHARE_WHEN_STEERED: f64 = 0.95;
const CURVE_POINTS: Limit = Limit::new(20_000, "points of a curve", "give fewer");
/// In squares of the tool's width.
const LEAST_LOAD: f64 = 10.0;
/// In metres a second: ArduCopter's defaults.
pub(crate) const CLIMB: f64 = 2.5;
pub(crate) const DESCENT: f64 = 1.5;
/// In metres. From this height a camera flies over the trees and buildings in a field.
const ABOVE_OBSTACLES: f64 = 30.0;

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
    /// The edition of the rules that the plan keeps. The first release's plans have none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: u32,
    pub tool_width: f64,
    pub robot_radius: f64,
    pub clearance: f64,
    /// The share of the tool that does not count as sweeping.
    pub overlap: f64,
    pub edge_laps: u32,
    /// Whether there are no more laps than that, where the turns fit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact_laps: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub corners: Option<Corners>,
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
    /// The square metres that one load works, at the tool's whole width.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tank: Option<f64>,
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
    /// The same with the tool on, where that is more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub work_radius: f64,
    /// Whether it may back up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reverse: bool,
    /// Whether it flies, and so may leave the map's ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flying: bool,
    /// The share of the ground within reach to sweep, where that was given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sweep: Option<f64>,
    /// Work outside them is transit. They are worked in this order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub areas: Vec<ChosenArea>,
    /// Whether the areas are rooms, which the robots of a fleet do not share.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: bool,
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
    /// The same as a curve.
    #[serde(default, skip_serializing_if = "is_default")]
    pub curve: Option<GuideCurve>,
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
    /// How far the working tool may reach over forbidden ground. Without it there is no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overhang: Option<f64>,
    /// Of the station round the map's dock.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dock_radius: f64,
    /// The share of each battery that is held back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserve: f64,
    /// In metres a second squared; 0 stops and starts at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub acceleration: f64,
    /// The seconds for which its missions stop at each sharp corner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hold: u16,
    /// The height of a flight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub altitude: Option<f64>,
    /// Whether the tool of a flight is a camera.
    #[serde(default, skip_serializing_if = "is_default")]
    pub camera: bool,
    /// The metres between a survey's photos.
    #[serde(default, skip_serializing_if = "is_default")]
    pub photo_every: Option<f64>,
    /// How far its lines run past the edge of the work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub past_edge: f64,
    /// The number of this mowing, which turns the lanes and shifts the inner laps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vary: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: Option<Terrain>,
    /// In degrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_slope: Option<f64>,
    /// The ground that is steeper, and so forbidden.
    #[serde(default, skip_serializing_if = "Area::is_empty")]
    pub steep: Area,
    /// The share of its time that a flight is taken to lose by following the terrain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slowing: f64,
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

impl SiteJob {
    /// The plain settings for a tool of this width, with no margins.
    pub fn new(tool_width: f64) -> Self {
        Self {
            kind: Kind::Cover,
            units: Units::Metres,
            map: None,
            read: ReadOptions::default(),
            rules: RULES,
            tool_width,
            robot_radius: tool_width / 2.0,
            clearance: 0.0,
            overlap: 0.1,
            edge_laps: 1,
            exact_laps: false,
            corners: None,
            angle: None,
            speed: 0.5,
            turn_time: 2.0,
            robots: Vec::new(),
            battery: None,
            tank: None,
            trips: None,
            apart: false,
            keepout: Area::default(),
            zone: None,
            done: Vec::new(),
            turn_radius: 0.0,
            work_radius: 0.0,
            reverse: false,
            flying: false,
            sweep: None,
            areas: Vec::new(),
            rooms: false,
            pattern: None,
            laps: None,
            edge_side: None,
            angles: Vec::new(),
            along: None,
            curve: None,
            transit_clearance: 0.0,
            footprint: None,
            tool_offset: [0.0; 2],
            tool_shape: ToolShape::Round,
            overhang: None,
            dock_radius: 0.0,
            reserve: 0.0,
            acceleration: 0.0,
            hold: 0,
            altitude: None,
            camera: false,
            photo_every: None,
            past_edge: 0.0,
            vary: 0,
            terrain: None,
            max_slope: None,
            steep: Area::default(),
            slowing: 0.0,
        }
    }

    /// Refuses settings that are out of range, whether a caller or a stored plan gave them.
    pub fn validate(&self) -> Result<()> {
        if self.kind != Kind::Cover {
            return Err(Error::bad_input("only `cover` works on a site; use a map of cells"));
        }
        if self.rules > RULES {
            let message = "the plan keeps the rules of a later gridwalk; install a newer one";
            return Err(Error::bad_input(message));
        }
        setting_within("tool-width", self.tool_width, 0.02..=200.0)?;
        setting_within("robot-radius", self.robot_radius, 0.01..=100.0)?;
        self.footprint.as_deref().map_or(Ok(()), Outline::admit)?;
        let offsets = self.done.iter().map(|stroke| stroke.tool_offset).chain([self.tool_offset]);
        for metres in offsets.flatten() {
            setting_within("tool-offset", metres, -100.0..=100.0)?;
        }
        // The default clearance follows it, so it is blamed first.
        setting_within("turn-radius", self.turn_radius, 0.0..=1000.0)?;
        setting_within("work-radius", self.work_radius, 0.0..=1000.0)?;
        if self.rounds_corners() && self.sweep.is_some() {
            let message = "rounded corners leave what ground they must, so no share can be promised; leave it out, or give a `turn-radius`";
            return Err(Error::bad_input(message).about("sweep"));
        }
        setting_within("clearance", self.clearance, 0.0..=100.0)?;
        self.overhang.map_or(Ok(()), |it| setting_within("overhang", it, 0.0..=1000.0))?;
        setting_within("dock-radius", self.dock_radius, 0.0..=200.0)?;
        setting_within("reserve", self.reserve, 0.0..=0.9)?;
        if self.acceleration != 0.0 {
            setting_within("acceleration", self.acceleration, 0.001..=100.0)?;
        }
        self.altitude.map_or(Ok(()), |it| setting_within("altitude", it, 1.0..=5000.0))?;
        self.photo_every
            .map_or(Ok(()), |it| setting_within("front-overlap", it, 0.1..=10_000.0))?;
        setting_within("camera", self.past_edge, 0.0..=10_000.0)?;
        self.terrain.as_ref().map_or(Ok(()), Terrain::validate)?;
        self.max_slope.map_or(Ok(()), |it| setting_within("max-slope", it, 1.0..=89.0))?;
        setting_within("terrain", self.slowing, 0.0..=1000.0)?;
        if self.is_edges_only() {
            let has_lanes = self.has_guide() || self.angle.is_some();
            if has_lanes || self.sweep.is_some() || self.edge_laps == 0 {
                let message = "`edges` drives one lap or more, and takes no angle, AB line or share to sweep; leave that out";
                return Err(Error::bad_input(message).about("pattern"));
            }
        }
        setting_within("overlap", self.overlap, 0.0..=0.9)?;
        setting_within("edge-laps", self.edge_laps.into(), 0.0..=100.0)?;
        let own_angles = self.areas.iter().flat_map(|area| &area.angle);
        for &angle in self.angle.iter().chain(&self.angles).chain(own_angles) {
            setting_within("angle", angle, -360.0..=360.0)?;
        }
        ANGLES.admit(1 + self.angles.len() as u64).map_err(|error| error.about("angle"))?;
        let points = self.curve.as_ref().map_or(0, |curve| curve.points.len());
        CURVE_POINTS.admit(points as u64).map_err(|error| error.about("along"))?;
        if self.has_guide() && self.angle.is_some() {
            let message = "an AB line and an angle both set the lanes' direction; give one of them";
            return Err(Error::bad_input(message).about("along"));
        }
        if self.pattern == Some(Pattern::Rings) && (self.has_guide() || self.angle.is_some()) {
            let message = "rings follow the edge, and have no angle or AB line; leave that out, or choose stripes";
            return Err(Error::bad_input(message).about("pattern"));
        }
        if self.pattern == Some(Pattern::Fastest) && self.has_guide() {
            let message = "the fastest route spaces its lanes as it likes, and keeps to no AB line; choose stripes, or give an angle";
            return Err(Error::bad_input(message).about("along"));
        }
        for laps in self.areas.iter().filter_map(|area| area.edge_laps) {
            setting_within("edge-laps", laps.into(), 0.0..=100.0)?;
        }
        setting_within("sweep", self.share_to_sweep(), 0.9..=1.0)?;
        setting_within("transit-clearance", self.transit_clearance, 0.0..=100.0)?;
        for heading in self.robots.iter().filter_map(|robot| robot.heading) {
            setting_within("heading", heading, -360.0..=360.0)?;
        }
        setting_within("speed", self.speed, 0.001..=100.0)?;
        setting_within("turn-time", self.turn_time, 0.0..=3600.0)?;
        self.done
            .iter()
            .try_for_each(|stroke| setting_within("done", stroke.width, 0.002..=200.0))?;
        limits::POINTS.admit(self.done.iter().map(|stroke| stroke.points.len() as u64).sum())?;
        let least_load = LEAST_LOAD * self.tool_width.powi(2);
        self.tank.map_or(Ok(()), |tank| setting_within("tank", tank, least_load.ceil()..=1e12))?;
        // A tank limits a trip as a battery does.
        let by_tank = self.battery.is_none() && self.tank.is_some();
        if let Some(trips) = self.trips.filter(|_| by_tank) {
            setting_within("trips", trips.into(), 1.0..=limits::TRIPS.most as f64)?;
        }
        validate_fleet(&self.robots, self.battery, self.trips.filter(|_| !by_tank))
    }

    /// Whether the lanes keep to an AB line or a curve.
    pub fn has_guide(&self) -> bool {
        self.along.is_some() || self.curve.is_some()
    }

    pub fn is_edges_only(&self) -> bool {
        self.pattern == Some(Pattern::Edges)
    }

    /// Whether a robot may have to go back to its dock before its work is done.
    pub fn has_budget(&self) -> bool {
        self.battery.is_some() || self.tank.is_some()
    }

    /// The square metres that a corner of the ground may cost a machine that steers, since no pass
    /// is worth driving for them. 0 for any other, and where all of the ground counts.
    pub fn left_in_a_corner(&self) -> f64 {
        let may_leave = self.turn_radius > 0.0 && self.sweep.is_none() && !self.camera;
        f64::from(may_leave) * (self.steering_radius() + self.machine().tool.spacing()).powi(2)
    }

    /// [`share_to_sweep`](Self::share_to_sweep), less what the corners of `work` may cost.
    pub fn share_of(&self, work: &MultiPolygon) -> f64 {
        let (share, corner) = (self.share_to_sweep(), self.left_in_a_corner());
        if corner == 0.0 {
            return share;
        }
        let quarters = rings(work).flat_map(bends).map(f64::abs).sum::<f64>() / FRAC_PI_2;
        (share - quarters * corner / work.unsigned_area()).max(SHARE_WHEN_STEERED.min(share))
    }

    /// By default, stripes are for where a route stays visible, or an AB line is given.
    pub fn pattern_on(&self, site: &Site) -> Pattern {
        let is_striped = site.outdoors || self.has_guide();
        self.pattern.unwrap_or(if is_striped { Pattern::Stripes } else { Pattern::Fastest })
    }

    /// Of the work ground within reach.
    pub fn share_to_sweep(&self) -> f64 {
        let usual = if self.rounds_corners() || self.is_edges_only() {
            SHARE_WITH_ROUND_CORNERS
        } else {
            rules::SHARE_TO_SWEEP
        };
        self.sweep.unwrap_or(usual)
    }

    /// Whether it turns on the spot, but only with the tool off.
    pub fn rounds_corners(&self) -> bool {
        self.work_radius > 0.0 && self.turn_radius == 0.0
    }

    /// The radius that the laps and lanes of a machine that steers are laid for; 0 for any other.
    pub fn steering_radius(&self) -> f64 {
        if self.turn_radius > 0.0 { self.turn_radius.max(self.work_radius) } else { 0.0 }
    }

    pub fn machine(&self) -> Machine {
        let footprint = match self.outline() {
            Some(outline) => Footprint::around(&outline, self.clearance, self.steering_radius()),
            None => Footprint::disc(self.robot_radius, self.clearance),
        };
        Machine {
            footprint,
            tool: Tool::new(self.tool_width, self.overlap, self.tool_offset, self.tool_shape),
            drive: Drive::new(self.speed / (1.0 + self.slowing), self.turn_time)
                .steered(self.steering_radius(), self.reverse)
                .stopping_from(if self.rules == 1 && self.hold == 0 {
                    FULL_STOP_IN_EDITION_1
                } else {
                    Drive::FULL_STOP
                })
                .rounding(self.rounds_corners())
                .accelerating(self.acceleration)
                .holding(self.hold.into())
                .climbing(self.altitude.map_or(0.0, |height| height / CLIMB + height / DESCENT)),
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

    /// Whether it keeps the rules that came after the first release: paths within a lawn are not
    /// worked, a low flight goes round holes, waits draw the battery, and ground that a route
    /// drives over is within reach.
    pub fn has_later_rules(&self) -> bool {
        self.rules > 0
    }

    /// Whether a flight at this `altitude` may pass over the holes in the ground.
    pub fn clears_holes_at(&self, altitude: Option<f64>) -> bool {
        !self.has_later_rules() || self.camera && altitude.is_some_and(|it| it >= ABOVE_OBSTACLES)
    }

    /// The seconds of a `charge` that a trip may draw.
    pub fn less_reserve(&self, charge: f64) -> f64 {
        (1.0 - self.reserve) * charge
    }
}
