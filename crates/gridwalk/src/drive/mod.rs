//! What a real drive has swept, from its logged tracks.

mod steps;
mod sweeps;
#[cfg(test)]
mod tests;

use geo::{Area as _, MultiPolygon};
use serde::Serialize;

pub(crate) use self::steps::Step;
use self::steps::Steps;
use self::sweeps::Sweeps;
use crate::error::Result;
use crate::geometry::Clearance;
use crate::machine::Tool;
use crate::plan::SiteJob;
use crate::track::Arrival;
use crate::warning::{Warning, Warnings};
use crate::{Site, Track};

/// What some tracks have swept on a site. [`SiteCover::report`](crate::SiteCover::report) makes one.
#[derive(Clone, Debug)]
pub struct DriveReport {
    summary: DriveSummary,
    warnings: Warnings,
    #[cfg_attr(not(feature = "write"), expect(dead_code, reason = "only outputs show it"))]
    pub(crate) drawn: Drawn,
}

/// What pictures need of a drive.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "write"), expect(dead_code, reason = "only outputs show it"))]
pub(crate) struct Drawn {
    pub job: SiteJob,
    pub work: MultiPolygon,
    pub areas: Vec<MultiPolygon>,
    pub steps: Vec<Step>,
    pub sweeps: Sweeps,
}

/// The figures of a drive. The tool counts at its whole width, and only on work ground.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DriveSummary {
    /// Over all the work ground.
    #[serde(flatten)]
    pub ground: SweptGround,
    /// The metres driven, with the tool on or off.
    pub length_m: f64,
    /// Those of its seconds with the tool on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub working_s: Option<f64>,
    /// Over each room, lawn or parcel.
    pub areas: Vec<SweptArea>,
}

/// How some work ground has fared, in square metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweptGround {
    /// All of it.
    pub work_m2: f64,
    /// What the tool has passed over.
    pub swept_m2: f64,
    /// The rest, whether the machine can get there or not.
    pub missed_m2: f64,
    /// What the tool has left and come back to.
    pub twice_m2: f64,
    /// The seconds spent there, if the tracks have times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_s: Option<f64>,
}

/// The same of one area.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweptArea {
    /// Its name or, without one, `#` and its number.
    pub name: String,
    /// Its figures.
    #[serde(flatten)]
    pub ground: SweptGround,
}

impl DriveReport {
    /// `areas` are named, and lie on `work`.
    pub(crate) fn new(
        site: &Site,
        job: SiteJob,
        work: MultiPolygon,
        areas: Vec<(String, MultiPolygon)>,
        tracks: &[Track],
        mut warnings: Warnings,
    ) -> Result<Self> {
        let Steps { all: steps, is_timed } = Steps::of(site, &job, tracks, &mut warnings)?;
        let tool = Tool::new(job.tool_width, 0.0, job.tool_offset, job.tool_shape);
        let sweeps = Sweeps::of(&steps, tool, &work)?;
        let hundredths = |value: f64| (value * 100.0).round() / 100.0;
        let time = |seconds: f64| is_timed.then(|| hundredths(seconds));
        let figures = |ground: &MultiPolygon, seconds: f64| {
            let work_m2 = hundredths(ground.unsigned_area());
            let [swept_m2, twice_m2] = sweeps.on(ground).map(|it| hundredths(it).min(work_m2));
            let missed_m2 = hundredths(work_m2 - swept_m2);
            SweptGround { work_m2, swept_m2, missed_m2, twice_m2, time_s: time(seconds) }
        };
        let (names, areas): (Vec<_>, Vec<_>) = areas.into_iter().unzip();
        let seconds = if is_timed { seconds_in(&areas, &steps) } else { vec![0.0; areas.len()] };
        let area = |((name, ground), seconds)| SweptArea { name, ground: figures(ground, seconds) };
        let working = steps.iter().filter(|step| step.arrival == Arrival::Working);
        let summary = DriveSummary {
            ground: figures(&work, steps.iter().map(|step| step.seconds).sum()),
            length_m: hundredths(steps.iter().map(|step| step.metres).sum()),
            working_s: time(working.map(|step| step.seconds).sum()),
            areas: names.into_iter().zip(&areas).zip(seconds).map(area).collect(),
        };
        Ok(Self { summary, warnings, drawn: Drawn { job, work, areas, steps, sweeps } })
    }

    /// Its figures.
    pub fn summary(&self) -> &DriveSummary {
        &self.summary
    }

    /// What was assumed of the tracks, such as a jump through a wall.
    pub fn warning_details(&self) -> &[Warning] {
        self.warnings.details()
    }

    /// The figures as one object.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.summary).expect("every key is text")
    }
}

/// A step's time goes to the area in which it ends.
fn seconds_in(areas: &[MultiPolygon], steps: &[Step]) -> Vec<f64> {
    let grounds: Vec<_> = areas.iter().map(|area| Clearance::new(area, 0.0)).collect();
    let (mut seconds, mut latest) = (vec![0.0; areas.len()], None);
    for step in steps {
        latest =
            latest.into_iter().chain(0..areas.len()).find(|&area| grounds[area].contain(step.at));
        latest.inspect(|&area| seconds[area] += step.seconds);
    }
    seconds
}
