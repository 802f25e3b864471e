//! The leads that join each robot's start, dock and end to the open ground.

use geo::Coord;

use crate::cover::site::messages::{no_way_out, warn_of_dock_leg, warn_of_turning_by_hand};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::Stop;
use crate::cover::site::space::Terminal;
use crate::error::Result;
use crate::warning::Warnings;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Way {
    Out,
    In,
}

/// How one kind of machine leaves a terminal, and arrives at one.
pub(crate) trait LeadFinder {
    type Lead;

    /// With the body facing this way at the terminal, or any way.
    fn lead(&self, terminal: Terminal, heading: Option<f64>, way: Way) -> Option<Self::Lead>;

    /// The metres of its dock leg, if it needs one.
    fn dock_leg(&self, lead: &Self::Lead) -> Option<f64>;

    /// Its end away from the terminal.
    fn stop(&self, lead: &Self::Lead) -> Stop;
}

/// A terminal, and the stop by which it is left or entered.
#[derive(Clone, Copy)]
pub(crate) struct TerminalStop {
    pub place: Coord,
    pub stop: Stop,
}

#[derive(Clone, Copy)]
pub(crate) struct RobotStops {
    pub start: TerminalStop,
    /// Into its dock and out of it, if it has a battery to charge or a tank to fill.
    pub dock: Option<[TerminalStop; 2]>,
    pub finish: Option<TerminalStop>,
}

impl RobotStops {
    /// Where its trip of this `number` begins, counted from 0.
    pub fn origin(&self, number: usize) -> TerminalStop {
        self.dock.filter(|_| number > 0).map_or(self.start, |[_, out]| out)
    }

    pub fn charging(&self) -> Option<TerminalStop> {
        self.dock.map(|[back, _]| back)
    }
}

pub(crate) struct Terminals<L> {
    /// By the numbers that stops have.
    pub leads: Vec<L>,
    pub robots: Vec<RobotStops>,
}

impl<L> Terminals<L> {
    pub fn new(
        region: &RegionJob<'_>,
        finder: &impl LeadFinder<Lead = L>,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let RegionJob { job, frame, fleet, .. } = *region;
        let (mut leads, mut robots, mut warned) = (Vec::new(), Vec::new(), Vec::new());
        let mut turned_by_hand = None;
        for robot in &fleet.robots {
            let mut add = |setting, number: usize, heading, way| -> Result<_> {
                let terminal = fleet.terminals[number];
                let place = frame.to_position(terminal.at);
                let fixed = terminal.facing.map(|facing| facing[usize::from(way == Way::In)]);
                let lead = finder.lead(terminal, fixed.or(heading), way);
                let lead = lead.ok_or_else(|| no_way_out(job, setting, place, robot.heading))?;
                if let Some(metres) = finder.dock_leg(&lead).filter(|_| !warned.contains(&number)) {
                    warned.push(number);
                    warn_of_dock_leg(setting, place, metres, warnings);
                }
                let stop = Stop { lead: Some(leads.len()), ..finder.stop(&lead) };
                leads.push(lead);
                Ok(TerminalStop { place: terminal.at, stop })
            };
            let given = robot.heading.map(f64::to_radians);
            let start = add("start", robot.start, given, Way::Out)?;
            let finish = robot.finish().map(|finish| {
                let is_dock = finish == robot.dock && finish != robot.start;
                add(if is_dock { "dock" } else { "end" }, finish, None, Way::In)
            });
            let (finish, mut dock) = (finish.transpose()?, None);
            if job.has_budget() {
                let place = fleet.terminals[robot.dock];
                let given = given.filter(|_| robot.dock == robot.start);
                let heading = place
                    .facing
                    .map(|[out, _]| out)
                    .or_else(|| through(region, finder, place, given));
                turned_by_hand = turned_by_hand.or(heading.is_none().then_some(place.at));
                let [back, out] =
                    [Way::In, Way::Out].map(|way| add("dock", robot.dock, heading, way));
                dock = Some([back?, out?]);
            }
            robots.push(RobotStops { start, dock, finish });
        }
        if let Some(dock) = turned_by_hand {
            warn_of_turning_by_hand(frame.to_position(dock), warnings);
        }
        Ok(Self { leads, robots })
    }
}

/// A heading with which the machine can both arrive and leave: as `given` if that will do, and
/// otherwise one with no dock leg if there is any.
fn through(
    region: &RegionJob<'_>,
    finder: &impl LeadFinder,
    terminal: Terminal,
    given: Option<f64>,
) -> Option<f64> {
    let needs_dock_leg = |heading: f64| {
        let out = finder.lead(terminal, Some(heading), Way::Out)?;
        let back = finder.lead(terminal, Some(heading), Way::In)?;
        Some(finder.dock_leg(&out).or(finder.dock_leg(&back)).is_some())
    };
    given.filter(|&heading| needs_dock_leg(heading).is_some()).or_else(|| {
        let mut first = None;
        let clear = region.finder.headings(terminal, None).into_iter().find(|&heading| {
            let needs = needs_dock_leg(heading);
            first = first.or(needs.map(|_| heading));
            needs == Some(false)
        });
        clear.or(first)
    })
}
