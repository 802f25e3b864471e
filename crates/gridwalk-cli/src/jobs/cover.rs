//! `gridwalk cover`.

use std::time::Instant;

use gridwalk::write::Subject;
use gridwalk::{CellCover, Grid, Map, SiteCover};

use super::Builder;
use super::fleet::FleetArgs;
use super::ground::{Done, GroundArgs};
use crate::failure::{Failure, Result};
use crate::interrupt;
use crate::output::OutputArgs;
use crate::search::SearchArgs;
use crate::source::{RosArgs, Source};

const EXAMPLES: &str = "\
Examples:
  gridwalk cover office.txt --turn-cost 2 -o route.png
  gridwalk cover office.txt --start 1,1 --start 1,30 --battery 300
  gridwalk cover flat.yaml --tool-width 0.3 --start -1.5,2 --keepout mask.yaml -o path.yaml
  gridwalk cover lawn.kml --tool-width 0.5 --battery 45min -o plan.json -o mow.waypoints
  gridwalk cover lawn.kml --tool-width 0.5 --done driven.gpx -o rest.html";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    fleet: FleetArgs,
    #[command(flatten)]
    cells: CellArgs,
    #[command(flatten)]
    site: SiteArgs,
    #[command(flatten)]
    ros: RosArgs,
    #[command(flatten)]
    ground: GroundArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Cells")]
pub struct CellArgs {
    /// Each letter of the map is NxN cells, which positions then count [default: 1]
    #[arg(long, value_name = "N")]
    pub scale: Option<u32>,
    /// What a quarter turn costs, in moves. At 0, fewer turns break ties [default: 0]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    pub turn_cost: Option<f64>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Sites")]
struct SiteArgs {
    /// The diameter of the round tool, in metres. Required on a site
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    tool_width: Option<f64>,
    /// The radius of the round body [default: half the tool]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    robot_radius: Option<f64>,
    /// A further distance from every edge, for errors of position [default: 0]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    clearance: Option<f64>,
    /// The share of the tool held in reserve for steering error [default: 0.1]
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    overlap: Option<f64>,
    /// Laps along every edge [default: 1]
    #[arg(long, value_name = "N")]
    edge_laps: Option<u32>,
    /// The direction of the lanes, counter-clockwise from +x or east [default: chosen for each
    /// area]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    angle: Option<f64>,
    /// The driving speed [default: 0.5]
    #[arg(long, value_name = "M/S", allow_negative_numbers = true)]
    speed: Option<f64>,
    /// Seconds for each 90° turned [default: 2]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    turn_time: Option<f64>,
}

pub fn run(args: &Args) -> Result<()> {
    let began = Instant::now();
    interrupt::listen();
    let map = args.ros.read(&args.source)?;
    args.refuse_unsuited(&map)?;
    let outputs = args.output.vet(&args.source, &map, Subject::Routes, args.ground.files())?;
    let plan = match &map {
        Map::Cells(grid) => {
            let job = args.cell_job(grid)?;
            args.search.run(began, |search| job.run(grid, search))
        }
        Map::Site(site) => {
            let job = args.site_job()?;
            args.search.run(began, |search| job.run(site, search))
        }
    };
    let start = args.fleet.start_source(args.ground.resumes());
    let radius = args.site.robot_radius.is_none().then_some("--tool-width (twice the radius)");
    let blame =
        |failure: Failure| failure.passed_on("--start", start).passed_on("--robot-radius", radius);
    outputs.deliver(&plan.map_err(blame)?)
}

impl Args {
    fn refuse_unsuited(&self, map: &Map) -> Result<()> {
        let (cells, site) = (&self.cells, &self.site);
        let flags: &[_] = match map {
            Map::Cells(_) => &[
                ("--tool-width", site.tool_width.is_some()),
                ("--robot-radius", site.robot_radius.is_some()),
                ("--clearance", site.clearance.is_some()),
                ("--overlap", site.overlap.is_some()),
                ("--edge-laps", site.edge_laps.is_some()),
                ("--angle", site.angle.is_some()),
                ("--speed", site.speed.is_some()),
                ("--turn-time", site.turn_time.is_some()),
            ],
            Map::Site(_) => {
                &[("--scale", cells.scale.is_some()), ("--turn-cost", cells.turn_cost.is_some())]
            }
        };
        self.source.refuse_unsuited(map, flags)
    }

    fn cell_job(&self, grid: &Grid) -> Result<CellCover> {
        let fleet = self.fleet.on_cells()?;
        let ground = self.ground.on_cells(grid, self.cells.scale.unwrap_or(1))?;
        Ok(CellCover::new()
            .with(self.cells.scale, CellCover::scale)
            .with(self.cells.turn_cost, CellCover::turn_cost)
            .with(fleet.robots, CellCover::robot)
            .with(fleet.battery, CellCover::battery)
            .with(self.fleet.trips, CellCover::trips)
            .with(&ground.keepouts, CellCover::keepout)
            .with(&ground.zones, CellCover::zone)
            .with(&ground.done, |job, done| match done {
                Done::Plan(plan) => job.done(plan),
                Done::Track(track) => job.driven(track),
            }))
    }

    fn site_job(&self) -> Result<SiteCover> {
        let tool_width = self.site.tool_width.ok_or_else(|| {
            Failure::bad_input(format!(
                "{} is a site, which needs the tool's width in metres; add, say, --tool-width 0.4",
                self.source.name()
            ))
        })?;
        let fleet = self.fleet.on_site()?;
        let ground = self.ground.on_site(self.ros.options())?;
        Ok(SiteCover::new(tool_width)
            .with(self.site.robot_radius, SiteCover::robot_radius)
            .with(self.site.clearance, SiteCover::clearance)
            .with(self.site.overlap, SiteCover::overlap)
            .with(self.site.edge_laps, SiteCover::edge_laps)
            .with(self.site.angle, SiteCover::angle)
            .with(self.site.speed, SiteCover::speed)
            .with(self.site.turn_time, SiteCover::turn_time)
            .with(fleet.robots, SiteCover::robot)
            .with(fleet.battery, SiteCover::battery)
            .with(self.fleet.trips, SiteCover::trips)
            .with(&ground.keepouts, SiteCover::keepout)
            .with(&ground.zones, SiteCover::zone)
            .with(&ground.done, |job, done| match done {
                Done::Plan(plan) => job.done(plan),
                Done::Track(track) => job.driven(track),
            }))
    }
}
