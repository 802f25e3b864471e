//! Reads a map as the settings ask, and refuses the settings that do not suit it.

use std::path::Path;

use super::given::Context;
use super::setting::Step;
use super::{Settings, Suits};
use crate::error::{Error, Result};
use crate::plan::Body;
use crate::units::Units;
use crate::{Map, Plan, ReadOptions, read};

const ROS_MAP: (&str, &str) = ("a ROS map's .yaml", "not one");

impl Settings {
    /// Reads a map. With a plan to resume, it is read as that plan's was, unless a setting says
    /// otherwise.
    ///
    /// # Errors
    /// Bad input, in the file or in a setting that does not suit it.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Map> {
        let map = read::map(&path, self.read_options()?)?;
        let in_metres = map.as_site().is_some_and(|site| site.frame.units() == Units::Metres);
        // Of the maps in metres, only a ROS map is made of two files.
        if !in_metres || read::sources(path).len() < 2 {
            self.refuse(Suits::Ros, ROS_MAP)?;
        }
        Ok(map)
    }

    /// `map` as [`Task::Show`](super::Task::Show) shows it: scaled, or with only the chosen ground
    /// as work.
    ///
    /// # Errors
    /// Bad input, which names the setting.
    pub fn shown(&self, map: Map) -> Result<Map> {
        self.refuse_unsuited(&map)?;
        let context = Context { cells: None, options: self.read_options()? };
        self.steps(context).try_fold(map, |map, step| match step {
            (Step::Show(apply), given) => apply(map, given),
            _ => Ok(map),
        })
    }

    pub(super) fn context<'a>(&self, map: &'a Map) -> Result<Context<'a>> {
        let scale = match (self.named("scale"), self.resumed().map(|plan| &plan.body)) {
            (Some(scale), _) => scale.count()?,
            (None, Some(Body::Cells(plan))) => plan.job.scale,
            _ => 1,
        };
        Ok(Context {
            cells: map.as_grid().map(|grid| (grid, scale)),
            options: self.read_options()?,
        })
    }

    fn read_options(&self) -> Result<ReadOptions> {
        let options = self.resumed().map(Plan::read_options).unwrap_or_default();
        self.steps(Context::default()).try_fold(options, |options, step| match step {
            (Step::Read(apply), given) => apply(options, given),
            _ => Ok(options),
        })
    }

    pub(super) fn refuse_unsuited(&self, map: &Map) -> Result<()> {
        match map {
            Map::Cells(_) => {
                self.refuse(Suits::Ros, ROS_MAP)?;
                let site = "a site (a ROS map's .yaml, GeoJSON or KML)";
                self.refuse(Suits::Sites, (site, "a map of cells"))
            }
            Map::Site(_) => self.refuse(Suits::Cells, ("a map of cells", "a site")),
        }
    }

    fn refuse(&self, suits: Suits, (needed, found): (&str, &str)) -> Result<()> {
        let Some(setting) = self.given().find(|setting| setting.suits == suits) else {
            return Ok(());
        };
        let (name, map) = (setting.name, &self.map_name);
        let message = format!("`{name}` is for {needed}, but {map} is {found}; leave it out");
        Err(Error::bad_input(message).about(name).naming(name))
    }
}
