//! Reads a map as the settings ask, and refuses the settings that do not suit it.

use super::given::{Context, Given};
use super::setting::Step;
use super::{Settings, Suits};
use crate::error::{Error, Result};
use crate::plan::Body;
use crate::read::{Contents, Source};
use crate::site::MapFormat;
use crate::{Map, Plan, ReadOptions, Site};

const ROS_MAP: (&str, &str) = ("a ROS map's .yaml", "not one");
const CELLS: (&str, &str) = ("a map of cells", "a site");

impl Settings {
    /// Reads a map. With a plan to resume, it is read as that plan's was, unless a setting says
    /// otherwise.
    ///
    /// # Errors
    /// Bad input, with the file, the line and the way out.
    pub fn read(&self, source: &Source) -> Result<Map> {
        source.map(self.read_options()?, &self.choices()?)
    }

    /// As [`read`](Self::read), but lists the parcels of a file where none is chosen.
    ///
    /// # Errors
    /// Bad input, in the file or in a setting that does not suit it.
    pub fn contents(&self, source: &Source) -> Result<Contents> {
        if self.has("zone") {
            return self.read(source).map(Contents::Map);
        }
        let contents = source.contents(self.read_options()?, &self.choices()?)?;
        if !matches!(contents, Contents::Map(_)) {
            self.refuse(Suits::Ros, ROS_MAP)?;
            self.refuse(Suits::Cells, CELLS)?;
        }
        Ok(contents)
    }

    /// The polygons that [`read`](Self::read) builds a field from, as a JSON list of GeoJSON
    /// features. `None` for a map that is not drawn in degrees. It is for the planner page, and may
    /// change in any release.
    #[doc(hidden)]
    pub fn features(&self, source: &Source) -> Result<Option<String>> {
        source.features(self.read_options()?, &self.choices()?)
    }

    fn choices(&self) -> Result<Vec<String>> {
        let resumed = || Ok(self.resumed().map(Plan::areas).unwrap_or_default());
        self.named("area").map_or_else(resumed, Given::texts)
    }

    /// `map` as [`Task::Show`](super::Task::Show) shows it: scaled, or with only the chosen ground
    /// as work.
    ///
    /// # Errors
    /// Bad input, which names the setting.
    pub fn shown(&self, map: Map) -> Result<Map> {
        self.refuse_unsuited(&map)?;
        // A mask has the size of the map before it is scaled.
        let unscaled = map.as_grid().filter(|_| self.has("zone")).cloned().map(Map::from);
        let context = match &unscaled {
            Some(map) => self.context(map)?,
            None => Context { options: self.read_options()?, ..Context::default() },
        };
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
            resumes: self.resumed().is_some(),
            ab_lines: map.as_site().map_or(&[], Site::ab_lines),
        })
    }

    /// How the map is read, and with it the files of zones and keep-outs.
    ///
    /// # Errors
    /// Bad input, which names the setting.
    pub fn read_options(&self) -> Result<ReadOptions> {
        let options = self.resumed().map(Plan::read_options).unwrap_or_default();
        self.steps(Context::default()).try_fold(options, |options, step| match step {
            (Step::Read(apply), given) => apply(options, given),
            _ => Ok(options),
        })
    }

    pub(super) fn refuse_unsuited(&self, map: &Map) -> Result<()> {
        if map.as_site().and_then(|site| site.format) != Some(MapFormat::Ros) {
            self.refuse(Suits::Ros, ROS_MAP)?;
        }
        match map {
            Map::Cells(_) => {
                let site = "a site (a ROS map's .yaml, GeoJSON or KML)";
                self.refuse(Suits::Sites, (site, "a map of cells"))
            }
            Map::Site(_) => self.refuse(Suits::Cells, CELLS),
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
