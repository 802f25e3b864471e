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
mod legs;
mod mission;
mod nav2;
mod output;
mod picture;
#[cfg(test)]
mod tests;
mod text;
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
use picture::scene::Scene;
use picture::sheet::Sheet;
use picture::{html, png, svg};
use text::{overview, summary, terminal};

use crate::error::{Error, Result};
use crate::{Map, Plan};

/// A map, with or without a plan, ready to be written in any [`Format`].
#[derive(Clone, Debug)]
pub struct Report<'a> {
    map: &'a Map,
    plan: Option<&'a Plan>,
    title: String,
    tool_relay: Option<u8>,
    /// Built once for all pictures, since finding the missed ground takes time.
    scene: OnceLock<Result<Scene>>,
}

impl<'a> Report<'a> {
    /// A report on how `map` was read.
    pub fn new(map: &'a Map) -> Self {
        Self { map, plan: None, title: "gridwalk".into(), tool_relay: None, scene: OnceLock::new() }
    }

    /// Makes it a report on `plan`, which a job or [`check`](crate::check()) gave for this map.
    #[must_use]
    pub fn plan(self, plan: &'a Plan) -> Self {
        Self { plan: Some(plan), scene: OnceLock::new(), ..self }
    }

    /// The heading of pictures and pages, and the name in KML and GPX. Default: `gridwalk`.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// In a mission, switches this relay with the tool. Default: the tool is not switched.
    #[must_use]
    pub fn tool_relay(self, relay: u8) -> Self {
        Self { tool_relay: Some(relay), ..self }
    }

    /// The files of one format.
    ///
    /// # Errors
    /// Refuses a format that does not fit, as [`Format::admit`] does, a plan for another kind of
    /// map, and a path past the limit of poses or pieces.
    pub fn render(&self, format: Format) -> Result<Output> {
        let content = Content::of(self.map, self.plan)?;
        format.admit(self.map, self.plan.map_or(Subject::Map, Subject::of))?;
        let (title, relay) = (&*self.title, self.tool_relay);
        Ok(match (format, content) {
            (Format::Svg | Format::Png | Format::Html, _) => self.picture(format, content)?,
            (Format::Json, _) => {
                Output::single(self.plan.map(Plan::to_json).unwrap_or_default() + "\n")
            }
            (Format::Moves, Content::CellRoutes(_, plan)) => moves::render(plan),
            (Format::Csv, Content::CellRoutes(_, plan)) => {
                Output::single(csv::of_cell_routes(plan))
            }
            (Format::Csv, Content::SiteRoutes(_, plan)) => {
                Output::single(csv::of_site_routes(plan))
            }
            (Format::Csv, Content::Barrier(_, plan)) => Output::single(csv::of_barrier(plan)),
            (Format::Path, Content::SiteRoutes(site, plan)) => nav2::path::render(site, plan)?,
            (Format::Pieces, Content::SiteRoutes(site, plan)) => nav2::pieces::render(site, plan)?,
            (Format::Rviz, Content::SiteRoutes(site, plan)) => nav2::rviz::render(site, plan),
            (Format::Waypoints, Content::SiteRoutes(site, plan)) => {
                mission::waypoints(site, plan, relay)
            }
            (Format::QgcPlan, Content::SiteRoutes(site, plan)) => {
                mission::qgc_plan(site, plan, relay)
            }
            (Format::GeoJson, Content::SiteRoutes(_, plan)) => {
                Output::single(geojson::render(plan, title))
            }
            (Format::Kml, Content::SiteRoutes(_, plan)) => Output::single(kml::render(plan, title)),
            (Format::Gpx, Content::SiteRoutes(_, plan)) => Output::single(gpx::render(plan, title)),
            (_, Content::Grid(grid)) => cell_map::render(&Board::of_map(grid), format),
            (_, Content::CellRoutes(grid, plan)) => {
                cell_map::render(&cell_map::under_routes(grid, plan)?, format)
            }
            (_, Content::Barrier(grid, plan)) => {
                cell_map::render(&cell_map::with_blocks(grid, plan)?, format)
            }
            _ => unreachable!("`admit` refuses every other format on a site"),
        })
    }

    /// A few lines for people: the plan's figures or, with no plan, how the map was read.
    /// The wording may change between releases; programs read [`Plan::summary`].
    pub fn summary(&self) -> String {
        match Content::of(self.map, self.plan) {
            Ok(content) => summary_lines(content).join("\n") + "\n",
            Err(error) => format!("{error}\n"),
        }
    }

    /// A drawing of a cell map and its plan, if it fits a terminal of this size.
    pub fn terminal(&self, columns: usize, rows: usize) -> Option<String> {
        terminal::draw(Content::of(self.map, self.plan).ok()?, columns, rows)
    }

    fn picture(&self, format: Format, content: Content<'_>) -> Result<Output> {
        let scene = self.scene.get_or_init(|| Scene::of(content)).as_ref().map_err(Error::clone)?;
        let summary = summary_lines(content);
        let sheet = || Sheet::new(scene, &self.title, &summary);
        Ok(match format {
            Format::Html => Output::single(html::render(scene, &self.title, &summary)),
            Format::Png => Output::single(png::render(&sheet())),
            _ => Output::single(svg::render(&sheet(), &self.title)),
        })
    }
}

fn summary_lines(content: Content<'_>) -> Vec<String> {
    match content {
        Content::Grid(grid) => overview::of_grid(grid),
        Content::Site(site) => overview::of_site(site),
        Content::CellRoutes(_, plan) => summary::of_cell_routes(plan),
        Content::SiteRoutes(site, plan) => summary::of_site_routes(site, plan),
        Content::Barrier(_, plan) => summary::of_barrier(plan),
    }
}
