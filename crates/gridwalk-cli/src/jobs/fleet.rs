//! The flags that describe the robots and their batteries, on either kind of map.

use gridwalk::{End, Robot};

use super::Builder;
use crate::failure::{Failure, Result};
use crate::values::{self, Place};

#[derive(Debug, clap::Args)]
#[command(
    next_help_heading = "Robots (POS is ROW,COL on cells, X,Y on a ROS map, LON,LAT on a field)"
)]
pub struct FleetArgs {
    /// Where a robot starts. Repeat it for each robot [default: where --done ends, else the dock,
    /// else a spot in the largest region]
    #[arg(long, value_name = "POS", value_parser = Place::parse, allow_hyphen_values = true)]
    start: Vec<Place>,
    /// Where a robot charges and ends. Give it once, or once for each --start [default: its dock
    /// in a --done plan, else its start]
    #[arg(long, value_name = "POS", value_parser = Place::parse, allow_hyphen_values = true)]
    dock: Vec<Place>,
    /// End here, not at the dock. Give it once, or once for each --start
    #[arg(long, value_name = "POS", value_parser = Place::parse, allow_hyphen_values = true)]
    end: Vec<Place>,
    /// End anywhere
    #[arg(long, conflicts_with = "end")]
    open: bool,
    /// The most that a trip from the dock and back may take: a cost on cells, a time such as
    /// 45min on a site
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    battery: Option<String>,
    /// The budget of a robot's first trip. Give it once, or once for each --start [default: a
    /// full battery]
    #[arg(long, value_name = "B", requires = "battery", allow_negative_numbers = true)]
    battery_left: Vec<String>,
    /// Cover the most that N trips of each robot allow
    #[arg(long, value_name = "N", requires = "battery")]
    pub trips: Option<u32>,
}

/// The robots, and the size of their batteries.
pub struct Fleet<P> {
    pub robots: Vec<Robot<P>>,
    pub battery: Option<f64>,
}

impl FleetArgs {
    /// The flag that places the start, where `--start` does not.
    pub fn start_source(&self, resumes: bool) -> Option<&'static str> {
        match (&self.start[..], resumes, &self.dock[..]) {
            ([], true, _) => Some("--done (it ends at the start, unless --start is given)"),
            ([], false, [_, ..]) => Some("--dock (also the start)"),
            _ => None,
        }
    }

    pub fn on_cells(&self) -> Result<Fleet<gridwalk::Cell>> {
        self.fleet(Place::cell, |text| {
            let fault = |_| "on cells a battery holds a cost in moves; write a number such as 500";
            Ok(text.trim().parse().map_err(fault)?)
        })
    }

    pub fn on_site(&self) -> Result<Fleet<gridwalk::Position>> {
        self.fleet(Place::position, |text| values::duration(text).map(|time| time.as_secs_f64()))
    }

    fn fleet<P>(
        &self,
        place: impl Fn(Place, &str) -> Result<P>,
        budget: impl Fn(&str) -> std::result::Result<f64, String>,
    ) -> Result<Fleet<P>> {
        let budget = |text: &String, flag| {
            budget(text).map_err(|fault| Failure::bad_input(fault).about(format!("{flag} {text}")))
        };
        let robot = |number| {
            let position = |places: &[Place], flag| -> Result<Option<P>> {
                self.of_robot(number, places, flag)?.map(|&at| place(at, flag)).transpose()
            };
            let left = self.of_robot(number, &self.battery_left, "--battery-left")?;
            let left = left.map(|text| budget(text, "--battery-left")).transpose()?;
            let end = position(&self.end, "--end")?.map(End::At);
            Ok(position(&self.start, "--start")?
                .map_or_else(Robot::default, Robot::at)
                .with(position(&self.dock, "--dock")?, Robot::dock)
                .with(end.or(self.open.then_some(End::Anywhere)), Robot::end)
                .with(left, Robot::battery_left))
        };
        Ok(Fleet {
            robots: (0..self.start.len().max(1)).map(robot).collect::<Result<_>>()?,
            battery: self.battery.as_ref().map(|text| budget(text, "--battery")).transpose()?,
        })
    }

    /// One robot's value of a flag that is given once for all, or once for each start.
    fn of_robot<'a, T>(&self, number: usize, values: &'a [T], flag: &str) -> Result<Option<&'a T>> {
        match (values.len(), self.start.len()) {
            (0 | 1, _) => Ok(values.first()),
            (given, starts) if given == starts => Ok(values.get(number)),
            (given, starts) => Err(Failure::bad_input(format!(
                "{given} {flag} for {starts} --start; give it once for all robots, or once for each --start"
            ))),
        }
    }
}
