//! Makes a runnable job from settings and a map.

use super::given::{Context, Given};
use super::setting::{Apply, Step};
use super::{Settings, Task};
use crate::error::{Error, Result};
use crate::{
    Block, CellCover, DriveReport, Grid, Map, Plan, Robot, Search, Site, SiteCover, Track, Visit,
};

/// A job with its map, ready to run.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    builder: Builder<'a>,
    stand_ins: Vec<StandIn>,
}

#[derive(Clone, Debug)]
enum Builder<'a> {
    Cells(CellCover, &'a Grid),
    Site(Box<SiteCover>, &'a Site),
    Visit(Visit, &'a Grid),
    Block(Block, &'a Grid),
}

/// A setting that was not given, and the one that it took its value from. An error blames that.
#[derive(Clone, Debug)]
struct StandIn {
    absent: &'static str,
    source: &'static str,
    how: &'static str,
}

impl Job<'_> {
    /// Plans and checks.
    ///
    /// # Errors
    /// Bad settings, a job that is proved impossible, or one that the search could not decide.
    pub fn run(&self, search: &Search<'_>) -> Result<Plan> {
        let plan = match &self.builder {
            Builder::Cells(job, grid) => job.run(grid, search),
            Builder::Site(job, site) => job.run(site, search),
            Builder::Visit(job, grid) => job.run(grid, search),
            Builder::Block(job, grid) => job.run(grid, search),
        };
        plan.map_err(|error| {
            match self.stand_ins.iter().find(|stand_in| error.setting() == Some(stand_in.absent)) {
                Some(&StandIn { absent, source, how }) => {
                    let lead = format!("`{source}` ({how})");
                    error.led_by(&lead).about(source).naming(source).naming(absent)
                }
                None => error,
            }
        })
    }
}

impl Settings {
    /// The job of a task that plans. It reads the files that the values name.
    ///
    /// # Errors
    /// Bad input, which names the setting or the file.
    pub fn job<'a>(&self, map: &'a Map) -> Result<Job<'a>> {
        let builder = self.builder(map)?;
        Ok(Job { builder, stand_ins: self.stand_ins() })
    }

    /// The figures of [`Task::Report`] for the `tracks` that were driven on `map`.
    ///
    /// # Errors
    /// Bad input, in a setting or a track.
    pub fn drive_report(&self, map: &Map, tracks: &[Track]) -> Result<DriveReport> {
        let Map::Site(site) = map else {
            return Err(Error::bad_input(format!(
                "{} is a map of cells, but `report` works on a site; give a floor or a field",
                self.map_name
            )));
        };
        self.refuse_unsuited(map)?;
        self.refuse_clashes()?;
        self.site_cover(self.context(map)?)?.report(site, tracks)
    }

    fn builder<'a>(&self, map: &'a Map) -> Result<Builder<'a>> {
        let (task, map_name) = (self.task.name(), &self.map_name);
        if matches!((self.task, map), (Task::Visit | Task::Block, Map::Site(_))) {
            return Err(Error::bad_input(format!(
                "{map_name} is a site, but `{task}` works on cells; give a grid or a bare image"
            )));
        }
        self.refuse_unsuited(map)?;
        self.refuse_clashes()?;
        let context = self.context(map)?;
        Ok(match (self.task, map) {
            (Task::Cover, Map::Cells(grid)) => Builder::Cells(self.cell_cover(context)?, grid),
            (Task::Cover, Map::Site(site)) => Builder::Site(self.site_cover(context)?.into(), site),
            (Task::Visit, Map::Cells(grid)) => Builder::Visit(self.visit(context)?, grid),
            (Task::Block, Map::Cells(grid)) => Builder::Block(self.block(context)?, grid),
            _ => return Err(Error::bad_input(format!("{task} plans nothing; use another task"))),
        })
    }

    fn refuse_clashes(&self) -> Result<()> {
        if let Some(absent) = self.task.settings().find(|it| it.required && !self.has(it.name)) {
            return Err(Error::bad_input("it has no default; give it").about(absent.name));
        }
        for setting in self.given() {
            let clash = setting.excludes.iter().find(|other| self.has(other));
            let unmet =
                setting.needs.first().filter(|_| !setting.needs.iter().any(|n| self.has(n)));
            let (other, message) = match (clash, unmet) {
                (Some(other), _) => (other, format!("it cannot stand beside `{other}`; drop one")),
                (_, Some(other)) => (other, format!("it needs `{other}`; give that too")),
                _ => continue,
            };
            return Err(Error::bad_input(message).about(setting.name).naming(other));
        }
        Ok(())
    }

    fn cell_cover(&self, context: Context<'_>) -> Result<CellCover> {
        let job = self.resumed().map_or_else(CellCover::new, |plan| CellCover::new().resume(plan));
        let robots = self.robots(context, |step| match step {
            Step::CellRobot(apply) => Some(*apply),
            _ => None,
        })?;
        let job = robots.into_iter().fold(job, CellCover::robot);
        self.steps(context).try_fold(job, |job, step| match step {
            (Step::Cells(apply), given) => apply(job, given),
            _ => Ok(job),
        })
    }

    fn site_cover(&self, context: Context<'_>) -> Result<SiteCover> {
        let job = match (self.resumed(), self.named("tool-width")) {
            (Some(plan), _) => SiteCover::resuming(plan),
            (None, Some(width)) => SiteCover::new(width.number()?),
            // The camera sets the width.
            (None, None) if self.has("camera") => SiteCover::new(1.0),
            (None, None) => {
                let message = format!(
                    "{} is a site, which needs the tool's width in metres; add, say, `tool-width` 0.4",
                    self.map_name
                );
                return Err(Error::bad_input(message).about("tool-width").naming("tool-width"));
            }
        };
        let robots = self.robots(context, |step| match step {
            Step::SiteRobot(apply) => Some(*apply),
            _ => None,
        })?;
        let job = robots.into_iter().fold(job, SiteCover::robot);
        self.steps(context).try_fold(job, |job, step| match step {
            (Step::Site(apply), given) => apply(job, given),
            _ => Ok(job),
        })
    }

    fn visit(&self, context: Context<'_>) -> Result<Visit> {
        let cells = self.named("cells").map_or(Ok(0), Given::count)?;
        self.steps(context).try_fold(Visit::new(cells), |job, step| match step {
            (Step::Visit(apply), given) => apply(job, given),
            _ => Ok(job),
        })
    }

    fn block(&self, context: Context<'_>) -> Result<Block> {
        self.steps(context).try_fold(Block::new(), |job, step| match step {
            (Step::Block(apply), given) => apply(job, given),
            _ => Ok(job),
        })
    }

    /// A robot for each start, or none where nothing is said of them. Each of their settings is
    /// given once for all, or once for each start.
    fn robots<P>(
        &self,
        context: Context<'_>,
        pick: fn(&Step) -> Option<Apply<Robot<P>>>,
    ) -> Result<Vec<Robot<P>>> {
        let steps: Vec<_> =
            self.steps(context).filter_map(|(step, given)| Some((pick(step)?, given))).collect();
        let starts = self.values.get("start").map_or(0, Vec::len);
        let robot = |number| {
            steps.iter().try_fold(Robot::default(), |robot, &(apply, given)| {
                let (count, name) = (given.values.len(), given.name);
                match given.each().nth(if count == 1 { 0 } else { number }) {
                    Some(own) if count == 1 || count == starts => apply(robot, own),
                    _ => Err(Error::bad_input(format!(
                        "{count} `{name}` for {starts} `start`; give it once for all robots, or once for each `start`"
                    ))
                    .about(name)
                    .naming(name)
                    .naming("start")),
                }
            })
        };
        (0..starts.max(usize::from(!steps.is_empty()))).map(robot).collect()
    }

    fn stand_ins(&self) -> Vec<StandIn> {
        const AT_THE_START: &str = "it ends at the start, unless `start` is given";
        let candidates = [
            StandIn { absent: "start", source: "done", how: AT_THE_START },
            StandIn { absent: "start", source: "resume", how: AT_THE_START },
            StandIn { absent: "start", source: "dock", how: "also the start" },
            StandIn { absent: "robot-radius", source: "footprint", how: "the body" },
            StandIn { absent: "robot-radius", source: "tool-width", how: "twice the radius" },
            StandIn { absent: "tool-width", source: "camera", how: "the width of a photo" },
            StandIn { absent: "done", source: "resume", how: "the earlier work" },
        ];
        let applies = |it: &StandIn| !self.has(it.absent) && self.has(it.source);
        candidates.into_iter().filter(|it| self.task == Task::Cover && applies(it)).collect()
    }
}
