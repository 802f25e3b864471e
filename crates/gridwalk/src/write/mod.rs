//! Plans and maps as pictures, pages, texts and the files that controllers take.
//!
//! Nothing here touches a file: a [`Report`] gives bytes, and the caller stores them.
//!
//! ```
//! use gridwalk::write::{Format, Report};
//! use gridwalk::{CellCover, Grid, Map, Search};
//!
//! let floor = Grid::board(4, 6)?;
//! let plan = CellCover::new().run(&floor, &Search::new())?;
//! let map = Map::from(floor);
//! let report = Report::new(&map).plan(&plan).title("Hall");
//! assert!(report.summary().starts_with("24 moves"));
//! let picture = report.render(Format::Png)?;
//! assert!(picture.files()[0].bytes().starts_with(b"\x89PNG"));
//! # Ok::<(), gridwalk::Error>(())
//! ```

mod cells;
mod content;
mod format;
mod ground;
mod guidance;
mod legs;
mod mission;
mod nav2;
mod output;
mod picture;
mod placed;
#[cfg(test)]
mod tests;
mod text;
mod thinning;
mod timed_route;
mod trips;
mod words;

use std::sync::OnceLock;

use cells::board::Board;
use cells::{cell_map, moves};
use content::Content;
pub use format::{Format, Subject};
use legs::{csv, geojson, gpx, kml};
pub use output::{File, Output};
#[doc(hidden)]
pub use picture::html::VIEWER;
use picture::scene::Scene;
use picture::sheet::Sheet;
use picture::{html, png, svg};
use placed::Placed;
pub use text::overview::Overview;
use text::{overview, summary, terminal};

use crate::error::{Error, Result};
use crate::{DriveReport, Map, Plan, Position};

/// A map, with or without a plan, ready to be written in any [`Format`].
#[derive(Clone, Debug)]
pub struct Report<'a> {
    map: &'a Map,
    plan: Option<&'a Plan>,
    drive: Option<&'a DriveReport>,
    title: String,
    mission: mission::Options,
    datum: Option<Position>,
    /// Built once for all pictures, since finding the missed ground takes time.
    scene: OnceLock<Result<Scene>>,
}

impl<'a> Report<'a> {
    /// A report on how `map` was read.
    pub fn new(map: &'a Map) -> Self {
        Self {
            map,
            plan: None,
            drive: None,
            title: "gridwalk".into(),
            mission: mission::Options::default(),
            datum: None,
            scene: OnceLock::new(),
        }
    }

    /// Makes it a report on `plan`, which a job or [`check`](crate::check()) gave for this map.
    #[must_use]
    pub fn plan(self, plan: &'a Plan) -> Self {
        Self { plan: Some(plan), drive: None, scene: OnceLock::new(), ..self }
    }

    /// Makes it a report on a `drive` on this map.
    #[must_use]
    pub fn drive(self, drive: &'a DriveReport) -> Self {
        Self { plan: None, drive: Some(drive), scene: OnceLock::new(), ..self }
    }

    /// The heading of pictures and pages, and the name in KML and GPX. Default: `gridwalk`.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// In a mission, switches this relay with the tool. Default: the tool is not switched.
    #[must_use]
    pub fn tool_relay(mut self, relay: u8) -> Self {
        self.mission.relay = Some(relay);
        self
    }

    /// In a mission, switches the tool with this servo output, from 1.
    #[must_use]
    pub fn tool_servo(mut self, output: u8) -> Self {
        self.mission.servo = Some(output);
        self
    }

    /// The servo's pulse with the tool off, in microseconds. Default: 1000.
    #[must_use]
    pub fn servo_off(mut self, pulse: u16) -> Self {
        self.mission.servo_off = pulse;
        self
    }

    /// The servo's pulse with the tool on, in microseconds. Default: 2000.
    #[must_use]
    pub fn servo_on(mut self, pulse: u16) -> Self {
        self.mission.servo_on = pulse;
        self
    }

    /// The seconds for which a mission stops at each corner of over 30°. Default: the
    /// [hold](crate::SiteCover::hold) that was planned for.
    #[must_use]
    pub fn mission_hold(mut self, seconds: u16) -> Self {
        self.mission.hold = Some(seconds);
        self
    }

    /// The items that the autopilot holds. A rover's longer mission comes in parts. Default: 650.
    #[must_use]
    pub fn mission_items(mut self, most: u16) -> Self {
        self.mission.most_items = most;
        self
    }

    /// A mission carries the outline and the obstacles as its fence.
    #[must_use]
    pub fn mission_fence(mut self) -> Self {
        self.mission.has_fence = true;
        self
    }

    /// Missions are a copter's, at this height above home. Default: the
    /// [altitude](crate::SiteCover::altitude) that a flight was planned for.
    #[must_use]
    pub fn altitude(mut self, metres: f64) -> Self {
        self.mission.altitude = Some(metres);
        self
    }

    /// The metres between a mission's photos, which the camera takes while the tool is on.
    #[must_use]
    pub fn photo_every(mut self, metres: f64) -> Self {
        self.mission.photo_every = Some(metres);
        self
    }

    /// The longitude and latitude where x = y = 0 lies, with y to true north, or to the north of
    /// the UTM grid on an OpenMower map. A field then gives Nav2's formats, and a map in metres
    /// gives those in degrees.
    #[must_use]
    pub fn datum(self, datum: Position) -> Self {
        Self { datum: Some(datum), ..self }
    }

    /// Refuses a format that cannot hold `subject` on this map, and settings that are out of range.
    /// It takes no time, so call it before planning.
    ///
    /// # Errors
    /// Bad input, with the reason and the formats that fit.
    pub fn admit(&self, format: Format, subject: Subject) -> Result<()> {
        self.admit_settings()?;
        format.admit(self.map, subject, self.datum.is_some())
    }

    pub(crate) fn admit_settings(&self) -> Result<()> {
        if let (Some(datum), Map::Site(site)) = (self.datum, self.map) {
            placed::admit_datum(datum, site)?;
        }
        self.mission.validate()
    }

    /// The files of one format.
    ///
    /// # Errors
    /// Refuses a format that does not fit, as [`admit`](Self::admit) does, a plan for another kind of
    /// map, and a path past the limit of poses or pieces.
    pub fn render(&self, format: Format) -> Result<Output> {
        let content = self.content()?;
        let unplanned = if self.drive.is_some() { Subject::Drive } else { Subject::Map };
        self.admit(format, self.plan.map_or(unplanned, Subject::of))?;
        Ok(match (format, content) {
            (Format::Svg | Format::Png | Format::Html, _) => self.picture(format, content)?,
            (Format::Json, Content::Drive(_, drive)) => Output::single(drive.to_json() + "\n"),
            (_, Content::Drive(site, drive)) => {
                Output::single(ground::missed_patches(site, &drive.drawn)?)
            }
            (_, Content::Site(site)) => Output::single(ground::areas(site)),
            (Format::Json, _) => {
                Output::single(self.plan.map(Plan::to_json).unwrap_or_default() + "\n")
            }
            (Format::Moves, Content::CellRoutes(_, plan)) => moves::render(plan),
            (Format::Csv, Content::CellRoutes(_, plan)) => {
                Output::single(csv::of_cell_routes(plan))
            }
            (Format::Csv, Content::Barrier(_, plan)) => Output::single(csv::of_barrier(plan)),
            (_, Content::SiteRoutes(site, plan)) => {
                self.site_routes(format, Placed { site, plan, datum: self.datum })?
            }
            (_, Content::Grid(grid)) => cell_map::render(&Board::of_map(grid), format),
            (_, Content::CellRoutes(grid, plan)) => {
                cell_map::render(&cell_map::under_routes(grid, plan)?, format)
            }
            (_, Content::Barrier(grid, plan)) => {
                cell_map::render(&cell_map::with_blocks(grid, plan)?, format)
            }
        })
    }

    /// A few lines for people: the plan's figures or, with no plan, how the map was read.
    /// The wording may change between releases; programs read [`Plan::summary`].
    pub fn summary(&self) -> String {
        match self.content() {
            Ok(content) => self.summary_lines(content).join("\n") + "\n",
            Err(error) => format!("{error}\n"),
        }
    }

    /// A drawing of a cell map and its plan, if it fits a terminal of this size.
    pub fn terminal(&self, columns: usize, rows: usize) -> Option<String> {
        terminal::draw(self.content().ok()?, columns, rows)
    }

    /// What [`VIEWER`] draws, as JSON. It is for the planner page, and may change in any release.
    #[doc(hidden)]
    pub fn scene_json(&self) -> Result<String> {
        Ok(html::scene_json(self.scene(self.content()?)?))
    }

    fn content(&self) -> Result<Content<'a>> {
        match (self.map, self.drive) {
            (Map::Site(site), Some(drive)) if drive.drawn.job.units == site.frame.units() => {
                Ok(Content::Drive(site, drive))
            }
            (_, Some(_)) => {
                Err(Error::bad_input("the drive is on another kind of map; give its own"))
            }
            (map, None) => Content::of(map, self.plan),
        }
    }

    fn site_routes(&self, format: Format, placed: Placed<'_>) -> Result<Output> {
        let title = &*self.title;
        match format {
            Format::Csv => Ok(Output::single(csv::of_site_routes(placed.site, placed.plan))),
            Format::GeoJson => Ok(Output::single(geojson::render(placed, title))),
            Format::Kml => Ok(Output::single(kml::render(placed, title))),
            Format::Gpx => Ok(Output::single(gpx::render(placed, title))),
            Format::Path => nav2::path::render(placed),
            Format::Pieces => nav2::pieces::render(placed),
            Format::Rviz => nav2::rviz::render(placed),
            Format::Waypoints | Format::QgcPlan => mission::render(placed, self.mission, format),
            Format::IsoXml => guidance::isoxml::render(placed, title),
            Format::AgOpenGps => guidance::agopengps::render(placed, title),
            _ => unreachable!("`admit` refuses every other format on a site"),
        }
    }

    fn scene(&self, content: Content<'_>) -> Result<&Scene> {
        self.scene.get_or_init(|| Scene::of(content)).as_ref().map_err(Error::clone)
    }

    fn picture(&self, format: Format, content: Content<'_>) -> Result<Output> {
        let scene = self.scene(content)?;
        let summary = self.summary_lines(content);
        let sheet = || Sheet::new(scene, &self.title, &summary);
        Ok(match format {
            Format::Html => Output::single(html::render(scene, &self.title, &summary)),
            Format::Png => Output::single(png::render(&sheet())),
            _ => Output::single(svg::render(&sheet(), &self.title)),
        })
    }

    fn summary_lines(&self, content: Content<'_>) -> Vec<String> {
        let is_proved = self.plan.is_some_and(|plan| plan.bound_is_proved);
        match content {
            Content::Grid(grid) => overview::of_grid(grid).lines,
            Content::Site(site) => overview::of_site(site).lines,
            Content::CellRoutes(_, plan) => summary::of_cell_routes(plan, is_proved),
            Content::SiteRoutes(site, plan) => summary::of_site_routes(site, plan, is_proved),
            Content::Drive(site, drive) => summary::of_drive(site, drive.summary()),
            Content::Barrier(_, plan) => summary::of_barrier(plan, is_proved),
        }
    }
}
